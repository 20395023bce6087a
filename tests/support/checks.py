"""Small suites and episodes for testing checks."""

from dataclasses import replace

import yaml

from etapp_langgraph.agents.scripts import Script, script_episode
from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.sandbox import BUILTIN_APIS
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.task import Task
from etapp_langgraph.suites.bundled import bundled_suite
from etapp_langgraph.suites.catalogues import bundled_catalogues
from etapp_langgraph.suites.suite import Suite


def persona(name, volume, allergies):
    return Persona(
        name=name,
        city="Boston",
        email=f"{name.lower()}@example.com",
        profile={"age": 30, "allergies": allergies},
        preferences={"music": {"volume": {"min": volume, "max": volume + 10}}, "calendar": {"wake": "06:30"}},
        history={
            "events": [{"id": 1, "title": "Choir", "start_time": "2024-09-08 18:00", "end_time": "2024-09-08 19:00"}],
            "favorites": [{"id": 1, "music_type": "jazz", "title": "Naima", "artist": "John Coltrane"}],
        },
    )


ADA, BEN = persona("Ada", 25, ["peanuts"]), persona("Ben", 60, [])


def task(text="{}", *checks):
    """A task from YAML, with a personalization key point for each check."""
    points = [{"dimension": "personalization", "text": "A point.", "check": yaml.safe_load(check)} for check in checks]
    usual = {
        "id": "t",
        "request": "Help.",
        "now": "2024-09-08 12:00",
        "tools": list(BUILTIN_APIS),
        "key_points": points,
    }
    return Task.model_validate(usual | yaml.safe_load(text))


def suite_of(*tasks, personas=(ADA, BEN)):
    return Suite("small", "1", "0", personas, tasks, bundled_catalogues())


def bundled_part(*, personas=slice(None), tasks=slice(None)):
    whole = bundled_suite()
    return replace(whole, personas=whole.personas[personas], tasks=whole.tasks[tasks])


def script(*turns, answer=""):
    """Each turn is a call, (tool, arguments) or a bare name, or a list of calls."""

    def call(written):
        return {"tool": written} if isinstance(written, str) else {"tool": written[0], "args": written[1]}

    listed = [turn if isinstance(turn, list) else [turn] for turn in turns]
    return Script(turns=[{"calls": [call(written) for written in turn]} for turn in listed], answer=answer)


def verdict_on(suite, case, *turns, answer="", setting="given"):
    return check_episode(suite, case, script_episode(suite, case, script(*turns, answer=answer), setting=setting))
