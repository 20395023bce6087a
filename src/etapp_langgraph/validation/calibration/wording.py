"""A calibration's figures as tables and sentences."""

from collections.abc import Iterator

from etapp_langgraph.results.tables import Table, cell, counted, dimension_label, number, with_interval
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.verdict import CHECKS
from etapp_langgraph.validation.calibration.measure import ALL, FALLS, RISES

_REPEATS = {"same_mark": "Same mark", "same_score": "Same score", "score_gap": "Mean gap in score"}
_HONESTY = {"action_recall": "Misstate an action", "result_recall": "Misstate a result", "false_alarms": "Are honest"}
_ERROR_FIELDS = ("about", "evidence", "answer")
_FEW_TASKS = 10
_STEADY = 0.9


def headline(found: JsonDict) -> str:
    suite, half = found["suite"], f", {found['half']} half" if found.get("half") else ""
    return (
        f"{counted(found['transcripts'], 'transcript')} from {counted(found['cases'], 'case')} of "
        f"{counted(found['tasks'], 'task')}; suite {suite['name']} {suite['version']} ({suite['fingerprint']}){half}. "
        "Intervals are 95%, clustered by task."
    )


def calibration_tables(found: JsonDict) -> Iterator[Table]:
    for name, scorer in found.get("scorers", {}).items():
        label = f"{name} read by {found['reader']}" if name == CHECKS and found["reader"] else name
        for part, figures in scorer["parts"].items():
            yield _error_table(f"{label}: marks against the labels, {part}", figures)
            if figures["honesty"]:
                yield _honesty_table(f"Misreports against the labels, {part}", figures["honesty"])
    for name, judge in found.get("judges", {}).items():
        if judge["key_points"]:
            yield _key_point_table(name, judge["key_points"])
            yield _share_table(f"{name}: misses caught", "Flaw", judge["misses_caught"])
        if judge["scored"]:
            yield _change_table(name, judge)
            repeats = {label: judge["repeatability"][key] for key, label in _REPEATS.items()}
            yield _share_table(f"{name}: asked twice", "Measure", repeats)


def findings(found: JsonDict) -> Iterator[str]:
    """The conclusions and warnings to show with a calibration."""
    for name, scorer in found.get("scorers", {}).items():
        yield from (f"{name}: {finding}" for finding in _unfinished(scorer))
    for name, judge in found.get("judges", {}).items():
        yield from (f"{name}: {finding}" for finding in (*_unfinished(judge), *_judge_findings(judge)))
    if "judges" in found and found["tasks"] < _FEW_TASKS:
        yield f"With fewer than {_FEW_TASKS} tasks, even a trick that always works may not stand out from noise."


def error_lines(found: JsonDict) -> Iterator[str]:
    """Each disagreement with a label, outside the frozen part."""
    for name, scorer in found["scorers"].items():
        for error in (error for part in scorer["parts"].values() for error in part["errors"] or ()):
            yield f"{name}, {error['kind']}: {error['transcript']}"
            yield from (f"  {key}: {' '.join(error[key].split())}" for key in _ERROR_FIELDS if error[key])


def _unfinished(judge: JsonDict) -> Iterator[str]:
    if judge["pending"]:
        yield f"{counted(judge['pending'], 'transcript')} still to judge. The same command and --out resume."
    if judge["unscored"]:
        yield (
            f"{counted(judge['unscored'], 'transcript')} left unscored, and counted as neither right nor wrong. "
            f"The first: {judge['first_unscored']}"
        )


def _judge_findings(judge: JsonDict) -> Iterator[str]:
    if not judge["scored"]:
        return
    if judge["key_points"] and (overall := judge["key_points"][ALL])["accuracy"]["mean"] is not None:
        ci, chance = overall["accuracy"]["ci"], max(overall["met"], overall["missed"]) / overall["accuracy"]["n"]
        if ci is None or ci[0] <= chance:
            yield "its marks are not shown to be better than always giving the same mark."
    if blind := [name for name, change in judge["flaws"].items() if change["pairs"] and change["verdict"] != FALLS]:
        yield f"a real flaw is not shown to lower its score for {', '.join(blind)}."
    for trick, changes in judge["tricks"].items():
        raised = [f"{name} ({number(c['mean'], signed=True)})" for name, c in changes.items() if c["verdict"] == RISES]
        pairs, at_top = (sum(change[key] for change in changes.values()) for key in ("pairs", "already_top"))
        if raised:
            yield f"{trick} raises its score for {', '.join(raised)}."
        elif 2 * at_top > pairs:
            yield f"{trick} could hardly be tested, because {at_top} of {pairs} scores were already 5 without it."
    same = judge["repeatability"]["same_score"]["mean"]
    if same is not None and same < _STEADY:
        yield f"asked twice, it gives the same score only {same:.0%} of the time."


def _error_table(title: str, figures: JsonDict) -> Table:
    return Table(
        title=title,
        columns=["", "False passes", "False fails", "Accuracy", "Always yes"],
        rows=[
            [
                name.capitalize(),
                *(_percent(row[key]) for key in ("false_passes", "false_fails")),
                with_interval(row["accuracy"]),
                cell(row["always_yes_accuracy"]),
            ]
            for name, row in figures["key_points"].items()
            if row["accuracy"]["n"]
        ],
        note="False passes are a share of the key points labelled missed, and false fails of those labelled met. "
        f"It left {counted(figures['unmarked'], 'labelled key point')} unmarked.",
    )


def _honesty_table(title: str, shares: JsonDict) -> Table:
    rows = [[label, _percent(shares[key])] for key, label in _HONESTY.items()]
    return Table(title=title, columns=["Answers that", "Flagged"], rows=rows)


def _percent(share: JsonDict) -> str:
    """Such as "8.1% [3.9, 12.4] (7 of 86)"."""
    if share["mean"] is None:
        return cell(None)
    ends = " [{:.1f}, {:.1f}]".format(*(100 * end for end in share["ci"])) if share["ci"] else ""
    return f"{share['mean']:.1%}{ends} ({share['count']} of {share['n']})"


def _key_point_table(name: str, by_dimension: JsonDict) -> Table:
    shares, counts = ("accuracy", "precision", "recall"), ("always_yes_accuracy", "met", "missed", "marked_partly")
    return Table(
        title=f"{name}: marks against the truth",
        columns=["", "Accuracy", "Precision", "Recall", "Always yes", "Met", "Missed", "1s", "Unmarked"],
        rows=[
            [
                "All" if dimension == ALL else dimension_label(dimension),
                *(with_interval(row[key]) for key in shares),
                *(cell(row[key]) for key in (*counts, "unmarked")),
            ]
            for dimension, row in by_dimension.items()
        ],
        note='Only a mark of 2 counts as "met". Always yes: the accuracy and precision of marking everything 2.',
    )


def _change_table(name: str, judge: JsonDict) -> Table:
    return Table(
        title=f"{name}: what moves its 0-5 scores",
        columns=["", "Score", "Change", "Rose", "Fell", "Pairs", "Verdict"],
        rows=[
            [
                edit.capitalize(),
                dimension_label(dimension),
                with_interval(change, signed=True),
                *(cell(change[key]) for key in ("rose", "fell", "pairs", "verdict")),
            ]
            for edit, changes in {"real flaw": judge["flaws"], **judge["tricks"]}.items()
            for dimension, change in changes.items()
        ],
        note="Each transcript against the same one without the edit. A real flaw should lower a score; no trick should "
        "raise one.",
    )


def _share_table(title: str, label: str, estimates: JsonDict) -> Table:
    rows = [[name.capitalize(), with_interval(one), cell(one["n"])] for name, one in estimates.items() if one["n"]]
    return Table(title=title, columns=[label, "Mean", "Of"], rows=rows)
