import random

import pytest
import torch
from floats import VIEWS, assert_rounded, output_for
from harness import call, refused, sample, types_of

aten = torch.ops.aten
zeros = torch.zeros


def random_pools(name, most_dilation):
    pick = random.Random(0)
    for turn in range(60):
        kernel, stride = ([pick.randint(1, 4) for _ in range(2)] for _ in range(2))
        dilation = [pick.randint(1, most_dilation) for _ in range(2)]
        padding = [pick.randint(0, taps // 2) for taps in kernel]
        lengths = [
            max(gap * taps - 2 * pad, gap) + pick.randint(0, 6) for taps, gap, pad in zip(kernel, dilation, padding)
        ]
        planes = pick.choice([(3,), (2, 3), (2, 1), (0, 2)]) if turn else (60, 70)
        x = sample((*planes, *lengths), pick.choice(types_of(name)), seed=turn)
        yield pick, x, pick.choice(VIEWS), [kernel, pick.choice([stride, stride[:1], []]), padding], dilation


def test_average_pool():
    for pick, x, view, window, _ in random_pools("AvgPool2d", 1):
        flags, divisor = (pick.random() < 0.5, pick.random() < 0.5), pick.choice([0, 0, 3, -2])
        leaf = x.double().requires_grad_()
        expected = aten.avg_pool2d(leaf, *window, *flags, divisor or None)
        out, given = output_for(expected, x.dtype, view), sample(expected.shape, x.dtype)
        call("AvgPool2d", view(x), *window, *flags, divisor, 0, out)
        assert_rounded(out, expected.detach())
        out = output_for(x, x.dtype, view)
        call("AvgPool2dBackward", view(given), view(x), *window, *flags, divisor, 0, out)
        assert_rounded(out, torch.autograd.grad(expected, leaf, given.double())[0])


def test_max_pool():
    for pick, x, view, window, dilation in random_pools("MaxPool2dWithIndices", 2):
        x = x.round()  # For ties.
        x[x == 4], x[x < -1] = torch.nan, -torch.inf
        options, leaf = (*window, dilation, pick.random() < 0.5), x.double().requires_grad_()
        expected, places = aten.max_pool2d_with_indices(leaf, *options)
        out, given = output_for(expected, x.dtype, view), sample(expected.shape, x.dtype)
        indices = output_for(places, pick.choice([torch.int32, torch.int64]), view)
        call("MaxPool2dWithIndices", view(x), *options, out, indices)
        torch.testing.assert_close(out.double(), expected.detach(), rtol=0, atol=0, equal_nan=True)
        assert torch.equal(indices.long(), places)
        out = output_for(x, x.dtype, view)
        call("MaxPool2dWithIndicesBackward", view(given), view(x), indices, *options, out)
        assert_rounded(out, torch.autograd.grad(expected, leaf, given.double())[0])


def test_windows_that_are_huge_or_miss_the_image():
    x, out, indices = sample((1, 2, 2)), zeros(1, 1, 1), zeros(1, 1, 1).int()
    call("MaxPool2dWithIndices", x, [2**31 - 1], [], [2**30 - 1], [1], False, out, indices)
    assert (out.item(), indices.item()) == (x.max().item(), x.argmax().item())
    call("MaxPool2dWithIndices", x, [2], [], [1], [3], False, out, indices)
    assert (out.item(), indices.item()) == (-torch.inf, 0)


def test_the_gradients_shape_overrules_ceil_mode():
    x, given, out = zeros(1, 5, 5), sample((1, 2, 2)), zeros(1, 5, 5)
    call("AvgPool2dBackward", given, x, [2], [2], [0], True, False, 0, 0, out)
    assert torch.equal(out, aten.avg_pool2d_backward(given, x, [2], [2], [0], False, False, None))


@pytest.mark.parametrize("index", [-1, 16])
def test_an_index_outside_the_plane(index):
    x, indices = zeros(1, 4, 4), torch.full((1, 2, 2), index)
    arguments = zeros(1, 2, 2), x, indices, [2], [], [0], [1], False, zeros(1, 4, 4)
    refused(f"indices must be 0 to 15, but one is {index}", "MaxPool2dWithIndicesBackward", *arguments)


def test_refusals():
    x, out = zeros(1, 4, 4), zeros(1, 2, 2)
    good = {"self": x, "kernel": [2], "stride": [], "pad": [0], "ceil": 0, "count": 1, "by": 0, "math": 0, "out": out}
    for reason, changes in {
        "self must have 3 to 4 dimensions": {"self": x[0]},
        "the image in self must be 1 to": {"self": zeros(1, 0, 4)},
        "kernelSize must have a length of 1 or 2, but is []": {"kernel": []},
        "kernelSize must be 1 to": {"kernel": [2**62]},
        "stride must be 1 to": {"stride": [0]},
        "padding must be at most half of kernelSize": {"pad": [2]},
        "the window must fit the padded image, but they span 5 and 4": {"kernel": [5]},
        "cubeMathType must be 0 to 2, but is 3": {"math": 3},
        "out must be float32": {"out": out.half()},
        "out must have the shape [1, 3, 3]": {"stride": [1]},
    }.items():
        refused(reason, "AvgPool2d", *(good | changes).values())
    refused("gradOutput must have the shape [1, 2, 2]", "AvgPool2dBackward", x, x, [2], [], [0], 0, 1, 0, 0, x.clone())
    refused("indices must be one of int32, int64", "MaxPool2dWithIndices", x, [2], [], [0], [1], 0, out, out.clone())
    refused("dilation must be 1 to", "MaxPool2dWithIndices", x, [2], [], [0], [0], 0, out, out.int())
