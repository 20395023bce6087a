import asyncio
import heapq
import math
import random
import threading
import time
from collections import deque
from statistics import median, mode

import pytest
from langchain.agents import create_agent
from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI

from etapp_langgraph import RequestPolicy, RunWarning, evaluate, get_tools, load_model
from etapp_langgraph.models import ModelUnavailable, RequestManager, aask, ask
from etapp_langgraph.models.capacity import ServerQueue, Ticket, server_key
from etapp_langgraph.runner.options import RunOptions
from tests.support.server import Fault, tool_call

HELLO = [HumanMessage("Hello")]


def simulate(slots, seconds, *, requests=600, seed=0):
    """A server with that many slots, on a simulated clock. Gives the limit at each reply, and the time taken."""
    now, dice, limits = 0.0, random.Random(seed), []
    queue = ServerQueue(16, find_capacity=True, clock=lambda: now)
    waiting, queued, running = deque(Ticket(n, 120) for n in range(16)), deque(), []
    for n in range(16, requests + 16):
        while waiting and queue.try_enter(waiting[0]):
            queued.append(waiting.popleft())
        while queued and len(running) < slots:
            heapq.heappush(running, (now + seconds * dice.uniform(0.5, 1.5), queued[0].rank, queued.popleft()))
        now, _, ticket = heapq.heappop(running)
        assert all(queue.seconds_left(other) > 0 for other in queued)
        queue.leave(ticket, answered=True)
        waiting.append(Ticket(n, 120))
        limits.append(queue.limit)
    return limits, now


@pytest.mark.parametrize("seconds", [1, 5, 60])
@pytest.mark.parametrize("slots", [1, 4, 16])
def test_the_limit_settles_near_the_servers_slots_and_costs_little_time(slots, seconds):
    runs = [simulate(slots, seconds, seed=seed) for seed in range(9)]
    assert slots <= median(mode(limits[200:]) for limits, _ in runs) <= slots * 1.5
    assert median(taken for _, taken in runs) < 1.2 * 600 * seconds / slots


def test_a_fast_server_has_full_concurrency_after_one_reply():
    assert set(simulate(16, 0.1)[0]) == {16}


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("http://127.0.0.1:8080/v1", ("localhost:8080", True)),
        ("localhost:8080", ("localhost:8080", True)),
        ("http://192.168.1.5:11434", ("192.168.1.5:11434", True)),
        ("http://gpu-box/v1", ("gpu-box", True)),
        ("https://api.example.com/v1", ("api.example.com", False)),
    ],
)
def test_which_servers_are_local(url, key):
    assert server_key(url) == key


def one_slot(seconds, reply=lambda request: "Fine."):
    slot = threading.Lock()

    def respond(request):
        with slot:
            time.sleep(seconds)
            return reply(request)

    return respond


@pytest.mark.parametrize("own", [False, True])
def test_a_run_against_one_slow_slot_wastes_no_request_and_says_so(serve, tmp_path, own):
    server = serve(
        one_slot(
            0.15, lambda sent: "Done." if sent["messages"][-1]["role"] == "tool" else tool_call("view_today_alarms")
        )
    )
    # Sixteen requests at once would take 2.4 s.
    model = load_model("openai:m", base_url=server.url, timeout=1.5, max_retries=0)
    agent = {"agent": create_agent(model, get_tools()), "timeout": 3} if own else {"agent": "fc", "model": model}
    with pytest.warns(RunWarning, match=r"answers about \d requests? at a time"):
        run = evaluate(**agent, limit=16, requests=RequestPolicy(retries=0), out=tmp_path)
    assert (run.summary["errors"], len(server.requests)) == (0, 32)


@pytest.mark.parametrize("blocking", [False, True])
async def test_queueing_at_the_server_is_not_a_timeout(serve, blocking):
    server = serve(one_slot(0.2))
    model = load_model("openai:m", base_url=server.url)
    with RequestManager(concurrency=8, retries=0, request_timeout=1).active():
        calls = (asyncio.to_thread(ask, model, HELLO) if blocking else aask(model, HELLO) for _ in range(8))
        assert [reply.text for reply in await asyncio.gather(*calls)] == ["Fine."] * 8


async def test_a_lost_request_times_out_though_others_are_answered(serve):
    server = serve(lambda request: Fault.hang() if request["messages"][0]["content"] == "Lost" else "Fine.")
    model = load_model("openai:m", base_url=server.url)
    with RequestManager(concurrency=2, retries=0, request_timeout=0.5).active():
        lost = asyncio.create_task(aask(model, [HumanMessage("Lost")]))
        while not lost.done():
            await aask(model, HELLO)
    with pytest.raises(ModelUnavailable, match=r"no reply in 0\.5 s"):
        await lost


@pytest.mark.parametrize("cached", [False, True])
async def test_waiting_for_a_place_cannot_deadlock_an_agent(serve, tmp_path, cached):
    server = serve(one_slot(0.1))
    model = ChatOpenAI(model="m", base_url=server.url, api_key="unused")
    with RequestManager(cache=tmp_path if cached else None).active():
        holder = asyncio.create_task(model.ainvoke("First"))
        while not server.requests:
            await asyncio.sleep(0.01)
        assert model.invoke("This blocks the loop").text == "Fine."
        await holder
    with RequestManager().active():
        stream = model.astream("Left open")
        await anext(stream)
        assert (await model.ainvoke("Second")).text == "Fine."
        await stream.aclose()


def test_only_a_concurrency_that_was_not_chosen_starts_low():
    chosen, default = (RunOptions.of({"concurrency": given}).concurrency for given in (16, None))
    limits = [RequestManager(concurrency=each).queue("http://localhost:8080").limit for each in (chosen, default)]
    assert (chosen, default, limits) == (16, 16, [math.inf, 1])
