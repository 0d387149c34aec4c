#include "port/text_files.hpp"

#include "text.hpp"
#include "words.hpp"

namespace cuport::detail::port {
namespace {

std::string with_lines_at_end(const std::string& bytes, const std::string& lines) {
  const bool is_ended = bytes.empty() || ends_with(bytes, "\n");
  return bytes + with_line_ends_of(bytes, is_ended ? lines : "\n" + lines);
}

}  // namespace

std::string with_line_ends_of(std::string_view file, std::string_view lines) {
  return replaced(lines, "\n", ends_with(before(file, "\n"), "\r") ? "\r\n" : "\n");
}

std::string adopted_makefile(const std::string& bytes, const std::string& copy) {
  for (const std::string& line : split_lines(bytes)) {
    const std::string_view code = trimmed(before(line, "#"));
    if (contains(code, "include ") && ends_with(code, "/adopt.mk")) return bytes;
  }
  // The empty line also ends a last line that a backslash continues.
  const std::string gap = ends_with(replaced(tail(bytes, 4), "\r", ""), "\n\n") ? "" : "\n";
  const std::string path = replaced(replaced(replaced(copy, "$", "$$"), " ", "\\ "), "#", "\\#");
  return with_lines_at_end(
      bytes, text("{}ifeq ($(OS),Windows_NT)\ninclude {}/adopt.mk\nendif\n", gap, path));
}

std::string with_graft(const std::string& manifest, const std::string& copy) {
  for (const std::string& line : split_lines(manifest)) {
    const Words words = split(line, " \t");
    for (std::size_t i = 1; i < words.size() && words[0] == "graft"; ++i) {
      if (starts_with(copy + "/", join(split(words[i], "/"), "/") + "/")) return manifest;
    }
  }
  return with_lines_at_end(manifest, text("graft {}\n", copy));
}

}  // namespace cuport::detail::port
