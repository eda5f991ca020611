// The Matmul object. It does not go through L1 and L0: it multiplies its operands where they are, with the arithmetic
// of Mmad and Fixpipe, and keeps its sums in memory of its own.
#pragma once

#include "asctwin/abi/matrices.h"
#include "asctwin/kernel/adv/tiling_structs.h"

namespace asctwin {

struct MatmulOperand {
  enum class Format : uint8_t { RowMajor, AlignedRows, ColumnMajor, Fractals, Vector, Scalar };
  // Where the matrices of a batch are: one after another, or side by side under the vendor's B or S axis.
  enum class Batching : uint8_t { Stacked, UnderBatches, UnderRows };

  ElementType type;
  Format format = Format::RowMajor;
  Batching batching = Batching::Stacked;
  bool isSet = false;
  bool isTransposed = false;
  Place place = {};
  uint64_t scalar = 0;
};

struct MatmulState {
  // Which tiles it computes, or which part of each tile a vector core gets.
  enum class Policy : uint8_t { All, Upper, Lower, HalfTheRows, HalfTheColumns };
  // Whose calls count, in a mixed block.
  enum class Driver : uint8_t {
    CubeCore,
    EachVectorCore,
    FirstVectorCore,  // The second waits for its results.
    CubeCoreForAll,   // The vector cores wait for its results.
  };

  // What its types and its MatmulConfig say. Only the rules ask for this.
  struct Declared {
    bool transposesA;
    bool transposesB;
    bool checksLongRows;
    bool isMdl;
    bool needsEnd;
    bool hasStaticTiling;  // The vendor's compiler then works out the steps and depths by itself.
  };

  void SetWholeShape(int32_t m, int32_t n, int32_t ka, int32_t kb, int32_t columnsOfC);

  MatmulOperand a, b, c, bias;
  Driver driver;
  Policy policy;
  bool splitsChannels;
  bool stepsThroughDepth;  // Each tile covers only baseK.
  bool biasHasBatches;
  Declared declared;
  Requantization conversion = {};
  bool roundsToHFloat32 = false;
  bool tiesGoAway = false;

  AscendC::tiling::TCubeTiling tiling = {};  // With what SetOrgShape and SetTail have changed.
  int32_t resultColumns = 0;                 // If they are not N.
  int64_t nextTile = 0;
  int64_t currentTile = -1;
};

// Where results go. `atomic` is the vendor's: none, add, max or min.
struct MatmulTarget {
  Place place;
  uint8_t atomic = 0;
  bool isSequential = false;  // A tile goes to the start, and has no gaps.
  bool waits = true;
};

struct MatmulBatch {
  uint32_t ofA;
  uint32_t ofB;
  uint32_t strideA = 0;  // 0 for that of the layout.
  uint32_t strideB = 0;
  uint32_t rounds = 1;
};

// Computes the next tile, into L0C if a place is given. False after the last, and then it starts over.
bool MultiplyTile(MatmulState& state, bool keepsSums, const Place* sums);
void StoreTile(MatmulState& state, const MatmulTarget& target);
void MultiplyAll(MatmulState& state, const MatmulTarget& target);
void MultiplyBatch(MatmulState& state, const MatmulTarget& target, const MatmulBatch& batch);
void WaitForMatmul();
void EndMatmul(const MatmulState& state);
// For the objects that vector cores drive. `workspace` may only be null if the vendor's build would supply it.
void CheckRegistration(int objects, const void* workspace, bool buildSuppliesWorkspace);

}  // namespace asctwin
