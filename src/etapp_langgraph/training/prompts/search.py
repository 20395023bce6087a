"""The adapter through which gepa scores prompts and asks for new ones.

Every batch is a run folder, and every rewrite is saved. gepa is seeded, so a second search in the same folder takes
the same steps, and pays only for those that the first did not finish.
"""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any, cast

from gepa.core.adapter import EvaluationBatch
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, SystemMessage

from etapp_langgraph.agents.monitor import SERVER_FAULTS, usage_of
from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.benchmark import EtappBenchmark
from etapp_langgraph.eval.cases import Selection
from etapp_langgraph.models import ask, classify, explain_error, model_identity
from etapp_langgraph.models.cache import digest
from etapp_langgraph.models.reasoning import strip_reasoning
from etapp_langgraph.results.endings import CRASH, ending_of
from etapp_langgraph.results.output_files import write_text
from etapp_langgraph.results.run_index import top_score
from etapp_langgraph.results.tables import counted
from etapp_langgraph.runner.manifest import resumable_run
from etapp_langgraph.runner.options import Budget, RequestPolicy
from etapp_langgraph.runner.plan import RunPlan
from etapp_langgraph.runner.spending import Spending
from etapp_langgraph.runner.worker import request_manager
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Episode, Usage
from etapp_langgraph.schema.task import Case
from etapp_langgraph.schema.text import whole_characters
from etapp_langgraph.schema.verdict import Verdict
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.training.prompts.evidence import evidence_of, read_prompt, rewrite_request

PROMPT = "prompt"


@dataclass(frozen=True, kw_only=True)
class _ChosenCases(Selection):
    case_ids: frozenset[str]

    def cases(self, suite: Suite, left_out: Collection[str] = ()) -> list[Case]:
        return [case for case in suite.cases if case.id in self.case_ids]


@dataclass(frozen=True)
class _CaseResult:
    answer: str
    score: float
    evidence: JsonDict
    crash: str | None


class PromptSearch:
    """Scores and rewrites prompts for gepa. `plan(prompt, out=...)` sets up a run of the agent with a prompt."""

    def __init__(
        self, plan: Callable[..., RunPlan], model: BaseChatModel, out: Path, budget: Budget, requests: RequestPolicy
    ) -> None:
        self._plan, self._model, self._out, self._budget = plan, model, out, budget
        self._rewriter = model_identity(model)
        self._requests = request_manager(requests, 1)
        self._spent: list[Spending] = []
        self._batches: dict[str, dict[str, _CaseResult]] = {}
        self._asked: Counter[str] = Counter()
        self._crashes: Counter[str] = Counter()
        self._build_errors: list[str] = []
        self._lost_rewrites = 0
        self.episodes = 0
        """Those that gepa has asked for, saved ones included."""
        self.failure: EtappError | None = None
        """Why a rewrite failed. gepa would only log that, and go on to report no gain."""

    def run(self, plan: RunPlan) -> tuple[Run, dict[str, _CaseResult]]:
        """Run on the shared budget. Anything left unscored, but for the agent's own crashes, stops the search."""
        require_resumable(plan)
        run = replace(plan, spending=self._spending()).run()
        # A folder that was resumed without its judge still holds that judge's verdicts.
        scorers = {scorer.info.name for scorer in plan.benchmark.scorers}
        episodes, verdicts = list(run.episodes()), [verdict for verdict in run.verdicts() if verdict.judge in scorers]
        # A timeout is no crash here, since a slow or silent server causes it too.
        faults = [episode.error for episode in episodes if episode.error and ending_of(episode) != CRASH]
        faults += [verdict.unscored for verdict in verdicts if verdict.unscored]
        finished = sum(episode.error is None for episode in episodes)
        if faults or len(episodes) < run.manifest.cases or len(verdicts) < finished * len(scorers):
            raise self._stopped(faults[0] if faults else self._spent[-1].stop_cause() or "a run ended early")
        self._crashes.update(episode.error for episode in episodes if episode.error)
        return run, {episode.case_id: _result(run, episode, verdicts) for episode in episodes}

    def warnings(self) -> Iterator[str]:
        """What may have hidden a better prompt."""
        if self._lost_rewrites:
            yield (
                f"The search left out {counted(self._lost_rewrites, 'rewrite')} that the model left empty or "
                f"unfinished. Raise its max_tokens, or read its replies in {self._out / 'search'}/rewrite-*.json."
            )
        if self._build_errors:
            yield f"The search left out {counted(len(self._build_errors), 'rewrite')}. {self._build_errors[0]}"
        if self._crashes:
            yield (
                f"The agent crashed in {counted(self._crashes.total(), 'episode')}, and the search counts a crash as "
                "zero. If the prompt was not the cause, the verdict may be wrong: fix the cause and resume, or use a "
                f"new folder if the fix changes the agent. The most common error: {self._crashes.most_common(1)[0][0]}"
            )

    def evaluate(
        self, batch: list[str], candidate: dict[str, str], capture_traces: bool = False
    ) -> EvaluationBatch[JsonDict, str]:
        self.episodes += len(batch)
        name = digest(candidate[PROMPT], sorted(set(batch)))[:12]
        if name not in self._batches:
            plan = self._plan(candidate[PROMPT], out=self._out / "search" / name)
            benchmark = replace(cast(EtappBenchmark, plan.benchmark), selection=_ChosenCases(case_ids=frozenset(batch)))
            results = self.run(replace(plan, benchmark=benchmark))[1]
            # gepa scores the starting prompt first. An agent that cannot run at all would end as "no gain".
            if not self._batches and all(case.crash for case in results.values()):
                raise EtappError(
                    "With the starting prompt, the agent crashed in all the episodes of its first batch. "
                    f"Fix it, and resume in {self._out}. The first error: {results[batch[0]].crash}"
                )
            self._batches[name] = results
        cases = [self._batches[name][case_id] for case_id in batch]
        return EvaluationBatch(
            [case.answer for case in cases], [case.score for case in cases], [case.evidence for case in cases]
        )

    def make_reflective_dataset(
        self, candidate: dict[str, str], eval_batch: EvaluationBatch[JsonDict, str], components_to_update: list[str]
    ) -> Mapping[str, Sequence[JsonDict]]:
        return {PROMPT: eval_batch.trajectories or []}

    def propose_new_texts(
        self,
        candidate: dict[str, str],
        reflective_dataset: Mapping[str, Sequence[Mapping[str, Any]]],
        components_to_update: list[str],
    ) -> dict[str, str]:
        if self.failure is None:
            try:
                new = self._rewrite(candidate[PROMPT], reflective_dataset[PROMPT])
                return {PROMPT: new if new and self._builds(new) else candidate[PROMPT]}
            except Exception as error:
                self.failure = self._stopped(f"no new prompt could be written: {explain_error(error)}")
        raise self.failure

    def _rewrite(self, prompt: str, evidence: Sequence[Mapping[str, Any]]) -> str:
        system, user = rewrite_request(prompt, evidence)
        self._asked[user] += 1
        name, spending = digest(self._rewriter, user, self._asked[user])[:12], self._spending()
        path = self._out / "search" / f"rewrite-{name}.json"
        if not path.exists():
            if cause := spending.stop_cause():
                raise EtappError(cause)
            with self._requests.active(case_id=name):
                reply = ask(self._model, [SystemMessage(system), HumanMessage(user)])
            text, usage = strip_reasoning(reply.text), usage_of(reply)
            new = read_prompt(text, cut_off=bool(usage.cut_off_replies))
            saved = {PROMPT: new, "reply": whole_characters(text), "usage": usage.model_dump()}
            write_text(path, json.dumps(saved, ensure_ascii=False))
        saved = json.loads(path.read_bytes())
        spending.add("judge", Usage.model_validate(saved["usage"]))
        self._lost_rewrites += not saved[PROMPT]
        return str(saved[PROMPT])

    def _builds(self, prompt: str) -> bool:
        try:
            self._plan(prompt)
        except EtappError as error:
            # A server that is down says nothing about the prompt.
            if classify(error) in SERVER_FAULTS:
                raise
            self._build_errors.append(str(error))
            return False
        return True

    def _spending(self) -> Spending:
        self._spent.append(Spending(self._budget, self._spent))
        return self._spent[-1]

    def _stopped(self, cause: str) -> EtappError:
        return EtappError(f"The search stopped: {cause.rstrip('.')}. What finished is kept in {self._out}, to resume.")


def require_resumable(plan: RunPlan) -> None:
    """Raise if the plan's folder holds a run with other settings or another agent."""
    if resumable_run(plan.benchmark, replace(plan.options, same_agent=True)):
        try:
            resumable_run(plan.benchmark, plan.options)
        except EtappError:
            # The usual advice is --same-agent, but a search must not compare prompts across two agents.
            raise EtappError(f"The agent has changed since the run in {plan.out} began. Use a new folder.") from None


def _result(run: Run, episode: Episode, verdicts: Sequence[Verdict]) -> _CaseResult:
    own = [verdict for verdict in verdicts if verdict.case_id == episode.case_id]
    shares = [
        score / top_score(verdict.judge)
        for verdict in own
        for score in (verdict.scores or {}).values()
        if score is not None
    ]
    # An episode that the agent itself crashed has no verdict, and a prompt must gain nothing by that.
    score = fmean(shares) if shares else 0.0
    return _CaseResult(episode.answer, score, evidence_of(run.cases[episode.case_id], episode, own), episode.error)
