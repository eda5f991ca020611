#include "profile/launch_report.h"

#include <fmt/format.h>

#include <cmath>

#include "chip/memories.h"
#include "profile/estimate.h"

namespace asctwin::profile {
namespace {

using Entry = nlohmann::ordered_json;

// To the nanosecond, which also hides how the host rounds.
double Rounded(double microseconds) { return std::round(microseconds * 1000) / 1000; }

std::string NameOfEnd(Memory memory) {
  return memory == Memory::GM     ? "GM"
         : memory == Memory::None ? "constant"
                                  : std::string(NameOf(static_cast<OnChip>(memory)));
}

SourceLocation LineAt(Site site) {
  const std::vector<SourceLocation> chain = Locate(site);
  return chain.empty() ? SourceLocation() : chain.front();
}

// The errors that docs/profiling.md has measured, in percent. 0 means that there were too few card times to tell.
Entry Accuracy(const LaunchRecord& launch) {
  struct Kind {
    uint8_t code;
    const char* name;
    int errorOn910B;
    int errorOn950;
  };
  constexpr Kind kKinds[] = {{kSimtCode, "SIMT", 0, 75},
                             {kCubeCode, "cube", 3, 3},
                             {kRegisterCode, "register", 0, 7},
                             {kVectorCode, "vector", 5, 4},
                             {0, "scalar or copying", 0, 29}};
  const Kind& kind =
      *std::ranges::find_if(kKinds, [&](const Kind& known) { return (launch.tally.kinds & known.code) == known.code; });
  const std::string_view family = launch.chip->family;
  const int error = family == "Ascend910B" ? kind.errorOn910B : family == "Ascend950" ? kind.errorOn950 : 0;
  return {{"kind", kind.name}, {"median_error_percent", error != 0 ? Entry(error) : Entry()}};
}

class LaunchReport {
 public:
  explicit LaunchReport(const LaunchRecord& launch) : launch_(launch), tally_(launch.tally), estimate_(launch) {}

  Entry Whole() const {
    const std::string name = LineAt(launch_.kernel).function;
    return {{"kernel", name.empty() ? "kernel" : name},
            {"chip", launch_.chip->name},
            {"blocks", launch_.blocks.size()},
            {"duration_us", Rounded(estimate_.Duration())},
            {"bound_by", NameOf(estimate_.BusiestPipe())},
            {"pipes", Pipes()},
            {"advice", AdviceList()},
            {"accuracy", Accuracy(launch_)},
            {"metrics", Metrics()},
            {"routes", Routes()},
            {"threads",
             {{"warps", tally_.threads.warps},
              {"accesses", tally_.threads.accesses},
              {"gm_lines", tally_.threads.lines},
              {"bank_conflicts", tally_.threads.bankConflicts},
              {"barriers", tally_.threads.barriers}}},
            {"roofline", Roofline()},
            {"cores", Cores()},
            {"lines", Lines()},
            {"buffers", Buffers()}};
  }

  // A slice is its pipe, its API, its start, its length and an index into "sources".
  Entry Timeline() const {
    std::map<std::string, Entry> rows;
    Entry order = Entry::array();
    Entry sources = Entry::array();
    std::map<Site, size_t> sourceOf;
    for (const auto& [key, core] : launch_.cores) {
      for (const Slice& slice : core.slices) {
        const auto [source, isNewSource] = sourceOf.try_emplace(slice.site, sources.size());
        if (isNewSource) sources.push_back(Located(slice.site, {}));
        const auto [row, isNew] =
            rows.try_emplace(slice.isOnAic == core.isAic ? NameOfCore(core)
                                                         : fmt::format("AIC {} for {}", core.block, NameOfCore(core)));
        if (isNew) order.push_back({{"core", row->first}});
        const double start = Time(slice.start);
        row->second.push_back({NameOf(slice.pipe), slice.api, start, Rounded(Time(slice.end) - start), source->second});
      }
    }
    for (Entry& row : order) row["slices"] = std::move(rows[row["core"]]);
    return {{"is_whole", launch_.hasWholeTimeline}, {"sources", std::move(sources)}, {"cores", std::move(order)}};
  }

 private:
  double Time(const Bounds& time) const { return Rounded(estimate_.Microseconds(time.At(estimate_.crowding))); }
  static std::string NameOfCore(const CoreRecord& core) {
    return fmt::format("{} {}", core.isAic ? "AIC" : "AIV", core.number);
  }

  static Entry Located(Site site, Entry entry) {
    const SourceLocation location = LineAt(site);
    entry["file"] = location.file;
    entry["line"] = location.line;
    return entry;
  }

  Entry Of(const Load& load, uint32_t cores) const {
    return {{"busy_us", Rounded(estimate_.Microseconds(load.BusyCycles(estimate_.crowding)) / std::max(cores, 1U))},
            {"bytes", load.bytes},
            {"instructions", load.instructions},
            {"lanes", load.lanes},
            {"multiply_adds", load.multiplyAdds}};
  }

  static bool Has(bool isAic, Pipe pipe) {
    return pipe == Pipe::V ? !isAic : isAic || (pipe != Pipe::M && pipe != Pipe::MTE1 && pipe != Pipe::FIX);
  }
  uint32_t CoresWith(Pipe pipe) const {
    return (Has(true, pipe) ? estimate_.CoresOfKind(true) : 0) + (Has(false, pipe) ? estimate_.CoresOfKind(false) : 0);
  }

  Entry Pipes() const {
    Entry pipes;
    for (const Pipe pipe : {Pipe::MTE2, Pipe::V, Pipe::MTE3, Pipe::S, Pipe::M, Pipe::MTE1, Pipe::FIX})
      pipes[NameOf(pipe)] = Of(Load(tally_.pipes[0][IndexOf(pipe)]) += tally_.pipes[1][IndexOf(pipe)], CoresWith(pipe));
    return pipes;
  }

  // The columns of msprof's PipeUtilization.csv.
  Entry Metrics() const {
    constexpr const char* kColumns[kPipes] = {"scalar", "vec", "mac", "mte1", "mte2", "mte3", "fixpipe"};
    Entry metrics = Entry::object();
    for (const bool isAic : {true, false}) {
      for (int pipe = 0; estimate_.CoresOfKind(isAic) != 0 && pipe < kPipes; ++pipe) {
        if (Has(isAic, PipeAt(pipe)))
          metrics[fmt::format("{}_{}_time", isAic ? "aic" : "aiv", kColumns[pipe])] =
              Rounded(estimate_.BusyMicroseconds(isAic, PipeAt(pipe)));
      }
    }
    return metrics;
  }

  Entry AdviceList() const {
    Entry list = Entry::array();
    for (const Advice& advice : estimate_.Advise())
      list.push_back(
          Located(advice.site,
                  {{"kind", advice.kind}, {"message", advice.message}, {"gain_us", Rounded(advice.gainMicroseconds)}}));
    return list;
  }

  Entry Routes() const {
    Entry routes = Entry::object();
    for (const auto& [route, bytes] : tally_.routeBytes)
      routes[NameOfEnd(route.first) + "->" + NameOfEnd(route.second)] = bytes;
    return routes;
  }

  // A multiply-add is two operations, and the peak is that of halves.
  Entry Roofline() const {
    const Chip& chip = *launch_.chip;
    const uint64_t products = tally_.pipes[1][IndexOf(Pipe::M)].multiplyAdds;
    const double perCycle = products != 0 ? 2.0 * kFractalRows * kFractalRows * kFractalRows * chip.cubeCores
                                          : kRepeatBytes / 2.0 * chip.VectorCores();
    return {{"operations", products != 0 ? 2 * products : tally_.pipes[0][IndexOf(Pipe::V)].lanes},
            {"peak_operations_per_us", perCycle * chip.megahertz},
            {"hbm_bytes", std::llround(estimate_.traffic.hbmBytes)},
            {"l2_bytes", std::llround(estimate_.traffic.l2Bytes)},
            {"peak_hbm_bytes_per_us", TimingOf(chip).hbmBytesPerNanosecond * 1000}};
  }

  template <class CoresOf>
  Entry UsedPipes(const PipeLoads& loads, CoresOf coresOf) const {
    Entry pipes = Entry::object();
    for (int pipe = 0; pipe < kPipes; ++pipe) {
      if (loads[pipe].instructions != 0) pipes[NameOf(PipeAt(pipe))] = Of(loads[pipe], coresOf(PipeAt(pipe)));
    }
    return pipes;
  }

  Entry Cores() const {
    Entry cores = Entry::array();
    for (const auto& [key, core] : launch_.cores)
      cores.push_back({{"core", NameOfCore(core)},
                       {"end_us", Time(core.end)},
                       {"pipes", UsedPipes(core.pipes, [](Pipe) { return 1U; })}});
    return cores;
  }

  Entry Lines() const {
    std::map<std::pair<std::string, int>, PipeLoads> sums;
    for (const auto& [site, tally] : tally_.sites) {
      const SourceLocation location = LineAt(site);
      for (int pipe = 0; pipe < kPipes; ++pipe) sums[{location.file, location.line}][pipe] += tally.pipes[pipe];
    }
    Entry lines = Entry::array();
    for (const auto& [line, loads] : sums) {
      const Entry pipes = UsedPipes(loads, [&](Pipe pipe) { return CoresWith(pipe); });
      if (!pipes.empty()) lines.push_back({{"file", line.first}, {"line", line.second}, {"pipes", pipes}});
    }
    return lines;
  }

  Entry Buffers() const {
    Entry buffers = Entry::array();
    for (const Buffer& buffer : launch_.buffers) {
      const Entry entry = Located(buffer.site, {{"memory", NameOf(buffer.memory)},
                                                {"memory_bytes", SizeOf(buffer.memory, *launch_.chip->architecture)},
                                                {"offset", buffer.offset},
                                                {"bytes", buffer.bytes}});
      if (buffers.empty() || buffers.back() != entry) buffers.push_back(entry);
    }
    return buffers;
  }

  const LaunchRecord& launch_;
  const Tally& tally_;
  const Estimate estimate_;
};

}  // namespace

Entry ReportOn(const LaunchRecord& launch, bool withTimeline) {
  const LaunchReport report(launch);
  Entry entry = report.Whole();
  if (withTimeline) entry["timeline"] = report.Timeline();
  return entry;
}

}  // namespace asctwin::profile
