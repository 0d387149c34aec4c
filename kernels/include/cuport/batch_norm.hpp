// Batch normalisation on the CPU or a GPU: output = activation(normalised input + residual).
//
// Data is [N, C] or [N, C, L] with any positive strides; each channel C is normalised over the
// other dimensions. No call allocates or synchronises, and each gives the same bits on every run.
#ifndef CUPORT_BATCH_NORM_HPP
#define CUPORT_BATCH_NORM_HPP

#include <cuport/batch_norm/arguments.hpp>
#include <cuport/batch_norm/stages.hpp>
#include <cuport/detail/batch_norm_request.hpp>

namespace cuport::batch_norm {

/// Normalises by the batch's own statistics. `output` may be `input` or `residual`.
/// `saved` and `residual` are optional, and so is `batches`, one element that the call increases by
/// 1 if there are any channels.
template <class T, int Rank, class P = statistic_t<T>>
void train(const place& where, view<T, Rank> input, detail::bn::result_like<T, Rank> output,
           const parameters<P>& layer, const detail::bn::saved_for<T>& saved,
           const options& settings, workspace scratch,
           detail::bn::source_like<T, Rank> residual = {}, view<std::int64_t> batches = {}) {
  static_assert(!std::is_const_v<P>, "training writes to the running statistics");
  detail::bn::request call(detail::bn::step::train, input, layer, saved, settings);
  call.batches = batches;
  call.output = output;
  call.residual = residual;
  call.workspace = scratch;
  detail::bn::run(where, call);
}

/// Normalises by the running statistics, which may be const. `output` may be `input` or `residual`.
template <class T, int Rank, class P = const statistic_t<T>>
void infer(const place& where, view<T, Rank> input, detail::bn::result_like<T, Rank> output,
           const parameters<P>& layer, const options& settings = {},
           detail::bn::source_like<T, Rank> residual = {},
           const detail::bn::saved_for<T>& saved = {}) {
  detail::bn::request call(detail::bn::step::infer, input, layer, saved, settings);
  call.output = output;
  call.residual = residual;
  detail::bn::run(where, call);
}

/// The gradients of train(), given the input, weight, bias and settings that it had and what it
/// saved. `d_input` is optional, and may be `d_output` or `input`. Throws argument_error for an
/// `input` that train() overwrote.
template <class T, int Rank, class G = statistic_t<T>>
void backward(const place& where, view<T, Rank> input, detail::bn::source_like<T, Rank> d_output,
              detail::bn::result_like<T, Rank> d_input,
              const detail::bn::read_parameters_for<T>& layer,
              const detail::bn::saved_for<T>& saved, const parameter_gradients<G>& gradients,
              const options& settings, workspace scratch,
              const detail::bn::residual_for<T, Rank>& added = {}) {
  detail::bn::request call(detail::bn::step::backward, input, layer, saved, settings);
  call.d_output = d_output;
  call.d_input = d_input;
  call.set_gradients<T>(gradients);
  call.set_residual(added);
  call.workspace = scratch;
  detail::bn::run(where, call);
}

/// The gradients of infer(). The workspace is needed only with parameter gradients or a residual.
template <class T, int Rank, class G = statistic_t<T>>
void inference_backward(const place& where, view<T, Rank> input,
                        detail::bn::source_like<T, Rank> d_output,
                        detail::bn::result_like<T, Rank> d_input,
                        const detail::bn::read_parameters_for<T>& layer,
                        const parameter_gradients<G>& gradients, const options& settings,
                        workspace scratch = {},
                        const detail::bn::residual_for<T, Rank>& added = {}) {
  detail::bn::request call(detail::bn::step::inference_backward, input, layer, {}, settings);
  call.d_output = d_output;
  call.d_input = d_input;
  call.set_gradients<T>(gradients);
  call.set_residual(added);
  call.workspace = scratch;
  detail::bn::run(where, call);
}

}  // namespace cuport::batch_norm

#endif  // CUPORT_BATCH_NORM_HPP
