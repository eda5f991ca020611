// Runs PhiloxRandom.
#include <bit>
#include <cstring>

#include "device/adv/high_level.h"

namespace asctwin {
namespace {

using PhiloxWords = std::array<uint32_t, 4>;

// Salmon and others, "Parallel random numbers: as easy as 1, 2, 3", 2011.
PhiloxWords Philox(PhiloxWords words, uint32_t lowKey, uint32_t highKey, uint32_t rounds) {
  for (uint32_t round = 0; round < rounds; ++round, lowKey += 0x9E3779B9, highKey += 0xBB67AE85) {
    const uint64_t low = uint64_t{0xD2511F53} * words[0];
    const uint64_t high = uint64_t{0xCD9E8D57} * words[2];
    words = {static_cast<uint32_t>(high >> 32) ^ words[1] ^ lowKey, static_cast<uint32_t>(high),
             static_cast<uint32_t>(low >> 32) ^ words[3] ^ highKey, static_cast<uint32_t>(low)};
  }
  return words;
}

// The low 23 bits, as a fraction.
uint32_t UniformFloat(uint32_t word) { return std::bit_cast<uint32_t>(static_cast<float>(word & 0x7FFFFF) * 0x1p-23F); }

class PhiloxStep : public HighLevelStep<PhiloxInstruction> {
 public:
  using HighLevelStep::HighLevelStep;

  bool Plan() const {
    if (in_.rows > 1 && (in_.columns % kWords != 0 || in_.stride % kWords != 0 || in_.stride < in_.columns))
      core_.Fail(FaultKind::BadArgument,
                 "{}: column and stride must be multiples of 4, and stride no less, but they are {} and {}", kApi,
                 in_.columns, in_.stride);
    if (Results().count == 0) return false;
    RequireSpan(core_, kApi, Results(), true);
    BeginHighLevel(core_, kApi, {}, {});
    return true;
  }

  Work Describe() const { return WorkOf(kApi, in_.dst, {}, Results().count); }

  void AddFlows(Footprint& footprint) const { footprint.flows.push_back({Flow::Kind::Lanes, Results()}); }

  void Run() const {
    const auto& [dst, key, counter, rounds, rows, columns, stride] = in_;
    unsigned __int128 first = 0;
    std::memcpy(&first, counter, sizeof first);
    for (uint64_t row = 0; row < rows; ++row) {
      for (uint64_t column = 0; column < columns; column += kWords) {
        PhiloxWords words =
            Philox(std::bit_cast<PhiloxWords>(first + (row * stride + column) / kWords), key[0], key[1], rounds);
        if (dst.type == ElementType::Float32) std::transform(words.begin(), words.end(), words.begin(), UniformFloat);
        std::memcpy(AddressOf(dst, row * columns + column), words.data(),
                    BytesOf(dst.type, std::min<uint64_t>(kWords, columns - column)));
      }
    }
  }

 private:
  static constexpr const char* kApi = "PhiloxRandom";
  static constexpr uint32_t kWords = std::tuple_size_v<PhiloxWords>;

  Span Results() const { return SpanOf(in_.dst, 0, uint64_t{in_.rows} * in_.columns); }
};

}  // namespace

void Issue(const PhiloxInstruction& instruction) { IssueOnAiv<PhiloxStep>(instruction); }

}  // namespace asctwin
