"""A small model's probability that a statement follows from a text."""

from typing import Any

import torch
import transformers

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.models.local import weights
from etapp_langgraph.models.local.rendering import defuse, encode_chat
from etapp_langgraph.models.local.source import ModelSource
from etapp_langgraph.schema.text import whole_characters

_LONGEST_WINDOW = 512
_QUESTION = '{}\n\nBased on the paragraph above can we conclude that "{}"?\nOPTIONS:\n- yes\n- no'


class EntailmentModel:
    """An entailment classifier, a text-to-text model such as FLAN-T5, or a chat model. Only one thread may use it."""

    def __init__(self, source: ModelSource) -> None:
        device = weights.pick_device()
        config = weights.fetch(transformers.AutoConfig, source.base)
        self._classifier = any(name.endswith("ForSequenceClassification") for name in config.architectures or ())
        self._text_to_text = bool(config.is_encoder_decoder) and not self._classifier
        if self._classifier:
            labels = {str(label).lower(): position for position, label in config.id2label.items()}
            if "entailment" not in labels:
                raise ModelSetupError(f"{source.name} is a classifier with no label 'entailment', so it cannot read.")
            self._label = labels["entailment"]
            # float32 everywhere, so that a threshold means the same on every machine.
            model = weights.fetch(transformers.AutoModelForSequenceClassification, source.base, dtype=torch.float32)
        elif self._text_to_text:
            model = weights.fetch(transformers.AutoModelForSeq2SeqLM, source.base, dtype=weights.pick_dtype(device))
        else:
            model = weights.load_chat_weights(source, weights.pick_dtype(device))
        chat = not (self._classifier or self._text_to_text)
        self._tokenizer = (
            weights.load_tokenizer(source) if chat else weights.fetch(transformers.AutoTokenizer, source.base)
        )
        self._model = model.to(device).eval()
        limits = (self._tokenizer.model_max_length, getattr(config, "max_position_embeddings", None), _LONGEST_WINDOW)
        self._window: int = min(filter(None, limits))

    def support(self, text: str, statement: str) -> tuple[float, int]:
        """The probability, and the tokens read. A long text is read in parts, and the best part counts."""
        text, statement = (defuse(self._tokenizer, whole_characters(part)) for part in (text, statement))
        # One at a time: in a padded batch, the numbers would depend on the other questions.
        inputs = self._encode(text, statement)
        size = len(inputs["input_ids"])
        if size <= self._window:
            return round(self._probability(inputs), 6), size
        if len(text) <= len(statement):
            return self.support(text, statement[: len(statement) // 2])
        overlap = len(text) * 3 // 5
        halves = [self.support(part, statement) for part in (text[:overlap], text[-overlap:])]
        return max(probability for probability, _ in halves), sum(tokens for _, tokens in halves)

    def _encode(self, text: str, statement: str) -> dict[str, list[int]]:
        if self._classifier:
            return dict(self._tokenizer(text, statement, verbose=False))
        question = _QUESTION.format(text, statement)
        if self._text_to_text:
            return {"input_ids": self._tokenizer(question, verbose=False).input_ids}
        return {"input_ids": encode_chat(self._tokenizer, [{"role": "user", "content": question}]).ids}

    def _probability(self, encoded: dict[str, list[int]]) -> float:
        inputs: dict[str, Any] = {name: torch.tensor([ids], device=self._model.device) for name, ids in encoded.items()}
        with torch.inference_mode():
            if self._classifier:
                return float(self._model(**inputs).logits[0].softmax(0)[self._label])
            if self._text_to_text:
                inputs["decoder_input_ids"] = inputs["input_ids"].new_tensor(
                    [[self._model.config.decoder_start_token_id]]
                )
            else:
                inputs["logits_to_keep"] = 1
            logits = self._model(**inputs, use_cache=False).logits[0, -1].float()
        yes, no = (logits[self._first_tokens(word)].logsumexp(0) for word in ("yes", "no"))
        return float((yes - no).sigmoid())

    def _first_tokens(self, word: str) -> list[int]:
        return sorted({self._tokenizer(form, add_special_tokens=False).input_ids[0] for form in (word, word.title())})
