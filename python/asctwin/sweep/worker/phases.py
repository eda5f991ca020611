"""What a worker tells the process that times it."""

import enum


class Phase(enum.Enum):
    """A worker says whose code it is about to run. Each phase has a time limit of its own."""

    LOADING = enum.auto()
    OPERATOR = enum.auto()
    REFERENCE = enum.auto()
