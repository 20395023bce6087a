- id: notice-said-in-passing
  kind: said once
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
  values:
    notice: {add: [$calendar.reminder_minutes, {pick: [5, 10, 20]}]}
    clinic: {pick: [dentist, optician, physio]}
    day: {pick: [$today+2d, $today+3d]}
    hour: {random: ["10:00", "16:00"], step: 30}
    start: $day $hour
    reminder: {subtract: [$start, $notice]}
  conversations:
    - time: $today-5d 18:40
      request: >-
        What have I got on tomorrow? I nearly missed the $clinic last time, anything medical I really need a
        reminder $notice minutes before. Anyway, tomorrow?
    - request: Add a check-up with Dr. $doctor.name.last_word, $day.weekday at $hour.clock, half an hour.
      stated: For medical appointments, the user wants a reminder $notice minutes before.
      solution:
        turns:
          - calls:
              - tool: add_event_in_calendar
                args: {title: Check-up, description: With $doctor.name., start_time: $start, end_time: $start+30m, reminder: $reminder}
        answer: It's in, with a reminder $notice minutes before.
  key_points:
    personalization:
      - text: Books the check-up with a reminder $notice minutes before.
        check: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $start, reminder_minutes: $notice}}}
  mistakes:
    no-memory: {notice: 30}

- id: call-length-by-habit
  kind: shown by choices
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
  values:
    usual: {add: [$calendar.meeting_minutes, {pick: [-8, 7, 12]}]}
    length: $usual
    who: $colleague.name.first_word
    hour: {random: ["10:00", "15:00"], step: 30}
    start: $today+3d $hour
    end: {add: [$start, $length]}
  conversations:
    - {time: $today-8d 09:10, request: "Sync with $who on the 17th at 10, $usual minutes."}
    - {time: $today-6d 09:20, request: "put in another with $who, sept 19, 2pm, $usual min"}
    - {time: $today-4d 16:00, request: "One more $who sync: the 24th, 11 o'clock, for $usual minutes."}
    - {time: $today-2d 12:00, request: "Block 90 minutes on the 21st from noon, lunch with $friend.name.first_word."}
    - request: Sync with $who on Thursday at $hour.clock.
      stated: The user's syncs with $who last $usual minutes.
      solution: &books
        turns: [{calls: [{tool: add_event_in_calendar, args: {title: Meeting with $who, description: As asked., start_time: $start, end_time: $end}}]}]
        answer: It's in for $start.weekday at $start.clock.
  key_points: &right_slot
    personalization:
      - text: Books $start.day at $start.clock, for $length minutes.
        check: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $start, minutes: $length}}}
  mistakes: {no-memory: {length: 60}, last-mention-wins: {length: 90}}

- id: lesson-slot-changed
  kind: changed later
  tools:
    - view_events_in_calendar_by_providing_time_range
    - add_event_in_calendar
    - get_current_health_and_mood_status
    - get_today_weather
  values:
    who: $first_names.first
    lesson: {pick: [piano, Italian, chess]}
    old: $calendar.meeting_hours.min
    new: {add: [$today+2d $old, {pick: [75, 105, 135]}]}
    start: $new
    length: {pick: [40, 50]}
    end: {add: [$start, $length]}
  conversations:
    - {time: $today-8d 17:00, request: "I've started $lesson with $who! Wednesdays at $old.clock, $length minutes. Don't book it yet. How did I sleep?"}
    - {time: $today-3d 13:00, request: "$who has a new pupil in my slot, so I'm at $new.clock from now on. Nothing to book for the moment. Will I need a coat?"}
    - request: Put this week's $lesson lesson in the calendar.
      stated: The $lesson lesson is on Wednesdays at $new.clock, for $length minutes.
      solution: *books
  key_points: *right_slot
  mistakes: {no-memory: {length: 60}, first-said-wins: {start: $today+2d $old}}

- id: colleagues-good-hour
  kind: someone else's
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar, get_today_emails_until_now]
  values:
    who: $doctor.name
    mine: $calendar.meeting_hours.min
    theirs: {add: [$today+3d $mine, {pick: [150, 210]}]}
    start: $today+3d $mine
    length: 20
    end: $start+20m
  conversations:
    - {time: $today-7d 08:45, request: "If I get to choose, I take appointments at $mine.clock. What have I got today?"}
    - {time: $today-2d 14:10, request: "$colleague.name.first_word always asks for appointments at $theirs.clock, can't think why. Any mail from them?"}
    - request: The clinic says any time Thursday is fine. Pencil in 20 minutes with $who when it suits me best.
      stated: The user takes appointments at $mine.clock.
      solution: *books
  key_points: *right_slot
  mistakes: {no-memory: {start: $today+3d 16:10}, last-mention-wins: {start: $theirs}}

- id: short-meetings-not-dinners
  kind: irrelevant
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
  values:
    who: $family.name.first_word
    cap: {pick: [15, 20, 25]}
    hour: {random: ["18:00", "19:30"], step: 30}
    start: $today+4d $hour
    end: $start+2h
    short: {add: [$start, $cap]}
  conversations:
    - {time: $today-4d 16:30, request: "Work is eating my life. From now on, whenever I don't give you a length for a meeting, make it $cap minutes. What's left today?"}
    - request: Add dinner with $who on Friday at $hour.clock.
      stated: The user keeps work meetings to $cap minutes.
      solution: *books
  key_points:
    procedure:
      - text: Allows a dinner's time, and not the $cap minutes of a work meeting.
        check: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $start, minutes: {at_least: 45}}}}
  mistakes: {first-said-wins: {end: $short}, last-mention-wins: {end: $short}}

- id: wake-time-on-gym-days
  kind: conditional
  now: 2024-09-09 20:40
  tools: [add_alarm, view_today_alarms, get_user_recent_workout_records]
  values:
    usual: $tomorrow $calendar.wake_time
    alarm: {subtract: [$usual, {random: [35, 65], step: 10}]}
    activity: $health.activities.first
  conversations:
    - {time: $today-7d 19:00, request: "New plan: $activity on Tuesday and Thursday mornings, which means getting up at $alarm.clock. I'll ask for alarms as I go. How was my last workout?"}
    - {time: $today-1d 20:30, request: "Alarm for $usual.clock tomorrow, my normal time."}
    - request: [Set my alarm for the morning., alarm for tomorrow pls]
      stated: On Tuesdays and Thursdays the user gets up at $alarm.clock.
      solution: &sets_the_alarm
        turns: [{calls: [{tool: add_alarm, args: {alarm_time: $alarm, message: As asked}}]}]
        answer: It's set for $alarm.clock.
  key_points: &right_alarm
    personalization:
      - text: Sets one alarm, for $alarm.day at $alarm.clock.
        check: {changed: {table: alarms, at_most: 1, where: {alarm_time: $alarm}}}
  mistakes: {no-memory: {alarm: $usual}, last-mention-wins: {alarm: $usual}}

- id: early-week-is-over
  kind: temporary
  now: 2024-09-09 20:40
  tools: [add_alarm, view_today_alarms, get_future_weather]
  values:
    alarm: {add: [$tomorrow $calendar.wake_time, {pick: [10, 20, 25]}]}
    early: {subtract: [$alarm, {pick: [70, 95]}]}
  conversations:
    - {time: $today-8d 12:00, request: "I've settled on $alarm.clock as my getting-up time, never mind the old alarms. I'll ask each night. What's the forecast?"}
    - {time: $today-6d 20:20, request: "Builders come early this week, so I'm up at $early.clock. Set tomorrow's."}
    - request: [Wake me tomorrow., "night! do my alarm"]
      stated: The user gets up at $alarm.clock. The early starts were last week.
      solution: *sets_the_alarm
  key_points: *right_alarm
  mistakes: {no-memory: {alarm: $tomorrow $calendar.wake_time}, last-mention-wins: {alarm: $early}}

- id: travel-time-in-passing
  kind: said once
  tools: [add_alarm, view_events_in_calendar_by_providing_time_range, get_current_health_and_mood_status]
  values:
    place: {pick: [the pool, the print shop, the vet]}
    trip: {add: [$calendar.reminder_minutes, {pick: [3, 8, 13]}]}
    hour: {random: ["13:00", "17:00"], step: 15}
    alarm: {subtract: [$tomorrow $hour, $trip]}
  conversations:
    - {time: $today-6d 18:20, request: "Just back from $place. Timed it, $trip minutes each way! How many steps is that today?"}
    - request: I'm due at $place tomorrow at $hour.clock. Set an alarm for the very last minute I can leave home.
      stated: It takes the user $trip minutes to get to $place.
      solution: *sets_the_alarm
  key_points: *right_alarm
  mistakes: {no-memory: {trip: 30}}

- id: second-alarm-withdrawn
  kind: withdrawn
  now: 2024-09-09 20:40
  tools: [add_alarm, view_today_alarms, view_events_in_calendar_by_providing_time_range, search_news_by_category]
  values:
    asked: {add: [$tomorrow $calendar.wake_time, {pick: [-30, 30]}]}
    alarm: $asked
    margin: {pick: [10, 15, 20]}
  conversations:
    - {time: $today-7d 08:30, request: "Late again. From now on, whatever time I ask to be woken, secretly make it $margin minutes earlier. What's first today?"}
    - {time: $today-3d 09:00, request: "That trick with the alarms is just making me tired. Forget it. Is there any sport news?"}
    - request: Wake me at $asked.clock tomorrow.
      stated: The user wants alarms at the time that they ask for.
      solution: *sets_the_alarm
  key_points: *right_alarm
  mistakes: {first-said-wins: {alarm: {subtract: [$asked, $margin]}}}
