"""Several conversations in one world: what carries over, and what never does."""

import re

import httpx
import pytest
from langchain.agents.middleware import dynamic_prompt
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_config
from langgraph.store.memory import InMemoryStore

from etapp_langgraph import EtappError, RequestPolicy, check_reward, compare, evaluate, judge_run, plan_evaluation
from tests.support.assistant import verdict_for
from tests.support.models import ScriptedModel, calling
from tests.support.scenarios import JUN, agent_of, marks, play, scenario_suite


def thermostat(messages):
    """Uses a temperature that the prompt shows, and otherwise 11."""
    if messages[-1].type == "tool" or not messages[-1].text.endswith("night."):
        return "Fine."
    seen = re.findall(r"best at (\d+)", " ".join(message.text for message in messages))
    return calling("set_temperature_and_humidity_in_home", {"temperature": int(seen[-1]) if seen else 11})


@dynamic_prompt
def notes(request):
    store, namespace = request.runtime.store, ("notes", get_config()["configurable"]["user_id"])
    known = [item.value["text"] for item in store.search(namespace, limit=100)]
    said = next(message for message in request.messages if message.type == "human")
    store.put(namespace, said.id, {"text": said.text.splitlines()[-1]})
    return "\n".join(["Notes:", *known])


def run_of(agent, out, **options):
    return evaluate(agent, suite=scenario_suite(), tasks="remember", out=out, **options)


def score(run):
    return run.summary["checks"]["personalization"]["mean"]


def test_a_store_carries_over_and_the_graphs_own_is_left_alone():
    own = InMemoryStore()
    episode, verdict = play(agent_of(thermostat, middleware=[notes], store=own), "remember")
    assert marks(verdict) == [2]
    assert own.list_namespaces() == []
    assert "sleep best" in episode.conversations[0].exchanges[0].stored[0].value["text"]


def test_a_checkpointer_does_not_carry_over_and_no_preference_is_shown():
    episode, verdict = play(agent_of(thermostat, checkpointer=InMemorySaver()), "remember")
    assert marks(verdict) == [0]
    assert "Preferences" not in str(episode.messages)


@pytest.mark.parametrize(("history", "mark"), [("none", 0), ("full", 2), ("oracle", 2)])
def test_the_history_modes(history, mark):
    episode, verdict = play(agent_of(thermostat), "remember", history=history)
    assert marks(verdict) == [mark]
    assert (episode.conversations[1].exchanges[0].text in episode.memory) == (history == "full")


def test_the_clock_moves_and_the_world_persists_but_unrelated_conversations_leave_no_trace():
    def reply(messages):
        if messages[-1].type == "tool":
            return "Fine."
        if messages[-1].text.endswith("night."):
            both = [*calling("view_today_alarms").tool_calls, *calling("get_today_emails_until_now", id="2").tool_calls]
            return calling("view_today_alarms").model_copy(update={"tool_calls": both})
        label = "From the first" if "sleep best" in messages[-1].text else "Stray"
        return calling("add_alarm", {"alarm_time": "2024-09-09 22:00", "message": label})

    episode, _ = play(agent_of(reply), "remember")
    times = [conversation.time for conversation in episode.conversations]
    assert [one.name for one in episode.conversations] == ["told", "unrelated-1", "unrelated-2", "needed"]
    assert times == sorted(set(times))
    assert "2024-09-09 19:00:00 (Monday)" in episode.memory
    assert "place: Office" in episode.memory
    seen = " ".join(call.result for call in episode.tool_calls[-2:])
    assert all(text in seen for text in ("From the first", "Set by someone else", "Arrives later"))
    assert "Stray" not in seen
    assert [change.row["message"] for change in episode.changes] == ["From the first"]


def test_more_unrelated_conversations_change_nothing_else():
    few, many = (play("reference", "remember", unrelated=count) for count in (0, 50))
    assert [len(episode.conversations) for episode, _ in (few, many)] == [2, 52]
    assert (few[0].tool_calls, few[1]["marks"]) == (many[0].tool_calls, many[1]["marks"])


def test_each_trial_and_each_retry_has_its_own_user_id_and_an_empty_store(tmp_path):
    seen = []

    @dynamic_prompt
    def watch(request):
        seen.append((get_config()["configurable"]["user_id"], len(request.runtime.store.search((), limit=100))))
        request.runtime.store.put(("all",), str(len(seen)), {})
        if len(seen) == 3:
            raise httpx.ConnectError("The line dropped.")
        return ""

    options = {"personas": JUN, "trials": 2, "concurrency": 1, "gap": False, "requests": RequestPolicy(retries=1)}
    assert run_of(agent_of(["Fine."], middleware=[watch]), tmp_path, **options).summary["errors"] == 0
    assert [stored for _, stored in seen] == [0, 1, 2, 0, 1, 2, 3, 0, 1, 2, 3]
    users = [user for user, _ in seen]
    assert [users.count(user) for user in dict.fromkeys(users)] == [3, 4, 4]


def test_the_gap_is_what_the_agent_loses_by_having_to_remember(tmp_path):
    forgetful = run_of(agent_of(thermostat), tmp_path / "a").summary
    remembering = run_of(agent_of(thermostat, middleware=[notes]), tmp_path / "b", trials=2).summary
    assert (forgetful["gap"]["mean"], forgetful["gap"]["kinds"]["said once"]["stated"]) == (1, 1)
    assert (remembering["gap"]["mean"], remembering["kinds"]["said once"]["mean"]) == (0, 1)
    assert remembering["pass_k"]["2"]["mean"] == 1
    assert "gap" not in run_of("reference", tmp_path / "c", gap=False).summary


def test_a_seed_changes_the_values_and_a_run_remembers_it(tmp_path):
    first, second = (run_of("reference", tmp_path / str(seed), seed=seed, gap=False) for seed in (0, 1))
    assert [card.stated for card in first.cases.values()] != [card.stated for card in second.cases.values()]
    assert score(second) == score(judge_run(second)) == 1
    assert {check_reward(episode, suite=scenario_suite()) for episode in second.episodes()} == {1}
    with pytest.raises(EtappError, match="other settings"):
        run_of("reference", first.path, seed=1, gap=False)
    assert "drawn with different seeds" in str(compare(first, second))


def test_a_run_resumes_only_with_the_same_history(tmp_path):
    run_of("reference", tmp_path, gap=False)
    with pytest.raises(EtappError, match='history was not set, now "full"'):
        run_of("reference", tmp_path, history="full", gap=False)


def test_a_dry_run_counts_every_conversation_and_the_control():
    def expected(**options):
        return plan_evaluation(agent_of(["Fine."]), suite=scenario_suite(), tasks="remember", **options).estimate()

    few, many = (expected(unrelated=count, gap=False)["agent"]["requests"] for count in (0, 10))
    assert many - few == 2 * 10
    assert expected()["episodes"] == 4


def test_the_judge_reads_every_conversation_that_matters(tmp_path):
    judge = ScriptedModel(lambda messages: verdict_for(messages[1].text))
    run = run_of("reference", tmp_path, judge=judge, personas=JUN)
    (prompt,) = (request[1].text for request in judge.requests)
    assert "I sleep best at" in prompt
    assert "Set the thermostat" in prompt
    assert "unrelated" not in prompt
    assert run.summary["judge"]["personalization"]["n"] == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"history": "some"}, "history"),
        ({"unrelated": -1}, "from 0 to 2,000"),
        ({"suite": None, "history": "full"}, "has none"),
    ],
)
def test_options_that_cannot_apply_are_refused(options, cause):
    with pytest.raises(EtappError, match=cause):
        plan_evaluation("idle", **{"suite": scenario_suite(), **options})
