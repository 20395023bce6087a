"""Episodes as environments for reinforcement learning, in the form that TRL's `GRPOTrainer` takes."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from etapp_langgraph.agents.adapter import AgentInput
from etapp_langgraph.agents.answers import as_answer
from etapp_langgraph.agents.choosing import AgentChoice, choose_agent
from etapp_langgraph.agents.remote.turns import turns_by_reply
from etapp_langgraph.errors import EtappError, MissingExtraError, require_one_of
from etapp_langgraph.eval.benchmark import EtappBenchmark
from etapp_langgraph.eval.cases import Selection
from etapp_langgraph.graphs import METHODS, Limits
from etapp_langgraph.schema.base import JsonDict, PreferenceMode, Setting
from etapp_langgraph.schema.episode import Episode, ToolCall
from etapp_langgraph.suites import as_suite
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.tools.context import EpisodeContext
from etapp_langgraph.training.reward import check_reward, check_weights
from etapp_langgraph.training.tool_methods import tool_method

_RESERVED = ("reset", "get_reward")


class Rollout:
    """One episode at a time. TRL takes every other public method for a tool, and subclasses add those."""

    def __init__(self, benchmark: EtappBenchmark, weights: Mapping[str, float] | None) -> None:
        self._benchmark, self._weights = benchmark, weights
        self._started: tuple[str, EpisodeContext] | None = None

    def reset(self, case_id: str | None = None, **row: Any) -> str | None:
        """Start the case in a fresh sandbox. Returns the memory and the request, unless the row has a `prompt`."""
        if case_id is None:
            raise EtappError("reset needs a case_id. Train on the dataset from trainer_arguments(), which has one.")
        case = self._benchmark.suite.case(case_id)
        context = self._benchmark.context(case)
        if lacking := [name for name in context.offered if not hasattr(self, name)]:
            raise EtappError(f"This environment has no {lacking[0]}. Use the factory for the task {case.task.id}.")
        context.sandbox.max_calls = self._benchmark.agent.limits.max_calls
        self._started = (case.id, context)
        return None if "prompt" in row else AgentInput(case.request, context.memory_prompt, {}).prompt

    def get_reward(self, answer: str = "") -> float | None:
        """`check_reward` of the calls so far and this answer. TRL passes none, so `answer_reward` adds that part."""
        return self._reward(answer, self._episode()[1].calls)

    def _episode(self) -> tuple[str, EpisodeContext]:
        if self._started is None:
            raise EtappError("No episode has started. Call reset(case_id=...) first.")
        return self._started

    def _call(self, name: str, args: JsonDict) -> str:
        return self._episode()[1].call(name, args).result

    def _reward(self, answer: str, calls: Sequence[ToolCall]) -> float | None:
        case_id, context = self._episode()
        sandbox = context.sandbox
        episode = Episode(
            case_id=case_id,
            persona=sandbox.persona.name,
            memory=context.memory_prompt,
            offered_tools=sandbox.offered,
            tool_calls=tuple(calls),
            changes=tuple(sandbox.changes()),
            answer="" if sandbox.over_limit else answer,
            stop_reason="call_limit" if sandbox.over_limit else "answered" if answer.strip() else "no_answer",
            error=sandbox.fault,
        )
        return check_reward(episode, suite=self._benchmark.suite, weights=self._weights)

    def _reward_with(self, completion: Sequence[JsonDict]) -> float | None:
        """The completion shows the answer, and which calls were made together."""
        calls, last = turns_by_reply(self._episode()[1].calls, 0, _as_messages(completion)), completion[-1]
        answered = last["role"] == "assistant" and not last.get("tool_calls")
        return self._reward(as_answer(last.get("content")) if answered else "", calls)


class TrainingEnvironment:
    """A suite's cases as prompts, environments and rewards for TRL's `GRPOTrainer`.

    Args:
        suite: A suite of single requests, or what `load_suite` takes. The default is the bundled one.
        split: The splits to train on. None takes every case, and so leaves none held out.
        split_seed: With `tasks`, `personas`, `limit` and `seed`, it chooses cases as in `evaluate`.
        setting: "given" offers each task's own tools, and "all" offers all of them.
        preferences: Which preferences the prompt shows.
        limits: Its `max_calls` and `max_result_chars` apply. The trainer limits the turns.
        weights: As in `check_reward`.

    Attributes:
        rows: For each case, its `prompt`, its `case_id`, and the name of its `environment`.
        factories: By that name, a function that makes an environment with `reset`, `get_reward` and the tools.
    """

    def __init__(
        self,
        suite: Suite | str | Path | None = None,
        *,
        split: Sequence[str] | str | None = "train",
        split_seed: int = 0,
        tasks: Sequence[str] | str | None = None,
        personas: Sequence[str] | str | None = None,
        limit: int | None = None,
        seed: int = 0,
        setting: Setting = "given",
        preferences: PreferenceMode = "needed",
        limits: Limits | None = None,
        weights: Mapping[str, float] | None = None,
    ) -> None:
        # The trainer fixes a rollout's tools at its start, so none could be unlocked later.
        require_one_of("setting", setting, ("given", "all"))
        check_weights(weights)
        loaded = as_suite(suite)
        chosen = Selection(tasks=tasks, personas=personas, limit=limit, seed=seed, splits=split, split_seed=split_seed)
        if not (cases := chosen.cases(loaded)):
            raise EtappError(f"No case matches this choice of tasks and personas in the split {split!r}.")
        if scenario := next((case.task.id for case in cases if case.task.conversations), None):
            raise EtappError(f"The trainer plays one request in a rollout, and the task {scenario} is a scenario.")
        # The agent never runs. It only carries the settings.
        agent = choose_agent(AgentChoice(agent="idle", setting=setting, preferences=preferences, limits=limits), loaded)
        benchmark = EtappBenchmark(loaded, agent)
        self.rows: list[JsonDict] = []
        self.factories: dict[str, Any] = {}
        for case in cases:
            context, name = benchmark.context(case), case.task.id if setting == "given" else "all"
            if name not in self.factories:
                self.factories[name] = partial(_rollout_class(name, context), benchmark, weights)
            system = {"role": "system", "content": METHODS["fc"].system_prompt(context)}
            prompt = [system, {"role": "user", "content": case.request}]
            self.rows.append({"prompt": prompt, "case_id": case.id, "environment": name})

    def trainer_arguments(self) -> JsonDict:
        """`train_dataset`, `environment_factory` and `reward_funcs`. The rewards add up to `check_reward`."""
        try:
            from datasets import Dataset
        except ImportError as error:
            raise MissingExtraError("Training", "finetune") from error
        dataset = Dataset.from_list(self.rows)
        return {"train_dataset": dataset, "environment_factory": self.factories, "reward_funcs": [self.answer_reward]}

    @staticmethod
    def answer_reward(
        completions: Sequence[Sequence[JsonDict]], environments: Sequence[Rollout], **others: Any
    ) -> list[float | None]:
        """What each completion adds to its environment's own reward, which cannot see the model's answer."""
        pairs = [
            (one._reward_with(said), one.get_reward()) for said, one in zip(completions, environments, strict=True)
        ]
        return [None if whole is None else whole - (own or 0.0) for whole, own in pairs]


def _rollout_class(name: str, context: EpisodeContext) -> type[Rollout]:
    if taken := [tool for tool in context.offered if tool in _RESERVED or tool.startswith("_")]:
        raise EtappError(f"TRL would not take a method named {taken[0]} for a tool. Rename that tool.")
    methods = {tool: tool_method(context.sandbox.apis[tool], Rollout._call) for tool in context.offered}
    return type(name, (Rollout,), methods)


def _as_messages(completion: Sequence[JsonDict]) -> list[BaseMessage]:
    """TRL's calls and results have no ids, so each result is given to the reply before it."""
    messages: list[BaseMessage] = []
    reply = AIMessage("")
    for position, message in enumerate(completion):
        if message["role"] == "tool":
            reply.tool_calls.append({"name": str(message.get("name")), "args": {}, "id": str(position)})
            messages.append(ToolMessage(str(message["content"]), tool_call_id=str(position)))
        else:
            messages.append(reply := AIMessage(""))
    return messages
