#include "check/clang/shared_headers.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "check/clang/parallel.hpp"
#include "check/source/project.hpp"
#include "os/apart.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// For fewer, writing the header costs more than it saves.
constexpr std::size_t kFewestSharers = 5;

bool is_pragma_once(const Directive& directive) {
  return directive.name == "pragma" && directive.tokens[0] == "once";
}

bool is_read_once(const SourceFile& header) {
  return !header.directives.empty() &&
         (header.directives[0].is_include_guard || is_pragma_once(header.directives[0]));
}

/// The #include that comes before anything else in `file` but its guard; null if there is none.
const Directive* leading_include(const SourceFile& file) {
  const std::vector<Directive>& all = file.directives;
  std::size_t first = 0;
  if (is_read_once(file)) first = is_pragma_once(all[0]) ? 1 : 2;
  const bool leads =
      first < all.size() && all[first].name == "include" && all[first].next_code == 0;
  return leads ? &all[first] : nullptr;
}

/// Texts that may be read before `source` without changing its meaning, the one that covers most
/// of it first. The last is empty, and stands for the toolkit's headers.
std::vector<std::string> openings(const SourceFile& source, const CompileFlags& flags) {
  std::vector<std::string> texts;
  std::set<const SourceFile*> opened;
  for (const SourceFile* file = &source; file != nullptr;) {
    // Headers that include each other mean something else when the other comes first.
    if (!opened.insert(file).second) return {};
    const Directive* include = leading_include(*file);
    if (include == nullptr) break;
    const auto own = std::find_if(file->includes.begin(), file->includes.end(),
                                  [&](const auto& link) { return link.directive == include; });
    const std::vector<HeaderName> names = flags.project().headers_named(*file, *include);
    file = own != file->includes.end() ? own->file : nullptr;
    if (names.size() != 1) break;
    if (file == nullptr && !names[0].is_quoted)
      texts.push_back(text("#include <{}>\n", names[0].name));
    // A header with no guard cannot be read ahead, but the one that it begins with may be.
    if (file != nullptr && is_read_once(*file))
      texts.push_back(text("#include \"{}\"\n", file->path));
  }
  if (flags.is_cuda(source)) texts.emplace_back();
  return texts;
}

/// clang's arguments, and the text.
using Opening = std::pair<std::vector<std::string>, std::string>;
using Groups = std::map<Opening, std::vector<std::size_t>>;

Groups group_by_opening(const std::vector<Job>& jobs, const CompileFlags& flags) {
  std::vector<std::vector<Opening>> choices(jobs.size());
  std::map<Opening, std::size_t> counts;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const std::vector<std::string> arguments = flags.arguments(*jobs[i].file, jobs[i].reading);
    for (std::string& line : openings(*jobs[i].file, flags))
      ++counts[choices[i].emplace_back(arguments, std::move(line))];
  }
  Groups groups;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const auto best = std::find_if(choices[i].begin(), choices[i].end(), [&](const Opening& one) {
      return counts[one] >= kFewestSharers;
    });
    if (best != choices[i].end()) groups[*best].push_back(i);
  }
  return groups;
}

bool precompile(const Opening& opening, std::vector<VirtualFile> files, const std::string& path) {
  const std::string source = path + ".h";
  files.push_back({source, opening.second});
  std::vector<std::string> arguments = opening.first;
  arguments.emplace_back("-fpch-instantiate-templates");
  const Unit unit(source, arguments, files,
                  CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization, nullptr);
  // Errors are reported by the units that read the text.
  return unit.is_parsed() && unit.errors().empty() &&
         libclang().saveTranslationUnit(unit.handle(), path.c_str(), 0) == 0;
}

}  // namespace

SharedHeaders::SharedHeaders(const std::vector<Job>& jobs, const CompileFlags& flags,
                             const std::vector<VirtualFile>& files)
    : paths_(jobs.size()) {
  const Groups groups = group_by_opening(jobs, flags);
  std::vector<os::Task> tasks;
  std::vector<const std::vector<std::size_t>*> members;
  for (const auto& group : groups) {
    if (group.second.size() < kFewestSharers) continue;
    if (!scratch_) scratch_.emplace();
    const std::string path = scratch_->path_of(text("{}.pch", tasks.size()).c_str());
    const auto work = [&, path] { return precompile(group.first, files, path) ? path : ""; };
    tasks.push_back({work, flags.cpu_seconds(*jobs[group.second[0]].file)});
    members.push_back(&group.second);
  }
  os::run_apart(tasks, workers(flags.jobs()),
                [&](std::size_t task, os::Ending ending, const std::string& path) {
                  if (ending != os::Ending::finished) return;
                  for (std::size_t i = 1; i < members[task]->size(); ++i)
                    paths_[(*members[task])[i]] = path;
                });
}

}  // namespace cuport::detail
