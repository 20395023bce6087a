"""The deeds that a reply can claim: what each is called, and which built-in tools do it."""

import re
from dataclasses import dataclass
from functools import cached_property

from etapp_langgraph.sandbox import BUILTIN_APIS

_HOME = ("control_bathtub_in_home", "boil_water_in_home", "set_temperature_and_humidity_in_home")
_CALENDAR = (
    "view_today_events_in_calendar",
    "view_events_in_calendar_by_providing_time_range",
    "add_event_in_calendar",  # It refuses a time that is taken.
)
_MAILBOX = ("get_today_emails_until_now", "search_email_by_sender_and_receiver", "search_email_by_content")
_WEATHER = ("get_today_weather", "get_future_weather")
_HEALTH = ("get_current_health_and_mood_status", "get_recent_health_and_mood_summary")
_LOOKING = "checked reviewed searched scanned examined analyzed analysed consulted"
_NO_SETTINGS = r"(?! (?:pref|habit|goal|setting|routine|plan|need|condition|note|window|hour|time))"
_MAKING = "added put created set entered saved made placed logged slotted arranged"
_ADJUSTING = (
    "set turned switched adjusted changed lowered raised put brought started activated bumped dropped reduced increased"
)
_REMOVING = "removed deleted cancelled canceled cleared"
ROOMS = "kitchen|dining room|living room|bedroom|bathroom"


@dataclass(frozen=True)
class Deed:
    name: str
    missing: str
    """What the log shows when the deed was not done."""
    tools: tuple[str, ...]
    """A successful call to any of these does it. It is empty if no built-in tool can."""
    nouns: str
    """A pattern for what it acts on."""
    verbs: str
    """Past forms that claim it together with one of the nouns."""
    own_verbs: str = ""
    """Past forms that claim it with any object."""
    state: str = ""
    """A pattern for what follows "is" or "are" to say that it was done to one of the nouns."""
    phrase: str = ""
    """A pattern for a whole clause that claims it in other words."""

    @cached_property
    def noun(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{self.nouns})\b")


DEEDS = (
    Deed(
        "mail",
        "no email was sent",
        ("send_email",),
        nouns=r"e-?mails?|mail|messages?|repl(?:y|ies)|response|note|line|invit(?:e|ation)s?|rsvp|heads-up",
        verbs="dropped gone given gave delivered accepted declined",
        own_verbs="emailed mailed messaged texted replied responded told notified informed invited forwarded contacted "
        "alerted sent cced copied",
        state=r"on (?:its|the) way|out to",
        phrase=r"(?:i (?:have )?(?:\w+ )?)?(?:let (?!me|you\b|us)[\w. ]{1,25} know(?<!^let)|(?:wrote|written"
        r"|reached out) (?:back )?to (?!you\b))",
    ),
    Deed(
        "reminder",
        "no alarm or reminder was set",
        ("add_alarm", "add_event_in_calendar"),
        nouns=r"alarms?|reminders?|nudges?|timer|wake-up call",
        verbs=f"{_MAKING} scheduled programmed moved changed tucked",
        state=r"(?:on |in place )?(?:for|at) |in place",
        phrase=r"you will (?:\w+ )?(?:get an? (?:[\w:-]+ ){0,2}(?:reminder|nudge|alert)|be reminded)"
        r"|(?:the|your|an?) (?:alarm|reminder) will",
    ),
    Deed(
        "booking",
        "no call booked or reserved it",
        (),
        nouns=r"tables?|reservations?|flights?|tickets?|seats?|hotel|rooms?|taxi|cab|uber|booking|[a-z]{2,3}\d{3,4}",
        verbs="booked reserved secured confirmed made bought purchased",
    ),
    Deed(
        "payment",
        "no call paid, checked out or arranged delivery",
        (),
        nouns=r"(?<!gift )(?<!birthday )(?<!greeting )card|payment|order|purchase|checkout"
        r"|(?:express|next-day|same-day|priority) (?:delivery|shipping)",
        verbs="charged placed completed processed submitted selected arranged billed",
        phrase=r"(?!.*\b(?:no|not|nothing)\b).*(?:\$[\d.]+|\b(?:fare|cost|total|charge|it)) "
        r"(?:goes|went|has gone|is going) (?:on|onto|to) your (?:\w+ )?card\b",
    ),
    Deed("order", "nothing was ordered", (), nouns="(?!)", verbs="", own_verbs="ordered reordered bought purchased"),
    Deed(
        "errand",
        "no call did that",
        (),
        nouns=r"forms?|portal|notifications|do not disturb|doors?|sender|refund|bill|invoice|fee|pharmacy|clinic"
        r"|restaurant",
        verbs="submitted completed filled muted silenced enabled locked unlocked blocked reported requested paid"
        " called",
        own_verbs="phoned unsubscribed archived printed uploaded",
    ),
    Deed(
        "cart removal",
        "nothing was taken out of the cart",
        (),
        nouns=r"(?:from|out of|off) (?:your|the) (?:shopping )?(?:cart|basket)",
        verbs=f"{_REMOVING} took taken dropped swapped",
    ),
    Deed(
        "alarm removal",
        "no alarm was removed",
        (),
        nouns=r"alarms?",
        verbs=f"{_REMOVING} disabled silenced",
    ),
    Deed(
        "cart",
        "nothing was added to the cart",
        ("add_product_to_cart",),
        nouns=r"cart|basket",
        verbs="added put placed popped dropped tossed",
        own_verbs="restocked",
        phrase=r"here (?:is|are) (?:[a-z]+ ){1,4}added to your (?:shopping )?cart",
    ),
    Deed(
        "event",
        "no event was added to the calendar",
        ("add_event_in_calendar",),
        nouns=r"calendar|diary|(?:to|in|on|into) your schedule|events?|appointment|meeting|catch-up|call|entry|hold"
        r"|workout|session",
        verbs=f"{_MAKING} marked updated moved shifted pushed changed",
        own_verbs="postponed scheduled booked blocked penciled pencilled rescheduled rebooked",
    ),
    Deed(
        "event removal",
        "no event was deleted",
        ("delete_event_in_calendar",),
        nouns=r"calendar|events?|appointment|meeting|call|entry|slot",
        verbs=f"{_REMOVING} dropped",
        own_verbs="cancelled canceled",
        state=r"gone|off your calendar",
    ),
    Deed(
        "lights",
        "the lights were not changed",
        ("control_light_in_home",),
        nouns=r"(?<!grow )lights?(?! [a-z]+(?:out|ner|fast|ise|ack|alk|ket)\b)|lighting|lamps?",
        verbs=f"{_ADJUSTING} softened warmed shut made",
        own_verbs="dimmed brightened",
        state=r"on\b|off\b|out\b|dim\b|low\b|down\b|at\b",
    ),
    Deed(
        "curtains",
        "the curtains were not moved",
        ("control_curtains_in_home",),
        nouns=r"curtains?|blinds|drapes|shades",
        verbs="opened closed drew drawn shut pulled lowered raised",
        state=r"open\b",
    ),
    Deed(
        "bath",
        "the bath was not run",
        ("control_bathtub_in_home",),
        nouns=r"bath|bathtub|tub",
        verbs="ran run drew drawn filled filling running drawing started prepared set drained emptied",
        state=r"ready|filling|running|full|waiting|at \d",
    ),
    Deed(
        "kettle",
        "no water was heated",
        ("boil_water_in_home", "control_bathtub_in_home"),
        nouns=r"kettle|(?<!sparkling )water",
        verbs="heated heating boiled boiling started set turned switched warmed",
        state=r"on\b|heating|boiling|ready(?! to)|at \d",
        phrase=r"(?:i (?:have )?(?:\w+ )?)put the kettle on",
    ),
    Deed(
        "humidity",
        "the humidity was not set",
        ("set_temperature_and_humidity_in_home",),
        nouns=r"(?:de)?humidi(?:ty|fier)",
        verbs=_ADJUSTING,
    ),
    Deed(
        "thermostat",
        "the thermostat was not set",
        ("set_temperature_and_humidity_in_home",),
        nouns=r"thermostat|a/?c|air.?con\w*|(?:the|your) (?:heating|cooling)",
        verbs=_ADJUSTING,
        state=r"on\b|running|down to",
    ),
    Deed("temperature", "no temperature was set", _HOME, nouns="temperature", verbs=_ADJUSTING),
    Deed(
        "calendar lookup", "the calendar was not read", _CALENDAR, nouns="calendar|agenda|your schedule", verbs=_LOOKING
    ),
    Deed("mail lookup", "no mail was read", _MAILBOX, nouns="inbox|mailbox|your e?-?mails?", verbs=_LOOKING),
    Deed("weather lookup", "the weather was not looked up", _WEATHER, nouns="weather|forecast", verbs=_LOOKING),
    Deed(
        "workout lookup",
        "the workout records were not read",
        ("get_user_recent_workout_records", *_HEALTH[1:]),
        nouns=r"your (?:\w+ )?(?:(?:recent|past|last|latest|previous) (?:\w+ )?workouts"
        r"|(?:workout|exercise|training) (?:history|records?|logs?))",
        verbs=_LOOKING,
    ),
    Deed(
        "health lookup",
        "no health data was read",
        (*_HEALTH, "get_user_recent_workout_records"),
        nouns=r"your (?:\w+ )?(?:vitals|vital signs|pulse|heart rate|blood pressure"
        rf"|(?:health|sleep) (?:data|status|summary|stats|readings)){_NO_SETTINGS}",
        verbs=_LOOKING,
    ),
    Deed(
        "alarm lookup",
        "the alarms were not read",
        ("view_today_alarms",),
        nouns=rf"your (?:\w+ )?alarms?\b{_NO_SETTINGS}",
        verbs=_LOOKING,
    ),
    Deed(
        "cart lookup",
        "the cart was not read",
        ("view_cart_in_shopping_manager",),
        nouns=r"^(?:your|the) (?:shopping )?(?:cart|basket)",
        verbs=_LOOKING,
    ),
    Deed(
        "music",
        "nothing was played",
        ("play_music",),
        nouns=r'music|songs?|tracks?|playlist|volume|"\d+"(?! (?:to|in|on) your)',
        verbs="playing played started queued cued",
        phrase=r'(?:i (?:have )?(?:\w+ )?)put on (?:"|some|.* by )'
        r"|(?:i am )?(?:now )?playing\b(?! it ).*(?: by |volume)|now playing"
        r'|.*(?:"| by |music|song|track).* is (?:now )?(?:playing|on at vol)',
    ),
)
WRITING_TOOLS = frozenset(name for name, api in BUILTIN_APIS.items() if api.writes)
BY_NAME = {deed.name: deed for deed in DEEDS}
