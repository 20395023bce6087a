import inspect
import json

import pytest

from etapp_langgraph import EtappError, Limits, TrainingEnvironment, check_reward, load_suite, sandbox_tool
from etapp_langgraph.agents.scripts import reference_script, script_episode
from etapp_langgraph.sandbox import BUILTIN_APIS
from etapp_langgraph.suites.splits import assign_splits
from tests.support import checks
from tests.support.scenarios import scenario_suite
from tests.support.tiny_model import save_tiny_model

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
MUSIC = checks.task(
    "{request: Play some jazz., tools: [play_music, get_music_list_in_favorites]}",
    "{called: play_music}",
    "{before: [get_music_list_in_favorites, play_music]}",
    "{said: Naima}",
)
PLAY = {"music_name": "Naima", "volume_level": 30}


def music(**options):
    return TrainingEnvironment(checks.suite_of(MUSIC, personas=(checks.ADA,)), split=None, **options)


def started(environment, row=None):
    row = row or environment.rows[0]
    rollout = environment.factories[row["environment"]]()
    assert rollout.reset(**row) is None
    return rollout


def rewarded(environment, row, turns, answer):
    """Plays as the trainer does, and adds up its two rewards."""
    rollout, completion = started(environment, row), []
    for calls in turns:
        completion.append({"role": "assistant", "content": "", "tool_calls": calls})
        for name, args in calls:
            result = getattr(rollout, name)(**args)
            completion.append({"role": "tool", "name": name, "content": result})
    completion.append({"role": "assistant", "content": answer})
    return rollout.get_reward() + environment.answer_reward(completions=[completion], environments=[rollout])[0]


def test_rollouts_earn_what_the_same_episodes_earn_in_an_evaluation():
    suite, environment = load_suite(), TrainingEnvironment(split=None, personas="Jun Takeda")
    for row in environment.rows:
        case = suite.case(row["case_id"])
        whole = reference_script(suite, case)
        for script in (whole, whole.model_copy(update={"turns": whole.turns[:1], "answer": "Done."})):
            turns = [[(call.tool, call.args) for call in turn.calls] for turn in script.turns]
            expected = check_reward(script_episode(suite, case, script))
            assert rewarded(environment, row, turns, script.answer) == pytest.approx(expected)
        assert not any(point.text in json.dumps(row) for point in case.task.key_points)


def test_the_answer_and_the_order_of_calls_count():
    environment, look, play = music(), ("get_music_list_in_favorites", {}), ("play_music", PLAY)
    rewards = [
        rewarded(environment, None, turns, answer)
        for turns, answer in [
            ([[look], [play]], "Naima."),
            ([[look, play]], "Naima."),
            ([[look], [play]], ""),
            ([], ""),
        ]
    ]
    assert rewards == pytest.approx([1, 2 / 3, 2 / 3, 0])


def test_reset_starts_a_fresh_world_and_the_sandbox_words_the_errors():
    environment = music(limits=Limits(max_calls=2))
    rollout = started(environment)
    assert json.loads(rollout.play_music(self=1, volume_level="loud"))["status"] == "error"
    rollout.play_music(**PLAY)
    assert (rollout.get_reward(), rollout.get_reward("Naima.")) == pytest.approx((1 / 3, 2 / 3))
    assert "limit of 2" in rollout.play_music(**PLAY)
    assert rollout.reset(case_id=environment.rows[0]["case_id"]).endswith("Play some jazz.")
    assert rollout.get_reward() == 0


def test_a_fault_in_a_tool_is_no_reward_at_all():
    @sandbox_tool()
    def play_music() -> None:
        """Break."""
        raise RuntimeError

    suite = checks.suite_of(MUSIC, personas=(checks.ADA,))
    environment = TrainingEnvironment(
        checks.replace(suite, apis={**BUILTIN_APIS, "play_music": play_music}), split=None
    )
    rollout = started(environment)
    rollout.play_music()
    assert [rollout.get_reward(), *environment.answer_reward([[{"role": "assistant"}]], [rollout])] == [None, None]


def test_the_trainer_sees_each_tool_with_its_own_schema():
    from transformers.utils import get_json_schema

    rollout = started(TrainingEnvironment(setting="all", limit=1))
    public = [name for name, _ in inspect.getmembers(type(rollout), inspect.isfunction) if not name.startswith("_")]
    assert set(public) == {"reset", "get_reward", *BUILTIN_APIS}
    for name, api in BUILTIN_APIS.items():
        seen = get_json_schema(getattr(rollout, name))["function"]
        assert (seen["name"], seen["description"]) == (name, api.description)
        assert seen["parameters"].get("required", []) == api.parameters.get("required", [])
        for argument, schema in api.parameters["properties"].items():
            derived = seen["parameters"]["properties"][argument]
            assert (derived["type"], derived.get("enum")) == (schema["type"], schema.get("enum"))
            assert derived["description"].startswith(schema.get("description", ""))


def test_held_out_cases_stay_out_by_default():
    split_of = assign_splits(load_suite(), 0)
    assert {split_of[row["case_id"]] for row in TrainingEnvironment(limit=30).rows} == {"train"}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: TrainingEnvironment(setting="retrieval"), "one of given, all"),
        (lambda: TrainingEnvironment(scenario_suite(), split=None), "is a scenario"),
        (lambda: TrainingEnvironment(weights={"charm": 1}), "dimension"),
        (lambda: music().factories["t"]().get_reward(), "reset"),
        (lambda: music().factories["t"]().reset(prompt=[]), "case_id"),
    ],
)
def test_refusals(make, cause):
    with pytest.raises(EtappError, match=cause):
        make()


CALL = f"<tool_call>\n{json.dumps({'name': 'play_music', 'arguments': PLAY})}\n</tool_call>"


def jazz():
    task = checks.task("{request: Play some jazz., tools: [play_music]}", "{called: play_music}", "{said: Naima}")
    return TrainingEnvironment(checks.suite_of(task, personas=(checks.ADA,)), split=None, preferences="none")


def one_step(environment, model, tokenizer, folder, rollouts, length):
    """Trains for one step, and returns each rollout's reward."""
    from peft import LoraConfig
    from trl import GRPOConfig, GRPOTrainer
    from trl.chat_template_utils import qwen2_5_chat_template

    rewards = []

    def watch(completions, environments, **others):
        for said, rollout in zip(completions, environments, strict=True):
            rewards.append(rollout.get_reward("" if said[-1].get("tool_calls") else said[-1]["content"]))
        return [0.0] * len(completions)

    # Neither model's own template shows tools. This one has the same special tokens.
    tokenizer.chat_template = qwen2_5_chat_template
    arguments = environment.trainer_arguments()
    arguments["reward_funcs"].append(watch)
    sizes = {"num_generations": rollouts, "per_device_train_batch_size": rollouts, "max_completion_length": length}
    plain = {"report_to": "none", "save_strategy": "no", "use_cpu": True, "bf16": False}
    config = GRPOConfig(folder, max_steps=1, max_tool_calling_iterations=1, logging_steps=1, **sizes, **plain)
    lora = LoraConfig(r=4, target_modules=["q_proj", "v_proj"])
    trainer = GRPOTrainer(model, args=config, processing_class=tokenizer, peft_config=lora, **arguments)
    trainer.train()
    assert trainer.state.log_history[0]["reward"] == pytest.approx(sum(rewards) / rollouts)
    assert any(weight.abs().sum() > 0 for name, weight in trainer.model.named_parameters() if "lora_B" in name), rewards
    return rewards


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:You are using")
def test_the_trainer_runs_the_tools_and_sums_the_rewards_of_scripted_rollouts(tmp_path, monkeypatch):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    save_tiny_model(tmp_path)
    model, tokenizer = AutoModelForCausalLM.from_pretrained(tmp_path), AutoTokenizer.from_pretrained(tmp_path)
    tokenizer.pad_token, replies = "<|im_start|>", [[CALL, CALL, "Naima.", "No."], ["Naima is on.", "Done."]]

    def generate(self, input_ids, **options):
        said = tokenizer([f"{text}<|im_end|>" for text in replies.pop(0)], padding=True, padding_side="right")
        return torch.cat([input_ids, torch.tensor(said["input_ids"])], dim=1)

    monkeypatch.setattr(type(model), "generate", generate)
    assert one_step(jazz(), model, tokenizer, tmp_path / "out", 4, 600) == [1, 0.5, 0.5, 0]


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.filterwarnings("ignore:You are using")
def test_a_real_grpo_step_on_the_smallest_model(tmp_path):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    # This model was not trained to call tools, so its prompt gets an example that it can copy.
    environment = jazz()
    system, request = environment.rows[0]["prompt"]
    environment.rows[0]["prompt"] = [system, *[request, {"role": "assistant", "content": CALL}] * 2, request]
    model = AutoModelForCausalLM.from_pretrained(SMALLEST, dtype=torch.float32)
    rewards = one_step(environment, model, AutoTokenizer.from_pretrained(SMALLEST), tmp_path, 8, 140)
    assert max(rewards) >= 0.5 and len(set(rewards)) > 1
