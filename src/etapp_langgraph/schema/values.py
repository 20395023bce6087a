"""Validates the syntax of values, matchers and facts. They stay plain JSON, and `suites.values` evaluates them."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import date, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from etapp_langgraph.errors import did_you_mean
from etapp_langgraph.schema.base import JsonDict, format_time
from etapp_langgraph.schema.text import listed

# "$$" is a dollar sign, and so is the "$" of "$25". Braces allow any character in a key.
REFERENCE = re.compile(r"\$(?:\$|\{(?P<braced>[^{}]+)\}|(?P<bare>[a-z]\w*(?:\.\w+)*(?:[+-]\d+[mhd]\b)*))")
BUILT_IN_NAMES = ("persona", "profile", "preferences", "now", "today", "location", "item")

MATCHERS = ("equals", "one_of", "between", "at_least", "at_most", "contains", "overlaps", "not")
FACTS = ("one_of", "among", "at_least", "stance", "between")
STANCES = ("affirmed", "recommended")
_QUERY = ("where", "sort", "limit", "each")
# By operation: its other required keys, then its optional ones.
OPERATIONS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "rows": ((), _QUERY),
    "row": ((), _QUERY),
    "if": (("then", "else"), ()),
    "lookup": (("in",), ("else",)),
    "add": ((), ()),
    "subtract": ((), ()),
    "multiply": ((), ()),
    "min": ((), ()),
    "max": ((), ()),
    "pick": ((), ("except", "count")),
    "random": ((), ("step",)),
}


def escape(text: str) -> str:
    """Escape dollar signs, so that no part of the text is read as a reference."""
    return REFERENCE.sub(lambda found: found[0].replace("$", "$$"), text)


def references(data: Any) -> Iterator[str]:
    """Every reference in some JSON, keys included, without its "$"."""
    if isinstance(data, str):
        yield from filter(None, (found["braced"] or found["bare"] for found in REFERENCE.finditer(data)))
    elif isinstance(data, dict):
        yield from references([*data, *data.values()])
    elif isinstance(data, list | tuple):
        for item in data:
            yield from references(item)


def names_in(data: Any) -> set[str]:
    """The names that the references in some JSON start from."""
    return {re.split(r"[.+-]", reference, maxsplit=1)[0] for reference in references(data)}


def reached_names(values: Mapping[str, Any], data: Any) -> set[str]:
    """The names that some JSON refers to, directly or through named values."""
    reached: set[str] = set()
    waiting = names_in(data)
    while waiting:
        reached |= waiting
        waiting = names_in([values.get(name) for name in waiting]) - reached
    return reached


def _as_json(data: Any) -> Any:
    """Convert to plain JSON. YAML reads an unquoted date as a date object, which becomes text again here."""
    if isinstance(data, datetime):
        return format_time(data)
    if isinstance(data, date):
        return data.isoformat()
    if isinstance(data, dict):
        return {str(key): _as_json(item) for key, item in data.items()}
    if isinstance(data, list | tuple):
        return [_as_json(item) for item in data]
    return data


def _known_keys(data: JsonDict, known: Collection[str], what: str) -> None:
    for key in data:
        if key not in known:
            hint = did_you_mean(key, known) or f" Use {listed(known, 'or')}."
            raise ValueError(f"{key!r} is not {what}.{hint}")
    if not data:
        raise ValueError(f"An empty mapping tests nothing. Use {listed(known, 'or')}.")


def _two_ends(ends: Any) -> None:
    if not (isinstance(ends, str) and names_in(ends)) and not (isinstance(ends, list) and len(ends) == 2):
        raise ValueError(f"'between' takes two ends, such as [25, 35], or a reference to a range, not {ends!r}.")


def _matcher(matcher: Any) -> Any:
    if isinstance(matcher, dict):
        _known_keys(matcher, MATCHERS, "a matcher")
        if "between" in matcher:
            _two_ends(matcher["between"])
        if "contains" in matcher:
            _facts(matcher["contains"])
        if "not" in matcher:
            _matcher(matcher["not"])
    return matcher


def _facts(facts: Any) -> Any:
    if isinstance(facts, list):
        for fact in facts:
            _facts(fact)
    elif isinstance(facts, dict):
        _known_keys(facts, FACTS, "a kind of fact")
        if "between" in facts and len(facts) == 1:
            _two_ends(facts["between"])
        elif "one_of" not in facts or "between" in facts or len(facts) > 2:
            raise ValueError("A fact is 'between', or 'one_of' with at most one of 'among', 'at_least' and 'stance'.")
        elif facts.get("stance", STANCES[0]) not in STANCES:
            raise ValueError(f"'stance' is 'affirmed' or 'recommended', not {facts['stance']!r}.")
        elif type(facts.get("at_least", 1)) is not int or facts.get("at_least", 1) < 1:
            raise ValueError(f"'at_least' counts the facts of 'one_of', so it cannot be {facts['at_least']!r}.")
        else:
            _facts(facts["one_of"])
    elif facts is None or isinstance(facts, bool) or facts == "":
        raise ValueError(f"{facts!r} cannot be said. Write a word, a number or a time, in quotes if need be.")
    return facts


def _cues(cues: Any) -> Any:
    """A list of alternatives, each a phrase, a figure, or a list of parts that one sentence must hold together."""
    if cues is None:
        return None
    cues = cues if isinstance(cues, list) else [cues]
    for cue in cues:
        for part in cue if isinstance(cue, list) else [cue]:
            if isinstance(part, dict) and part.keys() != {"one_of"}:
                raise ValueError(f"These words take phrases, lists of phrases and 'one_of', not {part!r}.")
    return _facts(cues)


def _condition(condition: Any) -> Any:
    tests = condition if isinstance(condition, dict) else {condition: True} if isinstance(condition, str) else {}
    if not tests or not all(names_in(key) for key in tests):
        raise ValueError(
            f"A condition is a reference, or references with matchers such as "
            f"{{$profile.age: {{at_most: 17}}}}, not {condition!r}."
        )
    for matcher in tests.values():
        _matcher(matcher)
    return condition


def _definition(value: Any) -> Any:
    if isinstance(value, list):
        for item in value:
            _definition(item)
    elif isinstance(value, dict):
        name = next((key for key in value if key in OPERATIONS), None)
        if name is None:
            _known_keys(value, OPERATIONS, "an operation")
        else:
            _operation(name, value)
    return value


def _operation(name: str, operation: JsonDict) -> None:
    required, optional = OPERATIONS[name]
    _known_keys(operation, (name, *required, *optional), f"a key of {name!r}")
    for key in required:
        if key not in operation:
            raise ValueError(f"{name!r} needs {key!r}.")
    for key in ("where", "in"):
        if not isinstance(operation.get(key, {}), dict):
            raise ValueError(f"{key!r} takes a mapping, not {operation[key]!r}.")
    for matcher in operation.get("where", {}).values():
        _matcher(matcher)
    if name == "random":
        _two_ends(operation[name])
    for key in ("count", "step"):
        if type(amount := operation.get(key, 1)) not in ((int,) if key == "count" else (int, float)) or amount <= 0:
            raise ValueError(f"{key!r} is a number above zero, not {amount!r}.")
    if type(operation.get("limit", 1)) is not int or operation.get("limit", 1) < 1:
        raise ValueError(f"'limit' is a number of rows, not {operation['limit']!r}.")
    if not isinstance(operation.get("sort", ""), str):
        raise ValueError(f"'sort' is a field, with '-' in front to descend, not {operation['sort']!r}.")
    # The options of `pick` are plain data, so that one option can be a mapping of values that belong together.
    if name != "pick" or isinstance(operation[name], dict):
        (_condition if name == "if" else _definition)(operation[name])
    _definition([operation.get(key) for key in ("then", "else", "each")])


def _value_name(name: str) -> str:
    if name in BUILT_IN_NAMES:
        raise ValueError(f"${name} is built in, so a value of yours needs another name.")
    if not re.fullmatch(r"[a-z]\w*", name):
        raise ValueError(f"{name!r} cannot name a value: start with a small letter, then use letters, digits and _.")
    return name


Value = Annotated[Any, BeforeValidator(_as_json)]
"""A literal, a reference, or text, a list or a mapping with references inside."""
ValueName = Annotated[str, AfterValidator(_value_name)]
Definition = Annotated[Value, AfterValidator(_definition)]
"""A value or an operation."""
Matcher = Annotated[Value, AfterValidator(_matcher)]
Facts = Annotated[Value, AfterValidator(_facts)]
Condition = Annotated[Value, AfterValidator(_condition)]
Cues = Annotated[Value, AfterValidator(_cues)]
