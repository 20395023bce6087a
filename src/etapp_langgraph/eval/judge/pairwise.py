"""Win rates: a judge picks the better of two transcripts, in both orders, as judges favour a position."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from statistics import fmean

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage

from etapp_langgraph import models
from etapp_langgraph.agents.monitor import usage_of
from etapp_langgraph.errors import EtappError, ModelSetupError
from etapp_langgraph.eval.judge.pairwise_prompt import (
    OVERALL,
    PairwiseChoice,
    choice_schema,
    pair_messages,
    read_choice,
)
from etapp_langgraph.graphs.history import NO_REPLY
from etapp_langgraph.graphs.readers import spoken_text
from etapp_langgraph.models.request_manager import DEFAULT_CONCURRENCY
from etapp_langgraph.results.comparison.comparison import Comparison
from etapp_langgraph.results.run_index import IndexEntry, RunIndex, Spend
from etapp_langgraph.results.stats.intervals import interval
from etapp_langgraph.results.stats.significance import sign_flip_p
from etapp_langgraph.results.summary.differences import add_verdicts
from etapp_langgraph.results.summary.usage import usage_totals
from etapp_langgraph.runner.options import RequestPolicy
from etapp_langgraph.runner.worker import request_manager
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Episode, Usage
from etapp_langgraph.schema.run import CaseCard

ATTEMPTS = 3
OUTAGE = 10
"""After this many pairs in a row whose requests failed through every retry, the server is taken to be down."""
REPLIES = "judge-replies"


@dataclass(frozen=True)
class PairwiseJudge:
    model: BaseChatModel
    concurrency: int | None = None
    policy: RequestPolicy = field(default_factory=RequestPolicy)
    on_progress: Callable[[int, int], None] = lambda done, total: None

    async def add_win_rates(self, comparison: Comparison, out: Path | None = None) -> None:
        """Judge every episode that both sides of a pair finished. Replies are cached in `out`."""
        await models.preflight(self.model)
        policy = replace(self.policy, cache=out / REPLIES) if out and not self.policy.cache else self.policy
        concurrency = DEFAULT_CONCURRENCY if self.concurrency is None else self.concurrency
        manager = request_manager(policy, concurrency)
        jobs = [(pair, *entries) for pair in comparison.pairs for entries in _played_by_both(*comparison.sides(pair))]
        waiting = enumerate(jobs)
        results: dict[int, tuple[JsonDict, Usage]] = {}

        async def work() -> None:
            for number, (pair, old, new) in waiting:
                with manager.active(case_id=new.case.case_id, trial=new.trial):
                    results[number] = await self._rule(*comparison.sides(pair), old, new)
                self.on_progress(len(results), len(jobs))
                latest = [ruling for ruling, _ in islice(reversed(results.values()), OUTAGE)]
                if sum("unreachable" in ruling for ruling in latest) == OUTAGE:
                    raise EtappError(f"The judge stopped answering: {latest[0]['unscored']}")

        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(concurrency):
                    workers.create_task(work())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        for pair in comparison.pairs:
            ruled = [results[number] for number, job in enumerate(jobs) if job[0] is pair]
            after = comparison.run_indexes[pair.after]
            pair.rulings = [ruling for ruling, _ in ruled]
            scored = [ruling for ruling in pair.rulings if ruling["unscored"] is None]
            pair.win_rates = {
                "judge": models.model_identity(self.model)["name"],
                "judged": len(scored),
                "unscored": len(ruled) - len(scored),
                "criteria": {name: _win_rate(after, scored, name) for name in _criteria(after)},
                "usage": usage_totals([Spend.of(usage) for _, usage in ruled], None),
            }
        add_verdicts([r for p in comparison.pairs if p.win_rates for r in p.win_rates["criteria"].values()], even=0.5)

    async def _rule(
        self, before: RunIndex, after: RunIndex, old: IndexEntry, new: IndexEntry
    ) -> tuple[JsonDict, Usage]:
        card, episodes = after.card(new.case), [before.episode(old), after.episode(new)]
        ruling: JsonDict = {"case_id": card.case_id, "trial": new.trial, "unscored": None}
        ruling |= {"outcomes": {}, "inconsistent": [], "reasons": []}
        replies: list[AIMessage] = []
        try:
            forward = await self._choose(card, episodes, _criteria(after), replies)
            backward = await self._choose(card, episodes[::-1], _criteria(after), replies)
        except ModelSetupError:
            raise
        except models.ModelUnavailable as error:
            ruling |= {"unscored": models.describe_error(error), "unreachable": True}
        except Exception as error:
            ruling["unscored"] = models.describe_error(error)
        else:
            for name, pick in forward.picks.items():
                consistent = pick == -backward.picks[name]
                ruling["outcomes"][name] = pick if consistent else 0
                ruling["inconsistent"] += [] if consistent else [name]
            ruling["reasons"] = [forward.reason, backward.reason]
        return ruling, sum(map(usage_of, replies), Usage())

    async def _choose(
        self, card: CaseCard, episodes: Sequence[Episode], criteria: Sequence[str], replies: list[AIMessage]
    ) -> PairwiseChoice:
        messages, tried = pair_messages(card, episodes, criteria), []
        for _ in range(ATTEMPTS):
            reply = await models.aask(self.model, messages, protocol="text", json_schema=choice_schema(criteria))
            replies.append(reply)
            tried.append(reply)
            with contextlib.suppress(ValueError):
                return read_choice(reply.text, criteria, episodes)
            complaint = HumanMessage("That could not be read. Reply with the one JSON object only.")
            messages = [*messages, AIMessage(spoken_text(reply) or NO_REPLY), complaint]
        models.forget(*tried)
        raise ValueError(f"no readable choice in {ATTEMPTS} replies")


def _criteria(run_index: RunIndex) -> tuple[str, ...]:
    """ToolSpectrum's dimensions are matches against a gold call, which is no matter for a judge."""
    return (*run_index.dimensions, OVERALL) if run_index.has_personas else (OVERALL,)


def _played_by_both(before: RunIndex, after: RunIndex) -> list[tuple[IndexEntry, IndexEntry]]:
    old = {(entry.case.case_id, entry.trial): entry for entry in before.finished}
    return [(old[key], e) for e in after.finished if (key := (e.case.case_id, e.trial)) in old]


def _win_rate(run_index: RunIndex, rulings: list[JsonDict], criterion: str) -> JsonDict:
    trials = defaultdict(list)
    for ruling in rulings:
        trials[ruling["case_id"]].append(ruling["outcomes"][criterion])
    margins = {case: fmean(outcomes) for case, outcomes in trials.items()}
    rates = run_index.by_task({case: (1 + margin) / 2 for case, margin in margins.items()})
    outcomes = [ruling["outcomes"][criterion] for ruling in rulings]
    return {
        "mean": rates.mean,
        "ci": interval(rates, 0.0, 1.0),
        "cases": len(margins),
        "tasks": len(rates),
        "wins": outcomes.count(1),
        "ties": outcomes.count(0),
        "losses": outcomes.count(-1),
        "inconsistent": sum(criterion in ruling["inconsistent"] for ruling in rulings),
        "p": sign_flip_p(run_index.by_task(margins)) if margins else None,
    }
