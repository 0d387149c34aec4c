// The edits of Python files, which adopt.py makes with Python's own parser.
#ifndef CUPORT_TOOLS_PORT_PYTHON_SCRIPTS_HPP
#define CUPORT_TOOLS_PORT_PYTHON_SCRIPTS_HPP

#include <string>
#include <vector>

#include "port/changes.hpp"
#include "words.hpp"

namespace cuport::detail::port {

struct Script {
  std::string path;
  /// It is a build's own script, which is never installed.
  bool is_setup = false;
  /// It builds without PyTorch, so what it gets from the drop-in is `setup`.
  bool takes_setup = false;

  /// The rest is the result. These are the names that it now imports from the copy.
  Words names{};
  /// It is also true of a script that takes them from cuport's installed package.
  bool is_adopted = false;
  /// A clause that says why it could not be edited; else empty.
  std::string refusal{};
};

/// Edits the scripts for the drop-in in the folder `copy`. Throws if Python cannot be run.
void adopt_in_scripts(std::vector<Script>& scripts, const std::string& copy, Changes& changes);

/// The text of adopt.py.
const char* adopting_script();

}  // namespace cuport::detail::port

#endif
