"""Floats to bytes."""

from __future__ import annotations

from asc.ir import builder
from asc.ir.nodes import Literal
from asc.language.core.value import Value
from asc.language.forms import Call, Form, V, constructor, function

_FIELDS = {
    "calc_count": "How many elements.",
    "offset_count": "How many offsets.",
    "scale_count": "How many scales.",
    "work_local_size": "The bytes of the scratch memory.",
}


def _construct_config(call: Call) -> None:
    call["self"].sizes = ", ".join(str(int(call[field])) for field in _FIELDS)


class QuantConfig(Value):
    sizes: str
    __init__ = constructor(
        "adv.QuantConfig",
        "The sizes of a quant, as constants.",
        Form(
            ", ".join(f"{field}: Const[uint32] = 0" for field in _FIELDS), "AscendQuantConfig", emit=_construct_config
        ),
        **_FIELDS,
    )

    def lowered(self) -> Literal:
        """A template argument must be a constant of the file's."""
        text = f"constexpr AscendC::AscendQuantConfig {{}}({self.sizes});"
        return Literal(builder.current().define(text, "quant_config", text.format))


def _emit_quant(call: Call) -> None:
    template = "[<{T}, {reuse_source}>]" if call["config"] is None else "<{T}, {reuse_source}, {config}>"
    call.emit("AscendQuant" + template + "({dst}, {src}, {temp_buffer}, {scale}, {offset}, {count})")


quant = function(
    "adv.quant",
    "dst = src * scale + offset, for each element, rounded and held to int8.",
    Form(
        "dst: Local[int8], src: Local[T], scale: float32, offset: float32, count: uint32 | None = None, "
        "temp_buffer: Local[uint8] | None = None, reuse_source: Const[bool] = False, config: QuantConfig | None = None",
        "AscendQuant",
        V,
        emit=_emit_quant,
    ),
    limits="The source is float16 or float32. The 910B computes in float16 either way.",
    scale="The factor.",
    offset="What is added after it.",
    count="How many elements. The default is all of the source's.",
    config="Constants that take the place of count.",
)
