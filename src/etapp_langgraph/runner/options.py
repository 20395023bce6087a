"""How a run is carried out. Only `trials` affects its results."""

import logging
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from etapp_langgraph.errors import EtappError, require_at_least, require_count
from etapp_langgraph.schema.run import Price


class RunWarning(UserWarning):
    """Something about a run that its user should hear at once."""


@dataclass(frozen=True, kw_only=True)
class RequestPolicy:
    """How model requests are sent.

    Attributes:
        retries: Further tries after a passing fault, such as a 429, a 5xx or a reset.
        timeout: Seconds to wait for one reply.
        per_minute: The most requests to start in a minute.
        cache: A folder for replies, or True for the user's cache folder. A repeated run then makes no request.
    """

    retries: int = 6
    timeout: float = 120.0
    per_minute: float | None = None
    cache: bool | str | Path = False

    def __post_init__(self) -> None:
        require_count("retries", self.retries, 0)
        require_at_least("The request timeout", self.timeout, 0.01)
        require_at_least("Requests per minute", self.per_minute, 0.01)


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What a run may spend, over all its resumptions. At a cap it stops, and resumes under a higher one.

    Attributes:
        max_tokens: A cap on the agent's and the judges' tokens together.
        max_cost: A cap on money, which needs `price`.
        price: Money for a million input tokens and for a million output tokens.
        judge_price: The same for the judges, where it differs.
    """

    max_tokens: int | None = None
    max_cost: float | None = None
    price: tuple[float, float] | None = None
    judge_price: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        require_at_least("The token cap", self.max_tokens, 1)
        require_at_least("The money cap", self.max_cost, 0)
        for amount in (*(self.price or ()), *(self.judge_price or ())):
            require_at_least("A price", amount, 0)
        if self.max_cost is not None and not self.prices:
            raise EtappError("A money cap needs prices: give --price IN,OUT (money for a million tokens).")

    @property
    def prices(self) -> dict[str, Price]:
        pairs = {"agent": self.price, "judge": self.judge_price or self.price}
        return {role: Price(input=pair[0], output=pair[1]) for role, pair in pairs.items() if pair}


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    errors: int


def _warn(message: str) -> None:
    warnings.warn(message, RunWarning, stacklevel=2)


def _warn_of_resuming(folder: Path, episodes: int) -> None:
    # Not every change to an agent in memory can be seen.
    logging.getLogger("etapp_langgraph").warning(
        "Resuming %s: %d finished episodes are kept. If the agent has changed, use another `out`.", folder, episodes
    )


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    out: Path | None = None
    trials: int = 1
    concurrency: int = 16
    requests: RequestPolicy = RequestPolicy()
    budget: Budget = Budget()
    same_agent: bool = False
    """Resume although the agent has changed."""
    on_progress: Callable[[Progress], None] = lambda progress: None
    on_warning: Callable[[str], None] = _warn
    on_resume: Callable[[Path, int], None] = _warn_of_resuming

    def __post_init__(self) -> None:
        require_count("trials", self.trials, 1)
        require_count("concurrency", self.concurrency, 1)

    @classmethod
    def of(
        cls, *, requests: RequestPolicy | None, budget: Budget | None, out: str | Path | None = None, **others: Any
    ) -> Self:
        """From a public function's arguments, where None stands for the default."""
        folder = None if out is None else Path(out)
        return cls(out=folder, requests=requests or RequestPolicy(), budget=budget or Budget(), **others)
