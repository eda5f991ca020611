"""The pipe that hands out the UB, and the queues and buffers that it goes to."""

from __future__ import annotations

from typing import Any

from asc.ir import builder
from asc.language.core.tensor import AS_UB_OFFSET
from asc.language.core.value import Value, blank
from asc.language.forms import Call, Form, constructor, function, method

_USER_POSITIONS = "src_user_pos: TPosition, dst_user_pos: TPosition"
_BETWEEN = {
    "src_user_pos": "Where the data came from, if the queue's own positions do not say.",
    "dst_user_pos": "Where it goes next.",
}
_DEPTH = "How many tensors can wait in it. With 0, tensors are filled in, and not returned."


class TQueBind(Value):
    hint = "queue"
    is_copyable = False
    __init__ = constructor(
        "TQueBind",
        "A queue between any two positions. It passes buffers from one pipe to the next, and sets the flags for that.",
        Form(
            "src: TPosition = TPosition.VECIN, dst: TPosition = TPosition.VECIN, depth: Const[uint8] = 0, "
            "mask: Const[int32] = 0",
            "TQueBind<{src}, {dst}, {depth}, {mask}>",
        ),
        src="Where its data comes from.",
        dst="Where it goes.",
        depth=_DEPTH,
        mask="Options for the cube unit's queues.",
    )
    alloc_tensor = method(
        "TQueBind.alloc_tensor",
        "Takes a free buffer, once its last user is done with it.",
        Form("dtype: Type[T] -> Local[T]", "{self}.AllocTensor<{T}>", changes=True),
        Form("tensor: Local", "{self}.AllocTensor"),
        limits="One of its buffers must be free.",
        tensor="Becomes the buffer.",
    )
    free_tensor = method("TQueBind.free_tensor", "Gives a buffer back.", Form("tensor: Local", "{self}.FreeTensor"))
    enque = method(
        "TQueBind.enque",
        "Queues a buffer that has been filled.",
        Form("tensor: Local -> bool", "{self}.EnQue", changes=True),
        Form(f"tensor: Local, {_USER_POSITIONS} -> bool", "{self}.EnQue<{src_user_pos}, {dst_user_pos}>", changes=True),
        limits="The queue must have room.",
        **_BETWEEN,
    )
    deque = method(
        "TQueBind.deque",
        "Takes the oldest queued buffer, once it is filled.",
        Form("dtype: Type[T] -> Local[T]", "{self}.DeQue<{T}>", changes=True),
        Form("tensor: Local", "{self}.DeQue"),
        Form(
            f"dtype: Type[T], {_USER_POSITIONS} -> Local[T]",
            "{self}.DeQue<{src_user_pos}, {dst_user_pos}, {T}>",
            changes=True,
        ),
        limits="The queue must not be empty.",
        tensor="Becomes the buffer.",
        **_BETWEEN,
    )
    free_all_event = method(
        "TQueBind.free_all_event", "Waits for the flags of its free buffers.", Form("", "{self}.FreeAllEvent")
    )
    get_tensor_count_in_que = method(
        "TQueBind.get_tensor_count_in_que",
        "How many tensors wait in it.",
        Form("-> int32", "{self}.GetTensorCountInQue"),
    )
    has_idle_buffer = method(
        "TQueBind.has_idle_buffer", "Whether one of its buffers is free.", Form("-> bool", "{self}.HasIdleBuffer")
    )
    has_tensor_in_que = method(
        "TQueBind.has_tensor_in_que", "Whether a tensor waits in it.", Form("-> bool", "{self}.HasTensorInQue")
    )
    vacant_in_que = method(
        "TQueBind.vacant_in_que", "Whether it has room for another tensor.", Form("-> bool", "{self}.VacantInQue")
    )


class TQue(TQueBind):
    __init__ = constructor(
        "TQue",
        "A queue for data that comes into the UB (VECIN) or leaves it (VECOUT).",
        Form("pos: TPosition = TPosition.VECIN, depth: Const[uint8] = 1", "TQue<{pos}, {depth}>"),
        limits="It has no memory until init_buffer gives it some.",
        depth=_DEPTH,
    )


class TBuf(Value):
    hint = "buffer"
    is_copyable = False
    __init__ = constructor(
        "TBuf",
        "Memory for intermediate results, with no synchronisation.",
        Form("pos: TPosition = TPosition.VECCALC", "TBuf<{pos}>"),
        limits="It has no memory until init_buffer gives it some.",
    )
    get = method(
        "TBuf.get",
        "Its memory, as a tensor.",
        Form(
            "dtype: Type[T], len: uint32 | None = None, shape: List[uint32, 1, 8] | None = None -> Local[T]",
            "{self}.Get<{T}>({len})",
        ),
        len="How many elements. The default is all that fit.",
        shape="Accepted, and not used.",
    )
    get_with_offset = method(
        "TBuf.get_with_offset",
        "A part of its memory, as a tensor.",
        Form("size: uint32, buf_offset: uint32, dtype: Type[T] -> Local[T]", "{self}.GetWithOffset<{T}>"),
        size="How many elements.",
        buf_offset="In bytes, a multiple of 32.",
    )
    alloc_tensor = method(
        "TBuf.alloc_tensor", "The same as get.", Form("dtype: Type[T] -> Local[T]", "{self}.AllocTensor<{T}>")
    )
    deque = method("TBuf.deque", "The same as get.", Form("dtype: Type[T] -> Local[T]", "{self}.DeQue<{T}>"))
    enque = method("TBuf.enque", "Does nothing, as it is no queue.", Form("tensor: Local", "{self}.EnQue"))
    free_tensor = method(
        "TBuf.free_tensor", "Does nothing, as it is no queue.", Form("tensor: Local", "{self}.FreeTensor")
    )


def _memory_methods(owner: str) -> tuple[Any, Any, Any]:
    return (
        method(
            f"{owner}.init_buffer",
            "Gives a queue its buffers, or a TBuf its memory.",
            Form("que: TQueBind, num: uint8, len: uint32", "{self}.InitBuffer"),
            Form("buf: TBuf, len: uint32", "{self}.InitBuffer"),
            Form("buf: TBuf, num: uint32", "{self}.InitBuffer"),
            limits="Sizes are rounded up to 32 bytes, and all buffers together must fit.",
            que="The queue.",
            buf="The TBuf.",
            num="For a queue, how many buffers: 2 lets a copy overlap with the work on the other. For a TBuf, as len.",
            len="The bytes of each buffer.",
        ),
        method(
            f"{owner}.init_buf_pool",
            "Gives a pool its memory.",
            Form("buf_pool: TBufPool, len: uint32, share_buf: TBufPool | None = None", "{self}.InitBufPool"),
            buf_pool="The pool.",
            share_buf="A pool whose memory it uses too.",
        ),
        method(f"{owner}.reset", "Takes all of its buffers back.", Form("", "{self}.Reset")),
    )


class TBufPool(Value):
    hint = "pool"
    is_copyable = False
    __init__ = constructor(
        "TBufPool",
        "A part of the UB that hands out buffers as a TPipe does, and can be reset by itself.",
        Form("pos: TPosition, buf_id_size: Const[uint8] = 4", "TBufPool<{pos}, {buf_id_size}>"),
        buf_id_size="How many buffers it may have.",
    )
    init_buffer, init_buf_pool, reset = _memory_methods("TBufPool")


def _construct_pipe(call: Call) -> None:
    """The kernel's one pipe is declared at its start, so that it outlives any function or loop that asks for it."""
    build = builder.current()
    call["self"].expression = build.pipe()
    if build.has_made_pipe or not build.is_at_top:
        call.emit("{self}.Init")
    build.has_made_pipe = True


class TPipe(Value):
    is_copyable = False
    __init__ = constructor(
        "TPipe",
        "Hands out the UB and the flags.",
        Form("", "TPipe", emit=_construct_pipe),
        limits="A kernel has one. Making another starts it afresh.",
    )
    init_buffer, init_buf_pool, reset = _memory_methods("TPipe")
    init = method("TPipe.init", "Starts it again after destroy.", Form("", "{self}.Init"))
    destroy = method("TPipe.destroy", "Waits for all pipes, and gives everything up.", Form("", "{self}.Destroy"))
    alloc_event_id = method(
        "TPipe.alloc_event_id",
        "Reserves a flag until release_event_id.",
        Form("event: HardEvent = HardEvent.V_S -> int32", "{self}.AllocEventID<{event}>", changes=True),
        limits="Each kind has 8, which queues use too.",
    )
    fetch_event_id = method(
        "TPipe.fetch_event_id",
        "A free flag, for a set_flag whose wait_flag follows at once.",
        Form("event: HardEvent = HardEvent.V_S -> int32", "{self}.FetchEventID"),
    )
    release_event_id = method(
        "TPipe.release_event_id",
        "Gives a reserved flag back.",
        Form("id: int8, event: HardEvent = HardEvent.V_S", "{self}.ReleaseEventID<{event}>"),
        id="What alloc_event_id returned.",
    )
    get_base_addr = method(
        "TPipe.get_base_addr",
        "The address at which a memory starts.",
        Form(
            "logic_pos: TPosition = TPosition.VECCALC -> uint64",
            "(uint64_t){self}.GetBaseAddr(static_cast<int8_t>({logic_pos}))" + AS_UB_OFFSET,
        ),
        logic_pos="The memory.",
    )


get_tpipe_ptr = function(
    "get_tpipe_ptr",
    "The kernel's pipe, in any function.",
    Form("-> TPipe", "GetTPipePtr", emit=lambda _: blank(TPipe, expression=builder.current().pipe())),
)
