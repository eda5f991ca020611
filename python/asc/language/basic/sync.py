"""Order between the pipes of a core, and between cores."""

from asc.language.forms import ANY, SYNC, Form, S, function

_REPLACED = "Inserted synchronisation takes its place."
_FLAG = "event: HardEvent, event_id: int32 = 0"

set_flag = function(
    "set_flag",
    "Sets a flag once the first pipe has done all that it was given so far.",
    Form(_FLAG, "SetFlag<{event}>", SYNC),
    limits=f"Flags are numbered 0 to 7, and each must be waited for before it is set again. {_REPLACED}",
)
wait_flag = function(
    "wait_flag",
    "Holds the second pipe until the flag is set, and clears it.",
    Form(_FLAG, "WaitFlag<{event}>", SYNC),
    limits=f"The flag must have been set. {_REPLACED}",
)
pipe_barrier = function(
    "pipe_barrier",
    "Lets a pipe finish its work before it starts more.",
    Form("pipe: PipeID", "PipeBarrier<{pipe}>", SYNC),
    limits=f"PIPE_S has no barrier. {_REPLACED}",
    pipe="The pipe, or PIPE_ALL.",
)
data_sync_barrier = function(
    "data_sync_barrier",
    "Holds the scalar unit until earlier memory accesses are done.",
    Form("arg0: MemDsbT", "DataSyncBarrier<{arg0}>"),
    arg0="Which accesses.",
)
cross_core_set_flag, cross_core_wait_flag = (
    function(
        name,
        purpose,
        Form("flag_id: uint16, mode_id: Const[uint8], pipe: PipeID", cpp + "<{mode_id}, {pipe}>", ANY),
        limits="Flags are numbered 0 to 10, and each counts up to 15 signals.",
        flag_id="The flag's number.",
        mode_id="0 joins all cores of this kind, 1 a block's vector cores, and 2 those and its cube core.",
        pipe="The pipe that signals, or that is held.",
    )
    for name, cpp, purpose in (
        ("cross_core_set_flag", "CrossCoreSetFlag", "Signals to other cores once a pipe has done its work."),
        ("cross_core_wait_flag", "CrossCoreWaitFlag", "Waits for the signals of other cores."),
    )
)

_WORKSPACES = "gm_workspace: Global[int32], ub_workspace: Local[int32]"
_AIV_ONLY = "is_aiv_only: Const[bool] = True"
_AT_ONCE = "There must be no more blocks than cores."
sync_all = function(
    "sync_all",
    "Waits until all cores have come here.",
    Form(_AIV_ONLY, "SyncAll[<{is_aiv_only}>]", ANY),
    Form(f"{_WORKSPACES}, used_cores: int32 = 0, {_AIV_ONLY}", "SyncAll[<{is_aiv_only}>]", ANY),
    limits=_AT_ONCE,
    used_cores="How many cores, or 0 for all.",
)
ib_set, ib_wait = (
    function(
        name,
        purpose,
        Form(f"{_WORKSPACES}, block_idx: int32, event_id: int32, {_AIV_ONLY}", cpp + "[<{is_aiv_only}>]", ANY),
        limits=_AT_ONCE,
        block_idx="The core that signals.",
    )
    for name, cpp, purpose in (
        ("ib_set", "IBSet", "Signals to another core."),
        ("ib_wait", "IBWait", "Waits for another core's ib_set."),
    )
)
notify_next_block = function(
    "notify_next_block", "Lets the next block go on.", Form(_WORKSPACES, "NotifyNextBlock", ANY), limits=_AT_ONCE
)
wait_pre_block = function(
    "wait_pre_block",
    "Waits for the previous block's notify_next_block, so that blocks take turns in order.",
    Form(_WORKSPACES, "WaitPreBlock", ANY),
    limits=_AT_ONCE,
)
data_cache_clean_and_invalid = function(
    "data_cache_clean_and_invalid",
    "Writes the scalar unit's cache back to global memory, and empties it.",
    Form(
        "entire_type: CacheLine, dcci_dst: DcciDst, dst: Global[T]",
        "DataCacheCleanAndInvalid<{T}, {entire_type}, {dcci_dst}>",
        S,
    ),
    Form("entire_type: CacheLine, dst: Global[T]", "DataCacheCleanAndInvalid<{T}, {entire_type}>", S),
    entire_type="One line of 64 bytes, or all.",
    dcci_dst="The memory.",
    dst="Starts in that line.",
)
