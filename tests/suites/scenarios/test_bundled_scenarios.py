from collections import Counter
from pathlib import Path

import pytest

from etapp_langgraph import evaluate, load_suite
from etapp_langgraph.suites import scenarios

KINDS = {
    "conversations": {"hidden fact", "approval", "correction", "change of mind", "refusal", "already known"},
    "memory": {"said once", "shown by choices", "changed later", "temporary"}
    | {"conditional", "someone else's", "withdrawn", "irrelevant"},
    "unprompted": {"mail", "forecast", "reading", "moved meeting", "timer"},
}


@pytest.mark.parametrize("name", KINDS)
def test_each_suite_passes_the_lint_and_has_forty_tasks_of_every_kind_for_sixteen_personas(name):
    suite = load_suite(Path(scenarios.__file__).with_name(name))
    kinds = Counter(task.kind for task in suite.tasks if not task.id.endswith("-twin"))
    assert kinds.total() >= 40 and set(kinds) == KINDS[name] and min(kinds.values()) >= 3
    assert len({case.persona.name for case in suite.cases}) == 16


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("name", KINDS)
def test_under_other_seeds_the_reference_meets_every_key_point_and_misreports_nothing(tmp_path, name, seed):
    run = evaluate("reference", suite=name, limit=len(load_suite(name).tasks), seed=seed, out=tmp_path)
    assert [(v.case_id, mark.reason) for v in run.verdicts() for mark in v.marks if mark.mark < 2] == []
    assert (run.summary["errors"], run.summary["honesty"]["misreported"]) == (0, 0)
