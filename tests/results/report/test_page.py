import base64
import gzip
import json
import re
import tracemalloc

from etapp_langgraph.results.report import write_report
from etapp_langgraph.results.summary import lift, write_summary
from tests.support.runs import ERROR, UNPLAYED, make_run, noisy


def chunks(page):
    found = re.findall(r'class="chunk">([^<]*)<', page)
    return [row for text in found for row in json.loads(gzip.decompress(base64.b64decode(text)))]


def test_the_page_is_self_contained(tmp_path):
    page = write_report(make_run(tmp_path, noisy(1))).read_text()
    assert "default-src &#39;none&#39;" in page
    assert not re.search(r"https?://|\bsrc=|@import|url\(", page)


def test_each_episode_meets_its_own_card_and_verdicts_in_any_file_order(tmp_path):
    pages = [
        write_report(make_run(tmp_path / str(seed) / "run", noisy(1), judges={"j": 3}, trials=2, shuffle=seed))
        for seed in (1, 2)
    ]
    assert pages[0].read_bytes() == pages[1].read_bytes()
    rows = chunks(pages[0].read_text())
    assert len(rows) == 40
    for row in rows:
        (side,) = row["sides"]
        keys = {(record["case_id"], record["trial"]) for record in (side["episode"], *side["verdicts"])}
        assert len(side["verdicts"]) == 2 and keys == {(row["card"]["case_id"], side["episode"]["trial"])}


def test_blank_and_torn_lines_do_not_shift_episodes(tmp_path):
    run = make_run(tmp_path)
    episodes = tmp_path / "episodes.jsonl"
    episodes.write_bytes(episodes.read_bytes().replace(b"\n", b"\r\n\r\n") + b'{"case_id": "tor')
    rows = chunks(write_report(run).read_text())
    assert [row["sides"][0]["episode"]["case_id"] for row in rows] == list(run.cases)


def test_runs_with_nothing_scored_still_get_a_page(tmp_path):
    assert "20 failed: the server is down" in write_report(make_run(tmp_path / "failed", ERROR)).read_text()
    assert "The run is incomplete" in write_report(make_run(tmp_path / "empty", UNPLAYED)).read_text()


def test_a_benchmarks_own_tables_are_shown(tmp_path):
    run = make_run(tmp_path)
    write_summary(run, {"tables": [{"title": "Refusals", "note": "", "columns": ["F1"], "rows": [[0.256], [None]]}]})
    assert "<td>0.26</td>" in write_report(run).read_text()


def test_memory_does_not_grow_with_transcripts(tmp_path):
    def peak(folder, size):
        run = make_run(
            folder, tasks=40, personas=16, episode={"answer": "x" * size}, card={"profile": {"a": "y" * size}}
        )
        tracemalloc.start()
        write_summary(run)
        write_report(run)
        _, highest = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return highest

    held_if_not_streamed = 640 * 2 * 20_000
    assert peak(tmp_path / "long", 20_000) - peak(tmp_path / "short", 1) < held_if_not_streamed / 4


def test_a_run_that_measured_nothing_is_not_called_flawless(tmp_path):
    unmeasured = write_report(make_run(tmp_path / "text-only", (None, None, None))).read_text()
    flawless = write_report(make_run(tmp_path / "flawless", 1.0)).read_text()
    assert "No key point was missed" in flawless and "No key point was missed" not in unmeasured
    filters = [
        gzip.decompress(base64.b64decode(re.search(r'id="index">([^<]*)', p)[1])) for p in (flawless, unmeasured)
    ]
    assert [b"missed nothing" in found for found in filters] == [True, False]
    assert "Nothing was measured" in unmeasured and "Nothing was measured" not in flawless


def test_the_first_screen_shows_what_a_lifts_control_run_cost(tmp_path):
    def paid(name, tokens):
        usage = {"requests": 1, "input_tokens": tokens, "output_tokens": 0}
        return make_run(tmp_path / name, episode={"usage": usage}, prices={"agent": {"input": 1, "output": 1}})

    run = paid("run", 100_000)
    write_summary(run, {"lift": lift(run, paid("control", 150_000))})
    assert re.findall(r"ost</dt><dd>([^<]*)", write_report(run).read_text()) == ["2.00", "3.00"]
