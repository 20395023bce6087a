name: Jun Takeda
city: San Francisco
email: jun.takeda@example.com
profile:
  age: 28
  pronouns: he/him
  occupation: pastry photographer
  annual_income: 74000
  working_hours: weekdays, 10:00-18:00, from a home studio
  commute: none
  household: lives alone with a cat
  household_size: 1
  diets: [gluten-free]
  allergies: [gluten]
  health_conditions: [celiac disease]
  accessibility_needs: [sensitive to noise]
  interests: [food, nature, art]
  about: Photographs cakes that he cannot eat. Likes plans settled well ahead and dislikes surprises.
preferences:
  calendar: {wake_time: 08:00, bedtime: 23:45, reminder_minutes: 120, alarm_lead_minutes: 110, meeting_minutes: 15,
    meeting_hours: 16:00-18:00, protected_hours: 12:00-13:00, protected_for: cooking lunch}
  email:
    contacts:
      family: {name: Emi Takeda, email: emi.takeda@example.net, relation: sister}
      friend: {name: Lucian Moraru, email: lucian.moraru@example.net, relation: hiking friend, city: Austin}
      boss: {name: Beatrix Coyle, email: b.coyle@magazine.example.org, relation: art director}
      colleague: {name: Omar Siddiq, email: o.siddiq@magazine.example.org, relation: food stylist}
      doctor: {name: Renata Lisowski, email: r.lisowski@clinic.example.org, relation: gastroenterologist}
    sign_off: Thank you, Jun
    tone: literal and complete
  health: {activities: [hiking, yoga], avoid: [soccer, dance], workout_minutes: 55-60, workout_hours: 08:30-09:50,
    step_goal: 9000, sleep_goal_hours: 8, resting_heart_rate: 58-67, unwinds_with: brushing the cat}
  music:
    genres: {morning: ambient, focus: country, workout: folk, evening: classical}
    disliked: [metal, latin]
    volume: {morning: 12-18, afternoon: 5-11, evening: 6-12}
    explicit_lyrics: true
  navigation: {cuisines: [Mexican, Vietnamese], max_meal_cost: 45, max_nightly_price: 210,
    required_features: [quiet], lodging_feature: kitchen, cabin: economy, departure_hours: 12:00-16:00, next_trip: Denver}
  shopping: {tier: mid, max_item_price: 220, staples: [rice, eggs], staple_quantity: 2}
  smart_home_devices:
    day_temperature: 18-19
    sleep_temperature: 20-21
    humidity: 36-39
    lights:
      morning: {color: yellow, brightness: 2}
      reading: {color: white-yellow, brightness: 1}
      evening: {color: yellow, brightness: 1}
    bath: {temperature: 42-43, water_level: 82-89, keep_warm: true}
    hot_drink: {name: rooibos, temperature: 86-89, keep_warm: false}
    curtains: {morning: open, sleep: closed}
  web_browsing: {news_categories: [technology, health], avoided_news: [world, sport], topics: [photography, redwoods]}
diary:
  blood_pressure: [115, 73]
  hard_day: 3
  alarms: [{at: 18:10, message: Feed Pixel}]
  cart: [cat food, earplugs, quinoa]
  events:
    - {days: [3, 4, 5, 6, 9], at: 10:00-10:50, title: Window-light shoot}
    - {days: [1, 4, 7], at: 08:45-09:45, title: Hill trail, workout: hiking}
    - {days: [2, 6], at: 08:45-09:40, title: Yoga at home, workout: yoga}
    - {days: [3], at: 14:00-17:00, title: Holiday cover shoot, note: At the magazine with Omar Siddiq.}
    - {days: [6], at: 16:30-16:45, title: Cover selection, note: With Beatrix Coyle.}
    - {days: [8], at: 16:15-17:30, title: Tea with Emi}
  mail:
    - {day: 1, at: 15:45, from: colleague, subject: Cover plan, event: Holiday cover shoot, text: "Seven pies, {when}. No loose flour on set, and I asked for the radio off."}
    - {day: 2, at: 11:00, from: friend, subject: Trail map, text: "I marked the stretches where we met nobody last year. There are four."}
    - {day: 3, at: 18:20, from: doctor, subject: Blood work, text: "Antibodies are normal and your iron is back up. Carry on as you are."}
    - {day: 4, at: 13:30, from: boss, subject: Picking the cover, event: Cover selection, text: "Fifteen minutes, {when}. The only item is pear against pecan."}
    - {day: 5, at: 19:10, from: family, subject: Tea, event: Tea with Emi, text: "My place, {when}. Just us, and I have a separate pan for your mochi."}
    - {day: 6, at: 17:05, to: colleague, subject: The pear won, text: "Beatrix chose frame 212. Your lattice is the reason."}
    - {day: 7, at: 11:20, from: colleague, subject: Frame 212, text: "Three hours with tweezers, and worth it."}
    - {day: 8, at: 10:30, to: friend, subject: The map, text: "I have read it. The second stretch is best, because it has shade until noon."}
    - {day: 9, at: 09:15, from: boss, subject: Invoice paid, text: "August's invoice went through this morning."}
