"""Printing, and stopping."""

from asc.language.core.types import Record
from asc.language.forms import ANY, Form, constructor, function

_AFTERWARDS = "What the cores print comes out in their order, once the kernel has ended."
_NO_PROFILER = "It is for the vendor's profiler, and does nothing here."

printf = function(
    "printf",
    "Prints, as C's printf does.",
    Form("desc: str, *params: Printable", "printf"),
    limits=_AFTERWARDS,
    desc="The format.",
    params="A value for each of its conversions.",
)
dump_tensor = function(
    "dump_tensor",
    "Prints a tensor's first elements.",
    Form("tensor: BaseTensor, desc: uint32, dump_size: uint32, shape_info: ShapeInfo | None = None", "DumpTensor", ANY),
    limits=_AFTERWARDS,
    desc="A number to tell it by.",
    dump_size="How many elements.",
)
dump_acc_chk_point = function(
    "dump_acc_chk_point",
    "Prints a tensor's elements from an offset on.",
    Form("tensor: BaseTensor, index: uint32, count_off: uint32, dump_size: uint32", "DumpAccChkPoint", ANY),
    limits=_AFTERWARDS,
    index="A number to tell it by.",
    count_off="The first element.",
    dump_size="How many elements.",
)
print_time_stamp = function(
    "print_time_stamp",
    "Marks a point in time.",
    Form("desc_id: uint32", "PrintTimeStamp"),
    limits=_NO_PROFILER,
    desc_id="A number to tell it by.",
)
metrics_prof_start = function(
    "metrics_prof_start", "Starts profiling.", Form("", "MetricsProfStart"), limits=_NO_PROFILER
)
metrics_prof_stop = function("metrics_prof_stop", "Stops profiling.", Form("", "MetricsProfStop"), limits=_NO_PROFILER)
trap = function("trap", "Stops the kernel, and fails the launch with this line.", Form("", "Trap"))


class CheckLocalMemoryIAParam(Record):
    is_aggregate = True
    _KINDS = [f"is_{unit}_{access}" for unit in ("scalar", "vector", "mte") for access in ("read", "write")]
    __init__ = constructor(
        "CheckLocalMemoryIAParam",
        "Describes a watchpoint on the UB.",
        "enable_bit: uint8 = 0, start_addr: uint32 = 0, end_addr: uint32 = 0, "
        + "".join(f"{kind}: bool = False, " for kind in _KINDS)
        + "is_enable: bool = False",
        enable_bit="Which watchpoint.",
        start_addr="Its first byte.",
        end_addr="Its last byte.",
        is_enable="Whether it is on.",
        **dict.fromkeys(_KINDS, "Whether such an access trips it."),
    )


check_local_memory_ia = function(
    "check_local_memory_ia",
    "Sets a watchpoint on the UB.",
    Form("check_params: CheckLocalMemoryIAParam", "CheckLocalMemoryIA"),
    limits="Only switching one off is supported. The checker finds what a watchpoint is used to find.",
    check_params="The watchpoint.",
)
