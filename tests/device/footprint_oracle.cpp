#include "footprint_oracle.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "chip/memories.h"

namespace kernel_test {

using namespace asctwin;

class FootprintOracle::OfCore final : public CoreObserver {
 public:
  OfCore(const CoreInfo& core, const GlobalMemory& memory) : core_(core), memory_(memory) {}

  void OnInstruction(Site, const InstructionEvent& instruction) override {
    const Footprint& footprint = instruction.TheFootprint();
    const bool isAlone = apis_.empty();
    apis_ += fmt::format("{}{}", isAlone ? "" : ", ", instruction.work.api);
    if (isAlone) WatchOnChipMemory();
    for (const Flow& flow : footprint.flows) {
      if (flow.dst.place == nullptr || flow.dst.count == 0) continue;
      written_.push_back(flow.dst);
      if (flow.dst.place->space == Space::Global) WatchAllocation(flow.dst);
    }
    if (isAlone && !footprint.atomic) InvertResults(footprint);
  }

  void OnInstructionsDone(Site) override {
    for (const Span& span : written_) Excuse(span);
    for (const Watched& watched : std::span(watched_).first(watchedCount_)) {
      if (std::memcmp(watched.start, watched.before.data(), watched.before.size()) == 0) continue;
      const auto offset =
          std::mismatch(watched.before.begin(), watched.before.end(), watched.start).second - watched.start;
      complaints.push_back(fmt::format("{} changed byte {} of {} without announcing it", apis_, offset, watched.name));
    }
    apis_.clear();
    written_.clear();
    watchedCount_ = 0;
  }

  std::vector<std::string> complaints;

 private:
  struct Watched {
    const uint8_t* start;
    std::string_view name;
    std::vector<uint8_t> before;
  };

  void Watch(const void* address, size_t bytes, std::string_view name) {
    const auto* start = static_cast<const uint8_t*>(address);
    if (std::ranges::count(std::span(watched_).first(watchedCount_), start, &Watched::start) != 0) return;
    if (watchedCount_ == watched_.size()) watched_.emplace_back();
    Watched& watched = watched_[watchedCount_++];
    std::tie(watched.start, watched.name) = std::pair(start, name);
    watched.before.assign(start, start + bytes);
  }

  void WatchOnChipMemory() {
    const Architecture& architecture = *core_.chip->architecture;
    if (!core_.role.isAic) Watch(core_.ub, architecture.ubBytes, "the UB");
    for (int memory = 1; core_.role.isAic && memory <= static_cast<int>(OnChip::Index); ++memory) {
      const auto which = static_cast<OnChip>(memory);
      Watch(core_.cubeMemories + (memory - 1) * kCubeMemoryRoom, SizeOf(which, architecture), NameOf(which));
    }
  }

  // Other blocks may write to the same allocation meanwhile, so only a launch of one can be judged.
  void WatchAllocation(const Span& span) {
    const auto allocation = memory_.Nearest(reinterpret_cast<const void*>(span.firstBit / 8));
    if (allocation && block_num == 1) Watch(allocation->address, allocation->bytes, "an allocation");
  }

  static uint8_t& ByteAt(uint64_t bit) { return *reinterpret_cast<uint8_t*>(bit / 8); }

  // Makes the copy agree with memory wherever the span lies.
  void Excuse(const Span& span) {
    for (Watched& watched : std::span(watched_).first(watchedCount_)) {
      const uint64_t start = BitAddress(watched.start);
      const uint64_t end = std::min(span.EndBit(), start + 8 * watched.before.size());
      for (uint64_t bit = std::max(span.firstBit, start); bit < end;) {
        const uint64_t bytes = bit % 8 == 0 ? (end - bit) / 8 : 0;
        uint8_t& kept = watched.before[(bit - start) / 8];
        if (bytes != 0) std::memcpy(&kept, &ByteAt(bit), bytes);
        if (bytes == 0) kept ^= (kept ^ ByteAt(bit)) & 1 << bit % 8;
        bit += std::max<uint64_t>(8 * bytes, 1);
      }
    }
  }

  // An operand that is read at all is left alone as a whole, which keeps this quick.
  void InvertResults(const Footprint& footprint) const {
    std::map<const Place*, std::pair<uint64_t, uint64_t>> read;
    for (const Flow& flow : footprint.flows) {
      for (const Span& source : flow.src) {
        if (source.place == nullptr) continue;
        auto& [first, end] = read.try_emplace(source.place, source.firstBit, source.EndBit()).first->second;
        std::tie(first, end) = std::pair(std::min(first, source.firstBit), std::max(end, source.EndBit()));
      }
    }
    for (const Flow& flow : footprint.flows) {
      const Span& dst = flow.dst;
      const auto overlaps = [&](const auto& one) {
        return one.second.first < dst.EndBit() && dst.firstBit < one.second.second;
      };
      if (dst.place == nullptr || flow.kind == Flow::Kind::Garbage || std::ranges::any_of(read, overlaps)) continue;
      if (dst.place->space == Space::Global && block_num != 1) continue;
      for (uint64_t bit = (dst.firstBit + 7) / 8 * 8; bit + 8 <= dst.EndBit(); bit += 8) ByteAt(bit) ^= 0xFF;
    }
  }

  const CoreInfo core_;
  const GlobalMemory& memory_;
  std::string apis_;  // Of the instructions that have been announced, and are not done yet.
  std::vector<Span> written_;
  // Copying memory is most of the work, so the copies' own memory is reused.
  static inline thread_local std::vector<Watched> watched_;
  size_t watchedCount_ = 0;
};

FootprintOracle::FootprintOracle(const GlobalMemory& memory) : memory_(memory) {}
FootprintOracle::~FootprintOracle() = default;

CoreObserver& FootprintOracle::OnCoreStart(const CoreInfo& core) {
  const std::lock_guard lock(mutex_);
  return *cores_.emplace_back(std::make_unique<OfCore>(core, memory_));
}

std::vector<std::string> FootprintOracle::Complaints() const {
  std::vector<std::string> all;
  for (const auto& core : cores_) all.insert(all.end(), core->complaints.begin(), core->complaints.end());
  return all;
}

}  // namespace kernel_test
