from collections import defaultdict

import pytest

from etapp_langgraph.agents.scripts import SCRIPTED_AGENTS, reference_script, script_episode
from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.suites.bundled import bundled_suite
from etapp_langgraph.tools.context import EpisodeContext
from etapp_langgraph.validation.suite.mutations import mutations
from tests.support.checks import bundled_part, suite_of, task


def scripted(agent, case, **options):
    suite = bundled_suite()
    return SCRIPTED_AGENTS[agent](
        suite, case, EpisodeContext(suite.case_sandbox(case), tools=case.task.tools, **options)
    )


@pytest.mark.parametrize("setting", ["given", "all", "retrieval"])
def test_references_pass_in_every_setting(setting):
    suite = bundled_suite()
    for case in suite.cases[::17]:
        episode = script_episode(suite, case, scripted("reference", case, setting=setting), setting=setting)
        verdict = check_episode(suite, case, episode)
        assert (set(verdict.scores.values()), verdict.failures) == ({1}, ()), case.id


def test_each_call_is_answered_in_the_messages():
    suite = bundled_suite()
    case = suite.case("focus-music/jun-takeda")
    messages = script_episode(suite, case, reference_script(suite, case)).messages
    assert " ".join(message["role"] for message in messages) == "user assistant tool tool assistant tool assistant"
    asked = [call["id"] for message in messages for call in message.get("tool_calls", ())]
    assert asked == [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    assert len(set(asked)) == 3


def test_the_reference_acts_on_the_memory_that_it_is_shown():
    suite = bundled_suite()
    case, other = suite.case("run-bath/jun-takeda"), suite.persona("Camille Thibodeaux")
    own, wrong, none = (
        scripted("reference", case, persona_shown=shown).turns[0].calls[0].args for shown in (case.persona, other, None)
    )
    assert wrong["temperature"] == other.preferences["smart_home_devices"]["bath"]["temperature"]["min"]
    assert own not in (wrong, none)


def test_spam_really_calls_every_tool():
    suite = bundled_suite()
    case = suite.case("snack/jun-takeda")
    episode = script_episode(suite, case, scripted("spam", case, setting="all"), setting="all")
    assert {call.name for call in episode.tool_calls if call.ok} == set(suite.apis)
    assert case.persona.profile["about"] in episode.answer


def test_a_missing_reference_is_a_clear_error():
    suite = suite_of(task())
    with pytest.raises(EtappError, match="'t' of the suite 'small' has no reference solution"):
        reference_script(suite, suite.cases[0])


def test_each_kind_of_mutation_is_caught_in_many_tasks_and_an_unwanted_write_in_all():
    suite = bundled_part(personas=slice(1))
    caught = defaultdict(set)
    for case in suite.cases:
        reference = reference_script(suite, case)
        for mutation in mutations(suite, case, reference):
            assert mutation.script != reference, (case.id, mutation.description)
            if case.id not in caught[mutation.kind]:
                verdict = check_episode(suite, case, script_episode(suite, case, mutation.script, setting="all"))
                caught[mutation.kind] |= {case.id} if min(verdict.scores.values()) < 1 else set()
    tasks = {kind: len(cases) for kind, cases in caught.items()}
    assert tasks["unwanted write"] == tasks["dropped call"] == 50
    assert tasks["dropped fact"] >= 45 and tasks["wrong value"] >= 35 and tasks["swapped order"] >= 5
