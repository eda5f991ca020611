"""UB memory without a TPipe."""

from asc.language.core.value import Value
from asc.language.forms import Form, constructor, method


class LocalMemAllocator(Value):
    hint = "allocator"
    is_copyable = False
    __init__ = constructor(
        "LocalMemAllocator",
        "Hands out the UB from its start, one tensor after another.",
        Form("hard: Hardware = Hardware.UB", "LocalMemAllocator<{hard}>"),
        limits="It knows nothing of a TPipe's buffers or of another allocator, and never takes memory back.",
        hard="The memory.",
    )
    alloc = method(
        "LocalMemAllocator.alloc",
        "A new tensor.",
        Form(
            "pos: TPosition, data_type: Type[T], tile_size: uint32 -> Local[T]",
            "{self}.Alloc<{pos}, {T}>",
            changes=True,
        ),
        limits="Its size is rounded up to 32 bytes.",
        data_type="The type of the elements.",
        tile_size="How many elements.",
    )
    get_cur_addr = method(
        "LocalMemAllocator.get_cur_addr",
        "The byte at which the next tensor starts.",
        Form("-> int32", "{self}.GetCurAddr"),
    )
