"""What a failed model request means: stop the run, try again, or end the episode."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from langchain_core import exceptions as standard

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.models.redaction import SECRET_NAME, redact

FailureKind = Literal["fatal", "transient", "overflow", "other"]

LONGEST_WAIT = 900.0
"""A server that asks for more seconds than this has run out of quota, whatever it calls it."""


class ContextOverflow(standard.ContextOverflowError):
    """The conversation no longer fits the model's window. Sending it again cannot help."""


class ModelUnavailable(standard.ModelError):
    """A request kept failing for reasons that may pass."""

    is_retryable = True


class RequestRejected(standard.ModelError):
    """The server turned down this one request, as a content filter does."""


class BadReply(standard.ModelAPIError):
    """The status said success, but the body is an error or is no reply at all."""

    def __init__(self, message: str, body: object = None) -> None:
        super().__init__(message)
        self.body = body


def _pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


_OVERFLOW = _pattern(
    r"context[_ ]length[_ ]exceeded|maximum context length|ContextWindowExceeded|exceed_context_size",
    r"(?:exceed|longer than|greater than|too large for)[^.]{0,60}(?:context (?:window|size|length|limit)|model length)",
    r"context (?:window|size|length)[^.]{0,30}(?:exceeded|is only)|(?:prompt|input) is too long",
    r"input token count[^.]{0,30}exceeds|tokens \+ .?max_new_tokens|reduce the length of the messages",
)
_NO_QUOTA = _pattern(r"insufficient[_ ](?:quota|balance|credits)|credit balance is too low|billing[_ ]hard[_ ]limit")
# Some providers word a per-minute limit this way too, but then say when to come back.
_MAYBE_NO_QUOTA = _pattern(r"exceeded your current quota")
_BAD_KEY = _pattern(r"(?:invalid|incorrect)[_ ](?:x-)?api[_ -]key|api[_ ]key (?:is )?(?:not valid|invalid)")
_NO_MODEL = _pattern(
    r"model[_ ]not[_ ]found|(?:unknown|invalid|no such) model\b|not a valid model",
    r"\bmodel (?:\S+ )?(?:does not exist|(?:was |is )?not found)",
)
_NO_TOOLS = _pattern(
    r"not support (?:tools|tool (?:use|call)|function call)|enable-auto-tool-choice|tools param requires --jinja"
)
_NO_REPLY = _pattern(r"missing .choices. key|null value for .choices.")
_FROM_MODEL = "etapp_from_model"
_MODERATED = _pattern(r"moderation|flagged|content[_ ](?:filter|policy)")
_WAIT_IN_TEXT = re.compile(r"(?:try again|retry) (?:in|after) ((?:[\d.]+ ?(?:ms|h|m|s))+)", re.IGNORECASE)
_UNIT_SECONDS = {"ms": 0.001, "s": 1.0, "m": 60.0, "h": 3600.0}
_NETWORK_ERRORS = frozenset(
    {"APIConnectionError", "TransportError", "DecodingError", "ConnectionError", "TimeoutError"}
)
_STANDARD_STATUS = {
    standard.ModelAuthenticationError: 401,
    standard.ModelPermissionDeniedError: 403,
    standard.ModelNotFoundError: 404,
    standard.ModelRateLimitError: 429,
    standard.ModelInvalidRequestError: 400,
}


def classify(error: BaseException) -> FailureKind:
    """The meaning of an exception from a model call, or from an agent that let one through."""
    kinds: Iterator[FailureKind] = (kind for link in _chain(error) if (kind := _kind(link)))
    return next(kinds, "other")


def describe_error(error: BaseException, keys: Iterable[str] = ()) -> str:
    """One line about `error`, with no key in it."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    text = server_message(error)
    if status := status_of(error):
        text = f"HTTP {status}: {text}"
    elif not isinstance(error, ModelSetupError | ContextOverflow | ModelUnavailable | RequestRejected | BadReply):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    line = " ".join(redact(text, [*keys, *_keys_sent(error)]).split())
    return line if len(line) <= 600 else line[:599] + "…"


def fatal_cause(error: BaseException) -> str | None:
    """Why no later request can succeed either, if that is so."""
    status, text, wait = status_of(error), f"{error} {error_body(error)}", retry_after(error)
    if status == 402 or _NO_QUOTA.search(text) or (wait is None and _MAYBE_NO_QUOTA.search(text)):
        return "the quota is used up"
    if status == 429 and wait is not None and wait > LONGEST_WAIT:
        return f"the server asks for a wait of {wait / 60:.0f} minutes; resume the run then"
    if status == 401 or _BAD_KEY.search(text):
        return "the server refused the key"
    if status == 403 and not _MODERATED.search(text):
        return "the server denied access"
    if _NO_TOOLS.search(text):
        return "the server has no native tool calling for this model; turn it on, or use the react agent"
    if _NO_MODEL.search(text):
        return "the server does not know this model"
    if status in (404, 405):
        return "the server has no such model or route; check the name, and the base URL, which usually ends in /v1"
    return None


def failure_to_connect(error: BaseException) -> BaseException | None:
    return next((link for link in _chain(error) if type(link).__name__ in ("ConnectError", "ConnectTimeout")), None)


def status_of(error: BaseException) -> int | None:
    """The HTTP status that a provider's client reported, or that an error body states."""
    body = error_body(error)
    for status in (getattr(error, "status_code", None), body.get("code"), body.get("status")):
        if isinstance(status, int) and 400 <= status < 600:
            return status
    if "rate_limit" in f"{body.get('code')} {body.get('type')}":
        return 429
    return next((status for kind, status in _STANDARD_STATUS.items() if isinstance(error, kind)), None)


def error_body(error: BaseException) -> Mapping[str, Any]:
    body = getattr(error, "body", None) or (error.args[0] if error.args and _from_reading_a_reply(error) else None)
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, Mapping) and isinstance(body.get("error"), Mapping):
        body = body["error"]
    return body if isinstance(body, Mapping) else {}


def server_message(error: BaseException) -> str:
    body = error_body(error)
    return str(body.get("message") or body.get("detail") or body.get("error") or error)


def retry_after(error: BaseException) -> float | None:
    """The seconds that the server asked us to wait, in a header or in words."""
    for link in _chain(error):
        headers = getattr(getattr(link, "response", None), "headers", None) or {}
        if (wait := _seconds(f"{headers.get('retry-after-ms')}ms")) is not None:
            return wait
        if value := headers.get("retry-after"):
            for wait in (_seconds(value), _seconds(f"{value}s"), _seconds_until(value, headers.get("date"))):
                if wait is not None:
                    return wait
        if said := _WAIT_IN_TEXT.search(server_message(link)):
            return _seconds(said[1].lower())
    return None


def _seconds(duration: str) -> float | None:
    part = r"(\d+(?:\.\d+)?) ?(ms|h|m|s)"
    if not re.fullmatch(f"(?:{part})+", duration.strip()):
        return None
    return sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in re.findall(part, duration))


def _seconds_until(date: str, server_now: str | None) -> float | None:
    def stamp(text: str) -> float:
        moment = parsedate_to_datetime(text)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()

    try:
        # The server's own clock, where it gives it: ours may differ.
        return max(0.0, stamp(date) - (stamp(server_now) if server_now else time.time()))
    except (ValueError, OverflowError):
        return None


def _kind(error: BaseException) -> FailureKind | None:
    if isinstance(error, ModelSetupError):
        return "fatal"
    if isinstance(error, standard.ContextOverflowError):
        return "overflow"
    if isinstance(error, ModelUnavailable | RequestRejected):
        return "transient" if error.is_retryable else "other"
    status, ancestry = status_of(error), {kind.__name__ for kind in type(error).__mro__}
    # An agent's own ValueError may say anything, so words count only where a server wrote them.
    from_server = isinstance(error, standard.ModelError) or "APIError" in ancestry or _from_reading_a_reply(error)
    if status is None and not from_server:
        return "transient" if ancestry & _NETWORK_ERRORS else None
    if status != 429 and (status == 413 or _OVERFLOW.search(f"{error} {error_body(error)}")):
        return "overflow"
    if fatal_cause(error):
        return "fatal"
    if status is not None:
        return "transient" if status in (408, 409, 425, 429, 499) or status >= 500 else "other"
    return "other" if isinstance(error, standard.ModelError) and not error.is_retryable else "transient"


def mark_as_models(error: BaseException) -> None:
    """Note that `error` came out of a call to a model's server, which its type does not always show."""
    vars(error)[_FROM_MODEL] = True


def _from_reading_a_reply(error: BaseException) -> bool:
    """ChatOpenAI raises plain built-in errors for a 200 that holds an error or junk."""
    if not vars(error).get(_FROM_MODEL):
        return False
    return type(error) in (ValueError, json.JSONDecodeError) or bool(_NO_REPLY.search(str(error)))


def _chain(error: BaseException, depth: int = 8) -> Iterator[BaseException]:
    yield error
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else (error.__cause__,)
    for cause in inner:
        if cause is not None and depth:
            yield from _chain(cause, depth - 1)


def _keys_sent(error: BaseException) -> Iterator[str]:
    """Servers quote the key that they refuse, and it need not have come from the environment."""
    for link in _chain(error):
        headers = getattr(vars(link).get("request") or vars(link).get("_request"), "headers", None) or {}
        yield from (value.removeprefix("Bearer ") for name, value in headers.items() if SECRET_NAME.search(name))
