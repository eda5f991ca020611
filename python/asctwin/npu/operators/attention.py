"""The forms of attention."""

from __future__ import annotations

import torch
from torch import Tensor

from asctwin.npu.operators.moe import top_k
from asctwin.npu.operators.registry import choose, operator
from asctwin.npu.operators.sequences import Masking, attend, from_pages, outside_band, scores_of, split, zeros_for


def _joined(heads: list[Tensor], ropes: list[Tensor]) -> list[Tensor]:
    return [torch.cat(pair, -1) for pair in zip(heads, ropes)]


def _bias_of(bias: Tensor | None, batch: int, scores: Tensor) -> Tensor | int:
    return 0 if bias is None else bias[min(batch, len(bias) - 1), :, : scores.shape[1], : scores.shape[2]]


def _listed(lengths: Tensor | None) -> list[int] | None:
    return None if lengths is None else list(lengths.tolist())


@operator(
    "(Tensor query, Tensor key, Tensor value, int head_num, str input_layout, Tensor? pse=None, Tensor? "
    "padding_mask=None, Tensor? atten_mask=None, float scale=1., float keep_prob=1., int pre_tockens=2147483647, int "
    "next_tockens=2147483647, int inner_precise=0, int[]? prefix=None, int[]? actual_seq_qlen=None, int[]? "
    "actual_seq_kvlen=None, int sparse_mode=0, bool gen_mask_parallel=True, bool sync=False, str softmax_layout='', "
    "Tensor? sink=None, Tensor? dropout_mask=None, int seed=0, int offset=0) -> (Tensor, Tensor, Tensor, Tensor, int, "
    "int, int)",
    ignores="inner_precise gen_mask_parallel sync",
)
def npu_fusion_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    head_num: int,
    input_layout: str,
    pse: Tensor | None,
    atten_mask: Tensor | None,
    scale: float,
    pre_tockens: int,
    next_tockens: int,
    actual_seq_qlen: list[int] | None,
    actual_seq_kvlen: list[int] | None,
    sparse_mode: int,
    sink: Tensor | None,
) -> tuple[Tensor, Tensor, Tensor, Tensor, int, int, int]:
    layout, masking = input_layout, Masking(atten_mask, sparse_mode, pre_tockens, next_tockens)
    if pse is not None:
        choose("pse.dim()", pse.dim(), [4])
    queries = split(query, layout, head_num, actual_seq_qlen)
    key_heads = key.shape[-1] // queries[0].shape[-1]
    keys, values = (split(x, layout, key_heads, actual_seq_kvlen) for x in (key, value))
    out = zeros_for(query, layout, head_num, values[0].shape[-1], layout, query.dtype)
    statistics = []
    for batch, (q, k, v) in enumerate(zip(queries, keys, values)):
        scores = scores_of(q, k)
        y, *own = attend((scores + _bias_of(pse, batch, scores)) * scale, v, masking.hidden(batch, q, k), sink)
        split(out, layout, head_num, actual_seq_qlen)[batch].copy_(y)
        statistics.append(torch.stack(own).detach().flatten(1))
    # Each statistic fills a block of 8 floats. In TND they still lie head by head within each sequence.
    shape = (-1, head_num) if layout == "TND" else (len(queries), head_num, -1)
    peak, total = (own.view(*shape, 1).repeat_interleave(8, -1) for own in torch.cat(statistics, 1))
    return out, peak, total, query.new_empty(0), 0, 0, 0


def _infer(
    queries: tuple[Tensor, Tensor | None],
    keys: tuple[Tensor, Tensor | None],
    value: Tensor,
    layouts: str,
    heads: tuple[int, int],
    lengths: tuple[list[int] | None, list[int] | None],
    tables: Tensor | None,
    scale: float,
    masking: Masking,
    wants_lse: bool,
    bias: Tensor | None = None,
    sinks: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """The queries and the keys may each have a rotary part. `heads` and `lengths` are the queries' and the keys'."""
    layout, _, out_layout = layouts.partition("_")
    choose("key.dtype", keys[0].dtype, [queries[0].dtype])

    def cached(x: Tensor) -> list[Tensor]:
        count = heads[1] or heads[0]
        if tables is None:
            return split(x, layout, count, lengths[1])
        choose("the rank of a paged cache", x.dim(), [3, 4])
        return from_pages(x.unflatten(-1, (count, -1)) if x.dim() == 3 else x.transpose(1, 2), tables, lengths[1])

    own_queries, own_keys, values = split(queries[0], layout, heads[0], lengths[0]), cached(keys[0]), cached(value)
    if queries[1] is not None and keys[1] is not None:
        own_queries = _joined(own_queries, split(queries[1], layout, heads[0], lengths[0]))
        own_keys = _joined(own_keys, cached(keys[1]))
    lse_layout = "TND" if "T" in layout else "BNSD"
    out = zeros_for(queries[0], layout, heads[0], values[0].shape[-1], out_layout or layout, queries[0].dtype)
    lse = zeros_for(queries[0], layout, heads[0], 1, lse_layout, torch.float32)
    outs, lses = split(out, out_layout or layout, heads[0], lengths[0]), split(lse, lse_layout, heads[0], lengths[0])
    for batch, (q, k, v) in enumerate(zip(own_queries, own_keys, values)):
        scores = scores_of(q, k) * scale
        y, peak, total = attend(scores + _bias_of(bias, batch, scores), v, masking.hidden(batch, q, k), sinks)
        outs[batch].copy_(y)
        lses[batch].copy_((peak + total.log()).nan_to_num(neginf=torch.inf))
    return out, lse if wants_lse else lse.new_zeros(1)


@operator(
    "(Tensor query, Tensor key, Tensor value, *, Tensor? pse_shift=None, Tensor? atten_mask=None, SymInt[]? "
    "actual_seq_lengths=None, SymInt[]? actual_seq_lengths_kv=None, Tensor? dequant_scale1=None, Tensor? "
    "quant_scale1=None, Tensor? dequant_scale2=None, Tensor? quant_scale2=None, Tensor? quant_offset2=None, Tensor? "
    "antiquant_scale=None, Tensor? antiquant_offset=None, Tensor? key_antiquant_scale=None, Tensor? "
    "key_antiquant_offset=None, Tensor? value_antiquant_scale=None, Tensor? value_antiquant_offset=None, Tensor? "
    "block_table=None, Tensor? query_padding_size=None, Tensor? kv_padding_size=None, Tensor? key_shared_prefix=None, "
    "Tensor? value_shared_prefix=None, SymInt[]? actual_shared_prefix_len=None, Tensor? query_rope=None, Tensor? "
    "key_rope=None, Tensor? key_rope_antiquant_scale=None, int num_heads=1, float scale=1.0, int "
    "pre_tokens=2147483647, int next_tokens=2147483647, str input_layout='BSH', int num_key_value_heads=0, int "
    "sparse_mode=0, int inner_precise=0, int block_size=0, int antiquant_mode=0, int key_antiquant_mode=0, int "
    "value_antiquant_mode=0, bool softmax_lse_flag=False) -> (Tensor, Tensor)",
    ignores="inner_precise block_size",
)
def npu_fused_infer_attention_score(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    pse_shift: Tensor | None,
    atten_mask: Tensor | None,
    actual_seq_lengths: list[int] | None,
    actual_seq_lengths_kv: list[int] | None,
    block_table: Tensor | None,
    query_rope: Tensor | None,
    key_rope: Tensor | None,
    num_heads: int,
    scale: float,
    pre_tokens: int,
    next_tokens: int,
    input_layout: str,
    num_key_value_heads: int,
    sparse_mode: int,
    softmax_lse_flag: bool,
) -> tuple[Tensor, Tensor]:
    operands = (query, query_rope), (key, key_rope), value, input_layout
    sizes = (num_heads, num_key_value_heads), (actual_seq_lengths, actual_seq_lengths_kv)
    masking = Masking(atten_mask, sparse_mode, pre_tokens, next_tokens)
    return _infer(*operands, *sizes, block_table, scale, masking, softmax_lse_flag, pse_shift)


@operator(
    "(Tensor query, Tensor key, Tensor value, *, Tensor? query_rope=None, Tensor? key_rope=None, Tensor? "
    "pse_shift=None, Tensor? atten_mask=None, SymInt[]? actual_seq_qlen=None, SymInt[]? actual_seq_kvlen=None, "
    "Tensor? block_table=None, Tensor? dequant_scale_query=None, Tensor? dequant_scale_key=None, Tensor? "
    "dequant_offset_key=None, Tensor? dequant_scale_value=None, Tensor? dequant_offset_value=None, Tensor? "
    "dequant_scale_key_rope=None, Tensor? quant_scale_out=None, Tensor? quant_offset_out=None, Tensor? "
    "quant_scale_p=None, Tensor? learnable_sink=None, int num_query_heads=1, int num_key_value_heads=0, float "
    "softmax_scale=1.0, int pre_tokens=2147483647, int next_tokens=2147483647, str input_layout='BSH', int "
    "sparse_mode=0, int block_size=0, int query_quant_mode=0, int key_quant_mode=0, int value_quant_mode=0, int "
    "inner_precise=0, bool return_softmax_lse=False, int? query_dtype=None, int? key_dtype=None, int? "
    "value_dtype=None, int? query_rope_dtype=None, int? key_rope_dtype=None, int? key_shared_prefix_dtype=None, int? "
    "value_shared_prefix_dtype=None, int? dequant_scale_query_dtype=None, int? dequant_scale_key_dtype=None, int? "
    "dequant_scale_value_dtype=None, int? dequant_scale_key_rope_dtype=None, int? out_dtype=None) -> (Tensor, Tensor)",
    ignores="inner_precise block_size",
)
def npu_fused_infer_attention_score_v2(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    query_rope: Tensor | None,
    key_rope: Tensor | None,
    pse_shift: Tensor | None,
    atten_mask: Tensor | None,
    actual_seq_qlen: list[int] | None,
    actual_seq_kvlen: list[int] | None,
    block_table: Tensor | None,
    learnable_sink: Tensor | None,
    num_query_heads: int,
    num_key_value_heads: int,
    softmax_scale: float,
    pre_tokens: int,
    next_tokens: int,
    input_layout: str,
    sparse_mode: int,
    return_softmax_lse: bool,
) -> tuple[Tensor, Tensor]:
    operands = (query, query_rope), (key, key_rope), value, input_layout
    sizes = (num_query_heads, num_key_value_heads), (actual_seq_qlen, actual_seq_kvlen)
    masking = Masking(atten_mask, sparse_mode, pre_tokens, next_tokens)
    return _infer(*operands, *sizes, block_table, softmax_scale, masking, return_softmax_lse, pse_shift, learnable_sink)


@operator(
    "(Tensor query, Tensor key_cache, Tensor value_cache, int num_kv_heads, int num_heads, float scale_value, "
    "Tensor block_table, Tensor context_lens, Tensor(a!) out, *, Tensor? workspace=None) -> ()",
    ignores="workspace num_kv_heads num_heads",
)
def _npu_paged_attention(
    query: Tensor,
    key_cache: Tensor,
    value_cache: Tensor,
    scale_value: float,
    block_table: Tensor,
    context_lens: Tensor,
    out: Tensor,
) -> None:
    keys, values = (from_pages(cache, block_table, _listed(context_lens)) for cache in (key_cache, value_cache))
    for batch, (k, v) in enumerate(zip(keys, values)):
        out[batch] = attend(scores_of(query[batch].unsqueeze(1), k) * scale_value, v, None)[0].view(out.shape[1:])


@operator(
    "(Tensor query, Tensor key, Tensor value, Tensor seq_len, float scale_value, int num_heads, int num_kv_heads, "
    "Tensor(a!) out) -> ()"
)
def _npu_flash_attention_unpad(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    seq_len: Tensor,
    scale_value: float,
    num_heads: int,
    num_kv_heads: int,
    out: Tensor,
) -> None:
    ends = _listed(seq_len.cumsum(0))
    sizes = (num_heads, num_kv_heads), (ends, ends)
    out.copy_(_infer((query, None), (key, None), value, "TND", *sizes, None, scale_value, Masking(None), False)[0])


@operator("(Tensor[] lse, Tensor[] local_out, int update_type) -> (Tensor, Tensor)")
def npu_attention_update(lse: list[Tensor], local_out: list[Tensor], update_type: int) -> tuple[Tensor, Tensor]:
    """A part that has seen no key has an infinite `lse`."""
    parts = torch.stack(lse).nan_to_num(posinf=-torch.inf, neginf=-torch.inf)
    out = (parts.softmax(0).unsqueeze(-1) * torch.stack(local_out)).sum(0).to(local_out[0].dtype)
    return out, parts.logsumexp(0) if update_type == 1 else parts.new_empty(0)


def _keys_in(x: Tensor, layout: str, tables: Tensor | None, lengths: Tensor | None) -> list[Tensor]:
    if layout == "PA_BSND" and tables is not None:
        return from_pages(x, tables, _listed(lengths))
    return split(x, layout, 0, _listed(lengths))


@operator(
    "(Tensor query, Tensor key, Tensor weights, *, Tensor? actual_seq_lengths_query=None, Tensor? "
    "actual_seq_lengths_key=None, Tensor? block_table=None, str layout_query='BSND', str layout_key='BSND', int "
    "sparse_count=2048, int sparse_mode=3, int pre_tokens=9223372036854775807, int next_tokens=9223372036854775807, "
    "bool return_value=False) -> (Tensor, Tensor)"
)
def npu_lightning_indexer(
    query: Tensor,
    key: Tensor,
    weights: Tensor,
    actual_seq_lengths_query: Tensor | None,
    actual_seq_lengths_key: Tensor | None,
    block_table: Tensor | None,
    layout_query: str,
    layout_key: str,
    sparse_count: int,
    sparse_mode: int,
) -> tuple[Tensor, Tensor]:
    """For each query, the keys with the highest weighted sums of their positive scores, and then -1."""
    choose("sparse_mode", sparse_mode, [0, 3])
    keys = _keys_in(key, layout_key, block_table, actual_seq_lengths_key)
    out = zeros_for(query, layout_query, len(keys[0]), sparse_count, layout_query, torch.int32) - 1
    lengths = _listed(actual_seq_lengths_query)
    for k, q, weight, own in zip(keys, *(split(x, layout_query, 0, lengths) for x in (query, weights[..., None], out))):
        scores = (scores_of(q, k).relu() * weight).unflatten(0, (len(k), -1)).sum(1)
        if sparse_mode == 3:
            scores = scores.masked_fill(outside_band(q, k, k.shape[1] - q.shape[1]), -torch.inf)
        best, indices = top_k(scores, sparse_count)
        own[..., : best.shape[-1]] = indices.masked_fill(best == -torch.inf, -1)
    return out, query.new_empty(0)


@operator(
    "(Tensor query, Tensor key, Tensor value, Tensor sparse_indices, float scale_value, *, Tensor? block_table=None, "
    "Tensor? actual_seq_lengths_query=None, Tensor? actual_seq_lengths_kv=None, Tensor? query_rope=None, Tensor? "
    "key_rope=None, int sparse_block_size=1, str layout_query='BSND', str layout_kv='BSND', int sparse_mode=3, int "
    "pre_tokens=9223372036854775807, int next_tokens=9223372036854775807, int attention_mode=0, bool "
    "return_softmax_lse=False) -> (Tensor, Tensor, Tensor)",
    ignores="attention_mode",
)
def npu_sparse_flash_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    sparse_indices: Tensor,
    scale_value: float,
    block_table: Tensor | None,
    actual_seq_lengths_query: Tensor | None,
    actual_seq_lengths_kv: Tensor | None,
    query_rope: Tensor | None,
    key_rope: Tensor | None,
    sparse_block_size: int,
    layout_query: str,
    layout_kv: str,
    sparse_mode: int,
) -> tuple[Tensor, Tensor, Tensor]:
    """Each query sees only the blocks of keys that its indices name."""
    choose("sparse_mode", sparse_mode, [0, 3])
    out = query.new_zeros(*query.shape[:-1], value.shape[-1])
    if query_rope is not None and key_rope is not None:
        query, key = torch.cat((query, query_rope), -1), torch.cat((key, key_rope), -1)
    for q, blocks, own, k, v in zip(
        *(split(x, layout_query, 0, _listed(actual_seq_lengths_query)) for x in (query, sparse_indices, out)),
        *(_keys_in(x, layout_kv, block_table, actual_seq_lengths_kv) for x in (key, value)),
    ):
        count = -(-k.shape[1] // sparse_block_size)
        named = blocks.long().masked_fill((blocks < 0) | (blocks > count), count)
        hidden = q.new_ones(*blocks.shape[:2], count + 1, dtype=torch.bool).scatter(-1, named, False)
        hidden = hidden.repeat_interleave(sparse_block_size, -1)[..., : k.shape[1]].repeat_interleave(
            len(q) // len(k), 0
        )
        if sparse_mode == 3:
            hidden = hidden | outside_band(q, k, k.shape[1] - q.shape[1])
        own.copy_(attend(scores_of(q, k) * scale_value, v, hidden)[0])
    return out, out.new_empty(0, dtype=torch.float32), out.new_empty(0, dtype=torch.float32)
