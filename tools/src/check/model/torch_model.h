// What `cuport check` reads in place of PyTorch's headers when they are not found: enough to keep
// the types in an extension's kernels and launchers. Nothing is compiled with it.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#ifdef __CUDACC__
#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#else
#define C10_HOST_DEVICE
#define C10_DEVICE
#endif
#define GPU_LAMBDA C10_HOST_DEVICE
#define C10_LAUNCH_BOUNDS_1(...)
#define C10_LAUNCH_BOUNDS_2(...)
#define C10_CUDA_KERNEL_LAUNCH_CHECK()
#define TORCH_CHECK(...) ::c10::use(__VA_ARGS__)
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define TORCH_WARN TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ERROR TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define AT_CUDA_CHECK TORCH_CHECK
#define C10_CUDA_CHECK TORCH_CHECK
#define PYBIND11_MODULE(name, variable) void bind_module(pybind11::module& variable)

#define CUPORT_MODEL_CASE(type, ...) \
  {                                  \
    using scalar_t = type;           \
    __VA_ARGS__();                   \
  }
#define AT_DISPATCH_FLOATING_TYPES(type, name, ...)                              \
  [&] {                                                                          \
    (void)(type);                                                                \
    CUPORT_MODEL_CASE(float, __VA_ARGS__) CUPORT_MODEL_CASE(double, __VA_ARGS__) \
  }()
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_ALL_TYPES AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_FLOATING_TYPES_AND(a, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(a, b, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND AT_DISPATCH_FLOATING_TYPES_AND
#define AT_DISPATCH_ALL_TYPES_AND2 AT_DISPATCH_FLOATING_TYPES_AND2

// A function that takes any arguments, of which the first may be a list of sizes in braces.
#define CUPORT_MODEL_FUNCTION(name, qualifier) \
  template <class... Any>                      \
  Tensor name(const Any&...) qualifier;        \
  template <class... Any>                      \
  Tensor name(std::initializer_list<int64_t>, const Any&...) qualifier;
// These are both members of a tensor and functions of the namespace.
// clang-format off
#define CUPORT_MODEL_OPERATIONS(X, q)                                                             \
  X(abs, q) X(add, q) X(addmm, q) X(bmm, q) X(clamp, q) X(clone, q) X(cumsum, q) X(div, q)        \
  X(flatten, q) X(gather, q) X(index_select, q) X(masked_select, q) X(matmul, q) X(mean, q)       \
  X(mm, q) X(mul, q) X(narrow, q) X(nonzero, q) X(permute, q) X(prod, q) X(reshape, q)            \
  X(select, q) X(slice, q) X(squeeze, q) X(sub, q) X(sum, q) X(t, q) X(transpose, q)              \
  X(unsqueeze, q)
#define CUPORT_MODEL_MEMBERS(X, q)                                                                \
  X(add_, q) X(addmm_, q) X(clamp_, q) X(contiguous, q) X(copy_, q) X(cpu, q) X(cuda, q)          \
  X(detach, q) X(div_, q) X(expand, q) X(expand_as, q) X(fill_, q) X(masked_fill_, q) X(mul_, q)  \
  X(new_empty, q) X(new_full, q) X(new_zeros, q) X(repeat, q) X(resize_, q) X(resize_as_, q)      \
  X(sub_, q) X(to, q) X(toType, q) X(type_as, q) X(view, q) X(view_as, q) X(zero_, q)
#define CUPORT_MODEL_FACTORIES(X, q)                                                              \
  X(addmm_out, q) X(arange, q) X(empty, q) X(empty_like, q) X(full, q) X(full_like, q)            \
  X(matmul_out, q) X(mm_out, q) X(ones, q) X(ones_like, q) X(rand, q) X(randn, q) X(sum_out, q)   \
  X(zeros, q) X(zeros_like, q)
// clang-format on

namespace c10 {
template <class... Any>
C10_HOST_DEVICE void use(const Any&...);

struct Half {
  C10_HOST_DEVICE Half(float = 0);
  C10_HOST_DEVICE operator float() const;
};
struct BFloat16 {
  C10_HOST_DEVICE BFloat16(float = 0);
  C10_HOST_DEVICE operator float() const;
};
struct IntArrayRef {
  IntArrayRef(std::initializer_list<int64_t> = {});
  IntArrayRef(const int64_t*, size_t);
  IntArrayRef(const std::vector<int64_t>&);
  template <size_t N>
  IntArrayRef(const std::array<int64_t, N>&);
  const int64_t& operator[](size_t) const;
  const int64_t* begin() const;
  const int64_t* end() const;
  const int64_t* data() const;
  size_t size() const;
  std::vector<int64_t> vec() const;
  bool operator==(const IntArrayRef&) const;
};
template <class T>
struct optional {
  optional();
  optional(const T&);
  bool has_value() const;
  T& value() const;
};

// clang-format off
enum class ScalarType { Byte, Char, Short, Int, Long, Half, Float, Double, Bool, BFloat16 };
constexpr ScalarType kByte{}, kChar{}, kShort{}, kInt{}, kLong{}, kHalf{}, kFloat{}, kDouble{},
    kBool{}, kBFloat16{}, kUInt8{}, kInt8{}, kInt16{}, kInt32{}, kInt64{}, kFloat16{}, kFloat32{},
    kFloat64{};
// clang-format on
enum DeviceType { kCPU, kCUDA };

/// A tensor's type, device or options.
struct TensorOptions {
  template <class... Any>
  TensorOptions(const Any&...);
  operator ScalarType() const;
  template <class... Any>
  TensorOptions dtype(const Any&...) const;
  template <class... Any>
  TensorOptions device(const Any&...) const;
  TensorOptions requires_grad(bool) const;
  TensorOptions type() const;
  ScalarType scalarType() const;
  int index() const;
  bool is_cpu() const;
  bool is_cuda() const;
  template <class Any>
  bool operator==(const Any&) const;
  template <class Any>
  bool operator!=(const Any&) const;
};
using Device = TensorOptions;
using DeviceGuard = TensorOptions;
}  // namespace c10

struct CUstream_st;

namespace c10 {
namespace cuda {
CUstream_st* getCurrentCUDAStream(int = 0);
namespace CUDACachingAllocator {
void* raw_alloc(size_t);
void raw_delete(void*);
}  // namespace CUDACachingAllocator
using CUDAGuard = TensorOptions;
using OptionalCUDAGuard = TensorOptions;
}  // namespace cuda
}  // namespace c10

namespace at {
using namespace c10;
namespace cuda {
using namespace c10::cuda;
}

template <class T>
struct DefaultPtrTraits;
template <class T>
struct RestrictPtrTraits;

template <class T, size_t N, template <class> class = DefaultPtrTraits, class = int64_t>
struct TensorAccessor {
  C10_HOST_DEVICE TensorAccessor<T, N - 1> operator[](int64_t) const;
  C10_HOST_DEVICE int64_t size(int64_t) const;
};
template <class T, template <class> class Traits, class Index>
struct TensorAccessor<T, 1, Traits, Index> {
  C10_HOST_DEVICE T& operator[](int64_t) const;
  C10_HOST_DEVICE int64_t size(int64_t) const;
};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class = int64_t>
using PackedTensorAccessor = TensorAccessor<T, N, Traits>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = TensorAccessor<T, N, Traits>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = TensorAccessor<T, N, Traits>;

struct Tensor {
  template <class T = void>
  T* data_ptr() const;
  template <class T = void>
  const T* const_data_ptr() const;
  template <class T = void>
  T* mutable_data_ptr() const;
  template <class T>
  T* data() const;
  template <class T>
  T item() const;
  template <class T, size_t N>
  TensorAccessor<T, N> accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class = int64_t>
  TensorAccessor<T, N, Traits> packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  TensorAccessor<T, N, Traits> packed_accessor32() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  TensorAccessor<T, N, Traits> packed_accessor64() const;
  int64_t size(int64_t) const;
  int64_t stride(int64_t) const;
  int64_t numel() const;
  int64_t dim() const;
  int64_t ndimension() const;
  int64_t element_size() const;
  int get_device() const;
  IntArrayRef sizes() const;
  IntArrayRef strides() const;
  bool defined() const;
  bool is_cpu() const;
  bool is_cuda() const;
  bool is_contiguous() const;
  bool requires_grad() const;
  ScalarType scalar_type() const;
  TensorOptions type() const;
  TensorOptions dtype() const;
  TensorOptions device() const;
  TensorOptions options() const;
  Tensor operator[](int64_t) const;
  std::tuple<Tensor, Tensor> sort(int64_t = -1, bool = false) const;
  CUPORT_MODEL_OPERATIONS(CUPORT_MODEL_FUNCTION, const)
  CUPORT_MODEL_MEMBERS(CUPORT_MODEL_FUNCTION, const)
};

#define CUPORT_MODEL_OPERATOR(op)                \
  template <class Any>                           \
  Tensor operator op(const Tensor&, const Any&); \
  Tensor operator op(double, const Tensor&);     \
  template <class Any>                           \
  Tensor operator op## = (const Tensor&, const Any&);
CUPORT_MODEL_OPERATOR(+)
CUPORT_MODEL_OPERATOR(-)
CUPORT_MODEL_OPERATOR(*)
CUPORT_MODEL_OPERATOR(/)

CUPORT_MODEL_OPERATIONS(CUPORT_MODEL_FUNCTION, )
CUPORT_MODEL_FACTORIES(CUPORT_MODEL_FUNCTION, )
template <class... Any>
Tensor tensor(const Any&...);
template <class... Any>
Tensor tensor(std::initializer_list<TensorOptions>, const Any&...);
template <class T>
C10_HOST_DEVICE T ceil_div(T, T);
template <class T>
C10_HOST_DEVICE T round_up(T, T);
template <class... Any>
Tensor from_blob(void*, const IntArrayRef&, const Any&...);
Tensor sum_out(const Tensor&, const Tensor&, std::initializer_list<int64_t>, bool = false);
TensorOptions CPU(ScalarType);
TensorOptions CUDA(ScalarType);
TensorOptions dtype(ScalarType);
TensorOptions device(TensorOptions);
TensorOptions device_of(const Tensor&);
using TensorArg = TensorOptions;
using CheckedFrom = const char*;
void checkAllSameGPU(CheckedFrom, std::initializer_list<TensorArg>);
void checkAllSameType(CheckedFrom, std::initializer_list<TensorArg>);

}  // namespace at

namespace torch {
using namespace at;
}

namespace pybind11 {
template <class... Arguments>
struct init {};
struct module {
  template <class... Any>
  module& def(const Any&...);
  std::string& doc();
};
using module_ = module;
struct arg {
  arg(const char*);
  template <class Any>
  arg operator=(const Any&) const;
};
template <class... Types>
struct class_ {
  template <class... Any>
  class_(const Any&...);
  template <class... Any>
  class_& def(const Any&...);
};
}  // namespace pybind11
namespace py = pybind11;
