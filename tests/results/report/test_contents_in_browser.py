"""What the pages say about misses, judges, failed episodes, comparisons and ToolSpectrum, in real Chromium."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from etapp_langgraph import compare, evaluate
from etapp_langgraph.results.report import write_report
from etapp_langgraph.runs.run import load_run
from etapp_langgraph.schema.episode import OwnCall, ToolCall
from etapp_langgraph.schema.run import CardPoint
from etapp_langgraph.schema.verdict import Mark, Misreport
from etapp_langgraph.spectrum.evaluate import evaluate_spectrum
from tests.support.runs import CRASH, ERROR, UNSCORED, make_run

pytestmark = pytest.mark.slow

FORMAT_1 = Path(__file__).parents[2] / "formats" / "v1"


def test_a_miss_shows_wanted_against_got_beside_the_reference(visit, tmp_path):
    evaluate("idle", tasks=["running-late"], personas=["Jun Takeda"], out=tmp_path)
    page = visit(tmp_path / "report.html", "#cases")
    miss = page.locator(".points li", has_text="sign-off").first
    expect(miss.locator("dt")).to_have_text(["Wanted", "Got"])
    expect(miss.locator("dd")).to_have_text([re.compile(r"a mail with .*Jun"), "sent no mail"])
    expect(miss.locator(".basis")).to_have_text("from its calls")
    calls = page.locator(".part", has=page.get_by_role("heading", name="Calls"))
    expect(calls.locator(".reference")).to_contain_text(re.compile(r"send_email.*receiver.*@"))
    own, reference = (side.bounding_box() for side in calls.locator(".side").all())
    assert own["y"] == reference["y"] and own["x"] + own["width"] <= reference["x"]


def test_a_refused_booking_is_not_called_skipped(visit, tmp_path):
    evaluate("baseline", tasks=["book-catch-up"], personas=["Jun Takeda"], out=tmp_path)
    page = visit(tmp_path / "report.html", "#cases?case=book-catch-up/jun-takeda")
    expect(page.locator(".mark.missed").first).to_contain_text(re.compile("the tool refused the call.*overlaps"))
    expect(page.locator(".case")).not_to_contain_text("skipped")


def test_each_mark_says_what_it_rests_on(visit, tmp_path):
    marks = [
        Mark(key_point=n, dimension="procedure", text="Point", mark=2, reason="Met", basis=basis)
        for n, basis in enumerate(("deeds", "words", "reader", None))
    ]
    page = visit(write_report(make_run(tmp_path, verdict={"marks": marks})), "#cases")
    expect(page.locator(".basis")).to_have_text(["from its calls", "from its words", "by a reader"])


def test_failure_kinds_account_for_every_failing_episode(visit, tmp_path):
    run = make_run(
        tmp_path,
        lambda task, *_: {0: 0.0, 1: 0.0, 2: ERROR}.get(task, 1.0),
        judges={"strict": lambda task, *_: 2 if task == 3 else 5},
        verdict=lambda task, *_: {"failures": ["wrong value"] * (task == 0)},
    )
    page = visit(write_report(run))
    kinds = ["ended in an error", "kind not recorded", "missed only by a judge", "wrong value"]
    expect(page.locator("#failures tbody th")).to_have_text(kinds)
    expect(page.locator("#failures .count")).to_have_text(["2"] * 4)
    expect(page.locator("#failures")).to_contain_text(re.compile(r"cover 8 of 20 episodes.*etapp rescore", re.DOTALL))
    page.get_by_role("link", name="missed only by a judge").click()
    expect(page.locator(".request")).to_have_text(["Request 3"] * 2)


def test_most_missed_does_not_give_one_personas_value_for_all(visit, tmp_path):
    def card(task, persona, _):
        text = f"Orders {('Soup', 'Green Curry')[persona]}."
        return {"key_points": [CardPoint(dimension="procedure", text=text, checked=True)]}

    page = visit(write_report(make_run(tmp_path, 0.0, tasks=1, card=card)))
    expect(page.locator(".missed .point")).to_have_text(["Orders [varies]."])
    expect(page.locator(".missed li")).to_contain_text("for example “Orders Soup.”")


def test_a_page_with_a_judge(visit, tmp_path):
    run = make_run(tmp_path, judges={"strict": lambda task, *_: {0: UNSCORED, 1: 1}.get(task, 5)})
    page = visit(write_report(run))
    expect(page.locator(".card.procedure strong")).to_have_text(["1.00", "4.56"])
    page.locator(".examples a").first.click()
    expect(page.locator(".focus .scorer")).to_have_text(["checks", "strict"])
    expect(page.locator(".focus .sign")).to_have_text(["✓", "✕"])
    page.goto(page.url.partition("#")[0] + "#cases?outcome=unscored")
    expect(page.locator(".scores")).to_contain_text("Unscored: no valid verdict")


def test_failed_episodes_show_their_ending_its_remedy_and_their_cost_to_the_mean(visit, tmp_path):
    run = make_run(
        tmp_path,
        lambda task, *_: CRASH if task < 3 else ERROR if task < 5 else 1.0,
        episode=lambda task, *_: {"usage": {"cut_off_replies": int(task == 9)}},
    )
    page = visit(write_report(run))
    expect(page.locator(".card .crashes")).to_have_text(["(0.62 with crashes as 0)"] * 3)
    expect(page.locator(".groups .crashes").first).to_have_text("(0.62 with crashes as 0)")
    expect(page.locator("#endings th")).to_have_text(["answered", "crash", "infrastructure", "token limit"])
    expect(page.locator("#overview").get_by_text("Raise the model's max_tokens")).to_have_count(1)
    page.get_by_role("link", name="6 episodes of 20").click()
    expect(page.locator(".rows li")).to_have_count(6)
    expect(page.locator(".scores")).to_contain_text(re.compile("KeyError: 'city'.*Fix the error"))
    page.get_by_label("Ending").select_option("token limit")
    expect(page.locator(".scores")).to_contain_text("Raise the model's max_tokens")


def test_misreports_stand_ins_and_tasks_left_out(visit, tmp_path):
    misreport = Misreport(kind="not_done", sentence="I sent it.", log="no mail was sent")
    own = OwnCall(name="start_song", args={"loudness": "low"}, result="Started")
    run = make_run(
        tmp_path,
        verdict=lambda task, persona, _: (
            {"misreports": [misreport], "failures": ["misreport"]} if (task, persona) == (4, 1) else {}
        ),
        episode={"tool_calls": [ToolCall(name="play_music", args={"volume": 30}, ok=True, result="{}", via=own)]},
        left_out={"run-bath": ("control_bathtub_in_home",)},
    )
    page = visit(write_report(run))
    expect(page.locator(".strip")).to_contain_text(re.compile(r"Misreported\s*1\s*Tasks left out\s*1"))
    page.get_by_text("1 task left out").click()
    expect(page.get_by_role("row", name="run-bath control_bathtub_in_home")).to_be_visible()
    page.locator(".misreports a").click()
    expect(page.locator(".rows li")).to_have_count(1)
    expect(page.locator(".misreport dd")).to_have_text(["I sent it.", "no mail was sent"])
    expect(page.locator(".call code")).to_have_text(["start_song", "play_music"])
    expect(page.locator(".call dd")).to_have_text(["low", "30"])


@pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
def test_toolspectrum_names_the_weaker_factor_and_shows_each_figure_once(visit, tmp_path):
    evaluate_spectrum("baseline", limit=60, out=tmp_path)
    page = visit(tmp_path / "report.html")
    expect(page.locator(".conclusion")).to_contain_text(re.compile(r"weaker.*95% interval"))
    expect(page.locator(".conclusion")).to_be_in_viewport()
    expect(page.locator(".card h2")).to_contain_text(["Required parameters (RP)", "Optional parameters (OP)"])
    titles = page.locator("#overview .panel h2").all_inner_texts()
    repeatable = [title for title in titles if re.search("by (split|context|domain)|Kinds of error|Failure", title)]
    assert repeatable == ["Scores by context", "Scores by domain", "Failure kinds"]
    page.locator(".examples a").first.click()
    expect(page.locator(".reference .call")).to_have_count(1)


@pytest.mark.parametrize("name", ["run", "spectrum-run"])
def test_a_run_of_format_1_is_shown(visit, tmp_path, name):
    run = load_run(shutil.copytree(FORMAT_1 / name, tmp_path / name))
    page = visit(write_report(run), "#cases?outcome=missed+a+key+point")
    expect(page.get_by_role("status")).to_contain_text(f"of {run.summary['episodes']} episodes")
    expect(page.locator(".mark").first).to_be_visible()
    expect(page.locator(".reference")).to_have_count(0)


@pytest.mark.parametrize(("width", "count"), [(900, 2), (1320, 2), (1320, 3), (900, 3), (360, 2)])
def test_a_comparison_lines_up_its_runs_and_cuts_none_off(visit, tmp_path, width, count):
    def run(number):
        marks = [
            Mark(key_point=n, dimension="procedure", text="Point", mark=0, reason="Long reason. " * (1 + 20 * number))
            for n in range(3)
        ]
        return make_run(tmp_path / f"run-{number}", tasks=2, verdict={"marks": marks})

    compare(*map(run, range(count)), out=tmp_path)
    page = visit(tmp_path / "compare.html", "#cases?case=task-0/user-0", viewport={"width": width, "height": 800})
    pane = page.locator(".pane").bounding_box()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    expect(page.locator(".points > li")).to_have_count(3)
    for point in page.locator(".points > li").all():
        expect(point.locator(".run")).to_have_text([f"run-{number}" for number in range(count)])
        boxes = [side.bounding_box() for side in point.locator(".side").all()]
        assert all(box["x"] + box["width"] <= pane["x"] + pane["width"] for box in boxes)
        assert (boxes[0]["y"] == boxes[1]["y"]) == (width >= 900)


def test_a_comparison_has_a_table_by_split_and_counts_crashes(visit, tmp_path):
    def card(task, *_):
        return {"groups": {"split": ("unseen-tasks" if task < 5 else "in-domain",)}}

    old = make_run(tmp_path / "old", 0.5, card=card)
    new = make_run(tmp_path / "new", lambda task, *_: 0.5 if task < 5 else 1.0 if task < 9 else CRASH, card=card)
    compare(old, new, out=tmp_path)
    page = visit(tmp_path / "compare.html")
    table = page.get_by_role("region", name="new minus old, by split")
    expect(table.get_by_role("row", name="in-domain Procedure")).to_contain_text("+0.50")
    expect(table.get_by_role("row", name="unseen-tasks Procedure")).to_contain_text("+0.00")
    expect(page.locator(".card .crashes").first).to_have_text("(+0.15 with crashes as 0)")
