import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The address, type, shape, strides (empty if it is contiguous), and what the memory holds.
View = tuple[int, str, Sequence[int], Sequence[int], int]
# Where its pointer goes among the arguments, its address and size, whether it may be written, and what it holds.
Buffer = tuple[int, int, int, bool, int]
# The failure, and the findings as JSON and as texts.
Result = tuple[str, str, list[str]]

MAX_BLOCKS: int

def check_mode() -> str: ...
def describe_chip(name: str) -> tuple[str, int, int, int]: ...
def device_bytes(count: int) -> NDArray[np.uint8]: ...
def address_of(array: NDArray[Any]) -> int: ...

class Operator:
    def __init__(
        self, word: str | os.PathLike[str], name: str, soc: str, includes: Sequence[str | os.PathLike[str]], debug: bool
    ) -> None: ...
    @property
    def name(self) -> str: ...
    @property
    def soc(self) -> str: ...
    def parameters(self) -> list[tuple[str, bool, bool, bool, bool, int | None, bool]]: ...
    def attributes(self) -> list[tuple[str, str, bool, Any]]: ...
    def infer(
        self, views: list[list[View]], attributes: list[Any], counts: list[int]
    ) -> list[list[tuple[str, list[int]]]]: ...
    def run(
        self, views: list[list[View]], attributes: list[Any], check: str
    ) -> tuple[Result, dict[int, list[int]]] | None: ...

class Kernel:
    def __init__(
        self, source: str, soc: str, checked: bool, debug: bool, auto_sync: bool, cache: os.PathLike[str] | None
    ) -> None: ...
    def launch(
        self, blocks: int, stream: int, arguments: bytes, buffers: list[Buffer], check: str | None
    ) -> Result | None: ...
