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
LIBRARY_HEADERS = ROOT / "ops/common/inc"
KERNEL_FLAGS = ["-D__CCE__", "-fdeclspec", "-include", "asctwin/kernel/language/builtins.h"]
OPERATOR_FLAGS = ["-DASCTWIN_OPERATOR", "-DTILING_KEY_VAR=0", "-include", "asctwin/kernel/language/operator_entry.h"]
LAUNCH = re.compile(r"""<<<(?:/\*.*?\*/|//.*|'.'|(?!<<<)[^;"])*?>>>""")
CORE_ATTRIBUTE = re.compile(r"\[(?:host, )?aicore\]")
PLAIN_TILING_MACROS = """
#include "kernel_tiling/kernel_tiling.h"
#define BEGIN_TILING_DATA_DEF(Name) struct Name {
#define TILING_DATA_FIELD_DEF(Type, name) Type name;
#define TILING_DATA_FIELD_DEF_ARR(Type, length, name) Type name[length];
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name;
#define END_TILING_DATA_DEF };
"""
# The test programs include these projects' generated headers.
PACKAGED_PROJECTS = ["careless", "features", "host_values", "family/stretch"]


def write_database(folder: Path) -> set[Path]:
    """Keeps one command for each file, without g++'s own flags. Returns the files."""
    commands = {entry["file"]: entry for entry in json.loads((ROOT / "build/compile_commands.json").read_text())}
    for entry in commands.values():
        entry["command"] = entry["command"].replace(" -fsched-pressure", "")
        # Highway compiles each loop once for each instruction set, and one is enough to read it.
        entry["command"] += " -DHWY_COMPILE_ONLY_STATIC -Wno-unknown-warning-option -Wno-ignored-optimization-argument"
    (folder / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    return {Path(file) for file in commands}


def units_of(built: set[Path]) -> dict[Path, Path]:
    """For each source that CMake compiles in a group, a generated file that includes the group."""
    units = [unit for unit in sorted(built) if unit.parent.name == "Unity"]
    return {Path(name): unit for unit in units for name in re.findall(r'#include "(.*)"', unit.read_text())}


def flags_for_tiling(kernel: Path, text: str, scratch: Path) -> list[str]:
    """Stands in for the tiling structs that the toolchain generates from the host's."""
    host = "".join(file.read_text() for file in sorted(kernel.parents[1].glob("op_host/*.cpp")))
    header = Path(tempfile.mkdtemp(dir=scratch)) / "tiling.h"
    structs = re.findall(r"BEGIN_TILING_DATA_DEF.*?END_TILING_DATA_DEF", host, re.DOTALL)
    header.write_text(PLAIN_TILING_MACROS + "\n".join(structs))
    if "../inc/elementwise.h" in text:
        text += (LIBRARY_HEADERS / "op_kernel/elementwise.h").read_text()
    names = re.findall(r"REGISTER_TILING_DEFAULT\((\S+)\)", text) + re.findall(
        rf"REGISTER_TILING_DATA_CLASS\({kernel.stem.replace('_', '')}, (\w+)", host, re.IGNORECASE
    )
    return ["-include", str(header), *(f"-DASCTWIN_TILING_STRUCT={name}" for name in names[:1])]


def flags_for_neighbours(kernel: Path, scratch: Path) -> list[str]:
    """Lets `../name/x.h` find the kernel header of the project beside this one."""
    stage = Path(tempfile.mkdtemp(dir=scratch))
    (stage / "_").mkdir()
    for folder in kernel.parents[2].glob("*/op_kernel"):
        (stage / folder.parent.name).symlink_to(folder)
    (stage / "inc").symlink_to(LIBRARY_HEADERS / "op_kernel")
    return ["-I", str(stage / "_")]


def flags_for_users_code(source: Path, scratch: Path) -> list[str]:
    text = source.read_text(errors="replace")
    flags = [
        "-x",
        "c++",
        "-std=c++17",
        "-Wno-c++11-narrowing",
        "-isystem",
        str(ROOT / "build/include"),
        "-I",
        str(source.parent),
        f"-I{LIBRARY_HEADERS}",
    ]
    if re.search(r"\A// For the 950|^// Builds: (manual)?950$", text, re.MULTILINE):
        flags += ["-D__NPU_ARCH__=3510", "-D__CCE_AICORE__=310"]
    if source.parents[1].name == "ut":
        flags += [f"-I{source.parents[1] / 'common'}", f"-isystem{ROOT / 'build/include/base/context_builder'}"]
    elif "op_kernel" in source.parts:
        flags += OPERATOR_FLAGS + [f"-D{name}=float" for name in set(re.findall(r"\bDTYPE_\w+", text))]
        flags += flags_for_tiling(source, text, scratch) + flags_for_neighbours(source, scratch)
    elif not {"op_host", "op_api"} & set(source.parts):
        flags += KERNEL_FLAGS + [f"-isystem{headers}" for headers in scratch.glob("*/op_api/include")]
    # clang-tidy reads a launch as a plain call, and `[aicore]` as the keyword.
    overlays = []
    for file in [*source.parent.iterdir(), ROOT / "build/include/asctwin/testing/cpu_mode.h"]:
        if file.is_file() and "<<<" in (content := file.read_text(errors="replace")):
            copy = Path(tempfile.mkdtemp(dir=scratch)) / file.name
            content = CORE_ATTRIBUTE.sub("__aicore__", content)
            copy.write_text(LAUNCH.sub(lambda launch: "\\\n" * launch[0].count("\n"), content))
            overlays.append({"type": "file", "name": str(file), "external-contents": str(copy)})
    overlay = Path(tempfile.mkdtemp(dir=scratch)) / "overlay.json"
    overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": overlays}))
    return [f"--vfsoverlay={overlay}", "--", *flags]


def flags_for_pytorch() -> list[str]:
    from asctwin.npu._build import compile_flags

    return ["--", *compile_flags(), "-isystem", str(ROOT / "build/python/site-packages/torch_npu/include")]


def main() -> int:
    listing = subprocess.check_output(
        ["git", "ls-files", "-zco", "--exclude-standard", "*.cpp", "*.asc"], cwd=ROOT, text=True
    )
    sources = [Path(name).resolve() for name in sys.argv[1:]] or [ROOT / name for name in listing.split("\0") if name]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        built = write_database(scratch)
        units = units_of(built)
        sources = list(dict.fromkeys(units.get(source, source) for source in sources))
        for project in PACKAGED_PROJECTS:
            folder, package = ROOT / "tests/projects" / project, scratch / Path(project).name
            subprocess.run(
                [ROOT / "build/bin/asctwin", "build", folder, "-o", package], check=True, capture_output=True
            )

        def passes(source: Path) -> bool:
            if "torch/library.h" in source.read_text(errors="replace"):
                flags = flags_for_pytorch()
            else:
                flags = ["-p", str(scratch)] if source in built else flags_for_users_code(source, scratch)
            result = subprocess.run(
                ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", source, *flags],
                capture_output=True,
                text=True,
                errors="replace",
                check=False,
            )
            if result.returncode != 0:
                print(result.stdout or result.stderr, flush=True)
            return result.returncode == 0

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            failed = list(pool.map(passes, sources)).count(False)
    print(f"clang-tidy: {failed} of {len(sources)} units have findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
