"""Makes the docstrings of the API's table."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asc.language.forms import Form

_WIDTH = 100
_BLOCK_STRIDE = "Blocks of 32 bytes from one block of {} to the next, within a repeat."
_REPEAT_STRIDE = "Blocks of 32 bytes from one repeat of {} to the next."

GLOSSARY = {
    "dst": "Where the result goes.",
    "src": "The source.",
    "src0": "The first source.",
    "src1": "The second source.",
    "scalar": "A number, which is converted to the type of the source's elements.",
    "count": "How many elements to work on.",
    "mask": "The lanes of each repeat that take part: how many leading ones, or one or two words with a bit for each.",
    "repeat_times": "How many repeats, each of up to 256 bytes.",
    "repeat_time": "How many repeats, each of up to 256 bytes.",
    "repeat": "How many repeats, each of up to 256 bytes.",
    "repeat_params": "The strides of the operands.",
    "is_set_mask": "If False, the mask is that of the last set_vector_mask.",
    **{f"{name}_blk_stride": _BLOCK_STRIDE.format(name) for name in ("dst", "src", "src0", "src1")},
    **{f"{name}_rep_stride": _REPEAT_STRIDE.format(name) for name in ("dst", "src", "src0", "src1")},
    "dtype": "The type of the elements.",
    "pos": "The memory that it is in.",
    "tensor": "A tensor.",
    "offset": "In elements, from the start.",
    "index": "The element's number.",
    "value": "The new value, which is converted to the elements' type.",
    "event": "The pipe that sets the flag, and the one that waits for it.",
    "event_id": "The flag's number.",
    "round_mode": "How to round.",
    "cmp_mode": "The comparison.",
    "shape_info": "The shape and the layout.",
    "shared_tmp_buffer": "Scratch memory, whose contents are lost.",
    "temp_buffer": "Scratch memory, whose contents are lost. Without it, UB that no buffer has claimed is used.",
    "is_reuse_source": "The source may be overwritten.",
    "reuse_source": "The source may be overwritten.",
    "gm_workspace": "Zeroed memory that all cores share.",
    "ub_workspace": "Scratch memory of this core's.",
    "is_aiv_only": "Only vector cores take part.",
    "value_in": "The operand.",
    "len": "Its size in bytes.",
}
_ALIGNED = "A tensor in the UB must start at a multiple of 32 bytes."


def _wrapped(text: str, indent: int, hanging: int = 4) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=" " * indent, subsequent_indent=" " * (indent + hanging))


def documented(
    call: Any, name: str, purpose: str, forms: Sequence[Form], limits: str, meanings: Mapping[str, str]
) -> Any:
    short = name.rpartition(".")[2]
    names = dict.fromkeys(one.name for form in forms for one in form.parameters)
    counterparts = dict.fromkeys(form.counterpart for form in forms)
    if any(form.pipe is not None and form.pipe.value in ("V", "MTE2", "MTE3") for form in forms):
        limits = f"{limits} {_ALIGNED}".strip()
    parameters = [_wrapped(f"{one}: {meanings.get(one) or GLOSSARY[one]}", 4) for one in names] or ["    None."]
    sections = [
        _wrapped(purpose, 0, 0),
        "\n".join(_wrapped(form.text(short), 4) for form in forms),
        f"Ascend C: {', '.join(counterparts)}",
        "\n".join(["Parameters:", *parameters]),
        "Limits:\n" + _wrapped(limits or "It can only be called in a kernel.", 4, 0),
    ]
    call.__name__, call.__qualname__, call.__module__ = short, name, "asc"
    call.__doc__ = "\n\n".join(sections)
    call.__annotations__ = {}
    call.forms = forms
    if len(forms) == 1:
        call.__signature__ = _signature(forms[0], call.__code__.co_argcount == 1)
    return call


def _signature(form: Form, is_method: bool) -> inspect.Signature:
    make = inspect.Parameter
    parameters = [
        make(one.name, make.VAR_POSITIONAL if one.is_variadic else make.POSITIONAL_OR_KEYWORD, default=one.default)
        for one in form.parameters
    ]
    return inspect.Signature([make("self", make.POSITIONAL_ONLY)] * is_method + parameters)
