#include "judge/symbols.hpp"

#include <algorithm>
#include <stdexcept>

#include "judge/mentions.hpp"
#include "judge/phrases.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

constexpr std::string_view kImportPrefix = "__imp_";
constexpr std::size_t kNowhere = std::string::npos;

os::Outcome run_llvm(const Project& project, const char* program, const Words& arguments) {
  return os::capture(os::to_path(project.result.toolchain.llvm) / program, arguments);
}

/// A symbol of C stays as it is, and so does one that llvm-undname cannot read.
void demangle(const Project& project, const std::set<std::string>& symbols, const Words& options,
              std::map<std::string, std::string>& readable) {
  // A mangled name has at most 4,096 characters, and a command line a megabyte or more.
  constexpr std::size_t kMostAtOnce = 250;
  Words mangled;
  for (const std::string& symbol : symbols) {
    if (readable.try_emplace(symbol, symbol).second && starts_with(symbol, "?"))
      mangled.push_back(symbol);
  }
  for (std::size_t first = 0; first < mangled.size(); first += kMostAtOnce) {
    Words arguments = options;
    for (std::size_t i = first; i < std::min(first + kMostAtOnce, mangled.size()); ++i)
      arguments.push_back(mangled[i]);
    // It prints each name, and that name's meaning on the next line.
    const Words lines = split_lines(run_llvm(project, "llvm-undname", arguments).output);
    for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
      if (starts_with(lines[i], "?") && !lines[i + 1].empty() &&
          !starts_with(lines[i + 1], "error:"))
        readable[lines[i]] = lines[i + 1];
    }
  }
}

/// The innermost identifier, which two symbols share if either may be meant for the other.
std::string identifier_of(const std::string& symbol) {
  const std::string_view head = before(symbol, "@");
  return std::string(head.substr(std::min(head.find_first_not_of("?$"), head.size())));
}

std::string without_parameters(const std::string& signature) {
  const std::size_t close = signature.rfind(')');
  if (close == kNowhere || signature.find('>', close) != kNowhere) return signature;
  int depth = 0;
  for (std::size_t i = close; i > 0; --i) {
    if (signature[i] == ')') ++depth;
    if (signature[i] == '(' && --depth == 0) return signature.substr(0, i);
  }
  return signature;
}

/// Without what Linux's mangled names leave out.
std::string as_on_linux(std::string signature) {
  for (const std::string_view key : {"class ", "struct ", "union ", "enum "}) {
    for (auto at = find_word(signature, key); at != kNowhere; at = find_word(signature, key, at))
      signature.erase(at, key.size());
  }
  signature = replaced(replaced(signature, " __restrict", ""), "__restrict", "");
  signature = replaced(replaced(signature, "*const,", "*,"), "*const)", "*)");
  return replaced(signature, "__int64", "long");
}

const std::set<std::string>& symbols_like(
    const std::string& symbol, const std::map<std::string, std::set<std::string>>& index) {
  static const std::set<std::string> none;
  const auto found = index.find(identifier_of(symbol));
  return found == index.end() ? none : found->second;
}

}  // namespace

std::string without_import_prefix(const std::string& symbol) {
  return symbol.substr(starts_with(symbol, kImportPrefix) ? kImportPrefix.size() : 0);
}

std::string name_of_device_symbol(const Project& project, const std::string& symbol) {
  const os::Outcome readable = run_llvm(project, "llvm-cxxfilt", {symbol});
  return readable.succeeded ? without_parameters(std::string(trimmed(readable.output))) : symbol;
}

Symbols::Symbols(const Project& project, const std::vector<const Compile*>& compiles)
    : project_(project) {
  for (const Compile* compile : compiles) {
    if (compile->succeeded && is_object(compile->object) && is_file(compile->object))
      read_object(*compile);
  }
  read_torch_exports();
}

/// A row is "[ 9](sec  1)(fl 0x00)(ty  20)(scl   2) (nx 0) 0x00000000 NAME". That of a section is
/// followed by "AUX ... comdat N".
void Symbols::read_object(const Compile& compile) {
  const os::Outcome listing = run_llvm(project_, "llvm-objdump", {"--syms", compile.object});
  if (!listing.succeeded)
    throw std::runtime_error(
        text("cannot read the symbols of {}: {}", compile.object, listing.output));
  const auto field = [](std::string_view row, std::string_view name) {
    return std::string(trimmed(before(after(row, name), ")")));
  };
  std::set<std::string> shared_sections;
  std::string section;
  for (const std::string& row : split_lines(listing.output)) {
    if (starts_with(row, "AUX") && is_one_of(trimmed(after(row, " comdat ")), "2 3 4 5 6"))
      shared_sections.insert(section);
    if (!starts_with(row, "[")) continue;
    section = field(row, "(sec");
    const bool is_external = field(row, "(scl") == "2";
    if (!is_external) continue;
    const std::string_view rest = after(row, ") 0x");
    const std::string name(after(rest, " "));
    // A common symbol of C has no section either, but it has a size.
    if (section == "0" && before(rest, " ").find_first_not_of('0') == kNowhere) {
      const std::string symbol = without_import_prefix(name);
      needs_[symbol].push_back({symbol, &compile, symbol != name});
    } else {
      definitions_.emplace(name, Definition{&compile, shared_sections.count(section) != 0});
      defined_by_identifier_[identifier_of(name)].insert(name);
    }
  }
}

void Symbols::read_torch_exports() {
  const std::string& path = project_.result.toolchain.torch_exports;
  if (path.empty()) return;
  for (const std::string& symbol : split(read_file(path), "\r\n")) {
    if (starts_with(symbol, "??$")) exported_by_identifier_[identifier_of(symbol)].insert(symbol);
  }
}

std::vector<Symbols::Need> Symbols::unresolved() const {
  std::vector<Need> found;
  for (const auto& [symbol, needs] : needs_) {
    if (definitions_.count(symbol) == 0) found.insert(found.end(), needs.begin(), needs.end());
  }
  return found;
}

const std::vector<Symbols::Need>& Symbols::needs_of(const std::string& symbol) const {
  static const std::vector<Need> none;
  const auto found = needs_.find(symbol);
  return found == needs_.end() ? none : found->second;
}

const Compile* Symbols::definer_of(const std::string& symbol) const {
  const auto found = definitions_.find(symbol);
  return found == definitions_.end() ? nullptr : found->second.definer;
}

void Symbols::study(const Words& symbols) {
  std::set<std::string> wanted(symbols.begin(), symbols.end());
  std::set<std::string> identifiers;
  for (const std::string& symbol : symbols) {
    if (!identifiers.insert(identifier_of(symbol)).second) continue;
    for (const auto* index : {&defined_by_identifier_, &exported_by_identifier_}) {
      const std::set<std::string>& rivals = symbols_like(symbol, *index);
      wanted.insert(rivals.begin(), rivals.end());
    }
  }
  demangle(project_, wanted, {}, declarations_);
  demangle(project_, wanted,
           {"--no-access-specifier", "--no-calling-convention", "--no-member-type",
            "--no-return-type", "--no-variable-type"},
           signatures_);
}

const std::string& Symbols::in_full(const std::string& symbol) const {
  return declarations_.at(symbol);
}

const std::string& Symbols::signature_of(const std::string& symbol) const {
  return signatures_.at(symbol);
}

std::string Symbols::name_of(const std::string& symbol) const {
  return without_parameters(signature_of(symbol));
}

bool Symbols::add_mismatch(const Need& need, Doubts doubts, Notebook& notebook) const {
  const std::string name = name_of(need.symbol);
  const std::string linuxs_name = as_on_linux(name);
  const bool is_imported =
      need.is_imported || starts_with(name, "std::") || starts_with(name, "operator");
  std::string sure;
  std::string likely;
  for (const std::string& rival : symbols_like(need.symbol, defined_by_identifier_)) {
    const auto [first, last] = definitions_.equal_range(rival);
    const auto is_needers = [&](const auto& each) { return each.second.definer == need.needer; };
    if (rival == need.symbol || as_on_linux(name_of(rival)) != linuxs_name ||
        std::any_of(first, last, is_needers))
      continue;
    const bool is_spare = !is_imported && needs_.count(rival) == 0 && !first->second.is_shared;
    const bool links_on_linux =
        as_on_linux(signature_of(rival)) == as_on_linux(signature_of(need.symbol));
    const bool differs_by_extern_c = starts_with(rival, "?") != starts_with(need.symbol, "?");
    if (links_on_linux || (is_spare && differs_by_extern_c && sure.empty())) sure = rival;
    // Any other may be an overload, beside one in a library that was not compiled.
    if (is_spare && likely.empty() && doubts != Doubts::dropped) likely = rival;
  }
  const std::string& rival = sure.empty() ? likely : sure;
  if (rival.empty()) return false;
  const auto spelt = [this](const std::string& symbol) {
    return starts_with(symbol, "?") ? in_full(symbol) : "extern \"C\" " + symbol;
  };
  const Compile& definer = *definer_of(rival);
  report::Finding& finding = notebook.add(
      "symbol-mismatch",
      first_mention(project_, name_of(rival), definer).value_or(Place{definer.source}),
      text("`{}` is defined under another name than {} needs, so the link fails (LNK2019)", name,
           display_path(need.needer->source)));
  finding.details = {"defined: " + spelt(rival), "needed:  " + spelt(need.symbol)};
  if (sure.empty() && doubts == Doubts::warnings) finding.severity = report::Severity::warning;
  return true;
}

bool Symbols::add_missing_export(const Need& need, Notebook& notebook) const {
  const std::set<std::string>& instances = symbols_like(need.symbol, exported_by_identifier_);
  // The stand-ins for the standard library's types need not have Microsoft's names.
  if (!starts_with(need.symbol, "??$") || instances.count(need.symbol) != 0 ||
      contains(signature_of(need.symbol), "std::"))
    return false;
  const std::string name = name_of(need.symbol);
  const std::string generic = without_template_arguments(name);
  if (std::none_of(instances.begin(), instances.end(), [&](const std::string& instance) {
        return without_template_arguments(name_of(instance)) == generic;
      }))
    return false;

  notebook.add("missing-export",
               first_use(project_, name, *need.needer).value_or(Place{need.needer->source}),
               text("PyTorch for Windows does not have `{}`, so the link fails (LNK2001)", name));
  return true;
}

}  // namespace cuport::detail::judging
