#include <algorithm>
#include <utility>

#include "check/build/build_file.hpp"
#include "check/build/script.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"
#include "words.hpp"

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

constexpr std::string_view kOfUnixCompiler = ".compiler_so .compiler_cxx .linker_so .linker_exe";

bool windows_lacks(std::string_view path) {
  return std::any_of(std::begin(kMembers), std::end(kMembers), [path](const auto& row) {
    return row.first == before(path, ".") && is_one_of(after(path, "."), row.second);
  });
}

void check_import(Context& context, const SourceFile& file, const build::Mention& import) {
  const Project& project = context.facts.project();
  const std::string module(before(import.text, "."));
  // Several imports share one statement, so each is shown at its own name.
  const auto place_of = [&](std::string_view name) { return build::place_of(file, import, name); };
  if (is_one_of(module, kModules) && !project.has_header(module + ".py") &&
      !project.has_header(module + "/__init__.py")) {
    context.report(place_of(module), text("Windows's Python has no module `{}`", module));
  } else if (windows_lacks(import.text)) {
    context.report(place_of(after(import.text, ".")),
                   text("Windows's Python has no `{}`", import.text));
  }
}

void check_name(Context& context, const SourceFile& file, const build::Mention& name) {
  // A name that `from os import fork` brings in is reported at that import.
  if (windows_lacks(name.text) && name.begin > 0 && file.text[name.begin - 1] == '.')
    context.report({&file, name.begin}, text("Windows's Python has no `{}`", name.text));
  if (!is_one_of(name.text, kOfUnixCompiler)) return;
  context
      .report({&file, name.begin},
              text("setuptools' compiler for MSVC has no `{}`, and never calls `_compile`",
                   name.text.substr(1)))
      .advice =
      "Test compiler.compiler_type, and for \"msvc\" wrap compiler.compile; or build with "
      "PyTorch's BuildExtension or with CMake.";
}

void check_call(Context& context, const SourceFile& file, const build::Call& call) {
  const std::string_view package = before(call.text, ".");
  // A variable has no dotted name, and may hold None on Windows.
  const build::Argument* preexec = package == "subprocess" ? call.argument("preexec_fn") : nullptr;
  if (preexec != nullptr && !preexec->name.empty())
    context.report({&file, preexec->begin}, "Windows's Python refuses `preexec_fn`");
  if (!is_one_of(package, "torch multiprocessing")) return;
  for (const RefusedValue& row : kRefusedValues) {
    const build::Argument* value = call.argument(row.keyword, row.position);
    if (value == nullptr || !is_one_of(call.function(), row.functions)) continue;
    // One string may name a back end for each device, as "cpu:gloo,cuda:nccl" does.
    const std::string words =
        text("{},{}", value->string, after(value->name, "distributed.Backend."));
    for (const std::string& word : split(lower_case(words), ",:")) {
      if (is_one_of(word, row.values))
        context.report({&file, value->begin}, row.message).advice = row.advice;
    }
  }
}

void check(Context& context, const SourceFile& file) {
  const build::Script& script = build::script_of(file);
  for (const build::Mention& import : script.imports) {
    if (import.is_unguarded()) check_import(context, file, import);
  }
  for (const build::Mention& name : script.names) {
    if (name.is_unguarded()) check_name(context, file, name);
  }
  for (const build::Call& call : script.calls) {
    if (call.is_unguarded()) check_call(context, file, call);
  }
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
