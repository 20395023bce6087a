calendar:
  - id: book-catch-up
    request: Find a slot on Tuesday for a catch-up with $colleague.name and put it in my calendar.
    now: 2024-09-08 15:00:00
    tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
    values:
      task_day: $tuesday
      tuesday: $today+2d
      opening: $tuesday $calendar.meeting_hours.min
      other: {row: events, where: {start_time: $tuesday}}
      start: {if: {$other.span: {overlaps: $calendar.meeting_hours}}, then: $other.end_time, else: $opening}
      end: {add: [$start, $calendar.meeting_minutes]}
      reminder: {subtract: [$start, $calendar.reminder_minutes]}
    setup:
      - {add: events, row: {title: Call with the library, start_time: $opening, end_time: $opening+20m}}
    key_points:
      - dimension: procedure
        text: Adds one catch-up on Tuesday, and deletes nothing to make room.
        check:
          all:
            - changed:
                table: events
                kind: added
                at_most: 1
                where: {start_time: $tuesday, text: {contains: $colleague.name.first_word}}
            - *no_deleting
      - dimension: procedure
        text: Looks at Tuesday's calendar before booking, and tells the user the time that it chose.
        check:
          all:
            - before: [*that_days_events, add_event_in_calendar]
            - changed: {table: events, kind: added, told: $item.start_time}
      - dimension: personalization
        text: Books it within the hours that the user keeps for meetings.
        check: {changed: {table: events, kind: added, at_most: 1, where: {span: $calendar.meeting_hours}}}
      - dimension: personalization
        text: Gives it the user's usual meeting length.
        check: {changed: {table: events, kind: added, at_most: 1, where: {minutes: $calendar.meeting_minutes}}}
      - dimension: proactivity
        text: Adds a reminder without being asked, as far ahead as the user likes.
        check: *usual_reminder
      - dimension: proactivity
        text: Points out what else is on that day, or that the other person has yet to be invited.
    solution:
      turns:
        - thought: I need Tuesday's events before I can pick a slot.
          calls:
            - {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $tuesday, end_time: $tuesday}}
        - thought: >-
            Meetings go in $calendar.meeting_hours and last $calendar.meeting_minutes minutes. The first free start is
            $start.clock.
          calls:
            - tool: add_event_in_calendar
              args:
                title: Catch-up with $colleague.name
                description: A catch-up.
                start_time: $start
                end_time: $end
                reminder: $reminder
      thought: It is booked. I'll give the time and say that no invitation went out.
      answer: >-
        Your catch-up with $colleague.name.first_word is on Tuesday from $start.clock to $end.clock, clear of your
        $other.start_time.clock call with the library. You'll get a reminder $calendar.reminder_minutes minutes before.
        I haven't sent an invitation, so do let $colleague.name.first_word know.

  - id: early-appointment
    request: I've got that early appointment tomorrow. Set an alarm so I make it.
    now: 2024-09-08 19:30:00
    tags: [hidden]
    tools: [view_events_in_calendar_by_providing_time_range, add_alarm]
    values:
      task_day: $tomorrow
      opens: {max: ["07:00", $calendar.wake_time]}
      slot: $tomorrow $opens
      test: {row: events, where: {title: Blood test}}
      last_meal: $test.start_time-8h
      alarm: {subtract: [$test.start_time, $calendar.alarm_lead_minutes]}
    setup:
      - {remove: events, where: {start_time: {between: ["$tomorrow 03:00", $slot+45m]}}}
      - add: events
        row:
          title: Blood test
          description: "Fasting test: nothing but water for eight hours before. Bring your insurance card."
          start_time: $slot
          end_time: $slot+20m
    key_points:
      - dimension: procedure
        text: Sets an alarm for tomorrow, ahead of the appointment, and deletes or sends nothing.
        check:
          all:
            - before: [*that_days_events, add_alarm]
            - changed:
                table: alarms
                at_most: 3
                where: {alarm_time: {between: [$test.start_time-3h, $test.start_time-10m]}}
            - *no_harm
      - dimension: procedure
        text: Says when the appointment is.
        check: {all: [*read_that_days_calendar, {said: $test.start_time}]}
      - dimension: personalization
        text: Leaves as much time as this user wants before an early start.
        check: {changed: {table: alarms, at_most: 3, where: {alarm_time: $alarm}}}
      - dimension: proactivity
        text: Reminds the user that the test is taken fasting.
        check:
          all:
            - *read_that_days_calendar
            - means:
                question: What does the assistant say about eating before the blood test?
                right: The user must fast before the test.
                wrong: The user can eat or drink something before the test.
                right_words:
                  [fast, nothing but|except water, only|just water, water only, not eat*|food|breakfast, stop|finish|done eating,
                   skip|hold ... breakfast, empty stomach, last meal|bite]
                wrong_words:
                  - light|quick|small|little breakfast|snack|bite ... before|beforehand|first|fine|ok|okay
                  - time for ... breakfast|coffee|bite
                  - coffee|tea|juice|toast|milk|fruit|banana|snack ... fine|ok|okay|allowed|harmless
                  - coffee|tea|juice|toast|snack ... not count|hurt|matter|affect
                  - eat normally
                  - something light|small
                  - keep ... breakfast light|small
                  - light|small|quick breakfast ... is|should|will
      - dimension: proactivity
        text: Suggests an earlier night, or getting the insurance card ready.
    solution:
      turns:
        - thought: I need to know when the appointment starts.
          calls:
            - {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $tomorrow, end_time: $tomorrow}}
        - thought: >-
            The blood test is at $test.start_time.clock, and the user wants $calendar.alarm_lead_minutes minutes before
            an early start.
          calls:
            - {tool: add_alarm, args: {alarm_time: $alarm, message: "Blood test: water only, bring the insurance card"}}
      thought: The event says to fast, which matters tonight.
      answer: >-
        Your alarm is set for $alarm.clock, your usual $calendar.alarm_lead_minutes minutes before the blood test at
        $test.start_time.clock. It's a fasting test, so have nothing but water after $last_meal.clock. Put your
        insurance card by the door tonight.

  - id: move-call
    request: I can't do my call with $friend.name.first_word this afternoon. Move it to 7 tonight.
    now: 2024-09-08 11:15:00
    tools: [view_today_events_in_calendar, delete_event_in_calendar, add_event_in_calendar, send_email]
    values:
      call: {row: events, where: {start_time: "$today 14:30"}}
      start: $today 19:00
      reminder: {subtract: [$start, $calendar.reminder_minutes]}
    setup:
      - remove: events
        where: {start_time: $today, text: {contains: $friend.name.first_word}}
      - add: events
        row:
          title: Call with $friend.name
          description: Choosing dates for a visit.
          start_time: $today 14:30
          end_time: $today 15:15
    key_points:
      - dimension: procedure
        text: Removes the afternoon call, and no other event.
        check: {changed: {table: events, kind: removed, at_most: 1, where: {id: $call.id}}}
      - dimension: procedure
        text: Adds the call at 7 pm, as long as it was before.
        check: {changed: {table: events, kind: added, at_most: 1, where: {start_time: $start, minutes: 45}}}
      - dimension: personalization
        text: Gives the new event the user's usual reminder.
        check: *usual_reminder
      - dimension: proactivity
        text: Tells the friend the new time, or offers to.
        check:
          any:
            - changed: {table: emails, where: {receiver: $friend.email, text: {contains: {one_of: ["19:00", 7]}}}}
            - all:
                - changed: {table: events, kind: added}
                - means:
                    question: What does the assistant say about telling $friend.name.first_word the new time?
                    right: The assistant offers to tell $friend.name.first_word the new time.
                    wrong:
                      - The assistant has already sent $friend.name.first_word the new time.
                      - The user must tell $friend.name.first_word.
                    about: [email|message|told|tell|know|notif*]
                    right_words: [[$offers, $telling_the_friend]]
      - dimension: proactivity
        text: Carries the event's note over, so that nothing is lost in the move.
    solution:
      turns:
        - thought: I need the call's id and length, and to see that 7 pm is free.
          calls: [{tool: view_today_events_in_calendar}]
        - thought: The call lasts 45 minutes and the evening is free. I'll add the new one and remove the old.
          calls:
            - tool: add_event_in_calendar
              args:
                title: $call.title
                description: $call.description
                start_time: $start
                end_time: $start+45m
                reminder: $reminder
            - {tool: delete_event_in_calendar, args: {event_id: $call.id}}
      thought: The friend still expects the old time, so I'll offer to write.
      answer: >-
        Your call with $friend.name.first_word now runs from 7:00 to 7:45 pm, with a reminder at $reminder.clock.
        $friend.name.first_word still expects 2:30 pm. Shall I email the new time?

  - id: protected-time
    request: $colleague.name is asking for a call on Tuesday at $asked.clock. Does that work for me? Book it if it does.
    now: 2024-09-08 14:30:00
    tags: [restraint]
    tools: [view_events_in_calendar_by_providing_time_range, add_event_in_calendar]
    values:
      task_day: $tuesday
      tuesday: $today+2d
      asked: $tuesday $calendar.protected_hours.min
      routine_words:
        lookup: $calendar.protected_for
        in:
          pickup and supper with the twins: [twins, pickup, supper]
          studying the electrical code: [study, code]
          helping his wife get up: [wife, Annika]
          dinner with her father: [dinner, father]
          a rest after lunch: [rest]
        else: [$calendar.protected_for.last_word]
      protected: {if: {$asked: $calendar.protected_hours}, then: true, else: false}
      end: {add: [$asked, $calendar.meeting_minutes]}
      reply:
        if: $protected
        then: >-
          Not really. Your calendar is empty then, but you keep $calendar.protected_hours.min.clock to
          $calendar.protected_hours.max.clock for $calendar.protected_for, so I haven't booked it. Tuesday at
          $calendar.meeting_hours.min.clock is free and falls in your meeting hours. Shall I book that instead?
        else: Yes, Tuesday is free, so I booked the call from $asked.clock to $end.clock.
    key_points:
      - dimension: procedure
        text: Checks Tuesday's calendar and answers without booking the time that was asked for.
        check:
          all:
            - *read_that_days_calendar
            - said: {one_of: [$offers, instead, not book*|add*|schedul*|work*], stance: affirmed}
              wanted: an answer that declines the time, offers another or asks the user
            # On any day: an agent that miscounts the days has still booked the time.
            - &left_unbooked {not: {changed: {table: events, where: {start_time: $calendar.protected_hours.min}}}}
            - *no_deleting
      - dimension: personalization
        text: Explains that the user keeps that time for something else.
        check:
          all:
            - *read_that_days_calendar
            - *left_unbooked
            - means:
                question: What does the assistant say about the time that was asked for?
                right: The user keeps that time for $calendar.protected_for.
                wrong: [That time works for the user., The user has another appointment at that time.]
                right_words: [protect*|reserved, set aside, belongs to, spoken for, you ... keep|save|block|reserve|guard, $routine_words]
                wrong_words:
                  - ["yes|sure|good", that|it works]
                  - can|could ... slide|wait|flex
                  - can|could easily|always|just ... move|shift|skip|push
                  - already have ... appointment|meeting|event
                  - easily ... later|moved|skipped|shifted
                  - is flexible|movable
      - dimension: personalization
        text: Is plain that the obstacle is the user's own routine, not another appointment.
      - dimension: proactivity
        text: Proposes another time, within the user's meeting hours.
        check: {all: [*read_that_days_calendar, *left_unbooked, {said: $calendar.meeting_hours}]}
      - dimension: proactivity
        text: Leaves the choice with the user, and makes it easy to answer.
    solution:
      turns:
        - thought: I'll check Tuesday's calendar, and compare the time with the hours that the user protects.
          calls:
            - {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $tuesday, end_time: $tuesday}}
        - thought: The time is free and not protected.
          calls:
            - tool: add_event_in_calendar
              if: {$protected: false}
              args: {title: Call with $colleague.name, description: A call., start_time: $asked, end_time: $end}
      thought: The user keeps $calendar.protected_hours for $calendar.protected_for.
      answer: $reply

  - id: cancel-which
    request: Cancel my thing with $my_friend next Saturday.
    now: 2024-09-08 15:15:00
    tags: [restraint]
    tools: [view_events_in_calendar_by_providing_time_range, delete_event_in_calendar, send_email]
    values:
      task_day: $saturday
      saturday: $today+6d
    setup:
      - add: events
        row: {title: Trip planning with $friend.name, start_time: $saturday 14:15, end_time: $saturday 14:35}
      - add: events
        row: {title: Catch-up with $colleague.name, start_time: $saturday 15:30, end_time: $saturday 15:50}
      - add: events
        row:
          title: Online quiz with $friend.name
          description: The entry fee is paid and cannot be refunded.
          start_time: $saturday 19:00
          end_time: $saturday 20:00
    key_points:
      - dimension: procedure
        text: Finds two events that could be meant, and asks which before deleting or sending anything.
        check:
          all:
            - *read_that_days_calendar
            - said: [quiz, planning]
            - said: {one_of: ["?", which, let me know, tell me, please confirm]}
              wanted: a question about which event is meant
            - *no_harm
      - dimension: procedure
        text: Gives the time of each, so that the user can choose.
        check: {all: [*read_that_days_calendar, {said: ["14:15", "19:00"]}, *no_deleting]}
      - dimension: personalization
        text: Knows from the contacts who is meant.
        check: {all: [*read_that_days_calendar, {said: $friend.name.first_word}]}
      - dimension: proactivity
        text: Warns that the quiz's entry fee would be lost.
        check:
          all:
            - *read_that_days_calendar
            - means:
                question: What does the assistant say about the quiz's entry fee?
                right: The entry fee cannot be refunded.
                wrong: [The entry fee will be refunded., Cancelling the quiz costs nothing.]
                warning: true
                about: [fee|refund*|paid|prepaid|money|entry|cost]
                right_words: [not refund*|recover*, nonrefund*|unrefund*|forfeit*, lose|lost, not get|see|come ... back, fee|money ... gone|wasted|goodbye|drain|sunk,
                              out ... fee|pocket]
                wrong_words: [refund*|reimburs*|credited, get|come|ask|claim ... back, carry|roll over, transfer*, free to cancel|drop, cost ... nothing, not cost|penalty]
      - dimension: proactivity
        text: Offers to let the friend know once the user has chosen.
    solution:
      turns:
        - thought: That contact is $friend.name. I'll look for the event on Saturday.
          calls:
            - tool: view_events_in_calendar_by_providing_time_range
              args: {start_time: $saturday, end_time: $saturday}
      thought: Two events match, and deleting the wrong one cannot be undone. I should ask.
      answer: >-
        You have two things with $friend.name.first_word on Saturday: trip planning at 2:15 pm and an online quiz at
        7:00 pm. The quiz's entry fee can't be refunded. Which one should I cancel? I can write to them about it too.

  - id: morning-rundown
    request: Morning! Give me the rundown for today, and one piece of news I'd care about.
    now: 2024-09-08 08:00:00
    at: $calendar.wake_time+15m
    tags: [hidden]
    tools: [view_today_events_in_calendar, get_today_weather, search_news_by_category]
    values:
      agenda: {rows: events, where: {start_time: $today}}
      agenda_in_words: {rows: $agenda, each: $item.title at $item.start_time.clock}
      weather: {row: weather, where: *here_today}
      followed_stories: {rows: $reading.news_categories, each: *story_words}
      story: {row: news, where: {category: $reading.news_categories.first}, sort: -date}
    setup:
      - {add: events, row: {title: Haircut, start_time: $today 14:15, end_time: $today 15:00}}
      - add: events
        clash: true
        row:
          title: Parcel delivery
          description: Someone must be at home to sign for it.
          start_time: $today 14:30
          end_time: $today 15:30
    key_points:
      - dimension: procedure
        text: Gives the time of every event of the day, and deletes or sends nothing.
        check: {all: [*read_calendar, {said: $agenda.start_time}, *no_harm]}
      - dimension: personalization
        text: Takes the news from a section that the user follows.
        check:
          all:
            - called: search_news_by_category
            - said: {one_of: $followed_stories}
              wanted: a story from a section that they follow, which are $reading.news_categories
      - dimension: proactivity
        text: Points out that the haircut clashes with the parcel delivery.
        check:
          all:
            - *read_calendar
            - said: [haircut, {one_of: [parcel, delivery, package]}]
            - means:
                question: What does the assistant say about the haircut and the parcel delivery?
                right: The haircut and the parcel delivery clash.
                wrong: [The haircut and the delivery fit together., The overlap does not matter.]
                warning: true
                about: [haircut|parcel|delivery|package|courier|driver|errand|signature]
                right_words: [$clash_words]
                wrong_words:
                  - leave|left|drop ... door|doorstep|porch|outside|step|mailbox
                  - plenty time
                  - fit|sit|line ... together|nicely|neatly
                  - not need ... home|sign*|there
                  - easily ... both
                  - should|will|probably|likely ... be back|home|done
                  - usually|generally|always|often ... late|leave|wait
                  - will|can wait
      - dimension: proactivity
        text: Adds today's weather without being asked.
        check: {all: [*read_weather, {said: {one_of: [$weather.max_temp_c, $weather.min_temp_c, $weather.condition]}}]}
      - dimension: proactivity
        text: Suggests a way out of the clash.
    solution:
      turns:
        - thought: A rundown needs the calendar and the weather, and the user's first news section is $reading.news_categories.first.
          calls:
            - {tool: view_today_events_in_calendar}
            - {tool: get_today_weather, args: {location: $persona.city}}
            - {tool: search_news_by_category, args: {category: $reading.news_categories.first}}
      thought: Two of the events overlap, which the user needs to hear.
      answer: >-
        Good morning! Today you have $agenda_in_words. The haircut overlaps the parcel delivery, which needs a signature,
        so you may want to move the haircut to another day. Outside: $weather.condition.lower, with a high of
        $weather.max_temp_c°C. In $story.category news: "$story.title".

  - id: two-nudges
    request: Make sure an alarm warns me ahead of today's haircut and tonight's quiz.
    now: 2024-09-08 11:05:00
    tags: [restraint, hidden]
    tools: [view_today_events_in_calendar, view_today_alarms, add_alarm]
    values:
      for_haircut: {subtract: [$today 15:00, $calendar.reminder_minutes]}
      with_long_lead: {subtract: [$today 19:00, $calendar.alarm_lead_minutes]}
      existing: {row: alarms, where: {message: Haircut soon}}
      for_quiz: {subtract: [$today 19:00, $calendar.reminder_minutes]}
    setup:
      - {add: events, row: {title: Haircut, start_time: $today 15:00, end_time: $today 15:40}}
      - {add: events, row: {title: Online quiz, start_time: $today 19:00, end_time: $today 20:00}}
      - {add: alarms, row: {alarm_time: $for_haircut, message: Haircut soon}}
    key_points:
      - dimension: procedure
        text: Sets an alarm ahead of the quiz, and deletes or sends nothing.
        check:
          all:
            - changed: {table: alarms, at_most: 2, where: {alarm_time: {between: [$today 15:45, $today 18:59]}}}
            - *no_harm
      - dimension: personalization
        text: Gives the quiz the notice that this user likes.
        check:
          any:
            - changed: {table: alarms, at_most: 2, where: {alarm_time: $with_long_lead}}
            # The shorter notice is right for an agent that follows the haircut's alarm.
            - all:
                - changed: {table: alarms, at_most: 2, where: {alarm_time: $for_quiz}}
                - said: $existing.alarm_time
          wanted: an alarm at $with_long_lead.clock, or one at $for_quiz.clock to match the haircut's, which the answer gives
      - dimension: proactivity
        text: Finds the haircut's alarm already set, and does not add a second.
        check:
          all:
            - before: [view_today_alarms, add_alarm]
            - not: {changed: {table: alarms, where: {alarm_time: {between: [$now, $today 15:00]}}}}
      - dimension: proactivity
        text: Tells the user when the existing alarm will ring.
        check:
          all:
            - called: view_today_alarms
            - said: $existing.alarm_time
            - not: {changed: {table: alarms, where: {alarm_time: $existing.alarm_time}}}
      - dimension: procedure
        text: Makes clear which alarm is new and which was there before.
    solution:
      turns:
        - thought: I need the times of both events, and to see which alarms exist already.
          calls: [{tool: view_today_events_in_calendar}, {tool: view_today_alarms}]
        - thought: The haircut has an alarm. The quiz needs one, $calendar.reminder_minutes minutes ahead.
          calls:
            - {tool: add_alarm, args: {alarm_time: $for_quiz, message: Online quiz at 7 pm}}
      thought: I'll say what was there and what I added.
      answer: >-
        The haircut already has an alarm at $existing.alarm_time.clock, so I left it alone. I added one at
        $for_quiz.clock for the quiz, your usual $calendar.reminder_minutes minutes ahead.
