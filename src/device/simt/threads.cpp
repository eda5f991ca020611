#include "device/simt/threads.h"

#include <algorithm>
#include <bit>
#include <map>

#include "device/core/core.h"
#include "device/launch/scheduler.h"

namespace asctwin {

namespace builtin {
__thread Dim3 threadIdx;
__thread Dim3 blockDim;
__thread Dim3 blockIdx;
__thread Dim3 gridDim;
}  // namespace builtin
__thread int32_t turnsLeft;
__thread uint32_t threadLoopEnd;

namespace {

// A loop that has given way once is probably polling.
constexpr int32_t kTurnsAfterGivingWay = 64;

uint32_t BitOf(uint32_t thread) { return 1U << thread % kWarpSize; }

// Lines and columns, from the outermost function inwards.
const std::vector<int>& PositionOf(Site site) {
  static thread_local std::map<Site, std::vector<int>> positions;
  const auto [known, isNew] = positions.try_emplace(site);
  for (const SourceLocation& location : isNew ? Locate(site) : std::vector<SourceLocation>())
    known->second.insert(known->second.begin(), {location.line, location.column});
  return known->second;
}

// A compiler may have made several copies of one call. Without line tables, only the order of the code is left.
std::strong_ordering OrderInSource(Site a, Site b) {
  if (a == b || PositionOf(a).empty() || PositionOf(b).empty()) return std::compare_three_way()(a, b);
  return PositionOf(a) <=> PositionOf(b);
}

}  // namespace

void Threads::RequireShape(Dim3 shape) const {
  if (Running()) core_.Fail(FaultKind::BadArgument, "a SIMT thread cannot start more threads");
  if (std::max({shape.x, shape.y, shape.z}) > kMaxThreads || uint64_t{shape.x} * shape.y * shape.z > kMaxThreads) {
    core_.Fail(FaultKind::BadArgument, "a block takes at most {} threads, but got {} x {} x {}", kMaxThreads, shape.x,
               shape.y, shape.z);
  }
}

void Threads::Run(Dim3 shape, ThreadLoop loop) {
  RequireShape(shape);
  count_ = shape.x * shape.y * shape.z;
  if (count_ == 0) return core_.Notice(FaultKind::BadArgument, "a SIMT function needs at least one thread, but got 0");
  shape_ = shape;
  loop_ = loop;
  started_ = 0;
  parked_.resize(std::max<size_t>(parked_.size(), count_));
  warps_.resize((parked_.size() + kWarpSize - 1) / kWarpSize);
  core_.Tell(kThreads, &CoreObserver::OnThreadsStart, count_);
  Advance(scalarUnitPolls_);
}

void Threads::Advance(bool mayPause) {
  const Site call = core_.site;
  if (std::exchange(isPaused_, false)) {
    core_.flags.Join({Pipe::S, Pipe::V});
    core_.Tell(kThreads, &CoreObserver::OnThreadsResume);
  }
  core_.UseLogOfThreads(true);
  while (!RunUntilAllPoll()) {
    isPaused_ = mayPause;
    if (isPaused_) break;
    core_.scheduler->Yield(core_);
  }
  core_.UseLogOfThreads(false);
  core_.site = call;
  core_.UseStack(__builtin_frame_address(0));
  if (!isPaused_) return End();
  // What the two sides tell each other is taken to be in order.
  core_.Tell(kThreads, &CoreObserver::OnThreadsPause);
  core_.flags.Join({Pipe::V, Pipe::S});
}

bool Threads::RunUntilAllPoll() {
  // Another core may have had threads on this host thread since.
  builtin::blockDim = shape_;
  ready_.assign(polling_.begin(), polling_.end());
  polling_.clear();
  for (;;) {
    if (!ready_.empty()) {
      const uint32_t thread = ready_.front();
      ready_.pop_front();
      Resume(thread);
    } else if (started_ < count_) {
      StartLoop();
    } else if (polling_.empty() && !atBarrier_.empty()) {
      OpenBarrier();
    } else {
      return polling_.empty();
    }
  }
}

void Threads::End() {
  count_ = 0;
  core_.Tell(kThreads, &CoreObserver::OnThreadsEnd);
  // The threads' data cache is cut out of the UB.
  constexpr uint32_t kLeastCacheBytes = 32 << 10;
  const uint32_t left = core_.Arch().ubBytes - kLeastCacheBytes;
  if (core_.buffers.PeakBytes() > left) {
    core_.Notice(FaultKind::LocalMemoryFull, "SIMT leaves a kernel {} bytes of UB, but this one uses {}", left,
                 core_.buffers.PeakBytes());
  }
}

void Threads::Abandon() {
  scalarUnitPolls_ = isPaused_ = false;
  if (std::exchange(count_, 0) == 0) return;
  running_.reset();
  parked_.clear();
  warps_.clear();
  ready_.clear();
  polling_.clear();
  atBarrier_.clear();
}

// Runs new threads until one waits or their row ends.
void Threads::StartLoop() {
  const Dim3 shape = shape_;
  const uint32_t x = started_ % shape.x;
  builtin::threadIdx = {x, started_ / shape.x % shape.y, started_ / shape.x / shape.y};
  // Lanes that wait for the rest of their warp go on before the next warp starts.
  const bool awaited = warps_[started_ / kWarpSize].waiting != 0;
  threadLoopEnd = awaited ? std::min(shape.x, x + kWarpSize - started_ % kWarpSize) : shape.x;

  running_ = ThreadStack::Take();
  core_.UseStack(running_->Top());
  if (running_->Start(
          [](void* self) { static_cast<Threads*>(self)->loop_.run(static_cast<Threads*>(self)->loop_.body); }, this))
    ThreadStack::GiveBack(std::move(running_));
  started_ = ThreadRank() + 1;
  MeetIfAllCame((started_ - 1) / kWarpSize);
}

void Threads::Resume(uint32_t thread) {
  warps_[thread / kWarpSize].runnable &= ~BitOf(thread);
  builtin::threadIdx = parked_[thread].index;
  threadLoopEnd = 0;
  running_ = std::move(parked_[thread].stack);
  core_.UseStack(running_->Top());
  if (running_->Resume()) ThreadStack::GiveBack(std::move(running_));
  MeetIfAllCame(thread / kWarpSize);
}

void Threads::Park() {
  Parked& parked = parked_[ThreadRank()];
  parked = {std::move(running_), builtin::threadIdx, core_.site};
  parked.stack->Suspend();
}

void Threads::MakeReady(uint32_t thread, bool first) {
  warps_[thread / kWarpSize].runnable |= BitOf(thread);
  first ? ready_.push_front(thread) : ready_.push_back(thread);
}

// Where lanes wait at different calls, those that are further on wait for the others to catch up.
uint32_t Threads::EarliestGroup(uint32_t warp) const {
  const auto siteOf = [&](uint32_t lanes) { return parked_[warp * kWarpSize + std::countr_zero(lanes)].site; };
  Site earliest = siteOf(warps_[warp].waiting);
  uint32_t group = 0;
  for (uint32_t lanes = warps_[warp].waiting; lanes != 0; lanes &= lanes - 1) {
    const Site site = siteOf(lanes);
    const auto order = OrderInSource(site, earliest);
    if (std::is_lt(order)) std::tie(earliest, group) = std::pair(site, 0U);
    if (std::is_lteq(order)) group |= lanes & -lanes;
  }
  return group;
}

void Threads::MeetIfAllCame(uint32_t number) {
  Warp& warp = warps_[number];
  if (warp.waiting == 0 || warp.runnable != 0 || started_ < std::min(count_, (number + 1) * kWarpSize)) return;
  const uint32_t group = EarliestGroup(number);
  warp.waiting &= ~group;
  warp.meeting.present = group;
  std::copy_n(warp.offered, kWarpSize, warp.meeting.values);
  core_.Tell(kThreads, &CoreObserver::OnWarpMeeting, number);
  for (uint32_t lane = kWarpSize; lane-- > 0;) {
    if ((group & BitOf(lane)) != 0) MakeReady(number * kWarpSize + lane, true);
  }
}

// This is only a warning, because a barrier that counts arrivals opens all the same.
void Threads::CheckOneBarrier() const {
  const Site first = parked_[atBarrier_[0]].site;
  for (const uint32_t thread : atBarrier_) {
    const Site site = parked_[thread].site;
    if (site == first || PositionOf(site).empty() || PositionOf(site) == PositionOf(first)) continue;
    return core_.Notice(
        {FaultKind::Deadlock,
         site,
         fmt::format("thread {} waits at this barrier, but thread {} at another", thread, atBarrier_[0]),
         {{first, "the other barrier"}},
         "all threads must reach the same barrier; move it out of the branches",
         Severity::Warning});
  }
}

void Threads::OpenBarrier() {
  if (core_.Wants(kBrokenRules)) CheckOneBarrier();
  if (atBarrier_.size() != count_) {
    core_.Notice({FaultKind::Deadlock,
                  parked_[atBarrier_[0]].site,
                  fmt::format("{} of the block's {} threads wait at this barrier, but the others have returned",
                              atBarrier_.size(), count_),
                  {},
                  "every thread must reach each barrier; let idle threads skip the work, and not return"});
  }
  core_.Tell(kThreads, &CoreObserver::OnThreadBarrier);
  for (const uint32_t thread : atBarrier_) MakeReady(thread, false);
  atBarrier_.clear();
}

void Threads::RequireThread(const char* what) const {
  if (!Running()) core_.Fail(FaultKind::BadArgument, "{} is only for SIMT threads; start them with asc_vf_call", what);
}

void Threads::WaitAtBarrier() {
  RequireThread("a thread barrier");
  atBarrier_.push_back(ThreadRank());
  Park();
}

const WarpMeeting& Threads::WaitForWarp(uint64_t value) {
  RequireThread("a warp operation");
  const uint32_t thread = ThreadRank();
  Warp& warp = warps_[thread / kWarpSize];
  warp.offered[thread % kWarpSize] = value;
  warp.waiting |= BitOf(thread);
  Park();
  return warp.meeting;
}

void Threads::GiveWay() {
  const uint32_t thread = ThreadRank();
  warps_[thread / kWarpSize].runnable |= BitOf(thread);
  polling_.push_back(thread);
  Park();
}

void Threads::Fence(bool acrossBlocks) {
  if (Running()) core_.Tell(kThreads, &CoreObserver::OnThreadFence, acrossBlocks);
}

void Threads::RequireAtMost(int64_t threads) {
  if (ThreadRank() != 0) return;
  core_.Check("__launch_bounds__", {{"the bound", threads, 1, kMaxThreads}});
  if (count_ <= threads || threads < 1) return;
  core_.Notice({FaultKind::BadArgument,
                core_.site,
                fmt::format("this function's launch bound is {} threads, but it got {}", threads, count_),
                {},
                "raise the bound with __launch_bounds__; without one it is 1024"});
}

void Threads::NoticeMisaligned(const void* address, uint32_t alignment) const {
  if (!Running()) return;
  core_.Notice(FaultKind::Misaligned,
               "a thread's access of this type must start at a multiple of {} bytes, but starts {} past one", alignment,
               reinterpret_cast<uintptr_t>(address) % alignment);
}

void RunThreadLoop(Dim3 shape, ThreadLoop loop) { Enter().threads.Run(shape, loop); }
void RunThreadsOfLaunch(ThreadLoop loop) {
  Core& core = Enter();
  if (core.request->threads) return core.threads.Run(*core.request->threads, loop);
  // The loop then takes one turn, as plain scalar code.
  threadLoopEnd = 0;
  builtin::threadIdx = {0, 0, 0};
  loop.run(loop.body);
}

void LetThreadsPause() {
  Core& core = Enter();
  core.threads.ExpectScalarPolls();
  core.MakeCurrent();
}
void FinishThreads() { Enter(); }
void SyncThreads() { Enter().threads.WaitAtBarrier(); }
const WarpMeeting& MeetWarp(uint64_t value) { return Enter().threads.WaitForWarp(value); }
void RejoinWarp() {
  if (Threads& threads = Enter().threads; threads.Running()) threads.WaitForWarp(0);
}
void AnnounceFence(bool acrossBlocks) { Enter().threads.Fence(acrossBlocks); }
void CheckLaunchBound(int64_t mostThreads) { Enter().threads.RequireAtMost(mostThreads); }

void GiveWay() {
  if (currentCore != nullptr) EnterWithStripsWaiting().GiveWay();
  turnsLeft = kTurnsAfterGivingWay;
}

}  // namespace asctwin
