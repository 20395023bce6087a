"""The real command, on real schedulers and workers bound to 127.0.0.1."""

import contextlib
import json
import logging
import os
import signal
import subprocess
import threading

import psutil
import pytest
from distributed import Client, LocalCluster
from langchain.agents import create_agent

from etapp_langgraph import build_graph, evaluate, get_tools, load_model, load_suite
from tests.support.assistant import ETAPP, etapp, respond, saved
from tests.support.server import Fault, ScriptedServer

pytestmark = pytest.mark.slow

WORKERS_KEY = "the-workers-own-key"
AGENT = """
import os, time
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph

async def act(state, config):
    print("An agent's chatter.")
    case = config["metadata"]["case_id"]
    {behaviour}
    return {{"messages": [AIMessage({answer})]}}

graph = StateGraph(MessagesState).add_node(act).add_edge(START, "act").compile()
"""


@contextlib.contextmanager
def loopback_cluster(folder, **workers):
    before = dict(os.environ)
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    try:
        with LocalCluster(threads_per_worker=3, local_directory=str(folder), **settings, **workers) as running:
            yield running
    finally:
        # Dask sets its workers' thread counts in this process too.
        os.environ.clear()
        os.environ.update(before)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with (
        loopback_cluster(tmp_path_factory.mktemp("dask"), n_workers=2, env={"OPENAI_API_KEY": WORKERS_KEY}) as running,
        Client(running, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def on_cluster(cluster):
    cluster.wait_for_workers(2)
    return ["--scheduler", cluster.scheduler.address]


@pytest.fixture
def server():
    with ScriptedServer(respond) as running:
        yield running


class Hold:
    """Keeps requests waiting from the nth on, so that a blow lands in the middle of a run."""

    def __init__(self, server, after):
        self.server, self.after, self.answer = server, len(server.requests) + after, server.respond
        self.reached, self.released = threading.Event(), threading.Event()
        server.respond = self

    def __call__(self, request):
        if len(self.server.requests) > self.after:
            self.reached.set()
            self.released.wait()
        return self.answer(request)

    def wait(self, process):
        while not self.reached.wait(0.1):
            assert process.poll() is None, process.communicate()


def scripted(server, *more):
    models = ["--model", "openai:m", "--base-url", server.url, "--judge", "openai:j", "--judge-base-url", server.url]
    return ["eval", *models, "--setting", "all", "--limit", "12", "--concurrency", "6", "--json", *map(str, more)]


def start(*command, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell's background job inherits an ignored SIGINT, and would pass that on.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen([*ETAPP, *map(str, command)], start_new_session=True, **pipes, **options)
    finally:
        signal.signal(signal.SIGINT, earlier)


def talking_to(server, processes):
    port = int(server.url.split(":")[2].split("/")[0])
    return [p for p in processes if any(c.raddr and c.raddr.port == port for c in p.net_connections())]


def assert_same_run(folder, expected):
    for name in ("episodes", "verdicts"):
        assert saved(folder, name) == saved(expected, name)
    assert (folder / "summary.json").read_text() == (expected / "summary.json").read_text()


def test_local_workers_stay_on_loopback_and_a_killed_one_loses_nothing(server, tmp_path):
    server.respond = lambda request: Fault.refuses("temperature") if "temperature" in request else respond(request)
    alone = etapp(*scripted(server, "--lift", "other", "--out", tmp_path / "alone"))
    hold = Hold(server, after=20)
    process = start(*scripted(server, "--lift", "other", "--out", tmp_path / "shared", "--workers", 2))
    hold.wait(process)
    parent = psutil.Process(process.pid)
    family = [parent, *parent.children(recursive=True)]
    listening = {c.laddr.ip for p in family for c in p.net_connections() if c.status == psutil.CONN_LISTEN}
    workers = talking_to(server, family)
    workers[0].kill()
    hold.released.set()
    output, complaints = process.communicate()

    assert (process.returncode, output) == (0, alone.stdout)
    assert len(workers) == 2 and parent not in workers and listening == {"127.0.0.1"}
    assert "died" in complaints and "Traceback" not in complaints
    assert_same_run(tmp_path / "shared", tmp_path / "alone")
    assert_same_run(tmp_path / "shared" / "lift", tmp_path / "alone" / "lift")
    adapted = [json.loads((tmp_path / run / "run.json").read_text())["adaptations"] for run in ("shared", "alone")]
    assert adapted[0] == adapted[1] != []


@pytest.mark.parametrize("fault", ["os._exit(9)", "time.sleep(3600)"])
def test_an_agent_that_ends_or_blocks_its_process_costs_one_episode(tmp_path, fault):
    behaviour = f'if case == "accept-lunch/jun-takeda": {fault}'
    (tmp_path / "mine.py").write_text(AGENT.format(behaviour=behaviour, answer='os.environ["OMP_NUM_THREADS"]'))
    command = ["eval", "--agent", "mine.py:graph", "--task", "accept-lunch", "--timeout", 1, "--workers", 2]
    env = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    done = etapp(*command, "--out", "run", "--json", cwd=tmp_path, env=env)

    episodes = saved(tmp_path / "run", "episodes")
    assert (done.returncode, json.loads(done.stdout)["scored"], len(episodes)) == (3, 15, 16)
    (failed,) = (episode for episode in episodes if episode["error"])
    assert failed["case_id"] == "accept-lunch/jun-takeda" and "ended its worker's process" in failed["error"]
    (threads,) = {int(episode["answer"]) for episode in episodes if not episode["error"]}
    assert 1 <= threads <= max(1, os.cpu_count() // 2)


def test_ctrl_c_ends_local_workers_and_the_run_resumes_without_them(server, tmp_path):
    hold = Hold(server, after=30)
    process = start(*scripted(server, "--out", tmp_path / "run", "--workers", 2))
    hold.wait(process)
    children = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    complaints = process.communicate()[1]
    hold.released.set()

    assert process.returncode == 130 and "Traceback" not in complaints and "died" not in complaints
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, timeout=5)[1])
    assert 0 < len(saved(tmp_path / "run", "episodes")) < 12
    etapp(*scripted(server, "--out", tmp_path / "run"))
    etapp(*scripted(server, "--out", tmp_path / "unbroken"))
    assert_same_run(tmp_path / "run", tmp_path / "unbroken")


def test_a_cluster_uses_its_own_keys_and_a_killed_worker_loses_nothing(cluster, on_cluster, server, tmp_path):
    etapp(*scripted(server, "--out", tmp_path / "alone"))
    server.headers.clear()
    hold = Hold(server, after=20)
    env = {**os.environ, "OPENAI_API_KEY": "the-parents-key"}
    process = start(*scripted(server, "--out", tmp_path / "shared", *on_cluster), env=env)
    hold.wait(process)
    talking_to(server, map(psutil.Process, cluster.run(os.getpid).values()))[0].kill()
    hold.released.set()

    assert process.wait() == 0, process.communicate()
    assert_same_run(tmp_path / "shared", tmp_path / "alone")
    assert {headers["authorization"] for headers in server.headers} == {f"Bearer {WORKERS_KEY}"}


def test_a_fatal_error_is_one_line_without_the_key(on_cluster, server, tmp_path):
    server.respond = lambda request: Fault.error(401, f"Incorrect API key: {WORKERS_KEY}", code="invalid_api_key")
    done = etapp(*scripted(server, "--out", tmp_path / "run", *on_cluster))

    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "On the worker tcp://127.0.0.1" in done.stderr and WORKERS_KEY not in done.stderr
    assert len(server.requests) <= 6 and not (tmp_path / "run").exists()


def test_a_worker_that_builds_another_benchmark_is_refused(on_cluster, server, tmp_path):
    answer = '"Done."'
    source = (
        AGENT.format(behaviour="", answer=answer) + 'if "PARENT" in os.environ:\n    graph = lambda tools, memory: 0'
    )
    (tmp_path / "mine.py").write_text(source)
    env = {**os.environ, "PARENT": "1"}
    done = etapp("eval", "--agent", "mine.py:graph", "--limit", 2, *on_cluster, cwd=tmp_path, env=env)

    assert done.returncode == 2
    assert 'agent_kind is "factory" for the run and "graph" here' in done.stderr


def test_a_lasting_worker_runs_the_agents_latest_code(on_cluster, tmp_path):
    (tmp_path / "mine.py").write_text("import wording\n" + AGENT.format(behaviour="", answer="wording.ANSWER"))
    for answer in ("First", "The second"):
        (tmp_path / "wording.py").write_text(f"ANSWER = {answer!r}")
        etapp("eval", "--agent", "mine:graph", "--limit", 6, "--out", answer, *on_cluster, cwd=tmp_path)
        assert {episode["answer"] for episode in saved(tmp_path / answer, "episodes")} == {answer}


def test_a_cap_and_the_cache_hold_on_a_cluster(on_cluster, server, tmp_path):
    command = scripted(server, "--cache-dir", "replies", *on_cluster)
    capped = etapp(*command, "--out", "first", "--max-tokens", 30_000, cwd=tmp_path)
    assert capped.returncode == 3 and 0 < json.loads(capped.stdout)["episodes"] < 6
    first = etapp(*command, "--out", "first", cwd=tmp_path)
    assert len(server.requests) == 12 * 4
    second = etapp(*command, "--out", "second", cwd=tmp_path)

    assert len(server.requests) == 12 * 4
    assert json.loads(second.stdout)["judge"] == json.loads(first.stdout)["judge"]


@pytest.mark.parametrize(
    ("command", "run"),
    [(["spectrum"], "."), (["sweep", "--agent", "baseline", "--agent", "reference"], "reference_given_needed")],
)
def test_spectrum_and_sweep_give_the_results_of_one_process(on_cluster, tmp_path, command, run):
    assert etapp(*command, "--limit", 8, "--out", tmp_path / "alone").returncode == 0
    assert etapp(*command, "--limit", 8, "--out", tmp_path / "shared", *on_cluster).returncode == 0
    assert_same_run(tmp_path / "shared" / run, tmp_path / "alone" / run)


def test_a_scheduler_that_is_lost_or_absent_is_one_line(server, tmp_path):
    with loopback_cluster(tmp_path, n_workers=0) as cluster:
        command = scripted(server, "--out", tmp_path / "run", "--scheduler", cluster.scheduler_address)
        hold, process = Hold(server, after=30), start(*command)
        assert "no workers" in process.stderr.readline()
        cluster.scale(1)
        hold.wait(process)
    hold.released.set()
    complaints = process.communicate()[1]

    assert process.returncode == 2 and "Finished episodes are kept" in complaints and "Traceback" not in complaints
    assert saved(tmp_path / "run", "episodes")
    again = etapp(*command)
    assert again.returncode == 2 and "Cannot reach a Dask scheduler" in again.stderr


@pytest.mark.parametrize("kind", ["compiled", "factory", "ours"])
def test_an_agent_judge_and_suite_given_as_objects_give_the_results_of_one_process(on_cluster, server, tmp_path, kind):
    model = load_model("openai:m", base_url=server.url)
    agent = {
        "compiled": create_agent(model, get_tools()),
        "factory": lambda tools, memory: create_agent(model, tools, system_prompt=memory),
        "ours": build_graph("fc", model, setting="all"),
    }[kind]
    arguments = {"suite": load_suite(), "judge": load_model("openai:j", base_url=server.url), "setting": "all"}
    evaluate(agent, limit=4, out=tmp_path / "alone", **arguments)
    server.headers.clear()
    run = evaluate(agent, limit=4, out=tmp_path / "shared", scheduler=on_cluster[1], **arguments)

    assert run.summary["scored"] == 4
    assert_same_run(tmp_path / "shared", tmp_path / "alone")
    assert {headers["authorization"] for headers in server.headers} == {f"Bearer {WORKERS_KEY}"}


def test_local_workers_leave_the_calling_process_as_it_was(tmp_path):
    def state():
        return dict(os.environ), [logging.getLogger(name).level for name in ("distributed", "tornado")]

    before = state()
    assert evaluate("reference", limit=2, workers=1, out=tmp_path).summary["scored"] == 2
    assert state() == before
