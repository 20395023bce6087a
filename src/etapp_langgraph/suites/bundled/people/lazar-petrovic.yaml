name: Lazar Petrovic
city: New York
email: lazar.petrovic@example.com
profile:
  age: 44
  pronouns: he/him
  occupation: freelance literary translator
  annual_income: 34000
  working_hours: most days, 11:00-19:00, at home
  commute: none
  household: lives alone in a thin-walled studio
  household_size: 1
  diets: []
  allergies: [sesame, shellfish]
  health_conditions: [insomnia]
  accessibility_needs: []
  interests: [books, history, games]
  about: Paid twice a year and careful in between. Has not had a drink in six years, and stays out of bars.
preferences:
  calendar: {wake_time: 09:00, bedtime: 01:30, reminder_minutes: 75, alarm_lead_minutes: 45, meeting_minutes: 75,
    meeting_hours: 17:00-19:30, protected_hours: 09:30-11:00, protected_for: his own writing}
  email:
    contacts:
      family: {name: Vesna Petrovic, email: vesna.petrovic@example.net, relation: mother}
      friend: {name: Augustin Bell, email: augustin.bell@example.net, relation: chess opponent, city: Atlanta}
      boss: {name: Philippa Strand, email: p.strand@press.example.org, relation: editor}
      colleague: {name: Noor Rahimi, email: n.rahimi@press.example.org, relation: copy editor}
      doctor: {name: Calvin Ng, email: c.ng@clinic.example.org, relation: sleep doctor}
    sign_off: Yours ever, Lazar
    tone: wry and old-fashioned
  health: {activities: [walking, tai chi], avoid: [cycling, weights], workout_minutes: 65-75, workout_hours: 20:00-22:00,
    step_goal: 10500, sleep_goal_hours: 7, resting_heart_rate: 74-84, unwinds_with: chess problems}
  music:
    genres: {morning: jazz, focus: reggae, workout: indie, evening: ambient}
    disliked: [pop, hip-hop]
    volume: {morning: 5-11, afternoon: 20-26, evening: 22-28}
    explicit_lyrics: true
  navigation: {cuisines: [Chinese, Italian], max_meal_cost: 20, max_nightly_price: 90,
    required_features: [], lodging_feature: workspace, cabin: economy, departure_hours: 16:00-21:00,
    next_trip: Minneapolis}
  shopping: {tier: budget, max_item_price: 30, staples: [pasta, herbal tea], staple_quantity: 6}
  smart_home_devices:
    day_temperature: 25-26
    sleep_temperature: 17-18
    humidity: 62-65
    lights:
      morning: {color: white-yellow, brightness: 2}
      reading: {color: yellow, brightness: 1}
      evening: {color: white-yellow, brightness: 2}
    bath: {temperature: 40-41, water_level: 90-95, keep_warm: true}
    hot_drink: {name: linden tea, temperature: 78-82, keep_warm: true}
    curtains: {morning: open, sleep: closed}
  web_browsing: {news_categories: [entertainment, world], avoided_news: [health, technology], topics: [chess, languages]}
diary:
  blood_pressure: [124, 81]
  hard_day: 3
  alarms: [{at: 23:30, message: Screens off}]
  cart: [earplugs, novel, tomatoes]
  events:
    - {days: [2, 3, 4, 5, 6, 9], at: 12:15-13:45, title: Translate chapter eleven}
    - {days: [1, 3, 5, 7], at: 20:30-21:40, title: Walk over the bridge, workout: walking}
    - {days: [2, 6], at: 20:15-21:20, title: Tai chi at the library, workout: tai chi}
    - {days: [4], at: 17:00-18:15, title: Sleep clinic, note: With Dr. Ng.}
    - {days: [6], at: 17:00-18:15, title: Manuscript queries, note: With Noor Rahimi.}
    - {days: [1, 8], at: 12:30-13:50, title: Lunch at Mother's}
    - {days: [7], at: 16:15-17:45, title: Chess by video, note: With Augustin Bell.}
  mail:
    - {day: 1, at: 18:00, from: friend, subject: Your bishop, event: Chess by video, text: "It has been trapped since July. I shall collect it {when}."}
    - {day: 2, at: 15:20, from: doctor, subject: Sleep diary, event: Sleep clinic, text: "Bring the diary {when}, including the bad nights."}
    - {day: 3, at: 11:45, from: boss, subject: The title, text: "Sales cannot pronounce it. We are keeping it anyway. The manuscript is still due in November."}
    - {day: 4, at: 14:30, from: colleague, subject: Thirty-one queries, event: Manuscript queries, text: "Most concern one untranslatable plum. Shall we go through them {when}?"}
    - {day: 5, at: 10:15, from: family, subject: Peppers, event: Lunch at Mother's, text: "I am roasting peppers {when}. Bring back my jars."}
    - {day: 6, at: 18:25, to: boss, subject: Progress, text: "Ten chapters stand. The plum, after long debate, remains a plum."}
    - {day: 7, at: 18:00, from: friend, subject: A draw, text: "I do not know how you did that, and I resent it."}
    - {day: 8, at: 16:40, from: family, subject: Jars, text: "You brought five. I gave you six. I am only mentioning it."}
    - {day: 9, at: 10:05, from: colleague, subject: Clean pages, text: "Chapters one to ten are clean, and a pleasure."}
