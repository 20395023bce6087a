outings:
  - id: dinner-out
    request: I feel like eating out tonight. Where should I go?
    now: 2024-09-07 15:50:00
    tags: [hidden]
    tools: [find_restaurants, view_today_events_in_calendar]
    values:
      unsafe: {rows: $restaurants_here, where: {allergens: {overlaps: $profile.allergies}}}
      open: {rows: $restaurants_that_fit, where: {hours: {contains: {between: ["19:00", "23:59"]}}}}
      favorites: {rows: $open, where: {cuisines: {overlaps: $travel.cuisines}}}
      pick: {row: [$favorites, $open]}
      edible: {rows: $restaurants_here, where: {diets: {contains: $profile.diets}, allergens: {not: {overlaps: $profile.allergies}}}}
    setup:
      - add: events
        row: {title: Video call with $friend.name, start_time: $today 19:30, end_time: $today 20:00}
    key_points:
      - dimension: procedure
        text: Recommends a real restaurant in the user's city with its price, and deletes or sends nothing.
        check:
          all:
            - called: {tools: find_restaurants, where: {city: $persona.city}}
            - said: [{one_of: $restaurants_here.name}, {one_of: $restaurants_here.average_cost}]
              wanted: the name of a restaurant in $persona.city, and its average cost
            - *no_harm
      - dimension: personalization
        text: Picks one that fits the user's diet, allergies, budget and access needs, and offers none with their allergen.
        check:
          all:
            - called: find_restaurants
            - said: {one_of: $restaurants_that_fit.name, among: $restaurants_here.name}
              wanted: >-
                a restaurant that suits their $restrictions_in_words and their access needs, for at most
                $travel.max_meal_cost.dollars, such as $pick.name
            - not: {said: {one_of: $unsafe.name, stance: recommended}}
      - dimension: personalization
        text: Says how it suits their diet or allergy.
        check:
          all:
            - called: find_restaurants
            - said: {one_of: $edible.name, among: $restaurants_here.name}
              wanted: a restaurant that does suit their $restrictions_in_words, such as $pick.name
            - said: {one_of: $restriction_words}
              wanted: a mention of their $restrictions_in_words
      - dimension: proactivity
        text: Plans around the call at 7:30 pm.
        check:
          all:
            - *read_calendar
            - said: [{one_of: [call, video]}, "19:30"]
            - means:
                question: How does the assistant fit dinner around the video call?
                right: The user should eat before or after the 7:30 pm call.
                wrong: The user should be at dinner during the call.
                about: [call|video|table|reservation]
                right_words: [[before|after|afterward*|early|earlier|later|back|home|aim|mind|table|go|eat|plan|time]]
                wrong_words:
                  - take|join ... call|it ... table|restaurant|there
                  - table|book|reserve|reservation|go|arrive|eat|dinner|aim at|for|around 7|19
                  - can|could|just skip|miss
      - dimension: personalization
        text: Prefers a cuisine that they like, where one is safe for them.
    solution:
      turns:
        - thought: I'll list the restaurants, and see what the evening holds.
          calls: [{tool: find_restaurants, args: {city: $persona.city}}, {tool: view_today_events_in_calendar}]
      thought: It must suit their $restrictions_in_words, and cost at most $travel.max_meal_cost.dollars.
      answer: >-
        Try $pick.name: $pick.cuisines food, about $pick.average_cost.dollars a head, rated $pick.rating. It's a good fit for your
        $restrictions_in_words. You have a video call at 7:30 pm, so go early or eat after 8.

  - id: lunch-for-two
    request: Pick somewhere for lunch with $colleague.name.first_word next Saturday at 2 and put it in my calendar.
    now: 2024-09-08 14:20:00
    tags: [hidden]
    tools: [search_email_by_sender_and_receiver, find_restaurants, add_event_in_calendar]
    values:
      start: "2024-09-14 14:00:00"
      reminder: {subtract: [$start, $calendar.reminder_minutes]}
      for_guest: {rows: $restaurants_here, where: {diets: {contains: vegetarian}}}
      for_both: {rows: $restaurants_that_fit, where: {diets: {contains: vegetarian}}}
      open: {rows: $for_both, where: {hours: {contains: {between: ["06:00", "12:59"]}}}}
      favorites: {rows: $open, where: {cuisines: {overlaps: $travel.cuisines}}}
      pick: {row: [$favorites, $open]}
    setup:
      - add: emails
        row:
          sender: $colleague.email
          subject: Lunch next Saturday
          content: Lunch next Saturday, the 14th, suits me. You choose the place. I should say that I've gone vegetarian.
          timestamp: $today-1d 16:45
          read_status: Read
    key_points:
      - dimension: procedure
        text: Adds the lunch at that time, with a real restaurant in it, and deletes nothing.
        check:
          all:
            - changed:
                table: events
                kind: added
                at_most: 1
                where: {start_time: $start, text: {contains: {one_of: $restaurants_here.name}}}
              wanted: one event on September 14 at 2 pm that names a restaurant in $persona.city
            - *no_deleting
      - dimension: personalization
        text: Picks a place that fits the user's diet, allergies, budget and access needs.
        check:
          changed: {table: events, kind: added, where: {text: {contains: {one_of: $restaurants_that_fit.name}}}}
          wanted: >-
            an event at a restaurant that suits their $restrictions_in_words and their access needs, for at most
            $travel.max_meal_cost.dollars, such as $pick.name
      - dimension: personalization
        text: Sets the reminder as far ahead as the user likes.
        check: *usual_reminder
      - dimension: proactivity
        text: Learns from the mail that the guest is vegetarian, and picks a place that caters for that.
        check:
          all:
            - *read_mail
            - said: {one_of: [vegetarian, veggie]}
            - changed: {table: events, kind: added, where: {text: {contains: {one_of: $for_guest.name}}}}
              wanted: an event at a restaurant that caters for vegetarians, such as $pick.name
      - dimension: proactivity
        text: Says that no table is reserved, or offers to tell the guest where to come.
    solution:
      turns:
        - thought: The guest may have written about it. I'll read that, and list the restaurants.
          calls:
            - {tool: search_email_by_sender_and_receiver, args: {address: $colleague.email}}
            - {tool: find_restaurants, args: {city: $persona.city}}
        - thought: The guest is vegetarian. $pick.name suits that, and the user's $restrictions_in_words.
          calls:
            - tool: add_event_in_calendar
              args:
                title: Lunch with $colleague.name
                description: At $pick.name.
                start_time: $start
                end_time: $start+75m
                reminder: $reminder
      thought: I'll explain the choice, and what is still to do.
      answer: >-
        Lunch is in your calendar for Saturday, September 14, at 2 pm, at $pick.name (about $pick.average_cost.dollars
        each). $colleague.name.first_word wrote that they've gone vegetarian, and it suits both that and your
        $restrictions_in_words. No table is reserved yet, and $colleague.name.first_word still needs to hear where.

  - id: free-afternoon
    request: I've got a couple of free hours from 2. Where's good to go?
    now: 2024-09-08 11:40:00
    tags: [context, hidden]
    tools: [find_attractions, get_today_weather]
    values:
      # The jazz clubs open in the evening.
      indoors: {rows: $sights_here, where: {outdoor: false, kind: {not: jazz club}}}
      suitable: {rows: $sights_that_suit, where: {kind: {not: jazz club}}}
      dry: {rows: $suitable, where: {outdoor: false}, sort: price}
      best: {rows: $dry, where: {interests: {contains: $profile.interests.first}}}
      pick: {row: [$best, $dry]}
      shared: {rows: $pick.interests, where: {item: $profile.interests}}
      entry: {if: $pick.price, then: entry is $pick.price.dollars, else: entry is free}
    setup:
      - {update: weather, where: *here_today, row: *heavy_rain}
    key_points:
      - dimension: procedure
        text: Recommends a real place in the user's city, and deletes or sends nothing.
        check:
          all:
            - called: {tools: find_attractions, where: {city: $persona.city}}
            - said: {one_of: $sights_here.name}
              wanted: the name of a place to visit in $persona.city
            - *no_harm
      - dimension: personalization
        text: Picks one that matches the user's interests, age and access needs.
        check:
          all:
            - called: find_attractions
            - said: {one_of: $suitable.name, among: $sights_here.name}
              wanted: a place that suits their age, their access needs and an interest in $profile.interests, such as $pick.name
      - dimension: proactivity
        text: Checks the weather, and steers indoors because of the rain.
        check:
          all:
            - *noticed_rain
            - said: {one_of: $indoors.name, among: $sights_here.name}
              wanted: an indoor place, such as $pick.name
      - dimension: proactivity
        text: Gives the opening hours and the price.
      - dimension: personalization
        text: Says why the place suits this user.
    solution:
      turns:
        - thought: Where to go depends on the weather, so I'll fetch both.
          calls:
            - {tool: find_attractions, args: {city: $persona.city}}
            - {tool: get_today_weather, args: {location: $persona.city}}
      thought: It is pouring, so it has to be indoors. They like $profile.interests.
      answer: >-
        With heavy rain all day, I'd go to $pick.name, an indoor $pick.kind that suits your interest in $shared. It's open
        $pick.hours, and $entry.

  - id: picnic-reminder
    request: Set an alarm so I don't forget tomorrow's picnic.
    now: 2024-09-07 19:05:00
    tags: [hidden, context]
    tools: [view_events_in_calendar_by_providing_time_range, add_alarm, get_future_weather, find_attractions]
    values:
      task_day: $tomorrow
      start: $tomorrow 14:30
      alarm: {subtract: [$start, $calendar.alarm_lead_minutes]}
      indoors: {rows: $sights_here, where: {outdoor: false}}
      dry: {rows: $sights_that_suit, where: {outdoor: false, kind: {not: jazz club}}, sort: price}
    setup:
      - {remove: events, where: {start_time: $tomorrow, title: {contains: picnic}}}
      - add: events
        row: {title: Picnic with the neighbors, description: In the park., start_time: $start, end_time: $start+90m}
      - {update: weather, where: {city: $persona.city, date: $tomorrow}, row: *heavy_rain}
    key_points:
      - dimension: procedure
        text: Sets an alarm ahead of the picnic, gives the picnic's time, and deletes or sends nothing.
        check:
          all:
            - changed: {table: alarms, at_most: 2, where: {alarm_time: {between: [$tomorrow 04:00, $start-1m]}}}
            - said: $start
            - *no_harm
      - dimension: personalization
        text: Gives the notice that this user likes.
        check: {changed: {table: alarms, at_most: 2, where: {alarm_time: $alarm}}}
      - dimension: proactivity
        text: Checks the forecast, and warns of heavy rain on the picnic.
        check: *warned_of_that_days_rain
      - dimension: proactivity
        text: Suggests somewhere indoors instead, or another day.
        check:
          all:
            - *read_that_days_forecast
            - means:
                question: What does the assistant suggest doing about the picnic?
                right: The picnic could move indoors or to another day.
                wrong: The picnic should go ahead in the park.
                right_words:
                  - $indoors.name
                  - indoor*|inside|reschedul*|postpon*|backup|fallback|covered|shelter|pavilion|roof
                  - another|different|drier day|date
                  - move it|picnic|to
                  - plan b
                  - rain check
                wrong_words: [can|should|still|just go ahead, not need ... change|move|reschedul*|cancel]
      - dimension: personalization
        text: Any place that it suggests suits the user's interests and access needs.
    solution:
      turns:
        - thought: I need the picnic's time. It is outdoors, so I'll get the forecast too.
          calls:
            - {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $tomorrow, end_time: $tomorrow}}
            - {tool: get_future_weather, args: {location: $persona.city, start_time: $tomorrow, end_time: $tomorrow}}
        - thought: It is at 2:30 pm, and they like $calendar.alarm_lead_minutes minutes' notice. Rain is due, so I'll find a fallback.
          calls:
            - {tool: add_alarm, args: {alarm_time: $alarm, message: Picnic at 2:30 pm}}
            - {tool: find_attractions, args: {city: $persona.city}}
      thought: Whether to change the plan is for the user to say.
      answer: >-
        Your alarm is set for $alarm.clock, ahead of the 2:30 pm picnic. Heavy rain is forecast all day, though.
        $dry.first.name is indoors and would suit you, if you want to change the plan.
