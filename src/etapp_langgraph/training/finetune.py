"""Training a LoRA adapter on exported conversations."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from etapp_langgraph.errors import EtappError, FileError, MissingExtraError
from etapp_langgraph.eval.leaks import TrainingRecord
from etapp_langgraph.models.local.chat import DEFAULT_MODEL
from etapp_langgraph.models.local.source import ModelSource, find_source
from etapp_langgraph.results.tables import counted
from etapp_langgraph.training import adapter_folder
from etapp_langgraph.training.dataset import Encoded, encode, fingerprint, read_conversations
from etapp_langgraph.training.finetune_options import FinetuneOptions, Recipe


def finetune(data: Sequence[Path], out: Path, recipe: Recipe, options: FinetuneOptions) -> TrainingRecord:
    """Train into `out`, from its last checkpoint if it has one."""
    if not all(map(find_spec, ("datasets", "peft", "trl"))):
        raise MissingExtraError("Fine-tuning", "finetune")
    adapter_folder.require_adapter_or_empty(out)
    conversations = [conversation for source in dict.fromkeys(data) for conversation in read_conversations(source)]
    base = _base_model(options.model)

    import transformers

    from etapp_langgraph.models.local import weights

    device, tokenizer = weights.pick_device(options.device), weights.load_tokenizer(base)
    window = _window(weights.fetch(transformers.AutoConfig, base.base), tokenizer)
    examples = _that_fit([part for whole in conversations for part in encode(tokenizer, whole)], window, options)
    wanted = TrainingRecord(
        settings={"model": base.base, "model_files": base.fingerprint, "data": fingerprint(examples), **asdict(recipe)},
        cases=tuple(sorted({case for example in examples for case in example.source.cases})),
        untraced_examples=sum(not example.source.cases for example in examples),
    )
    with adapter_folder.holding(out):
        record = adapter_folder.resumed_record(out, wanted)
        if record.losses is not None:
            options.on_note(f"{out} is already trained on this data, with these settings.")
            return record
        options.on_note(f"Training {base.name} on {device.type}: {_size(examples)}.")
        if checkpoint := adapter_folder.last_checkpoint(out):
            options.on_note(f"Resuming from {checkpoint}.")

        from etapp_langgraph.training.trainer import train

        model = weights.load_chat_weights(base, weights.pick_dtype(device)).to(device)
        losses = train(model, tokenizer, examples, out, recipe, options, checkpoint)
        record = record.model_copy(update={"losses": tuple(losses)})
        adapter_folder.write_record(out, record)
        adapter_folder.remove_checkpoints(out)
    return record


def _base_model(spec: str) -> ModelSource:
    name = DEFAULT_MODEL if spec == "local" else spec.removeprefix("local:")
    if ":" in name and not Path(name).exists():
        raise EtappError(
            f"Only a local model can be trained here, not {spec!r}. For OpenAI, export with --format openai."
        )
    source = find_source(name)
    if source.adapter:
        raise EtappError(f"{name} is an adapter. Give its base model, {source.base}, and all the data at once.")
    return source


def _window(config: Any, tokenizer: Any) -> int:
    return int(getattr(config.get_text_config(), "max_position_embeddings", None) or tokenizer.model_max_length)


def _that_fit(examples: list[Encoded], window: int, options: FinetuneOptions) -> list[Encoded]:
    """The examples that fit the length limit.

    None is truncated, since it would lose its answer or the memory that explains the answer.
    """
    if options.max_length and options.max_length > window:
        raise EtappError(f"--max-length {options.max_length:,} is more than the model's window of {window:,} tokens.")
    most = options.max_length or window
    long = [example for example in examples if len(example.input_ids) > most]
    if long and (not options.skip_long or len(long) == len(examples)):
        longest = max(long, key=lambda example: len(example.input_ids))
        fixes = ["raise --max-length" if most < window else "choose a model with a longer window"]
        fixes += ["add --skip-long to leave them out"] if len(long) < len(examples) else []
        cause = (
            f"this example has {len(longest.input_ids):,} tokens, and {len(long):,} of {len(examples):,} are over the "
            f"limit of {most:,}. None is ever cut: {', or '.join(fixes)}."
        )
        raise FileError(longest.source.path, cause, longest.source.line)
    for example in long:
        source = example.source
        options.on_note(
            f"Left out {source.path}, line {source.line}: {len(example.input_ids):,} tokens is over {most:,}."
        )
    return [example for example in examples if len(example.input_ids) <= most]


def _size(examples: Sequence[Encoded]) -> str:
    lengths = [len(example.input_ids) for example in examples]
    taught = sum(example.taught_tokens for example in examples)
    return (
        f"{counted(len(examples), 'example')}, {sum(lengths):,} tokens (the longest has {max(lengths):,}), "
        f"with loss on the {taught:,} that the assistant writes"
    )
