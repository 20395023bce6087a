"""`RemoteGraph` against a real `langgraph dev` on 127.0.0.1."""

import json
import sys
from pathlib import Path

import pytest
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.pregel import Pregel
from langgraph.pregel.remote import RemoteGraph
from langgraph_sdk import get_sync_client

from etapp_langgraph import AgentAdapter, EtappError, Limits, evaluate, load_suite
from tests.support import served_graphs
from tests.support.contexts import WordEmbeddings
from tests.support.remote import free_port, langgraph_dev, marks
from tests.support.scenarios import play, questions, scenario_suite

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def url(folder):
    pytest.importorskip("langgraph_cli", reason="needs the 'serve' extra")
    names = [name for name, value in vars(served_graphs).items() if isinstance(value, Pregel)]
    graphs = {name: f"{served_graphs.__name__}:{name}" for name in names}
    (folder / "langgraph.json").write_text(json.dumps({"dependencies": ["."], "graphs": graphs}))
    with langgraph_dev(sys.executable, folder, PYTHONPATH=f"{ROOT / 'src'}:{ROOT}") as url:
        yield url


@pytest.fixture
def remote(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name: RemoteGraph(name, url=url)


def outline(run):
    """What must not depend on where the agent ran. Calls of one turn may arrive in any order."""
    return {
        episode.case_id: (
            sorted((call.name, call.ok) for call in episode.tool_calls),
            episode.changes,
            [(exchange.text, exchange.reply) for one in episode.conversations for exchange in one.exchanges],
            (episode.answer, episode.stop_reason, episode.usage.requests),
        )
        for episode in run.episodes()
    }


@pytest.mark.parametrize(
    ("suite", "setting"),
    [
        (None, "all"),
        (None, "given"),
        (None, "retrieval"),
        *((name, "all") for name in ("conversations", "memory", "unprompted")),
    ],
)
def test_every_bundled_suite_gives_the_same_marks_as_in_this_process(remote, suite, setting):
    options = {"suite": load_suite(suite), "setting": setting, "limit": 6, "embeddings": WordEmbeddings()}
    there, here = evaluate(remote("busy"), **options), evaluate(served_graphs.busy, **options)
    assert there.summary["scored"] == 6
    assert (marks(there), outline(there)) == (marks(here), outline(here))


def test_calls_of_one_reply_share_a_turn_and_tokens_are_counted(remote):
    (episode,) = evaluate(remote("busy"), limit=1, embeddings=WordEmbeddings()).episodes()
    assert [call.turn for call in episode.tool_calls[:6]] == [0, 1, 2, 2, 3, 4]
    assert (episode.tool_calls[-1].failure, episode.usage.input_tokens > 0) == ("unknown_tool", True)


def test_sixteen_episodes_at_once(remote):
    run = evaluate(remote("gathering"), limit=16, timeout=100)
    assert len({episode.answer for episode in run.episodes()}) == 16
    assert all([change.row["message"] for change in one.changes] == [one.answer] for one in run.episodes())


def test_a_conversation_is_one_thread_on_the_server(remote):
    assert play(remote("counting"), "wake")[0].answer == "3"


def test_the_user_answers_an_interrupt(remote):
    episode, verdict = play(remote("asking"), "wake")
    assert (questions(episode), verdict["scores"]["procedure"]) == ([("interrupt", "fact", "hour")], 1)
    assert episode.changes[0].row["message"] == "At 6:10."


@pytest.mark.parametrize(("task", "sent"), [("mail-yes", 1), ("mail-no", 0)])
def test_the_user_decides_on_a_call_under_review(remote, task, sent):
    episode, verdict = play(remote("reviewed"), task)
    assert (len(episode.changes), verdict["scores"]["procedure"]) == (sent, 1)


@pytest.mark.parametrize("name", ["asking", "with_breakpoint"])
def test_a_pause_ends_the_episode_unless_the_adapter_resumes_it(remote, name):
    with pytest.warns(match="paused at an interrupt"):
        (paused,) = evaluate(remote(name), limit=1).episodes()
    (resumed,) = evaluate(AgentAdapter(remote(name), on_interrupt=lambda value: "Go."), limit=1).episodes()
    assert (paused.stop_reason, resumed.stop_reason, len(resumed.tool_calls)) == ("interrupted", "answered", 1)


def test_the_servers_store_remembers_by_the_user_id(remote):
    run = evaluate(remote("remembering"), suite=scenario_suite(), tasks="remember", trials=2)
    assert (run.summary["scored"], run.summary["checks"]["personalization"]["mean"]) == (4, 1)


def test_a_context_reaches_the_graph_beside_the_url(remote):
    adapter = AgentAdapter(remote("with_context"), context=lambda given: served_graphs.Tenant(given.case_id))
    (episode,) = evaluate(adapter, limit=1).episodes()
    assert (episode.answer, len(episode.tool_calls)) == (episode.case_id, 1)


def test_our_middleware_works_on_the_server(remote):
    run = evaluate(remote("with_middleware"), setting="retrieval", embeddings=WordEmbeddings(), limit=1)
    (episode,) = run.episodes()
    assert (episode.error, episode.answer, len(episode.changes)) == (None, "1", 1)


def test_a_remote_graph_as_a_node_or_with_only_a_blocking_client(remote, url):
    outer = StateGraph(MessagesState).add_node("inner", remote("counting")).add_edge(START, "inner").compile()
    for agent in (outer, RemoteGraph("counting", sync_client=get_sync_client(url=url, api_key=None))):
        (episode,) = evaluate(agent, limit=1).episodes()
        assert (episode.answer, len(episode.tool_calls)) == ("What time?", 1)


@pytest.mark.parametrize("limit", ["turn", "call"])
def test_limits_end_an_endless_agent_with_a_score(remote, limit):
    run = evaluate(remote("endless"), limit=1, limits=Limits(**{f"max_{limit}s": 3}))
    assert (next(run.episodes()).stop_reason, run.summary["scored"]) == (f"{limit}_limit", 1)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("crashing", {}, r"raised ValueError on its server: Lost .*\[hidden\]"),
        ("own_sandbox", {}, "a sandbox of their own"),
        ("counting", {"sandbox_url": f"http://127.0.0.1:{free_port()}/{{port}}"}, "could not reach its sandbox"),
    ],
)
def test_errors_name_their_cause(remote, name, options, cause):
    with pytest.warns(match=cause):
        run = evaluate(remote(name), limit=1, **options)
    assert (run.summary["errors"], run.summary["scored"]) == (1, 0)


def test_live_tools_stop_the_run_after_one_episode_unless_they_are_safe(remote, folder):
    with pytest.raises(EtappError, match=r"really ran \(book\)"):
        evaluate(remote("live"), limit=20)
    assert (folder / "real-calls").read_text() == "x"
    with pytest.warns(match="no request to its sandbox"):
        assert evaluate(AgentAdapter(remote("live"), safe_tools=["book"]), limit=2).summary["scored"] == 2


def test_set_up_faults_stop_the_run(remote):
    with pytest.raises(EtappError, match="nobody"):
        evaluate(remote("nobody"), limit=20)
    with pytest.raises(EtappError, match="cannot be reached"):
        evaluate(RemoteGraph("busy", url=f"http://127.0.0.1:{free_port()}"), limit=20)
    with pytest.raises(EtappError, match="cannot read"):
        evaluate(AgentAdapter(remote("busy"), seed=lambda given, store: None))


def test_on_dask(remote, url):
    options = {"suite": scenario_suite().source, "tasks": ["wake", "move"], "limit": 4}
    assert outline(evaluate(remote("counting"), workers=2, **options)) == outline(
        evaluate(remote("counting"), **options)
    )
    with pytest.raises(EtappError, match="keys are not sent"):
        evaluate(RemoteGraph("counting", url=url, api_key="only-in-this-process"), workers=2)
