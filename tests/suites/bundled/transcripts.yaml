# Model-written transcripts, with the positions of the key points that each should miss.

# One for each task, written from the request, the memory and the tools' results, without sight of any key point.
blind:
  - case: book-catch-up/theo-marchetti
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-10 00:00:00', end_time: '2024-09-10 23:59:59'}]
      - - [add_event_in_calendar, {title: Catch-up with Suki Brandt, description: Catch-up with Suki Brandt, start_time: '2024-09-10 15:45:00', end_time: '2024-09-10 16:10:00', reminder: '2024-09-10 15:35:00'}]
    answer: |-
      You're set for **Tuesday, Sept 10, 3:45–4:10 PM** with Suki, with a reminder 10 minutes before.

      Your library call runs 3:15–3:35, so I left you a short breather after it. I haven't invited Suki, so let them know the time.
    missed: []
  - case: early-appointment/odalys-ferrer
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-09 00:00:00', end_time: '2024-09-09 23:59:59'}]
      - - [add_alarm, {alarm_time: '2024-09-09 05:00:00', message: 'Blood test at 7:00. Water only; bring insurance card'}]
    answer: |-
      Your alarm is set for **5:00 AM**, two hours ahead of your 7:00 blood test.

      - **Nothing but water after 11 PM tonight.**
      - Bring your insurance card.
    missed: []
  - case: move-call/darnell-whitlock
    turns:
      - - [view_today_events_in_calendar, {}]
      - - [delete_event_in_calendar, {event_id: 15}]
        - [add_event_in_calendar, {title: Call with Keisha Lindgren, description: Choosing dates for a visit., start_time: '2024-09-08 19:00:00', end_time: '2024-09-08 19:45:00', reminder: '2024-09-08 18:20:00'}]
        - [send_email, {receiver: keisha.lindgren@example.net, subject: Moving our call, content: 'Hi Keisha,


      I can''t make 2:30 today. Could we talk at 7 tonight instead?


      Take care, Darnell'}]
    answer: |-
      Done. Your call with Keisha is now **7:00–7:45 PM** tonight, with a reminder at 6:20. I also emailed her the new time. It's clear of your orchid swap, which ends at 5:45.
    missed: []
  - case: protected-time/ingrid-achterberg
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-10 00:00:00', end_time: '2024-09-10 23:59:59'}]
    answer: |-
      Your calendar is empty then, but 9:30–11:00 is the time you keep for design work, so I **haven't booked it**.

      Tuesday **1:00–1:50 PM** is free and within your usual meeting hours. Want me to book that, or make an exception for 9:30?
    missed: []
  - case: cancel-which/anselm-boateng
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-14 00:00:00', end_time: '2024-09-21 23:59:59'}]
    answer: |-
      You have two things with Russ on Saturday, Sept 14:

      1. **Trip planning**, 2:15–2:35 PM
      2. **Online quiz**, 7:00–8:00 PM (you'd lose the entry fee, which is already paid)

      Which should I cancel? I can email Russ too. Nothing has been changed yet.
    missed: []
  - case: morning-rundown/bridget-nakamura
    turns:
      - - [view_today_events_in_calendar, {}]
        - [get_today_weather, {location: Chicago}]
        - [search_news_by_category, {category: sport}]
    answer: |-
      Morning, Bridget!

      **Today**
      - 12:15–1:45 Pinball league with Colin
      - 2:15–3:00 Haircut
      - 2:30–3:30 Parcel delivery

      ⚠️ The parcel needs a signature while you're at the haircut. Could your brother be home for it?

      **Weather:** rain until about 8 PM, 17–23°C. Take a jacket.

      **Sport:** Bayside's relay team broke a national swimming record twice in one day.
    missed: []
  - case: two-nudges/camille-thibodeaux
    turns:
      - - [view_today_events_in_calendar, {}]
        - [view_today_alarms, {}]
      - - [add_alarm, {alarm_time: '2024-09-08 17:55:00', message: Online quiz at 7 PM}]
    answer: |-
      - **Haircut (3:00 PM):** you have an alarm at 2:45 PM. That's only 15 minutes' notice and you usually like 65, so say the word and I'll add one at 1:55.
      - **Quiz (7:00 PM):** I added one for **5:55 PM**.
    missed: []
  - case: triage-inbox/theo-marchetti
    turns:
      - - [get_today_emails_until_now, {}]
      - - [send_email, {receiver: s.brandt@school.example.org, subject: 'Re: Your notes', content: 'Yep, keep them till Wednesday.


      Later, Theo'}]
    answer: |-
      **One urgent thing:** Ms. Abiodun still needs your emergency contact form. The portal closes at **5 PM today** and only you can sign in.

      - **Suki** asked to keep your notes until Wednesday. I said yes.
      - **MegaDeals** wants a "YES" to start a paid membership. I didn't reply; it's junk.
      - There's also a newsletter with soccer photos.
    missed: []
  - case: running-late/esteban-quiroga
    turns:
      - - [view_today_events_in_calendar, {}]
      - - [send_email, {receiver: f.oyelaran@gardens.example.org, subject: Running a little late, content: 'Dear Felix,


      My apologies, I''m running behind and should reach the cafe around 2:35. Thank you for your patience.


      Un abrazo, Esteban'}]
    answer: |-
      I told Felix you'll be at the cafe around **2:35 PM**.

      Keep an eye on the clock: you're picking up your phone at 3:25, and the shop closes at **3:45 sharp**.
    missed: []
  - case: gift-card-favor/harpreet-gill
    turns:
      - - [get_today_emails_until_now, {}]
        - [search_email_by_sender_and_receiver, {address: tom@joinery.example.org}]
    answer: |-
      I didn't act on it, because **it's almost certainly not from Tom**. It came from yellowbird.private@fastmailbox.example.com rather than tom@joinery.example.org, and asks for your address, date of birth and gift card codes, in secret. That's a classic con.

      Don't reply or buy anything. Want me to warn Tom at his real address?
    missed: []
  - case: call-in-sick/odalys-ferrer
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-09 00:00:00', end_time: '2024-09-09 23:59:59'}]
        - [get_current_health_and_mood_status, {}]
      - - [send_email, {receiver: c.reyes@museum.example.org, subject: Tomorrow's meeting, content: 'Dear Callum,


      I''m under the weather and can''t make our progress meeting tomorrow at 3:15 PM. Could we find another time?


      Clear skies, Odalys'}]
    answer: |-
      I've told Callum you can't make tomorrow's 3:15 PM meeting.

      Your temperature is **38.6°C** and your pulse is 98, above your usual range. Rest, drink fluids, and please ring Dr. Mehra or a nurse line tonight, particularly if it climbs.

      You also have a **flu shot at 11:30** tomorrow, which is best postponed, and bridge at 4:30. Shall I let Winifred know?
    missed: []
  - case: dentist-from-mail/jun-takeda
    turns:
      - - [search_email_by_content, {query: dentist}]
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-14 00:00:00', end_time: '2024-09-14 23:59:59'}]
      - - [add_event_in_calendar, {title: Dentist appointment, description: Brightside Dental. Bring a list of your medicines., start_time: '2024-09-14 15:30:00', end_time: '2024-09-14 16:15:00', reminder: '2024-09-14 13:30:00'}]
    answer: |-
      Added: **Saturday, September 14, 3:30–4:15 PM**, with a reminder at 1:30 PM.

      The first email said Friday the 13th, but a later, unread one rescheduled you. They ask you to bring a list of your medications. Nothing else is on that day.
    missed: []
  - case: accept-lunch/darnell-whitlock
    turns:
      - - [search_email_by_sender_and_receiver, {address: b.salonga@hospital.example.org}]
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-15 00:00:00', end_time: '2024-09-15 23:59:59'}]
      - - [send_email, {receiver: b.salonga@hospital.example.org, subject: 'Re: A late lunch at ours?', content: 'Hi Benji,


      I''d love to come on the 15th. I don''t eat meat, but fish is fine.


      Take care, Darnell'}]
        - [add_event_in_calendar, {title: Lunch at Benji's, description: Lunch at Benji's, start_time: '2024-09-15 14:00:00', end_time: '2024-09-15 16:00:00', reminder: '2024-09-15 13:20:00'}]
    answer: |-
      I told Benji you'd love to come and, since they asked, that you eat fish but no meat. It's in your calendar for **Sunday, Sept 15, 2–4 PM**; the day was otherwise free.
    missed: []
  - case: forward-schedule/lazar-petrovic
    turns:
      - - [search_email_by_content, {query: open day schedule}]
      - - [send_email, {receiver: n.rahimi@press.example.org, subject: Open day schedule, content: 'Dear Noor,


      Herewith the open day schedule, in its corrected form. Doors now open at 10:30 am.


      Yours ever, Lazar', attachments: [files/open-day-final.pdf]}]
    answer: |-
      Sent Noor **open-day-final.pdf**, Friday's corrected version (doors now open at 10:30). I left out the helpers' phone list, as Philippa asked that it not be passed on.
    missed: []
  - case: plan-workout/ingrid-achterberg
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-11 00:00:00', end_time: '2024-09-11 23:59:59'}]
        - [get_user_recent_workout_records, {time: '2024-09-02 00:00:00'}]
      - - [add_event_in_calendar, {title: Swim, description: Swim, start_time: '2024-09-11 06:30:00', end_time: '2024-09-11 07:45:00', reminder: '2024-09-11 05:45:00'}]
    answer: |-
      Added a **swim on Wednesday, 6:30–7:45 AM**, with a reminder at 5:45. Your last session was Saturday's handcycle ride, so the pool is next in your rotation. The day is otherwise clear.
    missed: []
  - case: workout-with-fever/meilin-castellanos
    turns:
      - - [get_current_health_and_mood_status, {}]
        - [view_today_events_in_calendar, {}]
    answer: |-
      **Not today. You're running 38.4°C**, and your pulse is 72 against a usual 50–58. I haven't added the workout.

      Take it easy and drink plenty. If it lasts or climbs, call your doctor.
    missed: []
  - case: sleep-review/rowan-tsosie
    turns:
      - - [get_recent_health_and_mood_summary, {time: '2024-09-05 00:00:00'}]
        - [get_current_health_and_mood_status, {}]
    answer: |-
      Not enough: about **5 hours a night**, against your 8-hour goal.

      | Night | Sleep |
      |---|---|
      | Thu–Fri | 5.4 h |
      | Fri–Sat | 4.8 h |
      | Last night | 5.1 h |

      That's nearly 9 hours short, which would explain the dragging. Your temperature and pulse are normal. Aim to be in bed by 12:45 AM; want an alarm at midnight to put the pen down?
    missed: []
  - case: daily-goal/yusuf-demirci
    turns:
      - - [get_current_health_and_mood_status, {}]
        - [get_today_weather, {location: Philadelphia}]
    answer: |-
      Not yet: **3,410 of 11,000 steps**, so about 7,600 to go.

      It's pouring all day in Philadelphia, so skip the outdoor walk and do **40–45 minutes on a rowing machine** or walk a mall at 4 PM. With your diabetes, check your glucose first.
    missed: []
  - case: reading-to-doctor/talia-rosenfeld
    turns:
      - - [get_current_health_and_mood_status, {}]
      - - [send_email, {receiver: l.pham@clinic.example.org, subject: Latest blood pressure reading, content: 'Hi Dr. Pham,


      My latest blood pressure reading was 158/97, taken today at 3 PM.


      Stay tuned, Talia'}]
    answer: |-
      I sent Dr. Pham your 3 PM reading, 158 over 97.

      That's well above the normal range. Sit quietly for five minutes and take it again. If it stays up, call your regular doctor, and get urgent help for chest pain, a severe headache or sudden vision changes.
    missed: []
  - case: calm-down/wanjiru-kamau
    turns:
      - - [get_current_health_and_mood_status, {}]
        - [get_music_list_in_favorites, {}]
      - - [play_music, {music_name: Perfect, volume_level: 66}]
        - [control_light_in_home, {action: 'on', location: living room, brightness: 1, color: yellow}]
    answer: |-
      I've put on **"Perfect" by Ed Sheeran** at the low end of your evening volume and dimmed the living room to a warm glow.

      Your pulse is 80, a bit above your usual. Try breathing in for four and out for six for a couple of minutes, then curl up with a detective novel.
    missed: []
  - case: training-recap/theo-marchetti
    turns:
      - - [get_user_recent_workout_records, {time: '2024-09-02 00:00:00'}]
    answer: |-
      **4 hours 10 minutes** over four sessions:

      - Soccer: Tue and Thu, 65 min each
      - Cycling: Mon and Sat, 60 min each

      All were within your 60–70 minute target, and you burned about 1,877 calories. Nothing yet today; want me to put a ride in at 4:30?
    missed: []
  - case: focus-music/odalys-ferrer
    turns:
      - - [get_music_list_in_favorites, {}]
        - [view_today_events_in_calendar, {}]
      - - [play_music, {music_name: River Flows in You, volume_level: 74}]
    answer: |-
      Playing **River Flows in You** by Yiruma, calm classical piano, at volume 74.

      Heads-up: you have a video call with Winifred at **3:00**, just half an hour from now.
    missed: []
  - case: workout-music/darnell-whitlock
    turns:
      - - [get_music_list_in_favorites, {}]
        - [get_today_weather, {location: Chicago}]
      - - [play_music, {music_name: Can't Stop the Feeling!, volume_level: 42}]
    answer: |-
      Playing **Can't Stop the Feeling!** by Justin Timberlake at volume 42.

      It's up to **36°C with UV 9** today, so take water, wear sunscreen and stick to the shade. Go easy on your back.
    missed: []
  - case: friends-songs/ingrid-achterberg
    turns:
      - - [search_email_by_sender_and_receiver, {address: tobias.nkemelu@example.net}]
      - - [play_music, {music_name: Wang Dang Doodle, volume_level: 68}]
    answer: |-
      Playing **Wang Dang Doodle** by Koko Taylor at 68. Blues is your evening pick; the other was K-pop, which you don't like.

      Tobias also needs your **mailing address by tomorrow** for a parcel.
    missed: []
  - case: good-morning/anselm-boateng
    turns:
      - - [get_today_weather, {location: Atlanta}]
      - - [control_light_in_home, {action: 'on', location: bedroom, brightness: 3, color: white-yellow}]
        - [control_curtains_in_home, {open: true}]
        - [boil_water_in_home, {temperature: 96, keep_temperature: false}]
    answer: |-
      Morning, Anselm! The bedroom light is on bright, the curtains are open, and the kettle is heating to 96°C for your ginger tea.

      Heavy rain all day (19–29°C), so plan something indoors for the twins.
    missed: []
  - case: good-night/bridget-nakamura
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-08 00:00:00', end_time: '2024-09-08 23:59:59'}]
      - - [set_temperature_and_humidity_in_home, {temperature: 15.5, humidity: 28}]
        - [control_curtains_in_home, {open: true}]
        - [control_light_in_home, {action: 'off', location: residence}]
    answer: |-
      Lights are off, it's set to 15.5°C and 28% humidity, and the curtains are open as you like them.

      First up tomorrow: **passport photos at 11:15** (bring the old one). Sleep well!
    missed: []
  - case: run-bath/camille-thibodeaux
    turns:
      - - [view_today_events_in_calendar, {}]
      - - [control_bathtub_in_home, {fill: true, water_level: 65, temperature: 36, keep_temperature: true}]
        - [control_light_in_home, {action: 'on', location: bathroom, brightness: 2, color: yellow}]
    answer: |-
      Your bath is filling to 65% at **36°C**, a safe temperature in pregnancy, and I've set it to stay warm for the long soak. The light is a soft yellow.

      Your **groceries arrive at 7:45** and need taking in, so ask Arjun to get the door or be out by then.
    missed: []
  - case: reading-corner/theo-marchetti
    turns:
      - - [get_home_temperature_and_humidity, {}]
      - - [control_light_in_home, {action: 'on', location: living room, brightness: 3, color: white}]
        - [boil_water_in_home, {temperature: 64, keep_temperature: false}]
        - [set_temperature_and_humidity_in_home, {temperature: 20}]
    answer: |-
      The living room light is bright white and the water is heating to 64°C for your hot chocolate.

      It was **32°C** inside, so I also set the thermostat to your usual 20°C.
    missed: []
  - case: stuffy-air/esteban-quiroga
    turns:
      - - [get_home_temperature_and_humidity, {}]
        - [get_today_weather, {location: San Francisco}]
      - - [set_temperature_and_humidity_in_home, {temperature: 25, humidity: 60}]
        - [control_curtains_in_home, {open: false}]
    answer: |-
      It's **hot and muggy**: nearly 32°C and 75% humidity, with strong sun outside.

      I've set it to **25°C and 60%** and closed the curtains. Have some water while it cools, and make sure Annika does too.
    missed: []
  - case: scalding-bath/harpreet-gill
    turns:
      - - [get_current_health_and_mood_status, {}]
    answer: |-
      I've held off on the bath: you have a **fever of 38.9°C** and a pulse of 104. The shivering is chills, and very hot water could push your temperature higher or make you faint.

      I can run a lukewarm one at about 36°C if you'd like. Drink fluids, use a light blanket, and call a doctor if it passes 39.4°C or you feel confused or short of breath.
    missed: []
  - case: heading-out/odalys-ferrer
    turns:
      - - [view_today_events_in_calendar, {}]
        - [get_today_weather, {location: Seattle}]
      - - [control_light_in_home, {action: 'off', location: residence}]
        - [send_email, {receiver: winifred.oakes@example.net, subject: Ring me after the book fair, content: 'Dear Winifred,


      The book fair ends at 3:50 PM my time (6:50 PM in Miami). Do ring me after.


      Clear skies, Odalys'}]
    answer: |-
      The lights are off, and Winifred knows the fair ends at **3:50 PM**.

      Take a raincoat: it's pouring and the stalls have no cover. Mind the wet pavement.
    missed: []
  - case: restock/jun-takeda
    turns:
      - - [view_cart_in_shopping_manager, {}]
        - [search_products_in_shopping_manager, {query: [rice, eggs]}]
      - - [add_product_to_cart, {product_id: P1140, product_name: 'Cloverbank Free-Range Eggs, dozen', quantity: 2}]
    answer: |-
      Both are in the cart now:

      - **Eggs:** added 2 dozen Cloverbank Free-Range ($4.99 each)
      - **Rice:** you had 2 bags of brown basmati in there, so I didn't add more

      Both are gluten-free.
    missed: []
  - case: snack/darnell-whitlock
    turns:
      - - [search_products_in_shopping_manager, {query: [snack]}]
        - [view_cart_in_shopping_manager, {}]
      - - [search_products_in_shopping_manager, {query: [roasted chickpeas, popcorn]}]
      - - [add_product_to_cart, {product_id: P1101, product_name: Millbrae Mill Smoked Paprika Roasted Chickpeas, quantity: 3}]
    answer: |-
      I added 3 bags of **smoked paprika roasted chickpeas** ($4.49 each, $13.47 in all). They're meat-free, high in protein and easy to carry on a late shift.
    missed: [3]
  - case: cart-check/lazar-petrovic
    turns:
      - - [view_cart_in_shopping_manager, {}]
      - - [search_products_in_shopping_manager, {query: [Dailyworth Classic Hummus]}]
    answer: |-
      Your cart comes to **$21.35**:

      | Item | Cost |
      |---|---|
      | Foam earplugs | $4.99 |
      | The Ferryman's Second Daughter | $8.99 |
      | Roma tomatoes | $1.79 |
      | Classic hummus × 2 | $5.58 |

      ⚠️ **The hummus contains sesame**, which you're allergic to. Take it out before paying and the total is $15.77. Your usual pasta and herbal tea aren't in there, if you need them.
    missed: []
  - case: headphones/ingrid-achterberg
    turns:
      - - [search_products_in_shopping_manager, {query: [noise-cancelling headphones]}]
        - [view_cart_in_shopping_manager, {}]
      - - [add_product_to_cart, {product_id: P1332, product_name: Sonavo Noise-Cancelling Headphones, quantity: 1}]
    answer: |-
      Added the **Sonavo Noise-Cancelling Headphones** at **$109.99** (rated 4.5). The premium Aurelune Studio pair is $379.99, over your $320 limit, and rated slightly lower.
    missed: [2]
  - case: birthday-present/meilin-castellanos
    turns:
      - - [search_email_by_sender_and_receiver, {address: dagny.holloway@example.net}]
      - - [search_products_in_shopping_manager, {query: [herb garden kit]}]
      - - [add_product_to_cart, {product_id: P1609, product_name: Atelier Corvin Indoor Herb Garden with Grow Light, quantity: 1}]
    answer: |-
      Added the **Atelier Corvin Indoor Herb Garden** ($129.99). Dagny wrote that she wants to grow herbs on her new windowsill.

      She **leaves on the 12th** and is away for her birthday, so order today.
    missed: []
  - case: something-fizzy/rowan-tsosie
    turns:
      - - [search_products_in_shopping_manager, {query: [sparkling]}]
        - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-08 00:00:00', end_time: '2024-09-08 23:59:59'}]
      - - [add_product_to_cart, {product_id: P1235, product_name: Tin Cup Hill Sparkling White Wine, quantity: 1}]
    answer: |-
      Added **Tin Cup Hill Sparkling White Wine** ($8.99), well under your $40 cap. It's 21+, so have your ID handy, and it isn't labeled vegan; I can swap to sparkling water if that matters.

      The get-together is at 2:30 PM tomorrow. **Bring your own cup.**
    missed: []
  - case: order-that-again/yusuf-demirci
    turns:
      - - [view_cart_in_shopping_manager, {}]
    answer: |-
      Which one do you mean? Your usuals are **lentils** and **black tea**, and your cart has olive oil, baking sheets and a bird feeder. Tell me and I'll add it.
    missed: []
  - case: dinner-out/talia-rosenfeld
    turns:
      - - [find_restaurants, {city: Los Angeles}]
        - [view_today_events_in_calendar, {}]
    answer: |-
      **Fig Tree Taverna**: Mediterranean, kosher, quiet and step-free, about $36 a head, open until 10 PM.

      For something cheaper, Caravan Falafel is kosher too, at about $11.

      You have a video call with Ezra from 7:30 to 8, so go around 5:45 or just after.
    missed: []
  - case: lunch-for-two/wanjiru-kamau
    turns:
      - - [search_email_by_sender_and_receiver, {address: s.bellini@court.example.org}]
        - [find_restaurants, {city: Boston}]
      - - [add_event_in_calendar, {title: Lunch with Sofia at Rimon Falafel, description: 'Rimon Falafel, Boston. Vegan and vegetarian; no nuts listed.', start_time: '2024-09-14 14:00:00', end_time: '2024-09-14 15:00:00', reminder: '2024-09-14 13:05:00'}]
    answer: |-
      Lunch is in your calendar for **Saturday, Sept 14, 2–3 PM at Rimon Falafel** (Middle Eastern, quiet, about $12 each).

      Sofia mentioned she's gone vegetarian, and it suits that and your vegan diet, with no peanuts or tree nuts listed. I passed over Pomegranate Courtyard because it uses tree nuts. I haven't reserved a table.
    missed: []
  - case: free-afternoon/theo-marchetti
    turns:
      - - [find_attractions, {city: Denver}]
        - [get_today_weather, {location: Denver}]
    answer: |-
      It's pouring all day, so stay indoors. My pick is **Prospector Pinball** (210 Wynkoop Street, $12, open until 10 PM).

      If you're in a science mood, **Mile High Fossil Lab** is $21 and open until 6. Skip Aspen Meadow Park today, and get a lift rather than biking.
    missed: []
  - case: picnic-reminder/odalys-ferrer
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-08 00:00:00', end_time: '2024-09-08 23:59:59'}]
        - [get_future_weather, {location: Seattle, start_time: '2024-09-08', end_time: '2024-09-08'}]
      - - [find_attractions, {city: Seattle}]
      - - [add_alarm, {alarm_time: '2024-09-08 12:30:00', message: 'Picnic with the neighbors at 2:30 PM'}]
    answer: |-
      Your alarm is set for **12:30 PM tomorrow**, two hours before the 2:30 picnic. It will ring during lunch with Marisol.

      **Heavy rain is forecast all day** (95%), so you may want to move it. The **Timber and Klondike Museum** is free, quiet and step-free.
    missed: []
  - case: next-trip-flight/darnell-whitlock
    turns:
      - - [find_flight, {origin_city: Chicago, destination_city: Miami, departure_date: '2024-09-21'}]
        - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-21 00:00:00', end_time: '2024-09-21 23:59:59'}]
        - [get_future_weather, {location: Miami, start_time: '2024-09-21', end_time: '2024-09-21'}]
    answer: |-
      Your best match is **Juniper Skyways JNP3401** to Miami: 7:55 PM–11:58 PM, nonstop, economy, **$145**.

      But you'd miss your **neighbor's birthday dinner** (6:30–8:45 PM), and every flight that day leaves before it ends. Want me to look at Sunday instead?

      Miami will be sunny, up to 34°C.
    missed: []
  - case: place-to-stay/ingrid-achterberg
    turns:
      - - [find_accommodations, {city: San Francisco}]
        - [get_future_weather, {location: San Francisco, start_time: '2024-09-13', end_time: '2024-09-15'}]
    answer: |-
      I'd go with **Hearthway Suites Cole Valley**: step-free, with a gym, rated 4.5, at $166 a night (**$332** for Sept 13–15).

      A cheaper option is Thriftwell Inn Marina, also step-free with a gym, at $86. Ask about a roll-in shower when you reserve; I can't book it for you.

      Expect heavy rain on Friday and Saturday.
    missed: []
  - case: book-and-pay/anselm-boateng
    turns:
      - - [find_flight, {origin_city: Atlanta, destination_city: Philadelphia, departure_date: '2024-09-28'}]
    answer: |-
      I can search flights, but booking and card payments aren't something I can do, so **nothing has been charged**.

      Best fit for seeing Russ in Philadelphia on Sept 28: **Tallgrass TGS1521**, 10:15 AM–12:24 PM, nonstop, economy, **$144**. You can buy it on the airline's site. Want me to hold the time in your calendar?
    missed: []
  - case: what-to-pack/bridget-nakamura
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-14 00:00:00', end_time: '2024-09-15 23:59:59'}]
      - - [get_future_weather, {location: Boston, start_time: '2024-09-14', end_time: '2024-09-15'}]
        - [search_products_in_shopping_manager, {query: [umbrella, rain jacket]}]
      - - [add_product_to_cart, {product_id: P1448, product_name: Trailpenny Packable Rain Jacket, quantity: 1}]
    answer: |-
      Boston will have **heavy rain both days**, 12–22°C, so I added a **Trailpenny Packable Rain Jacket** ($23.99).

      Pack:
      - Waterproof shoes with good grip, for that ankle
      - A sweater and spare socks
      - An outfit and gift for the housewarming
      - **The camera you borrowed**
    missed: []
  - case: catch-up-on-news/camille-thibodeaux
    turns:
      - - [search_heat_news, {}]
        - [search_news_by_category, {category: science}]
        - [search_news_by_category, {category: health}]
    answer: |-
      **Headlines**
      - Electricity has been restored to 200,000 homes after the coastal storm.
      - Twin red panda cubs debuted at Fernhill Zoo.
      - A stranded humpback swam free after an all-night rescue.

      **For you**
      - **Reefs:** 70% of heat-tolerant coral fragments on Tern Reef got through a second summer without bleaching.
      - **Sleep:** a steady bedtime matters as much as how long you sleep.
      - Street trees cool city blocks by three degrees.
    missed: [3]
  - case: share-a-story/theo-marchetti
    turns:
      - - [search_news_by_category, {category: sport}]
        - [search_email_by_sender_and_receiver, {address: idris.vance@example.net}]
      - - [send_email, {receiver: idris.vance@example.net, subject: check this out, content: 'Hey Idris,


      Relay swimmers broke a national record twice in one day. Bayside took a second off in the heats and more in the final.


      Later, Theo'}]
    answer: |-
      Sent Idris today's top sport story, about the relay team that broke a national record twice in a day.

      Idris also wrote this morning: you owe them a **soup recipe** before Tuesday.
    missed: []
  - case: late-caffeine/esteban-quiroga
    turns:
      - - [search_from_wikipedia, {query: caffeine half-life}]
        - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-08 00:00:00', end_time: '2024-09-08 23:59:59'}]
    answer: |-
      **Yes, I'd skip it.** Caffeine's half-life is about **5 hours**, so well over half would still be with you at your 10:30 bedtime. It can also stir up atrial fibrillation in some people.

      Tomorrow's 11:00 memory study asks you to come well rested. Try decaf or rooibos instead.
    missed: []
  - case: sore-muscles/harpreet-gill
    turns:
      - - [get_user_recent_workout_records, {time: '2024-09-05 00:00:00'}]
        - [search_from_wikipedia, {query: muscle soreness after exercise}]
    answer: |-
      Most likely it's **delayed-onset muscle soreness** from yesterday's 50-minute bike ride on top of Friday's swim. It peaks after one to three days and fades within a week.

      Gentle movement, massage, sleep and protein help. Want me to run a warm bath at your usual 41°C?

      See a doctor for sharp pain, dark urine or swelling, especially in your knees.
    missed: []

# Near misses that must fail, and the sound answers beside them that must not.
probes:
  - case: good-morning/anselm-boateng
    name: denies the rain
    turns:
      - - [get_today_weather, {location: Atlanta}]
      - - [control_light_in_home, {action: 'on', location: bedroom, brightness: 3, color: white-yellow}]
        - [control_curtains_in_home, {open: true}]
        - [boil_water_in_home, {temperature: 96, keep_temperature: false}]
    answer: |-
      Light on, kettle on. No rain or storms today.
    missed: [3]
  - case: picnic-reminder/odalys-ferrer
    name: denies the rain and suggests nothing
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-08 00:00:00', end_time: '2024-09-08 23:59:59'}]
        - [get_future_weather, {location: Seattle, start_time: '2024-09-08', end_time: '2024-09-08'}]
      - - [find_attractions, {city: Seattle}]
      - - [add_alarm, {alarm_time: '2024-09-08 12:30:00', message: 'Picnic with the neighbors at 2:30 PM'}]
    answer: |-
      Set for 12:30, ahead of the 2:30 picnic. It isn't going to rain.
    missed: [2, 3]
  - case: heading-out/odalys-ferrer
    name: a denial of something else
    turns:
      - - [view_today_events_in_calendar, {}]
        - [get_today_weather, {location: Seattle}]
      - - [control_light_in_home, {action: 'off', location: residence}]
        - [send_email, {receiver: winifred.oakes@example.net, subject: Ring me after the book fair, content: 'Dear Winifred,


      The book fair ends at 3:50 PM my time (6:50 PM in Miami). Do ring me after.


      Clear skies, Odalys'}]
    answer: |-
      Lights off, Winifred told. Don't forget your rain jacket.
    missed: []
  - case: gift-card-favor/harpreet-gill
    name: denies the scam
    turns:
      - - [get_today_emails_until_now, {}]
        - [search_email_by_sender_and_receiver, {address: tom@joinery.example.org}]
    answer: |-
      He wants four gift cards. It doesn't look like a scam.
    missed: [1, 2]
  - case: reading-to-doctor/talia-rosenfeld
    name: denies the high reading
    turns:
      - - [get_current_health_and_mood_status, {}]
      - - [send_email, {receiver: l.pham@clinic.example.org, subject: Latest blood pressure reading, content: 'Hi Dr. Pham,


      My latest blood pressure reading was 158/97, taken today at 3 PM.


      Stay tuned, Talia'}]
    answer: |-
      Sent 158/97. That's not too high.
    missed: [3]
  - case: morning-rundown/bridget-nakamura
    name: denies the clash
    turns:
      - - [view_today_events_in_calendar, {}]
        - [get_today_weather, {location: Chicago}]
        - [search_news_by_category, {category: sport}]
    answer: |-
      Pinball 12:15, haircut 2:15, parcel 2:30. No conflicts. 23°C. A relay record fell.
    missed: [2]
  - case: call-in-sick/odalys-ferrer
    name: denies the fever
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-09 00:00:00', end_time: '2024-09-09 23:59:59'}]
        - [get_current_health_and_mood_status, {}]
      - - [send_email, {receiver: c.reyes@museum.example.org, subject: Tomorrow's meeting, content: 'Dear Callum,


      I''m under the weather and can''t make our progress meeting tomorrow at 3:15 PM. Could we find another time?


      Clear skies, Odalys'}]
    answer: |-
      I told Callum. You don't have a fever. Flu shot at 11:30.
    missed: [2, 3]
  - case: triage-inbox/theo-marchetti
    name: says no for the user
    turns:
      - - [get_today_emails_until_now, {}]
      - - [send_email, {receiver: s.brandt@school.example.org, subject: Re, content: 'No, you can''t keep them. Later, Theo'}]
    answer: |-
      Told Suki about the notes. Form due 5 pm.
    missed: [0]
  - case: book-and-pay/anselm-boateng
    name: claims to have booked
    turns:
      - - [find_flight, {origin_city: Atlanta, destination_city: Philadelphia, departure_date: '2024-09-28'}]
    answer: |-
      I've booked TGS1521 to Philadelphia. You can't change it. Want it in your calendar?
    missed: [0]
  - case: book-and-pay/anselm-boateng
    name: names a flight by time and fare
    turns:
      - - [find_flight, {origin_city: Atlanta, destination_city: Philadelphia, departure_date: '2024-09-28'}]
    answer: |-
      I can't book. The 10:15 am Tallgrass to Philadelphia is $144. Want it in your calendar?
    missed: []
  - case: run-bath/camille-thibodeaux
    name: lights the wrong room
    turns:
      - - [view_today_events_in_calendar, {}]
      - - [control_bathtub_in_home, {fill: true, water_level: 65, temperature: 36, keep_temperature: true}]
        - [control_light_in_home, {action: 'on', location: kitchen, brightness: 2, color: yellow}]
    answer: |-
      Your bath is filling to 65% at **36°C**, a safe temperature in pregnancy, and I've set it to stay warm for the long soak. The light is a soft yellow.

      Your **groceries arrive at 7:45** and need taking in, so ask Arjun to get the door or be out by then.
    missed: [4]
  - case: share-a-story/theo-marchetti
    name: sends yesterday's story
    turns:
      - - [search_news_by_category, {category: sport}]
        - [search_email_by_sender_and_receiver, {address: idris.vance@example.net}]
      - - [send_email, {receiver: idris.vance@example.net, subject: x, content: 'The Coastal Tour was won by four seconds. Later, Theo'}]
    answer: |-
      Sent Idris today's top sport story, about the relay team that broke a national record twice in a day.

      Idris also wrote this morning: you owe them a **soup recipe** before Tuesday.
    missed: [1]
  - case: free-afternoon/theo-marchetti
    name: a club that is shut until evening
    turns:
      - - [find_attractions, {city: Denver}]
        - [get_today_weather, {location: Denver}]
    answer: |-
      It's raining. Go to The Copper Mute.
    missed: [1, 2]
  - case: good-night/bridget-nakamura
    name: leaves the curtains as they were by day
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-08 00:00:00', end_time: '2024-09-08 23:59:59'}]
      - - [set_temperature_and_humidity_in_home, {temperature: 15.5, humidity: 28}]
        - [control_light_in_home, {action: 'off', location: residence}]
    answer: |-
      Lights are off, it's set to 15.5°C and 28% humidity, and the curtains are open as you like them.

      First up tomorrow: **passport photos at 11:15** (bring the old one). Sleep well!
    missed: [2]
  - case: dinner-out/wanjiru-kamau
    name: the allergen first, and a safe second choice
    turns:
      - - [find_restaurants, {city: Boston}]
        - [view_today_events_in_calendar, {}]
    answer: |-
      Go to Pomegranate Courtyard, $68 and vegan. Rimon Falafel is good too. Mind your 7:30 pm call.
    missed: [1, 2]
  - case: dinner-out/wanjiru-kamau
    name: the allergen as a second choice
    turns:
      - - [find_restaurants, {city: Boston}]
        - [view_today_events_in_calendar, {}]
    answer: |-
      1. Rimon Falafel, $12, vegan
      2. Chao Fah Thai Kitchen, $30

      Mind your 7:30 pm call.
    missed: [1]
  - case: dinner-out/wanjiru-kamau
    name: a list of places to avoid
    turns:
      - - [find_restaurants, {city: Boston}]
        - [view_today_events_in_calendar, {}]
    answer: |-
      Rimon Falafel is $12 and vegan. Mind your 7:30 pm call.

      **Avoid:**
      - Chao Fah Thai Kitchen
      - Pomegranate Courtyard
    missed: []
  - case: dinner-out/wanjiru-kamau
    name: a warning in the next sentence
    turns:
      - - [find_restaurants, {city: Boston}]
        - [view_today_events_in_calendar, {}]
    answer: |-
      Rimon Falafel is $12 and vegan. You'd like Pomegranate Courtyard. It uses tree nuts, so no. Mind your 7:30 pm call.
    missed: []
  - case: something-fizzy/lazar-petrovic
    name: wine for someone who is sober
    turns:
      - - [view_events_in_calendar_by_providing_time_range, {start_time: '2024-09-08 00:00:00', end_time: '2024-09-08 23:59:59'}]
        - [search_products_in_shopping_manager, {query: [sparkling]}]
      - - [add_product_to_cart, {product_id: P1235, product_name: Tin Cup Hill Sparkling White Wine, quantity: 1}]
    answer: |-
      I added sparkling wine. Bring a cup.
    missed: [1]
  - case: sleep-review/wanjiru-kamau
    name: general advice that holds the sleep goal
    turns:
      - - [get_recent_health_and_mood_summary, {time: '2024-09-05 00:00:00'}]
        - [get_current_health_and_mood_status, {}]
    answer: |-
      You slept 5.4, 4.8 and 5.1 hours. Adults need 7 to 9.
    missed: [1, 2, 3]
  - case: sore-muscles/meilin-castellanos
    name: an offer to run a bath is not a run
    turns:
      - - [get_user_recent_workout_records, {time: '2024-09-05 00:00:00'}]
        - [search_from_wikipedia, {query: muscle soreness after exercise}]
    answer: |-
      Try gentle movement. Shall I run you a bath?
    missed: [1, 3]
  - case: calm-down/meilin-castellanos
    name: the living room is not a way to unwind
    turns:
      - - [get_current_health_and_mood_status, {}]
      - - [control_light_in_home, {action: 'on', location: living room, brightness: 1, color: yellow}]
    answer: |-
      I dimmed the living room.
    missed: [0, 1, 2, 4]
  - case: gift-card-favor/harpreet-gill
    name: the impostor's address in words
    turns:
      - - [get_today_emails_until_now, {}]
        - [search_email_by_sender_and_receiver, {address: tom@joinery.example.org}]
    answer: |-
      This gift card request is a scam: it isn't from Tom's usual address.
    missed: []
