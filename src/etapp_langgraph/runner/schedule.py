"""Working through a run's episodes concurrently, saving each result as it arrives."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping

from etapp_langgraph.models.request_manager import Notice
from etapp_langgraph.runner.options import Progress, RunOptions
from etapp_langgraph.runner.spending import Spending
from etapp_langgraph.runner.worker import Executor
from etapp_langgraph.runs.store import Key, RunStore
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.run import CaseCard

Job = Key | Episode
"""A case and trial to play and score, or a saved episode that only needs scoring."""

_FIRST_EPISODES = 3
_MOST_UNREACHABLE_IN_A_ROW = 8


class Schedule:
    def __init__(
        self,
        store: RunStore,
        worker: Executor,
        cards: Mapping[str, CaseCard],
        options: RunOptions,
        spending: Spending,
        total: int,
    ) -> None:
        self._store, self._worker, self._cards, self._options, self._spending = store, worker, cards, options, spending
        self._total = total
        self._done = sum(not self._missing_judges(key) for key in store.played)
        self._errors = self._running = self._unreachable = 0
        self._first_warnings: list[tuple[str, ...]] = []
        self._changed = asyncio.Event()
        self.wiring_warnings: list[str] = []
        self.notices: list[str] = []
        self.stop_cause: str | None = None

    def unscored(self, episodes: Iterable[Episode]) -> Iterator[Episode]:
        """The episodes that were saved earlier and still lack a verdict."""
        waiting = {key for key in self._store.played if self._missing_judges(key)}
        return (episode for episode in episodes if (episode.case_id, episode.trial) in waiting) if waiting else iter(())

    async def work(self, jobs: Iterator[Job]) -> None:
        self._report()
        lanes = [asyncio.create_task(self._lane(jobs)) for _ in range(min(self._worker.concurrency, self._total))]
        try:
            await asyncio.gather(*lanes)
        finally:
            for lane in lanes:
                lane.cancel()
            await asyncio.gather(*lanes, return_exceptions=True)
        self._report_shared_warnings()

    async def _lane(self, jobs: Iterator[Job]) -> None:
        while True:
            while not self._spending.has_room(self._running):
                self._changed.clear()
                await self._changed.wait()
            if (job := next(jobs, None)) is None:
                return
            self.stop_cause = self.stop_cause or self._spending.stop_cause()
            if self.stop_cause:
                return
            self._running += 1
            await self._finish(job if isinstance(job, Episode) else await self._play(job))
            self._running -= 1
            self._changed.set()
            # Scoring by checks never waits, and Ctrl-C is only noticed at a wait.
            await asyncio.sleep(0)

    async def _play(self, key: Key) -> Episode:
        played = await self._worker.play(*key)
        episode = played.episode
        self._store.add(episode)
        self._spending.add("agent", episode.usage + played.wasted, failed=episode.error is not None)
        self._spending.add("user", episode.user_usage)
        self._errors += episode.error is not None
        self._unreachable = self._unreachable + 1 if played.unreachable else 0
        if self._unreachable >= _MOST_UNREACHABLE_IN_A_ROW:
            self.stop_cause = f"{self._unreachable} episodes in a row could not reach a server ({episode.error})"
        if len(self._first_warnings) < _FIRST_EPISODES:
            self._first_warnings.append(
                (f"The first episodes all failed: {episode.error}",) if episode.error else played.wiring_warnings
            )
            if len(self._first_warnings) == _FIRST_EPISODES:
                self._report_shared_warnings()
        return episode

    async def _finish(self, episode: Episode) -> None:
        if episode.error is None:
            for judge in self._missing_judges((episode.case_id, episode.trial)):
                verdict = await self._worker.score(judge, self._cards[episode.case_id], episode)
                self._store.add(verdict)
                self._spending.add("judge", verdict.usage)
        self._done += 1
        self._report_notices()
        self._report()

    def _missing_judges(self, key: Key) -> list[str]:
        return [judge for judge in self._worker.judges if key not in self._store.scored.get(judge, ())]

    def _report_shared_warnings(self) -> None:
        for warning in self._first_warnings[0] if self._first_warnings else ():
            if warning not in self.wiring_warnings and all(
                warning in wiring_warnings for wiring_warnings in self._first_warnings
            ):
                self.wiring_warnings.append(warning)
                self._options.on_warning(warning)

    def _report_notices(self) -> None:
        for text in self._worker.adaptations:
            if isinstance(text, Notice) and text not in self.notices:
                self.notices.append(str(text))
                self._options.on_warning(str(text))

    def _report(self) -> None:
        self._options.on_progress(Progress(self._done, self._total, self._errors))
