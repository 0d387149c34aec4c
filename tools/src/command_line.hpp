// How a subcommand joins the `cuport` program.
//
// A subcommand NAME is a folder tools/src/NAME/ with
//   - a CMakeLists.txt that calls cuport_add_command(NAME <source>...), and
//   - a function `void cuport::detail::add_NAME_command(CommandLine&)`, which main() calls.
// Nothing outside the folder names it.
//
//   void add_greet_command(CommandLine& command_line) {
//     auto name = std::make_shared<std::string>("world");
//     command_line.add("greet", "Say hello")
//         .option("--name", *name, "NAME", "Whom to greet")
//         .on_run([name] {
//           standard_output().write(text("hello, {}\n", *name));
//           return kExitClean;
//         });
//   }
//
// To fail, throw a std::exception: main() prints its message and exits with kExitFailure.
// CLI11 does the parsing, behind this header, since each source that includes it takes ten seconds
// to compile.
#ifndef CUPORT_TOOLS_COMMAND_LINE_HPP
#define CUPORT_TOOLS_COMMAND_LINE_HPP

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace cuport::detail {

constexpr int kExitClean = 0;
constexpr int kExitFindings = 1;
constexpr int kExitFailure = 2;
constexpr int kExitInterrupted = 130;

/// What the command line and the subcommand that it names tell each other.
struct Invocation {
  std::vector<std::string> after_dashes;
  /// The long names that may have one dash, which CLI11 does not know.
  std::vector<std::string> with_one_dash;
  int status = kExitClean;
};

/// Describes one subcommand. Each variable that it binds must live until the action has run.
/// `names` is a list such as "-j,--jobs"; `value_name` stands for the value in --help. A long
/// name may also be listed with one dash, as in "-std,--std". Of two values, the last counts.
class Command {
 public:
  Command(CLI::App& app, Invocation& invocation) : app_(&app), invocation_(&invocation) {}

  Command& flag(const std::string& names, bool& value, const std::string& help);
  Command& option(const std::string& names, std::string& value, const std::string& value_name,
                  const std::string& help);
  /// A number above zero.
  Command& option(const std::string& names, int& value, const std::string& value_name,
                  const std::string& help);
  /// An option that may be repeated, with one value each time.
  Command& option(const std::string& names, std::vector<std::string>& values,
                  const std::string& value_name, const std::string& help);
  /// One of a few words. A name without dashes makes it positional.
  Command& choice(const std::string& names, std::string& value,
                  const std::vector<std::string>& choices, const std::string& help);
  /// The positional arguments, which include everything after `--`.
  Command& arguments(const std::string& name, std::vector<std::string>& values,
                     const std::string& help);
  /// Takes everything after `--` away from the positional arguments. Call it after `arguments`.
  Command& after_dashes(std::vector<std::string>& values);
  /// Text for the end of --help.
  Command& footer(const std::string& text);
  /// What the subcommand does. It returns the program's exit status. Call this last.
  void on_run(std::function<int()> action);

 private:
  std::string for_parser(const std::string& names);

  CLI::App* app_;
  Invocation* invocation_;
  std::vector<std::string>* arguments_ = nullptr;
};

class CommandLine {
 public:
  using Unparsed = std::function<int(const std::vector<std::string>& arguments)>;

  CommandLine();
  ~CommandLine();

  /// Adds a subcommand, which has --help and --color already.
  Command add(const std::string& name, const std::string& summary);
  /// Adds a subcommand that reads its own arguments, and gets them untouched.
  void add_unparsed(const std::string& name, const std::string& summary, Unparsed action);
  /// Runs the subcommand that the arguments name, and returns the exit status.
  int run(const std::vector<std::string>& arguments);

 private:
  std::unique_ptr<CLI::App> app_;
  Invocation invocation_;
  std::map<std::string, Unparsed> unparsed_;
};

}  // namespace cuport::detail

#endif  // CUPORT_TOOLS_COMMAND_LINE_HPP
