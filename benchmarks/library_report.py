"""Runs library.py for each chip and size, and checked. Prints the table of docs/performance.md, and draws its chart."""

import os
import re
import statistics
import subprocess
import sys
from collections.abc import Mapping
from typing import NamedTuple

from timing import ROOT

ROW = re.compile(r"^(.+?) +([\d.]+) ms +(.+?) +([\d.]+) ms", re.MULTILINE)
CHIPS = {"910B": "#2b6cb0", "950": "#dd8a2e"}


class Result(NamedTuple):
    ours: float
    peer_name: str
    peer: float


def measure(chip: str, elements: int, check: str = "off") -> dict[str, Result]:
    environment = os.environ | {"ASCTWIN_SOC": chip, "ASCTWIN_CHECK": check, "ELEMENTS": str(elements)}
    output = subprocess.check_output([sys.executable, ROOT / "benchmarks/library.py"], env=environment, text=True)
    print(output, flush=True)
    return {name: Result(float(ours), beside, float(peer)) for name, ours, beside, peer in ROW.findall(output)}


def chart(names: list[str], ratios: Mapping[str, Mapping[str, float]]) -> str:
    left, top, pitch, unit = 240, 44, 18, 160
    bottom = top + pitch * len(names)
    parts = [f'<text x="{left}" y="14">Time over PyTorch\'s, at 16M elements</text>']
    for place, (chip, colour) in enumerate(CHIPS.items()):
        parts.append(f'<text x="{left + 300 + 50 * place}" y="14" fill="{colour}">{chip}</text>')
        for line, name in enumerate(names):
            width, y = unit * ratios[chip].get(name, 0), top + pitch * line + 7 * place
            parts.append(f'<rect x="{left}" y="{y}" width="{width:.0f}" height="7" fill="{colour}"/>')
    for line, name in enumerate(names):
        parts.append(f'<text x="{left - 8}" y="{top + pitch * line + 11}" text-anchor="end">{name}</text>')
    for mark in (0.5, 1, 1.5, 2):
        x = left + unit * mark
        parts.append(f'<path d="M{x} {top - 4}V{bottom}" stroke="black" opacity="{0.8 if mark == 1 else 0.2}"/>')
        parts.append(f'<text x="{x}" y="{top - 8}" text-anchor="middle">{mark}x</text>')
    size = f'width="{left + 3 * unit}" height="{bottom + 8}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def ratios_of(results: Mapping[str, Result]) -> dict[str, float]:
    return {name: result.ours / result.peer for name, result in results.items()}


def main() -> None:
    large = {chip: measure(chip, 1 << 24) for chip in CHIPS}
    columns = {chip: ratios_of(large[chip]) for chip in CHIPS}
    columns |= {f"{chip}, 64K": ratios_of(measure(chip, 1 << 16)) for chip in CHIPS}
    plain = large["950"]
    checked = measure("950", 1 << 24, "error")
    columns["950, checked to unchecked"] = {name: checked[name].ours / plain[name].ours for name in plain}

    (ROOT / "build/performance.svg").write_text(chart(list(plain), columns))
    print(f"| Work | Beside | {' | '.join(columns)} |\n{'|---' * (2 + len(columns))}|")
    for name, result in plain.items():
        cells = (
            f"{column[name]:.{2 if column[name] < 10 else 0}f}" if name in column else "" for column in columns.values()
        )
        print(f"| {name} | {result.peer_name} | {' | '.join(cells)} |")
    means = (f"{statistics.geometric_mean(column.values()):.2f}" for column in columns.values())
    print(f"| Geometric mean | | {' | '.join(means)} |")


if __name__ == "__main__":
    main()
