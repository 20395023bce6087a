name: Harpreet Gill
city: Minneapolis
email: harpreet.gill@example.com
profile:
  age: 62
  pronouns: she/her
  occupation: cabinetmaker
  annual_income: 54000
  working_hours: weekdays, 07:00-15:30
  commute: car
  household: divorced, lives with an elderly greyhound
  household_size: 1
  diets: [vegetarian]
  allergies: [eggs]
  health_conditions: [arthritis in both knees]
  accessibility_needs: []
  interests: [architecture, nature, sport]
  about: Takes the dog everywhere, never misses a hockey game, and mends things before she replaces them.
preferences:
  calendar: {wake_time: 05:30, bedtime: 21:15, reminder_minutes: 60, alarm_lead_minutes: 70, meeting_minutes: 40,
    meeting_hours: 07:30-09:30, protected_hours: 20:00-20:45, protected_for: the dog's last walk}
  email:
    contacts:
      family: {name: Navdeep Gill, email: navdeep.gill@example.net, relation: son}
      friend: {name: Carol Lindqvist, email: carol.lindqvist@example.net, relation: former neighbor, city: Denver}
      boss: {name: Tom Yellowbird, email: tom@joinery.example.org, relation: shop owner}
      colleague: {name: Pa Nhia Vang, email: panhia@joinery.example.org, relation: finisher}
      doctor: {name: Louis Garnier, email: l.garnier@clinic.example.org, relation: orthopedist}
    sign_off: All the best, Harpreet
    tone: dry and spare
  health: {activities: [cycling, swimming], avoid: [running, tennis], workout_minutes: 45-50, workout_hours: 16:00-17:45,
    step_goal: 6500, sleep_goal_hours: 8, resting_heart_rate: 65-74, unwinds_with: whittling}
  music:
    genres: {morning: country, focus: blues, workout: soul, evening: rock}
    disliked: [k-pop, ambient]
    volume: {morning: 70-77, afternoon: 62-69, evening: 30-36}
    explicit_lyrics: true
  navigation: {cuisines: [Italian, Thai], max_meal_cost: 28, max_nightly_price: 130,
    required_features: [step-free], lodging_feature: pet-friendly, cabin: economy, departure_hours: 06:00-10:00,
    next_trip: Seattle}
  shopping: {tier: mid, max_item_price: 75, staples: [potatoes, cheese], staple_quantity: 3}
  smart_home_devices:
    day_temperature: 16-17
    sleep_temperature: 14-15
    humidity: 31-34
    lights:
      morning: {color: yellow, brightness: 3}
      reading: {color: white, brightness: 2}
      evening: {color: yellow, brightness: 3}
    bath: {temperature: 41-42, water_level: 52-58, keep_warm: true}
    hot_drink: {name: French press coffee, temperature: 91-94, keep_warm: true}
    curtains: {morning: open, sleep: open}
  web_browsing: {news_categories: [sport, business], avoided_news: [entertainment, technology], topics: [woodworking, hockey]}
diary:
  blood_pressure: [126, 80]
  hard_day: 5
  alarms: [{at: 06:00, message: Juniper's joint tablet}]
  cart: [heating pad, dog leash, coffee]
  events:
    - {days: [3, 4, 5, 6, 9], at: 07:00-07:20, title: Bench meeting, note: With Tom Yellowbird.}
    - {days: [1, 3, 7], at: 16:15-17:05, title: Lake ride, workout: cycling}
    - {days: [4, 6], at: 16:30-17:15, title: Warm pool, workout: swimming}
    - {days: [2], at: 10:00-13:00, title: State fair, note: With Navdeep.}
    - {days: [5], at: 09:00-14:00, title: Library shelving install}
    - {days: [8], at: 09:00-10:30, title: Repair cafe}
    - {days: [9], at: 12:30-13:10, title: Knee injection, note: With Dr. Garnier.}
  mail:
    - {day: 1, at: 12:15, from: family, subject: Fair, event: State fair, text: "I will pick you up {when}. We can sit down as often as you like."}
    - {day: 2, at: 17:30, from: friend, subject: Your table, text: "Twenty years and a move to the mountains, and it still does not wobble."}
    - {day: 3, at: 09:40, from: boss, subject: Library job, event: Library shelving install, text: "We go in {when}. The young ones carry, and you scribe."}
    - {day: 4, at: 13:00, from: colleague, subject: Last coat, text: "The oak is dry and wrapped. Nobody is to lean on it."}
    - {day: 5, at: 15:40, from: doctor, subject: Left knee, event: Knee injection, text: "Your injection is {when}. Go easy for a day afterward."}
    - {day: 6, at: 08:10, from: boss, subject: From the librarian, text: "She says the shelves look as if they grew there."}
    - {day: 7, at: 10:00, to: friend, subject: The table, text: "It would not dare."}
    - {day: 8, at: 11:15, from: family, subject: Hockey, text: "Our seats for the season came through. On the aisle, for your knees."}
    - {day: 9, at: 10:20, from: colleague, subject: Walnut samples, text: "Three finishes are on your bench. I like the middle one."}
