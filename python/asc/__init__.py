"""Ascend C kernels in Python, source-compatible with the vendor's pyasc.

@asc.jit
def kernel(x: asc.GlobalAddress, count: int): ...

kernel[blocks](array, array.size)
"""

import sys

from asc import language
from asc.codegen.errors import CodegenError, UnsupportedSyntaxError
from asc.language import *  # noqa: F403
from asc.language import missing
from asc.runtime.compiler import CodegenOptions, CompileOptions
from asc.runtime.jit import jit
from asc.runtime.launcher import LaunchOptions

__all__ = ["CodegenError", "CodegenOptions", "CompileOptions", "LaunchOptions", "UnsupportedSyntaxError", "jit"]
__all__ += language.__all__
__getattr__ = missing.explainer("asc")
sys.modules["asc.adv"] = language.adv
