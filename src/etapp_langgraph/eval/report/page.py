"""report.html."""

import json
from pathlib import Path

from etapp_langgraph.eval.ledger import MET, Entry, Ledger, top_score
from etapp_langgraph.eval.pages.browser import Browser, Option
from etapp_langgraph.eval.pages.shell import write_page
from etapp_langgraph.eval.runs.run import REPORT, SUMMARY, Run
from etapp_langgraph.eval.summary import summarize_ledger, wording
from etapp_langgraph.eval.summary.points import missed_points
from etapp_langgraph.eval.tables import Table
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.run import Manifest

SHOWN_POINTS = 30


def write_report(run: Run) -> Path:
    """Write the page from the run's saved summary, episodes and verdicts."""
    ledger = Ledger(run)
    summary = run.summary if (run.path / SUMMARY).exists() else summarize_ledger(ledger)
    browser = Browser({run.path.name: ledger})
    browser.add_labels("outcome", "Outcome", (_outcomes(entry, ledger) for entry in ledger.entries))
    points = _add_points(browser, ledger, wording.lead_scorer(summary))
    browser.add_labels("failure", "Failure kind", (entry.failures for entry in ledger.entries))
    browser.add_case_filters()
    browser.add_labels("stop", "Ending", ([entry.stop_reason.replace("_", " ")] for entry in ledger.entries))
    return write_page(
        run.path / REPORT,
        "report.html",
        manifest=run.manifest,
        summary=summary,
        wording=wording,
        top_score=top_score,
        points=points,
        settings=_settings_table(run.manifest),
        **browser.packed(),
    )


def _outcomes(entry: Entry, ledger: Ledger) -> list[str]:
    if entry.error is not None:
        return ["failed"]
    outcomes = ["scored" if ledger.is_scored(entry) else "unscored"]
    marks = [mark.mark for scorer in ledger.scorers for mark in entry.marks(scorer)]
    if any(mark < MET for mark in marks):
        outcomes.append("missed a key point")
    elif marks and outcomes == ["scored"]:
        outcomes.append("missed nothing")
    return outcomes


def _add_points(browser: Browser, ledger: Ledger, lead: str) -> dict[str, list[JsonDict]]:
    """Make each most-missed key point a filter, and return them by scorer with that filter's value."""
    shown: dict[str, list[JsonDict]] = {}
    options: list[Option] = []
    for scorer in dict.fromkeys([lead, *ledger.scorers]):
        for rank, point in enumerate(missed_points(ledger, scorer, SHOWN_POINTS), 1):
            value = f"{scorer}-{rank}"
            positions = {browser.position(entry): mark.key_point for entry, mark in point.misses}
            label = point.text if len(ledger.scorers) == 1 else f"{scorer}: {point.text}"
            options.append(Option.about_point(value, label, positions))
            shown.setdefault(scorer, []).append(point.as_json() | {"value": value, "examples": point.examples()})
    browser.add_filter("point", "Key point", options)
    return shown


def _settings_table(manifest: Manifest) -> Table:
    suite = manifest.suite
    facts = {"suite": f"{suite.name} {suite.version}", "fingerprint": suite.fingerprint, **manifest.settings}
    facts |= {f"judge {judge.name}": judge.settings for judge in manifest.judges}
    facts |= {"versions": ", ".join(f"{name} {version}" for name, version in manifest.versions.items())}
    rows = [
        [name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)]
        for name, value in facts.items()
        if value not in (None, "", {}, [])
    ]
    return Table("How it was run", ["Setting", "Value"], rows)
