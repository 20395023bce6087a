name: Bridget Nakamura
city: Chicago
email: bridget.nakamura@example.com
profile:
  age: 26
  pronouns: she/her
  occupation: apprentice electrician
  annual_income: 43000
  working_hours: weekdays, 07:00-15:30
  commute: train
  household: shares an apartment with her brother
  household_size: 2
  diets: [high-protein]
  allergies: [soy]
  health_conditions: [healing right ankle sprain]
  accessibility_needs: []
  interests: [sport, music, games]
  about: An amateur boxer with a bout in November. Studies for her license on the train.
preferences:
  calendar: {wake_time: 05:00, bedtime: 21:30, reminder_minutes: 12, alarm_lead_minutes: 30, meeting_minutes: 10,
    meeting_hours: 12:00-13:00, protected_hours: 20:15-21:15, protected_for: studying the electrical code}
  email:
    contacts:
      family: {name: Colin Nakamura, email: colin.nakamura@example.net, relation: brother}
      friend: {name: Yesenia Duarte, email: yesenia.duarte@example.net, relation: former sparring partner, city: New York}
      boss: {name: Walt Szymanski, email: walt@wiring.example.org, relation: foreman}
      colleague: {name: Amadou Diallo, email: amadou@wiring.example.org, relation: fellow apprentice}
      doctor: {name: Kirsten Moe, email: k.moe@clinic.example.org, relation: sports doctor}
    sign_off: Talk soon, Bridget
    tone: blunt and upbeat
  health: {activities: [boxing, weights], avoid: [running, soccer], workout_minutes: 90-100, workout_hours: 16:15-18:30,
    step_goal: 15000, sleep_goal_hours: 7.5, resting_heart_rate: 46-54, unwinds_with: pinball}
  music:
    genres: {morning: hip-hop, focus: pop, workout: electronic, evening: latin}
    disliked: [folk, classical]
    volume: {morning: 20-26, afternoon: 88-95, evening: 74-81}
    explicit_lyrics: true
  navigation: {cuisines: [American, Mexican], max_meal_cost: 32, max_nightly_price: 120,
    required_features: [], lodging_feature: gym, cabin: economy, departure_hours: 18:00-22:30, next_trip: Miami}
  shopping: {tier: budget, max_item_price: 45, staples: [protein powder, chicken], staple_quantity: 2}
  smart_home_devices:
    day_temperature: 20-21
    sleep_temperature: 15-16
    humidity: 26-29
    lights:
      morning: {color: white, brightness: 1}
      reading: {color: white-yellow, brightness: 3}
      evening: {color: white, brightness: 1}
    bath: {temperature: 30-32, water_level: 72-79, keep_warm: false}
    hot_drink: {name: instant coffee, temperature: 82-85, keep_warm: false}
    curtains: {morning: closed, sleep: open}
  web_browsing: {news_categories: [health, sport], avoided_news: [world, science], topics: [boxing, electricity]}
diary:
  blood_pressure: [109, 67]
  hard_day: 4
  alarms: [{at: 19:45, message: Ankle exercises}]
  cart: [water bottle, foam roller, lentils]
  events:
    - {days: [3, 4, 5, 6, 9], at: 07:00-07:15, title: Safety talk, note: With Walt Szymanski.}
    - {days: [1, 3, 5, 7], at: 16:30-18:05, title: Bag and pad work, workout: boxing}
    - {days: [2, 6], at: 16:30-18:00, title: Upper-body lifting, workout: weights}
    - {days: [4], at: 17:00-19:00, title: Code exam, note: At the union hall.}
    - {days: [7], at: 09:00-09:30, title: Ankle check, note: With Dr. Moe.}
    - {days: [8], at: 12:15-13:45, title: Pinball league, note: With Colin.}
  mail:
    - {day: 1, at: 19:15, from: friend, subject: November, text: "I have seen your opponent. She drops her left after the jab."}
    - {day: 2, at: 10:30, from: colleague, subject: Flash cards, event: Code exam, text: "I made eighty for the exam {when}. Quiz you at lunch?"}
    - {day: 3, at: 12:20, from: doctor, subject: Ankle, event: Ankle check, text: "No running until I have seen it {when}. Bag work is fine with the brace."}
    - {day: 4, at: 20:00, from: family, subject: League, event: Pinball league, text: "However the exam went, we play {when} and I need your flippers."}
    - {day: 5, at: 14:50, from: boss, subject: Ninety-one, text: "The hall sent your score. You wire the next panel yourself."}
    - {day: 6, at: 12:10, to: colleague, subject: Your cards, text: "Six of them were on the exam. Lunch is on me all next week."}
    - {day: 7, at: 10:40, from: doctor, subject: Healing well, text: "Good progress. Three more weeks before any running or field sports."}
    - {day: 8, at: 09:50, to: friend, subject: Her left, text: "Drilled the counter two hundred times. Keep the tips coming."}
    - {day: 9, at: 06:20, from: family, subject: Rent, text: "Got your half, thanks. Second place looks good on the fridge."}
