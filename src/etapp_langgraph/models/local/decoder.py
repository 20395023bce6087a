"""Gives the next token's logits while running the model as little as it can."""

import hashlib
import inspect
from array import array
from collections import OrderedDict, deque
from collections.abc import Callable, Sequence
from typing import Any

import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer

_KEPT_BYTES = 1 << 30
# A guess is taken from a match of this many tokens, and is this long: a longer match earns a bolder guess.
_GUESSES = ((6, 7), (2, 3))


class _RoomyLayer(DynamicLayer):  # type: ignore[misc]
    """Appends in place. DynamicLayer copies all its keys and values for every new token."""

    def __init__(self) -> None:
        super().__init__()
        self._room: list[Any] = []

    def update(self, key_states: Any, value_states: Any, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        if not self.is_initialized:
            self.lazy_initialization(key_states, value_states)
        start = self.get_seq_length()
        end = start + key_states.shape[2]
        if not self._room or end > self._room[0].shape[2]:
            larger = [new.new_empty(*new.shape[:2], 2 * end + 1024, new.shape[3]) for new in (key_states, value_states)]
            for room, old in zip(larger, self._room, strict=False):
                room[:, :, :start] = old[:, :, :start]
            self._room = larger
        self._room[0][:, :, start:end], self._room[1][:, :, start:end] = key_states, value_states
        self.keys, self.values = self._room[0][:, :, :end], self._room[1][:, :, :end]
        return self.keys, self.values


class Decoder:
    """Call `start`, then `logits` and `append` in turn.

    A prompt is read in blocks of a fixed size, and each block's keys and values are kept under a hash of all the
    tokens up to its end. So any later prompt that starts the same way skips them, and, since a block is always
    computed in the same shape, gets the very same numbers as it would with nothing kept.
    """

    def __init__(self, model: Any, block: int = 128) -> None:
        self.reused = 0
        """How many of the prompt's tokens did not have to be read again."""
        self._model, self._block = model, block
        # Sliding windows and recurrent state can be neither restored nor rolled back.
        self._plain = all(type(layer) is DynamicLayer for layer in DynamicCache(config=model.config).layers)
        accepted = inspect.signature(model.forward).parameters
        self._cache_argument = "cache" if "cache" in accepted else "past_key_values"
        self._keeps_logits = "logits_to_keep" in accepted
        self._blocks: OrderedDict[bytes, list[tuple[Any, Any]]] = OrderedDict()
        self._cache: Any = None
        self._tokens: list[int] = []
        self._unread = 0
        self._logits: Any = None
        self._guessed: deque[tuple[int, Any]] = deque()

    def start(self, prompt: Sequence[int], check: Callable[[], None]) -> None:
        """`check` is called between blocks, and may raise to give up."""
        self._cache = DynamicCache(config=self._model.config)
        if self._plain:
            self._cache.layers = [_RoomyLayer() for _ in self._cache.layers]
        self._tokens, self.reused = list(prompt), 0
        self._guessed.clear()
        self._unread = (len(prompt) - 1) % self._block + 1
        keys = [b""]
        for start in range(0, len(prompt) - self._unread, self._block):
            check()
            tokens = self._tokens[start : start + self._block]
            keys.append(hashlib.sha256(keys[-1] + array("q", tokens).tobytes()).digest())
            self._read_block(keys[-1], tokens)
        # Later blocks are useless without earlier ones, so they are the first to go.
        for key in reversed(keys):
            if key in self._blocks:
                self._blocks.move_to_end(key)
        size = sum(part.nbytes for layer in next(iter(self._blocks.values()), []) for part in layer)
        while len(self._blocks) * size > _KEPT_BYTES:
            self._blocks.popitem(last=False)

    def append(self, token: int) -> None:
        self._tokens.append(token)
        if self._guessed and self._guessed[0][0] == token:
            self._logits = self._guessed.popleft()[1]
            return
        if self._guessed:
            self._cache.crop(-len(self._guessed))
            self._guessed.clear()
        self._unread += 1

    def logits(self, room: int) -> Any:
        """`room` is how many more tokens may follow."""
        if self._unread:
            guess = self._guess()[: room - 1] if self._plain else []
            self._logits, *ahead = self._forward(self._tokens[-self._unread :] + guess, keep=1 + len(guess))
            self._guessed.extend(zip(guess, ahead, strict=True))
            self._unread = 0
        return self._logits

    def _guess(self) -> list[int]:
        """What followed the latest tokens last time. Replies copy a lot, and a few tokens cost as much as one."""
        tokens = self._tokens
        places = [at for at in range(len(tokens) - 1, 0, -1) if tokens[at - 1] == tokens[-1]]
        for matched, length in _GUESSES:
            for at in places:
                if at >= matched and tokens[at - matched : at] == tokens[-matched:]:
                    return tokens[at : at + length]
        return []

    def _read_block(self, key: bytes, tokens: list[int]) -> None:
        if key in self._blocks:
            for layer, kept in zip(self._cache.layers, self._blocks[key], strict=True):
                layer.update(*kept)
            self.reused += len(tokens)
            return
        self._forward(tokens, keep=1)
        if self._plain:
            newest = (slice(None), slice(None), slice(-len(tokens), None))
            self._blocks[key] = [
                (layer.keys[newest].clone(), layer.values[newest].clone()) for layer in self._cache.layers
            ]

    def _forward(self, tokens: list[int], keep: int) -> Any:
        options = {self._cache_argument: self._cache, **({"logits_to_keep": keep} if self._keeps_logits else {})}
        output = self._model(input_ids=torch.tensor([tokens], device=self._model.device), use_cache=True, **options)
        return output.logits[0, -keep:].float().cpu()
