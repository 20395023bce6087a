"""A toolset as functions that a model can call: a unique name and a JSON schema for each API of each app."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.json_schema import object_schema
from etapp_langgraph.spectrum.data import App, AppApi, AppParameter, Toolset
from etapp_langgraph.spectrum.matching import fold_name

DECLINE = "decline"
SEPARATOR = "__"
MAX_NAME_LENGTH = 64


def function_schema(name: str, description: str, properties: JsonDict, required: Collection[str]) -> JsonDict:
    parameters = object_schema(properties, required)
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


DECLINE_SCHEMA = function_schema(
    DECLINE,
    "Decline the request, because an app's policy forbids it for this user in this situation.",
    {"reason": {"type": "string", "description": "Which policy forbids it."}},
    ["reason"],
)


@dataclass(frozen=True)
class Function:
    name: str
    app: App
    api: AppApi

    @cached_property
    def schema(self) -> JsonDict:
        """It carries its app's description and policies, as native function calling has no other place for them."""
        policy = f" Policy: {' '.join(self.app.policies)}" if self.app.policies else ""
        return function_schema(
            self.name,
            f"{self.api.description} App: {self.app.name} ({self.app.domain}). {self.app.description}{policy}",
            {parameter.name: _property(parameter) for parameter in self.api.parameters},
            [parameter.name for parameter in self.api.parameters if parameter.source == "request"],
        )


class Toolbox:
    """The functions of one toolset, and the way back from what a model wrote to an app and an API."""

    def __init__(self, toolset: Toolset) -> None:
        self.toolset = toolset
        pairs = [(app, api) for app in toolset.apps for api in app.apis]
        uses = Counter(_joined(app.name, api.name).casefold() for app, api in pairs)
        self.functions: dict[str, Function] = {}
        for app, api in pairs:
            name = _joined(app.name, api.name)
            if uses[name.casefold()] > 1 or len(name) > MAX_NAME_LENGTH:
                digest = hashlib.sha256(f"{app.name}\n{api.name}".encode(errors="replace")).hexdigest()[:8]
                name = f"{name[: MAX_NAME_LENGTH - 9]}_{digest}"
            self.functions[name] = Function(name, app, api)
        self._exact = {(each.app.name, each.api.name): name for name, each in self.functions.items()}
        self._folded = {(fold_name(app), fold_name(api)): name for (app, api), name in self._exact.items()}

    def narrowed(self, names: Collection[str]) -> list[Function]:
        return [function for name, function in self.functions.items() if name in names]

    def name_for(self, app: str, api: str) -> str:
        """The function name for an app and an API. An unknown pair gets a name that matches no function."""
        known = self._exact.get((app, api)) or self._folded.get((fold_name(app), fold_name(api)))
        return known or f"{app.replace(SEPARATOR, '_')}{SEPARATOR}{api}"

    def find(self, name: str) -> Function | None:
        return self.functions.get(name) or self.functions.get(self.name_for(*self._split(name)))

    def names_in(self, name: str) -> tuple[str, str]:
        """The app and the API that a function name stands for; as written, where the toolset lacks them."""
        if function := self.find(name):
            return function.app.name, function.api.name
        app, api = self._split(name)
        return next((each.name for each in self.toolset.apps if fold_name(each.name) == fold_name(app)), app), api

    @staticmethod
    def _split(name: str) -> tuple[str, str]:
        app, _, api = name.partition(SEPARATOR)
        return app, api


def _joined(app: str, api: str) -> str:
    # Providers accept only these characters, and some want a letter first.
    words = [re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_") for text in (app, api)]
    name = SEPARATOR.join(words)
    return name if name[0].isalpha() else f"app{name}"


def _property(parameter: AppParameter) -> JsonDict:
    schema: JsonDict = {"type": parameter.type, "description": parameter.description}
    if parameter.choices:
        schema["enum"] = list(parameter.choices)
    if parameter.type == "array":
        schema["items"] = {"type": parameter.item_type}
    return schema
