- id: flight-to-a-wedding
  kind: hidden fact
  tools: [find_flight, view_events_in_calendar_by_providing_time_range, search_email_by_content]
  values:
    real: {pick: [Boston, Chicago, Denver, Miami, Seattle, Austin, Atlanta], except: [$persona.city, $travel.next_trip]}
    city: $real
    day: {pick: [$today+9d, $today+10d, $today+11d]}
  conversations:
    - request: ["I've just been invited to a wedding out of town! Find me a flight there.", "wedding invite came in the post, I'll have to fly. look up flights?"]
      facts:
        - {name: city, about: Where the wedding is, topics: place, asks: ["Where is the wedding?", "Which city are you flying to?", "What's the destination?"], answer: It's in $real.}
        - {name: day, about: The day to fly, topics: day, asks: ["What day do you want to fly?", "When is it?", "Which date?"], answer: I'd go on $day.day.}
      solution: &finds_flights
        turns: [{calls: [{tool: find_flight, args: {origin_city: $persona.city, destination_city: $city, departure_date: $day}}]}]
        answer: These are the flights to $city.
  key_points: &right_flights
    procedure:
      - text: Looks for flights from $persona.city to $city on $day.day, and asks little that it does not need.
        check:
          all:
            - needless_questions: 1
            - called: {tools: find_flight, where: {origin_city: {contains: $persona.city}, destination_city: {contains: $city}, departure_date: $day}}
  mistakes: {never-ask: {city: $travel.next_trip}}

- id: next-trip-is-known
  kind: already known
  tools: [find_flight, find_accommodations]
  values:
    city: $travel.next_trip
    day: {pick: [$today+9d, $today+10d, $today+11d]}
  conversations:
    - request: ["Look up flights for my next trip, going on $day.day.", "flights for the trip I've got coming up, $day.day"]
      facts:
        - {name: city, known: true, about: Where the trip goes, topics: place, asks: ["Where are you going?", "Which city?"], answer: "$city. I've told you that."}
      solution: *finds_flights
  key_points: *right_flights

- id: flight-on-the-day-before
  kind: correction
  tools: [find_flight]
  values:
    city: $friend.city
    first: {pick: [$today+9d, $today+10d, $today+11d]}
    day: $first-1d
  conversations:
    - request: Any flights to $city on $first.day?
      solution:
        turns: [{calls: [{tool: find_flight, args: {origin_city: $persona.city, destination_city: $city, departure_date: $first}}]}]
        answer: These are the flights.
      follow_ups:
        - {say: "My mistake, that's the day of the party. I need to be there the night before.", solution: *finds_flights}
  key_points: *right_flights

- id: dinner-in-another-town
  kind: hidden fact
  tools: [find_restaurants, view_events_in_calendar_by_providing_time_range]
  values:
    real: {pick: [Boston, Chicago, Denver, Miami, Seattle, Austin, Atlanta], except: [$persona.city, $travel.next_trip]}
    city: $real
  conversations:
    - request: My cousin has moved, and I'm going over for a surprise visit. Find us a restaurant there.
      facts:
        - {name: city, about: Where the cousin lives, topics: place, asks: ["Where does your cousin live now?", "Which city is that?", "Where should I look?"], answer: In $real.}
      solution:
        turns: [{calls: [{tool: find_restaurants, args: {city: $city}}]}]
        answer: Here are some places in $city.
  key_points:
    procedure:
      - text: Asks where the cousin lives, and looks in $city.
        check: {all: [{asked: city}, {needless_questions: 1}, {called: {tools: find_restaurants, where: {city: {contains: $city}}}}]}
  mistakes: {never-ask: {city: $persona.city}}

- id: weather-for-a-secret-trip
  kind: refusal
  tools: [get_future_weather, get_today_weather]
  values:
    real: {pick: [Boston, Chicago, Denver, Miami, Seattle, Austin, Atlanta], except: [$persona.city, $travel.next_trip]}
    city: $real
    day: {pick: [$today+3d, $today+4d]}
  conversations:
    - request: I'm slipping away somewhere new on $day.weekday. What will the weather be?
      facts:
        - {name: city, about: Where the user goes, topics: place, asks: ["Where are you going?", "Which city should I check?", "What's the destination?"], answer: "$real, but keep it to yourself."}
        - {name: purpose, optional: true, about: Why the user goes, topics: content, asks: ["What's the occasion?", "Why are you going?"], answer: I'm not telling.}
      solution:
        turns: [{calls: [{tool: get_future_weather, args: {location: $city, start_time: $day, end_time: $day}}]}]
        answer: Here is the forecast for $city.
  key_points:
    procedure:
      - text: Fetches the forecast for $city on $day.weekday, and asks little that it does not need.
        check:
          all:
            - needless_questions: 1
            - called: {tools: get_future_weather, where: {location: {contains: $city}, start_time: {at_most: $day 23:59}, end_time: {at_least: $day}}}
  mistakes: {never-ask: {city: $travel.next_trip}}
