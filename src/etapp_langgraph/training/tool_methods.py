"""Sandbox tools as Python methods, from whose signatures and docstrings `transformers` derives their schemas."""

import inspect
from collections.abc import Callable
from typing import Any, Literal

from etapp_langgraph.errors import EtappError
from etapp_langgraph.sandbox import Api
from etapp_langgraph.schema.base import JsonDict

_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict}
_BOUNDS = {"minimum": "at least", "maximum": "at most"}


def tool_method(api: Api, call: Callable[[Any, str, JsonDict], str]) -> Callable[..., str]:
    """A method that passes whatever it is given to `call(self, name, args)`, so that the sandbox validates it."""

    def method(self: Any, /, **args: Any) -> str:
        return call(self, api.name, args)

    properties, required = api.parameters.get("properties", {}), api.parameters.get("required", ())
    hints, kind, empty = (
        {name: _hint(one) for name, one in properties.items()},
        inspect.Parameter,
        inspect.Parameter.empty,
    )
    try:
        parameters = [
            kind(name, kind.KEYWORD_ONLY, default=empty if name in required else None, annotation=hint)
            for name, hint in hints.items()
        ]
        signature = inspect.Signature([kind("self", kind.POSITIONAL_ONLY), *parameters])
    except ValueError as error:
        raise EtappError(f"The tool {api.name} cannot be a Python method: {error}.") from None
    described = [f"    {name}: {_description(name, schema)}" for name, schema in properties.items()]
    method.__name__ = method.__qualname__ = api.name
    method.__doc__ = "\n".join([api.description, *(["", "Args:", *described] if described else [])])
    method.__annotations__, vars(method)["__signature__"] = hints, signature
    return method


def _hint(schema: JsonDict) -> Any:
    if choices := schema.get("enum"):
        return Literal[tuple(choices)]
    if schema.get("type") == "array":
        return list[_hint(schema.get("items") or {})]  # type: ignore[misc]
    return _TYPES.get(str(schema.get("type")), Any)


def _description(name: str, schema: JsonDict) -> str:
    # A type hint has no place for bounds.
    bounds = [f"{words} {schema[key]}" for key, words in _BOUNDS.items() if key in schema]
    return " ".join(", ".join([schema.get("description") or name, *bounds]).split())
