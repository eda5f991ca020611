// Issues random instructions with hostile parameters. Each must run or be reported, and none may crash or hang.
// ASCTWIN_FUZZ_INSTRUCTIONS says how many there are in all, and --gtest_random_seed chooses others.
#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <optional>

#include "asctwin/abi/modes.h"
#include "asctwin/abi/special_instructions.h"
#include "check/launch_checker.h"
#include "device/launch/launch.h"
#include "hostile_values.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

using enum ElementType;
using Kind = Operand::Kind;

// Every report starts with the name of its API, and the report of a crash does not.
constexpr const char* kApi = "Hostile";

ElementType AnyFloat(HostileValues& any) { return any.OneOf({Float16, Float32}); }
ElementType AnyMoved(HostileValues& any) { return any.OneOf({Int8, Float16, Int16, Float32, UInt32, Int64}); }
Operand BitsIn(HostileValues& any) { return {any.InUb(), Kind::Tensor, Bit, 1, static_cast<uint16_t>(any.Below(2))}; }

void ChangeMode(HostileValues& any) {
  const auto loop = [&] {
    return CopyInstruction::Loop{any.Number<uint32_t>(3), any.Number<int64_t>(512), any.Number<int64_t>(512)};
  };
  switch (any.Below(5)) {
    case 0: return SetMaskMode(any.OneIn(2));
    case 1: return SetMaskBits(any.Number<uint64_t>(512), any.Word());
    case 2: return SetAtomicCopies(any.OneOf({Op::Add, Op::Max}), any.OneOf({Undefined, Int8, Float16, Float32}));
    case 3: return SetLoopMode(any.OneIn(2), {loop(), loop()});
    default: return SetControlBits(SpecialRegisters::kKeepInfinityBit, SpecialRegisters::kKeepInfinityBit, any.Word());
  }
}

void Elementwise(HostileValues& any) {
  const Op op = any.OneOf({Op::Copy, Op::Abs, Op::Not, Op::Exp, Op::Add, Op::Div, Op::Max, Op::And, Op::ShiftLeft,
                           Op::ShiftRight, Op::AddRelu, Op::MulAddDst, Op::MulAddRelu, Op::Iota});
  const ElementType type = AnyMoved(any);
  VectorInstruction instruction{kApi, op, 0, any.AnyLanes(), any.Tensor(type), {}, any.Number<uint64_t>(40)};
  const int sources = op == Op::Iota ? 0 : op < Op::Add ? 1 : 2;
  const bool widens = op == Op::MulAddDst && type == Float32 && any.OneIn(2);
  for (int i = 0; i < sources; ++i) instruction.src[i] = any.OneIn(4) ? instruction.dst : any.Tensor(type);
  for (int i = 0; i < sources && widens; ++i) instruction.src[i].type = Float16;
  if (sources != 0 && any.OneIn(3)) instruction.src[sources - 1].kind = any.OneOf({Kind::Scalar, Kind::FirstElement});
  Issue(instruction);
}

void Convert(HostileValues& any) {
  const auto type = [&] {
    return any.OneOf({Int4, Int8, Int16, Int32, Int64, Float16, Float16, BFloat16, Float32, Float32});
  };
  Issue(VectorInstruction{
      kApi, Op::Cast, any.Number<uint8_t>(5), any.AnyLanes(), any.Tensor(type()), {any.Tensor(type())}, 0});
}

void CompareOrSelect(HostileValues& any) {
  const ElementType type = any.arch.hasFullCompare ? AnyMoved(any) : AnyFloat(any);
  const Operand bits = BitsOf(type) > 8 && any.OneIn(5) ? Operand{{}, Kind::CompareRegister, Bit} : BitsIn(any);
  if (any.OneIn(2))
    return Issue(
        {kApi, Op::Compare, any.Number<uint8_t>(5), any.AnyLanes(), bits, {any.Tensor(type), any.Tensor(type)}, 0});
  Issue({kApi, Op::Select, 0, any.AnyLanes(), any.Tensor(type), {any.Tensor(type), any.Tensor(type), bits}, 0});
}

void Reduce(HostileValues& any) {
  using Result = ReduceInstruction::Result;
  const Op op = any.OneOf({Op::Add, Op::Max, Op::Min});
  const auto scope = static_cast<ReduceInstruction::Scope>(any.Below(4));
  const bool hasIndex = op != Op::Add && scope >= ReduceInstruction::Scope::Repeat;
  const ElementType type = any.OneOf({Float16, Float32, Int16, UInt32});
  Issue(ReduceInstruction{kApi, op, scope, hasIndex ? static_cast<Result>(any.Below(4)) : Result::Value, any.AnyLanes(),
                          any.Tensor(type), any.Tensor(type), any.Tensor(type)});
}

void Index(HostileValues& any) {
  const auto kind = static_cast<IndexedInstruction::Kind>(any.Below(4));
  const ElementType type = AnyMoved(any);
  IndexedInstruction move{kApi, kind, any.AnyLanes(), any.Tensor(type), any.Tensor(type), any.Tensor(UInt32), 0};
  if (kind < IndexedInstruction::Kind::GatherBlocks) move.baseOffset = any.OneIn(4) ? any.Number<uint32_t>(64) : 0;
  Issue(move);
}

void Transpose(HostileValues& any) {
  const ElementType type = any.OneOf({Int8, Float16, Float32});
  if (any.OneIn(2)) {
    return Issue(TransposeInstruction{kApi,
                                      type,
                                      any.InUb(),
                                      any.InUb(),
                                      any.Number<uint16_t>(2),
                                      any.Number<uint16_t>(32),
                                      any.Number<uint16_t>(32),
                                      {any.InUb(), any.Number<uint16_t>(1024)}});
  }
  TileInstruction tiles{kApi, type, any.Number<uint8_t>(4), {}, {}};
  for (TileInstruction::Side* side : {&tiles.dst, &tiles.src}) {
    *side = {{}, {}, any.Number<uint16_t>(16), any.OneIn(2)};
    std::fill_n(side->rows, TileInstruction::kRows, any.InUb());
    for (int i = 0; i < 4; ++i) side->rows[any.Below(TileInstruction::kRows)] = any.InUb();
  }
  Issue(tiles);
}

void SortOrMerge(HostileValues& any) {
  if (any.OneIn(2))
    return Issue(SortInstruction{kApi, AnyFloat(any), any.InUb(), any.InUb(), any.InUb(), any.Number<int32_t>(4),
                                 any.OneIn(2), any.InUb()});
  MergeInstruction merge{
      kApi,        AnyFloat(any), any.InUb(), {}, {}, any.OneOf<uint16_t>({3, 7, 15, 15, 6}), any.Number<uint16_t>(2),
      any.OneIn(3)};
  const bool isRegular = any.OneIn(2);
  for (int list = 0; list < MergeInstruction::kLists; ++list) {
    merge.lengths[list] = isRegular && list != 0 ? merge.lengths[0] : any.Number<uint16_t>(64);
    merge.lists[list] = isRegular && list != 0 ? merge.lists[list - 1] : any.InUb();
    if (isRegular && list != 0) merge.lists[list].address += merge.lengths[0] * size_t{kRecordBytes};
  }
  Issue(merge);
}

void OtherSpecial(HostileValues& any) {
  switch (any.Below(3)) {
    case 0:
      Issue(CompactInstruction{kApi, any.InUb(), any.Tensor(any.OneOf({Int8, Float16, Float32})),
                               any.OneIn(2) ? any.Tensor(UInt32) : Operand{}, static_cast<uint32_t>(any.Word()),
                               any.Number<uint16_t>(4), any.Number<uint32_t>(128)});
      return;
    case 1:
      CoreRegisters().quantizerIsSet = !any.OneIn(10);
      CoreRegisters().quantizer = any.Word();
      CoreRegisters().quantizerTable = any.InUb();
      return Issue(
          ScaledCastInstruction{kApi, any.AnyLanes(), any.Tensor(Int8), any.Tensor(Int16), any.OneIn(2), any.OneIn(2)});
    default:
      return Issue(InterpolateInstruction{kApi, any.AnyLanes(), any.Tensor(Float16), any.InUb(), any.InUb(), any.InUb(),
                                          any.Number<uint8_t>(3), any.OneIn(2), any.InUb()});
  }
}

void Copy(HostileValues& any) {
  const int route = any.Below(5);
  CopyInstruction copy{kApi,
                       AnyMoved(any),
                       route < 2 ? any.InGm() : any.InUb(),
                       route < 3 ? any.InUb() : any.InGm(),
                       any.Number<uint32_t>(512),
                       static_cast<int>(any.Below(4))};
  for (int i = 0; i < copy.loopCount; ++i)
    copy.loops[i] = {any.Number<uint32_t>(6), any.Number<int64_t>(1024), any.Number<int64_t>(1024)};
  copy.takesLoopMode = route != 2;
  if (route >= 3 && any.OneIn(2)) {
    copy.padding = {any.Number<uint8_t>(32), any.Number<uint8_t>(32),
                    static_cast<CopyInstruction::Padding::Source>(any.Below(3)), copy.loopCount != 0 && any.OneIn(2),
                    any.Word()};
  }
  if (route != 4) return Issue(copy);
  PaddedAxis axes[3];
  for (PaddedAxis& axis : axes) {
    axis = {{any.Number<uint32_t>(6), any.Number<uint32_t>(256), any.Number<int64_t>(256)},
            any.OneIn(2) ? 0U : any.Number<uint8_t>(2),
            any.OneIn(2) ? 0U : any.Number<uint8_t>(2)};
  }
  IssueWithPaddedAxes({kApi, copy.type, copy.dst, copy.src, BitsOf(copy.type) / 8}, axes, 1 + any.Below(3),
                      any.OneIn(2));
}

Place InCube(HostileValues& any, OnChip memory) {
  return any.In(any.OneIn(50) ? OnChip::L1 : memory, 2 * kFractalBytes);
}

void LoadMatrix(HostileValues& any) {
  const ElementType type = any.OneOf({Int4, UInt8, UInt16, UInt32});
  const uint32_t rows = any.Number<uint16_t>(48);
  const uint32_t columns = any.Number<uint16_t>(48);
  const bool isFromGm = any.OneIn(3);
  const MatrixView dst =
      any.Matrix(InCube(any, isFromGm ? OnChip::L1 : any.OneOf({OnChip::L0A, OnChip::L0B})), type, rows, columns);
  const Place src = isFromGm ? any.InGm() : InCube(any, OnChip::L1);
  if (isFromGm || any.OneIn(2)) return Issue(MatrixCopy{kApi, dst, any.Matrix(src, type, rows, columns)});
  const auto window = [&] {
    return ImageToColumns::Window{any.Number<uint8_t>(3), any.Number<uint8_t>(2), any.Number<uint8_t>(2)};
  };
  const FeatureMap map{
      any.Number<uint16_t>(16), any.Number<uint16_t>(16), {any.Number<uint8_t>(2), 1, any.Number<uint8_t>(2), 1}};
  Issue(ImageToColumns{kApi,
                       dst,
                       src,
                       map,
                       any.Number<uint16_t>(40),
                       window(),
                       window(),
                       {rows},
                       {columns},
                       any.Number<uint16_t>(16),
                       any.Number<uint16_t>(16)});
}

void MultiplyOrStore(HostileValues& any) {
  const ElementType type = any.OneOf({Int4, Int8, Float16, BFloat16, Float32});
  const ElementType sum = BitsOf(type) <= 8 ? Int32 : Float32;
  const uint32_t m = any.Number<uint16_t>(40) % 4096;
  const uint32_t n = FractalsFor(any.Number<uint16_t>(40) % 4096) * kFractalRows;
  const uint32_t k = any.Number<uint16_t>(40) % 4096;
  const auto unitFlag = static_cast<UnitFlag>(any.Below(4));
  const bool multiplies = any.OneIn(2);
  const MatrixView c = Nz(InCube(any, OnChip::L0C), sum, m, n,
                          multiplies ? FractalsFor(m) * kFractalRows : any.Number<uint16_t>(48), kFractalRows);
  if (multiplies) {
    return Issue(MatrixProduct{
        kApi, c, any.Matrix(InCube(any, OnChip::L0A), type, m, k), any.Matrix(InCube(any, OnChip::L0B), type, k, n),
        static_cast<MatrixProduct::Start>(any.Below(3)), RowMajor(any.In(OnChip::Bias, 64), sum, 1, n, 0), unitFlag});
  }
  const Requantization conversion{static_cast<Requantization::Kind>(any.Below(3)), any.Word(), any.In(OnChip::Fix, 128),
                                  any.OneIn(2)};
  const Place dst = any.OneOf({any.InGm(), any.InGm(), InCube(any, OnChip::L1), any.InUb()});
  Issue(MatrixStore{kApi, any.Matrix(dst, any.OneOf({sum, Float16, Int8}), m, n), c, conversion, unitFlag,
                    static_cast<uint8_t>(any.Below(3))});
}

// A few instructions on one core, which end at the first that fails the launch.
struct Program {
  static constexpr int kLength = 8;

  void Run() {
    if (coreRole.isAic != isForCube) return;
    HostileValues any(seed, *architecture, global);
    // These serve as offsets and as numbers. The checker takes them as undefined, unless a copy has brought them.
    auto* words = reinterpret_cast<uint32_t*>(LocalMemoryStart());
    for (int i = 0; i < 4096 && !isForCube; ++i)
      words[i] = i % 256 == 0 && any.OneIn(16) ? any.Word() : kBlockBytes * (i * seed % 509);
    for (int i = 0; i < kLength; ++i) {
      if (any.OneIn(6)) ChangeMode(any);
      ++issued;
      (isForCube ? any.OneOf({LoadMatrix, MultiplyOrStore})
                 : any.OneOf({Elementwise, Elementwise, Convert, CompareOrSelect, Reduce, Index, Transpose, SortOrMerge,
                              OtherSpecial, Copy, Copy}))(any);
      ++completed;
    }
  }

  const Architecture* architecture;
  Place global;
  uint64_t seed = 0;
  bool isForCube = false;
  uint64_t issued = 0;
  uint64_t completed = 0;
};

LaunchResult Launch(const Chip& chip, Program& program, bool isChecked) {
  const KernelEntry entry = [](void* erased) { static_cast<Program*>(erased)->Run(); };
  LaunchRequest request{&CurrentDevice(), &chip, 1, {entry, entry, {program.isForCube, 1}}, &program};
  if (!isChecked) return RunKernel(request);
  UndefinedMemory undefined;
  LaunchChecker checker(Regions(request.device->memory), undefined, true, nullptr);
  request.observers = {&checker};
  request.policy.continuesAfterMisalignment = true;
  LaunchResult result = RunKernel(request);
  checker.Finish(!result.fault);
  return result;
}

class HostileInstructions : public testing::TestWithParam<std::tuple<const char*, bool>> {};

TEST_P(HostileInstructions, RunOrAreReported) {
  constexpr uint64_t kVariants = 4;
  constexpr uint64_t kGlobalBytes = 1 << 20;
  const auto [chipName, isChecked] = GetParam();
  const char* const stated = std::getenv("ASCTWIN_FUZZ_INSTRUCTIONS");
  const uint64_t count = (stated != nullptr ? std::stoull(stated) : 100'000) / kVariants;
  const Chip& chip = FindChip(chipName);
  std::byte* const memory = CurrentDevice().memory.Allocate(kGlobalBytes, 1 << 30);
  Program program{chip.architecture, {.address = memory, .origin = memory, .space = Space::Global}};

  std::seed_seq variant{GTEST_FLAG_GET(random_seed), chip.architecture->number, int{isChecked}};
  for (std::mt19937_64 seeds(variant); program.issued < count;) {
    program.seed = seeds();
    program.isForCube = seeds() % 5 == 0;
    const LaunchResult result = Launch(chip, program, isChecked);
    if (!result.fault) continue;
    ASSERT_TRUE(!result.hung && result.fault->message.starts_with(kApi))
        << result.fault->message << ", at instruction " << program.issued << " at " << Describe(result.fault->site);
  }
  // A generator whose instructions nearly all fail would test little but the first check.
  EXPECT_GT(program.completed, program.issued / 2);
  CurrentDevice().memory.Free(memory);
}

INSTANTIATE_TEST_SUITE_P(, HostileInstructions,
                         testing::Combine(testing::Values("Ascend910B", "Ascend950"), testing::Bool()),
                         [](const auto& variant) {
                           return std::string(std::get<0>(variant.param)) +
                                  (std::get<1>(variant.param) ? "Checked" : "Plain");
                         });

}  // namespace
}  // namespace asctwin
