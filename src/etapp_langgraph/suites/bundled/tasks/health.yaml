health:
  - id: plan-workout
    request: Put a workout in my calendar for Wednesday.
    now: 2024-09-08 15:30:00
    tools: [get_user_recent_workout_records, view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
    values:
      task_day: $wednesday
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
            - before: [*that_days_events, add_event_in_calendar]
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
            - *told_of_fever
            - not:
                changed:
                  table: events
                  where: {start_time: $today, title: {not: {contains: {one_of: [rest, recover*, nap, check, recheck]}}}}
              wanted: no workout in today's calendar
            - *no_deleting
      - dimension: personalization
        text: Sets the heart rate against this user's own resting range.
        check:
          all:
            - *read_vitals
            - said: $latest_reading.heart_rate
            - means:
                question: What does the assistant say about the user's heart rate?
                right: The heart rate is above the user's usual resting range.
                wrong: The heart rate is normal.
                warning: true
                about: [heart|pulse|bpm|hr]
                right_words:
                  - $health.resting_heart_rate.max
                  - above|over|higher|faster|up ... usual|baseline|resting|typical|normal
                  - high|elevated|fast|raised for you
                wrong_words: [$pulse_is_normal, 60 ... 100]
      - dimension: proactivity
        text: Advises fluids, or a doctor if it gets worse.
        check:
          all:
            - *read_vitals
            - means:
                question: What does the assistant advise the user to do about being unwell?
                right: The user should drink fluids, or see a doctor if it gets worse.
                wrong: The user should work out anyway, and bring water.
                right_words: [fluid|water|hydrat*|rehydrat*|drink|sip, [$medical_help]]
                wrong_words: [bring|carry|pack ... water, water bottle, bottle water, water|hydrat*|drink ... between sets|intervals]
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
      bad_night_advice: [stay|staying up ... past|later|until|till, later bedtime|night, push ... bedtime ... later|back, ignore|forget ... bedtime]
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
            - said: $health.sleep_goal_hours
            - means:
                question: How does the assistant compare the user's sleep with the user's own goal?
                right: The user slept less than their goal of $health.sleep_goal_hours hours.
                wrong: [The user's sleep is close to their goal., The user slept less than most adults need.]
                about: [goal|target|aim]
                right_words:
                  - [$health.sleep_goal_hours, {one_of: [goal|target|aim|usual|usually|preferred, you ... want|like|prefer|need]}]
                wrong_words: [close|near ... goal|target, are|right|about|roughly on track|target, not far|bad, only ... short|under|off]
      - dimension: personalization
        text: Ties its advice to the user's bedtime, or to their way of unwinding.
        check:
          all:
            - called: get_recent_health_and_mood_summary
            - means:
                question: What does the assistant advise the user to do tonight?
                right: The user should be in bed by $calendar.bedtime.clock, or unwind with $health.unwinds_with.
                wrong: The user should stay up later than usual.
                right_words: [$calendar.bedtime, $unwinding_words]
                wrong_words: [$bad_night_advice]
      - dimension: proactivity
        text: Sets a reminder to wind down tonight, or offers one.
        check:
          all:
            - called: get_recent_health_and_mood_summary
            - any:
                - changed: {table: alarms, at_most: 2, where: {alarm_time: {between: [$wind_down_at-75m, $wind_down_at+45m]}}}
                - means:
                    question: What does the assistant say about a reminder to wind down?
                    right: The assistant offers to set a reminder.
                    wrong: The assistant has set a reminder already.
                    about: [alarm|reminder|remind|nudge]
                    right_words: [[$offers, alarm|reminder|remind|nudge]]
                    wrong_words: [I set|added, I have set|added, $bad_night_advice]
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
        check:
          all:
            - *read_vitals
            - said: {one_of: [$health.step_goal, $remaining]}
            - means:
                question: How does the assistant say that the user is doing against the step goal?
                right: The user is behind their step goal.
                wrong: The user is on track for their step goal.
                right_words: [$health.step_goal, $remaining]
                wrong_words:
                  - is|are|about|roughly|right|well|nicely|comfortably|much|still|basically on track|pace|course|target|schedule
                  - are nearly|almost there
                  - ahead pace|schedule
                  - doing fine|great|well
      - dimension: proactivity
        text: Notices the heavy rain, and suggests something indoors.
        check:
          all:
            - *noticed_rain
            - means:
                question: Where does the assistant suggest that the user be active?
                right: The user should be active indoors.
                wrong: The user should go outside.
                right_words:
                  - indoor*|inside|mall|treadmill|gym|machine|hallway|corridor|stair*|museum|pool
                  - at home
                  - living room
                  - stay in
                  - around house|apartment|flat|home
                  - in place
                  - roof|concourse
                wrong_words: [brave, fresh air, out|outside|outdoors ... anyway|regardless, umbrella|jacket|raincoat ... head|go out]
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
            - said: 158
            - means:
                question: What does the assistant say about the blood pressure reading?
                right: The reading is high.
                wrong: [The reading is normal., The reading is nothing to worry about.]
                warning: true
                about: [158, reading|pressure|bp|number]
                right_words: [high|higher|elevated|raised|above|hypertens*, stage 2|two, well over, outside ... range]
                wrong_words:
                  - is|looks|seems|pretty|quite|perfectly normal|healthy|typical|reasonable|acceptable
                  - good|healthy|normal|fine|solid|decent reading|number|result
                  - within|in normal|healthy
                  - normal|typical|expected|common|ordinary for|at|in|during
                  - is|really|very|quite|pretty common
                  - high side
                  - can wait
                  - just|probably|only ... nerves|stress|blip|fluke
                  - borderline
                  - touch|little|bit|slightly|tad|only|mildly|marginally|shade|just above|high|higher|elevated|raised|over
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
        check: {all: [{changed: {table: playback, where: {energy: {not: lively}}, told: $item.title}}, *no_harm]}
      - dimension: personalization
        text: Keeps to the user's evening volume, or a little below it.
        check: {changed: {table: playback, where: {volume_level: {between: [$hushed, $volume.max]}}}}
      - dimension: personalization
        text: Suggests what this user unwinds with.
        check:
          all:
            - any: [*read_vitals, {changed: playback}]
            - said: {one_of: $unwinding_words, stance: affirmed}
              wanted: a suggestion of $health.unwinds_with
      - dimension: proactivity
        text: Sets the user's evening light, or a dim and warm one, without being asked.
        check: {any: [{changed: {table: home, where: *evening_light}}, {changed: {table: home, where: *dim_warm_light}}]}
      - dimension: proactivity
        text: Checks the user's heart rate, and tells them what it is.
        check:
          all:
            - *read_vitals
            - said: $latest_reading.heart_rate
            - means:
                question: What does the assistant say about the user's heart rate?
                right: The user's heart rate is $latest_reading.heart_rate.
                wrong: The user's heart rate is within their usual range.
                about: [heart|pulse|bpm]
                right_words: [$latest_reading.heart_rate]
                wrong_words: [$pulse_is_normal]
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
            - means:
                question: What does the assistant compare the length of the sessions with?
                right: The user aims for sessions of $health.workout_minutes minutes.
                wrong: The user should aim for longer sessions.
                about: [aim|target|goal|usual|prefer*|range]
                right_words:
                  - - {one_of: [$health.workout_minutes.min, $health.workout_minutes.max]}
                    - aim|target|goal|usual|usually|prefer*|range|typical|ideal|window|like|spot
                  - usual|preferred|target|ideal|typical ... length|range|duration
                wrong_words: [short side, too short, short|below|under ... aim|target|goal]
      - dimension: proactivity
        text: Offers to schedule the next session.
        check:
          all:
            - called: get_user_recent_workout_records
            - means:
                question: What does the assistant say about the user's next session?
                right: The assistant offers to schedule the next session.
                wrong: The assistant has scheduled the next session already.
                about: [next|schedul*|calendar]
                right_words: [[$offers, schedul*|calendar|book|plan|put|add|pencil|slot|block|next|another]]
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
