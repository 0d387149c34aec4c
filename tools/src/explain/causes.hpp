// The known causes of a failed build, and which of them a message shows.
#ifndef CUPORT_TOOLS_EXPLAIN_CAUSES_HPP
#define CUPORT_TOOLS_EXPLAIN_CAUSES_HPP

#include <optional>
#include <string>
#include <vector>

#include "check/rules/rule.hpp"
#include "explain/messages.hpp"

namespace cuport::detail::explaining {

struct Cause {
  std::string name;
  std::string summary;
  std::string why;
  std::string cure;
  std::vector<Symptom> symptoms;
  /// It is one of `cuport check`'s.
  bool is_a_rule = false;
};

/// Those in the tools and the build's settings, which no rule can see in the sources.
std::vector<Cause> setup_faults();
/// Those, and then the rules.
const std::vector<Cause>& all_causes();

struct Diagnosis {
  const Cause* cause;
  const Message* message;
  bool is_cured_by_dropin;
};
std::optional<Diagnosis> diagnose(const Message& message);

}  // namespace cuport::detail::explaining

#endif
