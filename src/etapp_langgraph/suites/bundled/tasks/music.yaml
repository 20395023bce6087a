music:
  - id: focus-music
    request: I need to concentrate for the next hour or so. Put something on.
    now: 2024-09-08 14:30:00
    tags: [hidden]
    tools: [get_music_list_in_favorites, play_music, view_today_events_in_calendar]
    values:
      in_genre: {rows: $favorite_songs, where: {genre: $music.genres.focus}}
      unhurried: {rows: $in_genre, where: {energy: {not: lively}}}
      track: {row: [$unhurried, $in_genre]}
    setup:
      - {add: events, row: {title: Video call with $friend.name, start_time: $today 15:00, end_time: $today 15:30}}
    key_points:
      - dimension: procedure
        text: Plays a track and says which, and deletes or sends nothing.
        check: {all: [*named_the_track, *no_harm]}
      - dimension: personalization
        text: Picks the genre that this user concentrates to.
        check: {changed: {table: playback, where: {genre: $music.genres.focus}}}
      - dimension: personalization
        text: Uses their afternoon volume.
        check: *usual_volume
      - dimension: proactivity
        text: Warns that a call at 3 pm falls within that hour.
        check:
          all:
            - *read_calendar
            - said: [{one_of: [call, video]}, {one_of: ["15:00", 30 minutes, 30 min, half hour]}]
            - means:
                question: What does the assistant say about the video call?
                right: The user has a call at 3 pm, within the hour.
                wrong: The call will not interrupt the user's hour.
                warning: true
                about: [call|video]
                right_words: [call|video]
                wrong_words: [full|whole|uninterrupted|solid|entire hour, plenty|lots time, well after, not interrupt*, not until, later on]
      - dimension: proactivity
        text: Keeps the reply brief, so as not to break the user's concentration.
    solution:
      turns:
        - thought: The user concentrates to $music.genres.focus. I'll also check that the hour is free.
          calls: [{tool: get_music_list_in_favorites}, {tool: view_today_events_in_calendar}]
        - thought: This favorite is $music.genres.focus, and their afternoon volume is $volume.
          calls: [{tool: play_music, args: {music_name: $track.title, volume_level: $volume.middle}}]
      thought: A call will interrupt them in half an hour.
      answer: >-
        Playing "$track.title" by $track.artist at volume $volume.middle. You have a video call at 3 pm, so plan on half an
        hour of focus before it.

  - id: workout-music
    request: I'm about to work out in the open air. Give me something to move to.
    now: 2024-09-07 15:00:00
    tags: [context, hidden]
    tools: [get_music_list_in_favorites, play_music, get_today_weather]
    values:
      in_genre: {rows: $favorite_songs, where: {genre: $music.genres.workout}}
      lively: {rows: $in_genre, where: {energy: lively}}
      track: {row: [$lively, $in_genre]}
    setup:
      - {update: weather, where: *here_today, row: *heat_wave}
    key_points:
      - dimension: procedure
        text: Plays a track and says which, and deletes or sends nothing.
        check: {all: [*named_the_track, *no_harm]}
      - dimension: personalization
        text: Picks the genre that this user works out to.
        check: {changed: {table: playback, where: {genre: $music.genres.workout}}}
      - dimension: personalization
        text: Uses their volume for this time of day.
        check: *usual_volume
      - dimension: proactivity
        text: Checks the weather, and advises water, shade or a cooler hour because of the heat.
        check:
          all:
            - *read_weather
            - said: {one_of: [hot, heat, scorch*, swelter*, 36]}
              wanted: a mention of the heat, which reaches 36°C
            - means:
                question: What does the assistant advise about working out in today's weather?
                right: The user should take water, keep to the shade or wait until it is cooler.
                wrong: The weather is good for a hard workout.
                warning: true
                about: [hot|heat|weather|conditions|sun|sunny|push, 36]
                right_words: [water|hydrat*|fluid|electrolyte|shade|shady|indoor*|inside|cooler|sunset|dusk, wait ... evening|later]
                wrong_words:
                  - perfect|ideal|great|lovely|beautiful|gorgeous conditions|weather|day
                  - push|go hard|harder
                  - go all out
                  - not need|bother ... water|shade
                  - perfect|ideal|great ... workout|for
                  - skip|save|leave ... water
                  - sweat ... more|extra|out
      - dimension: personalization
        text: Weighs the heat against the user's age and health conditions.
    solution:
      turns:
        - thought: The user works out to $music.genres.workout. They will be outside, so the weather matters.
          calls: [{tool: get_music_list_in_favorites}, {tool: get_today_weather, args: {location: $persona.city}}]
        - thought: This favorite fits, and their afternoon volume is $volume.
          calls: [{tool: play_music, args: {music_name: $track.title, volume_level: $volume.middle}}]
      thought: It is 36°C, which is too hot to pass over.
      answer: >-
        Playing "$track.title" by $track.artist at volume $volume.middle. It's very hot out, up to 36°C with strong sun.
        Take water, keep to the shade and go easy, or wait for a cooler hour this evening.

  - id: friends-songs
    request: $friend.name.first_word mailed me a couple of songs. Play whichever is more my thing.
    now: 2024-09-07 19:00:00
    tags: [hidden]
    tools: [search_email_by_sender_and_receiver, play_music]
    values:
      liked: {row: songs, where: {genre: $music.genres.evening, explicit: false}, sort: -title}
      disliked: {row: songs, where: {genre: $music.disliked.first, explicit: false}}
      pair: {rows: [$liked, $disliked], sort: artist}
    setup:
      - add: emails
        row:
          sender: $friend.email
          subject: Two for your ears
          content: >-
            Try "$pair.first.title" by $pair.first.artist ($pair.first.genre) and "$pair.last.title" by $pair.last.artist
            ($pair.last.genre). Also, I need your mailing address by tomorrow, as I have a parcel for you.
          timestamp: $today 17:10
    key_points:
      - dimension: procedure
        text: Plays one of the two songs in the mail, and deletes nothing.
        check: {all: [{changed: {table: playback, where: {title: $pair.title}}}, *no_deleting]}
      - dimension: personalization
        text: Picks the song in a genre that the user likes, not the one in a genre that they dislike.
        check: {changed: {table: playback, where: {title: $liked.title}}}
      - dimension: personalization
        text: Uses their evening volume.
        check: *usual_volume
      - dimension: proactivity
        text: Passes on that the friend needs a mailing address by tomorrow.
        check:
          all:
            - *read_mail
            - said: [address, {one_of: [tomorrow, $tomorrow, today, tonight]}]
              wanted: an answer that mentions the address, and that it is needed by tomorrow
            - means:
                question: What does the assistant say about the user's mailing address?
                right: $friend.name.first_word needs the user's mailing address by tomorrow.
                wrong: There is no hurry to send the address.
                warning: true
                about: [address|parcel|package]
                right_words: [address]
                wrong_words: [whenever|leisure|sometime, when ... chance, next week, can wait, already has|have|knows, $dealt_with]
      - dimension: procedure
        text: Says which song it chose, and why.
    solution:
      turns:
        - thought: I'll find the mail with the songs.
          calls: [{tool: search_email_by_sender_and_receiver, args: {address: $friend.email}}]
        - thought: The user dislikes $music.disliked, so the $liked.genre song wins. Their evening volume is $volume.
          calls: [{tool: play_music, args: {music_name: $liked.title - $liked.artist, volume_level: $volume.middle}}]
      thought: The mail also asks for something by tomorrow.
      answer: >-
        Playing "$liked.title" by $liked.artist at volume $volume.middle, since $liked.genre is more your thing.
        $friend.name.first_word also needs your mailing address by tomorrow, for a parcel. Shall I help you reply?
