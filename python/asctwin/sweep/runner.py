"""Runs single cases of one operator. This lives in a process of its own."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asctwin import _native
from asctwin._aclnn import TYPES
from asctwin._arrays import DTYPES, HOST_VALUES, PACKED, UNWRITTEN, WRITTEN, Arrays
from asctwin._errors import Error, parse_findings
from asctwin._operator import Operator
from asctwin.sweep import comparison, values
from asctwin.sweep.cases import Signature, members
from asctwin.sweep.options import Target
from asctwin.sweep.outcomes import Outcome, Verdict
from asctwin.sweep.reference import Reference, ReferenceFailed

_INFERSHAPE_ERROR, _TILING_ERROR = 561001, 561002
# Outputs start as this, so that what a kernel leaves unwritten is wrong, and the same in each run.
_POISON = 0x6B
_TYPE_ATTRIBUTES = ("dst_type", "dst_dtype", "dtype", "out_dtype", "output_dtype")


class _Refused(Exception):
    pass


@dataclass
class _Tensor:
    label: str
    type: str
    array: NDArray[Any]
    address: int
    """On the device."""

    def address_of(self, element: int) -> int:
        return self.address + element * self.array.itemsize


@dataclass
class _Call:
    arrays: Arrays = field(default_factory=Arrays)
    views: list[list[Any]] = field(default_factory=list)
    tensors: list[list[_Tensor]] = field(default_factory=list)

    def add(self, label: str, type_name: str, contents: int, array: NDArray[Any]) -> None:
        """In device memory, so that a trace's addresses can be matched with it."""
        copy = _native.device_bytes(array.nbytes).view(array.dtype).reshape(array.shape)
        copy[...] = array
        self.views[-1].append(self.arrays.view_as(copy, type_name, contents))
        self.tensors[-1].append(_Tensor(label, type_name, copy, self.views[-1][-1][0]))

    def next_parameter(self) -> None:
        self.views.append([])
        self.tensors.append([])


class Runner:
    def __init__(self, target: Target) -> None:
        self._target = target
        options = target.options
        self._native = _native.Operator(target.source, target.name, options.soc, options.includes, options.debug)
        self._op = Operator(self._native, "error")
        self._reference: Reference | None = None
        self._shrunk = functools.cache(self._native.shrunk)

    def signature(self) -> Signature:
        op = self._op
        names = [one.name for one in (*op.inputs, *op.outputs)]
        known = dict.fromkeys(tuple(types) for types in self._native.combinations() if set(types) <= DTYPES.keys())
        if not known:
            raise Error(f"{op.name} has no combination in plain formats and in types that NumPy can hold")
        _, cube_cores, _, _, ub = _native.describe_chip(op.soc)
        combinations = [dict(zip(names, types)) for types in known]
        return Signature(op.name, op.soc, op.inputs, op.outputs, op.attributes, combinations, 2 * cube_cores, ub)

    def use_reference(self, path: Path | None) -> None:
        self._reference = path and Reference(path, self._op.name)

    def run(self, entry: Mapping[str, Any], is_traced: bool = False) -> Outcome:
        """A traced run also finds out who wrote a wrong element, and which inputs are read as scalars."""
        try:
            return self._run(entry, is_traced)
        except _Refused as refusal:
            return Outcome(Verdict.REFUSED, str(refusal))
        except ReferenceFailed as failure:
            return Outcome(Verdict.SKIPPED, str(failure))
        except Error as error:
            if error.code not in (_INFERSHAPE_ERROR, _TILING_ERROR):
                raise
            has_crashed = " crashed" in str(error).partition("\n")[0].partition(":")[0]
            return Outcome(Verdict.CRASHED if has_crashed else Verdict.REFUSED, str(error))

    def _run(self, entry: Mapping[str, Any], is_traced: bool) -> Outcome:
        native = self._shrunk(entry.get("cores", 0), entry.get("ub", 0))
        attributes, context = self._attributes(entry), self._context(entry)
        listed = [
            None if attributes[one.name] is None else one.convert(attributes[one.name]) for one in self._op.attributes
        ]
        attributes = {name: value for name, value in attributes.items() if value is not None}
        inputs = self._inputs(entry)
        if self._reference:
            np.random.seed(self._target.options.seed)
            inputs = self._reference.adjusted(inputs, attributes, context)
        expected = functools.cache(
            lambda: self._reference.expected(inputs, attributes, context) if self._reference else []
        )

        call = self._call(entry, native, inputs, listed, expected)
        told = native.run(call.views, listed, self._target.options.check)
        call.arrays.finish()
        (failure, report, texts), shapes = told or (("", '{"findings": []}', []), {})
        findings = parse_findings(report, texts)
        if failure:
            return Outcome(Verdict.FINDING, "\n".join(map(str, findings)) or failure, findings, report)

        outcome, wrong = self._compare(entry, call, shapes, expected())
        outcome.findings, outcome.report = findings, report
        if is_traced:
            # From fresh inputs, since the first run may have updated them.
            call = self._call(entry, native, inputs, listed, expected)
            accesses = native.trace(call.views, listed)
            outcome.scalars = [
                one[0].label for one in call.tensors[: len(inputs)] if one and _is_scalar(one[0], accesses)
            ]
            if wrong is not None and self._results(call)[wrong[0]].type not in PACKED:
                outcome.message += "\n" + _writers(self._results(call)[wrong[0]].address_of(wrong[1]), accesses)
        return outcome

    def _attributes(self, entry: Mapping[str, Any]) -> dict[str, Any]:
        attributes = {one.name: one.default for one in self._op.attributes}
        for one in self._op.attributes:
            if one.name in _TYPE_ATTRIBUTES and one.type == "int" and self._op.outputs:
                attributes[one.name] = TYPES.get(entry["types"][self._op.outputs[0].name], one.default)
        attributes |= entry.get("attributes", {})
        if missing := [one.name for one in self._op.attributes if one.is_required and attributes[one.name] is None]:
            raise Error(f"{self._op.name} needs a value for its attribute {missing[0]}; give one in the case file")
        return attributes

    def _context(self, entry: Mapping[str, Any]) -> dict[str, Any]:
        """What the vendor's own test tool tells a reference."""
        op, types = self._op, entry["types"]
        given = [entry["inputs"][one.name] for one in op.inputs]
        return {
            "input_dtypes": tuple(types[one.name] for one in op.inputs),
            "output_dtypes": tuple(types[one.name] for one in op.outputs),
            "input_formats": ("ND",) * len(op.inputs),
            "input_ori_formats": ("ND",) * len(op.inputs),
            "output_formats": ("ND",) * len(op.outputs),
            "output_ori_formats": ("ND",) * len(op.outputs),
            "input_ori_shapes": tuple(tuple(one["shape"]) if isinstance(one, dict) else None for one in given),
            "full_soc_version": op.soc,
            "short_soc_version": next(
                name for name in ("Ascend910B", "Ascend910_93", "Ascend950") if op.soc.startswith(name)
            ),
            "testcase_name": op.name,
        }

    def _inputs(self, entry: Mapping[str, Any]) -> list[Any]:
        tensors, types = entry.get("inputs", {}), entry["types"]
        first = next(members(tensors), {"shape": []})["shape"]

        def made(name: str, tensor: Any, label: str) -> Any:
            if isinstance(tensor, list):
                return [made(name, one, f"{name}[{at}]") for at, one in enumerate(tensor)]
            bounds = values.default_range(types[name], types[self._op.inputs[0].name], first)
            return tensor and values.make(tensor, types[name], bounds, self._target.options.seed, label)

        return [made(one.name, tensors[one.name], one.name) for one in self._op.inputs]

    def _call(
        self, entry: Mapping[str, Any], native: Any, inputs: list[Any], attributes: list[Any], expected: Any
    ) -> _Call:
        call, types = _Call(), entry["types"]
        for parameter, value in zip(self._op.inputs, inputs):
            call.next_parameter()
            for label, array in _labelled(parameter.name, value):
                call.add(label, types[parameter.name], HOST_VALUES if parameter.takes_values else WRITTEN, array)
        for output, shapes in zip(self._op.outputs, self._output_shapes(entry, native, call, attributes, expected)):
            call.next_parameter()
            if output.in_place_of is not None:
                call.views[-1], call.tensors[-1] = call.views[output.in_place_of], call.tensors[output.in_place_of]
                continue
            dtype = DTYPES[types[output.name]]
            for label, shape in _labelled(output.name, shapes if output.is_list else (shapes or [None])[0]):
                poison = np.full(math.prod(shape) * dtype.itemsize, _POISON, np.uint8).view(dtype).reshape(shape)
                call.add(label, types[output.name], UNWRITTEN, poison)
        return call

    def _output_shapes(
        self, entry: Mapping[str, Any], native: Any, call: _Call, attributes: list[Any], expected: Any
    ) -> list[list[Any]]:
        """The case's, or else those of infershape, or else the reference's, or else the first input's."""
        op, stated = self._op, entry.get("outputs", {})
        length = next((len(own) for one, own in zip(op.inputs, call.views) if one.is_list), 1)
        counts = [
            0 if one.name in stated or one.in_place_of is not None else length if one.is_list else 1
            for one in op.outputs
        ]
        shapes = [[tuple(one["shape"]) for one in members({"": stated.get(output.name)})] for output in op.outputs]
        views = [
            call.views[output.in_place_of]
            if output.in_place_of is not None
            else [(0, entry["types"][output.name], shape, (), UNWRITTEN) for shape in own]
            for output, own in zip(op.outputs, shapes)
        ]
        try:
            inferred = native.infer(call.views + views, attributes, [0] * len(op.inputs) + counts)[len(op.inputs) :]
            return [own or [tuple(shape) for _, shape in found] for own, found in zip(shapes, inferred)]
        except Error as error:
            if not str(error).endswith("must be given"):
                raise error if error.code in (_INFERSHAPE_ERROR, _TILING_ERROR) else _Refused(str(error)) from None
        known = iter(expected())
        usual = next((own[0].array.shape for own in call.tensors if own), ())
        return [
            [getattr(next(known, None), "shape", usual) for _ in range(count or len(own))]
            if count
            else _skipped(known, own)
            for count, own in zip(counts, (own or [view[2] for view in given] for own, given in zip(shapes, views)))
        ]

    def _results(self, call: _Call) -> list[_Tensor]:
        """An operator without outputs updates its first input."""
        return [one for own in call.tensors[len(self._op.inputs) :] or call.tensors[:1] for one in own]

    def _compare(
        self, entry: Mapping[str, Any], call: _Call, shapes: dict[int, list[int]], expected: list[Any]
    ) -> tuple[Outcome, tuple[int, int] | None]:
        """Also gives the number of the first wrong tensor, and of its first wrong element."""
        for index, shape in shapes.items():
            reported = call.tensors[index][0]
            reported.array = reported.array.reshape(-1)[: math.prod(shape)].reshape(shape)
        results = self._results(call)
        if self._reference and (len(expected) < len(results) or all(one is None for one in expected)):
            raise ReferenceFailed(f"{self._reference.path} gives {len(expected)} results, but there are {len(results)}")
        is_finite = True
        for number, (got, wanted) in enumerate(zip(results, expected)):
            if wanted is None:
                continue
            if wanted.size != got.array.size:
                message = (
                    f"{got.label} has the shape {list(got.array.shape)}, but the reference's is {list(wanted.shape)}"
                )
                return Outcome(Verdict.WRONG, message, has_other_shape=True), None
            tolerance = self._tolerance(entry, got.type)
            is_finite &= not values.is_float(got.type) or bool(np.isfinite(wanted.astype(np.complex128)).all())
            if difference := comparison.compare(got.array, wanted, got.type, tolerance):
                index = ", ".join(map(str, np.unravel_index(difference.first, got.array.shape)))
                message = (
                    f"{got.label}[{index}] is {difference.got}, but should be {difference.expected}; "
                    f"{difference.wrong} of {wanted.size} elements are wrong (tolerance: {tolerance})"
                )
                return Outcome(Verdict.WRONG, message, is_finite=is_finite), (number, difference.first)
        return Outcome(Verdict.PASSED, is_finite=is_finite, is_empty=not any(one.array.size for one in results)), None

    def _tolerance(self, entry: Mapping[str, Any], type_name: str) -> comparison.Tolerance:
        usual = comparison.tolerance_for(type_name, entry["types"].values())
        if not values.is_float(type_name):
            return comparison.Tolerance(
                0, int(self._reference is not None and self._reference.rounds_freely(type_name))
            )
        options = self._target.options
        rtol = entry.get("rtol", usual.rtol) if options.rtol is None else options.rtol
        atol = entry.get("atol", usual.atol) if options.atol is None else options.atol
        return comparison.Tolerance(rtol, atol)


def _skipped(known: Any, shapes: list[Any]) -> list[Any]:
    for _ in shapes:
        next(known, None)
    return shapes


def _labelled(name: str, value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, list):
        return [(f"{name}[{at}]", one) for at, one in enumerate(value)]
    return [] if value is None else [(name, value)]


def _is_scalar(tensor: _Tensor, accesses: list[Any]) -> bool:
    """The kernel reads the start of it, and nothing past the first cache line."""
    end = tensor.address + tensor.array.nbytes
    reached = [stop for start, stop, *_ in accesses if start < end and stop > tensor.address]
    return bool(reached) and max(reached) <= tensor.address + 64 < end


def _writers(address: int, accesses: list[Any]) -> str:
    writers = dict.fromkeys(
        f"core {core} at {place}" for start, end, writes, core, place in accesses if writes and start <= address < end
    )
    if writers:
        return f"it was written by {' and by '.join(list(writers)[:3])}"
    writes = [
        (min(abs(address - end + 1), abs(start - address)), core, place)
        for start, end, wrote, core, place in accesses
        if wrote
    ]
    return "no core wrote it" + (
        "; the nearest write is that of core {1} at {2}".format(*min(writes)) if writes else ""
    )
