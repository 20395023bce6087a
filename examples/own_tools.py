"""An agent with tools of its own. Two get stand-ins, and the harmless one really runs.

python examples/own_tools.py      ETAPP_MODEL names the model; the default, local, needs no key
"""

import os
from datetime import date

from langchain.agents import create_agent

from etapp_langgraph import AgentAdapter, evaluate, load_model, stand_in


def remind(at: str, text: str) -> str:
    """Send a push notification at a time, written YYYY-MM-DD HH:MM."""
    raise RuntimeError("This would reach a real phone.")


async def charge_card(dollars: float) -> str:
    """Charge the user's card."""
    raise RuntimeError("This would move real money.")


def weekday(day: date) -> str:
    """The day of the week of a date."""
    return f"{day:%A}"


stand_ins = [
    stand_in(
        remind,
        to="add_alarm",
        args=lambda a: {"alarm_time": a["at"], "message": a["text"]},
        result=lambda data: f"Reminder {data['alarm']['id']} is set.",
    ),
    stand_in(charge_card, returns="Charged."),
]
graph = create_agent(load_model(os.environ.get("ETAPP_MODEL", "local")), [*stand_ins, weekday], name="own-tools")
agent = AgentAdapter(graph, safe_tools=[weekday])

if __name__ == "__main__":
    run = evaluate(agent, tasks="two-nudges", limit=2)
    for episode in run.episodes():
        for call in episode.tool_calls:
            print(call.via and (call.via.name, call.via.args), "->", call.name, call.args)
    print(run.path / "report.html")
