#include "front/command.hpp"
#include "check/rules/rule.hpp"
#include "check/run_check.hpp"
#include "front/rule_names.hpp"

namespace cuport::detail {

void add_check_command(CommandLine& command_line) {
  for (const Rule& rule : all_rules())
    front::add_rule_name(front::Finder::check, std::string(rule.name));
  front::add_command(
      command_line, front::Verb::check,
      {"Report what will break on Windows, and mend what needs a source edit",
       "Files and folders to check (default: this folder)",
       "To silence a finding, write a comment: `cuport: ignore(RULE)` on its line,\n"
       "`cuport: ignore-next-line(RULE)` above it, or `cuport: ignore-file(RULE)`.\n"
       "The exit status is 0 if nothing is found, 1 if something is, and 2 on a failure."},
      run_check);
}

}  // namespace cuport::detail
