"""A `RemoteGraph`, made to behave like a graph in this process, so that the same code drives both."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeGuard

from langchain_core.exceptions import ContextOverflowError
from langchain_core.messages import AIMessage, convert_to_messages, messages_from_dict
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import merge_configs
from langgraph.errors import GraphRecursionError
from langgraph.pregel import Pregel
from langgraph.types import Interrupt
from pydantic_core import to_jsonable_python

from etapp_langgraph.agents.answers import messages_in
from etapp_langgraph.agents.monitor import current_monitor
from etapp_langgraph.agents.remote.failures import AgentServerError, setup_error
from etapp_langgraph.agents.remote.monitor import RemoteMonitor
from etapp_langgraph.errors import EtappError
from etapp_langgraph.event_loop import run_sync
from etapp_langgraph.models.reply_check import reply_fault
from etapp_langgraph.redaction import SECRET_NAME, public_url
from etapp_langgraph.schema.base import JsonDict

if TYPE_CHECKING:
    from langgraph.pregel.remote import RemoteGraph

_INTERRUPT = "__interrupt__"
_KEY_VARIABLES = ("LANGGRAPH_API_KEY", "LANGSMITH_API_KEY", "LANGCHAIN_API_KEY")
# A server passes on only the class name of its model's exception.
_PASSING_FAULTS = ("RateLimit", "Connect", "Timeout", "InternalServer", "Overloaded", "Unavailable", "APIError")


def is_remote_graph(graph: object) -> TypeGuard["RemoteGraph"]:
    # Whoever has one has imported its module, which the other runs need not load.
    module = sys.modules.get("langgraph.pregel.remote")
    return module is not None and isinstance(graph, module.RemoteGraph)


def holds_remote_graph(graph: object) -> bool:
    nodes = [node.bound for node in graph.nodes.values()] if isinstance(graph, Pregel) else []
    return any(is_remote_graph(node) or holds_remote_graph(node) for node in nodes)


class DeployedGraph(Runnable[Any, Any]):
    def __init__(self, remote: "RemoteGraph") -> None:
        self._remote, self.name, self.config = remote, remote.name, remote.config
        self.url = public_url(str(_http_client(remote).base_url))
        self.identity = (remote.assistant_id, self.url, (remote.config or {}).get("configurable"))
        self._answered = False

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        return run_sync(self.ainvoke(input, config, **kwargs))

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        """The final state. Its "__interrupt__" holds the interrupts if it paused, and is empty at a breakpoint."""
        from langgraph.pregel.remote import RemoteException

        if (context := kwargs.get("context")) is not None:
            # A server refuses a run with both, and makes the context from "configurable".
            config = merge_configs({"configurable": _as_dict(context)}, config)
        try:
            state = await self._run(input, config)
        except RemoteException as error:
            self._answered = True
            raise _own_error(error.args[0]) from None
        except Exception as error:
            key, route = f"Set {_KEY_VARIABLES[0]}, or pass api_key=.", "Check the graph's name and the URL."
            if fatal := setup_error(error, self.url, answered_before=self._answered, key=key, route=route):
                raise fatal from None
            raise
        # No callback sees the server's model, so a reply that its provider broke off shows only here.
        last = next(reversed(messages_in(state)), None)
        if isinstance(last, AIMessage) and (fault := reply_fault(last)):
            raise fault
        return state

    async def _run(self, request: Any, config: RunnableConfig | None) -> Any:
        # An episode that times out must not go on spending on the server.
        options: JsonDict = {"stream_mode": ["values", "updates"], "on_disconnect": "cancel"}
        remote, last = self._remote, _LastState()
        if remote.client is None:
            await asyncio.to_thread(lambda: last.read(remote.stream(request, config, **options)))
        else:
            parts: Any = remote.astream(request, config, **options)
            async with contextlib.aclosing(parts):
                async for part in parts:
                    self._answered = True
                    last.read([part])
        self._answered = True
        return last.state()


class _LastState:
    def __init__(self) -> None:
        self._values: Any = None
        self._interrupts: dict[str, Interrupt] | None = None

    def read(self, parts: Iterable[Any]) -> None:
        for mode, data, *_ in parts:
            if isinstance(data, dict) and _INTERRUPT in data:
                fresh = {one["id"]: Interrupt(one["value"], one["id"]) for one in data.pop(_INTERRUPT)}
                self._interrupts = (self._interrupts or {}) | fresh
                data = data or None
            if mode == "values" and data is not None:
                self._values = _with_messages(data)
                if isinstance(monitor := current_monitor.get(), RemoteMonitor):
                    monitor.saw_messages(messages_in(self._values))

    def state(self) -> Any:
        state = self._values
        if state is None and self._interrupts is None:
            raise AgentServerError("the server's stream ended without the graph's state", 502)
        return state if self._interrupts is None else {**(state or {}), _INTERRUPT: list(self._interrupts.values())}


def _with_messages(state: Any) -> Any:
    if isinstance(state, dict) and isinstance(state.get("messages"), list):
        with contextlib.suppress(ValueError, TypeError, NotImplementedError):
            return {**state, "messages": convert_to_messages(map(_with_own_fields, state["messages"]))}
    return state


def _with_own_fields(message: Any) -> Any:
    """Converting a dict drops some fields, such as the token counts."""
    if isinstance(message, dict) and message.get("type") in ("ai", "human", "system", "tool"):
        return messages_from_dict([{"type": message["type"], "data": message}])[0]
    return message


def _own_error(data: Any) -> Exception:
    fields = data if isinstance(data, Mapping) else {"message": data}
    kind = str(fields.get("error", "an error"))
    message = f"the agent raised {kind} on its server: {fields.get('message')}"
    if kind == GraphRecursionError.__name__:
        return GraphRecursionError(message)
    if "ContextOverflow" in kind:
        return ContextOverflowError(message)
    return ConnectionError(message) if any(sign in kind for sign in _PASSING_FAULTS) else AgentServerError(message)


def _as_dict(context: Any) -> JsonDict:
    fields = to_jsonable_python(context, fallback=str)
    if not isinstance(fields, dict):
        raise EtappError(f"A RemoteGraph's context is a dict, a dataclass or a model, not {type(context).__name__}.")
    return fields


def _http_client(remote: "RemoteGraph") -> Any:
    if (client := remote.client or remote.sync_client) is None:
        raise EtappError('The RemoteGraph has no server. Make it with RemoteGraph("NAME", url="http://...").')
    return client.http.client


def remote_graph_arguments(remote: "RemoteGraph") -> JsonDict | None:
    """What `rebuilt_remote_graph` needs, or None if the graph has a key that is not in the environment."""
    client = _http_client(remote)
    usual = ("accept", "accept-encoding", "connection", "user-agent")
    headers = {name: value for name, value in client.headers.items() if name not in usual}
    key = headers.pop("x-api-key", None)
    if (key and key != _key()) or client.auth or any(SECRET_NAME.search(name) or name == "cookie" for name in headers):
        return None
    kept = {name: getattr(remote, name) for name in ("assistant_id", "name", "config", "distributed_tracing")}
    return {**kept, "url": str(client.base_url), "headers": headers, "sends_key": bool(key)}


def rebuilt_remote_graph(assistant_id: str, sends_key: bool, **arguments: Any) -> "RemoteGraph":
    """The same graph in a worker's process, with the key from that process's environment."""
    from langgraph.pregel.remote import RemoteGraph

    return RemoteGraph(assistant_id, api_key=_key() if sends_key else None, **arguments)


def _key() -> str | None:
    return next((value.strip().strip("'\"") for name in _KEY_VARIABLES if (value := os.environ.get(name))), None)
