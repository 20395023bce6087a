import pytest

from etapp_langgraph.sandbox import BUILTIN_APIS, sandbox_tool
from etapp_langgraph.suites.catalogues import bundled_catalogues
from etapp_langgraph.suites.lint import task_problems
from tests.support.checks import ADA, BEN, task

CHECK = ("key_points", 0, "check")
PLAYED = "{called: play_music}"


@pytest.mark.parametrize(
    ("written", "check", "path", "message"),
    [
        ("tools: [play_music, add_alrm]", PLAYED, ("tools", 1), "Did you mean 'add_alarm'"),
        ("{}", "{called: play_musik}", (*CHECK, "called", "tools"), "Did you mean 'play_music'"),
        ("tools: [add_alarm]", PLAYED, (*CHECK, "called", "tools"), "does not offer play_music"),
        (
            "{}",
            "{called: {tools: play_music, where: {volume: 3}}}",
            (*CHECK, "called", "where", "volume"),
            "volume_level",
        ),
        (
            "{}",
            "{called: {tools: search_news_by_category, where: {category: sports}}}",
            (*CHECK, "called", "where", "category"),
            "Did you mean 'sport'",
        ),
        ("setup: [{update: preferences, row: {a: 1}}]", PLAYED, ("setup", 0), "cannot change the preferences"),
        ("setup: [{add: profile, row: {a: 1}}]", PLAYED, ("setup", 0), "cannot change the profile"),
        ("setup: [{update: orders, row: {a: 1}}]", PLAYED, ("setup", 0), "no table 'orders'"),
        ("setup: [{remove: orders}]", PLAYED, ("setup", 0), "no table 'orders'"),
        ("{}", "{changed: {table: cart, told: $item.prise}}", (*CHECK, "changed", "told"), "Did you mean 'price'"),
        (
            "{}",
            "{means: {question: Q, right: A, wrong: B, right_words: [$nope]}}",
            (*CHECK, "means", "right_words"),
            "no value is named 'nope'",
        ),
        ("{}", "{changed: event}", (*CHECK, "changed", "table"), "Did you mean 'events'"),
        ("{}", "{changed: {table: cart, where: {span: 1}}}", (*CHECK, "changed", "where", "span"), "no cart field"),
        ("{}", "{changed: {table: home, where: {device: ketle}}}", (*CHECK, "changed", "where", "device"), "'kettle'"),
        ("{}", "{changed: {table: alarms, kind: removed}}", (*CHECK, "changed"), "No built-in tool does that"),
        ("{}", "{not: {changed: events}}", CHECK, "only forbids"),
        ("{}", "{all: [{said: $preferences.email.tone}]}", (*CHECK, "all", 0, "said"), "For Ada, $preferences.email"),
        ("{}", "{said: $profile.allergies}", (*CHECK, "said"), "For Ben, this asks for one of no facts"),
        ("{}", "{said: $preferences.music}", (*CHECK, "said"), "not a word, a number or a time"),
        ("{}", "{if: $now, then: {said: a}, else: {said: $nwo}}", CHECK, "Did you mean 'now'"),
        (
            "{}",
            "{changed: {table: playback, where: {volume_level: {at_most: $persona.name}}}}",
            (*CHECK, "changed", "where", "volume_level"),
            "compares numbers and times",
        ),
        *(
            (
                "{}",
                f"{{{kind}: {{{target}, where: {{volume_level: {wanted}}}}}}}",
                (*CHECK, kind, "where", "volume_level"),
                "never equals",
            )
            for kind, target in (("called", "tools: play_music"), ("changed", "table: playback"))
            for wanted in ("15 to 25", "15-25%", "[low, 20]", "{not: loud}", "$preferences.music")
        ),
        (
            "{}",
            "{called: {tools: play_music, where: {volume_level: {between: [60, 5]}}}}",
            (*CHECK, "called", "where", "volume_level"),
            "runs backwards",
        ),
        ("values: {x: $profile.height}", "{said: $x}", ("values", "x"), "no 'height'"),
        ("setup: [{add: alarms, row: {alarm_tim: $now}}]", PLAYED, ("setup",), "Did you mean 'alarm_time'"),
        ("setup: [{add: alarm, row: {alarm_time: $now}}]", PLAYED, ("setup", 0), "Did you mean 'alarms'"),
        ("setup: [{add: products, row: {price: 1}}]", PLAYED, ("setup",), "but not products"),
        (
            "solution: {turns: [{calls: [{tool: add_alarm, args: {mesage: x}}]}], answer: x}",
            PLAYED,
            ("solution", "turns", 0, "calls", 0, "args", "mesage"),
            "Did you mean 'message'",
        ),
    ],
)
def test_each_mistake_is_reported_once_at_its_place(written, check, path, message):
    (problem,) = task_problems(task(written, check), [ADA, BEN], BUILTIN_APIS, bundled_catalogues())
    assert problem.path == path
    assert message in problem.message


def test_a_branch_need_only_resolve_for_those_whom_it_applies_to():
    check = "{if: $profile.allergies, then: {said: $profile.allergies.first}, else: {called: play_music}}"
    assert task_problems(task("{}", check), [ADA, BEN], BUILTIN_APIS, bundled_catalogues()) == []


@sandbox_tool(writes=True)
def place_order(world, item: str) -> str:
    """Order an item."""
    world.table("orders").add({"item": item})
    return "ok"


def test_a_table_must_be_declared_or_named_by_a_tool():
    def messages(table):
        written = task("{}", PLAYED, f"{{not: {{changed: {table}}}}}")
        found = task_problems(written, [ADA], {**BUILTIN_APIS, "place_order": place_order}, bundled_catalogues())
        return [problem.message for problem in found]

    assert messages("orders") == []
    # The misspelling is put together here, since a name in quotes in the tool's file would count.
    assert "Did you mean 'orders'" in messages("orders".replace("e", ""))[0]
