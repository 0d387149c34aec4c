#include "front/rule_names.hpp"

#include <functional>
#include <map>
#include <set>
#include <utility>

namespace cuport::detail::front {
namespace {

std::set<std::string, std::less<>>& names_of(Finder finder) {
  static std::map<Finder, std::set<std::string, std::less<>>> names;
  return names[finder];
}

}  // namespace

void add_rule_name(Finder finder, std::string name) { names_of(finder).insert(std::move(name)); }

bool has_rule(Finder finder, std::string_view name) { return names_of(finder).count(name) != 0; }

bool is_rule(std::string_view name) {
  return has_rule(Finder::check, name) || has_rule(Finder::build, name);
}

}  // namespace cuport::detail::front
