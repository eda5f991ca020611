"""Attention by its definition, in float64."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def golden(
    query: Array, key_cache: Array, value_cache: Array, block_table: Array, lengths: Array, scale: float
) -> Array:
    _, _, kv_heads, dim = key_cache.shape
    y = np.zeros(query.shape)
    for sequence, length in enumerate(lengths):
        keys, values = (
            cache[block_table[sequence]].reshape(-1, kv_heads, dim)[:length] for cache in (key_cache, value_cache)
        )
        groups = query[sequence].reshape(kv_heads, -1, dim).astype(np.float64)
        scores = scale * np.einsum("hgd,thd->hgt", groups, keys)
        weights = np.exp(scores - scores.max(-1, keepdims=True, initial=-np.inf))
        y[sequence] = np.einsum("hgt,thd->hgd", weights / weights.sum(-1, keepdims=True), values).reshape(-1, dim)
    return y
