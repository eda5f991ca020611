"""PyTorch's npu device, against the same work on the CPU."""

import copy
import io
import os
import shutil
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import asctwin.npu
import pytest
import torch
from asctwin.npu import _build, _registration
from support import ROOT
from torch import nn
from torch.testing import assert_close

HERE = Path(__file__).resolve().parent
PACKAGES = ROOT / "python"


@pytest.fixture(scope="module", autouse=True)
def device(cache):
    asctwin.npu.initialize()


def assert_same(on_device, on_host, **tolerance):
    assert on_device.device == torch.device("npu:0")
    assert_close(on_device.cpu(), on_host, **tolerance)


# Tensors


@pytest.mark.parametrize(
    "name",
    "bool uint8 int8 int16 int32 int64 uint16 uint32 uint64 float16 bfloat16 float32 float64 complex64 complex128 "
    "float8_e4m3fn float8_e5m2 float8_e8m0fnu".split(),
)
def test_each_type_is_moved_cast_and_printed(name):
    dtype = getattr(torch, name)
    host = torch.tensor([[1, 2, 4], [8, 16, 32]]).to(dtype)
    moved = host.npu()
    assert moved.is_npu and not host.is_npu
    assert moved.t().contiguous().tolist() == host.t().tolist()
    assert torch.tensor([[1, 2, 4], [8, 16, 32]], device="npu").to(dtype).tolist() == host.tolist()
    assert "device='npu:0'" in repr(moved)


def test_printing():
    assert repr(torch.tensor([1.5, -2], device="npu")) == "tensor([ 1.5000, -2.0000], device='npu:0')"


def update_through_views(x):
    x[1:, ::2].mul_(2)
    x.t()[0].add_(x[:, 1])
    x.view(-1).unfold(0, 2, 5).neg_()
    x.diagonal().copy_(torch.arange(4))
    x[torch.tensor([0, 2])] += torch.tensor(3.0)
    x[x > 20] = -1
    torch.view_as_complex(x.view(4, 3, 2)).mul_(1j)
    return x


@pytest.mark.parametrize(
    "work",
    [
        update_through_views,
        lambda x: x[torch.tensor([True, False, True, False])],
        lambda x: torch.cat([x, x[:0], x.flip(0)]).topk(2).indices,
        lambda x: torch.nonzero(x > 9, out=x.new_empty(0, dtype=torch.int64)),
        lambda x: torch.add(x, x, out=x),
        lambda x: x.resize_(5, 6)[:4],
        lambda x: x.new_empty(0).set_(x.untyped_storage(), 2, (3,), (2,)),
        lambda x: x.set_(),
        lambda x: (x * 1j).conj() @ (x * 1j).mH,
        lambda x: (x * 1j).conj().imag,
        lambda x: x.view(torch.int32),
        lambda x: torch.linalg.qr(x).R,
        lambda x: torch.tril_indices(3, 3, device=x.device),
        lambda x: torch.autograd.grad(x.requires_grad_().sgn().sum(), x)[0],
    ],
)
def test_operators_give_the_cpus_results(work):
    host = torch.arange(24.0).view(4, 6)
    assert_same(work(host.npu()), work(host), rtol=0, atol=0)


def test_overlapping_operands_are_refused_as_on_the_cpu():
    x = torch.arange(8.0, device="npu")
    for update in (x[1:].copy_, x[1:].add_):
        with pytest.raises(RuntimeError, match="single memory location"):
            update(x[:-1])


@pytest.mark.parametrize(
    "mix",
    [
        lambda npu, cpu: npu + cpu,
        lambda npu, cpu: cpu.mul_(npu),
        lambda npu, cpu: npu @ cpu,
        lambda npu, cpu: torch.cat([npu, cpu]),
        lambda npu, cpu: torch.cumsum(npu, 0, out=cpu),
        lambda npu, cpu: cpu[npu[0].long()],
        lambda npu, cpu: npu.index_select(0, cpu[0].long()),
        lambda npu, cpu: nn.functional.conv1d(npu, cpu[None]),
        lambda npu, cpu: cpu.sum().add_(npu.sum()),
    ],
)
def test_mixing_devices_raises(mix):
    with pytest.raises(RuntimeError, match="device"):
        mix(torch.ones(2, 2, device="npu"), torch.ones(2, 2))


@pytest.mark.parametrize(
    "use",
    [
        lambda: torch.ones(1, device="npu:1"),
        lambda: torch.ones(1).npu(1),
        lambda: torch.ones(1, device="npu").to("npu:1"),
        lambda: torch.npu.set_device(1),
        lambda: torch.npu.synchronize("npu:1"),
        lambda: torch.Generator("npu:1"),
    ],
)
def test_there_is_one_device(use):
    with pytest.raises(RuntimeError, match="one device, npu:0, but got npu:1"):
        use()


def test_what_is_missing_is_refused_by_name():
    with pytest.raises(NotImplementedError, match="_to_sparse"):
        torch.ones(2, device="npu").to_sparse()
    with pytest.raises(AttributeError, match="does not implement torch.npu.MemPool"):
        torch.npu.MemPool()


def test_memory_is_counted_and_freed_on_any_thread():
    before = torch.npu.memory_allocated()
    torch.npu.reset_peak_memory_stats()
    with ThreadPoolExecutor(1) as pool:
        held = [pool.submit(torch.empty, 1000, device="npu").result()]
    assert torch.npu.memory_allocated() == before + 4000
    free, total = torch.npu.mem_get_info()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(held.clear).result()
    assert (torch.npu.memory_allocated(), torch.npu.max_memory_allocated()) == (before, before + 4000)
    assert torch.npu.mem_get_info()[0] >= free + 4000
    with pytest.raises(torch.OutOfMemoryError, match=torch.npu.get_device_name()):
        torch.empty(total + 1, dtype=torch.uint8, device="npu")


def test_pinned_memory():
    host = torch.arange(4.0)
    assert host.pin_memory()[1:].is_pinned() and not host.is_pinned()
    (batch,) = torch.utils.data.DataLoader(host, batch_size=4, pin_memory=True)
    assert batch.is_pinned()
    assert_close(batch.npu(non_blocking=True).to("cpu", non_blocking=True), host)


def test_copying_and_saving_keep_views():
    base = torch.arange(6.0, device="npu")
    file = io.BytesIO()
    torch.save([base, base[2:]], file)

    def load(**options):
        return torch.load(io.BytesIO(file.getvalue()), **options)

    for whole, part in (copy.deepcopy([base, base[2:]]), load(), load(map_location="npu:0")):
        part.zero_()
        assert_same(whole, torch.tensor([0.0, 1, 0, 0, 0, 0]))
    assert_close(load(map_location="cpu")[0], torch.arange(6.0))
    assert_same(base, torch.arange(6.0))
    base.untyped_storage().resize_(8)
    with pytest.raises(RuntimeError, match="needs 24 bytes, but its storage has 8"):
        base.cumsum(0)


def test_random_numbers_have_their_own_state():
    def draw():
        return nn.functional.dropout(torch.randn(50, device="npu")).cpu() + torch.randperm(50, device="npu").cpu()

    torch.manual_seed(1)
    host_state, state = torch.get_rng_state(), torch.npu.get_rng_state()
    first = draw()
    assert torch.equal(torch.get_rng_state(), host_state) and not torch.equal(draw(), first)
    torch.npu.set_rng_state(state)
    assert torch.equal(draw(), first)
    torch.npu.manual_seed_all(1)
    generator = torch.Generator("npu").manual_seed(7)
    twin = generator.clone_state()
    assert torch.equal(*(torch.rand(3, device="npu", generator=each) for each in (generator, twin)))
    assert torch.equal(draw(), first) and torch.npu.initial_seed() == 1
    with pytest.raises(RuntimeError, match="Expected a 'npu' device type for generator"):
        torch.rand(3, device="npu", generator=torch.Generator())


def test_streams_and_events():
    side, start, end = torch.npu.Stream(), torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    start.record()
    side.wait_stream(torch.npu.current_stream())
    with torch.npu.device(0), torch.npu.stream(side):
        assert torch.npu.current_stream() == side != torch.npu.default_stream()
        torch.ones(2, device="npu").record_stream(side)
        side.wait_event(start)
        end.record(side)
    end.synchronize()
    assert torch.npu.current_stream() == torch.npu.default_stream()
    assert isinstance(end, torch.npu.Event) and end.query() and start.elapsed_time(end) > 0


# Training


class Mixed(nn.Module):
    def __init__(self):
        super().__init__()
        self.image = nn.Sequential(nn.Conv2d(2, 4, 3), nn.BatchNorm2d(4), nn.MaxPool2d(2), nn.ConvTranspose2d(4, 4, 1))
        self.lstm, self.gru = nn.LSTM(4, 4), nn.GRU(4, 4)
        self.attention = nn.TransformerEncoderLayer(4, 2, 8, dropout=0, activation="gelu")
        self.embedding, self.head = nn.Embedding(3, 4), nn.Linear(4, 3)
        self.head.weight = self.embedding.weight

    def forward(self, images, labels):
        sequence = self.gru(self.lstm(self.image(images).flatten(2))[0])[0]
        return nn.functional.cross_entropy(self.head(self.attention(sequence).mean(1) + self.embedding(labels)), labels)


@pytest.mark.parametrize(
    "optimizer, options",
    [(torch.optim.SGD, {"momentum": 0.9}), (torch.optim.Adam, {"eps": 1e-4}), (torch.optim.AdamW, {"fused": True})],
)
def test_training_follows_the_cpu(optimizer, options):
    torch.manual_seed(0)
    host, batch = Mixed().double(), (torch.randn(5, 2, 6, 6).double(), torch.tensor([0, 1, 2, 1, 0]))
    moved = copy.deepcopy(host).npu()
    assert moved.head.weight is moved.embedding.weight
    for model, inputs in ((host, batch), (moved, [tensor.npu() for tensor in batch])):
        stepper = optimizer(model.parameters(), lr=0.01, **options)
        for _ in range(3):
            stepper.zero_grad()
            model(*inputs).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            stepper.step()
    assert moved.head.weight.is_npu
    assert_close(copy.deepcopy(moved).cpu().state_dict(), host.state_dict())


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_autocast(dtype):
    model, x = nn.Linear(4, 4).npu(), torch.ones(2, 4, device="npu")
    scaler, optimizer, before = (
        torch.npu.amp.GradScaler(4.0),
        torch.optim.SGD(model.parameters(), 1),
        model.bias.clone(),
    )
    with torch.autocast("npu", dtype):
        y = model(x)
        assert (y.dtype, y.relu().dtype, y.softmax(1).dtype) == (dtype, dtype, torch.float32)
        assert torch.dot(y[0], x[0]).dtype == torch.float32
        assert torch.mm(x.double(), x.double().t()).dtype == torch.float64
        loss = y.sum()
    scaler.scale(loss).backward()
    scaler.step(optimizer)
    assert_close(model.bias, before - 2)


# torch.compile


@torch.library.custom_op("test_device::positive_rows", mutates_args=())
def positive_rows(x: torch.Tensor) -> torch.Tensor:
    return x[x[:, 0] > 0]


@torch.library.custom_op("test_device::spread_rows", mutates_args=())
def spread_rows(rows: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
    return torch.zeros_like(x).index_put_((x[:, 0] > 0,), rows)


positive_rows.register_fake(lambda x: x.new_empty(torch.library.get_ctx().new_dynamic_size(), x.shape[1]))
spread_rows.register_fake(lambda rows, x: torch.empty_like(x))
positive_rows.register_autograd(
    lambda ctx, grad: spread_rows(grad, *ctx.saved_tensors),
    setup_context=lambda ctx, inputs, output: ctx.save_for_backward(*inputs),
)


def test_compiling_custom_operators_with_unbacked_sizes():
    compiled = torch.compile(lambda x: positive_rows(x), dynamic=True, fullgraph=True)
    for rows in (5, 9):
        host = torch.arange(rows * 3.0).view(rows, 3) - 4
        x = host.npu().requires_grad_()
        result = compiled(x)
        result.backward(result.detach())
        assert_same(result, host[2:])
        assert_same(x.grad, host * (host[:, :1] > 0))


def test_compiling_arithmetic():
    def work(x):
        return positive_rows(x / x.abs().sum(1, keepdim=True)) + 1

    x = torch.arange(-4.0, 11, device="npu").view(5, 3)
    # Without vectors or a precompiled header, one small kernel builds in far less time.
    with torch._inductor.config.patch({"cpp.vec_isa_ok": False, "cpp_cache_precompile_headers": False}):
        result, (code,) = torch._inductor.utils.run_and_get_code(torch.compile(work, dynamic=True, fullgraph=True), x)
    assert_close(result, work(x))
    assert code.count("asctwin_npu.note_written") >= 2


# Building


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    """Makes CXX a script with this body, in an empty cache. $output is the file that it should write."""
    monkeypatch.setenv("ASCTWIN_CACHE", str(tmp_path / "a cache; $x"))
    monkeypatch.setenv("CXX", f"sh '{tmp_path}/my compiler'")
    preamble = 'while [ "$1" != -o ]; do shift; done; output=$2\n'
    return lambda body: (tmp_path / "my compiler").write_text(preamble + body)


def test_two_builds_at_once_compile_once(compiler, capsys):
    compiler('echo half > "$output"; sleep 0.2; echo whole > "$output"')
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda _: _build.built_library().read_text(), range(2))) == ["whole\n"] * 2
    assert capsys.readouterr().err.count("building the npu device") == 1


def test_a_failed_build_says_why_and_leaves_no_library(compiler, monkeypatch):
    compiler('echo half > "$output"; echo out of disk >&2; exit 1')
    with pytest.raises(RuntimeError, match="out of disk"):
        _build.built_library()
    assert [file.suffix for file in _build.library_path().parent.iterdir()] == [".lock"]
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(RuntimeError, match=r"needs a C\+\+ compiler.*no-such-compiler"):
        _build.built_library()


@pytest.fixture
def builds(compiler, tmp_path, capsys):
    """Asks for the library, from a compiler that reads one header, and says whether it was built."""
    (tmp_path / "a header.h").write_text("first")
    compiler(f'echo whole > "$output"; printf "%s\\n" "device: {tmp_path}/a\\ header.h" > "$7"')

    def ask():
        assert _build.built_library().read_text() == "whole\n"
        return "building the npu device" in capsys.readouterr().err

    assert ask() and not ask()
    return ask


def test_the_cache_misses_when_an_input_changes(builds, tmp_path, monkeypatch):
    (tmp_path / "a header.h").touch()
    assert not builds()
    (tmp_path / "a header.h").write_text("other")
    assert builds()
    monkeypatch.setenv("CXX", os.environ["CXX"] + " -DOTHER")
    assert builds()
    monkeypatch.setenv("CPATH", str(tmp_path / "include"))
    assert builds()
    (tmp_path / "include/c10").mkdir(parents=True)
    assert builds() and not builds()
    monkeypatch.setenv("CXX", "no-such-compiler")
    assert not builds()


@pytest.mark.parametrize("suffix", [".so", ".json"])
def test_a_damaged_entry_is_built_again(builds, suffix):
    _build.library_path().with_suffix(suffix).write_text("who")
    assert builds() and not builds()


def test_a_fork_during_a_build_keeps_no_lock(python, tmp_path):
    script = """
        import os, signal
        from asctwin.npu import _build

        child_may_end, parent_is_done = os.pipe()

        def compile_and_fork(output):
            if os.fork() == 0:
                os.close(parent_is_done)
                os.read(child_may_end, 1)
                os._exit(0)
            output.write_text("whole")
            return []

        _build._compile = compile_and_fork
        # A lock that a child had kept would hold up the second build for good.
        signal.alarm(200)
        _build.built_library().unlink()
        _build.built_library()
    """
    python(script, ASCTWIN_CACHE=str(tmp_path / "cache"))


def test_the_cache_tells_sources_and_versions_apart(tmp_path, monkeypatch):
    paths = {_build.library_path()}
    monkeypatch.setattr(_build, "SOURCES", shutil.copytree(_build.SOURCES, tmp_path / "src"))
    (tmp_path / "src/guard.h").write_text("")
    paths.add(_build.library_path())
    monkeypatch.setattr(torch, "__version__", "9.0")
    assert len(paths | {_build.library_path()}) == 3


# Importing


def add_entry_point(site, name, target):
    (info := site / f"{name}-0.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 0\n")
    (info / "entry_points.txt").write_text(f"[torch.backends]\n{name} = {target}\n")


@pytest.fixture
def python(tmp_path):
    """Runs a new interpreter with asctwin installed, and tmp_path as its site-packages. Returns its stderr."""
    add_entry_point(tmp_path, "asctwin", "asctwin.npu:autoload")
    path = os.pathsep.join(map(str, [PACKAGES, PACKAGES / "asctwin/compat", tmp_path]))

    def run(script, *arguments, status=0, **variables):
        program = [script] if isinstance(script, Path) else ["-c", textwrap.dedent(script)]
        environment = {**os.environ, "PYTHONPATH": path, **variables}
        result = subprocess.run(
            [sys.executable, *program, *arguments], env=environment, capture_output=True, text=True, timeout=300
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result.stderr

    return run


def test_the_checker_is_silent_until_a_kernel_faults(python, tmp_path):
    library = tmp_path / "kernels.so"
    command = [asctwin.toolkit_home() / "bin/asctwin", "cc", "-shared", "-fPIC", HERE / "device_kernels.asc"]
    subprocess.run([*command, "-o", library], check=True)
    printed = python(HERE / "device_checked.py", library, status=3, ASCTWIN_CHECK="error")
    silent, faults = printed.split("faults follow\n")
    assert silent == ""
    assert "[uninitialized]" in faults and "[out-of-bounds]" in faults


def test_nothing_changes_until_the_device_is_used(python):
    script = """
        import os, sys, warnings
        import torch

        assert torch.npu.is_available() and torch.device("npu:0").type == "npu"
        assert not {"torch._dynamo", "torch._inductor"} & set(sys.modules)
        assert not torch.accelerator.is_available() and torch.accelerator.device_count() == 0
        assert torch.accelerator.current_accelerator(check_available=True) is None
        assert torch.get_device_module() is not torch.npu
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            torch.manual_seed(1)
        (batch,) = torch.utils.data.DataLoader(torch.ones(2, 1), batch_size=2, pin_memory=True)
        assert not batch.is_pinned()
        model = torch.nn.DataParallel(torch.nn.Linear(1, 1))
        model(batch).sum().backward()
        # PyTorch refuses this once its autograd engine has a thread for a device.
        if os.fork() == 0:
            model(batch).sum().backward()
            os._exit(0)
        assert os.wait()[1] == 0
        with torch.profiler.profile(), torch.random.fork_rng():
            batch.sum()
        assert torch.compile(torch.mm, fullgraph=True)(batch.t(), batch) == 2
        assert not torch.npu.is_initialized() and "libascendcl" not in open("/proc/self/maps").read()

        # The first use may then come while PyTorch traces.
        move = torch.compile(lambda x: x.to("npu:0"), backend="aot_eager", fullgraph=True)
        assert move(batch.requires_grad_()).is_npu
    """
    assert "asctwin:" not in python(script)


def test_importing_torch_npu_first(python):
    script = """
        import torch_npu
        import torch
        import torch_npu.npu.amp
        from torch_npu.npu import set_device
        from torch.npu.amp import autocast

        assert torch_npu.npu is torch.npu and not torch.npu.is_initialized()
        torch_npu.npu.set_compile_mode(jit_compile=False)
        torch.npu.config.allow_internal_format = False
        set_device("npu:0")
        with autocast():
            assert (torch.ones(1, 1).npu() @ torch.ones(1, 1).npu()).dtype == torch.float16
        assert (torch_npu.npu.current_device(), torch_npu.npu.device_count()) == (0, 1)
    """
    assert python(script) == ""


def test_the_real_torch_npu_wins(python, tmp_path):
    (tmp_path / "torch_npu").mkdir()
    (tmp_path / "torch_npu/__init__.py").write_text("import torch\nfrom torch_npu.part import IS_REAL")
    (tmp_path / "torch_npu/part.py").write_text("IS_REAL = True")
    script = """
        import torch_npu, torch

        assert torch_npu.IS_REAL and not hasattr(torch, "npu")
        assert torch._C._get_privateuse1_backend_name() == "privateuseone"
    """
    assert python(script) == ""


def test_another_backend_keeps_its_place(python, tmp_path):
    # Later on the path than asctwin's entry point.
    (later := tmp_path / "later").mkdir()
    add_entry_point(later, "other", "other:load")
    (later / "other.py").write_text("import torch\ndef load(): torch.utils.rename_privateuse1_backend('other')")
    script = """
        import sys
        sys.path.append(sys.argv[1])
        import pytest, torch

        assert torch.device("other").type == "other" and not hasattr(torch, "npu")
        with pytest.raises(ImportError, match="another backend has taken it as 'other'"):
            import torch_npu
    """
    assert python(script, later) == ""


@pytest.mark.parametrize("accelerator, has_driver, registers", [("cuda", 0, 1), ("cuda", 1, 0), ("xpu", 0, 0)])
def test_another_accelerator_keeps_its_place(monkeypatch, tmp_path, accelerator, has_driver, registers):
    calls = []
    monkeypatch.setattr(torch._C, "_accelerator_getAccelerator", lambda: torch.device(accelerator))
    monkeypatch.setattr(torch._C, "_get_privateuse1_backend_name", lambda: "privateuseone")
    monkeypatch.setattr(_registration, "GPU_DRIVER_FILES", [tmp_path if has_driver else tmp_path / "absent"])
    monkeypatch.setattr(_registration, "_registered", False)
    monkeypatch.setattr(_registration, "register", lambda: calls.append("register"))
    asctwin.npu.autoload()
    assert len(calls) == registers


def test_the_entry_point_never_raises(monkeypatch):
    monkeypatch.setattr(_registration, "register_if_harmless", lambda: 1 / 0)
    with pytest.warns(UserWarning, match="could not register the npu device: ZeroDivisionError"):
        asctwin.npu.autoload()
