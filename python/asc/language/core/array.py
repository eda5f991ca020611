"""Small arrays of numbers, which each core has for itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from asc.ir import builder
from asc.ir.nodes import Effect, Expression, Literal, Operation, Variable
from asc.language.core import scalar
from asc.language.core.dtype import DataType
from asc.language.core.scalar import Number, Scalar
from asc.language.core.value import Value, blank, describe

MAX_LENGTH = 4096

_ARRAY = """\
template <class T, int64_t length>
struct {name} {{
  __aicore__ __forceinline__ T& operator[](int64_t index) {{
    ascendc_assert(index >= 0 && index < length, "the array has %ld elements, but the index is %ld", length, index);
    return values[index];
  }}
  T values[length];
}};"""


class Array(Value):
    """What `asc.array` makes."""

    hint = "array"
    dtype: DataType
    length: int

    @property
    def cpp_type(self) -> str:
        name = builder.current().define(Array, "Array", lambda name: _ARRAY.format(name=name))
        return f"{name}<{self.dtype.cpp}, {self.length}>"

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Scalar]:  # type: ignore[override]
        return (self[position] for position in range(self.length))

    def __getitem__(self, index: int | Scalar) -> Scalar:
        return scalar.scalar_type(self.dtype).let(self._element(index), Effect.READS)

    def __setitem__(self, index: int | Scalar, value: Number) -> None:
        builder.current().assign(self._element(index), _as_element(value, self.dtype))

    def _element(self, index: int | Scalar) -> Expression:
        position = scalar.index(index, "an array's index")
        if not isinstance(index, Scalar) and not 0 <= index < self.length:
            raise IndexError(f"the array has {self.length} elements, but the index is {index}")
        return Operation("{}[{}]", (self.expression, position))


def _as_element(value: object, dtype: DataType) -> Expression:
    if not scalar.is_number(value):
        raise TypeError(f"an array holds numbers, but this is {describe(value)}")
    return scalar.converted(value, dtype)


def array(dtype: DataType, values: int | Sequence[Number], /, fill_value: Number | None = None) -> Array:
    """Makes an array that can be read and written with an index that is only known at run time.

    Ascend C: a local array

    Parameters:
        dtype: The type of the elements.
        values: The elements, or how many there are.
        fill_value: With a count, what each element starts as. The default is 0.

    Limits:
        The length is a constant from 1 to 4096. An index out of range stops the kernel.
    """
    build = builder.current("asc.array")
    scalar.scalar_type(dtype)
    given: Any = values
    length = len(given) if isinstance(given, (list, tuple)) else given
    if not scalar.is_integer(length) or isinstance(length, Scalar) or not 1 <= length <= MAX_LENGTH:
        raise ValueError(f"an array's length must be a constant from 1 to {MAX_LENGTH}, but is {describe(length)}")
    if not isinstance(given, (list, tuple)):
        given = [] if fill_value is None else [fill_value] * length
    elements = tuple(_as_element(value, dtype) for value in given)
    made = blank(Array, dtype=dtype, length=int(length))
    pattern = "{}{{{{" + ", ".join(["{}"] * len(elements)) + "}}}}"
    # Taken as changed from the start, so that it stays one variable that a reference can bind to.
    variable = Variable(made.cpp_type, build.block, hint=made.hint, is_object=True, is_changed=True)
    return made.at(build.let(variable, Operation(pattern, (Literal(made.cpp_type), *elements))))
