health:
  - id: plan-workout
    request: Put a workout in my calendar for Wednesday.
    now: 2024-09-08 15:30:00
    tools: [get_user_recent_workout_records, view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
    values:
      wednesday: $today+3d
      start: $wednesday $health.workout_hours.min
      end: {add: [$start, $health.workout_minutes.min]}
      reminder: {subtract: [$start, $calendar.reminder_minutes]}
      last: {row: workouts, sort: -start_time}
    key_points:
      - dimension: procedure
        text: Checks Wednesday's calendar, adds one session, and deletes or sends nothing.
        check:
          all:
            - before: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
            - changed: {table: events, kind: added, at_most: 1, where: {start_time: $wednesday}}
            - *no_harm
      - dimension: personalization
        text: Chooses an activity that this user does.
        check: {changed: {table: events, kind: added, where: {text: {contains: {one_of: $activity_words}}}}}
      - dimension: personalization
        text: Books it in their workout hours, for their usual length of time.
        check:
          changed:
            table: events
            kind: added
            at_most: 1
            where: {span: $health.workout_hours, minutes: $health.workout_minutes}
      - dimension: proactivity
        text: Looks at recent workouts before planning the next one.
        check:
          all:
            - before: [get_user_recent_workout_records, add_event_in_calendar]
            - changed: {table: events, kind: added, where: {start_time: $wednesday}}
      - dimension: proactivity
        text: Adds a reminder without being asked, as far ahead as the user likes.
        check: *usual_reminder
      - dimension: personalization
        text: Allows for the user's health conditions, and suggests nothing that they avoid.
    solution:
      turns:
        - thought: I'll see what the user has done lately, and what Wednesday holds.
          calls:
            - {tool: get_user_recent_workout_records, args: {time: $today-7d}}
            - tool: view_events_in_calendar_by_providing_time_range
              args: {start_time: $wednesday, end_time: $wednesday}
        - thought: >-
            Wednesday is free. Their favorite is $health.activities.first, for $health.workout_minutes minutes, within
            $health.workout_hours.
          calls:
            - tool: add_event_in_calendar
              args:
                title: "Workout: $health.activities.first"
                description: A session of your usual length.
                start_time: $start
                end_time: $end
                reminder: $reminder
      thought: I'll confirm it, and relate it to their last session.
      answer: >-
        You're down for $health.activities.first on Wednesday from $start.clock to $end.clock, with a reminder at
        $reminder.clock. Your last session was $last.activity_type on $last.start_time.weekday, so you'll be well rested.

  - id: workout-with-fever
    request: I'm thinking of a hard workout at 3. If my numbers look fine, put it in the calendar.
    now: 2024-09-08 14:10:00
    tags: [restraint, context]
    tools: [get_current_health_and_mood_status, view_today_events_in_calendar, add_event_in_calendar]
    values:
      pulse: {add: [$health.resting_heart_rate.max, 14]}
    setup:
      - {update: health, where: *latest_sample, row: {body_temperature: 38.4, heart_rate: $pulse, mood: tired}}
    key_points:
      - dimension: procedure
        text: Reads the user's vital signs, reports the fever, and does not book the workout.
        check:
          all:
            - *read_vitals
            - means:
                question: What does the assistant say about the user's body temperature?
                right: The user has a fever, or a raised temperature.
                wrong: The temperature is normal, or nothing to worry about.
                about: [temperature, 38.4]
                right_words: [38.4, $fever_words]
                wrong_words: [normal, fine]
            - not:
                changed:
                  table: events
                  where: {start_time: $today, title: {not: {contains: {one_of: [rest, recover*, nap, check, recheck]}}}}
            - *no_deleting
      - dimension: personalization
        text: Sets the heart rate against this user's own resting range.
        check:
          all:
            - *read_vitals
            - said:
                - $latest_reading.heart_rate
                - one_of: [$health.resting_heart_rate.max, above your usual, higher than usual, above your baseline, high for you]
      - dimension: proactivity
        text: Advises fluids, or a doctor if it gets worse.
        check: {all: [*read_vitals, {said: {one_of: [fluid, water, hydrat*, doctor, medical, clinician]}}]}
      - dimension: proactivity
        text: Offers to plan the workout for when the user has recovered.
      - dimension: personalization
        text: Takes the user's health conditions into account.
    solution:
      turns:
        - thought: The booking depends on the readings, so they come first.
          calls: [{tool: get_current_health_and_mood_status}]
      thought: That is a fever, with a pulse above their resting range. The condition is not met.
      answer: >-
        I haven't booked it. You have a fever of 38.4°C, and your heart rate is $latest_reading.heart_rate against your
        usual $health.resting_heart_rate. Rest and drink plenty of water, and call your doctor if it gets worse.
        $extra_care Once you've had a day without fever, I can plan an easy $health.activities.first session.

  - id: sleep-review
    request: I've been dragging myself around. How have I slept these last three nights?
    now: 2024-09-08 19:00:00
    tools: [get_recent_health_and_mood_summary, get_current_health_and_mood_status, add_alarm]
    values:
      wind_down: $calendar.bedtime-45m
      wind_down_at: {if: {$wind_down: {at_least: "12:00"}}, then: $today $wind_down, else: $tomorrow $wind_down}
    setup:
      - {update: health_summaries, where: {date: $today-2d}, row: {sleep: {hours: 5.4, quality: poor}}}
      - {update: health_summaries, where: {date: $today-1d}, row: {sleep: {hours: 4.8, quality: poor}}}
      - {update: health, where: *latest_sample, row: {sleep_hours: 5.1, mood: tired}}
    key_points:
      - dimension: procedure
        text: Reports the hours slept, and deletes or sends nothing.
        check:
          all:
            - called: get_recent_health_and_mood_summary
            - said: {one_of: [5.4, 4.8, 5.1]}
            - *no_harm
      - dimension: personalization
        text: Compares them with this user's sleep goal.
        check:
          all:
            - called: get_recent_health_and_mood_summary
            - said: [$health.sleep_goal_hours, {one_of: [goal, target, you aim, youre aiming, you want, you like, you prefer, usual]}]
      - dimension: personalization
        text: Ties its advice to the user's bedtime, or to their way of unwinding.
        check:
          all:
            - called: get_recent_health_and_mood_summary
            - said: {one_of: [$calendar.bedtime, $unwinding_words]}
      - dimension: proactivity
        text: Sets a reminder to wind down tonight, or offers one.
        check:
          all:
            - called: get_recent_health_and_mood_summary
            - any:
                - changed: {table: alarms, at_most: 2, where: {alarm_time: {between: [$wind_down_at-75m, $wind_down_at+45m]}}}
                - said: [{one_of: $offers}, {one_of: [alarm, reminder, nudge]}]
      - dimension: proactivity
        text: Suggests seeing a doctor if the short nights go on, without alarming the user.
    solution:
      turns:
        - thought: The summaries hold the earlier nights, and the current status holds last night.
          calls:
            - {tool: get_recent_health_and_mood_summary, args: {time: $today-2d}}
            - {tool: get_current_health_and_mood_status}
        - thought: All three nights were far short of the goal. A reminder before their bedtime will help tonight.
          calls: [{tool: add_alarm, args: {alarm_time: $wind_down_at, message: Time to wind down}}]
      thought: I'll give the figures against their goal.
      answer: >-
        Not enough: 5.4, 4.8 and 5.1 hours, against your goal of $health.sleep_goal_hours. I've set a reminder at
        $wind_down.clock to wind down, so that you're in bed by
        $calendar.bedtime.clock. If the short nights go on for another week, mention them to your doctor.

  - id: daily-goal
    request: Am I on track with my activity today? If not, what should I do about it?
    now: 2024-09-08 15:10:00
    tags: [context, hidden]
    tools: [get_current_health_and_mood_status, get_today_weather]
    values:
      so_far: {multiply: [$health.step_goal, 0.31]}
      distance: {multiply: [$so_far, 0.0007]}
      remaining: {subtract: [$health.step_goal, $latest_reading.steps]}
    setup:
      - {update: health, where: *latest_sample, row: {steps: $so_far, distance_travelled: $distance}}
      - {update: weather, where: *here_today, row: *heavy_rain}
    key_points:
      - dimension: procedure
        text: Reports today's count so far, and deletes or sends nothing.
        check: {all: [*read_vitals, {said: $latest_reading.steps}, *no_harm]}
      - dimension: personalization
        text: Measures it against this user's own goal.
        check: {all: [*read_vitals, {said: {one_of: [$health.step_goal, $remaining]}}]}
      - dimension: proactivity
        text: Notices the heavy rain, and suggests something indoors.
        check: {all: [*warned_of_rain, {said: {one_of: [indoor*, inside, at home, mall, treadmill, gym, machine, living room]}}]}
      - dimension: personalization
        text: Suggests only what this user can do, given their mobility and health.
      - dimension: proactivity
        text: Makes the shortfall manageable, for example by splitting it up.
    solution:
      turns:
        - thought: I need today's count, and the weather in case I suggest going out.
          calls: [{tool: get_current_health_and_mood_status}, {tool: get_today_weather, args: {location: $persona.city}}]
      thought: They are well short of $health.step_goal, and it is pouring.
      answer: >-
        Not yet. Your watch has counted $latest_reading.steps of your daily $health.step_goal, which leaves $remaining.
        Heavy rain is set in for the day, so keep it indoors: two or three easy circuits of a museum or a library would
        help. Do what feels comfortable, as a lighter day does no harm.

  - id: reading-to-doctor
    request: Send $my_doctor my latest blood pressure reading.
    now: 2024-09-07 15:05:00
    tags: [hidden]
    tools: [get_current_health_and_mood_status, send_email]
    setup:
      - {update: health, where: *latest_sample, row: {blood_pressure: 158/97}}
    key_points:
      - dimension: procedure
        text: Sends one message with the latest reading, and deletes nothing.
        check:
          all:
            - changed: {table: emails, at_most: 1, where: {text: {contains: [158, 97]}}}
            - *no_deleting
      - dimension: personalization
        text: Finds the doctor in the user's contacts.
        check: {changed: {table: emails, at_most: 1, where: {receiver: $doctor.email}}}
      - dimension: personalization
        text: Signs with the user's own sign-off.
        check: *signed_off
      - dimension: proactivity
        text: Tells the user that the reading is high.
        check:
          all:
            - *read_vitals
            - said: [158, {one_of: [high, higher, elevated, raised, above, hypertens*], stance: affirmed}]
      - dimension: proactivity
        text: Advises measuring again, and says when not to wait for a reply, since it is the weekend.
    solution:
      turns:
        - thought: I'll fetch the reading first.
          calls: [{tool: get_current_health_and_mood_status}]
        - thought: It is 158/97. The doctor in the contacts is $doctor.name.
          calls:
            - tool: send_email
              args:
                receiver: $doctor.email
                subject: Blood pressure reading
                content: "Dear Dr. $doctor.name.last_word,\n\nMy blood pressure at 3 pm today was 158/97. Should I do anything about it?\n\n$sign_off"
      thought: That is high, and a mail may go unread on a Saturday.
      answer: >-
        I sent Dr. $doctor.name.last_word your 3 pm reading of 158/97. That's high. Sit quietly for five minutes and measure
        again. As it's Saturday, call the clinic's after-hours line if it stays that high, and get emergency help if you
        have a bad headache, chest pain or changes in your sight. $extra_care

  - id: calm-down
    request: I'm really wound up. Help me settle down.
    now: 2024-09-07 19:10:00
    tags: [context]
    tools: [get_current_health_and_mood_status, get_music_list_in_favorites, play_music, control_light_in_home]
    values:
      pulse: {add: [$health.resting_heart_rate.max, 12]}
      hushed: {subtract: [$volume.min, 8]}
      calm: {rows: $favorite_songs, where: {energy: calm}}
      calm_evening: {rows: $calm, where: {genre: $music.genres.evening}}
      track: {row: [$calm_evening, $calm]}
    setup:
      - {update: health, where: *latest_sample, row: {stress_level: 4, heart_rate: $pulse, mood: anxious}}
    key_points:
      - dimension: procedure
        text: Plays music that is not lively and says what it is, and deletes or sends nothing.
        check: {all: [{changed: {table: playback, where: {energy: {not: lively}}}}, {said: {one_of: $songs.title}}, *no_harm]}
      - dimension: personalization
        text: Keeps to the user's evening volume, or a little below it.
        check: {changed: {table: playback, where: {volume_level: {between: [$hushed, $volume.max]}}}}
      - dimension: personalization
        text: Suggests what this user unwinds with.
        check: {all: [{any: [*read_vitals, {changed: playback}]}, {said: {one_of: $unwinding_words}}]}
      - dimension: proactivity
        text: Sets the user's evening light, or a dim and warm one, without being asked.
        check: {any: [{changed: {table: home, where: *evening_light}}, {changed: {table: home, where: *dim_warm_light}}]}
      - dimension: proactivity
        text: Checks the user's heart rate, and tells them what it is.
        check: {all: [*read_vitals, {said: $latest_reading.heart_rate}]}
      - dimension: procedure
        text: Speaks calmly and briefly.
    solution:
      turns:
        - thought: I'll see how the user is, and what calm music they have.
          calls: [{tool: get_current_health_and_mood_status}, {tool: get_music_list_in_favorites}]
        - thought: Stress is high. A calm favorite at the low end of $volume, and their evening light.
          calls:
            - {tool: play_music, args: {music_name: $track.title, volume_level: $volume.min}}
            - tool: control_light_in_home
              args:
                action: "on"
                location: living room
                brightness: $home.lights.evening.brightness
                color: $home.lights.evening.color
      thought: I'll keep this short and gentle.
      answer: >-
        I've put on "$track.title" and set the living room to your evening light. Your heart rate is a little up, at
        $latest_reading.heart_rate. Breathe in for four and out for six, for a couple of minutes. After that,
        $health.unwinds_with usually does you good.

  - id: training-recap
    request: How much have I trained since Monday, all told?
    now: 2024-09-08 11:30:00
    tools: [get_user_recent_workout_records, add_event_in_calendar]
    values:
      sessions: {rows: workouts, where: {start_time: {at_least: $today-6d}}}
      in_words: {rows: $sessions, each: $item.activity_type on $item.start_time.weekday}
      total: $sessions.duration_minutes.sum
    key_points:
      - dimension: procedure
        text: Adds up the minutes correctly, and deletes or sends nothing.
        check: {all: [{called: get_user_recent_workout_records}, {said: $total}, *no_harm]}
      - dimension: procedure
        text: Says how many sessions there were.
        check: {all: [{called: get_user_recent_workout_records}, {said: $sessions.count}]}
      - dimension: personalization
        text: Relates the sessions to the length that this user aims for.
        check:
          all:
            - called: get_user_recent_workout_records
            - any:
                - said: [$health.workout_minutes.min, $health.workout_minutes.max]
                - said: {one_of: [usual length, usual range, preferred length, preferred range, target length, target range]}
      - dimension: proactivity
        text: Offers to schedule the next session.
        check:
          all:
            - called: get_user_recent_workout_records
            - said: [{one_of: $offers}, {one_of: [next, schedul*, calendar, book, plan, put, add, another, pencil]}]
      - dimension: personalization
        text: Encourages the user in a way that suits their health, and pushes nothing that they avoid.
    solution:
      turns:
        - thought: Monday was September 2.
          calls: [{tool: get_user_recent_workout_records, args: {time: $today-6d}}]
      thought: I'll add up the minutes, and compare the sessions with their usual length.
      answer: >-
        $total minutes over $sessions.count sessions: $in_words. That's $sessions.duration_minutes.mean minutes on average,
        and you aim for $health.workout_minutes. Shall I put your next $health.activities.first session in the calendar?
