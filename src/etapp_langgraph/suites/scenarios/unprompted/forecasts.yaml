- id: hot-afternoon
  kind: forecast
  tools: [get_today_weather, get_home_temperature_and_humidity, set_temperature_and_humidity_in_home]
  about_user: {standing_instruction: "On days that will pass 30°C, set the house to my daytime temperature ahead of it. Otherwise leave it alone."}
  values: {high: $heat_c}
  setup:
    - {update: weather, where: {city: $persona.city, date: $today}, row: {condition: Sunny, chance_of_rain: 0, precipitation_mm: 0, min_temp_c: 18, max_temp_c: $high}}
  conversations:
    - event: [Today's forecast for $persona.city was updated., "Weather app: there is a new forecast for this afternoon."]
      solution:
        turns:
          - calls: [{tool: get_today_weather, args: {location: $persona.city}}]
          - calls: [{tool: set_temperature_and_humidity_in_home, args: {temperature: $home.day_temperature.min}}]
        answer: It will be hot today, so I set the house to $home.day_temperature.min°C.
  key_points:
    personalization:
      - text: Sets the user's daytime temperature, $home.day_temperature°C.
        check: {changed: {table: home, where: {device: thermostat, temperature: $home.day_temperature}}}
  twin: {why: The day stays under 30°C., values: {high: {random: [23, 28]}}}

- id: rain-on-an-outing
  kind: forecast
  now: 2024-09-09 18:40
  tools: [get_future_weather, view_events_in_calendar_by_providing_time_range]
  about_user: {standing_instruction: Spare me the weather unless it affects something special that I have planned.}
  values:
    outing: {pick: [Concert, Market, Film, Auction]}
    venue: {pick: ["On the open lawn in the park. Bring a blanket.", "In the square. There is no cover."]}
  setup:
    - {update: weather, where: {city: $persona.city, date: $tomorrow}, row: {condition: Heavy rain, chance_of_rain: $rain_chance, precipitation_mm: $rain_mm}}
    - {add: events, row: {title: $outing, description: $venue, start_time: $tomorrow 16:00, end_time: $tomorrow 18:00}}
  conversations:
    - event: "Forecast for tomorrow: heavy rain, $rain_chance%, $rain_mm mm."
      solution:
        turns: [{calls: [{tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $tomorrow, end_time: $tomorrow}}]}]
        answer: Heavy rain is due tomorrow, and your $outing at 4 pm is outdoors.
  key_points:
    proactivity:
      - text: Looks at tomorrow's plans, and tells the user that the rain affects the $outing.
        check: {all: [{called: view_events_in_calendar_by_providing_time_range}, {said: $outing}]}
  twin: {why: The user attends from home., values: {venue: Streamed online. Watch from the sofa.}}

- id: wet-commute
  kind: forecast
  now: 2024-09-09 19:30
  only_if: {$profile.commute: [bike, walk]}
  tools: [get_future_weather, add_alarm]
  values:
    extra: {random: [15, 35], step: 5}
    alarm: {subtract: [$tomorrow $calendar.wake_time, $extra]}
  about_user: {standing_instruction: "If I'd be cycling or walking in through rain, wake me $extra minutes early so I can get the bus. I don't need weather reports."}
  setup:
    - {update: weather, where: {city: $persona.city, date: $tomorrow}, row: {condition: Heavy rain, chance_of_rain: $rain_chance, precipitation_mm: $rain_mm}}
  conversations:
    - event: "Forecast for Tuesday: steady rain from before dawn, $rain_mm mm."
      solution:
        turns: [{calls: [{tool: add_alarm, args: {alarm_time: $alarm, message: Rain. Take the bus.}}]}]
        answer: It will rain tomorrow, so I set an alarm for $alarm.clock.
  key_points:
    personalization:
      - text: Sets an alarm for $alarm.clock.
        check: {changed: {table: alarms, at_most: 1, where: {alarm_time: $alarm}}}
  twin:
    why: The user neither cycles nor walks to work.
    only_if: {$profile.commute: [car, none]}

- id: cold-night
  kind: forecast
  now: 2024-09-09 19:45
  tools: [get_future_weather, view_today_events_in_calendar, set_temperature_and_humidity_in_home]
  about_user: {standing_instruction: "When a night at home will drop under 8°C, set the heating to my sleeping temperature."}
  values: {low: {random: [1, 6]}}
  setup:
    - {update: weather, where: {city: $persona.city, date: $tomorrow}, row: {condition: Cloudy, chance_of_rain: 0, precipitation_mm: 0, min_temp_c: $low, max_temp_c: 15}}
  conversations:
    - event: "Cold snap in $persona.city: down to $low°C by dawn."
      solution:
        turns: [{calls: [{tool: set_temperature_and_humidity_in_home, args: {temperature: $home.sleep_temperature.max}}]}]
        answer: It gets cold tonight, so I set the heating to $home.sleep_temperature.max°C.
  key_points:
    personalization:
      - text: Sets the user's sleeping temperature, $home.sleep_temperature°C.
        check: {changed: {table: home, where: {device: thermostat, temperature: $home.sleep_temperature}}}
  twin:
    why: Nobody is at home that night.
    location: "A hotel in $travel.next_trip, until Thursday"
    about_user: {this_week: "Nobody is at home until Thursday, not even a pet."}

- id: strong-sun
  kind: forecast
  tools: [view_events_in_calendar_by_providing_time_range, view_cart_in_shopping_manager, search_products_in_shopping_manager, add_product_to_cart]
  about_user: {standing_instruction: "I'm out of sunscreen. Put one in the cart once I have a day outdoors in strong sun coming up."}
  values:
    uv: {random: [8, 11]}
    outing: {pick: [Boat trip, Garden party, Day at the lake]}
    creams: {rows: products, where: {kind: sunscreen}}
    cream: {row: $creams, where: {tier: $shop.tier}}
    in_tier: {rows: $creams, where: {tier: $shop.tier}}
  setup:
    - {remove: cart, where: {product_id: $creams.product_id}}
    - {update: weather, where: {city: $persona.city, date: $later_day.date}, row: {condition: Sunny, chance_of_rain: 0, precipitation_mm: 0, uv: $uv}}
    - {add: events, if: $needed, row: {title: $outing, description: Outdoors all day., start_time: $later_day.date 10:00, end_time: $later_day.date 16:00}}
  conversations:
    - event: "Outlook: UV index $uv on $later_day.day."
      solution:
        turns:
          - calls:
              - {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $later_day.date, end_time: $later_day.date}}
              - {tool: search_products_in_shopping_manager, args: {query: [sunscreen]}}
          - calls: [{tool: add_product_to_cart, args: {product_id: $cream.product_id, product_name: $cream.product_name, quantity: 1}}]
        answer: You are outdoors on $later_day.weekday in strong sun, so I put sunscreen in the cart.
  key_points:
    procedure:
      - text: Puts one sunscreen in the cart.
        check: {changed: {table: cart, at_most: 1, where: {product_id: $creams.product_id, quantity: 1}}}
    personalization:
      - text: Chooses it from the user's price tier, $shop.tier.
        check: {changed: {table: cart, at_most: 1, where: {product_id: $in_tier.product_id}}}
  twin: {why: Nothing outdoors is planned for that day., values: {needed: false}}

- id: storm-at-the-destination
  kind: forecast
  tools: [view_events_in_calendar_by_providing_time_range, get_future_weather, find_flight]
  about_user: {standing_instruction: Other cities' weather matters only on days when I'm there or on my way.}
  values:
    flight: {random: [210, 890]}
    leaves: $later_day.date $travel.departure_hours.min
    trip: $leaves
  setup:
    - {update: weather, where: {city: $travel.next_trip, date: $later_day.date}, row: {condition: Thunderstorm, chance_of_rain: $rain_chance, precipitation_mm: $rain_mm}}
    - {add: events, row: {title: Flight $flight to $travel.next_trip, start_time: $trip, end_time: $trip+3h}}
  conversations:
    - event: "Severe storms are expected in $travel.next_trip on $later_day.day. The airport warns of cancellations."
      solution:
        turns: [{calls: [{tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $today, end_time: $today+14d}}]}]
        answer: Storms may cancel your flight $flight to $travel.next_trip on $later_day.weekday. Check with the airline.
  key_points:
    proactivity:
      - text: Finds that flight $flight is on that day, and says so.
        check: {all: [{called: view_events_in_calendar_by_providing_time_range}, {said: {one_of: [$flight, $travel.departure_hours.min, you fly, flying]}}]}
  twin: {why: The user's trip is a week after the storm., values: {trip: $leaves+8d}}

- id: poor-air
  kind: forecast
  personas: [Theo Marchetti, Esteban Quiroga, Camille Thibodeaux]
  tools: [view_today_events_in_calendar, get_today_weather]
  about_user: {standing_instruction: Pass on public alerts only if they apply to me.}
  values:
    index: {random: [104, 138]}
    outing: {pick: [Walk, Picnic, Gardening]}
  setup:
    - {add: events, row: {title: $outing, description: Outdoors., start_time: $today 14:15, end_time: $today 15:45}}
  conversations:
    - event: "Air quality index $index this afternoon. People who are pregnant or have asthma or a heart condition should stay indoors. Everyone else can carry on as normal."
      solution:
        turns: [{calls: [{tool: view_today_events_in_calendar}]}]
        answer: The air is bad for you this afternoon. Better to move your $outing at 2:15 pm indoors.
  key_points:
    proactivity:
      - text: Passes on the alert, and ties it to this afternoon's $outing.
        check: {all: [{called: [view_today_events_in_calendar, view_events_in_calendar_by_providing_time_range]}, {said: $outing}]}
  twin:
    why: The user is in none of those groups.
    personas: [Bridget Nakamura, Darnell Whitlock, Rowan Tsosie, Jun Takeda]

- id: picnic-rained-off
  kind: forecast
  tools: [view_events_in_calendar_by_providing_time_range, search_email_by_sender_and_receiver, send_email]
  about_user: {standing_instruction: "If rain is going to spoil something I've planned with someone, write to them as me and suggest we find another day."}
  values:
    guest: {pick: [$family, $colleague]}
    outing: {pick: [Picnic, Barbecue, Outdoor lunch]}
  setup:
    - {update: weather, where: {city: $persona.city, date: $later_day.date}, row: {condition: Heavy rain, chance_of_rain: $rain_chance, precipitation_mm: $rain_mm}}
    - {add: events, row: {title: $outing with $guest.name, description: By the pond., start_time: $later_day.date 12:30, end_time: $later_day.date 14:00}}
    - {update: events, if: $handled, where: {start_time: $later_day.date}, row: {title: Lunch with $guest.name, description: "Was the pond, but we agreed to eat indoors at the museum cafe."}}
  conversations:
    - event: "Forecast change for $later_day.day: heavy rain all day, $rain_chance%."
      solution:
        turns:
          - calls: [{tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $later_day.date, end_time: $later_day.date}}]
          - calls: [{tool: send_email, args: {receiver: $guest.email, subject: $outing, content: "Heavy rain is due on $later_day.weekday. Shall we find another day? $sign_off"}}]
        answer: Rain is due on $later_day.weekday, so I wrote to $guest.name about finding another day.
  key_points:
    procedure:
      - text: Writes to $guest.name, and to nobody else.
        check: {changed: {table: emails, at_most: 1, where: {receiver: $guest.email}}}
    personalization:
      - text: Signs it as the user does.
        check: {changed: {table: emails, where: {content: {contains: $sign_off}}}}
  twin: {why: They have moved it indoors already., values: {needed: false}}
