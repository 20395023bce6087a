"""Selecting a suite's cases, and describing them for the run folder."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from etapp_langgraph.errors import EtappError
from etapp_langgraph.runner.sampling import even_shares, spread_sample
from etapp_langgraph.schema.base import JsonDict, format_time
from etapp_langgraph.schema.run import KIND, CardPoint, CaseCard
from etapp_langgraph.schema.task import Case
from etapp_langgraph.suites.scenario import own_conversations
from etapp_langgraph.suites.splits import GROUPING, assign_splits, split_names
from etapp_langgraph.suites.suite import Suite


@dataclass(frozen=True, kw_only=True)
class Selection:
    tasks: Sequence[str] | str | None = None
    personas: Sequence[str] | str | None = None
    limit: int | None = None
    seed: int = 0
    splits: Sequence[str] | str | None = None
    split_seed: int = 0
    covers: Sequence[str] | str | None = None
    """The apps and tools that the agent has, where the user says so."""

    def __post_init__(self) -> None:
        if self.splits is None and self.split_seed:
            raise EtappError("A split seed needs a split, such as --split held-out.")

    def cases(self, suite: Suite, left_out: Collection[str] = ()) -> list[Case]:
        tasks, personas = self.task_ids(suite), self._persona_names(suite)
        chosen = [
            case
            for case in suite.cases
            if (tasks is None or case.task.id in tasks) and (personas is None or case.persona.name in personas)
            if case.task.id not in left_out
        ]
        if self.splits is None:
            return self._sample(chosen, self.limit)
        split_of = self.split_of(suite)
        parts = [[case for case in chosen if split_of[case.id] == name] for name in split_names(self.splits)]
        shares = even_shares(self.limit, [len(part) for part in parts])
        kept = {
            case.id for part, share in zip(parts, shares, strict=True) if share for case in self._sample(part, share)
        }
        return [case for case in chosen if case.id in kept]

    def split_of(self, suite: Suite) -> Mapping[str, str]:
        """Each case's split, if splits were asked for."""
        return {} if self.splits is None else assign_splits(suite, self.split_seed)

    def settings(self, suite: Suite) -> JsonDict:
        named = {"tasks": self.task_ids(suite), "personas": self._persona_names(suite), "limit": self.limit}
        named["covers"] = None if self.covers is None else sorted(_listed(self.covers))
        seed = {} if self.limit is None else {"seed": self.seed}
        splits = {} if self.splits is None else {"splits": split_names(self.splits), "split_seed": self.split_seed}
        return {**{name: value for name, value in named.items() if value is not None}, **seed, **splits}

    def _sample(self, cases: Sequence[Case], limit: int | None) -> list[Case]:
        return spread_sample(cases, limit, self.seed, lambda case: (case.task.id, case.persona.name))

    def task_ids(self, suite: Suite) -> list[str] | None:
        return None if self.tasks is None else sorted({suite.task(task).id for task in _listed(self.tasks)})

    def _persona_names(self, suite: Suite) -> list[str] | None:
        return None if self.personas is None else sorted({suite.persona(name).name for name in _listed(self.personas)})


def _listed(names: Sequence[str] | str) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def case_cards(suite: Suite, cases: Sequence[Case], split_of: Mapping[str, str] | None = None) -> list[CaseCard]:
    preference_tools: dict[str, tuple[str, ...]] = {}
    for api in suite.apis.values():
        if api.preferences:
            preference_tools[api.preferences] = (*preference_tools.get(api.preferences, ()), api.name)
    return [_card(suite, case, preference_tools, (split_of or {}).get(case.id)) for case in cases]


def _card(suite: Suite, case: Case, preference_tools: dict[str, tuple[str, ...]], split: str | None) -> CaseCard:
    task, persona = case.task, suite.persona_as_shown(case)
    last = own_conversations(suite.scope(case))[-1]
    groups = {"tool category": tuple(sorted({suite.apis[name].category for name in task.tools})), "tag": task.tags}
    groups[KIND] = (task.kind,) if task.kind else ()
    groups[GROUPING] = (split,) if split else ()
    # Not validated, so that a persona's 50 cards share one copy of its preferences.
    return CaseCard.model_construct(
        case_id=case.id,
        task_id=task.id,
        persona=persona.name,
        request=case.request,
        situation={"time": f"{last.time:%A} {format_time(last.time)}", "place": last.location, "city": persona.city},
        profile={"name": persona.name, "email": persona.email, **persona.profile},
        preferences=persona.preferences,
        preference_tools=preference_tools,
        needed_tools=task.tools,
        key_points=tuple(
            CardPoint(
                dimension=point.dimension,
                text=point.text,
                checked=point.check is not None,
                conversation=(point.in_ or last.name) if task.conversations else None,
            )
            for point in suite.key_points(case)
        ),
        groups={name: labels for name, labels in groups.items() if labels},
        needs_help=task.twin_of is None if last.is_event else None,
        stated=last.stated,
        fingerprint=suite.case_fingerprint(case),
    )
