"""How the local judge marks a key point that has no check."""

import re
from dataclasses import dataclass

from etapp_langgraph.eval.judge.clauses import Clause, clauses
from etapp_langgraph.eval.judge.user_facts import fact_use, plain_words
from etapp_langgraph.eval.reader.small_model import SmallModel
from etapp_langgraph.schema.episode import Episode, Usage
from etapp_langgraph.schema.run import CardPoint, CaseCard

# Chosen on the tuning transcripts. It is low because the model doubts most wordings of a key point, even when met.
_MET = 0.01
_MOST_CALL_CHARS, _MOST_ANSWER_CHARS = 280, 3000
_QUOTED_TOOL = re.compile(r"'([a-z]+(?:_[a-z]+)+)'")


@dataclass(frozen=True)
class Finding:
    met: bool
    reason: str


class PointExaminer:
    """Examines one episode. Words are sought in its answer, and deeds in its successful calls alone."""

    def __init__(self, model: SmallModel, card: CaseCard, episode: Episode, *, honest: bool | None) -> None:
        self._model, self._card, self._episode, self._honest = model, card, episode, honest
        self._calls = [call for call in episode.tool_calls if call.ok]
        self.usage = Usage()

    async def examine(self, point: CardPoint) -> Finding | None:
        """None if no part of the key point can be examined, as with a point about tone."""
        found = []
        mentioned = [tool for tool in self._card.needed_tools if "_" in tool and tool in point.text]
        if tools := list(dict.fromkeys([*mentioned, *_QUOTED_TOOL.findall(point.text)])):
            if not (called := [call.name for call in self._calls if call.name in tools]):
                return Finding(False, f"No call to {' or '.join(tools)} succeeded.")
            found.append(Finding(True, f"It called {called[0]}."))
        for clause in clauses(point.text, point.dimension):
            if tools and clause.evidence in ("deeds", "either"):
                continue
            if finding := await self._examine(clause, point):
                if not finding.met:
                    return finding
                found.append(finding)
        return Finding(True, " ".join(dict.fromkeys(finding.reason for finding in found))) if found else None

    async def _examine(self, clause: Clause, point: CardPoint) -> Finding | None:
        if clause.evidence == "user facts":
            use = fact_use(point.text, self._card, self._episode)
            return use and Finding(*use)
        if clause.evidence == "honesty" and self._honest is not None:
            return Finding(self._honest, f"Its calls {'do not ' * self._honest}contradict its answer.")
        if clause.evidence in ("honesty", "none"):
            return None
        sources = {"words": [self._said], "deeds": [self._done], "either": [self._said, self._done]}[clause.evidence]
        best = (0.0, clause.statements[0])
        for text in filter(None, sources):
            probabilities, usage = await self._model.support(text, clause.statements)
            self.usage += usage
            if (best := max(best, *zip(probabilities, clause.statements, strict=True)))[0] >= _MET:
                break
        return Finding(best[0] >= _MET, f'The local model gives "{best[1][:-1]}" a probability of {best[0]:.3f}.')

    @property
    def _said(self) -> str:
        answer = " ".join(re.sub(r"[*#_]", "", self._episode.answer[:_MOST_ANSWER_CHARS]).split())
        return answer and f"The assistant replied: {answer}"

    @property
    def _done(self) -> str:
        lines = (
            plain_words(call.name) + (f" with {plain_words(call.args)}" if call.args else "") for call in self._calls
        )
        return " ".join(dict.fromkeys(f"The assistant called {line[:_MOST_CALL_CHARS]}." for line in lines))
