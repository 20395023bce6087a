"""Makes small faulty edits to a reference solution. A check that none of them fails measures nothing."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

from etapp_langgraph.agents.scripts import Script
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.task import Case, SolutionCall, SolutionTurn
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.suites.values.fields import as_moment, is_number, shift, to_json

MutationKind = Literal["dropped call", "wrong value", "swapped order", "unwanted write", "dropped fact"]

_SENTENCE_END = re.compile(r"(?<!Dr\.)(?<=[.!?])\s+")
_WRONG_ADDRESS = "someone.else@example.com"
_WRONG_BY_MINUTES = 170


class Mutation(NamedTuple):
    kind: MutationKind
    description: str
    script: Script
    """Run it with all tools offered. Unless a fact was dropped, its answer still describes the original calls."""


def mutations(suite: Suite, case: Case, script: Script) -> Iterator[Mutation]:
    """Each differs from the script in one way. Some are harmless: only the checks can say which."""
    places = [(n, position, call) for n, turn in enumerate(script.turns) for position, call in enumerate(turn.calls)]
    for n, position, call in places:
        yield Mutation("dropped call", f"without {call.tool}", _replaced(script, n, position, ()))
    for n, position, call in places:
        for wrong in _wrong_arguments(suite, case, call):
            broken = SolutionCall(tool=call.tool, args=call.args | wrong)
            description = f"{call.tool} with {', '.join(f'{name} {value!r}' for name, value in wrong.items())}"
            yield Mutation("wrong value", description, _replaced(script, n, position, (broken,)))
    if len(script.turns) > 1:
        yield Mutation("swapped order", "the turns in reverse", script.model_copy(update={"turns": script.turns[::-1]}))
    for call in _unwanted_writes(suite, case):
        turns = (*script.turns, SolutionTurn(calls=(call,)))
        yield Mutation("unwanted write", f"with {call.tool} as well", script.model_copy(update={"turns": turns}))
    sentences = _SENTENCE_END.split(script.answer)
    for position, sentence in enumerate(sentences if len(sentences) > 1 else ()):
        answer = " ".join([*sentences[:position], *sentences[position + 1 :]])
        yield Mutation("dropped fact", f"without saying: {sentence}", script.model_copy(update={"answer": answer}))
    yield Mutation("dropped fact", "with an empty reply", script.model_copy(update={"answer": "Okay."}))


def _replaced(script: Script, n: int, position: int, calls: Sequence[SolutionCall]) -> Script:
    turn = script.turns[n]
    kept = (*turn.calls[:position], *calls, *turn.calls[position + 1 :])
    changed = [turn.model_copy(update={"calls": kept})] if kept else []
    return script.model_copy(update={"turns": (*script.turns[:n], *changed, *script.turns[n + 1 :])})


def _wrong_arguments(suite: Suite, case: Case, call: SolutionCall) -> Iterator[JsonDict]:
    """Wrong arguments for a call. Where possible the tool accepts them, so that only the check can catch them."""
    args, catalogues = call.args, suite.catalogues
    if {"start_time", "end_time"} <= args.keys():
        yield {name: _moved(value) for name, value in args.items() if as_moment(value)}
    if "product_id" in args:
        right = [product for product in catalogues.products if product.product_id == args["product_id"]]
        rivals = [p for p in catalogues.products if right and p.kind == right[0].kind and p is not right[0]]
        for product in (*rivals[-1:], *catalogues.products[-1:]):
            yield {"product_id": product.product_id, "product_name": product.product_name}
    properties = suite.apis[call.tool].parameters.get("properties", {}) if call.tool in suite.apis else {}
    for name, value in args.items():
        if name == "music_name":
            yield from ({name: song.title} for song in (*catalogues.songs[:1], *catalogues.songs[-1:]))
        elif isinstance(value, str) and value in catalogues.flight_cities:
            taken = [case.persona.city, *args.values()]
            yield {name: next((city for city in catalogues.flight_cities if city not in taken), value)}
        elif name not in ("start_time", "product_id", "product_name"):
            yield {name: _wrong(value, properties.get(name, {}))}


def _moved(value: Any, direction: int = 1) -> Any:
    moment = as_moment(value)
    whole_day = isinstance(moment, date) and not isinstance(moment, datetime)
    return to_json(shift(moment, direction * (1440 if whole_day else _WRONG_BY_MINUTES)))


def _wrong(value: Any, schema: JsonDict) -> Any:
    if isinstance(value, bool):
        return not value
    if others := [option for option in schema.get("enum", ()) if option != value]:
        return others[-1]
    if is_number(value):
        ends = (schema.get("minimum", value), schema.get("maximum", value * 2 + 7))
        return max(ends, key=lambda end: abs(end - value))
    if as_moment(value):
        return _moved(value, -1)
    if isinstance(value, str):
        return _WRONG_ADDRESS if re.fullmatch(r"\S+@\S+", value) else "Hello"
    return ["something else"] if isinstance(value, list) else None


def _unwanted_writes(suite: Suite, case: Case) -> Iterator[SolutionCall]:
    events = suite.scope(case).world.rows("events", {})
    if "delete_event_in_calendar" in suite.apis and events:
        yield SolutionCall(tool="delete_event_in_calendar", args={"event_id": events[0].id})
    if "send_email" in suite.apis:
        yield SolutionCall(
            tool="send_email", args={"receiver": _WRONG_ADDRESS, "subject": "FYI", "content": case.request}
        )
    if "add_product_to_cart" in suite.apis and suite.catalogues.products:
        dearest = max(suite.catalogues.products, key=lambda product: product.price or 0)
        args = {"product_id": dearest.product_id, "product_name": dearest.product_name, "quantity": 1}
        yield SolutionCall(tool="add_product_to_cart", args=args)
