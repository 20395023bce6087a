import json
import os
import random
import signal
import subprocess
import threading
import time
from collections import Counter

import pytest

from tests.support.assistant import ETAPP, etapp, respond, saved
from tests.support.server import Fault, ScriptedServer

AGENT_FILE = """
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from etapp_langgraph import get_tools

print("importing")
graph = create_agent(ChatOpenAI(model="m", base_url="{url}", api_key="none", use_responses_api=False), get_tools())
"""


def against(server, *more):
    model = ["--model", "openai:m", "--base-url", server.url, "--judge", "openai:j", "--judge-base-url", server.url]
    return ["eval", *model, "--setting", "all", *map(str, more)]


def wait_for_episodes(folder, count, process):
    path = folder / "episodes.jsonl"
    while not path.exists() or path.read_bytes().count(b"\n") < count:
        assert process.poll() is None, "the run ended before it could be interrupted"
        time.sleep(0.01)


def test_with_no_options_the_baseline_runs_and_says_how_to_plug_a_model_in(tmp_path):
    done = etapp("eval", "--limit", 20, "--fail-under", "procedure=0.99", cwd=tmp_path)
    (folder,) = (tmp_path / "runs").iterdir()

    assert done.returncode == 1
    assert "no-LLM baseline" in done.stdout and "--model openai:NAME" in done.stdout
    assert "Gate FAILED" in done.stderr and "20/20" in done.stderr
    assert {"run.json", "episodes.jsonl", "verdicts.jsonl", "summary.json", "report.html"} <= {
        path.name for path in folder.iterdir()
    }


def test_an_agent_file_is_scored_and_an_edit_to_it_is_noticed(tmp_path):
    command = ["eval", "--agent", "mine.py:graph", "--limit", 2, "--out", "run", "--json"]
    with ScriptedServer(respond) as server:
        (tmp_path / "mine.py").write_text(AGENT_FILE.format(url=server.url))
        done = etapp(*command, cwd=tmp_path)
        (tmp_path / "mine.py").write_text(AGENT_FILE.format(url=server.url) + "# edited")
        refused, resumed = etapp(*command, cwd=tmp_path), etapp(*command, "--same-agent", cwd=tmp_path)

    assert json.loads(done.stdout) == json.loads((tmp_path / "run" / "summary.json").read_text())
    assert (done.returncode, refused.returncode, resumed.returncode, len(server.requests)) == (0, 2, 0, 6)
    assert "--same-agent" in refused.stderr


def test_a_missing_key_or_a_dead_server_is_one_line_before_any_work(tmp_path):
    with ScriptedServer(respond) as server:
        pass
    for options, cause in ((["--model", "openai:m"], "OPENAI_API_KEY"), (against(server)[1:], "Cannot reach")):
        done = etapp("eval", *options, "--out", tmp_path / "run")
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
        assert cause in done.stderr
    assert not (tmp_path / "run").exists()


def test_a_dry_run_sends_nothing_and_an_unscored_run_exits_with_3_without_saving_the_key(tmp_path):
    env = {**os.environ, "OPENAI_API_KEY": "sk-very-secret-key-0123456789"}
    with ScriptedServer(lambda request: respond(request) if "tools" in request else "No verdict.") as server:
        command = against(server, "--limit", 4, "--price", "2,10", "--out", tmp_path / "run", "--json")
        estimate = json.loads(etapp(*command, "--dry-run", env=env).stdout)
        assert not server.headers and not (tmp_path / "run").exists()
        done = etapp(*command, env=env)

    agent = estimate["agent"]
    assert (estimate["episodes"], estimate["judge"]["requests"]) == (4, 4)
    assert agent["cost"] == pytest.approx((agent["input_tokens"] * 2 + agent["output_tokens"] * 10) / 1e6)
    assert (done.returncode, json.loads(done.stdout)["unscored"]) == (3, 4)
    assert not any("very-secret" in path.read_text() for path in (tmp_path / "run").iterdir())


@pytest.mark.slow
def test_a_flaky_server_and_three_kills_end_in_the_clean_run(tmp_path):
    faults = [
        Fault.rate_limit(0),
        Fault.error(500),
        Fault.error(503),
        Fault.reset(),
        Fault.error_in_200(),
        Fault.junk(),
    ]
    faults.append(Fault.hang())
    dice, lock, dealt = random.Random(7), threading.Lock(), Counter()

    def flaky(request):
        with lock:
            fault = dice.randrange(len(faults)) if dice.random() < 0.2 else None
            dealt[fault] += 1
        return respond(request) if fault is None else faults[fault]

    with ScriptedServer(respond, record=False) as server:
        command = against(server, "--limit", 120, "--request-timeout", 3, "--retries", 12, "--json")
        clean = etapp(*command, "--out", tmp_path / "clean")
        server.respond, folder, kept = flaky, tmp_path / "flaky", b""
        for episodes, blow in ((15, signal.SIGKILL), (35, signal.SIGINT), (55, signal.SIGKILL), (75, signal.SIGKILL)):
            process = subprocess.Popen([*ETAPP, *command, "--out", folder], stderr=subprocess.PIPE, text=True)
            wait_for_episodes(folder, episodes, process)
            process.send_signal(blow)
            complaints = process.communicate()[1]
            assert process.returncode == (130 if blow == signal.SIGINT else -9)
            assert "Traceback" not in complaints
            assert (folder / "episodes.jsonl").read_bytes().startswith(kept)
            kept = (folder / "episodes.jsonl").read_bytes().rpartition(b"\n")[0]
        last = etapp(*command, "--out", folder)

    assert (last.returncode, last.stdout) == (0, clean.stdout)
    assert set(dealt) == {None, *range(len(faults))}
    for name in ("episodes", "verdicts"):
        assert saved(folder, name) == saved(tmp_path / "clean", name)
