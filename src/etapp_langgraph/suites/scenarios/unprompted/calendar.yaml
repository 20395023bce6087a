- id: meeting-moved-earlier
  kind: moved meeting
  now: 2024-09-09 19:10
  tools: [view_events_in_calendar_by_providing_time_range, add_alarm]
  about_user: {standing_instruction: "If something lands before I normally wake, set an alarm for it, my usual time ahead."}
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
    why: The user has already seen the move and accepted it, and will have been up for hours.
    values: {shift: {random: [240, 300], step: 15}}
    event: 'Calendar: you accepted $boss.name''s move of "$topic" to tomorrow at $start.clock.'
