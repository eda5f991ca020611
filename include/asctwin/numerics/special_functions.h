// Functions that libm lacks. They work in double, and are accurate enough to be rounded to float.
#pragma once

namespace asctwin {

// Of x times pi, and exact where that is a multiple of a right angle.
double SinPi(double x);
double CosPi(double x);

double InverseErf(double x);
double InverseErfc(double x);
// exp(x * x) * erfc(x), which stays in range long after its factors have left it.
double ScaledErfc(double x);

// The slope of the logarithm of the gamma function.
double Digamma(double x);

// The modified Bessel function of the first kind, of order 0 or 1. It is infinite where a float would be.
double BesselI(int order, double x);

}  // namespace asctwin
