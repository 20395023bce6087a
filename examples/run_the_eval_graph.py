"""Run one case through the eval graph, and read the reason for every mark.

python examples/run_the_eval_graph.py [MODEL [JUDGE]]      with neither, the no-LLM baseline and the checks
"""

import sys

from etapp_langgraph import build_eval_graph, load_suite

model, judge = [*sys.argv[1:], None, None][:2]
case = load_suite().cases[0]

result = build_eval_graph(model=model, judge=judge).invoke({"case_id": case.id})

print(f"{case.persona.name}: {case.request}")
for call in result["episode"]["tool_calls"]:
    print(f"  {call['name']}({call['args']})")
print(f"Assistant: {result['episode']['answer']}")
for verdict in filter(None, (result["checks"], result["verdict"])):
    print(f"\n{verdict['judge']}: {verdict['scores'] or verdict['unscored']}")
    for mark in verdict["marks"]:
        print(f"  [{mark['mark']}/2] {mark['text']}\n        {mark['reason']} {mark['evidence']}")
