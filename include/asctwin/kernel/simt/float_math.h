// The float functions of SIMT code. Most are libm's own. These are the rest, and those that differ on subnormals or
// take a smaller range.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels call these functions unqualified

#include <initializer_list>

#include "asctwin/abi/vector_functions.h"
#include "asctwin/numerics/special_functions.h"

namespace asctwin::simt_math {

inline bool IsSubnormal(float x) { return x != 0 && fabsf(x) < 0x1p-126F; }
inline float Flushed(float x) { return fabsf(x) < 0x1p-126F ? copysignf(0, x) : x; }
inline float Quotient(float x, float y) { return Flushed(Flushed(x) / Flushed(y)); }

// The rewriter sends the calls of device code here, and leaves libm's to the host.
inline float expf(float x) { return Flushed(::expf(x)); }
inline float exp2f(float x) { return Flushed(::exp2f(x)); }
inline float exp10f(float x) { return Flushed(::exp10f(x)); }
inline float expm1f(float x) { return IsSubnormal(x) ? 0 : ::expm1f(x); }
inline float sqrtf(float x) { return ::sqrtf(Flushed(x)); }
inline float powf(float x, float y) { return Flushed(::powf(Flushed(x), Flushed(y))); }
inline float atan2f(float y, float x) { return IsSubnormal(y) && IsSubnormal(x) ? NAN : ::atan2f(Flushed(y), x); }
inline float hypotf(float x, float y) { return IsSubnormal(x) && IsSubnormal(y) ? NAN : ::hypotf(x, y); }

template <class T>
ASCTWIN_INLINE T Within(const char* api, T value, float lowest, float highest) {
  if constexpr (kCheckedBuild) CheckDomain(api, static_cast<float>(value), lowest, highest);
  return value;
}
ASCTWIN_INLINE float acoshf(float x) { return ::acoshf(Within("acoshf", x, 1, 65504)); }
ASCTWIN_INLINE float asinhf(float x) { return ::asinhf(Within("asinhf", x, -65504, 65504)); }
ASCTWIN_INLINE float coshf(float x) { return ::coshf(Within("coshf", x, -89.4F, 89.4F)); }
ASCTWIN_INLINE float jnf(int n, float x) { return ::jnf(Within("the order of jnf", n, -INFINITY, 128), x); }
ASCTWIN_INLINE float ynf(int n, float x) { return ::ynf(Within("the order of ynf", n, -INFINITY, 128), x); }

// An infinity wins over a NaN, as in hypot, and values that are all subnormal give NaN.
inline double Norm(int count, const float* values) {
  double sum = 0;
  bool allSubnormal = true;
  for (int i = 0; i == 0 || i < count; ++i) {
    if (isinf(values[i])) return INFINITY;
    allSubnormal = allSubnormal && IsSubnormal(values[i]);
    sum += static_cast<double>(values[i]) * values[i];
  }
  return allSubnormal ? NAN : sqrt(sum);
}
inline double Norm(std::initializer_list<float> values) {
  return Norm(static_cast<int>(values.size()), values.begin());
}

}  // namespace asctwin::simt_math

// Templates, so that they give way to a function of the same name from a newer libm or from the program.
#define ASCTWIN_FLOAT_FUNCTION(signature, meaning) \
  template <class = void>                          \
  inline float signature {                         \
    return static_cast<float>(meaning);            \
  }
ASCTWIN_FLOAT_FUNCTION(fdividef(float x, float y), asctwin::simt_math::Quotient(x, y))
ASCTWIN_FLOAT_FUNCTION(__fdividef(float x, float y), asctwin::simt_math::Quotient(x, y))
ASCTWIN_FLOAT_FUNCTION(__saturatef(float x), x > 1 ? 1 : (x > 0 ? x : 0))
ASCTWIN_FLOAT_FUNCTION(rsqrtf(float x), 1 / sqrt(double{asctwin::simt_math::Flushed(x)}))
ASCTWIN_FLOAT_FUNCTION(rcbrtf(float x), 1 / cbrt(double{x}))
ASCTWIN_FLOAT_FUNCTION(sinpif(float x), asctwin::SinPi(x))
ASCTWIN_FLOAT_FUNCTION(cospif(float x), asctwin::CosPi(x))
ASCTWIN_FLOAT_FUNCTION(tanpif(float x), asctwin::SinPi(x) / asctwin::CosPi(x))
ASCTWIN_FLOAT_FUNCTION(erfinvf(float x), asctwin::InverseErf(x))
ASCTWIN_FLOAT_FUNCTION(erfcinvf(float x), asctwin::InverseErfc(x))
ASCTWIN_FLOAT_FUNCTION(erfcxf(float x), asctwin::ScaledErfc(x))
ASCTWIN_FLOAT_FUNCTION(normcdff(float x), erfc(-M_SQRT1_2* x) / 2)
ASCTWIN_FLOAT_FUNCTION(normcdfinvf(float x), 0 - M_SQRT2 * asctwin::InverseErfc(2.0 * x))
ASCTWIN_FLOAT_FUNCTION(cyl_bessel_i0f(float x), asctwin::BesselI(0, x))
ASCTWIN_FLOAT_FUNCTION(cyl_bessel_i1f(float x), asctwin::BesselI(1, x))
ASCTWIN_FLOAT_FUNCTION(rhypotf(float x, float y), 1 / asctwin::simt_math::Norm({x, y}))
ASCTWIN_FLOAT_FUNCTION(norm3df(float x, float y, float z), asctwin::simt_math::Norm({x, y, z}))
ASCTWIN_FLOAT_FUNCTION(rnorm3df(float x, float y, float z), 1 / asctwin::simt_math::Norm({x, y, z}))
ASCTWIN_FLOAT_FUNCTION(norm4df(float x, float y, float z, float w), asctwin::simt_math::Norm({x, y, z, w}))
ASCTWIN_FLOAT_FUNCTION(rnorm4df(float x, float y, float z, float w), 1 / asctwin::simt_math::Norm({x, y, z, w}))
ASCTWIN_FLOAT_FUNCTION(normf(int count, const float* values), asctwin::simt_math::Norm(count, values))
ASCTWIN_FLOAT_FUNCTION(rnormf(int count, const float* values), 1 / asctwin::simt_math::Norm(count, values))
#undef ASCTWIN_FLOAT_FUNCTION

template <class = void>
inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}

// The vendor's compiler has these built in. glibc declares the same names for itself, but does not export them.
#define __expf expf
#define __logf logf
#define __powf powf
#define __sqrtf sqrtf
#define __fabsf fabsf
#define __floorf floorf
#define __ceilf ceilf
#define __rintf rintf
#define __roundf roundf
