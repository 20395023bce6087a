"""What an exception means for a run, decided by where it came from and by what the server said."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Literal

from langchain_core import exceptions as standard

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.models.error_details import (
    error_chain,
    full_text,
    retry_after,
    server_message,
    status_of,
)
from etapp_langgraph.models.providers import (
    KNOWN_CLIENTS,
    LONG_WAIT,
    LONGEST_WAIT,
    NAMED_WAIT,
    NO_CHOICES,
    SDK_PACKAGES,
    ProviderRule,
    rule_for_error,
)
from etapp_langgraph.redaction import SECRET_NAME, redact

FailureKind = Literal["fatal", "transient", "rejected", "overflow", "bad_call", "other"]
"""The meanings of `providers.Meaning`, with "busy" counted as "transient". "other" is not a model server's fault."""


class ContextOverflow(standard.ContextOverflowError):
    """The conversation no longer fits the model's window. Sending it again cannot help."""


class ModelUnavailable(standard.ModelError):
    """A request kept failing for reasons that may pass."""

    is_retryable = True


class RequestRejected(standard.ModelError):
    """The server turned down this one request, as a content filter does."""


class BadReply(standard.ModelAPIError):
    """The status said success, but the body is an error, is incomplete or is no reply at all."""

    def __init__(self, message: str, body: object = None) -> None:
        super().__init__(message)
        self.body = body


_OURS = (ModelSetupError, ContextOverflow, ModelUnavailable, RequestRejected)
_ORIGIN = "etapp_origin"
_NETWORK_ERRORS = {"APIConnectionError", "TransportError", "DecodingError", "ConnectionError", "TimeoutError"}
# The SQLSTATE codes for a lost connection, a server that is out of resources, and one that is shutting down.
_DATABASE_DOWN = ("080", "53", "57P")


def mark_from_model(error: BaseException, provider: str | None) -> None:
    """Note that `error` came out of a chat model call. `provider` is LangChain's `ls_provider`."""
    vars(error).setdefault(_ORIGIN, "server" if provider in KNOWN_CLIENTS else "model")


def mark_from_tool(error: BaseException) -> None:
    """Note that `error` came out of a tool. One from a model that the tool called stays that model's."""
    if not any(_ORIGIN in vars(link) or isinstance(link, _OURS) for link in error_chain(error)):
        for link in error_chain(error):
            vars(link)[_ORIGIN] = "tool"


def classify(error: BaseException) -> FailureKind:
    """The meaning of an exception from a model call, or from an agent that let one through."""
    kinds: Iterator[FailureKind] = (kind for link in error_chain(error) if (kind := _kind(link)))
    return next(kinds, "other")


def is_busy(error: BaseException) -> bool:
    """Whether fewer requests at once would help."""
    return (rule := rule_of(error)) is not None and rule.meaning == "busy"


def advice_for(error: BaseException) -> str:
    """The cause in our own words, with the remedy where there is one. Empty if we know no more than the server said."""
    rule = next(filter(None, map(rule_of, error_chain(error))), None)
    if rule and re.escape(LONG_WAIT) == rule.words:
        return f"the server asks for a wait of {(retry_after(error) or 0) / 60:.0f} minutes; resume the run then"
    return rule.advice if rule else ""


def describe_error(error: BaseException, keys: Iterable[str] = ()) -> str:
    """One line about `error`, with no key in it."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    text = server_message(error)
    if (status := status_of(error)) and _from_server(error):
        text = f"HTTP {status}: {text}"
    elif not isinstance(error, (*_OURS, BadReply)):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    line = " ".join(redact(text, [*keys, *_keys_sent(error)]).split())
    return line if len(line) <= 600 else line[:599] + "…"


def explain_error(error: BaseException, keys: Iterable[str] = ()) -> str:
    """`describe_error`, after the advice if there is any."""
    detail, advice = describe_error(error, keys), advice_for(error)
    return f"{advice} ({detail})" if advice else detail


def failure_to_connect(error: BaseException) -> BaseException | None:
    names = ("ConnectError", "ConnectTimeout")
    return next((link for link in error_chain(error) if type(link).__name__ in names), None)


def _kind(error: BaseException) -> FailureKind | None:
    if vars(error).get(_ORIGIN) == "tool":
        return None
    if isinstance(error, ModelSetupError):
        return "fatal"
    if isinstance(error, ContextOverflow):
        return "overflow"
    if isinstance(error, ModelUnavailable | RequestRejected):
        return "transient" if error.is_retryable else "rejected"
    if not _from_server(error):
        # The agent's own code may call a server too. Only a fault that passes is taken for that server's.
        status = status_of(error) or 0
        unreachable = _ancestry(error) & _NETWORK_ERRORS or _database_is_down(error)
        return "transient" if status in (408, 429) or status >= 500 or unreachable else None
    rule = rule_of(error)
    # The clients call some errors an overflow that are not, so a rule that says "busy" goes first.
    if isinstance(error, standard.ContextOverflowError) and not (rule and rule.meaning == "busy"):
        return "overflow"
    if rule:
        return "transient" if rule.meaning in ("busy", "cut_off") else rule.meaning
    return "rejected" if isinstance(error, standard.ModelError) and not error.is_retryable else "transient"


def rule_of(error: BaseException) -> ProviderRule | None:
    if isinstance(error, _OURS) or not _from_server(error):
        return None
    wait = retry_after(error)
    note = "" if wait is None else LONG_WAIT if wait > LONGEST_WAIT else NAMED_WAIT
    return rule_for_error(status_of(error), f"{full_text(error)} {note}")


def _from_server(error: BaseException) -> bool:
    """Whether the error reports what a model's server said. An agent's own error may hold any words or status."""
    origin = vars(error).get(_ORIGIN)
    if origin == "tool":
        return False
    if isinstance(error, standard.ModelError) or (origin and status_of(error)):
        return True
    modules = (kind.__module__.split(".") for kind in type(error).__mro__)
    if any({parts[0], ".".join(parts[:2])} & SDK_PACKAGES for parts in modules):
        # Without a status or an origin, it may be the SDK's complaint about its arguments.
        return bool(origin or status_of(error) or "APIError" in _ancestry(error))
    # The clients raise built-in errors for a 200 that holds an error or junk.
    unreadable = type(error) in (ValueError, json.JSONDecodeError, standard.OutputParserException)
    return origin == "server" and (unreadable or bool(re.search(NO_CHOICES, str(error))))


def _database_is_down(error: BaseException) -> bool:
    """Decided by SQLSTATE, since an `OperationalError` may also be a wrong query, as it is in sqlite."""
    state = getattr(error, "sqlstate", getattr(error, "pgcode", ""))
    # Postgres drivers give None where no server answered.
    return "OperationalError" in _ancestry(error) if state is None else str(state).startswith(_DATABASE_DOWN)


def _ancestry(error: BaseException) -> set[str]:
    return {kind.__name__ for kind in type(error).__mro__}


def _keys_sent(error: BaseException) -> Iterator[str]:
    """Servers quote the key that they refuse, and it need not have come from the environment."""
    for link in error_chain(error):
        headers = getattr(vars(link).get("request") or vars(link).get("_request"), "headers", None) or {}
        yield from (value.removeprefix("Bearer ") for name, value in headers.items() if SECRET_NAME.search(name))
