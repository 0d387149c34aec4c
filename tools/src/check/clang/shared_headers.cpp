#include "check/clang/shared_headers.hpp"

#include <algorithm>

#include "check/clang/parallel.hpp"
#include "check/clang/wire.hpp"
#include "check/source/project.hpp"
#include "os/apart.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

using Opening = SharedHeaders::Opening;

// For fewer, writing the header costs more than it saves. PyTorch's always pays, since the bodies
// of its functions, which no rule reads, are left out.
constexpr std::size_t kFewestSharers = 5;

// The macros that configure PyTorch's headers, or those that they include, begin with these.
constexpr std::string_view kPrefixesOfPytorch = "_ AT_ C10_ NDEBUG PYBIND11_ Py_ TORCH_ USE_";

bool configures_pytorch(std::string_view macro) {
  const std::vector<std::string> prefixes = split(kPrefixesOfPytorch, " ");
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](auto& prefix) { return starts_with(macro, prefix); });
}

/// Follows a unit's directives for as long as a library's header may be read ahead of them.
struct Lead {
  const Project& project;
  /// The #include lines of all the libraries, and of PyTorch alone.
  std::string all = {};
  std::string of_pytorch = {};
  /// After a macro or a conditional of the project's, only PyTorch's headers are taken.
  bool is_plain = true;
  std::set<const SourceFile*> entered = {};

  /// Returns whether the directives that follow the file may be read too.
  bool enter(const SourceFile& file) {
    if (!entered.insert(&file).second) return true;
    auto own = file.includes.begin();
    std::string_view guard;
    for (const Directive& directive : file.directives) {
      if (directive.is_include_guard) guard = directive.tokens[0].text;
      const bool is_own = own != file.includes.end() && own->directive == &directive;
      const SourceFile* included = is_own ? own->file : nullptr;
      while (own != file.includes.end() && own->directive == &directive) ++own;
      if (directive.next_code > 0) return false;
      const bool is_macro = is_one_of(directive.name, "define undef") && directive.macro != guard;
      if (is_macro && configures_pytorch(directive.name == "undef" ? directive.tokens[0].text
                                                                   : directive.macro.text))
        return false;
      is_plain = is_plain && !is_macro && directive.depth == 0;
      if (directive.depth > 0) continue;
      if (included != nullptr && !enter(*included)) return false;
      for (const HeaderName& header : project.headers_named(file, directive)) {
        if (included != nullptr) break;
        const std::string line = text("#include <{}>\n", header.name);
        if (is_of_pytorch(header.name)) of_pytorch += line;
        if (is_plain) all += line;
      }
    }
    return file.code.size() == 0;
  }
};

/// What may be read before the job's file without changing its meaning, the best first.
std::vector<Opening> openings(Job job, const CompileFlags& flags, bool& is_pytorchs) {
  job.reading.extra_macros.clear();
  const std::vector<std::string> arguments = flags.arguments_for_libraries(*job.file, job.reading);
  Lead lead = {flags.project()};
  lead.enter(*job.file);
  is_pytorchs = flags.has_pytorch() && !lead.of_pytorch.empty();
  if (is_pytorchs) return {{arguments, lead.of_pytorch}};
  std::vector<Opening> choices;
  if (!lead.all.empty()) choices.emplace_back(arguments, lead.all);
  // The toolkit's headers come before any text.
  if (flags.is_cuda(*job.file)) choices.emplace_back(arguments, "");
  return choices;
}

/// Returns the files that it holds; none if it was not written.
std::set<std::string> write(const Opening& opening, std::vector<VirtualFile> files,
                            const std::string& path) {
  const std::string source = path + ".h";
  files.push_back({source, opening.second});
  std::vector<std::string> arguments = opening.first;
  arguments.insert(arguments.begin(),
                   {"-fpch-instantiate-templates", "-I", std::string(kOperatorListsFolder)});
  const Unit unit(source, arguments, files,
                  CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization |
                      CXTranslationUnit_SkipFunctionBodies,
                  nullptr);
  // Errors are reported by the units that read the text.
  if (!unit.is_parsed() || !unit.errors().empty() ||
      libclang().saveTranslationUnit(unit.handle(), path.c_str(), 0) != 0)
    return {};
  return unit.paths_read();
}

}  // namespace

std::vector<std::string> SharedHeaders::paths_for(const std::vector<Job>& jobs,
                                                  const CompileFlags& flags) {
  std::vector<std::vector<Opening>> choices;
  std::map<Opening, std::size_t> counts;
  for (const Job& job : jobs) {
    bool is_pytorchs = false;
    for (const Opening& opening : choices.emplace_back(openings(job, flags, is_pytorchs)))
      counts[opening] += is_pytorchs || made_.count(opening) != 0 ? kFewestSharers : 1;
  }
  std::vector<const Opening*> chosen;
  std::map<Opening, int> missing;
  for (const std::vector<Opening>& some : choices) {
    const auto best = std::find_if(some.begin(), some.end(), [&](const Opening& one) {
      return counts[one] >= kFewestSharers;
    });
    if (best != some.end() && made_.count(*best) == 0)
      missing[*best] = flags.cpu_seconds(*jobs[chosen.size()].file);
    chosen.push_back(best != some.end() ? &*best : nullptr);
  }
  precompile(missing, flags);
  std::vector<std::string> paths;
  paths.reserve(chosen.size());
  for (const Opening* opening : chosen) paths.push_back(opening != nullptr ? made_[*opening] : "");
  return paths;
}

void SharedHeaders::precompile(const std::map<Opening, int>& seconds, const CompileFlags& flags) {
  if (seconds.empty()) return;
  if (!scratch_) scratch_.emplace();
  std::vector<os::Task> tasks;
  std::vector<std::string*> paths;
  for (const auto& entry : seconds) {
    const std::string path = scratch_->path_of(text("{}.pch", made_.size()).c_str());
    paths.push_back(&(made_[entry.first] = path));
    const auto work = [&, path] {
      WireWriter wire;
      wire.put(write(entry.first, flags.virtual_files(), path));
      return std::move(wire.bytes);
    };
    tasks.push_back({work, entry.second});
  }
  os::run_apart(tasks, workers(flags.jobs()),
                [&](std::size_t task, os::Ending ending, const std::string& bytes) {
                  std::set<std::string> read;
                  if (ending == os::Ending::finished) WireReader(bytes).get(read);
                  if (read.erase(real_path(*paths[task] + ".h")) == 0) paths[task]->clear();
                  paths_read_.merge(read);
                });
}

}  // namespace cuport::detail
