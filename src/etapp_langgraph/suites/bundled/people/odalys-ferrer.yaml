name: Odalys Ferrer
city: Seattle
email: odalys.ferrer@example.com
profile:
  age: 76
  pronouns: she/her
  occupation: retired air traffic controller
  annual_income: 52000
  working_hours: retired; volunteers at an aviation museum two mornings a week
  commute: bus
  household: widowed, lives alone
  household_size: 1
  diets: [low-sodium]
  allergies: []
  health_conditions: [high blood pressure, osteoporosis]
  accessibility_needs: [hard of hearing]
  interests: [history, science, games]
  about: Plays competitive bridge online and is early for everything.
preferences:
  calendar: {wake_time: 06:00, bedtime: 21:30, reminder_minutes: 90, alarm_lead_minutes: 120, meeting_minutes: 45,
    meeting_hours: 10:00-12:00, protected_hours: 13:00-14:00, protected_for: a rest after lunch}
  email:
    contacts:
      family: {name: Marisol Ferrer, email: marisol.ferrer@example.net, relation: daughter}
      friend: {name: Winifred Oakes, email: winifred.oakes@example.net, relation: bridge partner, city: Miami}
      boss: {name: Callum Reyes, email: c.reyes@museum.example.org, relation: volunteer coordinator}
      colleague: {name: Hal Bjornstad, email: h.bjornstad@museum.example.org, relation: fellow guide}
      doctor: {name: Anjali Mehra, email: a.mehra@clinic.example.org, relation: cardiologist}
    sign_off: Clear skies, Odalys
    tone: precise and warm
  health: {activities: [tai chi, walking], avoid: [running, climbing], workout_minutes: 20-25, workout_hours: 07:30-09:00,
    step_goal: 4500, sleep_goal_hours: 8, resting_heart_rate: 68-78, unwinds_with: a crossword}
  music:
    genres: {morning: latin, focus: classical, workout: ambient, evening: jazz}
    disliked: [metal, hip-hop]
    volume: {morning: 62-69, afternoon: 72-79, evening: 56-63}
    explicit_lyrics: false
  navigation: {cuisines: [Japanese, Mediterranean], max_meal_cost: 35, max_nightly_price: 180,
    required_features: [quiet], lodging_feature: kitchen, cabin: premium economy, departure_hours: 12:30-15:30,
    next_trip: Philadelphia}
  shopping: {tier: mid, max_item_price: 90, staples: [oatmeal, herbal tea], staple_quantity: 2}
  smart_home_devices:
    day_temperature: 24-25
    sleep_temperature: 21-22
    humidity: 46-49
    lights:
      morning: {color: white, brightness: 3}
      reading: {color: white-yellow, brightness: 3}
      evening: {color: white-yellow, brightness: 3}
    bath: {temperature: 37-38, water_level: 31-38, keep_warm: true}
    hot_drink: {name: chamomile tea, temperature: 95-98, keep_warm: true}
    curtains: {morning: open, sleep: open}
  web_browsing: {news_categories: [science, world], avoided_news: [entertainment, sport], topics: [aviation, volcanoes]}
diary:
  blood_pressure: [136, 82]
  hard_day: 4
  alarms: [{at: 07:00, message: Blood pressure tablet}]
  cart: [book light, jigsaw puzzle, spices]
  events:
    - {days: [2, 4, 7], at: 08:00-08:25, title: Tai chi, workout: tai chi}
    - {days: [1, 5], at: 07:45-08:10, title: Reservoir walk, workout: walking}
    - {days: [3, 6], at: 09:30-10:45, title: Control tower tour, note: Guiding with Hal Bjornstad.}
    - {days: [2, 9], at: 16:30-18:00, title: Online bridge, note: With Winifred Oakes.}
    - {days: [4], at: 10:30-11:15, title: Cardiology check-up, note: With Dr. Mehra.}
    - {days: [7], at: 10:00-10:30, title: Hearing aid cleaning}
    - {days: [8], at: 12:00-13:00, title: Lunch with Marisol}
  mail:
    - {day: 1, at: 15:00, from: friend, subject: Our bidding, event: Online bridge, text: "I have reread our notes, and the fault was mine. Table opens {when}."}
    - {day: 2, at: 09:15, from: doctor, subject: Your check-up, event: Cardiology check-up, text: "We meet {when}. Please bring a week of home readings."}
    - {day: 3, at: 14:20, from: boss, subject: A school group, event: Control tower tour, text: "Twenty fifth-graders join your tour {when}. The hearing loop is working again."}
    - {day: 4, at: 15:10, to: family, subject: All in order, text: "I lay awake over nothing. Same tablets, and still no salt."}
    - {day: 5, at: 18:30, from: family, subject: Lunch, event: Lunch with Marisol, text: "What a relief. I will bring the unsalted bean soup {when}."}
    - {day: 6, at: 12:45, from: family, subject: Photographs, text: "I found the box from your first year in the tower. That haircut!"}
    - {day: 7, at: 09:05, from: colleague, subject: The children, text: "Their teacher says half the class now wants your old job."}
    - {day: 8, at: 16:10, to: friend, subject: Tomorrow, event: Online bridge, text: "I shall be at the table {when}, less ten minutes."}
    - {day: 9, at: 10:30, from: boss, subject: Five years, text: "You have now guided for five years. A pin is on its way."}
    - {day: 4, at: 17:00, from: colleague, subject: Radio exhibit, text: "The old headset is back from repair. It even smells right."}
