// The steps of `cuport port`.
#include "projects/command.hpp"

#include <stdexcept>

#include "check/source/reading.hpp"
#include "front/git.hpp"
#include "os/files.hpp"
#include "port/account.hpp"
#include "port/leftovers.hpp"
#include "port/pull_request.hpp"
#include "port/workflow.hpp"
#include "text.hpp"

namespace cuport::detail::port {
namespace {

constexpr std::size_t kMostUncommitted = 10;

void validate(const front::Options& given) {
  if (given.paths.size() > 1) throw std::invalid_argument("port: name one project");
  if (given.diff && !given.format.empty() && given.format != "text")
    throw std::invalid_argument("--diff prints a patch, so it cannot go with --format");
  for (const std::string& path : given.paths) {
    if (!is_file(path) && !is_folder(path)) throw std::invalid_argument(path + " does not exist");
    if (is_file(path) && is_source(path)) {
      throw std::invalid_argument(
          text("port: {} is a source. Name its project's folder, or its build file.", path));
    }
  }
}

/// One project, as `verify` would find it.
class Walk {
 public:
  explicit Walk(const front::Options& given)
      : given_(as_verify(given)),
        options_(as_verify(front::completed(given_))),
        choice_(projects::choose(given_, options_, Selection(options_, Selection::By::names))),
        whole_(of_whole_folder(options_)),
        selection_(whole_, Selection::By::names) {
    for (const projects::Project& project : choice_.projects) {
      const std::string& file = project.build_file.path;
      if (project.build_file.system == projects::System::list || is_within(file, choice_.folder))
        continue;
      throw std::invalid_argument(text("port: {} is only a part of what {} builds. Name that file.",
                                       display_path(choice_.folder), display_path(file)));
    }
    top_ = front::repository_of(choice_.folder);
    if (top_.empty()) top_ = choice_.folder;
  }

  int run() {
    const Words uncommitted = given_.diff ? Words() : front::uncommitted_in(choice_.folder);
    // The edits of the build files are quick to find, and those of the sources are not.
    Changes changes;
    Port port = plan(SourceEdits(), changes);
    refuse_to_mix(uncommitted, changes);

    standard_error().write("cuport: checking the sources, and proving their edits\n");
    whole_.with_dropin = !port.adoption.adopted.empty();
    changes = Changes();
    port = plan(edit_sources(whole_), changes);
    refuse_to_mix(uncommitted, changes);
    if (given_.diff) return print_patch(port, changes);

    changes.save();
    const projects::Outcome verified = verify();
    print_account(port, verified);
    return verified.status;
  }

 private:
  /// The drop-in must come from the project's own build, whatever the settings say.
  static front::Options as_verify(front::Options options) {
    options.verb = front::Verb::verify;
    options.with_dropin = false;
    return options;
  }

  /// A build file that the user names stands for its folder's sources too.
  static front::Options of_whole_folder(front::Options options) {
    for (std::string& path : options.paths) {
      if (is_file(path) && !is_source(path)) path = folder_of(own_path(path));
    }
    return options;
  }

  Port plan(SourceEdits sources, Changes& changes) const {
    Port port;
    for (const auto& [path, bytes] : sources.files) changes.write(path, bytes);
    port.adoption = adopt(choice_, selection_, changes);
    follow_later_edits(sources, changes);
    port.sources = std::move(sources);
    if (given_.adds_workflow) {
      port.workflow = add_workflow(choice_.projects, options_, top_, changes);
      port.is_workflow_new = changes.has(port.workflow);
    }
    return port;
  }

  static void refuse_to_mix(Words uncommitted, const Changes& changes) {
    if (uncommitted.empty() || changes.empty()) return;
    for (std::string& path : uncommitted) path = display_path(path);
    throw std::invalid_argument(text(
        "port: these have uncommitted changes: {}. Commit or stash them, so that git shows the "
        "port alone and can undo it. --diff shows the port and writes nothing.",
        first_few(uncommitted, kMostUncommitted)));
  }

  int print_patch(const Port& port, const Changes& changes) const {
    const Stream out = standard_output();
    const std::string here = real_path(".");
    const bool is_below = is_within(given_.adds_workflow ? top_ : choice_.folder, here);
    out.write_bytes(changes.as_patch(is_below ? here : top_, out));
    const Stream errors = standard_error();
    errors.write(changes.empty() ? "The project is ported already; nothing would change.\n"
                                 : as_section("In this patch", describe_changes(port), errors));
    if (!is_below && !changes.empty()) errors.write(text("  Its paths start at {}.\n", top_));
    return changes.empty() || options_.fail_on == "never" ? kExitClean : kExitFindings;
  }

  /// The files are written by now, so the account must follow whatever happens here.
  projects::Outcome verify() const {
    try {
      return projects::run(given_, options_);
    } catch (const std::exception& error) {
      const Stream errors = standard_error();
      errors.write(text("cuport: {} {}\n", errors.paint(Style::error, "error:"), error.what()));
      return {};
    }
  }

  void print_account(const Port& port, const projects::Outcome& verified) const {
    // Standard output holds nothing but verify's report, unless that is for a person.
    const Stream out = options_.format == "text" ? standard_output() : standard_error();
    const auto or_else = [](Words lines, const char* otherwise) {
      return lines.empty() ? Words{otherwise} : std::move(lines);
    };
    out.write(as_section("What changed", or_else(describe_changes(port), "Nothing."), out));
    out.write(as_section("What is left to do by hand, the most important first",
                         or_else(describe_leftovers(port, verified), "Nothing was found."), out));
    out.write(as_section("For the pull request", {}, out) + "\n" +
              text_for_pull_request(port, verified, given_, top_));
  }

  const front::Options given_;
  const front::Options options_;
  const projects::Choice choice_;
  /// The options for `check`, and for the files that may be edited.
  front::Options whole_;
  const Selection selection_;
  /// The top of the repository, or else the project's folder.
  std::string top_;
};

}  // namespace
}  // namespace cuport::detail::port

namespace cuport::detail {

void add_port_command(CommandLine& command_line) {
  front::add_command(
      command_line, front::Verb::port,
      {"Port a project to Windows, verify it, and leave the change for a pull request",
       "The project's folder, or its build file (default: this folder)",
       "It makes the edits of `check --fix`, copies the drop-in into the project, has the "
       "project's\n"
       "own build use it on Windows, and runs `verify`, whose exit status it returns."},
      [](const front::Options& given) {
        port::validate(given);
        return port::Walk(given).run();
      });
}

}  // namespace cuport::detail
