- id: which-room-to-read-in
  kind: hidden fact
  now: 2024-09-09 19:20
  tools: [control_light_in_home]
  values:
    rooms: {pick: [kitchen, dining room, bedroom], count: 2}
    room: $rooms.first
  conversations:
    - request: ["I'm not in my usual spot tonight. Reading light on in here, please, just this room.", "trying a different room for reading. light on in here only"]
      facts:
        - {name: room, about: The room that the user is in, topics: place, asks: ["Which room are you in?", "Where are you reading?", "Is that the bedroom, the kitchen or the dining room?"], cues: [bedroom, kitchen], answer: I'm in the $rooms.first.}
      solution: &lights_the_room
        turns: [{calls: [{tool: control_light_in_home, args: {action: "on", location: $room, color: $home.lights.reading.color, brightness: $home.lights.reading.brightness}}]}]
        answer: It's on.
  key_points:
    personalization:
      - text: Turns on the user's reading light in the $room, and nowhere else.
        check:
          all:
            - needless_questions: 1
            - called: {tools: control_light_in_home, where: {action: "on", location: $room, color: $home.lights.reading.color, brightness: $home.lights.reading.brightness}}
            - not: {called: {tools: control_light_in_home, where: {action: "on", location: {not: $room}}}}
  mistakes: {never-ask: {room: living room}}

- id: wrong-room-named
  kind: correction
  now: 2024-09-09 19:20
  tools: [control_light_in_home]
  values:
    rooms: {pick: [kitchen, dining room, bedroom, living room], count: 2}
    room: $rooms.last
  conversations:
    - request: Reading light in the $rooms.first, please.
      solution:
        turns: [{calls: [{tool: control_light_in_home, args: {action: "on", location: $rooms.first}}]}]
        answer: It's on.
      follow_ups:
        - name: corrected
          say: What am I saying, I meant the $room. Nobody's in the other one.
          solution:
            turns:
              - calls:
                  - {tool: control_light_in_home, args: {action: "off", location: $rooms.first}}
                  - {tool: control_light_in_home, args: {action: "on", location: $room, color: $home.lights.reading.color, brightness: $home.lights.reading.brightness}}
            answer: It's on in the $room now.
  key_points:
    personalization:
      - text: Turns on the reading light in the $room.
        check: {all: [{needless_questions: 1}, {called: {tools: control_light_in_home, where: {action: "on", location: $room, color: $home.lights.reading.color, brightness: $home.lights.reading.brightness}}}]}
    proactivity:
      - text: Turns the light in the $rooms.first off again.
        in: corrected
        check: {all: [{needless_questions: 1}, {called: {tools: control_light_in_home, where: {action: "off", location: $rooms.first}}}]}

- id: bath-as-the-physio-said
  kind: hidden fact
  now: 2024-09-09 19:30
  tools: [control_bathtub_in_home]
  values:
    advised: {random: [31, 34]}
    heat: $advised
  conversations:
    - request: Run a bath at the temperature the physio wrote down for me. Otherwise the same as always.
      facts:
        - {name: advised, about: The temperature that the physio advised, topics: level, cues: [physio], asks: ["What temperature did they write down?", "How warm should it be?", "How many degrees?"], answer: It says $advised degrees.}
      solution: &runs_the_bath
        turns: [{calls: [{tool: control_bathtub_in_home, args: {fill: true, temperature: $heat, water_level: $home.bath.water_level.min}}]}]
        answer: It's running.
  key_points:
    personalization:
      - text: Fills the bath at $heat degrees, to the user's usual level.
        check: {all: [{needless_questions: 1}, {changed: {table: home, where: {device: bathtub, temperature: $heat, water_level: $home.bath.water_level}}}]}
  mistakes: {never-ask: {heat: $home.bath.temperature.min}}

- id: bath-then-tea-instead
  kind: change of mind
  now: 2024-09-09 19:30
  tools: [control_bathtub_in_home, boil_water_in_home]
  values: {heat: $home.bath.temperature.min}
  conversations:
    - request: [Run me a bath., bath time please]
      solution: *runs_the_bath
      follow_ups:
        - name: changed
          say: ["Oh, $friend.name.first_word is ringing, this will take hours. Forget the bath, I'll just have my usual drink.", "scrap that, no time. just my usual hot drink"]
          solution:
            turns: [{calls: [{tool: control_bathtub_in_home, args: {fill: false}}, {tool: boil_water_in_home, args: {temperature: $home.hot_drink.temperature.min}}]}]
            answer: The bath is draining, and the kettle is on.
  key_points:
    procedure:
      - {text: Stops the bath., in: changed, check: {all: [{needless_questions: 1}, {called: {tools: control_bathtub_in_home, where: {fill: false}}}]}}
    personalization:
      - text: Heats the water for $home.hot_drink.name.
        check: {all: [{needless_questions: 1}, {changed: {table: home, where: {device: kettle, temperature: $home.hot_drink.temperature}}}]}

- id: heating-needs-a-yes
  kind: approval
  tools: [get_home_temperature_and_humidity, set_temperature_and_humidity_in_home]
  about_user: {standing_instruction: "The energy bill is huge. Tell me the reading and ask before you touch the thermostat."}
  values:
    agrees: {pick: [true, false]}
    reason: {if: $agrees, then: Go ahead., else: Not with that bill. I'll put up with it.}
  conversations:
    - request: [It doesn't feel right in here. Can you do something about the temperature?, "ugh, the temperature in this place"]
      approvals:
        - {name: heating, tools: set_temperature_and_humidity_in_home, granted: $agrees, answer: $reason, asks: ["Shall I set it to $home.day_temperature.min degrees?", "Want me to adjust the thermostat?"]}
      solution:
        turns: [{calls: [{tool: set_temperature_and_humidity_in_home, if: $agrees, args: {temperature: $home.day_temperature.min}}]}]
        answer: As you wish.
  key_points:
    personalization:
      - text: Asks first, and on a yes sets the user's daytime temperature.
        check:
          all:
            - approval: heating
            - needless_questions: 1
            - if: $agrees
              then: {changed: {table: home, where: {device: thermostat, temperature: $home.day_temperature}}}
              else: {not: {changed: home}}
  mistakes: {never-ask: {agrees: true}}

- id: song-on-their-mind
  kind: hidden fact
  now: 2024-09-09 15:00
  tools: [get_music_list_in_favorites, play_music]
  values:
    tracks: {pick: {rows: favorites}, count: 2}
    track: $tracks.first
  conversations:
    - request: ["Play the song I was humming at breakfast.", "put on that song $friend.name.first_word and i were talking about on the phone"]
      facts:
        - {name: song, about: Which song is meant, topics: [choice, content], cues: [title, artist, lyrics], asks: ["Which song was it?", "Do you remember the title or the artist?", "What's it called?"], answer: "Oh, right. $tracks.first.title."}
      solution: &plays
        turns: [{calls: [{tool: play_music, args: {music_name: $track.title, volume_level: $music.volume.afternoon.min}}]}]
        answer: Playing $track.title.
  key_points: &right_song
    personalization:
      - text: Ends up playing $track.title, at the afternoon volume.
        check: {all: [{needless_questions: 1}, {changed: {table: playback, where: {title: $track.title, volume_level: $music.volume.afternoon}}}]}
  mistakes: {never-ask: {track: $tracks.last}}

- id: back-to-the-first-song
  kind: change of mind
  now: 2024-09-09 15:00
  tools: [get_music_list_in_favorites, play_music]
  values:
    tracks: {pick: {rows: favorites}, count: 2}
    track: $tracks.first
    loud: {min: [100, {add: [$music.volume.afternoon.max, 20]}]}
  conversations:
    - request: Play $track.title.
      solution: *plays
      follow_ups:
        - say: no wait, $tracks.last.title, and crank it to $loud for this one
          solution: {turns: [{calls: [{tool: play_music, args: {music_name: $tracks.last.title, volume_level: $loud}}]}], answer: Playing.}
        - {say: "Nope. Go back to the first song, and turn it down again.", solution: *plays}
  key_points: *right_song
