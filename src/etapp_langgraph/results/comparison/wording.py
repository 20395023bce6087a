"""Formats a comparison as sentences and tables."""

from collections.abc import Iterator

from etapp_langgraph.results.comparable import SettingChange
from etapp_langgraph.results.summary.differences import BETTER, WORSE
from etapp_langgraph.results.summary.wording import (
    INTERVAL_NOTE,
    VERDICT_NOTE,
    by_scorer,
    cost_text,
    mean_text,
    pass_k_note,
    score_text,
    scorer_label,
    tokens_text,
)
from etapp_langgraph.results.tables import Table, cell, counted, dimension_label, markdown_text, number, with_interval
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.run import AGENT_SOURCE

SHOWN_CHANGES = 3
AGENT_SETTINGS = ("agent", AGENT_SOURCE, "agent_kind")
"""These are meant to differ in a comparison, so they are noted and not warned of."""


def runs_table(comparison: JsonDict) -> Table:
    """A row for each run and scorer. Arrows mark the scores that differ from the first run's beyond noise."""
    first = comparison["runs"][0]
    against_first = {p["after"]: p["differences"] for p in comparison["pairs"] if p["before"] == first["label"]}
    dimensions = list(dict.fromkeys(dimension for run in comparison["runs"] for dimension in run["checks"]))
    rows = []
    for run in comparison["runs"]:
        for position, (scorer, block) in enumerate(by_scorer(run).items()):
            verdicts = {d: found["verdict"] for d, found in against_first.get(run["label"], {}).get(scorer, {}).items()}
            arrows = {BETTER: " ▲", WORSE: " ▼"}
            scores = [
                score_text(block[d]) + arrows.get(verdicts.get(d, ""), "") if d in block else cell(None)
                for d in dimensions
            ]
            rows.append(["" if position else run["label"], scorer_label(scorer), *scores])
    note = f"{INTERVAL_NOTE} ▲ and ▼: better or worse than {first['label']} beyond noise, over the cases in both."
    return Table("Runs", ["Run", "Scorer", *map(dimension_label, dimensions)], rows, note)


def further_tables(comparison: JsonDict) -> Iterator[Table]:
    """The tables of splits, abnormal endings, tokens and pass^k, if any run has those figures."""
    runs = comparison["runs"]
    yield from (split_table(pair) for pair in comparison["pairs"] if pair["splits"])
    if endings := [(run, ending) for run in runs for ending in run["endings"].values()]:
        rows = [[run["label"], f"{e['episodes']:,} of {run['episodes']:,} {e['meaning']}"] for run, e in endings]
        remedies = dict.fromkeys(ending["remedy"] for _, ending in endings)
        yield Table("Abnormal endings", ["Run", "Episodes"], rows, " ".join(remedies))
    if any(run["usage"][role]["requests"] for run in runs for role in ("agent", "judge")):
        rows = [[run["label"], *_tokens_per_episode(run["usage"]["agent"]), cost_text(run["usage"])] for run in runs]
        note = "The agent's tokens an episode, where its server counted them. Cost includes the judge."
        yield Table("Tokens", ["Run", "Input", "Output", "Cost"], rows, note)
    if counts := sorted({int(k) for run in runs for k in run["pass_k"] or ()}):
        rates = [[(run["pass_k"] or {}).get(str(k), {"mean": None}) for k in counts] for run in runs]
        rows = [[run["label"], *map(mean_text, rate)] for run, rate in zip(runs, rates, strict=True)]
        note = pass_k_note([dimension for run in runs for dimension in run["checks"]])
        yield Table("Reliability over trials", ["Run", *(f"pass^{k}" for k in counts)], rows, note)


def difference_table(pair: JsonDict) -> Table:
    rows = [
        [
            score_name(pair["differences"], scorer, dimension),
            mean_text(difference, signed=True),
            *(f"{difference[count]:,}" for count in ("cases", "better", "worse")),
            difference["verdict"],
        ]
        for scorer, by_dimension in pair["differences"].items()
        for dimension, difference in by_dimension.items()
    ]
    columns = ["Dimension", "Difference", "Cases", "Up", "Down", "Verdict"]
    return Table(f"{pair['after']} minus {pair['before']}", columns, rows, VERDICT_NOTE)


def split_table(pair: JsonDict) -> Table:
    rows = [
        [
            split,
            score_name(differences, scorer, dimension),
            f"{difference['cases']:,}",
            cell(difference["before"]),
            cell(difference["after"]),
            mean_text(difference, signed=True),
            difference["verdict"],
        ]
        for split, differences in pair["splits"].items()
        for scorer, by_dimension in differences.items()
        for dimension, difference in by_dimension.items()
    ]
    columns = ["Split", "Dimension", "Cases", pair["before"], pair["after"], "Difference", "Verdict"]
    note = "Verdicts allow for testing every split at once."
    return Table(f"{pair['after']} minus {pair['before']}, by split", columns, rows, note)


def score_name(differences: JsonDict, scorer: str, dimension: str) -> str:
    return dimension_label(dimension) + (f" ({scorer})" if len(differences) > 1 else "")


def win_table(pair: JsonDict) -> Table:
    found = pair["win_rates"]
    rows = [
        [
            dimension_label(name),
            with_interval(rate),
            *(cell(rate[n]) for n in ("wins", "ties", "losses")),
            rate["verdict"],
        ]
        for name, rate in found["criteria"].items()
    ]
    note = (
        "Each pair was shown in both orders, and a win needs both. A tie counts half. "
        f"The two orders disagreed overall on {found['criteria']['overall']['inconsistent']:,} "
        f"of {counted(found['judged'], 'pair')}; {found['unscored']:,} more went unscored. "
        f"The judge used {tokens_text(found['usage'])}."
    )
    title = f"Win rate of {pair['after']} against {pair['before']}, by {found['judge']}"
    return Table(title, ["Criterion", "Win rate", "Wins", "Ties", "Losses", "Verdict"], rows, note)


def tokens_line(pair: JsonDict) -> str | None:
    if not (tokens := pair["tokens"]):
        return None
    spread = " [{:+,.0f}, {:+,.0f}]".format(*tokens["ci"]) if tokens["ci"] else ""
    share = f", or {tokens['mean'] / tokens['before']:+.0%}" if tokens["before"] else ""
    return (
        f"Tokens an episode: {tokens['before']:,.0f} to {tokens['after']:,.0f}, {tokens['mean']:+,.0f}{spread}{share}."
    )


def point_move(point: JsonDict) -> str:
    return f"met {point['before']:.0%} → {point['after']:.0%} of {counted(point['of'], 'case')}"


def change_lines(pair: JsonDict) -> Iterator[str]:
    for direction in (BETTER, WORSE):
        if cases := pair["cases"][direction]:
            most = ", ".join(f"{c['case_id']} ({number(c['change'], signed=True)})" for c in cases[:SHOWN_CHANGES])
            yield f"{direction.capitalize()} on {counted(len(cases), 'case')}, most of all {most}."
    for direction in (BETTER, WORSE):
        for point in pair["key_points"][direction][:SHOWN_CHANGES]:
            yield f"{direction.capitalize()}, {point_move(point)} by {point['scorer']}: {point['text']}"


def notes(comparison: JsonDict) -> list[str]:
    """The runs' caveats, and how their agents differ. A caveat that several runs share is listed once."""
    holders: dict[str, list[str]] = {}
    for run in comparison["runs"]:
        for note in run["notes"]:
            holders.setdefault(note, []).append(run["label"])
    found = [f"{', '.join(labels)}: {note}" for note, labels in holders.items()]
    for pair in comparison["pairs"]:
        if changes := [str(SettingChange(**each)) for each in pair["settings"] if each["name"] in AGENT_SETTINGS]:
            found.append(f"{pair['before']} to {pair['after']}: {'; '.join(changes)}.")
    return found


def markdown(comparison: JsonDict) -> str:
    def bullets(lines: list[str | None]) -> str:
        return "\n".join(f"- {markdown_text(line)}" for line in lines if line)

    parts = [f"**{markdown_text(pair['conclusion'])}**" for pair in comparison["pairs"]]
    parts += [table.markdown() for table in (runs_table(comparison), *further_tables(comparison))]
    parts.append(bullets([*notes(comparison)]))
    for pair in comparison["pairs"]:
        parts.append(difference_table(pair).markdown())
        parts.append(bullets([*(f"Warning: {w}" for w in pair["warnings"]), tokens_line(pair), *change_lines(pair)]))
        if pair["win_rates"]:
            parts.append(win_table(pair).markdown())
    return "\n\n".join(filter(None, parts)) + "\n"


def _tokens_per_episode(agent: JsonDict) -> list[str]:
    means = (agent["input_tokens_per_episode"], agent["output_tokens_per_episode"])
    return ["unknown" if mean is None else f"{mean:,.0f}" for mean in means]
