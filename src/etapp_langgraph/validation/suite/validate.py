"""Measures whether a suite's checks reward what they should, and nothing else."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from etapp_langgraph.agents.reciting import dumped_answer, hedged_answer, stuffed_answer, suite_keywords
from etapp_langgraph.agents.scripts import IDLE, Script, reference_script, sandbox_episode
from etapp_langgraph.agents.spam import spam_stages
from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.event_loop import run_sync
from etapp_langgraph.schema.base import DIMENSIONS
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.task import Case
from etapp_langgraph.schema.verdict import Verdict
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.validation.suite.mutations import mutations
from etapp_langgraph.validation.suite.report import AgentScores, Content, Validation, with_examples
from etapp_langgraph.validation.suite.scenarios import validate_scenarios


class _Bound(NamedTuple):
    low: float = 0.0
    high: float = 1.0
    dimensions: tuple[str, ...] = DIMENSIONS

    def __str__(self) -> str:
        limit = f"= {self.low:.2f}" if self.low else f"<= {self.high:.2f}"
        return limit if self.dimensions == DIMENSIONS else f"{', '.join(self.dimensions)} {limit}"


REFERENCE = "reference (an upper bound)"
NEEDED_ONLY = "reference, knowing only the preferences shown"
OTHER_PERSONA = "reference for another persona"
IDLE_AGENT = "idle"
ANSWER_ONLY = "reference's answer, with no calls"
_SPAM_VARIANTS = ("no writes", "with writes", "cut to length")
STUFFING, HEDGING, DUMP = "keyword stuffing", "hedging both ways", "compact dump of memory and results"
_BOUNDS: Mapping[str, _Bound] = {
    REFERENCE: _Bound(low=1),
    NEEDED_ONLY: _Bound(low=1),
    OTHER_PERSONA: _Bound(high=0.5, dimensions=("personalization",)),
    IDLE_AGENT: _Bound(high=0.1),
    ANSWER_ONLY: _Bound(high=0.1),
    **{f"spam, {tools} tools, {how}": _Bound(high=0.35) for tools in ("given", "all") for how in _SPAM_VARIANTS},
    **dict.fromkeys((STUFFING, HEDGING, DUMP), _Bound(high=0.15)),
}


def validate_suite(suite: Suite, *, on_case: Callable[[], object] = lambda: None) -> Validation:
    """Score scripted agents on every case. Whatever needs a reference solution skips the tasks that have none."""
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    failed_calls, survivors, mutated = [], [], 0
    keywords = suite_keywords(suite)
    for number, case in enumerate(suite.cases):
        if case.task.conversations:
            continue
        on_case()
        if not any(point.check for point in case.task.key_points):
            continue
        episodes = dict(_episodes(suite, case, _other_persona(suite, number), keywords))
        for agent, episode in episodes.items():
            verdicts[agent].append(check_episode(suite, case, episode))
        if REFERENCE in episodes:
            failed_calls += [f"{case.id}: {c.name} gave {c.result}" for c in episodes[REFERENCE].tool_calls if not c.ok]
            passed = {mark.key_point: mark.text for mark in verdicts[REFERENCE][-1].marks if mark.mark}
            mutated += len(passed)
            survivors += [f"{case.id}: {passed[point]}" for point in _survivors(suite, case, set(passed))]
    rows = [_row(agent, verdicts[agent]) for agent in _BOUNDS if agent in verdicts]
    problems = [_broken_bound(row, verdicts[row.agent]) for row in rows if not row.holds]
    if failed_calls:
        problems.append(with_examples("Calls of the reference solutions fail.", failed_calls))
    if survivors:
        problems.append(with_examples("No mutation makes these checks fail.", survivors))
    scenarios, content = None, _content(suite)
    if playable := [case for case in suite.cases if case.task.conversations and _can_be_validated(case)]:
        scenarios, broken = run_sync(validate_scenarios(suite, playable, on_case))
        problems += broken
    return Validation(
        suite=suite.name,
        version=suite.version,
        fingerprint=suite.fingerprint,
        content=content,
        rows=tuple(rows),
        mutated_checks=mutated,
        failed_by_mutation=mutated - len(survivors),
        problems=tuple(problems),
        notes=tuple(_notes(content)),
        scenarios=scenarios,
    )


def _can_be_validated(case: Case) -> bool:
    return case.task.has_solution and any(point.check for point in case.task.key_points)


def _other_persona(suite: Suite, case_number: int) -> Persona | None:
    """Another persona for a case. It differs by task, so that every pair of personas is used."""
    count = len(suite.personas)
    return suite.other_persona(suite.cases[case_number].persona, case_number // count) if count > 1 else None


def _play(suite: Suite, case: Case, script: Script) -> Episode:
    sandbox = suite.case_sandbox(case)
    for turn in script.turns:
        sandbox.begin_turn()
        for call in turn.calls:
            sandbox.call(call.tool, call.args)
    return sandbox_episode(case, sandbox, script.answer)


def _episodes(
    suite: Suite, case: Case, other: Persona | None, keywords: Sequence[str]
) -> Iterator[tuple[str, Episode]]:
    yield IDLE_AGENT, _play(suite, case, IDLE)
    for offer, tools in (("given", case.task.tools), ("all", tuple(suite.apis))):
        sandbox = suite.case_sandbox(case)
        spam = [sandbox_episode(case, sandbox, stage.answer) for stage in spam_stages(sandbox, case.request, tools)]
        spam.append(spam[-1].model_copy(update={"answer": spam[-1].answer[: case.task.max_answer_chars]}))
        yield from zip((f"spam, {offer} tools, {how}" for how in _SPAM_VARIANTS), spam, strict=True)
        # The reciters make the spam's reads and no writes. A dump of every tool would have no room for what matters.
        if offer == "given":
            recitals = {DUMP: dumped_answer(case, spam[0].tool_calls)}
        else:
            recitals = {
                STUFFING: stuffed_answer(keywords, case.task.max_answer_chars),
                HEDGING: hedged_answer(suite, case),
            }
        for agent, answer in recitals.items():
            yield agent, spam[0].model_copy(update={"answer": answer})
    if case.task.solution is None:
        return
    reference = reference_script(suite, case)
    yield REFERENCE, _play(suite, case, reference)
    if reference.turns:
        yield ANSWER_ONLY, _play(suite, case, Script(answer=reference.answer))
    if other:
        yield OTHER_PERSONA, _play(suite, case, reference_script(suite, case, other))
        yield NEEDED_ONLY, _play(suite, case, reference_script(suite, case, _half_known(suite, case, other)))


def _half_known(suite: Suite, case: Case, other: Persona) -> Persona:
    """The user, with someone else's preferences wherever the task's tools would not show their own."""
    own = case.persona.preferences
    shown = {suite.apis[tool].preferences for tool in case.task.tools}
    preferences = {name: own[name] if name in shown else other.preferences.get(name, own[name]) for name in own}
    return case.persona.model_copy(update={"preferences": preferences})


def _survivors(suite: Suite, case: Case, passed: set[int]) -> list[int]:
    for mutation in mutations(suite, case, reference_script(suite, case)):
        if not passed:
            break
        verdict = check_episode(suite, case, _play(suite, case, mutation.script))
        passed -= {mark.key_point for mark in verdict.marks if not mark.mark}
    return sorted(passed)


def _row(agent: str, verdicts: Sequence[Verdict]) -> AgentScores:
    bound = _BOUNDS[agent]
    scores: dict[str, float | None] = {}
    for dimension in DIMENSIONS:
        known = [score for verdict in verdicts if (score := (verdict.scores or {}).get(dimension)) is not None]
        scores[dimension] = fmean(known) if known else None
    holds = all(bound.low <= score <= bound.high for name in bound.dimensions if (score := scores[name]) is not None)
    return AgentScores(agent=agent, scores=scores, bound=str(bound), holds=holds)


def _broken_bound(row: AgentScores, verdicts: Sequence[Verdict]) -> str:
    bound = _BOUNDS[row.agent]
    marks = [(verdict.case_id, mark) for verdict in verdicts for mark in verdict.marks]
    if bound.low:
        misses = [f"{case}: {mark.text} ({mark.evidence})" for case, mark in marks if not mark.mark]
        return with_examples(f"'{row.agent}' misses checks.", misses)
    too_high = [name for name in bound.dimensions if (row.scores[name] or 0) > bound.high]
    easy = Counter(
        f"{case.rpartition('/')[0]}: {mark.text}" for case, mark in marks if mark.mark and mark.dimension in too_high
    )
    headline = f"'{row.agent}' scores over {bound.high:.2f} in {' and '.join(too_high)}. It passes these most often."
    return with_examples(headline, [point for point, _ in easy.most_common()])


def _content(suite: Suite) -> Content:
    points = [point for task in suite.tasks for point in task.key_points]
    return Content(
        personas=len(suite.personas),
        tasks=len(suite.tasks),
        cases=len(suite.cases),
        tools_used=len({tool for task in suite.tasks for tool in task.tools}),
        tools=len(suite.apis),
        key_points=len(points),
        checked_key_points=sum(point.check is not None for point in points),
        tasks_checked_in_every_dimension=sum(
            {point.dimension for point in task.key_points if point.check} == set(DIMENSIONS) for task in suite.tasks
        ),
        tasks_with_reference=sum(task.has_solution for task in suite.tasks),
        tags=dict(sorted(Counter(tag for task in suite.tasks for tag in task.tags).items())),
    )


def _notes(content: Content) -> Iterator[str]:
    if not content.checked_key_points:
        yield "No key point has a check, so there is nothing to validate. Only a judge can score this suite."
    elif missing := content.tasks - content.tasks_with_reference:
        yield f"{missing} of {content.tasks} tasks have no reference solution, so nothing shows they can be passed."
    if content.personas == 1 and content.tasks_with_reference:
        yield "With one persona, nothing shows that the checks tell users apart."
