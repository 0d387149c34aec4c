// Runs clang over several files at once, each apart from this program and within limits.
#ifndef CUPORT_TOOLS_CHECK_CLANG_RUNNER_HPP
#define CUPORT_TOOLS_CHECK_CLANG_RUNNER_HPP

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "check/clang/compile_flags.hpp"

namespace cuport::detail {

struct Job {
  const SourceFile* file = nullptr;
  Reading reading;
};

struct JobResult {
  /// A sentence about why the file could not be parsed; else empty.
  std::string refusal;
  std::string bytes;
};

/// Parses in this process, and changes `job` to the reading that was really used. `precompiled` may
/// be empty.
std::unique_ptr<Unit> parse(Job& job, const CompileFlags& flags,
                            const std::vector<VirtualFile>& files, const std::string& precompiled);

/// Parses each job, with `files` in place of those on the disk, and calls `finish` with the index
/// of each and the bytes that `inspect` made of its unit. `inspect` runs in another process, and
/// gets the reading that was really used. `precompiled` has a path, which may be empty, for each
/// job; see shared_headers.hpp.
void run_jobs(const std::vector<Job>& jobs, const CompileFlags& flags,
              const std::vector<VirtualFile>& files,
              const std::function<std::string(const Unit&, const Job&)>& inspect,
              const std::function<void(std::size_t, const JobResult&)>& finish,
              const std::vector<std::string>& precompiled);

}  // namespace cuport::detail

#endif
