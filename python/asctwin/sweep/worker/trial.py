"""One case, from the making of its inputs to its outcome."""

from __future__ import annotations

import contextlib
import functools
import math
import os
import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from asctwin import _native
from asctwin._aclnn import TYPES
from asctwin._arrays import PACKED
from asctwin._errors import Error, parse_findings
from asctwin._operator import Operator
from asctwin.sweep.cases.model import Entry, Signature, is_fractal_nz, may_hold_indices, members, tiling_of
from asctwin.sweep.options import Options
from asctwin.sweep.references.names import ReferenceFailed
from asctwin.sweep.references.reference import Reference
from asctwin.sweep.results.outcomes import Blocks, Outcome, Verdict
from asctwin.sweep.worker import comparison, judge, traces, values
from asctwin.sweep.worker.judge import Arrays, Judge, Judgement
from asctwin.sweep.worker.operands import POISONS, Operands, Shape, ShapesRefused
from asctwin.sweep.worker.phases import Phase

_QUANTISED_SHARE = 0.1
_NO_FINDINGS: _native.Result = ("", '{"findings": []}', [])
_SOC_FAMILIES = ("Ascend910B", "Ascend910_93", "Ascend950")


class Trial:
    def __init__(
        self,
        entry: Entry,
        op: Operator,
        signature: Signature,
        native: _native.Operator,
        reference: Reference | None,
        options: Options,
        announce: Callable[[Phase], object],
    ) -> None:
        self.native = native
        self._entry, self._op, self._signature = entry, op, signature
        self._reference, self._options, self._announce = reference, options, announce
        self._named_attributes = self._attributes_by_name()
        self.attributes = [
            one.convert(self._named_attributes[one.name]) if one.name in self._named_attributes else None
            for one in op.attributes
        ]
        self.guessed_outputs: list[str] = []
        self.coverage: tuple[Blocks, int] | None = None
        """Of its first launch."""
        self._shapes: list[list[Shape]] = []

    def arrays_of(self, name: str, draw: int = 0) -> list[Any]:
        """The tensors of one input."""
        tensors, types = self._entry["inputs"], self._entry["types"]
        first: list[int] = next((one["shape"] for one in members(tensors)), [])
        is_index = types[name] != types[self._op.inputs[0].name] or "ind" in name.lower()
        bounds = values.default_range(types[name], is_index or name in self._signature.read_by_host, first)
        is_list = isinstance(tensors[name], list)
        return [
            values.make(one, types[name], bounds, self._options.seed + draw, f"{name}[{at}]" if is_list else name)
            for at, one in enumerate(members({name: tensors[name]}))
        ]

    def run(self, peers: Iterable[Trial], is_traced: bool) -> Outcome:
        inputs = self._inputs()
        expected = functools.cache(lambda: self._expected(inputs))
        self._announce(Phase.OPERATOR)
        operands = Operands(self._op, self._entry["types"], inputs)
        self._shapes = operands.output_shapes(self._entry, self.native, self.attributes, expected)
        self.guessed_outputs = operands.guessed
        operands.add_outputs(self._shapes, POISONS[0])
        outcome = self._launch(operands)
        self.coverage = _native.take_coverage()
        outcome.is_empty = not any(one.array.size for one in operands.results())
        outcome.repeating = [one.name for one, value in zip(self._op.inputs, inputs) if self._repeats(one.name, value)]
        try:
            wanted = expected()
        except ReferenceFailed as failure:
            if not outcome.verdict.is_failure:
                raise
            outcome.objection = f"the reference raises {failure}"
            return outcome

        if self._reference:
            judgement = self._against_reference(operands, inputs, wanted, outcome)
        else:
            judgement = Judgement() if outcome.verdict.is_failure else self._against_peers(operands, inputs, peers)
        outcome.largest_errors, outcome.wrong_result = judgement.largest_errors, judgement.complaint
        outcome.was_stopped = not operands.are_complete
        if outcome.verdict.is_failure:
            return outcome
        wrong = (judgement.result, judgement.comparison.first_wrong) if judgement.comparison else None
        # Results that differ from a peer's are best explained by an element that nothing wrote.
        if not (outcome.wrong_result and self._reference) and self._suspects_unwritten(outcome, operands, wanted):
            outcome.wrong_result, wrong = self._first_unwritten(inputs) or (outcome.wrong_result, wrong)
        if outcome.wrong_result:
            outcome.ignores_an_output = self._ignores_an_output(inputs)
            outcome.verdict, outcome.message = Verdict.WRONG, outcome.wrong_result
        if is_traced:
            self._add_trace(
                outcome, inputs, wrong, bool(judgement.comparison and judgement.comparison.is_wrongly_infinite)
            )
        return outcome

    def _attributes_by_name(self) -> dict[str, Any]:
        op = self._op
        attributes = {one.name: one.default for one in op.attributes}
        for one in filter(self._signature.is_type_attribute, op.attributes):
            attributes[one.name] = TYPES.get(self._entry["types"][op.outputs[0].name], one.default)
        for one in filter(self._signature.is_count_attribute, op.attributes):
            attributes[one.name] = len(
                next(self._entry["inputs"][each.name] or [] for each in op.inputs if each.is_list)
            )
        attributes |= self._entry.get("attributes", {})
        if missing := [one.name for one in op.attributes if one.is_required and attributes[one.name] is None]:
            raise Error(f"{op.name} needs a value for its attribute {missing[0]}; give one in the case file")
        return {name: value for name, value in attributes.items() if value is not None}

    def _inputs(self, draw: int = 0) -> Arrays:
        made = [self.arrays_of(one.name, draw) for one in self._op.inputs]
        given = [self._entry["inputs"][one.name] for one in self._op.inputs]
        inputs = [own if isinstance(tensors, list) else next(iter(own), None) for own, tensors in zip(made, given)]
        if self._reference is None or self._reference.input_function is None:
            return inputs
        np.random.seed((self._options.seed + draw) % 2**32)
        return self._consult(self._reference.adjusted, inputs)

    def _expected(self, inputs: Arrays) -> Arrays:
        if self._reference is None:
            return []
        try:
            return self._consult(self._reference.expected, inputs)
        except ReferenceFailed as failure:
            # PyTorch takes no NumPy array of bfloat16, and lacks some operations for float16.
            if not re.search("bfloat16|float8|'Half'", str(failure), re.IGNORECASE):
                raise
            with contextlib.suppress(ReferenceFailed):
                return self._consult(self._reference.expected, list(map(values.in_float32, inputs)))
            raise

    def _consult(self, function: Callable[..., Arrays], inputs: Arrays) -> Arrays:
        self._announce(Phase.REFERENCE)
        try:
            return function(inputs, self._named_attributes, self._context())
        except ReferenceFailed as failure:
            # Some references take a type by its name, where the operator takes its number.
            names = {number: name for name, number in TYPES.items()}
            typed = [one.name for one in filter(self._signature.is_type_attribute, self._op.attributes)]
            renamed = {name: names[value] for name in typed if (value := self._named_attributes.get(name)) in names}
            if not renamed:
                raise
            try:
                return function(inputs, self._named_attributes | renamed, self._context())
            except ReferenceFailed:
                raise failure from None
        finally:
            self._announce(Phase.OPERATOR)

    def _context(self) -> dict[str, Any]:
        """What the vendor's own test tool tells a reference."""
        op, entry = self._op, self._entry
        context = {"full_soc_version": op.soc, "testcase_name": op.name}
        context["short_soc_version"] = next(name for name in _SOC_FAMILIES if op.soc.startswith(name))
        sides: dict[str, Any] = {}
        for side, parameters in (("input", op.inputs), ("output", op.outputs)):
            given = [entry.get(f"{side}s", {}).get(one.name) for one in parameters]
            named = (entry["formats"][one.name] for one in parameters)
            formats = tuple("ND" if is_fractal_nz(one) else one for one in named)
            sides |= {f"{side}_formats": formats, f"{side}_ori_formats": formats}
            sides[f"{side}_dtypes"] = tuple(entry["types"][one.name] for one in parameters)
            sides[f"{side}_ori_shapes"] = tuple(tuple(one["shape"]) if isinstance(one, dict) else None for one in given)
        if self._shapes:
            sides["output_ori_shapes"] = tuple(own[0] if len(own) == 1 else tuple(own) for own in self._shapes)
        return context | sides

    def _repeats(self, name: str, value: Any) -> bool:
        """Whether it may hold indices that the sweep has drawn at random, of which some are equal."""
        tensors = list(members({name: self._entry["inputs"][name]}))
        if not may_hold_indices(name, self._entry["types"]):
            return False
        arrays = value if isinstance(value, list) else [value]
        return any("values" not in one and np.unique(array).size < array.size for one, array in zip(tensors, arrays))

    def _fresh_operands(self, inputs: Arrays, poison: int = POISONS[0], keeps_poison: bool = False) -> Operands:
        """A run may have updated its inputs, so each has its own."""
        fresh = Operands(self._op, self._entry["types"], inputs)
        fresh.add_outputs(self._shapes, poison, keeps_poison)
        return fresh

    def _launch(self, operands: Operands) -> Outcome:
        self._announce(Phase.OPERATOR)
        told = self.native.run(operands.views(), self.attributes, self._options.check)
        operands.arrays.finish()
        (failure, report, texts), reported_shapes, operands.are_complete = told or (_NO_FINDINGS, {}, True)
        findings = parse_findings(report, texts)
        if failure:
            return Outcome(Verdict.FINDING, "\n".join(map(str, findings)) or failure, findings, report)
        for index, shape in reported_shapes.items():
            operands.has_reported_shapes = True
            (tensor,) = operands.outputs[index - len(operands.inputs)]
            tensor.array = tensor.array.reshape(-1)[: math.prod(shape)].reshape(shape)
        return Outcome(Verdict.PASSED, "", findings, report)

    def _against_reference(self, operands: Operands, inputs: Arrays, expected: Arrays, outcome: Outcome) -> Judgement:
        assert self._reference is not None
        results = operands.results()
        has_more = len(expected) > len(results) and self._op.outputs[-1:] and self._op.outputs[-1].is_list
        if len(expected) < len(results) or has_more or all(one is None for one in expected):
            objection = f"{self._reference.path} gives {len(expected)} results, but there are {len(results)}"
            if not outcome.verdict.is_failure:
                raise ReferenceFailed(objection)
            outcome.objection = objection
            return Judgement()

        def expect(others: Arrays) -> Arrays:
            try:
                return self._expected(others)
            except ReferenceFailed:
                return []

        judgement = Judge(inputs, self._inputs, expect).judge(results, expected, self._tolerances())
        floats = [one for got, one in zip(results, expected) if one is not None and comparison.is_wide_float(got.type)]
        outcome.is_finite = all(np.isfinite(comparison.widened(one)).all() for one in floats)
        outcome.expected_digest = judge.digest_of(expected)
        # Until the kernel has reported a shape, the output has all the room that it may need.
        outcome.has_other_size = judgement.has_other_size and not any(
            one.kernel_decides_shape for one in self._op.outputs
        )
        if judgement.comparison and judgement.comparison.is_outside_domain:
            outcome.objection = "the reference is not finite there"
        return judgement

    def _against_peers(self, operands: Operands, inputs: Arrays, peers: Iterable[Trial]) -> Judgement:
        for peer in peers:
            peer._shapes = self._shapes
            expected = peer._results_for(inputs)
            judgement = Judge(inputs, self._inputs, peer._results_for).judge(
                operands.results(), expected, self._tolerances()
            )
            # An operator that draws random numbers may not even agree with itself.
            if judgement.complaint and judge.digest_of(expected) == judge.digest_of(peer._results_for(inputs)):
                judgement.complaint += (
                    f"\nthe expected values are its own, {tiling_of(peer._entry) or 'on the whole chip'}"
                )
                return judgement
        return Judgement()

    def _results_for(self, inputs: Arrays) -> Arrays:
        """None are given if anything goes wrong, since that is then for the peer's own case to show."""
        operands = self._fresh_operands(inputs)
        try:
            has_failed = self._launch(operands).verdict.is_failure
        except (Error, ShapesRefused):
            return []
        return [] if has_failed else [one.array for one in operands.results()]

    def _tolerances(self) -> dict[str, comparison.Tolerance]:
        entry, options, reference = self._entry, self._options, self._reference
        has_floats = any(values.is_float(entry["types"][one.name]) for one in self._op.inputs)
        of_entry: dict[str, Any] = {key: entry[key] for key in ("rtol", "atol") if key in entry}
        of_command: dict[str, Any] = {
            key: value for key in ("rtol", "atol") if (value := getattr(options, key)) is not None
        }
        tolerances = {}
        for name in self._signature.result_names:
            type_name = entry["types"][name]
            is_quantised = reference is not None and type_name in reference.quantised_types
            tolerances[name] = judge.with_settings(
                comparison.usual_tolerance(type_name, has_floats),
                {"steps": 1, "share": _QUANTISED_SHARE} if is_quantised else {},
                reference.tolerances.get(name, {}) if reference else {},
                of_entry,
                entry.get("tolerances", {}).get(name, {}),
                of_command,
            )
        return tolerances

    def _suspects_unwritten(self, launched: Outcome, operands: Operands, expected: Arrays) -> bool:
        """Suppressing the checker's finding of that kind also lets the case pass."""
        if any(one.kind == "unwritten-output" for one in launched.findings):
            return True
        rules = self._options.suppress or os.environ.get("ASCTWIN_SUPPRESS", "").split(",")
        if any(rule.partition(":")[0] in ("unwritten-output", "*") for rule in rules):
            return False
        # In small numbers the poison is also an ordinary value, so there a matching reference is taken at its word.
        matched = [got.label for got, wanted in zip(operands.results(), expected) if wanted is not None]
        suspects = (
            one for one in operands.poisoned if one.label not in matched or one.array.itemsize > 1 or one.type == "bool"
        )
        # The checker does not know how much of an output is meant when the kernel reports its shape.
        return operands.has_reported_shapes or any(one.holds(POISONS[0]).any() for one in suspects)

    def _first_unwritten(self, inputs: Arrays) -> tuple[str, tuple[int, int]] | None:
        """An element is unwritten if it has kept its poison in two runs with different poisons."""
        first, second = (self._fresh_operands(inputs, poison, keeps_poison=True) for poison in POISONS)
        for operands in (first, second):
            self._launch(operands)
        for number, (one, other) in enumerate(zip(first.results(), second.results())):
            if not any(one is poisoned for poisoned in first.poisoned) or one.array.size != other.array.size:
                continue
            if len(unwritten := np.flatnonzero(one.holds(POISONS[0]) & other.holds(POISONS[1]))):
                count = f"{len(unwritten)} of {one.array.size} elements are unwritten"
                return f"nothing wrote {one.element(int(unwritten[0]))}; {count}", (number, int(unwritten[0]))
        return None

    def _ignores_an_output(self, inputs: Arrays) -> bool:
        if len(self._op.outputs) < 2 or all(one is not None for one in inputs):
            return False
        self._launch(operands := self._fresh_operands(inputs, keeps_poison=True))
        return any(one.array.size and one.holds(POISONS[0]).all() for one in operands.poisoned)

    def _add_trace(self, outcome: Outcome, inputs: Arrays, wrong: tuple[int, Any] | None, is_infinite: bool) -> None:
        """`wrong` is the number of a result, and a position in it."""
        operands = self._fresh_operands(inputs)
        accesses = [traces.Access(*one) for one in self.native.trace(operands.views(), self.attributes)]
        firsts = [own[0] for own in operands.inputs if own]
        outcome.scalars = [
            one.label for one in firsts if traces.is_read_as_scalar(one.address, one.array.nbytes, accesses)
        ]
        if wrong is None:
            return
        # The kernel sees a copy of these, at other addresses.
        result = operands.results()[wrong[0]]
        if result.type in PACKED or is_fractal_nz(self._entry["formats"][result.parameter]):
            return

        def address_in(operands: Operands) -> int:
            result = operands.results()[wrong[0]]
            return int(result.address + wrong[1] * result.array.itemsize)

        outcome.message += "\n" + traces.who_wrote(address_in(operands), accesses)
        if is_infinite:
            operands = self._fresh_operands(inputs)
            if maker := self.native.find_non_finite(operands.views(), self.attributes, address_in(operands)):
                outcome.message += f"\nthe first value that was not finite came from {maker}"
