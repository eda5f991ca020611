"""Turns an operator's OpDef into a PyTorch operator."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable, Sequence
from typing import Any

import torch

from asctwin._arrays import WRITTEN
from asctwin._operator import Check, Operator, PathLike, load
from asctwin._signature import Attribute, Parameter
from asctwin._tensors import dtype_named, type_name


def register(source: Operator | PathLike, qualified_name: str | None = None, **options: Any) -> Any:
    """Registers an operator for cpu and npu tensors, and returns what `torch.library.custom_op` would.

    It takes its inputs and then its attributes. An input that the operator updates in place is cloned, and the clone is
    returned. The fake kernel runs infershape, so `torch.compile` specialises on sizes unless `register_fake` replaces
    it. `register_autograd` adds a backward.

    Args:
        source: A loaded operator, or what `asctwin.load` takes.
        qualified_name: Such as "mine::scale". The default is "asctwin::" and the operator's name in snake case.
        options: For `asctwin.load`.
    """
    if isinstance(source, Operator) and options:
        raise TypeError(f"the operator is loaded already, so it takes no {', '.join(options)}")
    op = source if isinstance(source, Operator) else load(source, **options)
    return define(op, qualified_name or f"asctwin::{snake_case(op.name)}", lambda: op, None)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def define(signature: Operator, qualified_name: str, runner: Callable[[], Operator], check: Check | None) -> Any:
    """`runner` gives the operator to run, which need not be loaded before the first call."""
    in_place = [output.in_place_of for output in signature.outputs if output.in_place_of is not None]
    has_count = _takes_output_count(signature)
    names = [attribute.name for attribute in signature.attributes] + ["output_count"] * has_count
    options = {"check": check} if check else {}
    count = len(signature.inputs)
    # A view of a larger tensor is not what the fake kernel has promised.
    gives_views = any(output.kernel_decides_shape for output in signature.outputs)

    def run(*arguments: Any) -> Any:
        inputs = list(arguments[:count])
        for index in in_place:
            inputs[index] = _cloned(inputs[index])
        results = runner()(*inputs, **dict(zip(names, arguments[count:]), **options))
        return _cloned(results) if gives_views else results

    def fake(*arguments: Any) -> Any:
        return _infer(runner(), arguments[:count], dict(zip(names, arguments[count:])))

    operator = torch.library.custom_op(qualified_name, run, mutates_args=(), schema=_schema(signature, has_count))
    operator.register_fake(fake)
    return operator


def _takes_output_count(op: Operator) -> bool:
    return any(output.is_list for output in op.outputs) and not any(each.is_list for each in op.inputs)


def _name(argument: Parameter | Attribute) -> str:
    name = re.sub(r"\W|^(?=\d)", "_", argument.name, flags=re.ASCII)
    return f"{name}_" if keyword.iskeyword(name) else name


def _schema(op: Operator, has_count: bool) -> str:
    """Attributes have no defaults here but None, which stands for the OpDef's."""
    declared = [f"Tensor{'[]' if each.is_list else '?' * each.is_optional} {_name(each)}" for each in op.inputs]
    declared += [f"{each.type}{'' if each.is_required else '?'} {_name(each)}" for each in op.attributes]
    declared += ["int output_count"] * has_count
    # Only those at the end can be left out.
    for index in reversed(range(len(declared))):
        if "?" not in declared[index]:
            break
        declared[index] += "=None"
    returns = ", ".join("Tensor[]" if output.is_list else "Tensor" for output in op.outputs)
    return f"({', '.join(declared)}) -> {returns if len(op.outputs) == 1 else f'({returns})'}"


def _cloned(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return type(value)(map(_cloned, value))
    return value if value is None else value.clone(memory_format=torch.contiguous_format)


def _infer(op: Operator, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    tensors, attributes = op.bind(inputs, keywords)
    if any(members and parameter.takes_values for parameter, members in zip(op.inputs, tensors)):
        raise NotImplementedError(f"the shapes of {op.name} may depend on an input's values, so it needs register_fake")
    device = next((members[0].device for members in tensors if members), None)
    tensors += [[] for _ in op.outputs]
    views: list[list[Any]] = [
        [
            (0, type_name(tensor, "an input"), [int(length) for length in tensor.shape], (), WRITTEN)
            for tensor in members
        ]
        for members in tensors
    ]
    counts = op.counts_to_infer(tensors, views, keywords.get("output_count"))
    inferred = op._native.infer(views, attributes, counts)
    for index, output in enumerate(op.outputs, len(op.inputs)):
        tensors[index] = [tensor.new_empty(tensor.shape) for tensor in tensors[index]]
        for name, shape in inferred[index]:
            sizes = (
                [torch.library.get_ctx().new_dynamic_size() for _ in shape] if output.kernel_decides_shape else shape
            )
            tensors[index].append(torch.empty(sizes, dtype=dtype_named(name), device=device))
    return op.results(tensors)
