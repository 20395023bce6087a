"""A persona's mailbox: the diary's letters, a morning newsletter, and a note from the watch after each workout."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.dates import WEEKDAYS
from etapp_langgraph.schema.history import Email, Event, Workout
from etapp_langgraph.suites.bundled.history.persona_spec import DAYS, Letter, PersonaSpec, moment

_FIRST_UNREAD_DAY = 6
_NEWSLETTER_ISSUES = (
    ("Sunday long read: {}", "One reader's thirty years with {}, and what changed along the way."),
    ("Holiday edition: {}", "A short issue for the long weekend, with our five most-read pieces on {}."),
    ("Your questions on {}", "We put a dozen of your questions about {} to people who would know."),
    ("From the archive: {}", "What was being written about {} fifty years ago, and how it has aged."),
    ("Three books on {}", "One for beginners, one for experts, and one on {} to argue with."),
    ("Myths about {}", "Four things that everybody knows about {}, none of them true."),
    ("Weekend pictures: {}", "Readers' photographs on the theme of {}."),
    ("Sunday interview: {}", "A conversation about {}, patience, and starting late."),
    ("A quiz on {}", "Ten questions on {}. The answers are at the foot of the page."),
)


def emails(spec: PersonaSpec, events: Sequence[Event], workouts: Sequence[Workout]) -> tuple[Email, ...]:
    drafts = [
        *(_letter(spec, letter, events) for letter in spec.diary.mail),
        *_newsletters(spec),
        *(_workout_note(workout) for workout in workouts),
    ]
    drafts.sort(key=lambda draft: draft["timestamp"])
    received = {"receiver": spec.email, "status": "Received"}
    return tuple(Email(id=number, **received | draft) for number, draft in enumerate(drafts, start=1))


def _letter(spec: PersonaSpec, letter: Letter, events: Sequence[Event]) -> JsonDict:
    sent, text = moment(letter.day, letter.at), letter.text
    if letter.event:
        starts = [event.start_time for event in events if event.title == letter.event and event.start_time > sent]
        if not starts:
            raise ValueError(f"{spec.name} has no event {letter.event!r} after the mail {letter.subject!r}")
        text = text.format(when=_spoken(starts[0]))
    habits = spec.preferences.email
    contact = getattr(habits.contacts, str(letter.sender or letter.to))
    draft = {"subject": letter.subject, "timestamp": sent}
    if letter.sender:
        return draft | {"sender": contact.email, "content": f"{text}\n{contact.name}"}
    content = f"{text}\n{habits.sign_off}"
    return draft | {"sender": spec.email, "receiver": contact.email, "content": content, "status": "Sent"}


def _newsletters(spec: PersonaSpec) -> Iterator[JsonDict]:
    topics = spec.preferences.web_browsing.topics
    for day, (subject, content) in zip(DAYS, _NEWSLETTER_ISSUES, strict=True):
        topic = topics[day % len(topics)]
        yield {
            "sender": "letters@dailycurio.example.org",
            "subject": subject.format(topic),
            "content": content.format(topic),
            "timestamp": moment(day, "04:00"),
            "read_status": "Unread" if day >= _FIRST_UNREAD_DAY else "Read",
        }


def _workout_note(workout: Workout) -> JsonDict:
    return {
        "sender": "no-reply@wristwise.example.org",
        "subject": f"Workout saved: {workout.activity_type}",
        "content": f"Your {workout.duration_minutes} minutes of {workout.activity_type} are in your health app.",
        "timestamp": workout.end_time + timedelta(minutes=5),
    }


def _spoken(start: datetime) -> str:
    return f"on {WEEKDAYS[start.weekday()]}, September {start.day} at {start:%H:%M}"
