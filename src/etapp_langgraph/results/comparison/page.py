"""Writes compare.html."""

from pathlib import Path

from etapp_langgraph.results.comparison import wording
from etapp_langgraph.results.comparison.comparison import Comparison
from etapp_langgraph.results.pages.browser import Browser, FilterOption
from etapp_langgraph.results.pages.shell import write_page
from etapp_langgraph.results.run_index import top_score
from etapp_langgraph.results.summary.differences import BETTER, WORSE
from etapp_langgraph.results.summary.wording import VERDICT_NOTE, crash_text, scorer_label
from etapp_langgraph.schema.base import JsonDict


def write_comparison_page(path: Path, comparison: Comparison, result: JsonDict) -> Path:
    browser = Browser(comparison.run_indexes)
    rows_of: dict[str, list[int]] = {}
    for position, row in enumerate(browser.rows):
        rows_of.setdefault(row.case.case_id, []).append(position)
    moves, points = [], []
    for number, pair in enumerate(result["pairs"], 1):
        for direction in (BETTER, WORSE):
            label = f"{pair['after']} {direction} than {pair['before']}"
            rows = sorted(row for case in pair["cases"][direction] for row in rows_of[case["case_id"]])
            moves.append(FilterOption(f"{number}-{direction}", label, rows))
            for rank, point in enumerate(pair["key_points"][direction], 1):
                positions = {row: position for case, position in point["cases"].items() for row in rows_of[case]}
                points.append(
                    FilterOption.about_point(f"{number}-{direction}-{rank}", f"{label}: {point['text']}", positions)
                )
        for ruling in pair["rulings"]:
            said = ruling["unscored"] or " In the other order: ".join(ruling["reasons"])
            winner = {1: f"{pair['after']} wins", 0: "a tie", -1: f"{pair['before']} wins", None: "unscored"}
            outcome = winner[ruling["outcomes"].get("overall")]
            remark = f"Pairwise judge, {pair['before']} against {pair['after']}: {outcome}. {said}"
            browser.remarks[ruling["case_id"], ruling["trial"]].append(remark)
    browser.add_filter("change", "Change", moves)
    browser.add_filter("point", "Key point", points)
    browser.add_case_filters()
    return write_page(
        path,
        "compare.html",
        comparison=result,
        wording=wording,
        top_score=top_score,
        scorer_label=scorer_label,
        crash_text=crash_text,
        verdict_note=VERDICT_NOTE,
        **browser.packed(),
    )
