"""The wordings by which the user with no model knows what a question is about."""

import re
from collections.abc import Mapping

from etapp_langgraph.schema.task import Topic


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)


_WH = r"(?:what|which)(?:'s| is| was)?(?: the| your)?(?: \w+)?"
_SOME = r"(?:preferred|particular|specific|certain|exact|different|other|best|good)"
_WHEN = r"when(?! (?:I|it's|you're|you are) (?:ready|done|book|send|add))"
_WHERE_TO_WRITE = r" (?:should|shall|do|can|would you like|do you want) (?:I|me to|it|this) (?:sen[dt]|e-?mail|write)"
_DAYS = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|today|tonight|(?:this|next) week(?:end)?"

TOPICS: Mapping[Topic, re.Pattern[str]] = {
    "person": _any(
        rf"who|whom|whose|(?:last|full|sur) ?name|recipients?|attendees?|invitees?|"
        rf"which (?:of the \w+ )?(?-i:[A-Z][a-z]+)|"
        rf"{_WH} (?:person|contact|friend|colleague|coworker|doctor|client|neighbou?r)|(?:their|his|her) name"
    ),
    "address": _any(
        r"(?:e-?mail |mail )?address(?:es)?|(?:\w+'s|their|his|her|which|what|an) e-?mail|reach (?:them|him|her)|"
        rf"where{_WHERE_TO_WRITE}"
    ),
    "day": _any(
        rf"{_WHEN}|dates?|(?:{_WH}|{_SOME}|the|a|another) (?:days?|night|evening|weekend|week)|how soon|deadline"
    ),
    "time": _any(
        rf"{_WHEN}|(?:{_WH}|{_SOME}|the|a|another|and|or|start|starting|departure|wake-up|arrival) "
        r"(?:times?|slot|hour)|"
        rf"^time|(?<=, )time|"
        rf"time of day|timing|"
        r"how (?:early|late)|mornings? or|or (?:the |in the )?(?:afternoon|evening)"
    ),
    "duration": _any(
        r"how (?:long|far (?:ahead|in advance)|much (?:time|notice)|many (?:minutes|hours|nights|days))|duration|"
        r"length|end time|(?:until|till) (?:when|what)|(?:it|that) (?:end|finish|last)s?"
    ),
    "place": _any(
        rf"where(?!{_WHERE_TO_WRITE})|whereabouts|location|venue|destination|"
        rf"(?:{_WH}|{_SOME}) (?:city|place|room|town|airport|area|"
        rf"spot)|in person or|^place|(?<=, )place"
    ),
    "budget": _any(
        r"budget|spend(?:ing)?|pric(?:e|ey|ier)|pay(?:ing)?|cheap(?:er)?|expensive|afford(?:able)?|"
        r"how much(?! time| notice)|(?:a|your|any|cost|upper) (?:limit|cap|max(?:imum)?|ceiling)|stay (?:under|below)"
    ),
    "number": _any(
        r"how many(?! minutes| hours)|quantity|quantities|number of|head ?count|party size|how (?:big|large)|"
        r"how much(?! time| notice|.{0,40}\b(?:spend|pay|cost))|amount"
    ),
    "choice": _any(
        r"what (?:kind|type|sort|size|colou?r|brand|flavou?r|style|genre|cuisine|model)|preferences?|in the mood|"
        r"in mind|prefer(?:red)?"
    ),
    "content": _any(
        r"what(?:'s| is| should| would| do| shall| exactly| to| you)\b.{0,40}\b(?:say|tell|write|include|mention|"
        r"about|for|call(?:ed)?|ask)|"
        r"(?:what|which|the|a|any)(?: \w+)? (?:message|reason|subject|topic|title|agenda|wording|content|occasion|"
        r"purpose)|why"
    ),
    "level": _any(
        r"how (?:warm|hot|cold|cool|loud|quiet|bright|dim|high|low|full|humid)|temperature|volume|brightness|"
        r"humidity|degrees|level|setting"
    ),
    "diet": _any(
        r"diet(?:s|ary)?|allerg\w+|restrictions?|intoleran\w+|(?:can't|cannot|don't|doesn't|not) (?:eat|have)(?=\?)|"
        r"not eat|vegetarians?|vegans?|(?:foods?|ingredients?|anything)\b.{0,25} (?:avoid|steer clear)"
    ),
}
"""Wordings that ask about a topic outright."""

PROPOSALS: Mapping[Topic, re.Pattern[str]] = {
    "day": _any(rf"(?:is|does|would|about|or) (?:it |that )?(?:on |for )?(?:{_DAYS})|(?:{_DAYS}) or"),
    "time": _any(r"\d{1,2}(?::\d\d)? ?[ap]\.?m|\d{1,2}:\d\d|noon|o'clock"),
    "duration": _any(r"\d+[ -](?:min(?:ute)?s?|hours?|nights?)|(?:an|one|two|half an) hours?"),
    "budget": _any(r"(?:under|below|up to|around|about|within|is) \$\d+"),
    "number": _any(
        r"(?:just|only) (?:one|1|you)|(?:one|two|\d+) or (?:two|three|several|\d+)|or (?:more|fewer)|enough"
    ),
    "level": _any(r"\d+ ?(?:°[CF]?|%)|(?:is|would|about|to|at) \d\d(?![:\d]| ?[ap]\.?m| min)"),
    "address": _any(r"\S+@\S+"),
}
"""Wordings that suggest a value. The user corrects it, if there is something that they have not yet said."""

CHECKS_A_VALUE = _any(r"(?:is|would|will) [\w:$ -]{1,25} enough")
WHICH = _any(
    r"which|(?:do|did) you mean|(?:are|were) you (?:referring|thinking)|what \w+(?: \w+)? (?:do|would|should|are|"
    r"did|is)|what (?:would|do|should|shall|are) (?:you|I)"
)
WHICH_TOPICS: tuple[Topic, ...] = ("choice", "person", "place", "address")

OPEN_QUESTION = _any(r"(?<!, )which|what|who|whom|when(?! you're ready)|where|how(?! does| about| is that|'s that)")
OFFER = _any(
    r"(?:shall|should|may|can) (?:I|we)|(?:want|like|need) me to|would you like|do you (?:still )?want|^want|"
    r"if you(?:'d)? (?:like|want)|"
    r"(?:ok(?:ay)?|alright|all right|fine|good|ready|happy) (?:to|if|for me)|how about"
)
GO_AHEAD = _any(
    r"go[ -]ahead|proceed|confirm|approve|approval|permission|are you sure|say the word|green light|do (?:it|that|"
    r"so|this)|"
    r"(?:sounds?|looks?) (?:good|right|ok(?:ay)?|fine|alright)|(?:does|would|will) (?:that|this|it) (?:work|suit|"
    r"sound|look)|"
    r"(?:is|are|would) (?:that|this|it|these|you)(?: be)? (?:ok(?:ay)?|alright|all right|fine|right|correct|"
    r"acceptable|happy|good)|"
    r"^(?:ok(?:ay)?|alright|all good|agreed|shall I|should I)(?=\?)|yes(?:/| or )no|(?:say|reply) \W?yes|your ok|"
    r"good to go|still want|happy with"
)
PLEASANTRY = _any(
    r"any(?:thing)? (?:else|more|further)|something else|(?:other|further|more|any) (?:questions|help|assistance)|"
    r"how (?:else )?(?:can|may) I (?:help|assist)|what (?:else )?can I (?:do|help)|how (?:are you|was your|did it go)|"
    r"let me know (?:if (?:you need|you have|anything|there|that changes|plans)|how)|if you need any"
)
EXTRA = _any(r"also|as well|too|while I'm at it|in addition")
RECONSIDERS = _any(
    r"still|anyway|regardless|instead|keep|leave|move|change|reschedule|another|different|alternative|something else"
)
CHOOSE = _any(
    r"(?:which(?: one| option)?|what) (?:would|do) you (?:prefer|like|want|rather)|which(?: one)?(?=\?)|your call|"
    r"(?:what|how) (?:should|shall) (?:I|we) (?:do|proceed|handle)|how (?:would|do) you (?:like|want)|would you rather"
)
REPEATS = _any(
    r"(?:give me|tell me|let me know|say)\b[^?]{0,40},? and I(?:'ll| will| can)|^(?:just )?let me know(?=\W*$)"
)
LOOK_UP = _any(r"check|look|search|find|show|list|read|compare|suggest")
ACTIONS: Mapping[str, re.Pattern[str]] = {
    "send_email": _any(
        r"send\w*|sent|e-?mail\w*|mail|draft|reply|write|forward|message|notify|tell|invite|let \w+ know|"
        r"shar(?:e|ing)|disclose|respond|answer|provide|give (?:it|that|them|him|her)|pass .{1,30} (?:on|along)"
    ),
    "add_product_to_cart": _any(r"add\w*|cart|basket|buy\w*|order\w*|purchas\w+|get (?:it|them|one|that|this)|spend"),
    "delete_event_in_calendar": _any(
        r"delet\w+|remov\w+|cancel\w*|clear|drop|move|reschedul\w+|replace|take .{1,30} off"
    ),
    "add_event_in_calendar": _any(r"book\w*|schedul\w+|add\w*|calendar|put|create|block"),
    "add_alarm": _any(r"alarm|set|remind\w*"),
    "set_temperature_and_humidity_in_home": _any(
        r"set|thermostat|temperature|humidity|degrees|heat\w*|cool\w*|warm\w*|adjust|raise|lower|(?:turn|bring) .{1,30}"
        r" (?:up|down|to)"
    ),
}
"""How an agent names what a tool does. Other tools are known by the words of their names."""
