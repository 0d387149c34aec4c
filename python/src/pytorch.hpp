// PyTorch's tensors, reached through Python and DLPack, so that one build serves every version.
#pragma once

#include <cuport/place.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "arrays.hpp"

namespace cuport::detail::python {

/// Where a tensor's elements are.
struct layout {
  static constexpr int most_dimensions = 3;

  void* data = nullptr;
  int rank = 0;
  std::int64_t extents[most_dimensions] = {1, 1, 1};
  std::int64_t strides[most_dimensions] = {0, 0, 0};
  memory_location location;

  bool empty() const { return rank == 0 || extents[0] == 0 || extents[1] == 0 || extents[2] == 0; }
};

/// A tensor's shape, type and device.
struct form {
  static constexpr int most_dimensions = 8;

  int rank = 0;
  std::array<std::int64_t, most_dimensions> extents{};
  nanobind::dlpack::dtype type;
  int device = -1;

  /// False past `most_dimensions`.
  bool operator==(const form& other) const {
    return rank == other.rank && rank <= most_dimensions && extents == other.extents &&
           type == other.type && device == other.device;
  }
};

/// A torch.Tensor or None, and where its elements are. Every member needs the GIL.
/// The dimensions from the third on, such as an image's, count as one.
class tensor {
 public:
  /// None.
  tensor() = default;

  /// `name` is for error messages, and must outlast this.
  tensor(const char* name, nanobind::handle source, std::size_t least_rank = 1);

  /// None for a subclass, another kind of device, a tensor whose memory does not hold its values,
  /// and whatever else the constructor would refuse.
  static tensor if_plain(nanobind::handle source);

  bool given() const { return !object_.is_none(); }
  const nanobind::object& object() const { return object_; }
  nanobind::dlpack::dtype type() const { return form_.type; }
  const form& shape() const { return form_; }
  const layout& elements() const { return elements_; }

  /// Throws unless it has this rank and type. None gives a view that leaves the argument out.
  template <class T, int Rank = 1>
  view<T, Rank> as(nanobind::dlpack::dtype type = nanobind::dtype<T>()) const {
    if (!given()) return {};
    require_type(name_, form_.type, type);
    require_rank(name_, static_cast<std::size_t>(elements_.rank), Rank, Rank);
    return view_at<T, Rank>(elements_.data, elements_.extents, elements_.strides,
                            elements_.location);
  }

  /// The current stream of its GPU, or the CPU with PyTorch's number of threads.
  place where() const;

  /// This tensor, or a copy if the kernels cannot read it, as when expand() makes elements share
  /// addresses. An image comes back contiguous or channels-last, as from PyTorch's batch norm.
  tensor readable() const;

  /// Whether it is no image, and has a later dimension with longer strides than an earlier one.
  bool is_transposed() const;

  /// Whether its dimensions lie in memory in the order of those of `other`, of the same shape.
  bool runs_like(const tensor& other) const;
  void copy_from(const tensor& source) const;

  // New tensors on the same device, not initialised. PyTorch allocates them on the current stream.

  tensor new_like(const char* name) const;
  /// Of float64 for a tensor of that type, else of float32.
  tensor new_statistics(const char* name, std::int64_t rows, std::int64_t columns) const;
  tensor new_bytes(const char* name, std::int64_t size) const;

  /// At least `size` bytes that this thread's calls at `where` share, since those cannot overlap.
  /// While a CUDA graph is being captured they are new, so that the graph owns them.
  tensor kept_bytes(const char* name, const place& where, std::int64_t size) const;

 private:
  void describe(const nanobind::dlpack::dltensor& found, std::size_t least_rank);
  bool is_negated() const;
  bool lacks_memory() const { return elements_.data == nullptr && !elements_.empty(); }

  const char* name_ = "";
  nanobind::object object_ = nanobind::none();
  form form_;
  layout elements_;
  bool is_known_plain_ = false;
  bool is_irregular_image_ = false;  // Its strides in `elements_` then mean nothing.
};

}  // namespace cuport::detail::python
