#pragma once

#include <algorithm>
#include <bitset>
#include <cmath>
#include <complex>
#include <limits>
#include <numeric>
#include <valarray>

#include "show.h"

template <class Real>
void limits_of() {
  using Limits = std::numeric_limits<Real>;
  SHOW(listed(std::vector<Real>{Limits::min(), Limits::max(), Limits::lowest(), Limits::epsilon(),
                                Limits::denorm_min(), Limits::infinity()}));
  SHOW(listed(std::vector<int>{Limits::digits, Limits::digits10, Limits::max_digits10,
                               Limits::min_exponent, Limits::max_exponent10, Limits::radix}));
  for (const Real x : {Real{-0.0}, Real{2}, Limits::denorm_min(), -Limits::infinity(),
                       Limits::quiet_NaN(), static_cast<Real>(NAN)}) {
    SHOW(listed(std::vector<bool>{std::isnan(x), std::isinf(x), std::isfinite(x), std::isnormal(x),
                                  std::signbit(x), std::isless(x, 1), std::isgreaterequal(x, 0.0),
                                  std::isunordered(x, x), std::fpclassify(x) == FP_SUBNORMAL}));
  }
}

inline void limits() {
  limits_of<float>();
  limits_of<double>();
  SHOW(std::numeric_limits<long double>::denorm_min() > 0);
  SHOW(std::bitset<130>(0xf0f0f0f0f0f0f0f1).flip().count());
  std::vector<bool> flags(200);
  flags[131] = true;
  SHOW(std::find(flags.begin(), flags.end(), true) - flags.begin());
}

/// Each C runtime rounds in its own way, so five digits are compared.
template <class Real>
void math_of(Real x, Real y) {
  int exponent = 0;
  int quotient = 0;
  Real whole = 0;
  const Real results[] = {std::acos(x),
                          std::acosh(y),
                          std::asin(x),
                          std::asinh(y),
                          std::atan(y),
                          std::atanh(x),
                          std::cbrt(y),
                          std::cos(y),
                          std::cosh(y),
                          std::erf(x),
                          std::erfc(x),
                          std::exp(y),
                          std::exp2(y),
                          std::expm1(x),
                          std::fabs(-y),
                          std::lgamma(y),
                          std::log(y),
                          std::log10(y),
                          std::log1p(x),
                          std::log2(y),
                          std::logb(y),
                          std::nearbyint(y),
                          std::rint(y),
                          std::sin(y),
                          std::sinh(y),
                          std::sqrt(y),
                          std::tan(y),
                          std::tanh(x),
                          std::tgamma(y),
                          std::ceil(y),
                          std::floor(y),
                          std::round(y),
                          std::trunc(y),
                          std::atan2(x, y),
                          std::fdim(y, x),
                          std::fmax(x, y),
                          std::fmin(x, y),
                          std::fmod(y, x),
                          std::hypot(x, y),
                          std::nextafter(x, y),
                          std::nexttoward(x, 1.0L),
                          std::pow(y, x),
                          std::remainder(y, x),
                          std::copysign(y, -x),
                          std::fma(x, y, x),
                          std::frexp(y, &exponent),
                          std::ldexp(x, 3),
                          std::scalbn(x, 4),
                          std::scalbln(x, 5L),
                          std::modf(y, &whole),
                          std::remquo(y, x, &quotient),
                          std::abs(-x),
                          static_cast<Real>(std::ilogb(y) + std::lrint(y) + std::lround(y) +
                                            std::llrint(y) + std::llround(y))};
  std::ostringstream text;
  text.precision(5);
  for (const Real result : results) text << result << ' ';
  const std::complex<Real> z(x, y);
  text << exponent << ' ' << whole << ' ' << quotient % 8 << z * z << Real{1} / z << std::sqrt(z)
       << std::exp(z) << std::pow(z, x) << std::acosh(z) << std::abs(z);
  SHOW(text.str());
}

inline void math() {
  // The compiler must not work these out itself.
  const volatile double x = 0.375;
  const volatile double y = 2.6875;
  math_of<float>(static_cast<float>(x), static_cast<float>(y));
  math_of<double>(x, y);
  math_of<long double>(x, y);
  SHOW(std::pow(2, 10) + std::sqrt(16) + std::fmax(1, 2.5F));
  SHOW((std::complex<double>(1e300 * x, 1e300) / std::complex<double>(1e300, 0)).imag());
  SHOW(std::sqrt(std::valarray<double>{1, 4, 9}).sum());
}

inline void distributions() {
  std::mt19937_64 engine(7);
  SHOW(engine());
  SHOW(std::ranlux48(3)());
  const auto mean = [&](auto distribution) {
    double total = 0;
    for (int i = 0; i < 40000; ++i) total += static_cast<double>(distribution(engine));
    return std::lround(total / 40000);
  };
  SHOW(mean(std::normal_distribution<>(5, 2)));
  SHOW(mean(std::uniform_int_distribution<>(-10, 30)));
  SHOW(mean(std::uniform_real_distribution<float>(2, 12)));
  SHOW(mean(std::poisson_distribution<>(20)));
  SHOW(mean(std::binomial_distribution<>(100, 0.25)));
  SHOW(mean(std::gamma_distribution<>(3, 2)));
  std::random_device device;
  SHOW(device() != device() || device() != device());
}
