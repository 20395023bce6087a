"""Scores the agent of ../google_agent.py where it is deployed. Its server has the stand-ins, and needs no torch.

cd examples/remote && ETAPP_MODEL=openai:NAME langgraph dev --no-browser --n-jobs-per-worker 16
python examples/remote/score_deployed.py http://127.0.0.1:2024
"""

import sys

from langgraph.pregel.remote import RemoteGraph

from etapp_langgraph import evaluate

if __name__ == "__main__":
    # Its tools cannot be seen from here, so `covers` says which tasks it can do.
    run = evaluate(RemoteGraph("google", url=sys.argv[1]), covers=["Calendar", "Email"], limit=20)
    print(run.path / "report.html")
