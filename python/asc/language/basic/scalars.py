"""The scalar unit's conversions and bit counts."""

from asc.language.forms import Form, function

_BIT = "value_in: uint64, count_value: Const[bool] -> int64"

scalar_cast = function(
    "scalar_cast",
    "Converts a float32, with a choice of rounding.",
    Form("value_in: float32, dtype: Type[T], round_mode: RoundMode -> T", "ScalarCast<float, {T}, {round_mode}>"),
    limits="The result is int32, or float16 with CAST_ODD.",
    dtype="The result's type.",
)
scalar_get_count_of_value = function(
    "scalar_get_count_of_value",
    "How many of 64 bits have a value.",
    Form(_BIT, "ScalarGetCountOfValue<{count_value}>"),
    count_value="0 or 1.",
)
scalar_get_sff_value = function(
    "scalar_get_sff_value",
    "The place of the lowest bit that has a value, or -1.",
    Form(_BIT, "ScalarGetSFFValue<{count_value}>"),
    count_value="0 or 1.",
)
scalar_count_leading_zero = function(
    "scalar_count_leading_zero",
    "How many of 64 bits are above the highest 1.",
    Form("value_in: uint64 -> int64", "ScalarCountLeadingZero"),
)
count_bits_cnt_same_as_sign_bit = function(
    "count_bits_cnt_same_as_sign_bit",
    "How many bits after the sign repeat it, or -1 if all do.",
    Form("value_in: int64 -> int64", "CountBitsCntSameAsSignBit"),
)
