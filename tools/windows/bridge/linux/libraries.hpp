// Loads Linux's libraries. The variable CUPORT_LINUX_cublas, say, lists the files to load for
// cuBLAS, with colons between them and the library itself last. If it is not set, the shell
// command in CUPORT_BRIDGE_FETCH is run with the library's name, and prints that list.
#pragma once

namespace cuport::bridge {

/// Stops the program if there is no such function. The driver's library is called "cuda".
void* find_function(const char* library, const char* name);

/// The name under which a library exports this address.
const char* name_of_function(const void* address);

/// Makes CUDA's variables what they are in this environment block of Windows.
void adopt_environment(const char* block);

}  // namespace cuport::bridge
