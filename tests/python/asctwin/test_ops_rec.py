"""The jagged operators, against slicing and joining in plain PyTorch."""

import copy
import io

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from ops_rec.ascendc.sequence import concat_2d_jagged, split_2d_jagged

examples = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def plain_concat(a, b, offset_a, offset_b, prefix):
    parts = []
    for i in range(len(offset_a) - 1):
        own = b[offset_b[i] : offset_b[i + 1]]
        parts += [own[:prefix], a[offset_a[i] : offset_a[i + 1]], own[prefix:]]
    joined = torch.cat(parts)
    return torch.cat([joined, joined.new_zeros(len(a) + len(b) - len(joined), a.shape[1])])


def plain_split(values, offset_a, offset_b, prefix):
    rows = torch.arange(offset_a[-1] + offset_b[-1])[:, None]
    places = plain_concat(rows[: offset_a[-1]], rows[offset_a[-1] :], offset_a, offset_b, prefix).ravel().argsort()
    return values[places[: offset_a[-1]]], values[places[offset_a[-1] :]]


@st.composite
def cuts(draw):
    lengths = draw(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=6))
    offsets = torch.tensor([(0, 0), *lengths]).cumsum(0)
    return *(offsets[:, side].to(draw(st.sampled_from([torch.int32, torch.int64]))) for side in (0, 1)), draw(
        st.integers(0, 5)
    )


def values_for(rows, width, dtype):
    """Not contiguous, and exact in every type."""
    return torch.randint(-99, 99, (width, int(rows))).to(dtype).T.requires_grad_(dtype.is_floating_point)


def on_npu(tensor):
    return tensor.detach().npu().requires_grad_(tensor.requires_grad)


def assert_same_with_gradients(results, inputs, expected, plain_inputs):
    torch.testing.assert_close([result.cpu() for result in results], list(expected), rtol=0, atol=0)
    if inputs[0].requires_grad:
        weights = [torch.randint_like(result, 1, 99) for result in expected]
        gradients = torch.autograd.grad(results, inputs, [weight.npu() for weight in weights])
        wanted = torch.autograd.grad(expected, plain_inputs, weights)
        torch.testing.assert_close([gradient.cpu() for gradient in gradients], list(wanted), rtol=0, atol=0)


widths = st.sampled_from([0, 1, 3, 8, 33])
dtypes = st.sampled_from([torch.float32, torch.float16, torch.bfloat16, torch.int32])
spare_rows = st.integers(0, 2)


@examples
@given(cuts(), widths, dtypes, spare_rows, spare_rows)
def test_concat(cut, width, dtype, spare_a, spare_b):
    offset_a, offset_b, prefix = cut
    plain = [values_for(offset_a[-1] + spare_a, width, dtype), values_for(offset_b[-1] + spare_b, width, dtype)]
    inputs = [on_npu(values) for values in plain]
    result = concat_2d_jagged(99, *inputs, offset_a.npu(), offset_b, n_prefix_from_right=prefix)
    assert_same_with_gradients([result], inputs, [plain_concat(*plain, *cut)], plain)


@examples
@given(cuts(), widths, dtypes, spare_rows)
def test_split(cut, width, dtype, spare):
    offset_a, offset_b, prefix = cut
    plain = values_for(offset_a[-1] + offset_b[-1] + spare, width, dtype)
    values = on_npu(plain)
    results = split_2d_jagged(values, 99, offset_a.npu(), offset_b.npu(), n_prefix_to_right=prefix)
    assert_same_with_gradients(results, [values], plain_split(plain, *cut), [plain])


def known(spare=0):
    a, b = (torch.arange(first, end + spare, device="npu").float()[:, None] for first, end in ((1, 4), (4, 8)))
    return a.requires_grad_(), b.requires_grad_(), torch.tensor([0, 1, 2, 3]).npu(), torch.tensor([0, 1, 3, 4]).npu()


def test_known_values():
    assert concat_2d_jagged(4, *known()).ravel().tolist() == [1, 4, 2, 5, 6, 3, 7]
    assert torch.ops.ops_rec.concat_2d_jagged(4, *known(), False, 1).ravel().tolist() == [4, 1, 5, 2, 6, 7, 3]


def test_the_backward_has_a_backward():
    a, b, *offsets = known(spare=1)
    [slope] = torch.autograd.grad((concat_2d_jagged(4, a, b, *offsets) ** 3).sum(), a, create_graph=True)
    assert torch.autograd.grad(slope.sum(), a)[0].ravel().tolist() == [6, 12, 18, 0]


@pytest.mark.parametrize("with_gradients", [False, True])
def test_opcheck(with_gradients):
    a, b, *offsets = known(spare=1)
    a, b, both = (values.detach().requires_grad_(with_gradients) for values in (a, b, torch.cat([a, b])))
    # PyTorch's fourth check, of how autograd is registered, refuses every device that is not its own.
    checks = {"test_utils": ("test_schema", "test_faketensor", "test_aot_dispatch_dynamic")} if with_gradients else {}
    torch.library.opcheck(torch.ops.ops_rec.concat_2d_jagged, (4, a, b, *offsets, False, 1), **checks)
    torch.library.opcheck(torch.ops.ops_rec.split_2d_jagged, (both, 4, *offsets, 0, 1), **checks)


def test_one_compiled_graph_serves_every_size():
    def reorder(a, b, offset_a, offset_b):
        joined = concat_2d_jagged(9, a, b, offset_a, offset_b, n_prefix_from_right=1)
        return split_2d_jagged(joined, 9, offset_b, offset_a)

    compiled = torch.compile(reorder, dynamic=True, fullgraph=True)
    for size, stance in ((3, "default"), (5, "fail_on_recompile")):
        offsets = torch.tensor([[0, 0], *[[1, 2]] * size]).cumsum(0).T.contiguous().unbind()
        plain = [
            values_for(rows, 7, torch.float32).detach().contiguous().requires_grad_() for rows in (size + 3, 3 * size)
        ]
        inputs = [on_npu(values) for values in plain]
        with torch.compiler.set_stance(stance):
            results = compiled(*inputs, *(offset.npu() for offset in offsets))
        expected = plain_split(plain_concat(*plain, *offsets, 1), *reversed(offsets), 0)
        assert_same_with_gradients(results, inputs, expected, plain)


def npu(*values, dtype=None):
    return torch.tensor(values, dtype=dtype).npu()


@pytest.mark.parametrize(
    ("name", "make", "words"),
    [
        ("values_a", lambda: torch.ones(3, 1), "be on the npu device, but got cpu"),
        ("values_b", lambda: torch.ones(4, 1), "be on the npu device, but got cpu"),
        ("values_a", lambda: npu(1.0, 2.0, 3.0), "have rank 2, but got shape [3]"),
        ("values_a", lambda: torch.ones(3, 1).double().npu(), "but got torch.float64"),
        ("values_b", lambda: torch.ones(4, 1).half().npu(), "have the type of values_a"),
        ("values_b", lambda: torch.ones(4, 2).npu(), "be as wide as values_a, 1, but got 2"),
        ("offset_a", lambda: npu([0, 1, 2, 3]), "have rank 1"),
        ("offset_a", lambda: npu(0.0, 1, 2, 3), "be int32 or int64"),
        ("offset_b", lambda: npu(0, 1, 4), "be as long as offset_a, 4, but got 3"),
        ("offset_a", lambda: npu(1, 1, 2, 3), "start at 0, but got 1"),
        ("offset_b", lambda: npu(0, 3, 1, 4), "never decrease, but got 3 and then 1 at index 2"),
        ("offset_b", lambda: npu(0, 1, 3, 5), "end within the 4 rows of values_b, but got 5"),
        ("n_prefix_from_right", lambda: -1, "not be negative, but got -1"),
    ],
)
def test_concat_names_a_wrong_argument(name, make, words):
    arguments = dict(zip(["values_a", "values_b", "offset_a", "offset_b"], known())) | {name: make()}
    with pytest.raises(ValueError, match=f"^{name} must") as raised:
        concat_2d_jagged(4, **arguments)
    assert words in str(raised.value)


def test_split_names_a_wrong_argument():
    a, b, *offsets = known()
    for arguments, words in [
        ((a.cpu(), 4, *offsets), "values must be on the npu device"),
        ((b, 4, *offsets), r"offset_a and offset_b must end within the 4 rows of values, but got \(3, 4\)"),
        ((b, 4, npu(0), npu(0)), "offset_a must have 2 to 1024 entries, but got 1"),
        ((b, 4, npu(*[0] * 1025), npu(*[0] * 1025)), "but got 1025"),
        ((b, 4, *offsets, 0, -2), "n_prefix_to_right must not be negative"),
    ]:
        with pytest.raises(RuntimeError, match=words):
            split_2d_jagged(*arguments)


class Ranker(torch.nn.Module):
    """Scores each user's candidates after mixing them with the history."""

    def __init__(self):
        super().__init__()
        self.items, self.mix, self.score = torch.nn.Embedding(20, 8), torch.nn.Linear(8, 8), torch.nn.Linear(8, 1)

    def forward(self, history, candidates, *offsets):
        a, b = self.items(history), self.items(candidates)
        if a.is_npu:
            mixed = torch.ops.asctwin.selu(
                self.mix(concat_2d_jagged(9, a, b, *offsets, n_prefix_from_right=1).cumsum(0))
            )
            return self.score(split_2d_jagged(mixed, 9, *offsets, n_prefix_to_right=1)[1])
        mixed = torch.selu(self.mix(plain_concat(a, b, *offsets, 1).cumsum(0)))
        return self.score(plain_split(mixed, *offsets, 1)[1])


def test_a_model_trains_as_on_the_cpu():
    torch.manual_seed(0)
    batch = [torch.randint(20, (9,)), torch.randint(20, (6,)), torch.tensor([0, 4, 4, 9]), torch.tensor([0, 1, 4, 6])]
    start, targets, losses = Ranker(), torch.randn(6, 1), {}
    for device in ("cpu", "npu"):
        model = copy.deepcopy(copy.deepcopy(start).to(device))
        optimiser, losses[device] = torch.optim.Adam(model.parameters(), 0.02), []
        for _ in range(30):
            optimiser.zero_grad()
            loss = torch.nn.functional.mse_loss(model(*(part.to(device) for part in batch)), targets.to(device))
            loss.backward()
            optimiser.step()
            losses[device].append(loss.item())
    assert losses["cpu"][-1] < losses["cpu"][0] / 10
    assert losses["npu"] == pytest.approx(losses["cpu"], rel=1e-3)

    saved = io.BytesIO()
    torch.save(model.state_dict(), saved)
    start.npu().load_state_dict(torch.load(io.BytesIO(saved.getvalue())))
    batch = [part.npu() for part in batch]
    assert torch.equal(start(*batch), model(*batch))
