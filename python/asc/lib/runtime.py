"""The device, its streams and its memory, as the host sees them. These are thin over `aclrt`."""

from __future__ import annotations

import ctypes
import enum
import functools
import threading
from ctypes import byref, c_size_t, c_void_p

import asctwin
from asctwin import _native

from asc.runtime import config

Stream = c_void_p
Memory = c_void_p


class DeviceModuleType(enum.Enum):
    RT_MODULE_TYPE_AICORE = 4
    RT_MODULE_TYPE_VECTOR_CORE = 7


class DeviceInfoType(enum.Enum):
    INFO_TYPE_CORE_NUM = 3
    INFO_TYPE_CUBE_NUM = 0x775A5A5A


class MemcpyKind(enum.Enum):
    RT_MEMCPY_HOST_TO_HOST = 0
    RT_MEMCPY_HOST_TO_DEVICE = 1
    RT_MEMCPY_DEVICE_TO_HOST = 2
    RT_MEMCPY_DEVICE_TO_DEVICE = 3


_thread = threading.local()


@functools.cache
def _acl() -> ctypes.CDLL:
    library = ctypes.CDLL(str(asctwin.toolkit_home() / "lib64/libascendcl.so"))
    library.aclGetRecentErrMsg.restype = ctypes.c_char_p
    return library


def _call(name: str, *arguments: object) -> None:
    if name != "aclrtSetDevice":
        set_device(0)
    if code := getattr(_acl(), name)(*arguments):
        raise asctwin.Error(f"error {code}: {(_acl().aclGetRecentErrMsg() or b'').decode(errors='replace')}")


def _pointer(handle: c_void_p | int | None) -> c_void_p:
    return handle if isinstance(handle, c_void_p) else c_void_p(handle)


def _size(nbytes: int) -> c_size_t:
    if not 0 <= nbytes < 1 << 63:
        raise ValueError(f"a size must not be negative or beyond 63 bits, but is {nbytes}")
    return c_size_t(nbytes)


# ---- The device

check_device_handle = config.check_device
set_soc_version = config.set_chip
current_platform = config.chip


def use_model(custom_lib_prefix: str | None = None) -> None:
    config.chosen.backend = config.Backend.Model


def use_npu(custom_lib_prefix: str | None = None) -> None:
    config.chosen.backend = config.Backend.NPU


def is_model() -> bool:
    """Which backend was chosen. Both are the twin."""
    return config.chosen.backend is config.Backend.Model


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    """Whether this thread has set its device."""
    return getattr(_thread, "has_device", False)


def get_soc_version() -> config.Platform | str:
    """A name, for a chip that is no Platform."""
    return next((one for one in config.Platform if one.value == config.chip()), config.chip())


def device_count() -> int:
    return 1


def current_device() -> int:
    return 0


default_device = current_device


def set_device(device_id: int) -> None:
    check_device_handle(device_id)
    if not is_initialized():
        _call("aclrtSetDevice", 0)
        _thread.has_device = True


def reset_device(device_id: int | None = None) -> None:
    check_device_handle(device_id)
    if is_initialized():
        _call("aclrtResetDevice", 0)
        _thread.has_device = False


def acl_init() -> None:
    set_device(0)


def acl_finalize() -> None:
    reset_device()


def device_info(module_type: DeviceModuleType, info_type: DeviceInfoType, device_id: int | None = None) -> int:
    """How many cube cores or vector cores the chip has."""
    check_device_handle(device_id)
    counts_vector_cores = DeviceModuleType(module_type) is DeviceModuleType.RT_MODULE_TYPE_VECTOR_CORE
    counts_vector_cores &= DeviceInfoType(info_type) is DeviceInfoType.INFO_TYPE_CORE_NUM
    return _native.describe_chip(config.chip())[1] * (2 if counts_vector_cores else 1)


# ---- Streams


def current_stream(device_id: int | None = None) -> Stream:
    """The default stream. A launch on it also follows the `npu` device's current stream."""
    check_device_handle(device_id)
    return Stream()


def create_stream(priority: int = 0) -> Stream:
    stream = Stream()
    _call("aclrtCreateStream", byref(stream))
    return stream


def destroy_stream(stream_handle: Stream) -> None:
    _call("aclrtDestroyStream", _pointer(stream_handle))


def synchronize(stream_handle: Stream | None = None, timeout: int = 0) -> None:
    _call("aclrtSynchronizeStream", _pointer(stream_handle))


def synchronize_device() -> None:
    _call("aclrtSynchronizeDevice")


# ---- Memory


def malloc(size: int, memory_type: object = None, policy: object = None) -> Memory:
    memory = Memory()
    _call("aclrtMalloc", byref(memory), _size(size), 0)
    return memory


def free(mem_handle: Memory) -> None:
    _call("aclrtFree", _pointer(mem_handle))


def memcpy(mem_dst_handle: Memory, dst_nbytes: int, mem_src_handle: Memory, src_nbytes: int, kind: MemcpyKind) -> None:
    destination, source = _pointer(mem_dst_handle), _pointer(mem_src_handle)
    _call("aclrtMemcpy", destination, _size(dst_nbytes), source, _size(src_nbytes), MemcpyKind(kind).value)


def copy_data_to_device(src_mem_handle: Memory, nbytes: int) -> Memory:
    memory = malloc(nbytes)
    memcpy(memory, nbytes, src_mem_handle, nbytes, MemcpyKind.RT_MEMCPY_HOST_TO_DEVICE)
    return memory


def copy_data_from_device(mem_dst_handle: Memory, mem_src_handle: Memory, nbytes: int) -> None:
    memcpy(mem_dst_handle, nbytes, mem_src_handle, nbytes, MemcpyKind.RT_MEMCPY_DEVICE_TO_HOST)
