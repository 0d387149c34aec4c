// What became of a layer's earlier results, which decides how its next one is made.
#pragma once

#include <nanobind/nanobind.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "layer_call.hpp"
#include "pytorch.hpp"

namespace cuport::detail::python {

/// The fate of one value: a batch norm's output, or its sum with a residual.
struct habit {
  /// A value that was not fused is watched again after 0, 1, 3, 7, ... calls, and then this often.
  static constexpr int longest_idle = 63;

  bool waits = false;   ///< The latest value went into a fused operator, and nowhere else.
  bool shared = false;  ///< It went into one that can be fused, but was needed by itself too.
  int idle = 0;         ///< How many more values are left unwatched.
  int patience = 0;

  /// What took it in. With neither an activation nor a reason, an add did.
  std::optional<activation> function;
  /// Why it was not fused: a sentence, or the function that it went to.
  nanobind::object reason;

  void was_fused() {
    waits = true;
    shared = false;
    patience = 0;
  }

  void was_needed(nanobind::object why, bool is_shared) {
    waits = false;
    shared = is_shared;
    idle = patience;
    patience = std::min(2 * patience + 1, longest_idle);
    function.reset();
    reason = std::move(why);
  }
};

struct habits {
  habit output, sum;
};

/// Hollow tensors that have served, since making one takes as long as a launch.
struct spare_hollows {
  form like;
  bool for_inference = false;
  std::vector<nanobind::object> tensors;
};

/// All that is known of one converted module.
struct record {
  explicit record(bool may_fuse) : fuses(may_fuse) {}

  bool fuses;
  /// The forward method of the module's class, and how to run the module while it has that one.
  /// cuport/torch/_kinds.py lists the ways.
  nanobind::object forward, runner;
  /// By the layer's mode, and whether gradients are on. Stochastic depth and checkpoints give each
  /// a data flow of its own.
  habits by_mode[2][2];
  spare_hollows spares;
  int checked_rank = 0;  ///< The latest that the layer's _check_input_dim passed.

  /// The latest call's; if null, `outcome` has the arguments for its entry in a report.
  const habits* latest = nullptr;
  nanobind::object outcome = nanobind::make_tuple(false, "it has not run since it was converted");

  void set_outcome(nanobind::object arguments) {
    latest = nullptr;
    outcome = std::move(arguments);
  }
};

}  // namespace cuport::detail::python
