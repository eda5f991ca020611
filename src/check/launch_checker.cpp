#include "check/launch_checker.h"

#include "base/settings.h"
#include "check/core_checker.h"
#include "check/order/scatter_races.h"

#include <fmt/format.h>

namespace asctwin {
namespace {

constexpr Range kEverything{0, ~0ULL};

bool ReachesGm(const LoggedAccess& access) {
  return access.kind != LoggedAccess::Kind::WriteBack && access.range.begin < SharedAddresses::kFirst;
}

}  // namespace

void CheckStoredResults(Range bytes, const Regions& regions, UndefinedMemory& undefined, FaultList& faults) {
  std::vector<UndefinedPiece> pieces;
  undefined.Collect(BitsOf(bytes), pieces);
  for (const auto& [bits, why] : pieces) {
    if (why.writer == nullptr || WholeBytesOf(bits).Empty()) continue;
    Fault fault =
        UseOfUndefined(why, why.writer, fmt::format("this copy fills {} with", regions.Describe(WholeBytesOf(bits))));
    fault.core = why.core;
    faults.Add(std::move(fault));
    // Said once is enough, wherever the data goes next.
    undefined.Store(bits, {});
  }
}

LaunchChecker::LaunchChecker(Regions regions, UndefinedMemory& undefined, bool autoSync, Site site)
    : regions_(std::move(regions)), undefined_(undefined), autoSync_(autoSync), site_(site) {}

LaunchChecker::~LaunchChecker() = default;

Interests LaunchChecker::Wants() const {
  return kInstructions | kSync | kScalars | kThreads | kBrokenRules | kRegisterLanes;
}

CoreObserver& LaunchChecker::OnCoreStart(const CoreInfo& core) {
  std::unique_lock lock(mutex_);
  BlockShadow& block = starting_[core.block];
  if (!block.undefined)
    block = {std::make_shared<IntervalMap<Undefined>>(UnwrittenMemoriesOf(core)), core.cores.aics + core.cores.aivs};
  auto undefinedOnChip = block.undefined;
  if (--block.coresToCome == 0) starting_.erase(core.block);
  std::unique_ptr<CoreChecker>& checker = cores_[core.index];
  lock.unlock();
  checker = std::make_unique<CoreChecker>(
      core, CoreChecker::Shared{regions_, undefined_, channels_, rewrites_, signals_, autoSync_, TakesFastPaths()},
      std::move(undefinedOnChip));
  return *checker;
}

void LaunchChecker::NoteTouched(std::span<const LoggedAccess* const> accesses) {
  const auto assign = [](IntervalMap<Present>& set, std::vector<Range> ranges) {
    JoinRanges(ranges);
    for (const Range range : ranges) set.Assign(range, {});
  };
  std::vector<Range> read;
  std::vector<Range> written;
  for (const LoggedAccess* access : accesses) {
    if (ReachesGm(*access) && !access->scatter) (access->Writes() ? written : read).push_back(access->range);
  }
  assign(read_, std::move(read));
  assign(written_, std::exchange(written, {}));

  for (const LoggedAccess* access : accesses) {
    if (!access->scatter) continue;
    const Range hull = access->range;
    bool isCovered = false;
    written_.ForEach(hull, [&](Range range, Present) { isCovered = range == hull; });
    if (isCovered && access->Writes()) continue;
    const auto isJudged = [&](const Region& region) {
      const auto mayBeWritten = [&](const Region& other) {
        return other.role != Region::Role::Input && other.range.Holds(hull);
      };
      return region.range.Meets(hull) &&
             (region.role == Region::Role::Output ||
              (region.role == Region::Role::Input && std::ranges::none_of(regions_.Named(), mayBeWritten)));
    };
    if (access->Writes() && (std::ranges::any_of(regions_.Named(), isJudged) || undefined_.HoldsAny(BitsOf(hull))))
      access->scatter->ForEach([&](Range range) { written.push_back(range); });
    else
      scattered_.push_back({hull, access->Writes(), access->scatter});
  }
  assign(written_, std::move(written));
}

FaultList LaunchChecker::Finish(bool completed) {
  // A core that ran out of memory as it started has no checker.
  std::erase_if(cores_, [](const auto& core) { return core.second == nullptr; });
  FaultList faults;
  std::vector<const LoggedAccess*> accesses;
  for (const auto& [index, core] : cores_) {
    for (const auto& [fault, count] : core->Faults().Entries()) faults.Add(fault, count);
    core->Log().RedeemPromises();
    for (const LoggedAccess& access : core->Log().Accesses()) accesses.push_back(&access);
  }
  if (CheckScope* scope = CheckScope::Current(); scope != nullptr && scope->trace) {
    for (const LoggedAccess* access : accesses) {
      for (const Range range : ReachesGm(*access) ? access->Ranges() : std::vector<Range>())
        scope->trace->push_back({range.begin, range.end, access->Writes(), access->core, access->site});
    }
  }
  NoteTouched(accesses);
  std::deque<LoggedAccess> parts;
  if (cores_.size() > 1) FindCoreRaces(WithoutScatters(std::move(accesses), parts), regions_, rewrites_, faults);
  for (const Region& region : regions_.Named()) CheckInput(region, faults);
  if (!completed) return faults;
  signals_.Finish(faults);
  for (const Region& region : regions_.Named()) CheckOutput(region, faults);
  if (regions_.Named().empty()) CheckWrittenAllocations(faults);
  return faults;
}

// Shipped operators, such as optimisers, update inputs that they do not declare as in place. So this only warns.
void LaunchChecker::CheckInput(const Region& region, FaultList& faults) const {
  if (region.role != Region::Role::Input || !written_.HoldsAny(region.range)) return;
  IntervalMap<Present> readOnly;
  readOnly.Assign(region.range, {});
  for (const Region& other : regions_.Named()) {
    if (other.role != Region::Role::Input) readOnly.Erase(other.range);
  }
  for (const auto& [index, core] : cores_) {
    for (const LoggedAccess& access : core->Log().Accesses()) {
      if (!access.Writes() || !ReachesGm(access) || !readOnly.HoldsAny(access.range)) continue;
      const std::vector<Range> ranges = access.Ranges();
      const auto first = std::ranges::find_if(ranges, [&](Range range) { return readOnly.HoldsAny(range); });
      if (first == ranges.end()) continue;
      faults.Add({FaultKind::OutOfBounds,
                  access.site,
                  fmt::format("this writes {}, which is not an output, so its caller expects it to be unchanged",
                              regions_.Describe(first->Within(region.range))),
                  {},
                  "write to an output or the workspace; to work in place, declare an output with the input's name",
                  Severity::Warning,
                  access.core,
                  region.name});
      break;
    }
  }
}

void LaunchChecker::CheckOutput(const Region& region, FaultList& faults) const {
  if (region.role != Region::Role::Output && region.role != Region::Role::InPlace) return;
  CheckStoredResults(region.range, regions_, undefined_, faults);
  if (region.role == Region::Role::InPlace) return;

  IntervalMap<Present> unwritten;
  unwritten.Assign(region.range, {});
  written_.ForEach(region.range, [&](Range range, Present) { unwritten.Erase(range); });
  std::optional<Range> first;
  uint64_t bytes = 0;
  unwritten.ForEach(region.range, [&](Range range, Present) {
    first = first.value_or(range);
    bytes += range.Size();
  });
  if (!first) return;

  // The write that stops just short of the gap is the likeliest culprit.
  const LoggedAccess* nearest = nullptr;
  uint64_t least = ~0ULL;
  for (const auto& [index, core] : cores_) {
    for (const LoggedAccess& access : core->Log().Accesses()) {
      if (!access.Writes() || access.kind == LoggedAccess::Kind::WriteBack || access.range.Within(region.range).Empty())
        continue;
      for (const Range range : access.Ranges()) {
        const uint64_t distance = range.end <= first->begin ? first->begin - range.end : range.begin - first->end + 1;
        if (distance < least) std::tie(nearest, least) = std::pair(&access, distance);
      }
    }
  }
  Fault fault{FaultKind::UnwrittenOutput,
              nearest != nullptr ? nearest->site : site_,
              fmt::format("nothing wrote {} of the output's {} bytes, starting with {}{}", bytes, region.range.Size(),
                          regions_.Describe(*first), nearest != nullptr ? "; this is the nearest write" : ""),
              {},
              "check how tiling splits the last core's share and the last tile",
              Severity::Warning};
  fault.subject = region.name;
  faults.Add(std::move(fault));
}

// A direct launch does not say which memory is a result. What it also read back is taken for a workspace, and is only
// judged if the host ever copies it.
void LaunchChecker::CheckWrittenAllocations(FaultList& faults) const {
  std::optional<Range> allocation;
  bool isRead = false;
  written_.ForEach(kEverything, [&](Range range, Present) {
    if (!allocation || range.begin >= allocation->end) {
      allocation = regions_.Around(range.begin).range;
      isRead = read_.HoldsAny(*allocation) || std::ranges::any_of(scattered_, [&](const TaskAccess& access) {
                 return !access.writes && access.range.Meets(*allocation);
               });
    }
    if (!isRead) CheckStoredResults(range.Within(*allocation), regions_, undefined_, faults);
  });
}

std::vector<TaskAccess> LaunchChecker::Touched() const {
  std::vector<TaskAccess> touched = scattered_;
  read_.ForEach(kEverything, [&](Range range, Present) { touched.push_back({range, false}); });
  written_.ForEach(kEverything, [&](Range range, Present) { touched.push_back({range, true}); });
  return touched;
}

}  // namespace asctwin
