// Batch norm in stages, for a batch that is spread over several GPUs or machines.
// Parts may be unequal, or empty.
//
//   forward:   statistics on each part; gather them; merge; apply on each part
//   backward:  backward_reduce on each part; add them up; backward_apply on each part
//
// What travels is a contiguous [3, C] array of double, whose first row counts the values.
#ifndef CUPORT_BATCH_NORM_STAGES_HPP
#define CUPORT_BATCH_NORM_STAGES_HPP

#include <cuport/batch_norm/arguments.hpp>
#include <cuport/detail/batch_norm_request.hpp>

namespace cuport::batch_norm {

/// Writes the rows of `moments`: the count, the mean, and the sum of squared distances from it.
template <class T, int Rank>
void statistics(const place& where, view<T, Rank> input, view<double, 2> moments,
                workspace scratch) {
  detail::bn::request call(detail::bn::step::statistics, input, {}, {}, {});
  call.totals = moments;
  call.workspace = scratch;
  detail::bn::run(where, call);
}

/// Merges the moments of every part, [parts, 3, C], in order, into those of the whole batch.
void merge(const place& where, view<const double, 3> parts, view<double, 2> moments);

/// The rest of train(), given the whole batch's moments. An empty part still saves them and
/// updates its running statistics, so that all parts stay alike.
template <class T, int Rank, class P = statistic_t<T>>
void apply(const place& where, view<T, Rank> input, detail::bn::result_like<T, Rank> output,
           view<const double, 2> moments, const parameters<P>& layer,
           const detail::bn::saved_for<T>& saved, const options& settings,
           detail::bn::source_like<T, Rank> residual = {}) {
  static_assert(!std::is_const_v<P>, "training writes to the running statistics");
  detail::bn::request call(detail::bn::step::apply, input, layer, saved, settings);
  call.residual = residual;
  call.output = output;
  call.totals = moments;
  detail::bn::run(where, call);
}

/// Writes the rows of `sums`: the count, the sum of g, and the sum of g (input - mean), where g is
/// the gradient behind the activation. `gradients` gets this part's share, and `d_residual` g.
template <class T, int Rank, class G = statistic_t<T>>
void backward_reduce(const place& where, view<T, Rank> input,
                     detail::bn::source_like<T, Rank> d_output, view<double, 2> sums,
                     const detail::bn::read_parameters_for<T>& layer,
                     const detail::bn::saved_for<T>& saved, const parameter_gradients<G>& gradients,
                     const options& settings, workspace scratch,
                     const detail::bn::residual_for<T, Rank>& added = {}) {
  detail::bn::request call(detail::bn::step::backward_reduce, input, layer, saved, settings);
  call.set_residual(added);
  call.d_output = d_output;
  call.totals = sums;
  call.set_gradients<T>(gradients);
  call.workspace = scratch;
  detail::bn::run(where, call);
}

/// Adds up the sums of every part, [parts, 3, C], in order. An all-reduce does the same.
void backward_merge(const place& where, view<const double, 3> parts, view<double, 2> sums);

/// The rest of backward(), given the whole batch's sums. After a residual, pass `d_residual` as
/// `d_output`, and settings with no activation.
template <class T, int Rank>
void backward_apply(const place& where, view<T, Rank> input,
                    detail::bn::source_like<T, Rank> d_output,
                    detail::bn::result_like<T, Rank> d_input, view<const double, 2> sums,
                    const detail::bn::read_parameters_for<T>& layer,
                    const detail::bn::saved_for<T>& saved, const options& settings) {
  detail::bn::request call(detail::bn::step::backward_apply, input, layer, saved, settings);
  call.d_output = d_output;
  call.d_input = d_input;
  call.totals = sums;
  detail::bn::run(where, call);
}

}  // namespace cuport::batch_norm

#endif  // CUPORT_BATCH_NORM_STAGES_HPP
