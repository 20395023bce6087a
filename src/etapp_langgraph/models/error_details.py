"""Reads the status, message and requested wait out of the exceptions of the providers' clients."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any

from langchain_core import exceptions as standard

_STANDARD_STATUS = {
    standard.ModelAuthenticationError: 401,
    standard.ModelPermissionDeniedError: 403,
    standard.ModelNotFoundError: 404,
    standard.ModelRateLimitError: 429,
    standard.ModelInvalidRequestError: 400,
}
_STATUS_IN_TEXT = re.compile(r"^OpenRouter .*\(code: ([45]\d\d)\)$", re.DOTALL)
_UNIT_SECONDS = {"ms": 0.001, "s": 1.0, "m": 60.0, "h": 3600.0}
_DURATION = r"(\d+(?:\.\d+)?) ?(ms|milliseconds?|h(?:ours?)?|m(?:inutes?)?|s(?:ec(?:ond)?s?)?)"
_WAIT_IN_TEXT = re.compile(rf"(?:(?:try again|retry) (?:in|after) |retryDelay\W+)((?:{_DURATION})+)", re.IGNORECASE)
# These quote the prompt or the model's output, in which any word may occur.
_QUOTED = ("failed_generation", "flagged_input", "input")


def error_chain(error: BaseException, depth: int = 8) -> Iterator[BaseException]:
    """The error, then its causes and the members of its group."""
    yield error
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else (error.__cause__,)
    for cause in inner:
        if cause is not None and depth:
            yield from error_chain(cause, depth - 1)


def status_of(error: BaseException) -> int | None:
    """The HTTP status that a provider's client reported, or that an error body states."""
    body, response = error_body(error), getattr(error, "response", None)
    reported = (
        getattr(error, "status_code", None),
        getattr(response, "status_code", None),
        response.get("ResponseMetadata", {}).get("HTTPStatusCode") if isinstance(response, Mapping) else None,
        body.get("code"),
        body.get("status"),
        (said := _STATUS_IN_TEXT.match(str(error))) and int(said[1]),
    )
    if status := next((each for each in reported if isinstance(each, int) and 400 <= each < 600), None):
        return status
    if "rate_limit" in f"{body.get('code')} {body.get('type')}":
        return 429
    return next((status for kind, status in _STANDARD_STATUS.items() if isinstance(error, kind)), None)


def error_body(error: BaseException) -> Mapping[str, Any]:
    # Google's SDK calls the body `details`. ChatOpenAI raises the body of a 200 as a ValueError's argument.
    in_arguments = error.args[0] if type(error) is ValueError and error.args else None
    return _as_body(getattr(error, "body", None) or getattr(error, "details", None) or in_arguments)


def server_message(error: BaseException) -> str:
    body = error_body(error)
    message = str(body.get("message") or body.get("detail") or body.get("error") or error)
    # OpenRouter passes on its provider's own complaint here.
    if isinstance(metadata := body.get("metadata"), Mapping) and (raw := metadata.get("raw")):
        message += f": {_as_body(raw).get('message') or raw}"
    return message


def full_text(error: BaseException) -> str:
    """All that the server said about the failure, with its codes."""
    return f"{server_message(error)} {_unquoted(error_body(error))}"


def retry_after(error: BaseException) -> float | None:
    """The seconds that the server asked us to wait, in a header or in words."""
    for link in error_chain(error):
        headers = getattr(getattr(link, "response", None) or link, "headers", None) or {}
        if (wait := _seconds(f"{headers.get('retry-after-ms')}ms")) is not None:
            return wait
        if value := headers.get("retry-after"):
            for wait in (_seconds(value), _seconds(f"{value}s"), _seconds_until(value, headers.get("date"))):
                if wait is not None:
                    return wait
        if said := _WAIT_IN_TEXT.search(full_text(link)):
            return _seconds(said[1].lower())
    return None


def _as_body(body: Any) -> Mapping[str, Any]:
    if isinstance(body, str):
        try:
            body = json.loads(body)
        except (ValueError, RecursionError):
            return {}
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, Mapping) and isinstance(body.get("error"), Mapping):
        body = body["error"]
    return body if isinstance(body, Mapping) else {}


def _unquoted(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: "" if key in _QUOTED else _unquoted(item) for key, item in value.items()}
    return [_unquoted(item) for item in value] if isinstance(value, list) else value


def _seconds(duration: str) -> float | None:
    if not re.fullmatch(f"(?:{_DURATION})+", duration.strip()):
        return None
    parts = re.findall(_DURATION, duration)
    return sum(float(amount) * _UNIT_SECONDS["ms" if unit[:3] in ("ms", "mil") else unit[0]] for amount, unit in parts)


def _seconds_until(date: str, server_now: str | None) -> float | None:
    def stamp(text: str) -> float:
        moment = parsedate_to_datetime(text)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()

    try:
        # The server's own clock, where it gives it: ours may differ.
        return max(0.0, stamp(date) - (stamp(server_now) if server_now else time.time()))
    except (ValueError, OverflowError):
        return None
