name: Rowan Tsosie
city: Austin
email: rowan.tsosie@example.com
profile:
  age: 21
  pronouns: they/them
  occupation: animation student and library assistant
  annual_income: 11000
  working_hours: classes and library shifts on weekdays, 10:00-17:00
  commute: bike
  household: shares a house with three students
  household_size: 4
  diets: [vegan]
  allergies: []
  health_conditions: [ADHD]
  accessibility_needs: []
  interests: [art, games, music]
  about: Loses track of time when drawing. Shops on a family card that their aunt manages.
preferences:
  calendar: {wake_time: 08:45, bedtime: 00:45, reminder_minutes: 25, alarm_lead_minutes: 50, meeting_minutes: 20,
    meeting_hours: 15:00-17:00, protected_hours: 21:30-23:30, protected_for: drawing}
  email:
    contacts:
      family: {name: Lenora Tsosie, email: lenora.tsosie@example.net, relation: aunt}
      friend: {name: Mika Halvorsen, email: mika.halvorsen@example.net, relation: zine co-editor, city: Chicago}
      boss: {name: Edwin Prakash, email: e.prakash@college.example.org, relation: thesis adviser}
      colleague: {name: Josie Tran, email: j.tran@college.example.org, relation: studio partner}
      doctor: {name: Helen Brightwater, email: h.brightwater@clinic.example.org, relation: campus doctor}
    sign_off: Cheers, Rowan
    tone: playful
  health: {activities: [climbing, dance], avoid: [running, tennis], workout_minutes: 80-90, workout_hours: 19:45-21:30,
    step_goal: 8500, sleep_goal_hours: 8, resting_heart_rate: 72-82, unwinds_with: doodling}
  music:
    genres: {morning: indie, focus: metal, workout: k-pop, evening: electronic}
    disliked: [classical, jazz]
    volume: {morning: 28-34, afternoon: 80-87, evening: 56-63}
    explicit_lyrics: true
  navigation: {cuisines: [Thai, Ethiopian], max_meal_cost: 16, max_nightly_price: 70,
    required_features: [], lodging_feature: kitchen, cabin: economy, departure_hours: 17:00-22:00, next_trip: New York}
  shopping: {tier: budget, max_item_price: 35, spending_cap: 40, staples: [tofu, peanut butter], staple_quantity: 6}
  smart_home_devices:
    day_temperature: 26-27
    sleep_temperature: 24-25
    humidity: 41-44
    lights:
      morning: {color: white-yellow, brightness: 3}
      reading: {color: white, brightness: 3}
      evening: {color: white, brightness: 2}
    bath: {temperature: 40-41, water_level: 62-68, keep_warm: false}
    hot_drink: {name: yerba mate, temperature: 74-78, keep_warm: true}
    curtains: {morning: open, sleep: open}
  web_browsing: {news_categories: [entertainment, technology], avoided_news: [business, sport], topics: [animation, comics]}
diary:
  blood_pressure: [112, 70]
  hard_day: 4
  alarms: [{at: 09:00, message: Medication with breakfast}, {at: 13:45, message: Eat lunch}]
  cart: [sketchbook, bike helmet, rice]
  events:
    - {days: [3, 5, 9], at: 10:00-10:55, title: Storyboard seminar}
    - {days: [4, 6], at: 12:00-13:30, title: Library desk}
    - {days: [2, 5, 7], at: 20:00-21:25, title: Bouldering, workout: climbing}
    - {days: [3], at: 20:00-21:20, title: Dance club, workout: dance}
    - {days: [4], at: 15:30-16:15, title: Thesis pitch, note: To Professor Prakash.}
    - {days: [1, 8], at: 17:00-18:00, title: House dinner}
    - {days: [7], at: 12:30-13:30, title: Zine layout call, note: With Mika Halvorsen.}
  mail:
    - {day: 1, at: 14:30, from: family, subject: The card, text: "Books are paid for. The limit stays at $40 an item, so just ask if you need more."}
    - {day: 2, at: 11:15, from: boss, subject: Your pitch, event: Thesis pitch, text: "I have you down {when}. One idea, please, rather than six."}
    - {day: 3, at: 16:40, from: doctor, subject: Refill sent, text: "Your refill is at the campus pharmacy. Take it with food."}
    - {day: 4, at: 18:00, from: colleague, subject: The moth film!, text: "Heard he said yes. I call the backgrounds."}
    - {day: 5, at: 22:10, from: friend, subject: Issue nine, event: Zine layout call, text: "We have 28 pages and room for 24. Let us fight about it {when}."}
    - {day: 6, at: 14:20, to: family, subject: Good news, text: "My thesis is approved! It is about a moth who fears lamps."}
    - {day: 7, at: 10:30, from: family, subject: Proud of you, text: "I told everyone at work about the moth."}
    - {day: 8, at: 13:20, from: friend, subject: Cover, text: "You were right about the green. I hate that."}
    - {day: 9, at: 11:10, from: colleague, subject: Color tests, text: "I pinned three night skies over your desk. No rush."}
