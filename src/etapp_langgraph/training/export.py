"""Turning runs and reference solutions into a folder of training data."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from langchain_core.embeddings import Embeddings

from etapp_langgraph.errors import EtappError, FileError
from etapp_langgraph.eval.saved_suite import same_suite
from etapp_langgraph.results.output_files import writing_to
from etapp_langgraph.results.run_index import top_score
from etapp_langgraph.runs.jsonl import replace_file
from etapp_langgraph.runs.run import Run, load_run
from etapp_langgraph.schema.base import Data, JsonDict, PreferenceMode, Setting
from etapp_langgraph.schema.episode import FORMAT_VERSION
from etapp_langgraph.schema.verdict import CHECKS
from etapp_langgraph.suites import as_suite
from etapp_langgraph.suites.splits import TRAIN, assign_splits, split_names
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.training import sources
from etapp_langgraph.training.formats import DATA, DATASET_INFO, FORMATS, Layout
from etapp_langgraph.training.forms import FORMS
from etapp_langgraph.training.replay import Replayer
from etapp_langgraph.training.sources import REFERENCE, Thresholds
from etapp_langgraph.training.trace_filter import TraceFilter
from etapp_langgraph.training.traces import Conditions

EXPORT_RECORD = "export.json"


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    form: str = "fc"
    format: str = "trl"
    pairs: bool = False
    suite: Suite | str | Path | None = None
    splits: Sequence[str] = (TRAIN,)
    split_seed: int | None = None
    """None takes the runs' own, or else 0."""
    scorer: str = CHECKS
    min_scores: Sequence[str] = ()
    min_gap: float = 0.0
    limit: int | None = None
    seed: int = 0
    setting: Setting | None = None
    preferences: PreferenceMode | None = None
    embeddings: Embeddings | str | None = None


class ExportRecord(Data):
    """The contents of export.json."""

    format_version: int = FORMAT_VERSION
    settings: JsonDict
    traces: int
    rows: int
    cases: tuple[str, ...]
    skipped: dict[str, tuple[str, ...]]
    """By reason: each trace's source, case and trial."""
    advice: str


def export(names: Sequence[str | Path], out: Path, options: ExportOptions) -> ExportRecord:
    """Write training data to `out`. Each of `names` is a run folder or the text "reference"."""
    _require_export_or_empty(out)
    runs = [load_run(name) for name in dict.fromkeys(names) if name != REFERENCE]
    _check_options(names, runs, options)
    suite, split_seed = _common_suite(runs, options.suite), _split_seed(runs, options.split_seed)
    default = [] if options.pairs else [f"{sources.DEFAULT_SHARE * top_score(options.scorer):g}"]
    thresholds = Thresholds.parse(options.min_scores or default, options.scorer)
    candidates = [candidate for run in runs for candidate in sources.run_candidates(run, suite, options.scorer)]
    if REFERENCE in names:
        candidates += sources.reference_candidates(suite, _reference_conditions(runs, options))
    splits, split_of = split_names(options.splits), assign_splits(suite, split_seed)
    trace_filter = TraceFilter(suite, Replayer(suite, FORMS[options.form], options.embeddings), thresholds)
    usable = []
    for candidate in candidates:
        if split_of[candidate.case.id] not in splits:
            trace_filter.skip(candidate, f"its case is outside the {' and '.join(splits)} split")
        elif candidate.unusable:
            trace_filter.skip(candidate, candidate.unusable)
        else:
            usable.append(candidate)
    if options.pairs:
        trace_filter.take_pairs(usable, options.min_gap)
    else:
        trace_filter.take(usable)
    kept = trace_filter.sample(options.limit, options.seed)
    if not kept:
        causes = "; ".join(
            f"{len(traces):,} skipped because {reason}" for reason, traces in trace_filter.skipped.items()
        )
        raise EtappError(f"There is nothing to export: {causes or 'no episode has finished'}.")
    layout = FORMATS[options.format]([example for examples in kept for example in examples])
    record = ExportRecord(
        settings={
            "sources": [str(name) for name in names],
            "suite": {"name": suite.name, "version": suite.version, "fingerprint": suite.fingerprint},
            **{name: getattr(options, name) for name in ("form", "format", "pairs", "scorer", "limit", "seed")},
            "min_scores": dict(thresholds.lowest),
            "min_gap": options.min_gap,
            "splits": splits,
            "split_seed": split_seed,
        },
        traces=len(kept),
        rows=len(layout.rows),
        cases=tuple(sorted({examples[0].case_id for examples in kept})),
        skipped={reason: tuple(traces) for reason, traces in trace_filter.skipped.items()},
        advice=layout.advice,
    )
    _write(out, layout, record)
    return record


def _check_options(names: Sequence[str | Path], runs: Sequence[Run], options: ExportOptions) -> None:
    for run in runs:
        if run.manifest.benchmark != "etapp":
            raise EtappError(
                f"{run.path} is a {run.manifest.benchmark} run. Only runs of `etapp eval` can be exported."
            )
    if REFERENCE not in names and (options.setting or options.preferences):
        raise EtappError("--setting and --preferences are for the reference solutions. A run keeps its own.")
    if REFERENCE in names and options.scorer != CHECKS:
        raise EtappError("No judge has scored the reference solutions. Export them apart, without --judge.")
    if options.min_gap and not options.pairs:
        raise EtappError("--min-gap needs --pairs.")
    if options.pairs and len(set(names)) < 2 and all(run.manifest.trials < 2 for run in runs):
        raise EtappError("Pairs need two tries at a case: two runs, a run and the reference, or a run with --trials 2.")


def _common_suite(runs: Sequence[Run], given: Suite | str | Path | None) -> Suite:
    suite = same_suite(runs[0], given) if runs else as_suite(given)
    for run in runs[1:]:
        if run.manifest.suite.fingerprint != suite.fingerprint:
            raise EtappError(f"{runs[0].path} and {run.path} were run on different suites. Export them apart.")
    return suite


def _split_seed(runs: Sequence[Run], given: int | None) -> int:
    """The split seed, by default that of the runs.

    Another seed would put some of their held-out cases in the train split.
    """
    seeds: set[int] = {run.manifest.settings["split_seed"] for run in runs if "splits" in run.manifest.settings}
    if given is None and len(seeds) > 1:
        raise EtappError("These runs were split with different seeds. Say which to train for, with --split-seed.")
    return given if given is not None else next(iter(seeds), 0)


def _reference_conditions(runs: Sequence[Run], options: ExportOptions) -> Conditions:
    """The settings for the reference solutions. By default they are the first run's, so that the two can be paired."""
    default = sources.run_conditions(runs[0]) if runs else Conditions("given", "needed")
    return Conditions(options.setting or default.setting, options.preferences or default.preferences, default.limits)


def _require_export_or_empty(out: Path) -> None:
    if out.is_file():
        raise FileError(out, "this is a file. An export is a folder.")
    if out.is_dir() and any(out.iterdir()) and not (out / EXPORT_RECORD).is_file():
        raise FileError(out, "this folder holds something other than an export. Use another --out.")


def _write(out: Path, layout: Layout, record: ExportRecord) -> None:
    def encoded(value: JsonDict, indent: int | None = None) -> bytes:
        return json.dumps(value, ensure_ascii=False, indent=indent).encode(errors="replace") + b"\n"

    with writing_to(out / DATA):
        # The old data goes first, so that a crash cannot leave it beside a record of other cases.
        for name in (DATA, DATASET_INFO):
            (out / name).unlink(missing_ok=True)
        for name, content in {EXPORT_RECORD: record.model_dump(), **layout.files}.items():
            replace_file(out / name, [encoded(content, indent=2)])
        replace_file(out / DATA, map(encoded, layout.rows))
