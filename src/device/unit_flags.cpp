// The flags by which Mmad and Fixpipe hand each fractal of L0C to each other. Only a listener needs them.
#include "device/cube_unit.h"

namespace asctwin {

void FollowUnitFlags(Core& core, const char* api, Pipe pipe, const MatrixView& sums, UnitFlag flag) {
  if (core.listener == nullptr) return;
  CubeState& state = core.cube;
  const bool stores = pipe == Pipe::FIX;
  if (stores) state.storedWithUnitFlag = flag != UnitFlag::Off;
  if (flag == UnitFlag::Off) return;
  if (flag != UnitFlag::Keep && flag != UnitFlag::HandOver)
    return core.Notice(FaultKind::BadArgument, "{}: unitFlag must be 0, 2 or 3, but is {}", api,
                       static_cast<int>(flag));

  decltype(state.handedOver) used;
  for (uint32_t column = 0; column < sums.columns.count; column += kFractalRows) {
    for (uint32_t row = 0; row < sums.rows.count; row += kFractalRows) {
      const int64_t element = OffsetOf(sums.place) / 4 + sums.rows.OffsetOf(row) + sums.columns.OffsetOf(column);
      used.set(element / kFractalRows / kFractalRows);
    }
  }
  if ((used & (stores ? ~state.handedOver : state.handedOver)).any()) {
    core.Notice({FaultKind::FlagMisuse,
                 core.site,
                 fmt::format("{} waits for a fractal of L0C that no earlier {} has handed over, which can hang", api,
                             stores ? "Mmad" : "Fixpipe"),
                 {},
                 stores ? "give the last Mmad of the sum unitFlag = 3"
                        : "give the Fixpipe unitFlag = 3, and each Mmad but the last of a sum unitFlag = 2"});
  }
  if (state.storedWithUnitFlag) core.flags.Join(stores ? FlagKind{Pipe::M, Pipe::FIX} : FlagKind{Pipe::FIX, Pipe::M});
  if (flag == UnitFlag::HandOver) state.handedOver = stores ? state.handedOver & ~used : state.handedOver | used;
}

void ClearUnitFlags() { Enter().cube.handedOver.reset(); }

}  // namespace asctwin
