#include "arguments.hpp"

#include "system.hpp"

namespace cuport::bridge {
namespace {

// bind_r9 sets the register that holds the fourth argument.
void stop_at_unknown_function(Word /*first*/, Word /*second*/, Word /*third*/, const char* name) {
  stop(name, "the driver has it, but the headers of this CUDA release do not; see --cuda");
}

void* export_for(const void* on_linux) {
  const char* const name = call_linux("cuGetProcAddress", linux_half().name_of_function, on_linux);
  if (void* const exported = GetProcAddress(LoadLibraryA("nvcuda.dll"), name)) return exported;
  return __builtin_bit_cast(void*, call_linux(name, linux_half().bind_r9,
                                              reinterpret_cast<Word>(stop_at_unknown_function),
                                              reinterpret_cast<Word>(name)));
}

}  // namespace

void* callback(void* function) {
  return __builtin_bit_cast(void*, call_linux("a callback", linux_half().callback_for_linux,
                                              reinterpret_cast<Word>(function)));
}

void* image(void* code) {
  return const_cast<void*>(call_linux("loading device code", linux_half().adapt_image, code));
}

Path::Path(void* name) : given_(name) {
  constexpr unsigned kProgramsCodePage = 0;
  constexpr int kLongest = 1536;
  wchar_t wide[kLongest];
  if (name != nullptr &&
      MultiByteToWideChar(kProgramsCodePage, 0, static_cast<char*>(name), -1, wide, kLongest) > 1) {
    on_linux_ = wine_get_unix_file_name(wide);
  }
}

Path::~Path() { HeapFree(GetProcessHeap(), 0, on_linux_); }

void* Path::image() const {
  return const_cast<char*>(call_linux("loading device code", linux_half().adapt_image_file,
                                      static_cast<const char*>(get())));
}

EntryPoint::~EntryPoint() {
  if (found_ != this) *place_ = found_ != nullptr ? export_for(found_) : nullptr;
}

Struct::Struct(void* given, const Layout& layout)
    : given_(static_cast<char*>(given)), layout_(layout) {
  if (given == nullptr) return;
  for (unsigned i = 0; i < layout.move_count; ++i) {
    const Layout::Move& move = layout.moves[i];
    memcpy(copy_ + move.on_linux, given_ + move.on_windows, move.size);
  }
  memcpy(as_given_, copy_, sizeof copy_);
  replace_callback(linux_half().callback_for_linux);
}

Struct::~Struct() {
  if (given_ == nullptr) return;
  replace_callback(linux_half().callback_for_windows);
  // A struct that was only read may be in read-only memory.
  if (memcmp(as_given_, copy_, sizeof copy_) == 0) return;
  __builtin_memset(given_, 0, layout_.size_on_windows);
  for (unsigned i = 0; i < layout_.move_count; ++i) {
    const Layout::Move& move = layout_.moves[i];
    memcpy(given_ + move.on_windows, copy_ + move.on_linux, move.size);
  }
}

void Struct::replace_callback(Word(CUPORT_LINUX_ABI* replace)(Word)) {
  if (layout_.callback == Layout::kNone) return;
  if (layout_.tag != Layout::kNone &&
      memcmp(copy_ + layout_.tag, &layout_.tag_value, sizeof layout_.tag_value) != 0) {
    return;
  }
  Word function = 0;
  memcpy(&function, copy_ + layout_.callback, sizeof function);
  function = call_linux("a callback", replace, function);
  memcpy(copy_ + layout_.callback, &function, sizeof function);
}

}  // namespace cuport::bridge
