"""The pages in real Chromium."""

import pytest
from playwright.sync_api import expect

from etapp_langgraph.eval.compare import compare
from etapp_langgraph.results.report import write_report
from etapp_langgraph.schema.episode import Change, ToolCall
from etapp_langgraph.schema.verdict import Mark
from tests.support.runs import ERROR, UNSCORED, make_run

pytestmark = pytest.mark.slow

HOSTILE = """</script><!--"'><img src=x onerror="window.ran=1"><script>window.ran=1</script>{{7*7}}"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    def checks(task, persona, _):
        return {(7, 0): ERROR, (7, 1): UNSCORED}.get((task, persona), (1.0, float(task != 30), 1.0))

    def episode(task, persona, _):
        return {"memory": "Likes jazz", **({"answer": "Bring a Sombrero"} if (task, persona) == (39, 3) else {})}

    return write_report(make_run(tmp_path_factory.mktemp("run"), checks, episode=episode, tasks=40, personas=4))


def test_one_click_from_the_most_missed_point_to_a_transcript(visit, report):
    page = visit(report)
    expect(page.locator(".missed li").first).to_be_in_viewport()
    page.locator(".missed .examples a").nth(1).click()
    expect(page.locator(".points .focus")).to_contain_text("Minds personalization in task 30")
    expect(page.locator(".answer")).to_have_text("Answer to task-30/user-1.")
    expect(page.locator(".rows li")).to_have_count(4)
    page.get_by_text("Memory shown to the agent").click()
    expect(page.get_by_text("Likes jazz")).to_be_visible()
    page.go_back()
    expect(page.locator("#overview")).to_be_visible()


def test_a_case_has_a_link(visit, report):
    expect(visit(report, "#cases?case=task-38/user-2").locator(".answer")).to_have_text("Answer to task-38/user-2.")
    expect(visit(report, "#cases?case=gone").locator(".pane")).to_contain_text("no case “gone”")


def test_filters_search_and_order(visit, report):
    page = visit(report, "#cases")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".rows li")).to_have_count(160)
    page.get_by_label("Order").select_option("low")
    expect(page.locator(".rows li").first).to_contain_text("Request 30")
    page.get_by_label("Outcome").select_option("failed")
    expect(page.locator(".pane")).to_contain_text("the server is down")
    page.get_by_label("Outcome").select_option("unscored")
    expect(page.locator(".pane")).to_contain_text("no valid verdict")
    page.get_by_text("Clear filters").click()
    page.get_by_role("searchbox").fill("sombrero")
    expect(page.get_by_role("status")).to_contain_text("1 of 160")
    expect(page.locator(".answer")).to_have_text("Bring a Sombrero")


def test_by_keyboard(visit, report):
    page = visit(report)
    page.locator("#heatmap").get_by_label("Dimension").focus()
    for key in ("Tab", "ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".answer")).to_have_text("Answer to task-2/user-1.")
    page.keyboard.press("j")
    expect(page.locator(".answer")).to_have_text("Answer to task-2/user-2.")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_the_heat_map_tells_low_high_and_no_score_apart(visit, report):
    page = visit(report)
    page.locator("#heatmap").get_by_label("Dimension").select_option(label="Personalization")
    assert [page.locator(f".heat a.shade-{shade}").count() for shade in (0, 4, "none")] == [4, 154, 2]


def test_on_a_phone_in_the_dark(visit, report):
    page = visit(report, viewport={"width": 360, "height": 740}, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 18, 24)")
    for target in ("#to-cases", ".rows a", ".back"):
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.locator(target).first.click()
    expect(page.locator(".list")).to_be_visible()
    expect(page.locator(".pane")).to_be_hidden()


def test_model_and_user_text_stays_text(visit, tmp_path):
    text = HOSTILE
    own = {"name": text, "args": {text: text}, "result": text}
    call = ToolCall(**own, ok=False, via=own)
    reference = {"asks": [(text, text)], "calls": [{"name": text, "args": {text: text}}], "answer": text}
    options = {
        "tasks": 1,
        "personas": 1,
        "card": dict.fromkeys(("case_id", "task_id", "persona", "request"), text)
        | {"groups": {text: [text]}, "profile": {text: text}, "situation": {text: text}, "reference": [reference]},
        "episode": dict.fromkeys(("answer", "memory", "plan"), text)
        | {"tool_calls": [call], "messages": [{"role": text, "content": text}], "offered_tools": [text]}
        | {"changes": [Change(table=text, kind="added", row={text: text})]},
        "verdict": {"failures": [text], "details": {text: text}}
        | {"marks": [Mark(key_point=5, dimension=text, text=text, mark=0, reason=text, wanted=text, got=text)]}
        | {"misreports": [{"kind": "differs", "sentence": text, "log": text}]},
        "judges": {text: 3},
        "settings": {"agent": text},
        "notes": [text],
        "left_out": {text: [text]},
    }
    runs = make_run(tmp_path / "a", 1.0, **options), make_run(tmp_path / "<b>", 0.0, **options)
    compare(*runs, out=tmp_path)
    for path in (write_report(runs[0]), tmp_path / "compare.html"):
        page = visit(path)
        page.locator(".examples a, .moved a").first.click()
        expect(page.locator(".answer").first).to_have_text(text)
        for summary in page.locator(".pane summary").all():
            summary.click()
        assert page.evaluate("[window.ran ?? null, document.querySelectorAll('img, b').length]") == [None, 0]


def test_a_comparison_shows_transcripts_side_by_side(visit, tmp_path):
    old = make_run(tmp_path / "old", 0.0, episode={"answer": "Old answer"})
    new = make_run(tmp_path / "new", lambda task, *_: float(task == 4), episode={"answer": "New\nanswer"})
    compare(old, new, out=tmp_path)
    page = visit(tmp_path / "compare.html")
    page.get_by_role("link", name="Minds procedure in task 4").click()
    expect(page.locator(".answer")).to_have_text(["Old answer", "New answer"])
    expect(page.locator(".focus .sign")).to_have_text(["✕", "✓"])
    left, right = (answer.bounding_box() for answer in page.locator(".answer").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
