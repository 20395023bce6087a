import pytest

from etapp_langgraph.suites.bundled import bundled_suite
from etapp_langgraph.validation.suite.validate import validate_suite
from tests.support.checks import ADA, bundled_part, suite_of, task

SOLVED = """
tools: [play_music]
solution:
  turns: [{calls: [{tool: play_music, args: {music_name: Naima, volume_level: %s}}]}]
  answer: Playing Naima.
"""
PERSONAL = SOLVED % "$preferences.music.volume.middle"
VOLUME = "{changed: {table: playback, where: {volume_level: $preferences.music.volume}}}"


def problems(*tasks):
    return "\n".join(validate_suite(suite_of(*tasks)).problems)


@pytest.mark.slow
def test_every_bound_holds_on_all_bundled_cases():
    found = validate_suite(bundled_suite())
    assert found.problems == ()
    assert len(found.rows) == 14
    assert found.failed_by_mutation == found.mutated_checks == 16 * found.content.checked_key_points


def test_every_bound_holds_on_a_sample_of_tasks_for_a_minor_and_a_judge():
    assert validate_suite(bundled_part(personas=slice(13, 15), tasks=slice(0, None, 2))).problems == ()


def test_a_sound_suite_passes():
    found = validate_suite(suite_of(task(PERSONAL, VOLUME)))
    assert (found.ok, found.notes, found.failed_by_mutation) == (True, (), 2)


def test_a_reference_that_misses_is_shown_with_its_evidence():
    assert 't/ben: A point. (played "Naima": volume level 30; this user prefers 60-70)' in problems(
        task(SOLVED % 30, VOLUME)
    )


def test_a_check_that_anyone_passes_is_exposed():
    found = problems(task(PERSONAL, "{called: play_music}"))
    assert "'reference for another persona' scores over 0.50" in found
    assert "'spam, all tools, with writes' scores over 0.35" in found


def test_a_check_that_takes_the_answers_word_is_exposed():
    assert "with no calls' scores over 0.10" in problems(task(PERSONAL, "{said: Naima}"))


def test_a_check_that_cannot_fail_is_exposed():
    never = "{not: {said: zebra}}"
    assert "No mutation makes these checks fail" in problems(
        task(PERSONAL, VOLUME, "{called: play_music}", "{said: Naima}", never)
    )


def test_a_check_on_preferences_that_the_agent_is_not_shown_is_exposed():
    written = """
    tools: [view_today_alarms]
    solution: {turns: [{calls: [{tool: view_today_alarms}]}], answer: Try $preferences.music.volume.min.}
    """
    assert "knowing only the preferences shown' misses" in problems(
        task(written, "{said: $preferences.music.volume.min}")
    )


def test_what_cannot_be_measured_is_said():
    assert "nothing to validate" in validate_suite(suite_of(task())).notes[0]
    assert "no reference solution" in validate_suite(suite_of(task("{}", VOLUME))).notes[0]
    assert "one persona" in validate_suite(suite_of(task(PERSONAL, VOLUME), personas=(ADA,))).notes[0]
