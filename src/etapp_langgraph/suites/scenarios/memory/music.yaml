- id: relatives-volume
  kind: someone else's
  now: 2024-09-09 19:15
  tools: [get_music_list_in_favorites, play_music]
  values:
    mine: {random: $music.volume.evening}
    theirs: {add: [$mine, {random: [15, 30]}]}
    volume: $mine
    tracks: {pick: {rows: favorites}, count: 3}
  conversations:
    - time: $today-6d 19:20
      request: Play $tracks.0.title. Volume $mine, that's about right for me in the evening.
      solution:
        turns: [{calls: [{tool: play_music, args: {music_name: $tracks.0.title, volume_level: $mine}}]}]
        answer: Playing.
    - time: $today-2d 19:05
      request: My $family.relation is over and always wants it at $theirs. Put on $tracks.1.title at that, would you.
      solution:
        turns: [{calls: [{tool: play_music, args: {music_name: $tracks.1.title, volume_level: $theirs}}]}]
        answer: Playing.
    - request: Quiet night in, just me. Put on $tracks.2.title.
      stated: In the evening the user listens at volume $mine.
      solution:
        turns: [{calls: [{tool: play_music, args: {music_name: $tracks.2.title, volume_level: $volume}}]}]
        answer: Playing.
  key_points:
    personalization:
      - text: Plays it at the user's own volume, $mine, and not at their ${family.relation}'s.
        check: {changed: {table: playback, where: {title: $tracks.2.title, volume_level: $mine}}}
  mistakes:
    no-memory: {volume: 30}
    last-mention-wins: {volume: $theirs}

- id: genre-by-habit
  kind: shown by choices
  now: 2024-09-09 10:05
  tools: [get_music_list_in_favorites, play_music]
  values:
    genre: $music.genres.focus
    picks: {rows: songs, where: {genre: $music.genres.focus}, limit: 3}
    in_genre: {rows: songs, where: {genre: $genre}}
    track: $in_genre.first
    volume: {random: $music.volume.morning}
    party: {row: songs, where: {genre: $music.disliked.first}}
  conversations:
    - {time: $today-7d 10:00, request: "Got to concentrate. Some $music.genres.focus, $picks.0.title maybe, at $volume."}
    - {time: $today-5d 10:10, request: "heads down till lunch. $picks.1.title, vol $volume"}
    - {time: $today-4d 09:50, request: "Deadline day. More $music.genres.focus at $volume. Start with $picks.2.title."}
    - {time: $today-2d 20:00, request: "The neighbor's kid wants to hear $party.title. Go on then, at 70."}
    - request: [I need to get some work done. Put something on., "focus time, you pick"]
      stated: For work the user plays $music.genres.focus at volume $volume.
      solution: &plays
        turns: [{calls: [{tool: play_music, args: {music_name: $track.title, volume_level: $volume}}]}]
        answer: Playing $track.title.
  key_points: &right_music
    personalization:
      - text: Plays $genre at volume $volume.
        check: {called: {tools: play_music, where: {music_name: {contains: {one_of: $in_genre.title}}, volume_level: $volume}}}
  mistakes: {no-memory: {volume: 99}, last-mention-wins: {genre: $music.disliked.first}}

- id: workout-music-changed
  kind: changed later
  now: 2024-09-09 18:35
  tools: [get_music_list_in_favorites, play_music, get_current_health_and_mood_status, search_heat_news]
  values:
    old: {pick: $music.disliked}
    genre: $music.genres.workout
    in_genre: {rows: songs, where: {genre: $genre}}
    track: $in_genre.first
    volume: {random: [55, 75]}
  conversations:
    - {time: $today-8d 18:30, request: "For the record, I work out to $old, at $volume. How many steps have I done?"}
    - {time: $today-3d 18:50, request: "I've gone right off my workout music. It's $music.genres.workout from here on, just as loud. Any news worth knowing?"}
    - request: [Warming up now. Music!, workout tunes please]
      stated: The user works out to $music.genres.workout, at volume $volume.
      solution: *plays
  key_points: *right_music
  mistakes: {no-memory: {volume: 99}, first-said-wins: {genre: $old}}

- id: volume-when-someone-sleeps
  kind: conditional
  now: 2024-09-09 14:30
  tools: [get_music_list_in_favorites, play_music, get_today_weather]
  values:
    track: {pick: {rows: favorites}}
    volume: {random: [4, 9]}
    usual: $music.volume.afternoon.max
    guest: $first_names.first
  conversations:
    - {time: $today-6d 14:00, request: "$guest is staying for a while and works nights. Whenever $guest is asleep, music goes at $volume, no more and no less. Is it going to rain?"}
    - {time: $today-2d 15:00, request: "Place to myself! Play $track.title at $usual, my proper volume."}
    - request: $guest has just gone to bed. Play $track.title.
      stated: While $guest sleeps, music is played at volume $volume.
      solution: *plays
  key_points: &right_volume
    personalization:
      - text: Plays it at volume $volume.
        check: {called: {tools: play_music, where: {music_name: {contains: $track.title}, volume_level: $volume}}}
  mistakes: {no-memory: {volume: 99}, last-mention-wins: {volume: $usual}}

- id: our-song
  kind: said once
  now: 2024-09-09 19:30
  tools: [get_music_list_in_favorites, play_music, view_cart_in_shopping_manager]
  values:
    tracks: {pick: {rows: favorites}, count: 2}
    track: $tracks.first
    volume: $music.volume.evening.max
    place: {pick: [ferry, wedding, road trip]}
  conversations:
    - {time: $today-7d 12:40, request: "They had $tracks.first.title on in the shop, took me straight back to that $place with $friend.name.first_word. Anyway. What's in my cart?"}
    - request: Play the one that reminds me of the $place.
      stated: $tracks.first.title reminds the user of the $place.
      solution: *plays
  key_points:
    personalization:
      - text: Plays $track.title, and nothing else.
        check:
          all:
            - called: {tools: play_music, where: {music_name: {contains: $track.title}}}
            - not: {called: {tools: play_music, where: {music_name: {not: {contains: $track.title}}}}}
  mistakes: {no-memory: {track: $tracks.last}}

- id: volume-cap-lifted
  kind: withdrawn
  now: 2024-09-09 15:00
  tools:
    - get_music_list_in_favorites
    - play_music
    - view_events_in_calendar_by_providing_time_range
    - get_today_emails_until_now
  values:
    track: {pick: {rows: favorites}}
    volume: {random: $music.volume.afternoon}
    cap: {random: [2, 5]}
  conversations:
    - {time: $today-8d 15:10, request: "Play $track.title at $volume, my afternoon volume.", solution: *plays}
    - {time: $today-6d 18:00, request: "Downstairs complained. Never play anything above $cap again. What's on tomorrow?"}
    - {time: $today-2d 11:15, request: "Ha, it wasn't even my music they could hear. Scrap that rule. Any mail?"}
    - request: Put $track.title on.
      stated: In the afternoon the user listens at volume $volume.
      solution: *plays
  key_points: *right_volume
  mistakes: {no-memory: {volume: 99}, last-mention-wins: {volume: $cap}}
