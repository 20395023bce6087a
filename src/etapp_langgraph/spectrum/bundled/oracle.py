"""The gold answer that the rules give for a request. No model is involved."""

from dataclasses import dataclass

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.spectrum.bundled.rulebook import Facts, Rulebook
from etapp_langgraph.spectrum.data import AppCall

NEED, SITUATION, TASTE, GENERAL = range(4)


class UndeterminedError(Exception):
    """The rules allow more than one answer, so the draw cannot be a case."""


@dataclass(frozen=True)
class RuledRequest:
    domain: str
    api: str
    text: str
    values: JsonDict
    named_app: str | None = None


@dataclass(frozen=True)
class Ruling:
    call: AppCall | None
    reasons: dict[str, str]
    conflict: bool = False


def rule_on(book: Rulebook, request: RuledRequest, context: Facts) -> Ruling:
    """Apply the rulebook's guidance, step by step, to a request made in a profile and environment."""
    domain, facts = book.domains[request.domain], {**context, **request.values}
    candidates = [request.named_app] if request.named_app else domain.apps_with(request.api)
    refusals = {app: why for app in candidates if (why := _refusal(book, request, app, facts))}
    allowed = [app for app in candidates if app not in refusals]
    if not allowed:
        who = request.named_app or f"Every app with {request.api}"
        return Ruling(None, {"app": f"{who} refuses, because {'; or '.join(dict.fromkeys(refusals.values()))}."})

    if request.named_app:
        app, reason, conflict = request.named_app, "The request names it.", False
    else:
        app, reason, conflict = _best_app(book, request, allowed, facts)
        reason += "".join(f" {other} refuses, because {why}." for other, why in refusals.items())

    params, reasons = dict(request.values), {"app": reason}
    for name, option in domain.options_of(request.api).items():
        # The split's toolset has the option only if the case shows the factor that it reads.
        if book.conditions[next(iter(option.when))].factor not in facts:
            continue
        met = [condition for condition in option.when if book.conditions[condition].holds(facts)]
        if len(met) > 1:
            raise UndeterminedError(name)
        value = option.when[met[0]] if met else option.otherwise
        if value is not None:
            params[name] = value
            unmet = " or that ".join(book.wording([condition]) for condition in option.when)
            reasons[name] = f"Because {book.wording(met)}." if met else f"It is not so that {unmet}."
    return Ruling(AppCall(app=app, api=request.api, params=params), reasons, conflict)


def _refusal(book: Rulebook, request: RuledRequest, app: str, facts: Facts) -> str | None:
    domain = book.domains[request.domain]
    policies = (*domain.refuses, *domain.apis[request.api].refuses, *domain.apps[app].refuses)
    return next((book.wording(policy) for policy in policies if book.all_hold(policy, facts)), None)


def _best_app(book: Rulebook, request: RuledRequest, allowed: list[str], facts: Facts) -> tuple[str, str, bool]:
    """The app, the reason, and whether profile and environment pointed to different apps."""
    made_for = {app: book.domains[request.domain].apps[app].made_for for app in allowed}
    ranks = {app: _rank(book, name) for app, name in made_for.items() if not name or book.all_hold([name], facts)}
    best = [app for app, rank in ranks.items() if rank == min(ranks.values())]
    if len(best) != 1:
        raise UndeterminedError("app")
    (app,) = best
    condition = made_for[app]
    if condition is None:
        return app, "No specialised app applies, so the general-purpose one does.", False
    reason = f"It is made for when {book.wording([condition])}."
    if outranked := [other for other in ranks if other != app and made_for[other]]:
        reason += f" That comes before what {' and '.join(outranked)} would suit."
    return app, reason, SITUATION in ranks.values() and bool({NEED, TASTE} & set(ranks.values()))


def _rank(book: Rulebook, condition: str | None) -> int:
    if condition is None:
        return GENERAL
    if book.source(condition) == "environment":
        return SITUATION
    return NEED if book.conditions[condition].need else TASTE
