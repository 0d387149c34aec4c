#include "front/command.hpp"

#include <memory>
#include <stdexcept>
#include <utility>

#include "front/settings.hpp"
#include "front/table.hpp"
#include "text.hpp"

namespace cuport::detail::front {
namespace {

void declare(Command& command, const Option& option, Options& values) {
  const auto& [names, value_name, help] = option.usage;
  if (bool* const flag = option.in<bool>(values)) command.flag(names, *flag, help);
  if (int* const number = option.in<int>(values)) command.option(names, *number, value_name, help);
  if (Words* const list = option.in<Words>(values)) command.option(names, *list, value_name, help);
  if (std::string* const word = option.in<std::string>(values)) {
    if (option.choices.empty()) command.option(names, *word, value_name, help);
    if (!option.choices.empty()) command.choice(names, *word, option.choices, help);
  }
}

/// Splits the lists that have commas, and throws if a value is not valid.
void tidy(const Option& option, Options& values) {
  Words words;
  if (Words* const list = option.in<Words>(values)) {
    *list = items_of(option, *list);
    words = *list;
  }
  if (const std::string* word = option.in<std::string>(values)) words = {*word};
  for (const std::string& word : words) {
    const std::string fault = word.empty() ? "" : fault_in(option, word);
    if (!fault.empty()) throw std::invalid_argument(text("{}: {}", option.long_name(), fault));
  }
}

}  // namespace

const char* word_for(Verb verb) {
  constexpr const char* kWords[] = {"check", "verify", "build", "test", "port"};
  return kWords[static_cast<int>(verb)];
}

void add_command(CommandLine& command_line, Verb verb, const Help& help,
                 std::function<int(const Options& given)> action) {
  const auto values = std::make_shared<Options>();
  values->verb = verb;
  Command command = command_line.add(word_for(verb), help.summary);
  command.arguments("PATH", values->paths, help.paths);
  if (verb == Verb::test) command.after_dashes(values->test_arguments);
  for (const Option& option : all_options()) {
    if (option.is_for(verb)) declare(command, option, *values);
  }
  command.footer(help.footer).on_run([values, action = std::move(action)] {
    for (const Option& option : all_options()) tidy(option, *values);
    return action(*values);
  });
}

Options completed(const Options& given) {
  Options options = with_settings(given);
  if (options.paths.empty()) options.paths = {"."};
  if (options.format.empty()) options.format = "text";
  const bool delivers = options.verb == Verb::build || options.verb == Verb::test;
  if (options.fail_on.empty()) options.fail_on = delivers ? "error" : "warning";
  if (options.write_baseline && options.baseline.empty()) {
    throw std::invalid_argument(
        "--write-baseline needs a file: give --baseline, or set `baseline`");
  }
  return options;
}

}  // namespace cuport::detail::front
