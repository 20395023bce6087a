"""Finds the tables that a suite adds to the built-in ones."""

import inspect
import linecache
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from etapp_langgraph.sandbox import BUILTIN_APIS, Api
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.task import Task
from etapp_langgraph.suites.values.known_tables import CATALOGUE_TABLES, CHANGED_FIELDS, HISTORY_TABLES

_TABLE_CALL = re.compile(r"""\.table\(\s*["']([^"']+)["']""")
_COMPUTED_CALL = re.compile(r"""\.table\((?!\s*["'][^"']+["']\s*\))""")


def declared_tables(task: Task, personas: Sequence[Persona]) -> dict[str, set[str]]:
    """The fields of each table that a persona has, or that the task's set-up adds a row to."""
    tables: dict[str, set[str]] = defaultdict(set)
    for persona in personas:
        for table, rows in persona.history.tables.items():
            tables[table].update(*rows)
    steps = [*task.setup, *(step for conversation in task.conversations for step in conversation.setup)]
    for step in sorted(steps, key=lambda step: not step.add):
        if step.table in tables or (step.add and step.table not in {*HISTORY_TABLES, *CATALOGUE_TABLES}):
            tables[step.table].update(step.row)
    return dict(tables)


def tables_in_code(apis: Mapping[str, Api]) -> list[str]:
    """The tables that the files of the suite's own tools open by name."""
    return sorted({table for code in _code(apis) for table in _TABLE_CALL.findall(code)})


def is_named_in_code(table: str, apis: Mapping[str, Api]) -> bool:
    """Whether the name stands in quotes in those files, as it does for a table that a tool starts by itself."""
    return any(f'"{table}"' in code or f"'{table}'" in code for code in _code(apis))


def may_write_any_table(apis: Mapping[str, Api]) -> bool:
    """Whether a writing tool computes a table's name, or opens its tables in another file."""
    own = {name: api for name, api in apis.items() if api.writes and api is not BUILTIN_APIS.get(name)}
    codes = ("".join(_code({name: api})) for name, api in own.items())
    return any(_COMPUTED_CALL.search(code) or not _TABLE_CALL.search(code) for code in codes)


def unconfirmed_tables(task: Task, personas: Sequence[Persona], apis: Mapping[str, Api]) -> list[str]:
    """The tables that the task's checks look at, and that nothing declares or names."""
    checks = (check for point in task.key_points if point.check for _, check in point.check.walk())
    own = {check.changed.table for check in checks if check.changed} - CHANGED_FIELDS.keys()
    return sorted(t for t in own if t not in declared_tables(task, personas) and not is_named_in_code(t, apis))


def _code(apis: Mapping[str, Api]) -> Iterator[str]:
    for name, api in apis.items():
        if api is not BUILTIN_APIS.get(name) and inspect.isfunction(function := inspect.unwrap(api.source)):
            yield "".join(linecache.getlines(function.__code__.co_filename))
            # These cover a tool with no file, and a name that it imported.
            used = inspect.getclosurevars(function)
            values = (*function.__code__.co_consts, *used.nonlocals.values(), *used.globals.values())
            yield repr([value for value in values if isinstance(value, str)])
