"""Score one model as FC, ReAct and E-ReAct on the same cases.

python examples/swap_graphs.py [MODEL]      local (the default) needs no key, and takes some minutes on a CPU
"""

import sys

from etapp_langgraph import build_graph, evaluate, load_model

model = load_model(sys.argv[1] if len(sys.argv) > 1 else "local")

for method in ("fc", "react", "e-react"):
    run = evaluate(build_graph(method, model), limit=3)
    means = {dimension: score["mean"] for dimension, score in run.summary["checks"].items()}
    print(f"{method:8} {means}  {run.path / 'report.html'}")
