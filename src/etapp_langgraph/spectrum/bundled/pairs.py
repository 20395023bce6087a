"""Drawing the cases. Each is one of a pair that differs in a single factor and has two different answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.spectrum.bundled.oracle import RuledRequest, Ruling, UndeterminedError, rule_on
from etapp_langgraph.spectrum.bundled.rulebook import Rulebook
from etapp_langgraph.spectrum.data import SpectrumCase, Split, sides_of

Item = TypeVar("Item")
MAX_DRAWS = 5000


@dataclass(frozen=True)
class PairKind:
    name: str
    first: Callable[[Ruling], bool]
    """What one case must be. Its twin is always a real call."""
    same_app: bool = False
    named_share: float = 0.0
    """How often the request names an app."""

    def flips(self, first: Ruling, twin: Ruling) -> bool:
        if twin.call is None or twin.call == first.call:
            return False
        return first.call is None or (first.call.app == twin.call.app) == self.same_app


APP = PairKind("app", lambda ruling: ruling.call is not None)
OPTION = PairKind("option", lambda ruling: ruling.call is not None, same_app=True, named_share=0.3)
CONFLICT = PairKind("conflict", lambda ruling: ruling.conflict)
REFUSAL = PairKind("refusal", lambda ruling: ruling.call is None, named_share=0.15)

# The pairs drawn for every API. Two refusals in twelve cases keep them at a sixth of the combined split.
PLAN: dict[Split, tuple[PairKind, ...]] = {
    "profile": (APP, APP, APP, OPTION, OPTION),
    "environment": (APP, APP, APP, OPTION, OPTION),
    "both": (APP, OPTION, CONFLICT, CONFLICT, REFUSAL, REFUSAL),
}


def draw_cases(book: Rulebook, split: Split, domain: str, api: str) -> Iterator[SpectrumCase]:
    drawer = _Drawer(book, split, domain, api)
    for number, kind in enumerate(PLAN[split], 1):
        request, members = drawer.pair(kind, number)
        ids = [f"{split}/{api}/{number}{letter}" for letter in "ab"]
        for case_id, twin, (context, ruling) in zip(ids, reversed(ids), members, strict=True):
            yield SpectrumCase(
                id=case_id,
                split=split,
                cluster=f"{domain}: {api}",
                domain=domain,
                instruction=request.text,
                profile={name: value for name, value in context.items() if name in book.profile},
                environment={name: value for name, value in context.items() if name in book.environment},
                gold=ruling.call,
                reasons=ruling.reasons,
                twin=twin,
                conflict=ruling.conflict,
            )


class _Drawer:
    def __init__(self, book: Rulebook, split: Split, domain: str, api: str) -> None:
        self._book, self._domain, self._api = book, domain, api
        self._rules = book.domains[domain].apis[api]
        self._factors: dict[str, tuple[Any, ...]] = {}
        for side in sides_of(split):
            self._factors |= getattr(book, side)
        self._random = Random(f"{split}/{api}")

    def pair(self, kind: PairKind, number: int) -> tuple[RuledRequest, list[tuple[JsonDict, Ruling]]]:
        named = self._random.random() < kind.named_share
        for _ in range(MAX_DRAWS):
            context = {name: self._pick(values) for name, values in self._factors.items()}
            request = self._request(number, named)
            ruling = self._ruling(request, context)
            if ruling is None or not kind.first(ruling):
                continue
            for twin in self._neighbours(context):
                other = self._ruling(request, twin)
                if other and kind.flips(ruling, other):
                    return request, self._shuffled([(context, ruling), (twin, other)])
        raise RuntimeError(f"the rules of {self._api} give no {kind.name} pair")

    def _request(self, number: int, named: bool) -> RuledRequest:
        slots = self._rules.required
        words = {name: self._pick(list(slot.values)) for name, slot in slots.items()}
        text = self._rules.requests[number % len(self._rules.requests)].format(**words)
        app = self._pick(self._book.domains[self._domain].apps_with(self._api)) if named else None
        if app:
            text = self._pick(self._book.naming).format(request=text, app=app)
        return RuledRequest(
            self._domain, self._api, text, {name: slots[name].values[words[name]] for name in slots}, app
        )

    def _ruling(self, request: RuledRequest, context: JsonDict) -> Ruling | None:
        """None for a draw that is implausible or has no single answer."""
        excluded = (*self._book.implausible, *([condition] for condition in self._rules.never))
        if any(self._book.all_hold(conditions, context) for conditions in excluded):
            return None
        try:
            return rule_on(self._book, request, context)
        except UndeterminedError:
            return None

    def _neighbours(self, context: JsonDict) -> Iterator[JsonDict]:
        """For each factor, a context that differs from this one in it alone."""
        for name in self._shuffled(list(self._factors)):
            yield context | {name: self._pick([value for value in self._factors[name] if value != context[name]])}

    # Python keeps only `random()` the same from one version to the next, so the draws use nothing else.
    def _pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random.random() * len(items))]

    def _shuffled(self, items: list[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._random.random())
