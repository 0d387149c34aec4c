#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "terminal.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// CLI11 takes a value such as "[id]" for a list. It does not if a null character follows, which no
// argument can hold.
std::string shielded(const std::string& argument) {
  return !argument.empty() && argument.back() == ']' ? argument + '\0' : argument;
}

std::string unshielded(const std::string& value) { return value.substr(0, value.find('\0')); }

void add_colour_option(CLI::App& app) {
  app.add_option_function<std::string>("--color", set_colour, "When to use colour (default: auto)")
      ->check(CLI::IsMember({"auto", "always", "never"}))
      ->take_last()
      ->type_name("WHEN");
}

bool takes_a_value(const CLI::App& command, const std::string& name) {
  const CLI::Option* option = starts_with(name, "-") ? command.get_option_no_throw(name) : nullptr;
  return option != nullptr && option->get_items_expected_max() > 0;
}

/// Respells what CLI11 would misread: `-std=c++20`, `-j=4`, and `--arch=` with no value.
std::vector<std::string> respelt(const CLI::App& command, const std::vector<std::string>& arguments,
                                 const std::vector<std::string>& with_one_dash) {
  std::vector<std::string> words;
  bool is_value = false;
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    std::string name = argument.substr(0, equals);
    if (std::count(with_one_dash.begin(), with_one_dash.end(), name) != 0) name.insert(0, "-");
    const bool is_option = !is_value && takes_a_value(command, name);
    words.push_back(is_option ? name : argument);
    is_value = is_option && equals == std::string::npos;
    if (is_option && !is_value) words.push_back(argument.substr(equals + 1));
  }
  return words;
}

}  // namespace

std::string Command::for_parser(const std::string& names) {
  std::vector<std::string> known;
  for (const std::string& name : split(names, ",")) {
    const bool has_one_dash = name.size() > 2 && name[0] == '-' && name[1] != '-';
    (has_one_dash ? invocation_->with_one_dash : known).push_back(name);
  }
  return join(known, ",");
}

Command& Command::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help);
  return *this;
}

Command& Command::option(const std::string& names, std::string& value,
                         const std::string& value_name, const std::string& help) {
  app_->add_option(for_parser(names), value, help)
      ->take_last()
      ->transform(unshielded)
      ->type_name(value_name);
  return *this;
}

Command& Command::option(const std::string& names, int& value, const std::string& value_name,
                         const std::string& help) {
  app_->add_option(for_parser(names), value, help)
      ->take_last()
      ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""))
      ->type_name(value_name);
  return *this;
}

Command& Command::option(const std::string& names, std::vector<std::string>& values,
                         const std::string& value_name, const std::string& help) {
  app_->add_option(names, values, help)
      ->allow_extra_args(false)
      ->transform(unshielded)
      ->type_name(value_name);
  return *this;
}

Command& Command::choice(const std::string& names, std::string& value,
                         const std::vector<std::string>& choices, const std::string& help) {
  app_->add_option(for_parser(names), value, help)
      ->take_last()
      ->check(CLI::IsMember(choices))
      ->type_name("NAME");
  return *this;
}

Command& Command::arguments(const std::string& name, std::vector<std::string>& values,
                            const std::string& help) {
  app_->add_option(name, values, help)->transform(unshielded)->type_name("");
  arguments_ = &values;
  return *this;
}

Command& Command::after_dashes(std::vector<std::string>& values) {
  arguments_ = &values;
  return *this;
}

Command& Command::footer(const std::string& text) {
  app_->footer(text);
  return *this;
}

void Command::on_run(std::function<int()> action) {
  app_->callback([invocation = invocation_, arguments = arguments_, action = std::move(action)] {
    const std::vector<std::string>& rest = invocation->after_dashes;
    if (arguments != nullptr) {
      arguments->insert(arguments->end(), rest.begin(), rest.end());
    } else if (!rest.empty()) {
      throw CLI::ExtrasError(rest);
    }
    invocation->status = action();
  });
}

CommandLine::CommandLine()
    : app_(std::make_unique<CLI::App>(
          "Makes CUDA code that was written on Linux build, and give the same answers, on Windows.",
          "cuport")) {
  app_->set_version_flag("--version", "cuport " CUPORT_VERSION_TEXT, "Print the version and exit");
  app_->require_subcommand(0, 1);
  app_->allow_windows_style_options(false);
  add_colour_option(*app_);
}

CommandLine::~CommandLine() = default;

Command CommandLine::add(const std::string& name, const std::string& summary) {
  CLI::App& subcommand = *app_->add_subcommand(name, summary);
  add_colour_option(subcommand);
  return {subcommand, invocation_};
}

void CommandLine::add_unparsed(const std::string& name, const std::string& summary,
                               Unparsed action) {
  unparsed_[name] = std::move(action);
  // One without a summary is for cuport's own scripts, and --help does not list it.
  if (summary.empty()) return;
  app_->add_subcommand(name, summary)->prefix_command()->callback([name] {
    throw std::invalid_argument("write the options after `" + name + "`, and not before it");
  });
}

int CommandLine::run(const std::vector<std::string>& arguments) {
  if (!arguments.empty() && unparsed_.count(arguments[0]) != 0) {
    return unparsed_[arguments[0]]({arguments.begin() + 1, arguments.end()});
  }
  // What follows `--` must arrive untouched.
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  if (dashes != arguments.end()) invocation_.after_dashes.assign(dashes + 1, arguments.end());
  std::vector<std::string> words(arguments.begin(), dashes);
  const auto commands = app_->get_subcommands([](const CLI::App*) { return true; });
  const auto named = std::find_first_of(
      words.begin(), words.end(), commands.begin(), commands.end(),
      [](const std::string& word, const CLI::App* command) { return command->check_name(word); });
  if (named != words.end())
    words = respelt(*app_->get_subcommand(*named), words, invocation_.with_one_dash);
  std::vector<std::string> last_first(words.rbegin(), words.rend());
  std::transform(last_first.begin(), last_first.end(), last_first.begin(), shielded);
  try {
    app_->parse(last_first);
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(std::string(error.what()) + "\nRun with --help to see the usage.");
  }
  if (!app_->get_subcommands().empty()) return invocation_.status;
  standard_error().write(app_->help());
  return kExitFailure;
}

}  // namespace cuport::detail
