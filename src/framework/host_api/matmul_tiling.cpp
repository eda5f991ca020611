#include "asctwin/host/matmul_tiling.h"

#include <bit>
#include <tuple>

#include "asctwin/host/log.h"
#include "asctwin/numerics/element_type.h"
#include "base/error.h"

namespace asctwin {
namespace {

using AscendC::tiling::TCubeTiling;
using Sizes = MatmulWishes::Sizes;

constexpr int64_t kSide = 16;

int64_t PiecesOf(int64_t total, int64_t piece) { return (total + piece - 1) / piece; }
int64_t RoundedUp(int64_t value, int64_t unit) { return PiecesOf(value, unit) * unit; }
int64_t OrElse(int64_t wish, int64_t otherwise) { return wish > 0 ? wish : otherwise; }

int64_t BitsOfMatrix(const MatmulWishes::Matrix& matrix) {
  const uint32_t bits = BitsOf(static_cast<ElementType>(matrix.type));
  if (bits == 0) throw Error("{} is not a type of matrix", static_cast<int>(matrix.type));
  return bits;
}

class MatmulTiler {
 public:
  explicit MatmulTiler(const MatmulWishes& wishes) : in_(wishes), out_(wishes.given) {}

  TCubeTiling Run() {
    whole_ = {static_cast<int32_t>(OrElse(in_.shape.m, out_.M)), static_cast<int32_t>(OrElse(in_.shape.n, out_.N)),
              static_cast<int32_t>(OrElse(in_.shape.k, std::min(out_.Ka, out_.Kb)))};
    if (std::min({whole_.m, whole_.n, whole_.k}) <= 0)
      throw Error("M, N and K must be positive, but are {}, {} and {}", whole_.m, whole_.n, whole_.k);
    if (out_.M <= 0) std::tie(out_.M, out_.N, out_.Ka, out_.Kb) = std::tuple(whole_.m, whole_.n, whole_.k, whole_.k);
    ShareOut();
    ChooseTile();
    FillL1();
    return out_;
  }

 private:
  // A block of the narrower operand, and no less than a fractal's side. A fractal of scales or of indices covers 64.
  int64_t DepthUnit() const {
    if (in_.hasScales || in_.isSparse) return 64;
    return std::max(kSide, 256 / std::min(BitsOfMatrix(in_.a), BitsOfMatrix(in_.b)));
  }

  int64_t Share(int32_t Sizes::*axis, int64_t cores, int64_t fractal) const {
    const int64_t total = whole_.*axis;
    if (in_.single.*axis > 0) return std::min<int64_t>(in_.single.*axis, total);
    const int64_t unit = OrElse(in_.singleUnit.*axis, OrElse(in_.base.*axis, fractal));
    const int64_t share = RoundedUp(std::max<int64_t>(PiecesOf(total, cores), in_.leastSingle.*axis), unit);
    return std::min({share, total, OrElse(in_.mostSingle.*axis, total)});
  }

  void ShareOut() {
    // A tile with a shorter side leaves the cube unit idle.
    constexpr int64_t kFullSide = 128;
    const bool hasTile = in_.base.m > 0 || in_.base.n > 0;
    // The layouts of a batch describe whole matrices.
    const int64_t most = out_.BatchNum > 0 ? 1 : std::min(in_.cores, 1024);
    // What a kernel has put into L1 itself is one core's whole share.
    const auto mostFor = [&](const MatmulWishes::Matrix& matrix) {
      return matrix.position == matmul_tiling::TPosition::TSCM ? 1 : most;
    };
    std::optional<std::tuple<bool, double, int64_t, int64_t>> best;
    for (int64_t down = 1; down <= mostFor(in_.a); ++down) {
      for (int64_t across = 1; across <= mostFor(in_.b) && down * across <= most; ++across) {
        const int64_t m = Share(&Sizes::m, down, kSide);
        const int64_t n = Share(&Sizes::n, across, in_.b.format == matmul_tiling::CubeFormat::NZ ? DepthUnit() : kSide);
        const int64_t k = Share(&Sizes::k, in_.splitsDepth ? most / (down * across) : 1, 4 * DepthUnit());
        const int64_t cores =
            PiecesOf(whole_.m, m) * PiecesOf(whole_.n, n) * (in_.splitsDepth ? PiecesOf(whole_.k, k) : 1);
        // Many kernels have no code for a tail, so equal shares are worth some idle cores.
        const bool hasTail = whole_.m % m != 0 || whole_.n % n != 0;
        const double work = static_cast<double>(RoundedUp(m, OrElse(in_.base.m, kFullSide)) *
                                                RoundedUp(n, OrElse(in_.base.n, kFullSide))) *
                            static_cast<double>(k) * (hasTail ? 1.5 : 1);
        const auto cost = std::tuple(cores > most, work, hasTile ? n : m + n, m);
        if (best && *best <= cost) continue;
        best = cost;
        out_.usedCoreNum = static_cast<int32_t>(std::min(cores, most));
        std::tie(out_.singleCoreM, out_.singleCoreN, out_.singleCoreK) = std::tuple(m, n, k);
      }
    }
  }

  int64_t Side(int32_t Sizes::*axis, int64_t share, int64_t usual, int64_t unit) const {
    const int64_t free = std::max(std::min(usual, OrElse(in_.mostBase.*axis, usual)), int64_t{in_.leastBase.*axis});
    return std::min(OrElse(in_.base.*axis, RoundedUp(free, unit)), RoundedUp(share, unit));
  }

  void ChooseTile() {
    const int64_t bitsA = BitsOfMatrix(in_.a);
    const int64_t bitsB = BitsOfMatrix(in_.b);
    int64_t m = Side(&Sizes::m, out_.singleCoreM, 128, kSide);
    int64_t n = Side(&Sizes::n, out_.singleCoreN, 256, kSide);
    const int64_t thinnest = RoundedUp(OrElse(in_.base.k, OrElse(in_.leastBase.k, 1)), DepthUnit());
    const bool goesToUb =
        in_.c.position >= matmul_tiling::TPosition::VECIN && in_.c.position <= matmul_tiling::TPosition::VECCALC;
    // The kernel needs room of its own beside a tile in the UB, unless it has chosen the tile itself.
    const int64_t ubBits = in_.ubBytes * (in_.base.m > 0 && in_.base.n > 0 ? 8 : 4);
    const auto fits = [&] {
      return m * n * 4 <= in_.l0cBytes && (!goesToUb || m * n * BitsOfMatrix(in_.c) <= ubBits) &&
             m * thinnest * bitsA <= 8 * in_.l0aBytes && n * thinnest * bitsB <= 8 * in_.l0bBytes &&
             (out_.isBias == 0 || n * 4 <= in_.biasTableBytes);
    };
    while (!fits()) {
      const bool mShrinks = in_.base.m <= 0 && m > kSide;
      const bool nShrinks = in_.base.n <= 0 && n > kSide;
      if (!mShrinks && !nShrinks)
        throw Error("a tile of {} x {} x {} does not fit the chip's memories", m, n, thinnest);
      int64_t& side = nShrinks && (n >= m || !mShrinks) ? n : m;
      side = RoundedUp(side / 2, kSide);
    }
    const int64_t deepest = std::min(8 * in_.l0aBytes / (m * bitsA), 8 * in_.l0bBytes / (n * bitsB));
    const int64_t usual = std::max(deepest / 2 / DepthUnit(), int64_t{1}) * DepthUnit();
    const int64_t k = RoundedUp(Side(&Sizes::k, out_.singleCoreK, usual, DepthUnit()), DepthUnit());
    std::tie(out_.baseM, out_.baseN, out_.baseK) = std::tuple(m, n, k);
    out_.dbL0A = 2 * m * k * bitsA <= 8 * in_.l0aBytes ? 2 : 1;
    out_.dbL0B = 2 * n * k * bitsB <= 8 * in_.l0bBytes ? 2 : 1;
    // Where a small matrix has cut down the tile that an operator asked for, the operator may set its own again.
    out_.dbL0C = 2 * OrElse(in_.base.m, m) * OrElse(in_.base.n, n) * 4 <= in_.l0cBytes ? 2 : 1;
  }

  // Both operands get the same number of steps along K, twice over if those are not all. That number is then a power
  // of two, which leaves room for the kernels that raise the steps of one operand afterwards.
  void FillL1() {
    const int64_t stepBytes = (out_.baseM * BitsOfMatrix(in_.a) + out_.baseN * BitsOfMatrix(in_.b)) * out_.baseK / 8;
    const int64_t biasBytes = out_.isBias != 0 ? out_.baseN * 4 : 0;
    const int64_t fitting = (in_.l1Bytes - biasBytes) / stepBytes;
    if (fitting < 1)
      throw Error("the tiles of A and B take {} bytes, but L1 has {}", stepBytes + biasBytes, in_.l1Bytes);
    const int64_t all = PiecesOf(out_.singleCoreK, out_.baseK);
    const int64_t copies = all <= fitting || fitting == 1 ? 1 : 2;
    out_.stepM = out_.stepN = 1;
    out_.stepKa = out_.stepKb = static_cast<int32_t>(all <= fitting ? all : std::bit_floor<uint64_t>(fitting / copies));
    out_.depthA1 = out_.depthB1 = static_cast<int32_t>(out_.stepKa * copies);
    out_.shareL1Size = static_cast<int32_t>(out_.depthA1 * stepBytes + biasBytes);
    out_.shareL0CSize = out_.dbL0C * out_.baseM * out_.baseN * 4;
    out_.batchM = out_.batchN = out_.singleBatchM = out_.singleBatchN = 1;
  }

  const MatmulWishes& in_;
  TCubeTiling out_;
  Sizes whole_;
};

}  // namespace
}  // namespace asctwin

namespace matmul_tiling {

using platform_ascendc::CoreMemType;

MatmulApiTilingBase::MatmulApiTilingBase() : MatmulApiTilingBase(platform_ascendc::PlatformAscendC(nullptr)) {}

MatmulApiTilingBase::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {
  const auto sizeOf = [&](CoreMemType memory) {
    uint64_t bytes = 0;
    platform.GetCoreMemSize(memory, bytes);
    return static_cast<int64_t>(bytes);
  };
  // A test's description of a chip seldom has the bias table, and the 910B's is the smallest.
  wishes_ = {sizeOf(CoreMemType::L1),   sizeOf(CoreMemType::L0_A), sizeOf(CoreMemType::L0_B),
             sizeOf(CoreMemType::L0_C), sizeOf(CoreMemType::UB),   std::max<int64_t>(sizeOf(CoreMemType::BT), 1024)};
}

MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo& platform) : MatmulApiTilingBase() {
  std::tie(wishes_.l1Bytes, wishes_.l0aBytes, wishes_.l0bBytes, wishes_.l0cBytes, wishes_.ubBytes) =
      std::tuple(platform.l1Size, platform.l0ASize, platform.l0BSize, platform.l0CSize, platform.ubSize);
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
  auto& t = wishes_.given;
  std::tie(t.M, t.N, t.Ka, t.Kb) = std::tuple(m, n, ka, kb);
  return 0;
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  auto& t = wishes_.given;
  std::tie(t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD) = std::tuple(b, s, n, g, d);
  return 0;
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  auto& t = wishes_.given;
  std::tie(t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD) = std::tuple(b, s, n, g, d);
  return 0;
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  auto& t = wishes_.given;
  std::tie(t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2) =
      std::tuple(b, s, n, g, d);
  return 0;
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t ofA, int32_t ofB, int32_t m, int32_t n, int32_t k) {
  SetALayout(ofA, m, 1, 1, k);
  SetBLayout(ofB, n, 1, 1, k);
  SetCLayout(std::max(ofA, ofB), m, 1, 1, n);
  return SetBatchNum(std::max(ofA, ofB));
}

int32_t MatmulApiTilingBase::SetFixSplit(int32_t m, int32_t n, int32_t k) {
  const auto isValid = [](int32_t side, int32_t unit) { return side == -1 || (side > 0 && side % unit == 0); };
  if (!isValid(m, 16) || !isValid(n, 16) || !isValid(k, 8)) return -1;
  std::tie(found_.baseM, found_.baseN, found_.baseK) = std::tuple(m, n, k);
  return Set(wishes_.base, {m, n, k});
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1, int32_t l0c, int32_t ub, int32_t biasTable) {
  if (std::min({l1, l0c, ub, biasTable}) < -1) return -1;
  if (l1 != -1) wishes_.l1Bytes = l1;
  if (l0c != -1) wishes_.l0cBytes = l0c;
  if (ub != -1) wishes_.ubBytes = ub;
  if (biasTable != -1) wishes_.biasTableBytes = biasTable;
  return 0;
}

int64_t MatmulApiTilingBase::GetTiling(AscendC::tiling::TCubeTiling& tiling) {
  try {
    tiling = found_ = asctwin::MatmulTiler(wishes_).Run();
    return 0;
  } catch (const asctwin::Error& error) {
    OP_LOGE("Matmul", "GetTiling: %s", error.what());
    return -1;
  }
}

int64_t MatmulApiTilingBase::GetTiling(optiling::TCubeTiling& tiling) {
  const int64_t status = GetTiling(found_);
  if (status == 0) tiling.Assign(found_);
  return status;
}

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
  std::tie(m, n, k) = std::tuple(found_.singleCoreM, found_.singleCoreN, found_.singleCoreK);
  return 0;
}

int32_t MultiCoreMatmulTiling::GetCoreNum(int32_t& cores, int32_t& down, int32_t& across) const {
  if (found_.usedCoreNum == 0) return -1;
  cores = found_.usedCoreNum;
  down = static_cast<int32_t>(asctwin::PiecesOf(asctwin::OrElse(wishes_.shape.m, found_.M), found_.singleCoreM));
  across = static_cast<int32_t>(asctwin::PiecesOf(asctwin::OrElse(wishes_.shape.n, found_.N), found_.singleCoreN));
  return 0;
}

}  // namespace matmul_tiling
