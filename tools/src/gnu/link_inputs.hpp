// The files and options that link needs for those that GCC would hand to ld.
#ifndef CUPORT_TOOLS_GNU_LINK_INPUTS_HPP
#define CUPORT_TOOLS_GNU_LINK_INPUTS_HPP

#include "gnu/kit.hpp"

namespace cuport::detail::gnu {

struct LinkInputs {
  /// Paths, and the bare names of Windows's and NVIDIA's libraries.
  Words files;
  /// The archives among them that are linked whole.
  Words whole;
  Words options;
  Words lost;
};

/// It finds the libraries of -l as ld does, but passes over Linux's.
LinkInputs link_inputs(const Kit& kit, const Words& for_linker);

}  // namespace cuport::detail::gnu

#endif
