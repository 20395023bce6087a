"""Decides which traces become examples, and keeps the reason for each that does not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.runner.sampling import spread_sample
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.training.examples import Example
from etapp_langgraph.training.replay import Replay, Replayer
from etapp_langgraph.training.reward import mean_score
from etapp_langgraph.training.sources import ROUNDING, Candidate, Scores, Thresholds
from etapp_langgraph.training.traces import Skip


class TraceFilter:
    def __init__(self, suite: Suite, replayer: Replayer, thresholds: Thresholds) -> None:
        self.skipped: dict[str, list[str]] = defaultdict(list)
        self._suite, self._replayer, self._thresholds = suite, replayer, thresholds
        self._kept: list[tuple[Candidate, list[Example]]] = []
        self._kept_by_case: dict[str, list[list[Example]]] = defaultdict(list)

    def skip(self, candidate: Candidate, reason: str) -> None:
        self.skipped[reason].append(f"{candidate.source}: {candidate.case.id}, trial {candidate.trial}")

    def take(self, candidates: Sequence[Candidate]) -> None:
        for candidate in candidates:
            with self._trying(candidate):
                self._keep(candidate, self._replay(candidate)[0].examples())

    def take_pairs(self, candidates: Sequence[Candidate], min_gap: float) -> None:
        """Each case's best trace is paired with every one that scored lower under the same prompt."""
        rivals: dict[object, list[Candidate]] = defaultdict(list)
        for candidate in candidates:
            given = candidate.conditions
            rivals[
                candidate.case.id, given.setting, given.preferences, given.limits.max_result_chars, given.history
            ].append(candidate)
        for group in rivals.values():
            if len(group) == 1:
                self.skip(group[0], "no other trace of its case had the same setting and preferences")
                continue
            # A reference solution has no score yet, and is tried first.
            ranked = iter(sorted(group, key=lambda rival: (rival.scores is not None, -_mean(rival.scores))))
            for best in ranked:
                with self._trying(best):
                    self._pair_with(best, ranked, min_gap)

    def sample(self, limit: int | None, seed: int) -> list[list[Example]]:
        """The examples of each trace or pair, in a sample that is spread over tasks and personas."""
        cases = [candidate.case for candidate, _ in self._kept]
        chosen = set(spread_sample(range(len(cases)), limit, seed, lambda n: (cases[n].task.id, cases[n].persona.name)))
        for position, (candidate, _) in enumerate(self._kept):
            if position not in chosen:
                self.skip(candidate, f"it is not in the sample of {limit}")
        return [examples for position, (_, examples) in enumerate(self._kept) if position in chosen]

    def _pair_with(self, best: Candidate, others: Iterator[Candidate], min_gap: float) -> None:
        """Pair `best` with each of `others`.

        If `best` is unusable, `others` is not consumed, so the next best can try.
        """
        replay, scores = self._replay(best)
        before = len(self._kept)
        for other in others:
            with self._trying(other):
                gap = _mean(scores) - _mean(other.scores)
                if gap < max(min_gap - ROUNDING, ROUNDING):
                    raise Skip(
                        f"it is within {min_gap:g} of the best score" if min_gap else "it ties for the best score"
                    )
                self._keep(other, [self._replayer.pair(replay, other.trace())])
        if len(self._kept) == before:
            raise Skip("it is the best of its case, and no worse trace could be paired with it")

    def _replay(self, candidate: Candidate) -> tuple[Replay, Scores]:
        if candidate.scores is not None:
            self._thresholds.require(candidate.scores)
            return self._replayer.replay(candidate.trace()), candidate.scores
        replay = self._replayer.replay(candidate.trace())
        scores = check_episode(self._suite, candidate.case, replay.episode).scores or {}
        if mean_score(scores) is not None:
            self._thresholds.require(scores)
        return replay, scores

    def _keep(self, candidate: Candidate, examples: list[Example]) -> None:
        if examples in self._kept_by_case[candidate.case.id]:
            raise Skip("it repeats another trace word for word")
        self._kept_by_case[candidate.case.id].append(examples)
        self._kept.append((candidate, examples))

    @contextmanager
    def _trying(self, candidate: Candidate) -> Iterator[None]:
        try:
            yield
        except Skip as reason:
            self.skip(candidate, str(reason))


def _mean(scores: Scores | None) -> float:
    return mean_score(scores or {}) or 0.0
