"""The steps before and after asc.sort."""

from asc.language.forms import Form, V, function

concat = function(
    "adv.concat",
    "Prepares scores for asc.sort. On the chips here, that makes dst another view of src.",
    Form("dst: Local[T], src: Local[T], tmp: Local[T], repeat_time: int32", "Concat", V),
    tmp="Scratch memory.",
    repeat_time="How many groups of 16.",
)
extract = function(
    "adv.extract",
    "Splits a sorted list into its scores and its indices.",
    Form("dst_value: Local[T], dst_index: Local[uint32], src: Local[T], repeat_time: int32", "Extract", V),
    dst_value="Gets the scores.",
    dst_index="Gets the indices.",
    repeat_time="How many groups of 32.",
)
