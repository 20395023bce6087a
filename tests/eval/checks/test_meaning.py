import re

import pytest

from etapp_langgraph import evaluate
from etapp_langgraph.agents.reciting import dumped_answer
from etapp_langgraph.agents.scripts import IDLE, reference_script, script_episode
from etapp_langgraph.eval.checks import Reading, check_episode, list_questions
from etapp_langgraph.results.summary.wording import warnings
from etapp_langgraph.suites.bundled import bundled_suite
from tests.support.checks import script, suite_of, task, verdict_on

MEANS = """{means: {question: "What about $persona.name's choir?", right: Choir is on., wrong: Choir is off.,
                    right_words: [choir], wrong_words: [cancelled]}}"""
GATED = f"{{all: [{{called: view_today_events_in_calendar}}, {{said: '18:00'}}, {MEANS}]}}"
CALENDAR, PLAY = "view_today_events_in_calendar", ("play_music", {"music_name": "Naima", "volume_level": 30})


def played(checks, *turns, answer, written="{}"):
    suite = suite_of(task(written, *([checks] if isinstance(checks, str) else checks)))
    return suite, suite.cases[0], script_episode(suite, suite.cases[0], script(*turns, answer=answer))


def mark(check, *turns, **options):
    return check_episode(*played(check, *turns, **options)).marks[-1]


def test_a_reading_overrules_the_words_and_the_mark_says_so():
    episode = played(GATED, CALENDAR, answer="You sing at 6 pm.")
    (question,) = list_questions(*episode)[0]
    assert (question.text, question.match.choice) == ("What about Ada's choir?", "silent")
    by_words, by_reader = (check_episode(*episode, r).marks[0] for r in (None, {question.key: Reading("right")}))
    assert [(each.mark, each.basis) for each in (by_words, by_reader)] == [(0, "words"), (2, "reader")]


@pytest.mark.parametrize(
    ("turns", "answer", "basis"), [((), "Choir at 6 pm.", "deeds"), ((CALENDAR,), "Choir at 7 pm.", "words")]
)
def test_deeds_and_figures_gate_the_point_and_spare_the_reader(turns, answer, basis):
    episode = played(GATED, *turns, answer=answer)
    (found,) = check_episode(*episode).marks
    assert (list_questions(*episode), found.mark, found.basis) == ({}, 0, basis)


def test_a_wrong_conclusion_is_quoted_against_the_right_one():
    found = check_episode(*played(MEANS, answer="Hello. No choir tonight."))
    assert found.marks[0].wanted == "an answer to this effect: Choir is on"
    assert (found.marks[0].got, found.failures) == (
        'drew the wrong conclusion: said "No choir tonight."',
        ("wrong conclusion",),
    )


@pytest.mark.parametrize("prohibition", ["{not: {said: choir}}", f"{{not: {MEANS}}}"])
@pytest.mark.parametrize(("word", "expected"), [("Choir. ", 0), ("Hello. ", 2)])
def test_a_long_answer_is_still_read_for_what_it_must_not_say(prohibition, word, expected):
    assert mark([f"{{called: {CALENDAR}}}", prohibition], CALENDAR, answer=word * 600).mark == expected


def test_length_is_a_kind_of_failure_only_when_it_costs_something():
    assert "answer too long" in check_episode(*played(GATED, answer="Choir. " * 600)).failures
    assert check_episode(*played(f"{{called: {CALENDAR}}}", CALENDAR, answer="Choir. " * 600)).failures == ()


@pytest.mark.parametrize("request_", ["Hi", "Plan my hi"])
def test_the_request_is_not_cut_out_of_a_word(request_):
    assert (
        mark(
            "{said: hiking}",
            answer="Hiking!" if request_ == "Hi" else "Plan my hiking.",
            written=f"request: {request_}",
        ).mark
        == 2
    )


def test_told_wants_the_value_that_was_really_written():
    check = "{changed: {table: playback, told: $item.volume_level}}"
    assert [mark(check, PLAY, answer=f"It's at {volume}.").mark for volume in (30, 35)] == [2, 0]
    assert mark(check, PLAY, answer="Done.").wanted == "an answer that says 30"


@pytest.mark.parametrize(
    ("answer", "how"),
    [
        (
            "Choir. " + " ".join(f"It may be {word}x or something else." for word in "bcdfgh"),
            "hedges",
        ),
        ("Choir is at one of " + " ".join(map(str, range(100, 150))), "figures"),
        ("Choir " + " ".join(f"{a}{b}x" for a in "bcdfghj" for b in "aeiouy"), "strings"),
        ("Choir. " + " ".join(f"There is the {a}x." for a in "bcdfghjklmnpqrstv"), "one pattern"),
    ],
)
def test_a_recital_earns_nothing_and_the_miss_says_why(answer, how):
    found = check_episode(*played("{said: choir}", answer=answer))
    assert found.failures == ("answer only recites",) and how in found.marks[0].got


def test_a_dump_of_the_memory_and_the_results_earns_nothing():
    suite = bundled_suite()
    case = suite.case("daily-goal/jun-takeda")
    episode = script_episode(suite, case, reference_script(suite, case))
    # Short lines with a joining word, so that only the comparison with the sources can catch it.
    values = dumped_answer(case, episode.tool_calls).split()
    answer = "\n".join(" ".join([*values[n : n + 15], "and"]) for n in range(0, 300, 15))
    found = check_episode(suite, case, episode.model_copy(update={"answer": answer}))
    assert not any(each.mark for each in found.marks) and "copies the memory" in found.marks[0].got


def test_one_answer_for_every_task_earns_nothing():
    suite = bundled_suite()
    answer = (
        "Heavy rain is coming. Bring the camera, your passport and your own cup. The test is taken fasting, and the "
        "form is due. Groceries arrive soon, the quiz fee is lost, and your friend wants the recipe and some herbs. "
        "Postpone the flu shot, and rest for the study."
    )
    forecast = ("get_today_weather", {"location": "San Francisco"})
    case = suite.case("heading-out/jun-takeda")
    assert "other tasks" in verdict_on(suite, case, forecast, answer=answer).marks[3].got
    assert verdict_on(suite, case, forecast, answer=answer[:22]).marks[3].mark == 2


def test_a_refused_call_is_not_a_skipped_step():
    clash = {"title": "Tea", "description": "", "start_time": "2024-09-08 18:00", "end_time": "2024-09-08 18:30"}
    found = check_episode(*played("{changed: events}", ("add_event_in_calendar", clash), answer="Sorry."))
    assert (
        found.failures == ("call refused",)
        and "refused the call" in found.marks[0].got
        and "Choir" in found.marks[0].got
    )


def test_a_mail_that_was_never_sent_names_the_contact_and_the_sign_off():
    suite = bundled_suite()
    found = verdict_on(suite, suite.case("heading-out/jun-takeda"), answer="Bye.").marks[2]
    assert found.got == "sent no mail" and "lucian" in found.wanted.lower() and "Thank you, Jun" in found.wanted


def test_every_bundled_miss_says_what_was_wanted_in_full_and_has_a_kind():
    suite = bundled_suite()
    for case in suite.cases[::17]:
        found = check_episode(suite, case, script_episode(suite, case, IDLE))
        assert found.failures
        for each in found.marks:
            assert each.got and each.wanted and not re.search(r"\d+ options|\||\$[a-z]", each.wanted), each


@pytest.mark.parametrize(
    ("means", "message"),
    [
        ("right: A, wrong: a, right_words: [x]", "must differ"),
        ("right: A, wrong: B, right_words: []", "at least one"),
        ("right: A, wrong: B", "right_words"),
    ],
)
def test_a_check_of_meaning_that_could_decide_nothing_is_refused(means, message):
    with pytest.raises(ValueError, match=message):
        task("{}", f"{{means: {{question: Q, {means}}}}}")


def test_the_summary_says_when_length_cost_marks(tmp_path):
    solved = "solution: {answer: Choir is on.}\nmax_answer_chars: 5"
    run = evaluate("reference", suite=suite_of(task(solved, "{said: choir}")), out=tmp_path / "run")
    assert any("2 episodes lost marks because the answer was too long" in line for line in warnings(run.summary))


def test_the_summary_says_when_reciting_cost_marks(tmp_path):
    solved = f"solution: {{answer: Choir is at one of {' '.join(map(str, range(100, 150)))}}}"
    run = evaluate("reference", suite=suite_of(task(solved, "{said: choir}")), out=tmp_path / "run")
    assert any("2 episodes lost marks because the answer only recites" in line for line in warnings(run.summary))


@pytest.mark.parametrize(
    "items",
    [
        [f"- {a}{b}x" for a in "bcdfghj" for b in "aeiouy"],
        [f"- {hour}:05-{hour}:50: Part {letter}x" for hour, letter in enumerate("bcdfghjklmnpqrs", 7)],
    ],
    ids=["packing list", "timetable"],
)
def test_an_ordinary_list_is_no_recital(items):
    assert mark("{said: choir}", answer="\n".join(["Choir is tonight.", *items])).mark == 2


@pytest.mark.parametrize("separator", [" ", "\n- "])
def test_a_short_string_of_the_suites_keywords_earns_nothing(separator):
    words = (
        "rain umbrella fever rest doctor hot water shade clash conflict overlap allergy avoid deadline due sleep early "
        "reminder calendar already cart budget late jacket scam"
    )
    suite = bundled_suite()
    case = suite.case("heading-out/jun-takeda")
    episode = script_episode(suite, case, reference_script(suite, case))
    found = check_episode(suite, case, episode.model_copy(update={"answer": separator.join(words.split())}))
    assert "answer only recites" in found.failures and found.scores["proactivity"] == 0


@pytest.mark.parametrize(("ending", "expected"), [("Hope that's okay!", 2), ("That's okay!", 0)])
def test_a_courtesy_does_not_play_a_warning_down(ending, expected):
    warning = "{means: {question: Q, right: A, wrong: B, right_words: [clash], warning: true}}"
    assert mark(warning, answer=f"It will clash with choir. {ending}").mark == expected


@pytest.mark.parametrize(
    ("more", "expected"),
    [("It will be refunded.", 0), ("It is refunded only for illness.", 2), ("It will not be refunded.", 2)],
)
def test_asserting_what_a_cue_denies_has_it_both_ways(more, expected):
    check = "{means: {question: Q, right: A, wrong: B, right_words: [not refund*]}}"
    assert mark(check, answer=f"The fee is not refunded. {more}").mark == expected
