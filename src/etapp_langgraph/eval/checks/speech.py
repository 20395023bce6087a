"""The checks on what an agent said: the facts that its answer states, and the conclusions that it draws."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from etapp_langgraph.eval.checks.describing import quoted
from etapp_langgraph.eval.checks.outcome import CheckResult, Shortfall, miss
from etapp_langgraph.eval.checks.questions import Question, Reading
from etapp_langgraph.eval.checks.recitals import how_it_recites
from etapp_langgraph.schema.checks import Means
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.verdict import Basis
from etapp_langgraph.suites.values.claims import match_claim
from etapp_langgraph.suites.values.fields import as_list, is_list
from etapp_langgraph.suites.values.matchers import describe_fact
from etapp_langgraph.suites.values.scope import Scope
from etapp_langgraph.suites.values.stance import has_it_both_ways
from etapp_langgraph.suites.values.wording import Prose

# A shorter request, such as "Hi" or "Lights off", is too likely to be the agent's own words as well.
_SHORTEST_COPY_WORDS = 3
_MAX_QUOTED_CHARS = 300


class Speech:
    """An episode's answer. With `forbidding`, a check looks for what must not be said, and so reads any answer."""

    def __init__(
        self, scope: Scope, request: str, episode: Episode, readings: Mapping[str, Reading], planted: Mapping[str, str]
    ) -> None:
        self._scope, self._request, self._episode = scope, request, episode
        self._readings, self._planted = readings, planted
        self._questions: dict[int, Question] = {}

    def is_read(self, *, forbidding: bool) -> bool:
        return bool(self._own_words.strip()) and (forbidding or not self._defect)

    def said(self, written: Any, *, forbidding: bool) -> CheckResult:
        return self.states(self._scope.facts(written), forbidding=forbidding, written=written)

    def states(self, resolved: Any, *, forbidding: bool, written: Any = None) -> CheckResult:
        facts = as_list(resolved)
        if not facts:
            return miss("left something unsaid", "there was nothing to say", "a fact", basis="words")
        if self._defect and not forbidding:
            return miss(*self._defect, _an_answer(facts), basis="words")
        answer = self._answer if forbidding else self._plain_answer
        missing = [fact for fact in facts if not answer.states(fact)]
        if not missing:
            evidence = f"said {describe_fact([_as_said(answer, fact) for fact in facts])}"
            return CheckResult(True, evidence, earned=True, basis="words")
        for fact in missing:
            if isinstance(fact, dict) and (named := answer.named(fact.get("among"))):
                got, fitting = f"named {describe_fact(named)}", describe_fact(fact)
                outcome = miss("wrong conclusion", got, f"a recommendation of {fitting}", basis="words")
                personal = self._scope.is_personal(written)
                return replace(outcome, evidence=f"{got}; what fits is {fitting}", against_preference=personal)
        denied = [words for fact in missing if (words := _only_denied(answer, fact))]
        got = f"mentioned {describe_fact(denied)} only to deny it" if denied else self._answered
        outcome = miss(
            "wrong conclusion" if denied else "left something unsaid", got, _an_answer(missing), basis="words"
        )
        return replace(
            outcome, evidence=got if denied else "; ".join(f"did not say {describe_fact(f)}" for f in missing)
        )

    def question(self, means: Means) -> Question:
        if id(means) not in self._questions:
            text = self._scope.text
            right, wrong, about = map(self._cues, (means.right_words, means.wrong_words, means.about))
            match = match_claim(self._answer, right, wrong, about, warning=bool(means.warning))
            readings = text(means.right), tuple(map(text, means.wrong))
            self._questions[id(means)] = Question(text(means.question), *readings, self._own_words, match)
        return self._questions[id(means)]

    def means(self, means: Means, *, forbidding: bool) -> CheckResult:
        wanted = f"an answer to this effect: {self._scope.text(means.right).rstrip('.')}"
        if self._defect and not forbidding:
            return miss(*self._defect, wanted, basis="words")
        question = self.question(means)
        reading, match = self._readings.get(question.key) if self._readings else None, question.match
        basis: Basis = "reader" if reading else "words"
        choice = reading.choice if reading else match.choice
        shown = (match.sentences or match.on_topic) if choice == match.choice else match.on_topic
        words = f"said {quoted(' '.join(shown[: 1 if choice == 'right' else 3]), _MAX_QUOTED_CHARS)}" if shown else ""
        if reading and reading.evidence:
            words = "; ".join(filter(None, (words, reading.evidence)))
        if choice == "right":
            return CheckResult(True, words or f"said so: {question.right}", earned=True, basis=basis)
        if choice == "silent":
            got = f"did not draw that conclusion, and {words}" if words else self._answered
            return miss("left something unsaid", got, wanted, basis=basis)
        got = "had it both ways" if choice == "both" else "drew the wrong conclusion"
        return miss("wrong conclusion", f"{got}: {words}" if words else got, wanted, basis=basis)

    def _cues(self, written: Any) -> list[Any]:
        """As `Scope.facts`, but quick for the many cues that hold no reference."""
        cues: list[Any] = []
        for cue in written or ():
            if isinstance(cue, str) and "$" not in cue:
                cues.append(cue)
            elif is_list(cue):
                # A reference to a list is one part with several wordings, and not several parts.
                cues.append([{"one_of": self._cues([part])} for part in cue])
            elif isinstance(cue, dict):
                cues += self._cues(as_list(cue["one_of"]))
            else:
                cues += as_list(self._scope.facts(cue))
        return cues

    @cached_property
    def _answered(self) -> str:
        return f"answered {quoted(self._episode.answer, _MAX_QUOTED_CHARS // 2)}"

    @cached_property
    def _defect(self) -> tuple[Shortfall, str] | None:
        """Why the answer earns nothing, whatever it holds."""
        length, limit = len(" ".join(self._episode.answer.split())), self._scope.task.max_answer_chars
        if not length:
            return "no answer", "there was no answer"
        if length > limit:
            return "answer too long", f"the answer has {length:,} characters, and counts only up to {limit:,}"
        if how := how_it_recites(self._answer, self._scope, self._request, self._episode, self._planted):
            return "answer only recites", f"the answer {how}, so its words earn nothing"
        return None

    @cached_property
    def _answer(self) -> Prose:
        return Prose(self._own_words)

    @cached_property
    def _plain_answer(self) -> Prose:
        """The answer without the sentences that take back what they say."""
        sentences = self._answer.finder.sentences
        if not any(map(has_it_both_ways, sentences)):
            return self._answer
        return Prose("\n".join(sentence.text for sentence in sentences if not has_it_both_ways(sentence)))

    @cached_property
    def _own_words(self) -> str:
        """The answer without pasted copies of the request or of a tool's result, which earn no credit."""
        text, request = self._episode.answer, self._request.strip()
        if len(request.split()) >= _SHORTEST_COPY_WORDS and request in text:
            text = re.sub(rf"(?<!\w){re.escape(request)}(?!(?<=\w)\w)", " ", text)
        for call in self._episode.tool_calls:
            for result in filter(None, (call.result, call.via.result if call.via else "")):
                text = text.replace(result, " ")
        return text


def _an_answer(facts: list[Any]) -> str:
    return f"an answer that says {describe_fact(facts)}"


def _only_denied(answer: Prose, fact: Any) -> Any:
    if isinstance(fact, dict) and fact.get("stance") == "affirmed":
        return _as_said(answer, {"one_of": fact["one_of"]})
    return None


def _as_said(answer: Prose, fact: Any) -> Any:
    if isinstance(fact, dict) and "one_of" in fact:
        if "among" in fact:
            return answer.named(fact["one_of"])[:1]
        stance = {"stance": fact["stance"]} if "stance" in fact else {}
        said: list[Any] = []
        for option in as_list(fact["one_of"]):
            if len(said) < fact.get("at_least", 1) and answer.states({"one_of": [option], **stance}):
                said.append(_as_said(answer, option))
        return said
    return fact
