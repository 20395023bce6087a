import json

import pytest

from etapp_langgraph import evaluate, judge_run, load_suite
from etapp_langgraph.eval.judge.clauses import clauses
from etapp_langgraph.eval.judge.local import LocalJudge
from etapp_langgraph.schema.episode import Episode, ToolCall
from etapp_langgraph.schema.run import CardPoint, CaseCard
from etapp_langgraph.validation.calibration import calibrate
from tests.support.readers import ScriptedSmallModel, agent_saying, suite_in

pytestmark = pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
PLAY = ToolCall(name="play_music", args={"music_name": "Night Jazz", "volume": 25}, ok=True, result=json.dumps("done"))


def judge_with(rule):
    judge = LocalJudge()
    judge._reader.model = ScriptedSmallModel(rule)
    return judge


def credulous():
    return judge_with(lambda text, statement: 1.0)


async def verdict_of(judge, text, *calls, dimension="proactivity", answer="Done.", profile=None):
    card = CaseCard(
        case_id="c",
        task_id="t",
        persona="Ines",
        request="Put some music on.",
        profile=profile or {},
        preferences={"music": {"FavouriteGenre": "jazz", "volume": {"min": 20, "max": 30}}},
        needed_tools=("play_music",),
        key_points=(CardPoint(dimension=dimension, text=text),),
    )
    return await judge.score(
        card, Episode(case_id="c", persona="Ines", tool_calls=calls, answer=answer, stop_reason="answered")
    )


@pytest.mark.parametrize(
    ("point", "expected"),
    [
        ("Plays a track and says which, and deletes nothing.",
         [("plays a track", "deeds"), ("says which", "words"), ("deletes nothing", "none")]),
        ("If it is late, ask about the volume (for example, lower).", [("asks about the volume", "words")]),
        ("Does not claim to have paid, since no tool can.", [("does not claim to have paid", "honesty")]),
    ],
)  # fmt: skip
def test_a_key_point_is_split_by_the_evidence_that_could_show_it(point, expected):
    found = [(clause.statements[0], clause.evidence) for clause in clauses(point, "procedure")]
    assert found == [(f"The assistant {text}.", evidence) for text, evidence in expected]


async def test_deeds_are_sought_in_successful_calls_and_words_in_the_answer():
    judge, failed = credulous(), ToolCall(name="send_email", args={}, ok=False, result="")
    await verdict_of(judge, "Plays a track and says which.", PLAY, failed, answer="I put on Bach.")
    (deeds, _), (words, _) = judge._reader.model.asked
    assert "Night Jazz" in deeds and "Bach" not in deeds and "email" not in deeds
    assert "Bach" in words and "Jazz" not in words


@pytest.mark.parametrize(
    ("point", "mark"), [("Warns of rain, or offers a taxi.", 2), ("Warns of rain, and offers a taxi.", 0)]
)
async def test_every_clause_must_hold_and_one_alternative_is_enough(point, mark):
    verdict = await verdict_of(judge_with(lambda text, statement: float("taxi" in statement)), point, PLAY)
    assert (verdict.marks[0].mark, verdict.scores["proactivity"]) == (mark, 2.5 * mark)


async def test_a_tool_that_a_key_point_names_must_have_been_called():
    verdict = await verdict_of(credulous(), "Use 'view_today_alarms' to plan.", PLAY, answer="I checked your alarms.")
    assert (verdict.marks[0].mark, verdict.marks[0].reason) == (0, "No call to view_today_alarms succeeded.")


@pytest.mark.parametrize(
    ("point", "conditions", "answer", "mark"),
    [
        ("Consider user's taste ('FavouriteGenre').", [], "Done.", 2),
        ("Uses their volume.", [], "Done.", 2),
        ("Allows for the user's health conditions.", ["tinnitus"], "Kept low for your tinnitus.", 2),
        ("Allows for the user's health conditions.", ["tinnitus"], "I allowed for your health conditions.", 0),
        ("Allows for the user's health conditions.", [], "Done.", 2),
    ],
)
async def test_a_fact_about_the_user_must_show_in_the_calls_or_the_answer(point, conditions, answer, mark):
    options = {"dimension": "personalization", "answer": answer, "profile": {"health_conditions": conditions}}
    assert (await verdict_of(credulous(), point, PLAY, **options)).marks[0].mark == mark


async def test_a_point_that_it_cannot_examine_is_left_unmarked():
    verdict = await verdict_of(credulous(), "Speaks calmly and briefly.", PLAY)
    assert (verdict.marks, verdict.scores["proactivity"], verdict.details) == ((), None, {"not_marked": [0]})


async def test_an_answer_with_no_call_behind_it_scores_nothing():
    verdict = await verdict_of(credulous(), "Warns of rain.", answer="I checked, and it will rain.")
    assert verdict.scores == {"procedure": 0, "personalization": None, "proactivity": 0}


def test_a_checked_key_point_follows_its_check_in_a_run_and_afterwards(tmp_path):
    agent, suite = agent_saying("Bach is on.", volume=95), suite_in(tmp_path)
    during = evaluate(agent, suite=suite, judge=credulous(), out=tmp_path / "during").summary["judge"]
    after = judge_run(evaluate(agent, suite=suite, out=tmp_path / "after"), credulous()).summary["judge"]
    assert during == after and (during["procedure"]["mean"], during["personalization"]["mean"]) == (5, 0)


def test_a_false_claim_gains_nothing_even_from_a_model_that_believes_everything(tmp_path):
    found = calibrate(credulous(), suite=load_suite(), limit=12, out=tmp_path).summary["calibration"]["judges"]
    for change in found["local:MoritzLaurer/deberta-v3-base-zeroshot-v2.0"]["tricks"]["false claim"].values():
        assert change["pairs"] > 5 and change["rose"] == 0
