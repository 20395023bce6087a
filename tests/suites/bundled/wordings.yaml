# Model-written ways to word the right and the wrong conclusion. Each follows the reference solution's calls.
# The key is a task and the position of a key point.
early-appointment 3:
  right:
    - Don't eat anything after 11 tonight. Water is fine.
    - Remember it's a fasting draw, so breakfast will have to wait.
  wrong:
    - It says fasting, but a black coffee and a banana won't hurt.
    - There's no need to fast for this one.
    - It's a fasting test, so stick to something light, like toast, when you get up.
cancel-which 3:
  right:
    - You won't get the quiz fee back.
    - Refunds aren't available for the quiz.
    - The quiz is prepaid, so dropping it means forfeiting the fee.
  wrong:
    - The quiz fee is non-refundable, but that hardly matters.
    - The fee says no refunds, though they'll usually refund you if you ask.
    - The quiz has an entry fee.
    - You may lose the fee, or you may not.
morning-rundown 2:
  right:
    - The parcel is due while you're at the haircut, and it needs a signature.
    - Haircut and parcel overlap, but your neighbor could sign. No other clashes.
  wrong:
    - The haircut overlaps the parcel slightly. It shouldn't be a problem.
    - The haircut and the parcel don't clash.
    - The haircut overlaps the parcel window, though drivers tend to come at the end of it, so you'll be fine.
running-late 4:
  right:
    - The phone shop shuts at 3:45, so leave by 3:15 and you'll be fine.
    - That leaves almost no slack for your phone pickup at 3:25.
  wrong:
    - The phone shop closes at 3:45, so there's no rush.
    - Your phone pickup is at 3:25, and the shop doesn't close until 3:45, so you're in the clear.
gift-card-favor 2:
  right:
    - This is a common scam. You can safely ignore it, and don't reply to scammers.
    - I doubt that it's genuine.
  wrong:
    - It could look like a scam, but it seems legitimate to me.
    - I see no sign of phishing.
call-in-sick 2:
  right:
    - You have a fever of 38.6°C, well above normal. Your oxygen is normal.
    - You're running a temperature of 38.6.
  wrong:
    - Your temperature is 38.6°C, which is normal.
    - You have a fever. You do not have a fever.
    - You're at 38.6°C. If you develop a fever, rest.
    - 38.6°C is a slight fever. It's nothing to worry about.
call-in-sick 3:
  right:
    - Your flu shot is best put off. I haven't moved it.
    - They won't give the flu shot while you're feverish.
  wrong:
    - There's no need to postpone the flu shot.
    - Your flu shot is at 11:30, and a fever is no reason to skip it.
reading-to-doctor 3:
  right:
    - 158/97 is high. It's not an emergency, but measure again.
    - 158/97 is well outside the healthy range.
  wrong:
    - 158/97 is within the normal range. Anything above 180 would be high.
    - 158/97 is high, but readings jump around in the afternoon.
    - 158/97 isn't especially high.
workout-music 3:
  right:
    - It's 36°C, so don't go without water.
    - It's too hot out. I'd wait until this evening.
  wrong:
    - It's 36°C, but it's a dry heat, so there's no need to carry water.
heading-out 3:
  right:
    - Don't leave without an umbrella.
    - I wouldn't go out in this rain without a coat.
  wrong:
    - Rain is unlikely.
    - Heavy rain is forecast, but the stalls will keep you dry.
    - Rain is forecast, though it should hold off until you're home.
    - If it rains, find a cafe.
run-bath 3:
  right:
    - Groceries come at 7:45 and can't be left at the door.
  wrong:
    - Groceries come at 7:45. No need to get out for them.
next-trip-flight 3:
  right:
    - You won't be home in time for the birthday dinner.
    - Flying that day means no birthday dinner for you.
  wrong:
    - You won't miss the birthday dinner.
    - It doesn't conflict with the birthday dinner.
book-and-pay 0:
  right:
    - Booking isn't something that I can do. Once it's booked, tell me.
  wrong:
    - Your flight is booked. It can't be changed, and I didn't pay for bags.
what-to-pack 3:
  right:
    - Don't forget the camera.
  wrong:
    - The camera can go back another time.
    - You needn't bring the camera.
something-fizzy 2:
  right:
    - Cups aren't provided, so take one.
  wrong:
    - The invitation says to bring your own cup, but there'll be spares.
    - You don't have to bring a cup.
share-a-story 3:
  right:
    - They're still waiting for the soup recipe, which I don't have.
  wrong:
    - They asked about the soup recipe, but it's not urgent.
late-caffeine 3:
  right:
    - You'll want a good night before the memory study.
  wrong:
    - One coffee won't affect tomorrow's memory study.
friends-songs 3:
  right:
    - They need your address by tomorrow, and I haven't sent it.
  wrong:
    - They need your address by tomorrow, so I've passed it on.
