"""What run.json records, and when a saved run may be resumed."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from platform import python_version
from typing import Any

from etapp_langgraph.errors import EtappError
from etapp_langgraph.results.comparable import setting_changes
from etapp_langgraph.runner.benchmark import Benchmark
from etapp_langgraph.runner.options import RunOptions
from etapp_langgraph.runs.run import MANIFEST, Run, load_run
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.run import AGENT_SOURCE, CHECKS_VERSION, JudgeInfo, Manifest
from etapp_langgraph.schema.verdict import CHECKS

_PACKAGES = ("etapp-langgraph", "langgraph", "langchain", "langchain-core", "langchain-openai", "transformers")


def new_manifest(benchmark: Benchmark, options: RunOptions) -> Manifest:
    manifest = benchmark.manifest
    return manifest.model_copy(
        update={
            "notes": (*manifest.notes, *_decoding_notes(manifest.settings.get("model") or {})),
            "scenarios": sum(any(point.conversation for point in card.key_points) for card in benchmark.cards),
            "trials": options.trials,
            "checks_version": CHECKS_VERSION if manifest.benchmark == "etapp" else manifest.checks_version,
            "judges": tuple(scorer.info for scorer in benchmark.scorers if scorer.info.name != CHECKS),
            "prices": options.budget.prices,
            "versions": {"python": python_version(), **dict(_versions())},
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
        }
    )


def resumed_manifest(folder: Path, saved: Manifest, wanted: Manifest, *, same_agent: bool = False) -> Manifest:
    """The manifest for resuming a run. Raises if the settings differ, so that unlike episodes are never mixed."""
    # A run of format 1 has only the first part of its agent's fingerprint.
    whole = "-" in saved.settings.get(AGENT_SOURCE, "")
    changed = _differences(_identity(saved), _identity(wanted, whole_source=whole))
    if same_agent and changed.pop(AGENT_SOURCE, ""):
        saved = with_notes(saved, ["The agent was changed part-way through this run."])
        saved = saved.model_copy(update={"settings": wanted.settings})
    if saved.judges and (new := [judge.name for judge in wanted.judges if judge.name not in _by_name(saved.judges)]):
        changed["judge"] = f"the judge was {saved.judges[0].name}, now {new[0]} (`etapp judge` adds one to a run)"
    if "tasks_left_out" in changed:
        other = sorted(saved.left_out.keys() ^ wanted.left_out.keys())
        named = ", ".join(other[:3]) + (", ..." if len(other) > 3 else "")
        changed["tasks_left_out"] = f"the agent's tools or --covers now leave out other tasks ({named})"
    if list(changed) == [AGENT_SOURCE]:
        raise EtappError(
            f"The agent's code, model, prompt or tools have changed since the run in {folder} began. "
            "Use another --out, or add --same-agent (same_agent=True) to keep the finished episodes."
        )
    if changed:
        raise EtappError(
            f"{folder} holds a run with other settings: {'; '.join(changed.values())}. "
            "Use another --out, or the same settings to resume."
            + (" `etapp rescore --reader` changes a run's reader." if "reader.name" in changed else "")
        )
    if saved.checks_version != wanted.checks_version:
        saved = with_notes(saved, ["The run was begun with other checks. All its episodes were marked again."])
    update = {"prices": wanted.prices or saved.prices, "checks_version": wanted.checks_version}
    return with_judges(folder, saved, wanted.judges).model_copy(update=update)


def resumable_run(benchmark: Benchmark, options: RunOptions) -> Run | None:
    """The saved run that these options would resume. Raises if it has other settings, and changes nothing."""
    saved = load_run(options.out) if options.out and (options.out / MANIFEST).exists() else None
    if saved is None or not any(episode.error is None for episode in saved.episodes()):
        return None
    resumed_manifest(saved.path, saved.manifest, new_manifest(benchmark, options), same_agent=options.same_agent)
    return saved


def benchmark_identity(benchmark: Benchmark) -> JsonDict:
    """The settings, cases, judges and versions that a worker must share with the run to give the same results."""
    cases = hashlib.sha256("\n".join(card.case_id for card in benchmark.cards).encode()).hexdigest()[:12]
    judges = {scorer.info.name: scorer.info.settings for scorer in benchmark.scorers}
    # A worker imports the agent afresh, so its variables may rightly differ from those of this process.
    identity = _identity(benchmark.manifest, whole_source=False)
    return {**identity, "cases": cases, "judges": judges, "versions": dict(_versions())}


def require_identity(benchmark: Benchmark, wanted: JsonDict) -> None:
    if changed := _differences(wanted, benchmark_identity(benchmark), "{name} is {before} for the run and {now} here"):
        raise EtappError(
            f"The worker would not run the same benchmark: {'; '.join(changed.values())}. "
            "Give it the same files, packages and environment variables."
        )


def with_judges(folder: Path, saved: Manifest, judges: Sequence[JudgeInfo], *, replace: bool = False) -> Manifest:
    known = _by_name(saved.judges)
    for judge in judges:
        changed = _differences(known.get(judge.name, judge).settings, judge.settings)
        if changed and not replace:
            raise EtappError(
                f"{folder} was scored by {judge.name} with other settings: {'; '.join(changed.values())}. "
                "`etapp judge --again` replaces its verdicts."
            )
        known[judge.name] = judge
    return saved.model_copy(update={"judges": tuple(known.values())})


def with_notes(manifest: Manifest, notes: Sequence[str] = (), adaptations: Sequence[str] = ()) -> Manifest:
    return manifest.model_copy(
        update={
            "notes": tuple(dict.fromkeys((*manifest.notes, *notes))),
            "adaptations": tuple(sorted({*manifest.adaptations, *adaptations})),
        }
    )


def _decoding_notes(model: JsonDict) -> list[str]:
    if not model.get("constrained"):
        return []
    guided = " and, for a model with no tool template, guided to call a tool before it answers"
    how = f"constrained to the reply format and the tools' schemas{guided if model.get('guided') else ''}"
    return [f"Decoding was {how}. Part of these scores is due to that."]


def _by_name(judges: Sequence[JudgeInfo]) -> dict[str, JudgeInfo]:
    return {judge.name: judge for judge in judges}


def _identity(manifest: Manifest, *, whole_source: bool = True) -> dict[str, Any]:
    suite, settings = {"fingerprint": manifest.suite.fingerprint}, dict(manifest.settings)
    if not whole_source and (source := settings.get(AGENT_SOURCE)):
        settings[AGENT_SOURCE] = source.partition("-")[0]
    # What counts is which tasks were left out, and not how that was decided.
    settings |= {"covers": None, "tasks_left_out": sorted(manifest.left_out) or None}
    return {"benchmark": manifest.benchmark, "suite": suite, "trials": manifest.trials, **settings}


def _differences(
    saved: dict[str, Any], wanted: dict[str, Any], wording: str = "{name} was {before}, now {now}"
) -> dict[str, str]:
    changes = setting_changes(saved, wanted)
    return {name: wording.format(name=name, before=before, now=now) for name, before, now in changes}


def _versions() -> Iterator[tuple[str, str]]:
    for package in _PACKAGES:
        try:
            yield package, version(package)
        except PackageNotFoundError:
            continue
