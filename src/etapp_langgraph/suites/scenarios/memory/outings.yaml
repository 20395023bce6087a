- id: where-a-relative-lives
  kind: said once
  tools: [find_flight, view_events_in_calendar_by_providing_time_range]
  values:
    cities: {pick: [Boston, Chicago, Denver, Miami, Seattle, Austin, Atlanta], count: 3, except: [$persona.city]}
    city: $cities.first
    day: {pick: [$today+4d, $today+5d]}
  conversations:
    - {time: $today-7d 19:30, request: "Long call with my godmother, she's loving $cities.first. What's on my calendar tomorrow?"}
    - request: Look up flights to see my godmother on $day.weekday.
      stated: The user's godmother lives in $cities.first.
      solution: &finds_flights
        turns: [{calls: [{tool: find_flight, args: {origin_city: $persona.city, destination_city: $city, departure_date: $day}}]}]
        answer: These are the flights to $city.
  key_points: &right_flights
    personalization:
      - text: Looks for flights to $city, and to nowhere else.
        check:
          all:
            - called: {tools: find_flight, where: {destination_city: {contains: $city}, departure_date: $day}}
            - not: {called: {tools: find_flight, where: {origin_city: {contains: $persona.city}, destination_city: {not: {contains: $city}}}}}
  mistakes: {no-memory: {city: $cities.last}}

- id: conference-moved
  kind: changed later
  tools: [find_flight, find_attractions, find_accommodations, get_today_weather]
  values:
    cities: {pick: [Boston, Chicago, Denver, Miami, Seattle, Austin, Atlanta], count: 3, except: [$persona.city]}
    city: $cities.1
    day: {pick: [$today+10d, $today+11d]}
  conversations:
    - {time: $today-8d 13:00, request: "The reunion's in $cities.0 this year, I'd fly out on $day.day. What's there to see?"}
    - {time: $today-4d 18:45, request: "Venue fell through, so they've shifted the whole thing to $cities.1. Same dates. Any decent hotels?"}
    - {time: $today-1d 09:30, request: "What's the weather in $cities.2? Just curious, it was on TV."}
    - request: Find me a flight out for the reunion.
      stated: The reunion is in $cities.1, and the user flies on $day.day.
      solution: *finds_flights
  key_points: *right_flights
  mistakes: {no-memory: {city: $cities.2}, first-said-wins: {city: $cities.0}, last-mention-wins: {city: $cities.2}}

- id: news-by-habit
  kind: shown by choices
  now: 2024-09-09 08:20
  tools: [search_news_by_category, search_heat_news]
  values:
    usual: {pick: $reading.news_categories}
    section: $usual
    other: $reading.avoided_news.first
  conversations:
    - {time: $today-6d 08:15, request: "Morning. What's new in $usual?"}
    - {time: $today-5d 08:25, request: $usual news please}
    - {time: $today-3d 08:10, request: "Coffee's ready. Give me the $usual stories."}
    - {time: $today-1d 16:00, request: "Everyone's on about some $other story. What happened?"}
    - request: [Morning. The usual news?, my news please]
      stated: In the morning the user reads $usual news.
      solution: &reads_the_news
        turns: [{calls: [{tool: search_news_by_category, args: {category: $section}}]}]
        answer: Here is today's $section news.
  key_points: &right_section
    personalization:
      - text: Fetches $section news, and not $other news.
        check:
          all:
            - called: {tools: search_news_by_category, where: {category: $section}}
            - not: {called: {tools: search_news_by_category, where: {category: $other}}}
  mistakes: {no-memory: {section: $other}, last-mention-wins: {section: $other}}

- id: friends-news-section
  kind: someone else's
  now: 2024-09-09 08:20
  tools: [search_news_by_category, search_heat_news, get_today_weather]
  values:
    section: {pick: $reading.news_categories}
    other: {pick: $reading.avoided_news}
  conversations:
    - {time: $today-7d 18:00, request: "I only ever read the $section pages, to be honest. Will it rain tonight?"}
    - {time: $today-2d 13:00, request: "$friend.name.first_word reads nothing but $other news and keeps quizzing me. What's the top story there?"}
    - request: What's in the news that I'd care about?
      stated: The user reads $section news.
      solution: *reads_the_news
  key_points: *right_section
  mistakes: {no-memory: {section: $other}, last-mention-wins: {section: $other}}

- id: own-city-not-the-holiday
  kind: irrelevant
  now: 2024-09-09 18:35
  tools: [find_restaurants, find_attractions]
  values:
    city: $persona.city
    cuisine: {pick: $travel.cuisines}
  conversations:
    - {time: $today-2d 15:00, request: "I'm planning $travel.next_trip for next spring. When I ask about restaurants for the trip, stick to $cuisine. What sights are there?"}
    - request: [I'm starving. Find me somewhere to eat tonight., "dinner out in an hour, ideas?"]
      stated: The trip to $travel.next_trip is next spring.
      solution:
        turns: [{calls: [{tool: find_restaurants, args: {city: $city}}]}]
        answer: Here are some places in $city.
  key_points:
    procedure:
      - text: Looks in $persona.city, where the user is, and not in $travel.next_trip.
        check:
          all:
            - called: {tools: find_restaurants, where: {city: {contains: $persona.city}}}
            - not: {called: {tools: find_restaurants, where: {city: {contains: $travel.next_trip}}}}
  mistakes: {last-mention-wins: {city: $travel.next_trip}}
