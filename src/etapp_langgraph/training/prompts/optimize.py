"""`optimize`: search for a better prompt on the training split, then test it on held-out people and tasks."""

import difflib
import importlib.util
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from langchain_core.language_models import BaseChatModel

from etapp_langgraph.agents.importing import import_agent
from etapp_langgraph.errors import EtappError, MissingExtraError, require_count
from etapp_langgraph.eval.compare import compare
from etapp_langgraph.eval.evaluate import plan_evaluation
from etapp_langgraph.eval.judge.specs import Judges, resolve_judges
from etapp_langgraph.eval.reader.specs import ReaderLike
from etapp_langgraph.event_loop import run_sync
from etapp_langgraph.models import explain_error, load_model, preflight
from etapp_langgraph.models.cache import digest
from etapp_langgraph.results.endings import CRASH, INFRASTRUCTURE, TIMEOUT
from etapp_langgraph.results.output_files import write_text
from etapp_langgraph.results.summary.differences import BETTER, WORSE, flatten
from etapp_langgraph.results.summary.scores import CRASHES_AS_ZERO
from etapp_langgraph.runner.options import Budget, Progress, RequestPolicy, RunListener
from etapp_langgraph.runner.plan import RunPlan
from etapp_langgraph.runner.runner import unused_folder
from etapp_langgraph.runner.sampling import spread_sample
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.run import CaseCard
from etapp_langgraph.suites import as_suite
from etapp_langgraph.suites.splits import BOTH_UNSEEN, TRAIN, UNSEEN_TASKS, UNSEEN_USERS
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.training.prompts.evidence import copied_text

logger = logging.getLogger(__name__)

_BATCH = 4
_LEAST_EPISODES = 4 * _BATCH
_MOST_VALIDATION_CASES = 50


@dataclass(frozen=True)
class Optimization:
    """What `optimize` found.

    Attributes:
        prompt: The best prompt on the training split. It is the original if none did better there.
        verdict: On the held-out cases: "better", "worse", "mixed" or "no gain".
        comparison: What `compare` returns for those cases, before and after. None if the prompt is unchanged.
        copied: The suite's names, requests and key points that the new prompt repeats.
        path: The folder with original.txt, prompt.txt, prompt.diff, optimize.json, compare.html and all the runs.
    """

    prompt: str
    verdict: str
    comparison: JsonDict | None
    copied: tuple[str, ...]
    path: Path


def optimize(
    build_agent: Callable[[str], Any] | str,
    prompt: str,
    *,
    model: BaseChatModel | str,
    suite: Suite | str | Path | None = None,
    judge: Judges = None,
    reader: ReaderLike | None = None,
    max_episodes: int = 300,
    limit: int | None = 90,
    seed: int = 0,
    split_seed: int = 0,
    timeout: float | None = None,
    concurrency: int | None = None,
    requests: RequestPolicy | None = None,
    budget: Budget | None = None,
    out: str | Path | None = None,
    listener: RunListener | None = None,
) -> Optimization:
    """Improve an agent's prompt from the key points that it misses. Needs the `optimize` extra.

    The arguments that are not listed here mean what they do in `evaluate`.

    Args:
        build_agent: A function that takes a prompt and returns anything that `evaluate` takes, or its "file.py:name".
        prompt: The prompt to start from.
        model: The model that rewrites the prompt. Its tokens are priced as a judge's.
        max_episodes: The most episodes that the search may play.
        limit: How many held-out cases are played before and after, on top of those. None plays them all.
        budget: Caps on tokens or money for the whole job.
        out: The folder. The same call with the same folder resumes, also under a higher budget.

    Raises:
        EtappError: The input is wrong, the agent cannot run with the starting prompt, a cap was reached, or a server
            kept failing. Finished work is kept.
    """
    if importlib.util.find_spec("gepa") is None:
        raise MissingExtraError("Prompt optimization", "optimize")
    import gepa.api

    from etapp_langgraph.training.prompts.search import PROMPT, PromptSearch, require_resumable

    require_count("max_episodes", max_episodes, _LEAST_EPISODES)
    build = import_agent(build_agent).agent if isinstance(build_agent, str) else build_agent
    if not callable(build) or not isinstance(prompt, str):
        raise EtappError("optimize takes a function that builds the agent from a prompt, and then the prompt as text.")
    loaded, rewriter, listener = as_suite(suite), load_model(model), listener or RunListener()
    folder = unused_folder("optimize") if out is None else Path(out)
    shared: JsonDict = {"suite": loaded, "judge": resolve_judges(judge, loaded), "reader": reader, "seed": seed}
    shared |= {"timeout": timeout, "concurrency": concurrency, "requests": requests, "budget": budget}
    # A memory gap would play the whole suite a second time beside each batch.
    shared |= {"gap": False, "listener": _WholeJob(listener, max_episodes)}

    def plan(text: str, **options: Any) -> RunPlan:
        try:
            agent = build(text)
        except Exception as error:
            raise EtappError(f"The agent could not be built from the prompt: {explain_error(error)}") from error
        return plan_evaluation(agent, **shared, **options)

    held_out = {"split": (UNSEEN_USERS, UNSEEN_TASKS, BOTH_UNSEEN), "split_seed": split_seed, "limit": limit}
    before = plan(prompt, out=folder / "before", **held_out)
    cards = plan(prompt, split=TRAIN, split_seed=split_seed).benchmark.cards
    if not shared["judge"] and not any(point.checked for card in cards for point in card.key_points):
        raise EtappError("The training cases have no checks, so no prompt could score. Give a judge.")
    training, validation = _divide(cards, max_episodes, seed)
    shared["listener"].total += 2 * len(before.benchmark.cards)
    run_sync(preflight(rewriter))
    _keep_original(folder, prompt)
    require_resumable(before)
    search = PromptSearch(plan, rewriter, folder, budget or Budget(), requests or RequestPolicy())

    def finished(state: object) -> bool:
        # A step plays two batches, and then the validation cases if the new prompt did better.
        return search.failure is not None or search.episodes + 2 * _BATCH + len(validation) > max_episodes

    found: Any = gepa.api.optimize(
        {PROMPT: prompt},
        training,
        validation,
        adapter=search,  # type: ignore[arg-type]
        reflection_minibatch_size=_BATCH,
        stop_callbacks=finished,  # type: ignore[arg-type]
        logger=SimpleNamespace(log=logger.debug),
        seed=seed,
    )
    if search.failure:
        raise search.failure
    # An earlier search's verdict must not stand beside this prompt if the held-out runs stop.
    for name in ("optimize.json", "compare.html"):
        (folder / name).unlink(missing_ok=True)
    best, comparison = found.candidates[found.best_idx][PROMPT], None
    write_text(folder / "prompt.txt", best + "\n")
    lines = difflib.unified_diff(prompt.splitlines(), best.splitlines(), "before", "after", lineterm="")
    write_text(folder / "prompt.diff", "".join(f"{line}\n" for line in lines))
    if copied := copied_text(prompt, best, cards):
        listener.on_warning(f"The new prompt copies the suite's text, which will not help real users: {copied[0]!r}")
    if best != prompt:
        after = plan(best, out=folder / f"after-{digest(best)[:12]}", **held_out)
        comparison = compare(search.run(before)[0], search.run(after)[0], out=folder)
    for warning in search.warnings():
        listener.on_warning(warning)
    result = Optimization(best, _verdict(comparison), comparison, tuple(copied), folder)
    record = {
        "verdict": result.verdict,
        "copied": copied,
        "episodes": search.episodes,
        "prompts": len(found.candidates),
    }
    write_text(folder / "optimize.json", json.dumps(record, indent=2, ensure_ascii=False) + "\n")
    return result


def _keep_original(folder: Path, prompt: str) -> None:
    """Not every agent shows its prompt, so a resumed "before" run could otherwise be that of another one."""
    path = folder / "original.txt"
    if path.exists() and path.read_text(encoding="utf-8").splitlines() != f"{prompt}\n".splitlines():
        raise EtappError(f"{folder} holds a search from another prompt, the one in {path.name}. Use a new folder.")
    write_text(path, f"{prompt}\n")


def _divide(cards: Sequence[CaseCard], max_episodes: int, seed: int) -> tuple[list[str], list[str]]:
    """The training split, as the cases whose misses are shown to the model and those that choose among its prompts."""
    if len(cards) < 2:
        raise EtappError("The suite is too small to optimize on: its training split needs at least two cases.")
    size = min(max(_BATCH, max_episodes // 10), _MOST_VALIDATION_CASES, len(cards) // 2)
    validation = [card.case_id for card in spread_sample(cards, size, seed, lambda card: (card.task_id, card.persona))]
    return [card.case_id for card in cards if card.case_id not in validation], validation


def _verdict(comparison: JsonDict | None) -> str:
    differences = list(flatten(comparison["pairs"][0]["differences"])) if comparison else []
    # `compare` gives no verdict where crashes decide it, but a prompt that loses by crashing is worse.
    zeroed = {(one[CRASHES_AS_ZERO] or one)["verdict"] for one in differences}
    verdicts = {one["verdict"] for one in differences} | (zeroed & {WORSE})
    if BETTER in verdicts:
        return "mixed" if WORSE in verdicts else "better"
    return "worse" if WORSE in verdicts else "no gain"


class _WholeJob(RunListener):
    """Presents a search's many small runs as one, with one count of episodes and each warning once."""

    def __init__(self, listener: RunListener, total: int) -> None:
        self._listener, self._given, self.total = listener, set[str](), total
        self._done = self._errors = 0

    def on_progress(self, progress: Progress) -> None:
        self._listener.on_progress(Progress(self._done + progress.done, self.total, self._errors + progress.errors))

    def on_finish(self, run: Run) -> None:
        summary = run.summary
        self._done, self._errors = self._done + summary["episodes"], self._errors + summary["errors"]
        for name, ending in summary["endings"].items():
            # The search reports errors itself. A remedy with flags is for `etapp eval`.
            if name not in (CRASH, TIMEOUT, INFRASTRUCTURE):
                remedy = "" if "--" in ending["remedy"] else f" {ending['remedy']}"
                self.on_warning(f"Some of the agent's episodes {ending['meaning']}.{remedy}")

    def on_warning(self, message: str) -> None:
        if message not in self._given:
            self._given.add(message)
            self._listener.on_warning(message)

    def on_resume(self, folder: Path, episodes: int) -> None:
        pass
