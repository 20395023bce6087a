"""Token totals and costs. A count that a server did not report is unknown, never zero."""

import math
from collections.abc import Iterable

from etapp_langgraph.results.run_index import RunIndex, Spend
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.run import Price


def usage_block(run_index: RunIndex) -> JsonDict:
    prices = run_index.manifest.prices
    agent = usage_totals([entry.spend for entry in run_index.entries], prices.get("agent"))
    verdicts = [[scoring.spend for scoring in entry.scorings.values()] for entry in run_index.entries]
    judge = usage_totals([_added(spends) for spends in verdicts if spends], prices.get("judge"))
    roles = {"agent": agent, "judge": judge}
    if spoken := [entry.user_spend for entry in run_index.entries if entry.user_spend.requests]:
        roles["user"] = usage_totals(spoken, prices.get("judge"))
    costs = [role["cost"] for role in roles.values() if role["requests"] > role["cached_requests"]]
    return {**roles, "cost": math.fsum(costs) if prices and None not in costs else None}


def usage_totals(spends: list[Spend], price: Price | None) -> JsonDict:
    total = _added(spends)
    counted = [spend for spend in spends if spend.input_tokens is not None and spend.output_tokens is not None]
    known = _added(counted)
    return total._asdict() | {
        "episodes_without_counts": len(spends) - len(counted),
        # Over the episodes with counts.
        "input_tokens_per_episode": (known.input_tokens or 0) / len(counted) if counted else None,
        "output_tokens_per_episode": (known.output_tokens or 0) / len(counted) if counted else None,
        "cost": _cost(spends, price),
    }


def _cost(spends: list[Spend], price: Price | None) -> float | None:
    paid = _added(spend for spend in spends if not spend.requests or spend.requests > spend.cached_requests)
    if price is None or paid.input_tokens is None or paid.output_tokens is None:
        return None
    read, written = paid.input_tokens - paid.cached_input_tokens, paid.output_tokens - paid.cached_output_tokens
    return price.cost(read, written, paid.provider_cached_input_tokens)


def _added(spends: Iterable[Spend]) -> Spend:
    columns = zip(Spend._make(0 for _ in Spend._fields), *spends, strict=True)
    return Spend._make(None if None in column else sum(column) for column in columns)
