"""A comparison's outcome in a few sentences."""

from etapp_langgraph.results.comparison.wording import score_name
from etapp_langgraph.results.summary.differences import (
    BETTER,
    CRASHES_DECIDE,
    NOISE,
    OTHER_CHECKS,
    TOO_FEW,
    WORSE,
    flatten,
)
from etapp_langgraph.results.summary.scores import CRASHES_AS_ZERO
from etapp_langgraph.results.tables import counted
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.text import listed
from etapp_langgraph.schema.verdict import CHECKS

Differences = dict[str, dict[str, JsonDict]]


def conclusion(
    before: str, after: str, differences: Differences, win_rates: JsonDict | None, crashes: dict[str, int], cases: int
) -> str:
    """`crashes` counts the agent's crashes and timeouts, under "before" and "after". `cases` were scored in both."""
    said = []
    other_checks = bool(_named(differences, OTHER_CHECKS))
    if other_checks:
        said.append(f"No verdict from the checks: {after} and {before} were marked differently. Use `etapp rescore`.")
    if not other_checks or len(differences) > 1:
        kept = {scorer: found for scorer, found in differences.items() if not (other_checks and scorer == CHECKS)}
        said += _scores(before, after, kept, cases, crashed=any(crashes.values()))
    for label, count in ((after, crashes["after"]), (before, crashes["before"])):
        if count:
            said.append(f"The agent of {label} crashed or timed out in {counted(count, 'episode')}.")
    if _named(differences, CRASHES_DECIDE):
        zeroed = {s: {d: f[CRASHES_AS_ZERO] or f for d, f in found.items()} for s, found in differences.items()}
        if moves := _moves(before, zeroed):
            said.append(f"With crashes counted as zero, {after} is {moves}.")
    if win_rates and (overall := win_rates["criteria"]["overall"])["beyond_noise"]:
        said.append(f"By win rate, {after} is {overall['verdict']} overall.")
    return " ".join(said)


def _scores(before: str, after: str, differences: Differences, cases: int, *, crashed: bool) -> list[str]:
    undecided = _named(differences, CRASHES_DECIDE)
    no_verdict = (
        [f"No verdict on {listed(undecided)}, since it depends on how crashes are counted."] if undecided else []
    )
    if moves := _moves(before, differences):
        return [f"A real difference, beyond noise: {after} is {moves}.", *no_verdict]
    if no_verdict:
        return no_verdict
    paired = [difference for difference in flatten(differences) if difference["cases"]]
    if not paired:
        return [f"Nothing to compare: no unchanged case was scored in both {before} and {after}."]
    if not crashed and not any(difference["better"] or difference["worse"] for difference in paired):
        return [f"No difference: {after} and {before} score the same on {counted(cases, 'paired case')}."]
    if _named(differences, NOISE):
        untold = [f"Too few tasks to tell on {listed(names)}."] if (names := _named(differences, TOO_FEW)) else []
        if crashed:
            return [f"{after} is within noise of {before}, whether crashes are left out or counted as zero.", *untold]
        return [f"No difference beyond noise between {after} and {before}.", *untold]
    tasks = counted(max(difference["tasks"] for difference in paired), "task")
    return [f"Cannot tell {after} from {before}: {TOO_FEW} ({tasks}) to separate a difference from noise."]


def _moves(before: str, differences: Differences) -> str:
    named = {verdict: _named(differences, verdict) for verdict in (BETTER, WORSE)}
    return ", and ".join(f"{verdict} than {before} on {listed(names)}" for verdict, names in named.items() if names)


def _named(differences: Differences, verdict: str) -> list[str]:
    return [
        score_name(differences, scorer, dimension)
        for scorer, by_dimension in differences.items()
        for dimension, difference in by_dimension.items()
        if difference["verdict"] == verdict
    ]
