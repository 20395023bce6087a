name: Meilin Castellanos
city: New York
email: meilin.castellanos@example.com
profile:
  age: 47
  pronouns: she/her
  occupation: finance chief of a shipping company
  annual_income: 410000
  working_hours: weekdays, 08:00-18:30
  commute: train
  household: lives with her father
  household_size: 2
  diets: []
  allergies: [shellfish]
  health_conditions: [migraine]
  accessibility_needs: [bright light triggers migraines]
  interests: [art, food, architecture]
  about: Training for her fourth half marathon. Collects woodcuts and reads only the first three lines of any email.
preferences:
  calendar: {wake_time: 05:15, bedtime: 22:45, reminder_minutes: 5, alarm_lead_minutes: 75, meeting_minutes: 25,
    meeting_hours: 08:00-10:00, protected_hours: 20:00-21:00, protected_for: dinner with her father}
  email:
    contacts:
      family: {name: Rafael Castellanos, email: rafael.castellanos@example.net, relation: father}
      friend: {name: Dagny Holloway, email: dagny.holloway@example.net, relation: college roommate, city: San Francisco}
      boss: {name: Kwame Asante, email: k.asante@freight.example.org, relation: chief executive}
      colleague: {name: Petra Novak, email: p.novak@freight.example.org, relation: controller}
      doctor: {name: Simon Adler, email: s.adler@clinic.example.org, relation: neurologist}
    sign_off: Regards, Meilin
    tone: formal and very brief
  health: {activities: [running, pilates], avoid: [boxing, climbing], workout_minutes: 50-55, workout_hours: 05:30-07:00,
    step_goal: 14000, sleep_goal_hours: 6.5, resting_heart_rate: 50-58, unwinds_with: a dark and silent room}
  music:
    genres: {morning: classical, focus: ambient, workout: hip-hop, evening: soul}
    disliked: [country, metal]
    volume: {morning: 20-26, afternoon: 12-18, evening: 14-20}
    explicit_lyrics: true
  navigation: {cuisines: [French, Ethiopian], max_meal_cost: 140, max_nightly_price: 600,
    required_features: [], lodging_feature: gym, cabin: business, departure_hours: 06:00-09:30, next_trip: Seattle}
  shopping: {tier: premium, max_item_price: 700, staples: [green tea, berries], staple_quantity: 2}
  smart_home_devices:
    day_temperature: 18-19
    sleep_temperature: 16-17
    humidity: 46-49
    lights:
      morning: {color: white-yellow, brightness: 1}
      reading: {color: yellow, brightness: 2}
      evening: {color: yellow, brightness: 1}
    bath: {temperature: 39-40, water_level: 82-89, keep_warm: true}
    hot_drink: {name: oolong, temperature: 86-89, keep_warm: true}
    curtains: {morning: closed, sleep: closed}
  web_browsing: {news_categories: [business, world], avoided_news: [sport, entertainment], topics: [shipping, printmaking]}
diary:
  blood_pressure: [114, 72]
  hard_day: 5
  alarms: [{at: 21:30, message: Migraine tablet}]
  cart: [running shoes, sleep mask, olive oil]
  events:
    - {days: [3, 4, 5, 6, 9], at: 08:00-08:25, title: Cash position, note: With Petra Novak.}
    - {days: [1, 3, 5, 7], at: 05:45-06:40, title: Park run, workout: running}
    - {days: [2, 6], at: 06:00-06:50, title: Reformer pilates, workout: pilates}
    - {days: [5], at: 13:00-16:00, title: Board meeting}
    - {days: [6, 9], at: 16:30-17:20, title: Lender call}
    - {days: [7], at: 12:30-13:45, title: Woodcut auction preview}
    - {days: [8], at: 09:30-10:45, title: Flower market, note: With Papa.}
  mail:
    - {day: 1, at: 12:00, from: friend, subject: Lot 41, event: Woodcut auction preview, text: "The harbor print you lost in 2019 is up again. Preview is {when}."}
    - {day: 2, at: 18:10, from: boss, subject: Board, event: Board meeting, text: "You have the first hour {when}. They will ask about fuel."}
    - {day: 3, at: 09:30, from: doctor, subject: Headache diary, text: "Two attacks in August, down from five. Same dose, and keep the lights low."}
    - {day: 4, at: 19:20, from: colleague, subject: August is closed, text: "Margin is up half a point. The slides are updated."}
    - {day: 5, at: 17:05, from: family, subject: Dahlias, event: Flower market, text: "The dahlias are in. Come with me {when}, and leave the phone."}
    - {day: 6, at: 07:20, from: boss, subject: Yesterday, text: "The board approved both vessels. Your fuel slide did it."}
    - {day: 7, at: 14:10, to: friend, subject: Lot 41, text: "Seen it. Foxed at one corner. Bidding anyway."}
    - {day: 8, at: 13:00, from: family, subject: The vase, text: "I used your running trophy. They look very well in it."}
    - {day: 9, at: 08:40, from: colleague, subject: Audit dates, text: "The auditors confirmed the second week of November."}
