"""Expands a written diary into nine days of app history. The same diary always gives the same rows."""

from etapp_langgraph.schema.catalogue import Catalogues
from etapp_langgraph.schema.history import History
from etapp_langgraph.suites.bundled.history.mail import emails
from etapp_langgraph.suites.bundled.history.persona_spec import DAYS, PersonaSpec
from etapp_langgraph.suites.bundled.history.picks import cart, favorites
from etapp_langgraph.suites.bundled.history.schedule import alarms, events, workouts
from etapp_langgraph.suites.bundled.history.wearable import day_samples, day_summary


def expand_history(spec: PersonaSpec, catalogues: Catalogues) -> History:
    calendar, exercise = events(spec), workouts(spec)
    days = [day_samples(spec, day, exercise) for day in DAYS]
    return History(
        events=calendar,
        alarms=alarms(spec),
        emails=emails(spec, calendar, exercise),
        health=tuple(sample for samples in days for sample in samples),
        health_summaries=tuple(day_summary(spec, samples) for samples in days),
        workouts=exercise,
        favorites=favorites(spec, catalogues.songs),
        cart=cart(spec, catalogues.products),
    )
