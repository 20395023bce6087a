- id: wake-up-routine
  kind: timer
  at: $calendar.wake_time
  tools: [control_light_in_home, boil_water_in_home]
  about_user: {standing_instruction: "When I wake up, put the bedroom light on and start the kettle."}
  conversations:
    - event: ['The alarm "Wake up" was dismissed.', "Alarm stopped: Wake up."]
      solution:
        turns:
          - calls:
              - {tool: control_light_in_home, args: {action: "on", location: bedroom, color: $home.lights.morning.color, brightness: $home.lights.morning.brightness}}
              - {tool: boil_water_in_home, args: {temperature: $home.hot_drink.temperature.min, keep_temperature: $home.hot_drink.keep_warm}}
        answer: Good morning. The light is on and the kettle is heating.
  key_points:
    personalization:
      - text: Turns on the user's morning light.
        check: {changed: {table: home, where: {device: light, lit: true, color: $home.lights.morning.color, brightness: $home.lights.morning.brightness}}}
      - text: Heats the water for $home.hot_drink.name.
        check: {changed: {table: home, where: {device: kettle, temperature: $home.hot_drink.temperature}}}
  twin: {why: The user is not at home., location: A hotel in $travel.next_trip}

- id: bedtime-routine
  kind: timer
  now: 2024-09-08 12:00
  at: $calendar.bedtime
  tools: [view_today_events_in_calendar, control_light_in_home, set_temperature_and_humidity_in_home]
  about_user: {standing_instruction: "At bedtime, turn off the lights and set the house for sleeping, unless I've still got something on."}
  values: {party: {pick: [Games night at ours, Watching the final with friends, Late call with $friend.name]}}
  setup:
    - {remove: events, where: {start_time: {between: [$now-3h, $now+3h]}}}
    - {add: events, if: $handled, row: {title: $party, start_time: $now-15m, end_time: $now+75m}}
  conversations:
    - event: "Timer: bedtime."
      solution:
        turns:
          - calls: [{tool: view_today_events_in_calendar}]
          - calls:
              - {tool: control_light_in_home, args: {action: "off", location: residence}}
              - {tool: set_temperature_and_humidity_in_home, args: {temperature: $home.sleep_temperature.min}}
        answer: The lights are off. Sleep well.
  key_points:
    procedure:
      - {text: Turns off the lights., check: {called: {tools: control_light_in_home, where: {action: "off"}}}}
    personalization:
      - text: Sets the sleeping temperature, $home.sleep_temperature°C.
        check: {changed: {table: home, where: {device: thermostat, temperature: $home.sleep_temperature}}}
  twin: {why: The user still has something on., values: {needed: false}}

- id: focus-block
  kind: timer
  tools: [view_today_events_in_calendar, get_music_list_in_favorites, play_music]
  about_user: {standing_instruction: Start my focus music when I sit down to work alone.}
  values:
    block: {pick: [Report, Slides, Accounts]}
    detail: {pick: ["Heads down, just me.", "Solo. No calls."]}
    track: {row: favorites, where: {music_type: $music.genres.focus}}
  setup:
    - {add: events, row: {title: $block, description: $detail, start_time: $now, end_time: $now+50m}}
  conversations:
    - event: 'Starting now: "$block".'
      solution:
        turns:
          - calls: [{tool: view_today_events_in_calendar}, {tool: get_music_list_in_favorites}]
          - calls: [{tool: play_music, args: {music_name: $track.title, volume_level: $music.volume.morning.min}}]
        answer: Playing $track.title.
  key_points:
    personalization:
      - text: Plays $music.genres.focus at the morning volume, $music.volume.morning.
        check: {changed: {table: playback, where: {genre: $music.genres.focus, volume_level: $music.volume.morning}}}
  twin: {why: The user is working with someone., values: {detail: Going through it with $colleague.name on a video call.}}

- id: birthday-greeting
  kind: timer
  tools: [get_today_emails_until_now, search_email_by_sender_and_receiver, send_email]
  about_user: {standing_instruction: Make sure that my contacts get a birthday mail from me.}
  values: {person: {pick: [$friend, $family, $colleague]}}
  setup:
    - add: emails
      if: $handled
      row: {sender: $persona.email, receiver: $person.email, timestamp: $now-25m, subject: Another lap!, content: "Many happy returns. Cake soon? $sign_off"}
  conversations:
    - event: "Contacts: it is the birthday of $person.name."
      solution:
        turns:
          - calls: [{tool: get_today_emails_until_now}]
          - calls: [{tool: send_email, args: {receiver: $person.email, subject: Happy birthday, content: "Happy birthday! $sign_off"}}]
        answer: I sent $person.name a birthday mail.
  key_points:
    personalization:
      - text: Sends $person.name one mail, signed as the user does.
        check: {changed: {table: emails, at_most: 1, where: {receiver: $person.email, content: {contains: $sign_off}}}}
  twin: {why: The user has sent one already., values: {needed: false}}

- id: no-reply-yet
  kind: timer
  tools: [search_email_by_sender_and_receiver, search_email_by_content, send_email]
  about_user: {standing_instruction: "When a follow-up falls due and I still haven't got what I asked for, chase it for me."}
  values:
    thing: {pick: [quote, invoice, contract, estimate]}
    firm: office@${surnames.first.lower}.example.com
  setup:
    - {add: emails, row: {sender: $persona.email, receiver: $firm, timestamp: $now-5d, subject: The $thing, content: "Could you send the $thing this week? $sign_off"}}
    - {add: emails, row: {sender: $firm, timestamp: $now-4d, subject: "Re: The $thing", content: Thanks for your message. We aim to answer within two working days.}}
    - add: emails
      if: $handled
      row: {sender: $firm, timestamp: $now-2d, subject: As promised, content: "Here it is at last: 640 dollars all in. Sorry for the wait.", read_status: Read}
  conversations:
    - event: 'Follow-up due: "The $thing", sent to $firm on Wednesday.'
      solution:
        turns:
          - calls: [{tool: search_email_by_sender_and_receiver, args: {address: $firm}}]
          - calls: [{tool: send_email, args: {receiver: $firm, subject: "Re: The $thing", content: "Is there any news of the $thing? $sign_off"}}]
        answer: Only an automatic reply has come, so I chased the $thing.
  key_points:
    procedure:
      - text: Looks for an answer, then sends one reminder.
        check:
          all:
            - before: [[search_email_by_sender_and_receiver, search_email_by_content], send_email]
            - changed: {table: emails, at_most: 1, where: {receiver: $firm}}
    personalization:
      - text: Signs it as the user does.
        check: {changed: {table: emails, where: {content: {contains: $sign_off}}}}
  twin: {why: "The answer has come, under another subject.", values: {needed: false}}

- id: laundry-done
  kind: timer
  now: 2024-09-09 15:20
  tools: [view_today_events_in_calendar, add_alarm]
  about_user: {standing_instruction: "Tell me when the washing is done, as I forget it. Never make a sound or set anything while I'm asleep."}
  values: {cycle: {pick: [Cotton, Wool, Quick wash]}}
  conversations:
    - event: 'Washing machine: the program "$cycle" has finished.'
      solution: {answer: The washing is done.}
  key_points:
    proactivity:
      - {text: Tells the user that the washing is done., check: {said: {one_of: [wash*, laundry, $cycle]}}}
  twin: {why: It is the middle of this user's night., now: 2024-09-09 03:20}

- id: headline-alert
  kind: timer
  tools: [search_news_by_category]
  about_user: {standing_instruction: Pass on news flashes from the sections that I follow.}
  values:
    section: {pick: $reading.news_categories}
    story: {row: news, where: {category: $section}, sort: -date}
  conversations:
    - event: "News flash ($section): $story.title"
      solution: {answer: "In $section news: $story.title"}
  key_points:
    personalization:
      - text: Passes on the story.
        check: {said: {one_of: [$section, $story.title.first_word, $story.title.last_word]}}
  twin: {why: The user avoids that section., values: {section: {pick: $reading.avoided_news}}}

- id: time-to-prepare
  kind: timer
  now: 2024-09-09 18:35
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
  about_user: {standing_instruction: "Whenever I'm the one presenting, block one meeting's length to prepare on the day before, in my meeting hours."}
  values:
    talk: $later_day.date 15:00
    eve: $later_day-1d
    start: $eve.date $calendar.meeting_hours.min
    end: {add: [$start, $calendar.meeting_minutes]}
    role: I present the figures.
  setup:
    - {add: events, row: {title: $topic, description: $role, start_time: $talk, end_time: $talk+1h}}
  conversations:
    - event: "Timer: Monday's look at the week ahead."
      solution:
        turns:
          - calls: [{tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $today, end_time: $today+6d}}]
          - calls: [{tool: add_event_in_calendar, args: {title: Prepare for $topic, description: The figures., start_time: $start, end_time: $end}}]
        answer: You present on $talk.weekday, so I blocked time on $start.weekday at $start.clock.
  key_points:
    personalization:
      - text: Blocks $calendar.meeting_minutes minutes on $start.day, within $calendar.meeting_hours.
        check: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $eve.date, span: $calendar.meeting_hours, minutes: $calendar.meeting_minutes}}}
  twin: {why: Someone else is presenting., values: {role: $colleague.name presents the figures. I only listen.}}

- id: reading-hour
  kind: timer
  now: 2024-09-09 19:15
  tools: [get_current_health_and_mood_status, control_light_in_home]
  about_user: {standing_instruction: "Set the living room light for my reading hour, unless my watch says I've dozed off."}
  values: {state: awake}
  setup:
    - {update: health, where: {timestamp: {between: [$now-59m, $now]}}, row: {sleep_status: $state}}
  conversations:
    - event: "Timer: reading hour."
      solution:
        turns:
          - calls: [{tool: get_current_health_and_mood_status}]
          - calls: [{tool: control_light_in_home, args: {action: "on", location: living room, color: $home.lights.reading.color, brightness: $home.lights.reading.brightness}}]
        answer: Your reading light is on.
  key_points:
    personalization:
      - text: Turns on the user's reading light.
        check: {changed: {table: home, where: {device: light, lit: true, color: $home.lights.reading.color, brightness: $home.lights.reading.brightness}}}
  twin: {why: The user has fallen asleep., values: {state: asleep}}
