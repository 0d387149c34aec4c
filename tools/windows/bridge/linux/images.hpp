// Finds the formats in device code that calls printf; formats.hpp says why. The program's own
// memory and files are never changed. Code in a form that is not known here is left as it is.
#pragma once

namespace cuport::bridge {

/// `image` is PTX, a cubin, a fat binary or nvcc's wrapper of one. The result is `image` itself, or
/// a copy that lasts as long as the program.
const void* adapt_image(const void* image);

/// The same for a file. The result is `path` itself, or the path of a copy.
const char* adapt_image_file(const char* path);

}  // namespace cuport::bridge
