#include "judge/links.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "judge/cures.hpp"
#include "judge/mentions.hpp"
#include "judge/phrases.hpp"
#include "judge/stand_ins.hpp"
#include "judge/symbols.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

using report::Finding;

constexpr std::string_view kSignsOfATarget = "add_library add_executable add_module extension";
constexpr std::string_view kSignsOfLibraries = "link lib ld";

/// One of lld-link's errors, with the lines that follow it.
struct LinkError {
  std::string text;
  Words context;

  /// The file that it could not open; else empty.
  std::string missing_file() const { return first_quoted(after(text, "could not open")); }
};

std::vector<LinkError> errors_of(const Link& link) {
  std::vector<LinkError> errors;
  bool is_in_error = false;
  for (const std::string& line : split_lines(link.diagnostics)) {
    if (starts_with(line, ">>>") || starts_with(line, " ")) {
      if (is_in_error)
        errors.back().context.emplace_back(trimmed(line.substr(line[0] == '>' ? 3 : 0)));
      continue;
    }
    const bool is_nvidias = starts_with(line, "nvlink error") ||
                            starts_with(line, "nvlink fatal") || starts_with(line, "nvcc fatal");
    is_in_error = is_nvidias || contains(line, "error: ");
    if (is_in_error)
      errors.push_back({std::string(after(line, is_nvidias ? ": " : "error: ")), {}});
  }
  return errors;
}

/// "core" for build/core.cp312-win_amd64.pyd.
std::string target_of(const std::string& path) {
  return std::string(before(name_of(replaced(path, "\\", "/")), "."));
}

bool is_archive(const Link& link) { return is_one_of(extension_of(link.output), ".lib .a"); }

/// A DLL of PyTorch's operators needs no exports, since it registers them as it loads.
bool is_empty_dll(const Link& link) {
  const auto is_pytorchs = [](const std::string& dll) {
    return starts_with(lower_case(dll), "c10") || starts_with(lower_case(dll), "torch");
  };
  return link.is_dll && link.succeeded && link.unjudged.empty() && link.exports == 0 &&
         std::none_of(link.imports.begin(), link.imports.end(), is_pytorchs);
}

class Links {
 public:
  Links(const Project& project, const std::vector<const Compile*>& compiles,
        const std::vector<const Link*>& links, Notebook& notebook)
      : project_(project), compiles_(compiles), links_(links), notebook_(notebook) {}

  void judge() {
    for (const Link* link : links_) {
      // Nothing links with a library that a script loads, and loading it may be all that is wanted.
      if (is_empty_dll(*link) && !is_of_a_script()) {
        notebook_.add("empty-dll", place_of_target(*link),
                      text("{} exports nothing, so nothing can link with it or call it",
                           name_of(link->output)));
      } else if (!link->succeeded && !link->unjudged.empty() && link->undefined.empty()) {
        notebook_.add_failure(
            "link", place_of_target(*link),
            text("{} cannot be linked, since {}.", name_of(link->output), link->unjudged));
      } else if (!link->succeeded) {
        judge_failed(*link);
      }
    }
    compare_what_was_not_linked();
  }

 private:
  bool is_of_a_script() const {
    return project_.build.system == "python" &&
           !is_one_of(name_of(project_.build.build_file), "setup.py pyproject.toml");
  }

  /// Reading the objects takes a while, and most builds never need it.
  Symbols& symbols() {
    if (!symbols_) symbols_.emplace(project_, compiles_);
    return *symbols_;
  }

  Place place_of_target(const Link& link) const {
    const std::string stem = target_of(link.output);
    Words names = {stem};
    if (starts_with(stem, "lib")) names.push_back(stem.substr(3));
    return project_.naming(names, project_.build.system == "make" ? ":" : kSignsOfATarget)
        .value_or(project_.anywhere());
  }

  /// The first of the user's lines that follow `label`, as in "referenced by FILE:LINE".
  std::optional<Place> users_place(const LinkError& error, std::string_view label) const {
    for (const std::string& line : error.context) {
      std::string_view file = after(line, label);
      const int number = take_number(file, ":");
      const std::string path = absolute_from(project_.build.root, file);
      if (number > 0 && project_.is_users(path)) return Place{path, number};
    }
    return std::nullopt;
  }

  void judge_failed(const Link& link) {
    const std::size_t faults = notebook_.faults();
    bool follows_an_empty_dll = false;
    std::map<std::string, Place> uses;
    for (const LinkError& error : errors_of(link)) {
      if (contains(error.text, "undefined symbol: ")) {
        const std::string name =
            replaced(after(error.text, "symbol: "), "__declspec(dllimport) ", "");
        if (const auto place = users_place(error, "referenced by "))
          uses.emplace(without_import_prefix(name), *place);
      } else if (const std::string symbol = first_quoted(after(error.text, "Undefined reference"));
                 !symbol.empty()) {
        add_undefined_on_device(link, name_of_device_symbol(project_, symbol));
      } else if (is_about_an_empty_dll(error)) {
        follows_an_empty_dll = true;
      } else if (link.unjudged.empty()) {
        add_link_error(link, error);
      }
    }
    Words undefined;
    for (const std::string& symbol : link.undefined)
      undefined.push_back(without_import_prefix(symbol));
    if (!undefined.empty() && !follows_an_empty_dll) {
      symbols().study(undefined);
      for (const std::string& symbol : undefined) judge_undefined(link, symbol, uses);
    }
    if (notebook_.faults() == faults && !follows_an_empty_dll && undefined.empty())
      add_link_error(link, {link.diagnostics, {}});
  }

  void add_undefined_on_device(const Link& link, const std::string& name) {
    std::optional<Place> place;
    for (const Compile* compile : compiles_) {
      if (!place && compile->tool == "nvcc") place = first_use(project_, name, *compile);
    }
    notebook_.add("undefined-symbol", place ? *place : place_of_target(link),
                  text("`{}` is undefined in device code, so nvlink stops", name));
  }

  /// What `cuport check` advises of libraries is written for setup.py and load().
  bool add_pythons_cure(Finding& finding, const std::string& message) const {
    return project_.build.system == "python" && add_cure(finding, message, true);
  }

  bool is_about_an_empty_dll(const LinkError& error) const {
    const std::string file = error.missing_file();
    return !file.empty() && std::any_of(links_.begin(), links_.end(), [&](const Link* link) {
      const std::string dll = lower_case(target_of(link->output));
      const std::string library = lower_case(target_of(file));
      return is_empty_dll(*link) && (dll == library || dll == "lib" + library);
    });
  }

  void add_link_error(const Link& link, const LinkError& error) {
    const std::string file = error.missing_file();
    if (!file.empty()) return add_missing_library(link, file);
    const bool is_duplicate = starts_with(error.text, "duplicate symbol");
    const std::optional<Place> place = place_of_duplicate(error);
    Finding& finding =
        notebook_.add("link-error", place ? *place : place_of_target(link),
                      text("{} does not link: {}", name_of(link.output), as_phrase(error.text)));
    for (const std::string& line : error.context) {
      if (!is_duplicate || starts_with(line, "defined at ")) finding.details.push_back(line);
    }
    if (is_duplicate) finding.advice = "Define it in one source only, or make it inline or static.";
  }

  void add_missing_library(const Link& link, const std::string& file) {
    const std::string name = name_of(replaced(file, "\\", "/"));
    const std::string stem = stem_of(name);
    const auto place = project_.naming({name, "-l" + stem, stem}, kSignsOfLibraries);
    if (is_lacking_library(project_, name))
      return add_lack(place.value_or(project_.anywhere()), name);
    Finding& finding = notebook_.add("link-error", place ? *place : place_of_target(link),
                                     text("the linker cannot open {} (LNK1181)", name));
    finding.advice =
        "Link it only on the systems that have it, or name the folder of its build for "
        "Windows with --prefix.";
    add_pythons_cure(finding,
                     text("LINK : fatal error LNK1181: cannot open input file '{}'", name));
  }

  void judge_undefined(const Link& link, const std::string& symbol,
                       const std::map<std::string, Place>& uses) {
    const Symbols& all = symbols();
    const std::vector<Symbols::Need>& needs = all.needs_of(symbol);
    auto need = std::find_if(needs.begin(), needs.end(), [&](const Symbols::Need& each) {
      return has_input(link, *each.needer);
    });
    // The use is otherwise in a static library.
    if (need == needs.end()) need = needs.begin();
    const bool is_needed = need != needs.end();
    const Compile* definer = all.definer_of(symbol);
    const Link* dll = definer != nullptr ? dll_with(*definer) : nullptr;
    if (dll != nullptr && is_empty_dll(*dll)) return;
    if (is_needed && definer == nullptr &&
        (all.add_missing_export(*need, notebook_) ||
         all.add_mismatch(*need, Symbols::Doubts::errors, notebook_)))
      return;

    auto use = uses.find(all.in_full(symbol));
    if (use == uses.end()) use = uses.find(symbol);
    Place place = use != uses.end()
                      ? use->second
                      : place_of_use(link, all.name_of(symbol), is_needed ? need->needer : nullptr);
    if (definer == nullptr && is_lacking_symbol(project_, all.name_of(symbol)))
      return add_lack(place, all.name_of(symbol));
    if (notebook_.is_excluded(place.path)) place = place_of_target(link);
    Finding& finding = notebook_.add("undefined-symbol", place,
                                     text("`{}` is undefined, so {} does not link (LNK2019)",
                                          all.name_of(symbol), name_of(link.output)));
    if (all.in_full(symbol) != all.name_of(symbol))
      finding.details = {"needed: " + all.in_full(symbol)};
    if (definer != nullptr) {
      explain_definition(*definer, dll, finding);
    } else if (starts_with(symbol, "PyInit_")) {
      finding.advice =
          "On Windows a Python extension must define this function. Define it, or "
          "leave it out of the names that the build exports.";
    } else if (!add_pythons_cure(finding, "a.obj : error LNK2019: unresolved external symbol " +
                                              all.in_full(symbol))) {
      add_cure(finding, text("a(1): error C2065: '{}': undeclared identifier", symbol),
               !is_needed || need->needer->has_dropin());
    }
  }

  void add_lack(const Place& place, const std::string& name) {
    notebook_.add_failure(
        "stand-in", place,
        text("cuport's stand-ins for Microsoft's libraries lack `{}`. That is no finding in your "
             "code; --headers takes Microsoft's own.",
             name));
  }

  static bool has_input(const Link& link, const Compile& compile) {
    return std::find(link.inputs.begin(), link.inputs.end(), compile.object) != link.inputs.end();
  }

  const Link* dll_with(const Compile& compile) const {
    const auto dll = std::find_if(links_.begin(), links_.end(), [&](const Link* link) {
      return link->is_dll && has_input(*link, compile);
    });
    return dll == links_.end() ? nullptr : *dll;
  }

  /// The needer is not known where one command compiles and links, since it deletes its objects.
  Place place_of_use(const Link& link, const std::string& name, const Compile* needer) const {
    for (const Compile* compile : compiles_) {
      const bool may_need = needer != nullptr ? compile == needer : !is_file(compile->object);
      if (const auto place = may_need ? first_use(project_, name, *compile) : std::nullopt)
        return *place;
    }
    return needer != nullptr ? Place{needer->source} : place_of_target(link);
  }

  /// lld-link says "defined at FILE:LINE", or without a table of lines "defined at OBJECT".
  std::optional<Place> place_of_duplicate(const LinkError& error) const {
    if (auto place = users_place(error, "defined at ")) return place;
    const std::string name(before(error.text, "("));
    for (const std::string& line : error.context) {
      const std::string object = replaced(after(line, "defined at "), "./", "");
      for (const Compile* compile : compiles_) {
        if (!object.empty() &&
            (compile->object == object || ends_with(compile->object, "/" + object)))
          return first_mention(project_, name, *compile);
      }
    }
    return std::nullopt;
  }

  static void explain_definition(const Compile& definer, const Link* dll, Finding& finding) {
    const std::string source = display_path(definer.source);
    if (dll == nullptr) {
      finding.details.push_back(text("{} defines it, and is no part of this link.", source));
      return;
    }
    finding.details.push_back(text("{} defines it, in {}.", source, name_of(dll->output)));
    finding.advice =
        "Link with that DLL, and export the name with __declspec(dllexport). Users of "
        "a DLL's variable need __declspec(dllimport) too.";
  }

  void compare_what_was_not_linked() {
    // A file that did not compile may define what the others need.
    const bool is_whole = std::all_of(compiles_.begin(), compiles_.end(),
                                      [](const Compile* compile) { return compile->succeeded; });
    bool has_unjudged = false;
    std::set<std::string> linked;
    for (const Link* link : links_) {
      has_unjudged |= !link->unjudged.empty();
      if (link->unjudged.empty() && !is_archive(*link))
        linked.insert(link->inputs.begin(), link->inputs.end());
    }
    if (is_whole && !has_unjudged && !linked.empty()) return;
    std::map<std::string, Symbols::Need> needs;
    for (const Symbols::Need& need : symbols().unresolved()) {
      if (linked.count(need.needer->object) == 0) needs.emplace(need.symbol, need);
    }
    for (const Link* link : links_) {
      for (const std::string& judged : link->undefined) needs.erase(without_import_prefix(judged));
    }
    Words names;
    names.reserve(needs.size());
    for (const auto& each : needs) names.push_back(each.first);
    symbols().study(names);
    const auto doubts = is_whole ? Symbols::Doubts::warnings : Symbols::Doubts::dropped;
    for (const auto& [name, need] : needs) {
      if (!symbols().add_missing_export(need, notebook_))
        symbols().add_mismatch(need, doubts, notebook_);
    }
  }

  const Project& project_;
  const std::vector<const Compile*>& compiles_;
  const std::vector<const Link*>& links_;
  Notebook& notebook_;
  std::optional<Symbols> symbols_;
};

}  // namespace

void judge_links(const Project& project, const std::vector<const Compile*>& compiles,
                 const std::vector<const Link*>& links, Notebook& notebook) {
  Links(project, compiles, links, notebook).judge();
}

}  // namespace cuport::detail::judging
