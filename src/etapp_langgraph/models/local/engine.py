"""Writes a local model's replies, under a grammar where asked. Only one thread may use an engine."""

from dataclasses import dataclass
from typing import Any, Self

import llguidance
import llguidance.hf
import torch
from langchain_core.messages import AIMessage

from etapp_langgraph.errors import EtappError, ModelSetupError
from etapp_langgraph.models.failures import ContextOverflow
from etapp_langgraph.models.local import weights
from etapp_langgraph.models.local.decoder import Decoder
from etapp_langgraph.models.local.grammar import Grammars
from etapp_langgraph.models.local.guidance import Choices, guided_choices, requested_choices, steps_so_far
from etapp_langgraph.models.local.job import GenerationJob
from etapp_langgraph.models.local.reading import LocalCall, react_calls, split_reply
from etapp_langgraph.models.local.rendering import CALL_CLOSE, CALL_OPEN, encode_chat, has_tool_template
from etapp_langgraph.models.local.source import ModelSource

_BRIEF_CHARS, _LAST_SENTENCE_CHARS = 600, 200


@dataclass(frozen=True)
class _Draft:
    text: str
    tokens: list[int]
    finished: bool
    reused: int


class Engine:
    def __init__(self, name: str, model: Any, tokenizer: Any) -> None:
        self._name, self._tokenizer = name, tokenizer
        config = model.config.get_text_config()
        self._window: int = getattr(config, "max_position_embeddings", None) or tokenizer.model_max_length
        ends = model.generation_config.eos_token_id
        self._ends = sorted({tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {None})
        size = max(config.vocab_size, len(tokenizer))
        self._vocabulary = llguidance.hf.from_tokenizer(tokenizer, n_vocab=size, eos_token=self._ends)
        added = tokenizer.get_added_vocab()
        self._tags = {
            tag: added[tag]
            for tag in (CALL_OPEN, CALL_CLOSE)
            if tag in added and self._vocabulary.is_special_token(added[tag])
        }
        self._decoder = Decoder(model, block=128 if model.device.type == "cpu" else 512)

    @classmethod
    def load(cls, source: ModelSource, dtype: str, device: str) -> Self:
        place = weights.pick_device(device)
        model = weights.load_chat_weights(source, weights.pick_dtype(place, dtype)).to(place)
        return cls(source.name, model, weights.load_tokenizer(source))

    def reply(self, job: GenerationJob) -> AIMessage:
        job.check()
        if not job.messages:
            raise EtappError("A chat model needs at least one message.")
        native = job.protocol == "native" and bool(job.tools)
        prompt = encode_chat(self._tokenizer, job.messages, job.tools if native else ()).ids
        guided = job.settings.constrained and job.settings.guided and not has_tool_template(self._tokenizer)
        steps = steps_so_far(job.messages) if guided else []
        choices = requested_choices(job.tools, job.tool_choice)
        choices = guided_choices(choices, steps) if guided else choices
        opening: list[int] = []
        while True:
            draft = self._write(
                job,
                prompt,
                self._grammar(job, choices, guided),
                opening,
                brief=guided and not job.json_schema,
                show=not (steps and choices.tools),
            )
            text, calls = split_reply(draft.text) if native else (draft.text.strip(), [])
            made = react_calls(text) if job.protocol == "react" else calls
            seen = [step.call for step in steps]
            fresh = [call for index, call in enumerate(made) if call not in seen + made[:index]] if guided else made
            fewer = choices.without({call.name for call in made})
            if fresh or fewer == choices:
                return self._message(job, text, fresh if native else [], draft, len(prompt))
            choices = fewer
            # It only repeated itself. It tries again without that tool, but keeps a ReAct step's thought.
            pieces = enumerate(self._vocabulary.decode_bytes([token]) for token in draft.tokens)
            opening = draft.tokens[: next((at for at, piece in pieces if b"\n" in piece), 0)] if not native else []

    def _grammar(self, job: GenerationJob, choices: Choices, guided: bool) -> str | None:
        if not job.settings.constrained:
            return None
        grammars = Grammars(string_chars=job.settings.max_string_chars, plain_answers=guided, tags=self._tags)
        if job.protocol == "react":
            return grammars.react(choices)
        if job.tools:
            return grammars.native(choices)
        if job.json_schema is not None:
            return grammars.document(job.json_schema)
        return grammars.text() if guided and job.protocol == "text" else None

    def _write(
        self, job: GenerationJob, prompt: list[int], grammar: str | None, opening: list[int], *, brief: bool, show: bool
    ) -> _Draft:
        room = min(job.settings.max_tokens, self._window - len(prompt))
        if room <= 0:
            raise self._overflow(prompt)
        matcher = llguidance.LLMatcher(self._vocabulary, grammar, log_level=0) if grammar else None
        if matcher and matcher.is_error():
            cause = matcher.get_error().splitlines()[0][:200]
            raise ModelSetupError(f"A schema cannot be enforced ({cause}). Use the model option constrained=false.")
        dice = torch.Generator()
        dice.manual_seed(dice.seed() if job.settings.seed is None else job.settings.seed)
        # A stop text could only match inside a string of a constrained call, and must not cut that.
        stops = () if matcher and (job.tools or job.json_schema) else job.stop
        tokens: list[int] = []
        text, finished = "", False
        with torch.inference_mode():
            self._decoder.start(prompt, job.check)
            while not finished and len(tokens) < room:
                job.check()
                left = room - len(tokens)
                known = opening[len(tokens) :] or (matcher.compute_ff_tokens() if matcher else [])
                new = known[:left] or [self._choose(job, matcher, dice, left)]
                if finished := new[0] in self._ends:
                    break
                if matcher and not matcher.consume_tokens(new):
                    raise RuntimeError(f"Constrained decoding failed: {matcher.get_error().splitlines()[0]}")
                for token in new:
                    self._decoder.append(token)
                tokens += new
                text = self._tokenizer.decode(tokens, clean_up_tokenization_spaces=False)
                if cuts := [text.index(stop) for stop in stops if stop in text]:
                    text = text[: min(cuts)]
                finished = bool(cuts) or bool(matcher and matcher.is_stopped())
                finished = finished or bool(brief and matcher and _has_run_on(text) and matcher.is_accepting())
                if show:
                    job.show(_settled(text, stops))
        if not finished and room < job.settings.max_tokens:
            raise self._overflow(prompt)
        return _Draft(text, tokens, finished, self._decoder.reused)

    def _choose(self, job: GenerationJob, matcher: Any, dice: Any, room: int) -> int:
        logits = self._decoder.logits(room)
        if matcher:
            allowed = torch.frombuffer(bytearray(matcher.compute_logit_bias()), dtype=torch.uint8)[: len(logits)]
            if matcher.is_error():
                raise RuntimeError(f"Constrained decoding failed: {matcher.get_error().splitlines()[0]}")
            logits = logits.masked_fill(allowed == 0, -torch.inf)
        if job.settings.temperature == 0:
            return int(logits.argmax())
        return int(
            torch.multinomial(((logits - logits.max()) / job.settings.temperature).softmax(-1), 1, generator=dice)
        )

    def _message(self, job: GenerationJob, text: str, calls: list[LocalCall], draft: _Draft, read: int) -> AIMessage:
        written = len(draft.tokens)
        earlier = sum(len(message.tool_calls) for message in job.messages if isinstance(message, AIMessage))
        return AIMessage(
            text,
            tool_calls=[{**call._asdict(), "id": f"call{earlier + n:05d}"} for n, call in enumerate(calls, 1)],
            response_metadata={
                "model_name": self._name,
                "finish_reason": ("tool_calls" if calls else "stop") if draft.finished else "length",
            },
            usage_metadata={
                "input_tokens": read,
                "output_tokens": written,
                "total_tokens": read + written,
                "input_token_details": {"cache_read": draft.reused},
            },
        )

    def _overflow(self, prompt: list[int]) -> ContextOverflow:
        return ContextOverflow(
            f"{len(prompt):,} tokens leave no room to reply in {self._name}'s window of {self._window:,}."
        )


def _has_run_on(text: str) -> bool:
    """Past its length, a brief answer may only finish its sentence."""
    excess = len(text.rpartition("\nFinal Answer: ")[2]) - _BRIEF_CHARS
    return excess > _LAST_SENTENCE_CHARS or (
        excess > 0 and text.endswith((".", "!", "?", "\n")) and not text[-2].isdigit()
    )


def _settled(text: str, stops: Any) -> str:
    """The start of a reply that no later token can take back: no call, half a character or half a stop text."""
    held = max(map(len, stops), default=0)
    return text[: max(0, len(text) - held)].partition("<")[0].rstrip("\ufffd").strip()
