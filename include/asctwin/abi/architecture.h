// The architectures that asctwin models. The headers and the library both read this table, so neither asks which
// architecture it has, only what that one does.
#pragma once

#include <cstdint>

namespace asctwin {

struct Architecture {
  // ---- Names
  int number;             // The value of __NPU_ARCH__.
  int coreVersion;        // The value of __CCE_AICORE__.
  const char* alias;      // The other name that --npu-arch takes.
  const char* macroStem;  // The vendor's compiler defines this with "__", "_CUBE__" and "_VEC__" after it.
  const char* directory;  // Projects keep their sources for it in a folder of this name.
  // The tables of element types and of casts have one column for each architecture.
  int typeColumn;

  // ---- Memories, in bytes
  uint32_t ubBytes;
  uint32_t reservedUbBytes;    // These lie above `ubBytes`, and belong to the vendor's compiler and library.
  uint32_t selectUbBytes = 0;  // The top of `ubBytes` that Select uses, and that TOTAL_VEC_LOCAL_SIZE leaves out.
  uint32_t l1Bytes;
  uint32_t l0abBytes;
  uint32_t l0cBytes;
  uint32_t biasTableBytes;
  uint32_t fixpipeBufferBytes;
  uint32_t wholeFixpipeBytes;  // With the tables for ReLU and the like. A TPipe may hand out this much.
  uint32_t hiddenFromTiling;   // Tiling is told of this much less UB and L1.
  uint32_t allocationPadding;  // aclrtMalloc adds this after rounding a size up to whole blocks.
  uint32_t hbmBytesPerCycle;   // These two are for one core, as the platform's tables have them.
  uint32_t l2BytesPerCycle;

  // ---- The scalar unit
  bool hasScalarHalfArithmetic = false;
  bool convertsUnsignedScalars = false;
  // A pointer without __gm__ may still point into GM.
  bool hasGenericPointers = false;

  // ---- The vector unit
  bool hasVectorRegisters = false;
  bool hasSimt = false;
  bool flushesSubnormals = false;
  bool fusesMultiplyAdd = false;
  // An instruction that takes a count runs through the core's mask, and then resets it.
  bool countUsesMask = false;
  // Compare into a tensor ignores the mask, and does whole repeats.
  bool comparesWholeRepeats = false;
  // Compare has every mode for int32, and a NaN is unequal to everything.
  bool hasFullCompare = false;
  // The count of And and Or counts elements. Otherwise it counts 16-bit lanes.
  bool logicCountsElements = false;
  // A shift may go further than the width of its elements, and cannot round.
  bool shiftsAnyDistance = false;
  // Gather and Scatter of 8-bit and 16-bit elements reach only 65536 elements.
  bool hasNarrowGatherOffsets = false;
  // Sums of int16 wrap before they are narrowed to int8.
  bool wrapsNarrowingSums = false;
  // A Cast can choose to saturate, whatever the control bits say.
  bool saturatesPerInstruction = false;
  // The bits of the control register that a kernel may set.
  uint64_t controlBits = 0;
  // InitSocState also resets the control register, loop mode and the scale of SetDeqScale.
  bool initResetsAllModes = false;
  // Reductions need neither scratch memory nor the scalar unit, and write every group of a repeat.
  bool reducesInRegisters = false;
  // The high-level APIs take rows of any length and more element types, and compute in float.
  bool runsHighLevelInRegisters = false;

  // ---- The cube unit
  const char* productTypes;  // These two are lists from the platform's tables, by which tiling tells the chips apart.
  const char* biasTypes;
  int hf32DroppedBits;
  // L0A holds its matrix in the NZ format, and the 3-D LoadData takes its destination's stride from a register.
  bool hasNzLeftMatrix = false;
  // Fixpipe has the parameters and quantisation modes of FixpipeParamsArch3510.
  bool hasExtendedFixpipe = false;
  // Fixpipe can shift an integer sum right before it scales it.
  bool shiftsSums = false;
  // Matmul loads rows that lie more than 65535 elements apart without intrinsicsCheck.
  bool loadsLongRows = false;
  bool hasScaledProducts = false;
  bool hasSparseProducts = false;

  // ---- Copies
  // The AIC copies between GM and L0 or from L1 to GM, and fills L0.
  bool hasDirectCubeRoutes = false;
  // The AIC writes the UBs of its block's AIVs.
  bool aicWritesUb = false;
  // Gaps may be negative, padding may be compact, and bursts to the bias table and the Fixpipe buffer are half as long.
  bool hasExtendedCopies = false;

  // ---- Synchronisation
  bool ordersVectorAfterVector = false;
  // Each buffer of a queue has a flag of its own. Otherwise it takes one of the eight of its kind.
  bool hasFlagPerBuffer = false;
  // Mode 4 of CrossCoreSetFlag, in which an AIC and one AIV signal each other.
  bool signalsSingleAiv = false;

  // ---- Others
  bool hasHcclContext = false;
  bool hasUbWatchpoint = false;
  // The native BatchNorm saves 1 / sqrt(variance + eps). Otherwise it saves the variance.
  bool savesInverseDeviation = false;
};

inline constexpr Architecture kDav2201 = {
    .number = 2201,
    .coreVersion = 220,
    .alias = "dav-c220",
    .macroStem = "__DAV_C220",
    .directory = "arch22",
    .typeColumn = 0,
    .ubBytes = 192 << 10,
    .reservedUbBytes = 0,
    .selectUbBytes = 8 << 10,
    .l1Bytes = 512 << 10,
    .l0abBytes = 64 << 10,
    .l0cBytes = 128 << 10,
    .biasTableBytes = 1 << 10,
    .fixpipeBufferBytes = 2 << 10,
    .wholeFixpipeBytes = 7 << 10,
    .hiddenFromTiling = 256,
    .allocationPadding = 32,
    .hbmBytesPerCycle = 32,
    .l2BytesPerCycle = 110,
    .countUsesMask = true,
    .comparesWholeRepeats = true,
    .controlBits = 1ULL << 48 | 1ULL << 59,
    .productTypes =
        "u32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,f16f16u2,u8,s8,f162f16,f162f32,f16u2,u8s8,h322f32,"
        "f32f32f32,f322f32",
    .biasTypes = "u8,s8,f16,u16,s16,f32,s32,u32",
    .hf32DroppedBits = 12,
    .shiftsSums = true,
    .hasSparseProducts = true,
    .hasDirectCubeRoutes = true,
    .hasHcclContext = true,
    .hasUbWatchpoint = true,
};

inline constexpr Architecture kDav3510 = {
    .number = 3510,
    .coreVersion = 310,
    .alias = "dav-c310",
    .macroStem = "__DAV_C310",
    .directory = "arch35",
    .typeColumn = 1,
    .ubBytes = 248 << 10,
    .reservedUbBytes = 8 << 10,
    .l1Bytes = 512 << 10,
    .l0abBytes = 64 << 10,
    .l0cBytes = 256 << 10,
    .biasTableBytes = 4 << 10,
    .fixpipeBufferBytes = 4 << 10,
    .wholeFixpipeBytes = 16 << 10,
    .hiddenFromTiling = 0,
    .allocationPadding = 0,
    .hbmBytesPerCycle = 31,
    .l2BytesPerCycle = 100,
    .hasScalarHalfArithmetic = true,
    .convertsUnsignedScalars = true,
    .hasGenericPointers = true,
    .hasVectorRegisters = true,
    .hasSimt = true,
    .flushesSubnormals = true,
    .fusesMultiplyAdd = true,
    .hasFullCompare = true,
    .logicCountsElements = true,
    .shiftsAnyDistance = true,
    .hasNarrowGatherOffsets = true,
    .wrapsNarrowingSums = true,
    .saturatesPerInstruction = true,
    .controlBits = 0x1FULL << 6 | 1ULL << 45 | 1ULL << 48 | 1ULL << 50 | 1ULL << 53 | 1ULL << 59 | 1ULL << 60,
    .initResetsAllModes = true,
    .reducesInRegisters = true,
    .runsHighLevelInRegisters = true,
    .productTypes =
        "s8,f162f32,s4,bf162f32,f322f32,h322f32,s32s8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,"
        "e4m3e4m3,e4m3e5m2,e5m2e4m3,e5m2e5m2",
    .biasTypes = "u8,s8,f16,bf16,u16,s16,f32,s32,u32",
    .hf32DroppedBits = 13,
    .hasNzLeftMatrix = true,
    .hasExtendedFixpipe = true,
    .loadsLongRows = true,
    .hasScaledProducts = true,
    .aicWritesUb = true,
    .hasExtendedCopies = true,
    .ordersVectorAfterVector = true,
    .hasFlagPerBuffer = true,
    .signalsSingleAiv = true,
    .savesInverseDeviation = true,
};

inline constexpr const Architecture* kArchitectures[] = {&kDav2201, &kDav3510};

// Null if there is none.
constexpr const Architecture* ArchitectureNumbered(int number) {
  for (const Architecture* architecture : kArchitectures) {
    if (architecture->number == number) return architecture;
  }
  return nullptr;
}

}  // namespace asctwin
