"""Times the kernels of kernels.asc, matmul.asc and attention.asc, and the checker, each beside its peer."""

import os
import subprocess
import tempfile
from pathlib import Path

import torch
from timing import ELEMENTS, ROOT, THREADS, Timer, medians, row, timed

ASCTWIN = ROOT / "build/bin/asctwin"
GATHERED = 1 << 22
SIDE = 2048


class Kernels:
    """A running copy of one of the two."""

    def __init__(self, program: Path, elements: int, check: str, threads: int = THREADS, profile: str = "") -> None:
        self.elements = elements
        environment = os.environ | {"ASCTWIN_THREADS": str(threads), "ASCTWIN_CHECK": check, "ASCTWIN_PROFILE": profile}
        self.process = subprocess.Popen(
            [program, str(elements)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        )

    def timer(self, kernel: str, elements: int = 0, launches: int = 3) -> Timer:
        def seconds() -> float:
            assert self.process.stdin is not None and self.process.stdout is not None
            print(kernel, elements or self.elements, launches, file=self.process.stdin, flush=True)
            return float(self.process.stdout.readline())

        return seconds

    def finish(self) -> int:
        """Ends it, and returns its peak memory in MiB."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        self.process.communicate()
        return int(status.split("VmHWM:")[1].split()[0]) // 1024


def selu(x: torch.Tensor, out: torch.Tensor) -> Timer:
    return timed(lambda: torch.ops.aten.elu.out(x, 1.6732632, 1.050701, 1, out=out))


def compare_sizes(program: Path, kernel: str, elements: int, peer: str = "") -> None:
    """Checked time and memory at ten times the size. A peer's growth shows how much is due to the caches."""
    small, large = Kernels(program, elements, "error"), Kernels(program, 10 * elements, "error")
    tenfold, base = medians(large.timer(kernel, launches=1), small.timer(kernel, launches=1), rounds=3)
    row(f"{kernel}, tenfold, checked", tenfold, "once", base)
    if peer:
        tenfold, base = medians(large.timer(peer, launches=1), small.timer(peer, launches=1), rounds=3)
        row(f"{peer}, tenfold", tenfold, "once", base)
    row(f"{kernel}, tenfold, checked memory", large.finish() / 1e3, "once", small.finish() / 1e3, "MiB")


def compare_kernels(program: Path) -> None:
    a, b, out = (torch.empty(ELEMENTS).uniform_(-4, 4) for _ in range(3))
    peers = {
        "add": timed(lambda: torch.add(a, b, out=out)),
        "selu": selu(a, out),
    }
    plain, checked = Kernels(program, ELEMENTS, "off"), Kernels(program, ELEMENTS, "error")
    for kernel, peer in peers.items():
        ours, with_checker, pytorch = medians(plain.timer(kernel), checked.timer(kernel), peer)
        row(f"{kernel}, 16M", ours, "PyTorch", pytorch)
        row(f"{kernel}, 16M, checked", with_checker, "unchecked", ours)

    profiled = Kernels(program, ELEMENTS, "off", profile=f"{program}.json")
    for kernel in peers:
        with_profiler, ours = medians(profiled.timer(kernel), plain.timer(kernel))
        row(f"{kernel}, 16M, profiled", with_profiler, "plain", ours)
    profiled.finish()

    alone = Kernels(program, ELEMENTS, "off", threads=1)
    ours, one_thread = medians(plain.timer("selu"), alone.timer("selu"))
    row("selu, 16M", ours, "on 1 thread", one_thread)
    alone.finish()

    small = [tensor[:8192] for tensor in (a, b, out)]
    ours, pytorch = medians(
        plain.timer("add", 8192, 2000), timed(lambda: torch.add(small[0], small[1], out=small[2]), 2000)
    )
    row("add, 8K on 8 cores", ours, "PyTorch", pytorch)

    plain.finish()
    checked.finish()
    compare_sizes(program, "add", ELEMENTS)


def compare_950(program: Path) -> None:
    x, out = (torch.empty(ELEMENTS).uniform_(-4, 4) for _ in range(2))
    plain, checked = Kernels(program, ELEMENTS, "off"), Kernels(program, ELEMENTS, "error")
    ours, with_checker, pytorch = medians(plain.timer("register_selu"), checked.timer("register_selu"), selu(x, out))
    row("register selu, 16M", ours, "PyTorch", pytorch)
    row("register selu, 16M, checked", with_checker, "unchecked", ours)

    ours, strided, loop = medians(
        *(plain.timer(name, GATHERED) for name in ("gather", "strided_gather", "host_gather"))
    )
    row("SIMT gather, 4M", ours, "C++ loop", loop)
    row("SIMT gather, 4M, 85 a thread", strided, "C++ loop", loop)
    with_checker, ours = medians(checked.timer("gather", GATHERED, 1), plain.timer("gather", GATHERED))
    row("SIMT gather, 4M, checked", with_checker, "unchecked", ours)
    plain.finish()
    checked.finish()
    compare_sizes(program, "register_selu", ELEMENTS)
    compare_sizes(program, "gather", GATHERED, peer="host_gather")


def compare_products(program: Path) -> None:
    a, b, out = (torch.empty(SIDE, SIDE).uniform_(-1, 1) for _ in range(3))
    plain, checked = Kernels(program, SIDE, "off"), Kernels(program, SIDE, "error")
    for kernel in ("Matmul", "Mmad"):
        sides = plain.timer(kernel, launches=1), checked.timer(kernel, launches=1)
        ours, with_checker, pytorch = medians(*sides, timed(lambda: torch.mm(a, b, out=out), 1), rounds=5)
        row(f"{kernel}, {SIDE} cubed, half", ours, "PyTorch, float32", pytorch)
        row(f"{kernel}, checked", with_checker, "unchecked", ours)
    plain.finish()
    checked.finish()


def compare_attention(program: Path) -> None:
    length = 1024
    queries, keys, values = (torch.empty(1, 8, length, 128).uniform_(-1, 1) for _ in range(3))
    plain, checked = Kernels(program, length, "off"), Kernels(program, length, "error")
    peer = timed(lambda: torch.nn.functional.scaled_dot_product_attention(queries, keys, values))
    ours, with_checker, pytorch = medians(plain.timer("attention"), checked.timer("attention"), peer)
    row("attention, 8 x 1024 x 128, half", ours, "PyTorch, float32", pytorch)
    row("attention, checked", with_checker, "unchecked", ours)
    plain.finish()
    checked.finish()


def main() -> None:
    torch.set_num_threads(THREADS)
    with tempfile.TemporaryDirectory() as name:
        for file, architecture, compare in (
            ("kernels.asc", "dav-2201", compare_kernels),
            ("kernels.asc", "dav-3510", compare_950),
            ("matmul.asc", "dav-2201", compare_products),
            ("attention.asc", "dav-2201", compare_attention),
        ):
            program, source = Path(name) / architecture, ROOT / "benchmarks" / file
            subprocess.run([ASCTWIN, "cc", "-O2", f"--npu-arch={architecture}", source, "-o", program], check=True)
            compare(program)


if __name__ == "__main__":
    main()
