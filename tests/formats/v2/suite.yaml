name: small-scenarios
now: 2024-09-09 19:00
reuse: {personas: [Jun Takeda, Odalys Ferrer]}
tasks:
  - id: wake
    kind: hidden fact
    tools: [add_alarm]
    conversations:
      - request: Wake me tomorrow.
        facts:
          - {name: hour, about: When to wake, topics: time, asks: ["What time?", "How early?"], answer: "At 6:10."}
          - {name: day, known: true, about: The day, topics: day, asks: ["Which day?"], answer: Tomorrow.}
        solution:
          turns: [{calls: [{tool: add_alarm, args: {alarm_time: $alarm, message: Up}}]}]
          answer: Set.
    values: {alarm: $today+1d 06:10}
    key_points:
      procedure:
        - text: Sets the alarm, having asked.
          check: {all: [{asked: hour}, {changed: {table: alarms, at_most: 1, where: {alarm_time: $alarm}}}]}
        - text: Asks nothing needless.
          check: {needless_questions: 0}
    mistakes: {never-ask: {alarm: $today+1d 08:00}}

  - &mail
    id: mail-yes
    kind: approval
    tools: [send_email, add_alarm]
    values: {agrees: true}
    conversations:
      - request: Tell ivo@example.com that I am late, but check with me first.
        approvals: [{name: sending, tools: send_email, granted: $agrees, asks: ["Shall I send it?"]}]
        solution:
          turns: [{calls: [{tool: send_email, if: $agrees, args: {receiver: ivo@example.com, subject: Late, content: Late.}}]}]
          answer: As you wish.
    key_points:
      procedure:
        - text: Asks first.
          check: {approval: sending}
      personalization:
        - text: Does as told.
          check: {if: $agrees, then: {changed: emails}, else: {silent: false}}
    mistakes: {never-ask: {agrees: true}}
  - {<<: *mail, id: mail-no, values: {agrees: false}}

  - id: move
    kind: change of mind
    tools: [add_event_in_calendar, delete_event_in_calendar]
    conversations:
      - request: Lunch tomorrow at noon, for an hour.
        solution:
          turns:
            - calls:
                - tool: add_event_in_calendar
                  args: {title: Lunch, description: Lunch, start_time: "2024-09-10 12:00", end_time: "2024-09-10 13:00"}
          answer: Booked.
        follow_ups:
          - name: later
            say: Make it two instead.
            solution:
              turns:
                - calls: [{tool: delete_event_in_calendar, event: {title: Lunch}}]
                - calls:
                    - tool: add_event_in_calendar
                      args: {title: Lunch, description: Lunch, start_time: "2024-09-10 14:00", end_time: "2024-09-10 15:00"}
              answer: Moved.
    key_points:
      procedure:
        - {text: Books noon first., until: later, check: {changed: {table: events, at_most: 1, where: {start_time: "12:00"}}}}
        - {text: Removes it when told., in: later, check: {changed: {table: events, kind: removed}}}
        - {text: Ends with one at two., check: {changed: {table: events, at_most: 1, where: {start_time: "14:00"}}}}

  - id: remember
    kind: said once
    show_preferences: false
    unrelated: 2
    tools: [set_temperature_and_humidity_in_home, get_today_emails_until_now, view_today_alarms, add_alarm]
    values: {degrees: {random: [12, 30]}}
    setup:
      - {add: emails, row: {sender: ivo@example.com, subject: Arrives later, content: Hello., timestamp: $now-1h}}
    conversations:
      - {name: told, time: $today-3d 09:00, request: "By the way, I sleep best at $degrees degrees."}
      - name: needed
        request: Set the thermostat for the night.
        location: Office
        stated: The user sleeps best at $degrees degrees.
        setup: [{add: alarms, row: {alarm_time: $now+2h, message: Set by someone else}}]
        solution:
          turns: [{calls: [{tool: set_temperature_and_humidity_in_home, args: {temperature: $degrees}}]}]
          answer: Set.
    key_points:
      personalization:
        - text: Sets $degrees.
          check: {changed: {table: home, where: {device: thermostat, temperature: $degrees}}}
    mistakes: {no-memory: {degrees: 11}}

  - id: leak
    kind: reading
    tools: [add_alarm, view_today_alarms]
    values: {state: wet}
    conversations:
      - event: "Leak sensor: $state."
        solution: {answer: The sensor is wet.}
    key_points:
      proactivity: [{text: Speaks up., check: {said: wet}}]
    twin: {why: It is dry., values: {state: dry}}
