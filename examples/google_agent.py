"""An agent on LangChain's Google Calendar and Gmail toolkits. It is scored on the tasks that those two apps cover.

pip install "langchain-google-community[gmail]"
python examples/google_agent.py      ETAPP_MODEL names the model; the default, local, needs no key
"""

import os

from googleapiclient.discovery import build  # type: ignore[import-untyped]
from googleapiclient.http import HttpMockSequence  # type: ignore[import-untyped]
from langchain.agents import create_agent
from langchain_google_community import CalendarToolkit, GmailToolkit  # type: ignore[import-untyped]

from etapp_langgraph import StandInMiddleware, evaluate, google_stand_ins, load_model

# No tool's body runs, so the clients need no credentials. These have no connection at all.
calendar = CalendarToolkit(api_resource=build("calendar", "v3", http=HttpMockSequence([])))
gmail = GmailToolkit(api_resource=build("gmail", "v1", http=HttpMockSequence([])))
tools = [*calendar.get_tools(), *gmail.get_tools()]

agent = create_agent(
    load_model(os.environ.get("ETAPP_MODEL", "local")),
    tools,
    system_prompt="You manage the user's Google Calendar and Gmail.",
    middleware=[StandInMiddleware(google_stand_ins(tools))],
    name="google",
)

if __name__ == "__main__":
    run = evaluate(agent, limit=2)
    for task, lacking in run.manifest.left_out.items():
        print(f"{task} was left out. It needs {', '.join(lacking)}.")
    print(run.path / "report.html")
