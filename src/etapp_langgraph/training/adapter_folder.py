"""The output folder of fine-tuning: its lock, its record and its checkpoints."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from etapp_langgraph.errors import EtappError, FileError
from etapp_langgraph.eval.leaks import CHECKPOINT_PREFIX, TRAINING_RECORD, TrainingRecord, read_training_record
from etapp_langgraph.runs.jsonl import replace_file

_LOCK = ".lock"


def require_adapter_or_empty(out: Path) -> None:
    if out.is_file():
        raise FileError(out, "this is a file. An adapter is a folder.")
    if out.is_dir() and {path.name for path in out.iterdir()} - {_LOCK} and not (out / TRAINING_RECORD).is_file():
        raise FileError(out, "this folder holds something other than an adapter in training. Use another --out.")


@contextmanager
def holding(out: Path) -> Iterator[None]:
    """Hold the folder's lock, which the operating system frees if the process is killed."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        with FileLock(out / _LOCK, timeout=0):
            yield
    except Timeout:
        raise FileError(out, "another process is training into this folder.") from None
    except OSError as error:
        raise FileError(out, f"cannot write here ({error.strerror or error}).") from error


def resumed_record(out: Path, wanted: TrainingRecord) -> TrainingRecord:
    """The record with which training continues. Steps trained with different settings are never mixed."""
    saved = read_training_record(out)
    if saved is None or (saved.losses is None and last_checkpoint(out) is None):
        write_record(out, wanted)
        return wanted
    before, now = saved.settings, wanted.settings
    if changed := [f"{name} was {before.get(name)}, now {now[name]}" for name in now if before.get(name) != now[name]]:
        raise EtappError(
            f"{out} holds an adapter with other settings: {'; '.join(changed)}. "
            "Use another --out, or the same settings to resume."
        )
    return saved


def write_record(out: Path, record: TrainingRecord) -> None:
    replace_file(out / TRAINING_RECORD, [record.model_dump_json(indent=2).encode() + b"\n"])


def last_checkpoint(out: Path) -> Path | None:
    """The latest complete checkpoint. The trainer writes its state last, so one without that file is incomplete."""
    steps = {}
    for folder in out.glob(f"{CHECKPOINT_PREFIX}*"):
        try:
            steps[json.loads((folder / "trainer_state.json").read_bytes())["global_step"]] = folder
        except (OSError, ValueError, KeyError):
            continue
    return steps[max(steps)] if steps else None


def remove_checkpoints(out: Path) -> None:
    for folder in out.glob(f"{CHECKPOINT_PREFIX}*"):
        shutil.rmtree(folder)
