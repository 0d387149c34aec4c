#include "explain/log.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <system_error>

#include "encodings.hpp"
#include "os/files.hpp"
#include "os/native.hpp"
#include "text.hpp"

namespace cuport::detail::explaining {
namespace {

constexpr std::size_t kMostMegabytes = 256;
constexpr std::size_t kNarrowestConsole = 79;
constexpr std::size_t kWidestConsole = 300;
constexpr std::string_view kTimeStamp = "0000-00-00T00:00:00.0000000Z ";

std::string read_bytes(const std::string& path) {
  if (is_folder(path))
    throw std::invalid_argument(text("explain: {} is a folder, and a log is needed", path));
  const os::OpenFile opened = path == "-" ? nullptr : os::open_to_read(os::to_path(path));
  std::FILE* const file = path == "-" ? stdin : opened.get();
  if (file == nullptr)
    throw std::system_error(errno, std::generic_category(), text("explain: cannot read {}", path));
  os::stop_translating_line_ends(file);
  std::string bytes;
  std::string block(1 << 16, '\0');
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file)) {
    bytes.append(block, 0, count);
    if (bytes.size() > kMostMegabytes << 20)
      throw std::invalid_argument(
          text("explain: the log has more than {} MB. Give the part around its first error.",
               kMostMegabytes));
  }
  return bytes;
}

std::string without_decoration(const std::string& line) {
  std::string plain;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '\x1B') {
      i = std::min(line.find_first_not_of("[0123456789;?", i + 1), line.size());
    } else if (static_cast<unsigned char>(line[i]) >= ' ' || line[i] == '\t') {
      plain += line[i];
    }
  }
  if (plain.size() >= kTimeStamp.size() && plain[10] == 'T' &&
      plain.compare(kTimeStamp.size() - 2, 2, "Z ") == 0)
    plain.erase(0, kTimeStamp.size());
  const std::size_t after_node = plain.find_first_not_of(" 0123456789");
  if (after_node > 0 && after_node < plain.size() && plain[after_node] == '>')
    plain.erase(0, after_node + 1);
  if (ends_with(plain, "proj]") && contains(plain, " [")) plain.erase(plain.rfind(" ["));
  return plain;
}

/// PowerShell breaks what a program wrote to standard error at the console's width: after a space
/// if it can, and else within a word.
std::vector<Line> unwrapped(const std::vector<Line>& lines) {
  std::vector<std::size_t> counts(kWidestConsole + 1);
  for (const Line& line : lines)
    ++counts[line.text.size() <= kWidestConsole ? line.text.size() : 0];
  const auto commonest = std::max_element(counts.begin() + kNarrowestConsole, counts.end());
  const auto width = static_cast<std::size_t>(commonest - counts.begin());
  const bool is_cut_there =
      std::all_of(commonest + 1, counts.end(), [](std::size_t count) { return count == 0; }) &&
      *commonest > 1;
  std::vector<Line> whole;
  bool continues = false;
  for (const Line& line : lines) {
    if (continues) whole.back().text += line.text;
    if (!continues) whole.push_back(line);
    continues =
        (is_cut_there && line.text.size() == width) ||
        (ends_with(line.text, " ") && line.text.find_first_not_of(' ') != std::string::npos);
  }
  return whole;
}

}  // namespace

std::vector<Line> read_log(const std::string& path) {
  const std::string bytes = read_bytes(path);
  // PowerShell 5 saves UTF-16, with a byte order mark.
  const bool is_utf16 = starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF");
  const std::string whole = is_utf16 ? from_utf16(bytes) : as_valid_utf8(bytes);
  std::vector<Line> lines;
  int number = 0;
  for (const std::string& line : split_lines(whole)) {
    std::string plain = without_decoration(line);
    ++number;
    if (!plain.empty()) lines.push_back({number, std::move(plain)});
  }
  return is_utf16 || contains(whole, "NativeCommandError") ? unwrapped(lines) : lines;
}

}  // namespace cuport::detail::explaining
