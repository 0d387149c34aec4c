#include "check/fix/saving.hpp"

#include <stdexcept>

#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// In Shift JIS, GBK and Big5 the second byte of a character may be a backslash. Where it is taken
// for one, a string or a comment ends in the wrong place.
bool has_doubtful_backslash(const std::string& bytes) {
  if (as_valid_utf8(bytes) == bytes) return false;
  for (auto at = bytes.find('\\', 1); at != std::string::npos; at = bytes.find('\\', at + 1)) {
    if (static_cast<unsigned char>(bytes[at - 1]) >= 0x80) return true;
  }
  return false;
}

}  // namespace

std::string why_misread(const SourceFile& file) {
  const std::string& bytes = file.bytes_on_disk;
  if (starts_with(bytes, {"\xFF\xFE\0\0", 4}) || (!file.is_utf16() && contains(bytes, {"\0", 1}))) {
    return "it has null bytes, as in UTF-32, or UTF-16 with no byte order mark";
  }
  if (file.is_utf16()) return "";
  if (contains(bytes, "\x1b$")) return "it is in ISO 2022, whose characters hold quotes";
  if (!has_doubtful_backslash(bytes)) return "";
  return "it is not UTF-8, and a backslash in it may be half of a character, as in Shift JIS";
}

std::string why_not_editable(const SourceFile& file) {
  const std::string reason = why_misread(file);
  return reason.empty() ? why_read_only(file.path) : reason + "; save it as UTF-8";
}

std::size_t save(const Project& project) {
  std::vector<NewContents> edited;
  for (const SourceFile* file : project.checked_files()) {
    if (file->bytes == file->bytes_on_disk) continue;
    if (read_file(file->path) != file->bytes_on_disk) {
      throw std::runtime_error(file->path +
                               " changed while it was being checked; nothing was written");
    }
    edited.push_back({file->path, file->bytes});
  }
  replace_files(edited);
  return edited.size();
}

}  // namespace cuport::detail
