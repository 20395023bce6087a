"""ToolSpectrum as the shared runner needs it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage

from etapp_langgraph.agents.adapter import StartOver
from etapp_langgraph.agents.answers import saved_messages
from etapp_langgraph.agents.guard import drive
from etapp_langgraph.agents.monitor import Monitor, tool_names
from etapp_langgraph.errors import EtappError, require_at_least, require_one_of
from etapp_langgraph.runner.benchmark import Attempt, Forecast, Scorer
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Episode, StopReason
from etapp_langgraph.schema.run import CaseCard, Manifest, SuiteInfo
from etapp_langgraph.schema.verdict import REFUSAL_RECALL
from etapp_langgraph.spectrum.agents.kinds import OwnPlayer, Play, Player, Question
from etapp_langgraph.spectrum.agents.prompts import describe_context
from etapp_langgraph.spectrum.agents.state import SpectrumInput
from etapp_langgraph.spectrum.breakdowns import summary_extras
from etapp_langgraph.spectrum.data import SPLITS, SpectrumSuite, sides_of
from etapp_langgraph.spectrum.recorder import CallRecorder
from etapp_langgraph.spectrum.scoring import LEVELS
from etapp_langgraph.spectrum.suites import select_cases
from etapp_langgraph.spectrum.toolbox import DECLINE, Toolbox
from etapp_langgraph.spectrum.verdicts import SpectrumScorer

MAX_REQUESTS = 10
"""The model calls that an agent may make for its one answer."""


class _SpectrumMonitor(Monitor):
    """Caps an agent's model calls, and notes the tools that it was given and the calls that never reached one."""

    def __init__(self) -> None:
        super().__init__()
        self.unreadable = False
        self.bound: list[str] = []
        self.text = ""

    def limit_reached(self) -> StopReason | None:
        return "turn_limit" if self.usage.requests >= MAX_REQUESTS else None

    def saw_request(self, messages: list[BaseMessage], tools: list[Any] | None) -> None:
        self.text += "".join(message.text for message in messages)
        self.bound += tool_names(tools)

    def saw_reply(self, reply: AIMessage) -> None:
        self.unreadable |= bool(reply.invalid_tool_calls)


class SpectrumBenchmark:
    def __init__(
        self,
        suite: SpectrumSuite,
        player: Player,
        *,
        split: str | None = None,
        withhold: str | None = None,
        limit: int | None = None,
        seed: int = 0,
        timeout: float | None = None,
    ) -> None:
        require_at_least("timeout", timeout, 0.01)
        self._suite, self._player, self._withhold = suite, player, withhold
        self._cases = {case.id: case for case in select_cases(suite, split, limit, seed)}
        self._selection = {"split": split, "limit": limit, "seed": seed if limit else None}
        self._scorer, self._toolbox = SpectrumScorer(suite), Toolbox(suite.full_toolset)
        self.timeout = timeout or player.timeout
        if withhold is not None:
            require_one_of("What to withhold", withhold, SPLITS)
            if split not in (None, "both") and withhold not in (split, "both"):
                raise EtappError(f"The {split} split shows no {withhold}, so there is none to withhold.")

    @cached_property
    def manifest(self) -> Manifest:
        suite, cases = self._suite, self._cases.values()
        # A dimension that no case measures would fail every gate that covers all dimensions.
        dimensions = LEVELS * any(case.gold for case in cases) + (REFUSAL_RECALL,) * any(
            not case.gold for case in cases
        )
        return Manifest(
            benchmark="spectrum",
            dimensions=dimensions,
            suite=SuiteInfo(name=suite.name, version=suite.version, fingerprint=suite.fingerprint, source=suite.source),
            settings={**self._player.settings, **self._selection, "withhold": self._withhold},
            cases=len(cases),
            notes=tuple(self._notes()),
        )

    @cached_property
    def cards(self) -> Sequence[CaseCard]:
        return [self._scorer.card(case) for case in self._cases.values()]

    @property
    def scorers(self) -> Sequence[Scorer]:
        return [self._scorer]

    @property
    def models(self) -> Sequence[BaseChatModel]:
        return self._player.models

    async def prepare(self) -> None:
        await self._player.prepare()

    def forecast(self, case_id: str) -> Forecast:
        return self._player.forecast(self._question(case_id))

    def summary_extras(self, run: Run) -> JsonDict:
        return summary_extras(self._suite, run)

    async def play(self, case_id: str, trial: int) -> Attempt:
        question, recorder, monitor = self._question(case_id), CallRecorder(self._toolbox), _SpectrumMonitor()
        outcome = await drive(lambda: self._player.play(question, recorder), monitor, self.timeout)
        if isinstance(outcome.cause, StartOver):
            return await self.play(case_id, trial)
        play: Play = outcome.result or Play()
        calls = tuple(recorder.calls)
        unreadable = play.unreadable or monitor.unreadable
        episode = Episode(
            case_id=case_id,
            trial=trial,
            persona=question.split,
            memory=describe_context(question.given["profile"], question.given["environment"]),
            offered_tools=tuple(play.shown),
            messages=tuple(saved_messages(play.messages or monitor.conversation)),
            tool_calls=calls,
            format_errors=int(unreadable),
            answer=play.answer,
            stop_reason=outcome.stop_reason or _ending(play, called=bool(calls), unreadable=unreadable),
            error=outcome.error,
            usage=monitor.usage,
            seconds=outcome.seconds,
        )
        own = isinstance(self._player, OwnPlayer) and outcome.error is None
        return Attempt(episode, outcome.cause, tuple(self._wiring_warnings(episode, monitor)) if own else ())

    def _question(self, case_id: str) -> Question:
        case = self._cases[case_id]
        withheld = next((sides_of(split) for split in SPLITS if split == self._withhold), ())
        given = SpectrumInput(
            request=case.instruction,
            profile={} if "profile" in withheld else case.profile,
            environment={} if "environment" in withheld else case.environment,
        )
        return Question(case.id, case.split, given)

    def _notes(self) -> Iterator[str]:
        yield "app, api, rp and op are F1 on real calls, by our own definition: not comparable with the paper's table."
        if any(case.gold is None for case in self._cases.values()):
            yield "refusal_recall is on forbidden requests alone. Always declining scores 1 there, and 0 on the rest."
        if self._withhold:
            what = "profile and environment were" if self._withhold == "both" else f"{self._withhold} was"
            yield f"The {what} withheld from the agent, which is still scored against the true user and situation."
        yield from self._player.notes

    def _wiring_warnings(self, episode: Episode, monitor: _SpectrumMonitor) -> Iterator[str]:
        if not episode.tool_calls:
            yield "The agent called no app and did not decline. Does it have the tools of get_spectrum_tools()?"
        if monitor.bound and DECLINE not in monitor.bound:
            yield "The agent's model was not given the decline tool, so it can refuse nothing."
        foreign = [name for name in monitor.bound if "__" in name and not self._toolbox.find(name)]
        if foreign and not any(map(self._toolbox.find, monitor.bound)):
            yield "The agent has another suite's tools. Give get_spectrum_tools() the suite that it is run on."
        facts = self._question(episode.case_id).given
        values = [str(value) for value in (facts["profile"] | facts["environment"]).values() if isinstance(value, str)]
        if monitor.text and sum(value in monitor.text for value in values) * 2 < len(values):
            yield "The profile and environment reached no model. A factory must put memory_prompt in its prompt."


def _ending(play: Play, *, called: bool, unreadable: bool) -> StopReason:
    if play.interrupted:
        return "interrupted"
    if called:
        return "answered"
    return "format_errors" if unreadable else "answered" if play.answer else "no_answer"
