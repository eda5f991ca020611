"""Sorting, from the largest score down. A sorted list has 8 bytes for each element: its score and its index."""

from __future__ import annotations

from asc.language.core.value import Value
from asc.language.forms import Call, Form, S, V, construct, constructor, function

_SCORES = "The scores are float16 or float32."
_GROUPS = "How many groups of 32."


def _construct_lists(call: Call) -> None:
    for name in ("src3", "src4"):
        call.arguments[name] = call["src1"] if call[name] is None else call[name]
    construct(call)


class MrgSortSrcList(Value):
    hint = "lists"
    __init__ = constructor(
        "MrgSortSrcList",
        "The sorted lists that mrg_sort merges.",
        Form(
            "dtype: Type[T], src1: Local[T], src2: Local[T], src3: Local[T] | None = None, "
            "src4: Local[T] | None = None",
            "MrgSortSrcList<{T}>",
            emit=_construct_lists,
        ),
        **{f"src{number}": f"List {number}." for number in range(1, 5)},
    )


sort32 = function(
    "sort32",
    "Sorts each group of 32 scores, with their indices.",
    Form("dst: Local[T], src0: Local[T], src1: Local[uint32], repeat_time: int32", "Sort32", V),
    limits=_SCORES,
    src0="The scores.",
    src1="The indices.",
    repeat_time=_GROUPS,
)
sort = function(
    "sort",
    "Sorts scores with their indices.",
    Form(
        "dst: Local[T], concat: Local[T], index: Local[uint32], tmp: Local[T], repeat_time: int32, "
        "is_full_sort: Const[bool] = False",
        "Sort<{T}, {is_full_sort}>",
        V,
    ),
    limits=_SCORES,
    concat="The scores, as asc.adv.concat gives them.",
    index="The indices.",
    tmp="Scratch memory as large as dst.",
    repeat_time=_GROUPS,
    is_full_sort="Sort all of them as one list, and not each group for itself.",
)
mrg_sort = function(
    "mrg_sort",
    "Merges up to four sorted lists.",
    Form("dst: Local[T], sort_list: MrgSortSrcList[T], params: MrgSort4Info", "MrgSort", V),
    Form(
        "dst: Local[T], sort_list: MrgSortSrcList[T], element_count_list: List[uint16, 4], "
        "sorted_num: List[uint32, 4], valid_bit: uint16, repeat_time: int32, "
        "is_exhausted_suspension: Const[bool] = False",
        "MrgSort<{T}, {is_exhausted_suspension}>",
        V,
    ),
    limits=_SCORES,
    sort_list="The lists.",
    params="Their lengths, and the options.",
    element_count_list="The length of each list.",
    sorted_num="Left as it is. get_mrg_sort_result has these counts.",
    valid_bit="A bit for each list that takes part: 3, 7 or 15.",
    repeat_time="How many groups of lists.",
    is_exhausted_suspension="Stop when one list runs out.",
)
get_mrg_sort_result = function(
    "get_mrg_sort_result",
    "How many elements the last mrg_sort took from each list before one ran out.",
    Form("-> uint16, uint16, uint16, uint16", "GetMrgSortResult({0}, {1}, {2}, {3})", S),
)
get_sort_len = function(
    "get_sort_len",
    "The length of a tensor that holds a sorted list.",
    Form("elem_count: uint32, dtype: Type[T] = float32 -> int32", "GetSortLen<{T}>"),
    elem_count="How many scores.",
)
get_sort_offset = function(
    "get_sort_offset",
    "Where a score is in a tensor that holds a sorted list.",
    Form("elem_offset: uint32, dtype: Type[T] = float32 -> int32", "GetSortOffset<{T}>"),
    elem_offset="How many scores come before it.",
)
