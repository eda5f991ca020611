"""What a kernel can use. `asc` has all of these names too."""

from asc.language import adv, exports, missing

_names = {
    **exports.gather(
        "asc.language.core",
        constexpr="ConstExpr",
        dtype="DataType bfloat16 double float16 float32 float64 float_ half int8 int16 int32 int64 int_ uint8 uint16 "
        "uint32 uint64 void",
        ops="DEFAULT_C0_SIZE ONE_BLK_SIZE TOTAL_L0C_SIZE TOTAL_L1_SIZE",
        scalar="GlobalAddress Scalar",
        struct="Field StructField",
    ),
    **exports.gather("asc.language.basic"),
    **exports.gather("asc.language.fwk"),
}
globals().update(_names)
__all__ = ["adv", *sorted(_names)]
__getattr__ = missing.explainer("asc")
