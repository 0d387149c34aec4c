// Sizes that kernels and their launch plans take to be the same on every GPU.
#ifndef CUPORT_DETAIL_GPU_SIZES_HPP
#define CUPORT_DETAIL_GPU_SIZES_HPP

namespace cuport::detail {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffffU;

/// The shared memory that a block may have without asking the driver for more.
inline constexpr int shared_bytes_unasked = 48 * 1024;
/// The most that the driver takes from the shared memory of each block.
inline constexpr int reserved_shared_bytes = 1024;

}  // namespace cuport::detail

#endif  // CUPORT_DETAIL_GPU_SIZES_HPP
