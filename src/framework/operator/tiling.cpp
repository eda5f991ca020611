#include "framework/operator/tiling.h"

#include "asctwin/acl/descriptors.h"
#include "framework/operator/host_call.h"
#include "framework/operator/template_key.h"
#include "runtime/api_call.h"
#include "runtime/streams/stream.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

constexpr size_t kTilingCapacity = 256 << 10;
constexpr size_t kMostWorkspaces = 16;

// All that one run of a tiling function is given. A thread has one at a time, since they share their zeroed buffer.
class TilingRun {
 public:
  TilingRun(const Operator& op, const gert::ComputeNodeInfo& node)
      : op_(op),
        platform_(op.chip),
        data_(ZeroedBuffer(), kTilingCapacity),
        context(node, &platform_, op.CompileInfo(node), &data_,
                reinterpret_cast<gert::ContinuousVector*>(workspaces_.get()), Context::CurrentDeterminism()) {}

  ge::graphStatus operator()() {
    const ge::graphStatus status = op_.functions.tiling(&context);
    if (status == ge::GRAPH_SUCCESS) dirtyBytes_ = std::max(markedBytes_, Saved().size());
    return context.GetTilingKey() == kInvalidTilingKey ? ge::GRAPH_FAILED : status;
  }

  std::span<const std::byte> Saved() const {
    return {static_cast<const std::byte*>(data_.GetData()), std::min(data_.GetDataSize(), kTilingCapacity)};
  }

  // A plain struct does not say where its fields are, so each word that an earlier run left at 0 is taken for one.
  void MarkZeroWords(std::span<const std::byte> earlier) {
    constexpr std::byte kZeros[sizeof(uint32_t)] = {};
    for (size_t at = 0; at + sizeof kZeros <= earlier.size(); at += sizeof kZeros) {
      if (std::memcmp(&earlier[at], kZeros, sizeof kZeros) == 0)
        static_cast<std::byte*>(data_.GetData())[at] = kUnsetMark;
    }
    markedBytes_ = earlier.size();
  }

 private:
  static std::byte* ZeroedBuffer() {
    static thread_local std::vector<std::byte> buffer(kTilingCapacity);
    std::memset(buffer.data(), 0, std::exchange(dirtyBytes_, kTilingCapacity));
    return buffer.data();
  }

  static inline thread_local size_t dirtyBytes_ = 0;
  size_t markedBytes_ = 0;
  const Operator& op_;
  fe::PlatFormInfos platform_;
  gert::TilingData data_;
  const std::unique_ptr<uint8_t[]> workspaces_ = gert::ContinuousVector::Create<size_t>(kMostWorkspaces);

 public:
  gert::TilingContext context;
};

void RequireLaunchable(const Operator& op, gert::TilingContext& context) {
  const auto refuse = [&](const std::string& rule) {
    throw Error("the tiling of {} returned success, but its result is illegal: {}", op.name, rule)
        .WithCode(ACLNN_ERR_INNER_TILING_ERROR)
        .Because(Error::Cause::BadTiling);
  };
  if (const size_t bytes = context.GetRawTilingData()->GetDataSize(); bytes > kTilingCapacity)
    refuse(fmt::format("the tiling data must be at most {} bytes, but is {}", kTilingCapacity, bytes));
  if (const uint32_t blocks = context.GetBlockDim(); blocks == 0 || blocks > kMaxBlocks)
    refuse(fmt::format("SetBlockDim must get 1 to {} blocks, but got {}", kMaxBlocks, blocks));
}

std::vector<size_t> FindUnsetFields(const Operator& op, const gert::ComputeNodeInfo& node,
                                    std::span<const std::byte> data) {
  std::vector<size_t> offsets;
  if (std::ranges::count(data, std::byte{0}) == 0) return offsets;
  TilingRun again(op, node);
  again.MarkZeroWords(data);
  if (!TryHost(op.chip, std::ref(again)).succeeded || again.Saved().size() != data.size()) return offsets;
  for (size_t at = 0; at < data.size(); ++at) {
    if (data[at] == std::byte{0} && again.Saved()[at] == kUnsetMark) offsets.push_back(at);
  }
  return offsets;
}

}  // namespace

Tiling RunTiling(const Operator& op, const Call& call) {
  if (op.functions.tiling == nullptr)
    throw Error("{} has no tiling function for {}", op.name, op.chip.family).WithCode(ACLNN_ERR_INNER_TILING_ERROR);
  const gert::ComputeNodeInfo node = MakeNode(op, call, call.absentTensors, HostStage::Tiling);
  TilingRun run(op, node);
  gert::TilingContext& context = run.context;
  Tiling tiling;
  tiling.failure = CallHost("the tiling of " + op.name, op.chip, ACLNN_ERR_INNER_TILING_ERROR, std::ref(run));
  RequireLaunchable(op, context);

  tiling.data.assign(run.Saved().begin(), run.Saved().end());
  tiling.key = context.GetTilingKey();
  tiling.blocks = context.GetBlockDim();
  tiling.localMemoryBytes = context.GetLocalMemorySize();
  tiling.initializesOutputs = context.NeedAtomic();
  tiling.asksForBatchMode = context.GetScheduleMode() == 1;
  const size_t count = context.GetWorkspaceNum();
  const size_t* sizes = context.GetWorkspaceSizes(count);
  tiling.workspaceBytes = std::accumulate(sizes, sizes + count, uint64_t{0});
  if (IsChecking()) tiling.unsetFields = FindUnsetFields(op, node, tiling.data);
  return tiling;
}

std::optional<std::string> CheckTilingOfEmptyCall(const Operator& op, const Call& call) {
  if (op.functions.tiling == nullptr) return std::nullopt;
  const gert::ComputeNodeInfo node = MakeNode(op, call, call.absentTensors, HostStage::Tiling);
  TilingRun run(op, node);
  const std::optional<Fault> crash = TryHost(op.chip, std::ref(run)).crash;
  if (!crash) return std::nullopt;
  FaultList faults;
  faults.Add({FaultKind::BadArgument,
              crash->site,
              fmt::format("the tiling of {} crashes when every output is empty: {}", op.name, crash->message),
              {},
              "test for 0 elements first; a generated aclnn call skips tiling then, but other callers need not"});
  return ReportHostCode(faults);
}

}  // namespace asctwin
