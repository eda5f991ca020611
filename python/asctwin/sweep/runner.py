"""Runs single cases of one operator. This lives in a process of its own."""

from __future__ import annotations

import functools
import math
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asctwin import _native
from asctwin._aclnn import TYPES
from asctwin._arrays import DTYPES, PACKED
from asctwin._errors import Error, parse_findings
from asctwin._operator import Operator
from asctwin.sweep import comparison, traces, values
from asctwin.sweep.cases import Signature, members
from asctwin.sweep.operands import POISONS, Operands, ShapesRefused, Tensor
from asctwin.sweep.options import Target
from asctwin.sweep.outcomes import Outcome, Verdict
from asctwin.sweep.phases import Phase
from asctwin.sweep.reference import Reference, ReferenceFailed

_INFERSHAPE_ERROR, _TILING_ERROR = 561001, 561002
_VERDICTS = {"crash": Verdict.CRASHED, "bad tiling": Verdict.BAD_TILING}
_TYPE_ATTRIBUTES = ("dst_type", "dst_dtype", "dtype", "out_dtype", "output_dtype")


class Element(NamedTuple):
    tensor: int
    """Its number among the results."""
    position: int


class Runner:
    def __init__(self, target: Target, announce: Callable[[Phase], object]) -> None:
        self._target, self._announce = target, announce
        options = target.options
        self._native = _native.Operator(target.source, target.name, options.soc, options.includes, options.debug)
        self._op = Operator(self._native, "error")
        self._reference: Reference | None = None
        self._shrunk = functools.cache(self._native.shrunk)
        self._guessed_outputs: list[str] = []

    def signature(self) -> Signature:
        op = self._op
        names = [one.name for one in (*op.inputs, *op.outputs)]
        declared = [(tuple(types), is_plain) for types, is_plain in self._native.combinations()]
        known = dict.fromkeys(types for types, is_plain in declared if is_plain and set(types) <= DTYPES.keys())
        if not known:
            raise Error(f"{op.name} has no combination in plain formats and in types that NumPy can hold")
        others = {types: _why_unsweepable(types) for types, _ in declared if types not in known}
        _, cube_cores, _, _, ub = _native.describe_chip(op.soc)
        combinations = [dict(zip(names, types)) for types in known]
        unsweepable = [(dict(zip(names, types)), reason) for types, reason in others.items()]
        return Signature(
            op.name, op.soc, op.inputs, op.outputs, op.attributes, combinations, 2 * cube_cores, ub, unsweepable
        )

    def override_note(self) -> str:
        return self._native.override_note()

    def build_layer(self) -> list[str]:
        return self._native.build_layer()

    def use_reference(self, path: Path | None) -> None:
        self._reference = Reference(path, self._op.name, [one.name for one in self._op.inputs]) if path else None

    def run(self, entry: Mapping[str, Any], is_traced: bool = False) -> Outcome:
        """A traced run also finds out who wrote a wrong element, and which inputs are read as scalars."""
        self._guessed_outputs = []
        try:
            outcome = self._run(entry, is_traced)
        except ShapesRefused as refusal:
            assert isinstance(refusal.__cause__, Error)
            outcome = _stopped_by(refusal.__cause__)
        except ReferenceFailed as failure:
            outcome = Outcome(Verdict.SKIPPED, str(failure))
        except Error as error:
            if error.code not in (_INFERSHAPE_ERROR, _TILING_ERROR):
                raise
            outcome = _stopped_by(error)
        outcome.guessed_outputs, outcome.notes = self._guessed_outputs, _native.checker_notes()
        return outcome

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
            inputs = self._consult(self._reference.adjusted, inputs, attributes, context)
        expected = functools.cache(
            lambda: self._consult(self._reference.expected, inputs, attributes, context) if self._reference else []
        )

        self._announce(Phase.OPERATOR)
        operands = Operands(self._op, entry["types"], inputs)
        output_shapes = operands.output_shapes(entry.get("outputs", {}), native, listed, expected)
        self._guessed_outputs = operands.guessed

        def fresh_operands(poison: int, keeps_poison: bool = False) -> Operands:
            """A run may have updated its inputs, so each has its own."""
            fresh = Operands(self._op, entry["types"], inputs)
            fresh.add_outputs(output_shapes, poison, keeps_poison)
            return fresh

        operands.add_outputs(output_shapes, POISONS[0])
        launched = self._launch(native, operands, listed)
        if launched.verdict.is_failure:
            return launched
        outcome, wrong = self._compare(entry, operands, expected())
        outcome.findings, outcome.report = launched.findings, launched.report
        if not outcome.verdict.is_failure and self._suspects_unwritten(launched, operands, expected()):
            poisoned = [fresh_operands(poison, keeps_poison=True) for poison in POISONS]
            for one in poisoned:
                self._launch(native, one, listed)
            if unwritten := _first_unwritten(*poisoned):
                outcome.verdict, (outcome.message, wrong) = Verdict.WRONG, unwritten
        if is_traced:
            self._announce(Phase.OPERATOR)
            _add_trace(outcome, native, fresh_operands(POISONS[0]), listed, wrong)
        return outcome

    def _consult(self, function: Callable[..., list[Any]], *arguments: object) -> list[Any]:
        self._announce(Phase.REFERENCE)
        answer = function(*arguments)
        self._announce(Phase.OPERATOR)
        return answer

    def _launch(self, native: _native.Operator, operands: Operands, attributes: list[Any]) -> Outcome:
        self._announce(Phase.OPERATOR)
        told = native.run(operands.views(), attributes, self._target.options.check)
        operands.arrays.finish()
        (failure, report, texts), reported_shapes = told or (("", '{"findings": []}', []), {})
        findings = parse_findings(report, texts)
        if failure:
            return Outcome(Verdict.FINDING, "\n".join(map(str, findings)) or failure, findings, report)
        for index, shape in reported_shapes.items():
            operands.has_reported_shapes = True
            (tensor,) = operands.outputs[index - len(operands.inputs)]
            tensor.array = tensor.array.reshape(-1)[: math.prod(shape)].reshape(shape)
        return Outcome(Verdict.PASSED, "", findings, report)

    def _suspects_unwritten(self, launched: Outcome, operands: Operands, expected: list[Any]) -> bool:
        """Suppressing the checker's finding of that kind also lets the case pass."""
        if any(one.kind == "unwritten-output" for one in launched.findings):
            return True
        rules = self._target.options.suppress or os.environ.get("ASCTWIN_SUPPRESS", "").split(",")
        if any(rule.partition(":")[0] in ("unwritten-output", "*") for rule in rules):
            return False
        # The checker does not know how much of an output is meant when the kernel reports its shape.
        return operands.has_reported_shapes or _may_be_unwritten(operands, expected)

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
    ) -> tuple[Outcome, Element | None]:
        """Also gives the first wrong element."""
        results = operands.results()
        if self._reference and (len(expected) < len(results) or all(one is None for one in expected)):
            raise ReferenceFailed(f"{self._reference.path} gives {len(expected)} results, but there are {len(results)}")
        is_finite = True
        for number, (got, wanted) in enumerate(zip(results, expected)):
            if wanted is None:
                continue
            if not comparison.is_same_shape(got.array.shape, wanted.shape):
                message = (
                    f"{got.label} has the shape {list(got.array.shape)}, but the reference's is {list(wanted.shape)}"
                )
                return Outcome(Verdict.WRONG, message, has_other_size=wanted.size != got.array.size), None
            tolerance = self._tolerance(entry, got.type)
            is_finite &= not values.is_float(got.type) or bool(np.isfinite(wanted.astype(np.complex128)).all())
            if difference := comparison.compare(got.array, wanted, got.type, tolerance):
                message = (
                    f"{_named(got, difference.first)} is {difference.got}, but should be {difference.expected}; "
                    f"{difference.wrong} of {wanted.size} elements are wrong (tolerance: {tolerance})"
                )
                return Outcome(Verdict.WRONG, message, is_finite=is_finite), Element(number, difference.first)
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


def _why_unsweepable(types: tuple[str, ...]) -> str:
    lacking = sorted(set(types) - DTYPES.keys())
    return f"NumPy cannot hold {' or '.join(lacking)}" if lacking else "the OpDef has it only in blocked formats"


def _stopped_by(error: Error) -> Outcome:
    """Of infershape or tiling."""
    return Outcome(_VERDICTS.get(error._cause, Verdict.REFUSED), str(error))


def _named(tensor: Tensor, position: int) -> str:
    return f"{tensor.label}[{', '.join(map(str, np.unravel_index(position, tensor.array.shape)))}]"


def _may_be_unwritten(operands: Operands, expected: list[Any]) -> bool:
    """In small numbers the poison is also an ordinary value, so there a matching reference is taken at its word."""
    matched = [got.label for got, wanted in zip(operands.results(), expected) if wanted is not None]
    return any(
        one.holds(POISONS[0]).any()
        for one in operands.poisoned
        if one.label not in matched or one.array.itemsize > 1 or one.type == "bool"
    )


def _first_unwritten(first: Operands, second: Operands) -> tuple[str, Element] | None:
    """An element is unwritten if it has kept its poison in two runs with different poisons."""
    for number, (one, other) in enumerate(zip(first.results(), second.results())):
        if not any(one is poisoned for poisoned in first.poisoned) or one.array.size != other.array.size:
            continue
        unwritten: NDArray[np.intp] = np.flatnonzero(one.holds(POISONS[0]) & other.holds(POISONS[1]))
        if len(unwritten):
            count = f"{len(unwritten)} of {one.array.size} elements are unwritten"
            return f"nothing wrote {_named(one, int(unwritten[0]))}; {count}", Element(number, int(unwritten[0]))
    return None


def _add_trace(
    outcome: Outcome, native: _native.Operator, operands: Operands, attributes: list[Any], wrong: Element | None
) -> None:
    accesses = [traces.Access(*one) for one in native.trace(operands.views(), attributes)]
    firsts = [own[0] for own in operands.inputs if own]
    outcome.scalars = [one.label for one in firsts if traces.is_read_as_scalar(one.address, one.array.nbytes, accesses)]
    if wrong is not None and (result := operands.results()[wrong.tensor]).type not in PACKED:
        outcome.message += "\n" + traces.who_wrote(result.address + wrong.position * result.array.itemsize, accesses)
