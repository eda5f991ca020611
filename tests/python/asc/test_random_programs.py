"""Random scalar programs give what Python gives when it runs the same text on numbers that behave as C's do."""

import math
import operator
import random
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

VARIABLES = {"a": "int32", "b": "int32", "c": "uint8", "d": "int16", "e": "int64", "u": "uint32", "v": "uint64"}
VARIABLES |= {"f": "float32"}
NAMES = ", ".join(VARIABLES)
PROGRAMS = 60


class C:
    def __init__(self, value, dtype):
        self.dtype = dtype
        if dtype == "float32":
            self.value = np.float32(np.array(value, np.uint64 if isinstance(value, int) and value >= 2**63 else None))
        else:
            limits = np.iinfo(dtype)
            self.value = (int(value) - limits.min) % 2**limits.bits + limits.min

    def cast(self, dtype):
        return C(self.value, dtype)

    def __neg__(self):
        return C(-self.value, self.dtype)

    def __bool__(self):
        return bool(self.value)

    def __index__(self):
        return self.value

    def operands(self, other):
        return self.value, C(getattr(other, "value", other), self.dtype).value


def truncated(a, b):
    return int(Fraction(a, b)) if isinstance(a, int) else a / b


ARITHMETIC = {name: getattr(operator, name) for name in "add sub mul lshift rshift xor".split()}
ARITHMETIC |= {"and": operator.and_, "or": operator.or_, "truediv": truncated, "floordiv": truncated}
ARITHMETIC |= {"mod": lambda a, b: a - truncated(a, b) * b, "ceildiv": lambda a, b: math.ceil(Fraction(a, b))}
for name, function in ARITHMETIC.items():
    setattr(C, f"__{name}__", lambda self, other, do=function: C(do(*self.operands(other)), self.dtype))
    setattr(C, f"__r{name}__", lambda self, other, do=function: C(do(*self.operands(other)[::-1]), self.dtype))
for name in "lt le gt ge eq ne".split():
    setattr(C, f"__{name}__", lambda self, other, name=name: getattr(operator, name)(*self.operands(other)))
C.ceildiv = C.__ceildiv__


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.loops = 0

    def integer(self, indices, depth):
        pick = self.random.choice
        if depth == 0:
            return pick([*"abcdeuv", *indices])
        left, right = self.integer(indices, depth - 1), self.integer(indices, self.random.randrange(depth))
        constant, symbol, division = self.random.randrange(1, 128), pick("+-*&|^"), pick(["/", "//", "%"])
        # A divisor is neither 0 nor -1, and the two sides of a choice have one type.
        divisor = pick([f"(({right} & 15) + 1)", f"(-2 - ({right} & 15).cast(asc.int32))", constant])
        return pick(
            [
                f"({left} {symbol} {right})",
                f"({left} {symbol} {right} {pick('+-*&|^')} {pick('abcd')})",
                f"({constant} {symbol} {left})",
                f"({left} {division} {divisor})",
                f"{left}.ceildiv({divisor})",
                f"({left} {pick(['<<', '>>'])} ({right} & 7))",
                f"(-{left})",
                f"({left}.cast(asc.int16) if {self.condition(indices, depth - 1)} else {right}.cast(asc.int16))",
            ]
        )

    def real(self, indices):
        operand = self.random.choice(["f", "0.1", "3", self.integer(indices, 1)])
        return f"((f {self.random.choice('+-*')} {operand}) / 1024)"

    def condition(self, indices, depth):
        left = self.real(indices) if self.random.random() < 0.2 else self.integer(indices, depth)
        one = f"{left} {self.random.choice(['<', '<=', '>', '>=', '==', '!='])} {self.integer(indices, 0)}"
        return self.random.choice([one, one, f"not {one}", f"({one} and a & 1)", f"({one} or not c & 3)"])

    def block(self, indices, depth):
        lines = [line for _ in range(self.random.randint(1, 3)) for line in self.statement(indices, depth)]
        return [f"    {line}" for line in lines]

    def statement(self, indices, depth):
        name = self.random.choice("abcdeuv")
        kind = self.random.randrange(9 if depth else 5)
        self.loops += 1
        index, small = f"i{self.loops}", f"({self.integer(indices, 1)} & 3).cast(asc.int32)"
        if kind < 2:
            return [f"{name} = {self.integer(indices, 2)}.cast(asc.{VARIABLES[name]})"]
        if kind == 2:
            return [f"{name} {self.random.choice('+-*^')}= {self.integer(indices, 2)}"]
        if kind == 3:
            return [f"a, b = b, a + {self.integer(indices, 1)}"]
        if kind == 4:
            return [f"f = {self.real(indices)}"]
        if kind < 7:
            otherwise = ["else:", *self.block(indices, depth - 1)] if kind == 6 else []
            return [f"if {self.condition(indices, 1)}:", *self.block(indices, depth - 1), *otherwise]
        body = self.block([*indices, index], depth - 1)
        if kind == 7:
            bounds = self.random.choice([small, f"-1, {small}, 2", f"{small}, -2, -1", f"0, 5, {small} + 1"])
            return [f"for {index} in range({bounds}):", *body]
        return [f"{index} = {small}", f"while {index} > 0:", *body, f"    {index} -= 1"]

    def program(self, name):
        return "\n".join([f"def {name}({NAMES}):", *self.block([], 3), *self.block([], 2), f"    return {NAMES}\n"])


@pytest.mark.parametrize("seed", [1, 2])
def test_random_programs(module_of, seed):
    programs = [Writer(f"{seed} {number}").program(f"program{number}") for number in range(PROGRAMS)]
    calls = "".join(
        f"    results = program{number}({NAMES})\n"
        f"    report(whole + {number * 7}, results[:7])\n"
        f"    report(real + {number}, results[7:])\n"
        for number in range(PROGRAMS)
    )
    source = "\n@asc.jit\n".join(
        ["import asc\nfrom kernel_parts import report", *programs, f"def kernel(whole, real, {NAMES}):\n{calls}"]
    )
    kernel = module_of(source).kernel
    reference = {
        "asc": SimpleNamespace(**{name: name for name in VARIABLES.values()}),
        "range": lambda *bounds: (C(index, "int32") for index in range(*bounds)),
    }
    exec("\n".join(programs), reference)

    generator = np.random.default_rng(seed)
    for size in (2, 5, 100, 2**15, 2**31, 2**62) * 3:
        inputs = [C(int(generator.integers(-size, size)), dtype) for dtype in VARIABLES.values()]
        whole, real = np.zeros((PROGRAMS, 7), np.int64), np.zeros(PROGRAMS, np.float32)
        kernel[1](whole, real, *(np.dtype(one.dtype).type(one.value) for one in inputs))
        for number, program in enumerate(programs):
            with np.errstate(all="ignore"):
                *integers, fraction = reference[f"program{number}"](*inputs)
            assert whole[number].tolist() == [one.cast("int64").value for one in integers], program
            np.testing.assert_equal(real[number], fraction.value, err_msg=program)
