"""Runs single cases of one operator. This lives in a process of its own."""

from __future__ import annotations

import functools
import math
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from asctwin import _native
from asctwin._arrays import DTYPES, HOST_VALUES, UNWRITTEN, WRITTEN, Arrays
from asctwin._errors import Error
from asctwin._operator import Operator
from asctwin.sweep.cases.model import Entry, Signature, members
from asctwin.sweep.examples.atk import AtkCase
from asctwin.sweep.options import Target
from asctwin.sweep.references import executors, golden, scripts
from asctwin.sweep.references.names import Kind, ReferenceFailed, ReferenceName
from asctwin.sweep.references.reference import Reference
from asctwin.sweep.results.outcomes import Blocks, Outcome, Plan, Verdict
from asctwin.sweep.worker import programs
from asctwin.sweep.worker.operands import ShapesRefused, output_shapes
from asctwin.sweep.worker.phases import Phase
from asctwin.sweep.worker.trial import Trial

_INFERSHAPE_ERROR, _TILING_ERROR, _KERNEL_ERROR = 561001, 561002, 561003
_VERDICTS = {"crash": Verdict.CRASHED, "bad tiling": Verdict.BAD_TILING}
# A line of Python in a reference takes about as long as this many blocks of a checked kernel.
_STEPS_OF_A_LINE = 20
# The checker describes each faulty access before it knows that it has seen the like.
_COST_OF_FINDINGS = 30


class Runner:
    def __init__(self, target: Target, announce: Callable[[Phase], object]) -> None:
        self._target, self._announce = target, announce
        options = target.options
        self._native = _native.Operator(target.source, target.name, options.soc, options.includes, options.debug)
        self._op = Operator(self._native, "error")
        self._reference: Reference | None = None
        self._configured = functools.cache(self._native.configured)
        self._variants: dict[str, _native.Variant] = {}

    def signature(self) -> Signature:
        op, native = self._op, self._native
        names = [one.name for one in (*op.inputs, *op.outputs)]
        known = [types for types in self._usual_formats if set(types) <= DTYPES.keys()]
        if not known:
            raise Error(f"{op.name} has no combination in types that NumPy can hold")
        others = {types: _why_unsweepable(types) for types in self._usual_formats if types not in known}
        _, cube_cores, _, _, ub = _native.describe_chip(op.soc)
        return Signature(
            *(op.name, op.soc, op.inputs, op.outputs, op.attributes),
            combinations=[dict(zip(names, types)) for types in known],
            cores=2 * cube_cores,
            ub=ub,
            unsweepable=[(dict(zip(names, types)), reason) for types, reason in others.items()],
            read_by_host=[name for name, is_read in zip(names, native.inputs_that_host_code_reads()) if is_read],
            architecture_folder=native.architecture_folder,
            is_instrumented=native.is_instrumented,
        )

    def blocks_of_loading(self) -> Blocks:
        """It must come before any case."""
        return _native.take_coverage()[0]

    def override_note(self) -> str:
        """Empty unless --soc stands in for chips that asctwin lacks."""
        return self._native.override_note()

    def build_layer(self) -> list[str]:
        """Gives the vendor's functions that op_api/ uses and asctwin lacks."""
        return self._native.build_layer()

    def use_reference(self, name: ReferenceName | None) -> None:
        self._reference = None
        if name is not None and name.kind is Kind.GOLDEN:
            self._reference = golden.load(name.path, self._signature)
        elif name is not None:
            self._reference = (scripts if name.kind is Kind.SCRIPT else executors).load(name, self._signature)

    def plan(self, entry: Entry) -> Plan:
        """Runs infershape and tiling alone. Only the inputs that those read are made."""
        self._announce(Phase.OPERATOR)
        _native.take_coverage()
        try:
            plan = self._plan(entry)
        except (ShapesRefused, Error) as error:
            stopped = _stopped_by(error)
            plan = Plan(stopped.verdict, stopped.message)
        plan.blocks = _native.take_coverage()[0]
        return plan

    def compile(self, entries: list[Entry]) -> None:
        """Compiles the kernel for all of these side by side, ahead of their launches."""
        names = {plan.variant for plan in map(self.plan, entries) if plan.variant}
        self._native.compile([self._variants[name] for name in names], self._target.options.check != "off")

    def compile_recent_ahead(self) -> None:
        """Starts on the variants that the last sweep needed, and returns at once."""
        self._native.compile_recent_ahead()

    def keys_beside(self, entry: Entry) -> list[int]:
        """The tiling keys for which the kernel has code, with this case's types."""
        variant = self._variants.get(self.plan(entry).variant)
        return self._native.keys_beside(variant) if variant else []

    def run(self, entry: Entry, peers: list[Entry], is_traced: bool = False) -> Outcome:
        """Without a reference, the results are held against those of the peers, which are tiled differently.

        A traced run also finds out who wrote a wrong element, and which inputs are read as scalars.
        """
        trial, reference = self._trial(entry), self._reference
        lines = reference.lines_run if reference else 0
        _native.take_coverage()
        try:
            outcome = trial.run(map(self._trial, peers), is_traced)
        except ReferenceFailed as failure:
            outcome = Outcome(Verdict.SKIPPED, str(failure))
        except (ShapesRefused, Error) as error:
            outcome = _stopped_by(error)
        outcome.guessed_outputs, outcome.notes = trial.guessed_outputs, _native.checker_notes()
        outcome.blocks, outcome.steps = trial.coverage or _native.take_coverage()
        outcome.steps *= _COST_OF_FINDINGS if outcome.verdict is Verdict.FINDING else 1
        outcome.steps += _STEPS_OF_A_LINE * (reference.lines_run - lines if reference else 0)
        return outcome

    def run_example(self, path: Path) -> Outcome:
        """The process is of no use afterwards, since a program resets the device as it ends."""
        library = self._native.aclnn_library(path)
        self._announce(Phase.OPERATOR)
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            return programs.run_example(library, self._target.options.check)

    def run_atk_case(self, path: Path, case: AtkCase) -> Outcome:
        options, project = self._target.options, Path(self._target.source)
        return programs.run_atk_case(self._aclnn_library, project, path, case, options.seed, options.check)

    @functools.cached_property
    def _aclnn_library(self) -> Path:
        return self._native.aclnn_library(None)

    @functools.cached_property
    def _signature(self) -> Signature:
        return self.signature()

    @functools.cached_property
    def _usual_formats(self) -> dict[tuple[str, ...], list[str]]:
        """By the types of a combination. They are ND, unless the OpDef has those types only in blocked formats."""
        usual: dict[tuple[str, ...], list[str]] = {}
        for types, formats, is_plain in self._native.combinations():
            if is_plain or tuple(types) not in usual:
                usual[tuple(types)] = ["ND"] * len(types) if is_plain else formats
        return usual

    def _trial(self, entry: Entry) -> Trial:
        names = [one.name for one in (*self._op.inputs, *self._op.outputs)]
        usual = self._usual_formats[tuple(entry["types"][name] for name in names)]
        entry = entry | {"formats": dict(zip(names, usual)) | entry.get("formats", {})}
        native = self._configured(entry.get("soc", self._op.soc), entry.get("cores", 0), entry.get("ub", 0))
        native = native.in_formats([entry["formats"][name] for name in names])
        return Trial(entry, self._op, self._signature, native, self._reference, self._target.options, self._announce)

    def _plan(self, entry: Entry) -> Plan:
        trial, types, arrays = self._trial(entry), entry["types"], Arrays()
        views: list[list[Any]] = []
        for one in self._op.inputs:
            tensors = list(members({one.name: entry["inputs"][one.name]}))
            if one.name in self._signature.read_by_host:
                contents = HOST_VALUES if one.takes_values else WRITTEN
                views.append([arrays.view_as(array, types[one.name], contents) for array in trial.arrays_of(one.name)])
            else:
                views.append([(0, types[one.name], tensor["shape"], (), WRITTEN) for tensor in tensors])
        shapes, unknown = output_shapes(self._op, entry, views, trial.native, trial.attributes)
        if any(unknown):
            return Plan(Verdict.PASSED)
        counts = [math.prod(shape) for own in shapes for shape in own]
        plan = Plan(Verdict.PASSED, output_counts=counts)
        # Such a call launches nothing, and only the checker has it tiled.
        if counts and not any(counts):
            return plan
        views += [
            [(0, types[one.name], shape, (), UNWRITTEN) for shape in own] for one, own in zip(self._op.outputs, shapes)
        ]
        variant = trial.native.tile(views, trial.attributes)
        plan.key, plan.variant = variant.key, variant.name
        self._variants[variant.name] = variant
        return plan


def _why_unsweepable(types: tuple[str, ...]) -> str:
    return f"NumPy cannot hold {' or '.join(sorted(set(types) - DTYPES.keys()))}"


def _stopped_by(error: Exception) -> Outcome:
    """Raises it again, unless infershape, tiling or the choice of a kernel has stopped the case."""
    cause = error.__cause__ if isinstance(error, ShapesRefused) else error
    assert isinstance(cause, Error)
    if cause is error and cause.code not in (_INFERSHAPE_ERROR, _TILING_ERROR, _KERNEL_ERROR):
        raise error
    usual = Verdict.UNBUILT if cause.code == _KERNEL_ERROR else Verdict.REFUSED
    return Outcome(_VERDICTS.get(cause._cause, usual), str(cause))
