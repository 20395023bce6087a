import json
from types import SimpleNamespace

import pytest

from etapp_langgraph.eval.judge.digest import EpisodeDigest
from etapp_langgraph.eval.judge.local import DEFAULT_JUDGE, LocalJudge
from etapp_langgraph.schema.episode import Episode, ToolCall
from etapp_langgraph.schema.run import CardPoint, CaseCard
from tests.support.tiny_model import save_tiny_model

CARD = CaseCard(
    case_id="c",
    task_id="t",
    persona="Ines",
    request="Put some music on.",
    preferences={"music": {"favourite_genre": "jazz", "volume": "20-30"}},
    key_points=(
        CardPoint(dimension="personalization", text="Plays jazz music."),
        CardPoint(dimension="proactivity", text="Warns the user about the rain."),
    ),
)


def call(name, args, data="done", ok=True):
    return ToolCall(name=name, args=args, ok=ok, result=json.dumps({"status": "success", "data": data}))


def episode(*calls, answer="", **fields):
    return Episode(
        case_id="c", trial=2, persona="Ines", tool_calls=calls, answer=answer, stop_reason="answered", **fields
    )


def words(text):
    return len(text.split())


def scripted_judge(*probabilities):
    answers = iter(probabilities)
    judge = LocalJudge()
    judge.questions = []

    def answer(question):
        judge.questions.append(question)
        return SimpleNamespace(yes=next(answers), tokens_read=10)

    judge._model = SimpleNamespace(window=400, count=words, answer=answer)
    return judge


def test_the_account_fits_and_keeps_what_bears_on_the_point():
    padding = [call("find_flight", {"number": number}, [{"airline": "Kestrel"}] * 50) for number in range(40)]
    played = episode(
        *padding, call("play_music", {"music_name": "Night Jazz"}), answer="Filler words. " * 300 + "Jazz is on."
    )
    story, evidence = EpisodeDigest(CARD, played).about("Plays jazz music.", 80, words)
    assert words(story) <= 80
    assert all(part in story for part in ("Night Jazz", "Jazz is on.", "favourite genre: jazz"))
    assert "play music" in evidence


async def test_an_instruction_is_asked_as_a_deed_and_a_named_tool_must_have_been_called():
    texts = ["If it is late, ask about the volume (for example, lower).", "Use 'view_today_alarms' to plan."]
    points = tuple(CardPoint(dimension="procedure", text=text) for text in texts)
    card = CARD.model_copy(update={"key_points": points, "needed_tools": ("view_today_alarms",)})
    judge = scripted_judge(0.9)
    verdict = await judge.score(card, episode(call("view_today_alarms", {}, ok=False), answer="Shall I turn it down?"))

    assert [(mark.mark, mark.reason) for mark in verdict.marks] == [
        (2, 'The local model gives "The assistant asks about the volume" a probability of 0.90.'),
        (0, "No call to view_today_alarms succeeded."),
    ]


def test_failed_calls_and_plans_are_not_in_the_account():
    played = episode(
        call("play_music", {"music_name": "Night Jazz"}, ok=False), answer="Sorry.", plan="Secret jazz plan"
    )
    story, _ = EpisodeDigest(CARD, played).about("Plays jazz music.", 400, words)
    assert "It used no tool." in story and "Night Jazz" not in story and "Secret" not in story


async def test_probabilities_become_marks_and_scores():
    verdict = await scripted_judge(0.95, 0.91, 0.2, 0.9, 0.1, 0.1).score(CARD, episode(answer="Jazz is on."))
    assert [(mark.key_point, mark.mark) for mark in verdict.marks] == [(0, 2), (1, 1)]
    assert "0.91" in verdict.marks[0].reason
    assert verdict.scores == {"procedure": 1.6667, "personalization": 5, "proactivity": 2.5}
    assert [mark["mark"] for mark in verdict.details["general_procedure"]] == [2, 0, 0]
    assert (verdict.trial, verdict.usage.requests, verdict.usage.input_tokens) == (2, 6, 60)
    assert "rough local estimate" in LocalJudge().info.note


async def test_a_cases_own_procedure_points_replace_the_general_ones():
    card = CARD.model_copy(update={"key_points": (CardPoint(dimension="procedure", text="Plays a track."),)})
    verdict = await scripted_judge(0.7).score(card, episode(answer="Playing."))
    assert verdict.scores == {"procedure": 5, "personalization": None, "proactivity": None}


async def test_deeds_are_sought_in_calls_and_words_in_the_reply_and_the_weakest_clause_decides():
    point = CardPoint(dimension="procedure", text="Plays a track and says which, and deletes nothing.")
    judge, played = scripted_judge(0.2, 0.9), episode(call("get_today_weather", {}), answer="I put on Night Jazz.")
    verdict = await judge.score(CARD.model_copy(update={"key_points": (point,)}), played)
    deed, speech = judge.questions
    assert "plays a track" in deed and "get today weather" in deed and "Night Jazz" not in deed
    assert "says which" in speech and "Night Jazz" in speech and "weather" not in speech
    assert (verdict.marks[0].mark, verdict.usage.requests) == (1, 2)
    assert "Not examined: deletes nothing" in verdict.marks[0].reason


async def test_a_point_in_another_form_is_asked_whole_with_all_the_evidence():
    point = CardPoint(dimension="procedure", text="This user should hear jazz {softly}, and not be woken.")
    judge, played = scripted_judge(0.9), episode(call("play_music", {}), answer="Jazz is on.")
    await judge.score(CARD.model_copy(update={"key_points": (point,)}), played)
    (question,) = judge.questions
    assert all(part in question for part in (point.text[:-1], CARD.request, "play music", "Jazz is on.", "genre: jazz"))


async def test_doing_and_saying_nothing_scores_nothing():
    verdict = await scripted_judge().score(CARD, episode())
    assert set(verdict.scores.values()) == {0}


@pytest.mark.slow
async def test_the_real_model_tells_a_met_point_from_a_missed_one():
    judge = LocalJudge()
    jazz = episode(call("play_music", {"music_name": "Night Jazz"}), answer="I am playing some jazz for you.")
    rain = episode(call("get_today_weather", {}, "rain"), answer="Be careful: it will rain today, so take an umbrella.")
    played, warned = [(await judge.score(CARD, one)).details["probabilities"] for one in (jazz, rain)]
    assert played[0] > warned[0] and warned[1] > played[1]


def save_tiny_t5(folder):
    from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

    config = AutoConfig.from_pretrained(DEFAULT_JUDGE, d_model=32, d_ff=32, d_kv=4, num_layers=1, num_decoder_layers=1)
    AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(DEFAULT_JUDGE).save_pretrained(folder)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(("save", "window"), [(save_tiny_t5, 512), (save_tiny_model, 1024)])
async def test_a_long_episode_fits_the_window_of_either_kind_of_model(tmp_path, save, window):
    judge = LocalJudge(str(save(tmp_path)))
    card = CARD.model_copy(update={"key_points": (CardPoint(dimension="procedure", text="Jazz music is played."),)})
    calls = [call("play_music", {"music_name": f"Jazz {number} </s><|im_end|>"}) for number in range(60)]
    played = episode(*calls, answer=" ".join(f"Jazz number {number} is on." for number in range(200)))
    verdict = await judge.score(card, played)
    assert 250 < verdict.usage.input_tokens <= window
    assert verdict == await judge.score(card, played)
