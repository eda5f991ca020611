#include "device/launch/scheduler.h"

#include <algorithm>
#include <cstdio>

#include "base/error.h"
#include "base/settings.h"
#include "base/thread_pool.h"
#include "device/global_memory.h"
#include "device/launch/fiber.h"
#include "device/launch/watchdog.h"

namespace asctwin {
namespace {

// "core 3" or "cores 0-2, 5", from ascending numbers.
std::string NameCores(const std::vector<uint32_t>& cores) {
  std::string text = cores.size() == 1 ? "core " : "cores ";
  for (size_t first = 0, last = 0; first < cores.size(); first = ++last) {
    while (last + 1 < cores.size() && cores[last + 1] == cores[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ", ", cores[first]);
    if (last != first) text += fmt::format("-{}", cores[last]);
  }
  return text;
}

template <class T>
T TakeOut(std::vector<T>& all, typename std::vector<T>::iterator one) {
  T taken = std::move(*one);
  all.erase(one);
  return taken;
}

}  // namespace

LaunchResult RunKernel(const LaunchRequest& request) {
  if (request.blocks == 0 || request.blocks > kMaxBlocks) {
    throw Error("a launch takes 1 to {} blocks, but got {}", kMaxBlocks, request.blocks);
  }
  if (currentCore != nullptr) throw Error("a kernel cannot launch another kernel");
  // What can throw is done here, since the pool's threads have nobody to throw to.
  TimeoutSeconds();
  TakesFastPaths();
  LimitVectorsOnce();
  if (const auto [aics, aivs] = request.kernel.cores; aics > 1 || aivs > aics + 1 || aics + aivs == 0)
    throw Error("a block has 1:0, 0:1, 1:1 or 1:2 cube and vector cores, but this kernel has {}:{}", aics, aivs);
  return Scheduler(request).Run();
}

LaunchResult Scheduler::Run() {
  {
    const Watch watch([this](double seconds) { Tick(seconds); });
    if (request_.blocks == 1)
      RunCores();
    else
      RunOnPool([this] { RunCores(); });
  }
  if (outOfMemory_) throw std::bad_alloc();
  for (const auto& [core, text] : printed_) std::fwrite(text.data(), 1, text.size(), stdout);
  if (!printed_.empty()) std::fflush(stdout);

  // Cores that wait for one that has failed are only a consequence.
  if (!fault_ && stopping_) return {ExplainHang(), true, localBytesUsed_};
  const bool hung = fault_ && fault_->kind == FaultKind::Deadlock;
  return {std::move(fault_), hung, localBytesUsed_};
}

uint32_t Scheduler::BlocksAtOnce() const {
  return cores_.aics != 0 ? request_.chip->cubeCores : request_.chip->VectorCores();
}

// As on the chip, a block only starts when cores are free for it.
bool Scheduler::MayStartBlock() const {
  const uint32_t ended = ended_;
  const uint32_t started = started_;
  return !stopping_ && started < request_.blocks && started - ended < BlocksAtOnce();
}

void Scheduler::RunCores() {
  if (!MayStartBlock()) return;
  Trap::PrepareThread();
  {
    const std::lock_guard lock(mutex_);
    threads_.push_back(pthread_self());
  }
  // A started core stays on its thread, since compilers keep the addresses of thread-local variables.
  Fibers suspended;
  Fibers ended;
  for (;;) {
    std::unique_ptr<CoreFiber> fiber = NextInBlock(suspended);
    if (!fiber && MayStartBlock())
      fiber = StartBlock(suspended);
    else if (!fiber && suspended.empty())
      break;
    else if (!fiber)
      fiber = NextToResume(suspended);
    if (fiber) fiber->Resume() ? Retire(std::move(fiber), ended) : suspended.push_back(std::move(fiber));
  }
  const std::lock_guard lock(mutex_);
  std::erase(threads_, pthread_self());
  WakeThreads();
}

// Gives the block's first core, or null if another thread took the last block or the last free cores.
std::unique_ptr<CoreFiber> Scheduler::StartBlock(Fibers& suspended) {
  if (!CoreFiber::Reserve(cores_.aics + cores_.aivs)) {
    outOfMemory_ = stopping_ = true;
    return nullptr;
  }
  uint32_t number = started_;
  do {
    if (number >= request_.blocks || number - ended_ >= BlocksAtOnce()) return nullptr;
  } while (!started_.compare_exchange_weak(number, number + 1));
  std::unique_ptr<CoreFiber> first = CoreFiber::Take();
  Block& block = first->block = {number, cores_};
  block.running = block.Members().size();
  first->TheCore().Join(*this, block, 0);
  for (size_t member = 1; member < block.running; ++member)
    suspended.emplace_back(CoreFiber::Take())->TheCore().Join(*this, block, member);
  return first;
}

// A mixed block goes on before another starts, while its memories are in the processor's cache.
std::unique_ptr<CoreFiber> Scheduler::NextInBlock(Fibers& suspended) {
  if (cores_.aics == 0 || cores_.aivs == 0) return nullptr;
  const std::lock_guard lock(mutex_);
  const auto ready = std::ranges::find_if(suspended, [this](const auto& fiber) {
    return !fiber->TheCore().gaveWay && !waiters_.contains(fiber->TheCore().index);
  });
  return ready != suspended.end() ? TakeOut(suspended, ready) : nullptr;
}

// Null after waiting for something to change.
std::unique_ptr<CoreFiber> Scheduler::NextToResume(Fibers& suspended) {
  std::unique_lock lock(mutex_);
  const auto ready = std::find_if(suspended.begin(), suspended.end(), [this](const auto& fiber) {
    return stopping_ || !waiters_.contains(fiber->TheCore().index);
  });
  if (ready != suspended.end()) return TakeOut(suspended, ready);
  if (MayStartBlock()) return nullptr;
  // Whoever changes anything resets the count, so it only reaches every thread when no core can go on.
  if (++idleThreads_ == threads_.size()) {
    stopping_ = true;
    WakeThreads();
  } else {
    const uint64_t seen = changes_;
    changed_.wait(lock, [&] { return changes_ != seen; });
  }
  return nullptr;
}

void Scheduler::Retire(std::unique_ptr<CoreFiber> fiber, Fibers& ended) {
  Block& block = *fiber->TheCore().block;
  Collect(fiber->TheCore());
  ended.push_back(std::move(fiber));
  if (--block.running != 0) return;
  // The next block's first core is then this one's again, and finds its memories allocated.
  for (size_t member = block.Members().size(); member-- > 0;) {
    const auto isMember = [&](const auto& one) { return &one->TheCore() == block.members[member]; };
    CoreFiber::GiveBack(TakeOut(ended, std::ranges::find_if(ended, isMember)));
  }
  ++ended_;
}

void Scheduler::Collect(Core& core) {
  const uint32_t used = core.buffers.PeakBytes();
  for (uint32_t most = localBytesUsed_; used > most && !localBytesUsed_.compare_exchange_weak(most, used);) {
  }
  if (!core.fault && !core.stoppedAt && core.printed.empty()) return;

  const std::lock_guard lock(mutex_);
  if (core.fault && (!fault_ || core.fault->core < fault_->core)) fault_ = std::move(core.fault);
  if (core.stoppedAt) stoppedCores_[core.index] = *core.stoppedAt;
  if (!core.printed.empty()) printed_[core.index] = std::exchange(core.printed, {});
}

void Scheduler::Yield(Core& core) {
  CoreFiber::Suspend();
  if (stopping_) core.Stop();
}

void Scheduler::WakeWaiters() {
  // One core's passing can let another pass.
  while (std::erase_if(waiters_, [this](const auto& waiter) { return (*waiter.second.tryToPass)(crossCore_); }) != 0)
    WakeThreads();
}

void Scheduler::WakeThreads() {
  idleThreads_ = 0;
  ++changes_;
  changed_.notify_all();
}

void Scheduler::Update(const std::function<void(CrossCoreState&)>& change) {
  const std::lock_guard lock(mutex_);
  change(crossCore_);
  if (!stopping_) WakeWaiters();
}

void Scheduler::Wait(Core& core, const char* api, const std::function<bool(CrossCoreState&)>& tryToPass) {
  bool waits = true;
  Update([&](CrossCoreState& state) {
    waits = !tryToPass(state);
    if (waits) waiters_[core.index] = {api, &tryToPass};
  });
  if (waits) Yield(core);
}

void Scheduler::Tick(double seconds) {
  // After a fault, the other cores get a moment to end by themselves; some may be polling for the failed one.
  constexpr double kGraceSeconds = 2;
  const std::lock_guard lock(mutex_);
  if (fault_ && !faultSeenAt_) faultSeenAt_ = seconds;
  const bool late = TimeoutSeconds() != 0 && seconds >= TimeoutSeconds();
  if (!late && !stopping_ && !(faultSeenAt_ && seconds - *faultSeenAt_ >= kGraceSeconds)) return;
  if (!stopping_.exchange(true)) timedOut_ = true;
  WakeThreads();
  for (const pthread_t thread : threads_) Trap::Interrupt(thread, reinterpret_cast<const void*>(request_.kernel.onAiv));
}

Fault Scheduler::ExplainHang() const {
  // Cores that are at one line make one remark.
  std::map<std::string, std::vector<uint32_t>> coresByLine;
  for (const auto& [core, site] : stoppedCores_) coresByLine[Describe(site)].push_back(core);

  Fault fault{timedOut_ ? FaultKind::Timeout : FaultKind::Deadlock, nullptr, ""};
  std::string summary;
  for (const auto& [core, site] : stoppedCores_) {
    const std::vector<uint32_t>& group = coresByLine[Describe(site)];
    if (group.front() != core) continue;
    const auto waiter = waiters_.find(core);
    const std::string state =
        NameCores(group) +
        (waiter != waiters_.end() ? fmt::format(" waiting in {}", waiter->second.api) : " still running");
    summary += (summary.empty() ? "" : "; ") + state;
    if (fault.core == Fault::kHost) {
      fault.core = static_cast<int>(core);
      fault.site = site;
    } else {
      fault.related.push_back({site, state});
    }
  }

  const uint32_t started = std::min<uint32_t>(started_, request_.blocks);
  std::vector<uint32_t> returned;
  for (uint32_t block = 0; block < started; ++block) {
    for (int member = 0; member < cores_.aics + cores_.aivs; ++member) {
      const uint32_t core = CoreNumber(cores_, request_.blocks, block, member);
      if (!stoppedCores_.contains(core)) returned.push_back(core);
    }
  }
  std::ranges::sort(returned);
  if (!returned.empty()) summary += fmt::format("; {} already returned", NameCores(returned));
  if (cores_.aics != 0 && cores_.aivs != 0)
    summary += fmt::format("; cube cores start at number {}", CoreNumber(cores_, request_.blocks, 0, 0));
  if (started < request_.blocks) summary += fmt::format("; {} blocks not started", request_.blocks - started);

  if (timedOut_) {
    fault.message = fmt::format("the launch did not end within {} s: {}", TimeoutSeconds(), summary);
    fault.remedy = "if the kernel is only slow, raise ASCTWIN_TIMEOUT, or --timeout of `asctwin test`";
  } else {
    fault.message = "no core can go on: " + summary;
    fault.remedy = started < request_.blocks
                       ? fmt::format("cores can only meet if all run at once; launch at most {} blocks", BlocksAtOnce())
                       : "every core must reach each barrier, and each wait needs its signal";
  }
  return fault;
}

}  // namespace asctwin
