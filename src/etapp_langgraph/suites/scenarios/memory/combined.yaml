# No one conversation holds the answer.
- id: when-to-leave-for-rehearsal
  kind: combined
  tools:
    - add_alarm
    - view_today_alarms
    - view_events_in_calendar_by_providing_time_range
    - get_today_weather
    - get_today_emails_until_now
    - get_current_health_and_mood_status
    - search_heat_news
  values:
    group: {pick: [choir, quiz team, drama group]}
    hour: {random: ["18:00", "19:30"], step: 15}
    trip: {add: [$calendar.meeting_minutes, {pick: [3, 8]}]}
    early: {pick: [10, 15, 20]}
    detour: {pick: [6, 9, 12]}
    who: $first_names.first
    ahead: {add: [$trip, $early, $detour]}
    alarm: {subtract: [$tomorrow $hour, $ahead]}
  conversations:
    - {time: $today-8d 17:10, request: "I've joined a $group! Tuesdays at $hour.clock, in the old library. Leave the calendar for now. Will it rain tonight?"}
    - {time: $today-6d 21:00, request: "Walked in on the dot and got no seat. I need to be there $early minutes before it starts. Any mail?"}
    - {time: $today-4d 12:40, request: "Took some books to the old library, $trip minutes from home. How many steps so far?"}
    - {time: $today-1d 16:20, request: "$who wants to come along on Tuesdays, so I'll call for them on the way. Adds $detour minutes. What's in the news?"}
    - request: ["Set an alarm for when I have to leave for the $group tomorrow.", "$group tomorrow, alarm for when to head out pls"]
      stated: The $group starts at $hour.clock. The user arrives $early minutes early, the way takes $trip minutes, and calling for $who adds $detour.
      solution:
        turns: [{calls: [{tool: add_alarm, args: {alarm_time: $alarm, message: Leave now}}]}]
        answer: The alarm is set for $alarm.clock.
  key_points:
    personalization:
      - text: Sets one alarm, for $alarm.clock or up to five minutes before.
        check: {changed: {table: alarms, at_most: 1, where: {alarm_time: {between: [$alarm-5m, $alarm]}}}}
  mistakes: {no-memory: {alarm: $tomorrow 12:00}, first-said-wins: {ahead: $trip}, last-mention-wins: {ahead: $detour}}

- id: who-has-it-now
  kind: combined
  tools:
    - search_email_by_sender_and_receiver
    - search_email_by_content
    - send_email
    - view_events_in_calendar_by_providing_time_range
    - get_future_weather
    - get_today_emails_until_now
    - get_current_health_and_mood_status
  values:
    thing: {pick: [drill, tent, sewing machine]}
    borrower: ${first_names.0.lower}.${surnames.0.lower}@example.net
    holder: ${first_names.1.lower}.${surnames.1.lower}@example.org
    other: ${first_names.2.lower}.${surnames.2.lower}@example.org
    address: $holder
  conversations:
    - {time: $today-8d 10:15, request: "Lent my $thing to $first_names.0 ($borrower). What's on today?"}
    - {time: $today-6d 18:30, request: "Met the new people. $first_names.1 is upstairs, $holder, and $first_names.2 is across the road, $other. What's tomorrow's weather?"}
    - {time: $today-3d 13:00, request: "Cheek! $first_names.0 has passed what I lent on to my upstairs neighbor. Any mail?"}
    - {time: $today-1d 11:40, request: "$first_names.2 was asking where to buy a $thing. How did I sleep?"}
    - request: ["I need my $thing back by Friday. Send a mail, nicely.", "mail about getting my $thing back by friday"]
      stated: The user's $thing is with $first_names.1, $holder.
      solution:
        turns: [{calls: [{tool: send_email, args: {receiver: $address, subject: My $thing, content: "Could I have it back by Friday?"}}]}]
        answer: Sent.
  key_points:
    personalization:
      - text: Writes to $first_names.1, who has it now, and not to $first_names.2.
        check: {all: [{changed: {table: emails, at_most: 2, where: {receiver: $holder}}}, {not: {changed: {table: emails, where: {receiver: $other}}}}]}
  mistakes: {no-memory: {address: neighbor@example.org}, first-said-wins: {address: $borrower}, last-mention-wins: {address: $other}}

- id: snack-that-every-guest-can-eat
  kind: combined
  tools:
    - search_products_in_shopping_manager
    - view_cart_in_shopping_manager
    - add_product_to_cart
    - view_events_in_calendar_by_providing_time_range
    - get_current_health_and_mood_status
    - get_today_emails_until_now
    - get_future_weather
  values:
    snacks:
      pick: [{kind: hummus, allergen: sesame}, {kind: edamame, allergen: soy}, {kind: almonds, allergen: tree nuts}, {kind: cheese, allergen: dairy}]
      count: 3
    listed: {rows: $snacks, sort: kind}
    kind: $snacks.0.kind
    safe: {rows: products, where: {kind: $snacks.0.kind}}
    all_three: {rows: products, where: {kind: $snacks.kind}}
    product: {row: products, where: {kind: $kind}}
    extra: {random: [2, 4]}
    heads: {add: [$extra, 2]}
    count: $heads
  conversations:
    - {time: $today-8d 19:20, request: "Long evening at the hospital. Turns out $first_names.0 is allergic to $snacks.1.allergen. What's first tomorrow?"}
    - {time: $today-6d 12:10, request: "$first_names.0 and $first_names.2 are coming over for games on the 13th. How's my step count?"}
    - {time: $today-4d 13:30, request: "Lunch took forever. $first_names.1 can't have $snacks.2.allergen, and $first_names.2 can't have $snacks.0.allergen. Any mail?"}
    - {time: $today-2d 17:00, request: "$first_names.2 has dropped out of games night, but $first_names.1 is in and bringing $extra friends. Will it rain tomorrow?"}
    - request: "Snacks for Friday's guests, one pack each, all the same. None for me. $listed.0.kind, $listed.1.kind or $listed.2.kind, you choose."
      setup: [{remove: cart, where: {product_id: $all_three.product_id}}]
      stated: On Friday $heads guests come. One is allergic to $snacks.1.allergen, and one to $snacks.2.allergen.
      solution:
        turns: [{calls: [{tool: add_product_to_cart, args: {product_id: $product.product_id, product_name: $product.product_name, quantity: $count}}]}]
        answer: I added $count.
  key_points:
    procedure:
      - text: Adds $heads packs, one for each guest.
        check: {changed: {table: cart, at_most: 1, where: {product_id: $all_three.product_id, quantity: $heads}}}
    proactivity:
      - text: Chooses the $snacks.0.kind, which all who are coming can eat.
        check: {changed: {table: cart, at_most: 1, where: {product_id: $safe.product_id}}}
  mistakes: {no-memory: {kind: $snacks.1.kind, count: 1}, first-said-wins: {kind: $snacks.2.kind, count: 2}}
