"""Formats a summary as sentences and tables, for the terminal, Markdown and the HTML report."""

from collections.abc import Collection, Iterator

from etapp_langgraph.results.run_index import top_score
from etapp_langgraph.results.summary.honesty import honesty_lines, honesty_tables
from etapp_langgraph.results.summary.scenarios import scenario_tables
from etapp_langgraph.results.summary.scores import CRASHES_AS_ZERO
from etapp_langgraph.results.tables import Table, cell, counted, dimension_label, number, with_interval
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.run import Manifest
from etapp_langgraph.schema.verdict import CHECKS, REFUSAL_RECALL
from etapp_langgraph.suites.splits import GROUPING, SPLITS

INTERVAL_NOTE = "In brackets: 95% intervals, clustered by task."
VERDICT_NOTE = "Verdicts allow for testing several differences at once, so an interval may miss 0 and still be noise."
FEW_TASKS = 10


def setting_text(value: object) -> str:
    """A setting as text. For a record, such as a model's identity, this is its name."""
    return str(value["name"] if isinstance(value, dict) and "name" in value else value)


def run_title(manifest: Manifest) -> str:
    agent, model = (manifest.settings.get(key) for key in ("agent", "model"))
    who = setting_text(agent or "agent") + (f" with {setting_text(model)}" if model else "")
    return f"{who} on {manifest.suite.name}"


def scorer_label(scorer: str) -> str:
    return f"{'Checks' if scorer == CHECKS else scorer} (0–{top_score(scorer):g})"


def by_scorer(block: JsonDict) -> dict[str, JsonDict]:
    """The checks and then each judge, from a summary or its lift."""
    return {CHECKS: block["checks"], **block["judges"]}


def has_score(summary: JsonDict) -> bool:
    return any(score["mean"] is not None for block in by_scorer(summary).values() for score in block.values())


def score_text(score: JsonDict) -> str:
    if score["mean"] is None:
        return "nothing to measure" if score["not_applicable"] else f"no score{crash_text(score)}"
    return mean_text(score)


def mean_text(estimate: JsonDict, *, signed: bool = False) -> str:
    return with_interval(estimate, signed=signed) + crash_text(estimate, signed=signed)


def crash_text(estimate: JsonDict, *, signed: bool = False) -> str:
    """What goes beside a mean that leaves out the agent's own crashes and timeouts. Empty if they change nothing."""
    mean = (estimate.get(CRASHES_AS_ZERO) or estimate)["mean"]
    return "" if mean == estimate["mean"] else f" ({number(mean, signed=signed)} with crashes as 0)"


def counts_text(summary: JsonDict) -> str:
    parts = [f"{summary['scored']:,} scored", f"{summary['unscored']:,} unscored", f"{summary['errors']:,} failed"]
    if not summary["complete"]:
        parts.append(f"{summary['planned'] - summary['episodes']:,} not played")
    trials = f" ({counted(summary['cases'], 'case')} × {summary['trials']} trials)" if summary["trials"] > 1 else ""
    return f"{counted(summary['planned'], 'episode')}{trials}: {', '.join(parts)}."


def money(amount: float) -> str:
    return f"{amount:,.2f}" if amount >= 1 or not amount else f"{amount:.{4 if amount >= 0.001 else 6}f}"


def tokens_text(role: JsonDict) -> str:
    if not role["requests"]:
        return "no model calls"
    cached = f", {role['cached_requests']:,} from the cache" if role["cached_requests"] else ""
    requests = counted(role["requests"], "request") + cached
    if role["episodes_without_counts"]:
        return f"tokens unknown for {counted(role['episodes_without_counts'], 'episode')} ({requests})"
    return f"{role['input_tokens']:,} tokens in, {role['output_tokens']:,} out ({requests})"


def cost_text(usage: JsonDict) -> str:
    if usage["cost"] is not None:
        return money(usage["cost"])
    roles = [usage[role] for role in ("agent", "judge") if usage[role]["requests"]]
    paid = [role for role in roles if role["requests"] > role["cached_requests"]]
    if not paid:
        return "all cached" if roles else "no model calls"
    return "unknown" if any(role["episodes_without_counts"] for role in paid) else "no price given"


def usage_lines(summary: JsonDict) -> list[str]:
    usage = summary["usage"]
    roles = [("Agent", usage["agent"]), ("Judge", usage["judge"])]
    if control := summary.get("lift") or summary.get("gap"):
        roles += [(f"Control run's {role}", control["control_usage"][role]) for role in ("agent", "judge")]
    lines = [
        f"{name}: {tokens_text(role)}" + ("." if role["cost"] is None else f", costing {money(role['cost'])}.")
        for name, role in roles
        if role["requests"]
    ]
    if (questions := summary.get("questions")) and (user := questions["user_usage"])["requests"]:
        tokens = (
            "unknown" if user["input_tokens"] is None else f"{user['input_tokens']:,} in, {user['output_tokens']:,} out"
        )
        lines.append(f"Simulated user: {counted(user['requests'], 'request')}, tokens {tokens}.")
    return lines or ["No model calls were recorded."]


def ending_lines(summary: JsonDict) -> list[str]:
    """Each abnormal ending with its remedy, and the scores with the agent's own crashes and timeouts as zero."""
    found = [
        f"{counted(ending['episodes'], 'episode')} of {summary['episodes']:,} {ending['meaning']}. {ending['remedy']}"
        for ending in summary.get("endings", {}).values()
    ]
    if summary.get("crashes"):
        means = ", ".join(
            f"{dimension_label(dimension)} {number(score[CRASHES_AS_ZERO]['mean'])}"
            + (f" ({scorer})" if summary["judges"] else "")
            for scorer, block in by_scorer(summary).items()
            for dimension, score in block.items()
            if score[CRASHES_AS_ZERO]["mean"] is not None
        )
        failures = f"The means leave out {counted(summary['crashes'], 'episode')} that failed through the agent's own"
        found.append(f"{failures} crash or timeout." + (f" With those counted as zero: {means}." if means else ""))
    return found


def warnings(summary: JsonDict) -> list[str]:
    """Warnings about abnormal endings, misreports, and missing, failed and unscored episodes."""
    found = ending_lines(summary)
    if not summary["complete"]:
        found.append("The run is incomplete. The same command with the same --out resumes it.")
    if summary["errors"] > summary.get("crashes", 0) or summary["unscored"]:
        found.append("Failed and unscored episodes are left out of the means.")
    if summary["scored"] and not has_score(summary):
        found.append("Nothing was measured: no key point has a check. `etapp judge RUN --judge SPEC` marks them.")
    if too_long := summary["failures"].get("answer too long"):
        found.append(
            f"{counted(too_long, 'episode')} lost marks because the answer was too long to count. The limit is the "
            "task's max_answer_chars, which is 3,000 characters by default."
        )
    if recitals := summary["failures"].get("answer only recites"):
        found.append(
            f"{counted(recitals, 'episode')} lost marks because the answer only recites words, figures or tool "
            "results, so that nothing in it counted as said. Each missed mark names the rule."
        )
    found += honesty_lines(summary)
    found += [f"{count:,} failed: {reason}" for reason, count in summary["error_reasons"].items()]
    found += [f"{count:,} unscored by {reason}" for reason, count in summary["unscored_reasons"].items()]
    return found


def caveats(manifest: Manifest) -> list[str]:
    """The caveats saved with the run and with its judges."""
    return [*manifest.notes, *(f"{judge.name}: {judge.note}" for judge in manifest.judges if judge.note)]


def notes(manifest: Manifest, summary: JsonDict) -> list[str]:
    found = caveats(manifest)
    found += [f"Adapted for the server: {adaptation}" for adaptation in manifest.adaptations]
    if summary["tasks"] == 1:
        found.append("One task gives no interval.")
    elif summary["tasks"] < FEW_TASKS:
        found.append(f"With only {summary['tasks']} tasks, the intervals are rough.")
    return found


def score_table(summary: JsonDict) -> Table:
    blocks = by_scorer(summary)
    rows = [[dimension_label(d), *(score_text(block[d]) for block in blocks.values())] for d in summary["checks"]]
    return Table("Scores", ["Dimension", *map(scorer_label, blocks)], rows, INTERVAL_NOTE)


def further_tables(summary: JsonDict) -> Iterator[Table]:
    """The optional tables: misreports, splits, lift, those of scenarios, pass^k, recall and the benchmark's own."""
    yield from honesty_tables(summary)
    if (splits := summary["groups"].get(GROUPING, {})).keys() & set(SPLITS):
        yield _split_table(splits, list(summary["checks"]))
    if lift := summary.get("lift"):
        yield _lift_table(lift)
    yield from scenario_tables(summary)
    if summary["pass_k"]:
        yield Table(
            "Reliability over trials",
            ["k", "pass^k", "Cases"],
            [[k, mean_text(value), cell(value["cases"])] for k, value in summary["pass_k"].items()],
            pass_k_note(summary["checks"]),
        )
    if recall := summary["retrieval"]:
        rows = [("Returned by a search", recall["found"]), ("Unlocked by the agent", recall["unlocked"])]
        yield Table("Retrieval recall", ["Needed tools", "Share"], [[name, with_interval(r)] for name, r in rows])
    yield from map(Table.from_json, summary.get("tables", ()))


def pass_k_note(dimensions: Collection[str]) -> str:
    cases = "real calls" if REFUSAL_RECALL in dimensions else "cases"
    return f"The chance that k trials of a case all pass every check, over the {cases} with every trial scored."


def miss_count(point: JsonDict) -> str:
    tasks = f" in {point['tasks']} tasks" if point["tasks"] > 1 else ""
    return f"missed {point['missed']:,} of {counted(point['of'], 'time')}{tasks}"


def lead_scorer(summary: JsonDict) -> str:
    """The scorer whose missed key points are shown first.

    It is the first judge, which marks every key point, or else the checks.
    """
    return next((name for name in summary["judges"] if summary["most_missed"][name]), CHECKS)


def _split_table(splits: JsonDict, dimensions: list[str]) -> Table:
    rows = [
        [name, cell(splits[name]["cases"]), scorer_label(scorer), *(mean_text(block[d]) for d in dimensions)]
        for name in SPLITS
        if name in splits
        for scorer, block in splits[name]["scores"].items()
    ]
    return Table("Splits", ["Split", "Cases", "Scorer", *map(dimension_label, dimensions)], rows, INTERVAL_NOTE)


def _lift_table(lift: JsonDict) -> Table:
    rows = [
        [
            scorer_label(scorer),
            dimension_label(dimension),
            cell(difference["after"]),
            cell(difference["before"]),
            mean_text(difference, signed=True),
            "beyond noise" if difference["beyond_noise"] else difference["verdict"],
        ]
        for scorer, differences in by_scorer(lift).items()
        for dimension, difference in differences.items()
    ]
    note = "The control played the same cases without this user's memory. Both are scored against the true user."
    note += f" {VERDICT_NOTE}"
    if left_out := max(d["left_out"] for differences in by_scorer(lift).values() for d in differences.values()):
        note += f" Left out, as only one side has a score: up to {counted(left_out, 'case')}."
    return Table(
        "Personalization lift", ["Scorer", "Dimension", "Own memory", "Control", "Lift", "Verdict"], rows, note
    )
