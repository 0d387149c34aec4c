// GCC's options as MSVC needs them, from math/gcc-to-msvc.txt. cuport.torch has the only other
// translator, and tests/common/translations.txt holds both to the same results.
#ifndef CUPORT_TOOLS_DROPIN_TRANSLATION_HPP
#define CUPORT_TOOLS_DROPIN_TRANSLATION_HPP

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::detail::dropin {

using Words = std::vector<std::string>;

/// Who reads a list. `library` reads names, such as "m". `torch_nvcc` is nvcc behind PyTorch, which
/// picks no GPU architectures once any option contains "arch", so instruction sets are lost there.
enum class Tool : std::uint8_t { compiler, nvcc, torch_nvcc, linker, library };

struct Translation {
  Words words;
  /// The options that have an effect with GCC, and no equivalent.
  Words lost;
};
/// Options that are MSVC's already stay. Throws if the last word is an option that needs a value.
Translation translate(Tool tool, const Words& words);

struct NvccOptions {
  Words own;
  /// One option a word, from -Xcompiler's lists and from those that nvcc would forward.
  Words for_host;
};
NvccOptions split_nvcc_options(const Words& words);
/// The word with which nvcc hands `option` to the host compiler in one piece.
std::string through_nvcc(const std::string& option);

/// One of GCC's options that MSVC does not get as it is.
struct GccOption {
  enum class Fate : std::uint8_t { replaced, needless, lost };

  /// The index of the word that holds it.
  std::size_t word = 0;
  /// Without its value, if that is a word of its own.
  std::string spelling;
  Fate fate = Fate::replaced;
  Words equivalent;
};
/// What `translate` changes in a list. An empty word stands for one whose text is not known.
std::vector<GccOption> gcc_options(Tool tool, const Words& words);

/// Whether cl takes this spelling of GCC's too, though `translate` may know a better one.
bool cl_also_takes(std::string_view option);
/// Whether Windows has this library of Linux's, such as "m", as a part of its C runtime.
bool is_built_in(std::string_view library);
/// The toolkit's library that has this function, such as "cublas"; else empty.
std::string library_with(std::string_view function);

}  // namespace cuport::detail::dropin

#endif
