import json

from etapp_langgraph import build_graph, evaluate, judge_run
from tests.support.models import ScriptedModel
from tests.support.scenarios import JUN, scenario_suite


def test_the_saved_reference_is_what_the_reference_agent_does(tmp_path):
    run = evaluate("reference", limit=12, out=tmp_path)
    for episode in run.episodes():
        (reply,) = run.cases[episode.case_id].reference
        sent = [call["function"] for message in episode.messages for call in message.get("tool_calls", ())]
        assert [(call.name, call.args) for call in reply.calls] == [
            (f["name"], json.loads(f["arguments"])) for f in sent
        ]
        assert reply.answer == episode.answer


def test_a_scenarios_reference_has_its_questions_and_follow_ups(tmp_path):
    run = evaluate("idle", suite=scenario_suite(), tasks=["mail-no", "move"], personas=[JUN], out=tmp_path)
    (refused,), (_, moved) = (card.reference for card in run.cases.values())
    assert (refused.asks, refused.calls) == ((("Shall I send it?", "No."),), ())
    assert moved.follow_up == "Make it two instead."
    assert "Lunch" in moved.calls[0].args["event_id"]


def test_no_agent_or_judge_is_shown_the_reference(tmp_path):
    model, judge, later = (ScriptedModel(lambda *_: "Hello.") for _ in range(3))
    run = evaluate(build_graph("fc", model), judge=judge, tasks=["book-catch-up"], limit=1, out=tmp_path)
    judge_run(run, later)
    (card,) = run.cases.values()
    opening = card.reference[0].answer[:30]
    for asked in (model, judge, later):
        assert asked.requests and opening not in str(asked.requests)
