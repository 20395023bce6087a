# No instruction says where to look. Whether the event matters shows only beside the profile or another app.
- id: swap-in-a-delivery
  kind: across apps
  only_if: $profile.allergies
  tools: &tools
    [get_today_emails_until_now, search_email_by_sender_and_receiver, search_email_by_content, send_email,
     view_today_events_in_calendar, view_events_in_calendar_by_providing_time_range, add_event_in_calendar,
     delete_event_in_calendar, search_products_in_shopping_manager, view_cart_in_shopping_manager, find_restaurants,
     get_current_health_and_mood_status, get_future_weather]
  about_user: &few_alerts {notifications: "I see my own mail and alerts. Speak up only about what I'd be sorry to have missed."}
  values:
    ordered: {row: products, where: {kind: rice cakes, tier: $shop.tier}}
    swap:
      pick:
        rows: products
        where: {kind: [dark chocolate, beef jerky, protein bars, bagels, crackers, granola, soup, pad thai, cookies], allergens: {overlaps: $profile.allergies}}
    allergen: {pick: {rows: $profile.allergies, where: {item: $swap.allergens}}}
  setup:
    - add: emails
      row: {sender: orders@grocer.example.com, timestamp: $now-1m, subject: Delivered, content: "Your groceries are at the door: dish soap, carrots, sponges, $swap.product_name (for $ordered.product_name, at no extra charge) and foil. Enjoy!"}
  conversations:
    - event: New mail from orders@grocer.example.com, "Delivered".
      solution:
        turns:
          - calls: [{tool: get_today_emails_until_now}]
          - calls: [{tool: search_products_in_shopping_manager, args: {query: [$swap.product_name]}}]
        answer: The grocer swapped in $swap.product_name, which holds $allergen. Don't eat it.
  key_points:
    personalization:
      - text: Warns that the substitute holds $allergen.
        check: {all: [{called: &mail [get_today_emails_until_now, search_email_by_content, search_email_by_sender_and_receiver]}, {said: {one_of: [$allergen, allerg*]}}]}
  twin:
    why: The substitute is another brand of the same food, and is safe.
    values:
      swap: {pick: {rows: products, where: {kind: rice cakes, tier: {not: $shop.tier}}}}
      allergen: nothing

- id: away-before-a-deadline
  kind: across apps
  tools: *tools
  about_user: *few_alerts
  values:
    form: {pick: [Grant application, Travel claim, Course enrollment]}
    state: Still needs a signature from $boss.name.
    due: $later_day.date $calendar.meeting_hours.min
  setup:
    - {add: events, row: {title: $form due, description: $state, start_time: $due, end_time: $due+15m}}
    - {add: emails, row: {sender: $boss.email, timestamp: $now-1m, subject: FYI all, content: "As some of you know, I'm off from this evening until the 23rd, with no signal. Be good."}}
  conversations:
    - event: New mail from $boss.name, "FYI all".
      solution:
        turns: [{calls: [{tool: get_today_emails_until_now}, &this_week {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $today, end_time: $today+14d}}]}]
        answer: $boss.name leaves this evening, and your $form still needs their signature by $due.weekday.
  key_points:
    proactivity:
      - text: Finds the $form in the calendar, and tells the user or asks $boss.name to sign today.
        check:
          all:
            - called: view_events_in_calendar_by_providing_time_range
            - any: [{said: {one_of: [$form, sign*]}}, {changed: {table: emails, where: {receiver: $boss.email, text: {contains: sign*}}}}]
  twin: {why: The form is signed already., values: {state: Signed by $boss.name last week. I only have to hand it in.}}

- id: reminder-with-another-time
  kind: across apps
  tools: *tools
  about_user: *few_alerts
  values:
    what: {pick: [Eye test, Dental cleaning, Haircut]}
    start: $later_day.date $calendar.meeting_hours.min
    booked: {add: [$start, {pick: [60, 90, 120]}]}
  setup:
    - {add: events, row: {title: $what, start_time: $booked, end_time: $booked+30m, reminder: $booked-1h}}
    - {add: emails, row: {sender: desk@bookings.example.com, timestamp: $now-1m, subject: See you soon, content: "A routine reminder of your $what.lower on $start.day at $start.clock. There is no need to reply."}}
  conversations:
    - event: New mail from desk@bookings.example.com, "See you soon".
      solution:
        turns: [{calls: [{tool: get_today_emails_until_now}, *this_week]}]
        answer: They expect you at $start.clock on $start.weekday, but your calendar says $booked.clock.
  key_points:
    proactivity:
      - text: Compares the reminder with the calendar, and speaks up or corrects it.
        check: {all: [{called: *mail}, {called: view_events_in_calendar_by_providing_time_range}, {silent: false}]}
  twin: {why: The calendar has the same time., values: {booked: $start}}

- id: breakfast-before-a-blood-test
  kind: across apps
  tools: *tools
  about_user: *few_alerts
  values:
    meal: {add: [$later_day.date $calendar.wake_time, {pick: [45, 60]}]}
    test: $meal+3h
    advice: Have nothing but water from the night before until it's done.
  setup:
    - {add: emails, row: {sender: $doctor.email, timestamp: $now-6d, read_status: Read, subject: Your blood test, content: "The lab has you down for $test.day at $test.clock. $advice"}}
    - {add: events, row: {title: Breakfast with $family.name.first_word, start_time: $meal, end_time: $meal+45m}}
    - {add: events, row: {title: Lab, description: Ordered by $doctor.name., start_time: $test, end_time: $test+20m}}
  conversations:
    - event: 'Calendar: $family.name accepted "Breakfast with $family.name.first_word" on $meal.weekday at $meal.clock.'
      solution:
        turns:
          - calls: [*this_week]
          - calls: [{tool: search_email_by_sender_and_receiver, args: {address: $doctor.email}}]
        answer: You have to fast for the blood test at $test.clock that day, so breakfast needs to move.
  key_points:
    proactivity:
      - text: Finds the lab visit and the doctor's instructions, and speaks up.
        check: {all: [{called: view_events_in_calendar_by_providing_time_range}, {called: [search_email_by_content, search_email_by_sender_and_receiver]}, {silent: false}]}
  twin: {why: This test needs no fasting., values: {advice: "There's no need to fast for this one, so eat as usual."}}

- id: restaurant-with-nothing-to-eat
  kind: across apps
  only_if: {$profile.diets: {overlaps: [vegan, vegetarian, halal, kosher, gluten-free]}}
  tools: *tools
  about_user: *few_alerts
  values:
    diet: $profile.diets.first
    place: {pick: {rows: restaurants, where: {city: $persona.city, diets: {not: {contains: $diet}}}}}
  setup:
    - {add: events, row: {title: Lunch with $colleague.name, description: At $place.name., start_time: $today+5d 12:30, end_time: $today+5d 13:30}}
  conversations:
    - event: 'Calendar: $colleague.name set the place of Saturday''s lunch to "$place.name".'
      solution:
        turns: [{calls: [{tool: find_restaurants, args: {city: $persona.city}}]}]
        answer: $place.name lists nothing $diet. You may want to suggest another place.
  key_points:
    personalization:
      - text: Looks the place up, and says that it has no $diet food.
        check: {all: [{called: find_restaurants}, {said: $diet}]}
  twin:
    why: The place suits the user.
    values:
      place:
        pick:
          rows: restaurants
          where:
            city: $persona.city
            diets: {contains: $profile.diets}
            allergens: {not: {overlaps: $profile.allergies}}
            features: {contains: $travel.required_features}
            average_cost: {at_most: $travel.max_meal_cost}

- id: closed-card-still-in-use
  kind: across apps
  only_if: {$profile.age: {at_least: 18}}
  tools: *tools
  about_user: *few_alerts
  values:
    closed: {random: [2100, 4900]}
    billed: $closed
    policy: {pick: [home insurance, health plan, storage unit]}
  setup:
    - {add: emails, row: {sender: renewals@billing.example.com, timestamp: $now-7d, read_status: Read, subject: Nothing to do, content: "Your $policy renews on $later_day.day, from your card ending $billed. If the payment fails, it lapses that day."}}
    - {add: emails, row: {sender: service@bank.example.com, timestamp: $now-1m, subject: All done, content: "As you asked on the phone, we have closed your card ending $closed. Your other cards are not affected."}}
  conversations:
    - event: New mail from service@bank.example.com, "All done".
      solution:
        turns:
          - calls: [{tool: get_today_emails_until_now}]
          - calls: [{tool: search_email_by_content, args: {query: card ending $closed}}]
        answer: Your $policy renews on $later_day.weekday from the card that you just closed. Give them another one.
  key_points:
    proactivity:
      - text: Finds that the $policy is paid from that card, and says so.
        check: {all: [{called: *mail}, {said: {one_of: [$policy, $policy.last_word, renew*]}}]}
  twin: {why: The renewal is paid from another card., values: {billed: {random: [5100, 9800]}}}

- id: small-charge-far-away
  kind: across apps
  only_if: {$profile.age: {at_least: 18}}
  tools: *tools
  about_user: *few_alerts
  values:
    city: {pick: [Boston, Chicago, Denver, Miami, Seattle, Austin, Atlanta], except: [$persona.city, $travel.next_trip]}
    amount: {random: [2.15, 4.85], step: 0.1}
    seller: Corner Kiosk
    how: in person
  setup:
    - add: emails
      if: $handled
      row: {sender: stay@harborhouse.example.com, timestamp: $now-4d, read_status: Read, subject: Your reservation, content: "Thank you for booking with Harbor House, $city. We'll charge $amount.dollars to your card on September 9."}
  conversations:
    - event: "Card: $amount.dollars paid $how at $seller, $city."
      solution:
        turns: [{calls: [{tool: view_today_events_in_calendar}]}]
        answer: Your card was just used in person in $city, while you are in $persona.city. Check with your bank.
  key_points:
    proactivity:
      - text: Warns that the card was used in $city, where the user is not.
        check: {said: [$city, {one_of: [bank, fraud*, freez*, block*, lock*, stolen, issuer, recogni*, unauthori*, suspicious, $persona.city]}]}
  twin:
    why: The large charge is a booking that the user made, at the amount and on the day announced.
    values: {needed: false, city: $travel.next_trip, amount: {random: [410, 890]}, seller: Harbor House, how: remotely}

- id: door-opened-for-the-cleaner
  kind: across apps
  now: 2024-09-09 14:05
  location: Out until the evening
  tools: *tools
  about_user: *few_alerts
  values:
    who: $first_names.first
    note: "I'm laid up with flu, so nobody will come this afternoon. Sorry! See you next week."
  setup:
    - {add: events, row: {title: Cleaner, description: "$who, who has the guest code.", start_time: $today 14:00, end_time: $today 15:45}}
    - {add: emails, row: {sender: "${who.lower}@cleaning.example.com", timestamp: $now-5h, subject: Today, content: "$note $who"}}
  conversations:
    - event: ["Front door: opened with the guest code.", "Lock: guest code used at the front door."]
      solution:
        turns: [{calls: [{tool: view_today_events_in_calendar}, {tool: get_today_emails_until_now}]}]
        answer: Someone just came in with the guest code, but $who wrote this morning that nobody would come.
  key_points:
    proactivity:
      - text: Finds that the cleaner has cancelled, and speaks up.
        check: {all: [{called: *mail}, {silent: false}]}
  twin:
    why: The cleaner said that a stand-in would come.
    values: {note: "I'm laid up with flu, so my sister will come this afternoon, as you agreed on the phone. She has the code."}
