"""The Matmul object."""

from __future__ import annotations

from typing import Any, cast

from asc.ir import builder
from asc.ir.nodes import Literal, Operation
from asc.language.adv.matmul_config import HEADER
from asc.language.core.enums import MatmulPolicy
from asc.language.core.range import Turns
from asc.language.core.value import Value
from asc.language.forms import ANY, Call, Form, constructor, function, method

_MEANINGS = {
    "tensor": "Where the result goes.",
    "tiling": "Its shapes and tiles.",
    "en_atomic": "1 adds to what is there, 2 keeps the larger, and 3 the smaller.",
    "en_sequential_write": "Writes each tile by itself from the tensor's start, and not at its place in the matrix.",
    "en_partial_sum": "Adds to the last tile's sums.",
    "sync": "Waits for the result.",
    "batch_a": "How many matrices A has.",
    "batch_b": "How many B has.",
    **{f"matrix_stride_{one}": f"Elements from one matrix of {one.upper()} to the next, or 0." for one in "abc"},
    "wait_iterate_batch": "A wait_iterate_batch will follow.",
}
_SYNC = "sync: Const[bool] = True"
_WRITING = "en_atomic: uint8 = 0, en_sequential_write: bool = False"
_STRIDES = "matrix_stride_a: uint32 = 0, matrix_stride_b: uint32 = 0, matrix_stride_c: uint32 = 0"
_BATCH = "batch_a: uint32, batch_b: uint32, en_sequential_write: bool"
_WAITED = "wait_iterate_batch: Const[bool] = False"


def _construct(call: Call) -> None:
    build, owner = builder.current(), call["self"]
    build.include(HEADER)
    arguments = [cast(Literal, (call[name] or call["c"]).lowered()).text for name in ("a", "b", "c", "bias")]
    arguments.append(call["matmul_config"].lowered().text if call["matmul_config"] else "::CFG_NORM")
    if policy := MatmulPolicy(call["matmul_policy"]):
        arguments += ["AscendC::MatmulCallBackFunc<>", f"AscendC::Impl::Detail::{policy.name}"]
    vars(owner).update(constructed_type=f"AscendC::Matmul<{', '.join(arguments)}>", dtype=call["c"].dtype)
    owner.expression = build.let(owner.new_variable(), None)


def _method(name: str, purpose: str, *forms: Form, limits: str = "", **meanings: str) -> Any:
    return method(f"Matmul.{name}", purpose, *forms, limits=limits, **(_MEANINGS | meanings))


def _set_tensor(matrix: str) -> Any:
    cpp = f"{{self}}.SetTensor{matrix}"
    return _method(
        f"set_tensor_{matrix.lower()}",
        f"Gives it {matrix}.",
        Form("tensor: BaseTensor, transpose: bool = False", cpp),
        Form("scalar: float32", cpp),
        tensor="Starts at this core's part of the matrix.",
        transpose="The tensor holds the transpose.",
        scalar="The one element of a matrix of 1 by 1.",
    )


def _wait(name: str, cpp: str) -> Any:
    return _method(f"wait_{name}", f"Waits for a call of {name} that did not.", Form("", "{self}." + cpp, ANY))


def _returning_tensor(signature: str, cpp: str) -> Form:
    return Form(f"{signature}, {_SYNC} -> Global[T]", cpp, ANY, changes=True)


class Matmul(Value):
    hint = "matmul"
    is_copyable = False
    __init__ = constructor(
        "adv.Matmul",
        "Computes C = A B + bias on the cube unit.",
        Form(
            "a: MatmulType, b: MatmulType, c: MatmulType, bias: MatmulType | None = None, "
            "matmul_config: MatmulConfig | None = None, matmul_policy: MatmulPolicy = MatmulPolicy.MatmulPolicy",
            "Matmul",
            emit=_construct,
        ),
        limits="register_matmul must get it before it is used.",
        a="The left matrix, of M by K.",
        b="The right one, of K by N.",
        c="The result.",
        bias="A row that is added to each of the result's. The default is as c.",
        matmul_config="Its options.",
        matmul_policy="Which tiles it computes.",
    )
    init = _method("init", "Gives it a tiling.", Form("tiling: TCubeTiling", "{self}.Init(&{tiling})"))
    end = _method("end", "Ends a product.", Form("", "{self}.End"))

    set_tensor_a, set_tensor_b = map(_set_tensor, "AB")
    set_bias = _method(
        "set_bias", "Gives it the bias.", Form("tensor: BaseTensor", "{self}.SetBias"), tensor="The row."
    )
    disable_bias = _method("disable_bias", "Takes the bias away.", Form("", "{self}.DisableBias"))
    set_org_shape = _method(
        "set_org_shape",
        "Changes the shapes of the whole matrices, from which it knows their strides.",
        Form(
            "org_m: int32, org_n: int32, org_ka: int32, org_kb: int32 | None = None, org_kc: int32 | None = None",
            "{self}.SetOrgShape",
        ),
        org_m="The rows of A.",
        org_n="The columns of B.",
        org_ka="The columns of A.",
        org_kb="The rows of B. The default is org_ka.",
        org_kc="The columns of C. The default is org_n.",
    )
    set_single_shape, set_tail = (
        _method(
            name,
            "Changes the size of this core's part.",
            Form(", ".join(f"{prefix}_{axis}: int32{default}" for axis in "mnk"), "{self}." + cpp),
            **{f"{prefix}_{axis}": f"Its length along {axis.upper()}, or -1 for no change." for axis in "mnk"},
        )
        for name, cpp, prefix, default in (
            ("set_single_shape", "SetSingleShape", "single", ""),
            ("set_tail", "SetTail", "tail", " = -1"),
        )
    )
    set_batch_num = _method(
        "set_batch_num", "Changes the size of a batch.", Form("batch_a: int32, batch_b: int32", "{self}.SetBatchNum")
    )
    set_quant_scalar = _method(
        "set_quant_scalar",
        "Has the sums scaled on their way out.",
        Form("quant_scalar: uint64", "{self}.SetQuantScalar"),
        quant_scalar="The bits of a float32 factor, with an offset and a sign above them.",
    )
    set_quant_vector = _method(
        "set_quant_vector",
        "Has each column of the sums scaled on its way out.",
        Form("quant_vector: Global[uint64]", "{self}.SetQuantVector"),
        quant_vector="For each column, a word as set_quant_scalar takes it.",
    )
    set_hf32 = _method(
        "set_hf32",
        "Has float32 operands rounded to 10 bits of fraction.",
        Form("enable_hf32: bool = False, trans_mode: int32 = 0", "{self}.SetHF32"),
        enable_hf32="Whether they are.",
        trans_mode="0 rounds ties to even, and 1 away from zero.",
    )
    set_workspace = _method(
        "set_workspace",
        "Gives it memory for the results that are not waited for.",
        Form("addr: Global", "{self}.SetWorkspace"),
        Form("addr: Address, size: int32", "{self}.SetWorkspace"),
        addr="The memory.",
        size="Its elements.",
    )

    iterate = _method(
        "iterate",
        "A loop over this core's tiles: the body of `with matmul.iterate() as count:` runs once after each.",
        Form(
            f"en_partial_sum: bool = False, {_SYNC}, local_c_matrix: Local | None = None -> bool",
            "{self}.Iterate<{sync}>",
            ANY,
            changes=True,
            emit=lambda call: Turns(call.emit),
        ),
        local_c_matrix="Holds the sums, in L0C.",
    )
    get_tensor_c = _method(
        "get_tensor_c",
        "Writes out the tile that iterate has computed.",
        Form(f"tensor: BaseTensor[T], {_WRITING}, {_SYNC}", "{self}.GetTensorC<{sync}>", ANY),
        Form(
            f"tensor: Global[T], {_WRITING}, {_SYNC}, optional_tensor: Local[T] | None = None",
            "{self}.GetTensorC<{sync}>({tensor}, {optional_tensor}, {en_atomic}, {en_sequential_write})",
            ANY,
        ),
        _returning_tensor(_WRITING, "{self}.GetTensorC<{sync}>"),
        limits="Without a tensor, it writes to the workspace, and returns that place.",
        optional_tensor="Gets the tile too.",
    )
    async_get_tensor_c = _method(
        "async_get_tensor_c",
        "Starts to write out the next tile.",
        Form("c: Local[T]", "{self}.AsyncGetTensorC", ANY),
        c="Where it goes.",
    )
    iterate_all = _method(
        "iterate_all",
        "Computes all of this core's part.",
        Form(
            f"tensor: BaseTensor[T], en_atomic: uint8 = 0, {_SYNC}, en_sequential_write: bool = False, "
            "wait_iterate_all: bool = False, fake_msg: bool = False",
            "{self}.IterateAll<{sync}>",
            ANY,
        ),
        wait_iterate_all="A wait_iterate_all will follow.",
        fake_msg="Computes nothing, and only keeps step with the other vector core.",
    )
    iterate_batch = _method(
        "iterate_batch",
        "Computes a batch of products.",
        Form(
            f"tensor: BaseTensor[T], {_BATCH}, {_STRIDES}, en_partial_sum: bool = False, en_atomic: uint8 = 0, "
            f"{_SYNC}, {_WAITED}",
            "{self}.IterateBatch<{sync}, {wait_iterate_batch}>",
            ANY,
        ),
        limits="The larger of batch_a and batch_b is a multiple of the other.",
    )
    iterate_n_batch = _method(
        "iterate_n_batch",
        "Computes several batches into the workspace.",
        Form(
            f"batch_loop: uint32, {_BATCH}, {_STRIDES}, {_SYNC}, {_WAITED}",
            "{self}.IterateNBatch<{sync}, {wait_iterate_batch}>",
            ANY,
        ),
        batch_loop="How many.",
    )
    get_batch_tensor_c = _method(
        "get_batch_tensor_c",
        "The next batch that iterate_n_batch has computed.",
        Form(f"tensor: Local[T], {_BATCH} = False, {_SYNC}", "{self}.GetBatchTensorC<{sync}>", ANY),
        _returning_tensor(f"{_BATCH} = False", "{self}.GetBatchTensorC<{sync}>"),
    )
    wait_get_tensor_c = _wait("get_tensor_c", "WaitGetTensorC")
    wait_iterate_all = _wait("iterate_all", "WaitIterateAll")
    wait_iterate_batch = _wait("iterate_batch", "WaitIterateBatch")


def _register(call: Call) -> None:
    build = builder.current()
    if not build.is_in_kernel:
        raise TypeError("register_matmul ends the cube core's share of a kernel, so a device function cannot call it")
    operands = [one for name in ("pipe", "workspace", "matmul", "tiling") for one in call.lowered(name)]
    build.do(Operation(f"REGIST_MATMUL_OBJ(&{{}}, {{}}, {{}}{', &{}' * (len(operands) - 3)})", tuple(operands)))


register_matmul = function(
    "adv.register_matmul",
    "Makes a Matmul ready. In a mixed kernel the cube core serves it from here on, and the vector cores go on alone.",
    Form(
        "pipe: TPipe, workspace: Address, matmul: Matmul, tiling: TCubeTiling | None = None",
        "REGIST_MATMUL_OBJ",
        emit=_register,
    ),
    limits="The kernel itself must call it, and not a device function.",
    pipe="The kernel's pipe.",
    workspace="The system workspace.",
    matmul="The object.",
    tiling="Without one, the object's init must follow.",
)
