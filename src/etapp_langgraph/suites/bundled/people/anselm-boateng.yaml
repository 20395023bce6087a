name: Anselm Boateng
city: Atlanta
email: anselm.boateng@example.com
profile:
  age: 41
  pronouns: he/him
  occupation: transit dispatcher
  annual_income: 58000
  working_hours: weekdays, 08:30-16:30
  commute: bus
  household: single father of six-year-old twins
  household_size: 3
  diets: []
  allergies: [dairy]
  health_conditions: []
  accessibility_needs: []
  interests: [animals, science, sport]
  about: Plans the week around school pickup and cooks in batches. The twins go to sleep at 19:45.
preferences:
  calendar: {wake_time: 06:15, bedtime: 23:00, reminder_minutes: 35, alarm_lead_minutes: 85, meeting_minutes: 30,
    meeting_hours: 09:00-11:00, protected_hours: 17:00-18:30, protected_for: pickup and supper with the twins}
  email:
    contacts:
      family: {name: Efua Boateng, email: efua.boateng@example.net, relation: sister}
      friend: {name: Russ Delacroix, email: russ.delacroix@example.net, relation: old bandmate, city: Philadelphia}
      boss: {name: Tamsin Okoro, email: t.okoro@transit.example.org, relation: operations manager}
      colleague: {name: Victor Huang, email: v.huang@transit.example.org, relation: fellow dispatcher}
      doctor: {name: Nadia Sokolov, email: n.sokolov@clinic.example.org, relation: family doctor}
    sign_off: Much obliged, Anselm
    tone: friendly and to the point
  health: {activities: [weights, soccer], avoid: [swimming, dance], workout_minutes: 25-30, workout_hours: 12:00-13:00,
    step_goal: 7500, sleep_goal_hours: 7, resting_heart_rate: 64-73, unwinds_with: building model trains}
  music:
    genres: {morning: pop, focus: soul, workout: rock, evening: reggae}
    disliked: [ambient, metal]
    volume: {morning: 54-61, afternoon: 38-45, evening: 6-12}
    explicit_lyrics: false
  navigation: {cuisines: [Caribbean, Chinese], max_meal_cost: 24, max_nightly_price: 150,
    required_features: [child-friendly], lodging_feature: kitchen, cabin: economy, departure_hours: 08:00-12:00,
    next_trip: Chicago}
  shopping: {tier: budget, max_item_price: 60, staples: [plant milk, apples], staple_quantity: 4}
  smart_home_devices:
    day_temperature: 23-24
    sleep_temperature: 20-21
    humidity: 51-54
    lights:
      morning: {color: white-yellow, brightness: 3}
      reading: {color: white-yellow, brightness: 2}
      evening: {color: white-yellow, brightness: 1}
    bath: {temperature: 38-39, water_level: 41-48, keep_warm: false}
    hot_drink: {name: ginger tea, temperature: 95-98, keep_warm: false}
    curtains: {morning: open, sleep: closed}
  web_browsing: {news_categories: [sport, technology], avoided_news: [world, health], topics: [railways, dinosaurs]}
diary:
  blood_pressure: [122, 79]
  hard_day: 3
  alarms: [{at: 21:00, message: Pack two lunches}]
  cart: [laundry detergent, board game, rice]
  events:
    - {days: [3, 4, 5, 6, 9], at: 07:30-08:00, title: School drop-off}
    - {days: [2, 4, 6], at: 12:15-12:45, title: Lunchtime lifting, workout: weights}
    - {days: [1, 7], at: 12:15-12:45, title: Five-a-side, workout: soccer}
    - {days: [3], at: 09:30-11:30, title: Detour planning, note: With Tamsin Okoro.}
    - {days: [7], at: 09:00-09:45, title: Twins' swim lesson}
    - {days: [8], at: 09:30-10:45, title: Pancakes at Efua's}
    - {days: [9], at: 13:15-13:45, title: Radio system training, note: With Victor Huang.}
  mail:
    - {day: 1, at: 20:30, from: friend, subject: Found the tape, text: "Our 2006 demo was in my mother's attic. It is worse than we remember."}
    - {day: 2, at: 15:00, from: boss, subject: Water main, event: Detour planning, text: "Four routes lose their bridge for a month. We will redraw them {when}."}
    - {day: 3, at: 14:10, from: doctor, subject: School forms, text: "Both twins' forms are signed and with the school. Your own allergy test is unchanged: no dairy."}
    - {day: 4, at: 19:55, from: family, subject: Pancakes, event: Pancakes at Efua's, text: "Bring my nieces {when}. I bought oat milk for yours."}
    - {day: 5, at: 10:45, from: colleague, subject: New radios, event: Radio system training, text: "We are paired for the training {when}. I will save you a chair."}
    - {day: 6, at: 10:20, from: boss, subject: Detours, text: "Three days in and only two complaints. That is a record."}
    - {day: 7, at: 10:10, to: family, subject: They floated, text: "Both of them, for five whole seconds. Expect a reenactment."}
    - {day: 8, at: 12:25, from: family, subject: Left behind, text: "One stegosaurus, under my couch. He is safe here until next week."}
    - {day: 9, at: 08:15, to: friend, subject: The tape, text: "The twins have heard it and asked me to stop."}
