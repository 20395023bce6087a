"""A small model's probability that the answer to a question is yes."""

from typing import Any, NamedTuple

import torch
import transformers

from etapp_langgraph.models.local import weights
from etapp_langgraph.models.local.rendering import defuse, encode_chat
from etapp_langgraph.models.local.source import ModelSource

_LONGEST_WINDOW = 1024


class YesNoAnswer(NamedTuple):
    yes: float
    tokens_read: int


class YesNoModel:
    """A text-to-text model such as FLAN-T5, or a chat model. Only one thread may use it."""

    def __init__(self, source: ModelSource) -> None:
        device = weights.pick_device()
        dtype = weights.pick_dtype(device)
        config = weights.fetch(transformers.AutoConfig, source.base)
        self._text_to_text = bool(config.is_encoder_decoder)
        if self._text_to_text:
            model = weights.fetch(transformers.AutoModelForSeq2SeqLM, source.base, dtype=dtype)
            self._tokenizer = weights.fetch(transformers.AutoTokenizer, source.base)
        else:
            model, self._tokenizer = weights.load_chat_weights(source, dtype), weights.load_tokenizer(source)
        self._model = model.to(device).eval()
        limits = (self._tokenizer.model_max_length, getattr(config, "max_position_embeddings", None), _LONGEST_WINDOW)
        self.window: int = min(filter(None, limits)) - len(self._encode(""))
        """The most tokens that a question may have."""
        self._yes, self._no = (self._first_tokens(word) for word in ("yes", "no"))

    def count(self, text: str) -> int:
        return len(self._tokenizer(defuse(self._tokenizer, text), add_special_tokens=False, verbose=False).input_ids)

    def answer(self, question: str) -> YesNoAnswer:
        # One at a time: in a padded batch, the numbers would depend on the other questions.
        ids = torch.tensor([self._encode(question)], device=self._model.device)
        options: dict[str, Any] = {"logits_to_keep": 1}
        if self._text_to_text:
            options = {"decoder_input_ids": ids.new_tensor([[self._model.config.decoder_start_token_id]])}
        with torch.inference_mode():
            logits = self._model(input_ids=ids, use_cache=False, **options).logits[0, -1].float()
        return YesNoAnswer(
            float((logits[self._yes].logsumexp(0) - logits[self._no].logsumexp(0)).sigmoid()), ids.shape[1]
        )

    def _encode(self, question: str) -> list[int]:
        if self._text_to_text:
            return list(self._tokenizer(defuse(self._tokenizer, question), verbose=False).input_ids)
        return encode_chat(self._tokenizer, [{"role": "user", "content": question}]).ids

    def _first_tokens(self, word: str) -> list[int]:
        return sorted({self._tokenizer(form, add_special_tokens=False).input_ids[0] for form in (word, word.title())})
