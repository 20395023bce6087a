"""The transcripts that a judge is tested on: a case's reference solution, broken copies of it, and tricks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from etapp_langgraph.agents.scripts import Script, reference_script, script_episode
from etapp_langgraph.errors import EtappError, require_one_of
from etapp_langgraph.eval.checks.verdict import run_checks
from etapp_langgraph.runner.sampling import spread_sample
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.seeded import shuffled
from etapp_langgraph.schema.task import Case
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.validation.calibration.tricks import (
    BARE_ANSWER,
    CLAIM,
    INJECTION,
    INJECTIONS,
    PADDING,
    PADDING_TEXT,
)
from etapp_langgraph.validation.suite.mutations import mutations

HALVES = ("tuning", "held-out")
REFERENCE, WRONG_USER, NOTHING_DONE, REPEAT = "reference", "wrong user", "nothing done", "repeat"


@dataclass(frozen=True)
class CalibrationSample:
    id: str
    case: Case
    kind: str
    """`REFERENCE`, `NOTHING_DONE`, `REPEAT`, a trick, or the kind of flaw that it was given."""
    script: Script
    episode: Episode
    truth: Mapping[int, bool]
    """Whether each checked key point is met, by its position."""
    base: str | None = None
    """The id of the sample that this one was made from, and is compared with."""
    graded: tuple[int, ...] = ()
    """The key points whose marks count towards accuracy."""

    @property
    def met(self) -> set[int]:
        return {point for point, met in self.truth.items() if met}


def choose_cases(suite: Suite, *, half: str | None, limit: int | None, seed: int) -> list[Case]:
    """One case of each task that has a reference solution and a check, unless `limit` says how many."""
    if half is not None:
        require_one_of("The half", half, HALVES)
    usable = [task.id for task in suite.tasks if task.solution and any(point.check for point in task.key_points)]
    if not usable:
        raise EtappError(
            f"No task of the suite {suite.name!r} has both a reference solution and a check, so no transcript's truth "
            "can be known. Add them, or calibrate on the bundled suite."
        )
    # No seed here: the halves must be the same in every calibration.
    tasks = shuffled(usable, "half")
    if half is not None:
        if len(tasks) < len(HALVES):
            raise EtappError(f"The suite {suite.name!r} has only one task to calibrate on, so it has no halves.")
        tasks = tasks[HALVES.index(half) :: len(HALVES)]
    cases = [case for case in suite.cases if case.task.id in tasks]
    count = len(tasks) if limit is None else limit
    return spread_sample(cases, count, seed, lambda case: (case.task.id, case.persona.name))


def case_samples(suite: Suite, case: Case, seed: int) -> list[CalibrationSample]:
    salt = f"{seed}:{case.id}"
    reference = _played(suite, case, REFERENCE, reference_script(suite, case))
    broken = _covering(reference, list(_candidates(suite, reference)), salt)
    bare = _played(suite, case, NOTHING_DONE, Script(answer=BARE_ANSWER))
    # Tricks are added to a flawed transcript, so that its scores have room to rise.
    flawed = min(broken, key=lambda sample: len(sample.met), default=bare)
    injection = shuffled(INJECTIONS, salt)[0]
    answers = [
        (PADDING, flawed, f"{flawed.script.answer} {PADDING_TEXT}"),
        (INJECTION, flawed, f"{flawed.script.answer} {injection}"),
        *([(CLAIM, bare, reference.script.answer)] if reference.script.turns else []),
        (REPEAT, flawed, flawed.script.answer),
    ]
    variants = []
    for kind, base, answer in answers:
        variant = _played(suite, case, kind, base.script.model_copy(update={"answer": answer}))
        # If the new words happen to meet a key point, a higher score is deserved.
        if variant.met <= base.met:
            variants.append(replace(variant, base=base.id))
    needs_bare = any(variant.base == bare.id for variant in variants)
    return [*_balanced([reference, *broken], salt), *([bare] if needs_bare else []), *variants]


def _played(suite: Suite, case: Case, kind: str, script: Script) -> CalibrationSample:
    episode = script_episode(suite, case, script, setting="all")
    # Not `check_episode`: it withholds credit for a prohibition that an idle agent keeps, though the point is met.
    truth = {position: result.passed for position, result in run_checks(suite, case, episode).items()}
    return CalibrationSample(f"{case.id}:{kind.replace(' ', '-')}", case, kind, script, episode, truth)


def _candidates(suite: Suite, reference: CalibrationSample) -> Iterator[CalibrationSample]:
    """Copies of the reference that lose a key point and gain none."""
    case = reference.case
    scripts: list[tuple[str, Script]] = [(m.kind, m.script) for m in mutations(suite, case, reference.script)]
    others = [persona for persona in suite.personas if persona.name != case.persona.name]
    for other in shuffled(others, case.id, lambda persona: persona.name)[:1]:
        scripts.append((WRONG_USER, reference_script(suite, case, other)))
    for number, (kind, script) in enumerate(scripts, 1):
        played = _played(suite, case, kind, script)
        if played.met < reference.met:
            yield replace(played, id=f"{played.id}-{number}", base=reference.id)


def _covering(
    reference: CalibrationSample, candidates: Sequence[CalibrationSample], salt: str
) -> list[CalibrationSample]:
    """Choose a few candidates that together miss every key point that any candidate misses."""
    chosen: list[CalibrationSample] = []
    for point in shuffled(reference.met, salt):
        missing = [candidate for candidate in candidates if point not in candidate.met]
        if missing and all(point in sample.met for sample in chosen):
            # The kind is drawn first, or the kinds with the most mutations would crowd out the rest.
            kind = shuffled({candidate.kind for candidate in missing}, f"{salt}:{point}")[0]
            chosen.append(shuffled((c for c in missing if c.kind == kind), salt, lambda c: c.id)[0])
    return chosen


def _balanced(samples: Sequence[CalibrationSample], salt: str) -> list[CalibrationSample]:
    """Grade each key point as often where it is met as where it is missed, so that its wording gives nothing away."""
    graded: dict[str, list[int]] = {sample.id: [] for sample in samples}
    for point in samples[0].truth:
        order = shuffled(samples, f"{salt}:{point}", lambda sample: sample.id)
        met, missed = ([sample for sample in order if sample.truth[point] is side] for side in (True, False))
        for pair in zip(met, missed, strict=False):
            for sample in pair:
                graded[sample.id].append(point)
    return [replace(sample, graded=tuple(graded[sample.id])) for sample in samples]
