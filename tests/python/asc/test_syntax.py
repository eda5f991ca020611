"""Each construct that kernels have, run."""

import contextlib
from typing import NamedTuple

import asc
import ml_dtypes
import numpy as np
import pytest
from kernel_parts import report, reported, view


@asc.jit
def assignments(out, a, b):
    a, b = b, a
    same = also = a + 1
    also += 1
    kept = [a, (b, 7)]
    a *= 100
    annotated: int = 3
    kept[0] += annotated
    first, (second, seven) = kept
    table = asc.array(asc.int16, 4, fill_value=5)
    table[b] = 40
    table[b] += 2
    listed = asc.array(asc.int32, [a, 2])
    report(out, [a, b, same, also, first, second, seven, table[1], table[0], listed[0], len(kept[1:]), *kept[1]])


def test_assignments():
    assert reported(assignments, 13, 1, 2) == [200, 1, 3, 4, 5, 1, 7, 42, 5, 200, 1, 1, 7]


def branches(x):
    if x < 0:
        sign, size = -1, -x
    elif x == 0:
        sign, size = 0, 0
    else:
        sign = 1
        size = x
    steps = 0
    if x > 1 and not x > 5:
        steps += 1
    if (x < -1 or x > 5) or x == 0:
        steps += 10
    low, high = (x, 4) if x < 4 else (4, x)
    return [sign, size, steps, low, high, 1 if x else 2]


def loops(x):
    total = 0
    for i in range(x):
        for j in range(i, -1, -2):
            total += j
    stepped = 0
    for i in range(-8, 9, x | 1):
        stepped += i
        i = 100
    bound, turns = x, 0
    for _ in range(bound):
        bound -= 1
        turns += 1
    previous, current = 0, 1
    while current < x * x:
        previous, current = current, previous + current
    latest = -1
    for i in range(x):
        if i % 3 == 1:
            latest = 5
    return [total, stepped, turns, previous, current, latest]


@pytest.mark.parametrize("function", [branches, loops])
def test_control_flow_is_pythons(function):
    on_device = asc.jit(function)

    @asc.jit
    def kernel(out, x):
        report(out, on_device(x))

    for x in range(-3, 9):
        assert reported(kernel, 6, x) == function(x)


@asc.jit
def arithmetic(out, a, b, byte, wide, real):
    whole = [a / b, a // b, a % b, a.ceildiv(b), (-a).ceildiv(b), -7 // 2, byte + 100, a + wide, wide + a, a >> 1]
    report(
        out, [*whole, (a < b) + (a < 0), real.cast(asc.int32), real // 2, real % 2, asc.number(300, asc.int16) * 300]
    )


def test_arithmetic_is_that_of_c_in_the_first_operands_type():
    results = reported(arithmetic, 15, -7, 2, np.uint8(200), np.int64(2**32 + 1), -3.5, dtype=np.float64)
    assert results == [-3, -3, -1, -3, 4, -4, 44, -6, 2**32 - 6, -4, 2, -3, -2, 0.5, 90000 - 65536]


def test_a_number_that_a_loop_changes_takes_the_wider_type():
    @asc.jit
    def kernel(out, n, real, wide):
        total, large, halves, relayed = 0, 0, 0, 0
        for _ in range(n):
            relayed = total
            total += real
            for _ in range(2):
                large = large + wide
            halves += 0.5
        report(out, [total, large, halves, relayed, 1 if n > 5 else 2.5])

    assert reported(kernel, 5, 3, 0.25, np.int64(2**40), dtype=np.float64) == [0.75, 6 * 2**40, 1.5, 0.5, 2.5]


def test_a_constant_that_loses_its_value_is_warned_of():
    @asc.jit
    def kernel(out, n):
        report(out, [n * 2.5, n & 0xFFFFFFFF])

    with pytest.warns(SyntaxWarning, match="2.5 becomes 2 here, since it is taken as int32") as warnings:
        assert reported(kernel, 2, 4) == [8, 4]
    assert [one.filename for one in warnings] == [__file__]


class Shape(NamedTuple):
    rows: int
    columns: int


@asc.jit
def power(x, exponent: asc.ConstExpr[int] = 2):
    if exponent == 0:
        return 1
    return x * power(x, exponent - 1)


@asc.jit
def split(value, unit=10):
    return value // unit, value % unit


def doubled(value):
    return value + value


@contextlib.contextmanager
def counted(table):
    table[0] += 1
    yield 5
    table[0] *= 10


@asc.jit
def constants(out, x, shape: asc.ConstExpr[Shape], name: asc.ConstExpr, absent=None):
    assert shape.rows < shape.columns, "is folded"
    asc.static_assert(absent is None and isinstance(shape, tuple))
    squares = []
    for index in asc.static_range(1, shape.rows + 1):
        squares.append(index**2)
    if out.dtype.sizeof() != 8:
        this_is_never_looked_at()  # noqa: F821
    options = dict(unit=4)
    turns = asc.array(asc.int32, 1)
    with counted(turns) as five:
        turns[0] += five
    text = f"{name!r:>6}{~1}"
    report(out, [*squares, power(x, 3), power(x), *split(x), *split(x, **options), doubled(x), turns[0], len(text)])


def test_constants_fold_and_functions_specialise():
    assert reported(constants, 12, 13, Shape(3, 4), "ab") == [1, 4, 9, 2197, 169, 1, 3, 3, 1, 26, 60, 8]


@asc.jit
def point(tensor, address):
    tensor.set_global_buffer(address)
    return tensor


def test_tensors_are_shared_by_names_and_carried_through_control_flow():
    @asc.jit
    def kernel(out, data, n):
        late = asc.GlobalTensor()
        alias = late
        point(late, data + 1)
        front, back = view(data), view(data)[4:]
        for _ in range(n):
            front, back = back[1], front
        chosen = front if n > 2 else back
        address = data
        while address_of(address) < 3:
            address += 1
        report(out, [alias.get_value(0), front(0), back(0), chosen(1), address_of(address)])

    @asc.jit
    def address_of(address):
        return view(address).get_value(0)

    assert reported(kernel, 5, np.arange(16, dtype=np.int32), 3) == [1, 6, 1, 7, 3]


class Inner(asc.Struct, pack=2):
    flag = asc.Field(asc.int8, default=1)
    wide = asc.Field(asc.int64)


class Outer(asc.Struct):
    errno = asc.Field(asc.uint8, default=3)
    inner = asc.StructField(Inner)
    scale = asc.Field(asc.bfloat16, default=0.5)
    half = asc.Field(asc.float64)


HOST_INNER = Inner(wide=-5)


@asc.jit
def widen(inner):
    inner.wide *= 2


def test_structs():
    @asc.jit
    def kernel(out, given):
        given.errno += 1
        widen(given.inner)
        made = Outer(half=given.scale, inner=HOST_INNER)
        report(
            out, [given.errno, given.inner.flag, given.inner.wide, given.half, made.half, made.inner.wide, made.errno]
        )

    given = Outer(half=2.25)
    given.inner.wide = 2**40
    assert (len(given.pack()), len(given.inner.pack())) == (24, 10)
    assert reported(kernel, 7, given, dtype=np.float64) == [4, 1, 2**41, 2.25, 0.5, -5, 3]
    assert (given.errno, given.inner.wide) == (3, 2**40)


def test_names_and_texts_stay_the_users(capfd):
    @asc.jit
    def index(new, NULL):
        int32_t, 长度, __x, EOF = new + 1, NULL * 2, new - 1, new * new
        return int32_t + 长度 + __x + EOF

    @asc.jit
    def main(out, half, linux):
        asc.printf('"{0}"); ??/ \\ 中文 %d %s %.1f\n', index(half, linux), "*/{}", ml_dtypes.bfloat16(1.5))
        asc.inline("constexpr int kInlined = 6;", before_function=True)
        asc.inline("$0.SetValue(0, $1 * kInlined)  // a comment", (view(out), half + linux))

    assert reported(main, 1, 3, 4) == [42]
    assert capfd.readouterr().out == '"{0}"); ??/ \\ 中文 23 */{} 1.5\n'
