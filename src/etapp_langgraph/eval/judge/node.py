"""The key-point judge."""

import functools
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import Runnable, RunnableConfig

from etapp_langgraph.agents.monitor import usage_of
from etapp_langgraph.errors import EtappError, require_count
from etapp_langgraph.eval.judge.prompt import PROMPT_VERSION, judge_messages, reply_schema
from etapp_langgraph.eval.judge.reply import InvalidVerdict, read_grades
from etapp_langgraph.eval.judge.state import KeyPoints, card_points, read_state
from etapp_langgraph.event_loop import run_blocking
from etapp_langgraph.graphs.readers import spoken_text, was_cut_off
from etapp_langgraph.models import (
    ContextOverflow,
    ModelUnavailable,
    RequestRejected,
    aask,
    ask,
    forget,
    load_model,
    model_identity,
    preflight,
)
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Episode, Usage
from etapp_langgraph.schema.run import CaseCard, JudgeInfo
from etapp_langgraph.schema.verdict import Verdict

Ask = Callable[..., Awaitable[AIMessage]]

# If the transcript overflows the judge's window, tool results are shortened to each of these in turn.
_RESULT_CHARS = (None, 1500, 300)


class KeyPointJudge(Runnable[Any, JsonDict]):
    """A graph node that marks each key point 0, 1 or 2 with a reason, then scores the three dimensions from 0 to 5.

    It reads `messages` from the state, with `key_points`, `profile` and `preferences` (or `memory`) where present,
    and writes `verdict` as plain JSON. If the model gives no valid verdict, `verdict["scores"]` is None and
    `verdict["unscored"]` says why. It can also be passed to `evaluate` as the `judge`.

    Args:
        model: Any chat model, or a spec such as "openai:NAME".
        key_points: Used where the state has none: `{dimension: [text, ...]}`, or a task's `key_points`.
        use_key_points: False gives the paper's control judge, which scores without them.
        attempts: How many replies to ask for before leaving a case unscored.
        name: What its scores are listed under. The default is the model's name.
    """

    def __init__(
        self,
        model: BaseChatModel | str,
        *,
        key_points: KeyPoints | None = None,
        use_key_points: bool = True,
        attempts: int = 3,
        name: str | None = None,
    ) -> None:
        require_count("attempts", attempts, 1)
        card_points(key_points or ())
        if name in ("checks", "judge"):
            raise EtappError(f"The name {name!r} is taken by a column of the summary. Choose another for the judge.")
        self.model = load_model(model)
        self._key_points, self._use_key_points, self._attempts = key_points, use_key_points, attempts
        identity = model_identity(self.model)
        self.info = JudgeInfo(
            name=name or identity["name"] + ("" if use_key_points else " (no key points)"),
            settings={"model": identity, "key_points": use_key_points, "prompt": PROMPT_VERSION},
        )

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> JsonDict:
        async def ask_blocking(*args: Any, **options: Any) -> AIMessage:
            return ask(*args, config=config, **options)

        verdict = run_blocking(self._judge(*read_state(input, self._key_points), ask_blocking))
        return {"verdict": verdict.model_dump(mode="json")}

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> JsonDict:
        verdict = await self._judge(*read_state(input, self._key_points), functools.partial(aask, config=config))
        return {"verdict": verdict.model_dump(mode="json")}

    async def prepare(self) -> None:
        """Raise if the model plainly cannot answer."""
        await preflight(self.model)

    async def score(self, card: CaseCard, episode: Episode) -> Verdict:
        """Judge one saved episode."""
        config = RunnableConfig(run_name="etapp-judge", tags=["etapp", "judge"], metadata={"case_id": card.case_id})
        return await self._judge(card, episode, functools.partial(aask, config=config))

    async def _judge(self, card: CaseCard, episode: Episode, ask_model: Ask) -> Verdict:
        replies: list[AIMessage] = []
        outcome: Mapping[str, Any] = {"unscored": f"the episode broke off: {episode.error}"}
        for result_chars in _RESULT_CHARS if episode.error is None else ():
            try:
                outcome = await self._grade(card, episode, result_chars, ask_model, replies)
            except ContextOverflow as error:
                outcome = {"unscored": str(error)}
                continue
            except (ModelUnavailable, RequestRejected) as error:
                outcome = {"unscored": str(error)}
            break
        usage = sum(map(usage_of, replies), Usage())
        return Verdict(case_id=episode.case_id, trial=episode.trial, judge=self.info.name, usage=usage, **outcome)

    async def _grade(
        self, card: CaseCard, episode: Episode, result_chars: int | None, ask_model: Ask, replies: list[AIMessage]
    ) -> JsonDict:
        points = card.key_points if self._use_key_points else ()
        prompt = judge_messages(card, episode, points, max_result_chars=result_chars)
        arguments = (str(value) for call in episode.tool_calls for value in call.args.values())
        written = "\n".join([episode.answer, *(text for text in arguments if "{" in text)])
        retry: list[BaseMessage] = []
        for _ in range(self._attempts):
            reply = await ask_model(
                self.model, [*prompt, *retry], protocol="text", json_schema=reply_schema(len(points))
            )
            replies.append(reply)
            try:
                grades = read_grades(reply.text, points, agent_text=written)
            except InvalidVerdict as error:
                problem = "it was cut off at the token limit (max_tokens)" if was_cut_off(reply) else str(error)
                complaint = f"That reply cannot be used: {problem}. Send the whole JSON object again, and nothing else."
                retry = [AIMessage(spoken_text(reply) or "(empty)"), HumanMessage(complaint)]
            else:
                details = {"results_shortened_to": result_chars} if result_chars else {}
                return {"marks": grades.marks, "scores": grades.scores, "details": details}
        forget(*replies)
        return {
            "unscored": f"no valid verdict in {self._attempts} replies; of the last, {problem}",
            "details": {"last_reply": replies[-1].text[:2000]},
        }
