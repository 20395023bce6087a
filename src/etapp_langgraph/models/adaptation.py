"""Request parameters that some servers refuse, and what to send in their place."""

import re
from collections.abc import Collection
from typing import Any

from langchain_core.language_models import BaseChatModel

from etapp_langgraph.models.error_details import error_body, server_message, status_of
from etapp_langgraph.models.identity import speaks_openai
from etapp_langgraph.models.providers import FIELDS_TO_SEND_BACK
from etapp_langgraph.schema.base import JsonDict

STOP_IN_REASONING, EARLIER_REASONING = "stop in reasoning", "reasoning of earlier turns"
"""Labels for two limits of servers, which are tracked in the same way as refused parameters."""

_OTHER_NAME = {"max_completion_tokens": "max_tokens", "max_tokens": "max_completion_tokens"}
_OPTIONAL = ("temperature", "top_p", "seed")
_SPELLINGS = {
    "stop": r"stop(?:[_ ]?sequences?)?",
    "response_format": r"response[_ ]format|json[_ ]schema|structured outputs?",
    "stream_options": r"stream_options|include_usage",
    EARLIER_REASONING: "|".join(FIELDS_TO_SEND_BACK),
}
_REFUSAL = re.compile(
    r"support|unrecogni[sz]ed|unknown|unexpected|not (?:permitted|allowed|available|accepted|implemented)"
    r"|unavailable|extra|invalid|deprecated|must be|should be|only|cannot",
    re.IGNORECASE,
)


def adaptable_parameters(model: BaseChatModel) -> list[str]:
    """Those that the model's own settings put into a request."""
    if not speaks_openai(model):
        return [name for name in _OPTIONAL if getattr(model, name, None) is not None]
    sent = _openai_settings(model)
    return [*(name for name in (*_OPTIONAL, *_OTHER_NAME, "stop") if name in sent), "stream_options"]


def refused_parameter(error: BaseException, sent: Collection[str]) -> str | None:
    """Which of the parameters `sent` the error complains of. A wrong guess costs one request and is not kept."""
    if status_of(error) in (401, 402, 403, 429):
        return None
    body = error_body(error)
    if (named := str(body.get("param")).partition(".")[0]) in sent:
        return named
    text = server_message(error)
    if isinstance(details := body.get("detail"), list):
        # A validation error also quotes the request, in which any word may occur.
        text = " ".join(f"invalid {item.get('loc')} {item.get('msg')}" for item in details if isinstance(item, dict))
    if not _REFUSAL.search(text) or "passed back" in text:
        return None
    found = ((re.search(rf"\b(?:{_SPELLINGS.get(name, name)})\b", text, re.IGNORECASE), name) for name in sent)
    return min(((match.start(), name) for match, name in found if match), default=(0, None))[1]


def adapted(model: BaseChatModel, refused: Collection[str]) -> BaseChatModel:
    """A copy of `model` whose settings avoid the `refused` parameters."""
    if not refused:
        return model
    update: JsonDict = {name: None for name in (*_OPTIONAL, "stop") if name in refused and hasattr(model, name)}
    if speaks_openai(model):
        sent = _openai_settings(model)
        for field in ("model_kwargs", "extra_body"):
            update[field] = {key: value for key, value in (getattr(model, field) or {}).items() if key not in refused}
        for name in _OTHER_NAME.keys() & sent.keys() & set(refused):
            update["max_tokens"] = None
            update["model_kwargs"].pop(_OTHER_NAME[name], None)
            update["extra_body"][_OTHER_NAME[name]] = sent[name]
        if "stream_options" in refused:
            update["stream_usage"] = False
    return model.model_copy(update=update)


def describe_adaptation(model_name: str, parameter: str) -> str:
    if parameter == STOP_IN_REASONING:
        return f"A stop word can end the reasoning of {model_name} before it replies, so 'stop' was left out."
    remedy = f"'{_OTHER_NAME[parameter]}' was sent in its place" if parameter in _OTHER_NAME else "it was left out"
    return f"{model_name} refused '{parameter}', so {remedy}."


def _openai_settings(model: Any) -> JsonDict:
    from etapp_langgraph.models.remote import default_parameters

    return {**default_parameters(model), **(model.extra_body or {})}
