"""Builds the device's C++ part against the installed PyTorch, once."""

from __future__ import annotations

import fcntl
import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import torch

from asctwin import toolkit_home

SOURCES = Path(__file__).resolve().parent / "src"


def _torch_libraries() -> Path:
    return (Path(torch.__file__).parent / "lib/libc10.so").resolve().parent


def compile_flags() -> list[str]:
    # A wheel keeps its headers beside its libraries' folder, and so does conda, whose torch/lib holds only links.
    headers = _torch_libraries().parent / "include"
    abi = f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}"
    return ["-std=c++20", "-DNDEBUG", abi, "-isystem", str(toolkit_home() / "include"), "-isystem", str(headers)]


def _compiler() -> list[str]:
    # PyTorch itself is built with g++.
    chosen = shlex.split(os.environ.get("CXX", ""))
    for command in [chosen] if chosen else [["g++"], ["clang++"]]:
        if shutil.which(command[0]):
            return command
    problem = f"CXX names {chosen[0]}, which was not found" if chosen else "neither g++ nor clang++ was found"
    raise RuntimeError(f"the npu device needs a C++ compiler on first use, but {problem}; install one, or set CXX")


def library_path() -> Path:
    digest = hashlib.sha256(repr((torch.version.git_version, _torch_libraries(), platform.machine())).encode())
    for source in [Path(__file__), *sorted(SOURCES.iterdir())]:
        digest.update(source.read_bytes())
    cache = Path(os.environ.get("ASCTWIN_CACHE") or Path.home() / ".cache/asctwin").absolute()
    return cache / "pytorch" / f"npu-{torch.__version__}-{digest.hexdigest()[:16]}.so"


def _compile(output: Path) -> None:
    command = [*_compiler(), *compile_flags(), "-O1", "-shared", "-fPIC", "-fvisibility=hidden"]
    command += [str(SOURCES / "device.cpp"), "-o", str(output)]
    # No run path: these are loaded by then, so the result serves every installation of asctwin.
    command += [f"-L{_torch_libraries()}", f"-L{toolkit_home() / 'lib64'}", "-lc10", "-ltorch_cpu", "-lascendcl"]
    print(f"asctwin: building the npu device for PyTorch {torch.__version__}, once", file=sys.stderr, flush=True)
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode != 0:
        raise RuntimeError(f"the npu device did not build:\n{shlex.join(command)}\n{result.stderr}")


def built_library() -> Path:
    """Builds it if need be. A file under the final name is always whole."""
    library = library_path()
    if library.exists():
        return library
    partial = library.with_suffix(f".{os.getpid()}.partial")
    try:
        library.parent.mkdir(parents=True, exist_ok=True)
        with library.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not library.exists():
                try:
                    _compile(partial)
                    with partial.open("rb") as written:
                        os.fsync(written.fileno())
                    partial.replace(library)
                finally:
                    partial.unlink(missing_ok=True)
    except OSError as error:
        raise RuntimeError(f"cannot build the npu device in {library.parent} (see ASCTWIN_CACHE): {error}") from error
    return library
