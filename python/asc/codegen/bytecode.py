"""What a plain Python function may read, from its bytecode."""

from __future__ import annotations

import dis
import functools
from dataclasses import dataclass, field
from types import CodeType

_GLOBAL_LOADS = frozenset({"LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"})
_ATTRIBUTE_LOADS = frozenset({"LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "IMPORT_FROM"})
_LAYOUT = frozenset({"shape", "dtype", "size", "ndim", "nbytes", "itemsize", "numel", "dim", "element_size"})


@dataclass
class Reads:
    globals: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    whole: set[str] = field(default_factory=set)
    """The names that are loaded for more than an attribute of theirs."""
    beyond_layout: set[str] = field(default_factory=set)
    """The names that are loaded for more than the shape or the type of an array."""


@functools.lru_cache(maxsize=1024)
def reads_of(code: CodeType) -> Reads:
    """With those of its lambdas, comprehensions and nested functions."""
    reads = Reads()
    _add(code, reads)
    return reads


def _add(code: CodeType, reads: Reads) -> None:
    instructions = [one for one in dis.get_instructions(code) if one.opname != "EXTENDED_ARG"]
    for instruction, following in zip(instructions, instructions[1:]):
        if instruction.opname in _GLOBAL_LOADS:
            reads.globals.add(instruction.argval)
        elif instruction.opname in _ATTRIBUTE_LOADS:
            reads.attributes.add(instruction.argval)
        elif instruction.opname == "IMPORT_NAME":
            reads.imports.add(instruction.argval)
        elif instruction.opname != "LOAD_DEREF":
            continue
        is_whole = following.opname not in _ATTRIBUTE_LOADS
        if is_whole:
            reads.whole.add(instruction.argval)
        if is_whole or following.argval not in _LAYOUT:
            reads.beyond_layout.add(instruction.argval)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            _add(constant, reads)
