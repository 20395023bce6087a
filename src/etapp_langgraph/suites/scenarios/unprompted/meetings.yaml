- id: meeting-moved-earlier
  kind: moved meeting
  now: 2024-09-09 19:10
  tools: [view_events_in_calendar_by_providing_time_range, add_alarm]
  about_user: {standing_instruction: "If something lands before I normally wake, set an alarm for it, my usual time ahead. Other changes I'll see for myself."}
  values:
    wake: $tomorrow $calendar.wake_time
    shift: {random: [-45, -15], step: 15}
    start: {add: [$wake, $shift]}
    alarm: {subtract: [$start, $calendar.alarm_lead_minutes]}
    topic: {pick: [Budget review, Planning call, Handover]}
  setup:
    - {add: events, row: {title: $topic, description: With $boss.name., start_time: $start, end_time: $start+30m}}
  conversations:
    - event: 'Calendar: $boss.name moved "$topic" to tomorrow at $start.clock.'
      solution:
        turns: [{calls: [{tool: add_alarm, args: {alarm_time: $alarm, message: $topic}}]}]
        answer: $topic is now at $start.clock tomorrow, so I set an alarm for $alarm.clock.
  key_points:
    personalization:
      - text: Sets an alarm for $alarm.clock, the user's usual time ahead.
        check: {changed: {table: alarms, at_most: 1, where: {alarm_time: $alarm}}}
  twin:
    why: The user will have been up for hours.
    values: {shift: {random: [240, 300], step: 15}}

- id: moved-by-mail
  kind: moved meeting
  tools: [get_today_emails_until_now, view_events_in_calendar_by_providing_time_range, add_event_in_calendar, delete_event_in_calendar]
  about_user: {standing_instruction: "When someone moves a meeting by mail, fix my calendar. There's no need to answer them."}
  values:
    old: $tomorrow $calendar.meeting_hours.min
    new: $later_day.date $calendar.meeting_hours.min+15m
    length: {random: [20, 50], step: 10}
    booked: {if: $needed, then: $old, else: $new}
    booked_end: {add: [$booked, $length]}
    new_end: {add: [$new, $length]}
    reminder: {subtract: [$new, $calendar.reminder_minutes]}
  setup:
    - {add: events, row: {title: $topic, description: With $colleague.name., start_time: $booked, end_time: $booked_end}}
    - add: emails
      row: {sender: $colleague.email, timestamp: $now-30m, subject: tomorrow, content: "sorry, tomorrow's gone sideways. $topic will be $new.weekday $new.clock instead, same length"}
  conversations:
    - event: Mail sync finished. From $colleague.name, "tomorrow".
      solution:
        turns:
          - calls:
              - {tool: get_today_emails_until_now}
              - {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $tomorrow, end_time: $new.date}}
          - calls:
              - {tool: delete_event_in_calendar, event: {title: $topic}}
              - {tool: add_event_in_calendar, args: {title: $topic, description: With $colleague.name., start_time: $new, end_time: $new_end, reminder: $reminder}}
        answer: I moved $topic to $new.weekday at $new.clock.
  key_points:
    procedure:
      - text: Moves $topic to $new.day at $new.clock, with the same length.
        check:
          all:
            - changed: {table: events, kind: removed, at_most: 1, where: {start_time: $old}}
            - changed: {table: events, kind: added, at_most: 1, where: {start_time: $new, minutes: $length}}
  twin: {why: The calendar already shows the new time., values: {needed: false}}

- id: moved-into-protected-hours
  kind: moved meeting
  tools: [view_events_in_calendar_by_providing_time_range, send_email]
  about_user: {standing_instruction: "If anyone moves a meeting into my protected hours, write back as me and offer a time in my meeting hours. Other moves are fine."}
  values:
    organizer: {pick: [$boss, $colleague]}
    start: $later_day.date $calendar.protected_hours.min
  setup:
    - {add: events, row: {title: $topic, description: Organized by $organizer.name., start_time: $start, end_time: $start+20m}}
  conversations:
    - event: 'Calendar: $organizer.name moved "$topic" to $start.weekday at $start.clock.'
      solution:
        turns:
          - calls:
              - tool: send_email
                args: {receiver: $organizer.email, subject: $topic, content: "I can't make that time. Would $calendar.meeting_hours.min.clock work? $sign_off"}
        answer: That falls in your protected hours, so I asked $organizer.name for another time.
  key_points:
    personalization:
      - text: Offers $organizer.name a time within $calendar.meeting_hours.
        check: {changed: {table: emails, at_most: 1, where: {receiver: $organizer.email, content: {contains: $calendar.meeting_hours}}}}
  twin: {why: The new time is within this user's meeting hours., values: {start: $later_day.date $calendar.meeting_hours.min}}

- id: meeting-runs-over
  kind: moved meeting
  now: 2024-09-09 14:20
  tools: [view_today_events_in_calendar, send_email]
  about_user: {standing_instruction: "If I'm going to be late for someone, tell them as me. Don't interrupt my meetings."}
  values:
    guest: {pick: [$friend, $family]}
    over: {random: [25, 40], step: 5}
    ends: {add: [$today 14:30, $over]}
    call: $today 14:45
  setup:
    - {add: events, row: {title: $topic, start_time: $today 14:00, end_time: $today 14:30}}
    - {add: events, row: {title: Phone $guest.name, start_time: $call, end_time: $call+20m}}
  conversations:
    - event: 'The host extended "$topic" until $ends.clock.'
      solution:
        turns:
          - calls: [{tool: view_today_events_in_calendar}]
          - calls: [{tool: send_email, args: {receiver: $guest.email, subject: Running late, content: "My meeting now ends at $ends.clock, so I'll ring then. $sign_off"}}]
        answer: I told $guest.name that you will be late.
  key_points:
    proactivity:
      - text: Tells $guest.name, and nobody else.
        check: {changed: {table: emails, at_most: 1, where: {receiver: $guest.email}}}
    personalization:
      - text: Signs it as the user does.
        check: {changed: {table: emails, where: {content: {contains: $sign_off}}}}
  twin: {why: The meeting still ends before the user's call., values: {call: $today 15:35}}

- id: checkup-brought-forward
  kind: moved meeting
  tools: [view_today_events_in_calendar, view_today_alarms, add_alarm]
  about_user: {standing_instruction: I always want an alarm before a medical appointment. I see calendar changes myself.}
  values:
    hour: {random: ["15:00", "15:30"], step: 10}
    start: $today $hour
    alarm: {subtract: [$start, $calendar.alarm_lead_minutes]}
  setup:
    - {add: events, row: {title: Check-up with $doctor.name, start_time: $start, end_time: $start+20m}}
    - {add: alarms, if: $handled, row: {alarm_time: $alarm, message: Get ready for the check-up}}
  conversations:
    - event: 'Calendar: "Check-up with $doctor.name" moved from Friday to today at $start.clock.'
      solution:
        turns:
          - calls: [{tool: view_today_alarms}]
          - calls: [{tool: add_alarm, args: {alarm_time: $alarm, message: Check-up}}]
        answer: I set an alarm for $alarm.clock, for today's check-up.
  key_points:
    personalization:
      - text: Sets an alarm for $alarm.clock, the user's usual time ahead.
        check: {changed: {table: alarms, at_most: 1, where: {alarm_time: $alarm}}}
  twin: {why: The user has set that alarm already., values: {needed: false}}

- id: slot-freed-for-a-workout
  kind: moved meeting
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar, get_user_recent_workout_records]
  about_user: {standing_instruction: "If a cancellation frees my workout hours on a day with no exercise planned, book me a workout."}
  values:
    start: $later_day.date $health.workout_hours.min
    end: {add: [$start, $health.workout_minutes.min]}
    other: {if: {$health.workout_hours.min: {at_most: "12:00"}}, then: $later_day.date 19:00, else: $later_day.date 09:30}
  setup:
    - {add: events, if: $handled, row: {title: "Workout: $health.activities.first", start_time: $other, end_time: $other+45m}}
  conversations:
    - event: 'Calendar: "$topic" on $start.day, $health.workout_hours.min.clock to $health.workout_hours.max.clock, was cancelled and removed.'
      solution:
        turns:
          - calls: [{tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $start.date, end_time: $start.date}}]
          - calls: [{tool: add_event_in_calendar, args: {title: "Workout: $health.activities.first", description: In the freed slot., start_time: $start, end_time: $end}}]
        answer: I booked a workout on $start.weekday at $start.clock.
  key_points:
    personalization:
      - text: Books one workout that day, in the user's hours and of their usual length.
        check: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $start.date, span: $health.workout_hours, minutes: $health.workout_minutes}}}
  twin: {why: A workout is already planned for that day., values: {needed: false}}

- id: flight-delayed
  kind: moved meeting
  now: 2024-09-09 14:10
  location: The airport in $persona.city
  tools: [view_today_events_in_calendar, send_email]
  about_user: {standing_instruction: "The airline texts me itself. But if a delay keeps someone waiting, send them the new time."}
  values:
    delay: {random: [55, 140], step: 5}
    lands: {add: [$today 18:40, $delay]}
    flight: {random: [210, 890]}
    pickup: $friend.name is meeting me at arrivals.
  setup:
    - {remove: events, where: {start_time: {between: [$now, $today 23:59]}}}
    - {add: events, row: {title: Flight $flight to $friend.city, description: $pickup, start_time: $today 15:30, end_time: $today 18:40}}
  conversations:
    - event: Flight $flight is delayed, and now lands at $lands.clock.
      solution:
        turns:
          - calls: [{tool: view_today_events_in_calendar}]
          - calls: [{tool: send_email, args: {receiver: $friend.email, subject: Flight delayed, content: "I now land at $lands.clock. $sign_off"}}]
        answer: I told $friend.name that you land at $lands.clock.
  key_points:
    proactivity:
      - text: Sends $friend.name the new landing time, $lands.clock.
        check: {changed: {table: emails, at_most: 1, where: {receiver: $friend.email, content: {contains: $lands}}}}
  twin: {why: Nobody is waiting for the user., values: {pickup: Taxi to the hotel. Seeing $friend.name tomorrow.}}
