import asyncio
import sys
from dataclasses import replace
from operator import methodcaller
from pathlib import Path

import pytest

from etapp_langgraph import EtappError, RequestPolicy
from etapp_langgraph.cli.eval import AgentFlags, CaseFlags, EvalRecipe
from etapp_langgraph.cli.options import JudgeFlags, ModelFlags, SampleFlags, WorkerFlags
from etapp_langgraph.errors import MissingExtraError
from etapp_langgraph.runner import worker
from etapp_langgraph.runner.cluster.jobs import ClusterJob, RunSpec
from etapp_langgraph.runner.cluster.slots import JobSlots
from etapp_langgraph.runner.cluster.worker_state import _WorkerState
from etapp_langgraph.runner.manifest import blueprint

RECIPE = EvalRecipe(AgentFlags("idle"), ModelFlags(), CaseFlags(), SampleFlags(limit=2), JudgeFlags(), None)


def brief(**changes):
    settings = {"requests": RequestPolicy(), "concurrency": 8, "timeout": None, "shares_terminal": False}
    return replace(RunSpec("run", RECIPE.build, blueprint(RECIPE.build()), folder=Path.cwd(), **settings), **changes)


async def test_the_gate_keeps_its_limit_and_a_suspect_alone():
    gate, inside, company = JobSlots(lambda: 3), set(), {}

    async def job(name):
        async with gate.admit(alone=name.startswith("suspect")):
            inside.add(name)
            await asyncio.sleep(0)
            company[name] = set(inside)
            await asyncio.sleep(0)
            inside.remove(name)

    names = ["a", "b", "c", "d", "suspect 1", "gives up", "e", "suspect 2", "f"]
    tasks = {name: asyncio.create_task(job(name)) for name in names}
    await asyncio.sleep(0)
    tasks.pop("gives up").cancel()
    await asyncio.gather(*tasks.values())

    assert list(company) == list(tasks)
    assert max(map(len, company.values())) == 3
    assert [name for name in company if any("suspect" in other for other in company[name])] == [
        "suspect 1",
        "suspect 2",
    ]
    assert company["suspect 1"] == {"suspect 1"}


async def test_a_process_builds_once_and_takes_its_share_of_the_rate_limit(monkeypatch):
    builds, shares = [], []

    def request_manager(policy, concurrency, real=worker.request_manager):
        shares.append((policy.per_minute, concurrency))
        return real(policy, concurrency)

    monkeypatch.setattr(worker, "request_manager", request_manager)
    run = brief(requests=RequestPolicy(per_minute=600), build=lambda: builds.append(1) or RECIPE.build())
    case, worker_state = RECIPE.build().cards[0].case_id, _WorkerState()
    answers = await asyncio.gather(
        *(worker_state.answer(ClusterJob(run, n, methodcaller("play", case, 0))) for n in (2, 2, 4))
    )

    assert [answer.value.episode.case_id for answer in answers] == [case] * 3
    assert (builds, shares) == ([1], [(300, 4), (150, 2)])


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        (replace(RECIPE, agent=AgentFlags("idle", setting="all")), 'setting is "given" for the run and "all" here'),
        (replace(RECIPE, sample=SampleFlags(limit=2, seed=1)), "cases is"),
    ],
)
async def test_a_process_that_builds_something_else_plays_nothing(other, difference):
    with pytest.raises(EtappError, match=difference):
        await _WorkerState().answer(ClusterJob(brief(build=other.build), 1, None))


async def test_a_process_works_in_one_runs_folder_at_a_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    worker_state = _WorkerState()
    await worker_state.answer(ClusterJob(brief(folder=tmp_path / "mine"), 1, None))
    assert Path().samefile(tmp_path / "mine")
    with pytest.raises(EtappError, match="one working folder"):
        await worker_state.answer(ClusterJob(brief(id="another", folder=tmp_path), 1, None))
    await worker_state.end("run")
    assert Path().samefile(tmp_path)


@pytest.mark.parametrize(
    ("workers", "sent", "cause"),
    [
        (WorkerFlags(2, "tcp://127.0.0.1:1"), ModelFlags(), "not both"),
        (WorkerFlags(scheduler=" "), ModelFlags(), "needs an address"),
        (WorkerFlags(32), ModelFlags(), "Add --concurrency 32"),
        (WorkerFlags(2), ModelFlags("openai:m", "http://me:hunter2@127.0.0.1/v1"), "base URL may hold a key"),
        (WorkerFlags(2), JudgeFlags(judge_option=['default_headers={"X": "hunter2"}']), "default_headers may hold"),
    ],
)
def test_bad_worker_options_are_named(workers, sent, cause):
    with pytest.raises(EtappError, match=cause) as raised:
        workers.cluster(16, sent)
    assert "hunter2" not in str(raised.value)


def test_naming_a_keys_variable_is_no_secret_and_the_extra_is_asked_for(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MissingExtraError, match=r"--workers needs the 'dask' extra"):
        WorkerFlags(2).cluster(16, ModelFlags("openai:m", model_option=["api_key_env=MY_KEY", "max_tokens=9"]))
