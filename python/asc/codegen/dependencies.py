"""The Python state that a kernel was compiled with. It is compiled again when any of that has changed."""

from __future__ import annotations

import functools
from collections.abc import Hashable
from typing import Any

from asc.codegen.reach import Reach
from asc.codegen.snapshot import MISSING, Snapshot
from asc.codegen.source import Source


class Dependencies:
    def __init__(self) -> None:
        self._snapshot = Snapshot()
        self._reach = Reach(self._snapshot)
        self._watched: set[Hashable] = set()

    def use_function(self, source: Source) -> None:
        """For the kernel, and for each device function that it calls."""
        self._reach.add_loads(source.function.__code__)
        self._reach.add(None, source.defaults)

    def use_argument(self, value: object) -> None:
        self._reach.add(None, value)

    def use_name(self, source: Source, name: str) -> None:
        """For a name that is not the function's own. If it is a built-in, a global may hide it later."""
        if not self._is_new((source, name)):
            return
        read, namespace = source.outer(name), source.function.__globals__
        if read and name in source.function.__code__.co_freevars:
            self._reach.add(name, self._snapshot.keep_object(read))
        else:
            self._reach.add(name, self._snapshot.keep_entry(namespace, namespace, name))

    def use_attribute(self, owner: Any, name: str, value: object) -> None:
        is_stored = getattr(owner, "__dict__", {}).get(name, MISSING) is value
        if not is_stored and not hasattr(value, "__self__") and self._is_new((id(owner), name)):
            # It may be computed in C, where nothing shows what it depends on.
            self._snapshot.keep_value(functools.partial(getattr, owner, name), value)
        self._reach.add(name, value)

    def finish(self) -> None:
        """This comes last, so that what a helper changes as it runs, such as a memo, does not count as a change."""
        self._reach.finish()

    def hold(self) -> bool:
        try:
            return self._snapshot.holds()
        except Exception:
            return False  # Compiling again says what is wrong, and where.

    def _is_new(self, key: Hashable) -> bool:
        is_new = key not in self._watched
        self._watched.add(key)
        return is_new
