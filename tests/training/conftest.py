import json
from dataclasses import replace

import pytest

from etapp_langgraph import load_suite
from etapp_langgraph.training.export import ExportOptions, export
from tests.support.contexts import WordEmbeddings


@pytest.fixture(scope="session")
def suite():
    """Three bundled tasks, for four of the personas."""
    bundled = load_suite()
    tasks = tuple(bundled.task(name) for name in ("focus-music", "workout-music", "early-appointment"))
    return replace(bundled, tasks=tasks, personas=bundled.personas[:4], source=None, fingerprint="three-by-four")


@pytest.fixture
def exported(suite, tmp_path):
    """Exports into tmp_path/data, and returns the rows and the record."""

    def run(*sources, **options):
        options = {"suite": suite, "splits": ["all"], "embeddings": WordEmbeddings(), **options}
        record = export(sources, tmp_path / "data", ExportOptions(**options))
        return [json.loads(line) for line in (tmp_path / "data" / "train.jsonl").read_bytes().splitlines()], record

    return run
