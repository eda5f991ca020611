"""Takes references from the `gen_data.py` scripts of a project's kernel tests.

Those scripts write and remove files, so they are never run. Only a function that does neither is taken out of one.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from pathlib import Path

from asctwin.sweep.cases.model import Signature
from asctwin.sweep.references.names import Kind, ReferenceName
from asctwin.sweep.references.reference import Reference, load_module, plain

_COMPUTING_MODULES = {"numpy", "torch", "tensorflow", "scipy", "ml_dtypes", "math", "copy", "functools", "typing"}
_WORDS_FOR_FILES = {"open", "exec", "eval", "input", "__import__", "tofile", "fromfile", "memmap", "load", "dump", "io"}


def candidates(project: Path, signature: Signature) -> Iterator[ReferenceName]:
    """The functions that return something, and that take as many arrays as the operator does."""
    attributes = {plain(one.name) for one in signature.attributes}
    required = sum(not one.is_optional for one in signature.inputs)
    for path in sorted(project.glob("tests/**/gen_data.py")):
        try:
            tree = ast.parse(path.read_bytes())
        except (OSError, SyntaxError, ValueError):
            continue
        for node in tree.body:
            if not isinstance(node, ast.FunctionDef) or _needed_by(node.name, tree) is None:
                continue
            needed = node.args.args[: len(node.args.args) - len(node.args.defaults)]
            arrays = [one for one in needed if plain(one.arg) not in attributes]
            returns = any(isinstance(one, ast.Return) and one.value for one in ast.walk(node))
            if returns and required <= len(arrays) <= len(signature.inputs):
                yield ReferenceName(path.resolve(), Kind.SCRIPT, node.name)


def load(name: ReferenceName, signature: Signature) -> Reference:
    body = _needed_by(name.name, ast.parse(name.path.read_bytes())) or []
    module = load_module(name.path, ast.Module(body, []))
    return Reference(name.path, getattr(module, name.name), [one.name for one in signature.inputs])


def _needed_by(function: str, tree: ast.Module) -> list[ast.stmt] | None:
    """The statements that define the function and all that it names. None if one of them may touch a file."""
    names, needed = {function}, []
    while more := [one for one in tree.body if one not in needed and names & _defined_by(one)]:
        needed += more
        for node in (node for statement in more for node in ast.walk(statement)):
            word = node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
            if word in _WORDS_FOR_FILES or word.startswith("save") or not _imported_by(node) <= _COMPUTING_MODULES:
                return None
            names |= {node.id} if isinstance(node, ast.Name) else set()
    return [one for one in tree.body if one in needed]


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {(one.asname or one.name).partition(".")[0] for one in statement.names}
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return {one.id for one in targets if isinstance(one, ast.Name)}


def _imported_by(node: ast.AST) -> set[str]:
    if isinstance(node, ast.ImportFrom):
        return {(node.module or "").partition(".")[0]}
    return {one.name.partition(".")[0] for one in node.names} if isinstance(node, ast.Import) else set()
