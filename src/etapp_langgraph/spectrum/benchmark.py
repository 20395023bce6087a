"""ToolSpectrum as the shared runner needs it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import merge_configs

from etapp_langgraph.errors import EtappError, require_at_least, require_one_of
from etapp_langgraph.runner.benchmark import Attempt, Forecast, Scorer
from etapp_langgraph.runner.episode import Scenario, play_episode
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.run import CaseCard, Manifest, ReferenceCall, ReferenceReply, SuiteInfo
from etapp_langgraph.schema.verdict import REFUSAL_RECALL
from etapp_langgraph.spectrum.agents.context import SpectrumContext
from etapp_langgraph.spectrum.agents.kinds import SpectrumAgent
from etapp_langgraph.spectrum.agents.state import SpectrumInput
from etapp_langgraph.spectrum.breakdowns import summary_extras
from etapp_langgraph.spectrum.data import SPLITS, SpectrumSuite, sides_of
from etapp_langgraph.spectrum.scoring import LEVELS
from etapp_langgraph.spectrum.suites import select_cases
from etapp_langgraph.spectrum.toolbox import DECLINE, Toolbox
from etapp_langgraph.spectrum.verdicts import SpectrumScorer


class SpectrumBenchmark:
    def __init__(
        self,
        suite: SpectrumSuite,
        agent: SpectrumAgent,
        *,
        split: str | None = None,
        withhold: str | None = None,
        limit: int | None = None,
        seed: int = 0,
        timeout: float | None = None,
    ) -> None:
        require_at_least("timeout", timeout, 0.01)
        self._suite, self._agent, self._withhold = suite, agent, withhold
        self._cases = {case.id: case for case in select_cases(suite, split, limit, seed)}
        self._selection = {"split": split, "limit": limit, "seed": seed if limit else None}
        self._scorer, self._toolbox = SpectrumScorer(suite), Toolbox(suite.full_toolset)
        self._offered = {split: Toolbox(toolset) for split, toolset in suite.toolsets.items()}
        self.timeout, self.guard = timeout or agent.timeout, agent.guard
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
            settings={**self._agent.settings(), **self._selection, "withhold": self._withhold},
            cases=len(cases),
            notes=tuple(self._notes()),
        )

    @cached_property
    def cards(self) -> Sequence[CaseCard]:
        return [self._scorer.card(case) for case in self._cases.values()]

    def card_to_save(self, card: CaseCard) -> CaseCard:
        gold = self._cases[card.case_id].gold
        name, args = (self._toolbox.name_for(gold.app, gold.api), gold.params) if gold else (DECLINE, {})
        return card.model_copy(update={"reference": (ReferenceReply(calls=(ReferenceCall(name=name, args=args),)),)})

    @property
    def scorers(self) -> Sequence[Scorer]:
        return [self._scorer]

    @property
    def models(self) -> Sequence[BaseChatModel]:
        return [self._agent.model] if self._agent.model else []

    async def prepare(self) -> None:
        await self._agent.prepare()

    def forecast(self, case_id: str) -> Forecast:
        return self._agent.forecast(self._context(case_id))

    def summary_extras(self, run: Run) -> JsonDict:
        return summary_extras(self._suite, run)

    async def play(self, case_id: str, trial: int, config: RunnableConfig | None = None) -> Attempt:
        case = self._cases[case_id]
        labels = RunnableConfig(
            run_name=f"spectrum {case_id}", tags=["spectrum", case.split], metadata={"case_id": case_id}
        )
        return await play_episode(
            self._agent,
            lambda: Scenario(self._context(case_id), case.instruction),
            case_id=case_id,
            trial=trial,
            persona=case.split,
            timeout=self.timeout,
            config=merge_configs(config, labels),
        )

    def _context(self, case_id: str) -> SpectrumContext:
        case = self._cases[case_id]
        withheld = next((sides_of(split) for split in SPLITS if split == self._withhold), ())
        given = SpectrumInput(
            request=case.instruction,
            profile={} if "profile" in withheld else case.profile,
            environment={} if "environment" in withheld else case.environment,
        )
        return SpectrumContext(given, case.split, self._toolbox, self._offered[case.split])

    def _notes(self) -> Iterator[str]:
        yield "app, api, rp and op are F1 on real calls, by our own definition: not comparable with the paper's table."
        if any(case.gold is None for case in self._cases.values()):
            yield "refusal_recall is on forbidden requests alone. Always declining scores 1 there, and 0 on the rest."
        if self._withhold:
            what = "profile and environment were" if self._withhold == "both" else f"{self._withhold} was"
            yield f"The {what} withheld from the agent, which is still scored against the true user and situation."
        yield from self._agent.notes
