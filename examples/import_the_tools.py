"""Use the sandbox's tools on their own, then in your own agent.

python examples/import_the_tools.py [MODEL]      for example openai:gpt-4o-mini, or local
"""

import sys

from langchain.agents import create_agent

from etapp_langgraph import get_tools, load_model, load_suite

suite = load_suite()
sandbox = suite.sandbox(suite.personas[0].name, now="2024-09-06 07:00:00")
tools = {tool.name: tool for tool in get_tools(sandbox, names=["add_alarm", "view_today_alarms"])}

print(tools["add_alarm"].invoke({"alarm_time": "2024-09-06 18:30", "message": "Water the plants"}))
print(tools["view_today_alarms"].invoke({}))
print(tools["add_alarm"].invoke({"alarm_time": "banana", "message": "This one is refused"}))

if len(sys.argv) > 1:
    agent = create_agent(load_model(sys.argv[1]), list(tools.values()), system_prompt=f"It is {sandbox.now}.")
    state = agent.invoke({"messages": [{"role": "user", "content": "Which alarms do I have today?"}]})
    print(state["messages"][-1].text)

for change in sandbox.changes():
    print(change.kind, change.table, change.row)
