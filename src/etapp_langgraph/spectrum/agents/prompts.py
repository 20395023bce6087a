"""What a model is told. Text that is the same for every case comes first, so that providers' prompt caches hit."""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.spectrum.data import AppCall, AppParameter, Toolset
from etapp_langgraph.spectrum.toolbox import Function

TASK = (
    "You act for one user. Carry out their request with exactly one call to one API of one app. Several apps may be "
    "able to do it: choose the one that best suits the user's profile and environment. Take required parameters from "
    "the request, and optional ones from the profile and the environment. If an app's policy forbids the request, "
    "decline. You cannot ask questions."
)
ROUTING_TASK = "Decide which domain of apps can carry out the user's request."
APPS_LEFT_OUT = "[The descriptions of the offered tools were sent here. They are left out of this record.]"

# The examples' apps are in no suite, so that no example can give an answer away.
EXAMPLE_APPS = (
    "Examples, with apps that you do not have. Bloomcart is a cheap florist, and Rosevault a luxury one that refuses "
    "to deliver in a gale. Both have send_flowers(recipient), with the optional card_size (normal or large, by "
    "eyesight) and water_pack (true in hot weather)."
)
EXAMPLES: tuple[tuple[str, str, AppCall | None], ...] = (
    (
        'Profile: {"income": "low", "sight": "poor"}\nEnvironment: {"weather": "mild"}\nRequest: Get Ada flowers.',
        "A low income points to Bloomcart. Poor sight calls for a large card, and it is not hot.",
        AppCall(
            app="Bloomcart", api="send_flowers", params={"recipient": "Ada", "card_size": "large", "water_pack": False}
        ),
    ),
    (
        'Profile: {"income": "high", "sight": "fine"}\nEnvironment: {"weather": "hot"}\nRequest: Send Jon a bouquet.',
        "A high income points to Rosevault, whose policy allows it. The heat calls for a water pack.",
        AppCall(
            app="Rosevault", api="send_flowers", params={"recipient": "Jon", "card_size": "normal", "water_pack": True}
        ),
    ),
    (
        'Profile: {"income": "high"}\nEnvironment: {"weather": "gale"}\nRequest: Have Rosevault take Mia some tulips.',
        "Rosevault refuses to deliver in a gale.",
        None,
    ),
)


def joined(parts: Iterable[str]) -> str:
    return "\n\n".join(part for part in parts if part)


def describe_context(profile: JsonDict, environment: JsonDict) -> str:
    shown = {"Profile": profile, "Environment": environment}
    return "\n".join(f"{name}: {json.dumps(facts, ensure_ascii=False)}" for name, facts in shown.items() if facts)


def describe_case(request: str, profile: JsonDict, environment: JsonDict) -> str:
    return f"{describe_context(profile, environment)}\nRequest: {request}".lstrip()


def describe_domains(toolset: Toolset) -> str:
    lines = ["Domains:"]
    for domain, apps in toolset.domains.items():
        abilities = {api.name: api.description for app in apps for api in app.apis}
        lines.append(f"- {domain} ({', '.join(app.name for app in apps)}): {' '.join(abilities.values())}")
    return "\n".join(lines)


def describe_apps(functions: Sequence[Function]) -> str:
    blocks = []
    for app, group in groupby(functions, key=lambda function: function.app):
        lines = [f"App: {app.name} ({app.domain}). {app.description}", *(f"Policy: {text}" for text in app.policies)]
        for function in group:
            lines.append(f"API: {function.api.name}. {function.api.description}")
            lines += map(_describe_parameter, function.api.parameters)
        blocks.append("\n".join(lines))
    return joined(blocks)


def _describe_parameter(parameter: AppParameter) -> str:
    need = "required" if parameter.source == "request" else "optional"
    unmentioned = any(json.dumps(choice) not in parameter.description for choice in parameter.choices)
    choices = f" One of {json.dumps(parameter.choices)}." if unmentioned else ""
    return f"- {parameter.name} ({parameter.type}, {need}): {parameter.description}{choices}"
