#include "job.hpp"

namespace cuport::detail::bn {
namespace {

bool is_forward(step what) {
  return what == step::train || what == step::infer || what == step::statistics ||
         what == step::apply;
}

tensor tensor_of(const operand& array) {
  return {array.data, array.strides[0], array.strides[1], array.strides[2]};
}

template <class T>
T* pointer_to(const operand& array) {
  return array.empty() ? nullptr : static_cast<T*>(array.data);
}

template <class S>
channel_arrays<S> arrays_of(const request& call) {
  channel_arrays<S> arrays;
  arrays.weight = pointer_to<void>(call.weight);
  arrays.bias = pointer_to<void>(call.bias);
  arrays.running_mean = pointer_to<void>(call.running_mean);
  arrays.running_variance = pointer_to<void>(call.running_variance);
  arrays.saved_mean = pointer_to<S>(call.saved_mean);
  arrays.saved_inverse_deviation = pointer_to<S>(call.saved_inverse_deviation);
  arrays.saved_layer = pointer_to<S>(call.saved_layer);
  arrays.layer_type = call.layer_type;
  arrays.gradient_type = call.gradient_type;
  arrays.d_weight = pointer_to<void>(call.d_weight);
  arrays.d_bias = pointer_to<void>(call.d_bias);
  arrays.totals = pointer_to<double>(call.totals);
  arrays.row_stride = call.input.extents[1];
  if (call.what == step::train) arrays.batches = pointer_to<std::int64_t>(call.batches);
  arrays.count =
      static_cast<double>(call.input.extents[0]) * static_cast<double>(call.input.extents[2]);

  const batch_norm::options& options = call.options;
  const bool weighs_batch = options.convention == batch_norm::convention::pytorch;
  const double momentum = options.momentum.value_or(weighs_batch ? 0.1 : 0.9);
  arrays.batch_share = static_cast<S>(weighs_batch ? momentum : 1 - momentum);
  arrays.running_share = static_cast<S>(weighs_batch ? 1 - momentum : momentum);
  arrays.unbiased = options.convention != batch_norm::convention::onnx;
  arrays.epsilon = static_cast<S>(options.epsilon);
  arrays.negative_slope = static_cast<S>(options.negative_slope);
  arrays.activation = options.activation;
  arrays.gates_by_output = !call.residual.given();
  arrays.inference = call.what == step::infer || call.what == step::inference_backward;
  return arrays;
}

// Makes one dimension of samples and positions where every tensor allows it. The dimension that
// is left is `samples` when channels are neighbours, else `positions`.
template <class S>
void simplify_layout(job<S>& work) {
  bool collapses = true;
  bool neighbours = true;
  for_each_tensor(work, [&](const tensor& each) {
    collapses = collapses && (work.samples == 1 || work.positions == 1 ||
                              each.sample_stride == work.positions * each.position_stride);
    neighbours = neighbours && (work.channels == 1 || each.channel_stride == 1);
  });
  const std::int64_t count = work.samples * work.positions;
  if (count > 0 && !collapses) return;

  work.by_rows = count == 0 || neighbours;
  for_each_tensor(work, [&](tensor& each) {
    std::int64_t stride = work.positions > 1 ? each.position_stride : each.sample_stride;
    if (count <= 1) stride = work.channels;
    each.sample_stride = each.position_stride = stride;
    if (work.by_rows) each.channel_stride = 1;
  });
  work.samples = work.by_rows ? count : 1;
  work.positions = work.by_rows ? 1 : count;
}

}  // namespace

bool reduces(const request& call) {
  if (call.what == step::inference_backward) {
    return call.d_weight.given() || call.d_bias.given() || call.d_residual.given();
  }
  return call.what != step::infer && call.what != step::apply && call.what != step::backward_apply;
}

template <class S>
job<S> make_job(const request& call) {
  job<S> work;
  const bool forward = is_forward(call.what);
  const operand& result = forward ? call.output : call.d_input;
  work.reduces = reduces(call);
  work.applies = result.given();
  work.samples = call.input.extents[0];
  work.channels = call.input.extents[1];
  work.positions = call.input.extents[2];
  work.inputs[0] = tensor_of(call.input);
  work.outputs[0] = tensor_of(result);
  if (call.options.activation != batch_norm::activation::leaky_relu) work.fused = fusion::curve;
  if (forward) {
    if (call.residual.given()) work.fused = fusion::residual;
    work.inputs[1] = tensor_of(call.residual);
  } else {
    work.pass = pass_kind::backward;
    work.inputs[1] = tensor_of(call.d_output);
  }
  if (call.sign_from_output || call.d_residual.given()) {
    work.fused = fusion::residual;
    work.inputs[2] = tensor_of(call.residual.given() ? call.residual : call.output);
    work.outputs[1] = tensor_of(call.sign_from_output ? call.d_output : call.d_residual);
  }
  work.arrays = arrays_of<S>(call);
  work.workspace = static_cast<std::byte*>(call.workspace.data);
  simplify_layout(work);
  return work;
}

template job<float> make_job(const request&);
template job<double> make_job(const request&);

}  // namespace cuport::detail::bn
