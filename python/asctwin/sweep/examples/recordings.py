"""Reads the calls that were written down while a project's own programs ran."""

from __future__ import annotations

import contextlib
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from asctwin import toolkit_home
from asctwin.sweep.cases.model import Signature
from asctwin.sweep.examples.example import Example, contents_within, is_integer
from asctwin.sweep.options import Target
from asctwin.sweep.worker.process import environment_for

_TILING_TEST_SECONDS = 900


def record_tiling_tests(target: Target, soc: str, recording: Path) -> None:
    """Whether they build or pass is for `asctwin ut` to say. Whatever they have recorded is of use."""
    options = target.options
    flags = [word for folder in options.includes for word in ("-I", folder)] + ["--debug"] * options.debug
    command = [str(toolkit_home() / "bin/asctwin"), "ut", str(Path(target.source).absolute()), "--only", "host"]
    with contextlib.suppress(subprocess.TimeoutExpired):
        subprocess.run(
            [*command, "--soc", soc, "--check", "off", *flags],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment_for(options, recording),
            timeout=_TILING_TEST_SECONDS,
            check=False,
        )


def examples_in(recording: Path, source: str, is_vouched: bool, signature: Signature) -> Iterator[Example]:
    # A crash may have cut the last line short.
    lines = recording.read_text().split("\n")[:-1] if recording.exists() else []
    calls = [call for call in map(json.loads, dict.fromkeys(lines)) if call["operator"] == signature.name]
    for number, call in enumerate(calls, 1):
        example = Example(f"call {number} of {source}", is_vouched)
        given = zip(signature.attributes, call["attributes"])
        example.attributes = {one.name: value for one, value in given if value is not None}
        for parameters, recorded, tensors in (
            (signature.inputs, call["inputs"], example.inputs),
            (signature.outputs, call["outputs"], example.outputs),
        ):
            for parameter, own in zip(parameters, recorded):
                # Tests of tiling stand for an absent tensor by one without axes.
                if not own or (parameter.is_optional and not own[0]["shape"] and not is_vouched):
                    continue
                example.types[parameter.name] = own[0]["type"]
                example.formats.setdefault(parameter.name, own[0]["format"])
                listed = [_tensor(one, parameter.name in signature.read_by_host) for one in own]
                tensors[parameter.name] = listed if parameter.is_list else listed[0]
        yield example


def _tensor(recorded: dict[str, Any], is_read_by_host: bool) -> dict[str, Any]:
    tensor, values = {"shape": recorded["shape"]}, recorded.get("values")
    if not values or None in values:
        return tensor
    if is_read_by_host or is_integer(recorded["type"]) or len(values) == 1:
        return tensor | {"values": values}
    return tensor | contents_within([min(values), max(values)], recorded["type"], recorded["shape"])
