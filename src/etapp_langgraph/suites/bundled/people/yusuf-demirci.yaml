name: Yusuf Demirci
city: Philadelphia
email: yusuf.demirci@example.com
profile:
  age: 53
  pronouns: he/him
  occupation: head baker
  annual_income: 47000
  working_hours: Tuesday to Saturday, 05:15-13:00
  commute: walk
  household: lives with his wife and two teenage daughters
  household_size: 4
  diets: [halal, low-sugar]
  allergies: []
  health_conditions: [type 2 diabetes]
  accessibility_needs: []
  interests: [animals, history, books]
  about: Up long before his family, so he keeps mornings hushed. Counts migrating birds every fall.
preferences:
  calendar: {wake_time: 04:30, bedtime: 21:00, reminder_minutes: 20, alarm_lead_minutes: 40, meeting_minutes: 15,
    meeting_hours: 13:30-15:00, protected_hours: 17:30-18:30, protected_for: family dinner}
  email:
    contacts:
      family: {name: Elif Demirci, email: elif.demirci@example.net, relation: wife}
      friend: {name: Stan Wojcik, email: stan.wojcik@example.net, relation: birding friend, city: Minneapolis}
      boss: {name: Colette Marsh, email: colette@bakery.example.org, relation: bakery owner}
      colleague: {name: Andre Pinnock, email: andre@bakery.example.org, relation: apprentice}
      doctor: {name: Grace Yoon, email: g.yoon@clinic.example.org, relation: endocrinologist}
    sign_off: With thanks, Yusuf
    tone: courteous and plain
  health: {activities: [walking, rowing], avoid: [boxing, soccer], workout_minutes: 40-45, workout_hours: 16:00-17:15,
    step_goal: 11000, sleep_goal_hours: 7.5, resting_heart_rate: 70-80, unwinds_with: watching the bird feeder}
  music:
    genres: {morning: blues, focus: folk, workout: rock, evening: country}
    disliked: [electronic, k-pop]
    volume: {morning: 5-11, afternoon: 54-61, evening: 38-44}
    explicit_lyrics: false
  navigation: {cuisines: [Middle Eastern, Indian], max_meal_cost: 26, max_nightly_price: 140,
    required_features: [], lodging_feature: kitchen, cabin: economy, departure_hours: 05:00-09:00, next_trip: Austin}
  shopping: {tier: budget, max_item_price: 55, staples: [lentils, black tea], staple_quantity: 5}
  smart_home_devices:
    day_temperature: 17-18
    sleep_temperature: 16-17
    humidity: 51-54
    lights:
      morning: {color: yellow, brightness: 1}
      reading: {color: yellow, brightness: 3}
      evening: {color: white-yellow, brightness: 1}
    bath: {temperature: 35-36, water_level: 52-58, keep_warm: false}
    hot_drink: {name: black tea, temperature: 98-100, keep_warm: true}
    curtains: {morning: closed, sleep: closed}
  web_browsing: {news_categories: [world, health], avoided_news: [technology, entertainment], topics: [bird migration, bread]}
diary:
  blood_pressure: [128, 82]
  hard_day: 3
  alarms: [{at: 17:20, message: Check blood sugar}]
  cart: [bird feeder, bakeware, olive oil]
  events:
    - {days: [3, 4, 5, 6, 7], at: 05:15-07:00, title: First bake, note: With Andre Pinnock.}
    - {days: [1, 4, 6], at: 16:15-17:00, title: Marsh walk, workout: walking}
    - {days: [2, 5], at: 16:15-16:55, title: Rowing machine, workout: rowing}
    - {days: [3], at: 09:00-10:30, title: Oven repair visit}
    - {days: [8], at: 06:30-09:00, title: Warbler count}
    - {days: [9], at: 08:30-09:00, title: Diabetes review, note: With Dr. Yoon.}
  mail:
    - {day: 1, at: 11:40, from: friend, subject: They are on the way, event: Warbler count, text: "Redstarts poured through here last night. You should have them for your count {when}."}
    - {day: 2, at: 14:15, from: boss, subject: The deck oven, event: Oven repair visit, text: "The technician comes {when}. Until then we have only the small oven."}
    - {day: 3, at: 13:30, from: colleague, subject: Sorry about the rye, text: "I forgot the salt. I have written it on my hand for tomorrow."}
    - {day: 4, at: 10:00, from: doctor, subject: Your review, event: Diabetes review, text: "Your numbers have improved. We will go through them {when}."}
    - {day: 5, at: 12:20, from: family, subject: The girls, text: "Both made the debate team. Act surprised at dinner."}
    - {day: 6, at: 13:15, to: colleague, subject: The rye, text: "Today's was the best you have made. You may wash your hand now."}
    - {day: 7, at: 13:20, from: boss, subject: Sold out, text: "Every loaf gone by noon. Thank you for a hard week."}
    - {day: 8, at: 10:05, to: friend, subject: Fourteen species, text: "Your redstarts arrived, with a Cape May among them."}
    - {day: 9, at: 09:45, from: family, subject: Binoculars, text: "They were in the car, under the flour sacks."}
