// Compares the symbols that objects need with those that others define.
//
// MSVC's names for symbols hold more than Linux's do: `__restrict`, `class` against `struct`, the
// result's type, a variable's type, a member's access. And there `long` is not int64_t.
#ifndef CUPORT_TOOLS_JUDGE_SYMBOLS_HPP
#define CUPORT_TOOLS_JUDGE_SYMBOLS_HPP

#include <map>
#include <set>
#include <string>
#include <vector>

#include "judge/notebook.hpp"

namespace cuport::detail::judging {

/// A symbol without the prefix that `__declspec(dllimport)` gives it.
std::string without_import_prefix(const std::string& symbol);

/// The qualified name of a symbol of device code, which is mangled as on Linux.
std::string name_of_device_symbol(const Project& project, const std::string& symbol);

class Symbols {
 public:
  struct Need {
    /// It has no import prefix.
    std::string symbol;
    const Compile* needer = nullptr;
    bool is_imported = false;
  };

  /// Reads the objects of those compiles that made one.
  Symbols(const Project& project, const std::vector<const Compile*>& compiles);

  /// Each use of a symbol that no object defines.
  std::vector<Need> unresolved() const;
  const std::vector<Need>& needs_of(const std::string& symbol) const;
  /// Null if no object defines it.
  const Compile* definer_of(const std::string& symbol) const;

  /// Demangles these symbols and their rivals, which the functions below must not be given before.
  void study(const Words& symbols);
  /// The declaration, as the linker prints it.
  const std::string& in_full(const std::string& symbol) const;
  /// The qualified name alone.
  std::string name_of(const std::string& symbol) const;

  enum class Doubts : unsigned char { dropped, warnings, errors };
  /// Adds a finding if the symbol is defined under another name. A definition that may be only an
  /// overload is a doubt.
  bool add_mismatch(const Need& need, Doubts doubts, Notebook& notebook) const;
  /// Adds a finding if it is an instance of a template that PyTorch exports for other types.
  bool add_missing_export(const Need& need, Notebook& notebook) const;

 private:
  struct Definition {
    const Compile* definer = nullptr;
    /// An inline function or a template's instance, which any number of objects may define.
    bool is_shared = false;
  };

  void read_object(const Compile& compile);
  void read_torch_exports();
  const std::string& signature_of(const std::string& symbol) const;

  const Project& project_;
  std::map<std::string, std::vector<Need>> needs_;
  std::multimap<std::string, Definition> definitions_;
  /// The symbols that are defined, and those that PyTorch exports, by their innermost identifier.
  std::map<std::string, std::set<std::string>> defined_by_identifier_;
  std::map<std::string, std::set<std::string>> exported_by_identifier_;
  std::map<std::string, std::string> declarations_;
  /// The same without the result, the access and the calling convention.
  std::map<std::string, std::string> signatures_;
};

}  // namespace cuport::detail::judging

#endif
