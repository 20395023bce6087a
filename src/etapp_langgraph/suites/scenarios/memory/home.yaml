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
