// What the names in a Python file were imported as, and whether their use is guarded.
#ifndef CUPORT_TOOLS_CHECK_BUILD_PYTHON_NAMES_HPP
#define CUPORT_TOOLS_CHECK_BUILD_PYTHON_NAMES_HPP

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "check/build/python_script.hpp"

namespace cuport::detail::build {

class PythonNames {
 public:
  explicit PythonNames(const PythonScript& script);

  struct Import {
    /// "os.fork" for `from os import fork as split`.
    std::string path;
    int token;
  };
  const std::vector<Import>& imports() const { return imports_; }
  /// Whether it imports one of these packages, which are parted by spaces, or anything of theirs.
  bool imports_from(std::string_view packages) const;
  /// The full name of the `a.b.c` that ends with this token. Empty unless `a` was imported, and
  /// in an import statement.
  std::string path_of(int token) const;

  /// Whether both platforms evaluate the token.
  bool is_shared(int token) const;
  /// Whether they do so with no `try`, and no test of the platform or of a feature, around it.
  bool is_unguarded(int token) const;

 private:
  void read_import(TokenRange statement);
  void find_guards();
  bool is_guarded_in_place(int token) const;

  const PythonScript& script_;
  const Tokens& code_;
  std::vector<Import> imports_;
  std::map<std::string_view, std::string> paths_;
  /// For each statement.
  std::vector<bool> is_guarded_;
  /// For the name of a function, whether every use of it is guarded.
  mutable std::map<int, bool> has_guarded_callers_;
};

}  // namespace cuport::detail::build

#endif
