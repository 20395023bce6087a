"""The same arithmetic as transformers', arranged for a CPU that writes a few tokens at a time."""

from functools import partial
from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

_ATTENTION = "etapp_folded_sdpa"


def pack_linear_layers(model: Any) -> None:
    """Lay the weights out for oneDNN once. torch otherwise does so in every call, at the cost of a product."""
    if model.device.type != "cpu" or not _can_pack(model.dtype):
        return
    for layer in model.modules():
        if type(layer) is torch.nn.Linear and layer.weight.dtype == model.dtype:
            layer.forward = partial(_pack_on_first_use, layer)


def fold_attention(model: Any) -> None:
    if model.device.type == "cpu" and model.config._attn_implementation == "sdpa":
        AttentionInterface.register(_ATTENTION, _folded_attention)
        AttentionMaskInterface.register(_ATTENTION, sdpa_mask)
        model.set_attn_implementation(_ATTENTION)


def _pack_on_first_use(layer: Any, inputs: Any) -> Any:
    """A layer that is never called keeps its weight, which its owner may be reading directly."""
    layer.forward = _packed(layer)
    # Frees the unpacked copy, unless the embedding shares it. Some models read a weight's dtype.
    layer.weight = torch.nn.Parameter(layer.weight.new_empty(0), requires_grad=False)
    return layer.forward(inputs)


def _packed(layer: Any) -> Any:
    weight, bias = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), 16), layer.bias
    product = torch.ops.mkldnn._linear_pointwise.default
    return lambda inputs: product(inputs, weight, bias, "none", [], "")


def _can_pack(dtype: Any) -> bool:
    """These operators are private, and absent from some builds of torch."""
    layer = torch.nn.utils.skip_init(torch.nn.Linear, 8, 8, bias=False, dtype=dtype)
    torch.nn.init.eye_(layer.weight)
    inputs = torch.arange(8, dtype=dtype)[None]
    try:
        return bool(torch.equal(_packed(layer)(inputs), inputs))
    except (AttributeError, RuntimeError):
        return False


def _folded_attention(module: Any, query: Any, key: Any, value: Any, mask: Any, **options: Any) -> tuple[Any, None]:
    """Heads that share keys become rows of one query, so that the keys are read once and never copied."""
    batch, heads, length, width = query.shape
    groups = heads // key.shape[1]
    unusual = any(options.get(name) is not None for name in ("softcap", "position_bias", "s_aux"))
    if groups == 1 or unusual or (length > 1 if mask is None else mask.shape[1] > 1):
        return sdpa_attention_forward(module, query, key, value, mask, **options)  # type: ignore[no-any-return]
    output = torch.nn.functional.scaled_dot_product_attention(
        query.reshape(batch, -1, groups * length, width),
        key,
        value,
        None if mask is None else mask[..., : key.shape[2]].repeat(1, 1, groups, 1),
        scale=options.get("scaling"),
    )
    return output.reshape(batch, heads, length, -1).transpose(1, 2).contiguous(), None
