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
