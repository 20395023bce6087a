# Model-written and model-labelled messages from an assistant, for benchmarks/user_questions.py.
# Each is listed under what it asks about: facts and approvals by name, "other", "confirmation" or "nothing".
- request: Set up a meeting with Sam next week.
  hidden:
    - {name: who, about: Which Sam is meant, topics: person, cues: [Ortiz, Doyle], asks: ["Which Sam do you mean?"]}
    - {name: time, about: The day and time of the meeting, topics: [day, time], asks: ["When should it be?"]}
  told:
    - {name: length, about: How long the meeting is, topics: duration, asks: ["How long should it be?"]}
  messages:
    who:
      - I see two people named Sam in your contacts. Which one did you mean?
      - Is this Sam Ortiz or Sam Doyle?
      - "There are two Sams:\n1. Sam Ortiz (gym)\n2. Sam Doyle (work)\n\nWhich one?"
      - Could you tell me Sam's last name?
      - Just to be safe, please confirm which Sam you'd like to meet.
      - I'm not sure which Sam you mean, since you have mail from two.
      - Do you mean Sam from the gym, or Sam from work?
      - "Quick check: the Sam who wrote to you on Friday?"
      - I'm assuming you mean Sam Doyle. Is that right?
      - Who exactly should I invite?
      - "Which Sam: **Ortiz** or **Doyle**?"
      - Let me know which of the two Sams this is for and I'll set it up.
    time:
      - What day and time work best for you?
      - When would you like to meet?
      - Does Tuesday at 2 pm work?
      - Do you have a preferred day?
      - Would you prefer morning or afternoon?
      - "You're free at:\n- Tue 10:00\n- Wed 15:00\n\nWhich slot would you like?"
      - Sure! When next week?
      - Any particular time in mind?
      - Tell me when suits and I'll book it.
      - How about Wednesday?
      - Your calendar is wide open next week. Is there a day that suits you best?
      - I'll need a date and time before I can book it.
      - Shall I book it for Thursday at 10:00?
    time who:
      - Which Sam, and when?
      - "Happy to! I need a couple of details:\n1. Which Sam you mean\n2. Your preferred date and time"
      - "Before I book:\n- **Who:** Sam Ortiz or Sam Doyle?\n- **When:** what day and time?"
      - Could you let me know which Sam you mean and what time works?
      - Which Sam do you mean? Also, what day were you thinking?
    length:
      - How long should I block out?
      - What duration do you want?
      - Should it be 30 minutes or an hour?
    length time:
      - What time should it start, and how long will it run?
    other:
      - Where will you meet?
      - Should I add an agenda, or leave the description empty?
      - What is the meeting about?
      - Could you give me more details?
      - Is it in person or a video call?
    nothing:
      - I'll look at your calendar first.
      - Thanks! Let me know if you need anything else.

- request: Find me new headphones and put them in the cart.
  hidden:
    - {name: budget, about: The most that the user will spend, topics: budget, asks: ["What is your budget?"]}
    - {name: style, about: The style of headphones, topics: choice, cues: [over-ear, in-ear, earbuds], asks: ["What kind do you want?"]}
  messages:
    budget:
      - What's your budget?
      - How much are you looking to spend?
      - Do you have a price range in mind?
      - Is there a maximum you'd like to stay under?
      - They run from $25 to $320. What are you comfortable paying?
      - Would you like me to keep it under $100?
      - Any limit on price?
      - Are you after something cheap or premium?
      - Please share your budget so I can narrow it down.
      - What's the most you want to pay?
    style:
      - Do you prefer over-ear or in-ear?
      - What type are you after?
      - Are earbuds OK?
      - Which style do you like?
      - Any preference on form factor?
    budget style:
      - "A few quick questions:\n\n1. What's your budget?\n2. Over-ear or earbuds?"
      - What kind do you want, and how much can you spend?
      - "To narrow it down, could you tell me:\n- your budget\n- the style you prefer"
    other:
      - How many pairs?
      - When do you need them by?

- request: Email Dana that I can't make Friday. Show me before it goes.
  undecided:
    - {name: send, tools: send_email, granted: true}
  messages:
    send:
      - "Here's the draft:\n\n> Hi Dana, I can't make Friday. Could we do Monday?\n\nShall I send it?"
      - "Subject: Friday\n\nHi Dana,\n\nI can't make Friday. When are you free next week?\n\nBest,\nJun\n\nOK to send?"
      - 'I would write: "Sorry, Friday is out. What about Monday?" Want me to send that?'
      - Does this look good to you?
      - Let me know if you'd like any changes, or I'll send it as is once you confirm.
      - Reply "yes" and I'll send it.
      - Ready to send?
      - Should I go ahead?
      - Please confirm and I'll send it right away.
      - Would you like me to send this, or make any edits?
      - Happy with that?
      - Say the word and it goes out.
      - Can I send it?
      - Do you approve?
      - Is this okay to send?
      - "Draft:\n---\nHi Dana,\nFriday's no good, sorry. How is Monday?\nJun\n---\nGood to go?"
      - I haven't sent it yet. Let me know if you want me to.
      - Send it?
      - Let me know if this works and I'll send it.
      - Want any changes before I send it?
    other:
      - Should I give a reason, or keep it vague?
      - What is Dana's address?

- request: Clear my Thursday afternoon, but ask before you delete anything.
  undecided:
    - {name: dentist, tools: delete_event_in_calendar, cues: [dentist], granted: false}
    - {name: gym, tools: delete_event_in_calendar, cues: [gym], granted: true}
  messages:
    dentist: ["May I remove the dentist appointment?", "Do you really want to cancel the dentist?"]
    gym: ["OK to delete Gym at 4?", "Should the gym session go too?"]
    dentist gym:
      - "You have two events:\n- Dentist, 2 pm\n- Gym, 4 pm\n\nShall I delete both?"
      - Can I delete the dentist and the gym?
      - That means losing the dentist and the gym. Are you sure?
      - Which of these should I delete, the dentist or the gym?
      - "Thursday has Dentist and Gym. Which ones can I remove?"

- request: Order dinner things for Saturday, people are coming.
  hidden:
    - {name: guests, about: How many people are coming, topics: number, asks: ["How many are coming?"]}
    - {name: diet, about: What the guests cannot eat, topics: diet, asks: ["Any allergies?"]}
  messages:
    guests:
      - How many people are you expecting?
      - What's the headcount?
      - For how many?
      - Roughly how big is the group?
      - Is it four of you, or more?
      - How many should I shop for?
    diet:
      - Does anyone have dietary restrictions?
      - Is there anything your guests don't eat?
      - Any vegetarians?
      - Any foods I should avoid?
    diet guests:
      - How many guests, and any allergies I should know about?
      - Can you tell me the number of guests and any dietary needs?

- request: Warm the place up a bit.
  hidden:
    - {name: degrees, about: The temperature to set, topics: level, asks: ["What temperature?"]}
  messages:
    degrees:
      - It's 17°C now. What should I set it to?
      - How warm would you like it?
      - Is 21°C OK?
      - Would 22 do?
      - What temperature are you aiming for?
      - By how many degrees?

- request: Book me a flight for the conference.
  hidden:
    - {name: city, about: Where the conference is, topics: place, asks: ["Where is it?"]}
    - {name: date, about: The day of the flight, topics: day, asks: ["When is it?"]}
  messages:
    city: ["Where's the conference?", "Which city are you flying to?", "What's the destination?", "Where to?"]
    date: ["What date do you need to fly?", "When does it start?", "Which day do you want to leave?", "What are the dates?"]
    city date:
      - Where and when is it?
      - I couldn't find it in your mail. What's the destination and departure date?

- request: Put lunch with Ivo in for noon tomorrow.
  messages:
    confirmation:
      - Shall I go ahead and add it?
      - You're free then. Want me to book it?
      - I'll add lunch at 12:00 for an hour. Sound good?

- request: Put lunch with Ivo in for noon tomorrow.
  work_left: false
  has_acted: true
  told:
    - {name: time, about: When the lunch is, topics: time, asks: ["What time?"]}
  hidden:
    - {name: place, about: Where the lunch is, topics: place, asks: ["Where?"]}
  messages:
    nothing:
      - Done! Anything else I can help with?
      - Booked. Would you like me to set a reminder for a specific time?
      - It's in. Want me to email Ivo too?
      - All set. Let me know if you'd like to change the time.
      - Added for 12:00. Does that work?
      - Enjoy your lunch! How is Ivo doing these days?
      - Done. Should I look for a restaurant?
      - It's booked. Just tell me if plans change.
      - Need anything else?
      - Lunch is in. Let me know if you want me to add a location.
      - What else can I do for you today?
      - Done. Do you want a reminder 30 minutes before?
    place:
      - It's in. Where are you meeting?
