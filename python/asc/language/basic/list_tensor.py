"""Reading the argument that a list of tensors arrives as."""

from asc.language.core.value import Value
from asc.language.forms import Form, S, constructor, method


class TensorDesc(Value):
    hint = "description"
    __init__ = constructor(
        "TensorDesc",
        "One tensor of a list, once get_desc has filled it in.",
        Form("dtype: Type[T] = float32", "TensorDesc<{T}>"),
    )
    set_shape_addr = method(
        "TensorDesc.set_shape_addr",
        "Names where get_desc puts a copy of the shape.",
        Form("shape_ptr: uint64", "{self}.SetShapeAddr((uint64_t*)({shape_ptr}))"),
        shape_ptr="The address of a word for each axis, or 0 for no copy.",
    )
    get_dim = method("TensorDesc.get_dim", "How many axes it has.", Form("-> int64", "{self}.GetDim"))
    get_index = method("TensorDesc.get_index", "Its place in the list.", Form("-> int64", "{self}.GetIndex"))
    get_shape = method(
        "TensorDesc.get_shape",
        "The length of an axis.",
        Form("offset: uint32 -> int64", "{self}.GetShape", S),
        offset="The axis.",
    )
    get_data_ptr = method("TensorDesc.get_data_ptr", "Where it starts.", Form("-> Address[T]", "{self}.GetDataPtr"))
    get_data_obj = method("TensorDesc.get_data_obj", "All of it.", Form("-> Global[T]", "{self}.GetDataObj", S))


_LIST = "data: Address, length: uint32 = 0xFFFFFFFF, shape_size: uint32 = 0xFFFFFFFF"
_ARGUMENTS = "((__gm__ void*)({data}), {length}, {shape_size})"
_MEANINGS = {
    "data": "The argument.",
    "length": "Its bytes, if they are known.",
    "shape_size": "Its count of tensors, if that is known.",
}


class ListTensorDesc(Value):
    hint = "tensors"
    __init__ = constructor(
        "ListTensorDesc", "Reads a list of tensors.", "", Form(_LIST, "ListTensorDesc" + _ARGUMENTS), **_MEANINGS
    )
    init = method("ListTensorDesc.init", "Points it at a list.", Form(_LIST, "{self}.Init" + _ARGUMENTS), **_MEANINGS)
    get_size = method(
        "ListTensorDesc.get_size", "How many tensors the list has.", Form("-> int32", "{self}.GetSize", S)
    )
    get_desc = method(
        "ListTensorDesc.get_desc",
        "Describes one of the tensors.",
        Form("desc: TensorDesc, index: uint32", "{self}.GetDesc", S),
        desc="Gets the description.",
        index="Which tensor.",
    )
    get_data_ptr = method(
        "ListTensorDesc.get_data_ptr",
        "Where one of the tensors starts.",
        Form("index: uint32, dtype: Type[T] -> Address[T]", "{self}.GetDataPtr<{T}>", S),
        index="Which tensor.",
    )
