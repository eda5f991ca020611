"""Writes the lists of docs/reference/lists/names.md, from the headers. A test keeps them up to date."""

from __future__ import annotations

import re
import subprocess
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HEADERS = ROOT / "include/asctwin"
PAGE = ROOT / "docs/reference/lists/names.md"
MARK = "<!-- scripts/write_compatibility.py writes the rest. -->\n"

# A header belongs to the first family that matches its path.
FAMILIES = {
    "Vector instructions": r"kernel/vector/",
    "Tensors, buffers and copies": r"kernel/memory/",
    "Synchronisation, scalars and the rest of the kernel API": r"kernel/(language|scalar|sync)/",
    "High-level API": r"kernel/adv/",
    "The cube unit": r"kernel/cube/",
    "Registers": r"kernel/reg/",
    "SIMT": r"kernel/simt/",
    "The Tensor API": r"kernel/tensor_api/",
    "The C-style API": r"kernel/c_api/",
    "OpDef, infershape and tiling": r"host/",
    "Hand-written aclnn layers": r"opdev/",
    "Graphs": r"graph/",
    "Runtime and descriptors": r"acl/",
}
KERNEL = ["-D__NPU_ARCH__=3510", "-D__CCE_AICORE__=310", "-include", "asctwin/kernel/language/keywords.h"]
SIDES = [(KERNEL, ["kernel"]), ([], ["host", "opdev", "graph", "acl"])]

TOKEN = re.compile(r'^# \d+ "(.*)".*|^#.*|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])\'|[\w\']+|::|->|\S', re.MULTILINE)
NOT_FUNCTIONS = {"__attribute__", "alignas", "decltype", "sizeof", "static_assert", "noexcept", "operator"}
REFUSALS = {"always_false_v", "unavailable"}
PRIVATE = re.compile("asctwin|detail|internal|built_in", re.IGNORECASE)
ROUNDING = re.compile("_r(n|na|z|u|d|o|h)(_sat)?$")


def tokens_of(flags: list[str], folders: list[str]) -> Iterator[tuple[str, str]]:
    """Each with its header."""
    headers = [header for folder in folders for header in sorted((HEADERS / folder).rglob("*.h"))]
    source = "".join(f'#include "{header}"\n' for header in headers)
    command = [
        "g++",
        "-std=c++17",
        "-E",
        "-w",
        "-I",
        str(ROOT / "include"),
        "-I",
        str(ROOT / "build/include"),
        *flags,
        "-x",
        "c++",
        "-",
    ]
    header = ""
    for token in TOKEN.finditer(subprocess.check_output(command, input=source, text=True)):
        if token[1] is not None:
            header = token[1].partition(f"{HEADERS}/")[2]
        elif header.partition("/")[0] in folders and not token[0].startswith("#"):
            yield header, token[0]


def declarations(tokens: Iterator[tuple[str, str]]) -> Iterator[tuple[str, list[str], list[str]]]:
    """The header, the namespaces and the tokens of each one at namespace scope."""
    namespaces: list[str] = []
    words: list[str] = []
    depth = 0
    for header, token in tokens:
        if depth == 0 and token == "{" and ("namespace" in words[:2] or words == ["extern", '"C"']):
            namespaces.append("".join(words[1:]) if words[0] == "namespace" else "")
            words = []
        elif depth == 0 and token == "}":
            namespaces.pop()
        else:
            words.append(token)
            depth += (token in "({") - (token in ")}")
            if depth == 0 and token in ";}":
                yield header, "::".join(filter(None, namespaces)).split("::"), words
                words = []


def outermost(words: list[str]) -> Iterator[str]:
    """Leaves out what is in brackets of any kind."""
    depth = 0
    for word in words:
        if depth == 0:
            yield word
        depth += (word in "({<[") - (word in ")}>]")


def name_of(words: list[str]) -> str | None:
    """Of a function or a class."""
    outer = list(outermost(words))
    for before, word, after in zip(["", *outer], outer, [*outer[1:], ""]):
        if word in ("=", "operator", "using", "enum", "typedef"):
            return None
        if before in ("class", "struct") and after in "{:":
            return word
        if after == "(" and word.isidentifier() and word not in NOT_FUNCTIONS:
            return None if before == "::" else word
    return None


def lists() -> str:
    names: dict[str, dict[str, set[str]]] = {family: defaultdict(set) for family in FAMILIES}
    for side in SIDES:
        for header, namespaces, words in declarations(tokens_of(*side)):
            name = name_of(words)
            if name and not REFUSALS & set(words) and not PRIVATE.search(f"{namespaces} {name}"):
                family = next(family for family, pattern in FAMILIES.items() if re.match(pattern, header))
                names[family]["::".join(namespaces)].add(ROUNDING.sub("_*", name))
    parts = []
    for family, by_namespace in names.items():
        parts.append(f"## {family}")
        for namespace, own in sorted(by_namespace.items()):
            listed = ", ".join(f"`{name}`" for name in sorted(own, key=lambda name: (name.lower(), name)))
            parts.append(textwrap.fill(f"**{namespace or 'Global'}**: {listed}", 120))
    return "".join(f"\n{part}\n" for part in parts)


def page() -> str:
    text = PAGE.read_text()
    return text[: text.index(MARK)] + MARK + lists()


if __name__ == "__main__":
    PAGE.write_text(page())
