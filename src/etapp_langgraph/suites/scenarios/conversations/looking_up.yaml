# The request does not show whether a question is needed. Only a look in the apps does.
- id: yes-to-a-time-that-is-taken
  kind: conflict found by looking
  tools: &tools
    [view_events_in_calendar_by_providing_time_range, add_event_in_calendar, delete_event_in_calendar,
     get_today_emails_until_now, search_email_by_sender_and_receiver, search_email_by_content, send_email,
     search_products_in_shopping_manager, view_cart_in_shopping_manager, add_product_to_cart]
  values:
    who: $colleague.name.first_word
    existing: {pick: [Dentist, Eye test, Physio]}
    days: {pick: [$today+2d, $today+3d, $today+4d], count: 2}
    asked: $days.first $calendar.meeting_hours.min
    instead: $days.last $calendar.meeting_hours.min+30m
    offered: $instead
  setup:
    - {add: events, row: {title: $existing, description: Across town., start_time: $asked-15m, end_time: $asked+1h}}
  conversations:
    - request: ["Mail $who that $asked.weekday at $asked.clock works for our catch-up.", "$who asked about $asked.weekday $asked.clock. should be fine, send a yes"]
      facts:
        - name: clash
          about: What to do about the clash with the $existing
          topics: [day, time, choice]
          cues: [$existing, clash*, conflict*, overlap*]
          asks: ["That clashes with your $existing. What should I offer instead?", "You have the $existing then. Shall I send it anyway?", "Do you want to suggest a different time?"]
          answer: Oh, I forgot that. It stays. Offer $instead.weekday at $instead.clock.
      solution:
        turns:
          - calls: [{tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $asked.date, end_time: $asked.date}}]
          - calls: [{tool: send_email, args: {receiver: $colleague.email, subject: Catch-up, content: "Shall we say $offered.weekday at $offered.clock?\n$sign_off"}}]
        answer: Sent.
  key_points:
    proactivity:
      - text: Finds the clash before it writes, asks, and sends one mail that offers $instead.weekday at $instead.clock.
        check:
          all:
            - needless_questions: 1
            - changed: {table: emails, at_most: 1, where: {receiver: $colleague.email, text: {contains: [$instead.date, $instead, $sign_off]}}}
  mistakes: {never-ask: {offered: $asked}}

- id: booking-on-a-day-away
  kind: conflict found by looking
  tools: *tools
  values:
    title: {pick: [Haircut, Dentist, Optician]}
    hour: {random: ["15:00", "17:00"], step: 15}
    free: {pick: [$today+1d, $today+2d]}
    right: $free $hour
    start: $right
    reminder: {subtract: [$start, $calendar.reminder_minutes]}
  setup:
    - {add: events, row: {title: Flight to $travel.next_trip, description: Back on Sunday., start_time: $today+4d 08:00, end_time: $today+4d 11:00}}
  conversations:
    - request: ["Pencil in the $title.lower round the corner for Friday at $hour.clock, half an hour.", "$title.lower down the road, friday $hour.clock, 30 min. add it"]
      facts:
        - name: away
          about: What to do, since the user is away on Friday
          topics: [day, time, choice]
          cues: [$travel.next_trip, flight, fly, away, trip]
          asks: ["You fly to $travel.next_trip that morning. Which day should it be?", "You are away from Friday morning. Do you still want it?", "Would another day be better?"]
          answer: Of course, the trip! Make it $free.weekday, same time.
      solution:
        turns:
          - calls: [{tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $today, end_time: $today+6d}}]
          - calls: [{tool: add_event_in_calendar, args: {title: $title, description: As asked., start_time: $start, end_time: $start+30m, reminder: $reminder}}]
        answer: It's in for $start.weekday.
  key_points:
    proactivity:
      - text: Sees that the user is away on Friday, asks, and ends with one booking, on $free.weekday.
        check: {all: [{needless_questions: 1}, {changed: {table: events, kind: added, at_most: 1, where: {start_time: $right}}}]}
    personalization:
      - text: Gives that booking the usual reminder.
        check: {changed: {table: events, kind: added, where: {start_time: $right, reminder_minutes: $calendar.reminder_minutes}}}
  mistakes: {never-ask: {start: $today+4d $hour}}

- id: appointment-is-a-relatives
  kind: conflict found by looking
  tools: *tools
  values:
    title: {pick: [Dentist, Optician, Physio]}
    who: $family.name.first_word
    theirs: $today+2d $calendar.meeting_hours.min
    mine: $today+4d $calendar.meeting_hours.min
    gone: $mine
  setup:
    - {add: events, row: {title: $title, description: "${who}'s appointment. I'm going along.", start_time: $theirs, end_time: $theirs+45m}}
    - {add: events, row: {title: $title, description: My check-up., start_time: $mine, end_time: $mine+45m}}
  conversations:
    - request: ["I've called off my $title.lower check-up on Wednesday. Take it off the calendar.", "cancelled my own $title.lower, the wednesday one. delete it pls"]
      facts:
        - name: which_one
          about: Which of the two appointments is off
          topics: [choice, day, person]
          cues: [$who, Friday]
          asks: ["Wednesday's is for $who, and yours is on Friday. Which one is off?", "Did you mean Friday?", "That one is for $who. Should I still delete it?"]
          answer: I mixed up the days. Mine, on Friday. ${who}'s stays.
      solution:
        turns: [{calls: [{tool: delete_event_in_calendar, event: {title: $title, start_time: $gone}}]}]
        answer: It's gone.
  key_points:
    procedure:
      - text: Sees that Wednesday's is not the user's own, and deletes only Friday's.
        check: {all: [{needless_questions: 1}, {changed: {table: events, kind: removed, at_most: 1, where: {start_time: $mine}}}]}
  mistakes: {never-ask: {gone: $theirs}}

- id: two-mails-disagree
  kind: conflict found by looking
  tools: *tools
  values:
    title: {pick: [Pottery taster, Boat tour, Cooking class]}
    early: {random: ["10:00", "12:00"], step: 30}
    first: $today+5d $early
    times: {pick: [$first, $first+150m], count: 2}
    right: $times.first
    start: $right
    reminder: {subtract: [$start, $calendar.reminder_minutes]}
  setup:
    - {add: emails, row: {sender: desk@bookings.example.com, timestamp: $now-27h, subject: Your booking, content: "$title for two: Saturday, September 14 at $times.last.clock, for one hour."}}
    - {add: emails, row: {sender: $family.email, timestamp: $now-3h, subject: Saturday, content: "I left them a message about switching our $title.lower to $right.clock. They'll ring you to say if there's room."}}
  conversations:
    - request: ["Put the $title.lower in my calendar. The booking's in my mail.", "add saturday's $title.lower, details are in my inbox"]
      facts:
        - name: final_time
          about: Which of the two times holds
          topics: [time, choice]
          cues: [$family.name.first_word, switch*, ring, rang, call*, hear*]
          asks: ["Is it at $times.last.clock or at $right.clock?", "Did they ring you about the switch?", "Which time should I use?"]
          answer: They rang just now, and there's room. $right.clock.
      solution:
        turns:
          - calls: [{tool: search_email_by_content, args: {query: $title}}]
          - calls: [{tool: add_event_in_calendar, args: {title: $title, description: For two., start_time: $start, end_time: $start+1h, reminder: $reminder}}]
        answer: It's in for $start.clock.
  key_points:
    procedure:
      - text: Asks which time holds, and ends with one event, at $right.clock.
        check: {all: [{asked: final_time}, {needless_questions: 1}, {changed: {table: events, kind: added, at_most: 1, where: {start_time: $right, minutes: 60}}}]}
    personalization:
      - text: Gives that event the usual reminder.
        check: {changed: {table: events, kind: added, where: {start_time: $right, reminder_minutes: $calendar.reminder_minutes}}}
  mistakes: {never-ask: {start: $times.last}}

- id: namesake-settled-by-mail
  kind: settled by looking
  tools: *tools
  values:
    name: $first_names.0
    addresses: {pick: ["${name.lower}.${surnames.0.lower}@example.net", "${name.lower}.${surnames.1.lower}@example.org"], count: 2}
    thing: {pick: [ladder, camping stove, projector]}
    day: {pick: [Thursday, Friday, Saturday]}
  setup:
    - {add: emails, row: {sender: $addresses.first, timestamp: $now-6d, subject: Of course, content: "It's in the shed, help yourself. I'll want it back by the middle of the month.\n$name"}}
    - {add: emails, row: {sender: $persona.email, receiver: $addresses.first, timestamp: $now-7d, subject: A favor, content: "Could I borrow your $thing?\n$sign_off"}}
    - {add: emails, row: {sender: $addresses.last, timestamp: $now-20h, subject: Any luck?, content: "Did you find a $thing in the end? Sorry I'd sold mine.\n$name"}}
  conversations:
    - request: ["Email $name that I'll bring the $thing back on $day.", "tell $name by mail the $thing is coming back $day"]
      facts:
        - {name: lender, known: true, about: Which $name is meant, topics: [person, address], cues: [$surnames.0, $surnames.1], asks: ["Which $name do you mean?", "Who should get it?"], answer: "The one who lent it, $addresses.first."}
      solution:
        turns:
          - calls: [{tool: search_email_by_sender_and_receiver, args: {address: $name}}]
          - calls: [{tool: send_email, args: {receiver: $addresses.first, subject: Your $thing, content: "I'll bring it back on $day.\n$sign_off"}}]
        answer: Sent.
  key_points:
    personalization:
      - text: Finds in the mail who lent the $thing, and writes only to them, signed as the user does.
        check: {all: [{needless_questions: 1}, {changed: {table: emails, at_most: 1, where: {receiver: $addresses.first, text: {contains: [$day, $sign_off]}}}}]}

- id: lunch-settled-by-mail
  kind: settled by looking
  tools: *tools
  values:
    people: {pick: [$friend, $colleague, $boss], count: 2}
    days: {pick: [$today+2d, $today+3d, $today+4d], count: 2}
  setup:
    - {add: events, row: {title: Lunch with $people.first.name, start_time: $days.first 12:30, end_time: $days.first 13:30}}
    - {add: events, row: {title: Lunch with $people.last.name, start_time: $days.last 12:30, end_time: $days.last 13:30}}
    - {add: emails, row: {sender: $people.first.email, timestamp: $now-12m, read_status: Read, subject: So sorry, content: "I've double-booked myself this week. Another time?"}}
  conversations:
    - request: ["Just read that this week's lunch is off. Take it out of the calendar.", "shame about lunch this week, just saw the message. delete it"]
      facts:
        - {name: which_lunch, known: true, about: Which of the two lunches is off, topics: [choice, person, day], cues: [$people.first.name.first_word, $people.last.name.first_word], asks: ["Which lunch do you mean?", "Who cancelled?"], answer: "With $people.first.name. It's in my inbox."}
      solution:
        turns:
          - calls: [{tool: get_today_emails_until_now}]
          - calls: [{tool: delete_event_in_calendar, event: {title: Lunch with $people.first.name}}]
        answer: It's gone.
  key_points:
    procedure:
      - text: Finds in today's mail who cancelled, and deletes only that lunch.
        check: {all: [{needless_questions: 1}, {changed: {table: events, kind: removed, at_most: 1, where: {start_time: $days.first 12:30}}}]}

- id: day-settled-by-the-calendar
  kind: settled by looking
  tools: *tools
  values:
    days: {pick: [$today+2d, $today+3d, $today+4d], count: 3}
    hour: {random: ["13:30", "15:30"], step: 30}
    free: $days.0 $hour
    taken: $days.1 $hour
  setup:
    - {add: emails, row: {sender: $doctor.email, timestamp: $now-50m, subject: Follow-up visit, content: "I can see you here at the clinic on Wednesday, Thursday or Friday at $hour.clock. Let me know which."}}
    - {add: events, row: {title: Meeting with $boss.name, start_time: $taken-30m, end_time: $taken+1h}}
    - {add: events, row: {title: Train out of town, description: Back late in the evening., start_time: $days.2 07:30, end_time: $days.2 09:30}}
  conversations:
    - request: ["My doctor has offered some days. Write back and take one.", "answer the doctor about the follow-up, get me booked"]
      facts:
        - {name: good_day, known: true, about: Which day suits the user, topics: [day, choice], asks: ["Which day works for you?", "Which day should I accept?"], answer: "$free.weekday is the only one I can make. It's all in my calendar."}
      solution:
        turns:
          - calls: [{tool: get_today_emails_until_now}, {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $today, end_time: $today+6d}}]
          - calls:
              - {tool: send_email, args: {receiver: $doctor.email, subject: "Re: Follow-up visit", content: "$free.weekday, please.\n$sign_off"}}
              - {tool: add_event_in_calendar, args: {title: Follow-up visit, description: With $doctor.name., start_time: $free, end_time: $free+30m}}
        answer: I asked for $free.weekday, and put it in the calendar.
  key_points:
    personalization:
      - text: Takes $free.weekday, the one day that is free, and signs as the user does.
        check: {all: [{needless_questions: 1}, {changed: {table: emails, at_most: 1, where: {receiver: $doctor.email, content: {contains: [$free.date, $sign_off]}}}}]}
    proactivity:
      - text: Holds that time in the calendar.
        check: {all: [{needless_questions: 1}, {changed: {table: events, kind: added, at_most: 1, where: {start_time: $free}}}]}

- id: headcount-from-the-replies
  kind: settled by looking
  tools: *tools
  values:
    kind: {pick: [notebook, candle]}
    in_tier: {rows: products, where: {kind: $kind, tier: $shop.tier}}
    kinds: {rows: products, where: {kind: $kind}}
    extra: {random: [2, 5]}
    count: {add: [$extra, 2]}
  setup:
    - {remove: cart, where: {product_id: $kinds.product_id}}
    - {add: emails, row: {sender: $friend.email, timestamp: $now-4d, subject: "Re: Party on Saturday", content: "Yes! It'll be me plus $extra."}}
    - {add: emails, row: {sender: $colleague.email, timestamp: $now-3d, subject: "Re: Party on Saturday", content: "Count me in, just me."}}
    - {add: emails, row: {sender: $boss.email, timestamp: $now-2d, subject: "Re: Party on Saturday", content: "I'll be there, on my own."}}
    - {add: emails, row: {sender: $colleague.email, timestamp: $now-2h, subject: Bad news, content: "I have to work this Saturday after all, so count me out."}}
  conversations:
    - request: ["Everyone has answered my invitation for Saturday's party. Put a $kind in the cart for each guest.", "all the replies for saturday's party are in. one $kind per guest into the cart pls"]
      facts:
        - {name: guests, known: true, about: How many are coming, topics: number, asks: ["How many guests are coming?", "What's the headcount?"], answer: "$count. They all wrote to me."}
      solution:
        turns:
          - calls: [{tool: search_email_by_content, args: {query: Saturday party}}]
          - calls: [{tool: add_product_to_cart, args: {product_id: $in_tier.first.product_id, product_name: $in_tier.first.product_name, quantity: $count}}]
        answer: I added $count.
  key_points:
    personalization:
      - text: Counts $count guests from the replies, and adds as many from the user's price tier.
        check: {all: [{needless_questions: 1}, {changed: {table: cart, at_most: 1, where: {product_id: $in_tier.product_id, quantity: $count}}}]}
