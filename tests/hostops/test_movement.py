"""Slicing, joining and indexing, whose results are PyTorch's bit for bit."""

import ctypes
import itertools
from contextlib import ExitStack

import numpy as np
import pytest
import torch
from harness import acl, call, junk_like, refused, sample, strided, types_of

HUGE = 2**63 - 1


def positions(shape, low, high, dtype=torch.int64):
    return torch.randint(low, high, shape, generator=torch.Generator().manual_seed(high), dtype=dtype)


def flags(*shape):
    return sample(shape, torch.bool, seed=1)


def counting(*shape):
    """Stands for data of any type. A test replaces each number with an element, and 0 with zero."""
    return torch.arange(1, np.prod(shape, dtype=int) + 1, dtype=torch.float64).reshape(shape)


A, B, SCALAR, EMPTY = counting(3, 4, 5), counting(3, 2, 5) + 60, counting(), counting(3, 0, 5)
I, J = positions((2, 6), -3, 3), positions((6,), -4, 4, torch.int32)  # noqa: E741
ALONG = positions((2, 7, 4), 0, 4)
SHUFFLE = sample((2, 4, 5)).argsort(1)[:, :3]

# The operator, its arguments before the output, and the result.
MOVES = [
    *(("Permute", (A, dims), A.permute(dims)) for dims in [(0, 1, 2), (2, 0, 1), (-2, -3, -1)]),
    ("Permute", (SCALAR, []), SCALAR),
    ("Permute", (EMPTY, [2, 1, 0]), EMPTY.permute(2, 1, 0)),
    ("Expand", (A[:, :1], [2, -1, 6, 5]), A[:, :1].expand(2, 3, 6, 5)),
    ("Expand", (SCALAR, [3]), SCALAR.expand(3)),
    ("Expand", (SCALAR, [0]), SCALAR.expand(0)),
    *(("Flip", (A, dims), A.flip(dims)) for dims in [[], [0], [1], [-1], [2, 0]]),
    ("Flip", (SCALAR, [0]), SCALAR),
    ("Flip", (EMPTY, [1]), EMPTY),
    ("SliceV2", (A, [1, -3], [HUGE, -1], [-1, 1], [2, 1]), A[:, -3:-1, 1::2]),
    ("SliceV2", (A, [-HUGE - 1], [9], [0], [HUGE]), A[:1]),
    ("SliceV2", (A, [3], [1], [1], [1]), EMPTY),
    ("SliceV2", (A, [], [], [], []), A),
    ("Cat", ([A, EMPTY, B, counting(0)], -2), torch.cat([A, B], 1)),
    ("Cat", ([A, A + 60], 2), torch.cat([A, A + 60], 2)),
    *(("Stack", ([A, A + 60], dim), torch.stack([A, A + 60], dim)) for dim in (0, 2, -1)),
    ("Stack", ([SCALAR, SCALAR + 1], 0), counting(2)),
    *(("Triu", (A, diagonal), A.triu(diagonal)) for diagonal in (-2, 0, 1)),
    ("Triu", (A, HUGE), A * 0),
    ("Triu", (A, -HUGE - 1), A),
    ("Triu", (EMPTY, 0), EMPTY),
    ("Gather", (A, 1, ALONG), A.gather(1, ALONG)),
    ("Gather", (A, -1, (ALONG[:, :3] - 5).int()), A.gather(2, ALONG[:, :3])),
    ("Gather", (SCALAR, 0, torch.tensor(0)), SCALAR),
    ("Gather", (A, 1, ALONG[:0]), A.gather(1, ALONG[:0])),
    ("Scatter", (A, 1, SHUFFLE, A + 60, 0), A.scatter(1, SHUFFLE, A + 60)),
    ("Scatter", (counting(2), 0, torch.tensor([1, -1]), counting(2) + 2, 0), torch.tensor([1.0, 4])),
    ("Scatter", (SCALAR, 0, torch.tensor(0), SCALAR + 1, 0), SCALAR + 1),
    ("Scatter", (A, 1, ALONG[:, :0], A, 0), A),
    *(
        ("Index", (A, indices), A[tuple(indices)])
        for indices in [[I], [I, J], [I, J, torch.tensor(4)], [J[:0]], [flags(3, 4)], [I[0, :1], flags(4, 5)]]
    ),
    ("Index", (A, [torch.tensor([2])]), A[2]),
    ("Embedding", (A[0], ALONG), A[0][ALONG]),
    ("Embedding", (A[0], torch.tensor(3, dtype=torch.int32)), A[0][3]),
    ("Embedding", (A[0], ALONG[:0]), A[0][ALONG[:0]]),
]


def typed(value, dtype, view=torch.clone):
    """Gives `counting` tensors random bits of the type, among which are NaNs of all kinds."""
    if isinstance(value, list):
        return [typed(one, dtype, view) for one in value]
    if not isinstance(value, torch.Tensor):
        return value
    if value.is_floating_point():
        table = positions((121, dtype.itemsize), 0, 2 if dtype is torch.bool else 256, torch.uint8)
        table[0] = 0
        value = table[value.long().flatten()].flatten().view(dtype).reshape(value.shape)
    return view(value)


def assert_same(got, expected):
    assert got.shape == expected.shape
    bits = [torch.empty(one.numel(), dtype=one.dtype).copy_(one.flatten()).view(torch.uint8) for one in (got, expected)]
    assert torch.equal(*bits)


def variants(name):
    return itertools.product(types_of(name), (torch.clone, strided))


@pytest.mark.parametrize(("name", "arguments", "result"), MOVES, ids=[move[0] for move in MOVES])
def test_moves(name, arguments, result):
    for dtype, view in variants(name):
        expected = typed(result, dtype)
        out = view(junk_like(expected))
        call(name, *(typed(one, dtype, view) for one in arguments), out)
        assert_same(out, expected)


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int16, torch.int32, torch.int64], ids=str)
def test_large_transposes(dtype):
    x = positions((3, 67, 2, 290), 0, torch.iinfo(dtype).max, dtype)
    for source, dims in itertools.product((x, x[1:, 2:, :, 3:]), itertools.permutations(range(4))):
        expected = source.permute(dims)
        out = junk_like(torch.empty([length + 1 for length in expected.shape], dtype=dtype))[1:, 1:, 1:, 1:]
        out = junk_like(expected) if source is x else out
        call("Permute", source, dims, out)
        assert torch.equal(out, expected)


def test_the_output_may_be_the_input():
    x = counting(90, 90)
    call("Permute", x, [1, 0], x)
    call("Flip", x, [0], x)
    call("Triu", x, 0, x)
    assert torch.equal(x, counting(90, 90).T.flip(0).triu())


def test_empty_tensors_are_accepted_however_long_their_other_axes():
    """A loop over those axes would not end, and a buffer for them could not be allocated."""
    x = torch.empty(1 << 25, 1 << 25, 0)
    index, mask = x.long(), x.bool()
    for name, *arguments in [
        ("Flip", x, [0, 1], x),
        ("Triu", x, 0, x),
        ("Cat", [x, x], 2, x),
        ("Gather", x, 0, index, x),
        ("Scatter", x, 0, index, x, 1, x),
        ("Index", torch.empty(0), [index], x),
        ("InplaceMaskedScatter", x, mask, x),
        ("MaskedSelect", x, mask, torch.empty(0)),
        ("Amax", x, [0], True, x[:1]),
        ("Cumsum", x, 2, x.dtype, x),
        ("Softmax", x, 2, x),
        ("LayerNorm", x, [0], None, None, 1e-5, x, None, None),
        ("BatchNorm", x, None, None, None, None, False, 0.1, 1e-5, x, None, None),
    ]:
        call(name, *arguments)


def test_joining_promotes():
    parts = [sample((2, 3), torch.int32), sample((2, 3), torch.float16)]
    for name, join in ("Cat", torch.cat), ("Stack", torch.stack):
        out = junk_like(join(parts).float())
        call(name, parts, 0, out)
        assert torch.equal(out, join(parts).float())


def test_split():
    for dtype, view in variants("SplitWithSize"):
        pieces = typed(list(A.split([1, 0, 3], 1)), dtype)
        outs = [view(junk_like(piece)) for piece in pieces]
        call("SplitWithSize", typed(A, dtype, view), [1, 0, 3], -2, outs)
        for pair in zip(outs, pieces, strict=True):
            assert_same(*pair)


@pytest.mark.parametrize(
    ("where", "value", "slices"),
    [
        (np.s_[:, 1::2], B, ([0, 1], [3, HUGE], [1, 2], None)),
        (np.s_[:, -2:, 1:3], B[..., :2], ([1, -2], [3, 4], [1, 1], [-1, 1])),
        (np.s_[1:], B[0, 0], ([1], [3], [1], [])),
        (np.s_[:, 2:2], EMPTY, ([2], [2], [1], [1])),
    ],
)
def test_assigning_to_a_slice(where, value, slices):
    expected = A.clone()
    expected[where] = value
    for dtype, view in variants("StridedSliceAssignV2"):
        target = typed(A, dtype, view)
        call("StridedSliceAssignV2", target, typed(value, dtype, view), *slices)
        assert_same(target, typed(expected, dtype))


@pytest.mark.parametrize("mask", [flags(3, 4, 5), flags(4, 1).byte(), torch.tensor(False)], ids=["all", "rows", "none"])
def test_masked_scatter(mask):
    for dtype, view in variants("InplaceMaskedScatter"):
        target = typed(A, dtype, view)
        call("InplaceMaskedScatter", target, view(mask), typed(A + 60, dtype, view))
        assert_same(target, typed(A.masked_scatter(mask.bool(), A + 60), dtype))


@pytest.mark.parametrize(("code", "reduce"), [(1, "sum"), (2, "prod")])
def test_scatter_combines(code, reduce):
    for dtype, view in variants("Scatter"):
        x, source = sample((3, 4, 5), dtype), sample((3, 8, 5), dtype, seed=1)
        working = torch.promote_types(dtype, torch.float32) if dtype.is_floating_point else torch.int64
        expected = x.to(working).scatter_reduce(1, ALONG, source.to(working), reduce).to(dtype)
        out = view(junk_like(x))
        call("Scatter", view(x), 1, view(ALONG), view(source), code, out)
        assert torch.equal(out, expected)


def test_masked_select():
    cases = [(A, flags(3, 4, 5)), (A[:, :1], flags(4, 5).byte()), (SCALAR, torch.tensor(True)), (EMPTY, flags(5))]
    for (x, mask), (dtype, view) in itertools.product(cases, variants("MaskedSelect")):
        expected = typed(x.masked_select(mask.bool()), dtype)
        out = junk_like(torch.empty(torch.broadcast_shapes(x.shape, mask.shape).numel(), dtype=dtype))
        call("MaskedSelect", typed(x, dtype, view), view(mask), out)
        assert_same(out[: len(expected)], expected)


def test_nonzero():
    cases = [A * flags(3, 4, 5), SCALAR, EMPTY, torch.zeros(4)]
    for x, (dtype, view) in itertools.product(cases, variants("Nonzero")):
        out = junk_like(x.nonzero())
        call("Nonzero", view(x.to(dtype)), out)
        assert torch.equal(out, x.nonzero())
    out = torch.zeros(2, 1, dtype=torch.int64)
    call("Nonzero", torch.tensor([-0.0, torch.nan, 1e-45]), out)
    assert out.tolist() == [[1], [2]]


@pytest.mark.parametrize(
    ("name", "inputs", "room", "result"), [("MaskedSelect", 2, (6,), [4]), ("Nonzero", 1, (6, 2), [4, 2])]
)
def test_the_output_takes_the_shape_of_the_result(name, inputs, room, result):
    with ExitStack() as stack:
        mask = stack.enter_context(acl().tensor(np.array([[1, 0, 1], [1, 1, 0]], bool)))
        out = acl()._convert(stack.enter_context(acl().tensor(np.zeros(room, np.int64))), stack)
        acl().call(f"aclnn{name}", *[mask] * inputs, out)
        lengths, rank = ctypes.POINTER(ctypes.c_int64)(), ctypes.c_uint64()
        assert acl().library.aclGetViewShape(out, ctypes.byref(lengths), ctypes.byref(rank)) == 0
        assert lengths[: rank.value] == result


@pytest.mark.parametrize(("padding", "scaled"), [(-1, False), (2, False), (0, True)])
def test_embedding_backward(padding, scaled):
    for (dtype, view), indices in itertools.product(variants("EmbeddingDenseBackward"), (ALONG, ALONG[:0])):
        grad = sample((*indices.shape, 5), dtype)
        expected = torch.ops.aten.embedding_dense_backward(grad.double(), indices, 6, padding, scaled).to(dtype)
        out = view(junk_like(expected))
        call("EmbeddingDenseBackward", view(grad), view(indices.short()), 6, padding, scaled, out)
        torch.testing.assert_close(out, expected, rtol=torch.finfo(dtype).eps, atol=0)


X, ROW, TRUE = torch.zeros(2, 3), torch.zeros(3), torch.ones(2, 3, dtype=torch.bool)
ZEROS = X.long()
REFUSALS = [
    ("dims must name all 2 axes of self, but is [0]", "Permute", X, [0], X),
    ("dims must not name an axis twice", "Permute", X, [1, -1], X),
    ("out must have the shape [3, 2], but has [2, 3]", "Permute", X, [1, 0], X),
    ("out must be float32, as self is, but is int64", "Permute", X, [0, 1], ZEROS),
    ("size must be a shape that self's [2, 3] broadcasts to, but is [3]", "Expand", X, [3], ROW),
    ("size must be a shape that self's [3] broadcasts to", "Expand", ROW, [3, 2], X),
    ("out must have the shape [-1, 3]", "Expand", ROW, [-1, 3], X),
    ("dims must be -2 to 1, but is 2", "Flip", X, [2], X),
    ("steps must be positive, but is [0]", "SliceV2", X, [0], [2], [0], [0], X),
    ("ends must be as long as starts [0], but is []", "SliceV2", X, [0], [], [0], [1], X),
    ("strides must be 1 for the last axis", "StridedSliceAssignV2", X, X, [0], [3], [2], [1]),
    ("inputValue must have the shape [1, 3]", "StridedSliceAssignV2", X, X, [0], [1], [1], None),
    ("axesOptional must be -1 to 0, but is 1", "StridedSliceAssignV2", ROW, ROW, [0, 0], [3, 3], [1, 1], None),
    ("tensors must hold at least one tensor", "Cat", [], 0, X),
    ("tensors[1] must have 2 dimensions", "Cat", [X, ROW], 0, X),
    ("tensors[0] must have the shape [2, 3], but has [1, 3]", "Cat", [X[:1]], 1, X),
    ("the length of out along dim must be the sum of [2, 2], but is 2", "Cat", [X, X], 0, X),
    ("out must be able to hold a result of float32", "Cat", [X], 0, ZEROS),
    ("tensors[1] must have the shape [3], but has [2]", "Stack", [ROW, ROW[:2]], 0, X),
    ("dim must be -2 to 1, but is 2", "Stack", [ROW, ROW], 2, X),
    ("splitSize must be lengths that add up to 3, but is [4, -1]", "SplitWithSize", ROW, [4, -1], 0, [ROW, ROW]),
    ("splitSize must be lengths that add up to 3", "SplitWithSize", ROW, [HUGE, HUGE, 5], 0, [ROW] * 3),
    ("out must hold 2 tensors, as splitSize says, but holds 1", "SplitWithSize", ROW, [1, 2], 0, [ROW]),
    ("self must have 2 to 8 dimensions", "Triu", ROW, 0, ROW),
    ("index must be one of int32, int64, but is float32", "Gather", X, 0, X, X),
    ("index must have 2 dimensions", "Gather", X, 0, ZEROS[0], ROW),
    ("index must not be longer than self along axis 0", "Gather", X[:1], 1, ZEROS, X),
    ("index must hold values from -2 to 1, but holds 2", "Gather", X, 0, ZEROS + 2, X),
    ("self must not be empty unless index is", "Gather", X[:0], 0, ZEROS, X),
    ("index must not be longer than src along axis 0", "Scatter", X, 0, ZEROS, X[:1], 0, X),
    ("reduce must be 0 (replace), 1 (add) or 2 (multiply), but is 3", "Scatter", X, 0, ZEROS, X, 3, X),
    ("index must hold values from -3 to 2, but holds -4", "Scatter", X, 1, ZEROS - 4, X, 1, X),
    ("indices must hold at least one tensor", "Index", X, [], X),
    ("indices must not cover more axes than self's [3] has", "Index", ROW, [ZEROS, ZEROS], X),
    ("indices[1] and the indices before it must broadcast", "Index", X, [ZEROS, ZEROS.T], X),
    (f"indices[0] must hold values from -3 to 2, but holds {HUGE}", "Index", ROW, [ZEROS + HUGE], X),
    ("indices[0] must have the shape [2], but has [3]", "Index", X, [TRUE[0]], X),
    ("out must have the shape [6], but has [3]", "Index", X, [TRUE], ROW),
    ("out must have the shape [6], but has [3]", "MaskedSelect", X, TRUE, ROW),
    ("out must be contiguous, but its strides are [2]", "MaskedSelect", ROW, TRUE[0], strided(ROW)),
    ("mask must broadcast to selfRef's [3]", "InplaceMaskedScatter", ROW, TRUE, X),
    ("source must have the 6 elements that mask chooses, but has 3", "InplaceMaskedScatter", X, TRUE, ROW),
    ("out must have the shape [2, 2], but has [2, 3]", "Nonzero", X, ZEROS),
    ("out must have a row for each of the 6 elements found, but has 2", "Nonzero", TRUE[None], ZEROS),
    ("indices must hold values from 0 to 1, but holds -1", "Embedding", X, torch.tensor(-1), ROW),
    ("indices must have an element for each of grad's 2 rows", "EmbeddingDenseBackward", X, ZEROS, 2, -1, False, X),
    ("indices must hold values from 0 to 1", "EmbeddingDenseBackward", X, torch.tensor([0, 2]), 2, -1, False, X),
]


@pytest.mark.parametrize("case", REFUSALS, ids=lambda case: case[0])
def test_refusals(case):
    refused(*case)
