# Written by scripts/write_stubs.py.
# mypy: disable-error-code="assignment, misc, overload-cannot-match, overload-overlap, override, valid-type"
from typing import overload

from asc.language import (
    BatchMode,
    BatchOutMode,
    GlobalAddress,
    GlobalTensor,
    IterateMode,
    IterateOrder,
    LocalTensor,
    MatmulPolicy,
    Scalar,
    ScheduleType,
    TPipe,
)
from asc.language.adv.matmul import Matmul as _Matmul
from asc.language.adv.matmul_config import MatmulBatchParams as _MatmulBatchParams
from asc.language.adv.matmul_config import MatmulConfig as _MatmulConfig
from asc.language.adv.matmul_config import MatmulFuncParams as _MatmulFuncParams
from asc.language.adv.matmul_config import MatmulQuantParams as _MatmulQuantParams
from asc.language.adv.matmul_config import MatmulShapeParams as _MatmulShapeParams
from asc.language.adv.matmul_config import MatmulType, TCubeTiling, get_mm_config
from asc.language.adv.quantization import QuantConfig as _QuantConfig
from asc.language.adv.rows import RmsNormTiling, SoftmaxTiling
from asc.language.core.tensor import BaseTensor

_Int = int | Scalar
_Bool = bool | Scalar
_Number = float | Scalar

__all__ = [
    "Matmul",
    "MatmulBatchParams",
    "MatmulConfig",
    "MatmulFuncParams",
    "MatmulQuantParams",
    "MatmulShapeParams",
    "MatmulType",
    "QuantConfig",
    "RmsNormTiling",
    "SoftmaxTiling",
    "TCubeTiling",
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "axpy",
    "ceil",
    "concat",
    "cos",
    "cosh",
    "digamma",
    "erf",
    "erfc",
    "exp",
    "extract",
    "floor",
    "frac",
    "get_basic_config",
    "get_ib_share_norm_config",
    "get_mdl_config",
    "get_mm_config",
    "get_normal_config",
    "get_special_mdl_config",
    "lgamma",
    "log",
    "power",
    "quant",
    "register_matmul",
    "rmsnorm",
    "round",
    "sign",
    "sin",
    "sinh",
    "softmax",
    "tan",
    "tanh",
    "trunc",
    "xor",
]

class Matmul(_Matmul):
    def __init__(
        self,
        a: MatmulType,
        b: MatmulType,
        c: MatmulType,
        bias: MatmulType | None = ...,
        matmul_config: MatmulConfig | None = ...,
        matmul_policy: MatmulPolicy = ...,
    ) -> None:
        """Computes C = A B + bias on the cube unit."""
    def init(self, tiling: TCubeTiling) -> None:
        """Gives it a tiling."""
    def end(self) -> None:
        """Ends a product."""
    @overload
    def set_tensor_a(self, tensor: BaseTensor, transpose: _Bool = ...) -> None:
        """Gives it A."""
    @overload
    def set_tensor_a(self, scalar: _Number) -> None: ...
    @overload
    def set_tensor_b(self, tensor: BaseTensor, transpose: _Bool = ...) -> None:
        """Gives it B."""
    @overload
    def set_tensor_b(self, scalar: _Number) -> None: ...
    def set_bias(self, tensor: BaseTensor) -> None:
        """Gives it the bias."""
    def disable_bias(self) -> None:
        """Takes the bias away."""
    def set_org_shape(
        self, org_m: _Int, org_n: _Int, org_ka: _Int, org_kb: _Int | None = ..., org_kc: _Int | None = ...
    ) -> None:
        """Changes the shapes of the whole matrices, from which it knows their strides."""
    def set_single_shape(self, single_m: _Int, single_n: _Int, single_k: _Int) -> None:
        """Changes the size of this core's part."""
    def set_tail(self, tail_m: _Int = ..., tail_n: _Int = ..., tail_k: _Int = ...) -> None:
        """Changes the size of this core's part."""
    def set_batch_num(self, batch_a: _Int, batch_b: _Int) -> None:
        """Changes the size of a batch."""
    def set_quant_scalar(self, quant_scalar: _Int) -> None:
        """Has the sums scaled on their way out."""
    def set_quant_vector(self, quant_vector: GlobalTensor) -> None:
        """Has each column of the sums scaled on its way out."""
    def set_hf32(self, enable_hf32: _Bool = ..., trans_mode: _Int = ...) -> None:
        """Has float32 operands rounded to 10 bits of fraction."""
    @overload
    def set_workspace(self, addr: GlobalTensor) -> None:
        """Gives it memory for the results that are not waited for."""
    @overload
    def set_workspace(self, addr: GlobalAddress, size: _Int) -> None: ...
    def iterate(
        self, en_partial_sum: _Bool = ..., sync: bool = ..., local_c_matrix: LocalTensor | None = ...
    ) -> Scalar:
        """A loop over this core's tiles: the body of `with matmul.iterate() as count:` runs once after each."""
    @overload
    def get_tensor_c(
        self, tensor: BaseTensor, en_atomic: _Int = ..., en_sequential_write: _Bool = ..., sync: bool = ...
    ) -> None:
        """Writes out the tile that iterate has computed."""
    @overload
    def get_tensor_c(
        self,
        tensor: GlobalTensor,
        en_atomic: _Int = ...,
        en_sequential_write: _Bool = ...,
        sync: bool = ...,
        optional_tensor: LocalTensor | None = ...,
    ) -> None: ...
    @overload
    def get_tensor_c(
        self, en_atomic: _Int = ..., en_sequential_write: _Bool = ..., sync: bool = ...
    ) -> GlobalTensor: ...
    def async_get_tensor_c(self, c: LocalTensor) -> None:
        """Starts to write out the next tile."""
    def iterate_all(
        self,
        tensor: BaseTensor,
        en_atomic: _Int = ...,
        sync: bool = ...,
        en_sequential_write: _Bool = ...,
        wait_iterate_all: _Bool = ...,
        fake_msg: _Bool = ...,
    ) -> None:
        """Computes all of this core's part."""
    def iterate_batch(
        self,
        tensor: BaseTensor,
        batch_a: _Int,
        batch_b: _Int,
        en_sequential_write: _Bool,
        matrix_stride_a: _Int = ...,
        matrix_stride_b: _Int = ...,
        matrix_stride_c: _Int = ...,
        en_partial_sum: _Bool = ...,
        en_atomic: _Int = ...,
        sync: bool = ...,
        wait_iterate_batch: bool = ...,
    ) -> None:
        """Computes a batch of products."""
    def iterate_n_batch(
        self,
        batch_loop: _Int,
        batch_a: _Int,
        batch_b: _Int,
        en_sequential_write: _Bool,
        matrix_stride_a: _Int = ...,
        matrix_stride_b: _Int = ...,
        matrix_stride_c: _Int = ...,
        sync: bool = ...,
        wait_iterate_batch: bool = ...,
    ) -> None:
        """Computes several batches into the workspace."""
    @overload
    def get_batch_tensor_c(
        self, tensor: LocalTensor, batch_a: _Int, batch_b: _Int, en_sequential_write: _Bool = ..., sync: bool = ...
    ) -> None:
        """The next batch that iterate_n_batch has computed."""
    @overload
    def get_batch_tensor_c(
        self, batch_a: _Int, batch_b: _Int, en_sequential_write: _Bool = ..., sync: bool = ...
    ) -> GlobalTensor: ...
    def wait_get_tensor_c(self) -> None:
        """Waits for a call of get_tensor_c that did not."""
    def wait_iterate_all(self) -> None:
        """Waits for a call of iterate_all that did not."""
    def wait_iterate_batch(self) -> None:
        """Waits for a call of iterate_batch that did not."""

class MatmulBatchParams(_MatmulBatchParams):
    def __init__(self, is_b_batch: bool = ..., batch_mode: BatchMode = ..., is_bias_batch: bool = ...) -> None:
        """The batches for get_mm_config."""

class MatmulConfig(_MatmulConfig):
    def __init__(
        self,
        do_norm: bool = ...,
        do_basic_block: bool = ...,
        do_multi_data_load: bool = ...,
        basic_m: int = ...,
        basic_n: int = ...,
        basic_k: int = ...,
        intrinsics_check: bool = ...,
        is_n_batch: bool = ...,
        en_vec_nd2nz: bool = ...,
        do_special_basic_block: bool = ...,
        do_mte2_preload: int = ...,
        single_core_m: int = ...,
        single_core_n: int = ...,
        single_core_k: int = ...,
        step_m: int = ...,
        step_n: int = ...,
        base_mn: int = ...,
        single_core_mn: int = ...,
        en_unit_flag: bool = ...,
        is_per_tensor: bool = ...,
        has_anti_quant_offset: bool = ...,
        do_ib_share_norm: bool = ...,
        do_special_mdl: bool = ...,
        enable_init: bool = ...,
        batch_mode: BatchMode = ...,
        enable_end: bool = ...,
        enable_get_tensor_c: bool = ...,
        enable_set_org_shape: bool = ...,
        enable_set_bias: bool = ...,
        enable_set_tail: bool = ...,
        enable_quant_vector: bool = ...,
        enable_set_define_data: bool = ...,
        iterate_mode: IterateMode = ...,
        enable_reuse: bool = ...,
        enable_ub_reuse: bool = ...,
        enable_l1_cache_ub: bool = ...,
        intra_block_part_sum: bool = ...,
        iterate_order: IterateOrder = ...,
        schedule_type: ScheduleType = ...,
        enable_double_cache: bool = ...,
        is_bias_batch: bool = ...,
        enable_static_pad_zeros: bool = ...,
        is_partial_output: bool = ...,
        enable_mix_dual_master: bool = ...,
        is_a2b2_shared: bool = ...,
        is_enable_channel_split: bool = ...,
        enable_kdim_reorder_load: bool = ...,
        is_co1_shared: bool = ...,
        shared_co1_buffer_size: int = ...,
        batch_out_mode: BatchOutMode = ...,
    ) -> None:
        """The options of a Matmul."""

class MatmulFuncParams(_MatmulFuncParams):
    def __init__(
        self,
        intrinsics_limit: bool = ...,
        en_vec_nd2_nz: bool = ...,
        enable_double_cache: bool = ...,
        enable_l1_cache: bool = ...,
        do_mte2_pre_load: int = ...,
        iterate_order: IterateOrder = ...,
        schedule_type: ScheduleType = ...,
        enable_reuse: bool = ...,
        enable_ub_reuse: bool = ...,
        is_partial_output: bool = ...,
        is_a2_b2_shared: bool = ...,
        is_enable_channel_split: bool = ...,
        enable_kdim_reorder_load: bool = ...,
    ) -> None:
        """The features for get_mm_config."""

class MatmulQuantParams(_MatmulQuantParams):
    def __init__(self, is_per_tensor: bool = ..., has_anti_quant_offset: bool = ...) -> None:
        """The quantisation for get_mm_config."""

class MatmulShapeParams(_MatmulShapeParams):
    def __init__(
        self,
        single_core_m: int = ...,
        single_core_n: int = ...,
        single_core_k: int = ...,
        basic_m: int = ...,
        basic_n: int = ...,
        basic_k: int = ...,
    ) -> None:
        """The sizes for get_mm_config."""

class QuantConfig(_QuantConfig):
    def __init__(
        self, calc_count: int = ..., offset_count: int = ..., scale_count: int = ..., work_local_size: int = ...
    ) -> None:
        """The sizes of a quant, as constants."""

def acos(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the arc cosine of src, for each element."""

def acosh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the inverse hyperbolic cosine of src, for each element."""

def asin(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the arc sine of src, for each element."""

def asinh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the inverse hyperbolic sine of src, for each element."""

def atan(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the arc tangent of src, for each element."""

def atanh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the inverse hyperbolic tangent of src, for each element."""

def axpy(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: _Number,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src * scalar + dst, for each element."""

def ceil(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src rounded up, for each element."""

def concat(dst: LocalTensor, src: LocalTensor, tmp: LocalTensor, repeat_time: _Int) -> None:
    """Prepares scores for asc.sort. On the chips here, that makes dst another view of src."""

def cos(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the cosine of src, for each element."""

def cosh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the hyperbolic cosine of src, for each element."""

def digamma(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the derivative of lgamma at src, for each element."""

def erf(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the error function of src, for each element."""

def erfc(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = 1 - erf(src), for each element."""

def exp(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int,
    taylor_expand_level: int,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = e to the power of src, for each element, with a choice of precision."""

def extract(dst_value: LocalTensor, dst_index: LocalTensor, src: LocalTensor, repeat_time: _Int) -> None:
    """Splits a sorted list into its scores and its indices."""

def floor(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src rounded down, for each element."""

def frac(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src - trunc(src), for each element."""

def get_basic_config(
    basic_m: int,
    basic_n: int,
    basic_k: int,
    intrinsics_limit: bool = ...,
    batch_loop: bool = ...,
    bmm_mode: BatchMode = ...,
) -> MatmulConfig:
    """The MatmulConfig for tiles of one size."""

def get_ib_share_norm_config(
    intrinsics_limit: bool = ...,
    batch_loop: bool = ...,
    is_vec_nd2_nz: bool = ...,
    bmm_mode: BatchMode = ...,
    is_double_cache: bool = ...,
    en_unit_flag: bool = ...,
) -> MatmulConfig:
    """The MatmulConfig for a matrix that both vector cores use."""

def get_mdl_config(
    intrinsics_limit: bool = ...,
    batch_loop: bool = ...,
    do_mte2_preload: int = ...,
    is_vec_nd2_nz: bool = ...,
    is_per_tensor: bool = ...,
    has_anti_quant_offset: bool = ...,
    en_unit_flag: bool = ...,
    is_msg_reuse: bool = ...,
    enable_ub_reuse: bool = ...,
    enable_l1_cache_ub: bool = ...,
    enable_mix_dual_master: bool = ...,
    enable_kdim_reorder_load: bool = ...,
) -> MatmulConfig:
    """The MatmulConfig for large products."""

def get_normal_config(
    intrinsics_limit: bool = ...,
    batch_loop: bool = ...,
    is_vec_nd2_nz: bool = ...,
    bmm_mode: BatchMode = ...,
    is_msg_reuse: bool = ...,
    iterate_order: IterateOrder = ...,
    schedule_type: ScheduleType = ...,
    en_unit_flag: bool = ...,
) -> MatmulConfig:
    """The MatmulConfig for most products."""

def get_special_mdl_config(
    intrinsics_limit: bool = ...,
    batch_loop: bool = ...,
    do_mte2_pre_load: int = ...,
    is_vec_nd2_nz: bool = ...,
    is_per_tensor: bool = ...,
    has_anti_quant_offset: bool = ...,
) -> MatmulConfig:
    """The MatmulConfig for large products that load two tiles of B at a time."""

def lgamma(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the logarithm of |gamma(src)|, for each element."""

def log(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the natural logarithm of src, for each element."""

def power(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src0 to the power of src1, for each element."""

def quant(
    dst: LocalTensor,
    src: LocalTensor,
    scale: _Number,
    offset: _Number,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    reuse_source: bool = ...,
    config: QuantConfig | None = ...,
) -> None:
    """dst = src * scale + offset, for each element, rounded and held to int8."""

def register_matmul(pipe: TPipe, workspace: GlobalAddress, matmul: Matmul, tiling: TCubeTiling | None = ...) -> None:
    """Makes a Matmul ready. In a mixed kernel the cube core serves it from here on, and the vector cores
    go on alone."""

def rmsnorm(
    dst: LocalTensor,
    src: LocalTensor,
    gamma: LocalTensor,
    epsilon: _Number,
    tiling: RmsNormTiling,
    temp_buffer: LocalTensor | None = ...,
    basic_block: bool = ...,
) -> None:
    """Divides each row by the root of its mean square, and multiplies it by gamma."""

def round(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src rounded to the nearest integer, ties to even, for each element."""

def sign(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = -1, 0 or 1, as src is negative, zero or positive, for each element."""

def sin(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the sine of src, for each element."""

def sinh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the hyperbolic sine of src, for each element."""

def softmax(
    dst: LocalTensor,
    sum: LocalTensor,
    max: LocalTensor,
    src: LocalTensor,
    tiling: SoftmaxTiling,
    temp_buffer: LocalTensor | None = ...,
    reuse_source: bool = ...,
    basic_block: bool = ...,
    data_format_nz: bool = ...,
) -> None:
    """The softmax of each row."""

def tan(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the tangent of src, for each element."""

def tanh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the hyperbolic tangent of src, for each element."""

def trunc(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src rounded towards zero, for each element."""

def xor(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src0 ^ src1, for each element."""
