// What the engine recorded of one build: its RESULT.json, as plain data.
#ifndef CUPORT_TOOLS_JUDGE_RESULT_HPP
#define CUPORT_TOOLS_JUDGE_RESULT_HPP

#include <optional>
#include <string>
#include <vector>

#include "words.hpp"

namespace cuport::detail::judging {

struct Place {
  /// It is absolute.
  std::string path;
  /// It is 0 where it is not known.
  int line = 0;

  bool operator==(const Place& other) const { return line == other.line && path == other.path; }
};

struct Toolchain {
  std::string msvc;
  std::string cuda;
  std::string torch;
  /// A file with the names that PyTorch's DLLs export, one on each line.
  std::string torch_exports;
  /// The folder of LLVM's programs.
  std::string llvm;
  bool has_microsofts_cxx = false;
  bool has_microsofts_libraries = false;
  Words stand_ins;
  /// These stand-ins have the faults of Microsoft's headers, so an error in them is the caller's.
  std::string math_model;
  Words microsofts;
  Words dropin;
  std::string downloads;
  /// The folder of the files that the build generates. It is below `downloads`.
  std::string work;
};

struct LostKernel {
  Place place;
  std::string message;
};

struct Compile {
  std::string tool;
  std::string folder;
  std::string source;
  Words words;
  std::string object;
  /// "compiled", "cached" or "skipped".
  std::string state;
  bool succeeded = false;
  /// The source is a file of the project, and neither generated nor a probe's.
  bool is_projects = false;
  std::string diagnostics;
  /// The diagnostics of later tries, in which the first errors were cured.
  Words hidden;
  /// The diagnostics of a try without NDEBUG, if that failed.
  std::string with_asserts;
  /// NVIDIA's compilers took the file, so what follows is clang's judgement of their output.
  bool reached_host_step = false;
  /// "none", "build" if the project has adopted the drop-in, or "added" by --dropin.
  std::string dropin;
  /// The files outside the toolchain that it read.
  Words read;
  bool uses_torch = false;
  /// For each pass of the preprocessor, each place at which it entered or resumed a file.
  std::vector<std::vector<Place>> passes;
  /// The libraries whose headers came from this machine.
  Words borrowed;
  std::vector<LostKernel> lost_kernels;

  bool has_dropin() const { return dropin != "none"; }
};

struct Link {
  std::string output;
  Words inputs;
  bool succeeded = false;
  std::string diagnostics;
  bool is_dll = false;
  int exports = 0;
  /// The names of DLLs.
  Words imports;
  /// The symbols that the linker missed, mangled.
  Words undefined;
  /// Why the link could not be done whole; else empty.
  std::string unjudged;
};

struct Failure {
  /// "configure", "build", "package" or "test".
  std::string step;
  std::string message;
  std::string output;
  bool timed_out = false;
};

/// Something that the engine could not build, which leaves the run without a verdict.
struct EngineGap {
  std::string kind;
  std::string file;
  std::string message;
};

/// An error that only the engine can see.
struct Problem {
  std::string rule;
  Place place;
  std::string message;
  Words details;
};

struct Result {
  /// "built", "failed" or "tests-failed".
  std::string status;
  /// Nothing changed, and this is the last run's result.
  bool is_reused = false;
  std::optional<Failure> failure;
  Words advice;
  Words notes;
  std::vector<EngineGap> gaps;
  std::vector<Problem> problems;
  std::string output;
  Toolchain toolchain;
  std::vector<Compile> compiles;
  std::vector<Link> links;
};

/// Throws if the file is not a result.
Result read_result(const std::string& path);

}  // namespace cuport::detail::judging

#endif
