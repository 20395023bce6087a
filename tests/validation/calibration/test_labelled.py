import json

import pytest

from etapp_langgraph import EtappError, JudgeInfo, Mark, Verdict, calibrate, load_suite
from etapp_langgraph.validation.calibration.labelled import load_labelled
from tests.support.suites import SUITE as OWN_SUITE

SUITE = load_suite()


class Always:
    def __init__(self, mark):
        self.info, self.mark = JudgeInfo(name=f"always {mark}"), mark

    async def score(self, card, episode):
        if self.mark is None:
            return Verdict(case_id=card.case_id, judge=self.info.name, unscored="It would not say.")
        marks = [
            Mark(key_point=n, dimension=point.dimension, text=point.text, mark=self.mark, reason="")
            for n, point in enumerate(card.key_points)
        ]
        return Verdict(case_id=card.case_id, judge=self.info.name, marks=marks, scores={"procedure": 1})


@pytest.fixture
def own(tmp_path):
    """A suite with one checked key point, and a way to write transcripts of it."""
    (tmp_path / "suite.yaml").write_text(OWN_SUITE, encoding="utf-8")
    suite = load_suite(tmp_path / "suite.yaml")
    case = suite.cases[0]

    def line(volume, label, **more):
        turns = [[["play_music", {"music_name": "Air on the G String", "volume_level": volume}]]]
        points = [
            {"dimension": point.dimension, "text": point.text, "label": label} for point in suite.key_points(case)
        ]
        return json.dumps({"case_id": case.id, "turns": turns, "answer": "Done.", "key_points": points} | more)

    return suite, line


def test_the_bundled_set_covers_every_task_in_both_parts_and_still_fits_the_suite():
    found = load_labelled(SUITE, "all")
    for part in ("tuning", "frozen"):
        members = [one for one in found if one.part == part]
        assert len(members) >= 160 and {one.case.task.id for one in members} == {task.id for task in SUITE.tasks}
    tuning, frozen = ({one.record.answer for one in found if one.part == part} for part in ("tuning", "frozen"))
    assert not tuning & frozen


def test_rates_are_shares_of_each_label_and_leave_out_the_unclear(own, tmp_path):
    suite, line = own
    rows = [(20, "met"), (20, "met"), (20, "met"), (95, "met"), (20, "missed"), (95, "missed"), (20, "unclear")]
    file = tmp_path / "mine.jsonl"
    file.write_text("\r\n".join(line(*row) for row in rows), encoding="utf-8-sig")
    run = calibrate([Always(2), Always(1), Always(None)], labelled=file, suite=suite, out=tmp_path / "run")
    scorers = run.summary["calibration"]["scorers"]
    rates = {
        name: [
            scorer["parts"]["mine.jsonl"]["key_points"]["all"][key]["mean"] for key in ("false_passes", "false_fails")
        ]
        for name, scorer in scorers.items()
    }
    assert rates == {"checks": [0.5, 0.25], "always 2": [1, 0], "always 1": [0, 1], "always None": [None, None]}
    errors = scorers["checks"]["parts"]["mine.jsonl"]["errors"]
    assert [(error["kind"], error["transcript"][-1]) for error in errors] == [("false fail", "4"), ("false pass", "5")]
    assert scorers["always None"]["unscored"] == len(rows)


def test_the_frozen_parts_errors_are_not_listed(tmp_path):
    parts = calibrate(Always(2), labelled="all", limit=20, out=tmp_path).summary["calibration"]["scorers"]["always 2"]
    assert parts["parts"]["frozen"]["errors"] is None and parts["parts"]["tuning"]["errors"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"case_id": "nope/nobody"}, "line 2: The suite .* has no case"),
        ({"key_points": [{"dimension": "procedure", "text": "Sings.", "label": "met"}]}, "line 2: key point 1 of"),
        ({"answer": None}, r"line 2: damaged record \(answer"),
    ],
)
def test_a_line_that_does_not_fit_the_suite_is_named(own, tmp_path, change, cause):
    suite, line = own
    (tmp_path / "mine.jsonl").write_text(f"{line(20, 'met')}\n{line(20, 'met', **change)}\n", encoding="utf-8")
    with pytest.raises(EtappError, match=cause):
        calibrate(labelled=tmp_path / "mine.jsonl", suite=suite, out=tmp_path / "run")


def test_choices_that_do_not_go_together_are_refused(own, tmp_path):
    with pytest.raises(EtappError, match="belong to the bundled suite"):
        calibrate(suite=own[0], out=tmp_path / "run")
    with pytest.raises(EtappError, match="takes tuning, frozen, all or the path"):
        calibrate(labelled="froze", out=tmp_path / "run")
    with pytest.raises(EtappError, match="--half divides the scripted"):
        calibrate(Always(2), labelled="all", half="tuning", out=tmp_path / "run")
