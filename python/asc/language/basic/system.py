"""What a core knows of itself, and its settings."""

from __future__ import annotations

from typing import Any

from asc.language.forms import Form, function

_ONLY_SPEED = "It changes only a chip's speed, and does nothing here."


def _query(name: str, cpp: str, purpose: str, result: str = "int32", limits: str = "") -> Any:
    return function(name, purpose, Form(f"-> {result}", cpp), limits=limits)


get_block_idx = _query("get_block_idx", "GetBlockIdx", "This block's number, from 0.")
get_block_num = _query("get_block_num", "GetBlockNum", "How many blocks were launched.")
get_sub_block_idx = _query("get_sub_block_idx", "GetSubBlockIdx", "Which of its block's vector cores this is.")
get_sub_block_num = _query("get_sub_block_num", "GetSubBlockNum", "How many vector cores a block has.")
get_task_ratio = _query("get_task_ratio", "GetTaskRatio", "How many vector cores there are for each cube core.")
get_data_block_size_in_bytes = _query("get_data_block_size_in_bytes", "GetDataBlockSizeInBytes", "It is 32.")
get_system_cycle = _query(
    "get_system_cycle",
    "GetSystemCycle",
    "A clock.",
    "int64",
    "It runs on the host's time, and says nothing of a chip's.",
)
get_program_counter = _query(
    "get_program_counter", "GetProgramCounter", "Where the kernel is.", "int64", "It is no address of a chip's."
)
get_icache_preload_status = _query(
    "get_icache_preload_status", "GetICachePreloadStatus", "Whether icache_preload is still at work.", "int64"
)
ascend_is_aic = _query("ascend_is_aic", "(g_coreType == AscendC::AIC)", "Whether this is a cube core.", "bool")
ascend_is_aiv = _query("ascend_is_aiv", "(g_coreType == AscendC::AIV)", "Whether this is a vector core.", "bool")
get_arch_version = function(
    "get_arch_version",
    "The version of the core's architecture.",
    Form("core_version: uint32 | None = None -> uint32", "GetArchVersion({0})"),
    core_version="Accepted, and not used.",
)

get_sys_workspace = _query("get_sys_workspace", "GetSysWorkSpacePtr", "What set_sys_workspace got.", "Address[uint8]")
set_sys_workspace = function(
    "set_sys_workspace",
    "Names the memory that high-level functions may use.",
    Form("workspace: Address", "SetSysWorkspace((GM_ADDR)({workspace}))"),
    workspace="The memory.",
)
get_hccl_context = function(
    "get_hccl_context",
    "What set_hccl_context got.",
    Form("index: Const[uint32] -> Address[uint8]", "GetHcclContext<{index}>"),
    index="0 or 1.",
)
set_hccl_context = function(
    "set_hccl_context",
    "Keeps the address of a context for communication between chips.",
    Form("index: Const[uint32], context: Address", "SetHcclContext<{index}>((GM_ADDR)({context}))"),
    index="0 or 1.",
    context="The address.",
)
init_soc_state = function("init_soc_state", "Resets the mask and the atomic mode.", Form("", "InitSocState"))
set_store_atomic_config = function(
    "set_store_atomic_config",
    "Sets the mode of the scalar unit's atomic stores.",
    Form("atomic_type: AtomicDtype, atomic_op: AtomicOp", "SetStoreAtomicConfig<{atomic_type}, {atomic_op}>"),
    atomic_type="The type that they work in.",
    atomic_op="What they do.",
)
get_store_atomic_config = function(
    "get_store_atomic_config",
    "The type and the operation of set_store_atomic_config, as numbers.",
    Form("-> uint16, uint16", "GetStoreAtomicConfig({0}, {1})"),
)
icache_preload = function(
    "icache_preload",
    "Fetches instructions ahead of time.",
    Form("pre_fetch_len: int64", "ICachePreLoad"),
    limits=_ONLY_SPEED,
    pre_fetch_len="In units of 2 KiB.",
)
data_cache_preload = function(
    "data_cache_preload",
    "Fetches a line into the scalar unit's cache ahead of time.",
    Form("src: Global[uint64], cache_offset: int64", "DataCachePreload"),
    limits=_ONLY_SPEED,
    cache_offset="In bytes, from the start of src.",
)
