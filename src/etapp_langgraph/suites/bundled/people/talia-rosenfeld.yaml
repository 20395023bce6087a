name: Talia Rosenfeld
city: Los Angeles
email: talia.rosenfeld@example.com
profile:
  age: 58
  pronouns: she/her
  occupation: radio documentary producer
  annual_income: 96000
  working_hours: weekdays, 09:30-17:30
  commute: bus
  household: lives with her wife and a guide dog
  household_size: 2
  diets: [kosher]
  allergies: []
  health_conditions: [retinitis pigmentosa]
  accessibility_needs: [low vision, uses a screen reader, needs bright white light]
  interests: [history, books, music]
  about: Records street sounds wherever she travels, and rides on the back of a tandem.
preferences:
  calendar: {wake_time: 07:00, bedtime: 23:15, reminder_minutes: 50, alarm_lead_minutes: 95, meeting_minutes: 40,
    meeting_hours: 11:00-13:00, protected_hours: 16:00-17:30, protected_for: editing}
  email:
    contacts:
      family: {name: Joanne Pruitt, email: joanne.pruitt@example.net, relation: wife}
      friend: {name: Ezra Mandel, email: ezra.mandel@example.net, relation: childhood friend, city: Boston}
      boss: {name: Carmen Ibarra, email: c.ibarra@radio.example.org, relation: executive editor}
      colleague: {name: Desmond Achebe, email: d.achebe@radio.example.org, relation: sound engineer}
      doctor: {name: Linh Pham, email: l.pham@clinic.example.org, relation: ophthalmologist}
    sign_off: Stay tuned, Talia
    tone: conversational, in plain text
  health: {activities: [rowing, yoga], avoid: [tennis, soccer], workout_minutes: 30-35, workout_hours: 07:30-08:45,
    step_goal: 8000, sleep_goal_hours: 7.5, resting_heart_rate: 62-71, unwinds_with: an audiobook}
  music:
    genres: {morning: soul, focus: classical, workout: latin, evening: folk}
    disliked: [electronic, pop]
    volume: {morning: 28-34, afternoon: 20-26, evening: 38-44}
    explicit_lyrics: true
  navigation: {cuisines: [Mediterranean, Middle Eastern], max_meal_cost: 55, max_nightly_price: 240,
    required_features: [], lodging_feature: quiet, cabin: premium economy, departure_hours: 12:00-16:00,
    next_trip: Atlanta}
  shopping: {tier: mid, max_item_price: 180, staples: [hummus, oranges], staple_quantity: 3}
  smart_home_devices:
    day_temperature: 21-22
    sleep_temperature: 18-19
    humidity: 31-34
    lights:
      morning: {color: white, brightness: 3}
      reading: {color: white, brightness: 3}
      evening: {color: white, brightness: 3}
    bath: {temperature: 39-40, water_level: 52-58, keep_warm: true}
    hot_drink: {name: white tea, temperature: 78-82, keep_warm: true}
    curtains: {morning: closed, sleep: closed}
  web_browsing: {news_categories: [world, entertainment], avoided_news: [sport, business], topics: [radio, oral history]}
diary:
  blood_pressure: [121, 77]
  hard_day: 5
  alarms: [{at: 18:15, message: Feed Biscuit}]
  cart: [dog food, headphones, green tea]
  events:
    - {days: [3, 4, 5, 6, 9], at: 09:45-10:15, title: Story meeting, note: With Carmen Ibarra.}
    - {days: [1, 3, 6], at: 07:45-08:20, title: Rowing machine, workout: rowing}
    - {days: [2, 4], at: 08:00-08:30, title: Yoga, workout: yoga}
    - {days: [5], at: 13:00-15:30, title: Final mix, note: With Desmond Achebe.}
    - {days: [7], at: 12:15-13:45, title: Lunch with the neighbors}
    - {days: [8], at: 09:30-10:45, title: Record the harbor}
    - {days: [9], at: 13:10-13:50, title: Visual field test, note: With Dr. Pham.}
  mail:
    - {day: 1, at: 16:20, from: friend, subject: The old deli, text: "It closes in December. Someone should record that door before it goes."}
    - {day: 2, at: 12:10, from: family, subject: Harbor, event: Record the harbor, text: "I can drive you and Biscuit {when}. The fishing boats should be in."}
    - {day: 3, at: 11:30, from: colleague, subject: Studio B, event: Final mix, text: "We have the studio {when}. I took the hum out of the keeper's interview."}
    - {day: 4, at: 15:15, from: doctor, subject: Yearly test, event: Visual field test, text: "You are booked {when}. No drops this time."}
    - {day: 5, at: 18:40, from: boss, subject: The lighthouse hour, text: "I listened twice and would not cut a second."}
    - {day: 6, at: 10:40, to: colleague, subject: She liked it, text: "No cuts. That has never happened. The foghorn was your idea, and I told her so."}
    - {day: 7, at: 09:20, from: friend, subject: Heard the trailer, text: "I had to pull the car over. When does the whole thing air?"}
    - {day: 8, at: 13:35, to: friend, subject: October, text: "The first week of October. Today I got a sea lion arguing with a winch."}
    - {day: 9, at: 08:50, from: family, subject: Biscuit's harness, text: "Washed, dry, and on the left hook."}
