#include "check/facts/removals.hpp"

#include <algorithm>
#include <map>

#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/fix/equivalences.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

std::string last_part(const std::string& name) { return name.substr(name.rfind(':') + 1); }

Finding& report_fault(Context& context, Place place, const std::string& name,
                      const Removal& removal) {
  Finding& finding = context.report(place, text("{} removed `{}`", removal.release, name));
  finding.advice = removal.advice.empty() ? text("Use `{}`.", removal.successor) : removal.advice;
  finding.headers = split(removal.needs, " ");
  return finding;
}

/// A file that asks whether the header is there, or that was given a macro to choose by, copes.
bool is_chosen(const SourceFile& file, const Directive& include) {
  return include.reach.tests_toolkit || (include.depth > 0 && contains(file.text, "__has_include"));
}

}  // namespace

bool LibraryNames::holds(const Tokens& tokens, int index) {
  if (facts_.is_system_name(file_, tokens, index)) return true;
  if (tokens[index - 1].in(". -> ::")) return false;
  const auto [entry, is_new] = is_old_.try_emplace(tokens[index].text);
  if (is_new) entry->second = is_defined_for_old_toolkits_alone(entry->first);
  return entry->second;
}

bool LibraryNames::is_defined_for_old_toolkits_alone(std::string_view name) const {
  std::vector<Reach> definitions;
  for (const Project::Macro& macro : facts_.project().macros(file_, name))
    definitions.push_back(macro.define->reach);
  for (const SourceFile* other : facts_.project().neighbours(file_)) {
    for (const Declaration& declaration : other->declarations) {
      const Token& declared = other->code[declaration.name];
      if (declaration.has_body && declared == name) definitions.push_back(declared.reach);
    }
  }
  return !definitions.empty() &&
         std::all_of(definitions.begin(), definitions.end(), [](const Reach& reach) {
           return reach.is_for_old_toolkit || !reach.on_windows;
         });
}

void report_removals(Context& context, const SourceFile& file, const std::vector<Removal>& table) {
  const Facts& facts = context.facts;
  std::map<std::string, const Removal*> by_name;
  std::string words;
  for (const Removal& removal : table) {
    for (const std::string& name : split(removal.names, " ")) {
      by_name[name] = &removal;
      words += last_part(name) + " ";
    }
  }
  for (const Directive& directive : file.directives) {
    for (const HeaderName& header : facts.project().headers_named(file, directive)) {
      const auto row = by_name.find(header.name);
      if (row == by_name.end() || is_chosen(file, directive) ||
          facts.project().has_header(header.name))
        continue;
      Finding& finding = report_fault(context, header.place, header.name, *row->second);
      const Offset begin = header.place.offset + 1;
      const std::string& successor = row->second->successor;
      if (!successor.empty()) finding.suggestion = {{begin, begin + header.name.size(), successor}};
    }
  }
  LibraryNames library_names(facts, file);
  file.for_each(words, [&](const Tokens& tokens, int i) {
    const bool is_qualified = tokens[i - 1] == "::" && tokens[i - 2].is_word();
    const TokenRange range = {is_qualified ? i - 2 : i, i + 1};
    const std::string name = text("{}{}{}", is_qualified ? tokens[i - 2].text : "",
                                  is_qualified ? "::" : "", tokens[i].text);
    const auto row = by_name.find(name);
    if (row == by_name.end() || tokens[i].reach.tests_toolkit) return;
    // A project may hold its own copy of the library, or supply the name itself.
    if (is_qualified ? facts.sight().has({&file, tokens[i].begin}, Sight::kOwn)
                     : !library_names.holds(tokens, i))
      return;
    Finding& finding =
        report_fault(context, {&file, tokens[range.begin].begin}, name, *row->second);
    const bool is_rooted = tokens[range.begin - 1] == "::";
    const Token& outer = tokens[range.begin - 2];
    const bool has_outer = is_rooted && outer.is_word() && outer != "return";
    // Any other may be a namespace in which the project wraps the library.
    if (row->second->successor.empty() || (has_outer && !outer.in("at c10"))) return;
    const int first = range.begin - (has_outer ? 2 : is_rooted ? 1 : 0);
    propose_replacement(facts, finding,
                        replacing(tokens, {first, range.end}, row->second->successor));
  });
}

std::vector<Symptom> symptoms_of(const std::vector<Removal>& table) {
  std::vector<std::string> headers;
  std::vector<std::string> names;
  std::map<std::string, std::vector<std::string>> members;
  for (const Removal& removal : table) {
    for (const std::string& name : split(removal.names, " ")) {
      if (contains(name, "::")) {
        members[name.substr(0, name.find(':'))].push_back(last_part(name));
      } else {
        (contains(name, ".") ? headers : names).push_back(name);
      }
    }
  }
  std::vector<Symptom> symptoms = {
      undefined_name(join(names, " ")),
      {"C1083", any_of_words(join(headers, " ")),
       text("a.cu(1): fatal error C1083: Cannot open include file: '{}'", headers.front())}};
  for (const auto& [space, list] : members) {
    // nvcc names the namespace first, and cl the member.
    symptoms.push_back(
        {"C2039", text(R"((?=.*["']{}\b).*["']({})["'])", space, join(list, "|")),
         text(R"(a.cu(1): error: namespace "{}" has no member "{}")", space, list.front())});
  }
  return symptoms;
}

}  // namespace cuport::detail
