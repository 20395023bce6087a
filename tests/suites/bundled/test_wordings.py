from pathlib import Path

import pytest
import yaml

from etapp_langgraph.agents.scripts import reference_script, script_episode
from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.suites.bundled import bundled_suite

WORDINGS = yaml.safe_load(Path(__file__).with_name("wordings.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("point", WORDINGS)
def test_the_conclusion_decides_and_not_the_words(point):
    suite, (task_id, position) = bundled_suite(), point.split()
    case = suite.case(f"{task_id}/jun-takeda")
    episode = script_episode(suite, case, reference_script(suite, case))

    def passes(answer):
        marks = check_episode(suite, case, episode.model_copy(update={"answer": answer})).marks
        return next(mark.mark == 2 for mark in marks if mark.key_point == int(position))

    assert [answer for answer in WORDINGS[point]["right"] if not passes(answer)] + [
        answer for answer in WORDINGS[point]["wrong"] if passes(answer)
    ] == []
