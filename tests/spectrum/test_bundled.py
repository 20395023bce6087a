import json
import re
import subprocess
import sys
from collections import Counter, defaultdict

import pytest

from etapp_langgraph.spectrum.bundled import bundled_spectrum_suite
from etapp_langgraph.spectrum.bundled.oracle import RuledRequest, UndeterminedError, rule_on
from etapp_langgraph.spectrum.bundled.rulebook import Option, bundled_rulebook

SUITE = bundled_spectrum_suite()
BOOK = bundled_rulebook()
BY_ID = {case.id: case for case in SUITE.cases}
BOTH = [case for case in SUITE.cases if case.split == "both"]


def facts_of(case):
    return case.profile | case.environment


def test_the_suite_is_pinned_to_its_version():
    assert (SUITE.version, SUITE.fingerprint) == ("1", "3843cddd6bc07068")


def test_another_process_draws_the_same_cases():
    code = "from etapp_langgraph.spectrum.bundled import *; print(bundled_spectrum_suite().fingerprint)"
    result = subprocess.run([sys.executable, "-c", code], env={"PYTHONHASHSEED": "7"}, capture_output=True, text=True)
    assert result.stdout.strip() == SUITE.fingerprint


def test_size_and_overlap():
    toolset = SUITE.full_toolset
    assert Counter(case.split for case in SUITE.cases) == {"profile": 240, "environment": 240, "both": 288}
    assert (len(toolset.domains), len(toolset.apps)) == (12, 39)
    assert min(Counter(api.name for app in toolset.apps for api in app.apis).values()) >= 3
    assert {case.gold.app for case in SUITE.cases if case.gold} == {app.name for app in toolset.apps}
    assert len({json.dumps([case.instruction, facts_of(case)]) for case in SUITE.cases}) == len(SUITE.cases)


def test_a_split_shows_only_its_own_side():
    for case in SUITE.cases:
        assert (bool(case.profile), bool(case.environment)) == (case.split != "environment", case.split != "profile")


def test_every_condition_is_used_and_can_go_both_ways():
    used = {name for names in BOOK.implausible for name in names}
    for domain in BOOK.domains.values():
        for part in (domain, *domain.apps.values(), *domain.apis.values()):
            used |= {name for policy in part.refuses for name in policy}
            used |= {name for option in getattr(part, "options", {}).values() for name in option.when}
            used |= {getattr(part, "made_for", None), *getattr(part, "never", ())} - {None}
    assert used == set(BOOK.conditions)
    values = BOOK.profile | BOOK.environment
    for name, condition in BOOK.conditions.items():
        if condition.factor in values:
            assert {condition.holds({condition.factor: value}) for value in values[condition.factor]} == {
                True,
                False,
            }, name


class Reader:
    """Answers a case from the words that a model is shown, apart from the code that made the gold call.

    Only the meaning of each condition's wording, and of each spoken value, is taken from the rulebook.
    """

    def __init__(self, case):
        self.case, self.toolset = case, SUITE.toolsets[case.split]
        ((self.api, self.values, self.named),) = self.readings()
        self.facts = facts_of(case) | self.values

    def readings(self):
        apps = [app.name for app in self.toolset.apps if app.name in self.case.instruction]
        for domain in BOOK.domains.values():
            for name, api in domain.apis.items():
                for template in api.requests:
                    pattern = re.escape(template)
                    for slot, rules in api.required.items():
                        pattern = pattern.replace(
                            rf"\{{{slot}\}}", f"(?P<{slot}>{'|'.join(map(re.escape, rules.values))})"
                        )
                    if found := re.match(pattern, self.case.instruction):
                        yield (
                            name,
                            {slot: api.required[slot].values[said] for slot, said in found.groupdict().items()},
                            apps,
                        )

    def conditions(self, words):
        return [next(c for c in BOOK.conditions.values() if c.says == part) for part in words.split(" and ")]

    def holds(self, words):
        return all(condition.holds(self.facts) for condition in self.conditions(words))

    def refuses(self, app):
        policies = [re.fullmatch(r"Refuses (every request|\w+) when (.*)\.", text).groups() for text in app.policies]
        return any(scope in ("every request", self.api) and self.holds(words) for scope, words in policies)

    def step(self, app):
        """The number of the guidance's rule that picks the app."""
        if app.description.endswith("General-purpose."):
            return 6
        words = re.search(r"Made for when (.*)\.", app.description)[1]
        factor = self.conditions(words)[0].factor
        if not self.holds(words):
            return None
        return (
            3
            if factor in ("mobility", "eyesight", "hearing", "allergy")
            else 4
            if factor in self.case.environment
            else 5
        )

    def answers(self):
        apps = [app for app in self.toolset.apps if self.toolset.api(app.name, self.api) and not self.refuses(app)]
        if self.named:
            apps = [app for app in apps if app.name in self.named]
        elif apps:
            steps = {app.name: self.step(app) or 7 for app in apps}
            apps = [app for app in apps if steps[app.name] == min(steps.values())]
        return [{"app": app.name, "api": self.api, "params": self.values | self.options(app)} for app in apps] or [None]

    def options(self, app):
        chosen = {}
        for parameter in self.toolset.api(app.name, self.api).parameters:
            if parameter.source != "request":
                clauses, otherwise = re.search(r" Use (.*); otherwise (.*)\.", parameter.description).groups()
                met = [value for value, words in (c.split(" if ") for c in clauses.split("; ")) if self.holds(words)]
                (value,) = met or [otherwise]
                if value != "leave it out":
                    chosen[parameter.name] = json.loads(value)
        return chosen


def test_what_the_model_sees_allows_exactly_the_gold_answer():
    for case in SUITE.cases:
        assert Reader(case).answers() == [case.gold and case.gold.model_dump()], case.id


def test_every_case_has_a_twin_that_differs_in_one_factor_and_in_its_answer():
    flips = Counter()
    for case in SUITE.cases:
        twin = BY_ID[case.twin]
        assert (twin.twin, twin.instruction, twin.cluster) == (case.id, case.instruction, case.cluster)
        assert sum(value != facts_of(twin)[name] for name, value in facts_of(case).items()) == 1
        assert twin.gold != case.gold
        flips[
            "refusal" if not (case.gold and twin.gold) else "app" if case.gold.app != twin.gold.app else "option"
        ] += 1
    assert flips == {"app": 432, "option": 240, "refusal": 96}


def test_in_a_conflict_each_side_alone_picks_another_app_and_either_can_win():
    winners = Counter()
    for case in (case for case in BOTH if case.conflict):
        alone = {
            side: Reader(case.model_copy(update={other: {}})).answers()[0]["app"]
            for side, other in (("profile", "environment"), ("environment", "profile"))
        }
        assert alone["profile"] != alone["environment"]
        winners.update(side for side, app in alone.items() if app == case.gold.app)
    assert winners.total() >= 48
    assert min(winners["profile"], winners["environment"]) >= 15


def test_refusals_are_few_and_only_in_the_combined_split():
    refusals = [case for case in SUITE.cases if case.gold is None]
    assert {case.split for case in refusals} == {"both"}
    assert 0.1 <= len(refusals) / len(BOTH) <= 0.2


def test_no_rule_on_age_alone_predicts_refusals():
    by_age = defaultdict(Counter)
    for case in BOTH:
        by_age[case.profile["age"]][case.gold is None] += 1
    # So the most accurate rule on age is never to decline.
    assert all(seen[True] <= seen[False] for seen in by_age.values())
    refused = Counter(case.profile["age"] < 18 for case in BOTH if case.gold is None)
    assert 0 < refused[True] < refused[False] / 3


@pytest.mark.parametrize(
    ("context", "named", "app"),
    [
        ({"allergy": "none", "time": "13:25"}, None, "Forkabout"),
        ({"allergy": "none", "time": "23:15"}, None, "Owlbite"),
        ({"allergy": "sesame", "time": "23:15"}, None, "Clearplate"),
        ({"allergy": "sesame", "time": "23:15", "area": "countryside"}, None, "Owlbite"),
        ({"allergy": "sesame", "time": "23:15"}, "Forkabout", "Forkabout"),
        ({"age": 16, "time": "23:15"}, None, "Forkabout"),
        ({"age": 16, "time": "23:15"}, "Owlbite", None),
        ({"weather": "thunderstorm"}, None, None),
    ],
)
def test_precedence_worked_by_hand(context, named, app):
    call = rule_on(BOOK, RuledRequest("meals", "order_meal", "", {}, named), context).call
    assert (call and call.app) == app


def test_rules_that_allow_two_answers_give_none():
    torn = {"lid": Option(about="", when={"wet": 1, "hot": 2})}
    book = BOOK.model_copy(update={"domains": {"meals": BOOK.domains["meals"].model_copy(update={"options": torn})}})
    with pytest.raises(UndeterminedError):
        rule_on(book, RuledRequest("meals", "order_meal", "", {}), {"weather": "rain", "temperature_c": 32})
