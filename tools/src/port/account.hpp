// What a port did, for the person who ran it.
#ifndef CUPORT_TOOLS_PORT_ACCOUNT_HPP
#define CUPORT_TOOLS_PORT_ACCOUNT_HPP

#include <optional>
#include <string>

#include "port/adoption.hpp"
#include "port/source_edits.hpp"
#include "projects/command.hpp"
#include "terminal.hpp"
#include "words.hpp"

namespace cuport::detail::port {

struct Port {
  SourceEdits sources;
  Adoption adoption;
  /// The workflow's path, if one was asked for.
  std::string workflow;
  bool is_workflow_new = false;
};

/// "long-width 3, rand-range 1", with the commonest rule first.
std::string mended_rules(const SourceEdits& sources);
/// A sentence for each kind of change; none if nothing was changed.
Words describe_changes(const Port& port);
/// A heading, and the lines beneath it.
std::string as_section(const std::string& heading, const Words& lines, const Stream& colours);

}  // namespace cuport::detail::port

#endif
