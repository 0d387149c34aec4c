// What the sources for Windows share.
#ifndef CUPORT_TOOLS_OS_WINDOWS_HPP
#define CUPORT_TOOLS_OS_WINDOWS_HPP

#include <windows.h>

#include <string>
#include <string_view>

#include "os/process.hpp"

namespace cuport::detail::os {

/// The longest path, and the longest environment variable.
constexpr DWORD kLongestText = 32768;

std::wstring widen(std::string_view narrow, UINT code_page = CP_UTF8);
std::string to_utf8(const std::wstring& wide);
/// The file of a loaded library, or of the program if `module` is null.
std::wstring file_of(HMODULE module);
/// Runs a program with this one's streams, and returns its exit status.
int run_to_its_end(const Path& program, const Words& command);
/// A handler for the console's events, with which Ctrl+C does not end the program.
BOOL WINAPI outlast_interrupts(DWORD event);

}  // namespace cuport::detail::os

#endif
