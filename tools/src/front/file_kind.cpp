#include "front/file_kind.hpp"

#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {

FileKind kind_of(const std::string& path) {
  const std::string name = name_of(path);
  const std::string extension = extension_of(path);
  if (extension == ".cu") return FileKind::cuda;
  if (extension == ".c") return FileKind::c;
  if (is_one_of(extension, ".cpp .cc .cxx .c++")) return FileKind::cpp;
  if (is_one_of(extension, ".h .hpp .hh .hxx .cuh .inl .inc .ipp .tpp .tcc .cuinl")) {
    return FileKind::header;
  }
  if (extension == ".py") return FileKind::python;
  if (name == "CMakeLists.txt" || extension == ".cmake") return FileKind::cmake;
  if (is_one_of(name, "Makefile makefile GNUmakefile") || extension == ".mk") return FileKind::make;
  if (name == "meson.build") return FileKind::meson;
  if ((starts_with(name, "requirements") && extension == ".txt") || name == "pyproject.toml")
    return FileKind::requirements;
  return FileKind::other;
}

}  // namespace cuport::detail
