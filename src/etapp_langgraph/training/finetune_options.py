"""The settings of a fine-tuning run."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isfinite

from etapp_langgraph.errors import EtappError


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The settings that affect the trained weights, apart from the data and the base model."""

    epochs: float = 2.0
    max_steps: int | None = None
    batch_size: int = 4
    learning_rate: float = 5e-4
    rank: int = 16
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("epochs", "max_steps", "batch_size", "learning_rate", "rank"):
            value = getattr(self, name)
            if value is not None and not (isfinite(value) and value > 0):
                raise EtappError(f"--{name.replace('_', '-')} must be above 0, not {value}.")


@dataclass(frozen=True, kw_only=True)
class FinetuneOptions:
    model: str = "local"
    max_length: int | None = None
    skip_long: bool = False
    device: str = "auto"
    low_memory: bool = False
    save_every: int = 10
    on_note: Callable[[str], None] = lambda note: None
    on_step: Callable[[int, int, float], None] = lambda step, steps, loss: None
