"""The breakdowns as tables, which the terminal and the report show as they are."""

from collections.abc import Iterable, Sequence
from typing import Any

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.spectrum.data import SIDES
from etapp_langgraph.spectrum.scoring import LEVELS

_RATES = ("precision", "recall", "f1")


def tables(spectrum: JsonDict) -> list[JsonDict]:
    """Those of `breakdowns` that have a row."""
    built = (build(spectrum) for build in (_splits, _pairs, _refusals, _parameters, _domains, _errors, _faults))
    return [table for table in built if table["rows"]]


def _table(title: str, note: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> JsonDict:
    return {"title": title, "note": note, "columns": list(columns), "rows": [list(row) for row in rows]}


def _level_table(title: str, note: str, label: str, blocks: JsonDict) -> JsonDict:
    rows = ([name, b["real_calls"], *(b[level] for level in LEVELS)] for name, b in blocks.items() if b["real_calls"])
    return _table(title, note, [label, "Real calls", *map(str.upper, LEVELS)], rows)


def _splits(spectrum: JsonDict) -> JsonDict:
    note = "Declining a real call scores 0. The splits ask for different things, so they do not rank the two factors."
    blocks = spectrum["splits"] | {"conflicts (in both)": spectrum["conflicts"]}
    return _level_table("F1 by split", note, "Split", blocks)


def _pairs(spectrum: JsonDict) -> JsonDict:
    pairs = spectrum["pairs"]
    rows = [[pairs["pairs"], pairs["both_right"]]] if pairs["pairs"] else []
    note = "The right answer differs too, so an agent that ignores the context never gets both right."
    return _table("Pairs of cases that differ in one factor", note, ["Pairs", "Share with both fully right"], rows)


def _domains(spectrum: JsonDict) -> JsonDict:
    return _level_table("F1 by domain", "", "Domain", spectrum["domains"])


def _refusals(spectrum: JsonDict) -> JsonDict:
    rows = []
    for split, block in spectrum["refusals_by_split"].items():
        if block["forbidden"] or block["declined"]:
            rows.append([split, "this agent", block["forbidden"], block["declined"], *(block[r] for r in _RATES)])
        if block["forbidden"]:
            always = (block["always_declining"][rate] for rate in _RATES)
            rows.append([split, "always declining", block["forbidden"], block["episodes"], *always])
    note = "Apart from F1 on real calls, where always declining scores 0. An unreadable reply is not a refusal."
    return _table("Refusals", note, ["Split", "Who", "Forbidden", "Declined", "Precision", "Recall", "F1"], rows)


def _parameters(spectrum: JsonDict) -> JsonDict:
    blocks = spectrum["optional_parameters"]
    rows = [
        [split, side, block["gold"], *(block[rate] for rate in _RATES)]
        for split, sources in blocks.items()
        if split != "all"
        for side in SIDES
        if (block := sources[side])["gold"]
    ]
    if len(rows) > 1:
        rows.append(["all", "either", blocks["all"]["all"]["gold"], *(blocks["all"]["all"][rate] for rate in _RATES)])
    note = "Each parameter weighs the same, however many its case has. Recall is the share that was set correctly."
    columns = ["Split", "Decided by", "Expected", "Precision", "Recall", "F1"]
    return _table("Optional parameters, counted one by one", note, columns, rows)


def _errors(spectrum: JsonDict) -> JsonDict:
    splits = list(spectrum["splits"])
    rows = ([kind, *(counts.get(split, 0) for split in splits)] for kind, counts in spectrum["errors"].items())
    return _table("Kinds of error, by split", "In episodes. One can show several kinds.", ["Kind", *splits], rows)


def _faults(spectrum: JsonDict) -> JsonDict:
    note = "In the whole suite; no case is dropped. summary.json lists every place under spectrum.faults."
    rows = ([fault["what"], fault["count"], fault["handling"]] for fault in spectrum["faults"])
    return _table("Faults in the data", note, ["Fault", "Count", "Handling"], rows)
