name: Ingrid Achterberg
city: Boston
email: ingrid.achterberg@example.com
profile:
  age: 34
  pronouns: she/her
  occupation: bridge engineer
  annual_income: 124000
  working_hours: weekdays, 09:00-17:00
  commute: car
  household: lives with her partner
  household_size: 2
  diets: [vegetarian]
  allergies: []
  health_conditions: [spinal cord injury]
  accessibility_needs: [uses a manual wheelchair]
  interests: [architecture, sport, music]
  about: Races handcycles and plays bass in a garage band. Cannot feel heat in her legs, so keeps baths lukewarm.
preferences:
  calendar: {wake_time: 05:45, bedtime: 22:15, reminder_minutes: 45, alarm_lead_minutes: 100, meeting_minutes: 50,
    meeting_hours: 13:00-15:00, protected_hours: 09:30-11:00, protected_for: drawing up designs}
  email:
    contacts:
      family: {name: Sunniva Rao, email: sunniva.rao@example.net, relation: partner}
      friend: {name: Tobias Nkemelu, email: tobias.nkemelu@example.net, relation: racing friend, city: Denver}
      boss: {name: Gordon Faraday, email: g.faraday@spans.example.org, relation: principal engineer}
      colleague: {name: Leticia Amaral, email: l.amaral@spans.example.org, relation: drafter}
      doctor: {name: Owen Tremblay, email: o.tremblay@clinic.example.org, relation: rehabilitation doctor}
    sign_off: Onward, Ingrid
    tone: brisk, with numbered points
  health: {activities: [handcycling, swimming], avoid: [running, hiking], workout_minutes: 70-80, workout_hours: 06:15-08:00,
    step_goal: 3000, sleep_goal_hours: 7.5, resting_heart_rate: 54-62, unwinds_with: playing bass}
  music:
    genres: {morning: rock, focus: jazz, workout: metal, evening: blues}
    disliked: [k-pop, country]
    volume: {morning: 54-61, afternoon: 26-33, evening: 66-73}
    explicit_lyrics: true
  navigation: {cuisines: [Indian, Italian], max_meal_cost: 50, max_nightly_price: 260,
    required_features: [step-free], lodging_feature: gym, cabin: premium economy, departure_hours: 11:00-15:00,
    next_trip: San Francisco}
  shopping: {tier: premium, max_item_price: 320, staples: [protein bars, green tea], staple_quantity: 4}
  smart_home_devices:
    day_temperature: 23-24
    sleep_temperature: 19-20
    humidity: 41-44
    lights:
      morning: {color: white, brightness: 3}
      reading: {color: white, brightness: 2}
      evening: {color: yellow, brightness: 2}
    bath: {temperature: 34-35, water_level: 31-38, keep_warm: false}
    hot_drink: {name: sencha, temperature: 70-74, keep_warm: false}
    curtains: {morning: open, sleep: open}
  web_browsing: {news_categories: [technology, sport], avoided_news: [entertainment, health], topics: [bridges, cycling]}
diary:
  blood_pressure: [106, 68]
  hard_day: 5
  alarms: [{at: 12:00, message: Shoulder mobility}]
  cart: [resistance bands, speaker, pasta]
  events:
    - {days: [3, 4, 5, 6, 9], at: 09:00-09:20, title: Project check-in, note: With Gordon Faraday.}
    - {days: [1, 3, 7], at: 06:30-07:45, title: River loop, workout: handcycling}
    - {days: [2, 6], at: 06:30-07:40, title: Pool session, workout: swimming}
    - {days: [5], at: 13:30-14:20, title: Footbridge design review}
    - {days: [6], at: 16:00-16:45, title: Seating assessment, note: With Dr. Tremblay.}
    - {days: [7], at: 16:15-18:00, title: Band rehearsal}
    - {days: [8], at: 12:15-13:45, title: Dumpling class, note: With Sunniva.}
  mail:
    - {day: 1, at: 19:00, from: friend, subject: Your splits, text: "Forty seconds off the river loop? I am checking your wheels for a motor."}
    - {day: 2, at: 16:30, from: family, subject: A small surprise, event: Dumpling class, text: "I booked us a class {when}. I phoned: level entry and low counters."}
    - {day: 3, at: 11:20, from: boss, subject: Footbridge, event: Footbridge design review, text: "The city's reviewers come {when}. Lead with the vibration figures."}
    - {day: 4, at: 14:45, from: colleague, subject: Sheet 12, text: "The bearing detail is redrawn, and the ramp now holds one in twenty."}
    - {day: 5, at: 10:10, from: doctor, subject: Seating assessment, event: Seating assessment, text: "We have three cushions for you to try {when}."}
    - {day: 6, at: 09:35, from: boss, subject: Approved, text: "The city signed off with no comments. Well done."}
    - {day: 7, at: 10:15, to: friend, subject: No motor, text: "1. It is all arms. 2. Come and race me."}
    - {day: 8, at: 15:30, from: family, subject: Recipe, text: "Saving the mushroom filling here before we lose the card."}
    - {day: 9, at: 11:25, from: colleague, subject: Drawings filed, text: "The approved set is in the archive. Nothing more is needed from you."}
