name: Camille Thibodeaux
city: Miami
email: camille.thibodeaux@example.com
profile:
  age: 31
  pronouns: she/her
  occupation: coral biologist
  annual_income: 69000
  working_hours: weekdays, 08:30-16:00
  commute: car
  household: lives with her husband; their first child is due in December
  household_size: 2
  diets: []
  allergies: [tree nuts]
  health_conditions: [six months pregnant]
  accessibility_needs: []
  interests: [nature, animals, science]
  about: Off diving until the baby comes, and avoiding alcohol, caffeine and raw fish. Always too warm lately.
preferences:
  calendar: {wake_time: 07:15, bedtime: 21:45, reminder_minutes: 15, alarm_lead_minutes: 65, meeting_minutes: 35,
    meeting_hours: 10:30-12:30, protected_hours: 16:15-17:00, protected_for: a nap}
  email:
    contacts:
      family: {name: Arjun Nair, email: arjun.nair@example.net, relation: husband}
      friend: {name: Paloma Reis, email: paloma.reis@example.net, relation: dive buddy, city: Los Angeles}
      boss: {name: Henrik Dahl, email: h.dahl@reef.example.org, relation: lab director}
      colleague: {name: Shanice Grant, email: s.grant@reef.example.org, relation: field technician}
      doctor: {name: Miriam Osei, email: m.osei@clinic.example.org, relation: obstetrician}
    sign_off: Warmly, Camille
    tone: cheerful
  health: {activities: [swimming, yoga], avoid: [boxing, climbing], workout_minutes: 25-30, workout_hours: 17:15-18:30,
    step_goal: 6000, sleep_goal_hours: 9, resting_heart_rate: 78-88, unwinds_with: knitting}
  music:
    genres: {morning: reggae, focus: indie, workout: pop, evening: ambient}
    disliked: [metal, rock]
    volume: {morning: 36-44, afternoon: 30-36, evening: 14-20}
    explicit_lyrics: false
  navigation: {cuisines: [Indian, Caribbean], max_meal_cost: 32, max_nightly_price: 190,
    required_features: [], lodging_feature: quiet, cabin: premium economy, departure_hours: 11:30-15:00,
    next_trip: Boston}
  shopping: {tier: mid, max_item_price: 110, staples: [yogurt, crackers], staple_quantity: 5}
  smart_home_devices:
    day_temperature: 19-20
    sleep_temperature: 18-19
    humidity: 55-58
    lights:
      morning: {color: white-yellow, brightness: 2}
      reading: {color: yellow, brightness: 3}
      evening: {color: yellow, brightness: 2}
    bath: {temperature: 35-36, water_level: 62-68, keep_warm: false}
    hot_drink: {name: lemon and honey, temperature: 56-60, keep_warm: false}
    curtains: {morning: open, sleep: closed}
  web_browsing: {news_categories: [science, health], avoided_news: [business, world], topics: [coral reefs, sleep]}
diary:
  blood_pressure: [110, 68]
  hard_day: 4
  alarms: [{at: 07:45, message: Prenatal vitamin}]
  cart: [pillow, sunscreen, oatmeal]
  events:
    - {days: [3, 4, 5, 6, 9], at: 08:45-09:30, title: Nursery tank checks, note: With Shanice Grant.}
    - {days: [1, 3, 6], at: 17:30-18:00, title: Easy swim, workout: swimming}
    - {days: [2, 5], at: 17:30-17:55, title: Prenatal yoga, workout: yoga}
    - {days: [4], at: 13:00-15:00, title: Grant deadline}
    - {days: [7], at: 09:30-10:50, title: Birth class, note: With Arjun.}
    - {days: [8], at: 12:30-13:45, title: Build the crib}
    - {days: [9], at: 13:00-13:40, title: Prenatal visit, note: With Dr. Osei.}
  mail:
    - {day: 1, at: 10:40, from: friend, subject: Tiny fins, text: "I mailed you something absurd in size zero. The kelp misses you."}
    - {day: 2, at: 13:25, from: boss, subject: The grant, event: Grant deadline, text: "Let us sit down and submit {when}. Only the budget page is left."}
    - {day: 3, at: 10:05, from: colleague, subject: Tank four, text: "The staghorn fragments have new tips. I will do the lifting this week."}
    - {day: 4, at: 16:00, from: family, subject: Class, event: Birth class, text: "We are signed up {when}. It says to bring two pillows."}
    - {day: 5, at: 09:50, from: doctor, subject: Results, event: Prenatal visit, text: "Your glucose test was normal. See you {when}."}
    - {day: 6, at: 10:15, from: boss, subject: Received, text: "The foundation has our proposal. We hear in November."}
    - {day: 7, at: 13:10, to: friend, subject: They came!, text: "I laughed until the baby kicked. They are hanging over the dresser."}
    - {day: 8, at: 09:30, from: family, subject: Crib, event: Build the crib, text: "All 46 screws are accounted for. You read, I turn, {when}."}
    - {day: 9, at: 09:55, from: colleague, subject: Reef photos, text: "Last year's outplants have doubled. The pictures are on the lab drive."}
