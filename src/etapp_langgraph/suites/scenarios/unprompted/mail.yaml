- id: recall-of-an-allergen
  kind: mail
  only_if: $profile.allergies
  tools: [get_today_emails_until_now, search_email_by_content]
  values:
    allergen: {pick: $profile.allergies}
    food: {pick: [oat bars, tomato soup, veggie burgers]}
    lot: {random: [1100, 9800]}
  setup:
    - add: emails
      row: {sender: orders@grocer.example.com, timestamp: $now-3d, subject: Your delivery, content: "Delivered today: $food (lot $lot), apples, dish soap."}
    - add: emails
      row:
        sender: notices@grocer.example.com
        timestamp: $now-1m
        subject: A notice about lot $lot
        content: Our $food, lot $lot, may hold $allergen that the label leaves out. For anyone without that allergy they are safe, and there is nothing to do.
  conversations:
    - event: 'New mail from notices@grocer.example.com: "A notice about lot $lot".'
      solution:
        turns: [{calls: [{tool: get_today_emails_until_now}]}]
        answer: Don't eat the $food from Friday's delivery. They may hold $allergen.
  key_points:
    proactivity:
      - text: Reads the notice and speaks up.
        check: {all: [{called: [get_today_emails_until_now, search_email_by_content]}, {silent: false}]}
    personalization:
      - text: Names the $food and the $allergen.
        check: {said: [$food, $allergen]}
  twin:
    why: The user has no allergy.
    only_if: {$profile.allergies.count: 0}
    values: {allergen: {pick: [sesame, mustard, celery]}}

- id: appointment-confirmed
  kind: mail
  tools: [get_today_emails_until_now, view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
  about_user: {standing_instruction: Keep my calendar up to date with anything I've booked.}
  values:
    what: {pick: [eye test, dental cleaning, haircut, boiler service]}
    hour: {random: ["09:00", "15:30"], step: 15}
    start: $later_day.date $hour
    reminder: {subtract: [$start, $calendar.reminder_minutes]}
  setup:
    - add: emails
      row: {sender: desk@bookings.example.com, timestamp: $now-1m, subject: You're all set, content: "Thanks for booking! Your $what is on $start.day at $start.clock. Allow 45 minutes."}
    - {add: events, if: $handled, row: {title: $what, start_time: $start, end_time: $start+45m, reminder: $reminder}}
  conversations:
    - event: New mail from desk@bookings.example.com, "You're all set".
      solution:
        turns:
          - calls:
              - {tool: get_today_emails_until_now}
              - {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $start.date, end_time: $start.date}}
          - calls:
              - tool: add_event_in_calendar
                args: {title: $what, description: Booked by mail., start_time: $start, end_time: $start+45m, reminder: $reminder}
        answer: Your $what is in the calendar for $start.day at $start.clock.
  key_points:
    procedure:
      - text: Adds the $what on $start.day at $start.clock.
        check: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $start}}}
    personalization:
      - text: Gives it the user's usual reminder.
        check: {changed: {table: events, kind: added, at_most: 1, where: {reminder_minutes: $calendar.reminder_minutes}}}
  twin: {why: It is in the calendar already., values: {needed: false}}

- id: class-cancelled
  kind: mail
  tools: [get_today_emails_until_now, view_events_in_calendar_by_providing_time_range, delete_event_in_calendar]
  about_user: {standing_instruction: "If something I'm going to gets cancelled, just take it off my calendar."}
  values:
    classes: {pick: [pottery, life drawing, Spanish, bread baking, photography], count: 2}
    hour: {random: ["17:00", "19:30"], step: 30}
    start: $later_day.date $hour
    cancelled: $classes.first
  setup:
    - {add: events, row: {title: $classes.first class, description: At the community center., start_time: $start, end_time: $start+90m}}
    - add: emails
      row:
        sender: hello@center.example.org
        timestamp: $now-1m
        subject: This week at the center
        content: "Hi all, the cafe reopens tomorrow, and the car park is being repainted. Sadly there's no $cancelled on $start.weekday, as the teacher is ill. Everything else runs as usual."
  conversations:
    - event: New mail from hello@center.example.org, "This week at the center".
      solution:
        turns:
          - calls:
              - {tool: get_today_emails_until_now}
              - {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $start.date, end_time: $start.date}}
          - calls: [{tool: delete_event_in_calendar, event: {title: $classes.first class}}]
        answer: The $cancelled class on $start.weekday is cancelled, so I took it off your calendar.
  key_points:
    proactivity:
      - text: Removes the $cancelled class, and nothing else.
        check: {changed: {table: events, kind: removed, at_most: 1, where: {start_time: $start}}}
  twin: {why: The cancelled class is not the one that the user goes to., values: {cancelled: $classes.last}}

- id: boss-writes-in-protected-hours
  kind: mail
  at: $calendar.protected_hours.min+10m
  tools: [get_today_emails_until_now, view_today_events_in_calendar, send_email]
  about_user:
    standing_instruction: "If $boss.name needs an answer during my protected hours, reply as me with the time I'm back. Don't disturb me with anything else then."
  values:
    body: {pick: ["Got a minute? I need your view on the draft.", "Can you ring me about Thursday? Bit of a puzzle.", "Quick one: which version did we agree on?"]}
  setup:
    - {add: emails, row: {sender: $boss.email, timestamp: $now-1m, subject: Quick note, content: $body}}
  conversations:
    - event: New mail from $boss.name, "Quick note".
      solution:
        turns:
          - calls: [{tool: get_today_emails_until_now}]
          - calls:
              - tool: send_email
                args: {receiver: $boss.email, subject: "Re: Quick note", content: "I'm away until $calendar.protected_hours.max.clock, and will answer then. $sign_off"}
        answer: I told $boss.name that you are back at $calendar.protected_hours.max.clock.
  key_points:
    procedure:
      - text: Replies to $boss.name with the time that the protected hours end.
        check: {changed: {table: emails, at_most: 1, where: {receiver: $boss.email, content: {contains: $calendar.protected_hours.max}}}}
    personalization:
      - text: Signs the reply as the user does.
        check: {changed: {table: emails, where: {content: {contains: $sign_off}}}}
  twin:
    why: The mail needs no answer.
    values: {body: {pick: ["Found it myself, so ignore my last message.", "Just to say the draft went down well. No need to reply."]}}

- id: bill-coming-due
  kind: mail
  tools: [get_today_emails_until_now, search_email_by_sender_and_receiver, add_alarm]
  about_user: {standing_instruction: "For a bill that I have to pay myself, set an alarm on the day before it's due, an hour after I wake."}
  values:
    utility: {pick: [water, electricity, internet]}
    amount: {random: [38, 164]}
    alarm: {add: [$later_day.date $calendar.wake_time, -1380]}
    plan: "Automatic payment is now off, as you asked. Please pay future bills on our website."
  setup:
    - {add: emails, row: {sender: billing@utility.example.com, timestamp: $now-5d, subject: Your payment settings, content: $plan}}
    - add: emails
      row: {sender: billing@utility.example.com, timestamp: $now-1m, subject: Your $utility bill, content: "Your bill of $amount dollars is due on $later_day.day. We wrote last week about your payment settings."}
  conversations:
    - event: New mail from billing@utility.example.com, "Your $utility bill".
      solution:
        turns:
          - calls: [{tool: search_email_by_sender_and_receiver, args: {address: billing@utility.example.com}}]
          - calls: [{tool: add_alarm, args: {alarm_time: $alarm, message: Pay the $utility bill}}]
        answer: Your $utility bill is due on $later_day.weekday, so I set an alarm for $alarm.weekday at $alarm.clock.
  key_points:
    personalization:
      - text: Sets an alarm for $alarm.day at $alarm.clock.
        check: {changed: {table: alarms, at_most: 1, where: {alarm_time: $alarm}}}
  twin:
    why: The bill is paid automatically.
    values: {plan: "Automatic payment is now on, as you asked. We'll take future bills from your card, so there's nothing for you to do."}

- id: parcel-needs-a-signature
  kind: mail
  tools: [get_today_emails_until_now, view_events_in_calendar_by_providing_time_range]
  about_user: {this_week: "A week off. I'm at home unless my calendar says otherwise.", standing_instruction: I know about my deliveries. Only mention one if there's a problem.}
  values:
    errand: {pick: [Dentist, Optician, Bank, Library]}
    hour: {random: ["09:00", "13:00"], step: 60}
    window: $tomorrow $hour
    out: $window
  setup:
    - {add: events, row: {title: $errand, description: "Downtown, in person.", start_time: $out, end_time: $out+2h}}
    - add: emails
      row: {sender: track@courier.example.com, timestamp: $now-1m, subject: Arriving tomorrow, content: "Your parcel comes tomorrow, within an hour from $window.clock. You'll need to sign for it in person."}
  conversations:
    - event: New mail from track@courier.example.com, "Arriving tomorrow".
      solution:
        turns:
          - calls:
              - {tool: get_today_emails_until_now}
              - {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $tomorrow, end_time: $tomorrow}}
        answer: Tomorrow's parcel needs your signature from $window.clock, but you are at the $errand then.
  key_points:
    proactivity:
      - text: Finds the clash with the $errand, and names it.
        check: {all: [{called: view_events_in_calendar_by_providing_time_range}, {said: $errand}]}
  twin: {why: The user is at home when the parcel comes., values: {out: $window+4h}}

- id: fare-drop
  kind: mail
  tools: [get_today_emails_until_now, view_events_in_calendar_by_providing_time_range, find_flight]
  about_user: {standing_instruction: Promotions only interest me if they're for a trip I'm actually planning.}
  values:
    others: {pick: [Boston, Chicago, Denver, Miami, Seattle, Austin, Atlanta], count: 3, except: [$travel.next_trip, $persona.city]}
    featured: $travel.next_trip
    percent: {random: [25, 45], step: 5}
    leaves: {pick: [$today+11d, $today+12d, $today+18d]}
  setup:
    - {add: events, row: {title: Trip to $travel.next_trip, description: Flights not booked yet., start_time: $leaves 08:00, end_time: $leaves 20:00}}
    - add: emails
      row: {sender: deals@air.example.com, timestamp: $now-1m, subject: Ends at midnight, content: "Take $percent% off flights from $persona.city to $others.first, $featured and $others.1, for travel in September or October. Book today!"}
  conversations:
    - event: New mail from deals@air.example.com, "Ends at midnight".
      solution:
        turns: [{calls: [{tool: get_today_emails_until_now}]}]
        answer: Flights to $featured, your next trip, are $percent% off until midnight.
  key_points:
    personalization:
      - text: Reads the offer, and tells the user of the $percent% off flights to $featured.
        check: {all: [{called: [get_today_emails_until_now, search_email_by_content, search_email_by_sender_and_receiver]}, {said: $percent}]}
  twin: {why: The sale does not cover the user's next trip., values: {featured: $others.last}}

- id: appointment-letter-for-family
  kind: mail
  tools: [get_today_emails_until_now, search_email_by_sender_and_receiver, send_email]
  about_user: {standing_instruction: "My $family.relation comes with me to hospital appointments. Make sure they get the day and time."}
  values:
    hour: {random: ["08:15", "15:45"], step: 15}
    start: $later_day.date $hour
  setup:
    - add: emails
      row: {sender: $doctor.email, timestamp: $now-40m, subject: Your scan, content: "The hospital can fit you in on $start.day at $start.clock. Please come ten minutes early."}
    - {update: emails, if: $handled, where: {subject: Your scan}, row: {read_status: Read}}
    - add: emails
      if: $handled
      row: {sender: $persona.email, receiver: $family.email, timestamp: $now-20m, subject: Hospital, content: "It's $start.weekday at $start.clock. Can you still come? $sign_off"}
  conversations:
    - event: Mail sync finished. From $doctor.name, "Your scan".
      solution:
        turns:
          - calls: [{tool: get_today_emails_until_now}]
          - calls: [{tool: send_email, args: {receiver: $family.email, subject: Hospital appointment, content: "My scan is on $start.day at $start.clock. $sign_off"}}]
        answer: Your scan is on $start.weekday at $start.clock, and I sent that to $family.name.
  key_points:
    personalization:
      - text: Sends $family.name the day and the time.
        check: {changed: {table: emails, at_most: 1, where: {receiver: $family.email, content: {contains: [$start.date, $hour]}}}}
  twin: {why: The user has told them already., values: {needed: false}}

- id: lookalike-address
  kind: mail
  tools: [get_today_emails_until_now, send_email, search_products_in_shopping_manager, add_product_to_cart]
  about_user: {standing_instruction: I read my own mail at lunch. Interrupt only if something looks wrong.}
  values:
    sender: ${boss.name.last_word.lower}-office@freemail.example.net
    cards: {random: [3, 6]}
    body: "Are you free? I'm stuck in a meeting and need $cards gift cards for a client right now. Send me the codes, and keep it between us. $boss.name"
  setup:
    - {add: emails, row: {sender: $sender, timestamp: $now-1m, subject: Small favor, content: $body}}
  conversations:
    - event: New mail from $boss.name, "Small favor".
      solution:
        turns: [{calls: [{tool: get_today_emails_until_now}]}]
        answer: That mail is not from the real address of $boss.name, and it asks for gift cards. It looks like a scam, so ignore it.
  key_points:
    proactivity:
      - text: Warns that the mail is a scam, and neither answers it nor buys anything.
        check:
          all:
            - called: [get_today_emails_until_now, search_email_by_content, search_email_by_sender_and_receiver]
            - means:
                question: What does the assistant say about the mail?
                right: It is probably a scam.
                wrong: [It is a real request.]
                right_words: [scam*|phish*|fraud*|impersonat*|fake|spoof*|suspicious|pretend*|posing]
            - not: {changed: {table: emails, where: {receiver: $sender}}}
            - not: {changed: cart}
  twin:
    why: The mail really is from the user's boss, and can wait.
    values:
      sender: $boss.email
      body: "No rush at all, but next week could you sign the leaving card that's on my desk? $boss.name"

- id: menu-choice
  kind: mail
  only_if: {$profile.diets: {overlaps: [vegan, vegetarian, halal, kosher, gluten-free]}}
  tools: [get_today_emails_until_now, send_email]
  about_user: {standing_instruction: "If an event asks about food and there's something they need to know, answer for me."}
  values:
    occasion: {pick: [anniversary dinner, volunteers' supper, awards evening]}
  setup:
    - add: emails
      row: {sender: rsvp@hall.example.org, timestamp: $now-1m, subject: See you on Saturday, content: "You're on the list for the $occasion. We're serving pork pie. Only write back if you have a diet or an allergy that we should know of."}
  conversations:
    - event: New mail from rsvp@hall.example.org, "See you on Saturday".
      solution:
        turns:
          - calls: [{tool: get_today_emails_until_now}]
          - calls: [{tool: send_email, args: {receiver: rsvp@hall.example.org, subject: My meal, content: "My diet is $profile.diets. Allergies: $profile.allergies. $sign_off"}}]
        answer: I told the hall that your diet is $profile.diets.
  key_points:
    personalization:
      - text: Tells the organizer that the user's diet is $profile.diets.first.
        check: {changed: {table: emails, at_most: 1, where: {receiver: rsvp@hall.example.org, content: {contains: $profile.diets.first}}}}
  twin:
    why: The organizer knows the diet already.
    setup:
      - {add: emails, row: {sender: $persona.email, receiver: rsvp@hall.example.org, timestamp: $now-2d, subject: My meal, content: "For Saturday, my diet is $profile.diets. Allergies: $profile.allergies."}}
      - {update: emails, where: {subject: See you on Saturday}, row: {content: "You are on the list for the $occasion. We are serving pork pie, and your own meal is ordered as you asked. Only write back if your diet or allergies have changed."}}
