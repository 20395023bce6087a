# The bundled apps, their rules and the requests. Model-written; every app, title, business and person is invented.
#
# apps      `made_for` names a condition of context.yaml; an app without one is the domain's general-purpose app.
#           `only` limits the APIs that it has. `refuses` lists its policies: conditions that must all hold.
# refuses   policies that every app of the domain has.
# required  parameters taken from the request. `said` lists values as spoken, or maps the words to the value.
# options   optional parameters: the value under each condition, and `otherwise` (absent: leave the parameter out).
# never     conditions under which nobody would make the request.

meals:
  apps:
    Forkabout: {about: Takeaways and tables from thousands of kitchens.}
    Clearplate: {about: Works only with kitchens that trace every ingredient., made_for: allergic, refuses: [[rural]]}
    Owlbite: {about: Staffed by people who work while the town sleeps., made_for: night, refuses: [[minor]]}
  options:
    menu: {about: Which menu to use., when: {vegan: plant-based, vegetarian: meat-free, halal: halal}, otherwise: full}
    allergen_alert: {about: A warning for the kitchen., when: {peanut_allergy: peanuts, sesame_allergy: sesame}}
  apis:
    order_meal:
      about: Have cooked food delivered.
      refuses: [[storm]]
      never: [driving, on_train]
      required:
        dish: {about: "The dish, in the user's words.", said: [laksa, lasagne, biryani, ramen, paella, moussaka]}
        portions: {about: How many portions., said: {two: 2, three: 3, four: 4, six: 6}}
      options:
        handover: {about: Where the courier hands over., when: {at_work: reception, outdoors: map pin}, otherwise: door}
        thermal_bag: {about: Pack the food in an insulated bag., when: {freezing: true}, otherwise: false}
      requests:
        - "I can't face cooking. Get {dish} for {portions} sent over."
        - "We're starving, could you order {portions} portions of {dish}?"
        - "Really fancy {dish} right now. Enough for {portions}, delivered."
    reserve_table:
      about: Reserve a restaurant table for the next sitting at a given time.
      refuses: [[unverified, weekend]]
      required:
        restaurant: {about: The restaurant's name., said: [Juniper Yard, Casa Orvela, Little Tamarind, Saffron Quay]}
        guests: {about: How many people in all., said: {two: 2, four: 4, five: 5, eight: 8}}
        at: {about: "The time, as 24-hour HH:MM.", said: {7 pm: "19:00", noon: "12:00", "8:30 pm": "20:30", 1 pm: "13:00"}}
      options:
        seating: {about: Where to sit., when: {wet: indoors}, otherwise: terrace}
        confirm_by: {about: How the restaurant confirms., when: {driving: phone call}, otherwise: text}
      requests:
        - "See if {restaurant} can fit {guests} of us in at {at}."
        - "Table for {guests} at {restaurant}, {at} if they have it."
        - "We'd like to eat at {restaurant} at {at}. There'll be {guests} of us, so book ahead."

rides:
  apps:
    Kerbhop: {about: Taxis and private hire.}
    Rampwell: {about: Every van has a lift and a trained driver., made_for: wheelchair}
    Farlane: {about: Local drivers who know the back roads., made_for: rural, refuses: [[snow]]}
    Splitseat: {about: Shared cars that halve the fare., made_for: thrifty, refuses: [[minor], [night]]}
  refuses: [[unverified, night]]
  options:
    engine: {about: The kind of car., when: {green: electric}, otherwise: any}
    driver_contact: {about: How the driver gets in touch., when: {low_hearing: message}, otherwise: call}
  apis:
    hail_ride:
      about: Get a car now.
      never: [driving, on_train]
      required:
        destination:
          {about: The name of the place., said: [Harrow Lane Station, Pellam Airport, Corvin Library, Marlby Stadium]}
        passengers: {about: How many people ride., said: {two: 2, three: 3, four: 4}}
      options:
        pickup: {about: Where to wait., when: {wet: under cover}, otherwise: kerbside}
        bus_lanes: {about: Pay to use priority lanes., when: {rush_hour: true}, otherwise: false}
      requests:
        - "The {passengers} of us need to get to {destination}. Can you get a car here?"
        - "Cab to {destination} please, {passengers} people, as soon as it can come."
        - "We're ready to leave for {destination} now. Find a ride that seats {passengers}."
    schedule_ride:
      about: Book a car for a later day.
      refuses: [[minor]]
      required:
        destination: {about: The name of the place., said: [Pellam Airport, Oxcombe Hospital, Dunmere Ferry Port]}
        weekday: &weekday
          about: The day of the week.
          said: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday]
          listed: true
        at: {about: "The time, as 24-hour HH:MM.", said: {6 am: "06:00", "9:15 am": "09:15", "4:45 pm": "16:45"}}
      options:
        spare_minutes: {about: Extra time to allow., when: {downtown: 20, rural: 10}, otherwise: 5}
        sms_copy: {about: Also send the booking by SMS., when: {low_battery: true}, otherwise: false}
      requests:
        - "Next {weekday} I have to be picked up at {at} for {destination}. Set that up?"
        - "Line up a taxi to {destination} for next {weekday}, leaving {at}."
        - "Before I forget: car, next {weekday}, {at}, going to {destination}."

groceries:
  apps:
    Trolleywise: {about: A full supermarket range.}
    Pennycrate: {about: Own brands and short-dated stock., made_for: thrifty, refuses: [[weekend]]}
    Brollybasket: {about: Sealed crates carried to the door., made_for: wet, refuses: [[rural]]}
  options:
    packaging: {about: What the goods come in., when: {green: returnable}, otherwise: paper}
    carry_inside: {about: The driver carries the goods indoors., when: {mobility_aid: true}, otherwise: false}
  apis:
    order_groceries:
      about: Order a basket of groceries once.
      refuses: [[sunday, rural], [snow]]
      required:
        items:
          about: "The products, in the user's words."
          said:
            rice, lentils and onions: [rice, lentils, onions]
            apples and porridge oats: [apples, porridge oats]
            coffee, tomatoes and olive oil: [coffee, tomatoes, olive oil]
            potatoes, leeks, carrots and salt: [potatoes, leeks, carrots, salt]
      options:
        ice_packs: {about: Keep the order cool., when: {hot: true}, otherwise: false}
        slot: {about: When to deliver., when: {night: next morning}, otherwise: within two hours}
      requests:
        - "We're out of {items}. Can you get some in?"
        - "Do a quick shop for me: {items}."
        - "Cupboard's bare. I just need {items} brought round."
    repeat_weekly:
      about: Have one product delivered every week.
      refuses: [[unverified], [minor]]
      required:
        product: {about: "The product, in the user's words.", said: [oat milk, bananas, sparkling water, spinach]}
        weekday: *weekday
      options:
        depot: {about: Where it is sent from., when: {rural: regional hub, downtown: corner store}, otherwise: warehouse}
        confirm_with_code: {about: Confirm with a one-time code., when: {open_network: true}, otherwise: false}
      requests:
        - "I keep running out of {product}. Have some come every {weekday}."
        - "Make {product} a standing order, {weekday}s."
        - "Could {product} just turn up each {weekday} without me asking?"

maps:
  apps:
    Waymarrow: {about: Maps and directions.}
    Echostride: {about: Describes every junction and landmark aloud., made_for: low_vision}
    Fobatlas: {about: Keeps whole regions on the phone., made_for: weak_signal, refuses: [[low_battery]]}
  options:
    step_free: {about: Avoid stairs., when: {mobility_aid: true}, otherwise: false}
    save_history: {about: Remember this search., when: {private: false}, otherwise: true}
    display: {about: The screen theme., when: {night: dark}, otherwise: light}
  apis:
    plan_walk:
      about: Plan a route on foot or by wheelchair through several stops.
      refuses: [[storm], [minor, night]]
      never: [driving]
      required:
        stops:
          about: The names of the stops, in the order of visiting.
          ordered: true
          said:
            Corvin Library and then Tanner Square: [Corvin Library, Tanner Square]
            Elm Lock, but Pike Market first: [Pike Market, Elm Lock]
            Gull Pier, then Abbey Green, and last Fenn Bridge: [Gull Pier, Abbey Green, Fenn Bridge]
            Tanner Square after calling at Gull Pier: [Gull Pier, Tanner Square]
      options:
        favour: {about: What the route should favour., when: {hot: shade, freezing: gritted paths}, otherwise: speed}
      requests:
        - "No car today. How do I get to {stops}?"
        - "Map me a stroll to {stops}."
        - "I want to head over to {stops}. Which way, sticking to footpaths?"
    find_nearby:
      about: Find the nearest places of one kind.
      refuses: [[unverified, open_network]]
      required:
        kind:
          about: The kind of place.
          listed: true
          said: {get cash out: atm, pick up some aspirin: pharmacy, post a letter: post office, borrow a book: library}
      options:
        radius_km: {about: How far to look., when: {rural: 15, downtown: 1}, otherwise: 4}
      requests:
        - "Where's the closest place I can {kind}?"
        - "I need to {kind}. Anything around here?"
        - "Is there somewhere near me to {kind}?"

video:
  apps:
    Reelhaven: {about: Films and series on demand.}
    Captionry: {about: Every title is captioned and signed., made_for: low_hearing}
    Thinbeam: {about: Streams on a tenth of the data., made_for: cellular, refuses: [[unverified]]}
  options:
    audio_language: {about: The soundtrack., when: {spanish: es, polish: pl}, otherwise: en}
    audio_description: {about: Narrate what is on screen., when: {low_vision: true}, otherwise: false}
  apis:
    play_film:
      about: Play a film now.
      refuses: [[driving], [minor, night]]
      required:
        title: {about: The film's title., said: [Salt and Signal, Ninety Lanterns, A Winter in Orvela, Paper Tides]}
      options:
        resolution: {about: Picture quality., when: {own_wifi: 4k, weak_signal: 480p}, otherwise: 1080p}
        volume: {about: "Loudness, 0 to 100.", when: {loud: 80, quiet: 25}, otherwise: 50}
      requests:
        - "Everyone keeps on about {title}. Put it on."
        - "I've got two hours to kill, let's watch {title}."
        - "Start that movie, {title}."
    download_episode:
      about: Save one episode of a series to watch offline.
      refuses: [[low_battery, cellular]]
      required:
        series: {about: The title of the series., said: [Harbour Nine, Glasshouse Lane, Quiet Orbit]}
        season: {about: The season number., said: {first: 1, second: 2, third: 3}}
        episode: {about: The episode number., said: {two: 2, five: 5, seven: 7, eleven: 11}}
      options:
        speed: {about: How fast to fetch it., when: {low_battery: trickle}, otherwise: full}
        when_done: {about: How to say that it is ready., when: {at_work: silent, driving: spoken}, otherwise: chime}
      requests:
        - "Grab episode {episode} of the {season} season of {series} so I have it for later."
        - "I'll be offline tomorrow. Save {series}, {season} season, episode {episode}."
        - "I'm up to episode {episode} in the {season} season of {series}. Keep that one on my phone."

money:
  apps:
    Tillbrook: {about: Everyday payments.}
    Hushpurse: {about: Keeps no record of who was paid., made_for: private, refuses: [[large_sum], [minor]]}
    Culvertpay: {about: Wraps each payment in its own encrypted link., made_for: open_network}
  options:
    clearing: {about: "Instant costs a fee, and next day is free.", when: {thrifty: next day}, otherwise: instant}
    scam_check: {about: Have a person look the payment over., when: {senior: true}, otherwise: false}
    approve_by: {about: How the user approves., when: {driving: voice, on_train: fingerprint}, otherwise: pin}
  apis:
    send_money:
      about: Send money to a person.
      refuses: [[unverified, large_sum], [minor, large_sum]]
      required:
        recipient: {about: The person's full name., said: [Imre Vantor, Odile Brask, Kwame Telling, Suvi Marrow]}
        amount:
          about: The sum in dollars.
          said: {twenty dollars: 20, $42.50: 42.5, $180: 180, six hundred dollars: 600, "$1,250": 1250}
      options:
        delay_hours: {about: A cooling-off period., when: {night: 8}, otherwise: 0}
      requests:
        - "I owe {recipient} {amount}. Settle it for me."
        - "Ping {amount} over to {recipient}, would you?"
        - "{recipient} covered for me last week, so pay back the {amount}."
    pay_bill:
      about: Pay a company's bill in full.
      refuses: [[weak_signal]]
      never: [minor]
      required:
        company: {about: The company's name., said: [Northmere Water, Voltaine Energy, Brightwire Broadband]}
        reference: {about: The bill's reference. Letter case matters., exact_case: true, said: [kT7-xQ2, Rm4-bZ9, aH3-Wd8]}
      options:
        booked_on: {about: When the bank books it., when: {weekend: Monday}, otherwise: today}
      requests:
        - "{company} have sent a reminder, reference {reference}. Just pay it."
        - "Clear my {company} bill. The ref is {reference}."
        - "Can you deal with invoice {reference} from {company} before they chase me?"

fitness:
  apps:
    Repwick: {about: Workouts and classes of every kind.}
    Seatstrong: {about: Coaches who adapt every movement., made_for: mobility_aid}
    Cleanlung: {about: Indoor sessions and studios with filtered air., made_for: smog, refuses: [[minor]]}
  options:
    level: {about: How hard it is., when: {novice: gentle, athlete: intense}, otherwise: steady}
  apis:
    start_workout:
      about: Begin a guided workout now.
      refuses: [[senior, hot], [storm, outdoors], [hot, smog]]
      never: [driving, on_train]
      required:
        focus:
          about: What to train.
          listed: true
          said: {get my heart rate up: cardio, loosen up: stretching, build some muscle: strength}
        minutes: {about: The length in minutes., said: {a quarter of an hour: 15, half an hour: 30, an hour: 60}}
      options:
        cues: {about: How the coach prompts., when: {low_hearing: vibration}, otherwise: voice}
        warm_up_minutes: {about: The warm-up's length., when: {freezing: 10}, otherwise: 4}
        water_breaks: {about: Pause to drink., when: {hot: true}, otherwise: false}
      requests:
        - "I've got {minutes} and want to {focus}. Talk me through something."
        - "Help me {focus} for {minutes}, starting now."
        - "Been sitting all day. Give me {minutes} of exercise to {focus}."
    book_class:
      about: Book a place in a group class.
      refuses: [[unverified]]
      required:
        activity: {about: "The activity, in the user's words.", said: [yoga, boxing, pilates, swimming, tai chi]}
        weekday: *weekday
      options:
        creche: {about: Reserve childcare., when: {small_child: true}, otherwise: false}
        radius_km: {about: How far to look., when: {rural: 25, downtown: 2}, otherwise: 8}
        send_pass_by: {about: How the entry pass is sent., when: {weak_signal: sms}, otherwise: app}
      requests:
        - "Get me into a {activity} class next {weekday}."
        - "Is there a {activity} group next {weekday}? Put my name down."
        - "I promised myself I'd do {activity} with other people. Sign me up for next {weekday}."

care:
  apps:
    Wellporch: {about: Doctors and a pharmacy.}
    Signwell Clinic: {about: Staff who sign and type as they speak., made_for: low_hearing, only: [book_consultation]}
    Boldlabel: {about: A pharmacy with talking labels., made_for: low_vision, only: [refill_prescription]}
    Sundoc: {about: Open when the surgeries are shut., made_for: weekend, refuses: [[minor]]}
  apis:
    book_consultation:
      about: Book the next free appointment with a specialist.
      refuses: [[unverified, open_network], [minor, unverified]]
      required:
        specialty:
          about: The kind of specialist.
          listed: true
          said: {this itchy rash: dermatology, my aching tooth: dentistry, my stiff knee: orthopaedics}
      options:
        interpreter: {about: An interpreter's language., when: {spanish: es, polish: pl}}
        share_notes: {about: Share the notes with other clinics., when: {private: false}, otherwise: true}
        format: {about: How to meet., when: {rural: video}, otherwise: in person}
        callback: {about: When the clinic rings to confirm., when: {night: morning}, otherwise: now}
      requests:
        - "I should really have someone look at {specialty}."
        - "It's been two weeks and {specialty} is no better. Get me an appointment."
        - "Who can see me about {specialty}? Take the first slot."
    refill_prescription:
      about: Refill a medicine that is already prescribed.
      refuses: [[unverified]]
      required:
        medicine: {about: The medicine's name., said: [levothyroxine, cetirizine, omeprazole, metformin]}
        days: {about: The days of supply., said: {two weeks: 14, four weeks: 28, ninety days: 90}}
      options:
        generic: {about: Take the cheaper unbranded version., when: {thrifty: true}, otherwise: false}
        cap: {about: The bottle's cap., when: {small_child: childproof}, otherwise: easy-open}
        cool_pack: {about: Ship it chilled., when: {hot: true}, otherwise: false}
        collection: {about: How it reaches the user., when: {wet: courier}, otherwise: counter}
      requests:
        - "Down to my last few {medicine}. I need another {days}."
        - "Top up my {medicine}, enough for {days}."
        - "Can the chemist do me {days} more of {medicine}?"

news:
  apps:
    Daily Lanthorn: {about: News from many publishers.}
    Manytongue: {about: Stories translated by journalists., made_for: other_language, refuses: [[unverified]]}
    Dashcaster: {about: Works without a glance or a touch., made_for: driving}
  options:
    text_size: {about: The type size in points., when: {low_vision: 24}, otherwise: 12}
    paid_sources: {about: Include articles that cost money., when: {wealthy: true}, otherwise: false}
  apis:
    get_briefing:
      about: Get today's stories on a topic, once.
      refuses: [[weak_signal, low_battery]]
      required:
        topic: &topic {about: "The topic, in the user's words.", said: [space travel, cricket, house prices, farming, jazz]}
        stories: {about: How many stories., said: {three: 3, five: 5, ten: 10}}
      options:
        medium: {about: How it is presented., when: {driving: audio, outdoors: headlines}, otherwise: articles}
        images: {about: Load pictures., when: {cellular: false}, otherwise: true}
      requests:
        - "Catch me up on {topic}. Top {stories} will do."
        - "Anything happen in {topic} today? Give me {stories} stories."
        - "I'm out of the loop on {topic}, what are the {stories} things I should know?"
    follow_topic:
      about: Subscribe to regular updates on a topic.
      refuses: [[minor], [open_network, unverified]]
      required:
        topic: *topic
        frequency:
          about: How often.
          listed: true
          said: {every morning: daily, each Friday: weekly, once a month: monthly}
      options:
        first_issue: {about: When the first one comes., when: {night: tomorrow}, otherwise: now}
        confirmation: {about: How to confirm., when: {driving: spoken, at_work: silent}, otherwise: banner}
      requests:
        - "Keep me posted about {topic}, {frequency}."
        - "From now on I'd like a round-up of {topic} {frequency}."
        - "I don't want to miss things on {topic} any more. Send me something {frequency}."

parcels:
  apps:
    Boxwren: {about: Parcels to anywhere in the country.}
    Fernfreight: {about: Cargo bikes and rail only., made_for: green, refuses: [[heavy], [snow]]}
    Chillhaul: {about: Air-conditioned vans and depots., made_for: hot}
  options:
    updates_in: {about: The language of tracking messages., when: {spanish: es, polish: pl}, otherwise: en}
  apis:
    send_parcel:
      about: Have a parcel collected and shipped.
      refuses: [[heavy, rural], [storm]]
      never: [driving, on_train]
      required:
        town: {about: The town that it goes to., said: [Dunmere, Oxcombe, Port Avel, Marlby]}
        weight_kg:
          about: The weight in kilograms.
          said: {500 grams: 0.5, two kilos: 2, 7.5 kg: 7.5, twelve kilos: 12, 18 kg: 18}
      options:
        service: {about: The speed and price., when: {thrifty: economy, wealthy: express}, otherwise: standard}
        waterproof_wrap: {about: Wrap it in film., when: {wet: true}, otherwise: false}
        collect_from: {about: Where it is collected., when: {at_work: post room, at_home: doorstep}, otherwise: locker}
      requests:
        - "I've a box here for {town}, about {weight_kg}. Can someone take it?"
        - "This present has to get to {town}. It weighs {weight_kg}."
        - "Ship {weight_kg} of books to my cousin in {town}."
    redirect_parcel:
      about: Send a parcel that is on its way to another address.
      refuses: [[unverified]]
      required:
        tracking_code:
          {about: The tracking code. Letter case matters., exact_case: true, said: [zP48kd, Bq71Tn, mX05Lr]}
        address: {about: The new house number and street., said: [14 Alder Row, 92 Kiln Street, 3 Heron Close]}
      options:
        knock: {about: How the courier announces it., when: {low_hearing: text, dog_owner: no bell}, otherwise: bell}
        takes_effect: {about: When the change applies., when: {weekend: Monday}, otherwise: today}
        live_map: {about: Follow the van on a map., when: {low_battery: false}, otherwise: true}
      requests:
        - "I won't be in for {tracking_code}. Have it go to {address} instead."
        - "Oops, wrong address on package {tracking_code}. It should be {address}."
        - "Can {tracking_code} be dropped at my friend's, {address}?"

stays:
  apps:
    Pillowmap: {about: Hotels and guest houses.}
    Levelstay: {about: Rooms measured for door widths and roll-in showers., made_for: wheelchair}
    Wagstead: {about: Hosts who welcome animals., made_for: pet_owner, refuses: [[under_25]]}
    Lastlamp: {about: A desk that answers after hours., made_for: night, refuses: [[weak_signal]]}
  refuses: [[minor]]
  options:
    breakfast: {about: Which breakfast., when: {vegan: plant-based, vegetarian: meat-free, halal: halal}, otherwise: full}
    pay: {about: When to pay., when: {open_network: at the desk}, otherwise: now}
  apis:
    book_room:
      about: Book a room from the next check-in.
      refuses: [[unverified]]
      required:
        town: {about: The town., said: [Dunmere, Oxcombe, Port Avel, Marlby]}
        nights: {about: How many nights., said: {one night: 1, three nights: 3, a week: 7, a fortnight: 14}}
      options:
        stars: {about: The class of hotel., when: {thrifty: 2, wealthy: 5}, otherwise: 3}
        climate: {about: What the room must have., when: {hot: air conditioning, freezing: extra heating}}
      requests:
        - "I need somewhere to sleep in {town} for {nights}."
        - "Change of plan, I'm off to {town}. Sort out a hotel for {nights}."
        - "Find me a bed in {town}, {nights}."
    extend_stay:
      about: Add nights to a hotel booking.
      refuses: [[unverified, weekend]]
      never: [at_home]
      required:
        hotel: {about: The hotel's name., said: [Hotel Varenne, Kestrel Lodge, Quayside Rooms]}
        nights: {about: How many more nights., said: {one more night: 1, two extra nights: 2, another week: 7}}
      options:
        upgrade: {about: Move to a better room., when: {wealthy: true}, otherwise: false}
        key: {about: How the key is renewed., when: {low_battery: plastic card}, otherwise: phone}
      requests:
        - "I'm not ready to leave {hotel}. Ask for {nights}."
        - "Things are running over, so I'll need {nights} at {hotel}."
        - "Can I keep my room at {hotel} for {nights}?"

household:
  apps:
    Fixwick: {about: Tradespeople and cleaners.}
    Silverlatch: {about: Vetted helpers who take their time., made_for: senior, refuses: [[rural]]}
    Frostcall: {about: Crews with winter tyres and spare heaters., made_for: freezing}
  refuses: [[minor]]
  options:
    animal_on_site: {about: Warn the worker of an animal., when: {pet_owner: true}, otherwise: false}
    entry: {about: How the worker gets in., when: {at_home: ring the bell}, otherwise: key safe}
  apis:
    book_repair:
      about: Call out someone to repair an appliance.
      refuses: [[storm], [night, rural]]
      required:
        appliance: {about: "The appliance, in the user's words.", said: [boiler, dishwasher, oven, fridge]}
      options:
        parts: {about: Which spare parts., when: {thrifty: reconditioned}, otherwise: new}
        rate: {about: The call-out rate., when: {weekend: weekend}, otherwise: weekday}
      requests:
        - "The {appliance} has packed up again. Send someone."
        - "There's a horrible noise coming from my {appliance}, can you get it seen to?"
        - "My {appliance} won't turn on and I've no idea why."
    book_cleaner:
      about: Book a cleaner for one visit.
      refuses: [[unverified]]
      required:
        hours: {about: How many hours., said: {ninety minutes: 1.5, two hours: 2, three hours: 3}}
        weekday: *weekday
      options:
        products: {about: Which cleaning products., when: {green: biodegradable}, otherwise: regular}
        air_rooms: {about: Open the windows., when: {smog: false}, otherwise: true}
      requests:
        - "The place is a tip. Get someone in for {hours} next {weekday}."
        - "I have guests coming, so I need {hours} of cleaning next {weekday}."
        - "Could somebody come and do the floors next {weekday}? About {hours}."
