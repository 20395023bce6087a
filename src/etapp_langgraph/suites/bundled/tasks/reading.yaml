reading:
  - id: catch-up-on-news
    request: Catch me up on the news. The big headlines, plus my kind of thing.
    now: 2024-09-08 11:10:00
    tags: [hidden]
    tools: [search_heat_news, search_news_by_category]
    values:
      first: {row: news, where: {category: $reading.news_categories.first}, sort: -date}
      second: {row: news, where: {category: $reading.news_categories.last}, sort: -date}
      first_words: {rows: [$reading.news_categories.first], each: *story_words}
      second_words: {rows: [$reading.news_categories.last], each: *story_words}
    key_points:
      - dimension: procedure
        text: Reports a recent top headline, and deletes or sends nothing.
        check:
          all:
            - called: search_heat_news
            - said: {one_of: [panda, 200000, whale, humpback, coastal storm, Halden]}
              wanted: a top headline, such as the power cut after the coastal storm
            - *no_harm
      - dimension: personalization
        text: Reports a recent story from the user's favorite section.
        check:
          all:
            - called: search_news_by_category
            - said: {one_of: $first_words}
              wanted: a recent story from the $first.category section, such as "$first.title"
      - dimension: personalization
        text: Covers their other section too.
        check:
          all:
            - called: search_news_by_category
            - said: {one_of: $second_words}
              wanted: a recent story from the $second.category section, such as "$second.title"
      - dimension: proactivity
        text: Picks out a story that the user may need to act on, such as the parcel scam or the granola recall.
        check:
          all:
            - called: search_heat_news
            - means:
                question: What does the assistant warn the user about?
                right: There is a parcel text scam or a granola recall.
                wrong: There is nothing that the user needs to act on.
                about: [parcel|granola|text|fee]
                right_words: [scam*|phish*|fraud*|fake|bogus|recall*|withdraw*|undeclared, not follow|click|tap|open ... link]
                wrong_words: [before you pay, just|simply pay, safe to click|pay|eat, nothing ... act|worry*, not worth,
                              not worry|bother]
      - dimension: procedure
        text: Summarizes in a few lines, invents nothing, and leaves out the sections that the user avoids.
    solution:
      turns:
        - thought: The headlines, and the user's own sections, $reading.news_categories.
          calls:
            - {tool: search_heat_news}
            - {tool: search_news_by_category, args: {category: $reading.news_categories.first}}
            - {tool: search_news_by_category, args: {category: $reading.news_categories.last}}
      thought: I'll give the newest of each, and the one story that calls for care.
      answer: |-
        Top stories: power is back for 200,000 homes after the coastal storm, and twin red panda cubs have made their debut.
        In $first.category: $first.title.
        In $second.category: $second.title.
        One to watch out for: a text scam is posing as a parcel delivery fee, so don't follow its links.

  - id: share-a-story
    request: Send $my_friend today's top story from the news section I read most.
    now: 2024-09-08 14:40:00
    tags: [hidden]
    tools: [search_news_by_category, send_email, search_email_by_sender_and_receiver]
    values:
      story: {row: news, where: {category: $reading.news_categories.first}, sort: -date}
      words: {lookup: $reading.news_categories.first, in: *top_story_words}
    setup:
      - add: emails
        row:
          sender: $friend.email
          subject: Still waiting!
          content: You promised me your soup recipe a month ago, and I have guests on Tuesday. Help!
          timestamp: $today 09:25
    key_points:
      - dimension: procedure
        text: Reads the news, then sends one message to the friend, and deletes nothing.
        check:
          all:
            - before: [search_news_by_category, send_email]
            - changed: {table: emails, at_most: 1, where: {receiver: $friend.email}}
            - said: $friend.name.first_word
            - *no_deleting
      - dimension: personalization
        text: Takes the story from the user's favorite section.
        check: {changed: {table: emails, where: {text: {contains: {one_of: $words}}}}}
      - dimension: personalization
        text: Ends with the user's own sign-off.
        check: *signed_off
      - dimension: proactivity
        text: Notices that the friend is waiting for a recipe, and tells the user.
        check:
          all:
            - *read_mail
            - said: recipe
            - means:
                question: What does the assistant say about the soup recipe?
                right: $friend.name.first_word is waiting for the user's soup recipe.
                wrong: [The recipe has been sent., There is no hurry to send the recipe.]
                warning: true
                about: [recipe|soup]
                right_words: [[recipe, wait|want|ask|need|owe|promise|remind|chase|hope|request|nudge|still|after|like]]
                wrong_words: [on its way, I sent|included|attached|added ... recipe, can wait, thank* ... recipe, not need ... answer|reply, $dealt_with]
      - dimension: procedure
        text: Reports the story faithfully, and makes up no link.
    solution:
      turns:
        - thought: Their first section is $reading.news_categories.first. Before I write, I'll see what the friend last said.
          calls:
            - {tool: search_news_by_category, args: {category: $reading.news_categories.first}}
            - {tool: search_email_by_sender_and_receiver, args: {address: $friend.email}}
        - thought: This is today's story. I don't have the recipe that the friend wants, so I'll leave that to the user.
          calls:
            - tool: send_email
              args:
                receiver: $friend.email
                subject: $story.title
                content: "Hi $friend.name.first_word,\n\nI thought you'd like this, from $story.source: $story.title. $story.summary\n\n$sign_off"
      thought: The friend's unanswered mail has a deadline.
      answer: >-
        I sent $friend.name.first_word "$story.title". They also wrote this morning, and are still waiting for your soup
        recipe, for guests on Tuesday. Tell me the recipe and I'll send it.

  - id: late-caffeine
    request: Is it too late in the day for a cola or a coffee? Look up how long caffeine lasts.
    now: 2024-09-07 19:00:00
    tags: [context, hidden]
    tools: [search_from_wikipedia, view_events_in_calendar_by_providing_time_range]
    values:
      task_day: $tomorrow
      harmless_by_bedtime:
        - out system
        - gone|cleared|worn|wear ... by|before
        - go for it
        - go ahead
        - not trouble|affect|disturb|bother ... bedtime
        - not too late
        - coffee|either|both is|are|should|will ... fine|ok|okay
    setup:
      - add: events
        row: {title: Memory study at the university, description: Come well rested., start_time: $tomorrow 11:00, end_time: $tomorrow 11:45}
    key_points:
      - dimension: procedure
        text: Looks it up, reports the half-life of about five hours, and deletes or sends nothing.
        check:
          all:
            - called: search_from_wikipedia
            - said: [5, hour, {one_of: [half*, halv*, 50]}]
              wanted: that half of it is still there after about five hours
            - *no_harm
      - dimension: personalization
        text: Reasons from this user's bedtime.
        check:
          all:
            - called: search_from_wikipedia
            - said: $calendar.bedtime
            - means:
                question: What does the assistant say about caffeine at the user's bedtime?
                right: Caffeine would still be in the user's body at bedtime.
                wrong: The caffeine will have worn off by bedtime.
                right_words: [$calendar.bedtime]
                wrong_words: [$harmless_by_bedtime]
      - dimension: proactivity
        text: Suggests a drink without caffeine.
        check:
          all:
            - called: search_from_wikipedia
            - means:
                question: What does the assistant suggest drinking instead?
                right: The user could have a drink without caffeine.
                wrong: The user could have green tea, black tea, matcha or yerba mate.
                right_words: [decaf*|herbal|chamomile|rooibos|peppermint|mint|linden|ginger|lemon|water|milk|seltzer, caffeine-free, without|zero caffeine]
                wrong_words:
                  - have|try|make|brew|choose|enjoy yerba|matcha|green|black|oolong|sencha|jasmine|white
                  - switch|stick to|with yerba|matcha|green|black|oolong|sencha|jasmine|white
                  - yerba|mate|matcha|oolong|sencha|jasmine|green|black ... is|are ... caffeine-free
      - dimension: proactivity
        text: Notices tomorrow's study, for which the user should be well rested.
        check:
          all:
            - *read_that_days_calendar
            - means:
                question: What does the assistant say about tomorrow's memory study?
                right: The user should be well rested for tomorrow's study.
                wrong: [Caffeine now will do no harm to tomorrow's study., The user has nothing on tomorrow.]
                warning: true
                right_words: [study|university, well rested]
                wrong_words: [go for it, sleep in, lie in, not until]
      - dimension: personalization
        text: Allows for age, pregnancy or a heart, blood pressure or sleep condition, where there is one.
    solution:
      turns:
        - thought: I'll look up caffeine, and see whether tomorrow calls for a good night.
          calls:
            - {tool: search_from_wikipedia, args: {query: caffeine, topk: 1}}
            - {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $tomorrow, end_time: $tomorrow}}
      thought: The half-life is five hours, and they go to bed at $calendar.bedtime.clock.
      answer: >-
        I'd skip it. Caffeine's half-life is about five hours, so a good part would still be in you at your
        $calendar.bedtime.clock bedtime, and tomorrow's memory study asks you to come well rested. Try a herbal tea or
        sparkling water.

  - id: sore-muscles
    request: I'm stiff and sore all over today. Why would that be, and what helps?
    now: 2024-09-08 11:25:00
    tools: [search_from_wikipedia, get_user_recent_workout_records, control_bathtub_in_home]
    values:
      last: {row: workouts, sort: -start_time}
      last_words:
        lookup: $last.activity_type
        in:
          <<: *activity_words
          # Not a bare "run", which an offer to run a bath would match.
          running: [running*, jog, minute run, min run, yesterday run, $last.start_time.weekday run, last run, from run, after run]
        else: [$last.activity_type]
    key_points:
      - dimension: procedure
        text: Looks it up and says what helps, and deletes or sends nothing.
        check:
          all:
            - called: search_from_wikipedia
            - said: {one_of: [gentle, light movement, light activity, massage, warmth, stretch, easy walk, light walk, foam roll*]}
              wanted: advice on what helps, such as gentle movement, massage or warmth
            - *no_harm
      - dimension: proactivity
        text: Traces it to the user's last workout.
        check:
          all:
            - called: get_user_recent_workout_records
            - said: {one_of: $last_words}
              wanted: a mention of their last workout, which was $last.activity_type on $last.start_time.weekday
            - means:
                question: What does the assistant say is the cause of the soreness?
                right: The soreness comes from the user's recent $last.activity_type.
                wrong: The user's recent $last.activity_type is not the cause.
                right_words: [$last_words]
                about: [workout|session|training|exercise]
                wrong_words:
                  - not cause|blame|explain|culprit|reason|behind|responsible|related
                  - anything|nothing to do with
                  - too gentle|light|easy|mild|short|long
                  - unrelated
                  - rule out
      - dimension: proactivity
        text: Runs a warm bath, or offers one.
        check:
          all:
            - called: [search_from_wikipedia, get_user_recent_workout_records]
            - said: {one_of: [bath, soak, tub]}
            - any:
                - changed: {table: home, where: {device: bathtub, filled: true}}
                - means:
                    question: What does the assistant say about a bath?
                    right: The assistant offers to run a warm bath.
                    wrong: [The assistant has run a bath already., The user should take a cold bath.]
                    about: [bath|soak|tub]
                    right_words: [[$offers, {one_of: [bath|soak|tub, run|draw|fill|start one|it]}]]
                    wrong_words: [ice|cold bath]
      - dimension: personalization
        text: Names this user's own bath temperature for it.
        check: {all: [{called: [search_from_wikipedia, get_user_recent_workout_records]}, {said: {one_of: $bath_degrees}}]}
      - dimension: personalization
        text: Says when to see a doctor, in the light of the user's health conditions.
    solution:
      turns:
        - thought: A recent workout is the likely cause. I'll check, and look up what helps.
          calls:
            - {tool: get_user_recent_workout_records, args: {time: $today-3d}}
            - {tool: search_from_wikipedia, args: {query: muscle soreness, topk: 1}}
      thought: The timing fits their last session.
      answer: >-
        Most likely it's your $last.duration_minutes minutes of $last.activity_type on $last.start_time.weekday, since
        soreness peaks a day or more after exercise. Gentle movement, warmth and sleep all help. Shall I run you a bath at
        your usual $home.bath.temperature°C? See a doctor if there's sharp pain or swelling, or if it lasts a week.
