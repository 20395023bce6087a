"""Counting the tokens and money that a run spends, and stopping it at its caps."""

from collections.abc import Iterable

from etapp_langgraph.runner.options import Budget
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.episode import Usage


class Spending:
    """The tokens and money that one run has spent. `others` are the runs that share its budget."""

    def __init__(self, budget: Budget, others: Iterable["Spending"] = ()) -> None:
        self._budget, self._prices = budget, budget.prices
        self._tokens, self._money = 0, 0.0
        self._episodes = 0
        self._unknown = False
        self._others = list(others)

    @property
    def capped(self) -> bool:
        return self._budget.max_tokens is not None or self._budget.max_cost is not None

    def add_saved(self, run: Run) -> None:
        if self.capped:
            for episode in run.episodes():
                self.add("agent", episode.usage, failed=episode.error is not None)
                self.add("user", episode.user_usage)
            for verdict in run.verdicts():
                self.add("judge", verdict.usage)

    def add(self, role: str, usage: Usage, *, failed: bool = False) -> None:
        """Count an episode's usage (role "agent"), its simulated user's ("user") or a verdict's ("judge")."""
        if failed and not usage.requests:
            return
        self._episodes += role == "agent"
        if usage.input_tokens is None or usage.output_tokens is None:
            self._unknown = self._unknown or not usage.requests or usage.requests > usage.cached_requests
            return
        sent, received = (
            usage.input_tokens - usage.cached_input_tokens,
            usage.output_tokens - usage.cached_output_tokens,
        )
        self._tokens += sent + received
        if price := self._prices.get("judge" if role == "user" else role):
            self._money += price.cost(sent, received, usage.provider_cached_input_tokens)

    def stop_cause(self) -> str | None:
        """Why no more work may start."""
        runs = [self, *self._others]
        if self.capped and any(run._unknown for run in runs):
            return "a model reported no token counts, so the cap cannot be enforced"
        if self._share_spent() < 1:
            return None
        tokens, money = sum(run._tokens for run in runs), sum(run._money for run in runs)
        if self._budget.max_tokens is not None and tokens >= self._budget.max_tokens:
            return f"the token cap was reached ({tokens:,} of {self._budget.max_tokens:,})"
        return f"the money cap was reached ({money:.4g} of {self._budget.max_cost:g})"

    def has_room(self, running: int) -> bool:
        """Whether another episode may start under the caps, if the running ones cost the average so far."""
        if not running or not self.capped:
            return True
        return self._episodes > running and self._share_spent(1 + running / (self._episodes - running)) < 1

    def _share_spent(self, growth: float = 1.0) -> float:
        tokens = self._tokens * growth + sum(run._tokens for run in self._others)
        money = self._money * growth + sum(run._money for run in self._others)
        caps = ((tokens, self._budget.max_tokens), (money, self._budget.max_cost))
        return max((spent / cap if cap else float(spent > 0) for spent, cap in caps if cap is not None), default=0.0)
