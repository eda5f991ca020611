"""Floats to bytes."""

from __future__ import annotations

from asc.language.core.literals import Setting, setting_form
from asc.language.forms import Call, Form, V, constructor, function

_FIELDS = {
    "calc_count": "How many elements.",
    "offset_count": "How many offsets.",
    "scale_count": "How many scales.",
    "work_local_size": "The bytes of the scratch memory.",
}


class QuantConfig(Setting):
    hint = "quant_config"
    __init__ = constructor(
        "adv.QuantConfig",
        "The sizes of a quant, as constants.",
        setting_form(", ".join(f"{field}: uint32 = 0" for field in _FIELDS), "AscendC::AscendQuantConfig"),
        **_FIELDS,
    )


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
