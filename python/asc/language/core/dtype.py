"""The types of scalars and of tensors' elements."""

from __future__ import annotations

# The name in C++, and the letter of the struct module. bfloat16 has no letter of its own.
_TYPES = {
    "void": ("void", ""),
    "int1": ("bool", "?"),
    "int8": ("int8_t", "b"),
    "int16": ("int16_t", "h"),
    "int32": ("int32_t", "i"),
    "int64": ("int64_t", "q"),
    "uint8": ("uint8_t", "B"),
    "uint16": ("uint16_t", "H"),
    "uint32": ("uint32_t", "I"),
    "uint64": ("uint64_t", "Q"),
    "float16": ("half", "e"),
    "bfloat16": ("bfloat16_t", ""),
    "float32": ("float", "f"),
    "float64": ("double", "d"),
}


class DataType:
    """A type, such as `asc.float32`, which is also `DataType("float32")`."""

    def __init__(self, name: str) -> None:
        if name not in _TYPES:
            raise ValueError(f"a data type must be one of {', '.join(_TYPES)}, but is {name!r}")
        self.name = name
        self.cpp, self.letter = _TYPES[name]
        self.bitwidth = int("0" + name.lstrip("abcdefghijklmnopqrstuvwxyz"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DataType) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return self.name

    def is_int(self) -> bool:
        return "int" in self.name

    def is_float(self) -> bool:
        return "float" in self.name

    def is_numeric(self) -> bool:
        return not self.is_void()

    def is_signed(self) -> bool:
        return self.name.startswith("int")

    def is_unsigned(self) -> bool:
        return self.name.startswith("uint")

    def is_void(self) -> bool:
        return self.name == "void"

    def sizeof(self) -> int:
        """The bytes of one element."""
        if self.is_void():
            raise TypeError("void has no size")
        return (self.bitwidth + 7) // 8

    def limits(self) -> tuple[int, int]:
        """The lowest and the highest value of an integer type."""
        if self.is_unsigned() or self.bitwidth == 1:
            return 0, (1 << self.bitwidth) - 1
        return -(1 << self.bitwidth - 1), (1 << self.bitwidth - 1) - 1


void = DataType("void")
int1 = bit = DataType("int1")
int8 = bool_ = DataType("int8")
int16 = DataType("int16")
int32 = int_ = DataType("int32")
int64 = DataType("int64")
uint8 = DataType("uint8")
uint16 = DataType("uint16")
uint32 = DataType("uint32")
uint64 = DataType("uint64")
float16 = half = DataType("float16")
bfloat16 = DataType("bfloat16")
float32 = float_ = DataType("float32")
float64 = double = DataType("float64")

BY_NAME = {name: DataType(name) for name in _TYPES}


class KnownTypes:
    void, int1, bit, bool_ = void, int1, bit, bool_
    int8, int16, int32, int64, int_ = int8, int16, int32, int64, int_
    uint8, uint16, uint32, uint64 = uint8, uint16, uint32, uint64
    float16, bfloat16, float32, float64 = float16, bfloat16, float32, float64
    half, float_, double = half, float_, double
