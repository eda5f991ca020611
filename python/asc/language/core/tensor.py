"""Views of global memory and of the UB."""

from __future__ import annotations

import math
from typing import Any, NoReturn, TypeVar

from asc.ir import builder
from asc.ir.nodes import Effect, Expression, Operation, Variable
from asc.language.core import scalar
from asc.language.core.dtype import DataType
from asc.language.core.scalar import Scalar
from asc.language.core.value import Value, describe, is_run_time
from asc.language.forms import ANY, Call, Form, S, constructor, method

Self = TypeVar("Self", bound="BaseTensor")

# The twin's C++ gives an address of the host's, of which these bits are what a chip would give.
AS_UB_OFFSET = " % (1 << 18)"

_AUTO_BUFFER = """\
// Claims its memory when it is first used, and again if it must grow.
struct AutoBuffer {
  template <class T>
  __aicore__ __forceinline__ AscendC::LocalTensor<T> Get(AscendC::TPipe& pipe, uint32_t count) {
    if (count * sizeof(T) > bytes) pipe.InitBuffer(buffer, bytes = count * sizeof(T));
    return buffer.Get<T>(count);
  }
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  uint32_t bytes = 0;
};"""


def _shared_methods(owner: str) -> tuple[Any, Any, Any]:
    return (
        method(
            f"{owner}.reinterpret_cast",
            "The same bytes, as elements of another type.",
            Form(f"dtype: Type[U] -> {owner}[U]", "{self}.ReinterpretCast<{U}>"),
        ),
        method(f"{owner}.get_shape_info", "The shape that it was given.", Form("-> ShapeInfo", "{self}.GetShapeInfo")),
        method(
            f"{owner}.set_shape_info",
            "Gives it a shape, which only the functions that ask for one look at.",
            Form("shape_info: ShapeInfo", "{self}.SetShapeInfo"),
        ),
    )


class BaseTensor(Value):
    hint = "tensor"
    dtype: DataType
    shape: tuple[int, ...] | None = None
    """Of a LocalTensorAuto whose shape is a constant."""

    def __getitem__(self: Self, offset: int | Scalar | slice) -> Self:
        """`tensor[n:]` and `tensor[n]` are both the tensor from element n on."""
        if self.dtype is None:
            raise ValueError("this GlobalTensor has no memory yet; call its set_global_buffer first")
        if isinstance(offset, slice):
            if offset.stop is not None or offset.step is not None:
                raise ValueError("a slice of a tensor has only a start, as in tensor[n:]")
            offset = 0 if offset.start is None else offset.start
        start = scalar.index(offset, "a tensor's offset")
        if not isinstance(offset, Scalar) and int(offset) < 0:
            raise IndexError(f"a tensor's offset must not be negative, but is {offset}")
        rest = self.let(Operation("{}[{}]", (self.expression, start)))
        rest.shape = None
        return rest

    def __setitem__(self, offset: object, value: object) -> NoReturn:
        raise TypeError("an element is written with tensor.set_value(index, value)")

    def __call__(self, index: int | Scalar) -> Scalar:
        """The same as get_value."""
        return self.get_value(index)  # type: ignore[attr-defined, no-any-return]


def _construct_global(call: Call) -> None:
    tensor = call["self"]
    tensor.dtype = None
    tensor.expression = builder.current().let(tensor.new_variable(), None)


def _set_global_buffer(call: Call) -> None:
    call["self"].settle(call.types["T"])
    call.emit()


class GlobalTensor(BaseTensor):
    __init__ = constructor(
        "GlobalTensor",
        "A view of global memory. It gets its memory, and the type of its elements, from set_global_buffer.",
        Form("", "GlobalTensor", emit=_construct_global),
    )

    @property
    def cpp_type(self) -> str:
        return f"AscendC::GlobalTensor<{self.dtype.cpp if self.dtype else 'uint8_t'}>"

    def settle(self, dtype: DataType) -> None:
        """Its declaration came before its type was known."""
        self.dtype = dtype
        if isinstance(self.expression, Variable):
            self.expression.type = self.cpp_type

    set_global_buffer = method(
        "GlobalTensor.set_global_buffer",
        "Points it at memory.",
        Form(
            "buffer: Address[T], buffer_size: uint64 | None = None", "{self}.SetGlobalBuffer", emit=_set_global_buffer
        ),
        limits="One tensor keeps one type of elements.",
        buffer="A parameter of the kernel, or an offset from one.",
        buffer_size="What get_size will return. It limits no access.",
    )
    get_phy_addr = method(
        "GlobalTensor.get_phy_addr",
        "The address of an element.",
        Form("offset: uint64 | None = None -> Address[T]", "{self}.GetPhyAddr"),
    )
    get_value = method(
        "GlobalTensor.get_value", "Reads one element.", Form("offset: uint64 -> T", "{self}.GetValue", S)
    )
    set_value = method(
        "GlobalTensor.set_value",
        "Writes one element.",
        Form("offset: uint64, value: T", "{self}.SetValue", S),
        limits="The store goes through a cache with lines of 64 bytes, so two cores must not write to one line.",
    )
    get_size = method(
        "GlobalTensor.get_size", "The elements that set_global_buffer stated, or 0.", Form("-> int64", "{self}.GetSize")
    )
    set_l2_cache_hint = method(
        "GlobalTensor.set_l2_cache_hint",
        "Says how the L2 cache should treat it, which changes no result.",
        Form(
            "mode: CacheMode = CacheMode.CACHE_MODE_NORMAL, rw_mode: CacheRwMode = CacheRwMode.RW",
            "{self}.SetL2CacheHint<{rw_mode}>",
        ),
        mode="Whether and how long to cache it.",
        rw_mode="The accesses that this is for.",
    )
    reinterpret_cast, get_shape_info, set_shape_info = _shared_methods("GlobalTensor")


class LocalTensor(BaseTensor):
    __init__ = constructor(
        "LocalTensor",
        "A view of the UB: an empty one, or one at an address that the kernel chooses itself.",
        Form("dtype: Type[T]", "LocalTensor<{T}>"),
        Form(
            "dtype: Type[T], pos: TPosition = TPosition.VECIN, addr: uint32 = 0, tile_size: uint32 = 0",
            "LocalTensor<{T}>",
        ),
        limits="Nothing keeps it from overlapping another tensor, or a TPipe's buffers.",
        addr="In bytes, a multiple of 32.",
        tile_size="How many elements it has.",
    )

    @property
    def cpp_type(self) -> str:
        return f"AscendC::LocalTensor<{self.dtype.cpp}>"

    get_value = method("LocalTensor.get_value", "Reads one element.", Form("index: uint32 -> T", "{self}.GetValue", S))
    set_value = method(
        "LocalTensor.set_value", "Writes one element.", Form("index: uint32, value: T", "{self}.SetValue", S)
    )
    get_size = method("LocalTensor.get_size", "How many elements it has.", Form("-> int32", "{self}.GetSize"))
    set_size = method(
        "LocalTensor.set_size",
        "Changes how many elements it has, but not its memory.",
        Form("size: uint32 = 0", "{self}.SetSize"),
        size="In elements.",
    )
    get_length = method("LocalTensor.get_length", "How many bytes it has.", Form("-> int32", "{self}.GetLength"))
    set_buffer_len = method(
        "LocalTensor.set_buffer_len",
        "Changes how many bytes it has, but not its memory.",
        Form("data_len: uint32", "{self}.SetBufferLen"),
        data_len="In bytes.",
    )
    get_user_tag = method("LocalTensor.get_user_tag", "Its buffer's tag.", Form("-> int32", "{self}.GetUserTag"))
    set_user_tag = method(
        "LocalTensor.set_user_tag",
        "Tags its buffer with a number, which stays with it through a queue.",
        Form("tag: int32 = 0", "{self}.SetUserTag"),
        tag="Any number.",
    )
    get_phy_addr = method(
        "LocalTensor.get_phy_addr",
        "Where an element is in the UB, in bytes.",
        Form("offset: uint32 | None = None -> uint64", "{self}.GetPhyAddr({offset})" + AS_UB_OFFSET),
    )
    get_position = method(
        "LocalTensor.get_position", "Its TPosition, as a number.", Form("-> int32", "{self}.GetPosition")
    )
    set_addr_with_offset = method(
        "LocalTensor.set_addr_with_offset",
        "Makes it a view of another tensor's memory.",
        Form("src: Local, offset: uint32", "{self}.SetAddrWithOffset"),
        offset="In elements of src.",
    )
    print = method(
        "LocalTensor.print",
        "Prints its elements once the kernel has ended.",
        Form("data_len: uint32 | None = None", "{self}.Print", ANY),
        limits="The vendor has it only in its CPU mode.",
        data_len="How many. The default is all.",
    )
    to_file = method(
        "LocalTensor.to_file",
        "Writes its bytes to a file, and returns 0 if that worked.",
        Form("file_name: str -> int32", "{self}.ToFile", ANY, changes=True),
        limits="The vendor has it only in its CPU mode.",
        file_name="The path.",
    )
    reinterpret_cast, get_shape_info, set_shape_info = _shared_methods("LocalTensor")


def _construct_auto(call: Call) -> None:
    build, tensor = builder.current(), call["self"]
    shape = tuple(call["shape"]) if isinstance(call["shape"], (list, tuple)) else (call["shape"],)
    tensor.dtype = call.types["T"]
    tensor.shape = None if any(map(is_run_time, shape)) else shape
    count: Any = math.prod(shape[1:], start=shape[0])
    if tensor.shape and not 0 < count * tensor.dtype.sizeof() < 1 << 31:
        raise ValueError(f"shape must hold at least one element, and fit in the UB, but is {describe(shape)}")
    build.wants_sync = True
    build.require(_AUTO_BUFFER)
    operands: tuple[Expression, ...] = (
        build.shared("AutoBuffer", "buffer"),
        build.pipe(),
        scalar.index(count, "shape"),
    )
    memory = Operation(f"{{}}.Get<{tensor.dtype.cpp}>({{}}, {{}})", operands)
    tensor.expression = build.let(tensor.new_variable(), memory, Effect.CHANGES)


class LocalTensorAuto(LocalTensor):
    __init__ = constructor(
        "LocalTensorAuto",
        "A LocalTensor that finds its own memory. A kernel that has one gets its synchronisation inserted, as with "
        "insert_sync=True.",
        Form("dtype: Type[T], shape: uint32", "TBuf", emit=_construct_auto),
        Form("dtype: Type[T], shape: List[uint32, 1, 8]", "TBuf", emit=_construct_auto),
        limits="Each turn of a loop gets the same memory again.",
        shape="How many elements it has, or the length of each axis.",
    )
