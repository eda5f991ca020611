import pytest
import torch
from floats import VIEWS, assert_rounded, dense, output_for
from harness import call, refused, sample, types_of

zeros = torch.zeros
LAYOUTS = {
    "BNSD": lambda x: x,
    "BSND": lambda x: x.transpose(1, 2),
    "BSH": lambda x: x.transpose(1, 2).flatten(2),
    "SBH": lambda x: x.permute(2, 0, 1, 3).flatten(2),
}
MASKS = {"shift": None, "drop": None, "padding": None, "mask": None}
OPTIONS = {
    "prefix": None,
    "query_starts": [0, 0],
    "key_starts": None,
    "scale": 0.3,
    "keep": 1.0,
    "pre": 2**63 - 1,
    "next": 2**63 - 1,
    "heads": 4,
    "layout": "BNSD",
    "precise": 0,
    "sparse": 0,
    "pse": 1,
}


def reference(query, key, value, hidden, shift, scale, pse):
    key, value = (x.repeat_interleave(query.shape[1] // key.shape[1], 1) for x in (key, value))
    scores = query @ key.mT * scale + (0 if shift is None else shift.double() * (scale if pse == 1 else 1))
    maxima = torch.nn.functional.pad(scores.detach().masked_fill(hidden, -torch.inf), (0, 1), value=-torch.inf)
    maxima = maxima.amax(-1, keepdim=True)
    powers = (scores - maxima.nan_to_num(neginf=0)).masked_fill(hidden, -torch.inf).exp()
    sums = powers.sum(-1, keepdim=True)
    return powers / sums.clamp(min=0.5) @ value, maxima.expand(-1, -1, -1, 8), sums.detach().expand(-1, -1, -1, 8)


def check(queries=5, keys=7, hidden=None, dtype=torch.float32, view=dense, key_heads=2, samples=2, **changes):
    """Both directions, the backward one with and without the forward one's results."""
    masks, options = ({name: changes.get(name, usual) for name, usual in part.items()} for part in (MASKS, OPTIONS))
    shapes = [(4, queries, 6), (key_heads, keys, 6), (key_heads, keys, 3), (4, queries, 3)]
    *operands, given = (sample((samples, *shape), dtype, -2, 2, seed) for seed, shape in enumerate(shapes))
    leaves = [x.double().requires_grad_() for x in operands]
    hidden = torch.tensor(False) if hidden is None else hidden
    output, *totals = reference(*leaves, hidden, masks["shift"], options["scale"], options["pse"])
    gradients = torch.autograd.grad(output, leaves, given.double())

    lay = LAYOUTS[options["layout"]]
    *operands, given = (view(lay(x)) for x in (*operands, given))
    out, kept = output_for(lay(output), dtype, view), [output_for(x, torch.float32, view) for x in totals]
    call("FlashAttentionScoreV2", *operands, *masks.values(), *options.values(), *kept, None, out)
    for actual, expected in zip([out, *kept], [lay(output.detach()), *totals]):
        assert_rounded(actual, expected)
    # A 16-bit output would bring its rounding into the gradients.
    for forward in ([*kept, None, out if dtype is torch.float32 else None], [None] * 4):
        outs = [output_for(lay(x), dtype, view) for x in gradients]
        call("FlashAttentionScoreGradV2", *operands, given, *masks.values(), *forward, *options.values(), *outs, None)
        for actual, expected in zip(outs, gradients):
            assert_rounded(actual, lay(expected))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_and_types(layout):
    for dtype, key_heads in zip(types_of("FlashAttentionScoreV2"), (1, 4, 2), strict=True):
        for view in VIEWS:
            check(dtype=dtype, view=view, key_heads=key_heads, layout=layout)


@pytest.mark.parametrize("sizes", [{"queries": 0}, {"keys": 0}, {"samples": 0}, {"queries": 1}, {"keys": 1}], ids=str)
def test_empty_and_single(sizes):
    check(**sizes)


@pytest.mark.parametrize("batch", [(), (1, 1), (2, 1), (2, 4)])
def test_masks(batch):
    hidden = sample((*batch, 5, 7), torch.bool)
    hidden[..., 2, :] = True
    check(hidden=hidden, mask=hidden)
    check(hidden=hidden, mask=VIEWS[1](hidden.to(torch.uint8)), sparse=1, pre=0, next=0)


@pytest.mark.parametrize("shape", [(2, 4, 5, 7), (2, 4, 1, 7), (1, 4, 5, 7)])
def test_shifts(shape):
    check(shift=sample(shape), pse=0)
    check(shift=sample(shape, torch.float16), dtype=torch.float16, pse=1)


@pytest.mark.parametrize(("queries", "keys"), [(5, 9), (9, 5), (150, 140)])
def test_sparse_modes(queries, keys):
    i, j = torch.arange(queries)[:, None], torch.arange(keys)
    lag, triangle = keys - queries, torch.ones(2048, 2048, dtype=torch.bool).triu(1)
    check(queries, keys, pre=0, next=0)
    check(queries, keys, j > i, mask=triangle, sparse=2, shift=sample((1, 4, queries, keys)))
    check(queries, keys, j > i + lag, mask=triangle, sparse=3)
    band = (j < i - 3) | (j > i - 1)
    check(queries, keys, band, mask=band, pre=3, next=-1)
    check(queries, keys, (j < i + lag - 2) | (j > i + lag + 1), mask=triangle, sparse=4, pre=2, next=1)
    prefix = [max(lag, 0) + 2, keys - 1]
    hidden = (j > i + lag) & (j >= torch.tensor(prefix).view(2, 1, 1, 1))
    check(queries, keys, hidden, mask=hidden, sparse=5, prefix=prefix)
    pattern = torch.cat([triangle, (torch.arange(2048) >= 1024).expand(1024, -1)])
    check(queries, keys, hidden, mask=pattern, sparse=6, prefix=prefix)


def test_attention_refusals():
    x, mask = zeros(2, 4, 5, 6), zeros(5, 5).bool()
    outputs = {"max": zeros(2, 4, 5, 8), "sum": zeros(2, 4, 5, 8), "reserved": None, "out": x.clone()}
    good = {"query": x, "key": x, "value": x} | MASKS | OPTIONS | outputs
    for reason, changes in {
        'inputLayout must be BSH, SBH, BSND or BNSD, but is "TND"': {"layout": "TND"},
        "query must have 3 dimensions": {"layout": "BSH"},
        "the last dimension of query must be a multiple of 4": {"layout": "BSH", "query": x[0], "key": x[0]},
        "headNum must be 1 or more": {"heads": 0},
        "query must have the shape [2, 8, 5, 6]": {"heads": 8},
        "headNum must be a multiple of the 3 heads of key": {"key": x[:, :3]},
        "query's heads must not be empty": {"query": x[..., :0]},
        "value must have the shape [2, 4, 5, 6]": {"value": x[:, :, :4]},
        "value's heads must be at most 6 deep": {"value": zeros(2, 4, 5, 7)},
        "key must be float32": {"key": x.half()},
        "softmaxSumOut must have the shape [2, 4, 5, 8]": {"sum": x.clone()},
        "realShiftOptional must have the shape [2, 4, 5, 5]": {"shift": x},
        "attenMaskOptional must be one of": {"mask": mask.float()},
        "attenMaskOptional must have the shape [2048, 2048]": {"mask": mask, "sparse": 2},
        "attenMaskOptional must be given for sparseMode 3": {"sparse": 3},
        "preTokens and nextTokens must leave a band": {"mask": mask, "pre": -(2**63), "next": 1},
        "prefixOptional must hold 2 numbers from 0 to 5": {"mask": mask, "sparse": 5, "prefix": [1, 6]},
        "sparseMode must be 0 to 6, but is 7": {"sparse": 7},
        "keepProb must be above 0": {"keep": float("nan")},
        "keepProb below 1) is not supported": {"keep": 0.9},
        "paddingMaskOptional is not supported": {"padding": x},
        "pseType 2 is not supported": {"pse": 2},
        "kvStartIdxOptional other than 0 is not supported": {"key_starts": [1]},
    }.items():
        refused(reason, "FlashAttentionScoreV2", *(good | changes).values())
    arguments = x, x, x, x, *MASKS.values(), outputs["max"], None, None, None, *OPTIONS.values()
    refused("must be given together", "FlashAttentionScoreGradV2", *arguments, x.clone(), x.clone(), x.clone(), None)


@pytest.mark.parametrize(("layout", "order"), [(1, (0, 1, 2, 3)), (2, (1, 0, 2, 3)), (3, (0, 2, 1, 3))])
@pytest.mark.parametrize(("samples", "angle_samples", "depth"), [(2, 2, 128), (2, 1, 6), (0, 0, 2)])
def test_rotary_embedding(layout, order, samples, angle_samples, depth):
    shapes = [(samples, 3, 4), (samples, 3, 2), (angle_samples, 3, 1), (angle_samples, 3, 1)]
    for dtype in types_of("ApplyRotaryPosEmb"):
        for view in VIEWS:
            tensors = [view(sample((*shape, depth), dtype, seed=i).permute(order)) for i, shape in enumerate(shapes)]
            *before, cos, sin = (x.double() for x in tensors)
            call("ApplyRotaryPosEmb", *tensors, layout)
            for actual, x in zip(tensors, before):
                low, high = x.chunk(2, -1)
                assert_rounded(actual, x * cos + torch.cat([-high, low], -1) * sin)


def test_rotary_refusals():
    query, key, angles = zeros(2, 3, 4, 6), zeros(2, 3, 2, 6), zeros(2, 3, 1, 6)
    refused("layout must be 1 (BSND)", "ApplyRotaryPosEmb", query, key, angles, angles, 0)
    refused("must be even and not 0, but is 5", "ApplyRotaryPosEmb", query[..., :5], key, angles, angles, 1)
    refused("keyRef must have the shape [2, 3, 2, 6]", "ApplyRotaryPosEmb", query, key[:1], angles, angles, 1)
    refused("sin must have the shape [2, 3, 1, 6]", "ApplyRotaryPosEmb", query, key, angles, angles[:1], 1)
    refused("cos must be float32", "ApplyRotaryPosEmb", query, key, angles.half(), angles, 1)
