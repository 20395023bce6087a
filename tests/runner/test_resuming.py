import errno
import json
import shutil
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etapp_langgraph import Budget, EtappError, RequestPolicy, RunWarning, evaluate, load_model, load_run
from etapp_langgraph.runner.sampling import spread_sample
from etapp_langgraph.runs.jsonl import Appender, read_records
from etapp_langgraph.runs.store import RunStore
from etapp_langgraph.schema.episode import Episode
from tests.support.assistant import is_judging, respond, saved
from tests.support.server import Fault, ScriptedServer


@pytest.fixture
def server():
    with ScriptedServer(respond) as running:
        yield running


def run_on(server, out, **options):
    model = load_model("openai:scripted", base_url=server.url)
    return evaluate("fc", **{"model": model, "judge": model, "setting": "all", "limit": 6, "out": out, **options})


def requests_since(server, start):
    return Counter("judge" if is_judging(request) else "agent" for request in server.requests[start:])


def test_a_torn_folder_resumes_to_the_same_run_and_pays_only_for_what_was_lost(server, tmp_path):
    whole = run_on(server, tmp_path / "whole", concurrency=1)
    torn = shutil.copytree(whole.path, tmp_path / "torn")
    episodes, verdicts = ((torn / name).read_bytes().splitlines(True) for name in ("episodes.jsonl", "verdicts.jsonl"))
    (torn / "episodes.jsonl").write_bytes(b"".join(episodes[:4]) + episodes[4][:900])
    (torn / "verdicts.jsonl").write_bytes(b"".join(verdicts[:5]) + verdicts[5][:40])
    assert len(list(load_run(torn).episodes())) == 4

    start = len(server.requests)
    assert run_on(server, torn).summary == whole.summary
    assert requests_since(server, start) == {"agent": 2 * 3, "judge": 4}
    assert saved(torn, "episodes") == saved(whole.path, "episodes")
    assert saved(torn, "verdicts") == saved(whole.path, "verdicts")


@pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
def test_resuming_retries_the_errors_only(server, tmp_path):
    faults = iter([Fault.error(503), Fault.error(503)])
    server.respond = lambda request: next(faults, None) or respond(request)
    first = run_on(server, tmp_path, concurrency=1, requests=RequestPolicy(retries=0)).summary
    assert (first["episodes"], first["errors"], first["checks"]["procedure"]["n"]) == (6, 2, 4)

    start = len(server.requests)
    second = run_on(server, tmp_path).summary
    assert (second["episodes"], second["errors"]) == (6, 0)
    assert requests_since(server, start) == {"agent": 2 * 3, "judge": 2}


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"setting": "given"}, 'setting was "all", now "given"'),
        ({"limit": 2}, "limit was 1, now 2"),
        ({"trials": 2}, "trials was 1, now 2"),
        ({"model": {"temperature": 0.7}}, "model.temperature was 0, now 0.7"),
        ({"judge": {"model": "other"}}, "judge was openai:scripted, now openai:other"),
        ({"judge": {"temperature": 1}}, "model.temperature was 0, now 1"),
    ],
)
def test_changed_settings_are_refused_and_nothing_is_touched(server, tmp_path, change, difference):
    run_on(server, tmp_path, limit=1)
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    for role in {"model", "judge"} & change.keys():
        change = {role: load_model("openai:scripted", base_url=server.url, **change[role])}
    with pytest.raises(EtappError, match=difference):
        run_on(server, tmp_path, **{"limit": 1, **change})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_folder_has_one_writer_and_other_files_are_not_overwritten(tmp_path):
    with RunStore.open(tmp_path / "busy"), pytest.raises(EtappError, match="another process is writing"):
        evaluate("idle", limit=1, out=tmp_path / "busy")
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(EtappError, match=r"would overwrite its report\.html"):
        evaluate("idle", limit=1, out=tmp_path)


def test_a_full_disk_keeps_what_finished(server, tmp_path, monkeypatch):
    class Filling:
        room = 40_000

        def __init__(self, file):
            self.file = file

        def write(self, data):
            if Filling.room <= 0:
                raise OSError(errno.ENOSPC, "No space left on device")
            written = self.file.write(data[: Filling.room])
            Filling.room -= written
            return written

        def __getattr__(self, name):
            return getattr(self.file, name)

    def write(appender, data, real=Appender._write):
        file, appender._file = appender._file, Filling(appender._file)
        try:
            real(appender, data)
        finally:
            appender._file = file

    with monkeypatch.context() as patch, pytest.raises(EtappError, match=r"No space left.*episodes are kept"):
        patch.setattr(Appender, "_write", write)
        run_on(server, tmp_path / "full", concurrency=1)
    assert 0 < len(saved(tmp_path / "full", "episodes")) < 6
    assert run_on(server, tmp_path / "full").summary == run_on(server, tmp_path / "roomy").summary


def test_damage_inside_a_file_and_a_newer_format_are_named(tmp_path):
    path = evaluate("idle", limit=3, out=tmp_path).path / "episodes.jsonl"
    lines = path.read_text().splitlines(True)
    path.write_text(lines[0] + lines[1][:50] + "\n" + lines[2])
    with pytest.raises(EtappError, match=r"episodes\.jsonl, line 2: damaged"):
        evaluate("idle", limit=3, out=tmp_path)
    path.write_text(json.dumps({**json.loads(lines[0]), "format_version": 99, "new": 1}) + "\n")
    with pytest.raises(EtappError, match=r"format 99.*Upgrade"):
        list(load_run(tmp_path).episodes())


def test_text_that_utf8_cannot_hold_is_still_saved(tmp_path):
    appender = Appender(tmp_path / "episodes.jsonl")
    appender.append(Episode(case_id="c", persona="p", stop_reason="answered", messages=({"content": "a\ud83db"},)))
    appender.close()
    assert next(read_records(Episode, tmp_path / "episodes.jsonl")).messages == ({"content": "a?b"},)


def test_a_token_cap_stops_cleanly_and_a_higher_one_resumes(server, tmp_path):
    whole = run_on(server, tmp_path / "whole", limit=12)
    usages = [record.usage for record in (*whole.episodes(), *whole.verdicts())]
    tokens = sum(usage.input_tokens + usage.output_tokens for usage in usages)

    with pytest.warns(RunWarning, match="token cap was reached"):
        capped = run_on(server, tmp_path / "capped", limit=12, budget=Budget(max_tokens=tokens // 2)).summary
    assert capped["episodes"] == capped["scored"] in (6, 7)
    assert not capped["complete"]
    start = len(server.requests)
    with pytest.warns(RunWarning, match="token cap was reached"):
        run_on(server, tmp_path / "capped", limit=12, budget=Budget(max_tokens=tokens // 2))
    assert len(server.requests) == start
    assert run_on(server, tmp_path / "capped", limit=12, budget=Budget(max_tokens=tokens * 2)).summary == whole.summary


def test_a_money_cap_needs_prices_and_token_counts(server, tmp_path):
    with pytest.raises(EtappError, match="needs prices"):
        Budget(max_cost=1)
    with pytest.warns(RunWarning, match="money cap was reached"):
        assert run_on(server, tmp_path / "dear", budget=Budget(max_cost=1, price=(1e3, 1e3))).summary["episodes"] == 1
    server.usage = False
    with pytest.warns(RunWarning, match="no token counts"):
        run = run_on(server, tmp_path / "blind", budget=Budget(max_tokens=10**9))
    assert [episode.usage.input_tokens for episode in run.episodes()] == [None]


def test_with_the_cache_a_repeated_run_makes_no_request_but_a_new_trial_does(server, tmp_path):
    cached = RequestPolicy(cache=tmp_path / "cache")
    first = run_on(server, tmp_path / "first", requests=cached).summary
    start = len(server.headers)
    second = run_on(server, tmp_path / "second", requests=cached).summary
    assert len(server.headers) == start
    assert (second["judge"], second["checks"]) == (first["judge"], first["checks"])

    start = len(server.requests)
    run_on(server, tmp_path / "third", requests=cached, trials=2)
    assert requests_since(server, start) == {"agent": 6 * 3, "judge": 6}


def test_a_server_that_dies_ends_the_run_early(server, tmp_path):
    server.respond = lambda request: Fault.error(503)
    with pytest.warns(RunWarning) as heard:
        summary = run_on(server, tmp_path, limit=40, concurrency=1, requests=RequestPolicy(retries=0)).summary
    assert summary["errors"] == summary["episodes"] == 8
    assert "in a row could not reach a server" in str(heard[-1].message)


@given(st.integers(1, 96), st.integers(0, 5))
def test_a_sample_is_even_and_grows_by_adding(limit, seed):
    grid = [(f"task{task}", f"persona{persona}") for task in range(12) for persona in range(8)]
    sample = spread_sample(grid, limit, seed, lambda item: item)
    tasks, personas = (Counter(item[side] for item in sample) for side in (0, 1))
    assert len(set(sample)) == limit
    assert max(tasks.values()) == -(-limit // 12)
    assert max(personas.values()) <= -(-limit // 8) + 1
    assert set(sample) <= set(spread_sample(grid, limit + 1, seed, lambda item: item))


@pytest.mark.parametrize("name", ["trials", "concurrency", "limit"])
def test_a_count_must_be_whole(tmp_path, name):
    with pytest.raises(EtappError, match=f"{name} must be a whole number of at least 1, not 1.5"):
        evaluate("idle", out=tmp_path, **{name: 1.5})
