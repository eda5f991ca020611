"""`torch.ops.asctwin`, and users' projects as PyTorch operators."""

import os
import subprocess
import sys
from pathlib import Path

import asctwin
import asctwin.torch
import pytest
import torch
from support import PROJECTS
from torch.nn import functional

ops = torch.ops.asctwin
devices = pytest.mark.parametrize("device", ["cpu", "npu"])


def fast_gelu_v2(x):
    t = (0.7071 * x.abs()).clamp(max=1.769) - 1.769
    return x * (x.sign() * (0.5 - 0.1444 * t**2) + 0.5)


# Each has its number of tensors, its attributes, and the same function in PyTorch.
ACTIVATIONS = {
    "bnll": (1, (), functional.softplus),
    "celu": (1, (2.0, 0.5, 3.0), lambda x: torch.where(x >= 0, 3 * x, 2 * torch.expm1(x / 0.5))),
    "fast_gelu_v2": (1, (), fast_gelu_v2),
    "relu6": (1, (), functional.relu6),
    "selu": (1, (), functional.selu),
    "softsign_grad": (2, (), lambda gradients, features: gradients / (1 + features.abs()) ** 2),
}


@devices
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activations_and_their_gradients(name, dtype, device):
    count, attributes, formula = ACTIVATIONS[name]
    torch.manual_seed(1)
    *values, weights = (4 * torch.randn(count + 1, 37, 5)).to(dtype).transpose(1, 2)
    exact = [x.double().requires_grad_() for x in values]
    inputs = [x.to(device).requires_grad_() for x in values]
    result, expected = getattr(ops, name)(*inputs, *attributes), formula(*exact)
    results = [result, *torch.autograd.grad(result, inputs, weights.to(device))]
    wanted = [expected, *torch.autograd.grad(expected, exact, weights.double())]
    assert {each.device.type for each in results} == {device}
    torch.testing.assert_close([each.cpu() for each in results], [each.to(dtype) for each in wanted])


def test_they_need_no_import_and_compile_for_any_size():
    script = """
import sys, torch
assert "asctwin.torch" not in sys.modules
compiled = torch.compile(lambda x: torch.ops.asctwin.relu6(x), dynamic=True, fullgraph=True)
print(compiled(torch.tensor([-1.0, 9.0])).tolist())
with torch.compiler.set_stance("fail_on_recompile"):
    print(compiled(torch.full([3], 2.0)).tolist())
"""
    environment = os.environ | {"PYTHONPATH": str(Path(asctwin.__file__).parents[1])}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.splitlines() == ["[0.0, 6.0]", "[2.0, 2.0, 2.0]"]


def test_attributes_have_their_defaults():
    x = torch.linspace(-3, 3, 20, requires_grad=True)
    for result, alpha in ((ops.celu(x), 1), (ops.celu(x, alpha2=2, alpha1=2), 2)):
        expected = functional.celu(x, alpha)
        torch.testing.assert_close(result, expected)
        torch.testing.assert_close(*(torch.autograd.grad(each.sum(), x) for each in (result, expected)))


def samples(device):
    x = torch.arange(12.0, device=device).reshape(4, 3)
    mask, rows = torch.tensor([1], device=device), torch.tensor([3, 0, 3], device=device)
    column = torch.tensor([0, 8, 64, 512] * 2, device=device).bfloat16()[:, None]
    return {
        "index_fill_d": (x, x % 2, -x, 0),
        "index_put_v2": (x, torch.ones(3, 3, device=device), mask, mask, [rows], True),
        "grouped_dynamic_mx_quant": (column, torch.tensor([4, 8], device=device).int(), "rint", 36),
    }


@devices
def test_the_other_three(device):
    arguments = samples(device)
    x = arguments["index_fill_d"][0]
    assert torch.equal(ops.index_fill_d(*arguments["index_fill_d"]), torch.where(x % 2 > 0, x, -x))
    assert (ops.index_put_v2(*arguments["index_put_v2"]) - x)[:, 0].tolist() == [1, 0, 0, 2]
    y, scales = ops.grouped_dynamic_mx_quant(*arguments["grouped_dynamic_mx_quant"])
    assert (y.dtype, y.view(torch.uint8).ravel().tolist()) == (torch.float8_e4m3fn, [0, 72, 96, 120] * 2)
    assert scales.view(torch.uint8).ravel().tolist() == [128, 0] * 2


@pytest.mark.parametrize("name", [*ACTIVATIONS, "index_fill_d", "index_put_v2"])
def test_opcheck(name):
    count, attributes, _ = ACTIVATIONS.get(name, (0, samples("npu").get(name), None))
    inputs = [torch.randn(3, 4).T.requires_grad_() for _ in range(count)]
    torch.library.opcheck(getattr(ops, name), (*inputs, *attributes))


def test_the_fake_kernel_of_quantisation():
    # The other checks compare values, which PyTorch cannot do for these types.
    arguments = samples("cpu")["grouped_dynamic_mx_quant"]
    torch.library.opcheck(ops.grouped_dynamic_mx_quant, arguments, test_utils="test_faketensor")


def test_npu_tensors_are_used_where_they_are():
    relu6 = asctwin.load("Relu6")
    x = torch.arange(-4.0, 12, device="npu")
    assert relu6(x[::2]).is_npu
    assert relu6(x, out=x) is x
    assert x.tolist() == [0] * 5 + [1, 2, 3, 4, 5] + [6] * 6
    with pytest.raises(ValueError, match="input features must be on npu:0, as other arguments are, but is on cpu"):
        ops.softsign_grad(x, x.cpu())


def test_one_call_registers_a_project():
    faulty = asctwin.torch.register(PROJECTS / "faulty", "mine::faulty")
    faulty.register_autograd(lambda ctx, gradient: (2 * gradient, *[None] * (len(ctx.needs_input_grad) - 1)))
    x = torch.arange(64.0, device="npu", requires_grad=True)
    y = torch.compile(torch.ops.mine.faulty, fullgraph=True, backend="aot_eager")(x)
    assert torch.equal(y, 2 * x + 1)
    assert torch.autograd.grad(y.sum(), x)[0].tolist() == [2] * 64
    torch.library.opcheck(faulty, (x.detach(),))
    with pytest.raises(asctwin.CheckError, match="past its end") as raised:
        faulty(x, fault="writes_past")
    assert "output y (float32[64])" in raised.value.findings[0].message


def test_each_kind_of_parameter_has_a_schema():
    x = torch.arange(4.0)
    for name in ("Echo", "Increment", "DoubleEach", "Shift"):
        asctwin.torch.register(PROJECTS / "features", name=name)
    assert ops.echo(x, 3, text="z", rows=[[1, 2], [4]]).tolist()[2:] == [3, 0.5, ord("z"), 1, 2, 3, 4, 5, 1, 0, 1, 3, 4]
    assert (ops.increment(x).tolist(), x.tolist()) == ([1, 2, 2, 3], [0, 1, 2, 3])
    assert ops.shift(x).tolist() == [10, 11, 12, 13]
    assert [part.tolist() for part in ops.double_each([x, x[:1]])] == [[0, 2, 4, 6], [0]]
    for operator, arguments in ((ops.increment, (x,)), (ops.double_each, ([x, x[:1]],)), (ops.shift, (x, None))):
        torch.library.opcheck(operator, arguments, test_utils=("test_schema", "test_faketensor"))
