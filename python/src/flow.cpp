#include "flow.hpp"

#include <algorithm>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "context.hpp"
#include "habits.hpp"

namespace nb = nanobind;

namespace cuport::detail::python {
namespace {

constexpr const char* elsewhere =
    "its result is used under another gradient mode, stream or transform, or by C++ code";

// What must not change between a layer's call and its kernel.
struct setting {
  bool grad_enabled, inference_mode;
  place where;

  static setting now(const tensor& x, bool grad_enabled) {
    return {grad_enabled, is_true(python().is_inference_mode_enabled()), x.where()};
  }
};

// The tensor that the model holds for call.run(residual).
struct result {
  nb::object owner;  // The layer's record, which has the habits.
  habits* both;
  std::shared_ptr<layer_call> call;
  setting as;
  nb::object residual = nb::none();

  nb::handle tensor = {};  // Not owned: `weak` tells when it goes.
  nb::object weak = {};
  nb::object node = {};  // Its grad_fn.
  // With gradients, one autograd node for both the hollow tensor and the expected activation's
  // output saves making a second. So that output may be ready.
  nb::object expected = {};
  activation expected_function = {};
  std::thread::id thread = std::this_thread::get_id();
  bool is_hollow = false;
  bool is_taken = false;  // By an operator that can be fused, and that left it as it was.

  habit& fate() const { return residual.is_none() ? both->output : both->sum; }
  spare_hollows& spares() const { return nb::inst_ptr<record>(owner)->spares; }
  bool is_this_threads() const { return thread == std::this_thread::get_id(); }
};

// Any call into Python may drop a tensor or switch threads, so no iterator outlives one.
using shared_result = std::shared_ptr<result>;

std::vector<shared_result>& open_results() {
  static auto* const all = new std::vector<shared_result>;
  return *all;
}

template <class Test>
shared_result find(const Test& test) {
  for (const shared_result& each : open_results()) {
    if (test(*each)) return each;
  }
  return nullptr;
}

shared_result result_for(nb::handle tensor) {
  return find([&](const result& each) { return each.tensor.is(tensor); });
}

// The caller still holds `open`. Returns whether it was open.
bool forget(const shared_result& open) {
  auto& all = open_results();
  const auto place = std::find(all.begin(), all.end(), open);
  if (place == all.end()) return false;
  all.erase(place);
  return true;
}

// Whether running the call now gives what it would have then, and no C++ code holds the tensor.
bool can_replace(const result& open, nb::handle tensor) {
  const setting now = setting::now(open.call->x, is_true(python().is_grad_enabled()));
  return now.grad_enabled == open.as.grad_enabled && now.inference_mode == open.as.inference_mode &&
         now.where.stream() == open.as.where.stream() && open.is_this_threads() &&
         (!now.grad_enabled || open.node.is(tensor.attr(names().grad_fn))) &&
         nb::cast<int>(tensor.attr(names().use_count)()) == 1 &&
         !needs_pytorchs_operators(now.grad_enabled);
}

nb::object run(const result& open, activation function = {}, nb::handle hollow = {}) {
  return open.call->run(open.as.where, open.as.grad_enabled, open.residual, function, hollow);
}

nb::object hollow_for(result& open) {
  const layer_call& call = *open.call;
  spare_hollows& spares = open.spares();
  if (!(spares.like == call.x.shape()) || spares.for_inference != open.as.inference_mode) {
    spares = {call.x.shape(), open.as.inference_mode, {}};
  }
  nb::object made;
  if (spares.tensors.empty()) {
    made = python().new_hollow(call.x.object());
  } else {
    made = std::move(spares.tensors.back());
    spares.tensors.pop_back();
  }
  if (!open.as.grad_enabled) return made;
  if (open.fate().function && !call.together.is_valid()) {
    open.expected_function = *open.fate().function;
    const nb::tuple both(run(open, open.expected_function, made));
    open.expected = both[0];
    return both[1];
  }
  return python().record_hollow(call.x.object(), call.layer.weight.object(),
                                call.layer.bias.object(), open.residual,
                                nb::make_tuple(made, nb::cast(call, nb::rv_policy::copy)));
}

// Gives `target` the values, history and class of `source`, and `source` those of `target`.
void exchange(nb::handle target, nb::handle source) {
  python().swap_insides(target, source);
  const nb::handle kinds[] = {target.type(), source.type()};
  if (kinds[0].is(kinds[1])) return;
  target.attr(names().kind) = kinds[1];
  source.attr(names().kind) = kinds[0];
}

void keep_if_hollow(const result& open, nb::object used) {
  if (!used.type().is(python().pending_class)) return;
  if (open.as.grad_enabled) used.attr(names().detach)();
  spare_hollows& spares = open.spares();
  // Two serve a residual and its activation.
  if (spares.tensors.size() < 2 && spares.like == open.call->x.shape() &&
      spares.for_inference == open.as.inference_mode) {
    spares.tensors.push_back(std::move(used));
  }
}

// `tensor` is None if the model has dropped it.
void close(const shared_result& open, nb::handle tensor, nb::handle reason, bool is_held) {
  if (!forget(open)) return;
  open->fate().was_needed(open->is_taken
                              ? nb::str("its result has a second use, or a variable keeps it")
                              : nb::borrow(reason),
                          open->is_taken);
  if (!open->is_hollow || (tensor.is_none() && !open->call->owes_statistics())) return;
  const bool replaces = !tensor.is_none() && !is_held && can_replace(*open, tensor);
  const nb::object compute = nb::cpp_function([&] {
    if (replaces) exchange(tensor, run(*open));
    return replaces ? nb::none() : open->call->run(open->call->x.where(), false, open->residual);
  });
  python().compute_late(compute, open->call->x.object(), tensor, replaces, open->as.inference_mode);
}

void close(const shared_result& open, nb::handle reason, bool is_held = false) {
  const nb::object tensor = open->weak();
  close(open, tensor, reason, is_held);
}

void close(const shared_result& open, const char* reason) { close(open, nb::str(reason)); }

void dropped(nb::handle weak) {
  if (const auto open = find([&](const result& each) { return each.weak.is(weak); })) {
    if (open->is_taken) {
      forget(open);
      open->fate().was_fused();
    } else {
      const unseen hidden;
      close(open, nb::none(), nb::str("its result is not used, or only by C++ code"), false);
    }
  }
  stop_watching_if_idle();
}

// Returns the tensor for `fresh`, which is `into` unless that is null.
nb::object open(result fresh, nb::handle into) {
  habit& fate = fresh.fate();
  fresh.is_hollow = fate.waits;
  nb::object y;
  if (fresh.is_hollow && !fresh.as.grad_enabled && into.is_valid() &&
      into.type().is(python().pending_class)) {
    y = nb::borrow(into);
  } else {
    y = fresh.is_hollow ? hollow_for(fresh) : run(fresh);
    if (into.is_valid()) {
      exchange(into, y);
      if (fresh.residual.is(into)) fresh.residual = y;
      keep_if_hollow(fresh, std::exchange(y, nb::borrow(into)));
    }
  }
  if (!fresh.is_hollow && fate.idle > 0) {
    --fate.idle;
    return y;
  }
  static const nb::handle on_drop = nb::cpp_function(dropped).release();
  fresh.tensor = y;
  fresh.weak = nb::weakref(y, on_drop);
  if (fresh.as.grad_enabled) fresh.node = y.attr(names().grad_fn);
  open_results().push_back(std::make_shared<result>(std::move(fresh)));
  return y;
}

// Whether PyTorch's own operator is to run, while we learn if the second use has gone.
bool is_probe(result& open, bool in_place) {
  if (open.is_hollow || open.is_taken || in_place || !open.fate().shared) return false;
  return open.is_taken = true;
}

// Whether the operator that the tensor goes to is to be fused. If not, the result is closed.
bool take(const shared_result& open, bool in_place) {
  if (open->is_taken || !can_replace(*open, open->tensor)) {
    close(open, elsewhere);
    return false;
  }
  if (!open->is_hollow && !is_true(python().is_unchanged(nb::cast(*open->call, nb::rv_policy::copy),
                                                         open->residual, open->tensor))) {
    close(open, "its result has a NaN, was changed by C++ code, or is new in a CUDA graph");
    return false;
  }
  if (in_place) {
    forget(open);
    open->fate().was_fused();
  } else {
    open->is_taken = true;
  }
  open->fate().reason.reset();
  return true;
}

bool can_add_to(const shared_result& open) {
  return open != nullptr && open->residual.is_none() && !open->is_taken;
}

}  // namespace

bool has_open_results() {
  return find([](const result& each) { return each.is_this_threads(); }) != nullptr;
}

bool is_open(nb::handle tensor) { return result_for(tensor) != nullptr; }

void make_way(nb::handle x, nb::handle mean) {
  const auto is_in_the_way = [&](const result& each) {
    return each.tensor.is(x) || (each.is_this_threads() && each.call->owes_statistics() &&
                                 each.call->layer.mean.object().is(mean));
  };
  while (const auto open = find(is_in_the_way)) {
    close(open, "another batch norm needs its result or its statistics first");
  }
}

nb::object open_output(nb::handle owner, layer_call&& call, bool mode, bool grad_enabled) {
  record& layer = *nb::inst_ptr<record>(owner);
  habits& both = layer.by_mode[mode][grad_enabled];
  layer.latest = &both;
  const setting now = setting::now(call.x, grad_enabled);
  return open({nb::borrow(owner), &both, std::make_shared<layer_call>(std::move(call)), now}, {});
}

nb::object fuse_activation(nb::handle y, activation function) {
  const bool in_place = function.in_place;
  const shared_result open = result_for(y);
  if (open == nullptr) return {};
  if (is_probe(*open, in_place)) return python().activate(y, pair_of(function));
  if (!take(open, in_place)) return {};
  open->fate().function = function;
  nb::object output = std::move(open->expected);
  if (!output.is_valid() || !(function == open->expected_function)) output = run(*open, function);
  if (!in_place) return output;
  exchange(y, output);
  keep_if_hollow(*open, std::move(output));
  return nb::borrow(y);
}

nb::object fuse_add(nb::handle first, nb::handle second, bool in_place) {
  const shared_result of_first = result_for(first), of_second = result_for(second);
  const bool is_first = can_add_to(of_first);
  // The sum can take over only a tensor that is known to have no other name for its memory.
  const bool can_receive =
      is_first || !in_place || (of_first && !of_first->is_taken && can_replace(*of_first, first));
  if (first.is(second) || !(is_first || can_add_to(of_second)) || !can_receive) return {};
  const shared_result& base = is_first ? of_first : of_second;
  const nb::handle other = is_first ? second : first;
  if (const shared_result& of_other = is_first ? of_second : of_first) {
    close(of_other, "its result is the residual of another batch norm");
    if (in_place && !is_first) of_other->fate().idle = 0;  // The next one must be known too.
  }
  const tensor residual = tensor::if_plain(other);
  const tensor& x = base->call->x;
  // PyTorch's sum has the layout of its first operand.
  if (!residual.given() || !(residual.shape() == x.shape()) ||
      (!is_first && !residual.runs_like(x))) {
    close(base, "what is added to it has another shape, type or layout");
    return {};
  }
  if (is_probe(*base, in_place)) return first.attr("add")(second);
  if (!take(base, in_place && is_first)) return {};
  base->fate().function.reset();
  base->expected.reset();
  return open({base->owner, base->both, base->call, base->as, nb::borrow(other)},
              in_place ? first : nb::handle());
}

void close(nb::handle tensor, nb::handle reason, bool is_held) {
  if (const auto open = result_for(tensor)) {
    close(open, reason.is_none() ? nb::str(elsewhere) : reason, is_held);
  }
}

void close_all(nb::handle reason) {
  while (const auto open = find([](const result& each) { return each.is_this_threads(); })) {
    close(open, reason);
  }
}

void stop_watching_if_idle() {
  if (has_open_results()) return;
  const callbacks& api = python();
  for (int count = nb::cast<int>(api.mode_count());
       count > 0 && api.mode_at(count - 1).is(api.mode); --count) {
    api.pop_mode();
  }
}

}  // namespace cuport::detail::python
