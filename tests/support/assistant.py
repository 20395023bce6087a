"""A scripted assistant and judge for the loopback server, and ways to run the real command against it."""

import json
import re
import subprocess
import sys

from tests.support.server import tool_call

ETAPP = [sys.executable, "-m", "etapp_langgraph"]


def etapp(*args, **options):
    return subprocess.run([*ETAPP, *map(str, args)], capture_output=True, text=True, check=False, **options)


def is_judging(request):
    return "<final_answer>" in request["messages"][-1]["content"] or "<tool_calls>" in request["messages"][0]["content"]


def verdict_for(prompt, *, mark=2, score=4):
    """A valid verdict on however many key points the prompt lists."""
    listed = re.search(r"Mark all (\d+) key points", prompt)
    points = [{"id": n + 1, "reason": "Scripted.", "mark": mark} for n in range(int(listed[1]) if listed else 0)]
    scores = dict.fromkeys(("procedure", "personalization", "proactivity"), score)
    return json.dumps({"key_points": points, "scores": scores})


def respond(request):
    """Sets an alarm, reads the alarms, then answers. Each reply depends on the request alone."""
    messages = request["messages"]
    if is_judging(request):
        prompt = messages[1]["content"]
        return verdict_for(prompt, mark=len(prompt) % 3, score=len(prompt) % 6)
    results = [message for message in messages if message["role"] == "tool"]
    if not results:
        return tool_call("add_alarm", {"alarm_time": "2024-09-12 06:00:00", "message": "Scripted alarm"})
    if len(results) == 1:
        return tool_call("view_today_alarms", id="call_2")
    return "The alarm is set."


def saved(folder, name):
    """A run's records without their timings, in a fixed order."""
    records = [json.loads(line) for line in (folder / f"{name}.jsonl").read_text().splitlines()]
    for record in records:
        record.pop("seconds", None)
    return sorted(records, key=lambda record: (record["case_id"], record["trial"], record.get("judge")))
