import asyncio

import pytest
from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI

from etapp_langgraph.models import RequestManager, RequestRejected, aask, ask, load_model
from tests.support.server import Fault

HELLO = [HumanMessage("Hello")]
WISHES = {"stop": ["End"], "json_schema": {"type": "object"}}
WORDINGS = {
    "named": Fault.refuses,
    "in words": lambda name: Fault.error(400, f"Unrecognized request argument supplied: {name}"),
    "as a server error": lambda name: Fault.error(500, f"{name} is not implemented"),
    "in a 200": lambda name: Fault.error(200, f"{name} is not supported"),
    "by a validator": lambda name: Fault(
        422, {"detail": [{"input": "stop the temperature", "loc": ["body", name], "msg": "Extra inputs"}]}
    ),
}


def picky(names, wording=Fault.refuses):
    return lambda request: next((wording(name) for name in names if name in request), "Fine.")


def own(server):
    return ChatOpenAI(model="m", base_url=server.url, api_key="unused", temperature=0.2, max_tokens=50)


@pytest.mark.parametrize("wording", WORDINGS.values(), ids=WORDINGS)
@pytest.mark.parametrize("name", ["stop", "temperature", "response_format", "max_completion_tokens"])
def test_a_refused_parameter_is_adapted_once_and_recorded(serve, name, wording):
    server, manager = serve(picky([name], wording)), RequestManager(retries=0)
    model = own(server)
    with manager.active():
        ask(model, HELLO, **WISHES)
        ask(model, HELLO, **WISHES)
    first, second, third = server.requests
    assert second == third and first.keys() - second.keys() == {name}
    assert second.get("max_tokens") == (50 if name == "max_completion_tokens" else None)
    assert len(manager.adaptations) == 1 and f"openai:m refused '{name}'" in manager.adaptations[0]
    assert (model.temperature, model.max_tokens) == (0.2, 50)


def test_the_token_limit_is_renamed_the_other_way_too(serve):
    server = serve(picky(["max_tokens"]))
    ask(load_model("openai:m", base_url=server.url, max_tokens=7), HELLO)
    assert server.requests[-1]["max_completion_tokens"] == 7


async def test_concurrent_requests_share_several_adaptations(serve):
    server, manager = serve(picky(["stop", "temperature", "response_format"])), RequestManager(retries=0)
    model = own(server)
    with manager.active():
        await asyncio.gather(*(aask(model, HELLO, **WISHES) for _ in range(10)))
        sent = len(server.requests)
        await aask(model, HELLO, **WISHES)
    assert len(server.requests) == sent + 1
    assert len(manager.adaptations) == 3


def test_a_wrong_guess_is_not_kept(serve):
    refusal = Fault.error(400, "Invalid prompt: 'raise the temperature'")
    server, manager = serve(refusal, refusal, "Fine."), RequestManager()
    model = own(server)
    with manager.active():
        with pytest.raises(RequestRejected):
            ask(model, HELLO)
        ask(model, HELLO)
    assert server.requests[-1]["temperature"] == 0.2
    assert manager.adaptations == ()


def test_a_token_limit_is_never_dropped(serve):
    server = serve(picky(["max_tokens", "max_completion_tokens"]))
    with pytest.raises(RequestRejected):
        ask(own(server), HELLO)
    assert len(server.requests) == 2


def test_one_servers_refusal_does_not_change_requests_to_another(serve):
    strict, lenient = serve(picky(["temperature"])), serve("Fine.")
    with RequestManager().active():
        ask(own(strict), HELLO)
        ask(own(lenient), HELLO)
    assert lenient.requests[0]["temperature"] == 0.2
