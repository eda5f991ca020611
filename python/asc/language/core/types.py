"""The small structs that calls take their strides and shapes in."""

from __future__ import annotations

from typing import Any, ClassVar

from asc.ir import builder, spelling
from asc.ir.nodes import Effect, Expression, Operation
from asc.language import kinds
from asc.language.core import scalar
from asc.language.core.array import Array
from asc.language.core.dtype import uint32
from asc.language.core.value import Value, describe
from asc.language.forms import Call, Form, Parameter, construct, constructor, function, method


class Record(Value):
    """The numbers among its constructor's parameters are also its attributes."""

    hint = "params"
    is_aggregate: ClassVar[bool] = False

    def _field(self, name: str) -> tuple[Parameter, Expression]:
        for parameter in type(self).__init__.forms[0].parameters:  # type: ignore[attr-defined]
            if parameter.name == name and isinstance(parameter.kind, (kinds.Integer, kinds.Real, kinds.Flag)):
                return parameter, Operation(f"{{}}.{spelling.camel_case(name.removesuffix('_in'))}", (self.expression,))
        raise AttributeError(f"{type(self).__name__} has no attribute {name}")

    def __getattr__(self, name: str) -> Any:
        parameter, place = self._field(name)
        result = scalar.scalar_type(kinds.number_type(parameter.kind, self._types()))
        return result.let(Operation(f"static_cast<{result.cpp_type}>({{}})", (place,)), Effect.READS)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "expression":
            return super().__setattr__(name, value)
        parameter, place = self._field(name)
        try:
            parameter.kind.check(value, self._types())
        except kinds.Mismatch as mismatch:
            raise TypeError(f"{name} must be {mismatch}, but is {describe(value)}") from None
        builder.current().assign(place, parameter.kind.lower(value, self._types()))

    def _types(self) -> kinds.Types:
        return {"T": vars(self)["dtype"]} if "dtype" in vars(self) else {}


class UnaryRepeatParams(Record):
    __init__ = constructor(
        "UnaryRepeatParams",
        "The strides of an instruction with one source. The defaults leave no gaps.",
        "dst_blk_stride: uint16 = 1, src_blk_stride: uint16 = 1, dst_rep_stride: uint8 = 8, src_rep_stride: uint8 = 8",
    )


class BinaryRepeatParams(Record):
    __init__ = constructor(
        "BinaryRepeatParams",
        "The strides of an instruction with two sources. The defaults leave no gaps.",
        "dst_blk_stride: uint8 = 1, src0_blk_stride: uint8 = 1, src1_blk_stride: uint8 = 1, "
        "dst_rep_stride: uint8 = 8, src0_rep_stride: uint8 = 8, src1_rep_stride: uint8 = 8",
    )


class BrcbRepeatParams(Record):
    __init__ = constructor(
        "BrcbRepeatParams", "The strides of brcb.", "dst_blk_stride: uint16 = 1, dst_rep_stride: uint16 = 8"
    )


class GatherRepeatParams(Record):
    __init__ = constructor(
        "GatherRepeatParams", "The strides of gatherb.", "dst_blk_stride: uint8 = 1, dst_rep_stride: uint8 = 8"
    )


class CopyRepeatParams(Record):
    __init__ = constructor(
        "CopyRepeatParams",
        "The strides of copy, in blocks of 32 bytes.",
        "dst_stride: uint16 = 0, src_stride: uint16 = 0, dst_repeat_size: uint16 = 0, src_repeat_size: uint16 = 0",
        dst_stride="From one block of dst to the next.",
        src_stride="From one block of src to the next.",
        dst_repeat_size="From one repeat of dst to the next.",
        src_repeat_size="From one repeat of src to the next.",
    )


_BURSTS = {
    "block_count": "How many bursts.",
    "src_stride": "The gap between two bursts of the source.",
    "dst_stride": "The gap between two bursts of the destination.",
}


class DataCopyParams(Record):
    __init__ = constructor(
        "DataCopyParams",
        "Describes a copy as bursts with gaps between them.",
        "block_count: uint16 = 1, block_len: uint16 = 0, src_stride: uint16 = 0, dst_stride: uint16 = 0",
        limits="data_copy counts in blocks of 32 bytes. data_copy_pad counts in bytes, except for gaps in the UB.",
        block_len="The length of a burst.",
        **_BURSTS,
    )


class DataCopyExtParams(Record):
    __init__ = constructor(
        "DataCopyExtParams",
        "The bursts of data_copy_pad, with room for longer ones.",
        "block_count: uint16 = 1, block_len: uint32 = 0, src_stride: uint32 = 0, dst_stride: uint32 = 0, "
        "rsv: uint32 = 0",
        limits="Gaps are in bytes in global memory, and in blocks of 32 bytes in the UB.",
        block_len="The bytes of a burst.",
        rsv="Unused.",
        **_BURSTS,
    )


_PADDING = {
    "is_pad": "Whether the padding gets padding_value. Otherwise it is undefined.",
    "left_padding": "Elements before each burst.",
    "right_padding": "Elements after each burst.",
    "limits": "Each side may have 32 bytes at most.",
}


class DataCopyPadParams(Record):
    __init__ = constructor(
        "DataCopyPadParams",
        "How data_copy_pad pads, where its bursts are DataCopyParams.",
        "is_pad: bool = False, left_padding: uint8 = 0, right_padding: uint8 = 0, padding_value: uint64 = 0",
        padding_value="The bits of an element.",
        **_PADDING,
    )


class DataCopyPadExtParams(Record):
    __init__ = constructor(
        "DataCopyPadExtParams",
        "How data_copy_pad pads, where its bursts are DataCopyExtParams.",
        Form(
            "dtype: Type[T], is_pad: bool = False, left_padding: uint8 = 0, right_padding: uint8 = 0, "
            "padding_value: T = 0",
            "DataCopyPadExtParams<{T}>",
        ),
        padding_value="An element.",
        **_PADDING,
    )


class DataCopyEnhancedParams(Record):
    __init__ = constructor(
        "DataCopyEnhancedParams",
        "Options of a copy out of the cube unit. Copies between global memory and the UB ignore them.",
        "block_mode: BlockMode = BlockMode.BLOCK_MODE_NORMAL, deq_scale: DeqScale = DeqScale.DEQ_NONE, "
        "deq_value_in: uint64 = 0, sid_store_mode_in: uint8 = 0, is_relu_in: bool = False, "
        "pad_mode_in: pad_t = pad_t.PAD_NONE, pad_value_in: uint64 = 0",
        block_mode="The unit of its lengths.",
        deq_scale="How it scales.",
        deq_value_in="The scale.",
        sid_store_mode_in="Which half of a block it stores to.",
        is_relu_in="Whether negative values become 0.",
        pad_mode_in="How it pads.",
        pad_value_in="What it pads with.",
    )


_MATRICES = {
    "nd_num": "How many matrices.",
    "n_value": "The rows of each.",
    "d_value": "The columns of each.",
    "src_nd_matrix_stride": "From one matrix of the source to the next.",
}


class Nd2NzParams(Record):
    __init__ = constructor(
        "Nd2NzParams",
        "Describes a copy that cuts row-major matrices into columns of 32 bytes.",
        "nd_num: uint16, n_value: uint16, d_value: uint32, src_nd_matrix_stride: uint64, src_d_value: uint64, "
        "dst_nz_c0_stride: uint16, dst_nz_n_stride: uint16, dst_nz_matrix_stride: uint32",
        src_d_value="Elements from one row of the source to the next.",
        dst_nz_c0_stride="Blocks from one column of the destination to the next.",
        dst_nz_n_stride="Blocks from one row of the destination to the next.",
        dst_nz_matrix_stride="Elements from one matrix of the destination to the next.",
        **_MATRICES,
    )


class Nz2NdParamsFull(Record):
    __init__ = constructor(
        "Nz2NdParamsFull",
        "Describes a copy that puts such columns back into row-major matrices.",
        "nd_num: uint16, n_value: uint16, d_value: uint16, src_nd_matrix_stride: uint16, src_n_stride: uint16, "
        "dst_d_stride: uint16, dst_nd_matrix_stride: uint16",
        src_n_stride="Rows from one column of the source to the next.",
        dst_d_stride="Elements from one row of the destination to the next.",
        dst_nd_matrix_stride="Elements from one matrix of the destination to the next.",
        **_MATRICES,
    )


class SliceInfo(Record):
    is_aggregate = True
    __init__ = constructor(
        "SliceInfo",
        "One axis of a sliced copy.",
        "start_index: uint32 = 0, end_index: uint32 = 31, stride: uint32 = 0, burst_len: uint32 = 1, "
        "shape_value: uint32 = 0",
        start_index="The first element.",
        end_index="The last element.",
        stride="The gap between two pieces.",
        burst_len="The blocks of 32 bytes in a piece.",
        shape_value="The length of the axis.",
    )


class GatherMaskParams(Record):
    __init__ = constructor(
        "GatherMaskParams",
        "The repeats and strides of gather_mask, in blocks of 32 bytes.",
        "src0_block_stride: uint8 = 1, repeat_times: uint16 = 1, src0_repeat_stride: uint16 = 0, "
        "src1_repeat_stride: uint8 = 0",
        src0_block_stride="From one block of src0 to the next.",
        src0_repeat_stride="From one repeat of src0 to the next.",
        src1_repeat_stride="From one repeat of the pattern to the next.",
    )


class TransDataTo5HDParams(Record):
    __init__ = constructor(
        "TransDataTo5HDParams",
        "The repeats and strides of trans_data_to_5hd.",
        "dst_high_half: bool = False, src_high_half: bool = False, repeat_times: uint8 = 1, "
        "dst_rep_stride: uint16 = 0, src_rep_stride: uint16 = 0",
        dst_high_half="For bytes: write the upper half of each block.",
        src_high_half="For bytes: read the upper half of each block.",
        repeat_times="How many groups of 16 blocks.",
    )


class TransposeParamsExt(Record):
    __init__ = constructor(
        "TransposeParamsExt",
        "The shape of a tensor that transpose rearranges.",
        "n_size: uint16 = 0, c_size: uint16 = 0, h_size: uint16 = 0, w_size: uint16 = 0, "
        "transpose_type: TransposeType = TransposeType.TRANSPOSE_ND2ND_B16",
        n_size="The images.",
        c_size="Their channels.",
        h_size="Their height.",
        w_size="Their width.",
        transpose_type="The change of layout.",
    )


class MrgSort4Info(Record):
    __init__ = constructor(
        "MrgSort4Info",
        "Describes the lists that mrg_sort merges.",
        "element_lengths: List[uint16, 4], if_exhausted_suspension: bool = False, valid_bit: uint16 = 15, "
        "repeat_times: uint16 = 1",
        element_lengths="The length of each list.",
        if_exhausted_suspension="Stop when one list runs out.",
        valid_bit="A bit for each list that takes part: 3, 7 or 15.",
        repeat_times="How many groups of lists.",
    )


class VdeqInfo(Record):
    __init__ = constructor(
        "VdeqInfo",
        "A scale for each of the 16 lanes of cast_deq.",
        "scale: List[float32, 16], offset: List[int16, 16], sign_mode: List[bool, 16]",
        scale="The factors.",
        offset="What is added after them.",
        sign_mode="Whether the result is signed.",
    )


def _construct_shape(call: Call) -> None:
    for name in ("shape", "original_shape"):
        lengths = list(call[name] if call[name] is not None else call["shape"])
        if len(lengths) > 8:
            raise ValueError(f"{name} may have 8 axes, but has {len(lengths)}")
        axes = kinds.Several(kinds.Integer(uint32), len(lengths), len(lengths))
        call.extras[name] = [scalar.literal(len(lengths), uint32), axes.lower(lengths, {})]
    construct(call)


class ShapeInfo(Record):
    hint = "shape"
    __init__ = constructor(
        "ShapeInfo",
        "A shape that a tensor carries along, for the functions that need one.",
        "",
        *(
            Form(
                f"shape: {axes}, original_shape: {axes} | None = None, data_format: DataFormat = DataFormat.ND",
                "ShapeInfo({shape}, {original_shape}, {data_format})",
                emit=_construct_shape,
            )
            for axes in (Array.__name__, "List[uint32, 1, 8]")
        ),
        limits="Up to 8 axes.",
        shape="The length of each axis.",
        original_shape="The same before padding. The default is shape.",
        data_format="The layout.",
    )
    shape, original_shape = (
        method(
            f"ShapeInfo.{name}",
            f"The length of an axis{when}.",
            Form("dim: uint8 -> int32", f"{{self}}.{spelling.camel_case(name)}[({{dim}}) & 7]"),
            limits="The axis is 0 to 7.",
            dim="The axis.",
        )
        for name, when in (("shape", ""), ("original_shape", ", before padding"))
    )


get_shape_size = function(
    "get_shape_size", "The product of a shape's lengths.", Form("shape_info: ShapeInfo -> int32", "GetShapeSize")
)
