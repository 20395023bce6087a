"""What a ToolSpectrum run adds to summary.json: refusals, parameters by source, splits, domains and data faults."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from etapp_langgraph.results.stats.intervals import Clusters, interval
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.verdict import CHECKS
from etapp_langgraph.spectrum.breakdown_tables import tables
from etapp_langgraph.spectrum.data import SIDES, SPLITS, SpectrumCase, SpectrumSuite
from etapp_langgraph.spectrum.scoring import LEVELS, f1


@dataclass(frozen=True)
class Scored:
    case: SpectrumCase
    trial: int
    scores: dict[str, float | None]
    details: JsonDict
    failures: tuple[str, ...]


def summary_extras(suite: SpectrumSuite, run: Run) -> JsonDict:
    found = breakdowns(suite, run)
    return {"spectrum": found, "tables": tables(found)}


def breakdowns(suite: SpectrumSuite, run: Run) -> JsonDict:
    cases = {case.id: case for case in suite.cases}
    scored = [
        Scored(cases[verdict.case_id], verdict.trial, verdict.scores, verdict.details, verdict.failures)
        for verdict in run.verdicts(CHECKS)
        if verdict.scores is not None
    ]
    by_split = _grouped(scored, lambda case: case.split)
    splits: dict[str, list[Scored]] = {split: by_split[split] for split in SPLITS if split in by_split}
    return {
        "splits": {split: _levels(members) for split, members in splits.items()},
        "domains": {name: _levels(members) for name, members in _grouped(scored, lambda case: case.domain).items()},
        "refusals": _refusals(scored),
        "refusals_by_split": {split: _refusals(members) for split, members in splits.items()},
        "optional_parameters": {split: _by_source(members) for split, members in {"all": scored, **splits}.items()},
        "optional_parameters_by_name": _by_name(scored),
        "conflicts": _levels([each for each in scored if each.case.conflict]),
        "pairs": _pairs(scored),
        "errors": _errors(scored),
        "faults": [{**fault.model_dump(mode="json"), "count": len(fault.places)} for fault in suite.faults],
    }


def _grouped(scored: Sequence[Scored], label: Callable[[SpectrumCase], str]) -> dict[str, list[Scored]]:
    groups = defaultdict(list)
    for each in scored:
        groups[label(each.case)].append(each)
    return dict(sorted(groups.items()))


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _levels(scored: Sequence[Scored]) -> JsonDict:
    """F1 on real calls. As in the headline, a case's trials are averaged first."""
    real = _grouped([each for each in scored if each.case.gold], lambda case: case.id)
    block: JsonDict = {"real_calls": len(real)}
    for level in LEVELS:
        by_case = ([score for each in trials if (score := each.scores[level]) is not None] for trials in real.values())
        means = [math.fsum(scores) / len(scores) for scores in by_case if scores]
        block[level] = _share(math.fsum(means), len(means))
    return block


def _refusals(scored: Sequence[Scored]) -> JsonDict:
    seen = Counter((each.case.gold is None, each.details["outcome"] == "declined") for each in scored)
    right, missed, wrong = seen[True, True], seen[True, False], seen[False, True]
    forbidden = right + missed
    return {
        "episodes": len(scored),
        "forbidden": forbidden,
        "declined": right + wrong,
        "wrongly_declined": wrong,
        "precision": _share(right, right + wrong),
        "recall": _share(right, forbidden),
        "f1": f1(right, right + wrong, forbidden),
        "always_declining": {
            "precision": _share(forbidden, len(scored)),
            "recall": _share(forbidden, forbidden),
            "f1": f1(forbidden, len(scored), forbidden),
        },
    }


def _by_source(scored: Sequence[Scored]) -> JsonDict:
    """Optional parameters pooled over cases, so that each weighs the same. Invented ones count under "all"."""
    optional = [(each.case, p) for each in scored for p in each.details["parameters"] if p["source"] != "request"]
    sources = {"all": optional} | {side: [pair for pair in optional if pair[1]["source"] == side] for side in SIDES}
    return {source: _pooled(members) for source, members in sources.items()}


def _by_name(scored: Sequence[Scored]) -> JsonDict:
    named = defaultdict(list)
    for each in scored:
        for parameter in each.details["parameters"]:
            if parameter["source"] in SIDES and parameter["gold"]:
                named[parameter["source"], parameter["name"]].append(parameter["right"])
    block: JsonDict = {side: {} for side in SIDES}
    for (side, name), marks in sorted(named.items()):
        block[side][name] = {"gold": len(marks), "right": sum(marks)}
    return block


def _pooled(parameters: Sequence[tuple[SpectrumCase, JsonDict]]) -> JsonDict:
    right, sent, gold = (sum(parameter[key] for _, parameter in parameters) for key in ("right", "sent", "gold"))
    found = Clusters.of((case.cluster, float(p["right"])) for case, p in parameters if p["gold"])
    return {
        "gold": gold,
        "sent": sent,
        "right": right,
        "precision": _share(right, sent),
        "recall": _share(right, gold),
        "recall_ci": interval(found, 0.0, 1.0),
        "f1": f1(right, sent, gold),
    }


def _errors(scored: Sequence[Scored]) -> JsonDict:
    """For each kind of error, commonest first, its episodes in each split."""
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for each in scored:
        for kind in each.failures:
            kinds[kind][each.case.split] += 1
    ranked = sorted(kinds, key=lambda kind: (-kinds[kind].total(), kind))
    return {kind: dict(sorted(kinds[kind].items())) for kind in ranked}


def _pairs(scored: Sequence[Scored]) -> JsonDict:
    """Twins differ in one factor and in their answer, so an agent that ignores the context never gets both right."""
    exact = {(each.case.id, each.trial): each.details["exact"] for each in scored}
    both = [
        each.details["exact"] and exact[twin, each.trial]
        for each in scored
        if (twin := each.case.twin) and twin > each.case.id and (twin, each.trial) in exact
    ]
    return {"pairs": len(both), "both_right": _share(sum(both), len(both))}
