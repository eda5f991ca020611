"""Loading an operator, and calling it."""

from __future__ import annotations

import functools
import math
import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Union

from asctwin import _native
from asctwin._arrays import Arrays
from asctwin._errors import announce
from asctwin._signature import Attribute, Parameter

if TYPE_CHECKING:
    from asctwin._native import View

Check = Literal["off", "warn", "error"]
PathLike = Union[str, "os.PathLike[str]"]


def load(
    source: PathLike,
    *,
    name: str | None = None,
    soc: str | None = None,
    check: Check = "error",
    includes: Sequence[PathLike] = (),
    debug: bool = False,
) -> Operator:
    """Loads an operator. Its host code is compiled now, and each variant of its kernel on first use.

    Args:
        source: A project's folder, a package, or the name of an operator in ASCEND_CUSTOM_OPP_PATH or the library.
        name: Which operator, if the folder has several.
        soc: The chip. The default is ASCTWIN_SOC, or else Ascend910B1, or the operator's first where it lacks that.
        check: What a finding does in calls that do not say.
        includes: More folders to look for headers in.
        debug: Whether to compile with -O0 -g.
    """
    if check not in ("off", "warn", "error"):
        raise ValueError(f"check must be 'off', 'warn' or 'error', but is {check!r}")
    if isinstance(includes, (str, os.PathLike)):
        includes = [includes]
    return Operator(_native.Operator(os.fspath(source), name or "", soc or "", list(includes), debug), check)


class Operator:
    """An Ascend C operator on one chip. `load` makes one, and printing it shows its signature."""

    def __init__(self, native: _native.Operator, check: Check) -> None:
        self._native = native
        self.name = native.name
        self.soc = native.soc
        self.check = check
        parameters = [Parameter(*fields) for fields in native.parameters()]
        self.inputs = [parameter for parameter in parameters if not parameter.is_output]
        self.outputs = parameters[len(self.inputs) :]
        self.attributes = [Attribute(*fields) for fields in native.attributes()]
        updated = {output.in_place_of for output in self.outputs}
        # For each parameter: what errors call it, whether it is written, and whether it may be given as numbers.
        self._roles = [
            (
                f"{'output' if each.is_output else 'input'} {each.name}",
                each.is_output or i in updated,
                each.takes_values,
            )
            for i, each in enumerate(parameters)
        ]

    def __repr__(self) -> str:
        arguments = ", ".join(map(str, [*self.inputs, *self.attributes]))
        return f"<{self.name}({arguments}) -> {', '.join(map(str, self.outputs))} on {self.soc}>"

    def __call__(self, /, *inputs: Any, **keywords: Any) -> Any:
        """Runs the operator, and returns its output, or a tuple if it has several.

        Inputs go by position or name, and attributes by name. These keywords are options, unless the operator has an
        input or attribute of the name:

            check: "error" raises CheckError for a finding of that severity, "warn" only warns, "off" does not check.
            out: The output, or a tuple with an output or None for each, in place of those that infershape would give.
            formats: The formats of tensors by their names, such as {"weight": "FRACTAL_NZ"}. The default is ND.
            output_count: The length of output lists. The default is that of the first input list.
        """
        tensors, attributes = self.bind(inputs, keywords)
        check, out, count = (
            keywords.pop("check", self.check),
            keywords.pop("out", None),
            keywords.pop("output_count", None),
        )
        native = self._in_formats(keywords.pop("formats")) if "formats" in keywords else self._native
        if keywords:
            raise TypeError(f"{self.name} has no input or attribute {next(iter(keywords))!r}; it is {self!r}")
        if check not in ("off", "warn", "error"):
            raise ValueError(f"check must be 'off', 'warn' or 'error', but is {check!r}")
        tensors += self._given_outputs(out)
        kind = self._kind_of(tensors)
        views: list[list[View]] = []
        for members, (label, is_written, takes_values) in zip(tensors, self._roles):
            own = []
            for member in members:
                own.append(kind.values(member, label) if takes_values else kind.view(member, label, is_written))
            views.append(own)

        counts = self.counts_to_infer(tensors, views, count)
        if any(counts):
            for index, inferred in enumerate(native.infer(views, attributes, counts)):
                for type_name, shape in inferred:
                    tensor, view = kind.allocate(type_name, shape)
                    tensors[index].append(tensor)
                    views[index].append(view)

        outcome = native.run(views, attributes, check)
        kind.finish()
        if outcome is not None:
            result, shapes, _ = outcome
            announce(*result)
            for index, shape in shapes.items():
                tensors[index] = [tensors[index][0].reshape(-1)[: math.prod(shape)].reshape(shape)]
        return self.results(tensors)

    def bind(self, inputs: Sequence[Any], keywords: dict[str, Any]) -> tuple[list[list[Any]], list[Any]]:
        """Gives the tensors of each input and the value of each attribute, and takes them out of `keywords`."""
        if len(inputs) > len(self.inputs):
            raise TypeError(f"{self.name} has {len(self.inputs)} inputs, but got {len(inputs)}; attributes go by name")
        tensors = []
        for index, parameter in enumerate(self.inputs):
            if index < len(inputs) and parameter.name in keywords:
                raise TypeError(f"{self.name} got its input {parameter.name} twice")
            value = inputs[index] if index < len(inputs) else keywords.pop(parameter.name, None)
            if value is None and not (parameter.is_optional or parameter.is_list):
                raise TypeError(f"{self.name} needs its input {parameter.name}; it is {self!r}")
            tensors.append(_members(parameter, value))
        attributes = []
        for attribute in self.attributes:
            value = keywords.pop(attribute.name, None)
            if value is None and attribute.is_required:
                raise TypeError(f"{self.name} needs its attribute {attribute}")
            attributes.append(None if value is None else attribute.convert(value))
        return tensors, attributes

    def counts_to_infer(self, tensors: list[list[Any]], views: list[list[View]], count: int | None) -> list[int]:
        """For each parameter, how many tensors are still to be made. An in-place output gets its input's."""
        counts = [0] * len(tensors)
        for index, output in enumerate(self.outputs, len(self.inputs)):
            if output.in_place_of is not None:
                tensors[index], views[index] = tensors[output.in_place_of], views[output.in_place_of]
            elif not tensors[index]:
                counts[index] = self._list_length(output, tensors, count) if output.is_list else 1
        return counts

    def results(self, tensors: list[list[Any]]) -> Any:
        if len(self.outputs) == 1 and not self.outputs[0].is_list and tensors[-1]:
            return tensors[-1][0]
        outputs = tensors[len(self.inputs) :]
        results = [own if output.is_list else own[0] if own else None for output, own in zip(self.outputs, outputs)]
        return results[0] if len(results) == 1 else tuple(results)

    def _in_formats(self, formats: Any) -> _native.Operator:
        names = [one.name for one in (*self.inputs, *self.outputs)]
        if not isinstance(formats, dict) or not all(key in names and type(one) is str for key, one in formats.items()):
            raise TypeError(f"formats must be a dict from names among {names} to formats' names, but is {formats!r}")
        return self._native.in_formats([formats.get(name, "ND") for name in names])

    def _list_length(self, output: Parameter, tensors: list[list[Any]], count: int | None) -> int:
        if count is None:
            count = next((len(own) for parameter, own in zip(self.inputs, tensors) if parameter.is_list), None)
        if not isinstance(count, int) or not 0 <= count <= 65536:
            raise TypeError(f"output {output.name} is a list, so output_count must be 0 to 65536, but is {count!r}")
        return count

    def _given_outputs(self, out: Any) -> list[list[Any]]:
        if out is None:
            return [[] for _ in self.outputs]
        given = out if len(self.outputs) > 1 else (out,)
        if not isinstance(given, (tuple, list)) or len(given) != len(self.outputs):
            raise TypeError(f"out must be a tuple with an output or None for each of {len(self.outputs)} outputs")
        for output, value in zip(self.outputs, given):
            if output.in_place_of is not None and value is not None:
                raise TypeError(f"{self.name} updates its input {output.name} in place, so out must not give it")
        return [_members(output, value) for output, value in zip(self.outputs, given)]

    def _kind_of(self, tensors: list[list[Any]]) -> Arrays:
        """The first tensor decides what the outputs are."""
        for members, (_, _, takes_values) in zip(tensors, self._roles):
            if members and not takes_values:
                torch = sys.modules.get("torch")
                if torch is not None and isinstance(members[0], torch.Tensor):
                    return _tensors_type()(members[0].device)
                break
        return Arrays()


def _members(parameter: Parameter, value: Any) -> list[Any]:
    if value is None:
        return []
    if parameter.is_list and not isinstance(value, (list, tuple)):
        raise TypeError(f"{parameter.name} must be a list, but is {type(value).__name__}")
    return list(value) if parameter.is_list else [value]


@functools.cache
def _tensors_type() -> Callable[[Any], Arrays]:
    from asctwin._tensors import Tensors

    return Tensors
