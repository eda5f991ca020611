// The flags by which Mmad and Fixpipe hand each fractal of L0C to each other. Only observers need them.
#include "device/cube/cube_unit.h"

namespace asctwin {

void FollowUnitFlags(Core& core, const char* api, Pipe pipe, const MatrixView& sums, UnitFlag flag) {
  if (!core.Wants(kSync)) return;
  CubeState& state = core.cube;
  const bool stores = pipe == Pipe::FIX;
  if (stores) state.storedWithUnitFlag = flag != UnitFlag::Off;
  if (flag == UnitFlag::Off) return;
  if (flag != UnitFlag::Keep && flag != UnitFlag::HandOver)
    return core.Notice(FaultKind::BadArgument, "{}: unitFlag must be 0, 2 or 3, but is {}", api,
                       static_cast<int>(flag));

  UnitFlagEvent::Fractals used;
  for (uint32_t column = 0; column < sums.columns.count; column += kFractalRows) {
    for (uint32_t row = 0; row < sums.rows.count; row += kFractalRows) {
      const int64_t element = OffsetOf(sums.place) / 4 + sums.rows.OffsetOf(row) + sums.columns.OffsetOf(column);
      used.set(element / kFractalRows / kFractalRows);
    }
  }
  core.Tell(kSync, &CoreObserver::OnUnitFlag, UnitFlagEvent{api, pipe, flag, used});
  if (state.storedWithUnitFlag) core.flags.Join(stores ? FlagKind{Pipe::M, Pipe::FIX} : FlagKind{Pipe::FIX, Pipe::M});
}

void ClearUnitFlags() { Enter().Tell(kSync, &CoreObserver::OnUnitFlagsCleared); }

}  // namespace asctwin
