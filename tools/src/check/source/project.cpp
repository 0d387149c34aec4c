#include "check/source/project.hpp"

#include <algorithm>
#include <stdexcept>

#include "check/build/lexer.hpp"
#include "check/build/script.hpp"
#include "check/clang/parallel.hpp"
#include "check/clang/unit.hpp"
#include "check/source/kernel_strings.hpp"
#include "check/source/limits.hpp"
#include "check/source/outline.hpp"
#include "check/source/reach.hpp"
#include "front/git.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// Files in these languages may include a header, but cannot read C's types or standard headers.
constexpr std::string_view kOtherLanguages = ".s .sx .asm .cl .metal .glsl .comp .hlsl .rc .f .f90";

bool has_build_file(const std::string& folder) {
  return is_file(folder + "/setup.py") || is_file(folder + "/CMakeLists.txt") ||
         is_file(folder + "/pyproject.toml");
}

/// The enclosing repository, else the outermost folder with a build file, else nothing.
std::string top_of_project(std::string folder) {
  std::string top;
  for (; folder != folder_of(folder); folder = folder_of(folder)) {
    if (front::is_top_of_repository(folder)) return folder;
    if (has_build_file(folder)) top = folder;
  }
  return top;
}

std::size_t shared_prefix(const std::string& a, const std::string& b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

HeaderName read_header_name(const SourceFile& file, const Tokens& tokens) {
  const Token& first = tokens[0];
  const Place place = {&file, first.begin};
  if (first.kind == Token::Kind::string) {
    return {std::string(first.text.substr(1, first.text.size() - 2)), true, place};
  }
  const int close = tokens.find(">", {0, tokens.size()});
  if (first != "<" || close == Token::kNone) return {};
  return {file.slice(first.end(), tokens[close].begin), false, place};
}

void collect(const SourceFile& start, std::vector<SourceFile::Inclusion> SourceFile::* direction,
             std::set<const SourceFile*>& found) {
  for (std::vector<const SourceFile*> pending = {&start}; !pending.empty();) {
    const SourceFile* file = pending.back();
    pending.pop_back();
    if (!found.insert(file).second) continue;
    for (const auto& inclusion : file->*direction) pending.push_back(inclusion.file);
  }
}

/// The names of files, without their folders, that end a "..." or <...> in `source`.
std::set<std::string> file_names_in(const std::string& source) {
  constexpr std::size_t kLongestName = 255;
  std::set<std::string> names;
  std::size_t begin = 0;
  for (std::size_t end = source.find_first_of("\"<>/\n"); end != std::string::npos;
       end = source.find_first_of("\"<>/\n", begin)) {
    if ((source[end] == '"' || source[end] == '>') && end - begin <= kLongestName) {
      std::string name = source.substr(begin, end - begin);
      if (contains(name, ".")) names.insert(std::move(name));
    }
    begin = end + 1;
  }
  return names;
}

void read_tokens(SourceFile& file) {
  const bool is_too_large = file.text.size() > kLargestFileMebibytes << 20;
  if (is_too_large) file.refusal = text("It is larger than {} MiB.", kLargestFileMebibytes);
  outline(file, is_too_large ? std::vector<Token>() : lex(file.text, file.mark_size()));
}

}  // namespace

Project::Project(const CheckOptions& options) : options_(options), selection_(options) {
  for (const std::string& path : selection_.all) paths_by_name_[name_of(path)].insert(path);
  for (const std::string& path : selection_.chosen) load(path, true);
  if (files_.empty() && selection_.skipped.empty() && selection_.gaps.empty()) {
    throw std::runtime_error(
        text("there is no C, C++ or CUDA source, setup.py or CMake file to "
             "check in {}",
             join(options.paths, ", ")));
  }
  for (const std::string& path : options.paths) {
    survey_surroundings(is_folder(path) ? real_path(path) : folder_of(real_path(path)));
  }
  load_includers();
}

void Project::survey_surroundings(const std::string& folder) {
  const std::string top = top_of_project(folder);
  const auto is_known = [&](const std::string& path) {
    return std::find(folders_.begin(), folders_.end(), path) != folders_.end();
  };
  if (!top.empty() && !is_known(top)) {
    for (const std::string& file : files_below(top, is_foreign_folder)) {
      paths_by_name_[name_of(file)].insert(file);
    }
  }
  for (std::string above = folder; !is_known(above); above = folder_of(above)) {
    folders_.push_back(above);
    for (const char* name : {"/setup.py", "/CMakeLists.txt"}) {
      if (is_file(above + name)) load(above + name, false);
    }
    if (top.empty() || above == top) break;
  }
}

SourceFile& Project::load(const std::string& path, bool is_checked) {
  if (const auto known = files_.find(path); known != files_.end()) return *known->second;
  const FileKind kind = kind_of(path) == FileKind::other ? FileKind::header : kind_of(path);
  SourceFile& file = *(files_[path] = std::make_unique<SourceFile>(path, kind, is_checked));
  if (kind == FileKind::python)
    file.describes_a_build = selection_.is_named(path) || is_build_script(path, file.text);
  (file.is_build_file() ? build_files_ : sources_).push_back(&file);
  return file;
}

// A file that is only ever #included makes sense only inside the file that includes it.
void Project::load_includers() {
  std::map<std::string, std::vector<std::string>> naming;
  for (const auto& [name, paths] : paths_by_name_) {
    const FileKind kind = kind_of(name);
    const bool is_source = kind == FileKind::c || kind == FileKind::cpp || kind == FileKind::cuda ||
                           kind == FileKind::header;
    if (!is_source && !is_one_of(extension_of(name), kOtherLanguages)) continue;
    for (const std::string& path : paths) {
      if (files_.count(path) != 0 || !is_file(path) || (is_source && selection_.is_excluded(path)))
        continue;
      for (const std::string& named : file_names_in(read_file(path))) {
        if (is_source) naming[named].push_back(path);
        if (!is_source) named_by_other_languages_.emplace(named, path);
      }
    }
  }
  // The list grows as the loop runs.
  for (std::size_t done = 0; done != sources_.size(); ++done) {
    const auto includers = naming.extract(name_of(sources_[done]->path));
    if (!includers) continue;
    for (const std::string& path : includers.mapped()) load(path, false);
  }
}

std::string Project::includer_in_other_language(const SourceFile& file) const {
  if (named_by_other_languages_.empty()) return "";
  for (const SourceFile* header : including(file)) {
    const auto found = named_by_other_languages_.find(name_of(header->path));
    if (found != named_by_other_languages_.end()) return found->second;
  }
  return "";
}

Macros Project::given_macros() const {
  Macros macros;
  for (const std::string& definition : options_.definitions)
    macros.given[definition.substr(0, definition.find('='))] = true;
  for (const std::string& name : options_.undefinitions) macros.given[name] = false;
  for (const SourceFile* file : build_files_) {
    if (!file->describes_a_build) continue;
    const auto add = [&macros](std::string_view value) {
      for (const std::string& word : split(value, " \"'=;:,<>${}/-"))
        macros.in_build_files.insert({word, word.substr(word[0] == 'D' ? 1 : 0)});
    };
    for (const Token& token : file->code.items) add(token.text);
    for (const build::Mention& string : build::script_of(*file).strings) add(string.text);
  }
  return macros;
}

void Project::add_inline_source(const SourceFile& host, const build::InlineSource& source) {
  const std::string path =
      text("{}.{}{}", host.path, files_.size(), source.is_cuda ? ".cu" : ".cpp");
  files_[path] = std::make_unique<SourceFile>(path, kind_of(path), host, source.code);
  files_[path]->is_kernel_text = source.is_kernel_text;
  sources_.push_back(files_[path].get());
}

void Project::read_sources() {
  for (std::size_t linked = 0; linked != sources_.size();) {
    linked = sources_.size();
    in_parallel("reading", linked, options_.jobs, [this](std::size_t i) {
      if (!sources_[i]->is_lexed) read_tokens(*sources_[i]);
    });
    link_inclusions();
  }
  neighbours_.clear();
  trace_reach(sources_, given_macros());
}

void Project::refresh() {
  build::read_scripts(build_files_);
  for (SourceFile* file : build_files_) lex_build_file(*file);
  // An edit of a file moves its strings, so the code in them is read anew each time.
  const auto has_host = [](const SourceFile* file) { return file->host != nullptr; };
  sources_.erase(std::remove_if(sources_.begin(), sources_.end(), has_host), sources_.end());
  for (auto entry = files_.begin(); entry != files_.end();)
    entry = has_host(entry->second.get()) ? files_.erase(entry) : std::next(entry);
  for (const SourceFile* script : build_files_) {
    for (const build::InlineSource& source : build::script_of(*script).sources)
      add_inline_source(*script, source);
  }
  read_sources();
  const auto calls_nvrtc = [](const SourceFile* file) {
    return contains(file->text, "nvrtcCreateProgram");
  };
  if (std::none_of(sources_.begin(), sources_.end(), calls_nvrtc)) return;
  for (const SourceFile* file : std::vector(sources_)) {
    const std::string code = has_host(file) ? "" : kernel_strings(*file);
    if (!code.empty()) add_inline_source(*file, {true, true, code});
  }
  read_sources();
}

void Project::link_inclusions() {
  macros_.clear();
  for (SourceFile* file : sources_) {
    file->includes.clear();
    file->includers.clear();
    for (const Directive& directive : file->directives) {
      if (directive.name == "define") macros_[directive.macro.text].push_back({file, &directive});
    }
  }
  for (SourceFile* file : std::vector(sources_)) {
    for (const Directive& directive : file->directives) {
      for (const HeaderName& header : headers_named(*file, directive)) {
        const std::string path = resolve(*file, header);
        if (path.empty() || path == file->path) continue;
        SourceFile& included = load(path, files_.count(path) == 0 && selection_.holds(path));
        file->includes.push_back({&included, &directive});
        included.includers.push_back({file, &directive});
      }
    }
  }
}

std::string Project::resolve(const SourceFile& from, const HeaderName& header) const {
  const std::string beside = folder_of(from.path) + "/" + header.name;
  if (header.is_quoted && is_file(beside)) return real_path(beside);
  const auto candidates = paths_by_name_.find(name_of(header.name));
  // <vector> and its kin are the standard library's, whatever the project has.
  const bool is_standard =
      !header.is_quoted && header.name.find_first_of("./") == std::string::npos;
  if (candidates == paths_by_name_.end() || is_standard) return "";
  std::string nearest;
  for (const std::string& path : candidates->second) {
    if (!ends_with(path, "/" + header.name)) continue;
    if (shared_prefix(path, from.path) > shared_prefix(nearest, from.path)) nearest = path;
  }
  return nearest;
}

std::vector<SourceFile*> Project::checked_files() const {
  std::vector<SourceFile*> checked;
  for (const auto& [path, file] : files_) {
    if (file->is_checked) checked.push_back(file.get());
  }
  return checked;
}

const SourceFile* Project::find(const std::string& path) const {
  const auto found = files_.find(path);
  return found != files_.end() ? found->second.get() : nullptr;
}

std::vector<std::string> Project::paths_with(std::string_view extensions) const {
  std::vector<std::string> found;
  for (const auto& [name, paths] : paths_by_name_) {
    if (is_one_of(extension_of(name), extensions))
      found.insert(found.end(), paths.begin(), paths.end());
  }
  return found;
}

std::vector<HeaderName> Project::headers_named(const SourceFile& file,
                                               const Directive& include) const {
  if (include.name != "include") return {};
  if (HeaderName header = read_header_name(file, include.tokens); header.place) return {header};
  std::vector<HeaderName> headers;
  const auto definitions = macros_.find(include.tokens[0].text);
  if (definitions == macros_.end()) return headers;
  for (const Macro& macro : definitions->second) {
    HeaderName header = read_header_name(*macro.file, macro.define->tokens);
    if (header.place) headers.push_back(std::move(header));
  }
  return headers;
}

bool Project::has_header(const std::string& name) const {
  const auto candidates = paths_by_name_.find(name_of(name));
  return candidates != paths_by_name_.end() &&
         std::any_of(candidates->second.begin(), candidates->second.end(),
                     [&](const std::string& path) { return ends_with(path, "/" + name); });
}

std::vector<std::string> Project::include_folders(const SourceFile& root) const {
  std::set<std::string> folders;
  for (const SourceFile* file : included_from(root)) {
    for (const auto& [included, directive] : file->includes) {
      const std::string& path = included->path;
      for (const HeaderName& header : headers_named(*file, *directive)) {
        const bool is_beside =
            header.is_quoted && path == folder_of(file->path) + "/" + header.name;
        if (is_beside || !directive->reach.on_linux || !ends_with(path, "/" + header.name))
          continue;
        folders.insert(path.substr(0, path.size() - header.name.size() - 1));
      }
    }
  }
  return {folders.begin(), folders.end()};
}

std::set<const SourceFile*> Project::included_from(const SourceFile& file) const {
  std::set<const SourceFile*> found;
  collect(file, &SourceFile::includes, found);
  return found;
}

std::set<const SourceFile*> Project::including(const SourceFile& file) const {
  std::set<const SourceFile*> found;
  collect(file, &SourceFile::includers, found);
  return found;
}

const std::set<const SourceFile*>& Project::neighbours(const SourceFile& file) const {
  std::set<const SourceFile*>& found = neighbours_[&file];
  if (found.empty()) {
    for (const SourceFile* includer : including(file))
      collect(*includer, &SourceFile::includes, found);
  }
  return found;
}

std::vector<Project::Macro> Project::macros(const SourceFile& file, std::string_view name) const {
  std::vector<Macro> visible;
  const auto definitions = macros_.find(name);
  if (definitions == macros_.end()) return visible;
  for (const Macro& macro : definitions->second) {
    if (neighbours(file).count(macro.file) != 0) visible.push_back(macro);
  }
  return visible;
}

}  // namespace cuport::detail
