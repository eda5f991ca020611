"""From an edit of a kernel to the verdict of `asctwin test`, beside g++ on all of the standard library's headers."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import ROOT, Timer, medians, row, timed

ASCTWIN = Path(sys.executable).with_name("asctwin")


def replace(file: Path, old: str, new: str) -> None:
    file.write_text(file.read_text().replace(old, new))


def new_project(folder: Path) -> Path:
    """Gives its kernel. With a fourth type on each of its two chips, it has 8 variants."""
    subprocess.run([ASCTWIN, "new", folder], check=True, stdout=subprocess.DEVNULL)
    replace(folder / "op_host/scale.cpp", "ge::DT_BF16}", "ge::DT_BF16, ge::DT_INT16}")
    with (folder / "tests/assets/golden.py").open("a") as golden:
        golden.write(
            "\nof_floats = scale_golden\n"
            "def scale_golden(x, alpha=1.0, **_):\n"
            "    if x.dtype != np.int16: return of_floats(x, alpha)\n"
            "    return np.rint(x * np.float32(alpha)).clip(-32768, 32767).astype(np.int16)\n"
        )
    return folder / "op_kernel/scale.cpp"


def after_edit(kernel: Path, source: str, awaited: str) -> Timer:
    """Until the sweep prints a line that has the awaited text."""

    def seconds() -> float:
        kernel.write_text(f"{source}// {time.time()}\n")
        start = time.perf_counter()
        command = [str(ASCTWIN), "test", str(kernel.parents[1])]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as sweep:
            assert sweep.stdout is not None
            times = [time.perf_counter() - start for line in sweep.stdout if awaited in line]
        return times[0]

    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(ASCTWIN_CACHE=f"{scratch}/cache", PYTHONPYCACHEPREFIX=f"{scratch}/bytecode")
        kernel = new_project(scratch / "scale")
        right = kernel.read_text()
        # The first sweep also compiles the host code and the shared headers, which no edit of the kernel changes.
        subprocess.run([ASCTWIN, "test", scratch / "scale"], check=True, capture_output=True)
        (scratch / "all.cpp").write_text("#include <bits/stdc++.h>\n")
        peer = timed(lambda: subprocess.run(["g++", "-O2", "-c", "all.cpp"], cwd=scratch, check=True), 1)
        verdict, failure, compiler = medians(
            after_edit(kernel, right, "  passed\n"),
            after_edit(kernel, right.replace("Muls(", "Adds("), "first failure"),
            peer,
            rounds=2,
        )
        row("edit to verdict", verdict, "g++", compiler)
        row("edit to first failure", failure, "g++", compiler)

        program = scratch / "program.asc"

        def run() -> None:
            program.write_text(f"{(ROOT / 'examples/missing_flag.asc').read_text()}// {time.time()}\n")
            subprocess.run([ASCTWIN, "run", program, "-DFIXED"], check=True, stdout=subprocess.DEVNULL)

        row("edit to run", medians(timed(run, 1), rounds=3)[0], "g++", compiler)


if __name__ == "__main__":
    main()
