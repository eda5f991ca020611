# Written by scripts/write_stubs.py.
# mypy: disable-error-code="assignment, misc, overload-cannot-match, overload-overlap, override, valid-type"
from collections.abc import Sequence
from typing import overload

from asc.language import adv
from asc.language.basic.cube import FixpipeConfig as _FixpipeConfig
from asc.language.basic.cube import FixpipeParamsV220 as _FixpipeParamsV220
from asc.language.basic.cube import InitConstValueParams as _InitConstValueParams
from asc.language.basic.cube import LoadData2DParams as _LoadData2DParams
from asc.language.basic.cube import LoadData2dTransposeParams as _LoadData2dTransposeParams
from asc.language.basic.cube import LoadData3DParamsV2 as _LoadData3DParamsV2
from asc.language.basic.cube import MmadParams as _MmadParams
from asc.language.basic.debugging import CheckLocalMemoryIAParam as _CheckLocalMemoryIAParam
from asc.language.basic.list_tensor import ListTensorDesc as _ListTensorDesc
from asc.language.basic.list_tensor import TensorDesc as _TensorDesc
from asc.language.basic.sorting import MrgSortSrcList as _MrgSortSrcList
from asc.language.core.aipp_types import (
    AippChannelPaddingParams,
    AippColorSpaceConvParams,
    AippDataTypeConvParams,
    AippPaddingParams,
    AippSingleLineParams,
    AippSwapParams,
)
from asc.language.core.aipp_types import AippParams as _AippParams
from asc.language.core.array import Array, array
from asc.language.core.constexpr import ConstExpr, static_assert
from asc.language.core.dtype import (
    DataType,
    bfloat16,
    double,
    float16,
    float32,
    float64,
    float_,
    half,
    int8,
    int16,
    int32,
    int64,
    int_,
    uint8,
    uint16,
    uint32,
    uint64,
    void,
)
from asc.language.core.enums import (
    CMPMODE,
    AippInputFormat,
    AtomicDtype,
    AtomicOp,
    BatchMode,
    BatchOutMode,
    BlockMode,
    CacheLine,
    CacheMode,
    CacheRwMode,
    CO2Layout,
    CubeFormat,
    DataFormat,
    DcciDst,
    DeqScale,
    GatherMaskMode,
    HardEvent,
    Hardware,
    IterateMode,
    IterateOrder,
    LayoutMode,
    MaskMode,
    MatmulConfigMode,
    MatmulPolicy,
    MemDsbT,
    PipeID,
    QuantModes,
    ReduceOrder,
    RoundMode,
    ScheduleType,
    SelMode,
    TPosition,
    TransposeType,
    pad_t,
)
from asc.language.core.memory_allocator import LocalMemAllocator as _LocalMemAllocator
from asc.language.core.ops import (
    DEFAULT_C0_SIZE,
    ONE_BLK_SIZE,
    TOTAL_L0C_SIZE,
    TOTAL_L1_SIZE,
    ceildiv,
    inline,
    number,
    property,
)
from asc.language.core.range import range, static_range
from asc.language.core.scalar import GlobalAddress, Scalar
from asc.language.core.struct import Field, Struct, StructField
from asc.language.core.tensor import BaseTensor
from asc.language.core.tensor import GlobalTensor as _GlobalTensor
from asc.language.core.tensor import LocalTensor as _LocalTensor
from asc.language.core.types import BinaryRepeatParams as _BinaryRepeatParams
from asc.language.core.types import BrcbRepeatParams as _BrcbRepeatParams
from asc.language.core.types import CopyRepeatParams as _CopyRepeatParams
from asc.language.core.types import DataCopyEnhancedParams as _DataCopyEnhancedParams
from asc.language.core.types import DataCopyExtParams as _DataCopyExtParams
from asc.language.core.types import DataCopyPadExtParams as _DataCopyPadExtParams
from asc.language.core.types import DataCopyPadParams as _DataCopyPadParams
from asc.language.core.types import DataCopyParams as _DataCopyParams
from asc.language.core.types import GatherMaskParams as _GatherMaskParams
from asc.language.core.types import GatherRepeatParams as _GatherRepeatParams
from asc.language.core.types import MrgSort4Info as _MrgSort4Info
from asc.language.core.types import Nd2NzParams as _Nd2NzParams
from asc.language.core.types import Nz2NdParamsFull as _Nz2NdParamsFull
from asc.language.core.types import ShapeInfo as _ShapeInfo
from asc.language.core.types import SliceInfo as _SliceInfo
from asc.language.core.types import TransDataTo5HDParams as _TransDataTo5HDParams
from asc.language.core.types import TransposeParamsExt as _TransposeParamsExt
from asc.language.core.types import UnaryRepeatParams as _UnaryRepeatParams
from asc.language.core.types import VdeqInfo as _VdeqInfo
from asc.language.fwk.tpipe import TBuf as _TBuf
from asc.language.fwk.tpipe import TBufPool as _TBufPool
from asc.language.fwk.tpipe import TPipe as _TPipe
from asc.language.fwk.tpipe import TQueBind as _TQueBind

_Int = int | Scalar
_Bool = bool | Scalar
_Number = float | Scalar

__all__ = [
    "adv",
    "AippChannelPaddingParams",
    "AippColorSpaceConvParams",
    "AippDataTypeConvParams",
    "AippInputFormat",
    "AippPaddingParams",
    "AippParams",
    "AippSingleLineParams",
    "AippSwapParams",
    "AtomicDtype",
    "AtomicOp",
    "BatchMode",
    "BatchOutMode",
    "BinaryRepeatParams",
    "BlockMode",
    "BrcbRepeatParams",
    "CMPMODE",
    "CO2Layout",
    "CacheLine",
    "CacheMode",
    "CacheRwMode",
    "CheckLocalMemoryIAParam",
    "ConstExpr",
    "CopyRepeatParams",
    "CubeFormat",
    "DEFAULT_C0_SIZE",
    "DataCopyEnhancedParams",
    "DataCopyExtParams",
    "DataCopyPadExtParams",
    "DataCopyPadParams",
    "DataCopyParams",
    "DataFormat",
    "DataType",
    "DcciDst",
    "DeqScale",
    "Field",
    "FixpipeConfig",
    "FixpipeParamsV220",
    "GatherMaskMode",
    "GatherMaskParams",
    "GatherRepeatParams",
    "GlobalAddress",
    "GlobalTensor",
    "HardEvent",
    "Hardware",
    "InitConstValueParams",
    "IterateMode",
    "IterateOrder",
    "LayoutMode",
    "ListTensorDesc",
    "LoadData2DParams",
    "LoadData2dTransposeParams",
    "LoadData3DParamsV2",
    "LocalMemAllocator",
    "LocalTensor",
    "LocalTensorAuto",
    "MaskMode",
    "MatmulConfigMode",
    "MatmulPolicy",
    "MemDsbT",
    "MmadParams",
    "MrgSort4Info",
    "MrgSortSrcList",
    "Nd2NzParams",
    "Nz2NdParamsFull",
    "ONE_BLK_SIZE",
    "PipeID",
    "QuantModes",
    "ReduceOrder",
    "RoundMode",
    "Scalar",
    "ScheduleType",
    "SelMode",
    "ShapeInfo",
    "SliceInfo",
    "Struct",
    "StructField",
    "TBuf",
    "TBufPool",
    "TOTAL_L0C_SIZE",
    "TOTAL_L1_SIZE",
    "TPipe",
    "TPosition",
    "TQue",
    "TQueBind",
    "TensorDesc",
    "TransDataTo5HDParams",
    "TransposeParamsExt",
    "TransposeType",
    "UnaryRepeatParams",
    "VdeqInfo",
    "abs",
    "add",
    "add_deq_relu",
    "add_relu",
    "add_relu_cast",
    "adds",
    "array",
    "ascend_is_aic",
    "ascend_is_aiv",
    "axpy",
    "bfloat16",
    "bilinear_interpolation",
    "bitwise_and",
    "bitwise_not",
    "bitwise_or",
    "block_reduce_max",
    "block_reduce_min",
    "block_reduce_sum",
    "brcb",
    "cast",
    "cast_deq",
    "ceildiv",
    "check_local_memory_ia",
    "compare",
    "compare_scalar",
    "copy",
    "count_bits_cnt_same_as_sign_bit",
    "cross_core_set_flag",
    "cross_core_wait_flag",
    "data_cache_clean_and_invalid",
    "data_cache_preload",
    "data_copy",
    "data_copy_pad",
    "data_sync_barrier",
    "div",
    "double",
    "dump_acc_chk_point",
    "dump_tensor",
    "duplicate",
    "exp",
    "fixpipe",
    "float16",
    "float32",
    "float64",
    "float_",
    "fused_mul_add",
    "fused_mul_add_relu",
    "gather",
    "gather_mask",
    "gatherb",
    "get_arch_version",
    "get_block_idx",
    "get_block_num",
    "get_cmp_mask",
    "get_data_block_size_in_bytes",
    "get_gather_mask_remain_count",
    "get_hccl_context",
    "get_icache_preload_status",
    "get_mrg_sort_result",
    "get_program_counter",
    "get_shape_size",
    "get_sort_len",
    "get_sort_offset",
    "get_store_atomic_config",
    "get_sub_block_idx",
    "get_sub_block_num",
    "get_sys_workspace",
    "get_system_cycle",
    "get_task_ratio",
    "get_tpipe_ptr",
    "half",
    "ib_set",
    "ib_wait",
    "icache_preload",
    "init_const_value",
    "init_soc_state",
    "inline",
    "int16",
    "int32",
    "int64",
    "int8",
    "int_",
    "leaky_relu",
    "ln",
    "load_data",
    "load_data_with_transpose",
    "max",
    "maxs",
    "metrics_prof_start",
    "metrics_prof_stop",
    "min",
    "mins",
    "mmad",
    "mrg_sort",
    "mul",
    "mul_add_dst",
    "mul_cast",
    "muls",
    "notify_next_block",
    "number",
    "pad_t",
    "pair_reduce_sum",
    "pipe_barrier",
    "print_time_stamp",
    "printf",
    "property",
    "range",
    "reciprocal",
    "reduce_max",
    "reduce_min",
    "reduce_sum",
    "relu",
    "repeat_reduce_sum",
    "reset_mask",
    "rsqrt",
    "scalar_cast",
    "scalar_count_leading_zero",
    "scalar_get_count_of_value",
    "scalar_get_sff_value",
    "scatter",
    "select",
    "set_aipp_functions",
    "set_atomic_add",
    "set_atomic_max",
    "set_atomic_min",
    "set_atomic_none",
    "set_atomic_type",
    "set_cmp_mask",
    "set_deq_scale",
    "set_flag",
    "set_hccl_context",
    "set_hf32_mode",
    "set_hf32_trans_mode",
    "set_mask_count",
    "set_mask_norm",
    "set_mm_layout_transform",
    "set_pad_value",
    "set_store_atomic_config",
    "set_sys_workspace",
    "set_vector_mask",
    "shift_left",
    "shift_right",
    "sort",
    "sort32",
    "sqrt",
    "static_assert",
    "static_range",
    "sub",
    "sub_relu",
    "sub_relu_cast",
    "sync_all",
    "trans_data_to_5hd",
    "transpose",
    "trap",
    "uint16",
    "uint32",
    "uint64",
    "uint8",
    "void",
    "wait_flag",
    "wait_pre_block",
    "whole_reduce_max",
    "whole_reduce_min",
    "whole_reduce_sum",
]

class AippParams(_AippParams):
    def __init__(
        self,
        dtype: DataType,
        padding_params: AippPaddingParams | None = ...,
        swap_params: AippSwapParams | None = ...,
        single_line_params: AippSingleLineParams | None = ...,
        dtc_params: AippDataTypeConvParams | None = ...,
        c_padding_params: AippChannelPaddingParams | None = ...,
        csc_params: AippColorSpaceConvParams | None = ...,
    ) -> None:
        """All that set_aipp_functions takes."""

class BinaryRepeatParams(_BinaryRepeatParams):
    def __init__(
        self,
        dst_blk_stride: _Int = ...,
        src0_blk_stride: _Int = ...,
        src1_blk_stride: _Int = ...,
        dst_rep_stride: _Int = ...,
        src0_rep_stride: _Int = ...,
        src1_rep_stride: _Int = ...,
    ) -> None:
        """The strides of an instruction with two sources. The defaults leave no gaps."""

class BrcbRepeatParams(_BrcbRepeatParams):
    def __init__(self, dst_blk_stride: _Int = ..., dst_rep_stride: _Int = ...) -> None:
        """The strides of brcb."""

class CheckLocalMemoryIAParam(_CheckLocalMemoryIAParam):
    def __init__(
        self,
        enable_bit: _Int = ...,
        start_addr: _Int = ...,
        end_addr: _Int = ...,
        is_scalar_read: _Bool = ...,
        is_scalar_write: _Bool = ...,
        is_vector_read: _Bool = ...,
        is_vector_write: _Bool = ...,
        is_mte_read: _Bool = ...,
        is_mte_write: _Bool = ...,
        is_enable: _Bool = ...,
    ) -> None:
        """Describes a watchpoint on the UB."""

class CopyRepeatParams(_CopyRepeatParams):
    def __init__(
        self, dst_stride: _Int = ..., src_stride: _Int = ..., dst_repeat_size: _Int = ..., src_repeat_size: _Int = ...
    ) -> None:
        """The strides of copy, in blocks of 32 bytes."""

class DataCopyEnhancedParams(_DataCopyEnhancedParams):
    def __init__(
        self,
        block_mode: BlockMode = ...,
        deq_scale: DeqScale = ...,
        deq_value_in: _Int = ...,
        sid_store_mode_in: _Int = ...,
        is_relu_in: _Bool = ...,
        pad_mode_in: pad_t = ...,
        pad_value_in: _Int = ...,
    ) -> None:
        """Options of a copy out of the cube unit. Copies between global memory and the UB ignore them."""

class DataCopyExtParams(_DataCopyExtParams):
    def __init__(
        self,
        block_count: _Int = ...,
        block_len: _Int = ...,
        src_stride: _Int = ...,
        dst_stride: _Int = ...,
        rsv: _Int = ...,
    ) -> None:
        """The bursts of data_copy_pad, with room for longer ones."""

class DataCopyPadExtParams(_DataCopyPadExtParams):
    def __init__(
        self,
        dtype: DataType,
        is_pad: _Bool = ...,
        left_padding: _Int = ...,
        right_padding: _Int = ...,
        padding_value: _Number = ...,
    ) -> None:
        """How data_copy_pad pads, where its bursts are DataCopyExtParams."""

class DataCopyPadParams(_DataCopyPadParams):
    def __init__(
        self, is_pad: _Bool = ..., left_padding: _Int = ..., right_padding: _Int = ..., padding_value: _Int = ...
    ) -> None:
        """How data_copy_pad pads, where its bursts are DataCopyParams."""

class DataCopyParams(_DataCopyParams):
    def __init__(
        self, block_count: _Int = ..., block_len: _Int = ..., src_stride: _Int = ..., dst_stride: _Int = ...
    ) -> None:
        """Describes a copy as bursts with gaps between them."""

class FixpipeConfig(_FixpipeConfig):
    def __init__(self, layout: CO2Layout) -> None:
        """The layout in which fixpipe writes."""

class FixpipeParamsV220(_FixpipeParamsV220):
    def __init__(
        self,
        n_size: _Int,
        m_size: _Int,
        src_stride: _Int,
        dst_stride: _Int,
        quant_pre: QuantModes = ...,
        deq_scalar: _Int = ...,
        nd_num: _Int = ...,
        src_nd_stride: _Int = ...,
        dst_nd_stride: _Int = ...,
        relu_en: _Bool = ...,
        unit_flag: _Int = ...,
        is_channel_split: _Bool = ...,
    ) -> None:
        """Describes how sums leave L0C."""

class GatherMaskParams(_GatherMaskParams):
    def __init__(
        self,
        src0_block_stride: _Int = ...,
        repeat_times: _Int = ...,
        src0_repeat_stride: _Int = ...,
        src1_repeat_stride: _Int = ...,
    ) -> None:
        """The repeats and strides of gather_mask, in blocks of 32 bytes."""

class GatherRepeatParams(_GatherRepeatParams):
    def __init__(self, dst_blk_stride: _Int = ..., dst_rep_stride: _Int = ...) -> None:
        """The strides of gatherb."""

class GlobalTensor(_GlobalTensor):
    def __init__(self) -> None:
        """A view of global memory. It gets its memory, and the type of its elements, from set_global_buffer."""
    def set_global_buffer(self, buffer: GlobalAddress, buffer_size: _Int | None = ...) -> None:
        """Points it at memory."""
    def get_phy_addr(self, offset: _Int | None = ...) -> GlobalAddress:
        """The address of an element."""
    def get_value(self, offset: _Int) -> Scalar:
        """Reads one element."""
    def set_value(self, offset: _Int, value: _Number) -> None:
        """Writes one element."""
    def get_size(self) -> Scalar:
        """The elements that set_global_buffer stated, or 0."""
    def set_l2_cache_hint(self, mode: CacheMode = ..., rw_mode: CacheRwMode = ...) -> None:
        """Says how the L2 cache should treat it, which changes no result."""
    def reinterpret_cast(self, dtype: DataType) -> GlobalTensor:
        """The same bytes, as elements of another type."""
    def get_shape_info(self) -> ShapeInfo:
        """The shape that it was given."""
    def set_shape_info(self, shape_info: ShapeInfo) -> None:
        """Gives it a shape, which only the functions that ask for one look at."""

class InitConstValueParams(_InitConstValueParams):
    def __init__(
        self, repeat_times: _Int = ..., block_num: _Int = ..., dst_gap: _Int = ..., init_value: _Number = ...
    ) -> None:
        """Describes what init_const_value fills."""

class ListTensorDesc(_ListTensorDesc):
    @overload
    def __init__(self) -> None:
        """Reads a list of tensors."""
    @overload
    def __init__(self, data: GlobalAddress, length: _Int = ..., shape_size: _Int = ...) -> None: ...
    def init(self, data: GlobalAddress, length: _Int = ..., shape_size: _Int = ...) -> None:
        """Points it at a list."""
    def get_size(self) -> Scalar:
        """How many tensors the list has."""
    def get_desc(self, desc: TensorDesc, index: _Int) -> None:
        """Describes one of the tensors."""
    def get_data_ptr(self, index: _Int, dtype: DataType) -> GlobalAddress:
        """Where one of the tensors starts."""

class LoadData2DParams(_LoadData2DParams):
    def __init__(
        self,
        start_index: _Int = ...,
        repeat_times: _Int = ...,
        src_stride: _Int = ...,
        sid: _Int = ...,
        dst_gap: _Int = ...,
        if_transpose: _Bool = ...,
        addr_mode: _Int = ...,
    ) -> None:
        """Describes a load of fractals of 512 bytes, one in each repeat."""

class LoadData2dTransposeParams(_LoadData2dTransposeParams):
    def __init__(
        self,
        start_index: _Int = ...,
        repeat_times: _Int = ...,
        src_stride: _Int = ...,
        dst_gap: _Int = ...,
        dst_frac_gap: _Int = ...,
        addr_mode: _Int = ...,
    ) -> None:
        """Describes a load that transposes a square of fractals in each repeat."""

class LoadData3DParamsV2(_LoadData3DParamsV2):
    def __init__(
        self,
        pad_list: Sequence[_Int] = ...,
        l1_h: _Int = ...,
        l1_w: _Int = ...,
        channel_size: _Int = ...,
        k_extension: _Int = ...,
        m_extension: _Int = ...,
        k_start_pt: _Int = ...,
        m_start_pt: _Int = ...,
        stride_w: _Int = ...,
        stride_h: _Int = ...,
        filter_w: _Int = ...,
        filter_h: _Int = ...,
        dilation_filter_w: _Int = ...,
        dilation_filter_h: _Int = ...,
        en_transpose: _Bool = ...,
        pad_value: _Number = ...,
        filter_size_w: _Bool = ...,
        filter_size_h: _Bool = ...,
        f_matrix_ctrl: _Bool = ...,
    ) -> None:
        """Describes a load that unfolds an image into a matrix with a row for each place of a filter."""

class LocalMemAllocator(_LocalMemAllocator):
    def __init__(self, hard: Hardware = ...) -> None:
        """Hands out the UB from its start, one tensor after another."""
    def alloc(self, pos: TPosition, data_type: DataType, tile_size: _Int) -> LocalTensor:
        """A new tensor."""
    def get_cur_addr(self) -> Scalar:
        """The byte at which the next tensor starts."""

class LocalTensor(_LocalTensor):
    @overload
    def __init__(self, dtype: DataType) -> None:
        """A view of the UB: an empty one, or one at an address that the kernel chooses itself."""
    @overload
    def __init__(self, dtype: DataType, pos: TPosition = ..., addr: _Int = ..., tile_size: _Int = ...) -> None: ...
    def get_value(self, index: _Int) -> Scalar:
        """Reads one element."""
    def set_value(self, index: _Int, value: _Number) -> None:
        """Writes one element."""
    def get_size(self) -> Scalar:
        """How many elements it has."""
    def set_size(self, size: _Int = ...) -> None:
        """Changes how many elements it has, but not its memory."""
    def get_length(self) -> Scalar:
        """How many bytes it has."""
    def set_buffer_len(self, data_len: _Int) -> None:
        """Changes how many bytes it has, but not its memory."""
    def get_user_tag(self) -> Scalar:
        """Its buffer's tag."""
    def set_user_tag(self, tag: _Int = ...) -> None:
        """Tags its buffer with a number, which stays with it through a queue."""
    def get_phy_addr(self, offset: _Int | None = ...) -> Scalar:
        """Where an element is in the UB, in bytes."""
    def get_position(self) -> Scalar:
        """Its TPosition, as a number."""
    def set_addr_with_offset(self, src: LocalTensor, offset: _Int) -> None:
        """Makes it a view of another tensor's memory."""
    def print(self, data_len: _Int | None = ...) -> None:
        """Prints its elements once the kernel has ended."""
    def to_file(self, file_name: str) -> Scalar:
        """Writes its bytes to a file, and returns 0 if that worked."""
    def reinterpret_cast(self, dtype: DataType) -> LocalTensor:
        """The same bytes, as elements of another type."""
    def get_shape_info(self) -> ShapeInfo:
        """The shape that it was given."""
    def set_shape_info(self, shape_info: ShapeInfo) -> None:
        """Gives it a shape, which only the functions that ask for one look at."""

class LocalTensorAuto(LocalTensor):
    @overload
    def __init__(self, dtype: DataType, shape: _Int) -> None:
        """A LocalTensor that finds its own memory. A kernel that has one gets its synchronisation inserted, as
        with insert_sync=True."""
    @overload
    def __init__(self, dtype: DataType, shape: Sequence[_Int]) -> None: ...

class MmadParams(_MmadParams):
    def __init__(
        self,
        m: _Int = ...,
        n: _Int = ...,
        k: _Int = ...,
        is_bias: _Bool = ...,
        fm_offset: _Int = ...,
        en_ssparse: _Bool = ...,
        en_winograd_a: _Bool = ...,
        en_winograd_b: _Bool = ...,
        unit_flag: _Int = ...,
        cmatrix_source: _Bool = ...,
        cmatrix_init_val: _Bool = ...,
    ) -> None:
        """The shape of a product, and what its sums start from."""

class MrgSort4Info(_MrgSort4Info):
    def __init__(
        self,
        element_lengths: Sequence[_Int],
        if_exhausted_suspension: _Bool = ...,
        valid_bit: _Int = ...,
        repeat_times: _Int = ...,
    ) -> None:
        """Describes the lists that mrg_sort merges."""

class MrgSortSrcList(_MrgSortSrcList):
    def __init__(
        self,
        dtype: DataType,
        src1: LocalTensor,
        src2: LocalTensor,
        src3: LocalTensor | None = ...,
        src4: LocalTensor | None = ...,
    ) -> None:
        """The sorted lists that mrg_sort merges."""

class Nd2NzParams(_Nd2NzParams):
    def __init__(
        self,
        nd_num: _Int,
        n_value: _Int,
        d_value: _Int,
        src_nd_matrix_stride: _Int,
        src_d_value: _Int,
        dst_nz_c0_stride: _Int,
        dst_nz_n_stride: _Int,
        dst_nz_matrix_stride: _Int,
    ) -> None:
        """Describes a copy that cuts row-major matrices into columns of 32 bytes."""

class Nz2NdParamsFull(_Nz2NdParamsFull):
    def __init__(
        self,
        nd_num: _Int,
        n_value: _Int,
        d_value: _Int,
        src_nd_matrix_stride: _Int,
        src_n_stride: _Int,
        dst_d_stride: _Int,
        dst_nd_matrix_stride: _Int,
    ) -> None:
        """Describes a copy that puts such columns back into row-major matrices."""

class ShapeInfo(_ShapeInfo):
    @overload
    def __init__(self) -> None:
        """A shape that a tensor carries along, for the functions that need one."""
    @overload
    def __init__(self, shape: Array, original_shape: Array | None = ..., data_format: DataFormat = ...) -> None: ...
    @overload
    def __init__(
        self, shape: Sequence[_Int], original_shape: Sequence[_Int] | None = ..., data_format: DataFormat = ...
    ) -> None: ...
    def shape(self, dim: _Int) -> Scalar:
        """The length of an axis."""
    def original_shape(self, dim: _Int) -> Scalar:
        """The length of an axis, before padding."""

class SliceInfo(_SliceInfo):
    def __init__(
        self,
        start_index: _Int = ...,
        end_index: _Int = ...,
        stride: _Int = ...,
        burst_len: _Int = ...,
        shape_value: _Int = ...,
    ) -> None:
        """One axis of a sliced copy."""

class TBuf(_TBuf):
    def __init__(self, pos: TPosition = ...) -> None:
        """Memory for intermediate results, with no synchronisation."""
    def get(self, dtype: DataType, len: _Int | None = ..., shape: Sequence[_Int] | None = ...) -> LocalTensor:
        """Its memory, as a tensor."""
    def get_with_offset(self, size: _Int, buf_offset: _Int, dtype: DataType) -> LocalTensor:
        """A part of its memory, as a tensor."""
    def alloc_tensor(self, dtype: DataType) -> LocalTensor:
        """The same as get."""
    def deque(self, dtype: DataType) -> LocalTensor:
        """The same as get."""
    def enque(self, tensor: LocalTensor) -> None:
        """Does nothing, as it is no queue."""
    def free_tensor(self, tensor: LocalTensor) -> None:
        """Does nothing, as it is no queue."""

class TBufPool(_TBufPool):
    def __init__(self, pos: TPosition, buf_id_size: int = ...) -> None:
        """A part of the UB that hands out buffers as a TPipe does, and can be reset by itself."""
    @overload
    def init_buffer(self, que: TQueBind, num: _Int, len: _Int) -> None:
        """Gives a queue its buffers, or a TBuf its memory."""
    @overload
    def init_buffer(self, buf: TBuf, len: _Int) -> None: ...
    @overload
    def init_buffer(self, buf: TBuf, num: _Int) -> None: ...
    def init_buf_pool(self, buf_pool: TBufPool, len: _Int, share_buf: TBufPool | None = ...) -> None:
        """Gives a pool its memory."""
    def reset(self) -> None:
        """Takes all of its buffers back."""

class TPipe(_TPipe):
    def __init__(self) -> None:
        """Hands out the UB and the flags."""
    @overload
    def init_buffer(self, que: TQueBind, num: _Int, len: _Int) -> None:
        """Gives a queue its buffers, or a TBuf its memory."""
    @overload
    def init_buffer(self, buf: TBuf, len: _Int) -> None: ...
    @overload
    def init_buffer(self, buf: TBuf, num: _Int) -> None: ...
    def init_buf_pool(self, buf_pool: TBufPool, len: _Int, share_buf: TBufPool | None = ...) -> None:
        """Gives a pool its memory."""
    def reset(self) -> None:
        """Takes all of its buffers back."""
    def init(self) -> None:
        """Starts it again after destroy."""
    def destroy(self) -> None:
        """Waits for all pipes, and gives everything up."""
    def alloc_event_id(self, event: HardEvent = ...) -> Scalar:
        """Reserves a flag until release_event_id."""
    def fetch_event_id(self, event: HardEvent = ...) -> Scalar:
        """A free flag, for a set_flag whose wait_flag follows at once."""
    def release_event_id(self, id: _Int, event: HardEvent = ...) -> None:
        """Gives a reserved flag back."""
    def get_base_addr(self, logic_pos: TPosition = ...) -> Scalar:
        """The address at which a memory starts."""

class TQue(TQueBind):
    def __init__(self, pos: TPosition = ..., depth: int = ...) -> None:
        """A queue for data that comes into the UB (VECIN) or leaves it (VECOUT)."""

class TQueBind(_TQueBind):
    def __init__(self, src: TPosition = ..., dst: TPosition = ..., depth: int = ..., mask: int = ...) -> None:
        """A queue between any two positions. It passes buffers from one pipe to the next, and sets the flags
        for that."""
    @overload
    def alloc_tensor(self, dtype: DataType) -> LocalTensor:
        """Takes a free buffer, once its last user is done with it."""
    @overload
    def alloc_tensor(self, tensor: LocalTensor) -> None: ...
    def free_tensor(self, tensor: LocalTensor) -> None:
        """Gives a buffer back."""
    @overload
    def enque(self, tensor: LocalTensor) -> Scalar:
        """Queues a buffer that has been filled."""
    @overload
    def enque(self, tensor: LocalTensor, src_user_pos: TPosition, dst_user_pos: TPosition) -> Scalar: ...
    @overload
    def deque(self, dtype: DataType) -> LocalTensor:
        """Takes the oldest queued buffer, once it is filled."""
    @overload
    def deque(self, tensor: LocalTensor) -> None: ...
    @overload
    def deque(self, dtype: DataType, src_user_pos: TPosition, dst_user_pos: TPosition) -> LocalTensor: ...
    def free_all_event(self) -> None:
        """Waits for the flags of its free buffers."""
    def get_tensor_count_in_que(self) -> Scalar:
        """How many tensors wait in it."""
    def has_idle_buffer(self) -> Scalar:
        """Whether one of its buffers is free."""
    def has_tensor_in_que(self) -> Scalar:
        """Whether a tensor waits in it."""
    def vacant_in_que(self) -> Scalar:
        """Whether it has room for another tensor."""

class TensorDesc(_TensorDesc):
    def __init__(self, dtype: DataType = ...) -> None:
        """One tensor of a list, once get_desc has filled it in."""
    def set_shape_addr(self, shape_ptr: _Int) -> None:
        """Names where get_desc puts a copy of the shape."""
    def get_dim(self) -> Scalar:
        """How many axes it has."""
    def get_index(self) -> Scalar:
        """Its place in the list."""
    def get_shape(self, offset: _Int) -> Scalar:
        """The length of an axis."""
    def get_data_ptr(self) -> GlobalAddress:
        """Where it starts."""
    def get_data_obj(self) -> GlobalTensor:
        """All of it."""

class TransDataTo5HDParams(_TransDataTo5HDParams):
    def __init__(
        self,
        dst_high_half: _Bool = ...,
        src_high_half: _Bool = ...,
        repeat_times: _Int = ...,
        dst_rep_stride: _Int = ...,
        src_rep_stride: _Int = ...,
    ) -> None:
        """The repeats and strides of trans_data_to_5hd."""

class TransposeParamsExt(_TransposeParamsExt):
    def __init__(
        self,
        n_size: _Int = ...,
        c_size: _Int = ...,
        h_size: _Int = ...,
        w_size: _Int = ...,
        transpose_type: TransposeType = ...,
    ) -> None:
        """The shape of a tensor that transpose rearranges."""

class UnaryRepeatParams(_UnaryRepeatParams):
    def __init__(
        self,
        dst_blk_stride: _Int = ...,
        src_blk_stride: _Int = ...,
        dst_rep_stride: _Int = ...,
        src_rep_stride: _Int = ...,
    ) -> None:
        """The strides of an instruction with one source. The defaults leave no gaps."""

class VdeqInfo(_VdeqInfo):
    def __init__(self, scale: Sequence[_Number], offset: Sequence[_Int], sign_mode: Sequence[_Bool]) -> None:
        """A scale for each of the 16 lanes of cast_deq."""

@overload
def abs(dst: LocalTensor, src: LocalTensor, count: _Int) -> None:
    """dst = |src|, for each element."""

@overload
def abs(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def add(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src0 + src1, for each element."""

@overload
def add(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def add_deq_relu(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = max((src0 + src1) * the scale of set_deq_scale, 0), for each element."""

@overload
def add_deq_relu(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def add_relu(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = max(src0 + src1, 0), for each element."""

@overload
def add_relu(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def add_relu_cast(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = max(src0 + src1, 0), narrowed, for each element."""

@overload
def add_relu_cast(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def adds(dst: LocalTensor, src: LocalTensor, scalar: _Number, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src + scalar, for each element."""

@overload
def adds(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: _Number,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
def ascend_is_aic() -> Scalar:
    """Whether this is a cube core."""

def ascend_is_aiv() -> Scalar:
    """Whether this is a vector core."""

@overload
def axpy(dst: LocalTensor, src: LocalTensor, scalar: _Number, count: _Int) -> None:
    """dst = src * scalar + dst, for each element."""

@overload
def axpy(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: _Number,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
def bilinear_interpolation(
    dst: LocalTensor,
    src0: LocalTensor,
    src0_offset: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    h_repeat: _Int,
    repeat_mode: _Bool,
    dst_blk_stride: _Int,
    v_r_offset: _Int,
    v_repeat: _Int,
    shared_tmp_buffer: LocalTensor,
) -> None:
    """Gathers blocks, weighs them, and adds them up."""

@overload
def bitwise_and(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src0 & src1, for each element."""

@overload
def bitwise_and(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def bitwise_not(dst: LocalTensor, src: LocalTensor, count: _Int) -> None:
    """dst = ~src, for each element."""

@overload
def bitwise_not(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def bitwise_or(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src0 | src1, for each element."""

@overload
def bitwise_or(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
def block_reduce_max(
    dst: LocalTensor,
    src: LocalTensor,
    repeat: _Int,
    mask: _Int | Sequence[_Int],
    dst_rep_stride: _Int,
    src_blk_stride: _Int,
    src_rep_stride: _Int,
    is_set_mask: bool = ...,
) -> None:
    """The maximum of each block of 32 bytes."""

def block_reduce_min(
    dst: LocalTensor,
    src: LocalTensor,
    repeat: _Int,
    mask: _Int | Sequence[_Int],
    dst_rep_stride: _Int,
    src_blk_stride: _Int,
    src_rep_stride: _Int,
    is_set_mask: bool = ...,
) -> None:
    """The minimum of each block of 32 bytes."""

def block_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat: _Int,
    mask: _Int | Sequence[_Int],
    dst_rep_stride: _Int,
    src_blk_stride: _Int,
    src_rep_stride: _Int,
    is_set_mask: bool = ...,
) -> None:
    """The sum of each block of 32 bytes."""

def brcb(dst: LocalTensor, src0: LocalTensor, repeat_times: _Int, repeat_params: BrcbRepeatParams) -> None:
    """Fills a block of 32 bytes with each element."""

@overload
def cast(dst: LocalTensor, src: LocalTensor, round_mode: RoundMode, count: _Int) -> None:
    """Converts each element to the type of dst."""

@overload
def cast(
    dst: LocalTensor,
    src: LocalTensor,
    round_mode: RoundMode,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def cast_deq(dst: LocalTensor, src: LocalTensor, count: _Int, is_vec_deq: bool = ..., half_block: bool = ...) -> None:
    """Scales int16 elements as set_deq_scale has said, and narrows them to bytes."""

@overload
def cast_deq(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
    is_vec_deq: bool = ...,
    half_block: bool = ...,
) -> None: ...
def check_local_memory_ia(check_params: CheckLocalMemoryIAParam) -> None:
    """Sets a watchpoint on the UB."""

@overload
def compare(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, cmp_mode: CMPMODE, count: _Int) -> None:
    """Compares two tensors. Without dst, the bits of one repeat go to the compare register."""

@overload
def compare(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    cmp_mode: CMPMODE,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def compare(
    src0: LocalTensor,
    src1: LocalTensor,
    cmp_mode: CMPMODE,
    mask: _Int | Sequence[_Int],
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def compare_scalar(dst: LocalTensor, src0: LocalTensor, src1_scalar: _Number, cmp_mode: CMPMODE, count: _Int) -> None:
    """Compares each element with a number."""

@overload
def compare_scalar(
    dst: LocalTensor,
    src0: LocalTensor,
    src1_scalar: _Number,
    cmp_mode: CMPMODE,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
def copy(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_time: _Int,
    repeat_params: CopyRepeatParams,
    is_set_mask: bool = ...,
) -> None:
    """Copies under a mask, with strides."""

def count_bits_cnt_same_as_sign_bit(value_in: _Int) -> Scalar:
    """How many bits after the sign repeat it, or -1 if all do."""

def cross_core_set_flag(flag_id: _Int, mode_id: int, pipe: PipeID) -> None:
    """Signals to other cores once a pipe has done its work."""

def cross_core_wait_flag(flag_id: _Int, mode_id: int, pipe: PipeID) -> None:
    """Waits for the signals of other cores."""

@overload
def data_cache_clean_and_invalid(entire_type: CacheLine, dcci_dst: DcciDst, dst: GlobalTensor) -> None:
    """Writes the scalar unit's cache back to global memory, and empties it."""

@overload
def data_cache_clean_and_invalid(entire_type: CacheLine, dst: GlobalTensor) -> None: ...
def data_cache_preload(src: GlobalTensor, cache_offset: _Int) -> None:
    """Fetches a line into the scalar unit's cache ahead of time."""

@overload
def data_copy(dst: LocalTensor, src: GlobalTensor, count: _Int) -> None:
    """Copies whole blocks of 32 bytes: a run of elements, bursts with gaps, slices, or matrices into
    another layout."""

@overload
def data_copy(dst: GlobalTensor, src: LocalTensor, count: _Int) -> None: ...
@overload
def data_copy(dst: LocalTensor, src: LocalTensor, count: _Int) -> None: ...
@overload
def data_copy(dst: LocalTensor, src: GlobalTensor, repeat_params: DataCopyParams) -> None: ...
@overload
def data_copy(dst: GlobalTensor, src: LocalTensor, repeat_params: DataCopyParams) -> None: ...
@overload
def data_copy(dst: LocalTensor, src: LocalTensor, repeat_params: DataCopyParams) -> None: ...
@overload
def data_copy(
    dst: LocalTensor, src: GlobalTensor, intri_params: DataCopyParams, enhanced_params: DataCopyEnhancedParams
) -> None: ...
@overload
def data_copy(
    dst: GlobalTensor, src: LocalTensor, intri_params: DataCopyParams, enhanced_params: DataCopyEnhancedParams
) -> None: ...
@overload
def data_copy(
    dst: LocalTensor, src: LocalTensor, intri_params: DataCopyParams, enhanced_params: DataCopyEnhancedParams
) -> None: ...
@overload
def data_copy(
    dst: LocalTensor,
    src: GlobalTensor,
    slice_list1: Sequence[SliceInfo],
    slice_list2: Sequence[SliceInfo],
    dim_value: _Int = ...,
) -> None: ...
@overload
def data_copy(
    dst: GlobalTensor,
    src: LocalTensor,
    slice_list1: Sequence[SliceInfo],
    slice_list2: Sequence[SliceInfo],
    dim_value: _Int = ...,
) -> None: ...
@overload
def data_copy(dst: LocalTensor, src: GlobalTensor, intri_params: Nd2NzParams) -> None: ...
@overload
def data_copy(dst: GlobalTensor, src: LocalTensor, intri_params: Nz2NdParamsFull) -> None: ...
@overload
def data_copy_pad(
    dst: LocalTensor, src: GlobalTensor, data_copy_params: DataCopyExtParams, pad_params: DataCopyPadExtParams
) -> None:
    """Copies bursts of any number of bytes. In the UB, each starts a new block of 32 bytes."""

@overload
def data_copy_pad(
    dst: LocalTensor, src: GlobalTensor, data_copy_params: DataCopyParams, pad_params: DataCopyPadParams
) -> None: ...
@overload
def data_copy_pad(dst: GlobalTensor, src: LocalTensor, data_copy_params: DataCopyExtParams) -> None: ...
@overload
def data_copy_pad(dst: GlobalTensor, src: LocalTensor, data_copy_params: DataCopyParams) -> None: ...
def data_sync_barrier(arg0: MemDsbT) -> None:
    """Holds the scalar unit until earlier memory accesses are done."""

@overload
def div(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src0 / src1, for each element."""

@overload
def div(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
def dump_acc_chk_point(tensor: BaseTensor, index: _Int, count_off: _Int, dump_size: _Int) -> None:
    """Prints a tensor's elements from an offset on."""

def dump_tensor(tensor: BaseTensor, desc: _Int, dump_size: _Int, shape_info: ShapeInfo | None = ...) -> None:
    """Prints a tensor's first elements."""

@overload
def duplicate(dst: LocalTensor, scalar: _Number, count: _Int) -> None:
    """Fills a tensor with a number."""

@overload
def duplicate(
    dst: LocalTensor,
    scalar: _Number,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    dst_block_stride: _Int,
    dst_repeat_stride: _Int,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def exp(dst: LocalTensor, src: LocalTensor, count: _Int) -> None:
    """dst = e to the power of src, for each element."""

@overload
def exp(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def fixpipe(dst: GlobalTensor, src: LocalTensor, params: FixpipeParamsV220, config: FixpipeConfig | None = ...) -> None:
    """Converts sums in L0C, and writes them to global memory."""

@overload
def fixpipe(
    dst: GlobalTensor,
    src: LocalTensor,
    cbuf_workspace: LocalTensor,
    params: FixpipeParamsV220,
    config: FixpipeConfig | None = ...,
) -> None: ...
@overload
def fused_mul_add(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src0 * dst + src1, for each element."""

@overload
def fused_mul_add(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def fused_mul_add_relu(
    dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...
) -> None:
    """dst = max(src0 * dst + src1, 0), for each element."""

@overload
def fused_mul_add_relu(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def gather(dst: LocalTensor, src: LocalTensor, src_offset: LocalTensor, src_base: _Int, count: _Int) -> None:
    """Reads elements from anywhere in src."""

@overload
def gather(
    dst: LocalTensor,
    src: LocalTensor,
    src_offset: LocalTensor,
    src_base: _Int,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    dst_rep_stride: _Int,
) -> None: ...
@overload
def gather_mask(
    dst: LocalTensor,
    src0: LocalTensor,
    src1_pattern: LocalTensor,
    reduce_mode: _Bool,
    mask: _Int,
    params: GatherMaskParams,
    gather_mask_mode: GatherMaskMode = ...,
) -> Scalar:
    """Packs together the elements whose bits are set, and returns how many they are."""

@overload
def gather_mask(
    dst: LocalTensor,
    src0: LocalTensor,
    src1_pattern: _Int,
    reduce_mode: _Bool,
    mask: _Int,
    params: GatherMaskParams,
    gather_mask_mode: GatherMaskMode = ...,
) -> Scalar: ...
def gatherb(
    dst: LocalTensor, src0: LocalTensor, offset: LocalTensor, repeat_times: _Int, repeat_params: GatherRepeatParams
) -> None:
    """Gathers blocks of 32 bytes."""

def get_arch_version(core_version: _Int | None = ...) -> Scalar:
    """The version of the core's architecture."""

def get_block_idx() -> Scalar:
    """This block's number, from 0."""

def get_block_num() -> Scalar:
    """How many blocks were launched."""

def get_cmp_mask(dst: LocalTensor) -> None:
    """Stores the compare register's 16 bytes."""

def get_data_block_size_in_bytes() -> Scalar:
    """It is 32."""

def get_gather_mask_remain_count() -> Scalar:
    """How many elements the last gather_mask kept."""

def get_hccl_context(index: int) -> GlobalAddress:
    """What set_hccl_context got."""

def get_icache_preload_status() -> Scalar:
    """Whether icache_preload is still at work."""

def get_mrg_sort_result() -> tuple[Scalar, Scalar, Scalar, Scalar]:
    """How many elements the last mrg_sort took from each list before one ran out."""

def get_program_counter() -> Scalar:
    """Where the kernel is."""

def get_shape_size(shape_info: ShapeInfo) -> Scalar:
    """The product of a shape's lengths."""

def get_sort_len(elem_count: _Int, dtype: DataType = ...) -> Scalar:
    """The length of a tensor that holds a sorted list."""

def get_sort_offset(elem_offset: _Int, dtype: DataType = ...) -> Scalar:
    """Where a score is in a tensor that holds a sorted list."""

def get_store_atomic_config() -> tuple[Scalar, Scalar]:
    """The type and the operation of set_store_atomic_config, as numbers."""

def get_sub_block_idx() -> Scalar:
    """Which of its block's vector cores this is."""

def get_sub_block_num() -> Scalar:
    """How many vector cores a block has."""

def get_sys_workspace() -> GlobalAddress:
    """What set_sys_workspace got."""

def get_system_cycle() -> Scalar:
    """A clock."""

def get_task_ratio() -> Scalar:
    """How many vector cores there are for each cube core."""

def get_tpipe_ptr() -> TPipe:
    """The kernel's pipe, in any function."""

def ib_set(
    gm_workspace: GlobalTensor, ub_workspace: LocalTensor, block_idx: _Int, event_id: _Int, is_aiv_only: bool = ...
) -> None:
    """Signals to another core."""

def ib_wait(
    gm_workspace: GlobalTensor, ub_workspace: LocalTensor, block_idx: _Int, event_id: _Int, is_aiv_only: bool = ...
) -> None:
    """Waits for another core's ib_set."""

def icache_preload(pre_fetch_len: _Int) -> None:
    """Fetches instructions ahead of time."""

def init_const_value(dst: LocalTensor, init_const_value_params: InitConstValueParams) -> None:
    """Fills a part of L1, L0A or L0B."""

def init_soc_state() -> None:
    """Resets the mask and the atomic mode."""

@overload
def leaky_relu(dst: LocalTensor, src: LocalTensor, scalar: _Number, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src where that is positive, and else src * scalar, for each element."""

@overload
def leaky_relu(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: _Number,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def ln(dst: LocalTensor, src: LocalTensor, count: _Int) -> None:
    """dst = the natural logarithm of src, for each element."""

@overload
def ln(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def load_data(dst: LocalTensor, src: BaseTensor, params: LoadData2DParams) -> None:
    """Loads a matrix into L0A, L0B or L1."""

@overload
def load_data(dst: LocalTensor, src: LocalTensor, params: LoadData3DParamsV2) -> None: ...
def load_data_with_transpose(dst: LocalTensor, src: LocalTensor, params: LoadData2dTransposeParams) -> None:
    """Loads the transpose of a matrix into L0A or L0B."""

@overload
def max(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = the larger of src0 and src1, for each element."""

@overload
def max(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def maxs(dst: LocalTensor, src: LocalTensor, scalar: _Number, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = the larger of src and scalar, for each element."""

@overload
def maxs(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: _Number,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
def metrics_prof_start() -> None:
    """Starts profiling."""

def metrics_prof_stop() -> None:
    """Stops profiling."""

@overload
def min(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = the smaller of src0 and src1, for each element."""

@overload
def min(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def mins(dst: LocalTensor, src: LocalTensor, scalar: _Number, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = the smaller of src and scalar, for each element."""

@overload
def mins(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: _Number,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def mmad(dst: LocalTensor, fm: LocalTensor, filter: LocalTensor, params: MmadParams) -> None:
    """Multiplies a matrix in L0A by one in L0B."""

@overload
def mmad(dst: LocalTensor, fm: LocalTensor, filter: LocalTensor, bias: LocalTensor, params: MmadParams) -> None: ...
@overload
def mrg_sort(dst: LocalTensor, sort_list: MrgSortSrcList, params: MrgSort4Info) -> None:
    """Merges up to four sorted lists."""

@overload
def mrg_sort(
    dst: LocalTensor,
    sort_list: MrgSortSrcList,
    element_count_list: Sequence[_Int],
    sorted_num: Sequence[_Int],
    valid_bit: _Int,
    repeat_time: _Int,
    is_exhausted_suspension: bool = ...,
) -> None: ...
@overload
def mul(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src0 * src1, for each element."""

@overload
def mul(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def mul_add_dst(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src0 * src1 + dst, for each element."""

@overload
def mul_add_dst(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def mul_cast(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src0 * src1, narrowed, for each element."""

@overload
def mul_cast(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def muls(dst: LocalTensor, src: LocalTensor, scalar: _Number, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src * scalar, for each element."""

@overload
def muls(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: _Number,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
def notify_next_block(gm_workspace: GlobalTensor, ub_workspace: LocalTensor) -> None:
    """Lets the next block go on."""

def pair_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_time: _Int,
    mask: _Int | Sequence[_Int],
    dst_rep_stride: _Int,
    src_blk_stride: _Int,
    src_rep_stride: _Int,
    is_set_mask: bool = ...,
) -> None:
    """The sum of each two neighbours."""

def pipe_barrier(pipe: PipeID) -> None:
    """Lets a pipe finish its work before it starts more."""

def print_time_stamp(desc_id: _Int) -> None:
    """Marks a point in time."""

def printf(desc: str, *params: _Number | str | GlobalAddress) -> None:
    """Prints, as C's printf does."""

@overload
def reciprocal(dst: LocalTensor, src: LocalTensor, count: _Int) -> None:
    """dst = 1 / src, for each element."""

@overload
def reciprocal(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def reduce_max(
    dst: LocalTensor, src: LocalTensor, shared_tmp_buffer: LocalTensor, count: _Int, cal_index: _Bool = ...
) -> None:
    """The maximum of all elements, in the first of dst."""

@overload
def reduce_max(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_time: _Int,
    src_rep_stride: _Int,
    cal_index: _Bool = ...,
) -> None: ...
@overload
def reduce_min(
    dst: LocalTensor, src: LocalTensor, shared_tmp_buffer: LocalTensor, count: _Int, cal_index: _Bool = ...
) -> None:
    """The minimum of all elements, in the first of dst."""

@overload
def reduce_min(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_time: _Int,
    src_rep_stride: _Int,
    cal_index: _Bool = ...,
) -> None: ...
@overload
def reduce_sum(dst: LocalTensor, src: LocalTensor, shared_tmp_buffer: LocalTensor, count: _Int) -> None:
    """The sum of all elements, in the first of dst."""

@overload
def reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_time: _Int,
    src_rep_stride: _Int,
) -> None: ...
@overload
def relu(dst: LocalTensor, src: LocalTensor, count: _Int) -> None:
    """dst = max(src, 0), for each element."""

@overload
def relu(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
def repeat_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_time: _Int,
    mask: _Int,
    dst_blk_stride: _Int,
    src_blk_stride: _Int,
    dst_rep_stride: _Int,
    src_rep_stride: _Int,
    is_set_mask: bool = ...,
) -> None:
    """The sum of each repeat's leading lanes."""

def reset_mask() -> None:
    """Turns all lanes on."""

@overload
def rsqrt(dst: LocalTensor, src: LocalTensor, count: _Int) -> None:
    """dst = 1 / sqrt(src), for each element."""

@overload
def rsqrt(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
def scalar_cast(value_in: _Number, dtype: DataType, round_mode: RoundMode) -> Scalar:
    """Converts a float32, with a choice of rounding."""

def scalar_count_leading_zero(value_in: _Int) -> Scalar:
    """How many of 64 bits are above the highest 1."""

def scalar_get_count_of_value(value_in: _Int, count_value: bool) -> Scalar:
    """How many of 64 bits have a value."""

def scalar_get_sff_value(value_in: _Int, count_value: bool) -> Scalar:
    """The place of the lowest bit that has a value, or -1."""

@overload
def scatter(dst: LocalTensor, src: LocalTensor, dst_offset: LocalTensor, dst_base: _Int, count: _Int) -> None:
    """Writes elements to anywhere in dst."""

@overload
def scatter(
    dst: LocalTensor,
    src: LocalTensor,
    dst_offset: LocalTensor,
    dst_base: _Int,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    src_rep_stride: _Int,
) -> None: ...
@overload
def select(
    dst: LocalTensor, sel_mask: LocalTensor, src0: LocalTensor, src1: LocalTensor, sel_mode: SelMode, count: _Int
) -> None:
    """Takes each element from src0 where its bit is set, and otherwise from src1."""

@overload
def select(
    dst: LocalTensor,
    sel_mask: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    sel_mode: SelMode,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def select(
    dst: LocalTensor, sel_mask: LocalTensor, src0: LocalTensor, src1: _Number, sel_mode: SelMode, count: _Int
) -> None: ...
@overload
def select(
    dst: LocalTensor,
    sel_mask: LocalTensor,
    src0: LocalTensor,
    src1: _Number,
    sel_mode: SelMode,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def select(
    dst: LocalTensor, sel_mask: LocalTensor, src0: LocalTensor, repeat_times: _Int, repeat_params: BinaryRepeatParams
) -> None: ...
@overload
def select(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    sel_mode: SelMode,
) -> None: ...
@overload
def set_aipp_functions(src0: GlobalTensor, input_format: AippInputFormat, config: AippParams) -> None:
    """Says how images will be converted as they are loaded for the cube unit."""

@overload
def set_aipp_functions(
    src0: GlobalTensor, src1: GlobalTensor, input_format: AippInputFormat, config: AippParams
) -> None: ...
def set_atomic_add(dtype: DataType) -> None:
    """From now on, copies add to what is in global memory."""

def set_atomic_max(dtype: DataType) -> None:
    """From now on, copies to global memory keep the larger."""

def set_atomic_min(dtype: DataType) -> None:
    """From now on, copies to global memory keep the smaller."""

def set_atomic_none() -> None:
    """Makes copies plain again."""

def set_atomic_type(dtype: DataType) -> None:
    """Changes the type in which atomic copies work."""

def set_cmp_mask(src: LocalTensor) -> None:
    """Loads the compare register."""

@overload
def set_deq_scale(scale: _Number) -> None:
    """Sets the scale of cast_deq and add_deq_relu, and of a cast from int32 to float16."""

@overload
def set_deq_scale(scale: _Number, offset: _Int, sign_mode: _Bool) -> None: ...
@overload
def set_deq_scale(vdeq: LocalTensor, vdeq_info: VdeqInfo) -> None: ...
def set_flag(event: HardEvent, event_id: _Int = ...) -> None:
    """Sets a flag once the first pipe has done all that it was given so far."""

def set_hccl_context(index: int, context: GlobalAddress) -> None:
    """Keeps the address of a context for communication between chips."""

def set_hf32_mode(hf32_mode: _Bool) -> None:
    """Has mmad round float32 operands to 10 bits of fraction."""

def set_hf32_trans_mode(trans_mode: _Bool) -> None:
    """Says how those operands are rounded."""

def set_mask_count() -> None:
    """From now on, a mask is a count of elements."""

def set_mask_norm() -> None:
    """From now on, a mask has a bit for each lane again."""

def set_mm_layout_transform(mm_layout_mode: _Bool) -> None:
    """Says in which order mmad makes its fractals."""

def set_pad_value(padding_value: _Number, pos: TPosition = ...) -> None:
    """Sets what data_copy_pad pads with when is_pad is False."""

def set_store_atomic_config(atomic_type: AtomicDtype, atomic_op: AtomicOp) -> None:
    """Sets the mode of the scalar unit's atomic stores."""

def set_sys_workspace(workspace: GlobalAddress) -> None:
    """Names the memory that high-level functions may use."""

@overload
def set_vector_mask(length: _Int, dtype: DataType, mode: MaskMode = ...) -> None:
    """Sets the mask for calls with is_set_mask=False."""

@overload
def set_vector_mask(mask_high: _Int, mask_low: _Int, dtype: DataType, mode: MaskMode = ...) -> None: ...
@overload
def shift_left(dst: LocalTensor, src: LocalTensor, scalar: _Number, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src << scalar, for each element."""

@overload
def shift_left(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: _Number,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def shift_right(dst: LocalTensor, src: LocalTensor, scalar: _Number, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src >> scalar, for each element."""

@overload
def shift_right(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: _Number,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
def sort(
    dst: LocalTensor,
    concat: LocalTensor,
    index: LocalTensor,
    tmp: LocalTensor,
    repeat_time: _Int,
    is_full_sort: bool = ...,
) -> None:
    """Sorts scores with their indices."""

def sort32(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, repeat_time: _Int) -> None:
    """Sorts each group of 32 scores, with their indices."""

@overload
def sqrt(dst: LocalTensor, src: LocalTensor, count: _Int) -> None:
    """dst = the square root of src, for each element."""

@overload
def sqrt(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: UnaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def sub(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = src0 - src1, for each element."""

@overload
def sub(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def sub_relu(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = max(src0 - src1, 0), for each element."""

@overload
def sub_relu(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def sub_relu_cast(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: _Int, is_set_mask: bool = ...) -> None:
    """dst = max(src0 - src1, 0), narrowed, for each element."""

@overload
def sub_relu_cast(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_times: _Int,
    repeat_params: BinaryRepeatParams,
    is_set_mask: bool = ...,
) -> None: ...
@overload
def sync_all(is_aiv_only: bool = ...) -> None:
    """Waits until all cores have come here."""

@overload
def sync_all(
    gm_workspace: GlobalTensor, ub_workspace: LocalTensor, used_cores: _Int = ..., is_aiv_only: bool = ...
) -> None: ...
@overload
def trans_data_to_5hd(
    dst_list: Sequence[LocalTensor], src_list: Sequence[LocalTensor], params: TransDataTo5HDParams
) -> None:
    """Transposes 16 blocks of 32 bytes into 16 others."""

@overload
def trans_data_to_5hd(
    dst_list: Sequence[_Int], src_list: Sequence[_Int], params: TransDataTo5HDParams, dtype: DataType = ...
) -> None: ...
@overload
def trans_data_to_5hd(
    dst: LocalTensor, src: LocalTensor, params: TransDataTo5HDParams, dtype: DataType = ...
) -> None: ...
@overload
def transpose(dst: LocalTensor, src: LocalTensor) -> None:
    """Transposes a matrix of 16 by 16, or with params moves the channels of images to the front or the
    back."""

@overload
def transpose(
    dst: LocalTensor, src: LocalTensor, shared_tmp_buffer: LocalTensor, params: TransposeParamsExt
) -> None: ...
def trap() -> None:
    """Stops the kernel, and fails the launch with this line."""

def wait_flag(event: HardEvent, event_id: _Int = ...) -> None:
    """Holds the second pipe until the flag is set, and clears it."""

def wait_pre_block(gm_workspace: GlobalTensor, ub_workspace: LocalTensor) -> None:
    """Waits for the previous block's notify_next_block, so that blocks take turns in order."""

def whole_reduce_max(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_time: _Int,
    dst_rep_stride: _Int,
    src_blk_stride: _Int,
    src_rep_stride: _Int,
    order: ReduceOrder = ...,
    is_set_mask: bool = ...,
) -> None:
    """The maximum of each repeat."""

def whole_reduce_min(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_time: _Int,
    dst_rep_stride: _Int,
    src_blk_stride: _Int,
    src_rep_stride: _Int,
    order: ReduceOrder = ...,
    is_set_mask: bool = ...,
) -> None:
    """The minimum of each repeat."""

def whole_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    mask: _Int | Sequence[_Int],
    repeat_time: _Int,
    dst_rep_stride: _Int,
    src_blk_stride: _Int,
    src_rep_stride: _Int,
    is_set_mask: bool = ...,
) -> None:
    """The sum of each repeat."""
