"""Each mistake is named at its line of Python. The line is the one that ends in `#!`."""

import textwrap

import asc
import numpy as np
import pytest
from asc.ir import builder

PRELUDE = """\
import asc
TABLE = [1]

@asc.jit
def endless(n):
    return endless(n)

@asc.jit
def deep(n: asc.ConstExpr[int]):
    deep(n + 1)

@asc.jit
def queue():
    return asc.TQue()

@asc.jit
def kernel(x, n):
    t = asc.LocalTensor(asc.float32, asc.TPosition.VECIN, 0, 64)
"""

SYNTAX = {
    "`break`": "while n:\n  break #!",
    "`continue`": "for i in range(n):\n  continue #!",
    "`else` after a loop": "for i in range(n): #!\n  pass\nelse:\n  pass",
    "`else` after": "while n: #!\n  pass\nelse:\n  pass",
    "`return` inside a run-time": "if n:\n  return #!",
    "`return` inside": "for i in range(3):\n  return #!",
    "results, but this one returns a run-time int32": "return n #!",
    "nested definitions": "def inner(): #!\n  pass",
    "lambdas": "f = lambda: 1 #!",
    "comprehensions": "[i for i in range(3)] #!",
    "dict or set literals": "d = {1: 2} #!",
    "`try`": "try: #!\n  pass\nfinally:\n  pass",
    "`raise`": "raise ValueError #!",
    "`import`": "import math #!",
    "`global`": "global TABLE #!",
    "`del`": "del t #!",
    "`:=`": "(y := 1) #!",
    "generators": "yield 1 #!",
    "`in`": "n in (1, 2) #!",
    "chained comparisons": "0 < n < 4 #!",
    "three operands": "n and n and n #!",
    "`with` of several": "with t, t: #!\n  pass",
    "loops over (1, 2)": "for i in (1, 2): #!\n  pass",
    "loops with more than one name": "for i, j in range(2): #!\n  pass",
    "starred targets": "a, *b = 1, 2 #!",
}

MISTAKES = {
    "** needs values that are known at compile time": "n ** 2 #!",
    "~ needs values": "~n #!",
    "write x.cast(asc.float32)": "float(n) #!",
    "an asc.array can be indexed at run time": "TABLE[n] #!",
    "kernels do not have print": "print(n) #!",
    "cuont is not defined; did you mean count?": "count = 1\ncuont #!",
    "y has no value yet": "n + y #!\ny = 1",
    "did you mean data_copy?": "asc.datacopy(t, t, 8) #!",
    "asc.mmad_with_sparse is not supported yet": "asc.mmad_with_sparse #!",
    "asc.adv.get_matmul_api_tiling is not supported yet": "asc.adv.get_matmul_api_tiling #!",
    "only on chips before the 910B": "asc.rp_sort16 #!",
    "assertion failed: 2 for a run-time int32": "assert 1 > 2, f'{1 + 1} for {n}' #!",
    "an assertion must be known at compile time": "assert n > 0 #!",
    "assertion failed: wide": "asc.static_assert(x.dtype.sizeof() == 2, 'wide') #!",
    "an f-string is made at compile time": "f'{n}' #!",
    "only one branch of the run-time `if`": "if n:\n  y = 1\ny #!",
    "one variable cannot hold both 1 and [1, 2]": "if n:\n  y = 1\nelse:\n  y = [1, 2]\ny #!",
    "cannot hold both a run-time int32 and 0.5": "n if n else 0.5 #!",
    "cannot hold both TQue and TQue": "asc.TQue() if n else asc.TQue() #!",
    "it gets its value in the loop": "for i in range(n):\n  y = i\ny #!",
    "i cannot be used here": "for i in range(n):\n  pass\ni #!",
    "no value in the loop's first turn": "for i in range(n):\n  y += 1 #!",
    "no variable can hold 'a'": "y = 'a'\nfor i in range(n):\n  y += 'b' #!",
    "n must keep its type from turn to turn": "for i in range(3): #!\n  n = n.cast(asc.float32)",
    "[] is a constant from outside": "y = []\nfor i in range(n):\n  y.append(i) #!",
    "[1] is a constant from outside": "TABLE[0] = 2 #!",
    "static_range needs bounds that are known": "for i in asc.static_range(n): #!\n  pass",
    "may unroll 50000 turns": "for i in asc.static_range(10**9): #!\n  pass",
    "the step of range must not be 0": "range(0, n, 0) #!",
    "an argument of range must be an integer": "range(1.5) #!",
    "divides a run-time int32 by zero": "n // 0 #!",
    "shifted by 0 to 31 bits, but not by 32": "n << 32 #!",
    "& takes integers": "n.cast(asc.float32) & 1 #!",
    "an exponent or a shift may be 4096": "9 ** 9 ** 9 #!",
    "an integer must fit in 64 bits": "asc.printf('%d', 2**64) #!",
    "this has 2 names for 3 values": "a, b = 1, 2, 3 #!",
    "LocalTensor[float32] cannot be unpacked": "a, b = t #!",
    "needs a value that is known at compile time, but has LocalTensor": "if t: #!\n  pass",
    "a slice of a tensor has only a start": "t[1:2] #!",
    "offset must not be negative": "t[-1] #!",
    "tensor.set_value(index, value)": "t[0] = 1 #!",
    "call its set_global_buffer first": "asc.GlobalTensor().get_value(0) #!",
    "that has been given its memory": "asc.data_copy(t, asc.GlobalTensor(), 8) #!",
    "the array has 2 elements, but the index is 2": "asc.array(asc.int8, 2)[2] #!",
    "a constant from 1 to 4096": "asc.array(asc.int8, n) #!",
    "repeat_times must be 0 to 255, but is 256": "asc.abs(t, t, 64, 256, asc.UnaryRepeatParams()) #!",
    "depth must be known at compile time": "asc.TQue(asc.TPosition.VECIN, n) #!",
    "event must be a member of asc.HardEvent": "asc.set_flag(asc.TPosition.VECIN) #!",
    "dst is given twice": "asc.abs(t, t, 8, dst=t) #!",
    "block_len must be 0 to 65535": "asc.DataCopyParams().block_len = -1 #!",
    "n is a ConstExpr, so it must be known at compile time": "deep(n) #!",
    "missing a required argument: 'n'": "endless() #!",
    "a kernel cannot launch another": "endless[1](n) #!",
    "`with` needs a context manager": "with t: #!\n  pass",
}


def refusal(module_of, body):
    source = PRELUDE + textwrap.indent(body, "    ") + "\n"
    module = module_of(source)
    with pytest.raises(asc.CodegenError) as caught:
        module.kernel[1](np.zeros(8, np.float32), 1)
    assert caught.value.file == module.__file__
    assert not builder.is_building()
    return caught.value, source.split("\n")[caught.value.line - 1]


@pytest.mark.parametrize("message", [*SYNTAX, *MISTAKES])
def test_a_mistake_is_named_at_its_line(module_of, message):
    error, line = refusal(module_of, (SYNTAX | MISTAKES)[message])
    assert message in str(error)
    assert line.endswith("#!") and line in str(error)
    assert isinstance(error, asc.UnsupportedSyntaxError) == (message in SYNTAX)


@pytest.mark.parametrize(
    "call, message, depth",
    [("endless(n)", "calls itself", 1), ("deep(0)", "32 deep", 32), ("queue()", "TQue cannot be returned", 1)],
)
def test_a_mistake_in_a_device_function_lists_its_callers(module_of, call, message, depth):
    error, _ = refusal(module_of, call)
    assert message in str(error)
    assert len(error.callers) == depth
    assert error.callers[-1] == (call.partition("(")[0], (error.file, PRELUDE.count("\n") + 1))


def test_deep_nesting_is_refused(module_of):
    error, _ = refusal(module_of, " + ".join(["n"] * 900))
    assert "nested too deeply" in str(error)


def test_no_fitting_form_lists_the_arguments_and_every_form(module_of):
    error, _ = refusal(module_of, "asc.add(t, t, t.reinterpret_cast(asc.half), count=n)")
    assert "add(LocalTensor[float32], LocalTensor[float32], LocalTensor[float16], count=int32)" in str(error)
    assert "src1 must be LocalTensor[float32], but is LocalTensor[float16]" in str(error)
    assert all(form.text("add") in str(error) for form in asc.add.forms)


def test_a_type_that_the_chip_lacks_is_said_without_c_plus_plus(module_of):
    error, line = refusal(module_of, "b = t.reinterpret_cast(asc.bfloat16)\nasc.abs(t, t, n)\nasc.add(b, b, b, n) #!")
    assert line.endswith("#!")
    assert error.message == (
        "add(LocalTensor[bfloat16], LocalTensor[bfloat16], LocalTensor[bfloat16], int32) cannot be compiled for "
        "Ascend910B1: Add does not take this element type on this chip"
    )


def test_a_mistake_in_inline_code_is_at_its_line(module_of):
    error, line = refusal(module_of, "asc.inline('nonsense') #!")
    assert line.endswith("#!") and "nonsense" in error.message


@pytest.mark.parametrize(
    "use",
    [asc.get_block_idx, asc.TPipe, lambda: asc.add(1, 2), lambda: asc.array(asc.int8, 1), lambda: asc.adv.tanh()],
)
def test_the_api_says_that_it_is_for_kernels(use):
    with pytest.raises(RuntimeError, match=r"asc\.[\w.]+ can only be used inside a kernel"):
        use()


def test_a_value_does_not_outlive_its_compilation():
    kept = []

    def keep(value):
        kept.append(value)
        raise ValueError("stop here")

    @asc.jit(capture_exceptions=False)
    def first(n):
        keep(n)

    @asc.jit
    def second(n):
        n + kept[0]

    with pytest.raises(ValueError, match="stop here"):
        first[1](1)
    with pytest.raises(RuntimeError, match="only be used inside a kernel"):
        kept[0] + 1
    with pytest.raises(asc.CodegenError, match="compilation that has ended"):
        second[1](1)
