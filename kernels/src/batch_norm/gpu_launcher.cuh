// Launches the batch-norm kernels.
#pragma once

#include <cuport/detail/runtime/gpu.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>

#include <cuport/detail/rounding.hpp>
#include "gpu_plan.hpp"
#include "gpu_planes.cuh"
#include "gpu_resident.cuh"
#include "gpu_rows.cuh"
#include "gpu_shared_memory.cuh"
#include "job.hpp"

namespace cuport::detail::bn {

inline bool starts_on_a_vector(const tensor& array) {
  return reinterpret_cast<std::uintptr_t>(array.data) % vector_bytes == 0;
}

struct grid_shape {
  std::int64_t blocks;
  int threads;
  exchange how = exchange::launches;
  int shared_bytes = 0;
  int cluster_blocks = 1;
};

// A cooperative launch or a cluster may find none when the process has only some multiprocessors,
// as under MPS.
inline bool found_room(cudaError_t status) {
  if (status == cudaErrorCooperativeLaunchTooLarge || status == cudaErrorInvalidClusterSize) {
    static_cast<void>(cudaGetLastError());
    return false;
  }
  check_cuda(status, "launch of a batch-norm kernel", __FILE__, __LINE__);
  return true;
}

template <class T, class Pass>
class launcher {
 public:
  using S = batch_norm::statistic_t<T>;

  launcher(const place& where, const job<S>& work)
      : stream_(where.stream()), gpu_(limits_of(where.device())), whole_(work) {
    if (!work.reduces) return;
    mail_.finished = reinterpret_cast<coefficients<S>*>(work.workspace);
    mail_.partials =
        reinterpret_cast<partial<S>*>(work.workspace + gpu_partials_offset(work.channels));
  }

  void run() const {
    if (whole_.by_rows) return run_rows();
    // Its speed in double is not worth the time that it takes to compile.
    if constexpr (sizeof(T) < sizeof(double)) {
      if (whole_.reduces && whole_.applies && run_resident()) return;
    }
    run_planes();
  }

 private:
  // Once the first sweep has gated the gradient, what is left is a pass with no activation.
  using applying_pass = std::conditional_t<Pass::gates, backward_pass<fusion::slope>, Pass>;

  // The other fusions go without pairs, whose kernels take long to compile.
  static constexpr int widest = sizeof(T) == 2 && Pass::fused == fusion::slope ? 2 : 1;

  job<S> second_sweep_alone() const {
    job<S> work = whole_;
    if constexpr (Pass::gates) {
      work.inputs[1] = std::exchange(work.outputs[1], tensor{});
      work.inputs[2] = {};
      work.arrays.negative_slope = 1;
    }
    return work;
  }

  static rows_problem problem_of(const job<S>& work) {
    rows_problem problem{work.samples,      work.channels, sizeof(T),
                         kept_inputs<Pass>, work.reduces,  work.applies};
    problem.passing_input = has_passing_input<Pass>;
    for_each_tensor(work, [&](const tensor& array) {
      problem.pointers_aligned &= starts_on_a_vector(array);
      problem.strides_aligned &= array.sample_stride % pack<T>::size == 0;
      problem.dense &= array.sample_stride == work.channels;
    });
    return problem;
  }

  rows_choice choice_for(const rows_problem& problem) const {
    const chooser& replacement = chooser_override();
    return replacement ? replacement(problem, gpu_) : choose(problem, gpu_);
  }

  template <class Kernel>
  cudaError_t launch_rows(Kernel kernel, const job<S>& work, const rows_plan& plan) const {
    allow_shared_bytes(kernel, plan.shared_bytes, gpu_.shared_bytes_per_block);
    return launch(
        kernel, {std::int64_t{plan.tiles} * plan.parts, plan.threads, plan.how, plan.shared_bytes},
        work, plan, mail_);
  }

  void run_rows() const {
    if (!whole_.reduces) return apply_to_rows({0, whole_.samples});
    const rows_problem problem = problem_of(whole_);
    rows_choice choice = choice_for(problem);
    rows_plan plan = lay_out(problem, choice, gpu_);
    if (plan.how != exchange::launches) {
      if (found_room(launch_rows(reduce_and_apply_rows<T, Pass, S>, whole_, plan))) {
        if (const row_range rest = handed_over(plan); rest.count > 0) apply_to_rows(rest);
        return;
      }
      choice.how = exchange::launches;
      plan = lay_out(problem, choice, gpu_);
    }
    CUPORT_DETAIL_CHECK(launch_rows(reduce_and_apply_rows<T, Pass, S>, whole_, plan));
    finish(plan.parts * static_cast<int>(plan.partial_width / whole_.channels));
    if (whole_.applies) apply_to_rows({0, whole_.samples});
  }

  void apply_to_rows(row_range range) const {
    job<S> work = second_sweep_alone();
    work.samples = range.count;
    for_each_tensor(work, [&](tensor& array) {
      array.data = static_cast<T*>(array.data) + range.first * array.sample_stride;
    });
    rows_problem problem = problem_of(work);
    problem.reduces = false;
    problem.passing_input = problem.passing_input && !Pass::gates;
    const rows_plan plan = lay_out(problem, choice_for(problem), gpu_);
    CUPORT_DETAIL_CHECK(launch_rows(apply_rows<T, applying_pass, S>, work, plan));
  }

  template <class Kernel, class... Arguments>
  cudaError_t launch(Kernel kernel, const grid_shape& grid, const Arguments&... arguments) const {
    cudaLaunchConfig_t config{};
    config.gridDim = static_cast<unsigned>(grid.blocks);
    config.blockDim = static_cast<unsigned>(grid.threads);
    config.dynamicSmemBytes = static_cast<std::size_t>(grid.shared_bytes);
    config.stream = stream_;
    cudaLaunchAttribute attribute{};
    config.attrs = &attribute;
    if (grid.how == exchange::grid || grid.how == exchange::grid_twice) {
      attribute.id = cudaLaunchAttributeCooperative;
      attribute.val.cooperative = 1;
      config.numAttrs = 1;
    } else if (grid.cluster_blocks > 1) {
      attribute.id = cudaLaunchAttributeClusterDimension;
      attribute.val.clusterDim.x = static_cast<unsigned>(grid.cluster_blocks);
      attribute.val.clusterDim.y = attribute.val.clusterDim.z = 1;
      config.numAttrs = 1;
    }
    return cudaLaunchKernelEx(&config, kernel, arguments...);
  }

  void finish(int items) const {
    // About one batch of partials for each thread.
    const std::int64_t share = std::clamp(remote_batch * finish_threads / items, 1, finish_threads);
    CUPORT_DETAIL_CHECK(launch(finish_channels<Pass, S>,
                               {divide_up(whole_.channels, share), finish_threads}, whole_.arrays,
                               static_cast<int>(whole_.channels), items, mail_));
  }

  // The driver may have compiled the kernel from an older architecture's code, without clusters.
  template <class Kernel>
  bool has_clusters(Kernel kernel) const {
    constexpr int first_with_clusters = 90;
    if (gpu_.architecture < first_with_clusters) return false;
    cudaFuncAttributes attributes{};
    CUPORT_DETAIL_CHECK(cudaFuncGetAttributes(&attributes, kernel));
    return attributes.ptxVersion >= first_with_clusters;
  }

  // Returns false, having launched nothing, if the job is not one for this kernel.
  bool run_resident() const {
    const tensor& first = whole_.inputs[0];
    bool alike = true;
    std::int64_t grain = std::gcd<std::int64_t>(whole_.positions, pack<T>::size);
    if (whole_.channels > 1) grain = std::gcd(grain, first.channel_stride);
    if (whole_.samples > 1) grain = std::gcd(grain, first.sample_stride);
    for_each_tensor(whole_, [&](const tensor& array) {
      alike &= array.position_stride == 1 && array.sample_stride == first.sample_stride &&
               array.channel_stride == first.channel_stride;
      const auto start = reinterpret_cast<std::uintptr_t>(array.data) % vector_bytes / sizeof(T);
      grain = std::gcd(grain, static_cast<std::int64_t>(start));
    });
    if (!alike) return false;

    auto kernel = normalize_resident_planes<T, Pass, pack<T>::size, S>;
    resident_problem problem{whole_.samples, whole_.channels,  whole_.positions,
                             sizeof(T),      all_inputs<Pass>, static_cast<int>(grain)};
    problem.clusters = true;
    std::optional<resident_plan> plan = lay_out(problem, gpu_);
    if (plan && plan->parts > 1 && !has_clusters(kernel)) {
      problem.clusters = false;
      plan = lay_out(problem, gpu_);
    }
    if (!plan) return false;
    if (plan->width == 4) kernel = normalize_resident_planes<T, Pass, 4, S>;
    if (plan->width == 1) kernel = normalize_resident_planes<T, Pass, 1, S>;
    allow_shared_bytes(kernel, plan->shared_bytes, gpu_.shared_bytes_per_block,
                       resident_spare_bytes);
    const grid_shape grid{whole_.channels * plan->parts, plan->threads, exchange::block,
                          plan->shared_bytes, plan->parts};
    return found_room(launch(kernel, grid, whole_, *plan));
  }

  planes_problem problem_of_planes() const {
    constexpr int size = pack<T>::size;
    // How far into a vector the first plane starts, and how a channel and a sample move that.
    const auto phases_of = [&](const tensor& array) {
      const auto start = reinterpret_cast<std::uintptr_t>(array.data) % vector_bytes / sizeof(T);
      return std::array{static_cast<int>(start),
                        static_cast<int>(whole_.channels == 1 ? 0 : array.channel_stride % size),
                        static_cast<int>(whole_.samples == 1 ? 0 : array.sample_stride % size)};
    };
    const auto phases = phases_of(whole_.inputs[0]);
    planes_problem problem{whole_.samples, whole_.channels, whole_.positions, sizeof(T)};
    for_each_tensor(whole_, [&](const tensor& array) {
      problem.in_step &= array.position_stride == 1 && phases_of(array) == phases;
    });
    problem.grain = size;
    for (const int phase : phases) problem.grain = std::gcd(problem.grain, phase);
    problem.reduces = whole_.reduces;
    problem.has_pairs = widest == 2;
    problem.one_launch = whole_.reduces && whole_.applies;
    return problem;
  }

  // Takes a kernel for each column width.
  template <class Kernel>
  cudaError_t launch_planes(Kernel for_0, Kernel for_1, Kernel for_2, const job<S>& work,
                            const planes_plan& plan) const {
    const Kernel kernels[] = {for_0, for_1, for_2};
    return launch(kernels[plan.column_width],
                  {std::int64_t{plan.groups} * plan.parts, plane_threads, plan.how}, work, plan,
                  mail_);
  }

  void run_planes() const {
    planes_problem problem = problem_of_planes();
    planes_plan plan = lay_out(problem, gpu_);
    const auto reduce = [&] {
      return launch_planes(reduce_and_apply_planes<T, Pass, 0, S>,
                           reduce_and_apply_planes<T, Pass, 1, S>,
                           reduce_and_apply_planes<T, Pass, widest, S>, whole_, plan);
    };
    if (plan.how != exchange::launches) {
      if (found_room(reduce())) return;
      problem.one_launch = false;
      plan = lay_out(problem, gpu_);
    }
    if (whole_.reduces) {
      CUPORT_DETAIL_CHECK(reduce());
      finish(plan.parts);
    }
    if (!whole_.applies) return;
    CUPORT_DETAIL_CHECK(
        launch_planes(apply_planes<T, applying_pass, 0, S>, apply_planes<T, applying_pass, 1, S>,
                      apply_planes<T, applying_pass, widest, S>, second_sweep_alone(), plan));
  }

  cudaStream_t stream_;
  const gpu_limits& gpu_;
  const job<S>& whole_;
  mailbox<S> mail_{};
};

template <class T, fusion Fused>
void launch_on_gpu(const place& where, const job<batch_norm::statistic_t<T>>& work) {
  if (work.pass == pass_kind::forward) return launcher<T, forward_pass<Fused>>(where, work).run();
  launcher<T, backward_pass<Fused>>(where, work).run();
}

}  // namespace cuport::detail::bn
