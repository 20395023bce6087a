"""Toolsets, cases and suites, whichever source they come from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

from etapp_langgraph.schema.base import Data, JsonDict

Split = Literal["profile", "environment", "both"]
SPLITS: tuple[Split, ...] = get_args(Split)

Side = Literal["profile", "environment"]
SIDES: tuple[Side, ...] = get_args(Side)

Source = Literal["request", "profile", "environment"]
"""Where a parameter's value comes from. Those from the request are required, and the others optional."""

ValueType = Literal["string", "integer", "number", "boolean", "array", "object"]


def sides_of(split: Split) -> tuple[Side, ...]:
    return SIDES if split == "both" else (split,)


class AppParameter(Data):
    name: str
    type: ValueType
    description: str
    source: Source
    item_type: ValueType = "string"
    """For a list."""
    choices: tuple[Any, ...] = ()
    """Every allowed value, where the toolset lists them apart from its prose."""
    ordered: bool = False
    """The order of the list carries meaning, as with the stops of a route."""
    exact_case: bool = False
    """Letter case carries meaning, as with a password."""


class AppApi(Data):
    name: str
    description: str
    parameters: tuple[AppParameter, ...]


class App(Data):
    name: str
    domain: str
    description: str
    policies: tuple[str, ...] = ()
    apis: tuple[AppApi, ...]


class Toolset(Data):
    apps: tuple[App, ...]
    guidance: str = ""
    """The suite's rules for choosing among apps, which every agent is shown."""

    @property
    def domains(self) -> dict[str, tuple[App, ...]]:
        names = dict.fromkeys(app.domain for app in self.apps)
        return {name: tuple(app for app in self.apps if app.domain == name) for name in names}

    def api(self, app: str, api: str) -> AppApi | None:
        return next((each for owner in self.apps if owner.name == app for each in owner.apis if each.name == api), None)


class AppCall(Data):
    app: str
    api: str
    params: JsonDict = {}


class SpectrumCase(Data):
    id: str
    split: Split
    cluster: str
    """Cases that share it are not independent."""
    domain: str
    instruction: str
    profile: JsonDict = {}
    environment: JsonDict = {}
    gold: AppCall | None
    """None where a policy forbids the request."""
    reasons: dict[str, str] = {}
    """The rule behind the gold answer: under "app" for the app or the refusal, and under each optional parameter."""
    twin: str | None = None
    """A case that differs in one factor and has another answer."""
    conflict: bool = False
    """Profile and environment point to different apps."""


class Fault(Data):
    """One kind of irregularity in a suite's files."""

    what: str
    handling: str
    places: tuple[str, ...]
    """A case id or a place in a toolset, for each occurrence."""


@dataclass(frozen=True, eq=False, repr=False)
class SpectrumSuite:
    """ToolSpectrum cases, with the toolset of each split and the faults found in their files."""

    name: str
    version: str
    source: str | None
    toolsets: Mapping[Split, Toolset]
    cases: tuple[SpectrumCase, ...]
    faults: tuple[Fault, ...] = ()

    def __repr__(self) -> str:
        return f"<SpectrumSuite {self.name} {self.version}: {len(self.cases)} cases>"

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for record in (*self.toolsets.values(), *self.cases):
            digest.update(record.model_dump_json().encode())
        return digest.hexdigest()[:16]

    def case_fingerprint(self, case: SpectrumCase) -> str:
        """Changes with the case and the toolsets, but not with other cases."""
        return hashlib.sha256(f"{self._toolsets_digest} {case.model_dump_json()}".encode()).hexdigest()[:16]

    @cached_property
    def _toolsets_digest(self) -> str:
        return hashlib.sha256("".join(each.model_dump_json() for each in self.toolsets.values()).encode()).hexdigest()

    @cached_property
    def full_toolset(self) -> Toolset:
        """Every app, API and parameter of any split: what an agent compiled once for all splits is given."""
        toolsets = [self.toolsets[split] for split in reversed(SPLITS) if split in self.toolsets]
        apps: dict[str, App] = {}
        for app in (app for toolset in toolsets for app in toolset.apps):
            apps[app.name] = _merged(apps[app.name], app) if app.name in apps else app
        return Toolset(apps=tuple(apps.values()), guidance=toolsets[0].guidance)


def _merged(app: App, other: App) -> App:
    apis = {api.name: api for api in app.apis}
    for api in other.apis:
        known = apis.setdefault(api.name, api)
        names = {parameter.name for parameter in known.parameters}
        added = tuple(parameter for parameter in api.parameters if parameter.name not in names)
        apis[api.name] = known.model_copy(update={"parameters": known.parameters + added})
    return app.model_copy(update={"apis": tuple(apis.values())})
