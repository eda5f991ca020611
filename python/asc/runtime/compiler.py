"""From a Python function to a kernel that can be launched."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from asctwin import Error, _native

from asc.codegen.compilation import Compilation
from asc.codegen.dependencies import Dependencies
from asc.codegen.errors import CodegenError
from asc.codegen.functions import compile_kernel
from asc.codegen.source import Source
from asc.ir.emit import Listing
from asc.ir.nodes import Location
from asc.runtime.config import KernelType

# As clang and g++ word a static_assert, and something that is marked as unavailable.
_REFUSAL = re.compile(r"""static.assert\w* failed(?: due to requirement '.*')?:? "?(.*?)"?$|.* is unavailable: (.*)""")


@dataclass(frozen=True)
class CodegenOptions:
    capture_exceptions: bool = True
    """If False, a mistake raises its own exception, and not a CodegenError around it."""
    ir_multithreading: bool = True
    """Accepted, and not used."""


@dataclass(frozen=True)
class CompileOptions:
    """The last seven tune the vendor's compiler. They are accepted, and not used."""

    debug: bool = False
    """Compiles without optimisation, for a debugger."""
    always_compile: bool = False
    """Goes through the function again at each launch."""
    insert_sync: bool | None = None
    """Replaces the kernel's flags and barriers. The default is to do so if it has a LocalTensorAuto."""
    auto_sync: bool | None = True
    """Whether the checker takes the vendor's compiler to add the flags that it can."""
    kernel_type: KernelType | None = None
    """The cores of a block. The default is those that its calls need."""
    matmul_cube_only: bool = False
    """The cube core drives its Matmul, and there are no vector cores."""
    opt_level: int | None = 3
    strip_loc: bool = False
    verify_sync: bool = False
    print_ir_before_all: bool = False
    run_passes: bool = True
    auto_sync_log: str | None = ""
    bisheng_options: tuple[str, ...] | None = None


class CompiledKernel(NamedTuple):
    native: _native.Kernel
    dependencies: Dependencies


def compile_function(
    source: Source, arguments: Mapping[str, Any], options: CompileOptions, soc: str, is_checked: bool
) -> CompiledKernel:
    build = compile_kernel(source, arguments, soc, options.insert_sync)
    listing = Listing(build.module, bool(options.matmul_cube_only), _kernel_type(options))
    if folder := os.environ.get("PYASC_DUMP_PATH"):
        for name in ("ascendc", build.module.functions[-1].name):
            _write(Path(folder) / f"{name}.cpp", listing.for_reading())
    flags = is_checked, bool(options.debug), bool(options.auto_sync)
    try:
        return CompiledKernel(_native.Kernel(listing.for_compiling(), soc, *flags, _cache()), build.dependencies)
    except Error as error:
        if not str(error).startswith("compiling failed"):
            raise
        raise _explained(str(error), build, source) from None


def _kernel_type(options: CompileOptions) -> str:
    """As C++ names it. Without one, the kernel runs on the cores that its calls need."""
    if options.kernel_type is None:
        return "AIC_ONLY" if options.matmul_cube_only else ""
    if not isinstance(options.kernel_type, KernelType):
        raise TypeError(f"kernel_type must be a KernelType, but is {options.kernel_type!r}")
    return options.kernel_type.name.replace("HARD_SYNC", "1_0")


def _cache() -> Path | None:
    if folder := os.environ.get("PYASC_CACHE_DIR"):
        return Path(folder)
    return Path(home) / ".pyasc/cache" if (home := os.environ.get("PYASC_HOME")) else None


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.{threading.get_ident()}")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def _explained(output: str, build: Compilation, source: Source) -> CodegenError:
    """Only the C++ headers know which types a chip has for a function. Their refusal is said again for Python."""
    files = "|".join(map(re.escape, {source.location.file, *(location.file for location in build.calls)}))
    place = re.search(rf"({files}):(\d+):\d+: +(?:error|note|required from here)", output)
    location = Location(place[1], int(place[2])) if place else source.location
    errors = re.findall(r"error: (.*)", output) or [output]
    # A refusal in the headers is first said again at the kernel's line.
    first_error, refusal = errors[0], next(filter(None, map(_REFUSAL.match, errors[:2])), None)
    calls = build.calls.get(location, [])
    if not calls or (build.has_inline_code and not refusal):
        return CodegenError(f"the C++ of this kernel does not compile: {first_error}\n{output}", location)
    reason = (refusal[1] or refusal[2]) if refusal else "Ascend C has no such form for these types"
    written = next((python for python, cpp in calls if cpp in first_error), calls[-1][0])
    return CodegenError(f"{written} cannot be compiled for {build.soc}: {reason}", location)
