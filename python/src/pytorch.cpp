#include "pytorch.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "arrays.hpp"
#include "module.hpp"

namespace nb = nanobind;

namespace cuport::detail::python {
namespace {

using nb::dlpack::dltensor;

constexpr std::size_t most_rank = 64;

// The start of DLPack's table of C functions, in major version 1. PyTorch has it from 2.10.
struct exchange_table {
  std::uint32_t major_version;
  std::uint32_t minor_version;
  const void* older_table;
  void (*owning_functions[3])();
  int (*describe)(void* object, dltensor* found);  // May be null. On failure it sets an exception.
};

// Looked up once, since a call has only microseconds to spend.
struct pytorch {
  explicit pytorch(nb::handle torch)
      : tensor_class(torch.attr("Tensor")),
        parameter_class(torch.attr("nn").attr("Parameter")),
        empty_like(torch.attr("empty_like")),
        new_empty(tensor_class.attr("new_empty")),
        is_neg(tensor_class.attr("is_neg")),
        to_dlpack(nb::module_::import_("torch.utils.dlpack").attr("to_dlpack")),
        thread_count(torch.attr("get_num_threads")),
        float32(torch.attr("float32")),
        uint8(torch.attr("uint8")) {}

  nb::object tensor_class, parameter_class, empty_like, new_empty, is_neg, to_dlpack;
  nb::object thread_count, float32, uint8;
  nb::object thread_storage = nb::module_::import_("threading").attr("local")();
  nb::object dict_name = nb::str("__dict__");
  nb::object current_stream;
  const exchange_table* exchange = nullptr;
};

// Never freed: Python has shut down before static destructors run.
pytorch* connected = nullptr;

const pytorch& torch() {
  if (connected == nullptr) throw error("Import cuport.torch before calling this.");
  return *connected;
}

bool connect(nb::handle torch, nb::object current_stream, nb::handle exchange_capsule) {
  if (connected == nullptr) connected = new pytorch(torch);
  connected->current_stream = std::move(current_stream);
  connected->exchange = nullptr;
  constexpr const char* capsule_name = "dlpack_exchange_api";
  if (PyCapsule_IsValid(exchange_capsule.ptr(), capsule_name) == 0) return false;
  const auto* table = static_cast<const exchange_table*>(
      PyCapsule_GetPointer(exchange_capsule.ptr(), capsule_name));
  if (table->major_version != 1 || table->describe == nullptr) return false;
  connected->exchange = table;
  return true;
}

// Whether the dimensions from the third on have no gaps, and `unit` between neighbours.
bool positions_follow(const dltensor& image, std::int64_t unit) {
  for (int d = image.ndim - 1; d >= 2; --d) {
    if (image.shape[d] > 1 && image.strides[d] != unit) return false;
    unit *= image.shape[d];
  }
  return true;
}

// Gives `merged` one dimension for all positions. Returns false unless the image is contiguous or
// channels-last, or some channels of one that is, as the gradient of a concatenation is.
bool merge_positions(const dltensor& image, layout& merged) {
  std::int64_t step = 0;  // From one position to the next.
  for (int d = 2; d < image.ndim; ++d) {
    if (d >= merged.rank) merged.extents[2] *= image.shape[d];
    if (image.shape[d] > 1) step = image.strides[d];
  }
  const std::int64_t channels = merged.extents[1];
  const std::int64_t positions = merged.extents[2];
  const auto has = [&](int d, std::int64_t stride) {
    return merged.extents[d] == 1 || merged.strides[d] == stride;
  };
  const bool first = has(1, positions) && positions_follow(image, 1) &&
                     (merged.extents[0] == 1 || merged.strides[0] >= channels * positions);
  const bool last =
      has(1, 1) && step >= channels && positions_follow(image, step) && has(0, step * positions);
  merged.strides[2] = first ? 1 : step;
  return merged.empty() || first || last;
}

// False when, from the shortest stride up, each steps over all that the ones before it reach.
bool may_share_addresses(const layout& array) {
  int order[] = {0, 1, 2};
  std::sort(order, order + 3, [&](int a, int b) { return array.strides[a] < array.strides[b]; });
  std::int64_t reach = 0;
  for (const int d : order) {
    if (array.extents[d] <= 1) continue;
    if (array.strides[d] <= reach) return true;
    reach += (array.extents[d] - 1) * array.strides[d];
  }
  return false;
}

}  // namespace

tensor::tensor(const char* name, nb::handle source, std::size_t least_rank)
    : name_(name), object_(nb::borrow(source)) {
  if (!given()) return;
  const pytorch& api = torch();
  if (!PyObject_TypeCheck(source.ptr(), reinterpret_cast<PyTypeObject*>(api.tensor_class.ptr()))) {
    throw nb::type_error((quoted_name(name) + " must be a torch.Tensor.").c_str());
  }
  if (api.exchange != nullptr) {
    dltensor found;
    if (api.exchange->describe(source.ptr(), &found) != 0) throw nb::python_error();
    describe(found, least_rank);
    return;
  }
  // What the capsule holds begins with the description. Left unclaimed, the capsule frees it.
  const nb::object capsule = api.to_dlpack(source);
  const void* managed = PyCapsule_GetPointer(capsule.ptr(), "dltensor");
  if (managed == nullptr) throw nb::python_error();
  describe(*static_cast<const dltensor*>(managed), least_rank);
}

tensor tensor::if_plain(nb::handle source) {
  const pytorch& api = torch();
  if (!source.type().is(api.tensor_class) && !source.type().is(api.parameter_class)) return {};
  try {
    tensor found("tensor", source);
    if (found.lacks_memory() || found.is_negated()) return {};
    found.is_known_plain_ = true;
    return found;
  } catch (const nb::python_error& failure) {
    if (!failure.matches(PyExc_Exception)) throw;
    return {};
  } catch (const error&) {
    return {};
  }
}

void tensor::describe(const dltensor& found, std::size_t least_rank) {
  require_rank(name_, static_cast<std::size_t>(found.ndim), least_rank, most_rank);
  if (found.data != nullptr) elements_.data = static_cast<char*>(found.data) + found.byte_offset;
  elements_.rank = std::min(found.ndim, layout::most_dimensions);
  elements_.location = location_of(name_, found.device.device_type, found.device.device_id);
  for (int d = 0; d < elements_.rank; ++d) {
    elements_.extents[d] = found.shape[d];
    elements_.strides[d] = found.strides[d];
  }
  if (found.ndim > elements_.rank) is_irregular_image_ = !merge_positions(found, elements_);
  form_ = {found.ndim, {}, found.dtype, elements_.location.device};
  std::copy_n(found.shape, std::min(found.ndim, form::most_dimensions), form_.extents.begin());
}

// The imaginary part of a conjugate is negated only when PyTorch reads it. Its elements are never
// neighbours, which spares a vector the call.
bool tensor::is_negated() const {
  if (is_known_plain_) return false;
  if (elements_.rank == 1 && elements_.extents[0] > 1 && elements_.strides[0] == 1) return false;
  return torch().is_neg(object_).ptr() == Py_True;
}

place tensor::where() const {
  const int device = elements_.location.device;
  const nb::object how = device < 0 ? torch().thread_count() : torch().current_stream(device);
  return place_of(device, nb::cast<lane>(how));
}

tensor tensor::readable() const {
  if (!given()) return *this;
  // Autograd's tensor of zeros has no memory.
  if (lacks_memory()) return {name_, object_.attr("new_zeros")(object_.attr("shape"))};
  if (is_negated()) return tensor(name_, object_.attr("resolve_neg")()).readable();
  if (is_irregular_image_ && elements_.strides[1] == 1) {
    return {name_, object_.attr("movedim")(1, -1).attr("contiguous")().attr("movedim")(-1, 1)};
  }
  if (!is_irregular_image_ && !may_share_addresses(elements_)) return *this;
  return {name_, object_.attr("contiguous")()};
}

bool tensor::is_transposed() const {
  if (form_.rank > elements_.rank) return false;
  std::int64_t inner = 0;
  for (int d = elements_.rank - 1; d >= 0; --d) {
    if (elements_.extents[d] == 1) continue;
    if (elements_.strides[d] < inner) return true;
    inner = elements_.strides[d];
  }
  return false;
}

bool tensor::runs_like(const tensor& other) const {
  if (is_irregular_image_ || may_share_addresses(elements_)) return false;
  const std::int64_t *own = elements_.strides, *others = other.elements_.strides;
  for (int d = 0; d < elements_.rank; ++d) {
    if (elements_.extents[d] == 1) continue;
    if ((own[d] == 1) != (others[d] == 1)) return false;
    for (int e = 0; e < d; ++e) {
      if (elements_.extents[e] > 1 && (own[d] < own[e]) != (others[d] < others[e])) return false;
    }
  }
  return true;
}

void tensor::copy_from(const tensor& source) const { object_.attr("copy_")(source.object_); }

tensor tensor::new_like(const char* name) const { return {name, torch().empty_like(object_)}; }

tensor tensor::new_statistics(const char* name, std::int64_t rows, std::int64_t columns) const {
  const pytorch& api = torch();
  if (form_.type.bits >= 32) return {name, api.new_empty(object_, rows, columns)};
  return {name, api.new_empty(object_, rows, columns, nb::arg("dtype") = api.float32)};
}

tensor tensor::new_bytes(const char* name, std::int64_t size) const {
  return {name, torch().new_empty(object_, size, nb::arg("dtype") = torch().uint8)};
}

tensor tensor::kept_bytes(const char* name, const place& where, std::int64_t size) const {
  const pytorch& api = torch();
  // The CPU has no stream, and the default one cannot be captured.
  if (where.stream() != nullptr && where.is_capturing()) return new_bytes(name, size);
  const auto by_stream = nb::cast<nb::dict>(api.thread_storage.attr(api.dict_name));
  const nb::tuple key = nb::make_tuple(where.device(), reinterpret_cast<lane>(where.stream()));
  if (PyObject* found = PyDict_GetItem(by_stream.ptr(), key.ptr())) {
    tensor kept(name, found);
    if (kept.elements_.extents[0] >= size) return kept;
  }
  tensor made = new_bytes(name, size);
  // A tracer's fake tensors have no memory, and must not reach later calls.
  if (made.elements_.data != nullptr) by_stream[key] = made.object_;
  return made;
}

void bind_pytorch(nb::module_& module) {
  module.def("connect_pytorch", connect, nb::arg("torch"), nb::arg("current_stream"),
             nb::arg("exchange_capsule").none());
}

}  // namespace cuport::detail::python
