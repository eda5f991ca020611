"""Runs single cases of one operator. This lives in a process of its own."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from asctwin import _native
from asctwin._aclnn import TYPES
from asctwin._arrays import DTYPES, PACKED
from asctwin._errors import Error, parse_findings
from asctwin._operator import Operator
from asctwin.sweep import comparison, traces, values
from asctwin.sweep.cases import Signature, members
from asctwin.sweep.operands import Operands, ShapesRefused
from asctwin.sweep.options import Target
from asctwin.sweep.outcomes import Outcome, Verdict
from asctwin.sweep.reference import Reference, ReferenceFailed

_INFERSHAPE_ERROR, _TILING_ERROR = 561001, 561002
# A reference may import a framework at its first call.
_IMPORT_SECONDS = 4
_TYPE_ATTRIBUTES = ("dst_type", "dst_dtype", "dtype", "out_dtype", "output_dtype")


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
        names, seconds = [one.name for one in self._op.inputs], self._target.options.timeout + _IMPORT_SECONDS
        self._reference = Reference(path, self._op.name, names, seconds) if path else None

    def run(self, entry: Mapping[str, Any], is_traced: bool = False) -> Outcome:
        """A traced run also finds out who wrote a wrong element, and which inputs are read as scalars."""
        try:
            return self._run(entry, is_traced)
        except ShapesRefused as refusal:
            return _stopped_by(str(refusal.__cause__))
        except ReferenceFailed as failure:
            return Outcome(Verdict.SKIPPED, str(failure))
        except Error as error:
            if error.code not in (_INFERSHAPE_ERROR, _TILING_ERROR):
                raise
            return _stopped_by(str(error))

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

        operands = Operands(self._op, entry["types"], inputs)
        output_shapes = operands.output_shapes(entry.get("outputs", {}), native, listed, expected)
        operands.add_outputs(output_shapes)
        told = native.run(operands.views(), listed, self._target.options.check)
        operands.arrays.finish()
        (failure, report, texts), reported_shapes = told or (("", '{"findings": []}', []), {})
        findings = parse_findings(report, texts)
        if failure:
            return Outcome(Verdict.FINDING, "\n".join(map(str, findings)) or failure, findings, report)

        for index, shape in reported_shapes.items():
            (tensor,) = operands.outputs[index - len(inputs)]
            tensor.array = tensor.array.reshape(-1)[: math.prod(shape)].reshape(shape)
        outcome, wrong = self._compare(entry, operands, expected())
        outcome.findings, outcome.report = findings, report
        if is_traced:
            # From fresh inputs, since the first run may have updated them.
            operands = Operands(self._op, entry["types"], inputs)
            operands.add_outputs(output_shapes)
            accesses = [traces.Access(*one) for one in native.trace(operands.views(), listed)]
            firsts = [own[0] for own in operands.inputs if own]
            outcome.scalars = [
                one.label for one in firsts if traces.is_read_as_scalar(one.address, one.array.nbytes, accesses)
            ]
            if wrong is not None and (result := operands.results()[wrong[0]]).type not in PACKED:
                outcome.message += "\n" + traces.who_wrote(result.address + wrong[1] * result.array.itemsize, accesses)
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
        first: list[int] = next((one["shape"] for one in members(tensors)), [])

        def made(name: str, tensor: Any, label: str) -> Any:
            if isinstance(tensor, list):
                return [made(name, one, f"{name}[{at}]") for at, one in enumerate(tensor)]
            bounds = values.default_range(types[name], types[self._op.inputs[0].name], first)
            return tensor and values.make(tensor, types[name], bounds, self._target.options.seed, label)

        return [made(one.name, tensors[one.name], one.name) for one in self._op.inputs]

    def _compare(
        self, entry: Mapping[str, Any], operands: Operands, expected: list[Any]
    ) -> tuple[Outcome, tuple[int, int] | None]:
        """Also gives the number of the first wrong tensor, and of its first wrong element."""
        results = operands.results()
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


def _stopped_by(complaint: str) -> Outcome:
    """Of infershape or tiling."""
    has_crashed = " crashed" in complaint.partition("\n")[0].partition(":")[0]
    return Outcome(Verdict.CRASHED if has_crashed else Verdict.REFUSED, complaint)
