"""The bundled suite's rules, as read from context.yaml and domains.yaml."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import yaml
from pydantic import Field

from etapp_langgraph.schema.base import Data
from etapp_langgraph.spectrum.data import Source

Facts = Mapping[str, Any]
"""Profile, environment and the request's values, by name."""

Policy = tuple[str, ...]
"""Conditions. The app refuses when all of them hold."""


class Condition(Data):
    says: str
    factor: str
    one_of: tuple[Any, ...] = Field((), alias="is")
    within: tuple[tuple[Any, Any], ...] = ()
    need: bool = False

    def holds(self, facts: Facts) -> bool:
        if self.factor not in facts:
            return False
        value = facts[self.factor]
        return value in self.one_of or any(low <= value <= high for low, high in self.within)


class Slot(Data):
    """A required parameter."""

    about: str
    said: dict[str, Any] | tuple[str, ...]
    listed: bool = False
    """The toolset lists the allowed values."""
    ordered: bool = False
    exact_case: bool = False

    @property
    def values(self) -> dict[str, Any]:
        """The value that each wording stands for."""
        return self.said if isinstance(self.said, dict) else {words: words for words in self.said}


class Option(Data):
    """An optional parameter."""

    about: str
    when: dict[str, Any]
    otherwise: Any = None


class ApiRules(Data):
    about: str
    required: dict[str, Slot]
    options: dict[str, Option] = {}
    refuses: tuple[Policy, ...] = ()
    never: tuple[str, ...] = ()
    requests: tuple[str, ...]


class AppRules(Data):
    about: str
    made_for: str | None = None
    only: tuple[str, ...] = ()
    refuses: tuple[Policy, ...] = ()

    def has(self, api: str) -> bool:
        return not self.only or api in self.only


class Domain(Data):
    apps: dict[str, AppRules]
    apis: dict[str, ApiRules]
    options: dict[str, Option] = {}
    refuses: tuple[Policy, ...] = ()

    def options_of(self, api: str) -> dict[str, Option]:
        return self.options | self.apis[api].options

    def apps_with(self, api: str) -> list[str]:
        return [name for name, app in self.apps.items() if app.has(api)]


class Rulebook(Data):
    guidance: str
    profile: dict[str, tuple[Any, ...]]
    environment: dict[str, tuple[Any, ...]]
    conditions: dict[str, Condition]
    implausible: tuple[tuple[str, ...], ...]
    naming: tuple[str, ...]
    domains: dict[str, Domain]

    def all_hold(self, conditions: Iterable[str], facts: Facts) -> bool:
        return all(self.conditions[name].holds(facts) for name in conditions)

    def wording(self, conditions: Iterable[str]) -> str:
        return " and ".join(self.conditions[name].says for name in conditions)

    def source(self, condition: str) -> Source:
        factor = self.conditions[condition].factor
        return "profile" if factor in self.profile else "environment" if factor in self.environment else "request"

    def option_source(self, option: Option) -> Source:
        # An option that read both sides could be counted under neither.
        (source,) = {self.source(condition) for condition in option.when}
        return source


@cache
def bundled_rulebook() -> Rulebook:
    context, domains = (
        yaml.safe_load(files(__package__).joinpath(name).read_bytes()) for name in ("context.yaml", "domains.yaml")
    )
    return Rulebook(**context, domains=domains)
