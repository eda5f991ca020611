"""A team's tests, which test_extensions.py runs with pytest. Those named `faulty` must fail, and the others pass."""

import os

import pytest
import torch
from torch_npu.testing.testcase import TestCase

import torch_npu

torch.ops.load_library(os.environ["DEMO_LIBRARY"])
scale = torch.ops.demo.scale


def test_scale():
    x = torch.randn(64)
    assert torch.equal(scale(x.npu(), 3).cpu(), x * 3)


@pytest.mark.parametrize("turn", [1, 2])
def test_faulty_race(turn):
    scale(torch.ones(64).npu(), 3, racy=True)


class TestWithUnittest(TestCase):
    def test_scale(self):
        self.assertRtolEqual(scale(torch.ones(8).npu(), 3), torch.full((8,), 3.0))

    def test_faulty_race(self):
        scale(torch.ones(64).npu(), 3, racy=True)


def test_faulty_undefined_input():
    x = torch.empty(64, device="npu")  # the undefined tensor
    scale(x, 3).cpu()


@pytest.mark.parametrize("waits", [pytest.param(False, id="faulty"), True])
def test_side_stream(waits):
    side, y = torch.npu.Stream(), scale(torch.ones(64).npu(), 3)
    if waits:
        side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        z = y + 1  # the early read
    side.synchronize()
    assert z.tolist() == [4] * 64


def test_a_graph_replays_kernels_and_operators():
    x, graph = torch.ones(64).npu(), torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        y = scale(x + 1, 3).sum()
    for value in (2, 5):
        x.fill_(value)
        graph.replay()
        assert y.item() == 64 * 3 * (value + 1)


@pytest.mark.parametrize(("dtype", "width"), [(torch.float16, 16), (torch.int8, 32)])
def test_a_kernel_sees_fractals(dtype, width):
    x = torch.randint(1, 100, (2, 20, 40)).to(dtype)
    padded = torch.nn.functional.pad(x, (0, -40 % width, 0, 12))
    expected = padded.view(2, 2, 16, -1, width).permute(0, 3, 1, 2, 4)
    assert torch.equal(torch.ops.demo.stored(torch_npu.npu_format_cast(x.npu(), 29)).cpu(), expected)


def test_a_transformer_block_gives_the_results_of_the_cpu():
    torch.manual_seed(0)
    x, gamma, angle = torch.randn(1, 8, 32), torch.rand(32), torch.randn(1, 8, 1, 8).repeat(1, 1, 1, 2)
    qkv, up, down = torch.randn(32, 96) / 6, torch.randn(32, 128) / 6, torch.randn(64, 32) / 8
    functional = torch.nn.functional

    q, k, v = (functional.rms_norm(x, [32], gamma, 1e-6) @ qkv).view(1, 8, 3, 2, 16).unbind(2)
    q, k = (t * angle.cos() + torch.cat((-t[..., 8:], t[..., :8]), -1) * angle.sin() for t in (q, k))
    attended = functional.scaled_dot_product_attention(*(t.transpose(1, 2) for t in (q, k, v)), is_causal=True)
    residual = x + 0.5 * attended.transpose(1, 2).flatten(2)
    gate, value = (functional.rms_norm(residual, [32], gamma, 1e-6) @ up).chunk(2, -1)
    expected = residual + (functional.silu(gate) * value) @ down

    x, gamma, angle, qkv, up, down = (t.npu() for t in (x, gamma, angle, qkv, up, down))
    q, k, v = (torch_npu.npu_rms_norm(x, gamma)[0] @ qkv).view(1, 8, 3, 2, 16).unbind(2)
    q, k = (torch_npu.npu_rotary_mul(t, angle.cos(), angle.sin()) for t in (q, k))
    causal = torch.ones(8, 8, dtype=torch.bool).triu(1).npu()
    attended = torch_npu.npu_fusion_attention(q, k, v, 2, "BSND", atten_mask=causal, scale=0.25)[0]
    normed, _, residual = torch_npu.npu_add_rms_norm(x, scale(attended.flatten(2), 0.5), gamma)
    torch.testing.assert_close((residual + torch_npu.npu_swiglu(normed @ up) @ down).cpu(), expected)
