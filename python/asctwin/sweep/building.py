"""`asctwin test --build-only`, which builds each operator as `asctwin build` does and keeps nothing but the cache."""

from __future__ import annotations

import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from asctwin import toolkit_home
from asctwin.sweep.options import Options
from asctwin.sweep.results.outcomes import Result

_COMMAND = toolkit_home() / "bin/asctwin"
_ERROR, _WARNING = "asctwin: error: ", "asctwin: warning: "
# The layer is built last, so after this error the rest is known to compile.
_LAYER_FAILURE = "op_api/ cannot be built"


def build(source: str, options: Options) -> Result:
    started = time.monotonic()
    flags = [word for folder in options.includes for word in ("-I", folder)]
    flags += ["--soc", options.soc] * bool(options.soc) + ["--debug"] * options.debug
    flags += ["--without-op-api"] * options.without_op_api
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(_COMMAND), "build", "--quiet", *flags, "-o", f"{scratch}/package", "--", source]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False)
    warnings, _, error = done.stderr.partition(_ERROR)
    result = Result(Path(source).resolve().name, source, options.soc, seconds=time.monotonic() - started)
    result.notes = [line.removeprefix(_WARNING) for line in warnings.splitlines() if line.startswith(_WARNING)]
    if done.returncode != 0:
        result.add_error(error or f"asctwin build ended with status {done.returncode}\n{warnings}")
    result.has_built = done.returncode == 0 or error.startswith(_LAYER_FAILURE)
    result.has_layer = not options.without_op_api and any(
        any(Path(source, folder).rglob("*.cpp")) for folder in ("op_api", "op_host/op_api")
    )
    return result


def totals(results: Sequence[Result]) -> str:
    layers = [result for result in results if result.has_layer]
    text = f"{sum(result.has_built for result in results)} of {len(results)} operators build"
    return text + f", and {sum(not one.error for one in layers)} of {len(layers)} hand-written layers" * bool(layers)
