"""A suite: personas, tasks, and the world that they live in."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from etapp_langgraph.errors import EtappError, did_you_mean
from etapp_langgraph.sandbox import BUILTIN_APIS, Api, Sandbox
from etapp_langgraph.sandbox.replay import replaying_api
from etapp_langgraph.schema.catalogue import Catalogues
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.task import Case, KeyPoint, Task
from etapp_langgraph.suites.content import content_bytes, content_of
from etapp_langgraph.suites.scenario import own_conversations
from etapp_langgraph.suites.values.fields import Unresolved, to_json
from etapp_langgraph.suites.values.scope import Scope

_DRAWS = re.compile(r'"(?:pick|random)": ')


@dataclass(frozen=True, eq=False, repr=False)
class Suite:
    name: str
    version: str
    fingerprint: str
    """Changes whenever anything that can affect a score does."""
    personas: tuple[Persona, ...]
    tasks: tuple[Task, ...]
    catalogues: Catalogues
    apis: Mapping[str, Api] = field(default_factory=lambda: BUILTIN_APIS)
    source: str | None = None
    """What `load_suite` takes to load it again."""
    notes: tuple[str, ...] = ()
    """Caveats to show with its scores."""
    seed: int = 0
    """The seed of the values that its tasks draw."""
    world_fingerprint: str = ""
    """Changes with the catalogues and tools, which all cases share. If it is empty, `fingerprint` stands in."""
    checks: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """The functions that its `python` checks name."""
    _unseeded: "Suite | None" = None

    def __repr__(self) -> str:
        return f"<Suite {self.name} {self.version}: {len(self.personas)} personas, {len(self.tasks)} tasks>"

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        return tuple(self._make_case(task, persona) for task in self.tasks for persona in self.personas_of(task))

    @cached_property
    def own_tools(self) -> frozenset[str]:
        """The names of the tools that the suite declares or replays."""
        declared = (name for name, api in self.apis.items() if api is not BUILTIN_APIS.get(name))
        return frozenset(declared).union(*(task.replay for task in self.tasks))

    @property
    def has_scenarios(self) -> bool:
        return any(task.conversations for task in self.tasks)

    def personas_of(self, task: Task) -> list[Persona]:
        return personas_for(task, self.personas, self.catalogues)

    def with_seed(self, seed: int) -> "Suite":
        """The suite with other drawn values, and so with another fingerprint. One that draws none is returned as is."""
        plain = self._unseeded or self
        if seed == self.seed or not seed:
            return self if seed else plain
        if not any(task.conversations or _DRAWS.search(json.dumps(content_of(task))) for task in plain.tasks):
            return self
        return replace(
            plain,
            tasks=tuple(task.model_copy(update={"seed": seed}) for task in plain.tasks),
            fingerprint=hashlib.sha256(f"{plain.fingerprint} {seed}".encode()).hexdigest()[:16],
            seed=seed,
            _unseeded=plain,
        )

    def persona(self, name: str) -> Persona:
        for persona in self.personas:
            if _slug(persona.name) == _slug(name):
                return persona
        names = [persona.name for persona in self.personas]
        hint = did_you_mean(name, names) or f" It has: {', '.join(names)}."
        raise EtappError(f"The suite {self.name!r} has no persona {name!r}.{hint}")

    def task(self, task_id: str) -> Task:
        for task in self.tasks:
            if task.id == task_id:
                return task
        hint = did_you_mean(task_id, (task.id for task in self.tasks)) or " `etapp suite list` shows its tasks."
        raise EtappError(f"The suite {self.name!r} has no task {task_id!r}.{hint}")

    def case(self, case_id: str) -> Case:
        if case_id not in self._cases_by_id:
            hint = did_you_mean(case_id, self._cases_by_id)
            raise EtappError(f"The suite {self.name!r} has no case {case_id!r}.{hint}")
        return self._cases_by_id[case_id]

    def case_of(self, task_id: str, persona: str) -> Case:
        task, person = self.task(task_id), self.persona(persona)
        if _case_id(task, person) not in self._cases_by_id:
            names = ", ".join(each.name for each in self.personas_of(task))
            raise EtappError(f"The task {task_id!r} is not for {person.name}. It is for: {names}.")
        return self.case(_case_id(task, person))

    def other_persona(self, persona: Persona, turn: int = 0) -> Persona:
        """A persona other than this one, if the suite has any. Successive turns cycle through all the others."""
        names = [each.name for each in self.personas]
        return self.personas[(names.index(persona.name) + 1 + turn % max(len(names) - 1, 1)) % len(names)]

    stranger = other_persona  # kept for programs that use its earlier name

    def sandbox(self, persona: str | Persona, now: str | datetime | None = None, *, location: str = "Home") -> Sandbox:
        """A fresh world for one persona. The clock defaults to the first task's."""
        person = self.persona(persona) if isinstance(persona, str) else persona
        return Sandbox(person, now or self.tasks[0].now, self.catalogues, location=location, apis=self.apis)

    def case_sandbox(self, case: Case) -> Sandbox:
        """The fresh world in which a case starts."""
        scope, now, location = self.scope(case), case.task.now, case.task.location
        if case.task.conversations:
            first = own_conversations(scope)[0]
            now, location = first.time, first.location
        apis = task_apis(case.task, self.apis)
        return Sandbox(scope.world.persona(), now, scope.world.catalogues(), location=location, apis=apis)

    def persona_as_shown(self, case: Case) -> Persona:
        """The persona with the task's additions to the profile, and without preferences if the task hides them."""
        task, persona = case.task, case.persona
        if task.show_preferences and not task.about_user:
            return persona
        profile = persona.profile | to_json(self.scope(case).resolve(task.about_user))
        return persona.model_copy(
            update={"profile": profile, "preferences": persona.preferences if task.show_preferences else {}}
        )

    def key_points(self, case: Case) -> tuple[KeyPoint, ...]:
        """The task's key points, with this persona's details filled in."""
        scope = self.scope(case)
        return tuple(
            point.model_copy(update={"text": scope.text(point.text)}) if "$" in point.text else point
            for point in case.task.key_points
        )

    def case_fingerprint(self, case: Case) -> str:
        """Changes whenever anything that can affect this case's score does. Other tasks and personas do not."""
        task, persona = self._task_digests[case.task.id], self._persona_digests[case.persona.name]
        world = self.world_fingerprint or self.fingerprint
        return hashlib.sha256(f"{world} {task} {persona}".encode()).hexdigest()[:16]

    def scope(self, case: Case) -> Scope:
        """The scope that resolves the task's references in this case."""
        scope = self._scopes.get(case.id)
        if scope is None or scope.task is not case.task or scope.persona is not case.persona:
            scope = self._scopes[case.id] = Scope(case.task, case.persona, self.catalogues)
        return scope

    def _make_case(self, task: Task, persona: Persona) -> Case:
        scope = Scope(task, persona, self.catalogues)
        case_id = _case_id(task, persona)
        try:
            request, location = own_conversations(scope)[-1].parts[0].text, scope.named("location")
            if (scope.now, location) != (task.now, task.location):
                task = task.model_copy(update={"now": scope.now, "at": None, "location": location})
        except Unresolved as error:
            raise EtappError(f"The case {case_id} cannot be set up: {error}") from None
        return Case(id=case_id, task=task, persona=persona, request=request)

    @cached_property
    def _task_digests(self) -> dict[str, str]:
        return {task.id: _digest(task.model_copy(update={"solution": None, "tags": ()})) for task in self.tasks}

    @cached_property
    def _persona_digests(self) -> dict[str, str]:
        return {persona.name: _digest(persona) for persona in self.personas}

    @cached_property
    def _scopes(self) -> dict[str, Scope]:
        return {}

    @cached_property
    def _cases_by_id(self) -> dict[str, Case]:
        return {case.id: case for case in self.cases}


def task_apis(task: Task, apis: Mapping[str, Api]) -> Mapping[str, Api]:
    """The suite's tools, and the task's recordings played from their start."""
    return {**apis, **{name: replaying_api(name, tool) for name, tool in task.replay.items()}} if task.replay else apis


def personas_for(task: Task, personas: Sequence[Persona], catalogues: Catalogues) -> list[Persona]:
    """The personas that get a task."""
    named = {_slug(name) for name in task.personas}
    chosen = [persona for persona in personas if not named or _slug(persona.name) in named]
    if task.only_if is None:
        return chosen
    return [persona for persona in chosen if Scope(task, persona, catalogues).holds(task.only_if)]


def _digest(record: Task | Persona) -> str:
    return hashlib.sha256(content_bytes(record)).hexdigest()


def _case_id(task: Task, persona: Persona) -> str:
    return f"{task.id}/{_slug(persona.name)}"


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.casefold()).strip("-")
