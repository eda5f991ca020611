// The Matmul object. Its state is a plain struct, on which the device works.
#pragma once

#include "asctwin/abi/matmul.h"
#include "asctwin/kernel/api.h"
#include "asctwin/kernel/cube/matmul_config.h"
#include "asctwin/kernel/cube/matmul_registration.h"
#include "asctwin/kernel/cube/rounding.h"

namespace AscendC {

using MatmulCopyOut = void (*)(const void* gm, const LocalTensor<int8_t>&, const void* params, uint64_t, uint64_t);
using MatmulCopyIn = void (*)(const LocalTensor<int8_t>&, const void* gm, int, int, int, int, uint64_t, uint64_t);

template <MatmulCopyOut copyOut = nullptr, MatmulCopyIn copyA = nullptr, MatmulCopyIn copyB = nullptr>
struct MatmulCallBackFunc {
  static constexpr auto DataCopyOutPtr = copyOut;
  static constexpr auto CopyA1Ptr = copyA;
  static constexpr auto CopyB1Ptr = copyB;
};

namespace Impl::Detail {
#define ASCTWIN_MATMUL_POLICY(Name, policy)                               \
  template <const auto&, class, class, class, class, class>               \
  struct Name {                                                           \
    static constexpr auto kPolicy = asctwin::MatmulState::Policy::policy; \
  };
ASCTWIN_MATMUL_POLICY(MatmulPolicy, All)
ASCTWIN_MATMUL_POLICY(NBuffer33MatmulPolicy, All)
ASCTWIN_MATMUL_POLICY(MatmulWithScalePolicy, All)
ASCTWIN_MATMUL_POLICY(TrianUpperMatmulPolicy, Upper)
ASCTWIN_MATMUL_POLICY(TrianLowerMatmulPolicy, Lower)
ASCTWIN_MATMUL_POLICY(SplitMMatmulPolicy, HalfTheRows)
ASCTWIN_MATMUL_POLICY(SplitNMatmulPolicy, HalfTheColumns)
#undef ASCTWIN_MATMUL_POLICY
}  // namespace Impl::Detail

}  // namespace AscendC

namespace asctwin {

constexpr MatmulApiStaticTiling StaticTilingOf(const MatmulConfig&) { return {}; }
constexpr MatmulApiStaticTiling StaticTilingOf(const MatmulApiStaticTiling& tiling) { return tiling; }

template <class Type>
constexpr MatmulOperand OperandOfType() {
  using Format = MatmulOperand::Format;
  using Batching = MatmulOperand::Batching;
  constexpr CubeFormat kFormat = Type::format;
  static_assert(kFormat < CubeFormat::ZN || kFormat > CubeFormat::NN, "a Matmul takes no matrix in ZN, ZZ or NN");
  return {ElementTypeOf<typename Type::T>(),
          kFormat == CubeFormat::NZ             ? Format::Fractals
          : kFormat == CubeFormat::ND_ALIGN     ? Format::AlignedRows
          : kFormat == CubeFormat::COLUMN_MAJOR ? Format::ColumnMajor
          : kFormat == CubeFormat::VECTOR       ? Format::Vector
                                                : Format::RowMajor,
          Type::layout == LayoutMode::BSNGD   ? Batching::UnderBatches
          : Type::layout == LayoutMode::SBNGD ? Batching::UnderRows
                                              : Batching::Stacked};
}

template <class Type, class = void>
constexpr MatmulOperand kScalesOf = {ElementType::Undefined};
template <class Type>
constexpr MatmulOperand kScalesOf<Type, std::void_t<decltype(Type::scaleFormat)>> = {
    ElementType::Float8E8M0,
    OperandOfType<AscendC::MatmulType<Type::scalePosition, Type::scaleFormat, uint8_t>>().format};
template <class Type, class = void>
constexpr MatmulOperand kIndexOf = {ElementType::Undefined};
template <class Type>
constexpr MatmulOperand kIndexOf<Type, std::void_t<decltype(Type::indexPosition)>> = {ElementType::UInt8};

template <AscendC::MatmulCopyIn kCopy>
void CallCopyIn(const MatmulState& state, const LocalBuffer& l1, const void* gm, int row, int column, int rows,
                int columns) {
  kCopy({l1, AscendC::TPosition::A1}, gm, row, column, rows, columns, state.userInfo, state.userData);
}
template <AscendC::MatmulCopyOut kCopy>
void CallCopyOut(const MatmulState& state, const LocalBuffer& l0c, const void* gm,
                 const AscendC::DataCopyOutParams& params) {
  kCopy(gm, {l0c, AscendC::TPosition::CO1}, &params, state.userInfo, state.userData);
}
template <auto kFunction>
constexpr bool kIsGiven = !std::is_same_v<std::integral_constant<decltype(kFunction), kFunction>,
                                          std::integral_constant<decltype(kFunction), nullptr>>;

template <class Callbacks>
constexpr MatmulCallbacks CallbacksOf() {
  MatmulCallbacks callbacks;
  if constexpr (kIsGiven<Callbacks::CopyA1Ptr>) callbacks.loadA = CallCopyIn<Callbacks::CopyA1Ptr>;
  if constexpr (kIsGiven<Callbacks::CopyB1Ptr>) callbacks.loadB = CallCopyIn<Callbacks::CopyB1Ptr>;
  if constexpr (kIsGiven<Callbacks::DataCopyOutPtr>) callbacks.store = CallCopyOut<Callbacks::DataCopyOutPtr>;
  return callbacks;
}

// A client is driven by vector cores, while the cube core only serves them.
template <bool kIsClient, class A, class B, class C, class Bias, const auto& kGiven, class Callbacks, class Policy>
class MatmulObject {
  template <class T>
  using Global = AscendC::GlobalTensor<T>;
  template <class T>
  using Local = AscendC::LocalTensor<T>;
  using SrcAT = typename A::T;
  using SrcBT = typename B::T;
  using DstT = typename C::T;
  using BiasT = typename Bias::T;
  using Driver = MatmulState::Driver;
  static constexpr MatmulConfig kConfig = AscendC::ToMatmulConfig(kGiven);

  static constexpr ProductKind kKind = kScalesOf<A>.type != ElementType::Undefined  ? ProductKind::Scaled
                                       : kIndexOf<B>.type != ElementType::Undefined ? ProductKind::Sparse
                                                                                    : ProductKind::Plain;

 public:
  static constexpr Driver kDriver = kConfig.enableMixDualMaster ? Driver::CubeCoreForAll
                                    : !kIsClient                ? Driver::CubeCore
                                    : A::ibShare && B::ibShare  ? Driver::FirstVectorCore
                                                                : Driver::EachVectorCore;
  static constexpr bool kIsServed = kDriver == Driver::EachVectorCore || kDriver == Driver::FirstVectorCore;

  ASCTWIN_INLINE void Init(const TCubeTiling* given, AscendC::TPipe* = nullptr) {
    // Operators declare objects for the paths that they do not take, so these are only refused in use.
    if (!CubeMultiplies<SrcAT, SrcBT>(kKind)) Refuse("Matmul does not take these element types on this chip");
    if (kConfig.intraBlockPartSum) Refuse("a Matmul with intraBlockPartSum is not supported yet");
    constexpr MatmulApiStaticTiling kStatic = StaticTilingOf(kGiven);
    TCubeTiling& tiling = state_.tiling =
        given != nullptr ? LoadTiling<TCubeTiling>(given) : static_cast<const TCubeTiling&>(kStatic);
    if (kStatic.baseM > 0) tiling.baseM = kStatic.baseM;
    if (kStatic.baseN > 0) tiling.baseN = kStatic.baseN;
    if (kStatic.baseK > 0) tiling.baseK = kStatic.baseK;
    if (kStatic.isBias != 0) tiling.isBias = 1;
    if (given == nullptr)
      state_.SetWholeShape(tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK, tiling.singleCoreK, 0);
    if (kConfig.scheduleType == ScheduleType::OUTER_PRODUCT)
      tiling.iterateOrder = kConfig.iterateOrder == IterateOrder::ORDER_N;
    state_.conversion.relu = kConfig.enableRelu;
    if (std::is_same_v<DstT, hifloat8_t>) state_.conversion.rounding = Rounding::NearestAway;
    Restart();
  }

  ASCTWIN_INLINE void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
  ASCTWIN_INLINE void SetOrgShape(int m, int n, int ka, int kb, int resultColumns = 0) {
    Require(!kIsClient || kConfig.enableSetOrgShape, "SetOrgShape: the MatmulConfig has enableSetOrgShape = false");
    state_.SetWholeShape(m, n, ka, kb, resultColumns);
  }
  ASCTWIN_INLINE void SetSingleShape(int m, int n, int k) {
    if (m != -1) state_.tiling.singleCoreM = m;
    if (n != -1) state_.tiling.singleCoreN = n;
    if (k != -1) state_.tiling.singleCoreK = k;
  }
  ASCTWIN_INLINE void SetTail(int m = -1, int n = -1, int k = -1) {
    Require(!kIsClient || kConfig.enableSetTail, "SetTail: the MatmulConfig has enableSetTail = false");
    SetSingleShape(m, n, k);
  }

  ASCTWIN_INLINE void SetTensorA(const Global<SrcAT>& a, bool isTransposed = false) { SetA(a, isTransposed); }
  ASCTWIN_INLINE void SetTensorA(const Local<SrcAT>& a, bool isTransposed = false) { SetA(a, isTransposed); }
  ASCTWIN_INLINE void SetTensorA(SrcAT value) { SetScalar(state_.a, BitsOfValue(value)); }
  ASCTWIN_INLINE void SetTensorB(const Global<SrcBT>& b, bool isTransposed = false) { SetB(b, isTransposed); }
  ASCTWIN_INLINE void SetTensorB(const Local<SrcBT>& b, bool isTransposed = false) { SetB(b, isTransposed); }
  ASCTWIN_INLINE void SetTensorB(SrcBT value) { SetScalar(state_.b, BitsOfValue(value)); }
  ASCTWIN_INLINE void SetBias(const Global<BiasT>& bias) { SetBiasTo(bias); }
  ASCTWIN_INLINE void SetBias(const Local<BiasT>& bias) { SetBiasTo(bias); }
  template <template <class> class Tensor>
  ASCTWIN_INLINE void SetTensorScaleA(const Tensor<fp8_e8m0_t>& scales, bool isTransposed = false) {
    SetScales<A>(state_.scalesOfA, scales, isTransposed);
  }
  template <template <class> class Tensor>
  ASCTWIN_INLINE void SetTensorScaleB(const Tensor<fp8_e8m0_t>& scales, bool isTransposed = true) {
    SetScales<B>(state_.scalesOfB, scales, isTransposed);
  }
  template <template <class> class Tensor>
  ASCTWIN_INLINE void SetSparseIndex(const Tensor<uint8_t>& index) {
    Require(kKind == ProductKind::Sparse, "SetSparseIndex needs a SparseMatmulType for B");
    Set(state_.index, index, false);
  }
  ASCTWIN_INLINE void SetUserDefInfo(uint64_t info) {
    Require(!kConfig.enableMixDualMaster, "SetUserDefInfo: enableMixDualMaster rules it out");
    state_.userInfo = info;
  }
  ASCTWIN_INLINE void SetSelfDefineData(uint64_t data) {
    Require(!kConfig.enableMixDualMaster && (!kIsClient || kConfig.enableSetDefineData),
            "SetSelfDefineData: the MatmulConfig's enableSetDefineData or enableMixDualMaster rules it out");
    state_.userData = data;
  }
  ASCTWIN_INLINE void DisableBias() { state_.bias.isSet = false; }
  ASCTWIN_INLINE void ClearBias() { DisableBias(); }

  ASCTWIN_INLINE void SetQuantScalar(uint64_t word) {
    Require(!kIsClient || kConfig.enableQuantVector, "SetQuantScalar: the MatmulConfig has enableQuantVector = false");
    state_.conversion.kind = Requantization::Kind::Word;
    state_.conversion.word = word;
  }
  template <template <class> class Tensor>
  ASCTWIN_INLINE void SetQuantVector(const Tensor<uint64_t>& words) {
    Require(!kIsClient || kConfig.enableQuantVector, "SetQuantVector: the MatmulConfig has enableQuantVector = false");
    state_.conversion.kind = Requantization::Kind::WordPerColumn;
    state_.conversion.words = words.Where();
  }
  ASCTWIN_INLINE void SetHF32(bool rounds = false, int32_t tiesGoAway = 0) {
    Require(!kIsClient || !rounds, "SetHF32 is only for kernels that define ASCENDC_CUBE_ONLY", Severity::Warning);
    state_.roundsToHFloat32 = rounds;
    state_.tiesGoAway = tiesGoAway != 0;
  }

  template <class T>
  ASCTWIN_INLINE void SetWorkspace(const Global<T>& workspace) {
    workspace_ = workspace.template ReinterpretCast<DstT>();
  }
  template <class T>
  ASCTWIN_INLINE void SetWorkspace(const T* address, int) {
    workspace_.SetGlobalBuffer(reinterpret_cast<DstT*>(const_cast<T*>(address)));
  }
  ASCTWIN_INLINE void SetLocalWorkspace(const Local<uint8_t>&) {}
  ASCTWIN_INLINE void SetSubBlockIdx(uint8_t index) { subBlock_ = index; }
  ASCTWIN_INLINE uint8_t GetSubBlockIdx() const { return subBlock_; }

  // Without `sync`, a client's one call stands for all tiles, and each is then computed when it is fetched.
  template <bool sync = true>
  ASCTWIN_INLINE bool Iterate(bool keepsSums = false) {
    Require(Allows(ITERATE_MODE_NORMAL), "Iterate: the MatmulConfig's iterateMode or enableMixDualMaster rules it out");
    isDeferred_ = !sync && !coreRole.isAic;
    keepsSums_ = keepsSums;
    if (!isDeferred_) return MultiplyTile(state_, keepsSums, nullptr);
    // In a loop, it says whether a tile is left.
    return state_.nextTile < TileCount() || (Restart(), false);
  }
  template <bool sync = true, class T>
  ASCTWIN_INLINE bool Iterate(bool keepsSums, const Local<T>& sums) {
    return MultiplyTile(state_, keepsSums, &sums.Where());
  }

  template <bool sync = true, bool = false, template <class> class Tensor>
  ASCTWIN_INLINE void GetTensorC(const Tensor<DstT>& c, uint8_t atomic = 0, bool isSequential = false) {
    Require(!kIsClient || kConfig.enableGetTensorC, "GetTensorC: the MatmulConfig has enableGetTensorC = false");
    // Where the cube core cannot write the UB, tiles wait in GM until they are fetched.
    Require(!isDeferred_ || c.Where().space == Space::Global || kArchitecture.aicWritesUb ||
                workspace_.Where().address != nullptr,
            "GetTensorC: an asynchronous Iterate needs SetWorkspace first");
    if (isDeferred_ && !MultiplyTile(state_, keepsSums_, nullptr))
      Refuse("GetTensorC: every tile has been fetched already");
    StoreTile(state_, {c.Where(), atomic, isSequential || (isDeferred_ && c.Where().space == Space::Local)});
  }
  template <bool sync = true>
  ASCTWIN_INLINE void GetTensorC(const Global<DstT>& c, const Local<DstT>& copy, uint8_t atomic = 0,
                                 bool isSequential = false) {
    GetTensorC(c, atomic, isSequential);
    StoreTile(state_, {copy.Where(), 0, true});
  }
  template <bool sync = true>
  ASCTWIN_INLINE Global<DstT> GetTensorC(uint8_t atomic = 0, bool = false) {
    const int64_t number = isDeferred_ ? state_.nextTile : state_.currentTile;
    const Global<DstT> tile = workspace_[number * state_.tiling.baseM * state_.tiling.baseN];
    GetTensorC(tile, atomic, true);
    return tile;
  }
  ASCTWIN_INLINE void AsyncGetTensorC(const Local<DstT>& c) { GetTensorC<false>(c, 0, true); }
  ASCTWIN_INLINE void WaitGetTensorC() { WaitForMatmul(); }

  template <bool sync = true, template <class> class Tensor>
  ASCTWIN_INLINE void IterateAll(const Tensor<DstT>& c, uint8_t atomic = 0, bool isSequential = false,
                                 bool isAwaited = false, bool isFake = false) {
    Require(Allows(ITERATE_MODE_ALL), "IterateAll: the MatmulConfig's iterateMode rules it out");
    answers_ += !sync && isAwaited;
    if (!isFake) MultiplyAll(state_, {c.Where(), atomic, isSequential, sync || coreRole.isAic});
  }
  ASCTWIN_INLINE void WaitIterateAll() {
    AwaitAnswer("WaitIterateAll waits forever, since no IterateAll<false> with waitIterateAll = true is under way");
  }

  ASCTWIN_INLINE void SetBatchNum(int32_t ofA, int32_t ofB) {
    batch_ = {static_cast<uint32_t>(ofA), static_cast<uint32_t>(ofB)};
  }
  // The forms differ in the types of their arguments alone, and callers pass literals to both.
  template <bool sync = true, bool isAwaited = false, template <class> class Tensor, class Second>
  ASCTWIN_INLINE void IterateBatch(const Tensor<DstT>& c, Second second, uint32_t third, bool, uint32_t strideA = 0,
                                   uint32_t strideB = 0, uint32_t = 0, bool keepsSums = false, uint8_t atomic = 0) {
    if constexpr (std::is_same_v<Second, bool>) {
      keepsSums = second;
      atomic = third;
    } else {
      batch_ = {static_cast<uint32_t>(second), third};
    }
    if (keepsSums) Refuse("IterateBatch with enPartialSum is not supported yet");
    Require(Allows(ITERATE_MODE_BATCH),
            "IterateBatch: the MatmulConfig's iterateMode or enableMixDualMaster rules it out");
    Require(!kConfig.doMultiDataLoad, "IterateBatch only takes the Norm template, and not MDL", Severity::Warning);
    Require(A::layout == B::layout, "IterateBatch: A and B must have the same LayoutMode", Severity::Warning);
    Require(kBitsOf<SrcAT> >= 8, "IterateBatch does not take int4b_t");
    Require(sync || c.Where().space == Space::Global, "IterateBatch<false> cannot write to the UB");
    answers_ += !sync && isAwaited;
    MultiplyBatch(state_, {c.Where(), atomic, false, sync}, {batch_.ofA, batch_.ofB, strideA, strideB});
  }
  template <bool sync = true, bool isAwaited = false>
  ASCTWIN_INLINE void IterateNBatch(uint32_t rounds, uint32_t ofA, uint32_t ofB, bool, uint32_t strideA = 0,
                                    uint32_t strideB = 0, uint32_t = 0) {
    Require(Allows(ITERATE_MODE_N_BATCH),
            "IterateNBatch: the MatmulConfig's iterateMode or enableMixDualMaster rules it out");
    answers_ += !sync && isAwaited;
    MultiplyBatch(state_, {workspace_.Where(), 0, false, sync}, {ofA, ofB, strideA, strideB, rounds});
    batchesFetched_ = 0;
  }
  template <bool sync = true>
  ASCTWIN_INLINE Global<DstT> GetBatchTensorC(uint32_t ofA, uint32_t ofB, bool = false) {
    WaitForMatmul();
    return workspace_[batchesFetched_++ * ElementsOfBatch(ofA, ofB)];
  }
  template <bool sync = true>
  ASCTWIN_INLINE void GetBatchTensorC(const Local<DstT>& c, uint32_t ofA, uint32_t ofB, bool = false) {
    AscendC::DataCopy(c, GetBatchTensorC(ofA, ofB), ElementsOfBatch(ofA, ofB));
    WaitForMatmul();
  }
  template <bool sync = true, class... Arguments>
  ASCTWIN_INLINE auto GetBatchC(const Arguments&... arguments) {
    return GetBatchTensorC<sync>(arguments...);
  }
  ASCTWIN_INLINE void WaitIterateBatch() {
    AwaitAnswer("WaitIterateBatch waits forever, since no IterateBatch<false, true> is under way");
  }

  ASCTWIN_INLINE void End() {
    EndMatmul(state_);
    Restart();
  }

 private:
  ASCTWIN_INLINE static void Require(bool holds, const char* rule, Severity severity = Severity::Error) {
    if (!holds) NoticeRule(FaultKind::BadArgument, severity, rule);
  }
  // The cube core's server is compiled without the calls that the config leaves out.
  static constexpr bool Allows(IterateMode mode) {
    if (kConfig.enableMixDualMaster) return mode == ITERATE_MODE_ALL;
    return !kIsClient || (kConfig.iterateMode & mode) != 0;
  }
  ASCTWIN_INLINE void AwaitAnswer(const char* ifNoneComes) {
    if (answers_ != 0)
      --answers_;
    else if (kIsServed && !coreRole.isAic)
      NoticeRule(FaultKind::Deadlock, Severity::Error, ifNoneComes);
    WaitForMatmul();
  }

  ASCTWIN_INLINE void SetA(const TensorView& a, bool isTransposed) {
    Require(A::isTrans || !isTransposed, "SetTensorA transposes, which needs isTrans = true in the MatmulType of A");
    Set(state_.a, a, isTransposed);
  }
  ASCTWIN_INLINE void SetB(const TensorView& b, bool isTransposed) {
    // A sample of the vendor's does without, for 16-bit types on a cube core alone.
    Require(B::isTrans || !isTransposed, "SetTensorB transposes, which needs isTrans = true in the MatmulType of B",
            kIsServed || sizeof(typename B::T) != 2 ? Severity::Error : Severity::Warning);
    Set(state_.b, b, isTransposed);
  }
  template <class Type>
  ASCTWIN_INLINE void SetScales(MatmulOperand& operand, const TensorView& scales, bool isTransposed) {
    if constexpr (kKind == ProductKind::Scaled) {
      Require(Type::isScaleTrans || !isTransposed || operand.format == MatmulOperand::Format::Fractals,
              "transposed scales need SCALE_ISTRANS = true in their MatmulTypeWithScale");
    } else {
      Require(false, "SetTensorScaleA and SetTensorScaleB need a MatmulTypeWithScale for A and for B");
    }
    Set(operand, scales, isTransposed);
  }
  ASCTWIN_INLINE void SetBiasTo(const TensorView& bias) {
    Require(kConfig.enableSetBias, "SetBias: the MatmulConfig has enableSetBias = false");
    Set(state_.bias, bias, false);
  }
  ASCTWIN_INLINE void Restart() {
    state_.nextTile = 0;
    ++state_.generation;
    isDeferred_ = false;
  }
  ASCTWIN_INLINE void Set(MatmulOperand& operand, const TensorView& tensor, bool isTransposed) {
    operand.isSet = true;
    operand.isTransposed = isTransposed;
    operand.place = tensor.Where();
    Restart();
  }
  ASCTWIN_INLINE void SetScalar(MatmulOperand& operand, uint64_t bits) {
    operand = {operand.type, MatmulOperand::Format::Scalar, {}, true, false, {}, bits};
    Restart();
  }
  int64_t TileCount() const {
    const TCubeTiling& tiling = state_.tiling;
    return int64_t{AscendC::CeilDivision(tiling.singleCoreM, tiling.baseM)} *
           AscendC::CeilDivision(tiling.singleCoreN, tiling.baseN);
  }
  uint32_t ElementsOfBatch(uint32_t ofA, uint32_t ofB) const {
    return AscendC::Std::max(ofA, ofB) * state_.tiling.singleCoreM * state_.tiling.singleCoreN;
  }

  MatmulState state_{OperandOfType<A>(),
                     OperandOfType<B>(),
                     OperandOfType<C>(),
                     OperandOfType<Bias>(),
                     kDriver,
                     Policy::kPolicy,
                     kConfig.isEnableChannelSplit,
                     kConfig.isPartialOutput,
                     kConfig.isBiasBatch,
                     {A::isTrans, B::isTrans, kConfig.intrinsicsCheck, kConfig.doMultiDataLoad, kConfig.enableEnd,
                      StaticTilingOf(kGiven).baseM > 0},
                     CallbacksOf<Callbacks>(),
                     kScalesOf<A>,
                     kScalesOf<B>,
                     kIndexOf<B>};
  Global<DstT> workspace_;
  MatmulBatch batch_{1, 1};
  uint64_t batchesFetched_ = 0;
  uint32_t answers_ = 0;  // The asynchronous calls whose end the cube core will signal.
  bool isDeferred_ = false;
  bool keepsSums_ = false;
  uint8_t subBlock_ = coreRole.subBlock;
};

}  // namespace asctwin

namespace AscendC {

#define ASCTWIN_MATMUL_CLASS(Name, isClient)                                                                     \
  template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,                            \
            class Callbacks = MatmulCallBackFunc<>,                                                              \
            template <const auto&, class, class, class, class, class> class Policy = Impl::Detail::MatmulPolicy> \
  class Name : public asctwin::MatmulObject<isClient, A, B, C, Bias, config, Callbacks,                          \
                                            Policy<config, void, A, B, C, Bias>> {};
ASCTWIN_MATMUL_CLASS(Matmul, ASCTWIN_MATMUL_IS_CLIENT)
ASCTWIN_MATMUL_CLASS(MatmulImpl, false)
#undef ASCTWIN_MATMUL_CLASS

}  // namespace AscendC

namespace matmul {
using namespace AscendC;
}  // namespace matmul
