// Every option of `check`, `verify`, `build`, `test` and `port`, with its setting, declared once.
#ifndef CUPORT_TOOLS_FRONT_TABLE_HPP
#define CUPORT_TOOLS_FRONT_TABLE_HPP

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "front/command.hpp"

namespace cuport::detail::front {

using Words = std::vector<std::string>;

/// What an option's value is, where that changes how it is read.
enum class Meaning : std::uint8_t {
  plain,
  /// In the settings, it starts at their folder.
  path,
  /// The same, unless it is a URL.
  path_or_url,
  /// The same, unless it is a name alone.
  pattern,
  /// One value may hold several of these, parted by commas.
  rule,
  version,
  architecture,
  assignment,
};

struct Option {
  /// What Command takes.
  struct Usage {
    std::string names;
    std::string value_name;
    std::string help;
  };

  std::variant<bool Options::*, int Options::*, std::string Options::*, Words Options::*> member;
  /// The commands that have it, parted by spaces.
  std::string commands;
  /// Its key in the settings; empty if it has none.
  std::string setting;
  Usage usage;
  Meaning meaning = Meaning::plain;
  Words choices{};

  bool is_for(Verb verb) const;
  /// The last of its names, such as "--jobs".
  std::string long_name() const;
  /// Its value among `values`; null if that is of another type.
  template <class Value>
  Value* in(Options& values) const {
    const auto* const pointer = std::get_if<Value Options::*>(&member);
    return pointer != nullptr ? &(values.*(*pointer)) : nullptr;
  }
};

/// In the order of --help.
const std::vector<Option>& all_options();
/// `values`, split at their commas if the option allows them.
Words items_of(const Option& option, const Words& values);
/// What is wrong with one item of the option's value, as a clause; empty if nothing is.
std::string fault_in(const Option& option, const std::string& item);

}  // namespace cuport::detail::front

#endif
