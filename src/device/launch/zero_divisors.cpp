#include "device/launch/zero_divisors.h"

#include <cstdint>

namespace asctwin {

#if defined(__x86_64__)
namespace {

// One instruction gives both the quotient and the remainder, so only the line table tells which is meant.
bool IsRemainder(Site site) {
  const std::vector<SourceLocation> chain = Locate(site);
  const std::string line = chain.empty() ? "" : SourceLine(chain[0]);
  const size_t column = chain.empty() ? 0 : chain[0].column;
  return column >= 1 && column <= line.size() && line[column - 1] == '%';
}

// The bytes from an instruction's ModRM byte to its end, if it has no immediate.
int OperandBytes(const uint8_t* modRm) {
  const int mode = modRm[0] >> 6;
  if (mode == 3) return 1;
  const bool hasIndexByte = (modRm[0] & 7) == 4;
  const bool hasNoBase = mode == 0 && (modRm[hasIndexByte] & 7) == 5;
  return 1 + hasIndexByte + (mode == 1 ? 1 : mode == 2 || hasNoBase ? 4 : 0);
}

}  // namespace

bool CompleteRemainder(Site site, mcontext_t& machine) {
  constexpr uint8_t kOfWords = 0x66, kExtension = 0x40, kOfQuadwords = 0x48, kDivideBytes = 0xF6, kDivide = 0xF7;
  const auto* at = reinterpret_cast<const uint8_t*>(machine.gregs[REG_RIP]);
  at += *at == kOfWords;
  const bool isWide = (*at & 0xF8) == kOfQuadwords;
  at += (*at & 0xF0) == kExtension;
  greg_t& low = machine.gregs[REG_RAX];
  const greg_t dividend = isWide ? low : static_cast<uint32_t>(low);
  // The lowest value also traps with a divisor of -1.
  const bool isLowest = dividend == (isWide ? INT64_MIN : int64_t{1} << 31);
  if ((*at != kDivide && *at != kDivideBytes) || isLowest || !IsRemainder(site)) return false;
  if (*at == kDivideBytes)
    low = (dividend & 0xFF) << 8;
  else
    machine.gregs[REG_RDX] = dividend;
  machine.gregs[REG_RIP] = reinterpret_cast<greg_t>(at + 1 + OperandBytes(at + 1));
  return true;
}
#else
// Other processors do not trap, and give that remainder by themselves.
bool CompleteRemainder(Site, mcontext_t&) { return false; }
#endif

}  // namespace asctwin
