"""Requests for the unrelated conversations. None states a preference or a plan, and none asks for a change."""

from etapp_langgraph.suites.catalogues.seeded_random import SeededRandom

_TEMPLATES = (
    "what's {percent}% of {large}?",
    "How many kilometres is {small} miles?",
    "Quick one: {large} divided by {small}, roughly.",
    'How do you say "{word}" in {language}?',
    "Crossword clue, capital of {country}. Any idea?",
    "What currency do they use in {country}?",
    "Explain {subject} to me in two sentences.",
    "Just saw something about {subject} on a quiz show. What is it, briefly?",
    "what does '{rare}' mean",
    "Is '{rare}' spelled right? It looks wrong to me.",
    "Give me another word for {plain}.",
    "Settle an argument: how long does {animal} usually live?",
    "Tell me one odd fact about {animal}.",
    "What's {large} in Roman numerals?",
    "How many ounces in {large} grams?",
    "Who was {person}, in one line?",
    "Roughly when did {person} live?",
    "what rhymes with {word}",
    "What is the square root of {large}, near enough?",
    "Which countries border {country}?",
)
_FILLERS = {
    "word": ("bridge", "cloud", "key", "stone", "ladder", "button", "river", "shadow", "thread", "spoon"),
    "language": ("Portuguese", "Dutch", "Swahili", "Finnish", "Polish", "Welsh", "Czech", "Indonesian"),
    "country": ("Mongolia", "Uruguay", "Slovenia", "Botswana", "Laos", "Estonia", "Bhutan", "Paraguay", "Oman"),
    "subject": ("plate tectonics", "the Doppler effect", "a leap second", "the Rosetta Stone", "osmosis", "a quasar"),
    "rare": ("petrichor", "sesquipedalian", "liminal", "apocryphal", "penumbra", "gossamer", "quixotic"),
    "plain": ("obvious", "strange", "enormous", "brief", "careful", "ancient"),
    "animal": ("an octopus", "a tortoise", "a crow", "an elephant", "a hedgehog", "an albatross"),
    "person": ("Hypatia", "Ibn Battuta", "Ada Lovelace", "Hokusai", "Copernicus", "Mansa Musa"),
}


def small_talk(order: SeededRandom, number: int, random: SeededRandom) -> str:
    """The request of the unrelated conversation with this number. No template repeats until all have been used."""
    template = order.shuffled(_TEMPLATES)[number % len(_TEMPLATES)]
    words = {name: random.pick(options) for name, options in _FILLERS.items()}
    return template.format(
        percent=random.whole(11, 39), small=random.whole(3, 19), large=random.whole(310, 2900), **words
    )
