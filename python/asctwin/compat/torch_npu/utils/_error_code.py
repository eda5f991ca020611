"""The labels that end the messages of errors."""

from enum import Enum

ErrCode = Enum(
    "ErrCode",
    "SUC PARAM TYPE VALUE PTR INTERNAL MEMORY NOT_SUPPORT NOT_FOUND UNAVAIL SYSCALL TIMEOUT PERMISSION",
    start=0,
)


def ops_error(code: ErrCode) -> str:
    return f" [{code}]"


pta_error = dist_error = graph_error = prof_error = ops_error
