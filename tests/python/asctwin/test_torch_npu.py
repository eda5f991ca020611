"""torch_npu's Python API, apart from its operators."""

import copy
import io
import json

import asctwin
import numpy as np
import pytest
import torch
from torch_npu.testing import common_utils, testcase

import torch_npu

NZ = 29


def test_pytorch_sees_the_elements_of_a_tensor_in_fractals():
    x = torch.randn(3, 17, 33)
    cast = torch_npu.npu_format_cast(x.npu(), NZ)
    assert torch_npu.get_npu_format(cast) == torch_npu.Format.FRACTAL_NZ
    cast[1, :, 5:].neg_()
    cast[2].copy_(x[0])
    x[1, :, 5:].neg_()
    x[2] = x[0]
    saved = io.BytesIO()
    torch.save(cast, saved)
    saved.seek(0)
    for same in (cast, copy.deepcopy(cast), torch.load(saved), torch_npu.npu_format_cast(cast, 2), cast.mT.mT + 0):
        assert torch.equal(same.cpu(), x)
    assert cast[2, 16, 32].item() == x[2, 16, 32]
    in_place = x.npu()
    torch_npu.npu_format_cast_(in_place, NZ)
    assert torch_npu.get_npu_format(in_place) == NZ and torch.equal(in_place.cpu(), x)


@pytest.mark.parametrize(("shape", "number", "message"), [((4,), NZ, "at least 2 dim"), ((1, 1, 4, 4), 3, "format 3")])
def test_other_formats_are_refused(shape, number, message):
    with pytest.raises(RuntimeError, match=message):
        torch_npu.npu_format_cast(torch.ones(shape).npu(), number)


def test_empty_like_is_contiguous():
    assert torch.empty_like(torch.ones(2, 3).npu().T).stride() == (2, 1)


def test_a_graph_runs_only_when_it_is_replayed():
    count, graph, side = torch.zeros(3).npu(), torch.npu.NPUGraph(), torch.npu.Stream()
    with torch.npu.graph(graph):
        assert torch.npu.is_current_stream_capturing()
        count += 1
        side.wait_stream(torch.npu.current_stream())
        with torch.npu.stream(side):
            doubled = torch.cat([count, count]).half() * 2
        torch.npu.current_stream().wait_stream(side)
        total, noise = doubled.sum(), torch.rand(4, device="npu")
    assert count.tolist() == [0] * 3 and not torch.npu.is_current_stream_capturing()
    drawn = set()
    for turn in (1, 2, 3):
        graph.replay()
        assert total.item() == 12 * turn
        drawn.add(tuple(noise.tolist()))
    assert len(drawn) == 3


@pytest.mark.parametrize("wait", [torch.Tensor.item, torch.Tensor.cpu, lambda _: torch.npu.synchronize()])
def test_a_capture_cannot_wait_for_its_stream(wait):
    x = torch.ones(1).npu()
    with pytest.raises(RuntimeError, match="being captured"), torch.npu.graph(torch.npu.NPUGraph()):
        wait(x + 1)
    assert (x + 1).item() == 2


def test_a_capture_must_join_its_side_streams():
    x, side = torch.ones(1).npu(), torch.npu.Stream()
    with pytest.raises(RuntimeError, match="107025"), torch.npu.graph(torch.npu.NPUGraph()):
        side.wait_stream(torch.npu.current_stream())
        with torch.npu.stream(side):
            x.neg_()
    assert x.item() == 1


def test_the_device_describes_itself():
    properties = torch.npu.get_device_properties(0)
    assert (properties.cube_core_num, properties.vector_core_num, torch.npu.get_soc_version()) == (24, 48, 220)
    assert torch.__version__.startswith(torch_npu.__version__)


def test_the_test_case_compares_within_its_bounds():
    case = testcase.TestCase()
    on_cpu, on_npu = common_utils.create_common_tensor([np.float32, NZ, (4, 8)], 1, 2)
    case.assertRtolEqual(on_npu * 1.00005, on_cpu.numpy())
    case.assertEqual({"x": [on_npu]}, {"x": [on_cpu + 1e-6]})
    for wrong in (on_cpu * 1.001, on_cpu.T, on_cpu * torch.nan):
        for compare in (case.assertRtolEqual, case.assertEqual):
            with pytest.raises(AssertionError):
                compare(on_npu, wrong)


def test_torchair_imports_but_does_not_compile():
    import torchair

    with pytest.raises(NotImplementedError, match="torchair"):
        torchair.get_npu_backend(compiler_config=torchair.CompilerConfig())(None, [])


def test_the_profiler_s_trace_has_the_kernels_beside_the_host(tmp_path):
    x = torch.ones(4096).npu()
    with torch_npu.profiler.profile(on_trace_ready=torch_npu.profiler.tensorboard_trace_handler(str(tmp_path))):
        asctwin.load("Selu")(x + 1)
    (trace,) = tmp_path.glob("*.json")
    names = {event["name"] for event in json.loads(trace.read_text())["traceEvents"]}
    assert {"aten::add", "selu<float>"} <= names
