"""Real training, on a model with random weights; and once on a real one."""

import json
from dataclasses import replace

import pytest

from etapp_langgraph import EtappError, Limits, RunWarning, evaluate, load_model
from etapp_langgraph.training.finetune import finetune
from etapp_langgraph.training.finetune_options import FinetuneOptions, Recipe
from tests.support.assistant import etapp
from tests.support.tiny_model import CHATML_WITH_TOOLS, save_tiny_model, tiny_tokenizer

pytestmark = pytest.mark.slow

# TRL finds the assistant's tokens by the template's generation marks.
BODY = CHATML_WITH_TOOLS[CHATML_WITH_TOOLS.index("{{ m.content }}") : CHATML_WITH_TOOLS.rindex("\n{% endfor %}")]
MARKED = CHATML_WITH_TOOLS.replace(
    BODY,
    "{% if m.role == 'assistant' %}{% generation %}BODY{% endgeneration %}{% else %}BODY{% endif %}".replace(
        "BODY", BODY
    ),
)
RECIPE = Recipe(max_steps=6, batch_size=2, learning_rate=0.01, rank=4)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return str(save_tiny_model(tmp_path_factory.mktemp("base"), window=8192))


@pytest.fixture
def chats(tmp_path):
    """Five short conversations, of which the fourth is the longest."""
    answers = ["One.", "Two.", "Three.", "Four. " * 20, "Five."]
    rows = [{"messages": [{"role": "user", "content": "Go"}, {"role": "assistant", "content": a}]} for a in answers]
    (tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return [tmp_path / "chats.jsonl"]


def test_a_few_real_steps_lower_the_loss_and_the_adapter_runs_in_a_graph(suite, exported, tmp_path):
    short = suite.task("early-appointment").id
    rows, _ = exported("reference", form="fc-reasoning")
    row = next(row for row in rows if row["case_id"].startswith(short))
    (tmp_path / "one.jsonl").write_text(json.dumps(row))
    recipe = Recipe(max_steps=3, batch_size=1, learning_rate=1e-3)
    options = FinetuneOptions(model="local:HuggingFaceTB/SmolLM2-135M-Instruct")

    record = finetune([tmp_path / "one.jsonl"], tmp_path / "adapter", recipe, options)
    with pytest.warns(RunWarning, match="trained on 1 of these 1 case"):
        run = evaluate(
            "fc",
            model=load_model(f"local:{tmp_path / 'adapter'}", max_tokens=160, max_string_chars=60),
            tasks=short,
            personas=suite.case(row["case_id"]).persona.name,
            limits=Limits(max_turns=1),
            out=tmp_path / "run",
        )

    assert record.losses[-1] < 0.95 * record.losses[0]
    (episode,) = run.episodes()
    assert episode.error is None and episode.tool_calls[0].name in suite.task(short).tools
    assert any("trained on" in note for note in run.manifest.notes)


def test_the_commands_lead_from_data_to_a_scored_adapter(base, chats, tmp_path):
    trained = etapp("finetune", *chats, "--model", f"local:{base}", "--out", tmp_path / "a", "--max-steps", 2)
    scored = etapp("eval", "--model", f"local:{tmp_path / 'a'}", "--split", "held-out", "--dry-run")

    assert trained.returncode == 0 and "Step 2/2: loss" in trained.stderr and "by step 2" in trained.stdout
    assert scored.returncode == 0 and "Warning: The adapter was trained on 5 examples from no known" in scored.stderr


def test_the_loss_is_trl_s_own_and_the_loaded_adapter_has_learnt(base, chats, tmp_path, monkeypatch):
    from trl import SFTTrainer

    from etapp_langgraph.training.trainer import ReplyTrainer

    options = FinetuneOptions(model=base)
    ours = finetune(chats, tmp_path / "ours", RECIPE, options).losses
    monkeypatch.setattr(ReplyTrainer, "compute_loss", SFTTrainer.compute_loss)

    assert finetune(chats, tmp_path / "theirs", RECIPE, options).losses == pytest.approx(ours, rel=0.02)
    replies = [load_model(f"local:{name}", max_tokens=20).invoke("Go").text for name in (base, tmp_path / "ours")]
    assert replies[0] != replies[1]


def test_a_resumed_training_ends_with_the_weights_of_an_unbroken_one(base, chats, tmp_path):
    def interrupt(step, steps, loss):
        if step == 5:
            raise KeyboardInterrupt

    out, steps = tmp_path / "broken", []
    whole = finetune(chats, tmp_path / "whole", RECIPE, FinetuneOptions(model=base))
    with pytest.raises(KeyboardInterrupt):
        finetune(chats, out, RECIPE, FinetuneOptions(model=base, save_every=2, on_step=interrupt))
    # As a crash during the last save would leave it.
    (out / "checkpoint-4" / "trainer_state.json").unlink()
    with pytest.raises(EtappError, match="rank was 4, now 8"):
        finetune(chats, out, replace(RECIPE, rank=8), FinetuneOptions(model=base))
    options = FinetuneOptions(model=base, on_step=lambda step, *_: steps.append(step))

    assert finetune(chats, out, RECIPE, options) == whole == finetune(chats, out, RECIPE, options)
    assert steps == [3, 4, 5, 6] and not list(out.glob("checkpoint-*"))
    assert len({(folder / "adapter_model.safetensors").read_bytes() for folder in (out, tmp_path / "whole")}) == 1


def test_a_long_example_is_refused_or_named_but_never_cut(base, chats, tmp_path):
    notes, out = [], tmp_path / "adapter"
    with pytest.raises(EtappError, match=r"line 4: this example has \d+ tokens, and 1 of 5 are over the limit of 60"):
        finetune(chats, out, RECIPE, FinetuneOptions(model=base, max_length=60))
    assert not out.exists()

    options = FinetuneOptions(model=base, max_length=60, skip_long=True, low_memory=True, on_note=notes.append)
    finetune(chats, out, RECIPE, options)
    assert "line 4" in notes[0] and "4 examples" in notes[1]


def test_bad_set_ups_are_refused(base, chats, tmp_path):
    with pytest.raises(EtappError, match="something other than an adapter"):
        finetune(chats, tmp_path, RECIPE, FinetuneOptions(model=base))
    with pytest.raises(EtappError, match="Only a local model"):
        finetune(chats, tmp_path / "a", RECIPE, FinetuneOptions(model="openai:gpt-4o-mini"))
    with pytest.raises(EtappError, match="more than the model's window"):
        finetune(chats, tmp_path / "a", RECIPE, FinetuneOptions(model=base, max_length=9000))
    with pytest.raises(EtappError, match="--learning-rate must be above 0"):
        Recipe(learning_rate=0)


@pytest.mark.parametrize(
    "options",
    [
        {"form": "fc"},
        {"form": "fc-reasoning", "setting": "retrieval"},
        {"form": "e-react"},
        {"form": "fc", "pairs": True},
        {"form": "react", "pairs": True},
    ],
    ids=str,
)
def test_trl_s_own_trainers_load_an_export_unchanged_and_train_on_it(suite, exported, base, tmp_path, options):
    import trl
    from datasets import load_dataset

    pairs = options.get("pairs")
    worse = [evaluate("idle", suite=suite, out=tmp_path / "run").path] if pairs else []
    rows, _ = exported("reference", *worse, limit=2, **options)
    dataset = load_dataset("json", data_files=str(tmp_path / "data/train.jsonl"), cache_dir=tmp_path / "cache")["train"]
    kind, config = (trl.DPOTrainer, trl.DPOConfig) if pairs else (trl.SFTTrainer, trl.SFTConfig)
    assert hasattr(kind, "_send_telemetry"), "TRL has renamed the method by which `ReplyTrainer` turns telemetry off."
    quiet = type("Quiet", (kind,), {"_send_telemetry": lambda self: None})
    settings = {"max_steps": 1, "per_device_train_batch_size": 1, "max_length": None, "use_cpu": True, "bf16": False}
    model = str(save_tiny_model(tmp_path / "model", CHATML_WITH_TOOLS, window=16384))
    tokenizer = tiny_tokenizer(MARKED)
    settings |= {} if pairs else {"assistant_only_loss": True}
    trainer = quiet(model, args=config(tmp_path / "out", **settings), train_dataset=dataset, processing_class=tokenizer)

    assert list(dataset) == rows
    assert len(trainer.train_dataset) == len(rows)
    first = trainer.train_dataset[0]
    text = tokenizer.decode(first["prompt_ids"] + first["chosen_ids"] if pairs else first["input_ids"])
    assert ('"parameters": {' in text and "<tool_call>" in text) == options["form"].startswith("fc")
    learnt = tokenizer.decode(first["chosen_ids"] if pairs else [label for label in first["labels"] if label >= 0])
    assert learnt and '"status"' not in learnt and "User profile" not in learnt
    assert trainer.train().training_loss > 0
