"""Attention on one sequence, and the sequences of a batch in each layout. A sequence is [heads, tokens, head size]."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from asctwin.npu.operators.caches import paged
from asctwin.npu.operators.registry import choose

UNLIMITED = 2**31 - 1


def split(x: Tensor, layout: str, heads: int, lengths: Sequence[int] | None) -> list[Tensor]:
    """Views of `x`. In the layouts without a batch, the lengths are running totals."""
    choose("layout", layout, ["BSH", "SBH", "BSND", "BNSD", "NBSD", "TND", "NTD"])
    if "T" in layout:
        if not lengths:
            raise RuntimeError(f"the layout {layout} needs the sequences' lengths")
        x = x.transpose(0, 1) if layout == "TND" else x
        return [x[:, start:end] for start, end in zip([0, *lengths], lengths)]
    if "H" in layout:
        x, layout = x.unflatten(-1, (heads, -1)), layout.replace("H", "ND")
    x = x.permute([layout.index(axis) for axis in "BNSD"])
    return [x[at, :, : lengths[min(at, len(lengths) - 1)] if lengths else None] for at in range(len(x))]


def from_pages(cache: Tensor, tables: Tensor, lengths: Sequence[int] | None) -> list[Tensor]:
    if not lengths:
        raise RuntimeError("a block_table needs the lengths of the keys")
    return [paged(cache, table, lengths[min(at, len(lengths) - 1)]).transpose(0, 1) for at, table in enumerate(tables)]


def zeros_for(query: Tensor, layout: str, heads: int, width: int, wanted: str, dtype: torch.dtype) -> Tensor:
    """A result with the query's tokens, in the layout `wanted`."""
    sizes = {**dict(zip(layout, query.shape)), "N": heads, "D": width, "H": heads * width}
    return query.new_zeros([sizes[axis] for axis in wanted], dtype=dtype)


@dataclass
class Masking:
    """Which keys a query may not see. Without a mask the modes do nothing, as on a card."""

    mask: Tensor | None
    sparse_mode: int = 0
    before: int = UNLIMITED
    after: int = UNLIMITED

    def hidden(self, batch: int, query: Tensor, key: Tensor) -> Tensor | None:
        choose("sparse_mode", self.sparse_mode, range(5))
        if self.mask is None:
            return None
        rows, columns = query.shape[1], key.shape[1]
        if self.sparse_mode >= 2:
            shift = 0 if self.sparse_mode == 2 else columns - rows
            return outside_band(query, key, shift, *((self.before, self.after) if self.sparse_mode == 4 else ()))
        mask = self.mask
        # For one query, a mask of two dimensions has a row for each sequence.
        if mask.dim() > 2 or (rows == 1 and len(mask) > batch):
            mask = torch.atleast_2d(mask[min(batch, len(mask) - 1)])
        mask = mask[..., :rows, :columns].bool()
        return (
            mask if self.sparse_mode == 1 or rows == 1 else mask | outside_band(query, key, 0, self.before, self.after)
        )


def outside_band(query: Tensor, key: Tensor, shift: int, before: int = UNLIMITED, after: int = 0) -> Tensor:
    rows, columns = (torch.arange(x.shape[1], device=x.device) for x in (query, key))
    ahead = columns - rows.unsqueeze(1) - shift
    return (ahead > after) | (ahead < -before)


def scores_of(query: Tensor, key: Tensor) -> Tensor:
    """Neighbouring heads of the query share one of the key's."""
    return (query.float().unflatten(0, (len(key), -1)) @ key.float().unsqueeze(1).mT).flatten(0, 1)


def attend(scores: Tensor, value: Tensor, hidden: Tensor | None, sinks: Tensor | None = None) -> tuple[Tensor, ...]:
    """The result, and each row's largest score and sum of exponentials. A row that sees no key gives zeros."""
    if hidden is not None:
        scores = scores.masked_fill(hidden, -torch.inf)
    extra = scores.new_full((len(scores),), -torch.inf) if sinks is None else sinks.float()
    scores = torch.cat((scores, extra.view(-1, 1, 1).expand(-1, scores.shape[1], 1)), -1)
    peak = scores.detach().amax(-1, keepdim=True)
    weights = (scores - peak.nan_to_num(neginf=0)).exp()
    total = weights.sum(-1, keepdim=True)
    weights = (weights[..., :-1] / total.clamp(min=1)).unflatten(0, (len(value), -1))
    return (weights @ value.float().unsqueeze(1)).flatten(0, 1), peak, total
