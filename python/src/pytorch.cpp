#include "pytorch.hpp"

#include <cuport/detail/gpu.hpp>

#include <string>
#include <utility>

#include "argument_checks.hpp"
#include "arrays.hpp"
#include "module.hpp"

namespace nb = nanobind;

namespace cuport::detail::python {
namespace {

using nb::dlpack::dltensor;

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
        to_dlpack(nb::module_::import_("torch.utils.dlpack").attr("to_dlpack")),
        thread_count(torch.attr("get_num_threads")),
        float32(torch.attr("float32")),
        uint8(torch.attr("uint8")) {}

  nb::object tensor_class, parameter_class, empty_like, new_empty, to_dlpack, thread_count;
  nb::object float32, uint8;
  nb::object thread_storage = nb::module_::import_("threading").attr("local")();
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
    return {"tensor", source};
  } catch (const nb::python_error& failure) {
    if (!failure.matches(PyExc_Exception)) throw;
    return {};
  } catch (const error&) {
    return {};
  }
}

void tensor::describe(const dltensor& found, std::size_t least_rank) {
  require_rank(name_, static_cast<std::size_t>(found.ndim), least_rank, operand::most_dimensions);
  type_ = found.dtype;
  if (found.data != nullptr) elements_.data = static_cast<char*>(found.data) + found.byte_offset;
  elements_.rank = found.ndim;
  elements_.element_size = found.dtype.bits / 8;
  elements_.location = location_of(name_, found.device.device_type, found.device.device_id);
  for (int d = 0; d < found.ndim; ++d) {
    elements_.extents[d] = found.shape[d];
    elements_.strides[d] = found.strides[d];
  }
}

const operand& tensor::elements(nb::dlpack::dtype type) const {
  if (given()) require_type(name_, type_, type);
  return elements_;
}

place tensor::where() const {
  const int device = elements_.location.device;
  const nb::object how = device < 0 ? torch().thread_count() : torch().current_stream(device);
  return place_of(device, nb::cast<lane>(how));
}

tensor tensor::readable() const {
  if (is_dense(elements_)) return *this;
  // The imaginary part of a conjugate is negated only when PyTorch reads it.
  return {name_, object_.attr(elements_are_distinct(elements_) ? "resolve_neg" : "contiguous")()};
}

bool tensor::has_strides_of(const tensor& other) const {
  for (int d = 0; d < elements_.rank; ++d) {
    if (elements_.extents[d] > 1 && elements_.strides[d] != other.elements_.strides[d]) {
      return false;
    }
  }
  return true;
}

void tensor::copy_from(const tensor& source) const { object_.attr("copy_")(source.object_); }

tensor tensor::new_like(const char* name) const { return {name, torch().empty_like(object_)}; }

tensor tensor::new_statistics(const char* name, std::int64_t rows, std::int64_t columns) const {
  const pytorch& api = torch();
  if (elements_.element_size >= 4) return {name, api.new_empty(object_, rows, columns)};
  return {name, api.new_empty(object_, rows, columns, nb::arg("dtype") = api.float32)};
}

tensor tensor::new_bytes(const char* name, std::int64_t size) const {
  return {name, torch().new_empty(object_, size, nb::arg("dtype") = torch().uint8)};
}

tensor tensor::kept_bytes(const char* name, const place& where, std::int64_t size) const {
  const pytorch& api = torch();
  // The CPU has no stream, and the default one cannot be captured.
  if (where.stream() != nullptr && is_capturing(where)) return new_bytes(name, size);
  const auto by_stream = nb::cast<nb::dict>(api.thread_storage.attr("__dict__"));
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
