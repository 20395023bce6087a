name: Esteban Quiroga
city: San Francisco
email: esteban.quiroga@example.com
profile:
  age: 67
  pronouns: he/him
  occupation: part-time landscape architect
  annual_income: 150000
  working_hours: Tuesday to Thursday, 09:00-13:00
  commute: bike
  household: lives with his wife, whom he cares for; she uses a walker and goes everywhere with him
  household_size: 2
  diets: [pescatarian]
  allergies: [dairy]
  health_conditions: [atrial fibrillation]
  accessibility_needs: [his wife cannot manage stairs]
  interests: [nature, architecture, history]
  about: Sketches every garden he visits and takes a blood thinner each evening.
preferences:
  calendar: {wake_time: 07:30, bedtime: 22:30, reminder_minutes: 180, alarm_lead_minutes: 130, meeting_minutes: 60,
    meeting_hours: 09:30-12:00, protected_hours: 08:00-09:00, protected_for: helping his wife get up}
  email:
    contacts:
      family: {name: Annika Quiroga, email: annika.quiroga@example.net, relation: wife}
      friend: {name: Moses Whitfield, email: moses.whitfield@example.net, relation: former business partner, city: Los Angeles}
      boss: {name: Thuy Lam, email: t.lam@gardens.example.org, relation: studio director}
      colleague: {name: Felix Oyelaran, email: f.oyelaran@gardens.example.org, relation: junior designer}
      doctor: {name: Judith Kessler, email: j.kessler@clinic.example.org, relation: cardiologist}
    sign_off: Un abrazo, Esteban
    tone: gracious and unhurried
  health: {activities: [tennis, walking], avoid: [boxing, climbing], workout_minutes: 35-40, workout_hours: 09:30-11:00,
    step_goal: 5500, sleep_goal_hours: 8.5, resting_heart_rate: 62-72, unwinds_with: sketching}
  music:
    genres: {morning: folk, focus: electronic, workout: reggae, evening: blues}
    disliked: [hip-hop, k-pop]
    volume: {morning: 45-52, afternoon: 30-36, evening: 46-53}
    explicit_lyrics: false
  navigation: {cuisines: [French, Korean], max_meal_cost: 75, max_nightly_price: 340,
    required_features: [step-free], lodging_feature: quiet, cabin: business, departure_hours: 13:00-16:30,
    next_trip: New York}
  shopping: {tier: premium, max_item_price: 260, staples: [salmon, grapes], staple_quantity: 1}
  smart_home_devices:
    day_temperature: 25-26
    sleep_temperature: 23-24
    humidity: 58-62
    lights:
      morning: {color: white-yellow, brightness: 1}
      reading: {color: white-yellow, brightness: 2}
      evening: {color: white, brightness: 2}
    bath: {temperature: 33-34, water_level: 62-68, keep_warm: true}
    hot_drink: {name: jasmine tea, temperature: 66-70, keep_warm: true}
    curtains: {morning: open, sleep: closed}
  web_browsing: {news_categories: [health, entertainment], avoided_news: [business, technology], topics: [gardens, drought]}
diary:
  blood_pressure: [130, 78]
  hard_day: 5
  alarms: [{at: 18:00, message: Blood thinner}]
  cart: [sketchbook, sun hat, dark chocolate]
  events:
    - {days: [3, 4], at: 09:30-10:30, title: Studio critique, note: With Felix Oyelaran.}
    - {days: [2, 7], at: 10:00-10:40, title: Gentle doubles, workout: tennis}
    - {days: [1, 6], at: 09:45-10:20, title: Arboretum walk, workout: walking}
    - {days: [5], at: 10:00-12:00, title: Hospice garden presentation, note: With Thuy Lam.}
    - {days: [6], at: 16:15-17:15, title: Annika's physical therapy}
    - {days: [8], at: 12:30-13:50, title: Picnic among the dahlias, note: With Annika.}
    - {days: [9], at: 16:15-16:50, title: Heart rhythm check, note: With Dr. Kessler.}
  mail:
    - {day: 1, at: 17:10, from: friend, subject: Our first plaza, text: "I passed it today. The sycamores we planted as sticks now shade the whole block."}
    - {day: 2, at: 14:40, from: boss, subject: Hospice garden, event: Hospice garden presentation, text: "The trustees will hear us {when}. Bring the pencil drawings; they love those."}
    - {day: 3, at: 12:15, from: colleague, subject: Path widths, text: "I widened them all so that two wheelchairs can pass, as you said."}
    - {day: 4, at: 15:00, from: doctor, subject: Rhythm check, event: Heart rhythm check, text: "We will do a tracing {when}. Keep taking the evening tablet."}
    - {day: 5, at: 16:20, from: family, subject: An invitation, event: Picnic among the dahlias, text: "From the next room: you have worked enough. Take me to see the dahlias {when}."}
    - {day: 6, at: 11:10, from: boss, subject: They said yes, text: "Unanimous. Planting starts after the first rains."}
    - {day: 7, at: 13:00, to: friend, subject: Sycamores, text: "You wanted palms, as I recall. I forgive you again."}
    - {day: 8, at: 17:20, from: family, subject: Your sketch, text: "You made my hat too large and the dahlias too small. I am framing it."}
    - {day: 9, at: 10:45, from: colleague, subject: Nursery order, text: "The grower can supply all the sages. Nothing to decide until October."}
