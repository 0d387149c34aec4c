// The host's reads and writes of managed memory while a kernel may still be running.
#ifndef CUPORT_TOOLS_CHECK_FACTS_MANAGED_ACCESS_HPP
#define CUPORT_TOOLS_CHECK_FACTS_MANAGED_ACCESS_HPP

#include <vector>

#include "check/clang/node.hpp"

namespace cuport::detail {

/// The first access after each launch in a host function, as the name of the variable. It knows
/// `__managed__` variables and the pointers that this function gives to cudaMallocManaged, and
/// takes any call that it cannot see into to wait for the GPU.
std::vector<Node> accesses_beside_a_kernel(const Node& function);

}  // namespace cuport::detail

#endif
