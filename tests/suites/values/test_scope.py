import pytest
import yaml

from etapp_langgraph.errors import EtappError
from etapp_langgraph.suites.values.fields import Unresolved, to_json
from etapp_langgraph.suites.values.matchers import matches
from tests.support.checks import ADA, BEN, suite_of, task


def scope_of(text="{}"):
    suite = suite_of(task(text))
    return suite.scope(suite.cases[0])


def sandbox_of(text):
    suite = suite_of(task(text))
    return suite.case_sandbox(suite.cases[0])


@pytest.mark.parametrize(
    ("definition", "value"),
    [
        ("$preferences.music.volume.middle", 30),
        ("Volume $preferences.music.volume for $persona.name.", "Volume 25-35 for Ada."),
        ("It costs $25, or $$price.", "It costs $25, or $price."),
        ('"${persona.name}s"', "Adas"),
        ("$now+1d-30m", "2024-09-09 11:30:00"),
        ("$today+2d", "2024-09-10"),
        ("$today+1d $preferences.calendar.wake", "2024-09-09 06:30:00"),
        ("$preferences.calendar.wake-7h", "23:30"),
        ("$now.day at $now.clock", "Sunday, September 8 at 12:00 pm"),
        ("[$profile.allergies, soy]", ["peanuts", "soy"]),
        ("{rows: events, each: $item.title}", ["Choir"]),
        ("{rows: [3, 1, 2], where: {item: {at_least: 2}}, sort: -item, limit: 1}", [3]),
        ("{subtract: [$now, 90]}", "2024-09-08 10:30:00"),
        ("{subtract: [$now+2h, $now]}", 120),
        ("{multiply: [$profile.age, 0.5]}", 15),
        ('{max: ["07:00", $preferences.calendar.wake]}', "07:00"),
        ("{if: {$profile.age: {at_most: 17}}, then: minor, else: adult}", "adult"),
        ("{if: {$preferences.keys: {contains: music}}, then: 1, else: $preferences.absent}", 1),
        ("{lookup: $persona.city, in: {boston: east}}", "east"),
    ],
)
def test_values(definition, value):
    assert to_json(scope_of(f"values:\n  x: {definition}").named("x")) == value


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ("$preferences.musik", "Did you mean 'music'"),
        ("$profle.age", "Did you mean 'profile'"),
        ("$x", "depends on itself"),
        ("$profile.age+1h", "not a time"),
        ("{row: events, where: {title: Tennis}}", "no row of events has title Tennis"),
        ("{rows: events, where: {titel: Choir}}", "Did you mean 'title'"),
        ("{rows: evnts}", "Did you mean 'events'"),
        ("{rows: flights}", "must give its"),
        ("{add: [$persona.name, 1]}", "cannot add"),
        ("{lookup: $persona.city, in: {Denver: west}}", "no 'Boston'"),
    ],
)
def test_a_value_that_cannot_be_had_names_the_cause(definition, message):
    with pytest.raises(Unresolved, match=message):
        scope_of(f"values:\n  x: {definition}").named("x")


@pytest.mark.parametrize(
    ("matcher", "fits", "misfits"),
    [
        ("Jazz", ["jazz", " JAZZ "], ["jazz funk", None]),
        ("30", [30, 30.0, "30"], [31, True, None]),
        ('"30"', [30], [3]),
        ('"no"', [False], [True, None, 0]),
        ("true", [True], [1, False, None]),
        ("[a, b]", ["B"], ["c", None]),
        ("$preferences.music.volume", [25, 35], [24, 36, None, "loud"]),
        ("$today", ["2024-09-08 23:00:00"], ["2024-09-09 00:00:00"]),
        ('"18:00"', ["2024-09-08 18:00:00"], ["2024-09-08 06:00:00"]),
        ('{between: ["22:00", "02:00"]}', ["2024-09-08 23:00:00", "01:00"], ["12:00"]),
        ('{between: ["09:00", "11:00"]}', [{"min": "09:00", "max": "11:00"}], [{"min": "10:30", "max": "11:01"}]),
        ("{at_least: 2, at_most: 3}", [2, 3], [4]),
        ("{contains: [vegan, halal]}", [["halal", "vegan", "kosher"], "Vegan and halal"], [["vegan"], None]),
        ("{contains: []}", [[]], []),
        ("{equals: [a, b]}", [["b", "a"]], [["a"], ["a", "b", "c"]]),
        ("{not: {overlaps: $profile.allergies}}", [["soy"], []], [["soy", "peanuts"]]),
        (
            "{overlaps: $events}",
            [{"min": "2024-09-08 18:30:00", "max": "2024-09-08 20:00:00"}],
            [{"min": "2024-09-08 19:00:00", "max": "2024-09-08 20:00:00"}],
        ),
    ],
)
def test_matchers(matcher, fits, misfits):
    resolved = scope_of("values: {events: {rows: events}}").matcher(yaml.safe_load(matcher))
    assert [value for value in [*fits, *misfits] if matches(value, resolved)] == fits


def test_no_written_as_text_is_false():
    assert not scope_of('values: {vegan: "no"}').holds("$vegan")


def test_the_clock_and_the_request_follow_the_persona():
    suite = suite_of(task("{at: $preferences.calendar.wake+5m, request: I am $persona.name.}"))
    case = suite.cases[1]
    assert (case.request, str(case.task.now)) == ("I am Ben.", "2024-09-08 06:35:00")
    assert suite.case_sandbox(case).now == case.task.now


def test_a_request_that_cannot_be_filled_in_names_the_case():
    with pytest.raises(EtappError, match="t/ben cannot be set up"):
        suite_of(task("request: No $profile.allergies.first please.")).case("t/ada")


@pytest.mark.parametrize(("clash", "titles"), [("false", ["Call"]), ("true", ["Choir", "Call"])])
def test_an_added_event_replaces_what_it_overlaps_unless_the_clash_is_the_point(clash, titles):
    row = "{title: Call, start_time: $today 18:30, end_time: $today 19:30}"
    sandbox = sandbox_of(f"setup: [{{add: events, clash: {clash}, row: {row}}}]")
    assert [event["title"] for event in sandbox.rows("events")] == titles
    assert sandbox.changes() == []
    assert [event.title for event in ADA.history.events] == ["Choir"]


def test_added_mail_is_unread_and_later_mail_is_hidden_from_queries():
    mail = "{add: emails, row: {sender: a@example.com, subject: %s, content: x, timestamp: %s}}"
    scope = scope_of(f"setup: [{mail % ('Past', '$now-1h')}, {mail % ('Later', '$now+1h')}]")
    rows = scope.world.rows("emails", {})
    assert [(row.subject, row.receiver, row.read_status) for row in rows] == [("Past", ADA.email, "Unread")]


def test_updated_weather_agrees_with_its_hours_and_touches_no_other_day():
    row = "{condition: Hail, min_temp_c: 1, max_temp_c: 3}"
    sandbox = sandbox_of(f"setup: [{{update: weather, where: {{city: Boston, date: $today}}, row: {row}}}]")
    today = sandbox.catalogues.weather("Boston", sandbox.now.date())
    assert all(hour.condition == "Hail" and 1 <= hour.temp_c <= 3 for hour in today.hours)
    assert sandbox.catalogues.weather("Denver", sandbox.now.date()).condition != "Hail"


def test_set_up_fills_a_users_own_table_where_its_condition_holds():
    suite = suite_of(task("setup: [{add: pantry, if: $profile.allergies, row: {avoid: $profile.allergies.first}}]"))
    assert [suite.case_sandbox(case).rows("pantry") for case in suite.cases] == [[{"avoid": "peanuts"}], []]


def test_another_personas_view_keeps_the_request_and_the_world():
    values = "{told: $preferences.music.volume.min, guessed: $preferences.music.volume.min, risk: $profile.allergies.0}"
    view = scope_of(f"{{request: Try $told., values: {values}}}").seen_as(BEN)
    assert view.resolve(["$told", "$guessed", "$risk", "$persona.name"]) == [25, 60, "peanuts", "Ada"]
