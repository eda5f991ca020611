// What `asctwin test` asks of an operator, beyond calling it.
#include <nanobind/stl/map.h>
#include <nanobind/stl/set.h>
#include <sys/resource.h>

#include <thread>

#include "base/coverage.h"
#include "base/error.h"
#include "base/modules.h"
#include "check/memory/non_finite.h"
#include "framework/operator/tiling.h"
#include "numerics/elements.h"
#include "packages/aclnn_interface.h"
#include "packages/package.h"
#include "packages/recent_variants.h"
#include "python/loaded_operator.h"
#include "runtime/system.h"
#include "toolchain/build/kernel_builder.h"
#include "toolchain/objects/covered_lines.h"

namespace asctwin {
namespace {

constexpr size_t kMostListedKeys = 4096;

// Each operator of the source, and the chips to test it on: the chosen one, or else one of each architecture that it
// lists. There are none if it lacks the chosen one.
auto OperatorsIn(const fs::path& word, const std::string& soc, const std::vector<fs::path>& includes, bool debug) {
  const auto [source, only] = OpenNamed(word, includes, debug);
  std::vector<const Chip*> chips = {soc.empty() ? &source->ChipToUse() : &FindChip(soc)};
  for (const std::string& name : source->Defined().chips) {
    if (soc.empty() && System::Instance().ChosenChip() == nullptr) chips.push_back(&FindChip(name));
  }
  std::vector<std::tuple<std::string, Arguments>> operators;
  for (const std::string& name : only.empty() ? source->DefinedNames(*chips[0]) : Arguments{only}) {
    std::set<const Architecture*> seen;
    Arguments& own = std::get<1>(operators.emplace_back(name, Arguments()));
    // An OpDef is the same for every chip, so no other chip's host code need compile to tell this.
    const ops::OpDef* definition = source->DefinitionOf(name, *chips[0]);
    for (const Chip* chip : chips) {
      if (definition != nullptr && ConfigFor(*definition, *chip) != nullptr && seen.insert(chip->architecture).second)
        own.emplace_back(chip->name);
    }
  }
  return operators;
}

// Compiles and links op_api/, and gives the vendor's functions that it uses and asctwin lacks.
Arguments BuildLayer(const LoadedOperator& self) try {
  const Project& project = self.source->TheProject();
  if (project.layerCode.empty()) return {};
  const std::set<std::string> missing = ReadLayer(project, self.source->LayerBinary().path).missingFunctions;
  return {missing.begin(), missing.end()};
} catch (const Error& error) {
  throw LayerFailure(error);
}

// The same operator on another chip. Tiling is told of fewer cores or less UB.
LoadedOperator Configured(const LoadedOperator& self, const std::string& soc, uint32_t vectorCores, uint32_t ubBytes) {
  LoadedOperator other = self;
  other.op = self.source->Find(self.op->name, ShrunkForTiling(FindChip(soc), vectorCores, ubBytes));
  if (other.op->Parameters().size() != self.op->Parameters().size())
    throw Error("{} has other parameters on {}", self.op->name, soc);
  return other;
}

// The types and formats of each, and whether all of those are plain.
auto Combinations(const LoadedOperator& self) {
  std::vector<std::tuple<std::vector<std::string_view>, Arguments, bool>> all;
  for (const Combination& combination : self.op->Combinations()) {
    auto& [types, formats, isPlain] = all.emplace_back();
    for (const ElementType type : combination.types) types.push_back(NameOf(type));
    for (const ge::Format format : combination.formats) formats.emplace_back(ge::GetFormatName(format));
    isPlain = std::ranges::all_of(combination.formats, IsPlain);
  }
  return all;
}

std::vector<bool> InputsThatHostCodeReads(const LoadedOperator& self) {
  std::vector<bool> reads(self.op->InputCount());
  for (size_t i = 0; i < reads.size(); ++i) reads[i] = DependsOnValues(*self.op, i, HostStage::Tiling);
  return reads;
}

// Runs tiling alone, so only the inputs that it reads need memory. Gives the variant that it has chosen.
Variant Tile(const LoadedOperator& self, const Views& views, const nb::list& attributes) {
  Call call = self.CallOf(views, attributes).call;
  Variant variant{*MatchCombinations(*self.op, call).front()};
  Apply(*self.op, variant.combination, call);
  for (const auto& tensors : call.tensors) variant.present.push_back(!tensors.empty());
  variant.key = RunTiling(*self.op, call).key;
  return variant;
}

// Fills the cache, side by side. A variant that does not compile says so when it is launched.
void Compile(const LoadedOperator& self, std::vector<Variant> variants, std::optional<bool> checked) {
  ForEachInParallel(variants.size(), [&](size_t i) {
    variants[i].checked = checked.value_or(variants[i].checked);
    try {
      self.source->KernelBinary(*self.op, variants[i]);
    } catch (const Error&) {
      return;
    }
  });
}

// A sweep's worker ends by a signal, so nothing need wait for the thread.
void CompileRecentAhead(const LoadedOperator& self) {
  std::thread([self, variants = RecentVariants(self.source->TheProject().folder, *self.op)] {
    // On Linux this is the priority of one thread and what it starts, so cases that can already run come first. It is
    // only a little lower, since a later case waits for these compiles, on a busy machine too.
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
    try {
      Compile(self, variants, std::nullopt);
    } catch (const std::exception&) {
      return;
    }
  }).detach();
}

// The tiling keys for which the kernel has code, with the types of this variant.
std::vector<uint64_t> KeysBeside(const LoadedOperator& self, const Variant& variant) {
  std::vector<uint64_t> keys;
  const KernelBuilder builder(self.source->TheProject(), *self.op, false);
  for (const Variant& other : builder.VariantsOf(variant.combination, kMostListedKeys)) keys.push_back(other.key);
  return keys;
}

// Runs it under the checker, and gives each access to GM: its addresses, whether it writes, its core and its line.
nb::list Trace(const LoadedOperator& self, const Views& views, const nb::list& attributes) {
  DirectCall direct = self.CallOf(views, attributes);
  direct.isTraced = true;
  nb::list accesses;
  for (const auto& [begin, end, writes, core, site] : RunDirectly(self.op, direct, CheckMode::Warn).trace)
    accesses.append(nb::make_tuple(begin, end, writes, core, Text(Describe(site))));
  return accesses;
}

// Runs it, and names the instruction and the line that made the infinity or NaN at `address`. Null if none is known.
nb::object FindNonFinite(const LoadedOperator& self, const Views& views, const nb::list& attributes,
                         uintptr_t address) {
  static std::optional<NonFiniteOrigins> origins;
  static std::once_flag once;
  std::call_once(once, [] {
    System::Instance().Observe([](const LaunchRequest&) { return origins ? ObserveNonFinite(*origins) : nullptr; });
  });
  DirectCall direct = self.CallOf(views, attributes);
  const std::unique_ptr<NonFiniteOrigins, void (*)(void*)> found(&origins.emplace(), [](void*) { origins.reset(); });
  RunDirectly(self.op, direct, CheckMode::Warn);
  const auto [site, api] = found->Of(reinterpret_cast<const void*>(address));
  return site != nullptr ? nb::object(Text(fmt::format("{} at {}", api, Describe(site)))) : nb::none();
}

// The process then runs as the operator's chip, as a program that calls these functions would.
fs::path AclnnLibrary(const LoadedOperator& self, const std::optional<fs::path>& example) {
  System::Instance().ChooseChip(self.op->chip);
  return BuildLooseInterface(self.source, self.op->chip, example.value_or(""));
}

// Calls `body`, and gives what the checker has found in the launches of this thread meanwhile.
nb::tuple Checked(const nb::callable& body, std::string_view check) {
  const CheckScope scope(ParseCheckMode(check, "check"));
  body();
  return ToPython({scope.findings.All()});
}

// By library, the blocks that have run since the last call; and the number of steps.
auto TakeBlocks() {
  const Coverage coverage = TakeCoverage();
  std::map<std::string, std::vector<uint64_t>> blocks;
  std::vector<uint64_t>* own = nullptr;
  std::optional<Module> module;
  for (const Site site : coverage.blocks) {
    const auto address = reinterpret_cast<uintptr_t>(site);
    if (!module || address - module->bias - module->segment->p_vaddr >= module->segment->p_memsz) {
      module = ModuleAt(site);
      own = module ? &blocks[module->path] : nullptr;
    }
    if (module) own->push_back(address - module->bias);
  }
  return std::tuple(std::move(blocks), coverage.steps);
}

}  // namespace

void BindSweep(nb::module_& module, nb::class_<LoadedOperator> loaded) {
  module.def("checked", Checked);
  module.def("take_coverage", TakeBlocks);
  module.def("covered_lines", CoveredLines, nb::call_guard<nb::gil_scoped_release>());
  nb::class_<Variant>(module, "Variant").def_ro("key", &Variant::key).def_prop_ro("name", [](const Variant& variant) {
    std::string name = Describe(variant);
    for (const ge::Format format : variant.combination.formats) name += fmt::format(" {}", ge::GetFormatName(format));
    return name;
  });
  loaded.def_static("operators_in", OperatorsIn)
      .def_prop_ro("is_instrumented",
                   [](const LoadedOperator& self) { return self.source->TheProject().hasCoverageHooks; })
      .def_prop_ro("architecture_folder",
                   [](const LoadedOperator& self) { return self.op->chip.architecture->directory; })
      .def("override_note", [](const LoadedOperator& self) { return self.source->OverrideNote(self.op->chip); })
      .def("build_layer", BuildLayer)
      .def("configured", Configured)
      .def("combinations", Combinations)
      .def("inputs_that_host_code_reads", InputsThatHostCodeReads)
      .def("tile", Tile)
      .def("compile", [](const LoadedOperator& self, const std::vector<Variant>& variants,
                         bool checked) { Compile(self, variants, checked); })
      .def("compile_recent_ahead", CompileRecentAhead)
      .def("keys_beside", KeysBeside)
      .def("trace", Trace)
      .def("find_non_finite", FindNonFinite)
      .def("aclnn_library", AclnnLibrary, nb::arg().none());
}

}  // namespace asctwin
