"""The agent methods. A new one is a new entry in `METHODS`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from etapp_langgraph.errors import EtappError, did_you_mean
from etapp_langgraph.graphs import prompts
from etapp_langgraph.graphs.protocols import Native, React, ToolProtocol
from etapp_langgraph.tools.context import EpisodeContext


@dataclass(frozen=True)
class Method:
    protocol: ToolProtocol
    planning: str | None = None
    """Instructions for a plan, which the model writes before it acts and which only it sees."""
    role: str = prompts.ROLE
    proactive: bool = False
    """Whether it follows the proactive policy, and learns."""

    def system_prompt(self, context: EpisodeContext, instructions: Sequence[str] = ()) -> str:
        sections = [self.role, *instructions, prompts.RETRIEVAL if context.setting == "retrieval" else ""]
        sections += [*self.protocol.instructions(context.first_schemas), context.memory_prompt]
        return "\n".join(filter(None, sections))

    def planning_prompt(self, context: EpisodeContext) -> str:
        tools = prompts.describe_tools(context.first_schemas, parameters=False)
        return "\n".join(filter(None, [self.planning, tools, context.memory_prompt]))


METHODS: Mapping[str, Method] = MappingProxyType(
    {
        "fc": Method(Native()),
        "react": Method(React()),
        "e-react": Method(React(), planning=prompts.KEY_POINTS),
        "proactive": Method(Native(), proactive=True),
    }
)


def find_method(name: str) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        hint = did_you_mean(str(name), METHODS)
        raise EtappError(f"There is no method {name!r}; the methods are {', '.join(METHODS)}.{hint}")
    return METHODS[name]
