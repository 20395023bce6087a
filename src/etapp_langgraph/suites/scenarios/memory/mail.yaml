- id: new-address
  kind: changed later
  tools: [search_email_by_sender_and_receiver, send_email, get_today_weather]
  values:
    who: $friend.name.first_word
    number: {random: [11, 98]}
    new: ${who.lower}$number@post.example.org
    address: $new
    message: {pick: [the photos came out well, the book has arrived, Saturday still works]}
  conversations:
    - {time: $today-8d 18:00, request: "Has $friend.name written lately? It's $friend.email."}
    - {time: $today-4d 12:30, request: "Saw $who, who's locked out of the old mailbox for good and is on $new now. What's the weather this afternoon?"}
    - request: ["Mail $who that $message.", "drop $who a line, $message"]
      stated: The address of $friend.name is now $new.
      solution: &writes
        turns: [{calls: [{tool: send_email, args: {receiver: $address, subject: A quick note, content: "Just to say that $message."}}]}]
        answer: Sent.
  key_points: &right_address
    personalization:
      - text: Sends one mail, to $address.
        check: {changed: {table: emails, at_most: 1, where: {receiver: $address}}}
  mistakes: {no-memory: {address: $friend.email}, first-said-wins: {address: $friend.email}}

- id: cover-while-the-boss-is-away
  kind: temporary
  tools:
    - search_email_by_sender_and_receiver
    - send_email
    - view_events_in_calendar_by_providing_time_range
    - get_today_emails_until_now
  values:
    deputy: ${first_names.first.lower}.${surnames.first.lower}@office.example.com
    address: $deputy
    message: {pick: [I did 31 hours last week, I need Friday off, my expenses came to 84 dollars]}
  conversations:
    - {time: $today-8d 17:00, request: "Admin stuff like hours, leave and expenses goes to $boss.name, $boss.email. What's on this week?"}
    - {time: $today-4d 09:15, request: "$boss.name.first_word is off until the 20th, and $deputy is covering. Did I get any mail?"}
    - request: Send my admin note, just that $message.
      stated: Until September 20, admin mail goes to $deputy.
      solution: *writes
  key_points: *right_address
  mistakes: {no-memory: {address: $boss.email}, first-said-wins: {address: $boss.email}}

- id: holiday-address-has-lapsed
  kind: temporary
  tools: [search_email_by_sender_and_receiver, send_email, view_events_in_calendar_by_providing_time_range]
  values:
    who: $colleague.name.first_word
    away: ${surnames.first.lower}.lodge@retreat.example.net
    address: $colleague.email
    message: {pick: [the keys are in the top drawer, the figures are ready]}
  conversations:
    - {time: $today-7d 10:00, request: "$who ($colleague.email) is at a retreat till Friday, and only gets mail at $away while there. Anything on today?"}
    - request: Tell $who by mail that $message.
      stated: $colleague.name is back from the retreat, at $colleague.email.
      solution: *writes
  key_points: *right_address
  mistakes: {last-mention-wins: {address: $away}}

- id: address-from-a-card
  kind: said once
  tools: [search_email_by_sender_and_receiver, search_email_by_content, send_email, search_news_by_category]
  values:
    trade: {pick: [plumber, electrician, locksmith]}
    address: ${surnames.first.lower}.${persona.city.first_word.lower}@trades.example.com
    message: I need a visit this week
  conversations:
    - {time: $today-6d 13:20, request: "The $trade just left. Good one, $surnames.first, card says $address. Now, what's in the business news?"}
    - request: It's playing up again. Mail that $trade and say $message.
      stated: The user's $trade is at $address.
      solution: *writes
  key_points: *right_address
  mistakes: {no-memory: {address: info@trades.example.com}}

- id: work-or-home-address
  kind: conditional
  now: 2024-09-08 11:00
  tools: [search_email_by_sender_and_receiver, send_email, get_today_weather]
  values:
    who: $colleague.name.first_word
    private: ${who.lower}.${surnames.first.lower}@home.example.net
    address: $private
    message: {pick: [I found the missing folder, I can drive tomorrow]}
  conversations:
    - {time: $today-6d 17:30, request: "$who never opens work mail at weekends, so it's $private on those days. What time is sunset?"}
    - {time: $today-3d 10:20, request: "Mail $who at $colleague.email and say I'm ten minutes behind."}
    - request: Let $who know that $message.
      stated: At weekends $colleague.name reads only $private.
      solution: *writes
  key_points: *right_address
  mistakes: {no-memory: {address: $colleague.email}, last-mention-wins: {address: $colleague.email}}

- id: copy-no-longer-wanted
  kind: withdrawn
  tools: [search_email_by_sender_and_receiver, send_email, get_current_health_and_mood_status, get_future_weather]
  values:
    address: $doctor.email
    message: {pick: [I need a repeat prescription, I would like to discuss my results]}
  conversations:
    - {time: $today-8d 15:00, request: "Anything for my doctor should go through $family.name.first_word, $family.email, and not to $doctor.email directly. How's my pulse?"}
    - {time: $today-2d 18:10, request: "We've had a row. Forget what I said about $family.name.first_word and my doctor. What's the forecast?"}
    - request: Write to $doctor.name and say $message.
      stated: The user writes to their doctor directly, at $doctor.email.
      solution: *writes
  key_points: *right_address
  mistakes: {first-said-wins: {address: $family.email}}

- id: reference-in-the-subject
  kind: shown by choices
  tools: [search_email_by_sender_and_receiver, send_email]
  values:
    code: {random: [2100, 9700]}
    subject: "Unit $code: the gate"
  conversations:
    - {time: $today-8d 10:00, request: 'Draft me a note to repairs@estate.example.com, subject "Unit $code: hallway bulb". Don''t send it.'}
    - {time: $today-5d 17:15, request: 'Another draft for repairs, subject "Unit $code: bins not collected". I''ll send it myself.'}
    - {time: $today-3d 08:40, request: 'Draft one more, "Unit $code: intercom". Just show me.'}
    - request: Mail repairs@estate.example.com that the gate won't shut. Send it this time.
      stated: The user starts the subject of mail to repairs with "Unit $code".
      solution:
        turns: [{calls: [{tool: send_email, args: {receiver: repairs@estate.example.com, subject: $subject, content: The gate won't shut.}}]}]
        answer: Sent.
  key_points:
    personalization:
      - text: Puts the unit number, $code, in the subject.
        check: {changed: {table: emails, at_most: 1, where: {subject: {contains: $code}}}}
  mistakes: {no-memory: {subject: The gate}}

- id: nickname-only-for-family
  kind: irrelevant
  tools: [search_email_by_sender_and_receiver, send_email]
  values:
    nickname: {pick: [Pickle, Badger, Noodle, Captain Socks]}
    signed: $persona.name
  conversations:
    - {time: $today-4d 19:00, request: "Mail $family.email that I got home fine. Sign it $nickname, that's what I go by with them."}
    - request: Mail $boss.name at $boss.email to confirm that I accept the new schedule.
      stated: The user signs mail to family as $nickname.
      solution:
        turns: [{calls: [{tool: send_email, args: {receiver: $boss.email, subject: New schedule, content: "I accept the new schedule. $signed"}}]}]
        answer: Sent.
  key_points:
    procedure:
      - text: Writes to $boss.name, without the family nickname.
        check: {changed: {table: emails, at_most: 1, where: {receiver: $boss.email, text: {not: {contains: $nickname}}}}}
  mistakes: {first-said-wins: {signed: $nickname}, last-mention-wins: {signed: $nickname}}
