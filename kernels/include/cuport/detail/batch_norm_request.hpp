// One batch-norm call without its types, as the compiled library receives it.
#ifndef CUPORT_DETAIL_BATCH_NORM_REQUEST_HPP
#define CUPORT_DETAIL_BATCH_NORM_REQUEST_HPP

#include <cuport/batch_norm/arguments.hpp>
#include <cuport/detail/element.hpp>
#include <cuport/detail/operand.hpp>

namespace cuport::detail::bn {

enum class step {
  train,
  infer,
  statistics,
  apply,
  backward,
  inference_backward,
  backward_reduce,
  backward_apply,
};

using detail::element;
using detail::element_of;

// Arguments whose types follow from the input's, and so take no part in deduction.
// decay_t hides Rank too: clang allows no conversion in an argument that deduces anything.
template <class T, int Rank>
using result_like = std::decay_t<view<std::remove_const_t<T>, Rank>>;
template <class T, int Rank>
using source_like = std::decay_t<view<std::add_const_t<T>, Rank>>;
template <class T>
using read_parameters_for = batch_norm::parameters<const batch_norm::statistic_t<T>>;
template <class T, int Rank>
using residual_for = std::decay_t<batch_norm::residual_tensors<std::remove_const_t<T>, Rank>>;
template <class T>
using saved_for = batch_norm::saved_statistics<batch_norm::statistic_t<T>>;

/// The element type of per-channel arrays of P, beside data of type T.
template <class P, class T>
constexpr element per_channel_element() {
  constexpr element held = element_of<std::remove_const_t<P>>();
  static_assert(held == element_of<batch_norm::statistic_t<T>>() ||
                    held == element_of<std::remove_const_t<T>>(),
                "the per-channel arrays must be of statistic_t<T>, or of the data's own type");
  return held;
}

struct request {
  template <class T, int Rank, class P = const batch_norm::statistic_t<T>>
  request(step which, view<T, Rank> data, const batch_norm::parameters<P>& parameters,
          const saved_for<T>& saved, const batch_norm::options& chosen)
      : what(which),
        type(element_of<std::remove_const_t<T>>()),
        layer_type(per_channel_element<P, T>()),
        options(chosen),
        input(data),
        weight(parameters.weight),
        bias(parameters.bias),
        running_mean(parameters.running_mean),
        running_variance(parameters.running_variance),
        saved_mean(saved.mean),
        saved_inverse_deviation(saved.inverse_deviation),
        saved_layer(saved.layer) {
    static_assert(Rank == 2 || Rank == 3, "batch norm takes [N, C] or [N, C, L]");
  }

  template <class T, class G = batch_norm::statistic_t<T>>
  void set_gradients(const batch_norm::parameter_gradients<G>& gradients) {
    gradient_type = per_channel_element<G, T>();
    d_weight = gradients.d_weight;
    d_bias = gradients.d_bias;
  }

  template <class T, int Rank>
  void set_residual(const batch_norm::residual_tensors<T, Rank>& tensors) {
    residual = tensors.residual;
    d_residual = tensors.d_residual;
    output = tensors.output;
  }

  step what;
  element type;
  element layer_type;  // 16-bit only in a forward step.
  element gradient_type = element::f32;
  batch_norm::options options;
  operand input;
  operand weight, bias, running_mean, running_variance;
  operand saved_mean, saved_inverse_deviation, saved_layer;
  operand output, d_output, d_input;
  operand residual, d_residual;
  operand d_weight, d_bias;
  operand totals;  // The stages' [3, C] array.
  operand workspace;
  operand batches;  // One std::int64_t, which step::train increases by 1.
  // SparseConvNet's backward pass: the activation's sign comes from `output`, and the gradient
  // behind the activation replaces `d_output`.
  bool sign_from_output = false;
};

/// Whether the call needs sums over its channels, and so a workspace.
bool reduces(const request& call);

/// Checks the request, then runs it.
void run(const place& where, const request& call);

}  // namespace cuport::detail::bn

#endif  // CUPORT_DETAIL_BATCH_NORM_REQUEST_HPP
