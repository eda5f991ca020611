#include "chip/timing.h"

namespace asctwin {
namespace {

constexpr Timing kTiming2201 = {
    .launchMicroseconds = 2,
    .blockMicroseconds = 0.5,
    .crossCoreLatency = 200,
    .issue = 12,
    .scalarAccess = 11,
    .gmLatency = 450,
    .gmWriteLatency = 200,
    .gmBytesPerCycle = 80,
    .gmLineBytes = 256,
    .hbmBytesPerNanosecond = 1450,
    .l2BytesPerCycle = 110,
    .vectorStart = 22,
    .repeat = 1,
    .slowRepeat = 2,
    .reductionRepeat = 7,
    .functionRepeat = 10,
    .highLevelRepeat = 5,
    .bankGroups = 16,
    .cubeStart = 8,
    .floatDepth = 4,
    .loadStart = 20,
    .l0aBytesPerCycle = 256,
    .l0bBytesPerCycle = 128,
    .fixpipeBytesPerCycle = 128,
};

constexpr Timing kTiming3510 = {
    .launchMicroseconds = 1.3,
    .blockMicroseconds = 0.5,
    .crossCoreLatency = 200,
    .issue = 12,
    .scalarAccess = 10,
    .gmLatency = 720,
    .gmWriteLatency = 200,
    .gmBytesPerCycle = 100,
    .gmLineBytes = 128,
    .hbmBytesPerNanosecond = 1500,
    .l2BytesPerCycle = 128,
    .vectorStart = 30,
    .repeat = 2,
    .slowRepeat = 4,
    .reductionRepeat = 2,
    .functionRepeat = 4,
    .highLevelRepeat = 3,
    .bankGroups = 16,
    .cubeStart = 4,
    .floatDepth = 1,
    .loadStart = 10,
    .l0aBytesPerCycle = 256,
    .l0bBytesPerCycle = 256,
    .fixpipeBytesPerCycle = 128,
    .vectorFunctionStart = 30,
    .registerOperation = 0.8,
    .warpStart = 2,
    .warpAccess = 3.5,
    .warpLine = 2.5,
    .warpBankConflict = 1.95,
    .warpBarrier = 9,
    .atomicNanoseconds = 190,
};

}  // namespace

const Timing& TimingOf(const Chip& chip) { return chip.architecture->hasVectorRegisters ? kTiming3510 : kTiming2201; }

}  // namespace asctwin
