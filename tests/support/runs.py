"""Run folders made straight from the schema, with scores that a test chooses."""

import json
import random

from etapp_langgraph.results.summary import write_summary
from etapp_langgraph.runs.jsonl import encode
from etapp_langgraph.runs.run import load_run
from etapp_langgraph.schema.base import DIMENSIONS
from etapp_langgraph.schema.episode import Episode, ToolCall
from etapp_langgraph.schema.run import CardPoint, CaseCard, JudgeInfo, Manifest, SuiteInfo
from etapp_langgraph.schema.verdict import Mark, Verdict

CRASH, ERROR, UNSCORED, UNPLAYED = "crash", "error", "unscored", "unplayed"


def noisy(seed, skill=0.5):
    """An agent whose chance of passing depends on the task."""

    def score(task, persona, trial):
        chance = skill + random.Random(task).uniform(-0.3, 0.3)
        luck = random.Random(f"{seed} {task} {persona} {trial}")
        return tuple(float(luck.random() < chance) for _ in DIMENSIONS)

    return score


def make_run(
    folder,
    checks=1.0,
    *,
    judges=None,
    tasks=10,
    personas=2,
    trials=1,
    dimensions=DIMENSIONS,
    episode=None,
    verdict=None,
    card=None,
    shuffle=None,
    fingerprint="f00d",
    **manifest,
):
    """Write a run and its summary.

    `checks`, and each value of `judges`, is a score, a tuple of scores by dimension, CRASH, ERROR, UNSCORED or
    UNPLAYED, or a function from (task, persona, trial) to one of those. `episode`, `verdict` and `card` override
    fields, and may be such functions too.
    """
    scorers = {"checks": checks, **(judges or {})}
    cards, episodes, verdicts = [], [], []
    for task in range(tasks):
        for persona in range(personas):
            cards.append(_card(task, persona, dimensions, _at(card, (task, persona, 0)) or {}))
            for trial in range(trials):
                place = (task, persona, trial)
                key = {"case_id": cards[-1].case_id, "trial": trial}
                outcome = _at(checks, place)
                if outcome == UNPLAYED:
                    continue
                crash = {"error": "KeyError: 'city'", "fault": "agent"} if outcome == CRASH else {}
                failed = outcome in (CRASH, ERROR)
                episodes.append(_episode(key, cards[-1], failed, crash | (_at(episode, place) or {})))
                for name, scores in () if failed else scorers.items():
                    verdicts.append(_verdict(key, cards[-1], name, _at(scores, place), _at(verdict, place) or {}))
    if shuffle is not None:
        random.Random(shuffle).shuffle(episodes)
        random.Random(shuffle + 1).shuffle(verdicts)
    folder.mkdir(parents=True, exist_ok=True)
    described = Manifest(
        dimensions=dimensions,
        suite=SuiteInfo(name="made-up", version="1", fingerprint=fingerprint),
        cases=len(cards),
        trials=trials,
        judges=tuple(JudgeInfo(name=name) for name in judges or ()),
        **{"settings": {"agent": "scripted", "setting": "given"}, **manifest},
    )
    (folder / "run.json").write_bytes(encode(described))
    for name, records in (("cases", cards), ("episodes", episodes), ("verdicts", verdicts)):
        (folder / f"{name}.jsonl").write_bytes(b"".join(map(encode, records)))
    run = load_run(folder)
    write_summary(run)
    return run


def _at(value, place):
    return value(*place) if callable(value) else value


def _card(task, persona, dimensions, fields):
    defaults = {
        "case_id": f"task-{task}/user-{persona}",
        "task_id": f"task-{task}",
        "persona": f"User {persona}",
        "request": f"Request {task}",
        "needed_tools": ("play_music", "get_weather"),
        "key_points": [CardPoint(dimension=d, text=f"Minds {d} in task {task}", checked=True) for d in dimensions],
        "groups": {"tool category": ("music", "weather") if task % 2 else ("music",)},
    }
    return CaseCard(**defaults | fields)


def _episode(key, card, failed, fields):
    call = ToolCall(name="play_music", args={"volume": 30}, ok=True, result=json.dumps({"data": "Playing"}))
    defaults = {"persona": card.persona, "tool_calls": [call], "answer": f"Answer to {card.case_id}."}
    defaults |= {"stop_reason": "error", "error": "the server is down"} if failed else {"stop_reason": "answered"}
    return Episode(**key, **defaults | fields)


def _verdict(key, card, scorer, scores, fields):
    if scores == UNSCORED:
        return Verdict(**key, judge=scorer, unscored="no valid verdict")
    scores = scores if isinstance(scores, tuple) else (scores,) * len(card.key_points)
    top = 1 if scorer == "checks" else 5
    marks = [
        Mark(key_point=n, dimension=point.dimension, text=point.text, mark=2 * (score == top), reason=f"Reason {n}")
        for n, (point, score) in enumerate(zip(card.key_points, scores, strict=True))
        if score is not None
    ]
    by_dimension = {point.dimension: score for point, score in zip(card.key_points, scores, strict=True)}
    return Verdict(**key, judge=scorer, **{"marks": marks, "scores": by_dimension} | fields)
