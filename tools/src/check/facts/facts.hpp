// The one object that rules ask about the project, its build and the drop-in.
#ifndef CUPORT_TOOLS_CHECK_FACTS_FACTS_HPP
#define CUPORT_TOOLS_CHECK_FACTS_FACTS_HPP

#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/clang/sight.hpp"
#include "check/source/project.hpp"

namespace cuport::detail {

namespace build {
class CMakeTargets;
}
class CompileFlags;
class LongPlan;
struct Parsed;

/// The languages as which a file is compiled, by itself or through those that include it.
struct Languages {
  bool c = false;
  bool cpp = false;
  bool cuda = false;
};

class Facts {
 public:
  /// `parsed` is still empty while the detectors on trees run.
  Facts(const Project& project, const CheckOptions& options, const CompileFlags& flags,
        const Parsed& parsed);
  ~Facts();

  const Project& project() const { return project_; }
  Languages languages(const SourceFile& file) const;

  /// Whether the command line, the database or a build file, outside its comments, has this text
  /// in a flag or a macro.
  bool has_flag(std::string_view flag) const;
  /// The same, but false if the build is known to compile `file` without it, as when only another
  /// of CMake's targets has it.
  bool has_flag(const SourceFile& file, std::string_view flag) const;
  bool builds_as_cpp20() const;
  const build::CMakeTargets& targets() const;

  // What the files of a translation unit with `file` arrange for themselves, as Windows sees them.

  /// Whether they define this macro, type, function or constant.
  bool defines(const SourceFile& file, std::string_view name) const;
  bool undefines(const SourceFile& file, std::string_view name) const;
  /// Whether they include one of these headers, which are in lower case and parted by spaces.
  bool includes(const SourceFile& file, std::string_view headers) const;
  /// Whether they include a header from outside the project that is neither the system's nor the
  /// CUDA runtime's, and so may bring in anything.
  bool includes_a_library(const SourceFile& file) const;
  /// Whether they have one of these words in their code or their macros.
  bool mentions(const SourceFile& file, std::string_view words) const;
  /// Whether the word must come from the compiler or a system header: it is neither a member, nor
  /// in a namespace other than std, nor the project's own.
  bool is_system_name(const SourceFile& file, const Tokens& tokens, int index) const;

  bool dropin_has_header(std::string_view header) const;
  bool dropin_has_flag(std::string_view flag) const;
  /// Whether its forced header has the name, or its stand-in for a header that `file` sees.
  bool dropin_supplies(const SourceFile& file, std::string_view name) const;

  const Sight& sight() const;
  /// clang's errors in the checked files, and whether it found every header and needed no model
  /// of PyTorch's.
  const std::map<Place, std::string>& errors() const;
  bool saw_every_header() const;
  /// Which `long`s change, and with what.
  const LongPlan& longs() const;
  /// Whether the rule is off, or a `cuport: ignore` comment covers it here.
  bool is_silenced(std::string_view rule, Place place) const;
  const front::Suppressions& suppressions(const SourceFile& file) const;

 private:
  using Index = std::map<std::string, std::set<const SourceFile*>, std::less<>>;

  void index(const SourceFile& file);
  bool is_near(const SourceFile& file, const Index& index, std::string_view name) const;

  const Project& project_;
  const CheckOptions& options_;
  const CompileFlags& flags_;
  const Parsed& parsed_;
  Index defined_;
  Index undefined_;
  Index included_;
  /// Its one entry is "".
  Index with_library_;
  mutable Index mentioned_;
  mutable std::map<const SourceFile*, Languages> languages_;
  mutable std::map<std::string, bool, std::less<>> flags_asked_;
  mutable std::map<std::pair<const SourceFile*, std::string>, bool> flags_asked_of_files_;
  mutable std::map<const SourceFile*, front::Suppressions> suppressions_;
  mutable std::unique_ptr<LongPlan> longs_;
};

}  // namespace cuport::detail

#endif
