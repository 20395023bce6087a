"""etapp compare"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from etapp_langgraph.cli.display import print_json, print_table, progress_bar, say, warn
from etapp_langgraph.cli.options import RequestFlags, option, parse_settings, with_groups
from etapp_langgraph.cli.running import UNFINISHED
from etapp_langgraph.errors import EtappError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


@with_groups
def compare(
    runs: Annotated[
        list[Path], typer.Argument(help="Run folders. Each is compared with the first.", metavar="A B [C...]")
    ],
    requests: RequestFlags,
    all_pairs: Annotated[bool, typer.Option("--all-pairs", help="Compare every run with every earlier one.")] = False,
    out: Annotated[
        Path | None, typer.Option(help="Where to write; by default, a folder beside the last run.", metavar="DIR")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the comparison alone, as JSON.")] = False,
    judge: Annotated[
        str | None, option("Judge", "A chat model that picks the better transcript, for win rates.", metavar="SPEC")
    ] = None,
    judge_base_url: Annotated[str | None, option("Judge", "Its OpenAI-compatible server.", metavar="URL")] = None,
    judge_option: Annotated[
        list[str] | None, option("Judge", "A setting of its model. Repeatable.", metavar="KEY=VALUE")
    ] = None,
) -> None:
    """Pair runs case by case, and say whether they differ beyond noise."""
    from etapp_langgraph.eval import compare as api
    from etapp_langgraph.eval.judge.pairwise import PairwiseJudge

    model = _judge_model(judge, judge_base_url, parse_settings(judge_option))
    names = [path.resolve().name for path in runs]
    beside = runs[-1].resolve().parent
    if out is None and (os.access(beside, os.W_OK) or not beside.exists()):
        out = beside / f"compare-{'-vs-'.join(names)}"[:120]
    with progress_bar(hidden=model is None) as progress:
        bar = progress.add_task("Judging", total=None)
        pairwise = model and PairwiseJudge(
            model,
            requests.concurrency,
            requests.policy(),
            lambda done, total: progress.update(bar, completed=done, total=total),
        )
        comparison = api.compare(*runs, judge=pairwise, all_pairs=all_pairs, out=out)
    if as_json:
        print_json(comparison)
        for warning in (warning for pair in comparison["pairs"] for warning in pair["warnings"]):
            warn(warning)
    else:
        print_comparison(comparison)
    if out is None:
        say(f"{beside} is read-only, so nothing was saved. Give --out for the side-by-side page.", stderr=True)
    else:
        say(f"Side by side: {out / api.PAGE} (also {api.MARKDOWN} and {api.JSON})", "bold", stderr=as_json)
    if any(pair["win_rates"] and pair["win_rates"]["unscored"] for pair in comparison["pairs"]):
        raise typer.Exit(UNFINISHED)


def print_comparison(comparison: dict[str, Any], *, details: bool = True) -> None:
    """The runs in one table, then each pair's conclusion. `details` adds what moved, and by how much."""
    from etapp_langgraph.results.comparison import wording

    for table in (wording.runs_table(comparison), *wording.further_tables(comparison)):
        print_table(table)
    for note in wording.notes(comparison):
        say(f"Note on {note}", "dim")
    say()
    for pair in comparison["pairs"]:
        if details:
            print_table(wording.difference_table(pair))
            say()
            for line in filter(None, (wording.tokens_line(pair), *wording.change_lines(pair))):
                say(line)
            if pair["win_rates"]:
                print_table(wording.win_table(pair))
            say()
        for warning in pair["warnings"]:
            warn(warning, stderr=False)
        say(pair["conclusion"], "bold")


def _judge_model(spec: str | None, base_url: str | None, settings: dict[str, Any]) -> "BaseChatModel | None":
    from etapp_langgraph.models import load_model

    if spec is None or spec == "checks":
        if base_url or settings:
            raise EtappError("The judge's options need a model judge, such as --judge openai:NAME.")
        return None
    return load_model(spec, base_url=base_url, **settings)
