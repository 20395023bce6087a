"""Pickling a run's arguments for its workers, without any key."""

import functools
import io
import marshal
import pickle
import pkgutil
import sys
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, ModuleType
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from pydantic import SecretBytes, SecretStr

from etapp_langgraph.agents.remote.deployed import is_remote_graph, rebuilt_remote_graph, remote_graph_arguments
from etapp_langgraph.errors import EtappError
from etapp_langgraph.models import describe_error, load_model, model_identity
from etapp_langgraph.models.specs import load_arguments
from etapp_langgraph.redaction import SECRET_NAME, redact
from etapp_langgraph.sandbox import BUILTIN_APIS, Api
from etapp_langgraph.suites import load_suite
from etapp_langgraph.suites.names import SUITE_NAMES
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.tools.embeddings import SentenceEmbeddings, load_embeddings
from etapp_langgraph.tools.retriever import ToolRetriever

Result = TypeVar("Result")

_ADVICE = {
    "agent": "Define the agent in a file and pass it as 'file.py:attr', which each worker imports.",
    "suite": "Pass the suite's name or path, which each worker loads.",
}
_GENERAL_ADVICE = "Pass a name or a spec such as 'openai:NAME', or use a model from load_model()."


class _KeyFound(Exception):
    pass


def pack_arguments(function: Callable[..., Result], arguments: Mapping[str, Any]) -> Callable[[], Result]:
    """The call `function(**arguments)`, in a form that can be sent to another process and made there.

    Raises:
        EtappError: An argument cannot be pickled, or holds a key.
    """
    return functools.partial(_call, function, {name: _pack(name, value) for name, value in arguments.items()})


def _call(function: Callable[..., Result], packed: Mapping[str, bytes]) -> Result:
    arguments = {}
    for name, data in packed.items():
        try:
            arguments[name] = pickle.loads(data)
        except EtappError:
            raise
        except Exception as error:
            raise _cannot_send(name, f"a worker could not unpickle it ({describe_error(error)})") from None
    return function(**arguments)


def _pack(name: str, value: Any) -> bytes:
    import cloudpickle  # type: ignore[import-untyped]

    texts: set[str] = set()

    class KeyFreePickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, obj: Any) -> None:
            # The one hook that pickle also calls for strings.
            if isinstance(obj, str):
                texts.add(obj)

        def reducer_override(self, obj: Any) -> Any:
            if isinstance(obj, SecretStr | SecretBytes):
                raise _KeyFound
            if isinstance(obj, BaseChatModel) and (load := _loader(obj)):
                return load, ()
            if is_remote_graph(obj):
                # Its HTTP clients cannot be pickled.
                if (arguments := remote_graph_arguments(obj)) is None:
                    raise _KeyFound
                return functools.partial(rebuilt_remote_graph, **arguments), ()
            if isinstance(obj, CodeType):
                # cloudpickle drops the file name, which tells the user's code from a library's and places an error.
                texts.update(_literals(obj))
                return marshal.loads, (marshal.dumps(obj),)
            if type(obj) is object:
                return pkgutil.resolve_name, (_sentinel_name(obj),)
            if type(obj) is ToolRetriever:
                # Its index holds a lock, and is quick to build again.
                return functools.partial(ToolRetriever, **dict(obj)), ()
            # What every process has already is sent by name.
            if type(obj) is SentenceEmbeddings:
                return load_embeddings, (obj.model,)
            if isinstance(obj, Suite) and obj.source in SUITE_NAMES and obj is load_suite(obj.source):
                return load_suite, (obj.source,)
            if isinstance(obj, Api) and BUILTIN_APIS.get(obj.name) is obj:
                return _builtin_api, (obj.name,)
            return super().reducer_override(obj)

    data = io.BytesIO()
    try:
        KeyFreePickler(data).dump(value)
        if not isinstance(value, str) and redact(text := "\n".join(texts)) != text:
            raise _KeyFound
    except EtappError:
        raise
    except _KeyFound:
        raise _cannot_send(name, "it seems to hold a key, and keys are not sent to workers") from None
    except Exception as error:
        raise _cannot_send(name, f"it cannot be pickled ({describe_error(error)})") from None
    return data.getvalue()


def _literals(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, CodeType):
        yield from _literals(value.co_consts)
    elif isinstance(value, tuple | frozenset):
        for inner in value:
            yield from _literals(inner)


def _sentinel_name(sentinel: object) -> str:
    """A compiled graph holds markers such as `MISSING = object()`. A copy would fail LangGraph's `is` tests."""
    for module_name, module in list(sys.modules.items()):
        if type(module) is ModuleType and module.__name__ != "__main__":
            for name, value in list(vars(module).items()):
                if value is sentinel:
                    return f"{module_name}:{name}"
    raise TypeError("it holds an object() marker, whose copy would not be the same object")


def _builtin_api(name: str) -> Api:
    return BUILTIN_APIS[name]


def _loader(model: BaseChatModel) -> Callable[[], BaseChatModel] | None:
    """The `load_model` call that made this model. A worker repeats it, and so reads the key from its environment."""
    if (arguments := load_arguments(model)) is None:
        return None
    load = functools.partial(load_model, **arguments)
    for name, value in arguments.items():
        if name != "spec" and (SECRET_NAME.search(name) or redact(str(value)) != str(value)):
            raise EtappError(
                f"The model's {name.replace('base_url', 'base URL')} may hold a key, and keys are not sent to workers. "
                "Set it in each worker's environment, and name the variable with the option api_key_env=NAME."
            )
    # A model that was changed after loading is no longer what that call gives.
    return load if model_identity(load()) == model_identity(model) else None


def _cannot_send(name: str, cause: str) -> EtappError:
    return EtappError(f"The {name} cannot be sent to the workers: {cause}. {_ADVICE.get(name, _GENERAL_ADVICE)}")
