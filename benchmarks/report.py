"""Runs the benchmarks on the widest vectors and again on AVX2, for the table and chart of docs/performance.md."""

import html
import math
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from timing import ROOT

ROW = re.compile(r"^(.+?) +([\d.]+) (?:ms|MiB) .* ([\d.]+) (?:ms|MiB) ", re.MULTILINE)
# PyTorch's own loops, MKL and oneDNN each have a limit of their own.
AVX2 = {
    "ASCTWIN_VECTOR_BITS": "256",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}
WIDTHS = {"Widest": ({}, "#2b6cb0"), "AVX2": (AVX2, "#dd8a2e")}
ACTIVATION = "aclnn(BNLL|Celu|FastGeluV2|Relu6|Selu|SoftsignBackward)"
SCATTERED = "aclnnIndex.*(columns|elements)"


class Line(NamedTuple):
    work: str
    beside: str
    rows: str
    """A pattern for the start of their names."""
    summary: Callable[[Iterable[float]], float] = statistics.geometric_mean


LINES = [
    Line("Add, 16M", "PyTorch", "add, 16M$"),
    Line("Selu, 16M", "PyTorch", "selu, 16M$"),
    Line("Selu in registers, 16M", "PyTorch", "register selu, 16M$"),
    Line("Six activations in three types, 16M", "PyTorch", f"(910B|950): {ACTIVATION}"),
    Line("The worst of those", "PyTorch", f"(910B|950): {ACTIVATION}", max),
    Line("The same at 64K", "PyTorch", f"64K: {ACTIVATION}"),
    Line("Index fills and puts, 16M", "PyTorch", "950: aclnnIndex"),
    Line("Jagged concat and split, 16M", "`copy_`", "950: (concat|split)"),
    Line("MX quantisation, 16M", "its steps in PyTorch", "950: MX"),
    Line("`Matmul` of halves, 2048 cubed", "PyTorch, float32", "Matmul, 2048"),
    Line("The same through `Mmad`", "PyTorch, float32", "Mmad, 2048"),
    Line("Flash attention, 8 x 1024 x 128", "PyTorch, float32", "attention, 8"),
    Line("Native aclnn operators", "PyTorch", "native: "),
    Line("SIMT gather, 4M", "a C++ loop", "SIMT gather, 4M$"),
    Line("The same, 85 elements for each thread", "a C++ loop", "SIMT gather, 4M, 85"),
    Line("Checked: Add and Selu on tiles", "unchecked", "(add|selu), 16M, checked"),
    Line("Checked: `Matmul`", "unchecked", "Matmul, checked"),
    Line("Checked: `Mmad`", "unchecked", "Mmad, checked"),
    Line("Checked: flash attention", "unchecked", "attention, checked"),
    Line("Checked: Selu in registers", "unchecked", "register selu, 16M, checked"),
    Line("Checked: MX quantisation", "unchecked", "checked: MX"),
    Line("Checked: SIMT gather", "unchecked", "SIMT gather, 4M, checked"),
    Line("Checked: scattered fills and puts", "unchecked", f"checked: {SCATTERED}"),
    Line("Checked time at ten times the size: Add and register Selu", "the size above", "(add|reg).*tenfold, checked$"),
    Line("The same for the gather", "the size above", "gather, tenfold, checked$"),
    Line("The same for the gather's C++ loop", "the size above", "host_gather, tenfold"),
    Line("Peak memory at ten times the size, the worst", "the size above", ".*tenfold, checked memory", max),
    Line("Profiled: Add and Selu on tiles", "not profiled", "(add|selu), 16M, profiled"),
    Line("Relu6 from Python on `npu`, 16M", "the aclnn call", "Relu6, 16M, npu"),
    Line("The same on NumPy arrays", "the aclnn call", "Relu6, 16M, NumPy"),
    Line("A kernel written in Python, 16M", "the same in C++", "asc add, 16M"),
    Line("From an edit to `asctwin run`'s result", "g++", "edit to run"),
    Line("From an edit to the sweep's verdict, 8 variants", "g++", "edit to verdict"),
    Line("From an edit to its first failure", "g++", "edit to first failure"),
]


def measure(settings: dict[str, str], script: str, *arguments: str) -> dict[str, tuple[float, float]]:
    command = [sys.executable, str(ROOT / "benchmarks" / script), *arguments]
    output = subprocess.check_output(command, env=os.environ | settings, text=True)
    print(output, flush=True)
    # A name may come again, beside another peer.
    return {name: (float(ours), float(peer)) for name, ours, peer in reversed(ROW.findall(output))}


def ratios_under(limits: dict[str, str]) -> dict[str, float]:
    def library(soc: str, *arguments: str, **more: str) -> dict[str, tuple[float, float]]:
        return measure(limits | {"ASCTWIN_SOC": soc} | more, "library.py", *arguments)

    plain, checked = library("950"), library("950", ASCTWIN_CHECK="error")
    runs = [
        ("950: ", plain),
        ("checked: ", {name: (checked[name][0], plain[name][0]) for name in plain}),
        ("910B: ", library("910B", "activations")),
        ("64K: ", library("950", "activations", ELEMENTS=str(1 << 16))),
        ("native: ", measure(limits, "aclnn.py")),
        *(
            ("", measure(limits, name))
            for name in ("compare.py", "python_calls.py", "python_kernels.py", "edit_loop.py")
        ),
    ]
    return {prefix + name: ours / peer for prefix, rows in runs for name, (ours, peer) in rows.items()}


def chart(columns: dict[str, list[float]]) -> str:
    left, top, pitch, octave = 470, 44, 18, 44

    def x_of(ratio: float) -> float:
        return left + octave * (math.log2(max(ratio, 0.25)) + 2)

    bottom = top + pitch * len(LINES)
    parts = []
    for place, (width, ratios) in enumerate(columns.items()):
        colour = WIDTHS[width][1]
        parts.append(f'<text x="{left + 70 * place}" y="14" fill="{colour}">{width}</text>')
        for number, ratio in enumerate(ratios):
            y = top + pitch * number + 7 * place + 3.5
            parts.append(f'<path d="M{x_of(1):.0f} {y}H{x_of(ratio):.0f}" stroke="{colour}" stroke-width="7"/>')
    for number, line in enumerate(LINES):
        label = html.escape(f"{line.work}, beside {line.beside}".replace("`", ""))
        parts.append(f'<text x="{left - 8}" y="{top + pitch * number + 11}" text-anchor="end">{label}</text>')
    for mark in (0.25, 0.5, 1, 2, 4, 8, 16, 32):
        parts.append(
            f'<path d="M{x_of(mark)} {top - 4}V{bottom}" stroke="black" opacity="{0.8 if mark == 1 else 0.2}"/>'
        )
        parts.append(f'<text x="{x_of(mark)}" y="{top - 8}" text-anchor="middle">{mark}x</text>')
    size = f'width="{x_of(64):.0f}" height="{bottom + 8}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def main() -> None:
    columns = {}
    for width, (limits, _) in WIDTHS.items():
        ratios = ratios_under(limits)
        columns[width] = [
            line.summary(ratio for name, ratio in ratios.items() if re.match(line.rows, name)) for line in LINES
        ]
    (ROOT / "build/performance.svg").write_text(chart(columns))
    print(Path("/proc/cpuinfo").read_text().partition("model name")[2].partition("\n")[0].strip("\t :"))
    print(f"| Work | Beside | {' | '.join(columns)} |\n{'|---' * (2 + len(columns))}|")
    for line, *ratios_of_line in zip(LINES, *columns.values()):
        cells = (f"{ratio:.{2 if ratio < 3 else 1 if ratio < 12 else 0}f}" for ratio in ratios_of_line)
        print(f"| {line.work} | {line.beside} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
