#include <algorithm>
#include <utility>

#include "check/build/lexer.hpp"
#include "check/build/python_calls.hpp"
#include "check/build/python_names.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kModules =
    "fcntl resource termios tty pty pwd grp posix syslog crypt nis spwd readline curses";

/// The modules that Windows has, and the members that they lack there.
constexpr std::pair<std::string_view, std::string_view> kMembers[] = {
    {"os",
     "fork forkpty getuid geteuid getgid getegid getgroups setuid setgid getpgid getpgrp setpgid "
     "setpgrp setsid getsid killpg uname sysconf confstr chown fchown lchown chroot mkfifo mknod "
     "statvfs getloadavg nice getpriority setpriority sched_getaffinity sched_setaffinity "
     "sched_yield wait wait3 wait4 waitid WNOHANG WIFEXITED WEXITSTATUS WIFSIGNALED WTERMSIG "
     "O_NONBLOCK O_DIRECT O_SYNC O_CLOEXEC O_DIRECTORY O_NOFOLLOW pread pwrite readv writev "
     "sendfile fdatasync sync lockf posix_fadvise posix_fallocate posix_spawn register_at_fork "
     "openpty memfd_create RTLD_GLOBAL RTLD_LOCAL RTLD_NOW RTLD_LAZY"},
    {"signal",
     "SIGALRM SIGKILL SIGHUP SIGUSR1 SIGUSR2 SIGCHLD SIGPIPE SIGQUIT SIGSTOP SIGCONT SIGTSTP "
     "SIGBUS SIGWINCH SIGTRAP ITIMER_REAL alarm setitimer pause pthread_kill pthread_sigmask "
     "sigwait siginterrupt"},
    {"socket", "AF_UNIX"},
    {"select", "poll epoll"},
    {"time", "clock_gettime clock_gettime_ns tzset"},
    {"mmap", "PROT_READ PROT_WRITE MAP_SHARED MAP_PRIVATE MAP_ANONYMOUS"},
    {"sys", "getdlopenflags setdlopenflags"},
    {"faulthandler", "register"}};

/// A string that a library refuses on Windows as this argument.
struct RefusedValue {
  std::string_view functions;
  std::string_view keyword;
  int position;
  std::string_view values;
  const char* message;
  const char* advice;
};
constexpr const char* kNoFork = "Windows cannot fork, and starts processes only by \"spawn\"";
constexpr const char* kSpawn =
    "Ask for \"spawn\" there, and keep the script's work under `if __name__ == \"__main__\"`.";
constexpr const char* kNoNccl = "PyTorch has no NCCL on Windows";
constexpr const char* kGloo = "Ask for \"gloo\" unless torch.distributed.is_nccl_available().";
constexpr RefusedValue kRefusedValues[] = {
    {"set_start_method get_context", "method", 0, "fork forkserver", kNoFork, kSpawn},
    {"start_processes", "start_method", Token::kNone, "fork forkserver", kNoFork, kSpawn},
    {"DataLoader", "multiprocessing_context", Token::kNone, "fork forkserver", kNoFork, kSpawn},
    {"init_process_group", "backend", 0, "nccl", kNoNccl, kGloo},
    {"new_group", "backend", 2, "nccl", kNoNccl, kGloo}};

constexpr std::string_view kOfUnixCompiler = "compiler_so compiler_cxx linker_so linker_exe";

class Script {
 public:
  Script(Context& context, const SourceFile& file)
      : context_(context), file_(file), code_(file.code), script_(file), names_(script_) {}

  void check() {
    check_imports();
    for (const auto& [module, members] : kMembers) check_members(module, members);
    for (const RefusedValue& row : kRefusedValues) check_argument(row);
    if (names_.imports_from("subprocess")) check_preexec();
    if (names_.imports_from("setuptools distutils")) check_compiler();
  }

 private:
  void report(int token, std::string message, const char* advice = nullptr) {
    if (!names_.is_unguarded(token)) return;
    Finding& finding = context_.report(file_, code_[token], std::move(message));
    if (advice != nullptr) finding.advice = advice;
  }

  bool is_projects(const std::string& module) const {
    const Project& project = context_.facts.project();
    return project.has_header(module + ".py") || project.has_header(module + "/__init__.py");
  }

  void check_imports() {
    for (const build::PythonNames::Import& import : names_.imports()) {
      const std::size_t dot = import.path.find('.');
      const std::string module = import.path.substr(0, dot);
      const auto lacks_it = [&](const auto& row) {
        return row.first == module && is_one_of(import.path.substr(dot + 1), row.second);
      };
      if (is_one_of(module, kModules) && !is_projects(module)) {
        report(import.token, text("Windows's Python has no module `{}`", module));
      } else if (std::any_of(std::begin(kMembers), std::end(kMembers), lacks_it)) {
        report(import.token, text("Windows's Python has no `{}`", import.path));
      }
    }
  }

  void check_members(std::string_view module, std::string_view members) {
    if (!names_.imports_from(module)) return;
    for (const std::string& member : split(members, " ")) {
      const std::string path = text("{}.{}", module, member);
      for (const int use : script_.uses(member)) {
        if (code_[use - 1] == "." && code_[use + 1] != "=" && names_.path_of(use) == path)
          report(use, text("Windows's Python has no `{}`", path));
      }
    }
  }

  void check_argument(const RefusedValue& row) {
    for (const int open : build::calls_of(script_, row.functions)) {
      const std::string path = names_.path_of(open - 1);
      const auto value = build::argument_of(code_, open, row.keyword, row.position);
      if (!value || (!starts_with(path, "torch.") && !starts_with(path, "multiprocessing.")))
        continue;
      const bool is_a_member =
          starts_with(names_.path_of(value->end - 1), "torch.distributed.Backend.") &&
          !code_.has("if", *value);
      const std::string words = is_a_member          ? std::string(code_[value->end - 1].text)
                                : value->size() == 1 ? script_.literal(value->begin).value_or("")
                                                     : "";
      // One string may name a back end for each device, as "cpu:gloo,cuda:nccl" does.
      for (const std::string& word : split(lower_case(words), ",:")) {
        if (is_one_of(word, row.values)) report(value->begin, row.message, row.advice);
      }
    }
  }

  void check_preexec() {
    for (const int use : script_.uses("preexec_fn")) {
      if (code_[use + 1] != "=" ||
          !starts_with(names_.path_of(code_[use].parent - 1), "subprocess."))
        continue;
      // A variable may hold None on Windows.
      if (code_[use + 2] == "lambda" ||
          (code_[use + 3] == "." && !code_.has("if", script_.element_around({use, use + 1}))))
        report(use, "Windows's Python refuses `preexec_fn`");
    }
  }

  void check_compiler() {
    for (const std::string& name : split(kOfUnixCompiler, " ")) {
      for (const int use : script_.uses(name)) {
        if (code_[use - 1] != "." || code_[use + 1] == "=") continue;
        report(use,
               text("setuptools' compiler for MSVC has no `{}`, and never calls `_compile`", name),
               "Test compiler.compiler_type, and for \"msvc\" wrap compiler.compile; or build with "
               "PyTorch's BuildExtension or with CMake.");
      }
    }
  }

  Context& context_;
  const SourceFile& file_;
  const Tokens& code_;
  const build::PythonScript script_;
  const build::PythonNames names_;
};

void check(Context& context, const SourceFile& file) {
  if (file.kind == FileKind::python && is_well_formed(file) && file.code.has("import"))
    Script(context, file).check();
}

Rule describe() {
  Rule rule;
  rule.name = "posix-python";
  rule.severity = Severity::warning;
  rule.summary = "Python that uses what only Linux's Python has";
  rule.why =
      "Windows lacks modules such as `fcntl` and `resource`, names such as `os.getuid` and "
      "`signal.SIGALRM`, the start method `fork`, PyTorch's NCCL back end, and the `compiler_so` "
      "of setuptools' compiler. A use is not reported under `try`, under a test of the platform or "
      "of the feature, or in a function that the file calls only there.";
  rule.advice = "Keep it under `if sys.platform != \"win32\"`, and give Windows another way.";
  rule.symptoms = {
      {"", "No module named '_?(" + join(split(kModules, " "), "|") + ")'",
       "ModuleNotFoundError: No module named 'fcntl'"},
      {"", R"(AttributeError: module '(?:os|signal)' has no attribute)",
       "AttributeError: module 'signal' has no attribute 'SIGALRM'"},
      {"", "cannot find context for 'fork", "ValueError: cannot find context for 'fork'"},
      {"", "Distributed package doesn't have NCCL built in",
       "RuntimeError: Distributed package doesn't have NCCL built in"},
      {"", R"(object has no attribute '(?:compiler|linker)_so')",
       "AttributeError: 'MSVCCompiler' object has no attribute 'compiler_so'"}};
  rule.example.file = "train.py";
  rule.example.before = R"(
import os
workers = len(os.sched_getaffinity(0))
)";
  rule.example.after = R"(
import os
workers = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
)";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
