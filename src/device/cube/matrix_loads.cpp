// Brings matrices to the cube unit, and changes their layout on the way.
#include <cstring>

#include "device/copy/routes.h"
#include "device/cube/matrix_views.h"

namespace asctwin {
namespace {

Work WorkOfLoad(const char* api, Pipe pipe, const MatrixView& dst, ElementType srcType, const Place& src) {
  return {.api = api,
          .operation = Operation::Copy,
          .dstType = dst.type,
          .srcType = srcType,
          .elements = ElementsOf(dst),
          .pipe = pipe,
          .route = {MemoryOf(src), MemoryOf(dst.place)}};
}

class MatrixLoad : public Step {
 public:
  MatrixLoad(Core& core, const MatrixCopy& instruction, Pipe pipe) : core_(core), in_(instruction), pipe_(pipe) {}

  bool Plan() const {
    if (ElementsOf(in_.src) == 0) return false;
    RequireView(core_, in_.api, "the destination", in_.dst, Use::Write);
    RequireView(core_, in_.api, "the source", in_.src, Use::Read);
    return true;
  }

  Work Describe() const {
    Work work = WorkOfLoad(in_.api, pipe_, in_.dst, in_.src.type, in_.src.place);
    work.transfer =
        in_.dst.place.space == Space::Global ? TransferOf(in_.dst, Use::Write) : TransferOf(in_.src, Use::Read);
    return work;
  }

  void AddFlows(Footprint& footprint) const {
    AddViewFlows(footprint.flows, in_.src, Use::Read);
    AddViewFlows(footprint.flows, in_.dst, Use::Write);
    footprint.trace = [this](std::vector<Flow>& moves) { TraceElements(moves, in_.dst, in_.src); };
  }

  void Run() const {
    const auto& [api, dst, src] = in_;
    const size_t bytes = ElementsOf(dst) * DenseBytesOf(dst.type);
    std::byte* dense = MatrixStaging<MatrixCopy>(bytes);
    if (dst.columns.count != src.columns.count) std::memset(dense, 0, bytes);
    dst.type == src.type ? Gather(dense, dst.columns.count, src) : GatherFloats(reinterpret_cast<float*>(dense), src);
    Scatter(dst, dense, dst.columns.count);
  }

 private:
  Core& core_;
  const MatrixCopy& in_;
  const Pipe pipe_;
};

class Unfolding : public Step {
 public:
  Unfolding(Core& core, const ImageToColumns& instruction, Pipe pipe)
      : core_(core),
        in_(instruction),
        pipe_(pipe),
        bits_(BitsOf(in_.dst.type)),
        blockChannels_(ElementsInBlock(in_.dst.type)),
        boundary_(uint64_t{8} * core.cube.registers.boundary / bits_),
        imageStart_(uint64_t{8} * OffsetOf(in_.image) / bits_) {
    const uint32_t padded = in_.map.width + in_.map.padding[0] + in_.map.padding[1];
    const uint32_t reach = (in_.across.size - 1) * in_.across.dilation + 1;
    if (reach > padded || in_.across.stride == 0) {
      core.Fail(FaultKind::BadArgument, "{}: a filter that reaches over {} with stride {} does not fit a width of {}",
                in_.api, reach, in_.across.stride, padded);
    }
    positionsAcross_ = (padded - reach) / in_.across.stride + 1;
  }

  // Only a walk over the pixels shows how far the image is read, so this gathers them too.
  bool Plan() {
    RequireView(core_, in_.api, "the destination", in_.dst, Use::Write);
    core_.RequireAligned(in_.image, kBlockBytes, in_.api, "the source");
    const size_t size = DenseBytesOf(in_.dst.type);
    const size_t pitch = in_.dst.columns.count;
    dense_ = MatrixStaging<Unfolding>(ElementsOf(in_.dst) * size);
    ForEachPixel([&](uint32_t row, uint32_t column, const std::optional<MatrixView>& channels, uint32_t count) {
      std::byte* to = dense_ + (row * pitch + column) * size;
      for (uint32_t i = 0; !channels && i < count; ++i)
        std::memcpy(to + i * size, &core_.cube.registers.padValue, size);
      if (!channels) return;
      const int64_t first = channels->columns.groupStep * bits_;
      core_.RequireReachable(in_.image, first / 8, (first + int64_t{count} * bits_ + 7) / 8, in_.api, false);
      Gather(to, pitch, *channels);
    });
    return true;
  }

  Work Describe() const { return WorkOfLoad(in_.api, pipe_, in_.dst, in_.dst.type, in_.image); }

  void AddFlows(Footprint& footprint) const {
    ForEachPixel([&](uint32_t, uint32_t, const std::optional<MatrixView>& channels, uint32_t) {
      if (channels) AddViewFlows(footprint.flows, Flow::Kind::Shuffle, in_.image, *channels, Use::Read);
    });
    AddViewFlows(footprint.flows, in_.dst, Use::Write);
    footprint.trace = [this](std::vector<Flow>& moves) {
      ForEachPixel([&](uint32_t row, uint32_t column, const std::optional<MatrixView>& channels, uint32_t count) {
        for (uint32_t i = 0; channels && i < count; ++i) {
          Span source = ElementAt(*channels, 0, i);
          source.place = &in_.image;
          moves.push_back({Flow::Kind::Lanes, ElementAt(in_.dst, row, column + i), {source}});
        }
      });
    };
  }

  void Run() const { Scatter(in_.dst, dense_, in_.dst.columns.count); }

 private:
  // Calls visit(row, column, source, count) for neighbouring channels of one pixel. Padding has no source.
  template <class Visit>
  void ForEachPixel(Visit visit) const {
    const uint32_t taps = in_.down.size * in_.across.size;
    const uint64_t pixels = uint64_t{in_.map.height} * in_.map.width;
    for (uint32_t column = 0, count = 0; column < in_.columns.count; column += count) {
      const uint64_t unfolded = in_.firstColumn + in_.columns.OffsetOf(column);
      const uint64_t block = unfolded / (uint64_t{taps} * blockChannels_);
      // The last block of channels may be narrower.
      const bool isLast = block == in_.channels / blockChannels_ && in_.channels % blockChannels_ != 0;
      const uint32_t width = isLast ? in_.channels % blockChannels_ : blockChannels_;
      const uint64_t within = unfolded - block * taps * blockChannels_;
      const uint64_t tap = within / width;
      count = std::min<uint64_t>(
          {width - within % width, in_.columns.count - column, in_.columns.group - column % in_.columns.group});
      for (uint32_t row = 0; row < in_.rows.count; ++row) {
        const uint64_t position = in_.firstRow + in_.rows.OffsetOf(row);
        const uint64_t y = position / positionsAcross_ * in_.down.stride + tap / in_.across.size * in_.down.dilation -
                           in_.map.padding[2];
        const uint64_t x = position % positionsAcross_ * in_.across.stride +
                           tap % in_.across.size * in_.across.dilation - in_.map.padding[0];
        if (y >= in_.map.height || x >= in_.map.width || tap >= taps || block * blockChannels_ >= in_.channels) {
          visit(row, column, std::nullopt, count);
          continue;
        }
        visit(row, column,
              ChannelsAt(block * pixels * blockChannels_ + (y * in_.map.width + x) * width + within % width, count),
              count);
      }
    }
  }

  // One row, which starts a group and so may start anywhere.
  MatrixView ChannelsAt(uint64_t element, uint32_t count) const {
    const auto offset =
        static_cast<int64_t>(boundary_ != 0 ? (imageStart_ + element) % boundary_ - imageStart_ : element);
    return {in_.image, in_.dst.type, {1}, {count, 1, blockChannels_, offset, blockChannels_}};
  }

  Core& core_;
  const ImageToColumns& in_;
  const Pipe pipe_;
  const uint32_t bits_;
  const uint32_t blockChannels_;
  const uint64_t boundary_;  // These two count elements from the start of L1.
  const uint64_t imageStart_;
  uint32_t positionsAcross_;
  std::byte* dense_ = nullptr;
};

}  // namespace

void Issue(const MatrixCopy& instruction) {
  Core& core = Enter();
  if (const auto pipe = RouteOf(core, instruction.api, instruction.dst.place, &instruction.src.place))
    Execute<MatrixLoad>(core, instruction, *pipe);
}

void Issue(const ImageToColumns& instruction) {
  Core& core = Enter();
  const auto pipe = RouteOf(core, instruction.api, instruction.dst.place, &instruction.image);
  const bool isEmpty = ElementsOf(instruction.dst) == 0 || instruction.map.height == 0 || instruction.map.width == 0 ||
                       instruction.channels == 0 || instruction.down.size == 0 || instruction.across.size == 0;
  if (pipe && !isEmpty) Execute<Unfolding>(core, instruction, *pipe);
}

CubeRegisters& CoreCubeRegisters() { return EnterWithStripsWaiting().cube.registers; }

}  // namespace asctwin
