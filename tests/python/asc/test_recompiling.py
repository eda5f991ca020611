"""A kernel is compiled again when any Python state that went into it has changed, and only then."""

import sys

import pytest
from asc.runtime import jit
from kernel_parts import reported

KERNEL = """
import asc, collections, dataclasses, functools, os, types
import numpy as np
from kernel_parts import report
{setup}
@asc.jit
def kernel(out):
    report(out, [{expression}])
"""

# The set-up, the kernel's expression, which gives 1, and a change after which it gives 2.
CHANGES = {
    "global": ("TILE = 1\ndef f(): return TILE", "f()", "TILE = 2"),
    "helper of a helper": ("TILE = 1\ndef g(): return TILE\ndef f(): return g()", "f()", "TILE = 2"),
    "redefined helper": ("def g(): return 1\ndef f(): return g()", "f()", "def g(): return 2"),
    "replaced code": ("def f(): return 1\ndef g(): return 2", "f()", "f.__code__ = g.__code__"),
    "comprehension": ("TILE = 1\ndef f(): return sum(TILE for _ in [0])", "f()", "TILE = 2"),
    "hidden built-in": ("def f(): return abs(1)", "f()", "abs = lambda _: 2"),
    "built-in of the kernel": ("", "len([0])", "len = lambda _: 2"),
    "closure": ("def make(n): return lambda: n\nf = make(1)", "f()", "f.__closure__[0].cell_contents = 2"),
    "default": ("def f(n=1): return n", "f()", "f.__defaults__ = (2,)"),
    "mutable default": ("T = [1]\ndef f(*, t=T): return t[0]", "f()", "T[0] = 2"),
    "device function's default": ("T = [1]\n@asc.jit\ndef f(t=T):\n    return t[0]", "f()", "T[0] = 2"),
    "nested containers": ("T = {'a': ([1],)}\ndef f(): return T['a'][0][0]", "f()", "T['a'][0][0] = 2"),
    "new key": ("T = {}\ndef f(): return T.get('a', 1)", "f()", "T['a'] = 2"),
    "set": ("T = {0}", "len(T)", "T.add(1)"),
    "deque": ("T = collections.deque([1])", "T[0]", "T.appendleft(2)"),
    "array": ("T = np.ones(3, int)\ndef f(): return int(T[0])", "f()", "T[0] = 2"),
    "array's shape": ("T = np.ones((1, 2))\ndef f(): return T.shape[0]", "f()", "T.shape = 2, 1"),
    "table of helpers": ("N = 1\nT = [lambda: N]", "T[0]()", "N = 2"),
    "module": ("m = types.ModuleType('m'); m.n = 1\ndef f(): return m.n", "f()", "m.n = 2"),
    "import in a helper": ("def f():\n from other import N\n return N", "f()", "import other; other.N = 2"),
    "class": ("class C: n = 1\ndef f(): return C.n", "f()", "C.n = 2"),
    "base class": ("class B: n = 1\nclass C(B): pass\nc = C()\ndef f(): return c.n", "f()", "B.n = 2"),
    "hidden by the instance": ("class C: n = 1\nc = C()\ndef f(): return c.n", "f()", "c.n = 2"),
    "argument": ("c = types.SimpleNamespace(n=1)\ndef f(x): return x.n", "f(c)", "c.n = 2"),
    "result of a helper": ("c = types.SimpleNamespace(n=1)\ndef f(): return c", "f().n", "c.n = 2"),
    "method": ("class C:\n def f(self): return self.n\nc = C(); c.n = 1", "c.f()", "c.n = 2"),
    "replaced method": ("class C:\n def f(self): return 1\nc = C()", "c.f()", "C.f = lambda self: 2"),
    "property": ("N = 1\nclass C: n = property(lambda _: N)\nc = C()\ndef f(): return c.n", "f()", "N = 2"),
    "constructor": ("N = 1\nclass C:\n def __init__(self): self.n = N", "C().n", "N = 2"),
    "operator": ("class C:\n def __getitem__(self, _): return self.n\nc = C(); c.n = 1", "c[0]", "c.n = 2"),
    "slot": ("class C: __slots__ = 'n',\nc = C(); c.n = 1\ndef f(): return c.n", "f()", "c.n = 2"),
    "dataclass": (
        "c = dataclasses.make_dataclass('C', ['n'])(1)\ndef f(): return dataclasses.astuple(c)[0]",
        "f()",
        "c.n = 2",
    ),
    "equality": ("C = dataclasses.make_dataclass('C', ['n']); c = C(1)", "1 if c == C(1) else 2", "c.n = 2"),
    "getattr": ("class C: pass\nc = C()\ndef f(): return getattr(c, 'n', 1)", "f()", "c.n = 2"),
    "globals()": ("N1 = 1\ndef f(i): return globals()[f'N{i}']", "f(1)", "N1 = 2"),
    "partial": ("N = 1\nf = functools.partial(lambda n: n * N, 1)", "f()", "N = 2"),
    "decorator": ("N = 1\nf = functools.lru_cache(0)(lambda: N)", "f()", "N = 2"),
    "environ": ("def f(): return int(os.environ['TILE'])", "f()", "os.environ['TILE'] = '2'"),
    "getenv": ("def f(): return int(os.getenv('TILE'))", "f()", "os.environ['TILE'] = '2'"),
}

# The same, but the change does not concern the kernel.
IRRELEVANT = {
    "another global": ("N = 1\ndef f(): return N", "f()", "STEP = 5"),
    "an equal number": ("N = 1000\ndef f(): return N // 1000", "f()", "N = int('1000')"),
    "another attribute": ("c = types.SimpleNamespace(n=1, step=0)\ndef f(): return c.n", "f()", "c.step += 1"),
    "another field": ("c = dataclasses.make_dataclass('C', ['n', 'step'])(1, 0)", "c.n", "c.step += 1"),
    "an array's contents": ("T = np.ones((1, 2))\ndef f(): return T.shape[0]", "f()", "T += 1"),
    "a helper's own memo": ("M = {}\ndef f(): return M.setdefault('n', 1)", "f()", "f()"),
}


@pytest.fixture
def outcomes(module_of, monkeypatch, tmp_path_factory):
    """What launches give before and after a change, each with the number of compilations so far."""
    compilations = []

    def counted(*arguments, compile_function=jit.compile_function):
        compilations.append(None)
        return compile_function(*arguments)

    monkeypatch.setattr(jit, "compile_function", counted)
    monkeypatch.setenv("TILE", "1")
    monkeypatch.setitem(sys.modules, "other", module_of("N = 1"))

    def run(setup, expression, change):
        # The kernel's place is the same each time, so that the cases share what the C++ compiler has made of it.
        padded = setup + "\n" * (9 - setup.count("\n"))
        source = KERNEL.format(setup=padded, expression=expression)
        module = module_of(source, tmp_path_factory.getbasetemp() / "dependent_kernel.py")
        results = [(*reported(module.kernel, 1), len(compilations)) for _ in range(2)]
        exec(change, vars(module))
        return results + [(*reported(module.kernel, 1), len(compilations)) for _ in range(2)]

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return run


@pytest.mark.parametrize("case", CHANGES)
def test_a_change_is_noticed(outcomes, case):
    assert outcomes(*CHANGES[case]) == [(1, 1), (1, 1), (2, 2), (2, 2)]


@pytest.mark.parametrize("case", IRRELEVANT)
def test_nothing_else_is(outcomes, case):
    assert outcomes(*IRRELEVANT[case]) == [(1, 1)] * 4


def test_a_constant_argument_leads_to_state_too(module_of):
    module = module_of("""
        import asc
        from kernel_parts import report

        TILE = 1

        @asc.jit
        def kernel(out, choose: asc.ConstExpr):
            report(out, [choose()])

        def tile():
            return TILE
    """)
    assert reported(module.kernel, 1, module.tile) == [1]
    module.TILE = 2
    assert reported(module.kernel, 1, module.tile) == [2]
