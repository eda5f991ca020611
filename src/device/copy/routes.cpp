#include "device/copy/routes.h"

#include <algorithm>

namespace asctwin {
namespace {

using enum OnChip;
// These two stand where an on-chip memory could.
constexpr auto kGm = static_cast<OnChip>(0xFE);
constexpr auto kConstant = static_cast<OnChip>(0xFF);

struct Route {
  enum class Runner : uint8_t { Vector, Cube, Either };
  OnChip from;
  OnChip to;
  Runner runner;
  Pipe pipe;
  bool Architecture::*needs = nullptr;
};
using enum Route::Runner;

constexpr Route kRoutes[] = {
    {kGm, UB, Vector, Pipe::MTE2},
    {UB, kGm, Vector, Pipe::MTE3},
    {UB, UB, Vector, Pipe::V},
    {UB, L1, Vector, Pipe::MTE3},
    {UB, TSCM, Vector, Pipe::MTE3},
    {kGm, L1, Cube, Pipe::MTE2},
    {kGm, TSCM, Either, Pipe::MTE2},
    {kGm, L0A, Cube, Pipe::MTE2, &Architecture::hasDirectCubeRoutes},
    {kGm, L0B, Cube, Pipe::MTE2, &Architecture::hasDirectCubeRoutes},
    {L1, kGm, Cube, Pipe::MTE3, &Architecture::hasDirectCubeRoutes},
    {TSCM, kGm, Cube, Pipe::MTE3, &Architecture::hasDirectCubeRoutes},
    {L1, L0A, Cube, Pipe::MTE1},
    {L1, L0B, Cube, Pipe::MTE1},
    {L1, ScalesA, Cube, Pipe::MTE1, &Architecture::hasScaledProducts},
    {L1, ScalesB, Cube, Pipe::MTE1, &Architecture::hasScaledProducts},
    {L1, Index, Cube, Pipe::MTE1, &Architecture::hasSparseProducts},
    {L1, Bias, Cube, Pipe::MTE1},
    {L1, Fix, Cube, Pipe::FIX},
    {L1, UB, Cube, Pipe::MTE1, &Architecture::aicWritesUb},
    {L0C, kGm, Cube, Pipe::FIX},
    {L0C, L1, Cube, Pipe::FIX},
    {L0C, UB, Cube, Pipe::FIX, &Architecture::aicWritesUb},
    {kConstant, L1, Cube, Pipe::MTE2},
    {kConstant, TSCM, Cube, Pipe::MTE2},
    {kConstant, L0A, Cube, Pipe::MTE1, &Architecture::hasDirectCubeRoutes},
    {kConstant, L0B, Cube, Pipe::MTE1, &Architecture::hasDirectCubeRoutes},
};

OnChip EndOfRoute(const Place* place) {
  return place == nullptr ? kConstant : place->space == Space::Global ? kGm : place->memory;
}

std::string_view NameOfEnd(OnChip end) { return end == kGm ? "GM" : end == kConstant ? "a constant" : NameOf(end); }

}  // namespace

std::optional<Pipe> RouteOf(Core& core, const char* api, const Place& dst, const Place* src) {
  const OnChip from = EndOfRoute(src);
  const OnChip to = EndOfRoute(&dst);
  const Route* route =
      std::ranges::find_if(kRoutes, [&](const Route& one) { return one.from == from && one.to == to; });
  if (route == std::end(kRoutes) || (route->needs != nullptr && !(core.Arch().*route->needs))) {
    core.Fail(FaultKind::BadArgument, "{}: {} has no way from {} to {}", api, core.chip->name, NameOfEnd(from),
              NameOfEnd(to));
  }
  const bool runs = route->runner == Cube ? RunsCubeWork(core, api) : route->runner == Either || !core.role.isAic;
  return runs ? std::optional(route->pipe) : std::nullopt;
}

bool RunsCubeWork(Core& core, const char* api) {
  if (core.block->Aic() != nullptr) return core.role.isAic;
  core.Fail({FaultKind::BadArgument,
             core.site,
             fmt::format("{} needs a cube core, but this kernel runs on vector cores alone", api),
             {},
             "declare the kernel __cube__ or __mix__(1, 2), or give it such a KERNEL_TASK_TYPE"});
}

Place InUbOf(Core& core, const char* api, int subBlock, Place place) {
  if (subBlock >= core.block->cores.aivs) {
    core.Fail(FaultKind::BadArgument, "{} writes the UB of vector core {} of its block, which has {}", api, subBlock,
              core.block->cores.aivs);
  }
  const ptrdiff_t distance = core.block->Aiv(subBlock).localMemory - core.localMemory;
  return {place.address + distance, place.origin + distance, place.bufferBytes};
}

}  // namespace asctwin
