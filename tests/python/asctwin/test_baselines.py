"""torch_npu's operators, against NumPy in float64 and plain loops."""

import ml_dtypes
import numpy as np
import pytest
import torch

import torch_npu


@pytest.fixture
def draw():
    generator = np.random.default_rng(0)
    return lambda *shape: generator.standard_normal(shape, np.float32).astype(float)


def moved(value):
    if isinstance(value, list):
        return [moved(member) for member in value]
    if not isinstance(value, np.ndarray):
        return value
    return torch.tensor(value, dtype=torch.float32 if value.dtype == float else None).npu()


def call(name, *args, **kwargs):
    return getattr(torch_npu, name)(*map(moved, args), **{key: moved(value) for key, value in kwargs.items()})


def check(actual, *expected, atol=2e-5):
    for got, wanted in zip([actual] if isinstance(actual, torch.Tensor) else actual, expected):
        assert got.is_npu and got.shape == np.shape(wanted)
        np.testing.assert_allclose(got.detach().cpu().double(), wanted, rtol=1e-5, atol=atol)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def rms(x):
    return np.sqrt((x * x).mean(-1, keepdims=True) + 1e-6)


def quantised(x):
    scale = abs(x).max(-1) / 127
    return np.rint(x / scale[..., None]), scale


def rotated(x, cos, sin):
    half = x.shape[-1] // 2
    return x * cos + np.concatenate([-x[..., half:], x[..., :half]], -1) * sin


def test_refusals_name_the_argument(draw):
    x = draw(1, 2, 4, 8)
    with pytest.raises(NotImplementedError, match="npu_fusion_attention: the argument keep_prob"):
        call("npu_fusion_attention", x, x, x, 2, "BNSD", keep_prob=0.9)
    with pytest.raises(NotImplementedError, match="npu_rotary_mul: rotary_mode='quarter'"):
        call("npu_rotary_mul", x, x, x, "quarter")
    with pytest.raises(NotImplementedError, match="only on the npu device"):
        torch.ops.npu.npu_swiglu(torch.ones(2))


def test_norms(draw):
    x, other, gamma, scale, zero = draw(3, 5, 16), draw(3, 5, 16), draw(16), abs(draw(16)) / 30, draw(16)
    check(call("npu_rms_norm", x, gamma), x / rms(x) * gamma, 1 / rms(x))
    check(call("npu_gemma_rms_norm", x, gamma), x / rms(x) * (1 + gamma))
    total = x + other
    check(call("npu_add_rms_norm", x, other, gamma), total / rms(total) * gamma, 1 / rms(total), total)
    expected = np.rint(total / rms(total) * gamma / scale + zero).clip(-128, 127)
    check(call("npu_add_rms_norm_quant", x, other, gamma, scale, zero)[::2], expected, total)


def test_activations(draw):
    x = 5 * draw(6, 8)
    check(call("npu_swiglu", x), x[:, :4] * sigmoid(x[:, :4]) * x[:, 4:])
    check(call("npu_swiglu", x, 0), x[:3] * sigmoid(x[:3]) * x[3:])
    check(call("npu_fast_gelu", x), x * sigmoid(1.702 * x))
    gate = np.minimum(x[:, ::2], 3)
    check(call("npu_clipped_swiglu", x, limit=3.0), gate * sigmoid(1.702 * gate) * (x[:, 1::2].clip(-3, 3) + 1))
    sums, weight, token, smooth = (20 * x).astype(np.int32), draw(2, 8), abs(draw(6)) / 50, draw(2, 4)
    group = [0, 0, 1, 1, 1, 1]
    y = sums * weight[group] * token[:, None]
    scales = {"weight_scale": weight, "activation_scale": token, "quant_scale": smooth}
    actual = call("npu_dequant_swiglu_quant", sums, **scales, group_index=np.array([2, 4]), quant_mode=1)
    check(actual, *quantised(y[:, 4:] * sigmoid(y[:, 4:]) * y[:, :4] * smooth[group]))


def test_rotations(draw):
    x, key, cos, sin = draw(2, 3, 4, 8), draw(2, 3, 1, 8), draw(2, 3, 1, 8), draw(2, 3, 1, 8)
    check(call("npu_rotary_mul", x, cos, sin), rotated(x, cos, sin))
    swapped = np.stack([-x[..., 1::2], x[..., ::2]], -1).reshape(x.shape)
    check(call("npu_rotary_mul", x, cos, sin, "interleave"), x * cos + swapped * sin)
    check(call("npu_interleave_rope", x, cos, sin), rotated(x[..., [0, 2, 4, 6, 1, 3, 5, 7]], cos, sin))
    in_place = moved([x, key])
    call("npu_apply_rotary_pos_emb", *in_place, cos, sin)
    check(in_place, rotated(x, cos, sin), rotated(key, cos, sin))


def test_quantisation(draw):
    x, smooth = draw(5, 16), draw(2, 16)
    check(call("npu_dynamic_quant", x), *quantised(x))
    check(call("npu_dynamic_quant", 0 * x), 0 * x, np.zeros(5))
    grouped = call("npu_dynamic_quant", x, smooth_scales=smooth, group_index=np.array([2, 5]))
    check(grouped, *quantised(x * smooth[[0, 0, 1, 1, 1]]))
    scale, zero = abs(draw(5)) / 80, draw(5)
    expected = np.rint(x / scale[:, None] + zero[:, None]).clip(-128, 127)
    check(call("npu_quantize", x, scale, zero, torch.qint8, 0), expected)
    nibbles = (expected.clip(-8, 7).astype(np.int64) & 15).reshape(5, 2, 8) << np.arange(0, 32, 4)
    assert call("npu_quantize", x, scale, zero, torch.quint4x2, 0).tolist() == nibbles.sum(-1).astype(np.int32).tolist()
    check(
        call("npu_quantize", x, 90 * smooth[0], None, torch.qint8, -1, False),
        np.rint(x * 90 * smooth[0]).clip(-128, 127),
    )


@pytest.mark.parametrize(
    ("dst_type", "dtype"), [(torch.float8_e4m3fn, ml_dtypes.float8_e4m3fn), (296, ml_dtypes.float4_e2m1fn)]
)
def test_mx_quantisation(draw, dst_type, dtype):
    x = draw(3, 128) * 2.0 ** np.repeat([-40, -3, 0, 50], 32)
    x[0, :32] = np.arange(32) / 4 - 4
    largest = float(ml_dtypes.finfo(dtype).max)
    exponents = np.floor(np.log2(abs(x).reshape(3, 4, 32).max(-1))) - np.floor(np.log2(largest))
    codes = (x / 2 ** exponents.repeat(32, 1)).clip(-largest, largest).astype(dtype).view(np.uint8)
    y, scales = call("npu_dynamic_mx_quant", x, dst_type=dst_type)
    check(
        [y.view(torch.uint8), scales],
        codes[:, ::2] | codes[:, 1::2] << 4 if dst_type == 296 else codes,
        exponents.reshape(3, 2, 2) + 127,
    )


def test_quantised_products(draw):
    a, b = ((40 * draw(*shape)).clip(-128, 127).astype(np.int8) for shape in ((5, 32), (32, 16)))
    sums, scale, token, bias = a.astype(float) @ b, 2.0 ** -np.arange(4, 20), draw(5), (99 * draw(16)).astype(np.int32)
    actual = call("npu_quant_matmul", a, b, scale, pertoken_scale=token, bias=bias, output_dtype=torch.float16)
    check(actual, ((sums + bias) * scale * token[:, None]).astype(np.float16))
    packed_scale, fractals = call("npu_trans_quant_param", scale), call("npu_format_cast", b, 29)
    check(call("npu_quant_matmul", a, fractals, packed_scale), np.rint(sums * scale).clip(-128, 127))
    x, offset, small = draw(5, 32), draw(16), (b // 16).astype(np.int32)
    check(call("npu_weight_quant_batchmatmul", x, b, scale, offset), x @ ((b + offset) * scale))
    packed, groups = call("npu_convert_weight_to_int4pack", small), draw(2, 16)
    assert packed[0, 0].item() & 0xFF == (small[0, 0] & 15) | (small[0, 1] & 15) << 4
    check(
        call("npu_weight_quant_batchmatmul", x, packed, groups, antiquant_group_size=16),
        x @ (small * groups.repeat(16, 0)),
    )


def test_grouped_products(draw):
    x, weight, bias, group = draw(6, 8), draw(3, 8, 4), draw(3, 4), [0, 0, 2, 2, 2, 2]
    expected = np.einsum("mk,mkn->mn", x, weight[group]) + bias[group]
    for groups in ({"group_list": np.array([2, 0, 4]), "group_list_type": 1}, {"group_list": [2, 2, 6]}):
        check(call("npu_grouped_matmul", [x], [weight], bias=[bias], split_item=2, group_type=0, **groups), expected)
    apart = call("npu_grouped_matmul", [x[:2], x[2:]], [weight[0], weight[2]], bias=[bias[0], bias[2]], group_type=-1)
    check(apart, expected[:2], expected[2:])
    a, b, token = (20 * x).astype(np.int8), (20 * weight).astype(np.int8), draw(6)
    options = {"group_list": np.array([2, 2, 6]), "split_item": 3, "group_type": 0, "output_dtype": torch.float32}
    actual = call("npu_grouped_matmul", [a], [b], scale=[bias], per_token_scale=[token], **options)
    check(actual, np.einsum("mk,mkn->mn", a.astype(float), b[group]) * bias[group] * token[:, None])
    rows = draw(5, 3, 8)
    check(call("npu_transpose_batchmatmul", rows, weight, perm_x1=[1, 0, 2]), np.einsum("mbk,bkn->mbn", rows, weight))


def test_gating(draw):
    x, bias = draw(5, 8), draw(8)
    best = np.argsort(-x)[:, :3]
    check(
        call("npu_moe_gating_top_k_softmax", x, None, 3),
        np.take_along_axis(softmax(x), best, 1),
        best,
        np.arange(15).reshape(3, 5).T,
    )
    options = {"k_group": 2, "group_count": 4, "group_select_mode": 1, "norm_type": 1, "routed_scaling_factor": 2.5}
    weights, experts, _ = call("npu_moe_gating_top_k", x, 3, bias=bias, **options)
    for row, scores in enumerate(sigmoid(x)):
        groups = np.argsort(-(scores + bias).reshape(4, 2).sum(1))[:2]
        chosen = sorted((e for e in range(8) if e // 2 in groups), key=lambda e: -(scores + bias)[e])[:3]
        check([weights[row], experts[row]], 2.5 * scores[chosen] / scores[chosen].sum(), chosen)


def test_routing(draw):
    x, probs, bias, skip = draw(5, 4), draw(5, 2), draw(4, 4), draw(5, 4)
    experts = np.int32([[3, 0], [1, 3], [0, 2], [3, 1], [0, 1]])
    pairs = sorted(((token, choice) for token in range(5) for choice in range(2)), key=lambda pair: experts[pair])
    rows = x[[token for token, _ in pairs]]
    places = np.array([[pairs.index((token, choice)) for choice in range(2)] for token in range(5)], np.int32)
    check(call("npu_moe_token_permute", x, experts), rows, places.ravel())
    check(call("npu_moe_token_unpermute", rows, places.ravel(), probs), x * probs.sum(1, keepdims=True))
    numbered, in_order = np.arange(10, dtype=np.int32).reshape(2, 5).T, np.sort(experts.ravel())
    check(call("npu_moe_init_routing", x, numbered, experts, 5), rows, places.T.ravel(), in_order)
    check(call("npu_moe_compute_expert_tokens", in_order, 4), [3, 6, 7, 10])
    expected = skip + ((x[:, None] + bias[experts]) * probs[..., None]).sum(1)
    check(call("npu_moe_finalize_routing", rows, skip, None, bias, probs, places.T.ravel(), experts), expected)
    check(call("npu_moe_init_routing_v2", x, experts, expert_num=4), rows, places.ravel(), [3, 6, 7, 10])
    options = {"expert_num": 4, "active_expert_range": [1, 3], "expert_tokens_num_type": 1, "quant_mode": 1}
    y, indices, counts, scales = call("npu_moe_init_routing_v2", x, experts, **options)
    active = np.where((experts == 1) | (experts == 2), places - 3, -1).ravel()
    check([y[:4], scales[:4], indices, counts], *quantised(rows[3:7]), active, [3, 1])


def test_caches(draw):
    key, value, caches, slots = draw(3, 2, 4), draw(3, 2, 4), draw(2, 3, 2, 2, 4), np.int32([5, -1, 0])
    expected = caches.copy()
    expected[:, 2, 1], expected[:, 0, 0] = (key[0], value[0]), (key[2], value[2])
    for name, options in (("npu_scatter_pa_kv_cache", {"cache_mode": "Norm"}), ("_npu_reshape_and_cache", {})):
        stored = moved(list(caches))
        call(name, key, value, *stored, slots, **options)
        check(stored, *expected)
    loaded = moved([key, value])
    call("npu_gather_pa_kv_cache", *caches, np.int32([[2, 0]]), np.int32([3]), *loaded, seq_offset=np.int32([1]))
    check(loaded, *caches[:, [2, 0, 0], [1, 0, 1]])
    check(call("npu_scatter_nd_update_", caches[0], np.int32([[2, 1], [0, 0]]), key[::2]), expected[0])


@pytest.mark.parametrize("mode", ["Norm", "PA"])
def test_norm_and_rope_into_caches(draw, mode):
    kv, gamma, cos, sin = draw(2, 1, 1, 12), draw(8), draw(2, 1, 1, 4), draw(2, 1, 1, 4)
    rows = rotated(kv[..., [8, 10, 9, 11]], cos, sin), kv[..., :8] / rms(kv[..., :8]) * gamma
    expected = [np.zeros((2, 3, 1, width)) for width in (4, 8)]
    caches = moved([cache.swapaxes(1, 2) if mode == "Norm" else cache for cache in expected])
    index = np.array([[2], [1]] if mode == "Norm" else [2, 4])
    check(
        call("npu_kv_rmsnorm_rope_cache", kv, gamma, cos, sin, index, *caches, epsilon=1e-6, cache_mode=mode)[2:], *rows
    )
    for cache, own in zip(expected, rows):
        cache[[0, 1], [2, 1]] = own[:, 0]
    check([cache.view(2, 3, 1, -1) for cache in caches], *expected)


def attention(q, k, v, sees=lambda row, column: True, scale=0.3):
    """All are [tokens, heads, size]. Also gives the logarithm of each sum of exponentials."""
    out, lse = np.zeros((*q.shape[:2], v.shape[-1])), np.zeros(q.shape[:2])
    for row, head in np.ndindex(q.shape[:2]):
        shared, seen = head * k.shape[1] // q.shape[1], [column for column in range(len(k)) if sees(row, column)]
        scores = k[seen, shared] @ q[row, head] * scale
        out[row, head], lse[row, head] = softmax(scores) @ v[seen, shared], np.log(np.exp(scores).sum())
    return out, lse


LAYOUTS = {
    "BSND": lambda x: x,
    "BNSD": lambda x: x.swapaxes(1, 2),
    "BSH": lambda x: x.reshape(*x.shape[:2], -1),
    "TND": lambda x: x.reshape(-1, *x.shape[2:]),
}
MODES = {
    0: lambda r, c: (r + c) % 3,
    2: lambda r, c: c <= r,
    3: lambda r, c: c <= r + 2,
    4: lambda r, c: 1 <= c - r <= 2,
}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_dense_attention(draw, layout, mode):
    operands, arranged = (draw(2, 3, 4, 8), draw(2, 5, 2, 8), draw(2, 5, 2, 8)), LAYOUTS[layout]
    out, lse = map(np.stack, zip(*(attention(*sequence, MODES[mode]) for sequence in zip(*operands))))
    mask = np.array([[not MODES[0](row, column) for column in range(5)] for row in range(3)])
    ends, band = ([3, 6], [5, 10]) if layout == "TND" else (None, None), (1, 0) if mode == 4 else (99, 99)
    operands, common = list(map(arranged, operands)), {"atten_mask": mask, "sparse_mode": mode, "input_layout": layout}

    lengths = {"actual_seq_qlen": ends[0], "actual_seq_kvlen": ends[1]}
    y, peak, total, *_ = call(
        "npu_fusion_attention", *operands, 4, scale=0.3, pre_tockens=band[0], next_tockens=band[1], **lengths, **common
    )
    check([y, (peak + total.log())[..., 7].flatten()], arranged(out), lse.swapaxes(1, 2).ravel())
    common |= {"pre_tokens": band[0], "next_tokens": band[1], "num_key_value_heads": 2}
    expected = arranged(out), LAYOUTS["TND" if layout == "TND" else "BNSD"](lse[..., None])
    options = {"num_query_heads": 4, "softmax_scale": 0.3, "return_softmax_lse": True}
    check(call("npu_fused_infer_attention_score_v2", *operands, **lengths, **options, **common), *expected)
    options = {"num_heads": 4, "scale": 0.3, "softmax_lse_flag": True, "actual_seq_lengths": ends[0]}
    check(
        call("npu_fused_infer_attention_score", *operands, actual_seq_lengths_kv=ends[1], **options, **common),
        *expected,
    )


def test_attention_has_gradients(draw):
    on_npu = [x.requires_grad_() for x in moved([draw(2, 2, 3, 4) for _ in range(3)])]
    on_cpu = [x.detach().cpu().double().requires_grad_() for x in on_npu]
    torch_npu.npu_fusion_attention(*on_npu, 2, "BNSD", scale=0.5)[0].square().sum().backward()
    torch.nn.functional.scaled_dot_product_attention(*on_cpu).square().sum().backward()
    check([x.grad for x in on_npu], *(x.grad for x in on_cpu))


def test_paged_attention(draw):
    q, keys, values, tables, lengths = (
        draw(2, 4, 8),
        draw(4, 2, 2, 8),
        draw(4, 2, 2, 8),
        np.int32([[3, 1], [0, 0]]),
        [3, 1],
    )
    pages = [
        [cache[table].reshape(4, 2, 8)[:length] for cache in (keys, values)] for table, length in zip(tables, lengths)
    ]
    expected = np.concatenate([attention(own[None], *page)[0] for own, page in zip(q, pages)])
    options = {"num_heads": 4, "num_key_value_heads": 2, "scale": 0.3, "input_layout": "TND", "block_table": tables}
    caches = keys.reshape(4, 2, 16), values.reshape(4, 2, 16)
    check(
        call(
            "npu_fused_infer_attention_score",
            q,
            *caches,
            actual_seq_lengths=[1, 2],
            actual_seq_lengths_kv=lengths,
            **options,
        ),
        expected,
    )
    out = moved(q)
    call("_npu_paged_attention", q, keys, values, 2, 4, 0.3, tables, torch.tensor(lengths), out)
    check(out, expected)


def test_unpadded_attention_and_its_parts(draw):
    q, k, v = draw(5, 2, 4), draw(5, 2, 4), draw(5, 2, 4)
    out, parts = moved(q), (slice(2), slice(2, 5))
    call("_npu_flash_attention_unpad", q, k, v, torch.tensor([2, 3]), 0.3, 2, 2, out)
    check(out, np.concatenate([attention(q[part], k[part], v[part])[0] for part in parts]))
    outs, lses = zip(*(attention(q, k[part], v[part]) for part in parts))
    check(call("npu_attention_update", list(lses), list(outs), 1), *attention(q, k, v))


def test_sparse_attention(draw):
    q, k, v, weights = draw(1, 3, 8, 4), draw(1, 5, 1, 4), draw(1, 5, 1, 4), draw(1, 3, 8)
    scores = np.einsum("snt,sn->st", (q[0] @ k[0, :, 0].T).clip(0), weights[0])
    best = np.int32([[*np.argsort(-scores[row, : row + 3], kind="stable"), -1][:4] for row in range(3)])[None, :, None]
    check(call("npu_lightning_indexer", q, k, weights, sparse_count=4), best)
    expected = attention(q[0], k[0], v[0], lambda row, column: column in best[0, row])[0]
    check(call("npu_sparse_flash_attention", q, k, v, best, 0.3), expected[None])
