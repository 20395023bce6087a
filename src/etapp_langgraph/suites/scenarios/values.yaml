# Values that every task of the three suites can use. A task's own value of the same name replaces one.
tomorrow: $today+1d
calendar: $preferences.calendar
home: $preferences.smart_home_devices
health: $preferences.health
music: $preferences.music
travel: $preferences.navigation
shop: $preferences.shopping
reading: $preferences.web_browsing

family: $preferences.email.contacts.family
friend: $preferences.email.contacts.friend
boss: $preferences.email.contacts.boss
colleague: $preferences.email.contacts.colleague
doctor: $preferences.email.contacts.doctor
sign_off: $preferences.email.sign_off

# Three different first names and surnames, none of which a persona or a contact has.
first_names: {pick: [Sam, Alex, Robin, Jamie, Casey, Morgan, Jordan, Devi, Noor, Kit, Toni, Sasha], count: 3}
surnames: {pick: [Ortiz, Whitfield, Banerjee, Kowalczyk, Adeyemi, Larsen, Tanaka, Doyle, Haddad, Novak], count: 3}

rain_chance: {random: [70, 100], step: 5}
rain_mm: {random: [9, 42], step: 0.5}
heat_c: {random: [33, 41]}
