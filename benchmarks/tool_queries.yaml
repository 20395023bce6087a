# Short paraphrased keyword queries for each tool. Model-written, from the tools' names alone, before any index text was read.
# Index texts and ranking may be improved against `tuning` only. `held_out` gives the published recall.
add_event_in_calendar:
  tuning: [schedule a meeting, new appointment, block time, book a slot in my agenda]
  held_out: [create calendar entry, set up a lunch date, put something on my schedule, arrange appointment]
view_today_events_in_calendar:
  tuning: [today's agenda, what's on today, daily schedule, meetings this afternoon]
  held_out: [my plans for the day, check schedule, today's appointments, am I busy tonight]
view_events_in_calendar_by_providing_time_range:
  tuning: [next week's schedule, upcoming appointments, availability between dates, weekend plans]
  held_out: [agenda for tomorrow, meetings this week, events over a period, free days next month]
delete_event_in_calendar:
  tuning: [cancel meeting, remove appointment, clear a slot, call off plans]
  held_out: [drop calendar entry, unschedule, erase booking from agenda, scrap an appointment]
add_alarm:
  tuning: [wake me up, set a reminder, timer, morning wake-up call]
  held_out: [remind me at 7, create alert, schedule a wake time, new alarm clock]
view_today_alarms:
  tuning: [list reminders, when do I wake up, existing alerts, check wake-up times]
  held_out: [what alarms are set, today's reminders, show alarm clock, scheduled wake-ups]
send_email:
  tuning: [write to a colleague, compose message, reply to mail, notify my boss]
  held_out: [draft a letter, message someone, forward attachment, contact a friend]
get_today_emails_until_now:
  tuning: [check inbox, unread messages, new mail, what came in this morning]
  held_out: [latest messages, read my mail, today's correspondence, mailbox]
search_email_by_sender_and_receiver:
  tuning: [messages from a person, mail by address, correspondence with my manager, filter inbox by contact]
  held_out: [who wrote to me, mail sent to someone, conversation history with contact, emails from Bob]
search_email_by_content:
  tuning: [find mail about a topic, inbox keyword lookup, message mentioning invoice, look up old email]
  held_out: [mail containing words, locate message by subject, full-text mail search, emails regarding project]
get_current_health_and_mood_status:
  tuning: [heart rate, how am I feeling, vital signs, stress level now]
  held_out: [blood pressure, pulse, step count, emotional state]
get_user_recent_workout_records:
  tuning: [exercise history, past runs, training log, gym sessions]
  held_out: [fitness activity, last jog, sports records, how much did I train]
get_recent_health_and_mood_summary:
  tuning: [sleep quality, weekly wellness report, health trends, wellbeing overview]
  held_out: [how did I sleep, past days' vitals, mood history, wellness recap]
play_music:
  tuning: [put on a song, listen to jazz, start playback, speaker volume]
  held_out: [stream a track, background tunes, audio player, hear something relaxing]
get_music_list_in_favorites:
  tuning: [my playlist, liked songs, saved tracks, music library]
  held_out: [preferred artists, song collection, tunes I love, top tracks]
find_accommodations:
  tuning: [hotel, place to stay, lodging, book a room]
  held_out: [airbnb, overnight stay, hostel, vacation rental]
find_attractions:
  tuning: [sightseeing, things to do, museums, tourist spots]
  held_out: [landmarks, places to visit, points of interest, parks nearby]
find_restaurants:
  tuning: [where to eat, dinner place, food nearby, cafe]
  held_out: [lunch spot, dining options, sushi, cuisine recommendations]
find_flight:
  tuning: [plane tickets, airfare, fly to Boston, airline schedule]
  held_out: [air travel, departures, book a plane, trip transportation]
add_product_to_cart:
  tuning: [buy item, put in basket, order groceries, purchase]
  held_out: [add to shopping bag, place an order, get this item, reorder supplies]
search_products_in_shopping_manager:
  tuning: [browse store, compare prices, look for headphones, online shop]
  held_out: [find goods, gift ideas, item catalog, e-commerce lookup]
view_cart_in_shopping_manager:
  tuning: [what's in my basket, shopping list, pending purchases, checkout total]
  held_out: [show shopping bag, items I'm buying, review order, basket contents]
control_curtains_in_home:
  tuning: [blinds, close the shades, let sunlight in, drapes]
  held_out: [window coverings, shutters, draw the curtain, block daylight]
control_bathtub_in_home:
  tuning: [run a bath, fill the tub, hot soak, drain bath water]
  held_out: [prepare bathing, warm tub, jacuzzi, bath temperature]
boil_water_in_home:
  tuning: [kettle, make tea, heat water, hot drink]
  held_out: [brew coffee, water heater, warm drinking water, teapot]
control_light_in_home:
  tuning: [lamp, dim the bedroom, brightness, turn off lighting]
  held_out: [bulbs, illumination, make the room darker, switch on kitchen lamps]
set_temperature_and_humidity_in_home:
  tuning: [thermostat, air conditioning, turn up the heating, humidifier]
  held_out: [cool the house, climate control, AC, make it warmer inside]
get_home_temperature_and_humidity:
  tuning: [indoor climate reading, how warm is the house, room sensor, is the air dry inside]
  held_out: [check thermostat, indoor conditions, current room temp, moisture level at home]
get_today_weather:
  tuning: [is it raining, outside temperature, do I need an umbrella, current conditions outdoors]
  held_out: [sunny today, UV index, how cold is it out, sunset time]
get_future_weather:
  tuning: [forecast, rain tomorrow, weekend outlook, next week's temperatures]
  held_out: [upcoming conditions, will it snow, climate for my trip, multi-day prediction]
search_news_by_category:
  tuning: [sports headlines, tech articles, business updates, news by topic]
  held_out: [science stories, entertainment gossip, finance reports, world affairs]
search_heat_news:
  tuning: [trending stories, top headlines, breaking news, what's happening]
  held_out: [popular articles, current events, viral topics, daily briefing]
search_from_wikipedia:
  tuning: [encyclopedia, look up facts, definition, general knowledge]
  held_out: [background information, explain a concept, who was this person, research a subject]
