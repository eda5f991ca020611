"""Ranges, random numbers and dropout."""

import math

import numpy as np
import pytest
import torch
from harness import call, junk_like, refused, sample, strided, types_of

# Enough for several threads, and no multiple of anything.
COUNT = 140_003


def philox(seed, counters):
    """The four words of each counter, which is a row of four words itself."""
    a, b, c, d = np.array(counters, np.uint64).T
    low, shift = np.uint64(2**32 - 1), np.uint64(32)
    for turn in range(10):
        keys = [np.uint64((key + turn * step) % 2**32) for key, step in ((seed, 0x9E3779B9), (seed >> 32, 0xBB67AE85))]
        left, right = a * np.uint64(0xD2511F53), c * np.uint64(0xCD9E8D57)
        a, b, c, d = (right >> shift) ^ b ^ keys[0], right & low, (left >> shift) ^ d ^ keys[1], left & low
    return np.stack([a, b, c, d], 1).ravel()


def fractions(seed, offset, count):
    counters = np.tile([0, 0, offset % 2**32, offset >> 32], (count // 4 + 1, 1))
    counters[:, 0] = np.arange(len(counters))
    return torch.from_numpy(philox(seed, counters)[:count] % 2**23 / 2**23)


def drawn(name, first, second, dtype=torch.float32, seed=1, offset=0, count=COUNT):
    out = junk_like(torch.empty(count, dtype=dtype))
    call(name, out, first, second, seed, offset)
    return out.double()


def assert_follows(values, distribution):
    """Kolmogorov and Smirnov's test, at a level of 0.001, and no correlation between neighbours."""
    count = len(values)
    assert (distribution(values.sort().values) - torch.arange(count) / count).abs().max() < 1.95 / math.sqrt(count)
    assert torch.corrcoef(torch.stack([values[:-1], values[1:]]))[0, 1].abs() < 4 / math.sqrt(count)


def dropped(x, p, train=True, view=lambda tensor: tensor):
    out, mask = view(junk_like(x)), view(junk_like(torch.empty((x.numel() + 127) // 128 * 16, dtype=torch.uint8)))
    call("Dropout", view(x), p, train, 5, 12, out, mask)
    return out, mask


@pytest.mark.parametrize("dtype", types_of("Range"))
def test_range(dtype):
    for start, end, step, count in [
        (1.31, 9.97, 1.17, 8),
        (0, 10, 2, 6),
        (0, 10, 2, 5),
        (7, -7, -3, 5),
        (3, 3, 1, 1),
        (0, 0, 1, 0),
        (np.float32(0), np.float32(1), np.float32(0.1), 11),
        (0, COUNT, 1, COUNT),
    ]:
        expected = (float(start) + torch.arange(count, dtype=torch.float64) * float(step)).to(dtype)
        out = strided(junk_like(expected))
        call("Range", start, end, step, out)
        assert torch.equal(out, expected), (start, end, step)


def test_a_range_of_integers_is_exact():
    out = torch.zeros(3, dtype=torch.int64)
    call("Range", -(2**63), 2**63 - 1, 2**63 - 1, out)
    assert out.tolist() == [-(2**63), -1, 2**63 - 2]


def test_the_reference_gives_the_published_words_of_philox():
    assert philox(0, [[0] * 4]).tolist() == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
    assert philox(2**64 - 1, [[2**32 - 1] * 4]).tolist() == [0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]


@pytest.mark.parametrize(("seed", "offset"), [(0, 0), (2**40 + 3, 2**35 + 1)])
def test_each_number_follows_from_the_seed_the_offset_and_its_place(seed, offset):
    """So the number of threads cannot matter."""
    u = fractions(seed, offset, COUNT + 1)
    assert torch.equal(drawn("InplaceUniform", 0, 1, seed=seed, offset=offset), u[:-1].float().double())
    pairs = torch.polar((-2 * (1 - u[::2]).log()).sqrt(), 2 * math.pi * u[1::2])
    normal = drawn("InplaceNormal", 0, 1, seed=seed, offset=offset)
    torch.testing.assert_close(normal.float(), torch.view_as_real(pairs).flatten()[:-1].float())


@pytest.mark.parametrize("name", ["InplaceUniform", "InplaceNormal"])
def test_a_view_gets_the_same_numbers(name):
    for shape in (), (0, 3), (5, 7, 70):
        out = strided(torch.zeros(shape))
        call(name, out, 0, 1, 1, 0)
        assert torch.equal(out.flatten().double(), drawn(name, 0, 1, count=out.numel()))


def test_distributions():
    for dtype in torch.float32, torch.float64:
        assert_follows(drawn("InplaceUniform", -3, 5, dtype), lambda x: (x + 3) / 8)
        assert_follows(drawn("InplaceNormal", 2, 3, dtype), torch.distributions.Normal(2, 3).cdf)
    streams = [drawn("InplaceUniform", 0, 1, seed=seed, offset=offset) for seed, offset in ((1, 0), (2, 0), (1, 1))]
    assert (torch.corrcoef(torch.stack(streams)) - torch.eye(3)).abs().max() < 4 / math.sqrt(COUNT)


@pytest.mark.parametrize("dtype", types_of("InplaceUniform"))
def test_uniform_fills_its_range_evenly_and_never_reaches_the_end(dtype):
    for low, high in [(120, 128), (0, 8)] + [(-8, 0), (-10, -2)] * dtype.is_signed:
        values = drawn("InplaceUniform", low, high, dtype, count=20_000)
        assert low <= values.min() <= values.max() < high
        # bfloat16 has steps of 0.5 there, so rounding moves values between the bins.
        if (dtype, low) != (torch.bfloat16, 120):
            assert (torch.bincount((values - low).long()) - 2500).abs().max() < 250
    assert (drawn("InplaceUniform", 3, 3, dtype, count=9) == 3).all()


@pytest.mark.parametrize("dtype", types_of("InplaceNormal"))
def test_normal_in_every_type(dtype):
    values = drawn("InplaceNormal", 60, 10, dtype, count=20_000)
    expected = torch.normal(60, 10, [20_000], generator=torch.Generator().manual_seed(0)).to(dtype).double()
    torch.testing.assert_close(torch.std_mean(values), torch.std_mean(expected), rtol=0, atol=0.4)


@pytest.mark.parametrize("dtype", types_of("Dropout"))
@pytest.mark.parametrize("shape", [(), (0,), (11, 101), (COUNT,)])
def test_dropout_and_its_mask(dtype, shape):
    x = sample(shape, dtype)
    x.view(-1)[::5] = math.inf
    kept = fractions(5, 12, x.numel()) >= 0.25
    expected = torch.where(kept.view(shape), x.float() * (1 / 0.75), 0).to(dtype)
    out, mask = dropped(x, 0.25, view=strided)
    assert torch.equal(out, expected)
    bits = np.unpackbits(mask.numpy(), bitorder="little")
    assert np.array_equal(bits, np.pad(kept.numpy(), (0, -x.numel() % 128)))
    call("DropoutBackward", x, mask, 1 / 0.75, x)
    assert torch.equal(x, expected)


@pytest.mark.parametrize("p", [0.01, 0.5, 0.9])
def test_the_share_that_is_dropped(p):
    share = (dropped(torch.ones(COUNT), p)[0] == 0).double().mean()
    assert abs(share - p) < 4 * math.sqrt(p * (1 - p) / COUNT)


@pytest.mark.parametrize(("p", "train", "scale"), [(0, True, 1), (0.5, False, 1), (1, False, 1), (1, True, 0)])
def test_dropout_without_chance_ignores_the_mask(p, train, scale):
    x = sample(50)
    out, mask = dropped(x, p, train)
    assert torch.equal(out, x * scale)
    assert torch.equal(mask, junk_like(mask))
    call("DropoutBackward", x, mask, scale, out.fill_(9))
    assert torch.equal(out, x * scale)


def test_refusals():
    x, mask = sample(200), torch.zeros(32, dtype=torch.uint8)
    for reason, name, *arguments in [
        ("step must lead from 0 to 5, but is 0", "Range", 0, 5, 0, x),
        ("step must lead from 0 to 5, but is -1", "Range", 0, 5, -1, x),
        ("end must be finite, but is inf", "Range", 0, math.inf, 1, x),
        ("out must have the shape [6], but has [200]", "Range", 0, 5, 1, x),
        ("out must have the shape [1e+300], but has [200]", "Range", 0, 1e300, 1, x),
        ("out must have the shape [1], but has []", "Range", 0, 0, 1, x[0]),
        ("from must not be above to, which is 1, but is 2", "InplaceUniform", x, 2, 1, 0, 0),
        ("from must be in the range of uint8, as selfRef is, but is -1", "InplaceUniform", mask, -1, 1, 0, 0),
        ("to must be in the range of uint8, as selfRef is, but is 257", "InplaceUniform", mask, 0, 257, 0, 0),
        ("to must be in the range of float16", "InplaceUniform", x.half(), 0, 1e5, 0, 0),
        ("to must be in the range of float32", "InplaceUniform", x, 0, math.nan, 0, 0),
        ("to - from must be finite", "InplaceUniform", x.double(), -1e308, 1e308, 0, 0),
        ("std must be at least 0, but is -1", "InplaceNormal", x, 0, -1, 0, 0),
        ("p must be 0 to 1, but is nan", "Dropout", x, math.nan, True, 0, 0, x, mask),
        ("maskOut must have the shape [32], but has [25]", "Dropout", x, 0.5, True, 0, 0, x, mask[:25]),
        ("maskOut must be uint8, but is bool", "Dropout", x, 0.5, True, 0, 0, x, mask.bool()),
        ("out must have the shape [200], but has [9]", "Dropout", x, 0.5, True, 0, 0, x[:9], mask),
        ("scale must be 0, or at least 1, but is 0.5", "DropoutBackward", x, mask, 0.5, x),
        ("mask must have the shape [32], but has [25]", "DropoutBackward", x, mask[:25], 2, x),
    ]:
        refused(reason, name, *arguments)
