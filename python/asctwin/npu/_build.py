"""Builds the device's C++ part against the installed PyTorch, and again when an input has changed."""

from __future__ import annotations

import fcntl
import hashlib
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import torch

from asctwin import toolkit_home
from asctwin.npu import _manifest

SOURCES = Path(__file__).resolve().parent / "src"
_INCLUDE_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")
# The file lock only keeps other processes out. A forked child has neither that nor the thread that holds this one.
_thread_locks: dict[int, threading.Lock] = {}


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


def _compiler_identity() -> str | None:
    """None if there is no compiler, as in a container that was given the built device."""
    try:
        command = _compiler()
    except RuntimeError:
        return None
    programs = [Path(found).resolve() for word in command if (found := shutil.which(word))]
    return repr((command, [(str(program), program.stat().st_size) for program in programs]))


def _cache() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("ASCTWIN_CACHE") or Path(caches) / "asctwin").absolute()


def _own_sources() -> list[Path]:
    """These count by their contents and not by their places, so the result serves every installation of asctwin."""
    include = toolkit_home() / "include"
    folders = [SOURCES, include / "acl", include / "asctwin/acl", include / "asctwin/torch_npu"]
    return [Path(__file__), *(file for folder in folders for file in sorted(folder.glob("*.*")))]


def _names_on_the_include_path() -> list[str]:
    """A new file there may hide a header."""
    folders = [folder for name in _INCLUDE_VARIABLES for folder in os.environ.get(name, "").split(":") if folder]
    return [name for folder in folders for name in (folder, *sorted(map(str, Path(folder).rglob("*"))))]


def library_path() -> Path:
    setting = torch.version.git_version, _torch_libraries(), platform.machine(), _names_on_the_include_path()
    digest = hashlib.sha256(repr(setting).encode())
    for source in _own_sources():
        digest.update(source.name.encode() + source.read_bytes())
    return _cache() / "pytorch" / f"npu-{torch.__version__}-{digest.hexdigest()[:16]}.so"


def _compile(output: Path) -> list[Path]:
    """Gives the files that the compiler read, apart from asctwin's own."""
    rule = output.with_suffix(".d")
    command = [*_compiler(), *compile_flags(), "-O1", "-shared", "-fPIC", "-fvisibility=hidden"]
    command += [str(SOURCES / "device.cpp"), "-o", str(output), "-MD", "-MT", "device", "-MF", str(rule)]
    # No run path: these are loaded by then, so the result serves every installation of asctwin.
    command += [f"-L{_torch_libraries()}", f"-L{toolkit_home() / 'lib64'}", "-lc10", "-ltorch_cpu", "-lascendcl"]
    print(f"asctwin: building the npu device for PyTorch {torch.__version__}, once", file=sys.stderr, flush=True)
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode != 0:
        raise RuntimeError(f"the npu device did not build:\n{shlex.join(command)}\n{result.stderr}")
    return sorted(_prerequisites(rule) - {source.resolve() for source in _own_sources()})


def _prerequisites(rule: Path) -> set[Path]:
    words = re.findall(r"(?:\\.|[^\s\\])+", os.fsdecode(rule.read_bytes()) if rule.exists() else "")[1:]
    return {Path(re.sub(r"\\(.)", r"\1", word).replace("$$", "$")).resolve() for word in words}


def _build(library: Path, compiler: str | None) -> None:
    # Under the lock, any such folder is one that a killed build has left.
    for leftover in library.parent.glob(f"{library.stem}.partial-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=f"{library.stem}.partial-", dir=library.parent) as scratch:
        partial = Path(scratch) / library.name
        _manifest.write(partial, compiler, _compile(partial))
        partial.replace(library)
        _manifest.path_of(partial).replace(_manifest.path_of(library))


def built_library() -> Path:
    """Builds it if it is missing, damaged or out of date."""
    library, compiler = library_path(), _compiler_identity()
    if _manifest.is_current(library, compiler):
        return library
    try:
        library.parent.mkdir(parents=True, exist_ok=True)
        with _thread_locks.setdefault(os.getpid(), threading.Lock()), library.with_suffix(".lock").open("w") as lock:
            # Unlike that of flock, this lock does not pass to a forked child.
            fcntl.lockf(lock, fcntl.LOCK_EX)
            if not _manifest.is_current(library, compiler):
                _build(library, compiler)
    except OSError as error:
        raise RuntimeError(f"cannot build the npu device in {library.parent} (see ASCTWIN_CACHE): {error}") from error
    return library
