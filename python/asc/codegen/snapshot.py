"""A record of Python state, which says quickly whether any of it has changed."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any

import numpy as np

from asc.codegen.constants import fingerprint

MISSING = object()


def _is_equal(now: object, then: object) -> bool:
    """Another object stands for the same only if neither can change, since only the first one is being watched."""
    if type(now) is tuple and type(then) is tuple:
        return len(now) == len(then) and all(map(_is_equal, now, then))
    is_plain = isinstance(then, (int, float, str, bytes, np.generic))
    return now is then or (is_plain and fingerprint(now) == fingerprint(then))


class Snapshot:
    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[Mapping[str, Any], str, object]] = {}
        self._members: list[tuple[Collection[Any], tuple[Any, ...]]] = []
        self._objects: list[tuple[Callable[[], object], object]] = []
        self._values: list[tuple[Callable[[], object], Hashable]] = []

    def keep_entry(self, owner: object, namespace: Mapping[str, Any], name: str) -> object:
        """Gives what the name is bound to, or MISSING."""
        value = namespace.get(name, MISSING)
        self._entries[id(owner), name] = namespace, name, value
        return value

    def keep_members(self, collection: Collection[Any]) -> None:
        self._members.append((collection, tuple(collection)))

    def keep_object(self, read: Callable[[], object]) -> object:
        """For a reader that gives the same object each time. Gives that object."""
        self._objects.append((read, read()))
        return self._objects[-1][1]

    def keep_value(self, read: Callable[[], object], value: object) -> None:
        """For a reader that may make its result anew each time."""
        self._values.append((read, fingerprint(value)))

    def holds(self) -> bool:
        # This runs at each launch, so it makes no call where an identity is enough.
        for namespace, name, then in self._entries.values():
            if (now := namespace.get(name, MISSING)) is not then and not _is_equal(now, then):
                return False
        for collection, members in self._members:
            if len(collection) != len(members):
                return False
            if not all(map(operator.is_, collection, members)) and not all(map(_is_equal, collection, members)):
                return False
        for read, then in self._objects:
            if (now := read()) is not then and not _is_equal(now, then):
                return False
        return not self._values or all(fingerprint(read()) == then for read, then in self._values)
