// The Matmul object. It does not go through L1 and L0: it multiplies its operands where they are, with the arithmetic
// of Mmad and Fixpipe, and keeps its sums in memory of its own.
#pragma once

#include "asctwin/abi/calls.h"
#include "asctwin/abi/matrices.h"
#include "asctwin/kernel/adv/tiling_structs.h"

namespace AscendC {

// What the callback for C is told of a tile. Its bursts and strides are those of FixpipeParams.
struct DataCopyOutParams {
  uint8_t quantMode = 0;
  uint16_t cBurstNum = 0;
  uint16_t burstLen = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0;
  int curM = 0;
  int curN = 0;
  uint64_t cbufWorkspaceAddr = 0;
};

}  // namespace AscendC

namespace asctwin {

struct MatmulState;

// Each calls the kernel's own function, and is null where there is none.
struct MatmulCallbacks {
  using Load = void (*)(const MatmulState&, const LocalBuffer& l1, const void* gm, int row, int column, int rows,
                        int columns);
  using Store = void (*)(const MatmulState&, const LocalBuffer& l0c, const void* gm, const AscendC::DataCopyOutParams&);

  bool Any() const { return loadA != nullptr || loadB != nullptr || store != nullptr; }

  Load loadA = nullptr;
  Load loadB = nullptr;
  Store store = nullptr;
};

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
  MatmulCallbacks callbacks = {};
  // The type of these is Undefined unless the product is of that kind.
  MatmulOperand scalesOfA = {ElementType::Undefined};
  MatmulOperand scalesOfB = {ElementType::Undefined};
  MatmulOperand index = {ElementType::Undefined};
  uint64_t userInfo = 0;  // The callbacks get these two.
  uint64_t userData = 0;
  uint32_t generation = 0;  // What the callbacks have loaded is forgotten when this changes.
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
