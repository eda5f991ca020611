"""Runs a project's aclnn functions: from its example programs, and on the cases that it has for ATK."""

from __future__ import annotations

import ctypes
import functools
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from asctwin import _native, toolkit_home
from asctwin._aclnn import TYPES, Acl, AclError, Bools, Ints
from asctwin._errors import Error, parse_findings
from asctwin.sweep.examples import atk
from asctwin.sweep.references import executors
from asctwin.sweep.references.names import ReferenceFailed
from asctwin.sweep.references.reference import Reference
from asctwin.sweep.results.outcomes import Outcome, Verdict
from asctwin.sweep.worker import comparison, values
from asctwin.sweep.worker.judge import Judge
from asctwin.sweep.worker.operands import Tensor

_C_TYPES = {"float": ctypes.c_float, "double": ctypes.c_double}


def _checked(body: Any, check: str) -> Outcome:
    _, report, texts = _native.checked(body, check)
    findings = parse_findings(report, texts)
    has_failed = check == "error" and any(one.severity == "error" for one in findings)
    verdict = Verdict.FINDING if has_failed else Verdict.PASSED
    return Outcome(verdict, "\n".join(map(str, findings)) * has_failed, findings, report)


def run_example(library: Path, check: str) -> Outcome:
    """It is refused if its `main` returns a failure that the checker does not explain."""
    main, statuses = ctypes.CDLL(str(library)).main, []
    outcome = _checked(lambda: statuses.append(main(1, (ctypes.c_char_p * 2)(b"example", None))), check)
    if statuses[0] and not outcome.verdict.is_failure:
        return Outcome(Verdict.REFUSED, f"it has returned {statuses[0]}")
    return outcome


def run_atk_case(library: Path, project: Path, path: Path, case: atk.AtkCase, seed: int, check: str) -> Outcome:
    """The executor's results give the shapes of the outputs, which the case leaves out."""
    parameters, reference = _parameter_types(project, case.function), _reference_for(path, case)

    def draw_inputs(number: int) -> list[Any]:
        return [_made(one, one.value, seed + number) if one.is_tensor else None for one in case.arguments]

    def expect(inputs: list[Any]) -> list[Any]:
        given = {one.name: value if one.is_tensor else one.value for one, value in zip(case.arguments, inputs)}
        return reference.expected([], {"arguments": given}, {})

    inputs = draw_inputs(0)
    try:
        expected = expect(inputs)
    except ReferenceFailed as failure:
        return Outcome(Verdict.SKIPPED, str(failure))
    is_one_list = parameters[len(inputs) :] == ["aclTensorList"]
    has_all = is_one_list or parameters[len(inputs) :] == ["aclTensor"] * len(expected)
    if not has_all or not all(one is not None and one.dtype.name in TYPES for one in expected):
        return Outcome(Verdict.SKIPPED, f"its arguments and results are not those of {case.function}")

    acl = Acl(toolkit_home())
    acl.functions = ctypes.CDLL(str(library))
    results = [
        Tensor(f"result {at}", one.dtype.name, np.zeros_like(one, order="C"), None)
        for at, one in enumerate(expected, 1)
    ]
    refusals = []

    def call() -> None:
        try:
            with ExitStack() as stack:
                outputs = [stack.enter_context(acl.tensor(one.array)) for one in results]
                arguments = _arguments(acl, stack, case, inputs, parameters)
                acl.call(case.function, *arguments, *([outputs] if is_one_list else outputs))
                for result, output in zip(results, outputs):
                    acl.copy(result.array.ctypes.data, output.address, result.array.nbytes)
        except (AclError, TypeError, KeyError, AttributeError, ctypes.ArgumentError) as error:
            refusals.append(str(error))

    outcome = _checked(call, check)
    if outcome.verdict.is_failure or refusals:
        return outcome if outcome.verdict.is_failure else Outcome(Verdict.REFUSED, refusals[0])
    tolerances = {one.label: comparison.usual_tolerance(one.type, True) for one in results}
    judgement = Judge(inputs, draw_inputs, expect).judge(results, expected, tolerances)
    if judgement.complaint:
        is_fair = judgement.comparison is not None and not judgement.comparison.is_outside_domain
        return Outcome(Verdict.WRONG if is_fair else Verdict.SKIPPED, judgement.complaint)
    return outcome


def _reference_for(path: Path, case: atk.AtkCase) -> Reference:
    executor = atk.executor_beside(path)
    if executor is None:
        raise Error(f"{path} has no executor beside it")
    execute = _executor_in(executor, case.executor)
    return Reference(executor, lambda *, arguments: execute(arguments), [])


_executor_in = functools.cache(executors.executor_in)


def _parameter_types(project: Path, function: str) -> list[str]:
    """As the layer's header declares them, without the workspace's size and the executor."""
    for header in sorted(project.glob("**/op_api/**/*.h")):
        text = re.sub(r"/\*.*?\*/|//[^\n]*", "", header.read_text(errors="replace"), flags=re.DOTALL)
        if found := re.search(rf"\b{re.escape(function)}GetWorkspaceSize\s*\(([^)]*)\)", text):
            return [re.findall(r"\w+", one.replace("const ", ""))[0] for one in found[1].split(",")[:-2]]
    raise Error(f"op_api/ does not declare {function}")


def _made(argument: atk.Argument, tensor: Any, seed: int) -> Any:
    if isinstance(tensor, list):
        return [_made(argument, one, seed + at) for at, one in enumerate(tensor)]
    if argument.type not in TYPES:
        raise Error(f"{argument.name} has the type {argument.type}")
    bounds = values.default_range(argument.type, False, [])
    return tensor and values.make(tensor, argument.type, bounds, seed, argument.name)


def _arguments(acl: Acl, stack: ExitStack, case: atk.AtkCase, inputs: list[Any], types: list[str]) -> Iterator[Any]:
    """A TypeError where the case's value does not suit the parameter."""
    for argument, array, c_type in zip(case.arguments, inputs, types):
        value = argument.value
        if argument.is_tensor != c_type.startswith("aclTensor") or isinstance(value, list) != c_type.endswith(
            ("List", "Array")
        ):
            raise TypeError(f"{argument.name} is no {c_type}")
        if argument.is_tensor:
            placed = [
                stack.enter_context(acl.tensor(one))
                for one in (array if isinstance(array, list) else [array])
                if one is not None
            ]
            yield placed if isinstance(array, list) else next(iter(placed), None)
        elif c_type == "aclScalar":
            yield np.asarray(value, np.float64 if isinstance(value, float) else np.int64)[()]
        elif c_type in ("aclIntArray", "aclBoolArray"):
            yield (Ints if c_type == "aclIntArray" else Bools)(value)
        elif c_type in _C_TYPES:
            yield _C_TYPES[c_type](value)
        elif isinstance(value, str if c_type == "char" else int) and not c_type.endswith(("List", "Array")):
            yield value
        else:
            raise TypeError(f"{argument.name} is no {c_type}")
