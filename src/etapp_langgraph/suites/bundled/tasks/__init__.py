"""The bundled tasks: a YAML file for each theme, each of which can use the values and anchors of common.yaml."""

from functools import cache
from importlib.resources import files

import yaml

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.task import Task
from etapp_langgraph.schema.values import reached_names

_THEMES = ("calendar", "email", "health", "music", "home", "shopping", "outings", "travel", "reading")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@cache
def bundled_tasks() -> tuple[Task, ...]:
    folder = files(__name__)
    # One document, because an anchor does not reach across documents.
    text = "\n".join((folder / f"{name}.yaml").read_text(encoding="utf-8") for name in ("common", *_THEMES))
    document = yaml.load(text, _LOADER)
    return tuple(_self_contained(task, document["values"]) for theme in _THEMES for task in document[theme])


def _self_contained(task: JsonDict, common: JsonDict) -> Task:
    """Copy into a task the common values that it uses, so that any suite can reuse it."""
    own = task.get("values", {})
    used = reached_names(common | own, task)
    return Task.model_validate({**task, "values": {name: common[name] for name in common if name in used} | own})
