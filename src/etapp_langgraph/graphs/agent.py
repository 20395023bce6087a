"""The graphs that a language model drives: FC, ReAct, E-ReAct and the proactive agent."""

from collections.abc import Sequence

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langgraph.store.base import BaseStore
from langgraph.types import Checkpointer

from etapp_langgraph import models
from etapp_langgraph.errors import EtappError
from etapp_langgraph.graphs.info import GraphInfo
from etapp_langgraph.graphs.limits import Limits
from etapp_langgraph.graphs.loop import AgentGraph
from etapp_langgraph.graphs.methods import find_method
from etapp_langgraph.graphs.model_loop import ModelLoop
from etapp_langgraph.graphs.proactive.loop import ProactiveLoop
from etapp_langgraph.sandbox import Sandbox
from etapp_langgraph.schema.base import PreferenceMode, Setting
from etapp_langgraph.tools.api_tool import named_tools
from etapp_langgraph.tools.context import known_tools
from etapp_langgraph.tools.retriever import ToolRetriever


def build_graph(
    method: str,
    model: BaseChatModel | str,
    *,
    setting: Setting = "given",
    preferences: PreferenceMode = "needed",
    sandbox: Sandbox | None = None,
    tools: Sequence[str] | None = None,
    limits: Limits | None = None,
    embeddings: Embeddings | str | None = None,
    checkpointer: Checkpointer = None,
    interrupt_before: Sequence[str] = (),
    store: BaseStore | None = None,
    irreversible: Sequence[str] | None = None,
) -> AgentGraph:
    """Build a personal assistant as a compiled LangGraph graph.

    It takes `{"messages": [...]}`, and returns `messages`, `answer`, `stop_reason`, `memory`, `system_prompt`,
    `plan` and `format_errors`.

    Args:
        method: "fc" (native function calling), "react" (text), "e-react" (writes key points, then ReAct) or
            "proactive" (native calls, with a memory that learns, approvals and a check of its answer).
        model: A chat model, or a spec such as "openai:gpt-4o-mini" or "local".
        setting: Which tools it starts with: those "given" by the task, "all", or only the two for "retrieval".
        preferences: Which of the user's preferences it sees: those "needed" for its tools, "all" or "none".
        sandbox: The world to act in outside an evaluation. Within one, it acts in each episode's own.
        tools: With `sandbox`, the names of the tools to offer in the given setting. The default is all of them.
        limits: Turns, calls and result size for one request.
        embeddings: For tool search: LangChain embeddings, or a sentence-transformers id or folder.
        checkpointer: Keeps the conversation, and the unlocked tools, from one request to the next.
        interrupt_before: Nodes to pause at. `["tools"]` lets a person approve each turn's calls.
        store: For "proactive": where it keeps what it learns about the `user_id` in `configurable`.
        irreversible: For "proactive": the tools that need the user's approval. The default goes by their names.

    Raises:
        EtappError: An option is not valid, or the model cannot be loaded.
    """
    is_proactive = find_method(method).proactive
    if not is_proactive and (store is not None or irreversible is not None):
        raise EtappError(f'store= and irreversible= apply to the method "proactive". {method!r} would ignore them.')
    final = None if irreversible is None else tuple(sorted(named_tools(irreversible)))
    if sandbox is not None:
        known_tools(final or (), sandbox.apis)
    chat_model = models.load_model(model)
    info = GraphInfo(
        method=method,
        setting=setting,
        preferences=preferences,
        limits=limits or Limits(),
        model=chat_model,
        retriever=ToolRetriever(embeddings=embeddings),
        irreversible=final,
    )
    loop = (ProactiveLoop if is_proactive else ModelLoop)(info, chat_model, sandbox, tools)
    return loop.compile(checkpointer, interrupt_before, store)
