"""Python's names and strings, as C++ can take them."""

from __future__ import annotations

import re

_KEYWORDS = """alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t class
compl const const_cast constexpr continue decltype default defined delete do double dynamic_cast else enum explicit
export extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr
operator or or_eq private protected public register reinterpret_cast return short signed sizeof static static_assert
static_cast struct switch template this thread_local throw true try typedef typeid typename typeof union unsigned
using virtual void volatile wchar_t while xor xor_eq"""
# The generated code has its own use for these.
_TAKEN = "AscendC AutoBuffer GetTPipePtr Order ascendc_assert asctwin_entry half kernel_code std"
_RESERVED = frozenset(_KEYWORDS.split() + _TAKEN.split())


def identifier(name: str) -> str:
    name = re.sub("[^0-9A-Za-z_\u4e00-\u9fa5]", "u", name)
    name = re.sub("__+", "_", name).lstrip("_")
    if not name or name[0].isdigit():
        return f"v{name}"
    return f"{name}_" if name in _RESERVED or name.endswith("_t") or name.startswith("PIPE_") else name


def claim(name: str, taken: set[str]) -> str:
    """An identifier like `name` that is not yet taken, and from now on is."""
    chosen = name = identifier(name)
    number = 1
    while chosen in taken:
        number += 1
        chosen = f"{name.rstrip('_')}_{number}"
    taken.add(chosen)
    return chosen


def quoted(text: str) -> str:
    plain = {ord('"'): '\\"', ord("\\"): "\\\\", ord("?"): "\\?", ord("\n"): "\\n"}
    data = text.encode(errors="surrogateescape")
    return '"' + "".join(plain.get(byte) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}") for byte in data) + '"'


def camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word[:1].upper() + word[1:] for word in others)
