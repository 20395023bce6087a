"""Loads Hugging Face models and tokenizers, with one clear line when that fails."""

from logging import LogRecord
from typing import Any

import torch
import transformers
from transformers.utils import logging as hub_logging

from etapp_langgraph.errors import MissingExtraError, ModelSetupError
from etapp_langgraph.models.failures import describe_error
from etapp_langgraph.models.local.source import ModelSource


def fetch(kind: Any, name: str, **options: Any) -> Any:
    """`kind.from_pretrained(name)`, from disk if it is there, so that a machine with no network does not wait."""
    log = hub_logging.get_logger("transformers.modeling_utils")
    log.addFilter(_worth_showing)
    try:
        return _fetch(kind, name, options)
    finally:
        log.removeFilter(_worth_showing)


def _fetch(kind: Any, name: str, options: dict[str, Any]) -> Any:
    bars = hub_logging.is_progress_bar_enabled()
    hub_logging.disable_progress_bar()
    try:
        return with_vocabulary(kind.from_pretrained(name, local_files_only=True, trust_remote_code=False, **options))
    except Exception:  # Whatever was wrong with the copy on disk, the second try reports it.
        pass
    finally:
        if bars:
            hub_logging.enable_progress_bar()
    try:
        return with_vocabulary(kind.from_pretrained(name, trust_remote_code=False, **options))
    except Exception as error:
        cause = describe_error(error)[:200]
        raise ModelSetupError(
            f"Cannot load the model {name} ({cause}). Check the name, or fetch it on a machine with a network "
            f"(hf download {name} --local-dir DIR) and give local:DIR."
        ) from None


def with_vocabulary(loaded: Any) -> Any:
    """Refuse a tokenizer that knows no word, or a model with one. transformers makes one if its files are missing."""
    tokenizer = getattr(loaded, "tokenizer", loaded)
    if isinstance(tokenizer, transformers.PreTrainedTokenizerBase):
        tokens = tokenizer.encode("yes and no", add_special_tokens=False)
        if not str(tokenizer.decode(tokens, skip_special_tokens=True)).strip():
            raise FileNotFoundError("the files of its tokenizer are missing")
    return loaded


def pick_device(wanted: str = "auto") -> Any:
    found = torch.accelerator.current_accelerator(check_available=True)
    if wanted == "auto":
        return found or torch.device("cpu")
    try:
        return torch.empty(1, device=wanted).device
    except (RuntimeError, AssertionError, ImportError):
        raise ModelSetupError(
            f"There is no device {wanted!r} here. Use cpu{f' or {found}' if found else ''}."
        ) from None


def pick_dtype(device: Any, wanted: str = "auto") -> Any:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if wanted != "auto":
        return getattr(torch, wanted)
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if native else torch.float32


def _worth_showing(record: LogRecord) -> bool:
    # Flan-T5's config asks to tie weights that its checkpoint keeps apart. They are rightly left apart.
    return "we will NOT tie them" not in record.getMessage()


def load_tokenizer(source: ModelSource) -> Any:
    own = source.adapter is not None and (source.adapter / "tokenizer.json").is_file()
    tokenizer = fetch(transformers.AutoTokenizer, str(source.adapter) if own else source.base)
    if not tokenizer.chat_template:
        raise ModelSetupError(f"{source.name} has no chat template. Choose a chat or instruct model.")
    return tokenizer


def load_chat_weights(source: ModelSource, dtype: Any) -> Any:
    if source.adapter is None:
        return fetch(transformers.AutoModelForCausalLM, source.base, dtype=dtype).eval()
    try:
        from peft import PeftModel
    except ImportError:
        raise MissingExtraError("Running an adapter", "finetune") from None
    model = fetch(transformers.AutoModelForCausalLM, source.base, dtype=dtype)
    try:
        # PEFT keeps the adapter in float32, so each merged weight is rounded only once.
        return PeftModel.from_pretrained(model, str(source.adapter), local_files_only=True).merge_and_unload().eval()
    except Exception as error:
        detail = describe_error(error)[:200]
        raise ModelSetupError(f"Cannot apply the adapter in {source.name} to {source.base} ({detail}).") from None
