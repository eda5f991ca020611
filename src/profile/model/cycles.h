// A time in several worlds at once. One pass over a kernel then gives its own timeline, and what each cure would gain.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>

namespace asctwin::profile {

enum World : uint8_t {
  kAlone,    // The kernel as it is, as if each core had GM to itself.
  kCrowded,  // The same, with less of GM than any launch leaves a core. The truth is a blend of these two.
  // Each of these is kAlone without one kind of waste.
  kNoPipeAll,
  kNoBankConflicts,
  kLongCopies,
  kAlignedCopies,
  kNoScalarLoops,
  kWorlds,
};

class Cycles {
 public:
  Cycles(double everywhere = 0) { in_.fill(everywhere); }

  double& operator[](int world) { return in_[world]; }
  double operator[](int world) const { return in_[world]; }
  Cycles With(World world, double cycles) const {
    Cycles changed = *this;
    changed[world] = cycles;
    return changed;
  }

  Cycles& operator+=(const Cycles& other) { return *this = *this + other; }
  friend Cycles operator+(const Cycles& a, const Cycles& b) { return Zip(a, b, std::plus()); }
  friend Cycles operator-(const Cycles& a, const Cycles& b) { return Zip(a, b, std::minus()); }
  friend Cycles operator*(const Cycles& a, const Cycles& b) { return Zip(a, b, std::multiplies()); }
  friend Cycles Later(const Cycles& a, const Cycles& b) {
    return Zip(a, b, [](double x, double y) { return x > y ? x : y; });
  }

 private:
  template <class Combine>
  static Cycles Zip(Cycles a, const Cycles& b, Combine combine) {
    for (size_t i = 0; i < a.in_.size(); ++i) a.in_[i] = combine(a.in_[i], b.in_[i]);
    return a;
  }

  // An even number fills the host's vector registers.
  std::array<double, kWorlds + kWorlds % 2> in_;
};

// A time in the two worlds that the estimate is blended from.
struct Bounds {
  Bounds(const Cycles& cycles = {}) : alone(cycles[kAlone]), crowded(cycles[kCrowded]) {}
  double At(double crowding) const { return alone + crowding * (crowded - alone); }

  double alone;
  double crowded;
};

}  // namespace asctwin::profile
