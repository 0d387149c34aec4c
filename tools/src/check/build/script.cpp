#include "check/build/script.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "os/files.hpp"
#include "os/process.hpp"
#include "os/scratch.hpp"
#include "text.hpp"
#include "toolkit/finder.hpp"
#include "words.hpp"

namespace cuport::detail::build {
namespace {

using Json = nlohmann::json;

constexpr std::pair<const char*, const char*> kProgram[] = {
#include "python_program.inc"
};
constexpr std::pair<std::string_view, Use> kUses[] = {
    {"compiler", kCompiler}, {"nvcc", kNvcc},
    {"linker", kLinker},     {"libraries", kLibraries},
    {"loader", kLoader},     {"architectures", kArchitectures},
    {"unknown", kUnknown},   {"requirements", kRequirements}};

Use uses_named(const std::string& names) {
  Use uses = 0;
  for (const auto& [name, use] : kUses) uses |= is_one_of(name, names) ? use : 0U;
  return uses;
}

Mention as_mention(const Json& fact) {
  return {fact.value("text", ""),
          fact.value("begin", Offset()),
          fact.value("end", Offset()),
          {!fact.contains("skips_windows"), !fact.contains("skips_linux")},
          uses_named(fact.value("uses", "")),
          uses_named(fact.value("uses_on_windows", "")),
          fact.contains("is_listed"),
          fact.contains("follows"),
          fact.contains("is_guarded"),
          fact.contains("is_versioned")};
}

Script as_script(const Json& facts) {
  Script script;
  script.error = facts.value("error", "");
  script.line = facts.value("line", 0);
  if (!script.error.empty()) return script;
  for (const Json& each : facts.at("imports")) script.imports.push_back(as_mention(each));
  for (const Json& each : facts.at("names")) script.names.push_back(as_mention(each));
  for (const Json& each : facts.at("strings")) script.strings.push_back(as_mention(each));
  for (const Json& each : facts.at("calls")) {
    Call call = {as_mention(each), {}, each.value("files", Words()), each.at("close")};
    for (const Json& given : each.value("arguments", Json())) {
      call.arguments.push_back({given.value("keyword", ""), given.value("string", ""),
                                given.value("name", ""), given.at("begin"), given.at("end")});
    }
    script.calls.push_back(std::move(call));
  }
  for (const Json& each : facts.at("sources")) {
    InlineSource source = {each.at("is_cuda"), each.at("is_kernel_text"), ""};
    for (const Json& piece : each.at("pieces")) {
      source.code.resize(piece.at(0).get<Offset>(), ' ');
      source.code += piece.at(1).get<std::string>();
    }
    script.sources.push_back(std::move(source));
  }
  script.words = join(facts.at("words"), " ");
  script.climbs = facts.at("climbs");
  facts.at("comments").get_to(script.comments);
  return script;
}

/// The facts go by the file's contents, so an edited file is read again and no other is.
std::map<std::string, Script, std::less<>>& scripts() {
  static std::map<std::string, Script, std::less<>> known;
  return known;
}

void ask_python(const std::vector<std::string_view>& contents) {
  const std::optional<os::Path> python = toolkit::find_python();
  const os::Scratch scratch;
  for (const auto& [name, code] : kProgram) scratch.write(name, code);
  for (std::size_t i = 0; i < contents.size(); ++i)
    write_file(scratch.path_of(text("{}.txt", i).c_str()), contents[i]);
  std::string failure = python ? "" : "there is no Python on the PATH or in CUPORT_PYTHON";
  for (std::size_t next = 0; next < contents.size();) {
    const std::string output = scratch.path_of(text("facts-{}.txt", next).c_str());
    std::string cause = failure;
    if (python && failure.empty()) {
      const Words arguments = {
          "-I", "-S", "-B", folder_of(output), text("{}", next), text("{}", contents.size())};
      const Words said = split(os::capture(*python, arguments).output, "\r\n");
      cause = text("{} stopped{}", os::to_text(*python), said.empty() ? "" : ": " + said.back());
      if (!is_file(output)) failure = cause.insert(0, "Python 3.9 or later is needed, and ");
    }
    for (const std::string& line : split(failure.empty() ? read_file(output) : "", "\n")) {
      const Json facts = Json::parse(line, nullptr, false);
      if (!facts.is_object()) break;
      scripts().emplace(contents.at(next++), as_script(facts));
    }
    // Where Python has stopped early, one file is lost and the others get a new run.
    if (next < contents.size()) scripts()[std::string(contents[next++])].error = cause;
  }
}

}  // namespace

const Argument* Call::argument(std::string_view keyword, int position) const {
  for (const Argument& each : arguments) {
    if (each.keyword == keyword || (position-- == 0 && each.keyword.empty())) return &each;
  }
  return nullptr;
}

bool Call::builds_with(std::string_view functions) const {
  // After `from module import *`, only a name that no other package has is sure to be PyTorch's.
  return is_one_of(function(), functions) &&
         (contains_any(text, "cpp_extension. cuport.torch. cuport_dropin.") ||
          is_one_of(text, "CUDAExtension load_inline"));
}

void read_scripts(const std::vector<SourceFile*>& files) {
  std::set<std::string_view> unread;
  for (const SourceFile* file : files) {
    if (file->kind == FileKind::python && scripts().count(file->bytes) == 0)
      unread.insert(file->bytes);
  }
  if (!unread.empty()) ask_python({unread.begin(), unread.end()});
}

const Script& script_of(const SourceFile& file) {
  static const Script none;
  if (file.kind != FileKind::python) return none;
  if (scripts().count(file.bytes) == 0) ask_python({file.bytes});
  return scripts().at(file.bytes);
}

}  // namespace cuport::detail::build
