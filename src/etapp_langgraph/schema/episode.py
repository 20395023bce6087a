"""The record of one episode: one attempt by an agent at one case."""

from typing import Literal

from etapp_langgraph.schema.base import Data, JsonDict
from etapp_langgraph.schema.dialogue import ConversationRecord

FORMAT_VERSION = 2

StopReason = Literal[
    "answered",
    "no_answer",
    "interrupted",
    "turn_limit",
    "call_limit",
    "format_errors",
    "context_overflow",
    "timeout",
    "error",
]
FaultSource = Literal["agent", "infrastructure"]
CallFailure = Literal["unknown_tool", "not_offered", "invalid_arguments", "refused", "limit"]


class Change(Data):
    """One row that a write touched. `row` is the row afterwards, or the one removed."""

    table: str
    kind: Literal["added", "updated", "removed"]
    row: JsonDict
    before: JsonDict | None = None


class OwnCall(Data):
    """A call to one of the agent's own tools, which a stand-in answered."""

    name: str
    args: JsonDict
    result: str


class ToolCall(Data):
    name: str
    args: JsonDict
    """The validated arguments, or the arguments as sent if validation failed."""
    ok: bool
    result: str
    """The JSON text that the agent received."""
    turn: int = 0
    """The model turn that made the call. Calls of one turn could not see each other's results."""
    failure: CallFailure | None = None
    changes: tuple[Change, ...] = ()
    via: OwnCall | None = None
    """The call to the agent's own tool that this one stood in for."""


class Usage(Data):
    """Counts of model requests and tokens. A token count is None (unknown) if any reply came without one."""

    requests: int = 0
    cached_requests: int = 0
    """Those of `requests` that the reply cache answered, which cost nothing."""
    input_tokens: int | None = 0
    output_tokens: int | None = 0
    cached_input_tokens: int = 0
    cached_output_tokens: int = 0
    """With `cached_input_tokens`, the part of the token counts that the reply cache answered."""
    provider_cached_input_tokens: int = 0
    """The paid input tokens that the provider read from its own prompt cache, which it may bill for less."""
    cut_off_replies: int = 0
    """The replies that ended because they reached the token limit."""

    def __add__(self, other: "Usage") -> "Usage":
        mine, theirs = self.__dict__, other.__dict__
        return Usage(
            **{name: None if None in (mine[name], theirs[name]) else mine[name] + theirs[name] for name in mine}
        )


class Episode(Data):
    format_version: int = FORMAT_VERSION
    case_id: str
    trial: int = 0
    persona: str
    memory: str = ""
    """The memory text that the agent was shown at the start."""
    offered_tools: tuple[str, ...] = ()
    """The tools that the agent could call by the end: in retrieval, those that it unlocked."""
    messages: tuple[JsonDict, ...] = ()
    """The conversation, in OpenAI's message format."""
    plan: str | None = None
    """E-ReAct's own key points, which no judge sees."""
    tool_calls: tuple[ToolCall, ...] = ()
    changes: tuple[Change, ...] = ()
    """The net changes to the world's tables. A row that was added and then removed does not appear."""
    format_errors: int = 0
    answer: str = ""
    stop_reason: StopReason
    error: str | None = None
    """Set when the episode broke off with an exception or a timeout. Such an episode is never scored."""
    fault: FaultSource | None = None
    """Whether `error` is the agent's own crash or timeout. Format 1 does not record it."""
    usage: Usage = Usage()
    seconds: float = 0.0
    conversations: tuple[ConversationRecord, ...] = ()
    """Empty if the case is a single request. Otherwise `messages` and `tool_calls` run through all of these."""
    seed: int = 0
    """The seed of the values that its task drew."""
    user_usage: Usage = Usage()
    """What a model that played the user spent."""
