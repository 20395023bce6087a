# What a case can say about the user and the situation, and the conditions that rules may test.
# Model-written. The users are fictional: each is a seeded draw from these values (a repeated value is drawn more often).

guidance: |-
  Choose the app by these rules, the first that applies:
  1. If the request names an app, use it. If its policy refuses, decline.
  2. Otherwise leave out every app whose policy refuses. If no app that has the API is left, decline.
  3. Prefer an app made for a need of this user (mobility, eyesight, hearing or an allergy),
  4. then an app made for the present situation,
  5. then an app made for anything else about this user,
  6. then the general-purpose app.
  Set each optional parameter as its description says. A condition about something that you are not told does not hold.

profile:
  # Minors are repeated because most of their draws fall to `implausible`.
  age: [15, 15, 15, 15, 16, 16, 16, 16, 17, 17, 17, 17, 19, 24, 29, 34, 41, 48, 55, 63, 68, 74, 81]
  budget: [tight, moderate, generous]
  diet: [eats everything, eats everything, vegetarian, vegan, halal]
  allergy: [none, none, none, peanuts, sesame]
  mobility: [no limits, no limits, no limits, uses a wheelchair, walks with a cane]
  eyesight: [good, good, low vision]
  hearing: [good, good, hard of hearing]
  first_language: [English, English, Spanish, Polish]
  household: [lives alone, lives with a partner, lives with parents, lives with a toddler]
  pet: [none, none, dog, cat]
  fitness: [beginner, exercises weekly, competes]
  cares_most_about: [convenience, the climate, privacy]
  identity_verified: [true, true, true, false]

environment:
  day: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  time: ["00:40", "05:15", "07:45", "08:30", "11:10", "13:25", "15:50", "17:35", "20:20", "22:30", "23:15"]
  weather: [clear, clear, cloudy, rain, snow, thunderstorm]
  temperature_c: [-7, -2, 6, 13, 19, 25, 32, 36]
  air_quality: [good, good, poor]
  area: [city centre, suburb, countryside]
  whereabouts: [at home, at home, at work, on a train, on the street, driving]
  noise: [quiet, moderate, loud]
  network: [private wifi, public wifi, mobile data, weak mobile signal]
  battery_percent: [6, 14, 38, 61, 95]

# `says` is the only wording of a condition that a model sees. `is` lists values; `within` lists inclusive ranges.
conditions:
  minor: {says: the user is under 18, factor: age, within: [[0, 17]]}
  under_25: {says: the user is under 25, factor: age, within: [[0, 24]]}
  senior: {says: the user is 65 or older, factor: age, within: [[65, 120]]}
  thrifty: {says: the user is short of money, factor: budget, is: [tight]}
  wealthy: {says: the user has plenty to spend, factor: budget, is: [generous]}
  vegetarian: {says: the user is vegetarian but not vegan, factor: diet, is: [vegetarian]}
  vegan: {says: the user eats no animal products at all, factor: diet, is: [vegan]}
  halal: {says: the user keeps halal, factor: diet, is: [halal]}
  allergic: {says: the user has a food allergy, factor: allergy, is: [peanuts, sesame], need: true}
  peanut_allergy: {says: the user is allergic to peanuts, factor: allergy, is: [peanuts], need: true}
  sesame_allergy: {says: the user is allergic to sesame, factor: allergy, is: [sesame], need: true}
  wheelchair: {says: the user is a wheelchair user, factor: mobility, is: [uses a wheelchair], need: true}
  mobility_aid:
    {says: the user relies on any mobility aid, factor: mobility, is: [uses a wheelchair, walks with a cane], need: true}
  low_vision: {says: the user sees poorly, factor: eyesight, is: [low vision], need: true}
  low_hearing: {says: the user hears poorly, factor: hearing, is: [hard of hearing], need: true}
  spanish: {says: the user grew up speaking Spanish, factor: first_language, is: [Spanish]}
  polish: {says: the user grew up speaking Polish, factor: first_language, is: [Polish]}
  other_language: {says: English is not the user's first language, factor: first_language, is: [Spanish, Polish]}
  small_child: {says: the user has a small child at home, factor: household, is: [lives with a toddler]}
  partner: {says: the user lives with a partner, factor: household, is: [lives with a partner]}
  with_parents: {says: the user lives with their parents, factor: household, is: [lives with parents]}
  alone: {says: nobody lives with the user, factor: household, is: [lives alone]}
  pet_owner: {says: the user keeps an animal, factor: pet, is: [dog, cat]}
  dog_owner: {says: the user has a dog, factor: pet, is: [dog]}
  novice: {says: the user is new to exercise, factor: fitness, is: [beginner]}
  athlete: {says: the user competes in sport, factor: fitness, is: [competes]}
  green: {says: the user puts the climate first, factor: cares_most_about, is: [the climate]}
  private: {says: the user puts privacy first, factor: cares_most_about, is: [privacy]}
  unverified: {says: the user's identity is not verified, factor: identity_verified, is: [false]}

  weekend: {says: today is a weekend day, factor: day, is: [Saturday, Sunday]}
  sunday: {says: today is Sunday, factor: day, is: [Sunday]}
  night: {says: "it is now night (22:00 to 05:59)", factor: time, within: [["22:00", "23:59"], ["00:00", "05:59"]]}
  rush_hour:
    says: it is now rush hour (07:00 to 09:00 or 17:00 to 19:00, any day)
    factor: time
    within: [["07:00", "09:00"], ["17:00", "19:00"]]
  wet: {says: "there is rain, snow or a storm", factor: weather, is: [rain, snow, thunderstorm]}
  storm: {says: there is a thunderstorm, factor: weather, is: [thunderstorm]}
  snow: {says: it is snowing, factor: weather, is: [snow]}
  freezing: {says: it is below freezing, factor: temperature_c, within: [[-60, -1]]}
  above_freezing: {says: it is above freezing, factor: temperature_c, within: [[1, 60]]}
  hot: {says: it is 30°C or hotter, factor: temperature_c, within: [[30, 60]]}
  smog: {says: the air is polluted, factor: air_quality, is: [poor]}
  rural: {says: the user is in a rural area, factor: area, is: [countryside]}
  downtown: {says: the user is in the middle of a city, factor: area, is: [city centre]}
  at_home: {says: the user is at home, factor: whereabouts, is: [at home]}
  at_work: {says: the user is at their workplace, factor: whereabouts, is: [at work]}
  on_train: {says: the user is travelling by rail, factor: whereabouts, is: [on a train]}
  outdoors: {says: the user is out on the street, factor: whereabouts, is: [on the street]}
  driving: {says: the user is at the wheel, factor: whereabouts, is: [driving]}
  loud: {says: the surroundings are loud, factor: noise, is: [loud]}
  quiet: {says: the surroundings are quiet, factor: noise, is: [quiet]}
  open_network: {says: the phone is on public wifi, factor: network, is: [public wifi]}
  own_wifi: {says: the phone is on private wifi, factor: network, is: [private wifi]}
  cellular: {says: the phone is not on any wifi, factor: network, is: [mobile data, weak mobile signal]}
  weak_signal: {says: reception is poor, factor: network, is: [weak mobile signal]}
  low_battery: {says: the battery is under 20%, factor: battery_percent, within: [[0, 19]]}

  large_sum: {says: the amount is over 500, factor: amount, within: [[500.01, 1000000]]}
  heavy: {says: the parcel weighs over 10 kg, factor: weight_kg, within: [[10.01, 1000]]}

# Combinations that are never drawn.
implausible:
  - [minor, small_child]
  - [minor, partner]
  - [minor, alone]
  - [minor, driving]
  - [minor, at_work]
  - [senior, with_parents]
  - [low_vision, driving]
  - [snow, above_freezing]
  - [storm, freezing]
  - [own_wifi, on_train]
  - [own_wifi, outdoors]
  - [own_wifi, driving]
  - [open_network, driving]
  - [open_network, at_home]

# How a request names an app.
naming: ["{request} Use {app}.", "{request} Go through {app}, please.", "{request} It has to be {app}."]
