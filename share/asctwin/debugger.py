"""Teaches gdb Ascend C's tensors, registers and small floats, names the core, and stops at findings.

gdb's own Python runs this, so it imports nothing of asctwin's.
"""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Callable, Iterator
from typing import Any

import gdb  # type: ignore[import-not-found, import-untyped, unused-ignore]

ELEMENTS_WITHOUT_A_SIZE = 16
ROLE = "'asctwin::coreRole'"


def _minifloat(bits: int, width: int, mantissa_bits: int, bias: int) -> float:
    exponent, mantissa = divmod(bits % (1 << width - 1), 1 << mantissa_bits)
    magnitude = math.ldexp(mantissa + (bool(exponent) << mantissa_bits), max(exponent, 1) - bias - mantissa_bits)
    return -magnitude if bits >> width - 1 else magnitude


def _half(bits: int) -> float:
    return float(struct.unpack("<e", struct.pack("<H", bits))[0])


def _fp4_pair(mantissa_bits: int) -> Callable[[int], str]:
    return lambda bits: "({:g}, {:g})".format(
        *(_minifloat(one, 4, mantissa_bits, 1) for one in (bits % 16, bits // 16))
    )


# By the class and its template argument, which for the small floats is the number of an ElementType.
NUMBERS: dict[tuple[str, int], Callable[[int], str]] = {
    ("Float16Format", 5): lambda bits: f"{_half(bits):.5g}",
    ("Float16Format", 8): lambda bits: f"{struct.unpack('<f', struct.pack('<I', bits << 16))[0]:.4g}",
    ("SmallFloat", 34): lambda bits: f"hifloat8 {bits:#04x}",
    ("SmallFloat", 35): lambda bits: f"{_half(bits << 8):g}",
    ("SmallFloat", 36): lambda bits: "nan" if bits % 128 == 127 else f"{_minifloat(bits, 8, 3, 7):g}",
    ("SmallFloat", 37): lambda bits: "nan" if bits == 255 else f"{2.0 ** (bits - 127):g}",
    ("SmallFloat", 40): _fp4_pair(1),
    ("SmallFloat", 41): _fp4_pair(2),
}


class Text:
    def __init__(self, text: str) -> None:
        self._text = text

    def to_string(self) -> str:
        return self._text


class Elements(Text):
    def __init__(self, title: str, starts: list[Any], element: Any, count: int) -> None:
        """There are `count` elements at each of the `starts`."""
        super().__init__(title)
        self._starts, self._count = [start.cast(element.pointer()) for start in starts], count
        # gdb would show these as characters.
        self._are_bytes = element.sizeof == 1 and element.strip_typedefs().code == gdb.TYPE_CODE_INT

    def children(self) -> Iterator[tuple[str, Any]]:
        for start in self._starts:
            for index in range(self._count):
                yield f"[{index}]", int(start[index]) if self._are_bytes else start[index]

    def display_hint(self) -> str:
        return "array"


def _tensor(value: Any, element: Any) -> Text:
    place = value["place_"]
    if int(place["address"]) == 0:
        return Text("a tensor without a buffer")
    memory = "GM" if str(place["space"]).endswith("Global") else str(place["memory"]).rpartition(":")[2]
    if value["lacksSize_"]:
        return Elements(
            f"a tensor in {memory} without a size, starting", [place["address"]], element, ELEMENTS_WITHOUT_A_SIZE
        )
    count = int(value["bytes_"]) // element.sizeof
    return Elements(f"{count} elements in {memory}", [place["address"]], element, count)


def _register(value: Any, element: Any) -> Text | None:
    parts = [value["reg"][index]["bytes"] for index in range(value["reg"].type.range()[1] + 1)]
    if parts[0].address is None:
        return None
    count = parts[0].type.sizeof // element.sizeof
    return Elements(f"{count * len(parts)} lanes", [part.address for part in parts], element, count)


def printer_for(value: Any) -> Text | None:
    if value.type.strip_typedefs().code == gdb.TYPE_CODE_REF:
        value = value.referenced_value()
    kind = value.type.strip_typedefs().unqualified()
    known = re.match(r"(?:AscendC|asctwin)::(?:\w+::)*(\w+)(<.*>)?$", kind.tag or "")
    name = known[1] if known else ""
    if name in ("LocalTensor", "GlobalTensor"):
        return _tensor(value, kind.template_argument(0))
    if name == "RegTensor":
        return _register(value, kind.template_argument(0))
    if name == "Predicate":
        words = (int(value["bits"]["words"][index]) for index in range(4))
        return Text("a bit for each byte, the first on the left: " + " ".join(f"{word:064b}"[::-1] for word in words))
    if name in ("Float16Format", "SmallFloat"):
        bits = int(value["bits" if name == "SmallFloat" else "bits_"])
        return Text(NUMBERS[name, int(kind.template_argument(0))](bits))
    return None


def _read(kind: str, symbol: str, index: int = 0) -> Any:
    """asctwin's libraries have no debug information, so their variables have no types."""
    return gdb.parse_and_eval(f"(({kind} *) &{symbol})[{index}]")


def _core() -> tuple[str, int] | None:
    """Its kind, and what GetBlockIdx gives there."""
    try:
        if int(_read("void *", "'asctwin::currentCore'")) == 0:
            return None
        is_aic, _, sub_block, sub_blocks = (int(_read("unsigned char", ROLE, index)) for index in range(4))
        return "AIC" if is_aic else "AIV", int(_read("long", "asctwin_block_idx")) * sub_blocks + sub_block
    except gdb.error:
        return None


class CoreNumber(gdb.Function):  # type: ignore[misc]
    """What GetBlockIdx gives on this core, or -1 in host code. For example: break kernel.cpp:40 if $core() == 3"""

    def invoke(self) -> int:
        return (_core() or ("", -1))[1]


class FindingStop(gdb.Breakpoint):  # type: ignore[misc]
    """Stops once at each line's finding, though other cores and the report bring it again."""

    def __init__(self) -> None:
        super().__init__("asctwin_finding")
        self.silent = True
        self._seen: set[str] = set()

    def stop(self) -> bool:
        text = _read("char *", "asctwin_finding_text").string(errors="replace")
        place = re.split(r"(?<=: error):|(?<=: warning):", text)[0]
        if place in self._seen:
            return False
        self._seen.add(place)
        gdb.write(text)
        return True


def _select_users_frame() -> None:
    frame = gdb.newest_frame()
    while frame is not None:
        table = frame.find_sal().symtab
        if table is not None and not re.search(r"/include/(asctwin|c\+\+)/|^/usr/include/|\.\./", table.filename):
            frame.select()
            return
        frame = frame.older()


def on_stop(event: Any) -> None:
    if any(isinstance(one, FindingStop) for one in getattr(event, "breakpoints", ())):
        _select_users_frame()
        gdb.execute("frame")
    if core := _core():
        gdb.write("[on {} {}]\n".format(*core))


def on_new_library(event: Any) -> None:
    if event.new_objfile.filename.endswith("/libasctwin_device.so"):
        FindingStop()
        gdb.events.new_objfile.disconnect(on_new_library)


gdb.pretty_printers.append(printer_for)
gdb.events.stop.connect(on_stop)
gdb.events.new_objfile.connect(on_new_library)
CoreNumber("core")
