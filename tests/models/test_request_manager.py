import asyncio
import math

import pytest
from langchain_core.exceptions import ModelRateLimitError
from langchain_core.messages import HumanMessage

from etapp_langgraph.errors import EtappError
from etapp_langgraph.models import RequestManager, aask, ask
from etapp_langgraph.models.throttle import Pacer, Throttle
from tests.support.models import ScriptedModel

HELLO = [HumanMessage("Hello")]
WAYS_TO_CALL = {
    "ask": lambda model: ask(model, HELLO),
    "aask": lambda model: asyncio.run(aask(model, HELLO)),
    "invoke": lambda model: model.invoke(HELLO),
    "ainvoke": lambda model: asyncio.run(model.ainvoke(HELLO)),
    "past the cache": lambda model: model.model_copy(update={"cache": False}).invoke(HELLO),
}


@pytest.fixture
def reservations(monkeypatch):
    taken = []
    monkeypatch.setattr(Pacer, "reserve", lambda pacer: taken.append(pacer) or 0.001)
    return taken


def test_requests_are_spaced_evenly_and_idle_time_is_not_saved_up():
    now = 100.0
    pacer = Pacer(30, clock=lambda: now)
    assert [pacer.reserve() for _ in range(3)] == [0, 2, 4]
    now += 600
    assert [pacer.reserve() for _ in range(2)] == [0, 2]


@pytest.mark.parametrize("cached", [False, True])
@pytest.mark.parametrize("call", WAYS_TO_CALL.values(), ids=WAYS_TO_CALL)
def test_every_request_in_a_scope_takes_one_turn(reservations, tmp_path, call, cached):
    model = ScriptedModel(["Fine."])
    with RequestManager(requests_per_minute=60, cache=tmp_path if cached else None).active() as scope:
        for _ in range(3):
            call(model)
    model.invoke(HELLO)
    assert len(reservations) == 3
    assert scope.waited == pytest.approx(0.003)


@pytest.mark.parametrize("way", ["ask", "invoke", "ainvoke"])
def test_a_cached_reply_takes_no_turn(reservations, tmp_path, way):
    for _ in range(2):
        with RequestManager(requests_per_minute=60, cache=tmp_path).active():
            WAYS_TO_CALL[way](ScriptedModel(["Fine."]))
    assert len(reservations) == 1


def test_a_burst_of_429s_halves_the_limit_once_and_successes_lift_it():
    throttle = Throttle(8)
    assert all(throttle.try_enter(request) for request in range(8))
    for request in range(8):
        throttle.leave(request, rate_limited=True)
    assert [throttle.try_enter(request) for request in "abcdef"] == [True] * 4 + [False] * 2
    throttle.leave("a", succeeded=True)
    assert [throttle.try_enter(request) for request in "fe"] == [False, True]
    for request in "bcdef":
        throttle.leave(request)
    for request in range(30):
        assert throttle.try_enter(request)
        throttle.leave(request, succeeded=True)
    assert throttle.limit == math.inf


async def test_a_429_lowers_the_concurrency_of_a_users_own_model():
    running = most = 0

    class Slow(ScriptedModel):
        async def _agenerate(self, messages, stop=None, **kwargs):
            nonlocal running, most
            running += 1
            most = max(most, running)
            await asyncio.sleep(0.01)
            running -= 1
            return self._generate(messages)

    model = Slow([ModelRateLimitError("Slow down."), "Fine."])
    with RequestManager(concurrency=8).active():
        with pytest.raises(ModelRateLimitError):
            await model.ainvoke(HELLO)
        await asyncio.gather(*(model.ainvoke(HELLO) for _ in range(8)))
    assert most <= 4


def test_backoff_grows_is_jittered_and_has_a_ceiling():
    manager = RequestManager()
    for attempt, longest in [(0, 0.5), (3, 4), (5000, 30)]:
        waits = {manager.backoff(attempt, OSError()) for _ in range(20)}
        assert len(waits) > 1 and all(longest / 2 <= wait <= longest for wait in waits)


@pytest.mark.parametrize(
    ("name", "value"), [("concurrency", 0), ("retries", -1), ("request_timeout", 0), ("requests_per_minute", math.nan)]
)
def test_a_senseless_policy_is_refused(name, value):
    with pytest.raises(EtappError, match=name):
        RequestManager(**{name: value})
