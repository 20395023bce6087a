import asyncio
import pickle
import sys
import threading
from dataclasses import replace
from functools import partial
from operator import methodcaller
from pathlib import Path

import pytest
from langchain_openai import ChatOpenAI

from etapp_langgraph import EtappError, KeyPointJudge, RequestPolicy, load_model
from etapp_langgraph.errors import MissingExtraError
from etapp_langgraph.eval.evaluate import plan_evaluation
from etapp_langgraph.runner import worker
from etapp_langgraph.runner.cluster.jobs import ClusterJob, RunSpec
from etapp_langgraph.runner.cluster.slots import JobSlots
from etapp_langgraph.runner.cluster.worker_state import _WorkerState
from etapp_langgraph.runner.manifest import benchmark_identity

URL = "http://127.0.0.1:1/v1"


def build(**changes):
    return plan_evaluation("idle", limit=2, **changes).benchmark


def spec(**changes):
    settings = {"requests": RequestPolicy(), "concurrency": 8, "timeout": None, "shares_terminal": False}
    return replace(RunSpec("run", build, benchmark_identity(build()), folder=Path.cwd(), **settings), **changes)


async def test_slots_keep_their_limit_and_let_a_job_run_alone():
    gate, inside, company = JobSlots(lambda: 3), set(), {}

    async def job(name):
        async with gate.admit(alone=name.startswith("alone")):
            inside.add(name)
            await asyncio.sleep(0)
            company[name] = set(inside)
            await asyncio.sleep(0)
            inside.remove(name)

    names = ["a", "b", "c", "d", "alone 1", "gives up", "e", "alone 2", "f"]
    tasks = {name: asyncio.create_task(job(name)) for name in names}
    await asyncio.sleep(0)
    tasks.pop("gives up").cancel()
    await asyncio.gather(*tasks.values())

    assert list(company) == list(tasks)
    assert max(map(len, company.values())) == 3
    assert [name for name in company if any("alone" in other for other in company[name])] == [
        "alone 1",
        "alone 2",
    ]
    assert company["alone 1"] == {"alone 1"}


async def test_a_process_builds_once_and_takes_its_share_of_the_rate_limit(monkeypatch):
    builds, shares = [], []

    def request_manager(policy, concurrency, real=worker.request_manager):
        shares.append((policy.per_minute, concurrency))
        return real(policy, concurrency)

    monkeypatch.setattr(worker, "request_manager", request_manager)
    run = spec(requests=RequestPolicy(per_minute=600), build=lambda: builds.append(1) or build())
    case, worker_state = build().cards[0].case_id, _WorkerState()
    answers = await asyncio.gather(
        *(worker_state.answer(ClusterJob(run, n, methodcaller("play", case, 0))) for n in (2, 2, 4))
    )

    assert [answer.value.episode.case_id for answer in answers] == [case] * 3
    assert (builds, shares) == ([1], [(300, 4), (150, 2)])


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        ({"setting": "all"}, 'setting is "given" for the run and "all" here'),
        ({"seed": 1}, "cases is"),
    ],
)
async def test_a_process_that_builds_something_else_plays_nothing(other, difference):
    with pytest.raises(EtappError, match=difference):
        await _WorkerState().answer(ClusterJob(spec(build=partial(build, **other)), 1, None))


async def test_a_process_works_in_one_runs_folder_at_a_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    worker_state = _WorkerState()
    await worker_state.answer(ClusterJob(spec(folder=tmp_path / "mine"), 1, None))
    assert Path().samefile(tmp_path / "mine")
    with pytest.raises(EtappError, match="one working folder"):
        await worker_state.answer(ClusterJob(spec(id="another", folder=tmp_path), 1, None))
    await worker_state.end("run")
    assert Path().samefile(tmp_path)


def holding(value):
    return lambda tools, memory: value


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"scheduler": "tcp://127.0.0.1:1"}, "not both"),
        ({"workers": None, "scheduler": " "}, "needs an address"),
        ({"workers": 0}, "at least 1"),
        ({"workers": 32}, "Add --concurrency 32"),
        ({"model": load_model("openai:m", base_url="http://me:hunter2@127.0.0.1:1/v1")}, "base URL may hold a key"),
        (
            {"judge": KeyPointJudge(load_model("openai:m", base_url=URL, default_headers={"X": "hunter2"}))},
            "default_headers may hold",
        ),
        ({"model": ChatOpenAI(model="m", base_url=URL, api_key="hunter2")}, "The model cannot be sent.*load_model"),
        ({"agent": holding("sk-hunter2hunter2")}, "hold a key.*file.py:attr"),
        ({"agent": holding("hunter2 from the environment")}, "hold a key.*file.py:attr"),
        ({"agent": lambda tools, memory: lambda: "sk-hunter2hunter2"}, "hold a key.*file.py:attr"),
        ({"agent": holding(object())}, "marker.*file.py:attr"),
        ({"agent": holding(threading.Lock())}, "cannot be pickled.*file.py:attr"),
    ],
)
def test_bad_worker_arguments_are_named_before_anything_starts(arguments, cause, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "hunter2 from the environment")
    with pytest.raises(EtappError, match=cause) as raised:
        plan_evaluation(**{"workers": 2, "limit": 1, **arguments})
    assert "hunter2" not in str(raised.value)


def test_a_worker_loads_the_model_again_with_its_own_key(monkeypatch):
    monkeypatch.setenv("MY_KEY", "the-parents-key")
    model = load_model("openai:m", base_url=URL, api_key_env="MY_KEY", max_tokens=9)
    plan = plan_evaluation(model=model, judge=model, limit=1, workers=2)
    sent = pickle.dumps(plan.rebuild)
    monkeypatch.setenv("MY_KEY", "the-workers-key")
    rebuilt = pickle.loads(sent)().benchmark

    assert b"the-parents-key" not in sent
    assert rebuilt.models[0].openai_api_key.get_secret_value() == "the-workers-key"
    assert benchmark_identity(rebuilt) == benchmark_identity(plan.benchmark)


def test_a_model_that_was_changed_after_loading_is_not_replaced_by_the_original():
    model = load_model("openai:m", base_url=URL).model_copy(update={"temperature": 0.9})
    with pytest.raises(EtappError, match="The model cannot be sent"):
        plan_evaluation(model=model, limit=1, workers=2)


def test_the_extra_is_asked_for(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MissingExtraError, match=r"--workers needs the 'dask' extra"):
        plan_evaluation(limit=1, workers=2)
