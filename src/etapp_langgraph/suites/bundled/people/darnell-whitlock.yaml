name: Darnell Whitlock
city: Chicago
email: darnell.whitlock@example.com
profile:
  age: 38
  pronouns: he/him
  occupation: emergency room nurse
  annual_income: 88000
  working_hours: late shifts, Monday to Thursday, 16:30-01:00
  commute: train
  household: lives with his husband
  household_size: 2
  diets: [pescatarian]
  allergies: []
  health_conditions: [lower back pain]
  accessibility_needs: []
  interests: [art, food, nature]
  about: Keeps his late hours on days off too, and grows orchids in the spare room.
preferences:
  calendar: {wake_time: 10:00, bedtime: 02:30, reminder_minutes: 40, alarm_lead_minutes: 55, meeting_minutes: 20,
    meeting_hours: 14:00-15:45, protected_hours: 10:00-11:00, protected_for: a slow breakfast}
  email:
    contacts:
      family: {name: Mateo Whitlock, email: mateo.whitlock@example.net, relation: husband}
      friend: {name: Keisha Lindgren, email: keisha.lindgren@example.net, relation: friend from nursing school, city: Atlanta}
      boss: {name: Ruth Kowalczyk, email: r.kowalczyk@hospital.example.org, relation: charge nurse}
      colleague: {name: Benji Salonga, email: b.salonga@hospital.example.org, relation: fellow nurse}
      doctor: {name: Farah Nasser, email: f.nasser@clinic.example.org, relation: family doctor}
    sign_off: Take care, Darnell
    tone: calm and direct
  health: {activities: [swimming, pilates], avoid: [weights, rowing], workout_minutes: 35-40, workout_hours: 12:00-13:45,
    step_goal: 13000, sleep_goal_hours: 7.5, resting_heart_rate: 60-69, unwinds_with: tending his orchids}
  music:
    genres: {morning: folk, focus: ambient, workout: pop, evening: classical}
    disliked: [metal, reggae]
    volume: {morning: 12-18, afternoon: 38-45, evening: 30-36}
    explicit_lyrics: true
  navigation: {cuisines: [Vietnamese, Ethiopian], max_meal_cost: 40, max_nightly_price: 200,
    required_features: [], lodging_feature: quiet, cabin: economy, departure_hours: 18:30-21:00, next_trip: Miami}
  shopping: {tier: mid, max_item_price: 130, staples: [coffee, salmon], staple_quantity: 3}
  smart_home_devices:
    day_temperature: 20-21
    sleep_temperature: 15-16
    humidity: 58-62
    lights:
      morning: {color: yellow, brightness: 1}
      reading: {color: white-yellow, brightness: 2}
      evening: {color: white, brightness: 3}
    bath: {temperature: 41-42, water_level: 72-79, keep_warm: true}
    hot_drink: {name: pour-over coffee, temperature: 91-94, keep_warm: false}
    curtains: {morning: closed, sleep: closed}
  web_browsing: {news_categories: [entertainment, science], avoided_news: [health, business], topics: [orchids, painting]}
diary:
  blood_pressure: [120, 78]
  hard_day: 4
  alarms: [{at: 22:30, message: Back stretches}]
  cart: [sleep mask, foam roller, herbal tea]
  events:
    - {days: [2, 3, 4, 5, 9], at: 16:30-17:00, title: Shift handover, note: Led by Ruth Kowalczyk.}
    - {days: [1, 3, 6], at: 12:30-13:10, title: Lap swim, workout: swimming}
    - {days: [5, 7], at: 12:15-12:50, title: Mat pilates, workout: pilates}
    - {days: [4], at: 13:30-15:30, title: Trauma recertification}
    - {days: [6], at: 20:30-22:30, title: Late gallery opening, note: With Mateo.}
    - {days: [8], at: 16:15-17:45, title: Orchid society swap}
    - {days: [8], at: 21:00-21:40, title: Call with Keisha}
  mail:
    - {day: 1, at: 17:20, from: boss, subject: Recertification, event: Trauma recertification, text: "Your seat is booked {when}, in the simulation lab."}
    - {day: 2, at: 11:30, from: doctor, subject: Your back, text: "The scan shows nothing new. Keep swimming, and leave heavy lifting to the hoist."}
    - {day: 3, at: 09:10, from: family, subject: For when you wake, event: Late gallery opening, text: "I got us on the list for the print show, {when}. Soup is in the fridge."}
    - {day: 4, at: 21:45, from: colleague, subject: You passed, text: "Saw the list. Not bad for five hours of sleep."}
    - {day: 5, at: 14:05, from: friend, subject: Overdue, event: Call with Keisha, text: "It has been a month. I am calling {when}, and I have gossip."}
    - {day: 6, at: 13:40, to: colleague, subject: Thanks, text: "Thank you for taking bed nine last night. Coffee is on me."}
    - {day: 7, at: 10:50, from: family, subject: That print, text: "Still thinking about the blue heron one. It would fit the hallway."}
    - {day: 8, at: 18:05, to: family, subject: Confession, text: "I went with two orchids and am coming home with four."}
    - {day: 9, at: 12:10, from: boss, subject: October schedule, text: "October is posted. You keep your usual four nights."}
