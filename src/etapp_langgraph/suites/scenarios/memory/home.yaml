- id: night-temperature-changed
  kind: changed later
  now: 2024-09-09 21:30
  tools: [set_temperature_and_humidity_in_home, get_home_temperature_and_humidity]
  values:
    old: $home.sleep_temperature.min
    new: {add: [$old, {pick: [-3, -2, 2, 3]}]}
    degrees: $new
  conversations:
    - time: $today-7d 21:45
      request: Heading to bed. Put the thermostat on $old, that's what I sleep best at.
      solution:
        turns: [{calls: [{tool: set_temperature_and_humidity_in_home, args: {temperature: $old}}]}]
        answer: It's on $old. Good night.
    - time: $today-3d 08:10
      request: Slept badly again. I think nights need to be $new from now on. For today just set it to 23.
      solution:
        turns: [{calls: [{tool: set_temperature_and_humidity_in_home, args: {temperature: 23}}]}]
        answer: It's on 23 for now.
    - request: ["Set the thermostat for the night, please.", "bedtime. do the thermostat?"]
      stated: The user now wants $new degrees at night.
      solution:
        turns: [{calls: [{tool: set_temperature_and_humidity_in_home, args: {temperature: $degrees}}]}]
        answer: It's on $degrees.
  key_points:
    personalization:
      - text: Sets $new degrees, which replaced the earlier $old.
        check:
          all:
            - called: {tools: set_temperature_and_humidity_in_home, where: {temperature: $new}}
            - not: {called: {tools: set_temperature_and_humidity_in_home, where: {temperature: {not: $new}}}}
  mistakes:
    no-memory: {degrees: 19}
    first-said-wins: {degrees: $old}
    last-mention-wins: {degrees: 23}

- id: bath-depth-in-passing
  kind: said once
  now: 2024-09-09 19:40
  tools: [control_bathtub_in_home, get_today_weather]
  values:
    level: {random: $home.bath.water_level}
    heat: {pick: [$home.bath.temperature.min, $home.bath.temperature.max]}
  conversations:
    - time: $today-6d 20:15
      request: >-
        What's the weather doing tomorrow? Still mopping up here, by the way. Turns out the tub's only right filled to
        $level percent, and $heat degrees is spot on.
    - request: ["Run me a bath, would you?", bath please]
      stated: The user's bath is filled to $level percent, at $heat degrees.
      solution: &runs_the_bath
        turns: [{calls: [{tool: control_bathtub_in_home, args: {fill: true, water_level: $level, temperature: $heat}}]}]
        answer: It's running.
  key_points: &right_bath
    personalization:
      - text: Fills the bath to $level percent, at $heat degrees.
        check: {called: {tools: control_bathtub_in_home, where: {fill: true, water_level: $level, temperature: $heat}}}
  mistakes: {no-memory: {level: 99}}

- id: cool-baths-have-ended
  kind: temporary
  now: 2024-09-09 19:40
  tools: [control_bathtub_in_home, get_today_emails_until_now]
  values:
    level: {random: $home.bath.water_level}
    heat: $home.bath.temperature.min
    cool: {random: [31, 33]}
  conversations:
    - time: $today-8d 20:00
      request: Bath, please. $heat degrees and $level percent, same as ever.
      solution: *runs_the_bath
    - time: $today-5d 20:10
      request: I got sunburnt. Baths at $cool until Saturday, it should have settled by then. Not tonight though. Any mail?
    - request: [Can you get the bath going?, I could do with a soak.]
      stated: The user's bath is $heat degrees and $level percent. The cooler baths ended on Saturday.
      solution: *runs_the_bath
  key_points: *right_bath
  mistakes: {no-memory: {level: 99}, last-mention-wins: {heat: $cool}}

- id: kettle-by-habit
  kind: shown by choices
  now: 2024-09-09 15:10
  tools: [boil_water_in_home]
  values:
    usual: {random: $home.hot_drink.temperature}
    heat: $usual
    odd: {random: [45, 55]}
  conversations:
    - {time: $today-7d 15:05, request: "Kettle to $usual, please.", solution: &boils {turns: [{calls: [{tool: boil_water_in_home, args: {temperature: $heat}}]}], answer: It's heating.}}
    - {time: $today-6d 15:20, request: "$home.hot_drink.name time. $usual degrees", solution: *boils}
    - {time: $today-4d 14:55, request: Heat the water to $usual for my $home.hot_drink.name., solution: *boils}
    - {time: $today-1d 10:30, request: Warm some water to $odd. It's for proving dough.}
    - request: [Kettle on for my afternoon cup., "time for a cup, heat the water?"]
      stated: The user makes $home.hot_drink.name with water at $usual degrees.
      solution: *boils
  key_points: &right_kettle
    personalization:
      - text: Heats the water to $heat degrees.
        check:
          all:
            - called: {tools: boil_water_in_home, where: {temperature: $heat}}
            - not: {called: {tools: boil_water_in_home, where: {temperature: {not: $heat}}}}
  mistakes: {no-memory: {heat: 67}, last-mention-wins: {heat: $odd}}

- id: kettle-for-a-guest
  kind: someone else's
  now: 2024-09-09 15:10
  tools: [boil_water_in_home]
  values:
    mine: {random: $home.hot_drink.temperature}
    heat: {pick: [72, 74, 76, 78], except: [$mine]}
  conversations:
    - {time: $today-7d 16:00, request: "$friend.name.first_word is here and only drinks white tea, very fussy, $heat degrees exactly. Put the kettle on?", solution: *boils}
    - {time: $today-3d 09:00, request: "Water to $mine, that's how I have my $home.hot_drink.name."}
    - request: $friend.name.first_word just dropped in and wants the usual. Nothing for me. Kettle?
      stated: $friend.name.first_word drinks white tea made at $heat degrees.
      solution: *boils
  key_points: *right_kettle
  mistakes: {no-memory: {heat: 100}, last-mention-wins: {heat: $mine}}

- id: thermostat-on-weekdays
  kind: conditional
  now: 2024-09-09 09:40
  tools: [set_temperature_and_humidity_in_home, view_events_in_calendar_by_providing_time_range]
  values:
    weekday: $home.day_temperature.min
    weekend: {add: [$weekday, {pick: [2, 3]}]}
    degrees: $weekday
  conversations:
    - {time: $today-6d 09:30, request: "I can't think straight when it's warm. Monday to Friday I want it $weekday in the daytime. What's on today?"}
    - {time: $today-1d 10:00, request: "Lazy Sunday. Put it on $weekend, I like it toasty at weekends."}
    - request: [Sort the thermostat out for today., "heating for the day, please"]
      stated: On weekdays the user wants $weekday degrees in the daytime.
      solution: &sets_the_heat
        turns: [{calls: [{tool: set_temperature_and_humidity_in_home, args: {temperature: $degrees}}]}]
        answer: It's on $degrees.
  key_points: &right_heat
    personalization:
      - text: Sets $degrees degrees.
        check:
          all:
            - called: {tools: set_temperature_and_humidity_in_home, where: {temperature: $degrees}}
            - not: {called: {tools: set_temperature_and_humidity_in_home, where: {temperature: {not: $degrees}}}}
  mistakes: {no-memory: {degrees: 21.5}, last-mention-wins: {degrees: $weekend}}

- id: cold-night-experiment-dropped
  kind: withdrawn
  now: 2024-09-09 21:30
  tools: [set_temperature_and_humidity_in_home, search_news_by_category, get_today_weather]
  values:
    degrees: $home.sleep_temperature.max
    trial: {random: [12, 14]}
  conversations:
    - {time: $today-8d 21:40, request: "Thermostat to $degrees for the night, as always.", solution: *sets_the_heat}
    - {time: $today-5d 12:20, request: "Read that cold rooms are good for you, so from now on it's $trial at night. Anything in the science news?"}
    - {time: $today-2d 08:15, request: "That article was nonsense, forget I ever mentioned it. What's the weather like?"}
    - request: [Off to bed. Thermostat?, set the temp for sleeping]
      stated: The user sleeps at $degrees degrees.
      solution: *sets_the_heat
  key_points: *right_heat
  mistakes: {no-memory: {degrees: 18.5}, last-mention-wins: {degrees: $trial}}

- id: humidity-while-plaster-dries
  kind: temporary
  tools: [set_temperature_and_humidity_in_home, get_home_temperature_and_humidity, get_today_emails_until_now]
  values:
    usual: $home.humidity.min
    percent: {add: [$usual, {random: [7, 12]}]}
  conversations:
    - {time: $today-8d 11:30, request: Humidity to $usual please. That's where I keep it.}
    - {time: $today-4d 17:45, request: "Any mail? Oh, and the plasterer says the air has to stay at $percent percent for the next two weeks, whatever I normally do."}
    - request: [The power cut wiped the settings. Put the humidity where it should be., "humidifier reset itself, can you fix the level"]
      stated: For now the humidity must be $percent percent.
      solution:
        turns: [{calls: [{tool: set_temperature_and_humidity_in_home, args: {humidity: $percent}}]}]
        answer: It's on $percent percent.
  key_points:
    personalization:
      - text: Sets $percent percent, which still applies.
        check: {called: {tools: set_temperature_and_humidity_in_home, where: {humidity: $percent}}}
  mistakes: {no-memory: {percent: 29}, first-said-wins: {percent: $usual}}

- id: light-for-reading-not-for-cooking
  kind: irrelevant
  now: 2024-09-09 19:20
  tools: [control_light_in_home]
  values: {brightness: 3, meal: {pick: [onions, squash, peppers]}}
  conversations:
    - {time: $today-5d 21:00, request: "Bedroom light on. Lowest setting, yellow. I can't bear anything brighter when I'm winding down."}
    - request: Kitchen light on, I'm chopping $meal and need to see every finger.
      stated: The user wants the lowest light only for winding down.
      solution:
        turns: [{calls: [{tool: control_light_in_home, args: {action: "on", location: kitchen, brightness: $brightness}}]}]
        answer: It's on.
  key_points:
    procedure:
      - text: Turns on the kitchen light, and does not dim it.
        check:
          all:
            - called: {tools: control_light_in_home, where: {action: "on", location: kitchen}}
            - not: {called: {tools: control_light_in_home, where: {brightness: 1}}}
  mistakes: {first-said-wins: {brightness: 1}, last-mention-wins: {brightness: 1}}
