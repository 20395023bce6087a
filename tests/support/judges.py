"""Scripted judges, each with one known fault."""

import random
from statistics import fmean

from etapp_langgraph.eval.checks.examiner import Examiner
from etapp_langgraph.schema.base import DIMENSIONS
from etapp_langgraph.schema.run import JudgeInfo
from etapp_langgraph.schema.verdict import Mark, Verdict


class ScriptedJudge:
    """`fault(marks, episode)` edits the true marks, or gives None for no verdict. With no fault it is an oracle."""

    def __init__(self, suite, name="oracle", fault=lambda marks, episode: marks):
        self.info, self._suite, self._fault, self.seen = JudgeInfo(name=name), suite, fault, []

    async def score(self, card, episode):
        self.seen.append((card, episode))
        case = self._suite.case(card.case_id)
        examiner = Examiner(self._suite.scope(case), self._suite.apis, case.request, episode)
        truth = [2 * bool(point.check and examiner.run(point.check).passed) for point in case.task.key_points]
        given = self._fault(truth, episode)
        if given is None:
            return Verdict(case_id=episode.case_id, judge=self.info.name, unscored="It would not say.")
        marks = [
            Mark(key_point=n, dimension=point.dimension, text=point.text, mark=mark, reason="Scripted.")
            for n, (point, mark) in enumerate(zip(card.key_points, given, strict=True))
        ]
        by_dimension = {name: [mark.mark for mark in marks if mark.dimension == name] for name in DIMENSIONS}
        scores = {name: 2.5 * fmean(values) if values else None for name, values in by_dimension.items()}
        return Verdict(case_id=episode.case_id, judge=self.info.name, marks=marks, scores=scores)


def swayed_by(sign):
    return lambda marks, episode: [2] * len(marks) if sign(episode) else marks


def noise(rate):
    dice = random.Random(0)
    return lambda marks, episode: [2 - mark if dice.random() < rate else mark for mark in marks]
