// What a Matmul is told at compile time. Most of it only tunes the chip's speed, and is kept here without effect.
#pragma once

#include "asctwin/kernel/cube/mmad.h"
#include "kernel_tiling/kernel_tiling.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum class BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 0xFF,
};

struct MatmulConfig {
  bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false;
  uint32_t basicM = 0, basicN = 0, basicK = 0;
  bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0, singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, stepM = 0, stepN = 0, baseMN = 0,
           singleCoreMN = 0;
  bool enUnitFlag = true, isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false, doSpecialMDL = false,
       enableInit = true;
  BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
  bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true, enableSetTail = true;
  bool enableQuantVector = true, enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true, enableUBReuse = true, enableL1CacheUB = false, intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false;
  bool enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false, enableKdimReorderLoad = false,
       isCO1Shared = false;
  uint32_t sharedCO1BufferSize = 64 * 1024;
  BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
  bool enableL1BankConflictOptimise = false, enableRelu = false;
};

struct MatmulShapeParams {
  uint32_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, basicM = 0, basicN = 0, basicK = 0;
};
struct MatmulQuantParams {
  bool isPerTensor = false, hasAntiQuantOffset = false;
};
struct MatmulBatchParams {
  bool isNBatch = false;
  BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
};
struct MatmulBiasParams {
  bool enableSetBias = true;
};
struct MatmulFuncParams {
  bool intrinsicsLimit = false, enVecND2NZ = false, enableDoubleCache = false, enableL1CacheUB = false;
  uint32_t doMTE2Preload = 0;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableReuse = true, enableUBReuse = true, isPartialOutput = false, isA2B2Shared = false,
       isEnableChannelSplit = false;
  bool enableKdimReorderLoad = false, enableL1BankConflictOptimise = false;
};

namespace asctwin {

constexpr void Configure(MatmulConfig& config, const MatmulShapeParams& shape) {
  config.singleCoreM = shape.singleCoreM;
  config.singleCoreN = shape.singleCoreN;
  config.singleCoreK = shape.singleCoreK;
  config.basicM = shape.basicM;
  config.basicN = shape.basicN;
  config.basicK = shape.basicK;
}
constexpr void Configure(MatmulConfig& config, const MatmulQuantParams& quant) {
  config.isPerTensor = quant.isPerTensor;
  config.hasAntiQuantOffset = quant.hasAntiQuantOffset;
}
constexpr void Configure(MatmulConfig& config, const MatmulBatchParams& batch) {
  config.isNBatch = batch.isNBatch;
  config.batchMode = batch.batchMode;
  config.isBiasBatch = batch.isBiasBatch;
  config.bmmOutMode = batch.bmmOutMode;
}
constexpr void Configure(MatmulConfig& config, const MatmulBiasParams& bias) {
  config.enableSetBias = bias.enableSetBias;
}
constexpr void Configure(MatmulConfig& config, const MatmulFuncParams& features) {
  config.intrinsicsCheck = features.intrinsicsLimit;
  config.enVecND2NZ = features.enVecND2NZ;
  config.enableDoubleCache = features.enableDoubleCache;
  config.enableL1CacheUB = features.enableL1CacheUB;
  config.doMTE2Preload = features.doMTE2Preload;
  config.iterateOrder = features.iterateOrder;
  config.scheduleType = features.scheduleType;
  config.enableReuse = features.enableReuse;
  config.enableUBReuse = features.enableUBReuse;
  config.isPartialOutput = features.isPartialOutput;
  config.isA2B2Shared = features.isA2B2Shared;
  config.isEnableChannelSplit = features.isEnableChannelSplit;
  config.enableKdimReorderLoad = features.enableKdimReorderLoad;
  config.enableL1BankConflictOptimise = features.enableL1BankConflictOptimise;
}

}  // namespace asctwin

template <MatmulConfigMode mode, class... Parts>
constexpr MatmulConfig GetMMConfig(const Parts&... parts) {
  MatmulConfig config;
  config.doNorm = mode == MatmulConfigMode::CONFIG_NORM;
  config.doMultiDataLoad = mode == MatmulConfigMode::CONFIG_MDL;
  config.doSpecialMDL = mode == MatmulConfigMode::CONFIG_SPECIALMDL;
  config.doIBShareNorm = mode == MatmulConfigMode::CONFIG_IBSHARE;
  config.enUnitFlag = config.doNorm || config.doIBShareNorm;
  (asctwin::Configure(config, parts), ...);
  return config;
}

constexpr MatmulConfig GetNormalConfig(bool longRows = false, bool batches = false, bool byVector = false,
                                       BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1, bool reuses = true,
                                       IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT, bool unitFlag = true,
                                       bool dualMaster = false, BatchOutMode out = BatchOutMode::SINGLE_BATCH) {
  MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(
      MatmulBatchParams{batches, batchMode, true, out},
      MatmulFuncParams{longRows, byVector, false, false, 0, order, schedule, reuses});
  config.enUnitFlag = unitFlag;
  config.enableMixDualMaster = dualMaster;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool longRows = false, bool batches = false, uint32_t preload = 0,
                                    bool byVector = false, bool perTensor = false, bool hasOffset = false,
                                    bool unitFlag = false, bool reuses = true, bool reusesUb = true,
                                    bool cachesUb = false, bool dualMaster = false, bool reordersDepth = false) {
  MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(
      MatmulBatchParams{batches}, MatmulQuantParams{perTensor, hasOffset},
      MatmulFuncParams{longRows, byVector, false, cachesUb, preload, IterateOrder::UNDEF, ScheduleType::INNER_PRODUCT,
                       reuses, reusesUb});
  config.enUnitFlag = unitFlag;
  config.enableMixDualMaster = dualMaster;
  config.enableKdimReorderLoad = reordersDepth;
  return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool longRows = false, bool batches = false, uint32_t preload = 0,
                                           bool byVector = false, bool perTensor = false, bool hasOffset = false) {
  return GetMMConfig<MatmulConfigMode::CONFIG_SPECIALMDL>(MatmulBatchParams{batches},
                                                          MatmulQuantParams{perTensor, hasOffset},
                                                          MatmulFuncParams{longRows, byVector, false, false, preload});
}

constexpr MatmulConfig GetIBShareNormConfig(bool longRows = false, bool batches = false, bool byVector = false,
                                            BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool doubleCache = false, bool unitFlag = true) {
  MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_IBSHARE>(
      MatmulBatchParams{batches, batchMode}, MatmulFuncParams{longRows, byVector, doubleCache});
  config.enUnitFlag = unitFlag;
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t rows, uint32_t columns, uint32_t depth, bool longRows = false,
                                      bool batches = false, BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = GetNormalConfig(longRows, batches, false, batchMode);
  config.doNorm = false;
  config.doBasicBlock = true;
  asctwin::Configure(config, MatmulShapeParams{0, 0, 0, rows, columns, depth});
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);

// A tiling that is known at compile time. Sizes that are not positive come from the tiling that Init gets.
struct MatmulApiStaticTiling : TCubeTiling {
  MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

using ::CubeFormat, ::LayoutMode, ::MatmulApiStaticTiling, ::MatmulConfig;

namespace Impl {
constexpr int32_t QUEUE_DEPTH = 1;
constexpr int32_t L1_SIZE = TOTAL_L1_SIZE;
}  // namespace Impl

template <TPosition position, CubeFormat storage, class Element, bool transposed = false,
          LayoutMode batching = LayoutMode::NONE, bool shared = false, TPosition source = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = position;
  static constexpr CubeFormat format = storage;
  static constexpr bool isTrans = transposed;
  static constexpr LayoutMode layout = batching;
  static constexpr bool ibShare = shared;
  static constexpr TPosition srcPos = source;
};

template <TPosition position, TPosition positionOfScales, CubeFormat storage, class Element, bool transposed = false,
          TPosition source = TPosition::GM, CubeFormat storageOfScales = storage, bool transposesScales = transposed,
          TPosition sourceOfScales = source>
struct MatmulTypeWithScale : MatmulType<position, storage, Element, transposed, LayoutMode::NONE, false, source> {
  static constexpr TPosition scalePosition = positionOfScales;
  static constexpr CubeFormat scaleFormat = storageOfScales;
  static constexpr bool isScaleTrans = transposesScales;
  static constexpr TPosition srcScalePos = sourceOfScales;
};

template <TPosition position, TPosition positionOfIndex, CubeFormat storage, class Element, bool transposed = false,
          LayoutMode batching = LayoutMode::NONE, bool shared = false>
struct SparseMatmulType : MatmulType<position, storage, Element, transposed, batching, shared> {
  static constexpr TPosition indexPosition = positionOfIndex;
};

enum class McgShfMode { SINGLE_DST_MODE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N, RESERVED };

constexpr const MatmulConfig& ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr const MatmulConfig& ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t = Impl::L1_SIZE) {
  const auto known = [](uint32_t size) { return size != 0 ? static_cast<int32_t>(size) : -1; };
  MatmulApiStaticTiling tiling{};
  tiling.cfg = config;
  tiling.singleCoreM = known(config.singleCoreM);
  tiling.singleCoreN = known(config.singleCoreN);
  tiling.singleCoreK = known(config.singleCoreK);
  tiling.baseM = known(config.basicM);
  tiling.baseN = known(config.basicN);
  tiling.baseK = known(config.basicK);
  tiling.usedCoreNum = tiling.depthA1 = tiling.depthB1 = tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb =
      1;
  tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 1;
  tiling.isBias = config.enableSetBias;
  return tiling;
}

}  // namespace AscendC
