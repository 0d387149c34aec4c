#include "libraries.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <string_view>

#include "kernel_output.hpp"
#include "no_driver.hpp"
#include "requests.hpp"

namespace cuport::bridge {
namespace {

using Variables = std::map<std::string, std::string>;

// Null if the machine has none.
void* driver() {
  static void* const library = [] {
    void* const opened = dlopen("libcuda.so.1", RTLD_NOW);
    if (opened != nullptr) redirect_output_of(opened);
    return opened;
  }();
  return library;
}

std::string files_of(const std::string& library) {
  if (const char* const known = std::getenv(("CUPORT_LINUX_" + library).c_str())) return known;
  const char* const command = std::getenv("CUPORT_BRIDGE_FETCH");
  std::string printed;
  if (command == nullptr) return printed;
  // NOLINTNEXTLINE(bugprone-command-processor): the generator names the library.
  if (FILE* const fetch = popen((command + (' ' + library)).c_str(), "re")) {
    for (int byte = 0; (byte = std::fgetc(fetch)) != EOF;) printed += static_cast<char>(byte);
    pclose(fetch);
  }
  return printed;
}

void* load(const std::string& library, const char* for_function) {
  static std::mutex mutex;
  static auto& loaded = *new std::map<std::string, void*>;
  const std::lock_guard lock(mutex);
  void*& last = loaded[library];
  if (last != nullptr) return last;
  std::istringstream files(files_of(library));
  for (std::string file; std::getline(files, file, ':');) {
    last = dlopen(file.c_str(), RTLD_NOW);
    if (last == nullptr) stop(for_function, dlerror());
  }
  if (last == nullptr) stop(for_function, "Linux's " + library + " could not be downloaded");
  return last;
}

bool is_for_cuda(std::string_view variable) {
  constexpr std::string_view kPrefixes[] = {"CUDA_",    "CUBLAS",   "CUFFT",  "CURAND",
                                            "CUSOLVER", "CUSPARSE", "NVIDIA_"};
  return std::any_of(std::begin(kPrefixes), std::end(kPrefixes),
                     [&](std::string_view each) { return variable.rfind(each, 0) == 0; });
}

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; });
}

void add_if_for_cuda(std::string_view variable, Variables& variables) {
  const std::size_t equals = variable.find('=');
  if (is_for_cuda(variable) && equals != std::string_view::npos) {
    variables.emplace(variable.substr(0, equals), variable.substr(equals + 1));
  }
}

}  // namespace

void* find_function(const char* library, const char* name) {
  // Every library loads the driver, whose output must be redirected by then.
  void* handle = driver();
  if (std::strcmp(library, "cuda") != 0) handle = load(library, name);
  if (handle == nullptr) return function_without_driver(name);
  void* const function = dlsym(handle, name);
  if (function == nullptr) stop(name, dlerror());
  return function;
}

const char* name_of_function(const void* address) {
  Dl_info found{};
  const bool is_exported = dladdr(address, &found) != 0 && found.dli_saddr == address;
  return is_exported ? found.dli_sname : "a function from cuGetProcAddress";
}

void adopt_environment(const char* block) {
  Variables now;
  for (; *block != '\0'; block += std::strlen(block) + 1) add_if_for_cuda(block, now);
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Variables on_linux;
  for (char** each = environ; *each != nullptr; ++each) add_if_for_cuda(*each, on_linux);
  for (const auto& [name, value] : on_linux) {
    if (now.count(name) == 0) unsetenv(name.c_str());
  }
  for (const auto& [name, value] : now) {
    const auto old = on_linux.find(name);
    // Windows's copy of a value has been through a code page, which only ASCII survives.
    if (old == on_linux.end() || (old->second != value && is_ascii(old->second))) {
      setenv(name.c_str(), value.c_str(), 1);
    }
  }
}

}  // namespace cuport::bridge
