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
