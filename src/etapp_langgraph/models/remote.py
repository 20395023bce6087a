"""ChatOpenAI, made cheap per request and tolerant of the servers that imitate OpenAI."""

import json
from functools import cached_property
from typing import Any, cast

import httpx2
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_openai import ChatOpenAI
from langchain_openai.chat_models.base import BaseChatOpenAI
from pydantic import SecretStr

from etapp_langgraph.models.connections import shared_client
from etapp_langgraph.models.replies import keep_call_text, read_completion
from etapp_langgraph.schema.base import JsonDict

_REQUEST_OPTIONS = {"timeout": "timeout", "extra_headers": "headers", "extra_query": "params"}


class LeanChatOpenAI(ChatOpenAI):
    """Posts plain JSON and reads plain JSON.

    The SDK otherwise walks every message and tool schema against its type hints, and builds a model of each reply
    only for LangChain to dump it again on another thread. That is most of a request's CPU time.
    """

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        if self.root_client is None or (post := self._plain_post(messages, stop, kwargs)) is None:
            return super()._generate(messages, stop, run_manager, **kwargs)
        return _result(self.root_client.post("/chat/completions", **post))

    async def _agenerate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        if (post := self._plain_post(messages, stop, kwargs)) is None:
            return await super()._agenerate(messages, stop, run_manager, **kwargs)
        return _result(await self._post(post))

    async def _post(self, post: JsonDict) -> httpx2.Response:
        """Once the SDK has built a request, later ones reuse its address and headers if nothing can change them."""
        client, options = self.root_async_client, post["options"]
        fixed = isinstance(self.openai_api_key, SecretStr) and not options.keys() & {"headers", "params"}
        if not (fixed and client.max_retries == 0 and self.http_async_client is shared_client()):
            return cast(httpx2.Response, await client.post("/chat/completions", **post))
        kind = (client, repr(options.get("timeout")))
        if (first := self._first_requests.get(kind)) is None:
            response: httpx2.Response = await client.post("/chat/completions", **post)
            if not response.history:
                self._first_requests[kind] = response.request
            return response
        request = httpx2.Request(
            "POST", first.url, headers=first.headers, content=post["content"], extensions=first.extensions
        )
        request.headers["Content-Length"] = str(len(post["content"]))
        response = await shared_client().send(request)
        if not response.is_success:
            raise client._make_status_error_from_response(response)
        return response

    @cached_property
    def _first_requests(self) -> dict[tuple[object, str], httpx2.Request]:
        return {}

    def _plain_post(self, messages: list[BaseMessage], stop: list[str] | None, kwargs: JsonDict) -> JsonDict | None:
        """None for requests that need ChatOpenAI's own handling."""
        body = self._get_request_payload(messages, stop=stop, **kwargs)
        if "messages" not in body or "response_format" in body or body.get("n", 1) > 1 or self.include_response_headers:
            return None
        options = {option: body.pop(name) for name, option in _REQUEST_OPTIONS.items() if name in body}
        body.update(body.pop("extra_body", None) or {}, stream=False)
        # ASCII, so that half of a surrogate pair in an earlier reply cannot make the request unencodable.
        content = json.dumps(body, separators=(",", ":")).encode()
        return {
            "cast_to": httpx2.Response,
            "content": content,
            "options": {**options, "security": {"bearer_auth": True}},
        }

    def _convert_chunk_to_generation_chunk(
        self, chunk: JsonDict, default_chunk_class: type, base_generation_info: JsonDict | None
    ) -> ChatGenerationChunk | None:
        converted = super()._convert_chunk_to_generation_chunk(chunk, default_chunk_class, base_generation_info)
        if converted and isinstance(converted.message, AIMessageChunk):
            keep_call_text(converted.message)
        return converted


def _result(response: httpx2.Response) -> ChatResult:
    return ChatResult(generations=[ChatGeneration(message=read_completion(response.content))])


def managed_copy(model: BaseChatModel) -> BaseChatModel:
    """A copy that leaves retries to us and works in any event loop. The user's object is not changed."""
    if not isinstance(model, BaseChatOpenAI) or model.root_async_client is None:
        return model
    connections = model.http_async_client or shared_client()
    client = model.root_async_client.copy(max_retries=0, http_client=connections)
    update = {"root_async_client": client, "async_client": client.chat.completions, "http_async_client": connections}
    if model.root_client is not None:
        client = model.root_client.copy(max_retries=0)
        update |= {"root_client": client, "client": client.chat.completions}
    copy = model.model_copy(update=update)
    if type(copy) is ChatOpenAI:
        # A subclass may have its own way with requests, so only ChatOpenAI itself is swapped.
        object.__setattr__(copy, "__class__", LeanChatOpenAI)
    return copy


def request_options(model: Any, tools: list[JsonDict], json_schema: JsonDict | None) -> JsonDict:
    """Call arguments that carry `tools` and `json_schema` past the SDK's request transform."""
    options: JsonDict = {"tools": tools} if tools else {}
    if json_schema is not None:
        options["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": json_schema}}
    if not options or model._use_responses_api({**model.model_kwargs, **options}):
        return options
    # The lean model never transforms, and tracers show tools only where they expect them.
    visible = {"tools": options.pop("tools")} if tools and isinstance(model, LeanChatOpenAI) else {}
    return {**visible, "extra_body": {**(model.extra_body or {}), **options}} if options else visible
