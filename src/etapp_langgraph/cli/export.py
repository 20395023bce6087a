"""etapp export"""

import contextlib
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from etapp_langgraph.cli.display import say
from etapp_langgraph.cli.options import SPLIT_NAMES, option


def export(
    sources: Annotated[
        list[str],
        typer.Argument(help="Run folders, or `reference` for the suite's reference solutions.", metavar="SOURCE..."),
    ],
    out: Annotated[Path, option("Output", "The folder to write.", metavar="DIR")],
    form: Annotated[
        Literal["fc", "fc-reasoning", "react", "e-react"], option("Output", "How the model is to write its steps.")
    ] = "fc",
    file_format: Annotated[
        Literal["trl", "openai", "sharegpt"], option("Output", "The trainer to write for.", "--format")
    ] = "trl",
    pairs: Annotated[bool, option("Output", "Chosen and rejected replies, for DPO.", "--pairs")] = False,
    split: Annotated[
        list[str] | None, option("Traces", f"{SPLIT_NAMES}. Repeatable; train unless stated.", metavar="NAME")
    ] = None,
    split_seed: Annotated[
        int | None, option("Traces", "The splits' seed. The default is that of the runs, or 0.", metavar="N")
    ] = None,
    min_score: Annotated[
        list[str] | None,
        option(
            "Traces",
            "The lowest mean score (80% of the scale; none for pairs), or one such as proactivity=1. Repeatable.",
            metavar="[DIMENSION=]SCORE",
        ),
    ] = None,
    min_gap: Annotated[
        float, option("Traces", "In a pair, the least difference in mean score.", min=0, metavar="SCORE")
    ] = 0.0,
    judge: Annotated[str, option("Traces", "The judge whose saved scores are used.", metavar="NAME")] = "checks",
    limit: Annotated[
        int | None, option("Traces", "Export only a sample of N, spread evenly.", min=1, metavar="N")
    ] = None,
    seed: Annotated[int, option("Traces", "The sample's seed.", metavar="N")] = 0,
    suite: Annotated[
        str | None, option("Replay", "The suite. The default is that of the runs, or bundled.", metavar="NAME|PATH")
    ] = None,
    setting: Annotated[
        Literal["given", "retrieval", "all"] | None, option("Replay", "The reference's tools; given unless stated.")
    ] = None,
    preferences: Annotated[
        Literal["needed", "all"] | None, option("Replay", "The reference's preferences; needed unless stated.")
    ] = None,
    embeddings: Annotated[
        str | None, option("Replay", "The retriever's model, if the run named one.", metavar="HUB_ID_OR_DIR")
    ] = None,
) -> None:
    """Turn scored runs, or the reference solutions, into training data."""
    from etapp_langgraph.results.tables import counted
    from etapp_langgraph.training import export as exporting
    from etapp_langgraph.training.formats import DATA

    options = exporting.ExportOptions(
        form=form,
        format=file_format,
        pairs=pairs,
        suite=suite,
        splits=split or ["train"],
        split_seed=split_seed,
        scorer=judge,
        min_scores=min_score or (),
        min_gap=min_gap,
        limit=limit,
        seed=seed,
        setting=setting,
        preferences=preferences,
        embeddings=embeddings,
    )
    # The user's suite may print as it is imported.
    with contextlib.redirect_stdout(sys.stderr):
        record = exporting.export(sources, out, options)
    made = f"{counted(record.traces, 'pair' if pairs else 'trace')} of {counted(len(record.cases), 'case')}"
    say(f"Wrote {made}, as {counted(record.rows, 'row')}, to {out / DATA}", "bold")
    if record.skipped:
        say(f"Skipped (each is named in {exporting.EXPORT_RECORD}):")
        for reason, traces in sorted(record.skipped.items(), key=lambda item: -len(item[1])):
            say(f"{len(traces):>7,}  because {reason}")
    if held_out := [name for name in record.settings["splits"] if name != "train"]:
        say(f"Warning: a model trained on this can no longer be tested on {', '.join(held_out)}.", "yellow")
    say(record.advice)
