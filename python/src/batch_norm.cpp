// Batch norm's steps on PyTorch's tensors. Each runs where its input is, and allocates its results.
// Up to tens of megabytes a GPU finishes before the host does, so this work is not left to Python.
#include <cuport/batch_norm.hpp>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <tuple>
#include <type_traits>

#include "arrays.hpp"
#include "module.hpp"
#include "pytorch.hpp"

namespace nb = nanobind;

namespace cuport::detail::python {
namespace {

enum class step : std::uint8_t {
  train,
  infer,
  apply,
  backward,
  inference_backward,
  backward_reduce,
  backward_apply,
};

/// Epsilon, momentum, the negative slope and a batch_norm::activation.
using settings = std::tuple<double, double, double, int>;

batch_norm::options options_of(const settings& chosen) {
  const auto [epsilon, momentum, slope, activation] = chosen;
  return {epsilon, batch_norm::convention::pytorch, momentum, slope,
          static_cast<batch_norm::activation>(activation)};
}

// Whether the kernels take these as the per-channel arrays of `input`: all of one type.
bool suit(const tensor& input, std::initializer_list<nb::handle> arrays) {
  const layout& data = input.elements();
  std::optional<nb::dlpack::dtype> common;
  for (const nb::handle each : arrays) {
    if (each.is_none()) continue;
    const tensor array = tensor::if_plain(each);
    const layout& values = array.elements();
    if (values.rank != 1 || values.extents[0] != data.extents[1] ||
        (values.extents[0] > 1 && values.strides[0] != 1) ||
        values.location.device != data.location.device ||
        array.type() != common.value_or(array.type())) {
      return false;
    }
    common = array.type();
  }
  return !common || *common == input.type() ||
         (input.type().bits == 16 && *common == nb::dtype<float>());
}

std::optional<int> ready_on(nb::handle x, nb::handle weight, nb::handle bias, nb::handle mean,
                            nb::handle variance) {
  const tensor input = tensor::if_plain(x);
  const layout& data = input.elements();
  if (!is_real(input.type()) || data.rank < 2 || data.empty() ||
      (data.extents[0] == 1 && data.extents[2] == 1) || input.is_transposed() ||
      !suit(input, {weight, bias, mean, variance})) {
    return std::nullopt;
  }
  return data.location.device;
}

bool is_like(nb::handle other, nb::handle x) {
  const tensor a = tensor::if_plain(other), b = tensor::if_plain(x);
  return a.given() && a.type() == b.type() &&
         a.elements().location.device == b.elements().location.device &&
         other.attr("shape").equal(x.attr("shape"));
}

// `saved` is one tensor, since each allocation costs microseconds. It has the mean and the inverse
// deviation, and may go on with the four rows of saved_statistics::layer.
constexpr int statistics_rows = 2;
constexpr int all_saved_rows = 6;

// Makes views of the types that an input decides for the other tensors.
template <class T, int Rank>
struct views_for {
  using statistic = batch_norm::statistic_t<T>;

  nb::dlpack::dtype type;

  view<T, Rank> data(const tensor& source) const { return source.as<T, Rank>(type); }

  batch_norm::residual_tensors<T, Rank> residuals(const tensor& residual, const tensor& d_residual,
                                                  const tensor& output) const {
    return {data(residual), data(d_residual), data(output)};
  }

  /// Calls use(Group<P>{...}) with views of `arrays`, where P is T if they have the input's type.
  template <template <class> class Group, class Use, class... Tensors>
  void with_views(const Use& use, const Tensors&... arrays) const {
    if constexpr (!std::is_same_v<T, statistic>) {
      if (((arrays.type() == type) || ...)) return use(Group<T>{arrays.template as<T>(type)...});
    }
    use(Group<statistic>{arrays.template as<statistic>()...});
  }

  static view<statistic> row(view<statistic, 2> rows, int index) {
    return view<statistic>(rows.slice(index, 1).data(), {rows.extent(1)}, {rows.stride(1)})
        .located_in(rows.location());
  }

  static batch_norm::saved_statistics<statistic> saved(const tensor& source) {
    if (!source.given()) return {};
    const auto rows = source.as<statistic, 2>();
    if (rows.extent(0) == statistics_rows) return {row(rows, 0), row(rows, 1)};
    if (rows.extent(0) != all_saved_rows) throw argument_error("`saved` must have 2 or 6 rows.");
    return {row(rows, 0), row(rows, 1), rows.slice(statistics_rows, 4)};
  }

  /// What the forward pass used: its own copy, if it kept one.
  static batch_norm::parameters<statistic> layer(
      const batch_norm::saved_statistics<statistic>& kept, const tensor& weight, const tensor& bias,
      nb::handle mean, nb::handle variance) {
    const view<statistic, 2> copy = kept.layer;
    if (copy.extent(0) > 0) return {row(copy, 0), row(copy, 1), row(copy, 2), row(copy, 3)};
    return {weight.as<statistic>(), bias.as<statistic>(),
            tensor("running_mean", mean).as<statistic>(),
            tensor("running_var", variance).as<statistic>()};
  }
};

template <class Visitor>
void with_views_for(const tensor& input, const Visitor& visit) {
  with_real_type("input", input.type(), [&](auto zero) {
    if (input.elements().rank == 3) return visit(views_for<decltype(zero), 3>{input.type()});
    visit(views_for<decltype(zero), 2>{input.type()});
  });
}

// Without `reuse` it keeps no memory, as torch.compile's CUDA graphs demand of an operator.
tensor workspace_for(const tensor& input, const place& where, bool reuse) {
  const std::int64_t size = batch_norm::workspace_size(where, input.elements().extents[1]);
  return reuse ? input.kept_bytes("workspace", where, size) : input.new_bytes("workspace", size);
}

// The counter, if the kernel can increase it, which saves a launch.
view<std::int64_t> counter_for(const tensor& input, nb::handle count) {
  const tensor counter("num_batches_tracked", count, 0);
  const layout& found = counter.elements();
  if (input.elements().extents[1] == 0 || found.rank != 0 ||
      counter.type() != nb::dtype<std::int64_t>() ||
      found.location.device != input.elements().location.device) {
    return {};
  }
  return {static_cast<std::int64_t*>(found.data), 1, found.location};
}

// Python passes integers, since converting an enum costs more.
step step_of(int what, step first, step last) {
  if (what < static_cast<int>(first) || what > static_cast<int>(last)) {
    throw argument_error("`step` is not one of this pass's steps.");
  }
  return static_cast<step>(what);
}

// The kernels are fast only when all tensors run the same way. A copy goes into `room`, if given.
tensor laid_out_as(const tensor& input, const char* name, nb::handle source,
                   const tensor& room = {}) {
  const tensor given(name, source);
  if (!given.given() || given.has_strides_of(input)) return given.readable();
  tensor copy = room.given() ? room : input.new_like(name);
  copy.copy_from(given);
  return copy;
}

nb::tuple forward(int what, nb::handle x, nb::handle weight, nb::handle bias, nb::handle mean,
                  nb::handle variance, const settings& chosen, nb::handle count,
                  nb::handle residual, int saved_rows, nb::handle moments, bool reuse_workspace) {
  const step which = step_of(what, step::train, step::apply);
  const tensor input = tensor("input", x, 2).readable();
  const place where = input.where();
  const tensor output = input.new_like("output");
  const tensor added = laid_out_as(input, "residual", residual, output);
  const std::int64_t channels = input.elements().extents[1];
  const tensor saved =
      saved_rows == 0 ? tensor() : input.new_statistics("saved", saved_rows, channels);
  const bool trains = which == step::train;
  const tensor bytes = trains ? workspace_for(input, where, reuse_workspace) : tensor();
  const auto counter = trains ? counter_for(input, count) : view<std::int64_t>();
  with_views_for(input, [&](auto views) {
    const auto from = views.data(input), to = views.data(output), extra = views.data(added);
    const auto kept = views.saved(saved);
    const auto totals = tensor("moments", moments).as<double, 2>();
    const auto scratch = bytes.as<std::byte>(bytes.type());
    const batch_norm::options options = options_of(chosen);
    const auto run = [&](const auto& layer) {
      const nb::gil_scoped_release unlocked;
      if (trains) {
        batch_norm::train(where, from, to, layer, kept, options, scratch, extra, counter);
      } else if (which == step::infer) {
        batch_norm::infer(where, from, to, layer, options, extra, kept);
      } else {
        batch_norm::apply(where, from, to, totals, layer, kept, options, extra);
      }
    };
    views.template with_views<batch_norm::parameters>(
        run, tensor("weight", weight), tensor("bias", bias), tensor("running_mean", mean),
        tensor("running_var", variance));
  });
  if (!count.is_none() && counter.empty()) count.attr("add_")(1);
  return nb::make_tuple(output.object(), saved.object());
}

tensor gradient_for(const tensor& source, const char* name, nb::handle wanted) {
  return source.given() && nb::cast<bool>(wanted) ? source.new_like(name) : tensor();
}

nb::tuple backward(int what, nb::handle x, nb::handle d_y, nb::handle weight, nb::handle bias,
                   nb::handle mean, nb::handle variance, nb::handle saved, const settings& chosen,
                   const nb::tuple& wanted, nb::handle residual, nb::handle y, nb::handle sums,
                   bool reuse_workspace, bool overwrite_x) {
  if (wanted.size() < 3) throw argument_error("`wanted` must have an entry for each gradient.");
  const step which = step_of(what, step::backward, step::backward_apply);
  const tensor input = tensor("input", x, 2).readable();
  const place where = input.where();
  const tensor scale("weight", weight);
  const tensor shift("bias", bias);
  const tensor d_input = overwrite_x ? input : gradient_for(input, "d_input", wanted[0]);
  const tensor d_weight = gradient_for(scale, "d_weight", wanted[1]);
  const tensor d_bias = gradient_for(shift, "d_bias", wanted[2]);
  const tensor added = laid_out_as(input, "residual", residual);
  const tensor output = laid_out_as(input, "output", y);
  const tensor d_residual =
      added.given() || output.given() ? input.new_like("d_residual") : tensor();
  const tensor d_output =
      laid_out_as(input, "d_output", d_y, d_residual.given() || overwrite_x ? d_residual : d_input);
  const tensor bytes =
      which == step::backward_apply ? tensor() : workspace_for(input, where, reuse_workspace);
  with_views_for(input, [&](auto views) {
    const auto from = views.data(input), given = views.data(d_output), to = views.data(d_input);
    const auto kept = views.saved({"saved", saved});
    const auto layer = views.layer(kept, scale, shift, mean, variance);
    const auto extra = views.residuals(added, d_residual, output);
    const auto totals = tensor("sums", sums).as<double, 2>();
    const auto scratch = bytes.as<std::byte>(bytes.type());
    const batch_norm::options options = options_of(chosen);
    const auto run = [&](const auto& gradients) {
      const nb::gil_scoped_release unlocked;
      if (which == step::backward) {
        batch_norm::backward(where, from, given, to, layer, kept, gradients, options, scratch,
                             extra);
      } else if (which == step::inference_backward) {
        batch_norm::inference_backward(where, from, given, to, layer, gradients, options, scratch,
                                       extra);
      } else if (which == step::backward_reduce) {
        batch_norm::backward_reduce(where, from, given, totals, layer, kept, gradients, options,
                                    scratch, extra);
      } else {
        batch_norm::backward_apply(where, from, given, to, totals, layer, kept, options);
      }
    };
    views.template with_views<batch_norm::parameter_gradients>(run, d_weight, d_bias);
  });
  return nb::make_tuple(d_input.object(), d_weight.object(), d_bias.object(), d_residual.object());
}

void statistics(nb::handle x, nb::handle moments) {
  const tensor input = tensor("input", x, 2).readable();
  const place where = input.where();
  const tensor bytes = workspace_for(input, where, true);
  with_views_for(input, [&](auto views) {
    const auto from = views.data(input);
    const auto to = tensor("moments", moments).as<double, 2>();
    const auto scratch = bytes.as<std::byte>(bytes.type());
    const nb::gil_scoped_release unlocked;
    batch_norm::statistics(where, from, to, scratch);
  });
}

void merge(nb::handle parts, nb::handle moments) {
  const tensor source("parts", parts);
  const auto from = source.as<double, 3>();
  const auto to = tensor("moments", moments).as<double, 2>();
  const place where = source.where();
  const nb::gil_scoped_release unlocked;
  batch_norm::merge(where, from, to);
}

auto optional(const char* name) { return nb::arg(name).none(); }

}  // namespace

void bind_batch_norm(nb::module_& module) {
  module.attr("TRAIN") = static_cast<int>(step::train);
  module.attr("INFER") = static_cast<int>(step::infer);
  module.attr("APPLY") = static_cast<int>(step::apply);
  module.attr("BACKWARD") = static_cast<int>(step::backward);
  module.attr("INFERENCE_BACKWARD") = static_cast<int>(step::inference_backward);
  module.attr("BACKWARD_REDUCE") = static_cast<int>(step::backward_reduce);
  module.attr("BACKWARD_APPLY") = static_cast<int>(step::backward_apply);

  module.attr("STATISTICS_ROWS") = statistics_rows;
  module.attr("ALL_SAVED_ROWS") = all_saved_rows;

  module.attr("LEAKY_RELU") = static_cast<int>(batch_norm::activation::leaky_relu);
  module.attr("RELU6") = static_cast<int>(batch_norm::activation::relu6);
  module.attr("SILU") = static_cast<int>(batch_norm::activation::silu);
  module.attr("GELU") = static_cast<int>(batch_norm::activation::gelu);
  module.attr("HARD_SWISH") = static_cast<int>(batch_norm::activation::hard_swish);

  module.def("is_plain", [](nb::handle source) { return tensor::if_plain(source).given(); });
  module.def("is_like", is_like, optional("other"), nb::arg("x"));
  module.def("batch_norm_ready_on", ready_on, optional("x"), optional("weight"),
             optional("bias"), optional("running_mean"), optional("running_var"));
  module.def("batch_norm_forward", forward, nb::arg("step"), nb::arg("x"), optional("weight"),
             optional("bias"), optional("running_mean"), optional("running_var"),
             nb::arg("settings"), optional("count") = nb::none(), optional("residual") = nb::none(),
             nb::arg("saved_rows") = 0, optional("moments") = nb::none(), nb::arg("reuse_workspace") = true);
  module.def("batch_norm_backward", backward, nb::arg("step"), nb::arg("x"), nb::arg("d_y"),
             optional("weight"), optional("bias"), optional("running_mean"),
             optional("running_var"), optional("saved"), nb::arg("settings"), nb::arg("wanted"),
             optional("residual") = nb::none(), optional("y") = nb::none(),
             optional("sums") = nb::none(), nb::arg("reuse_workspace") = true, nb::arg("overwrite_x") = false);
  module.def("batch_norm_statistics", statistics);
  module.def("batch_norm_merge", merge);
}

}  // namespace cuport::detail::python
