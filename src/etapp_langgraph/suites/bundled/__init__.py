"""The suite that ships with the package: 16 fictional personas and 50 tasks, all model-written and model-labelled."""

import hashlib
from functools import cache

from etapp_langgraph.suites.bundled.personas import bundled_personas
from etapp_langgraph.suites.bundled.tasks import bundled_tasks
from etapp_langgraph.suites.catalogues import bundled_catalogues, catalogues_fingerprint
from etapp_langgraph.suites.content import content_bytes
from etapp_langgraph.suites.suite import Suite

VERSION = "2.0"
"""Raise it with any change to the content, or to the meaning of a check, that can move a score."""


@cache
def bundled_suite() -> Suite:
    personas, tasks = bundled_personas(), bundled_tasks()
    digest = hashlib.sha256(f"{VERSION} {catalogues_fingerprint()}".encode())
    for item in (*personas, *tasks):
        digest.update(content_bytes(item))
    return Suite(
        name="bundled",
        version=VERSION,
        fingerprint=digest.hexdigest()[:16],
        world_fingerprint=catalogues_fingerprint(),
        personas=personas,
        tasks=tasks,
        catalogues=bundled_catalogues(),
        source="bundled",
    )
