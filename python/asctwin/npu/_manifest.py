"""What a built library was made from, kept beside it, which tells whether it may still be used."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path


def path_of(library: Path) -> Path:
    return library.with_suffix(".json")


def write(library: Path, compiler: str | None, inputs: Iterable[Path]) -> None:
    files = {str(file): [_stamp(file), _digest(file)] for file in inputs}
    path_of(library).write_text(json.dumps({"library": _digest(library), "compiler": compiler, "inputs": files}))


def is_current(library: Path, compiler: str | None) -> bool:
    """With no `compiler`, nothing could be built instead, so any compiler's will do, and headers may be gone."""
    try:
        manifest = json.loads(path_of(library).read_bytes())
        inputs = {file: then for file, then in manifest["inputs"].items() if compiler or os.path.exists(file)}
        return (
            manifest["library"] == _digest(library)
            and compiler in (None, manifest["compiler"])
            and all(_stamp(file) == stamp or _digest(file) == digest for file, (stamp, digest) in inputs.items())
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def _stamp(file: str | Path) -> list[int]:
    """While this stays the same, the file need not be read. No program can set the time of the last change back."""
    status = os.stat(file)
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _digest(file: str | Path) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()
