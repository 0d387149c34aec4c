// The arithmetic of batch norm, shared by the CPU and the GPU.
// S is float or double; V is S, or a CPU vector of S.
#pragma once

#include <cuport/config.hpp>
#include <cuport/math.hpp>

#include <cstdint>
#include <type_traits>

#include "activations.hpp"
#include "job.hpp"
#include "storage.hpp"

namespace cuport::detail::bn {

CUPORT_BN_FORMULA void count_one_more(std::int64_t* counter) {
#if CUPORT_DEVICE_PASS
  // Nothing else writes it, but an atomic spares the thread the wait for a load.
  atomicAdd(reinterpret_cast<unsigned long long*>(counter), 1ULL);
#else
  ++*counter;
#endif
}

template <fusion Fused, class V, class S>
using activation_for = std::conditional_t<
    Fused == fusion::slope, leaky_relu<V, S>,
    std::conditional_t<Fused == fusion::curve, any_curve<V, S>, any_activation<V, S>>>;

/// What the formulas ask about a call. It is the same for every element.
struct mode {
  bool inference, gates_by_output;

  template <class S>
  CUPORT_BN_FORMULA explicit mode(const channel_arrays<S>& arrays)
      : inference(arrays.inference), gates_by_output(arrays.gates_by_output) {}
};

/// What the elements of one channel are combined with. The last two are for the backward pass.
template <class V>
struct coefficients {
  V mean, scale, bias, ramp, offset;

  /// Subtracting the mean first makes constant input give exactly the bias.
  CUPORT_BN_FORMULA V normalized(V x) const { return multiply_add(x - mean, scale, bias); }
};

/// One thread's running sums over one channel.
template <class V>
struct sums {
  V center, first, second;
};

/// Some of a channel's values, reduced. Forward: their mean, and squared distances from it.
/// Backward: the sum of the gradient g, and of g (x - mean).
template <class S>
struct alignas(16) partial {
  S count, first, second;
};

template <class S>
CUPORT_BN_FORMULA S inverse_deviation(S variance, S epsilon) {
  return cuport::pow<S>(variance + epsilon, -0.5);
}

/// What a pass reads of one channel. A GPU reads it early, so as not to wait for it later.
template <class S>
struct channel_values {
  S weight, bias, mean, spread;  ///< `spread` is a variance forward, an inverse deviation backward.

  CUPORT_BN_FORMULA coefficients<S> affine(S center, S inverse) const {
    return {center, inverse * weight, bias, S(0), S(0)};
  }
};

template <class S>
CUPORT_BN_FORMULA channel_values<S> read_channel(const channel_arrays<S>& arrays,
                                                 std::int64_t channel, const void* mean,
                                                 const void* spread) {
  return {entry_of<S>(arrays.weight, channel, 1), entry_of<S>(arrays.bias, channel),
          entry_of<S>(mean, channel), entry_of<S>(spread, channel)};
}

/// The same from 16-bit arrays. All four loads start before the first conversion waits for one.
CUPORT_BN_FORMULA channel_values<float> read_narrow_channel(const channel_arrays<float>& arrays,
                                                            std::int64_t channel, const void* mean,
                                                            const void* spread) {
  using bits = std::uint16_t;
  const channel_values<bits> held{entry_of<bits>(arrays.weight, channel),
                                  entry_of<bits>(arrays.bias, channel),
                                  entry_of<bits>(mean, channel), entry_of<bits>(spread, channel)};
  const element type = arrays.layer_type;
  return {arrays.weight != nullptr ? value_of(held.weight, type) : 1.0F, value_of(held.bias, type),
          value_of(held.mean, type), value_of(held.spread, type)};
}

CUPORT_BN_FORMULA partial<double> read_totals(const double* totals, std::int64_t stride) {
  return {totals[0], totals[stride], totals[2 * stride]};
}

CUPORT_BN_FORMULA void write_totals(double* totals, std::int64_t stride, partial<double> total) {
  totals[0] = total.count;
  totals[stride] = total.first;
  totals[2 * stride] = total.second;
}

// A pass says how to reduce elements (start, add, recenter, close) and partials (absorb, combine),
// how a channel's coefficients follow (prepare before the reduction, finish after it, recall
// without one), and how to make each output element (apply). Of those that finish or recall a
// channel, one is its `owner`, and writes the channel's results.
//
// A pass goes over the data twice, and each sweep reads the first few of the job's inputs. Backward
// with a residual, the first sweep `gates`: it stores what `add` returns as d_residual, and the
// second reads that in place of d_output. So neither sweep moves more tensors than it must.

template <fusion Fused>
struct forward_pass {
  static constexpr fusion fused = Fused;
  static constexpr int first_inputs = 1;
  static constexpr int second_inputs = Fused == fusion::residual ? 2 : 1;
  static constexpr bool prepares = false;
  static constexpr bool gates = false;
  template <class V, class S>
  using first_activation = no_activation<V, S>;
  template <class V, class S>
  using second_activation = activation_for<Fused, V, S>;

  // Values are summed as distances from a center, so that a large mean cancels nothing.
  template <class V>
  CUPORT_BN_FORMULA static sums<V> start(const V* in) {
    return {in[0], V(0), V(0)};
  }

  template <class V, class Function>
  CUPORT_BN_FORMULA static V add(sums<V>& total, const V* in, const coefficients<V>&,
                                 const Function&, mode) {
    const V distance = in[0] - total.center;
    total.first = total.first + distance;
    total.second = multiply_add(distance, distance, total.second);
    return distance;
  }

  // Moves the center to the mean so far. Done whenever the count has grown fourfold, this keeps
  // the center within two deviations of the mean, even if it started on an outlier.
  template <class V>
  CUPORT_BN_FORMULA static void recenter(sums<V>& total, V count, V inverse_count) {
    const V center = multiply_add(total.first, inverse_count, total.center);
    const V move = center - total.center;
    const V first = total.first - count * move;
    total = {center, first, total.second - move * (total.first + first)};
  }

  template <class S>
  CUPORT_BN_FORMULA static partial<S> close(sums<S> total, S count, S inverse_count) {
    const S move = total.first * inverse_count;
    const S squares = total.second - move * total.first;
    return {count, total.center + move, squares < 0 ? S(0) : squares};
  }

  // Adds a partial to sums centered on the mean of another that is at least as large. With k
  // partials, closing them cancels at most a factor k.
  template <class S>
  CUPORT_BN_FORMULA static void absorb(sums<S>& total, partial<S> next) {
    const S gap = next.first - total.center;
    const S weighted = next.count * gap;
    total.first += weighted;
    total.second += multiply_add(weighted, gap, next.second);
  }

  // Chan, Golub and LeVeque's update, for two partials of any size.
  template <class S>
  CUPORT_BN_FORMULA static partial<S> combine(partial<S> a, partial<S> b) {
    if (a.count == 0) return b;
    if (b.count == 0) return a;
    const S count = a.count + b.count;
    const S gap = b.first - a.first;
    const S move = gap * share_of(b.count, count);
    return {count, a.first + move, a.second + b.second + gap * move * a.count};
  }

  // In training only the owner may read the running statistics, which it then overwrites.
  template <class S>
  CUPORT_BN_FORMULA static channel_values<S> read(const channel_arrays<S>& arrays,
                                                  std::int64_t channel, bool owner) {
    const bool running = owner || arrays.inference;
    const void* mean = running ? arrays.running_mean : nullptr;
    const void* variance = running ? arrays.running_variance : nullptr;
    if constexpr (sizeof(S) == sizeof(float)) {
      if (is_narrow(arrays.layer_type)) return read_narrow_channel(arrays, channel, mean, variance);
    }
    return read_channel<S>(arrays, channel, mean, variance);
  }

  template <class S>
  CUPORT_BN_FORMULA static coefficients<S> prepare(const channel_arrays<S>&, std::int64_t) {
    return {};
  }

  template <class S, class W>
  CUPORT_BN_FORMULA static coefficients<S> finish(const channel_arrays<S>& arrays,
                                                  std::int64_t channel, channel_values<S> given,
                                                  partial<W> total, bool owner) {
    if (arrays.totals == nullptr) return from_batch(arrays, channel, given, total, owner);
    if (owner) {
      write_totals(arrays.totals + channel, arrays.row_stride,
                   {arrays.count, total.first, total.second});
    }
    return {};
  }

  template <class S>
  CUPORT_BN_FORMULA static coefficients<S> recall(const channel_arrays<S>& arrays,
                                                  std::int64_t channel, bool owner) {
    const channel_values<S> given = read(arrays, channel, owner);
    if (!arrays.inference) {
      const partial<double> total = read_totals(arrays.totals + channel, arrays.row_stride);
      return from_batch(arrays, channel, given, total, owner);
    }
    const S inverse = inverse_deviation(given.spread, arrays.epsilon);
    if (owner) save(arrays, channel, given, given.mean, inverse);
    return given.affine(given.mean, inverse);
  }

  template <class V, class Function>
  CUPORT_BN_FORMULA static V apply(const V* in, const coefficients<V>& with, const Function& act,
                                   mode) {
    V z = with.normalized(in[0]);
    if constexpr (Fused == fusion::residual) z = z + in[1];
    return act.value(z);
  }

 private:
  template <class S>
  CUPORT_BN_FORMULA static void save(const channel_arrays<S>& arrays, std::int64_t channel,
                                     channel_values<S> given, S mean, S inverse) {
    if (S* const rows = arrays.saved_layer) {
      rows[channel] = given.weight;
      rows[channel + arrays.row_stride] = given.bias;
      rows[channel + 2 * arrays.row_stride] = given.mean;
      rows[channel + 3 * arrays.row_stride] = given.spread;
    }
    if (arrays.saved_mean == nullptr) return;
    arrays.saved_mean[channel] = mean;
    arrays.saved_inverse_deviation[channel] = inverse;
  }

  template <class S, class W>
  CUPORT_BN_FORMULA static coefficients<S> from_batch(const channel_arrays<S>& arrays,
                                                      std::int64_t channel, channel_values<S> given,
                                                      partial<W> total, bool owner) {
    const auto mean = static_cast<S>(total.first);
    const auto variance = static_cast<S>(total.count > 0 ? share_of(total.second, total.count) : 0);
    const S inverse = inverse_deviation(variance, arrays.epsilon);
    if (owner) save(arrays, channel, given, mean, inverse);
    if (owner && channel == 0 && arrays.batches != nullptr) count_one_more(arrays.batches);
    if (owner && arrays.running_mean != nullptr && total.count > 0) {
      set_entry(arrays.running_mean, arrays.layer_type, channel,
                arrays.running_share * given.mean + arrays.batch_share * mean);
      // One value gives no unbiased estimate, so the old one stands.
      const W freedom = arrays.unbiased ? total.count - 1 : total.count;
      if (freedom > 0) {
        set_entry(arrays.running_variance, arrays.layer_type, channel,
                  arrays.running_share * given.spread +
                      arrays.batch_share * static_cast<S>(share_of(total.second, freedom)));
      }
    }
    return given.affine(mean, inverse);
  }
};

template <fusion Fused>
struct backward_pass {
  static constexpr fusion fused = Fused;
  static constexpr bool gates = Fused == fusion::residual;
  static constexpr int first_inputs = gates ? 3 : 2;
  static constexpr int second_inputs = 2;
  static constexpr bool prepares = true;
  template <class V, class S>
  using first_activation = activation_for<Fused, V, S>;
  template <class V, class S>
  using second_activation =
      std::conditional_t<gates, no_activation<V, S>, activation_for<Fused, V, S>>;

  template <class V>
  CUPORT_BN_FORMULA static sums<V> start(const V*) {
    return {V(0), V(0), V(0)};
  }

  // Repeating the forward arithmetic puts z on the very same side of any kink.
  template <class V, class Function>
  CUPORT_BN_FORMULA static V add(sums<V>& total, const V* in, const coefficients<V>& with,
                                 const Function& act, [[maybe_unused]] mode how) {
    V z = with.normalized(in[0]);
    if constexpr (gates) z = how.gates_by_output ? in[2] : z + in[2];
    const V g = act.gate(z, in[1]);
    total.first = total.first + g;
    total.second = multiply_add(g, in[0] - with.mean, total.second);
    return g;
  }

  template <class V>
  CUPORT_BN_FORMULA static void recenter(sums<V>&, V, V) {}

  template <class S>
  CUPORT_BN_FORMULA static partial<S> close(sums<S> total, S count, S) {
    return {count, total.first, total.second};
  }

  template <class S>
  CUPORT_BN_FORMULA static void absorb(sums<S>& total, partial<S> next) {
    total.first += next.first;
    total.second += next.second;
  }

  template <class S>
  CUPORT_BN_FORMULA static partial<S> combine(partial<S> a, partial<S> b) {
    return {a.count + b.count, a.first + b.first, a.second + b.second};
  }

  template <class S>
  CUPORT_BN_FORMULA static channel_values<S> read(const channel_arrays<S>& arrays,
                                                  std::int64_t channel, bool) {
    channel_values<S> given = read_channel<S>(
        arrays, channel, arrays.inference ? arrays.running_mean : arrays.saved_mean,
        arrays.inference ? arrays.running_variance : arrays.saved_inverse_deviation);
    if (arrays.inference) given.spread = inverse_deviation(given.spread, arrays.epsilon);
    return given;
  }

  template <class S>
  CUPORT_BN_FORMULA static coefficients<S> prepare(const channel_arrays<S>& arrays,
                                                   std::int64_t channel) {
    const channel_values<S> given = read(arrays, channel, false);
    return given.affine(given.mean, given.spread);
  }

  template <class S, class W>
  CUPORT_BN_FORMULA static coefficients<S> finish(const channel_arrays<S>& arrays,
                                                  std::int64_t channel, channel_values<S> given,
                                                  partial<W> total, bool owner) {
    if (owner) {
      const element type = arrays.gradient_type;
      if (arrays.d_bias) set_entry(arrays.d_bias, type, channel, static_cast<S>(total.first));
      if (arrays.d_weight) {
        set_entry(arrays.d_weight, type, channel, static_cast<S>(total.second * given.spread));
      }
      if (arrays.totals) {
        write_totals(arrays.totals + channel, arrays.row_stride,
                     {arrays.count, total.first, total.second});
      }
    }
    return from_sums(given, static_cast<S>(arrays.inference ? 0 : arrays.count),
                     static_cast<S>(total.first), static_cast<S>(total.second));
  }

  template <class S>
  CUPORT_BN_FORMULA static coefficients<S> recall(const channel_arrays<S>& arrays,
                                                  std::int64_t channel, bool) {
    if (arrays.inference) return prepare(arrays, channel);
    const partial<double> total = read_totals(arrays.totals + channel, arrays.row_stride);
    return from_sums(read(arrays, channel, false), static_cast<S>(total.count),
                     static_cast<S>(total.first), static_cast<S>(total.second));
  }

  template <class V, class Function>
  CUPORT_BN_FORMULA static V apply(const V* in, const coefficients<V>& with, const Function& act,
                                   mode how) {
    const V g = act.gate(with.normalized(in[0]), in[1]);
    // In inference the ramp is 0, which an infinite input would turn into a NaN.
    const V distance = how.inference ? with.ramp : in[0] - with.mean;
    return multiply_add(g, with.scale, multiply_add(distance, with.ramp, with.offset));
  }

 private:
  // With a `count` of 0 the statistics do not depend on the batch.
  template <class S>
  CUPORT_BN_FORMULA static coefficients<S> from_sums(channel_values<S> given, S count, S sum,
                                                     S dot) {
    coefficients<S> result = given.affine(given.mean, given.spread);
    if (count == 0) return result;
    result.offset = -result.scale * share_of(sum, count);
    result.ramp = -result.scale * (share_of(dot, count) * given.spread * given.spread);
    return result;
  }
};

/// One channel of a merge_job.
CUPORT_BN_FORMULA void merge_channel(const merge_job& work, std::int64_t channel) {
  partial<double> total{};
  for (std::int64_t part = 0; part < work.part_count; ++part) {
    const partial<double> next =
        read_totals(work.parts + 3 * work.channels * part + channel, work.channels);
    total = work.pass == pass_kind::forward ? forward_pass<fusion::slope>::combine(total, next)
                                            : backward_pass<fusion::slope>::combine(total, next);
  }
  write_totals(work.totals + channel, work.channels, total);
}

template <class Pass>
constexpr int all_inputs = Pass::gates ? Pass::first_inputs : Pass::second_inputs;

/// Input `index` of the second sweep, in a job or a strip.
template <class Pass, class Work>
CUPORT_BN_FORMULA const auto& second_input(const Work& work, int index) {
  return Pass::gates && index == 1 ? work.outputs[1] : work.inputs[index];
}

/// Calls `use` with a value of the pass's type.
template <fusion Fused, class Use>
void with_pass(pass_kind pass, const Use& use) {
  if (pass == pass_kind::forward) return use(forward_pass<Fused>{});
  use(backward_pass<Fused>{});
}

template <class Use>
void with_pass(pass_kind pass, fusion fused, const Use& use) {
  if (fused == fusion::slope) return with_pass<fusion::slope>(pass, use);
  if (fused == fusion::curve) return with_pass<fusion::curve>(pass, use);
  with_pass<fusion::residual>(pass, use);
}

}  // namespace cuport::detail::bn
