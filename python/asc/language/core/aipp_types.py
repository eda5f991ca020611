"""The settings of image preprocessing."""

from __future__ import annotations

import dataclasses
import re
from typing import Any

from asc.ir import builder, spelling
from asc.ir.nodes import Operation
from asc.language.core import scalar
from asc.language.core.value import Value, describe
from asc.language.forms import Call, Form, construct, constructor


def _settings(name: str, purpose: str, **defaults: float) -> Any:
    fields = [(field, type(default), dataclasses.field(default=default)) for field, default in defaults.items()]
    manual = (
        f"{purpose}\n\nAscend C: {name}\n\nParameters:\n    {', '.join(defaults)}\n\nLimits:\n    Each is a number."
    )
    made = dataclasses.make_dataclass(
        name, fields, bases=(Value,), namespace={"__doc__": manual, "__module__": __name__}
    )
    Value.classes[name] = made
    return made


def _numbered(stem: str, count: int, default: float) -> dict[str, float]:
    return {f"{stem}{number}": default for number in range(count)}


AippPaddingParams = _settings(
    "AippPaddingParams", "What surrounds an image.", padding_mode=0, **_numbered("padding_value_ch", 4, 0)
)
AippSwapParams = _settings(
    "AippSwapParams", "Which channels change places.", is_swap_rb=False, is_swap_uv=False, is_swap_ax=False
)
AippSingleLineParams = _settings("AippSingleLineParams", "Whether only one row is read.", is_single_line_copy=False)
AippDataTypeConvParams = _settings(
    "AippDataTypeConvParams",
    "How each channel is shifted and scaled.",
    **_numbered("dtc_mean_ch", 3, 0),
    **_numbered("dtc_min_ch", 3, 0.0),
    **_numbered("dtc_var_ch", 3, 1.0),
    dtc_round_mode=0,
)
AippChannelPaddingParams = _settings(
    "AippChannelPaddingParams", "What fills the unused channels.", c_padding_mode=0, c_padding_value=0
)
AippColorSpaceConvParams = _settings(
    "AippColorSpaceConvParams",
    "The matrix that converts colours.",
    is_enable_csc=False,
    **{name: 0 for row in range(3) for name in _numbered(f"csc_matrix_r{row}_c", 3, 0)},
    **_numbered("csc_bias_in_", 3, 0),
    **_numbered("csc_bias_out_", 3, 0),
)

_PARTS = {
    "padding_params": AippPaddingParams,
    "swap_params": AippSwapParams,
    "single_line_params": AippSingleLineParams,
    "dtc_params": AippDataTypeConvParams,
    "c_padding_params": AippChannelPaddingParams,
    "csc_params": AippColorSpaceConvParams,
}


def _construct(call: Call) -> None:
    construct(call)
    for part in _PARTS:
        for name, value in vars(call[part]).items() if call[part] is not None else ():
            if not scalar.is_number(value):
                raise TypeError(f"{name} must be a number, but is {describe(value)}")
            member = re.sub("(?<=Swap)..", lambda letters: letters[0].upper(), spelling.camel_case(name))
            place = Operation(f"{{}}.{spelling.camel_case(part)}.{member}", (call["self"].expression,))
            builder.current().assign(place, scalar.converted(value, scalar.type_of(value)))


class AippParams(Value):
    hint = "aipp"
    __init__ = constructor(
        "AippParams",
        "All that set_aipp_functions takes.",
        Form(
            "dtype: Type[T], " + ", ".join(f"{part}: {kind.__name__} | None = None" for part, kind in _PARTS.items()),
            "AippParams<{T}>()",
            emit=_construct,
        ),
        **{part: kind.__doc__.partition("\n")[0] for part, kind in _PARTS.items()},
    )
