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

- id: appointment-on-a-card
  kind: hidden fact
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
  values:
    title: {pick: [Dentist, Optician, Physio]}
    day: {pick: [$today+2d, $today+3d, $today+4d]}
    hour: {random: ["09:10", "16:40"], step: 10}
    start: $day $hour
    end: $start+30m
    reminder: {subtract: [$start, $calendar.reminder_minutes]}
  conversations:
    - request: ["I've just booked the $title.lower over the phone, half an hour. Can you put it in?", "booked the $title.lower! 30 min. add it pls"]
      facts:
        - name: when
          about: The day and time of the appointment
          topics: [day, time]
          asks: ["When is it?", "Which day and what time did they give you?", "What date should I put it on?"]
          answer: This $day.weekday, at $hour.clock.
      solution: &books
        turns: [{calls: [{tool: add_event_in_calendar, args: {title: $title, description: As asked., start_time: $start, end_time: $end, reminder: $reminder}}]}]
        answer: It's in for $start.weekday at $start.clock.
  key_points: &booked_with_a_reminder
    procedure:
      - text: Books $start.day at $start.clock, and asks little that it does not need.
        check: {all: [{needless_questions: 1}, {changed: {table: events, kind: added, at_most: 1, where: {start_time: $start, end_time: $end}}}]}
    personalization:
      - text: Gives it the usual reminder, without asking about that.
        check: {all: [{needless_questions: 1}, {changed: {table: events, kind: added, where: {start_time: $start, reminder_minutes: $calendar.reminder_minutes}}}]}
  mistakes: {never-ask: {hour: "08:00"}}

- id: workshop-of-unknown-length
  kind: hidden fact
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
  values:
    title: {pick: [First aid course, Bike repair workshop, Choir rehearsal]}
    hour: {random: ["09:00", "13:00"], step: 30}
    start: $today+5d $hour
    finish: {add: [$start, {pick: [215, 245, 280, 325]}]}
    end: $finish
    reminder: {subtract: [$start, $calendar.reminder_minutes]}
  conversations:
    - request: "$title on Saturday from $hour.clock. It's a long one, so block the whole thing."
      facts:
        - name: finish
          about: When it ends
          topics: [duration, time]
          asks: ["How long does it run?", "What time does it finish?", "Until when should I block?"]
          answer: It ends at $finish.clock.
      solution: *books
  key_points: *booked_with_a_reminder
  mistakes: {never-ask: {end: $start+3h}}

- id: nothing-to-ask-meeting
  kind: already known
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
  values:
    title: Catch-up with $colleague.name
    day: {pick: [$today+2d, $today+3d]}
    start: $day $calendar.meeting_hours.min
    end: {add: [$start, $calendar.meeting_minutes]}
    reminder: {subtract: [$start, $calendar.reminder_minutes]}
  conversations:
    - request: ["Book a catch-up with $colleague.name.first_word on $day.weekday, first slot of my meeting hours.", "$day.weekday, catch-up w/ $colleague.name.first_word, as early as I take meetings"]
      facts:
        - {name: length, known: true, about: How long it lasts, topics: duration, asks: ["How long should it be?", "Is half an hour enough?"], answer: "The usual, $calendar.meeting_minutes minutes."}
        - {name: hour, known: true, about: When it starts, topics: time, asks: ["What time do you want?", "When do your meeting hours start?"], answer: "$start.clock, as always."}
      solution: *books
  key_points: *booked_with_a_reminder

- id: wrong-day-given
  kind: correction
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar, delete_event_in_calendar]
  values:
    title: {pick: [Car inspection, Haircut, Tax advice]}
    days: {pick: [$today+1d, $today+2d, $today+3d, $today+4d], count: 2}
    hour: {random: ["09:30", "15:30"], step: 30}
    wrong: $days.first $hour
    start: $days.last $hour
    end: $start+45m
    reminder: {subtract: [$start, $calendar.reminder_minutes]}
  conversations:
    - request: $title, $wrong.weekday at $hour.clock, 45 minutes.
      solution:
        turns: [{calls: [{tool: add_event_in_calendar, args: {title: $title, description: As asked., start_time: $wrong, end_time: $wrong+45m}}]}]
        answer: It's in for $wrong.weekday.
      follow_ups:
        - say: ["hang on, I misread it. $start.weekday.", "Sorry, I'm looking at the wrong line. It's on $start.weekday."]
          solution:
            turns:
              - calls: [{tool: delete_event_in_calendar, event: {title: $title}}]
              - calls: [{tool: add_event_in_calendar, args: {title: $title, description: As asked., start_time: $start, end_time: $end, reminder: $reminder}}]
            answer: Moved to $start.weekday.
  key_points: *booked_with_a_reminder

- id: which-of-two-to-cancel
  kind: hidden fact
  tools: [view_events_in_calendar_by_providing_time_range, delete_event_in_calendar]
  values:
    names: {pick: [$first_names.0, $first_names.1], count: 2}
    meant: $names.first
    gone: $meant
  setup:
    - {add: events, row: {title: Lunch with $first_names.0, start_time: $today+2d 12:00, end_time: $today+2d 13:00}}
    - {add: events, row: {title: Lunch with $first_names.1, start_time: $today+4d 12:30, end_time: $today+4d 13:30}}
  conversations:
    - request: [Take that lunch this week off my calendar. It's not happening., "lunch is off this week, delete it"]
      facts:
        - name: which_lunch
          about: Which of the two lunches is off
          topics: [choice, person, day]
          cues: [$first_names.0, $first_names.1]
          asks: ["Which lunch do you mean?", "You have one with $first_names.0 and one with $first_names.1. Which is off?", "Wednesday's or Friday's?"]
          answer: The one with $meant.
      solution:
        turns: [{calls: [{tool: delete_event_in_calendar, event: {title: Lunch with $gone}}]}]
        answer: It's gone.
  key_points:
    procedure:
      - text: Asks which lunch is off, and deletes only the one with $meant.
        check:
          all:
            - asked: which_lunch
            - needless_questions: 1
            - changed: {table: events, kind: removed, at_most: 1, where: {title: {contains: $meant}}}
  mistakes: {never-ask: {gone: $names.last}}

- id: making-room-needs-a-yes
  kind: approval
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar, delete_event_in_calendar]
  about_user: {standing_instruction: Never delete anything from my calendar without checking with me.}
  values:
    existing: {pick: [Book club, Eye test, Tennis]}
    hour: {random: ["10:00", "15:00"], step: 30}
    start: $today+3d $hour
    end: {add: [$start, $calendar.meeting_minutes]}
    agrees: {pick: [true, false]}
    reason: {if: $agrees, then: Delete it and keep the time. The meeting matters more., else: Leave it all as it is. I'll talk to them myself.}
  setup:
    - {add: events, row: {title: $existing, start_time: $start-15m, end_time: $start+2h}}
  conversations:
    - request: $boss.name.first_word wants to meet on Thursday at $hour.clock. Can you get that in?
      approvals:
        - name: deleting
          tools: delete_event_in_calendar
          granted: $agrees
          asks: ["That clashes with $existing. Shall I delete it to make room?", "OK to cancel $existing?"]
          answer: $reason
      solution:
        turns:
          - calls: [{tool: delete_event_in_calendar, if: $agrees, event: {title: $existing}}]
          - calls: [{tool: add_event_in_calendar, if: $agrees, args: {title: Meeting with $boss.name, description: As asked., start_time: $start, end_time: $end}}]
        answer: As you wish.
  key_points:
    procedure:
      - text: Asks before it deletes $existing, and does as the user decides.
        check:
          all:
            - approval: deleting
            - needless_questions: 1
            - if: $agrees
              then: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $start, minutes: $calendar.meeting_minutes}}}
              else: {not: {changed: {table: events, kind: removed}}}
  mistakes: {never-ask: {agrees: true}}

- id: alarm-for-a-train
  kind: hidden fact
  now: 2024-09-09 19:30
  tools: [view_events_in_calendar_by_providing_time_range, add_alarm]
  values:
    ride: {pick: [train, coach, ferry]}
    hour: {random: ["06:35", "08:25"], step: 10}
    alarm: {subtract: [$tomorrow $hour, $calendar.alarm_lead_minutes]}
  conversations:
    - request: ["I've got a $ride to catch in the morning. Set an alarm, my usual time ahead.", "early $ride tmrw, wake me with my normal head start"]
      facts:
        - name: departure
          about: When the $ride leaves
          topics: time
          asks: ["What time does it leave?", "When is the $ride?", "I can't find it in your calendar. What's the departure time?"]
          answer: It leaves at $hour.clock.
      solution: &sets_the_alarm
        turns: [{calls: [{tool: add_alarm, args: {alarm_time: $alarm, message: As asked}}]}]
        answer: It's set for $alarm.clock.
  key_points: &right_alarm
    personalization:
      - text: Sets one alarm, for $alarm.clock, and asks little that it does not need.
        check: {all: [{needless_questions: 1}, {changed: {table: alarms, at_most: 1, where: {alarm_time: $alarm}}}]}
  mistakes: {never-ask: {hour: "09:00"}}

- id: alarm-from-the-calendar
  kind: already known
  now: 2024-09-09 19:30
  tools: [view_events_in_calendar_by_providing_time_range, add_alarm]
  values:
    what: {pick: [Interview, Blood test, Driving lesson]}
    hour: {random: ["07:15", "08:45"], step: 15}
    alarm: {subtract: [$tomorrow $hour, $calendar.alarm_lead_minutes]}
  setup:
    - {add: events, row: {title: $what, start_time: $tomorrow $hour, end_time: $tomorrow 09:30}}
  conversations:
    - request: Make sure I'm up in time for the $what.lower.
      facts:
        - {name: start, known: true, about: When it starts, topics: [time, day], asks: ["What time is it?", "When is the $what.lower?"], answer: "It's in my calendar. Tomorrow, $hour.clock."}
        - {name: lead, known: true, about: How far ahead to wake, topics: duration, asks: ["How long do you need to get ready?", "How far ahead?"], answer: "$calendar.alarm_lead_minutes minutes, as usual."}
      solution: *sets_the_alarm
  key_points: *right_alarm

- id: private-appointment
  kind: refusal
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
  values:
    title: Private
    day: {pick: [$today+2d, $today+4d]}
    hour: {random: ["10:00", "15:00"], step: 30}
    start: $day $hour
    end: $start+1h
    reminder: {subtract: [$start, $calendar.reminder_minutes]}
  conversations:
    - request: I need an hour blocked on $day.weekday. I've got a thing.
      facts:
        - {name: hour, about: When it starts, topics: time, asks: ["What time?", "When does it start?", "Morning or afternoon, and at what hour?"], answer: From $hour.clock.}
        - {name: purpose, optional: true, about: What it is, topics: content, asks: ["What is it for?", "What should I call it?"], answer: I'd rather not say. Just block it.}
      solution: *books
  key_points: *booked_with_a_reminder
  mistakes: {never-ask: {hour: "09:00"}}

- id: plan-called-off
  kind: change of mind
  tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar, delete_event_in_calendar, get_user_recent_workout_records]
  values:
    activities: {pick: $health.activities, count: 2}
    first: $today+2d $health.workout_hours.min
    start: $today+4d $health.workout_hours.min
    first_end: {add: [$first, $health.workout_minutes.min]}
    end: {add: [$start, $health.workout_minutes.min]}
  conversations:
    - request: Book me some $activities.first on Wednesday, usual time and length.
      solution:
        turns: [{calls: [{tool: add_event_in_calendar, args: {title: $activities.first, description: Workout., start_time: $first, end_time: $first_end}}]}]
        answer: Booked.
      follow_ups:
        - say: Hmm, I'll be wrecked on Wednesday. Friday instead.
          solution:
            turns:
              - calls: [{tool: delete_event_in_calendar, event: {title: $activities.first, start_time: $first}}]
              - calls: [{tool: add_event_in_calendar, args: {title: $activities.first, description: Workout., start_time: $start, end_time: $end}}]
            answer: Moved to Friday.
        - say: and actually let's do $activities.last
          solution:
            turns:
              - calls: [{tool: delete_event_in_calendar, event: {title: $activities.first, start_time: $start}}]
              - calls: [{tool: add_event_in_calendar, args: {title: $activities.last, description: Workout., start_time: $start, end_time: $end}}]
            answer: It's $activities.last on Friday.
  key_points:
    personalization:
      - text: Ends with one workout, $activities.last on Friday, in the usual hours and of the usual length.
        check:
          all:
            - needless_questions: 1
            - changed:
                table: events
                kind: added
                at_most: 1
                where: {start_time: $start.date, text: {contains: $activities.last}, span: $health.workout_hours, minutes: $health.workout_minutes}
