"""The toolset that a model is shown, worded from the same rules that give the gold calls."""

import json
from collections.abc import Collection, Iterable
from typing import Any

from etapp_langgraph.spectrum.bundled.rulebook import AppRules, Domain, Option, Rulebook, Slot
from etapp_langgraph.spectrum.data import App, AppApi, AppParameter, Source, Split, Toolset, ValueType, sides_of


def build_toolset(book: Rulebook, split: Split) -> Toolset:
    """Every app, with the optional parameters and policies that the split's cases give the facts for."""
    sources: set[Source] = {"request", *sides_of(split)}
    apps = (
        App(
            name=name,
            domain=domain_name,
            description=f"{app.about} {_purpose(book, app)}",
            policies=_policies(book, domain, app, sources),
            apis=tuple(_api(book, domain, api, sources) for api in domain.apis if app.has(api)),
        )
        for domain_name, domain in book.domains.items()
        # By name, so that an app's place in the list says nothing about its role.
        for name, app in sorted(domain.apps.items())
    )
    return Toolset(apps=tuple(apps), guidance=book.guidance)


def _purpose(book: Rulebook, app: AppRules) -> str:
    return f"Made for when {book.wording([app.made_for])}." if app.made_for else "General-purpose."


def _policies(book: Rulebook, domain: Domain, app: AppRules, sources: Collection[Source]) -> tuple[str, ...]:
    scoped = [("every request", policy) for policy in (*domain.refuses, *app.refuses)]
    scoped += [(name, policy) for name, api in domain.apis.items() if app.has(name) for policy in api.refuses]
    return tuple(
        f"Refuses {scope} when {book.wording(policy)}."
        for scope, policy in scoped
        if all(book.source(condition) in sources for condition in policy)
    )


def _api(book: Rulebook, domain: Domain, name: str, sources: Collection[Source]) -> AppApi:
    required = [_required(key, slot) for key, slot in domain.apis[name].required.items()]
    optional = [_optional(book, key, option) for key, option in domain.options_of(name).items()]
    parameters = tuple(parameter for parameter in required + optional if parameter.source in sources)
    return AppApi(name=name, description=domain.apis[name].about, parameters=parameters)


def _required(name: str, slot: Slot) -> AppParameter:
    return AppParameter(
        name=name,
        type=_type_of(slot.values.values()),
        description=slot.about,
        source="request",
        choices=tuple(slot.values.values()) if slot.listed else (),
        ordered=slot.ordered,
        exact_case=slot.exact_case,
    )


def _optional(book: Rulebook, name: str, option: Option) -> AppParameter:
    clauses = [f"{json.dumps(value)} if {book.wording([condition])}" for condition, value in option.when.items()]
    otherwise = "leave it out" if option.otherwise is None else json.dumps(option.otherwise)
    values = [value for value in (*option.when.values(), option.otherwise) if value is not None]
    kind = _type_of(values)
    return AppParameter(
        name=name,
        type=kind,
        description=f"{option.about} Use {'; '.join(clauses)}; otherwise {otherwise}.",
        source=book.option_source(option),
        choices=() if kind == "boolean" else tuple(sorted(values)),
    )


def _type_of(values: Iterable[Any]) -> ValueType:
    kinds = {type(value) for value in values}
    names: dict[type, ValueType] = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array"}
    (kind,) = {float} if kinds == {int, float} else kinds
    return names[kind]
