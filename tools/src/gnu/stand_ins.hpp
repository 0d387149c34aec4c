// Linux's compilers, as a Makefile calls them, made of Windows's. Each returns an exit status.
#ifndef CUPORT_TOOLS_GNU_STAND_INS_HPP
#define CUPORT_TOOLS_GNU_STAND_INS_HPP

#include "gnu/kit.hpp"

namespace cuport::detail::gnu {

/// gcc, or g++ if `is_for_cxx`.
int run_as_gcc(const Kit& kit, const Words& words, bool is_for_cxx);
int run_as_nvcc(const Kit& kit, const Words& words);

}  // namespace cuport::detail::gnu

#endif
