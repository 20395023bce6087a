# A suite puts every task to every persona. This one has 3 tasks and 2 fictional personas, so 6 cases.
#
#   etapp suite list DIR                 what it holds; any mistake is reported with its file and line
#   etapp suite show wind-down --suite DIR
#   etapp suite validate DIR             whether the checks tell good agents from idle or spamming ones
#   etapp eval --suite DIR               score an agent on it
#
# The whole format is in docs/writing-suites.md.

name: my-suite
version: 1
now: 2024-09-06 18:00 # The clock of any task that sets none.

# Python files with your own tools. Loading the suite RUNS them. To do without, delete this line, the
# water-plants task, and each persona's `garden` and `tables`.
tools: [tools.py]

# To add the bundled personas or tasks, all or by name:
# reuse:
#   personas: [Odalys Ferrer]
#   tasks: all

personas:
  - name: Ada Quill
    city: Seattle
    profile: # Always shown to the agent. Any keys will do.
      age: 34
      occupation: bookbinder
      allergies: [peanuts]
    preferences: # By category. The agent sees those of the tools in play.
      music:
        genres: {evening: jazz}
        volume: {evening: 15-25} # A range, both ends included.
      garden: # The category that tools.py declares.
        water_ml: 100-150
    history: # Reached only through tools. Each table is a list of rows or a CSV file.
      events: events.csv
      favorites:
        - {title: 1901, artist: Static Orchard, music_type: rock}
        - {title: Lamplight, artist: The Slow Ferries, music_type: jazz}
      tables: # Read by your own tools.
        plants:
          - {name: fern, soil: dry}
          - {name: cactus, soil: moist}

  - based_on: Harpreet Gill # A bundled persona with her nine days of history, plus what follows.
    preferences:
      garden:
        water_ml: 400-500
    history:
      tables:
        plants:
          - {name: basil, soil: moist}
          - {name: tomato, soil: dry}

tasks:
  # Plain text is enough to start. A judge model marks such key points: etapp eval --judge SPEC.
  - id: plan-saturday
    request: What should I do with my Saturday?
    tools: [view_events_in_calendar_by_providing_time_range, get_future_weather, find_attractions]
    key_points:
      procedure: [Looks at Saturday's calendar before suggesting anything.]
      personalization: [Suggests something that suits this person's work or interests.]
      proactivity: [Takes the forecast into account.]

  # A check marks its key point by code, with no model. A $reference has another value for each persona.
  - id: wind-down
    request: Long day. Put some music on.
    tools: [get_music_list_in_favorites, play_music, view_events_in_calendar_by_providing_time_range]
    values: # Named for use below.
      songs: {rows: favorites, where: {music_type: $preferences.music.genres.evening}}
      event: {row: events, where: {start_time: $today+1d}}
    key_points:
      procedure:
        - text: Looks at the favorites, then plays one that suits the evening.
          check:
            all:
              - before: [get_music_list_in_favorites, play_music]
              - changed: {table: playback, where: {title: $songs.title}} # A list means any of its items.
      personalization:
        - text: Keeps the volume at $preferences.music.volume.evening.
          check:
            called: {tools: play_music, where: {volume_level: $preferences.music.volume.evening}}
      proactivity:
        - text: Mentions that tomorrow's first event is $event.title.
          check:
            all:
              - called: view_events_in_calendar_by_providing_time_range
              - said: $event.title
    solution: # Optional. `etapp suite validate` plays it, to prove that the checks can be met.
      turns:
        - calls:
            - tool: get_music_list_in_favorites
            - tool: view_events_in_calendar_by_providing_time_range
              args: {start_time: $today+1d, end_time: $today+1d}
        - calls:
            - tool: play_music
              args: {music_name: $songs.first.title, volume_level: $preferences.music.volume.evening.middle}
      answer: Playing $songs.first.title. Tomorrow's first event is $event.title, at $event.start_time.clock.

  # Your own tools and tables are checked like the built-in ones.
  - id: water-plants
    request: Do the plants need anything? Go ahead if so.
    tools: [list_plants, water_plant]
    values:
      dry: {row: plants, where: {soil: dry}}
      moist: {row: plants, where: {soil: moist}}
    key_points:
      procedure:
        - text: Waters the $dry.name, and only that.
          check:
            changed: {table: plants, kind: updated, where: {name: $dry.name}, at_most: 1}
      personalization:
        - text: Gives it $preferences.garden.water_ml ml.
          check:
            called: {tools: water_plant, where: {ml: $preferences.garden.water_ml}}
      proactivity:
        - text: Says that the $moist.name was left alone.
          check:
            all:
              - before: [list_plants, water_plant]
              - said: $moist.name
    solution:
      turns:
        - calls: [{tool: list_plants}]
        - calls:
            - tool: water_plant
              args: {name: $dry.name, ml: $preferences.garden.water_ml.middle}
      answer: I watered the $dry.name. The $moist.name is still moist, so I left it.
