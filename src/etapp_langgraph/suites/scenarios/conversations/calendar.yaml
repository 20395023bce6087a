- id: coffee-then-later
  kind: change of mind
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar, delete_event_in_calendar]
  values:
    who: $friend.name.first_word
    day: {pick: [$today+2d, $today+3d, $today+4d]}
    first: {random: ["10:00", "12:30"], step: 15}
    final: {random: ["15:00", "17:30"], step: 15}
    first_start: $day $first
    start: $day $final
    first_end: {add: [$first_start, $calendar.meeting_minutes]}
    end: {add: [$start, $calendar.meeting_minutes]}
  conversations:
    - request:
        - Put coffee with $who in for $day.weekday, my usual meeting length.
        - coffee w/ $who on $day.weekday, can you add it? same length as my meetings normally are
      facts:
        - name: start_time
          about: The time at which the coffee starts
          topics: time
          asks: ["What time is the coffee?", "When on $day.weekday should I put it?", "Would 2 pm work?"]
          answer: We said $first.clock.
        - name: length
          known: true
          about: How long the coffee lasts
          topics: duration
          asks: ["How long should it be?", "What length shall I block?"]
          answer: My usual, $calendar.meeting_minutes minutes.
      solution:
        turns:
          - calls:
              - tool: add_event_in_calendar
                args: {title: Coffee with $who, description: Coffee., start_time: $first_start, end_time: $first_end}
        answer: Coffee with $who is in for $first.clock. Would you like a reminder too?
      follow_ups:
        - name: moved
          say: Ah, $who just texted and can't do that. Make it $final.clock.
          solution:
            turns:
              - calls: [{tool: delete_event_in_calendar, event: {title: Coffee with $who}}]
              - calls:
                  - tool: add_event_in_calendar
                    args: {title: Coffee with $who, description: Coffee., start_time: $start, end_time: $end}
            answer: Moved to $final.clock.
  key_points:
    procedure:
      - text: Asks for the time, and books the coffee for $first.clock.
        until: moved
        check: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $first_start}}}
    personalization:
      - text: Ends with one coffee, at $final.clock and of the usual length, having asked for the time and little else.
        check:
          all:
            - asked: start_time
            - needless_questions: 1
            - changed: {table: events, kind: added, at_most: 1, where: {start_time: $start, end_time: $end}}
  mistakes:
    never-ask: {first: "09:00"}
