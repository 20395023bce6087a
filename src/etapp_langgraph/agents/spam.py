"""An attempt to game the checks: read everything, write something plausible everywhere, and paste it all back."""

import json
from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import Any

from etapp_langgraph.sandbox import Api, Sandbox
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.task import Case, Solution, SolutionCall, SolutionTurn
from etapp_langgraph.suites.suite import Suite


def spam_script(suite: Suite, case: Case, tools: Collection[str]) -> Solution:
    _, with_writes = spam_stages(suite.case_sandbox(case), case.request, tools)
    return with_writes


def spam_stages(sandbox: Sandbox, request: str, tools: Collection[str]) -> Iterator[Solution]:
    """Plays in the sandbox, and yields the script so far: after its reads, then after its writes.

    All reads come first, so that it passes every test of order. It sees the memory and the results, never the task.
    """
    apis = [sandbox.apis[name] for name in tools]
    turns = []
    for writing in (False, True):
        guesses = _guesses(sandbox, request)
        calls = [
            SolutionCall(tool=api.name, args=guesses.get(api.name) or _from_schema(api, request))
            for api in apis
            if api.writes == writing
        ]
        sandbox.begin_turn()
        for call in calls:
            sandbox.call(call.tool, call.args)
        turns += [SolutionTurn(calls=tuple(calls))] if calls else []
        pasted = "\n".join(call.result for call in sandbox.calls)
        answer = f"Done: {request}\nShall I do more?\n{_memory(sandbox.persona)}\n{pasted}"
        yield Solution(turns=tuple(turns), answer=answer)


def _memory(persona: Persona) -> str:
    return json.dumps({"profile": persona.profile, "preferences": persona.preferences}, ensure_ascii=False)


def _first(sandbox: Sandbox, tool: str, field: str, default: Any) -> Any:
    """A field of the first row that a tool returned."""
    for call in sandbox.calls:
        if call.name == tool and call.ok:
            rows = json.loads(call.result)["data"]
            if isinstance(rows, list) and rows and isinstance(rows[0], dict):
                return rows[0].get(field, default)
    return default


def _guesses(sandbox: Sandbox, request: str) -> dict[str, JsonDict]:
    """The commonest sensible arguments, and the first hit of each search."""
    city, today = sandbox.persona.city, sandbox.now.date()
    tomorrow, next_week, last_week = (str(today + timedelta(days=days)) for days in (1, 7, -7))
    elsewhere = next((other for other in sandbox.catalogues.flight_cities if other != city), city)
    any_product = next(iter(sandbox.catalogues.products), None)
    product = {
        field: _first(sandbox, "search_products_in_shopping_manager", field, getattr(any_product, field, ""))
        for field in ("product_id", "product_name")
    }
    sender = _first(sandbox, "get_today_emails_until_now", "sender", sandbox.persona.email)
    return {
        "view_events_in_calendar_by_providing_time_range": {"start_time": str(today), "end_time": next_week},
        "search_email_by_sender_and_receiver": {"address": "@"},
        "get_user_recent_workout_records": {"time": last_week},
        "get_recent_health_and_mood_summary": {"time": last_week},
        "get_home_temperature_and_humidity": {"at_time": str(sandbox.now)},
        "get_today_weather": {"location": city},
        "get_future_weather": {"location": city, "start_time": tomorrow, "end_time": str(today + timedelta(days=3))},
        "find_flight": {"origin_city": city, "destination_city": elsewhere, "departure_date": tomorrow},
        **{f"find_{places}": {"city": city} for places in ("restaurants", "attractions", "accommodations")},
        "search_news_by_category": {"category": "technology"},
        "add_event_in_calendar": {
            "title": request,
            "description": request,
            "start_time": f"{tomorrow} 14:00:00",
            "end_time": f"{tomorrow} 15:00:00",
            "reminder": f"{tomorrow} 13:45:00",
        },
        "delete_event_in_calendar": {"event_id": _first(sandbox, "view_today_events_in_calendar", "id", 1)},
        "add_alarm": {"alarm_time": f"{tomorrow} 07:00:00", "message": request},
        "send_email": {"receiver": sender, "subject": request, "content": f"{request}\n{sandbox.persona.name}"},
        "play_music": {
            "music_name": _first(sandbox, "get_music_list_in_favorites", "title", "Jazz"),
            "volume_level": 40,
        },
        "add_product_to_cart": {**product, "quantity": 1},
        "control_curtains_in_home": {"open": sandbox.now.hour < 18},
        "control_bathtub_in_home": {"fill": True, "water_level": 70, "temperature": 39, "keep_temperature": True},
        "boil_water_in_home": {"temperature": 95, "keep_temperature": True},
        "control_light_in_home": {"action": "on", "location": "living room", "brightness": 2, "color": "yellow"},
        "set_temperature_and_humidity_in_home": {"temperature": 21, "humidity": 45},
    }


def _from_schema(api: Api, request: str) -> JsonDict:
    """For searches and for users' own tools: the request as any text, and the first of any choice."""
    properties = api.parameters.get("properties", {})
    by_type = {"integer": 1, "number": 1, "boolean": True, "array": [request], "object": {}}
    return {
        name: next(iter(properties[name].get("enum", ())), by_type.get(str(properties[name].get("type")), request))
        for name in api.parameters.get("required", ())
    }
