#include "batch_norm.hpp"

#include <cuport/batch_norm.hpp>

#include <nanobind/stl/tuple.h>

#include <type_traits>

#include "arrays.hpp"
#include "module.hpp"

namespace nb = nanobind;

namespace cuport::detail::python {
namespace {

batch_norm::options options_of(const settings& chosen) {
  const auto [epsilon, momentum, slope, activation] = chosen;
  return {epsilon, batch_norm::convention::pytorch, momentum, slope,
          static_cast<batch_norm::activation>(activation)};
}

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
      const batch_norm::saved_statistics<statistic>& kept, const layer_arrays& given) {
    const view<statistic, 2> copy = kept.layer;
    if (copy.extent(0) > 0) return {row(copy, 0), row(copy, 1), row(copy, 2), row(copy, 3)};
    return {given.weight.as<statistic>(), given.bias.as<statistic>(), given.mean.as<statistic>(),
            given.variance.as<statistic>()};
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
tensor laid_out_as(const tensor& input, const char* name, const tensor& given,
                   const tensor& room = {}) {
  if (!given.given() || given.runs_like(input)) return given.readable();
  tensor copy = room.given() ? room : input.new_like(name);
  copy.copy_from(given);
  return copy;
}

tensor gradient_for(const tensor& source, const char* name, nb::handle wanted) {
  return source.given() && nb::cast<bool>(wanted) ? source.new_like(name) : tensor();
}

}  // namespace

forward_results forward(step which, const tensor& x, const place& where, const layer_arrays& layer,
                        const settings& chosen, const forward_extras& extras) {
  const tensor input = x.readable();
  const tensor output = input.new_like("output");
  const tensor added = laid_out_as(input, "residual", {"residual", extras.residual}, output);
  const std::int64_t channels = input.elements().extents[1];
  const tensor saved = extras.saved_rows == 0
                           ? tensor()
                           : input.new_statistics("saved", extras.saved_rows, channels);
  const bool trains = which == step::train;
  const tensor bytes = trains ? workspace_for(input, where, extras.reuse_workspace) : tensor();
  const auto counter = trains ? counter_for(input, extras.count) : view<std::int64_t>();
  with_views_for(input, [&](auto views) {
    const auto from = views.data(input), to = views.data(output), extra = views.data(added);
    const auto kept = views.saved(saved);
    const auto totals = tensor("moments", extras.moments).as<double, 2>();
    const auto scratch = bytes.as<std::byte>(bytes.type());
    const batch_norm::options options = options_of(chosen);
    const auto run = [&](const auto& arrays) {
      const nb::gil_scoped_release unlocked;
      if (trains) {
        batch_norm::train(where, from, to, arrays, kept, options, scratch, extra, counter);
      } else if (which == step::infer) {
        batch_norm::infer(where, from, to, arrays, options, extra, kept);
      } else {
        batch_norm::apply(where, from, to, totals, arrays, kept, options, extra);
      }
    };
    views.template with_views<batch_norm::parameters>(run, layer.weight, layer.bias, layer.mean,
                                                      layer.variance);
  });
  if (!extras.count.is_none() && counter.empty()) extras.count.attr("add_")(1);
  return {output, saved};
}

gradients backward(step which, const tensor& x, const tensor& d_y, const layer_arrays& layer,
                   const tensor& saved, const settings& chosen, const nb::tuple& wanted,
                   const backward_extras& extras) {
  if (wanted.size() < 3) throw argument_error("`wanted` must have an entry for each gradient.");
  const tensor input = x.readable();
  const place where = input.where();
  const tensor added = laid_out_as(input, "residual", {"residual", extras.residual});
  const tensor output = laid_out_as(input, "output", {"output", extras.y});
  gradients found{extras.overwrite_x ? input : gradient_for(input, "d_input", wanted[0]),
                  gradient_for(layer.weight, "d_weight", wanted[1]),
                  gradient_for(layer.bias, "d_bias", wanted[2]),
                  {}};
  tensor room = extras.overwrite_x ? tensor() : found.d_x;
  if (extras.overwrite_y) {
    found.d_residual = output;
    room = {};
  } else if (added.given() || output.given()) {
    room = found.d_residual = input.new_like("d_residual");
  }
  const tensor d_output = laid_out_as(input, "d_output", d_y, room);
  const tensor bytes = which == step::backward_apply
                           ? tensor()
                           : workspace_for(input, where, extras.reuse_workspace);
  with_views_for(input, [&](auto views) {
    const auto from = views.data(input), given = views.data(d_output), to = views.data(found.d_x);
    const auto kept = views.saved(saved);
    const auto arrays = views.layer(kept, layer);
    const auto extra = views.residuals(added, found.d_residual, output);
    const auto totals = tensor("sums", extras.sums).as<double, 2>();
    const auto scratch = bytes.as<std::byte>(bytes.type());
    const batch_norm::options options = options_of(chosen);
    const auto run = [&](const auto& d_arrays) {
      const nb::gil_scoped_release unlocked;
      if (which == step::backward) {
        batch_norm::backward(where, from, given, to, arrays, kept, d_arrays, options, scratch,
                             extra);
      } else if (which == step::inference_backward) {
        batch_norm::inference_backward(where, from, given, to, arrays, d_arrays, options, scratch,
                                       extra);
      } else if (which == step::backward_reduce) {
        batch_norm::backward_reduce(where, from, given, totals, arrays, kept, d_arrays, options,
                                    scratch, extra);
      } else {
        batch_norm::backward_apply(where, from, given, to, totals, arrays, kept, options);
      }
    };
    views.template with_views<batch_norm::parameter_gradients>(run, found.d_weight, found.d_bias);
  });
  return found;
}

layer_arrays layer_of(nb::handle weight, nb::handle bias, nb::handle mean, nb::handle variance) {
  return {{"weight", weight}, {"bias", bias}, {"running_mean", mean}, {"running_var", variance}};
}

namespace {

nb::tuple forward_step(int what, nb::handle x, nb::handle weight, nb::handle bias, nb::handle mean,
                       nb::handle variance, const settings& chosen, nb::handle residual,
                       int saved_rows, nb::handle moments, bool reuse_workspace) {
  const tensor input("input", x, 2);
  const auto [output, saved] =
      forward(step_of(what, step::train, step::apply), input, input.where(),
              layer_of(weight, bias, mean, variance), chosen,
              {nb::none(), residual, saved_rows, moments, reuse_workspace});
  return nb::make_tuple(output.object(), saved.object());
}

nb::tuple backward_step(int what, nb::handle x, nb::handle d_y, nb::handle weight, nb::handle bias,
                        nb::handle mean, nb::handle variance, nb::handle saved,
                        const settings& chosen, const nb::tuple& wanted, nb::handle residual,
                        nb::handle y, nb::handle sums, bool reuse_workspace) {
  const gradients found =
      backward(step_of(what, step::backward, step::backward_apply), {"input", x, 2},
               {"d_output", d_y}, layer_of(weight, bias, mean, variance), {"saved", saved}, chosen,
               wanted, {residual, y, sums, reuse_workspace});
  return nb::make_tuple(found.d_x.object(), found.d_weight.object(), found.d_bias.object(),
                        found.d_residual.object());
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
  module.def("is_like", [](nb::handle other, nb::handle x) {
    const tensor found = tensor::if_plain(other);
    return found.given() && found.shape() == tensor::if_plain(x).shape();
  });
  module.def("batch_norm_forward", forward_step, nb::arg("step"), nb::arg("x"), optional("weight"),
             optional("bias"), optional("running_mean"), optional("running_var"),
             nb::arg("settings"), optional("residual") = nb::none(), nb::arg("saved_rows") = 0,
             optional("moments") = nb::none(), nb::arg("reuse_workspace") = true);
  module.def("batch_norm_backward", backward_step, nb::arg("step"), nb::arg("x"), nb::arg("d_y"),
             optional("weight"), optional("bias"), optional("running_mean"),
             optional("running_var"), optional("saved"), nb::arg("settings"), nb::arg("wanted"),
             optional("residual") = nb::none(), optional("y") = nb::none(),
             optional("sums") = nb::none(), nb::arg("reuse_workspace") = true);
  module.def("batch_norm_statistics", statistics);
  module.def("batch_norm_merge", merge);
}

}  // namespace cuport::detail::python
