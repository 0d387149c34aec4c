// Judges a build's links, and compares the symbols of the objects that were not linked.
#ifndef CUPORT_TOOLS_JUDGE_LINKS_HPP
#define CUPORT_TOOLS_JUDGE_LINKS_HPP

#include <vector>

#include "judge/notebook.hpp"

namespace cuport::detail::judging {

/// `compiles` and `links` are those that count, without the probes of a build's configuration.
void judge_links(const Project& project, const std::vector<const Compile*>& compiles,
                 const std::vector<const Link*>& links, Notebook& notebook);

}  // namespace cuport::detail::judging

#endif
