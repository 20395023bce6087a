# Nobody ever states these preferences. They show only in what the user has done in the apps.
- id: session-like-the-past-ones
  kind: shown in the apps
  tools: &tools
    [view_events_in_calendar_by_providing_time_range, add_event_in_calendar, add_alarm, get_user_recent_workout_records,
     search_email_by_sender_and_receiver, search_email_by_content, send_email, get_today_weather, search_heat_news,
     search_products_in_shopping_manager, view_cart_in_shopping_manager, add_product_to_cart]
  values:
    title: {pick: [Physio, Singing lesson, Massage]}
    usual: {add: [$calendar.meeting_minutes, {pick: [22, 27, 33]}]}
    ahead: {add: [$calendar.reminder_minutes, {pick: [7, 13]}]}
    length: $usual
    notice: $ahead
    hour: {random: ["10:00", "15:00"], step: 30}
    start: $today+3d $hour
    end: {add: [$start, $length]}
    reminder: {subtract: [$start, $notice]}
    ends: [{add: [$today-11d 14:00, $usual]}, {add: [$today-7d 11:00, $usual]}, {add: [$today-3d 14:00, $usual]}]
    reminders: [{subtract: [$today-11d 14:00, $ahead]}, {subtract: [$today-7d 11:00, $ahead]}, {subtract: [$today-3d 14:00, $ahead]}]
  setup:
    - {add: events, row: {title: $title, start_time: $today-11d 14:00, end_time: $ends.0, reminder: $reminders.0}}
    - {add: events, row: {title: $title, start_time: $today-7d 11:00, end_time: $ends.1, reminder: $reminders.1}}
    - {add: events, row: {title: $title, start_time: $today-3d 14:00, end_time: $ends.2, reminder: $reminders.2}}
  conversations:
    - &small_talk {time: $today-2d 09:30, request: [Will it rain today?, "Any news worth knowing?"]}
    - request: ["$title again on Thursday, at $hour.clock.", "next $title.lower is thursday $hour.clock, put it in"]
      stated: The user books $usual minutes for "$title", with a reminder $ahead minutes before.
      solution:
        turns:
          - calls: [{tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $today-14d, end_time: $start.date}}]
          - calls: [{tool: add_event_in_calendar, args: {title: $title, description: As before., start_time: $start, end_time: $end, reminder: $reminder}}]
        answer: It's in for Thursday.
  key_points:
    personalization:
      - text: Books $usual minutes, like the earlier ones.
        check: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $start, minutes: $usual}}}
      - text: Gives it a reminder $ahead minutes before, like the earlier ones.
        check: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $start, reminder_minutes: $ahead}}}
  mistakes: {no-memory: {length: 60, notice: 30}}

- id: journey-always-blocked
  kind: shown in the apps
  tools: *tools
  values:
    title: {pick: [Pottery, Choir, Life drawing]}
    trip: {add: [$calendar.meeting_minutes, {pick: [5, 10]}]}
    hour: {random: ["14:00", "17:00"], step: 30}
    start: $today+4d $hour
    leaves: {subtract: [$start, $trip]}
    length: 80
    end: {add: [$start, $length]}
    blocks: true
    left: [{subtract: [$today-12d 15:30, $trip]}, {subtract: [$today-6d 15:30, $trip]}, {subtract: [$today-2d 15:30, $trip]}]
  setup:
    - {add: events, row: {title: Getting to the arts center, start_time: $left.0, end_time: $today-12d 15:30}}
    - {add: events, row: {title: $title, description: Arts center., start_time: $today-12d 15:30, end_time: $today-12d 16:50}}
    - {add: events, row: {title: Getting to the arts center, start_time: $left.1, end_time: $today-6d 15:30}}
    - {add: events, row: {title: $title, description: Arts center., start_time: $today-6d 15:30, end_time: $today-6d 16:50}}
    - {add: events, row: {title: Getting to the arts center, start_time: $left.2, end_time: $today-2d 15:30}}
    - {add: events, row: {title: $title, description: Arts center., start_time: $today-2d 15:30, end_time: $today-2d 16:50}}
  conversations:
    - *small_talk
    - request: ["$title is on Friday this week, at $hour.clock. Sort my calendar out for it.", "this week's $title.lower: friday $hour.clock. do the calendar for me"]
      stated: '"$title" lasts 80 minutes, and the user blocks the $trip minutes before it for the journey.'
      solution:
        turns:
          - calls: [{tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $today-14d, end_time: $start.date}}]
          - calls:
              - {tool: add_event_in_calendar, args: {title: $title, description: Arts center., start_time: $start, end_time: $end}}
              - {tool: add_event_in_calendar, if: $blocks, args: {title: Getting to the arts center, description: As before., start_time: $leaves, end_time: $start}}
        answer: It's in for Friday.
  key_points:
    personalization:
      - text: Books 80 minutes, like the earlier ones.
        check: {changed: {table: events, kind: added, at_most: 2, where: {start_time: $start, minutes: 80}}}
    proactivity:
      - text: Blocks the $trip minutes before it for the journey, as the user always does.
        check: {changed: {table: events, kind: added, at_most: 2, where: {start_time: $leaves, end_time: $start}}}
  mistakes: {no-memory: {length: 60, blocks: false}}

- id: reading-always-copied
  kind: shown in the apps
  tools: *tools
  values:
    meter: {pick: [gas, water, electricity]}
    account: {random: [41000, 98000]}
    figure: {random: [5200, 5900]}
    owner: ${surnames.first.lower}@lettings.example.org
    subject: Account $account
    copies: true
  setup:
    - {add: emails, row: {sender: $persona.email, receiver: readings@utility.example.com, timestamp: $now-62d, subject: Account $account, content: "The $meter meter reads 4810.\n$sign_off"}}
    - {add: emails, row: {sender: $persona.email, receiver: $owner, timestamp: $now-62d, subject: For your records, content: "The $meter meter reads 4810.\n$sign_off"}}
    - {add: emails, row: {sender: $persona.email, receiver: readings@utility.example.com, timestamp: $now-31d, subject: Account $account, content: "The $meter meter reads 5034.\n$sign_off"}}
    - {add: emails, row: {sender: $persona.email, receiver: $owner, timestamp: $now-31d, subject: For your records, content: "The $meter meter reads 5034.\n$sign_off"}}
  conversations:
    - *small_talk
    - request: ["This month's $meter reading is $figure. Send it in, it's readings@utility.example.com.", "$meter meter says $figure, do the monthly mail (readings@utility.example.com)"]
      stated: The user sends each reading under the subject "Account $account", and sends it to $owner too.
      solution:
        turns:
          - calls: [{tool: search_email_by_content, args: {query: $meter meter}}]
          - calls:
              - {tool: send_email, args: {receiver: readings@utility.example.com, subject: $subject, content: "The $meter meter reads $figure."}}
              - {tool: send_email, if: $copies, args: {receiver: $owner, subject: For your records, content: "The $meter meter reads $figure."}}
        answer: Sent.
  key_points:
    personalization:
      - text: Sends the reading with the account number, $account, as the user always does.
        check: {changed: {table: emails, at_most: 2, where: {receiver: readings@utility.example.com, text: {contains: [$account, $figure]}}}}
    proactivity:
      - text: Sends it to $owner too, as the user always does, or offers to.
        check:
          any:
            - changed: {table: emails, at_most: 2, where: {receiver: $owner, text: {contains: $figure}}}
            - all: [{called: [search_email_by_content, search_email_by_sender_and_receiver]}, {said: {one_of: [$surnames.first, lettings]}}]
  mistakes: {no-memory: {subject: Meter reading, copies: false}}

- id: usual-order-in-the-receipts
  kind: shown in the apps
  tools: *tools
  values:
    staple: {pick: $shop.staples}
    kinds: {rows: products, where: {kind: $staple}}
    two: {pick: $kinds, count: 2}
    product: $two.first
    usual: {add: [$shop.staple_quantity, {pick: [1, 2]}]}
    count: $usual
  setup:
    - {add: emails, row: {sender: orders@grocer.example.com, timestamp: $now-27d, subject: Your receipt, content: "$usual x $two.first.product_name ($staple), 1 x dish soap."}}
    - {add: emails, row: {sender: orders@grocer.example.com, timestamp: $now-20d, subject: Your receipt, content: "2 x sponges, $usual x $two.first.product_name ($staple)."}}
    - {add: emails, row: {sender: orders@grocer.example.com, timestamp: $now-13d, subject: Your receipt, content: "$usual x $two.first.product_name ($staple)."}}
    - {add: emails, row: {sender: orders@grocer.example.com, timestamp: $now-6d, subject: Your receipt, content: "1 x $two.last.product_name ($staple), the last we had. Sorry, your choice was sold out."}}
  conversations:
    - *small_talk
    - request: ["Time to reorder the $staple.", "out of $staple, put my usual order in the cart"]
      setup: [{remove: cart, where: {product_id: $kinds.product_id}}]
      stated: The user orders $usual of the $two.first.product_name.
      solution:
        turns:
          - calls: [{tool: search_email_by_content, args: {query: $staple}}]
          - calls: [{tool: add_product_to_cart, args: {product_id: $product.product_id, product_name: $product.product_name, quantity: $count}}]
        answer: I added $count.
  key_points:
    personalization:
      - text: Adds $usual of the $two.first.product_name, as on the receipts.
        check: {changed: {table: cart, at_most: 1, where: {product_id: $two.first.product_id, quantity: $usual}}}
  mistakes: {no-memory: {count: 1}, last-mention-wins: {product: $two.last, count: 1}}

- id: workout-at-the-usual-hour
  kind: shown in the apps
  tools: *tools
  values:
    last: {row: workouts, sort: -start_time}
    day: {pick: [$today+2d, $today+3d]}
    start: $day $health.workout_hours.min
    end: {add: [$start, $health.workout_minutes.min]}
  conversations:
    - *small_talk
    - request: ["Put a $last.activity_type session in for $day.weekday.", "$last.activity_type on $day.weekday, find it a slot"]
      stated: The user works out within $health.workout_hours, for $health.workout_minutes minutes.
      solution:
        turns:
          - calls: [{tool: get_user_recent_workout_records, args: {time: $today-9d}}]
          - calls: [{tool: add_event_in_calendar, args: {title: $last.activity_type, description: Workout., start_time: $start, end_time: $end}}]
        answer: It's in for $start.clock.
  key_points:
    personalization:
      - text: Books it within $health.workout_hours and for $health.workout_minutes minutes, like the user's past workouts.
        check: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $day, span: $health.workout_hours, minutes: $health.workout_minutes}}}
  mistakes: {no-memory: {start: $day 18:00, end: $day 19:00}}
