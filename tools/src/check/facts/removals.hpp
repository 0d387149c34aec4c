// Tables of what a library has removed, and the findings and edits that follow from them.
#ifndef CUPORT_TOOLS_CHECK_FACTS_REMOVALS_HPP
#define CUPORT_TOOLS_CHECK_FACTS_REMOVALS_HPP

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "check/rules/rule.hpp"

namespace cuport::detail {

struct Removal {
  /// Parted by spaces. One such as "cub::Max" is matched with its namespace, and one with a dot is
  /// a header.
  std::string names;
  /// Who removed them, such as "CUDA 13".
  std::string release;
  /// What to write in the place of a name. --fix does so only where fix/equivalences.cpp agrees.
  std::string successor;
  /// What the successor needs: headers, parted by spaces.
  std::string needs = {};
  /// What to do, if it is more than to write the successor.
  std::string advice = {};
};

/// Tells whether a name in one file is left to a library to declare. It is so even if the project
/// defines the name, when it does that for old toolkits alone.
class LibraryNames {
 public:
  LibraryNames(const Facts& facts, const SourceFile& file) : facts_(facts), file_(file) {}
  bool holds(const Tokens& tokens, int index);

 private:
  bool is_defined_for_old_toolkits_alone(std::string_view name) const;

  const Facts& facts_;
  const SourceFile& file_;
  std::map<std::string_view, bool> is_old_;
};

/// Reports each use and each #include, unless a test of a version may keep the release out.
void report_removals(Context& context, const SourceFile& file, const std::vector<Removal>& table);
/// The messages that the names and headers draw from a compiler.
std::vector<Symptom> symptoms_of(const std::vector<Removal>& table);

}  // namespace cuport::detail

#endif
