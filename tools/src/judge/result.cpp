#include "judge/result.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "os/files.hpp"
#include "text.hpp"
#include "words.hpp"

namespace cuport::detail::judging {
namespace {

using Json = nlohmann::json;

/// Reads the members of one object. A member that is absent keeps its default.
class Members {
 public:
  explicit Members(const Json& object) : object_(object) {}

  template <class Value>
  const Members& operator()(const char* name, Value& value) const {
    if (object_.contains(name)) object_[name].get_to(value);
    return *this;
  }

  template <class Item>
  const Members& list(const char* name, std::vector<Item>& items, Item (*read)(const Json&)) const {
    if (!object_.contains(name)) return *this;
    for (const Json& item : object_[name]) items.push_back(read(item));
    return *this;
  }

 private:
  const Json& object_;
};

Toolchain read_toolchain(const Json& object) {
  Toolchain to;
  const Members read(object);
  read("msvc", to.msvc)("cuda", to.cuda)("torch", to.torch)("torch_exports", to.torch_exports);
  read("llvm", to.llvm)("downloads", to.downloads)("work", to.work)("dropin", to.dropin);
  read("stand_ins", to.stand_ins)("math_model", to.math_model)("microsofts", to.microsofts);
  read("has_microsofts_cxx", to.has_microsofts_cxx);
  read("has_microsofts_libraries", to.has_microsofts_libraries);
  return to;
}

/// Each step is "LINE PATH".
std::vector<Place> read_pass(const Json& steps) {
  std::vector<Place> places;
  for (const Json& step : steps) {
    const auto& words = step.get_ref<const std::string&>();
    places.push_back({std::string(after(words, " ")), std::stoi(words)});
  }
  return places;
}

LostKernel read_kernel(const Json& object) {
  LostKernel to;
  const Members read(object);
  read("file", to.place.path)("line", to.place.line)("message", to.message);
  return to;
}

Compile read_compile(const Json& object) {
  Compile to;
  const Members read(object);
  read("tool", to.tool)("folder", to.folder)("source", to.source)("words", to.words);
  read("object", to.object)("state", to.state)("succeeded", to.succeeded);
  read("is_projects", to.is_projects)("diagnostics", to.diagnostics)("hidden", to.hidden);
  read("with_asserts", to.with_asserts)("reached_host_step", to.reached_host_step);
  read("dropin", to.dropin)("read", to.read)("uses_torch", to.uses_torch)("borrowed", to.borrowed);
  read.list("files", to.passes, read_pass).list("lost_kernels", to.lost_kernels, read_kernel);
  return to;
}

Link read_link(const Json& object) {
  Link to;
  const Members read(object);
  read("output", to.output)("inputs", to.inputs)("succeeded", to.succeeded);
  read("diagnostics", to.diagnostics)("is_dll", to.is_dll)("exports", to.exports);
  read("imports", to.imports)("undefined", to.undefined)("unjudged", to.unjudged);
  return to;
}

Failure read_failure(const Json& object) {
  Failure to;
  const Members read(object);
  read("step", to.step)("message", to.message)("output", to.output)("timed_out", to.timed_out);
  return to;
}

EngineGap read_gap(const Json& object) {
  EngineGap to;
  const Members read(object);
  read("kind", to.kind)("file", to.file)("message", to.message);
  return to;
}

Problem read_problem(const Json& object) {
  Problem to;
  const Members read(object);
  read("rule", to.rule)("file", to.place.path)("line", to.place.line);
  read("message", to.message)("details", to.details);
  return to;
}

}  // namespace

Result read_result(const std::string& path) {
  try {
    const Json object = Json::parse(read_file(path));
    Result to;
    object.at("status").get_to(to.status);
    to.toolchain = read_toolchain(object.at("toolchain"));
    if (!object.at("failure").is_null()) to.failure = read_failure(object["failure"]);
    const Members read(object);
    read("reused", to.is_reused)("advice", to.advice)("notes", to.notes)("output", to.output);
    read.list("gaps", to.gaps, read_gap).list("problems", to.problems, read_problem);
    read.list("compiles", to.compiles, read_compile).list("links", to.links, read_link);
    return to;
  } catch (const Json::exception& error) {
    throw std::runtime_error(text("{} is not the result of a build: {}", path, error.what()));
  }
}

}  // namespace cuport::detail::judging
