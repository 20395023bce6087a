name: Wanjiru Kamau
city: Boston
email: wanjiru.kamau@example.com
profile:
  age: 56
  pronouns: she/her
  occupation: appeals court judge
  annual_income: 215000
  working_hours: weekdays, 08:30-17:00
  commute: walk
  household: lives with her husband; two grown children have moved out
  household_size: 2
  diets: [vegan]
  allergies: [peanuts, tree nuts]
  health_conditions: [frozen left shoulder]
  accessibility_needs: []
  interests: [music, books, food]
  about: Took up salsa at fifty and now competes. Never discusses a case by email.
preferences:
  calendar: {wake_time: 06:30, bedtime: 23:30, reminder_minutes: 55, alarm_lead_minutes: 80, meeting_minutes: 55,
    meeting_hours: 14:30-16:30, protected_hours: 07:00-08:00, protected_for: reading briefs}
  email:
    contacts:
      family: {name: Peter Kamau, email: peter.kamau@example.net, relation: husband}
      friend: {name: Rosalind Eberly, email: rosalind.eberly@example.net, relation: law school friend, city: Chicago}
      boss: {name: Eamon Driscoll, email: e.driscoll@court.example.org, relation: chief justice}
      colleague: {name: Sofia Bellini, email: s.bellini@court.example.org, relation: law clerk}
      doctor: {name: Tariq Mansour, email: t.mansour@clinic.example.org, relation: internist}
    sign_off: As always, Wanjiru
    tone: formal and measured
  health: {activities: [dance, pilates], avoid: [swimming, tennis], workout_minutes: 45-50, workout_hours: 20:00-21:30,
    step_goal: 9500, sleep_goal_hours: 7, resting_heart_rate: 59-68, unwinds_with: a detective novel}
  music:
    genres: {morning: classical, focus: jazz, workout: latin, evening: pop}
    disliked: [rock, country]
    volume: {morning: 45-52, afternoon: 12-18, evening: 66-73}
    explicit_lyrics: false
  navigation: {cuisines: [Japanese, Middle Eastern], max_meal_cost: 90, max_nightly_price: 420,
    required_features: [], lodging_feature: workspace, cabin: business, departure_hours: 15:00-20:00, next_trip: Austin}
  shopping: {tier: premium, max_item_price: 450, staples: [olive oil, avocados], staple_quantity: 1}
  smart_home_devices:
    day_temperature: 17-18
    sleep_temperature: 19-20
    humidity: 55-58
    lights:
      morning: {color: yellow, brightness: 2}
      reading: {color: yellow, brightness: 2}
      evening: {color: white-yellow, brightness: 3}
    bath: {temperature: 38-39, water_level: 72-79, keep_warm: true}
    hot_drink: {name: matcha, temperature: 74-78, keep_warm: false}
    curtains: {morning: closed, sleep: open}
  web_browsing: {news_categories: [business, science], avoided_news: [sport, entertainment], topics: [dance, detective fiction]}
diary:
  blood_pressure: [119, 76]
  hard_day: 4
  alarms: [{at: 22:15, message: Shoulder stretches}]
  cart: [e-reader, heating pad, green tea]
  events:
    - {days: [3, 4, 5, 9], at: 09:00-10:55, title: Oral arguments}
    - {days: [1, 3, 5, 7], at: 20:15-21:05, title: Salsa practice, workout: dance, note: With Peter.}
    - {days: [2], at: 20:15-21:00, title: Pilates, workout: pilates}
    - {days: [4], at: 14:30-16:30, title: Panel conference, note: With Chief Justice Driscoll.}
    - {days: [6], at: 09:30-10:25, title: Draft review, note: With Sofia Bellini.}
    - {days: [6], at: 16:15-17:00, title: Shoulder therapy}
    - {days: [8], at: 16:15-17:45, title: Mystery book club}
  mail:
    - {day: 1, at: 14:00, from: friend, subject: No spoilers, event: Mystery book club, text: "I know your club meets {when}, so I shall only say: watch the gardener."}
    - {day: 2, at: 17:15, from: boss, subject: September sitting, event: Panel conference, text: "The panel confers {when}. It is a long list, I am afraid."}
    - {day: 3, at: 12:30, from: doctor, subject: Your shoulder, event: Shoulder therapy, text: "Therapy begins {when}. Dance as you like, with nothing overhead."}
    - {day: 4, at: 18:10, from: family, subject: Regionals, text: "We are entered for October. I have ordered shoes that do not squeak."}
    - {day: 5, at: 15:35, from: colleague, subject: Drafts, event: Draft review, text: "Both drafts are in your tray, on paper, for our review {when}."}
    - {day: 6, at: 12:05, to: colleague, subject: This morning, text: "Your second draft needed only commas. That is high praise."}
    - {day: 7, at: 09:45, from: family, subject: The shoes, text: "They came. They squeak."}
    - {day: 8, at: 18:10, to: friend, subject: The gardener, text: "He was innocent, as you well knew. I find you in contempt."}
    - {day: 9, at: 08:20, from: boss, subject: Portrait, text: "The court's photograph will be taken in November. Robes, please."}
