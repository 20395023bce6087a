"""CPU time of the local model against transformers' own `generate`, on one thread, with the same weights and prompt.

python benchmarks/local_model.py [HUB_ID]
"""

import json
import sys
import time
from collections.abc import Callable

import torch
from langchain_core.messages import HumanMessage
from transformers import AutoModelForCausalLM, AutoTokenizer

from etapp_langgraph.models.local.chat import DEFAULT_MODEL, LocalChatModel
from etapp_langgraph.models.local.rendering import encode_chat
from etapp_langgraph.models.local.weights import pick_dtype
from etapp_langgraph.suites.bundled.personas import bundled_personas

NEW_TOKENS = 40


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main(source: str) -> None:
    torch.set_num_threads(1)
    persona = bundled_personas()[0]
    facts = json.dumps([persona.profile, persona.preferences])[:4000]
    messages = [HumanMessage(f"{facts}\n\nDescribe this person at length.")]
    dtype = pick_dtype(torch.device("cpu"))
    prompt = torch.tensor([encode_chat(AutoTokenizer.from_pretrained(source), messages).ids])
    plain = AutoModelForCausalLM.from_pretrained(source, dtype=dtype)
    ours = LocalChatModel(source=source, device="cpu", max_tokens=NEW_TOKENS)
    ours.invoke("Warm up.", max_tokens=2)
    plain.generate(prompt[:, :16], max_new_tokens=2)

    print(f"{source}, {dtype}: {prompt.shape[1]} tokens read, {NEW_TOKENS} written")
    theirs = cpu_seconds(lambda: plain.generate(prompt, do_sample=False, max_new_tokens=NEW_TOKENS))
    print(f"transformers generate: {theirs:.1f} s")
    for label in ("local, new prompt", "local, prompt seen before"):
        print(f"{label}: {cpu_seconds(lambda: ours.invoke(messages)):.1f} s")
    if usage := ours.invoke(messages).usage_metadata:
        print(f"tokens that local wrote: {usage['output_tokens']}")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else DEFAULT_MODEL)
