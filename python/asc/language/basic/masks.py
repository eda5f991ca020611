"""The mask, comparisons, and choosing by bits."""

from asc.language.basic.arithmetic import BINARY_REPEATS, SET_MASK, UNARY_REPEATS, on_910b
from asc.language.forms import Form, S, V, function

_BITS = "Gets a bit for each element, the first in the lowest."
_WHOLE_REPEATS = "A count must fill whole repeats of 256 bytes."

set_mask_count = function("set_mask_count", "From now on, a mask is a count of elements.", Form("", "SetMaskCount"))
set_mask_norm = function("set_mask_norm", "From now on, a mask has a bit for each lane again.", Form("", "SetMaskNorm"))
reset_mask = function("reset_mask", "Turns all lanes on.", Form("", "ResetMask"))
set_vector_mask = function(
    "set_vector_mask",
    "Sets the mask for calls with is_set_mask=False.",
    Form("length: int32, dtype: Type[T], mode: MaskMode = MaskMode.NORMAL", "SetVectorMask<{T}, {mode}>"),
    Form(
        "mask_high: uint64, mask_low: uint64, dtype: Type[T], mode: MaskMode = MaskMode.NORMAL",
        "SetVectorMask<{T}, {mode}>",
    ),
    length="How many leading lanes, or in counter mode how many elements.",
    mask_high="Lanes 64 to 127.",
    mask_low="Lanes 0 to 63.",
    mode="The mode that the mask is meant for.",
)

_COMPARED = "src0: Local[T], src1: Local[T], cmp_mode: CMPMODE"
compare = function(
    "compare",
    "Compares two tensors. Without dst, the bits of one repeat go to the compare register.",
    Form(f"dst: Local[U], {_COMPARED}, count: uint32", "Compare", V),
    Form(f"dst: Local[U], {_COMPARED}, {BINARY_REPEATS}, {SET_MASK}", "Compare[<{T}, {U}, {is_set_mask}>]", V),
    Form(f"{_COMPARED}, mask: Mask, repeat_params: BinaryRepeatParams, {SET_MASK}", "Compare[<{T}, {is_set_mask}>]", V),
    limits=f"{on_910b('float16, float32, or for EQ int32')} {_WHOLE_REPEATS}",
    dst=_BITS,
)
_AGAINST_SCALAR = "dst: Local[U], src0: Local[T], src1_scalar: T, cmp_mode: CMPMODE"
compare_scalar = function(
    "compare_scalar",
    "Compares each element with a number.",
    Form(f"{_AGAINST_SCALAR}, count: uint32", "CompareScalar", V),
    Form(f"{_AGAINST_SCALAR}, {UNARY_REPEATS}, {SET_MASK}", "CompareScalar[<{T}, {U}, {is_set_mask}>]", V),
    limits=f"{on_910b('float16, float32, or for EQ int32')} {_WHOLE_REPEATS}",
    dst=_BITS,
    src1_scalar="The number.",
)
get_cmp_mask = function("get_cmp_mask", "Stores the compare register's 16 bytes.", Form("dst: Local", "GetCmpMask", V))
set_cmp_mask = function("set_cmp_mask", "Loads the compare register.", Form("src: Local", "SetCmpMask", V))

_CHOSEN = "dst: Local[T], sel_mask: Local[U], src0: Local[T]"
_STRIDES = "repeat_times: uint8, repeat_params: BinaryRepeatParams"
select = function(
    "select",
    "Takes each element from src0 where its bit is set, and otherwise from src1.",
    *(
        form
        for src1 in ("Local[T]", "T")
        for form in (
            Form(f"{_CHOSEN}, src1: {src1}, sel_mode: SelMode, count: uint32", "Select", V),
            Form(
                f"{_CHOSEN}, src1: {src1}, sel_mode: SelMode, {BINARY_REPEATS}, {SET_MASK}",
                "Select[<{T}, {U}, {is_set_mask}>]",
                V,
            ),
        )
    ),
    Form(f"{_CHOSEN}, {_STRIDES}", "Select", V),
    Form(f"dst: Local[T], src0: Local[T], src1: Local[T], {_STRIDES}, sel_mode: SelMode", "Select<{T}, {sel_mode}>", V),
    limits=f"{on_910b('float16 or float32')} The last two forms find what they lack in the compare register.",
    sel_mask="A bit for each element.",
    src1="A tensor or a number.",
    sel_mode="VSEL_CMPMASK_SPR uses the same bits in each repeat. The others go on through sel_mask.",
)

_PATTERN_OPTIONS = (
    "reduce_mode: bool, mask: uint32, params: GatherMaskParams, "
    "gather_mask_mode: Const[GatherMaskMode] = GatherMaskMode.DEFAULT -> uint64"
)
gather_mask = function(
    "gather_mask",
    "Packs together the elements whose bits are set, and returns how many they are.",
    *(
        Form(
            f"dst: Local[T], src0: Local[T], src1_pattern: {pattern}, {_PATTERN_OPTIONS}",
            "GatherMask({dst}, {src0}, {src1_pattern}, {reduce_mode}, {mask}, {params}, {0})",
            V,
        )
        for pattern in ("Local", "uint8")
    ),
    limits="The elements have 16 or 32 bits, and a pattern is unsigned and as wide.",
    src1_pattern="A bit for each element; or 1 and 2 for every second one, 3 to 6 for every fourth, and 7 for all.",
    reduce_mode="Each repeat has mask elements, and not 256 bytes.",
    mask="See reduce_mode.",
    params="The repeats and strides.",
    gather_mask_mode="Has one value.",
)
get_gather_mask_remain_count = function(
    "get_gather_mask_remain_count",
    "How many elements the last gather_mask kept.",
    Form("-> int64", "GetGatherMaskRemainCount", S),
)
