"""The entry points for comparing runs."""

import json
from pathlib import Path

from langchain_core.language_models import BaseChatModel

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.judge.pairwise import PairwiseJudge
from etapp_langgraph.event_loop import blocking
from etapp_langgraph.models import load_model
from etapp_langgraph.results.comparison.comparison import Comparison
from etapp_langgraph.results.comparison.page import write_comparison_page
from etapp_langgraph.results.comparison.wording import markdown
from etapp_langgraph.results.output_files import write_text
from etapp_langgraph.runs.run import Run, load_run
from etapp_langgraph.schema.base import JsonDict

PAGE, MARKDOWN, JSON = "compare.html", "compare.md", "compare.json"


async def acompare(
    *runs: str | Path | Run,
    judge: str | BaseChatModel | PairwiseJudge | None = None,
    all_pairs: bool = False,
    out: str | Path | None = None,
) -> JsonDict:
    """Pair saved runs case by case, and say which differences are beyond noise.

    Args:
        *runs: Two or more runs, or their folders. Each is compared with the first.
        judge: A chat model or a model spec. It is asked which transcript is better, in both orders, for win rates.
        all_pairs: Compare every run with every earlier one.
        out: A folder for compare.html (with transcripts side by side), compare.md and compare.json.

    Returns:
        The dict in compare.json. Each of its `pairs` has `beyond_noise`, a `conclusion` in words, and
        `differences[scorer][dimension]`.

    Raises:
        EtappError: A folder holds no run, or the runs belong to different benchmarks.
    """
    if any(isinstance(run, list | tuple) for run in runs):
        raise EtappError("Give the runs one by one, as in compare(*runs), not in a list.")
    comparison = Comparison([load_run(run) for run in runs], all_pairs=all_pairs)
    if judge is not None:
        pairwise = judge if isinstance(judge, PairwiseJudge) else PairwiseJudge(load_model(judge))
        await pairwise.add_win_rates(comparison, None if out is None else Path(out))
    result = comparison.as_json()
    if out is not None:
        write_text(Path(out) / JSON, json.dumps(result, indent=2, ensure_ascii=False) + "\n")
        write_text(Path(out) / MARKDOWN, markdown(result))
        write_comparison_page(Path(out) / PAGE, comparison, result)
    return result


compare = blocking(acompare, "compare")
