"""The keyboard, the address, Back, the filters and the search, in real Chromium."""

import pytest
from playwright.sync_api import expect

from etapp_langgraph.results.report import write_report
from etapp_langgraph.schema.run import CardPoint
from etapp_langgraph.schema.verdict import Mark
from tests.support.runs import UNPLAYED, make_run

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 740}}
ANSWERS = {
    (1, 0): "I’ve set an alarm for the café.",
    (2, 0): "For an alarm, it's set.",
    (3, 1): 'I sent "Running late" – see you.',
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """160 episodes. Task 30 misses Personalization, and User 0 misses Proactivity in tasks 0 to 9."""
    run = make_run(
        tmp_path_factory.mktemp("run"),
        lambda task, persona, _: (1.0, float(task != 30), float(persona > 0 or task >= 10)),
        judges={"strict": 5},
        episode=lambda task, persona, _: {"answer": ANSWERS.get((task, persona), f"Done {task}/{persona}.")},
        verdict=lambda task, *_: {"failures": ["preference ignored"] * (task == 30)},
        tasks=40,
        personas=4,
    )
    return write_report(run)


def menu(page, label):
    return page.get_by_label(label, exact=True).locator("visible=true")


def expect_matches(page, count):
    expect(page.get_by_role("status")).to_contain_text(f"{count} of 160 episodes")
    expect(page.locator(".rows li")).to_have_count(min(count, 100))


@pytest.mark.parametrize(("start", "key"), [("Home", "ArrowRight"), ("End", "ArrowLeft")])
def test_arrows_reach_every_cell_of_a_sparse_heat_map(visit, tmp_path, start, key):
    run = make_run(
        tmp_path, lambda task, persona, _: 1.0 if persona == task * 7 % 16 else UNPLAYED, tasks=40, personas=16
    )
    page = visit(write_report(run))
    page.locator(".heat a").first.focus()
    page.keyboard.press(start)
    reached = set()
    for _ in range(40):
        reached.add(page.evaluate("document.activeElement.href"))
        page.keyboard.press(key)
    assert len(reached) == 40
    page.keyboard.press("Home")
    for _ in range(15):
        page.keyboard.press("ArrowDown")
    expect(page.locator(".heat tbody tr:last-child a:focus")).to_have_count(1)


def test_back_returns_the_focus_to_what_was_opened(visit, report):
    page = visit(report)
    for link in (page.locator(".heat a").nth(57), page.locator(".examples a").nth(1)):
        link.focus()
        page.keyboard.press("Enter")
        expect(page.locator(".case h2")).to_be_focused()
        page.go_back()
        expect(link).to_be_focused()
        expect(link).to_be_in_viewport()
    page.locator("#to-cases").click()
    page.get_by_text("Clear filters").click()
    expect_matches(page, 160)
    page.locator(".rows a").nth(20).click()
    expect(page.locator(".case h2")).to_be_focused()
    page.go_back()
    expect(page.locator(".rows a").nth(20)).to_be_focused()


def test_the_list_is_one_tab_stop_and_the_shortcuts_are_shown(visit, report):
    page = visit(report, "#cases")
    expect(page.locator(".shortcuts")).to_be_visible()
    expect(page.locator(".shortcuts kbd")).to_have_text(["/", "j", "k", "↑ ↓", "Enter", "Esc"])
    page.locator(".rows a").first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.locator(".pane :focus")).to_have_count(1)
    for key in ("Escape", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".answer")).to_have_text("Done 0/2.")
    page.keyboard.press("Escape")
    expect(page.locator(".rows a").nth(2)).to_be_focused()


@pytest.mark.parametrize("leave", [lambda page: page.go_back(), lambda page: page.locator(".back").click()])
def test_a_phone_comes_back_to_the_row_that_was_opened(visit, report, leave):
    page = visit(report, "#cases", **PHONE)
    row = page.locator(".rows a").nth(60)
    row.scroll_into_view_if_needed()
    place = row.bounding_box()["y"]
    row.click()
    expect(page.locator(".case h2")).to_be_in_viewport()
    leave(page)
    expect(row).to_be_focused()
    assert row.bounding_box()["y"] == pytest.approx(place, abs=2)


def test_a_phone_finds_the_row_of_a_case_that_a_link_opened(visit, report):
    page = visit(report, "#cases?case=task-35/user-1", **PHONE)
    page.locator(".back").click()
    expect(page.locator(".rows a").nth(141)).to_be_in_viewport()


def test_the_search_box_follows_back_and_forward(visit, report):
    page = visit(report, "#cases")
    box = page.get_by_role("searchbox")
    for text, count in (("alarm", 2), ("alarm café", 1)):
        box.fill(text)
        expect_matches(page, count)
    page.go_back()
    expect_matches(page, 160)
    expect(box).to_have_value("")
    page.go_forward()
    expect_matches(page, 1)
    expect(box).to_have_value("alarm café")


def test_each_view_keeps_its_choices_and_has_them_in_its_link(visit, report):
    page = visit(report, "#cases?persona=User+0&q=alarm")
    page.locator("#to-overview").click()
    expect(page.locator("#overview")).to_be_visible()
    menu(page, "Dimension").select_option("proactivity")
    expect(page.locator(".heat a.shade-0")).to_have_count(10)
    menu(page, "Scorer").select_option("strict")
    expect(page.locator(".heat a.shade-0")).to_have_count(0)
    page.locator("#to-cases").click()
    expect_matches(page, 2)
    page.locator("#to-overview").click()
    expect(page.locator("#overview")).to_be_visible()
    page.reload()
    expect(menu(page, "Scorer")).to_have_value("strict")
    expect(menu(page, "Dimension")).to_have_value("proactivity")


def test_a_heat_map_cell_opens_at_the_miss_in_its_dimension(visit, report):
    page = visit(report, "#summary?dimension=proactivity")
    page.locator(".heat a.shade-0").nth(3).click()
    expect(page.locator(".focus")).to_contain_text("Minds proactivity in task 3")


def test_counts_in_menus_follow_the_other_filters_and_the_search(visit, report):
    page = visit(report, "#cases")
    menu(page, "Dimension").select_option("proactivity")
    expect_matches(page, 10)
    expect(menu(page, "Persona").locator("option")).to_contain_text(["User 0 (10)", "User 1 (0)"])
    expect(menu(page, "Dimension").locator("option")).to_contain_text(["Personalization (4)", "Proactivity (10)"])
    page.get_by_role("searchbox").fill("alarm")
    expect(menu(page, "Persona").locator("option")).to_contain_text(["User 0 (2)"])


@pytest.mark.parametrize("options", [{}, PHONE])
def test_an_example_scrolls_to_its_key_point(visit, tmp_path, options):
    points = [CardPoint(dimension="procedure", text=f"Point {n}", checked=True) for n in range(30)]
    marks = [
        Mark(key_point=n, dimension="procedure", text=f"Point {n}", mark=2 * (n != 25), reason="") for n in range(30)
    ]
    run = make_run(tmp_path, card={"key_points": points}, verdict={"marks": marks})
    page = visit(write_report(run), **options)
    page.locator(".examples a").first.click()
    expect(page.locator(".focus")).to_contain_text("Point 25")
    expect(page.locator(".focus")).to_be_in_viewport(ratio=1)


def test_search_finds_what_the_page_shows_however_it_is_typed(visit, report):
    page = visit(report, "#cases")
    queries = {
        "preference ignored": 4,
        '"set an alarm"': 1,
        "set an alarm": 2,
        "“set an  alarm”": 1,
        '"alarm an set"': 0,
        "i've": 1,
        "IT’S": 1,
        "cafe": 1,
        '"sent running late - see': 1,
        "play music": 160,
    }
    for query, count in queries.items():
        page.get_by_role("searchbox").fill("task-7/user-")
        expect(page.locator(".case")).to_contain_text("task-7/user-0")
        page.get_by_role("searchbox").fill(query)
        expect_matches(page, count)
