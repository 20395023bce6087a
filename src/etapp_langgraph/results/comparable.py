"""Finds what differs between two runs: their cases, their scorers and their settings."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from etapp_langgraph.redaction import Redactor
from etapp_langgraph.results.tables import counted
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.run import AGENT_SOURCE, Manifest, SuiteInfo

_READER = "reader"
_NAMED_TASKS = 5


class CaseIdentity(Protocol):
    """A `CaseCard`, or an index's record of one."""

    @property
    def task_id(self) -> str: ...

    @property
    def request(self) -> str: ...

    @property
    def fingerprint(self) -> str: ...


Cases = Mapping[str, CaseIdentity]


@dataclass(frozen=True)
class CaseOverlap:
    """The ids of the cases that two runs share unchanged, and of those that must be left out."""

    shared: frozenset[str]
    left_out: dict[str, list[str]]
    """Under "changed", "only_before" and "only_after"."""
    verified: bool
    """False if the suites differ and a run is too old to show which of its cases changed."""
    tasks: dict[str, str]
    """The task of each case."""

    def describe(self, before: str, after: str) -> str | None:
        """A sentence that names the tasks whose cases were left out, if any were."""
        reasons = {"changed": "that changed", "only_before": f"only in {before}", "only_after": f"only in {after}"}
        parts = []
        for reason, cases in self.left_out.items():
            if tasks := list(dict.fromkeys(self.tasks[case] for case in cases)):
                more = f" and {len(tasks) - _NAMED_TASKS:,} more tasks" if len(tasks) > _NAMED_TASKS else ""
                parts.append(f"{len(cases):,} {reasons[reason]} ({', '.join(tasks[:_NAMED_TASKS])}{more})")
        shared = counted(len(self.shared), "case")
        return f"The case sets differ: {shared} in both. Left out: {'; '.join(parts)}." if parts else None


class SettingChange(NamedTuple):
    name: str
    before: str
    after: str
    """Each value as JSON, or "not set"."""

    def __str__(self) -> str:
        if self.name == AGENT_SOURCE:
            return f"{AGENT_SOURCE} (the agent's code, prompts, models or tools) changed"
        return f"{self.name} was {self.before}, now {self.after}"


def case_overlap(first: Manifest, second: Manifest, old: Cases, new: Cases) -> CaseOverlap:
    both = [case for case in new if case in old]
    fingerprinted = all(old[case].fingerprint and new[case].fingerprint for case in both)
    changed = [
        case
        for case in both
        if (old[case].fingerprint != new[case].fingerprint if fingerprinted else old[case].request != new[case].request)
    ]
    return CaseOverlap(
        shared=frozenset(both).difference(changed),
        left_out={
            "changed": changed,
            "only_before": [case for case in old if case not in new],
            "only_after": [case for case in new if case not in old],
        },
        verified=fingerprinted or first.suite.fingerprint == second.suite.fingerprint,
        tasks={case: identity.task_id for case, identity in {**old, **new}.items()},
    )


def suite_mismatch(first: Manifest, second: Manifest, overlap: CaseOverlap) -> str | None:
    if first.suite.fingerprint == second.suite.fingerprint:
        return None
    said = f"The suites differ: {_suite(first.suite)} against {_suite(second.suite)}."
    if first.suite.seed != second.suite.seed:
        return f"{said} Their values were drawn with different seeds, {first.suite.seed} and {second.suite.seed}."
    if not overlap.verified:
        return f"{said} A run of format 1 does not record which cases changed: `etapp rescore RUN` updates it."
    if overlap.left_out["changed"]:
        return f"{said} If only checks changed, `etapp rescore RUN` marks the older run with today's."
    return said


def checks_mismatch(first: Manifest, second: Manifest) -> str | None:
    """Why the two runs' check scores do not measure the same thing, if they do not."""
    found = []
    if first.checks_version != second.checks_version:
        found.append(f"version {first.checks_version} against {second.checks_version}")
    old, new = (manifest.settings.get(_READER) or {"name": "none"} for manifest in (first, second))
    if old["name"] != new["name"]:
        found.append(f"the reader {old['name']} against {new['name']}")
    elif changes := setting_changes({_READER: old}, {_READER: new}):
        found += map(str, changes)
    remedy = "`etapp rescore RUN [--reader SPEC]` marks a saved run again, with no call to its agent."
    return f"The checks differ: {'; '.join(found)}. {remedy}" if found else None


def judge_mismatches(first: Manifest, second: Manifest) -> list[str]:
    old, new = ({judge.name: judge.settings for judge in manifest.judges} for manifest in (first, second))
    found = []
    if old.keys() != new.keys():
        found.append(f"The judges differ: {', '.join(old) or 'none'} against {', '.join(new) or 'none'}.")
    for name in sorted(old.keys() & new.keys()):
        if changes := setting_changes(old[name], new[name]):
            found.append(f"The judge {name} was set up differently ({'; '.join(map(str, changes))}).")
    return found


def differing_settings(first: Manifest, second: Manifest) -> list[SettingChange]:
    """Every setting of the episodes that differs. The reader belongs to the checks, and is reported with them."""

    def settings(manifest: Manifest) -> JsonDict:
        adaptations = list(manifest.adaptations) or None
        return {**manifest.settings, _READER: None, "trials": manifest.trials, "adaptations": adaptations}

    changes = setting_changes(settings(first), settings(second))
    return [change for change in changes if not (change.name == AGENT_SOURCE and _same_source(change))]


def setting_changes(before: JsonDict, after: JsonDict) -> list[SettingChange]:
    """The differences between two records, down to their innermost values. Keys are hidden, as in a saved record."""
    redactor = Redactor()
    old, new = (dict(_flatten("", redactor.data(record))) for record in (before, after))
    return [
        SettingChange(name, old.get(name, "not set"), new.get(name, "not set"))
        for name in old | new
        if old.get(name) != new.get(name)
    ]


def _same_source(change: SettingChange) -> bool:
    """A run of format 1 has only the first part of its agent's fingerprint."""
    shorter, longer = sorted((change.before.strip('"'), change.after.strip('"')), key=len)
    return longer.startswith(shorter)


def _flatten(prefix: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flatten(f"{prefix}.{name}" if prefix else name, inner)
    elif value is not None:
        whole = isinstance(value, float) and value.is_integer()
        yield prefix, json.dumps(int(value) if whole else value, ensure_ascii=False)


def _suite(suite: SuiteInfo) -> str:
    return f"{suite.name} {suite.version} ({suite.fingerprint[:12]})"
