#include <algorithm>

#include "hostops/checks.h"
#include "hostops/loops/attention.h"
#include "hostops/loops/dense.h"
#include "hostops/loops/parallel.h"
#include "hostops/loops/strided_iterator.h"
#include "hostops/operators.h"

namespace asctwin::hostops {
namespace {

using OptionalTensor = std::optional<Tensor>;
using OptionalInts = std::optional<Dimensions>;

DenseArray Floats(const TensorArgument& tensor) { return DenseArray::ForReading(tensor, ElementType::Float32); }

void RequireLike(const Tensor& tensor, const Tensor& model, const Dimensions& shape) {
  RequireSameType(tensor, model);
  RequireShape(tensor, shape);
}

// An order of the axes: Batch, Sequence, and either Number of heads and Depth, or their product H.
class AttentionLayout {
 public:
  explicit AttentionLayout(const std::string& letters) : letters_(letters) {
    if (letters != "BSH" && letters != "SBH" && letters != "BSND" && letters != "BNSD")
      throw Error("inputLayout must be BSH, SBH, BSND or BNSD, but is \"{}\"", letters);
  }

  int64_t Length(const Tensor& tensor, char axis) const {
    RequireRank(tensor, std::ssize(letters_), std::ssize(letters_));
    return tensor.shape[letters_.find(axis)];
  }
  // N if `other` is D, and D if it is N.
  int64_t Factor(const Tensor& tensor, char axis, int64_t other) const {
    if (!letters_.ends_with('H')) return Length(tensor, axis);
    if (Length(tensor, 'H') % other == 0) return Length(tensor, 'H') / other;
    throw Error("the last dimension of {} must be a multiple of {}, but is {}", tensor.name, other,
                tensor.shape.back());
  }

  // From one in the order BNSD.
  Dimensions Shape(const Dimensions& bnsd) const {
    Dimensions shape;
    for (const char axis : letters_) shape.push_back(axis == 'H' ? bnsd[1] * bnsd[3] : bnsd[kOrder.find(axis)]);
    return shape;
  }
  TensorArgument View(TensorArgument tensor, const Dimensions& bnsd) const {
    Dimensions strides(4, tensor.strides.back());
    strides[1] *= bnsd[3];
    for (size_t i = 0; i + 1 < letters_.size(); ++i) strides[kOrder.find(letters_[i])] = tensor.strides[i];
    tensor.shape = bnsd;
    tensor.strides = strides;
    return tensor;
  }

 private:
  static constexpr std::string_view kOrder = "BNSD";
  std::string letters_;
};

enum SparseMode { kDefault, kWholeMask, kCausalFromStart, kCausalFromEnd, kBanded, kPrefix, kCompressedPrefix };
enum PseType { kScaleThenShift, kShiftThenScale, kAlibi, kRootAlibi };

// What the forward and the backward operator both take.
struct AttentionArguments {
  const Tensor &query, &key, &value;
  const OptionalTensor &shift, &dropMask, &paddingMask, &mask;
  const OptionalInts &prefix, &queryStarts, &keyStarts;
  double scale, keepProb;
  int64_t preTokens, nextTokens, headNum;
  AttentionLayout layout;
  int64_t innerPrecise, sparseMode, pseType;
};

class AttentionCall {
 public:
  explicit AttentionCall(AttentionArguments given) : given_(std::move(given)) {
    RequireOptions();
    Measure();
    RequireShift();
    RequireMask();
    attention_.band = BandOf();
    attention_.scale = static_cast<float>(given_.scale);
    attention_.shiftScale = given_.pseType == kShiftThenScale ? attention_.scale : 1;
  }

  enum Role { kQuery, kKey, kValue, kOutput };

  void Require(const Tensor& tensor, Role role) const {
    RequireLike(tensor, given_.query, given_.layout.Shape(ShapeOf(role)));
  }
  void RequireTotals(const Tensor& tensor) const {
    RequireType(tensor, types::kF32);
    RequireShape(tensor, {attention_.samples, attention_.heads, attention_.queries, Attention::kCopies});
  }
  TensorArgument View(const Tensor& tensor, Role role) const { return given_.layout.View(tensor, ShapeOf(role)); }

  // Calls compute(attention, operands).
  template <class Compute>
  void Run(Compute compute) {
    const DenseArray query = Floats(View(given_.query, kQuery)), key = Floats(View(given_.key, kKey)),
                     value = Floats(View(given_.value, kValue));
    std::optional<DenseArray> shift, mask;
    if (given_.shift) attention_.shift = Spread<float>(shift.emplace(Floats(*given_.shift)));
    if (given_.mask && !IsMaskCompressed())
      attention_.hidden = Spread<uint8_t>(mask.emplace(DenseArray::ForReading(*given_.mask, given_.mask->type)));
    compute(attention_, Attention::Operands{query.As<float>(), key.As<float>(), value.As<float>()});
  }

 private:
  Dimensions ShapeOf(Role role) const {
    const Attention& a = attention_;
    const bool byKey = role == kKey || role == kValue;
    return {a.samples, byKey ? a.keyHeads : a.heads, byKey ? a.keys : a.queries,
            role < kValue ? a.depth : a.valueDepth};
  }
  Dimensions ScoresShape() const { return {attention_.samples, attention_.heads, attention_.queries, attention_.keys}; }
  // Such a mask is a fixed pattern, which says nothing that sparseMode does not.
  bool IsMaskCompressed() const { return given_.sparseMode > kWholeMask && given_.sparseMode != kPrefix; }

  void RequireOptions() const {
    const auto requireUpTo = [](int64_t highest, int64_t value, const char* name) {
      if (value < 0 || value > highest) throw Error("{} must be 0 to {}, but is {}", name, highest, value);
    };
    requireUpTo(2, given_.innerPrecise, "innerPrecise");
    requireUpTo(kCompressedPrefix, given_.sparseMode, "sparseMode");
    requireUpTo(kRootAlibi, given_.pseType, "pseType");
    if (!(given_.keepProb > 0 && given_.keepProb <= 1))
      throw Error("keepProb must be above 0 and at most 1, but is {}", given_.keepProb);
    if (given_.pseType >= kAlibi) RefuseOption(fmt::format("pseType {}", given_.pseType));
    if (given_.dropMask || given_.keepProb != 1) RefuseOption("dropout (dropMaskOptional, or keepProb below 1)");
    if (given_.paddingMask) RefuseOption("paddingMaskOptional");
    for (const OptionalInts& starts : {given_.queryStarts, given_.keyStarts}) {
      if (starts && std::ranges::count(*starts, 0) != std::ssize(*starts))
        RefuseOption("a qStartIdxOptional or kvStartIdxOptional other than 0");
    }
  }

  void Measure() {
    const AttentionLayout& layout = given_.layout;
    Attention& a = attention_;
    if (given_.headNum < 1) throw Error("headNum must be 1 or more, but is {}", given_.headNum);
    a.samples = layout.Length(given_.query, 'B');
    a.heads = given_.headNum;
    a.queries = layout.Length(given_.query, 'S');
    a.keys = layout.Length(given_.key, 'S');
    a.depth = layout.Factor(given_.query, 'D', a.heads);
    if (a.depth == 0) throw Error("query's heads must not be empty, but its shape is {}", Shown(given_.query.shape));
    a.keyHeads = layout.Factor(given_.key, 'N', a.depth);
    if (a.keyHeads == 0 || a.heads % a.keyHeads != 0)
      throw Error("headNum must be a multiple of the {} heads of {}, but is {}", a.keyHeads, given_.key.name, a.heads);
    a.valueDepth = layout.Factor(given_.value, 'D', a.keyHeads);
    if (a.valueDepth > a.depth)
      throw Error("value's heads must be at most {} deep, as query's are, but are {}", a.depth, a.valueDepth);
    Require(given_.query, kQuery);
    Require(given_.key, kKey);
    Require(given_.value, kValue);
  }

  // Any of its first `repeatable` axes may have the length 1.
  void RequireOverScores(const Tensor& tensor, size_t repeatable) const {
    Dimensions shape = ScoresShape();
    for (size_t axis = 0; axis < std::min(repeatable, tensor.shape.size()); ++axis) {
      if (tensor.shape[axis] == 1) shape[axis] = 1;
    }
    RequireShape(tensor, shape);
  }

  void RequireShift() const {
    if (!given_.shift) return;
    constexpr int64_t kCompressedRows = 1024;
    const Tensor& shift = *given_.shift;
    RequireSameType(shift, given_.query);
    if (shift.Rank() == 4 && shift.shape[2] == kCompressedRows && attention_.queries > kCompressedRows)
      RefuseOption(fmt::format("a {} that is compressed to {} rows", shift.name, kCompressedRows));
    RequireOverScores(shift, 3);
  }

  void RequireMask() const {
    if (!given_.mask) {
      if (given_.sparseMode == kDefault) return;
      throw Error("attenMaskOptional must be given for sparseMode {}", given_.sparseMode);
    }
    const Tensor& mask = *given_.mask;
    RequireType(mask, SetOf(ElementType::Bool) | types::kU8);
    if (IsMaskCompressed()) return RequireShape(mask, {given_.sparseMode == kCompressedPrefix ? 3072 : 2048, 2048});
    mask.Rank() == 2 ? RequireShape(mask, {attention_.queries, attention_.keys}) : RequireOverScores(mask, 2);
  }

  Band BandOf() const {
    // Where the last query lines up with the last key, the diagonal lies this far to the right.
    const int64_t lag = attention_.keys - attention_.queries;
    switch (given_.sparseMode) {
      case kDefault: return given_.mask ? GivenBand(0) : Band();
      case kWholeMask: return {};
      case kCausalFromStart: return {.after = 0};
      case kCausalFromEnd: return {.after = lag};
      case kBanded: return GivenBand(lag);
      default: return {.after = lag, .prefixes = Prefixes(std::max<int64_t>(lag, 0))};
    }
  }

  Band GivenBand(int64_t lag) const {
    const auto bounded = [](int64_t tokens) { return std::clamp(tokens, -Band::kEndless, Band::kEndless); };
    const Band band{bounded(given_.preTokens) - lag, bounded(given_.nextTokens) + lag};
    if (band.before + band.after >= 0) return band;
    throw Error("preTokens and nextTokens must leave a band, but are {} and {}", given_.preTokens, given_.nextTokens);
  }

  Dimensions Prefixes(int64_t lowest) const {
    const Dimensions prefixes = given_.prefix.value_or(Dimensions());
    const auto fits = [&](int64_t prefix) { return prefix >= lowest && prefix <= attention_.keys; };
    if (std::ssize(prefixes) == attention_.samples && std::ranges::all_of(prefixes, fits)) return prefixes;
    throw Error("prefixOptional must hold {} numbers from {} to {}, but is {}", attention_.samples, lowest,
                attention_.keys, Shown(prefixes));
  }

  template <class T>
  OverScores<T> Spread(const DenseArray& array) const {
    const Dimensions steps = Broadcast(array.View(), ScoresShape()).strides;
    return {array.As<T>(), {steps[0], steps[1], steps[2]}};
  }

  AttentionArguments given_;
  Attention attention_{};
};

// In place. `cos` and `sin` have the shape of `tensor`, but for the axes that they are repeated along.
void Rotate(const Output& tensor, const DenseArray& cos, const DenseArray& sin) {
  const DenseArray array = Floats(tensor);
  const Dimensions steps = Broadcast(cos.View(), tensor.shape).strides;
  const int64_t depth = tensor.shape.back(), half = depth / 2;
  ParallelFor(static_cast<int64_t>(tensor.Count()) / depth, depth, [&](int64_t first, int64_t end) {
    for (int64_t row = first; row < end; ++row) {
      int64_t offset = 0;
      for (int64_t axis = 2, rest = row; axis >= 0; --axis)
        offset += TakeCoordinate(rest, tensor.shape[axis]) * steps[axis];
      float* const x = array.As<float>() + row * depth;
      const float *const c = cos.As<float>() + offset, *const s = sin.As<float>() + offset;
      for (int64_t i = 0; i < half; ++i) {
        const float low = x[i], high = x[half + i];
        x[i] = low * c[i] - high * s[i];
        x[half + i] = high * c[half + i] + low * s[half + i];
      }
    }
  });
  array.WriteBack();
}

}  // namespace

void ApplyRotaryPosEmb(const Phase& phase, const Output& queryRef, const Output& keyRef, const Tensor& cos,
                       const Tensor& sin, int64_t layout) {
  if (layout < 1 || layout > 3) throw Error("layout must be 1 (BSND), 2 (SBND) or 3 (BNSD), but is {}", layout);
  RequireRank(queryRef, 4, 4);
  RequireRank(keyRef, 4, 4);
  RequireRank(cos, 4, 4);
  Dimensions shape = queryRef.shape;
  if (shape[3] == 0 || shape[3] % 2 != 0)
    throw Error("the last dimension of queryRef must be even and not 0, but is {}", shape[3]);
  const size_t headAxis = layout == 3 ? 1 : 2, batchAxis = layout == 2 ? 1 : 0;
  shape[headAxis] = keyRef.shape[headAxis];
  RequireLike(keyRef, queryRef, shape);
  shape[headAxis] = 1;
  if (cos.shape[batchAxis] == 1) shape[batchAxis] = 1;
  RequireLike(cos, queryRef, shape);
  RequireLike(sin, queryRef, shape);
  if (phase.onlyChecks) return;

  const DenseArray cosines = Floats(cos), sines = Floats(sin);
  Rotate(queryRef, cosines, sines);
  Rotate(keyRef, cosines, sines);
}

void FlashAttentionScoreV2(const Phase& phase, const Tensor& query, const Tensor& key, const Tensor& value,
                           const OptionalTensor& realShiftOptional, const OptionalTensor& dropMaskOptional,
                           const OptionalTensor& paddingMaskOptional, const OptionalTensor& attenMaskOptional,
                           const OptionalInts& prefixOptional, const OptionalInts& qStartIdxOptional,
                           const OptionalInts& kvStartIdxOptional, double scaleValue, double keepProb,
                           int64_t preTokens, int64_t nextTokens, int64_t headNum, const std::string& inputLayout,
                           int64_t innerPrecise, int64_t sparseMode, int64_t pseType, const Output& softmaxMaxOut,
                           const Output& softmaxSumOut, const OptionalTensor& /*softmaxOutOut, which is reserved*/,
                           const Output& attentionOutOut) {
  AttentionCall call({query, key, value, realShiftOptional, dropMaskOptional, paddingMaskOptional, attenMaskOptional,
                      prefixOptional, qStartIdxOptional, kvStartIdxOptional, scaleValue, keepProb, preTokens,
                      nextTokens, headNum, AttentionLayout(inputLayout), innerPrecise, sparseMode, pseType});
  call.RequireTotals(softmaxMaxOut);
  call.RequireTotals(softmaxSumOut);
  call.Require(attentionOutOut, AttentionCall::kOutput);
  if (phase.onlyChecks) return;

  const TensorArgument view = call.View(attentionOutOut, AttentionCall::kOutput);
  const DenseArray results[] = {DenseArray::ForWriting(view, ElementType::Float32),
                                DenseArray::ForWriting(softmaxMaxOut, ElementType::Float32),
                                DenseArray::ForWriting(softmaxSumOut, ElementType::Float32)};
  call.Run([&](const Attention& attention, const Attention::Operands& operands) {
    attention.Forward({results[0].As<float>(), results[1].As<float>(), results[2].As<float>()}, operands);
  });
  for (const DenseArray& result : results) result.WriteBack();
}

void FlashAttentionScoreGradV2(const Phase& phase, const Tensor& query, const Tensor& keyIn, const Tensor& value,
                               const Tensor& dy, const OptionalTensor& pseShiftOptional,
                               const OptionalTensor& dropMaskOptional, const OptionalTensor& paddingMaskOptional,
                               const OptionalTensor& attenMaskOptional, const OptionalTensor& softmaxMaxOptional,
                               const OptionalTensor& softmaxSumOptional,
                               const OptionalTensor& /*softmaxInOptional, which is reserved*/,
                               const OptionalTensor& attentionInOptional, const OptionalInts& prefixOptional,
                               const OptionalInts& qStartIdxOptional, const OptionalInts& kvStartIdxOptional,
                               double scaleValue, double keepProb, int64_t preTokens, int64_t nextTokens,
                               int64_t headNum, const std::string& inputLayout, int64_t innerPrecise,
                               int64_t sparseMode, int64_t pseType, const Output& dqOut, const Output& dkOut,
                               const Output& dvOut, const OptionalTensor& /*dpseOut, which is reserved*/) {
  using enum AttentionCall::Role;
  AttentionCall call({query, keyIn, value, pseShiftOptional, dropMaskOptional, paddingMaskOptional, attenMaskOptional,
                      prefixOptional, qStartIdxOptional, kvStartIdxOptional, scaleValue, keepProb, preTokens,
                      nextTokens, headNum, AttentionLayout(inputLayout), innerPrecise, sparseMode, pseType});
  call.Require(dy, kOutput);
  call.Require(dqOut, kQuery);
  call.Require(dkOut, kKey);
  call.Require(dvOut, kValue);
  if (attentionInOptional) call.Require(*attentionInOptional, kOutput);
  if (softmaxMaxOptional.has_value() != softmaxSumOptional.has_value())
    throw Error("softmaxMaxOptional and softmaxSumOptional must be given together, but one is null");
  if (softmaxMaxOptional) {
    call.RequireTotals(*softmaxMaxOptional);
    call.RequireTotals(*softmaxSumOptional);
  }
  if (phase.onlyChecks) return;

  std::optional<DenseArray> output, maxima, sums;
  Attention::Results forward{};
  if (attentionInOptional)
    forward.output = output.emplace(Floats(call.View(*attentionInOptional, kOutput))).As<float>();
  if (softmaxMaxOptional) {
    forward.maxima = maxima.emplace(Floats(*softmaxMaxOptional)).As<float>();
    forward.sums = sums.emplace(Floats(*softmaxSumOptional)).As<float>();
  }
  const TensorArgument views[] = {call.View(dqOut, kQuery), call.View(dkOut, kKey), call.View(dvOut, kValue)};
  const DenseArray results[] = {DenseArray::ForWriting(views[0], ElementType::Float32),
                                DenseArray::ForWriting(views[1], ElementType::Float32),
                                DenseArray::ForWriting(views[2], ElementType::Float32)};
  call.Run([&](const Attention& attention, const Attention::Operands& operands) {
    attention.Backward({results[0].As<float>(), results[1].As<float>(), results[2].As<float>()}, operands, forward,
                       Floats(call.View(dy, kOutput)).As<float>());
  });
  for (const DenseArray& result : results) result.WriteBack();
}

}  // namespace asctwin::hostops
