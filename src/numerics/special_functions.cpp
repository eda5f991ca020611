#include "asctwin/numerics/special_functions.h"

#include <cmath>
#include <numbers>

namespace asctwin {
namespace {

using std::numbers::inv_sqrtpi, std::numbers::pi;

double ErfSlope(double x) { return 2 * inv_sqrtpi * std::exp(-x * x); }

// Newton's method. Both uses have a concave function and start on the side from which it cannot overshoot.
template <class Step>
double Refine(double x, Step stepAt) {
  for (;;) {
    const double step = stepAt(x);
    x -= step;
    if (!(std::abs(step) > 1e-6 * std::abs(x))) return x;
  }
}

}  // namespace

double SinPi(double x) {
  const double turn = std::remainder(x, 2);
  if (turn == std::trunc(turn)) return std::copysign(0, x);
  return std::sin(pi * (std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn));
}

double CosPi(double x) { return std::sin(pi * (0.5 - std::abs(std::remainder(x, 2)))); }

double InverseErf(double x) {
  if (std::abs(x) > 0.5) return std::copysign(InverseErfc(1 - std::abs(x)), x);
  return Refine(x / ErfSlope(0), [x](double y) { return (std::erf(y) - x) / ErfSlope(y); });
}

double InverseErfc(double x) {
  if (x == 0) return INFINITY;
  if (x >= 0.5) return x > 1.5 ? -InverseErfc(2 - x) : InverseErf(1 - x);
  // The tail is solved in logarithms, where it is nearly a parabola.
  return Refine(std::sqrt(-std::log(x)), [x](double y) {
    const double tail = std::erfc(y);
    return std::log(x / tail) * tail / ErfSlope(y);
  });
}

double ScaledErfc(double x) {
  if (x < 25) return std::exp(x * x) * std::erfc(x);
  const double t = 0.5 / (x * x);
  return inv_sqrtpi / x * (1 - t * (1 - 3 * t * (1 - 5 * t)));
}

double Digamma(double x) {
  if (x == 0) return std::copysign(INFINITY, -x);
  if (x < 0) return x == std::trunc(x) ? NAN : Digamma(1 - x) - pi * CosPi(x) / SinPi(x);
  // Steps up to where the asymptotic series is exact in double.
  double steps = 0;
  while (x < 20) steps += 1 / x++;
  const double t = 1 / (x * x);
  return std::log(x) - 0.5 / x - t * (1.0 / 12 - t * (1.0 / 120 - t * (1.0 / 252 - t * (1.0 / 240 - t / 132)))) - steps;
}

double BesselI(int order, double x) {
  const double magnitude = std::abs(x) > 100 ? INFINITY : std::cyl_bessel_i(order, std::abs(x));
  return order == 0 ? magnitude : std::copysign(magnitude, x);
}

}  // namespace asctwin
