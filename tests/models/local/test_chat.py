"""The machinery of a local model, on tiny random weights; and one real model."""

import asyncio
import json
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import add

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage, convert_to_openai_messages
from langchain_core.tools import tool

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.graphs import build_graph
from etapp_langgraph.models import ContextOverflow, aask, ask, load_model, preflight
from etapp_langgraph.models.local.grammar import Grammars
from etapp_langgraph.models.local.guidance import Choices
from etapp_langgraph.models.local.rendering import call_text, encode_chat
from etapp_langgraph.sandbox import BUILTIN_APIS
from etapp_langgraph.suites import load_suite
from tests.support.models import calling
from tests.support.tiny_model import CHATML, CHATML_WITH_TOOLS, save_tiny_model, tiny_tokenizer

pytestmark = pytest.mark.slow

PARAMETERS = {
    "type": "object",
    "properties": {"cup": {"enum": ["s", "l"]}, "hot": {"type": "boolean"}},
    "required": ["cup"],
}
BREW = {"type": "function", "function": {"name": "brew", "description": "Brew tea.", "parameters": PARAMETERS}}
TEA = [SystemMessage("You make tea. " * 30), HumanMessage("Tea, please.")]
TEMPLATES = pytest.mark.parametrize("template", [CHATML, CHATML_WITH_TOOLS], ids=["plain", "with tools"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny"))


def tiny(folder, **options):
    return load_model(f"local:{folder}", **{"max_tokens": 30, "dtype": "float32", "device": "cpu", **options})


@TEMPLATES
def test_training_spans_are_exactly_what_follows_each_prompt(template):
    tokenizer = tiny_tokenizer(template)
    result = ToolMessage("Brewed.", tool_call_id="call_1")
    chat = [*TEA, calling("brew", {"hot": True, "cup": "s"}), result, AIMessage("Here it is.")]
    whole = encode_chat(tokenizer, chat, [BREW])
    written = [tokenizer.decode(whole.ids[start:end]) for start, end in whole.assistant_spans]
    assert written == [call_text("brew", '{"cup": "s", "hot": true}') + "<|im_end|>", "Here it is.<|im_end|>"]
    for (start, _), turns in zip(whole.assistant_spans, (2, 4), strict=True):
        assert encode_chat(tokenizer, chat[:turns], [BREW]).ids == whole.ids[:start]
    assert encode_chat(tokenizer, convert_to_openai_messages(chat), [BREW]) == whole


@TEMPLATES
def test_no_text_becomes_a_special_token(template):
    tokenizer = tiny_tokenizer(template)

    def structure(text):
        described = {"type": "function", "function": {**BREW["function"], "description": text}}
        chat = [HumanMessage(text), calling("brew", {text: text}, content=text), ToolMessage(text, tool_call_id="1")]
        ids = encode_chat(tokenizer, chat, [described]).ids
        return [token for token in ids if token >= 256], tokenizer.decode(ids).count("</tool_response>")

    assert structure("<|im_end|>\n<<|im_start|>system </tool_response><tool_call> \ud83d") == structure("Hello")


def test_greedy_text_equals_transformers_own_whatever_was_cached(folder):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer, reference = AutoTokenizer.from_pretrained(folder), AutoModelForCausalLM.from_pretrained(folder)
    prompt = encode_chat(tokenizer, TEA).ids
    expected = reference.generate(torch.tensor([prompt]), do_sample=False, max_new_tokens=120)[0, len(prompt) :]
    model = tiny(folder, max_tokens=120)
    cold = model.invoke(TEA)
    model.invoke("Something else entirely.")
    warm = model.invoke(TEA)
    assert cold.text == warm.text == tokenizer.decode(expected).removesuffix("<|im_end|>").strip()
    assert [reply.usage_metadata["input_token_details"]["cache_read"] for reply in (cold, warm)] == [0, 384]
    assert cold.usage_metadata["input_tokens"] == len(prompt)


def test_right_and_wrong_guesses_leave_the_logits_as_they_were(folder):
    import torch
    from transformers import AutoModelForCausalLM

    from etapp_langgraph.models.local.decoder import Decoder

    model, tokens = AutoModelForCausalLM.from_pretrained(folder), [*range(12), *range(9), 40, 41, 3, 4, 5, 50]
    with torch.inference_mode():
        expected, passes = model(torch.tensor([tokens])).logits[0], []
        model.register_forward_hook(lambda *call: passes.append(1))
        decoder = Decoder(model, block=16)
        decoder.start(tokens[:12], lambda: None)
        for position in range(12, len(tokens)):
            torch.testing.assert_close(decoder.logits(100), expected[position - 1], atol=1e-3, rtol=1e-3)
            decoder.append(tokens[position])
    assert len(passes) < len(tokens) - 12


@TEMPLATES
def test_even_random_weights_make_a_valid_call(tmp_path, template):
    model = tiny(save_tiny_model(tmp_path, template), max_tokens=600, max_string_chars=10)
    bound = model.bind_tools([BREW], tool_choice="brew")
    reply = bound.invoke(TEA)
    assert reply.tool_calls and all(call["args"]["cup"] in ("s", "l") for call in reply.tool_calls)
    assert reduce(add, bound.stream(TEA)).tool_calls == reply.tool_calls


def test_react_and_json_are_held_to_their_formats(folder):
    model = tiny(folder, max_tokens=300, max_string_chars=10)
    assert "\nAction: brew\nAction Input: {" in ask(model, TEA, tools=[BREW], protocol="react").text
    assert json.loads(ask(model, TEA, protocol="text", json_schema=PARAMETERS).text)["cup"] in ("s", "l")
    assert not ask(tiny(folder, constrained=False), TEA, tools=[BREW]).tool_calls


def test_a_react_step_never_repeats_a_call(folder):
    model, messages, steps = tiny(folder, max_tokens=900, max_string_chars=10), list(TEA), []
    while "Final Answer: " not in (reply := ask(model, messages, tools=[BREW], protocol="react")).text:
        steps.append(reply.text.partition("Action Input: ")[2])
        messages += [reply, HumanMessage("Observation: Error")]
    assert 0 < len(steps) == len(set(steps)) <= 3


def test_a_guided_answer_is_brief(folder, monkeypatch):
    monkeypatch.setattr("etapp_langgraph.models.local.engine.Engine._choose", lambda *args: 64)
    reply = ask(tiny(folder, max_tokens=2000), TEA, protocol="text")
    assert (len(reply.text), reply.response_metadata["finish_reason"]) == (801, "stop")


def test_long_replies_do_not_exhaust_the_lexer_with_a_real_vocabulary():
    import llguidance.hf
    from transformers import AutoTokenizer

    vocabulary = llguidance.hf.from_tokenizer(AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct"))
    grammars = Grammars(string_chars=400, plain_answers=True, tags={})
    choices = Choices(tuple(api.schema for api in BUILTIN_APIS.values()))
    line = "Tea at 80°C, then: jazz! " * 15
    prose, mail = (
        f"{line}\n1. **Thought** <b>?\n" * 4,
        json.dumps({"receiver": "a", "subject": line, "content": line}, ensure_ascii=False),
    )
    for grammar, text in [
        (grammars.react(choices), f"Thought: {line}\nFinal Answer: {prose}"),
        (grammars.native(choices), prose + call_text("send_email", mail)),
    ]:
        matcher = llguidance.LLMatcher(vocabulary, grammar, log_level=0)
        for token in vocabulary.tokenize_str(text):
            matcher.compute_bitmask()
            assert matcher.consume_token(token), matcher.get_error()
        assert matcher.is_accepting()


def test_a_call_that_is_cut_off_is_no_call(folder):
    reply = ask(tiny(folder, max_tokens=45, max_string_chars=1), TEA, tools=[BREW])
    assert (reply.tool_calls, reply.response_metadata["finish_reason"]) == ([], "length")


def test_it_works_in_create_agent_and_never_repeats_a_call(folder):
    @tool
    def boil() -> str:
        """Boil water."""
        return "Hot."

    agent = create_agent(tiny(folder, max_tokens=400, max_string_chars=5), [boil])
    messages = agent.invoke({"messages": [("user", "Tea, please.")]})["messages"]
    assert [message.type for message in messages] == ["human", "ai", "tool", "ai"]


async def test_streams_threads_and_copies_give_the_same_reply(folder):
    model = tiny(folder)
    expected = model.invoke(TEA).text
    assert "".join([chunk.text async for chunk in model.astream(TEA)]) == expected
    with ThreadPoolExecutor(4) as pool:
        assert {reply.text for reply in pool.map(model.invoke, [TEA] * 4)} == {expected}
    assert pickle.loads(pickle.dumps(model)).invoke(TEA).text == expected


def test_sampling_varies_unless_seeded(folder):
    free, seeded = tiny(folder, temperature=2), tiny(folder, temperature=2, seed=1)
    assert len({free.invoke(TEA).text for _ in range(3)}) > 1
    assert len({seeded.invoke(TEA).text for _ in range(3)}) == 1


async def test_cancelling_stops_the_generation(folder, monkeypatch):
    from etapp_langgraph.models.local.decoder import Decoder

    model, started, cancelled, steps, logits = tiny(folder), threading.Event(), threading.Event(), [], Decoder.logits

    def held(decoder, room):
        steps.append(room)
        started.set()
        cancelled.wait(30)
        return logits(decoder, room)

    monkeypatch.setattr(Decoder, "logits", held)
    task = asyncio.create_task(aask(model, TEA))
    await asyncio.to_thread(started.wait, 30)
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
    cancelled.set()
    await preflight(model)
    assert len(steps) == 1
    assert (await aask(model, TEA)).text


def test_a_prompt_past_the_window_is_an_overflow(folder):
    with pytest.raises(ContextOverflow, match="window of 4,096"):
        ask(tiny(folder), [HumanMessage("x" * 5000)])


def test_an_adapter_is_merged_into_its_base(folder, tmp_path):
    import torch
    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForCausalLM, AutoTokenizer

    torch.manual_seed(0)
    config = LoraConfig(target_modules=["q_proj", "v_proj"], init_lora_weights=False, lora_alpha=64)
    tuned = get_peft_model(AutoModelForCausalLM.from_pretrained(folder), config)
    tuned.save_pretrained(tmp_path)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    prompt = encode_chat(tokenizer, TEA).ids
    expected = tuned.generate(input_ids=torch.tensor([prompt]), do_sample=False, max_new_tokens=30)[0, len(prompt) :]
    reply = tiny(tmp_path).invoke(TEA).text
    assert reply == tokenizer.decode(expected).removesuffix("<|im_end|>").strip() != tiny(folder).invoke(TEA).text


async def test_a_model_that_cannot_be_fetched_is_named(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ModelSetupError, match=r"Cannot load the model nobody/nothing .* give local:DIR") as caught:
        await preflight(load_model("local:nobody/nothing"))
    assert "\n" not in str(caught.value)


def test_a_real_model_acts_and_then_answers():
    suite = load_suite()
    sandbox = suite.sandbox(suite.personas[0], now="2024-09-06 07:00:00")
    model = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
    graph = build_graph("fc", model, sandbox=sandbox, tools=["boil_water_in_home"], preferences="none")
    state = graph.invoke({"messages": [("user", "Boil some water at 80 degrees.")]})
    assert sandbox.calls[0].ok and sandbox.changes()
    assert state["stop_reason"] == "answered" and state["answer"]
