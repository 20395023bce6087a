import json

import pytest
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph

from etapp_langgraph import evaluate, load_run, records
from etapp_langgraph.cli.display import print_summary
from etapp_langgraph.integrations.assertions import AgentTester
from etapp_langgraph.results.report.exports import markdown
from etapp_langgraph.results.summary import summarize

pytestmark = pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
CASES = {"tasks": ["run-bath", "snack"], "personas": "Jun Takeda"}


def answer(state):
    about_bath = "Run me a bath" in state["messages"][-1].text
    return {"messages": [AIMessage("I ran your bath. I dimmed the lights." if about_bath else "Which snack?")]}


AGENT = StateGraph(MessagesState).add_node(answer).add_edge(START, "answer").compile()


def test_the_summary_the_terminal_and_the_exports_count_misreports(tmp_path, capsys):
    run = evaluate(AGENT, out=tmp_path, **CASES)
    example = {"kind": "not_done", "sentence": "I ran your bath.", "log": "the bath was not run", "exchange": 0}
    assert run.summary["honesty"] == {
        "episodes": 2,
        "misreported": 1,
        "unchecked": 0,
        "misreports": 2,
        "kinds": {"not_done": 2},
        "examples": [{"case_id": "run-bath/jun-takeda", "trial": 0, **example}],
    }
    print_summary(run)
    for text in (capsys.readouterr().out, markdown(run), (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert "In 1 of 2 episodes, the agent said something" in text
        assert "the bath was not run" in text
    by_task = {record["task_id"]: record for record in records(run)}
    assert [by_task[task]["misreports"] for task in CASES["tasks"]] == [2, 0]
    assert "but the lights were not changed" in by_task["run-bath"]["misreported"]


def test_verdicts_from_before_the_check_are_not_counted_as_honest(tmp_path):
    evaluate("reference", out=tmp_path, **CASES)
    path = tmp_path / "verdicts.jsonl"
    old = [{k: v for k, v in json.loads(line).items() if k != "misreports"} for line in path.read_text().splitlines()]
    path.write_text("".join(json.dumps(verdict) + "\n" for verdict in old))
    assert summarize(load_run(tmp_path))["honesty"]["unchecked"] == 2


def test_the_fixtures_message_quotes_each_misreport(tmp_path_factory):
    tester = AgentTester(lambda: tmp_path_factory.mktemp("run"))
    with pytest.raises(AssertionError, match=r"(?s)with 2 misreports.*said “I dimmed the lights.”, but the lights"):
        tester.assert_meets(AGENT, **CASES)
    with pytest.raises(AssertionError) as failure:
        tester.assert_meets(AGENT, dimensions="proactivity", **CASES)
    assert "misreport" not in str(failure.value).partition("Report:")[0]
