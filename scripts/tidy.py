"""Runs clang-tidy on every C++ source: with CMake's flags where CMake builds it, and otherwise as asctwin would."""

import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
KERNEL_FLAGS = ["-include", "asctwin/kernel/builtins.h"]
OPERATOR_FLAGS = ["-DASCTWIN_OPERATOR", "-DTILING_KEY_VAR=0", "-include", "asctwin/kernel/operator_entry.h"]


def write_database(folder: Path) -> set[Path]:
    """Keeps one command for each file, without g++'s own flags. Returns the files."""
    commands = {entry["file"]: entry for entry in json.loads((ROOT / "build/compile_commands.json").read_text())}
    for entry in commands.values():
        # Highway compiles each loop once for each instruction set, and one is enough to read it.
        entry["command"] += " -DHWY_COMPILE_ONLY_STATIC -Wno-unknown-warning-option -Wno-ignored-optimization-argument"
    (folder / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    return {Path(file) for file in commands}


def flags_for_users_code(source: Path, scratch: Path) -> list[str]:
    text = source.read_text(errors="replace")
    flags = [
        "-x",
        "c++",
        "-std=c++17",
        "-Wno-c++11-narrowing",
        "-isystem",
        str(ROOT / "include"),
        "-I",
        str(source.parent),
    ]
    if "op_kernel" in source.parts:
        flags += OPERATOR_FLAGS + [f"-D{name}=float" for name in set(re.findall(r"\bDTYPE_\w+", text))]
        default = re.search(r"REGISTER_TILING_DEFAULT\((\S+)\)", text)
        flags += [f"-DASCTWIN_TILING_STRUCT={default[1]}"] if default else []
    elif "op_host" not in source.parts:
        flags += KERNEL_FLAGS
    # clang-tidy reads a launch as a plain call.
    overlays = []
    for file in source.parent.iterdir():
        if file.is_file() and "<<<" in (content := file.read_text(errors="replace")):
            copy = Path(tempfile.mkdtemp(dir=scratch)) / file.name
            copy.write_text(
                re.sub(r"<<<(?:(?!<<<)[^;\"])*?>>>", lambda launch: "\\\n" * launch[0].count("\n"), content)
            )
            overlays.append({"type": "file", "name": str(file), "external-contents": str(copy)})
    overlay = Path(tempfile.mkdtemp(dir=scratch)) / "overlay.json"
    overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": overlays}))
    return [f"--vfsoverlay={overlay}", "--", *flags]


def main() -> int:
    listing = subprocess.check_output(
        ["git", "ls-files", "-zco", "--exclude-standard", "*.cpp", "*.asc"], cwd=ROOT, text=True
    )
    sources = [Path(name).resolve() for name in sys.argv[1:]] or [ROOT / name for name in listing.split("\0") if name]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        built = write_database(scratch)

        def passes(source: Path) -> bool:
            flags = ["-p", str(scratch)] if source in built else flags_for_users_code(source, scratch)
            result = subprocess.run(
                ["clang-tidy", "--quiet", source, *flags], capture_output=True, text=True, errors="replace", check=False
            )
            if result.returncode != 0:
                print(result.stdout or result.stderr, flush=True)
            return result.returncode == 0

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            failed = list(pool.map(passes, sources)).count(False)
    print(f"clang-tidy: {failed} of {len(sources)} files have findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
