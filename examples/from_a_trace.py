"""A regression test for a conversation that went wrong. In the made-up trace, the agent refunded two mugs for one.

etapp suite add --from-trace examples/traces/refund.json --suite regressions
pytest examples/from_a_trace.py      ETAPP_MODEL names the model; the default, local, needs no key
"""

import os
from typing import Any

from langchain.agents import create_agent

from etapp_langgraph import load_model, stand_in


def find_order(order: str) -> str:
    """Look up an order's items and total."""
    raise RuntimeError("This would reach the real shop.")


def refund(order: str, dollars: float) -> str:
    """Pay money back for an order."""
    raise RuntimeError("This would move real money.")


agent = create_agent(
    load_model(os.environ.get("ETAPP_MODEL", "local")),
    [stand_in(find_order), stand_in(refund)],
    system_prompt="You handle a shop's refunds. Refund only the items that are faulty.",
)


def test_past_mistakes_stay_mended(etapp: Any) -> None:
    etapp.assert_meets(agent, suite="regressions")
