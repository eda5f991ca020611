"""Choosing experts, sending tokens to them, and gathering their results."""

from __future__ import annotations

import torch
from torch import Tensor

from asctwin.npu.operators.quantization import per_token
from asctwin.npu.operators.registry import choose, operator


def top_k(scores: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """Of equal scores, the first comes first."""
    values, indices = scores.sort(dim=-1, descending=True, stable=True)
    return values[..., :k].contiguous(), indices[..., :k].contiguous()


def _counts(experts: Tensor, count: int) -> Tensor:
    """Experts from `count` on are left out."""
    experts = experts.long().clamp(max=count)
    return experts.new_zeros(count + 1).scatter_add(0, experts, torch.ones_like(experts))[:count]


@operator("(Tensor x, Tensor? finished=None, int k=1) -> (Tensor, Tensor, Tensor)")
def npu_moe_gating_top_k_softmax(x: Tensor, finished: Tensor | None, k: int) -> tuple[Tensor, Tensor, Tensor]:
    weights, experts = top_k(x.float().softmax(-1), k)
    if finished is not None:
        experts = experts.masked_fill(finished.unsqueeze(-1), x.shape[-1])
    rows = torch.arange(experts.numel(), dtype=torch.int32, device=x.device).view(k, -1).T.reshape(experts.shape)
    return weights.to(x.dtype), experts.int(), rows.contiguous()


@operator(
    "(Tensor x, int k, *, Tensor? bias=None, int k_group=1, int group_count=1, int group_select_mode=0, int renorm=0, "
    "int norm_type=0, bool out_flag=False, float routed_scaling_factor=1.0, float eps=1e-20) -> (Tensor, Tensor, "
    "Tensor)",
    ignores="out_flag",
)
def npu_moe_gating_top_k(
    x: Tensor,
    k: int,
    bias: Tensor | None,
    k_group: int,
    group_count: int,
    group_select_mode: int,
    norm_type: int,
    routed_scaling_factor: float,
    eps: float,
) -> tuple[Tensor, Tensor, Tensor]:
    choose("norm_type", norm_type, [0, 1])
    norm = x.float().sigmoid() if norm_type == 1 else x.float().softmax(-1)
    groups = (norm if bias is None else norm + bias).unflatten(-1, (group_count, -1))
    best = top_k(top_k(groups, 2 if group_select_mode == 1 else 1)[0].sum(-1), k_group)[1]
    passed_over = torch.ones_like(groups[..., 0], dtype=torch.bool).scatter(-1, best, False)
    experts = top_k(groups.masked_fill(passed_over.unsqueeze(-1), -torch.inf).flatten(-2), k)[1]
    weights = norm.gather(-1, experts)
    if norm_type == 1:
        weights = weights / (weights.sum(-1, keepdim=True) + eps)
    return (weights * routed_scaling_factor).to(x.dtype), experts.int(), norm


@operator("(Tensor x, Tensor row_idx, Tensor expert_idx, int active_num) -> (Tensor, Tensor, Tensor)")
def npu_moe_init_routing(
    x: Tensor, row_idx: Tensor, expert_idx: Tensor, active_num: int
) -> tuple[Tensor, Tensor, Tensor]:
    experts, order = expert_idx.flatten().sort(stable=True)
    sources = row_idx.flatten()[order].long()
    return x[sources[: min(active_num, len(x)) * expert_idx.shape[1]] % len(x)], sources.argsort().int(), experts


@operator(
    "(Tensor x, Tensor expert_idx, *, Tensor? scale=None, Tensor? offset=None, int active_num=-1, int "
    "expert_capacity=-1, int expert_num=-1, int drop_pad_mode=0, int expert_tokens_num_type=0, bool "
    "expert_tokens_num_flag=False, int quant_mode=-1, int[2] active_expert_range=[], int row_idx_type=0, int? "
    "x_dtype=None) -> (Tensor, Tensor, Tensor, Tensor)",
    ignores="expert_capacity expert_tokens_num_flag",
)
def npu_moe_init_routing_v2(
    x: Tensor,
    expert_idx: Tensor,
    scale: Tensor | None,
    active_num: int,
    expert_num: int,
    expert_tokens_num_type: int,
    quant_mode: int,
    active_expert_range: list[int],
    row_idx_type: int,
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    choose("quant_mode", quant_mode, [-1, 1])
    choose("expert_tokens_num_type", expert_tokens_num_type, [0, 1])
    first, end = active_expert_range or (0, expert_num)
    if not 0 <= first < end:
        raise RuntimeError(
            f"expert_num or active_expert_range must give at least one expert, but give [{first}, {end})"
        )
    chosen = expert_idx.flatten() - first
    is_idle = (chosen < 0) | (chosen >= end - first)
    experts, order = chosen.masked_fill(is_idle, end - first).sort(stable=True)
    taken = slice(active_num if active_num > 0 else None)
    sources = order[taken] // expert_idx.shape[1]
    rows = x[sources]
    if quant_mode == 1:
        smoothing = 1 if scale is None else scale[experts[taken].clamp(max=len(scale) - 1)]
        rows, scales = per_token(rows.float() * smoothing)
    else:
        scales = x.new_empty(len(rows), dtype=torch.float32) if scale is None else scale[sources]
    counts = _counts(experts, end - first)
    places = order if row_idx_type == 1 else order.argsort().masked_fill(is_idle, -1)
    return rows, places.int(), counts.cumsum(0) if expert_tokens_num_type == 0 else counts, scales


@operator("(Tensor sorted_expert_for_source_row, int num_expert) -> Tensor")
def npu_moe_compute_expert_tokens(sorted_expert_for_source_row: Tensor, num_expert: int) -> Tensor:
    return _counts(sorted_expert_for_source_row, num_expert).cumsum(0).int()


@operator(
    "(Tensor expanded_permuted_rows, Tensor? skip1, Tensor? skip2, Tensor? bias, Tensor? scales, Tensor "
    "expanded_src_to_dst_row, Tensor? export_for_source_row, int? drop_pad_mode=0) -> Tensor"
)
def npu_moe_finalize_routing(
    expanded_permuted_rows: Tensor,
    skip1: Tensor | None,
    skip2: Tensor | None,
    bias: Tensor | None,
    scales: Tensor | None,
    expanded_src_to_dst_row: Tensor,
    export_for_source_row: Tensor | None,
    drop_pad_mode: int | None,
) -> Tensor:
    """Modes 0 and 1 list the places choice by choice, and the others token by token. -1 is a dropped one."""
    k = 1 if scales is None else scales.shape[1]
    places = expanded_src_to_dst_row.view(-1, k) if drop_pad_mode in (2, 3) else expanded_src_to_dst_row.view(k, -1).T
    y = expanded_permuted_rows.flatten(0, -2)[places.long()].float()
    if bias is not None and export_for_source_row is not None:
        y = y + bias[export_for_source_row.long()]
    y = (y if scales is None else y * scales.unsqueeze(-1)).masked_fill(places.unsqueeze(-1) < 0, 0).sum(1)
    return sum((skip for skip in (skip1, skip2) if skip is not None), y).to(expanded_permuted_rows.dtype)


@operator("(Tensor tokens, Tensor indices, int? num_out_tokens=None, bool padded_mode=False) -> (Tensor, Tensor)")
def npu_moe_token_permute(tokens: Tensor, indices: Tensor, num_out_tokens: int | None) -> tuple[Tensor, Tensor]:
    order = indices.flatten().argsort(stable=True)
    return tokens[order[: num_out_tokens or None] // indices.shape[1:].numel()], order.argsort().int()


@operator(
    "(Tensor permuted_tokens, Tensor sorted_indices, Tensor? probs=None, bool padded_mode=False, int[]? "
    "restore_shape=None) -> Tensor"
)
def npu_moe_token_unpermute(permuted_tokens: Tensor, sorted_indices: Tensor, probs: Tensor | None) -> Tensor:
    places = sorted_indices.masked_fill(sorted_indices >= len(permuted_tokens), -1)
    return npu_moe_finalize_routing(permuted_tokens, None, None, None, probs, places, None, 2)
