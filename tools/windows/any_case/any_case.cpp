// Preloaded into clang and lld-link, this makes them find files as Windows does: a lookup that
// fails is tried again without regard to case. Neither program writes into the folders that it
// searches, so each folder is listed only once.
#include <dirent.h>
#include <dlfcn.h>
#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <cwchar>
#include <cwctype>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace {

/// Windows compares names in upper case.
std::wstring folded(std::string_view name) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t earlier = uselocale(utf8);
  std::wstring result;
  for (std::size_t at = 0; at < name.size();) {
    wchar_t letter = static_cast<unsigned char>(name[at]);
    std::mbstate_t state{};
    const std::size_t left = name.size() - at;
    const std::size_t length = letter < 0x80 ? 1 : std::mbrtowc(&letter, &name[at], left, &state);
    result += static_cast<wchar_t>(std::towupper(letter));
    at += length <= left ? length : 1;
  }
  uselocale(earlier);
  return result;
}

class Folders {
 public:
  /// The path as the disk spells it, or nothing if there is no such file.
  std::string find(std::string_view path) {
    const std::lock_guard<std::mutex> lock(mutex_);
    const std::size_t name = path.rfind('/') + 1;
    const Folder& folder = listed(std::string(path.substr(0, name)));
    const auto entry = folder.names.find(folded(path.substr(name)));
    return entry == folder.names.end() ? "" : folder.path + entry->second;
  }

 private:
  struct Folder {
    /// As the disk spells it. It is empty for the current folder, and otherwise ends with a slash.
    std::string path;
    std::unordered_map<std::wstring, std::string> names;
  };

  const Folder& listed(const std::string& path) {
    if (const auto known = folders_.find(path); known != folders_.end()) return known->second;
    Folder folder{path, {}};
    DIR* stream = opendir(path.empty() ? "." : path.c_str());
    if (stream == nullptr && path.size() > 1) {
      const std::string_view whole(path.data(), path.size() - 1);
      const std::size_t name = whole.rfind('/') + 1;
      const Folder& parent = listed(path.substr(0, name));
      const auto entry = parent.names.find(folded(whole.substr(name)));
      if (name == whole.size() || entry != parent.names.end()) {
        folder.path = name == whole.size() ? parent.path : parent.path + entry->second + "/";
        stream = opendir(folder.path.c_str());
      }
    }
    if (stream != nullptr) {
      while (const dirent* entry = readdir(stream)) {
        // Of two names that differ only in case, the same one wins on every run.
        std::string& name = folder.names[folded(entry->d_name)];
        name = std::max<std::string>(name, entry->d_name);
      }
      closedir(stream);
    }
    return folders_.emplace(path, std::move(folder)).first->second;
  }

  std::mutex mutex_;
  std::unordered_map<std::string, Folder> folders_;
};

/// cl/programs.py reads this, to put the real name into what clang writes.
void report(const std::string& asked, const std::string& found) {
  const std::string record = '\0' + asked + '\0' + found + '\0';
  if (write(STDERR_FILENO, record.data(), record.size()) < 0) std::abort();
}

/// Calls a function of the C library, whose path follows `before`.
template <class... Before>
struct Lookup {
  template <class... After>
  static int run(void* function, Before... before, const char* path, After... after) {
    const auto call = reinterpret_cast<int (*)(Before..., const char*, After...)>(function);
    const int result = call(before..., path, after...);
    if (result >= 0 || errno != ENOENT) return result;
    // It is never destroyed, since a thread may look for a file while the program ends.
    static Folders& folders = *new Folders;
    const std::string found = folders.find(path);
    errno = ENOENT;
    if (found.empty() || found == path) return result;
    report(path, found);
    return call(before..., found.c_str(), after...);
  }
};

}  // namespace

// Each has another name in C++, since the C library's headers declare the real one.
#define CUPORT_LOOKUP(name, Argument)                                             \
  extern "C" int any_case_##name(const char* path, Argument argument) asm(#name); \
  int any_case_##name(const char* path, Argument argument) {                      \
    static void* const next = dlsym(RTLD_NEXT, #name);                            \
    return Lookup<>::run(next, path, argument);                                   \
  }
CUPORT_LOOKUP(access, int)
CUPORT_LOOKUP(stat, void*)
CUPORT_LOOKUP(stat64, void*)

// A program that was built for a glibc older than 2.33 calls these in the place of stat.
#define CUPORT_OLD_LOOKUP(name)                                                                \
  extern "C" int any_case_##name(int version, const char* path, void* status) asm("__" #name); \
  int any_case_##name(int version, const char* path, void* status) {                           \
    static void* const next = dlsym(RTLD_NEXT, "__" #name);                                    \
    return Lookup<int>::run(next, version, path, status);                                      \
  }
CUPORT_OLD_LOOKUP(xstat)
CUPORT_OLD_LOOKUP(xstat64)

// On x86-64 the optional mode arrives as a third parameter would.
#define CUPORT_OPEN(name)                                                              \
  extern "C" int any_case_##name(const char* path, int flags, mode_t mode) asm(#name); \
  int any_case_##name(const char* path, int flags, mode_t mode) {                      \
    static void* const next = dlsym(RTLD_NEXT, #name);                                 \
    return Lookup<>::run(next, path, flags, mode);                                     \
  }
CUPORT_OPEN(open)
CUPORT_OPEN(open64)
