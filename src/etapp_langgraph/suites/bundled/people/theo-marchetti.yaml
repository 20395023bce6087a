name: Theo Marchetti
city: Denver
email: theo.marchetti@example.com
profile:
  age: 15
  pronouns: he/him
  occupation: tenth-grade student
  annual_income: 600
  working_hours: school on weekdays, 08:00-15:00
  commute: bike
  household: lives with his mother and younger sister
  household_size: 3
  diets: []
  allergies: [peanuts]
  health_conditions: [asthma]
  accessibility_needs: []
  interests: [games, science, sport]
  about: Goalkeeper on the school team. Earns pocket money walking dogs and is saving it for a telescope.
preferences:
  calendar: {wake_time: 06:45, bedtime: 22:00, reminder_minutes: 10, alarm_lead_minutes: 35, meeting_minutes: 25,
    meeting_hours: 15:15-16:30, protected_hours: 20:00-21:00, protected_for: homework}
  email:
    contacts:
      family: {name: Gina Marchetti, email: gina.marchetti@example.net, relation: mother}
      friend: {name: Idris Vance, email: idris.vance@example.net, relation: friend from camp, city: Seattle}
      boss: {name: Lorna Abiodun, email: l.abiodun@school.example.org, relation: homeroom teacher}
      colleague: {name: Suki Brandt, email: s.brandt@school.example.org, relation: lab partner}
      doctor: {name: Paul Ostrander, email: p.ostrander@clinic.example.org, relation: pediatrician}
    sign_off: Later, Theo
    tone: short and casual
  health: {activities: [soccer, cycling], avoid: [weights, boxing], workout_minutes: 60-70, workout_hours: 16:30-18:15,
    step_goal: 12000, sleep_goal_hours: 8.5, resting_heart_rate: 66-76, unwinds_with: a video game}
  music:
    genres: {morning: k-pop, focus: electronic, workout: hip-hop, evening: indie}
    disliked: [country, blues]
    volume: {morning: 36-44, afternoon: 62-69, evening: 22-28}
    explicit_lyrics: false
  navigation: {cuisines: [Korean, Mexican], max_meal_cost: 18, max_nightly_price: 110,
    required_features: [child-friendly], lodging_feature: kitchen, cabin: economy, departure_hours: 10:00-14:00,
    next_trip: Los Angeles}
  shopping: {tier: budget, max_item_price: 25, spending_cap: 25, staples: [cereal, bananas], staple_quantity: 1}
  smart_home_devices:
    day_temperature: 19-20
    sleep_temperature: 17-18
    humidity: 36-39
    lights:
      morning: {color: white, brightness: 2}
      reading: {color: white, brightness: 3}
      evening: {color: white-yellow, brightness: 2}
    bath: {temperature: 36-37, water_level: 41-48, keep_warm: false}
    hot_drink: {name: hot chocolate, temperature: 62-66, keep_warm: false}
    curtains: {morning: open, sleep: closed}
  web_browsing: {news_categories: [sport, science], avoided_news: [business, world], topics: [astronomy, soccer]}
diary:
  blood_pressure: [108, 66]
  hard_day: 5
  alarms: [{at: 21:15, message: Evening inhaler}]
  cart: [water bottle, notebook, popcorn]
  events:
    - {days: [3, 4, 5, 6, 9], at: 08:00-08:20, title: Homeroom, note: With Ms. Abiodun.}
    - {days: [3, 5], at: 16:45-17:50, title: Soccer practice, workout: soccer, note: Bring the inhaler.}
    - {days: [2, 7], at: 17:00-18:00, title: Creek trail ride, workout: cycling}
    - {days: [1, 8], at: 09:30-10:15, title: Walk the neighbors' beagle}
    - {days: [5], at: 10:00-10:50, title: Geometry quiz}
    - {days: [6], at: 12:15-12:50, title: Chemistry poster, note: In the library with Suki Brandt.}
    - {days: [7], at: 09:30-10:00, title: Asthma review, note: With Dr. Ostrander.}
    - {days: [8], at: 16:30-17:30, title: Game call with Idris}
  mail:
    - {day: 1, at: 13:10, from: friend, subject: rematch?, event: Game call with Idris, text: "You only won because my wifi died. Rematch {when}."}
    - {day: 2, at: 10:20, from: boss, subject: This week, event: Geometry quiz, text: "Enjoy the holiday. The geometry quiz is {when} and covers chapter one."}
    - {day: 3, at: 15:25, from: colleague, subject: Poster, event: Chemistry poster, text: "I have the markers if you do the diagram. Library, {when}?"}
    - {day: 4, at: 11:05, from: doctor, subject: Asthma review, event: Asthma review, text: "I will see you and your mother {when}. Bring both inhalers."}
    - {day: 5, at: 12:30, from: family, subject: How was the quiz?, text: "You were up far too late. Tacos tonight, whatever the grade."}
    - {day: 6, at: 15:20, to: colleague, subject: diagram, text: "Redrew the molecule so it looks less like a dog."}
    - {day: 7, at: 12:40, from: family, subject: Telescope fund, text: "Grandpa says he will match whatever you have saved by December."}
    - {day: 8, at: 17:45, from: friend, subject: fine, text: "Two out of three. You are still bad at the ice level."}
    - {day: 9, at: 09:40, from: boss, subject: Astronomy club, text: "The club has room for you. It starts in October."}
