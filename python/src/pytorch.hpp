// PyTorch's tensors, reached through Python and DLPack, so that one build serves every version.
#pragma once

#include <cuport/detail/operand.hpp>
#include <cuport/place.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstddef>
#include <cstdint>

namespace cuport::detail::python {

/// A torch.Tensor or None, and where its elements are. Every member needs the GIL.
class tensor {
 public:
  /// None.
  tensor() = default;

  /// `name` is for error messages, and must outlast this.
  tensor(const char* name, nanobind::handle source, std::size_t least_rank = 1);

  /// None for a subclass, another kind of device, and whatever else the constructor would refuse.
  static tensor if_plain(nanobind::handle source);

  bool given() const { return !object_.is_none(); }
  const nanobind::object& object() const { return object_; }
  nanobind::dlpack::dtype type() const { return type_; }
  const operand& elements() const { return elements_; }

  /// Throws TypeError unless they are of `type`. None gives an operand that is left out.
  const operand& elements(nanobind::dlpack::dtype type) const;

  /// The current stream of its GPU, or the CPU with PyTorch's number of threads.
  place where() const;

  /// This tensor, or a copy if the kernels cannot read it: expand() makes elements share addresses.
  tensor readable() const;

  bool has_strides_of(const tensor& other) const;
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

  const char* name_ = "";
  nanobind::object object_ = nanobind::none();
  nanobind::dlpack::dtype type_;
  operand elements_;
};

}  // namespace cuport::detail::python
