// Register operations that must fail the launch, and their neighbours that must not.
#include "addressing.h"

namespace kernel_test::refusals {
namespace {

using Floats = RegTensor<float>;

float* UbStart() { return reinterpret_cast<float*>(In<float>(kDst).GetPhyAddr()); }

TEST(Refusals, AlignedAccessesMustBeAligned) {
  Floats value;
  MaskReg all = Reg::CreateMask<float>();
  MaskReg one = Reg::CreateMask<float, Reg::MaskPattern::VL1>();
  ExpectFault(FaultKind::Misaligned, "LoadAlign", [&] { Reg::LoadAlign(value, UbStart() + 4); });
  ExpectFault(FaultKind::Misaligned, "LoadAlign", [&] { Reg::LoadAlign(all, UbStart() + 4); });
  ExpectFault(FaultKind::Misaligned, "StoreAlign", [&] { Reg::StoreAlign(UbStart() + 4, value, all); });
  ExpectFault(FaultKind::Misaligned, "StoreAlign", [&] { Reg::StoreAlign(UbStart() + 4, value, one); });
}

TEST(Refusals, OnlyActiveBlocksAndLanesMustBeInTheUb) {
  constexpr uint32_t kFar = 1 << 20;
  Floats value;
  RegTensor<uint32_t> indices;
  const std::function<void(MaskReg)> accesses[] = {
      [&](MaskReg mask) { Reg::LoadAlign<float, kBlocks>(value, UbStart(), kFar, mask); },
      [&](MaskReg mask) { Reg::StoreAlign<float, kBlocks>(UbStart(), value, kFar, mask); },
      [&](MaskReg mask) { Reg::Gather(value, UbStart(), indices, mask); },
      [&](MaskReg mask) { Reg::Scatter(UbStart(), value, indices, mask); }};
  std::memcpy(&indices.reg[0].bytes[kVectorBytes - sizeof kFar], &kFar, sizeof kFar);
  for (const auto& access : accesses) {
    ExpectRuns([&] { access(Reg::CreateMask<float, Reg::MaskPattern::VL8>()); });
    ExpectFault(FaultKind::OutOfBounds, "UB", [&] { access(Reg::CreateMask<float>()); });
  }
}

TEST(Refusals, CastNamesAPairThatDoesNotExist) {
  RegTensor<int8_t> narrow;
  ExpectFault(FaultKind::BadArgument, "does not exist", [&] { Reg::Cast(narrow, Floats(), Reg::CreateMask<float>()); });
}

}  // namespace
}  // namespace kernel_test::refusals
