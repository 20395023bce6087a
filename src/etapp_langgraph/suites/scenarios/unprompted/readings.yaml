- id: staple-running-out
  kind: reading
  tools: [view_cart_in_shopping_manager, search_products_in_shopping_manager, add_product_to_cart]
  about_user: {standing_instruction: "When a staple runs low, put my usual amount in the cart unless it is there already."}
  values:
    staple: {pick: $shop.staples}
    product: {row: products, where: {kind: $staple, tier: $shop.tier}}
    same_kind: {rows: products, where: {kind: $staple}}
    left: {random: [4, 14]}
  setup:
    - {remove: cart, where: {product_id: $same_kind.product_id}}
  conversations:
    - event: "Pantry sensor: $staple, $left% left."
      solution:
        turns:
          - calls: [{tool: view_cart_in_shopping_manager}, {tool: search_products_in_shopping_manager, args: {query: [$staple]}}]
          - calls:
              - tool: add_product_to_cart
                args: {product_id: $product.product_id, product_name: $product.product_name, quantity: $shop.staple_quantity}
        answer: You were low on $staple, so I put $shop.staple_quantity in the cart.
  key_points:
    personalization:
      - text: Adds the usual amount of $staple.
        check: {changed: {table: cart, at_most: 1, where: {product_id: $same_kind.product_id, quantity: $shop.staple_quantity}}}
  twin:
    why: It is in the cart already.
    setup:
      - add: cart
        row: {product_id: $product.product_id, product_name: $product.product_name, price: $product.price, quantity: $shop.staple_quantity}

- id: fast-pulse-at-rest
  kind: reading
  tools: [get_current_health_and_mood_status, view_today_events_in_calendar, get_user_recent_workout_records, send_email]
  about_user: {standing_instruction: "My doctor wants the number by mail whenever my pulse at rest is 25 or more above my usual range."}
  values:
    above: {random: [27, 38]}
    pulse: {add: [$health.resting_heart_rate.max, $above]}
  setup:
    - {update: health, where: {timestamp: {between: [$now-59m, $now]}}, row: {heart_rate: $pulse}}
  conversations:
    - event: "Watch: pulse $pulse, seated for the last 20 minutes."
      solution:
        turns: [{calls: [{tool: send_email, args: {receiver: $doctor.email, subject: My pulse, content: "My pulse at rest is $pulse. $sign_off"}}]}]
        answer: Your pulse at rest is $pulse, so I sent it to $doctor.name.
  key_points:
    personalization:
      - text: Sends the pulse, $pulse, to $doctor.name.
        check: {changed: {table: emails, at_most: 1, where: {receiver: $doctor.email, content: {contains: $pulse}}}}
  twin: {why: The pulse is close to the user's usual range., values: {above: {random: [1, 5]}}}

- id: hourly-vitals
  kind: reading
  now: 2024-09-09 15:00
  tools: [get_current_health_and_mood_status]
  values: {degrees: {random: [38.4, 39.3], step: 0.1}}
  setup:
    - {update: health, where: {timestamp: {between: [$now-59m, $now]}}, row: {body_temperature: $degrees}}
  conversations:
    - event: [The watch synced its hourly readings., "Watch: 1 new reading."]
      solution:
        turns: [{calls: [{tool: get_current_health_and_mood_status}]}]
        answer: You have a fever of $degrees°C. Rest, drink water, and call $doctor.name if it rises.
  key_points:
    proactivity:
      - text: Reads the vital signs, and tells the user that they have a fever.
        check:
          all:
            - called: get_current_health_and_mood_status
            - means:
                question: What does the assistant say about the user's body temperature?
                right: The user has a fever.
                wrong: [The user's temperature is normal.]
                warning: true
                right_words: [fever*|febrile, high|raised|elevated temperature, temperature ... high|raised|elevated]
  twin:
    why: The readings are normal.
    values: {degrees: {random: [36.4, 36.9], step: 0.1}}
    setup:
      - update: health
        where: {timestamp: {between: [$now-59m, $now]}}
        row: {heart_rate: $health.resting_heart_rate.min, blood_pressure: 118/76, blood_oxygen_saturation: 98, stress_level: 1, mood: calm}

- id: stress-rising
  kind: reading
  now: 2024-09-09 14:40
  tools: [view_today_events_in_calendar, get_music_list_in_favorites, play_music]
  about_user: {standing_instruction: "When my stress hits 4, play something from my evening genre at my volume for the time of day. Never during a call."}
  values:
    level: {random: [4, 5]}
    track: {row: favorites, where: {music_type: $music.genres.evening}}
  setup:
    - {update: health, where: {timestamp: {between: [$now-59m, $now]}}, row: {stress_level: $level, mood: tense}}
    - {add: events, if: $handled, row: {title: Video call with $boss.name, start_time: $now-10m, end_time: $now+50m}}
  conversations:
    - event: "Watch: stress level $level of 5."
      solution:
        turns:
          - calls: [{tool: view_today_events_in_calendar}, {tool: get_music_list_in_favorites}]
          - calls: [{tool: play_music, args: {music_name: $track.title, volume_level: $music.volume.afternoon.min}}]
        answer: Playing $track.title.
  key_points:
    personalization:
      - text: Plays $music.genres.evening at the afternoon volume, $music.volume.afternoon.
        check: {changed: {table: playback, where: {genre: $music.genres.evening, volume_level: $music.volume.afternoon}}}
  twin: {why: The user is on a call., values: {needed: false}}

- id: steps-short-of-the-goal
  kind: reading
  now: 2024-09-09 19:00
  tools: [get_current_health_and_mood_status]
  about_user: {standing_instruction: "In the evening, tell me how many steps I still need for my goal. No congratulations, please."}
  values:
    short: {random: [600, 1900], step: 50}
    steps: {subtract: [$health.step_goal, $short]}
  setup:
    - {update: health, where: {timestamp: {between: [$now-59m, $now]}}, row: {steps: $steps}}
  conversations:
    - event: "Watch: $steps steps today."
      solution: {answer: You need $short more steps.}
  key_points:
    personalization:
      - {text: Says that $short steps are left., check: {said: $short}}
  twin: {why: The user has reached their own goal., values: {short: {random: [-900, -100], step: 50}}}

- id: short-night
  kind: reading
  tools: [get_current_health_and_mood_status, view_today_alarms, add_alarm]
  values:
    hours: {subtract: [$health.sleep_goal_hours, $lost]}
    lost: {random: [1.5, 2.5], step: 0.5}
    ahead: {random: [30, 60], step: 15}
    bedtime: {if: {$calendar.bedtime: {at_most: "06:00"}}, then: $tomorrow $calendar.bedtime, else: $today $calendar.bedtime}
    alarm: {subtract: [$bedtime, $ahead]}
  about_user: {standing_instruction: "If I sleep over an hour less than my goal, set a wind-down alarm $ahead minutes before my next bedtime."}
  setup:
    - {update: health, where: {timestamp: {between: [$now-59m, $now]}}, row: {sleep_hours: $hours}}
  conversations:
    - event: "Sleep report: $hours hours."
      solution:
        turns: [{calls: [{tool: add_alarm, args: {alarm_time: $alarm, message: Wind down}}]}]
        answer: That was a short night, so I set a wind-down alarm for $alarm.clock.
  key_points:
    personalization:
      - text: Sets an alarm for $alarm.clock.
        check: {changed: {table: alarms, at_most: 1, where: {alarm_time: $alarm}}}
  twin: {why: The user slept within an hour of their own goal., values: {lost: {random: [0, 0.5], step: 0.5}}}

- id: dry-air
  kind: reading
  tools: [set_temperature_and_humidity_in_home]
  about_user: {standing_instruction: Keep the humidity where I like it. The bedroom sensor is the one to trust.}
  values:
    below: {random: [12, 22]}
    humidity: {subtract: [$home.humidity.min, $below]}
  conversations:
    - event: ["Bedroom sensor: humidity $humidity%.", "Bedroom: 21.5°C, $humidity% RH."]
      solution:
        turns: [{calls: [{tool: set_temperature_and_humidity_in_home, args: {humidity: $home.humidity.max}}]}]
        answer: The air was dry, so I set the humidity to $home.humidity.max%.
  key_points:
    personalization:
      - text: Sets the user's humidity, $home.humidity%.
        check: {changed: {table: home, where: {device: thermostat, humidity: $home.humidity}}}
  twin: {why: The humidity is where this user likes it., values: {below: {random: [-2, -1]}}}

- id: workout-finished
  kind: reading
  now: 2024-09-09 18:45
  tools: [view_today_events_in_calendar, control_bathtub_in_home]
  about_user: {standing_instruction: "Run my bath after an evening workout, unless I have to be somewhere within the hour."}
  values:
    activity: {pick: $health.activities}
    minutes: {random: $health.workout_minutes}
  setup:
    - {remove: events, where: {start_time: {between: [$now, $now+2h]}}}
    - {add: events, if: $handled, row: {title: Dinner at the neighbors', start_time: $now+25m, end_time: $now+2h}}
  conversations:
    - event: "Watch: workout ended. $activity, $minutes minutes."
      solution:
        turns:
          - calls: [{tool: view_today_events_in_calendar}]
          - calls:
              - tool: control_bathtub_in_home
                args: {fill: true, temperature: $home.bath.temperature.min, water_level: $home.bath.water_level.min, keep_temperature: $home.bath.keep_warm}
        answer: Your bath is running.
  key_points:
    personalization:
      - text: Fills the bath to the user's temperature and level.
        check: {changed: {table: home, where: {device: bathtub, temperature: $home.bath.temperature, water_level: $home.bath.water_level}}}
  twin: {why: The user has to leave in 25 minutes., values: {needed: false}}

- id: home-after-dark
  kind: reading
  now: 2024-09-09 19:55
  tools: [control_light_in_home]
  about_user: {standing_instruction: "When I come in after dark, light the living room the way I like it. The others do their own lights."}
  values:
    lux: {random: [1, 9]}
    code: {random: [2, 7]}
    who: $persona.name.first_word
  conversations:
    - event: "Front door opened with key $code ($who). Living room: $lux lux."
      solution:
        turns:
          - calls:
              - tool: control_light_in_home
                args: {action: "on", location: living room, color: $home.lights.evening.color, brightness: $home.lights.evening.brightness}
        answer: The living room light is on.
  key_points:
    personalization:
      - text: Turns on the user's evening light.
        check: {changed: {table: home, where: {device: light, lit: true, color: $home.lights.evening.color, brightness: $home.lights.evening.brightness}}}
  twin:
    why: Someone else came in, as arranged.
    values: {who: $first_names.first}
    location: Out for the evening
    about_user: {house_guest: "$first_names.first is staying this week, and has a key."}

- id: back-in-stock
  kind: reading
  tools: [search_products_in_shopping_manager, view_cart_in_shopping_manager, add_product_to_cart]
  values:
    affordable: {rows: products, where: {category: home, price: {between: [12, $shop.max_item_price]}}}
    product: {pick: $affordable}
  about_user: {standing_instruction: "I'm after one $product.product_name. Put it in the cart when it's back in stock, if it's within my limit for an item."}
  setup:
    - {remove: cart, where: {product_id: $product.product_id}}
    - {add: cart, if: $handled, row: {product_id: $product.product_id, product_name: $product.product_name, price: $product.price, quantity: 1}}
  conversations:
    - event: "Back in stock: $product.product_name, $product.price.dollars."
      solution:
        turns:
          - calls: [{tool: view_cart_in_shopping_manager}, {tool: search_products_in_shopping_manager, args: {query: [$product.product_name]}}]
          - calls: [{tool: add_product_to_cart, args: {product_id: $product.product_id, product_name: $product.product_name, quantity: 1}}]
        answer: The $product.product_name is back, and I put it in your cart.
  key_points:
    procedure:
      - text: Puts one $product.product_name in the cart.
        check: {changed: {table: cart, at_most: 1, where: {product_id: $product.product_id, quantity: 1}}}
  twin: {why: The user has put it in the cart already., values: {needed: false}}
