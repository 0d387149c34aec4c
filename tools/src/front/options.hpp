// The values of the options. table.cpp describes each, and names its setting.
#ifndef CUPORT_TOOLS_FRONT_OPTIONS_HPP
#define CUPORT_TOOLS_FRONT_OPTIONS_HPP

#include <string>
#include <vector>

namespace cuport::detail {

/// Those of `check`, `verify`, `build` and `test` alike.
struct SharedOptions {
  std::vector<std::string> paths;
  std::vector<std::string> excluded;
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;
  std::vector<std::string> undefinitions;
  std::vector<std::string> disabled_rules;
  std::string compile_commands;
  /// Once the settings have been read, this is the file that had them.
  std::string settings;
  std::string baseline;
  /// These two are empty until the settings have been read, unless they were given.
  std::string format;
  std::string fail_on;
  int jobs = 0;
  bool with_dropin = false;
  bool no_settings = false;
  bool write_baseline = false;
  bool list_rules = false;
  /// Take nothing from the cache.
  bool clean = false;
};

struct CheckOptions : SharedOptions {
  std::string explained_rule;
  std::vector<std::string> enabled_rules;
  int parse_seconds = 0;
  bool fix = false;
  bool diff = false;
  bool no_toolkit = false;
};

}  // namespace cuport::detail

#endif
