"""Objects that exist only at compile time, and stand in the C++ as template arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

from asc.ir import builder
from asc.ir.nodes import Literal
from asc.language.core.value import Value
from asc.language.forms import Call, Form


class Setting(Value):
    """A `constexpr` object."""

    text: str
    """The C++ that makes it."""

    def lowered(self) -> Literal:
        """A template argument must be a constant of the file's."""
        return Literal(
            builder.current().define(self.text, self.hint, lambda name: f"constexpr auto {name} = {self.text};")
        )


def arguments_of(call: Call) -> str:
    """Those of a form whose parameters are all constants."""
    return ", ".join(
        cast(Literal, one).text for parameter in call.form.parameters for one in call.lowered(parameter.name)
    )


def _construct(call: Call) -> None:
    call["self"].text = f"::{call.form.cpp}{{{arguments_of(call)}}}"


def constants(parameters: Sequence[str]) -> str:
    """A signature that takes at compile time what `name: type = default` says."""
    parts = (one.replace(":", "=").split("=") for one in parameters)
    return ", ".join(
        f"{name}: Const[{kind.strip()}]{''.join(f' ={one}' for one in default)}" for name, kind, *default in parts
    )


def setting_form(signature: str, cpp: str) -> Any:
    """The constructor of a Setting that is an aggregate in C++."""
    return Form(constants(signature.split(", ")), cpp, emit=_construct)
