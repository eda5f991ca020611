// The instructions of the vector unit that do not work lane by lane, and so each have a description of their own.
#pragma once

#include "asctwin/abi/instructions.h"

namespace asctwin {

// Memory that the chip works in. It is left unchanged here, and the checker takes it as overwritten.
struct ScratchMemory {
  Place place;
  uint64_t bytes = 0;
};

// Transposes dense matrices that lie one after the other.
struct TransposeInstruction {
  const char* api;
  ElementType type;
  Place dst;
  Place src;
  uint32_t matrices;
  uint32_t rows;
  uint32_t columns;
  ScratchMemory scratch = {};  // Where there is some, dst and src must be apart.
};

// Transposes tiles whose rows are blocks that lie anywhere. The result is cut into as many blocks.
struct TileInstruction {
  static constexpr int kRows = 16;
  struct Side {
    Place rows[kRows];
    Place addresses;  // A tensor that holds the rows' addresses, if the kernel gave them that way.
    uint16_t repeatStride;
    bool upperHalf;  // 8-bit elements use half of each block.
  };
  const char* api;
  ElementType type;
  uint32_t repeats;
  Side dst;
  Side src;
};
// Turns what GetPhyAddr gave back into rows. Without a list, it is read from the side's tensor of addresses.
void FindRows(TileInstruction::Side& side, const uint64_t* list, const char* api);

// Each repeat of dst is a weighted sum of `terms` repeats, whose blocks are gathered from src.
struct InterpolateInstruction {
  const char* api;
  Lanes lanes;
  Operand dst;
  Place src;
  Place offsets;
  Place weights;
  uint32_t terms;
  bool weighsEachBlock;
  Place scratch;
};

// Packs the elements whose bit is set.
struct CompactInstruction {
  const char* api;
  Place dst;
  Operand src;
  Operand pattern;  // If absent, `fixedPattern` is repeated.
  uint32_t fixedPattern;
  uint32_t repeats;
  uint32_t lanes;  // Of each repeat, which may be longer than 256 bytes.
};

// Scales int16 down to 8 bits. Each block of src fills half a block of dst.
struct ScaledCastInstruction {
  const char* api;
  Lanes lanes;
  Operand dst;
  Operand src;
  bool usesTable;
  bool upperHalf;
};

// One word says how a lane is quantized: a float to scale by, an offset of 9 bits, and whether the result is signed.
constexpr int kQuantizerOffsetBit = 37;
constexpr int kQuantizerSignBit = 46;
constexpr uint32_t kQuantizersInTable = 16;

// Sorting works on records: a score at the start, and a 32-bit index in the upper half.
constexpr uint32_t kRecordBytes = 8;
constexpr uint32_t kRecordsPerRepeat = kRepeatBytes / kRecordBytes;

// Makes records, and puts the highest scores first: within each repeat, or else over all of them.
struct SortInstruction {
  const char* api;
  ElementType type;
  Place dst;
  Place scores;
  Place indices;
  int32_t repeats;
  bool acrossRepeats = false;
  Place scratch = {};
};

struct MergeInstruction {
  static constexpr int kLists = 4;
  const char* api;
  ElementType type;
  Place dst;
  Place lists[kLists];
  uint16_t lengths[kLists];
  uint16_t validBits;
  int32_t repeats;
  bool stopsWhenOneEnds;
};

void Issue(const TransposeInstruction& instruction);
void Issue(const TileInstruction& instruction);
void Issue(const InterpolateInstruction& instruction);
// Returns how many elements it kept.
uint64_t Issue(const CompactInstruction& instruction);
void Issue(const ScaledCastInstruction& instruction);
void Issue(const SortInstruction& instruction);
void Issue(const MergeInstruction& instruction);

}  // namespace asctwin
