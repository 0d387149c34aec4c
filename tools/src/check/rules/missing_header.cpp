#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kPosixHeaders =
    "aio.h alloca.h byteswap.h cpuid.h dirent.h dlfcn.h elf.h endian.h err.h error.h execinfo.h "
    "features.h fnmatch.h ftw.h getopt.h glob.h grp.h ifaddrs.h langinfo.h libgen.h link.h "
    "mm_malloc.h netdb.h numa.h poll.h pthread.h pwd.h regex.h sched.h semaphore.h spawn.h "
    "strings.h syslog.h termios.h ucontext.h unistd.h utime.h values.h wordexp.h x86intrin.h";
constexpr std::string_view kPosixFolders = "arpa asm linux net netinet sys";
constexpr std::string_view kSysHeadersOfMsvc =
    "sys/locking.h sys/stat.h sys/timeb.h sys/types.h sys/utime.h";
constexpr std::string_view kLibstdcxxFolders = "backward bits debug ext parallel tr1 tr2";

/// Whose header this is, or null if Windows has it too.
const char* owner_of(const std::string& header) {
  const std::string folder = contains(header, "/") ? header.substr(0, header.find('/')) : "";
  if (is_one_of(folder, kLibstdcxxFolders) || header == "cxxabi.h") return "libstdc++";
  if (is_one_of(header, kSysHeadersOfMsvc)) return nullptr;
  return is_one_of(folder, kPosixFolders) || is_one_of(header, kPosixHeaders) ? "Linux" : nullptr;
}

void check(Context& context, const SourceFile& file) {
  for (const Directive& directive : file.directives) {
    if (!directive.reach.is_shared() || !file.reach.is_shared()) continue;
    for (const HeaderName& header : context.facts.project().headers_named(file, directive)) {
      const char* owner = owner_of(header.name);
      if (owner == nullptr || context.facts.project().has_header(header.name)) continue;
      // In quotes, "debug/log.h" or "error.h" is more likely a project's own than the system's.
      const bool is_surely_the_systems =
          is_one_of(header.name, "unistd.h pthread.h dirent.h getopt.h dlfcn.h") ||
          starts_with(header.name, "sys/") || starts_with(header.name, "bits/");
      if (header.is_quoted && !is_surely_the_systems) continue;
      context
          .report(header.place,
                  text("<{}> comes with {}, and MSVC does not have it", header.name, owner))
          .is_cured_by_dropin = context.facts.dropin_has_header(header.name);
    }
  }
}

Rule describe() {
  Rule rule;
  rule.name = "missing-header";
  rule.summary = "A header from POSIX, glibc or libstdc++";
  rule.why =
      "MSVC has no <unistd.h>, <sys/time.h> or <tr1/functional>. The drop-in has stand-ins for "
      "the common ones; `posix-function` reports the calls that a stand-in lacks.";
  rule.advice = "Use the C++ standard library, or add a branch for _WIN32.";
  rule.symptoms = {
      {"C1083", any_of_words(kPosixHeaders),
       "a.cpp(1): fatal error C1083: Cannot open include file: 'unistd.h'"},
      {"C1083", R"(\b((?:arpa|asm|linux|net|netinet|sys|bits|ext|parallel|tr1)/[\w.+/]+))",
       "a.cpp(1): fatal error C1083: Cannot open include file: 'sys/time.h'"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <tr1/functional>
)";
  rule.example.after = R"(
#include <functional>
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
