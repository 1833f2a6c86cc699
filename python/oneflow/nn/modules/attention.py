"""Multi-head attention."""

from __future__ import annotations

import math
from typing import Any

import oneflow as flow
from oneflow import Tensor
from oneflow.nn import functional as F
from oneflow.nn import init
from oneflow.nn.modules._factory import Device, DType, empty_parameter
from oneflow.nn.modules.linear import Linear
from oneflow.nn.modules.module import Module

__all__ = ["MultiheadAttention"]


def _additive(mask: Tensor, name: str, shapes: list[tuple[int, ...]], dtype: flow.dtype) -> Tensor:
    """Here a true element of a bool mask hides a key, unlike in the function."""
    if mask.shape not in shapes:
        allowed = " or ".join(str(list(shape)) for shape in shapes)
        raise RuntimeError(f"{name} must have shape {allowed}, but got {list(mask.shape)}")
    if mask.dtype is flow.bool:
        return flow.zeros_like(mask, dtype=dtype).masked_fill(mask, -math.inf)
    if not mask.is_floating_point():
        raise TypeError(f"{name} must hold bools or floats, but got {mask.dtype}")
    return mask.to(dtype)


class MultiheadAttention(Module):
    """Projects queries, keys and values, attends with several heads, and projects the result.

    The tensors are `(L, N, E)`, or `(N, L, E)` with `batch_first`, or `(L, E)` without a batch.
    """

    _shown = ("embed_dim", "num_heads", "dropout", "batch_first")

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        if min(embed_dim, num_heads) <= 0 or embed_dim % num_heads:
            raise ValueError(f"num_heads must divide embed_dim, {embed_dim}, but got {num_heads}")
        self.embed_dim, self.num_heads, self.head_dim = embed_dim, num_heads, embed_dim // num_heads
        self.kdim, self.vdim = kdim or embed_dim, vdim or embed_dim
        self.dropout, self.add_zero_attn, self.batch_first = dropout, add_zero_attn, batch_first
        is_packed = self.kdim == self.vdim == embed_dim
        for name, is_wanted, shape in [
            ("in_proj_weight", is_packed, [3 * embed_dim, embed_dim]),
            ("q_proj_weight", not is_packed, [embed_dim, embed_dim]),
            ("k_proj_weight", not is_packed, [embed_dim, self.kdim]),
            ("v_proj_weight", not is_packed, [embed_dim, self.vdim]),
            ("in_proj_bias", bias, [3 * embed_dim]),
            ("bias_k", add_bias_kv, [1, 1, embed_dim]),
            ("bias_v", add_bias_kv, [1, 1, embed_dim]),
        ]:
            self.register_parameter(
                name, empty_parameter(shape, device, dtype) if is_wanted else None
            )
        self.out_proj = Linear(embed_dim, embed_dim, bias, device, dtype)
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for name, parameter in self.named_parameters():
            if name.endswith("proj_weight"):
                init.xavier_uniform_(parameter)
            elif name.endswith("bias"):
                init.zeros_(parameter)
            elif name.startswith("bias_"):
                init.xavier_normal_(parameter)

    def _project(self, query: Tensor, key: Tensor, value: Tensor) -> list[Tensor]:
        weight, bias = self.in_proj_weight, self.in_proj_bias
        if weight is not None and query is key is value:
            return [*F.linear(query, weight, bias).chunk(3, -1)]
        separate = self.q_proj_weight, self.k_proj_weight, self.v_proj_weight
        weights = separate if weight is None else weight.chunk(3)
        biases = [None] * 3 if bias is None else bias.chunk(3)
        return [*map(F.linear, (query, key, value), weights, biases)]

    def _mask(
        self, attn_mask: Tensor | None, padding: Tensor | None, q: Tensor, keys: int
    ) -> Tensor | None:
        batch, queries, _ = q.shape
        mask = None
        if attn_mask is not None:
            shapes: list[tuple[int, ...]] = [
                (queries, keys),
                (batch * self.num_heads, queries, keys),
            ]
            mask = _additive(attn_mask, "attn_mask", shapes, q.dtype)
            mask = mask.unflatten(0, (batch, self.num_heads)) if mask.ndim == 3 else mask
        if padding is not None:
            hidden = _additive(padding, "key_padding_mask", [(batch, keys)], q.dtype)[:, None, None]
            mask = hidden if mask is None else mask + hidden
        return mask

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Any]:
        """Returns the output, and with `need_weights` the weights, whose memory is quadratic.

        `is_causal` says that `attn_mask` is the causal mask, which may then be left out.
        """
        if not query.ndim == key.ndim == value.ndim in (2, 3):
            shapes = [list(each.shape) for each in (query, key, value)]
            raise RuntimeError(f"query, key and value must be all 2-D or all 3-D, but got {shapes}")
        is_batched = query.ndim == 3
        q, k, v = (
            each[None] if not is_batched else each if self.batch_first else each.transpose(0, 1)
            for each in self._project(query, key, value)
        )
        if not len(q) == len(k) == len(v):
            raise RuntimeError(
                f"query, key and value have batches of {len(q)}, {len(k)} and {len(v)}"
            )
        if key_padding_mask is not None and not is_batched:
            key_padding_mask = key_padding_mask[None]
        keys = k.shape[1]
        if self.bias_k is not None:
            k, v = (
                flow.cat([each, bias.expand(len(q), 1, -1)], 1)
                for each, bias in [(k, self.bias_k), (v, self.bias_v)]
            )
        if self.add_zero_attn:
            k, v = F.pad(k, (0, 0, 0, 1)), F.pad(v, (0, 0, 0, 1))
        if is_causal and not need_weights and key_padding_mask is None and k.shape[1] == keys:
            attn_mask = None
        elif is_causal and attn_mask is None:
            attn_mask = q.new_ones((q.shape[1], keys), dtype=flow.bool).triu(1)
        mask = self._mask(attn_mask, key_padding_mask, q, keys)
        if mask is not None and k.shape[1] > keys:
            mask = F.pad(mask, (0, k.shape[1] - keys))

        q, k, v = (
            each.unflatten(2, (self.num_heads, self.head_dim)).transpose(1, 2) for each in (q, k, v)
        )
        dropout, weights = self.dropout if self.training else 0.0, None
        if need_weights:
            scores = (q * self.head_dim**-0.5) @ k.mT
            weights = F.dropout((scores if mask is None else scores + mask).softmax(-1), dropout)
            mixed = weights @ v
            weights = weights.mean(1) if average_attn_weights else weights
            weights = weights if is_batched else weights[0]
        else:
            mixed = F.scaled_dot_product_attention(
                q, k, v, mask, dropout, is_causal and mask is None
            )
        order = (0, 2, 1, 3) if self.batch_first or not is_batched else (2, 0, 1, 3)
        output = self.out_proj(mixed.permute(order).flatten(2))
        return output if is_batched else output[0], weights
