// The parts of <fenv.h> that ucrtbase.dll does not export.
#include <fenv.h>

namespace {

/// A division that raises the exception, and that traps if the program has unmasked it.
struct Division {
  int exception;
  double dividend;
  double divisor;
};

constexpr Division kDivisions[] = {
    {FE_INVALID, 0, 0},
    {FE_DIVBYZERO, 1, 0},
    {FE_OVERFLOW, DBL_MAX, DBL_MIN},
    {FE_UNDERFLOW, DBL_MIN, DBL_MAX},
    {FE_INEXACT, 1, 3},
};

}  // namespace

// Every exception is masked, for SSE in the high byte and for x87 in the low one.
const fenv_t cuport_default_fenv = {0x3f00003f, 0};

int feraiseexcept(int exceptions) {
  for (const Division& division : kDivisions) {
    if ((exceptions & division.exception) == 0) continue;
    volatile double value = division.dividend;
    value = value / division.divisor;
  }
  return 0;
}

int feupdateenv(const fenv_t* environment) {
  const int raised = fetestexcept(FE_ALL_EXCEPT);
  return fesetenv(environment) == 0 ? feraiseexcept(raised) : 1;
}
