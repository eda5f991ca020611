"""Stores to and loads from caches of keys and values. A paged one is [blocks, block size, heads, head size]."""

from __future__ import annotations

import torch
from torch import Tensor

from asctwin.npu.operators.norms import npu_rms_norm
from asctwin.npu.operators.registry import choose, operator, step
from asctwin.npu.operators.rotary import npu_interleave_rope


@step("(Tensor(a!) cache, Tensor slots, Tensor rows) -> ()", lambda *_: None)
def store_rows(cache: Tensor, slots: Tensor, rows: Tensor) -> None:
    """A negative slot stores nothing."""
    slots, block_size = slots.flatten().long(), cache.shape[1]
    kept = slots >= 0
    cache[slots[kept] // block_size, slots[kept] % block_size] = rows.reshape(len(slots), *cache.shape[2:])[kept]


@step("(Tensor cache, Tensor tables, Tensor starts, Tensor lengths, Tensor(a!) rows) -> ()", lambda *_: None)
def load_rows(cache: Tensor, tables: Tensor, starts: Tensor, lengths: Tensor, rows: Tensor) -> None:
    pieces = [paged(cache, *sequence) for sequence in zip(tables, lengths.tolist(), starts.tolist())]
    rows[: int(lengths.sum())] = torch.cat(pieces)


def paged(cache: Tensor, table: Tensor, length: int, start: int = 0) -> Tensor:
    """One sequence's tokens."""
    places = torch.arange(start, start + length, device=cache.device)
    return cache[table.long()[places // cache.shape[1]], places % cache.shape[1]]


@operator(
    "(Tensor key, Tensor value, Tensor(a!) key_cache, Tensor(b!) value_cache, Tensor slot_mapping, *, Tensor? "
    "compress_lens=None, Tensor? compress_seq_offsets=None, Tensor? seq_lens=None, str? cache_mode='PA_NZ') -> ()"
)
def npu_scatter_pa_kv_cache(
    key: Tensor, value: Tensor, key_cache: Tensor, value_cache: Tensor, slot_mapping: Tensor, cache_mode: str | None
) -> None:
    """Callers leave the mode at PA_NZ for plain caches too, so there the shape decides."""
    choose("cache_mode", cache_mode, [None, "Norm", "PA_NZ"])
    for rows, cache in ((key, key_cache), (value, value_cache)):
        is_fractal = cache_mode == "PA_NZ" and cache.shape[2:] != rows.shape[1:]
        store_rows(cache.transpose(1, 2) if is_fractal else cache, slot_mapping, rows)


@operator("(Tensor key, Tensor value, Tensor(a!) key_cache, Tensor(b!) value_cache, Tensor slot_indices) -> ()")
def _npu_reshape_and_cache(
    key: Tensor, value: Tensor, key_cache: Tensor, value_cache: Tensor, slot_indices: Tensor
) -> None:
    npu_scatter_pa_kv_cache(key, value, key_cache, value_cache, slot_indices, "PA_NZ")


@operator(
    "(Tensor key_cache, Tensor value_cache, Tensor block_tables, Tensor seq_lens, Tensor(a!) key, Tensor(b!) value, "
    "*, Tensor? seq_offset=None, bool is_seq_lens_cumsum=False) -> ()"
)
def npu_gather_pa_kv_cache(
    key_cache: Tensor,
    value_cache: Tensor,
    block_tables: Tensor,
    seq_lens: Tensor,
    key: Tensor,
    value: Tensor,
    seq_offset: Tensor | None,
    is_seq_lens_cumsum: bool,
) -> None:
    lengths = seq_lens.diff() if is_seq_lens_cumsum else seq_lens
    for cache, rows in ((key_cache, key), (value_cache, value)):
        load_rows(cache, block_tables, torch.zeros_like(lengths) if seq_offset is None else seq_offset, lengths, rows)


@operator(
    "(Tensor kv, Tensor gamma, Tensor cos, Tensor sin, Tensor index, Tensor k_cache, Tensor ckv_cache, *, Tensor? "
    "k_rope_scale=None, Tensor? c_kv_scale=None, Tensor? k_rope_offset=None, Tensor? c_kv_offset=None, Tensor? "
    "v=None, float epsilon=1e-5, str cache_mode='Norm', bool is_output_kv=False) -> (Tensor, Tensor, Tensor, Tensor)",
    ignores="is_output_kv",
)
def npu_kv_rmsnorm_rope_cache(
    kv: Tensor,
    gamma: Tensor,
    cos: Tensor,
    sin: Tensor,
    index: Tensor,
    k_cache: Tensor,
    ckv_cache: Tensor,
    epsilon: float,
    cache_mode: str,
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """It updates both caches, although its schema does not say so."""
    choose("cache_mode", cache_mode, ["Norm", "PA", "PA_BNSD"])
    latent = npu_rms_norm(kv[..., : len(gamma)], gamma, epsilon)[0]
    rotated = npu_interleave_rope(kv[..., len(gamma) :], cos, sin)
    for cache, rows in ((k_cache, rotated), (ckv_cache, latent)):
        if cache_mode == "Norm":
            starts = cache.shape[2] * torch.arange(len(kv), device=kv.device).unsqueeze(1)
            store_rows(cache.transpose(1, 2), torch.where(index < 0, index, index + starts), rows.transpose(1, 2))
        else:
            store_rows(cache, index, rows.transpose(1, 2))
    return k_cache, ckv_cache, rotated, latent


@operator("(Tensor(a!) self, Tensor indices, Tensor updates) -> Tensor(a!)")
def npu_scatter_nd_update_(x: Tensor, indices: Tensor, updates: Tensor) -> Tensor:
    return x.index_put_(indices.long().unbind(-1), updates)
