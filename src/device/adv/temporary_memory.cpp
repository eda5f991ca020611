#include "device/adv/temporary_memory.h"

#include <algorithm>

#include "device/adv/contracts.h"
#include "device/core/operands.h"

namespace asctwin {
namespace {

// It changes no memory, and only tells observers that the chip would.
struct ScratchUse : Step {
  ScratchUse(Core&, const char* name, const Span& bytes, Pipe on) : api(name), spoilt(bytes), pipe(on) {}

  bool Plan() const { return spoilt.count != 0; }
  Work Describe() const {
    return {.api = api,
            .operation = Operation::Scratch,
            .dstType = ElementType::UInt8,
            .srcType = ElementType::Undefined,
            .elements = spoilt.count * spoilt.elementBits / 8,
            .pipe = pipe,
            .origin = Origin::Model};
  }
  void AddFlows(Footprint& footprint) const { footprint.flows.push_back({Flow::Kind::Garbage, spoilt}); }
  void Run() const {}

  const char* api;
  Span spoilt;
  Pipe pipe;
};

Place UbBetween(const Core& core, uint32_t begin, uint32_t end) {
  return {core.localMemory + begin, core.localMemory + begin, end - begin};
}

Place FreeUb(const Core& core) {
  const uint32_t end = core.Arch().ubBytes - core.buffers.VariableBytes();
  return UbBetween(core, std::min(core.buffers.ClaimedBytes(), end), end);
}

uint64_t BytesLeftInBuffer(const Place& place) {
  if (place.origin == nullptr || place.memory != OnChip::UB) return 0;
  return std::max<int64_t>(place.origin + place.bufferBytes - place.address, 0);
}

class TemporaryUse {
 public:
  TemporaryUse(Core& core, const char* api, const Temporary& temporary)
      : core_(core),
        api_(api),
        sizes_(temporary.sizes),
        isGiven_(temporary.source == Temporary::Source::Buffer),
        place_(isGiven_ ? temporary.place : FreeUb(core)),
        bytes_(std::min<uint64_t>(isGiven_ ? temporary.bytes : UINT32_MAX, BytesLeftInBuffer(place_))) {}

  void Take(std::span<const Span> operands) const {
    if (!isGiven_ && core_.buffers.CurrentPipe() == nullptr) return NoticeNoPipe();
    if (bytes_ < sizes_.least) NoticeShortage();
    if (bytes_ == 0) return;
    // Nothing here uses the buffer, so only a launch that goes on afterwards may mind where it starts.
    if (core_.request->policy.continuesAfterMisalignment)
      core_.RequireAligned(place_, kBlockBytes, api_, "sharedTmpBuffer");
    if (!isGiven_) core_.buffers.ForgetFill();
    // Spoiling an operand too would only report the overlap again, wherever its data is used.
    const uint64_t used = std::min(bytes_, sizes_.most);
    const uint64_t apart = BytesBefore(operands, used);
    if (apart < used) NoticeOverlap(used, apart);
    SpoilScratch(core_, api_, BytesAt(place_, 0, apart));
  }

 private:
  uint64_t BytesBefore(std::span<const Span> operands, uint64_t bytes) const {
    for (const Span& operand : operands) {
      const Span scratch = BytesAt(place_, 0, bytes);
      if (Overlap(scratch, WithinItsBuffer(operand)))
        bytes = (std::max(operand.firstBit, scratch.firstBit) - scratch.firstBit) / 8;
    }
    return bytes;
  }

  // `usable` is how much of the memory the call has to itself.
  void Notice(FaultKind kind, uint64_t usable, const char* subject, std::string message, const char* remedy) const {
    const Severity severity = usable < sizes_.certain ? Severity::Error : Severity::Warning;
    core_.Notice({kind, core_.site, std::move(message), {}, remedy, severity, Fault::kHost, subject});
  }

  void NoticeNoPipe() const {
    Notice(FaultKind::BadArgument, 0, "no pipe",
           fmt::format("{} has no sharedTmpBuffer, so it asks the TPipe for free UB, but there is no TPipe", api_),
           "pass a sharedTmpBuffer, or make a TPipe first");
  }

  void NoticeShortage() const {
    if (isGiven_) {
      return Notice(
          FaultKind::BadArgument, bytes_, "temporary size",
          fmt::format("{}: sharedTmpBuffer must have at least {} bytes, but has {}", api_, sizes_.least, bytes_),
          "give it a size between the minimum and the maximum of the API's Get...TmpSize function");
    }
    Notice(FaultKind::LocalMemoryFull, bytes_, "temporary size",
           fmt::format("{} has no sharedTmpBuffer, so it needs {} bytes of free UB, but the TPipe has left {}", api_,
                       sizes_.least, bytes_),
           "leave the minimum of the API's Get...TmpSize function out of the tiling, or pass a sharedTmpBuffer");
  }

  void NoticeOverlap(uint64_t used, uint64_t apart) const {
    const auto start = static_cast<uint64_t>(place_.address - core_.localMemory);
    Notice(FaultKind::BadArgument, apart, "temporary overlap",
           fmt::format("{}: {} must be apart from the operands, but the call may use UB offsets [{}, {}) of it, and "
                       "an operand lies at offset {}",
                       api_, isGiven_ ? "sharedTmpBuffer" : "the free UB", start, start + used, start + apart),
           isGiven_ ? "give it a buffer of its own, or shorten it with SetSize"
                    : "keep operands in buffers of the TPipe, or pass a sharedTmpBuffer");
  }

  Core& core_;
  const char* const api_;
  const TemporarySizes& sizes_;
  const bool isGiven_;
  const Place place_;
  const uint64_t bytes_;
};

// Select passes its scalar, or the address of its bits, through memory, and AddDeqRelu keeps its sums there.
bool NeedsReservedUb(const VectorInstruction& instruction) {
  if (instruction.op == Op::AddRelu) return std::string_view(instruction.api) == "AddDeqRelu";
  const Operand& bits = instruction.src[2];
  return instruction.op == Op::Select && bits.kind == Operand::Kind::Tensor && bits.repeatStride != 0 &&
         instruction.src[1].kind != Operand::Kind::CompareRegister;
}

}  // namespace

void SpoilScratch(Core& core, const char* api, const Span& scratch, Pipe pipe) {
  Execute<ScratchUse>(core, api, scratch, pipe);
}

void UseTemporary(Core& core, const char* api, const Temporary& temporary, std::span<const Span> operands) {
  if (temporary.sizes.isUsed && temporary.sizes.most != 0) TemporaryUse(core, api, temporary).Take(operands);
}

void UseReservedUb(Core& core, const char* api) {
  const Architecture& chip = core.Arch();
  const uint32_t begin = chip.ubBytes - chip.selectUbBytes;
  const uint32_t end = std::min(core.buffers.PeakBytes() - core.buffers.VariableBytes(), chip.ubBytes);
  // Most kernels have no buffer there, and so nothing to lose.
  if (end <= begin) return;
  const Place reserved = UbBetween(core, begin, end);
  core.Drain(Pipe::V);
  SpoilScratch(core, api, BytesAt(reserved, 0, reserved.bufferBytes));
  core.Drain(Pipe::V);
}

void UseReservedUb(Core& core, const VectorInstruction& instruction) {
  if (NeedsReservedUb(instruction)) UseReservedUb(core, instruction.api);
}

void CheckFillPrecedesBuffers() {
  const Core& core = EnterWithStripsWaiting();
  if (!core.Wants(kBrokenRules) || core.buffers.ClaimedBytes() == 0) return;
  core.Notice({.kind = FaultKind::BadArgument,
               .site = core.site,
               .message = fmt::format("Fill of global memory must come before InitBuffer, but the TPipe has handed out "
                                      "{} bytes of UB",
                                      core.buffers.ClaimedBytes()),
               .remedy = "it borrows the free UB, so call it first",
               .severity = Severity::Warning});
}

}  // namespace asctwin
