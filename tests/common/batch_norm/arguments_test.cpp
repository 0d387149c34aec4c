#include <cuport/batch_norm.hpp>

#include <cmath>
#include <functional>
#include <utility>

#include "target.hpp"

namespace cuport::test {
namespace {

namespace bn = batch_norm;

constexpr std::int64_t rows = 10;
constexpr std::int64_t channels = 6;
constexpr std::int64_t elements = rows * channels;

// A valid call on slices of one buffer, for each test to spoil.
struct call {
  explicit call(const place& on)
      : where(on), memory(on, content()), scratch_memory(bn::make_workspace(on, channels)) {}

  static std::vector<float> content() {
    std::vector<float> counted(1000);
    for (std::size_t i = 0; i < counted.size(); ++i) counted[i] = static_cast<float>(1 + i % 17);
    return counted;
  }
  float* at(std::int64_t offset) { return memory.data() + offset; }
  view<float> per_channel(std::int64_t index) { return {at(800 + 8 * index), channels}; }

  void train() { bn::train(where, input, output, layer, saved, options, scratch, added.residual); }
  void infer() { bn::infer(where, input, output, layer, options); }
  void backward() {
    bn::backward(where, input, d_output, d_input, layer, saved, gradients, options, scratch, added);
  }

  place where;
  buffer<float> memory;
  buffer<std::byte> scratch_memory;
  view<float, 2> input = matrix(at(0), rows, channels);
  view<float, 2> output = matrix(at(200), rows, channels);
  view<float, 2> d_output = matrix(at(400), rows, channels);
  view<float, 2> d_input = matrix(at(600), rows, channels);
  bn::parameters<float> layer{per_channel(0), per_channel(1), per_channel(2), per_channel(3)};
  bn::saved_statistics<float> saved{per_channel(4), per_channel(5)};
  bn::parameter_gradients<float> gradients{per_channel(6), per_channel(7)};
  bn::residual_tensors<float, 2> added;
  bn::options options;
  bn::workspace scratch = scratch_memory.view();
};

class BatchNormArguments : public on_each_target {
 protected:
  static void expect_refused(const std::string& message, const std::function<void(call&)>& spoil,
                             void (call::*run)() = &call::train) {
    call spoiled(where());
    spoil(spoiled);
    try {
      (spoiled.*run)();
      ADD_FAILURE() << "no error, but expected: " << message;
    } catch (const argument_error& refusal) {
      EXPECT_NE(std::string(refusal.what()).find(message), std::string::npos) << refusal.what();
    }
    EXPECT_TRUE(spoiled.memory.to_vector() == call::content()) << "written despite: " << message;
  }
};
CUPORT_ON_EACH_TARGET(BatchNormArguments);

TEST_P(BatchNormArguments, RefusesBadShapes) {
  expect_refused("`output` has shape [9, 6], but must have the shape of `input`, [10, 6]",
                 [](call& c) { c.output = c.output.slice(0, 9); });
  expect_refused("`weight` has shape [5], but must have shape [6]",
                 [](call& c) { c.layer.weight = c.layer.weight.slice(0, 5); });
  expect_refused("no extent may be negative", [](call& c) { c.input = c.input.slice(0, -1); });
  expect_refused("more than memory can hold",
                 [](call& c) { c.input = c.input.slice(0, std::int64_t{1} << 62); });
}

TEST_P(BatchNormArguments, RefusesBadStrides) {
  for (const std::int64_t stride : {5, 0, -6}) {
    expect_refused("`output` has shape [10, 6] and strides [" + std::to_string(stride) + ", 1]",
                   [&](call& c) { c.output = matrix(c.at(200), rows, channels, stride); });
  }
  expect_refused("`bias` has strides [2], but must be contiguous",
                 [](call& c) { c.layer.bias = view<float>(c.at(900), {channels}, {2}); });
}

TEST_P(BatchNormArguments, RefusesBadOptions) {
  for (const double epsilon : {0.0, -1e-5, 1e-60, 1e60, std::nan("")}) {
    expect_refused("`epsilon` is", [&](call& c) { c.options.epsilon = epsilon; });
  }
  for (const double momentum : {-0.1, 1.5, std::nan("")}) {
    expect_refused("`momentum` is", [&](call& c) { c.options.momentum = momentum; });
  }
  expect_refused("`negative_slope` is", [](call& c) { c.options.negative_slope = HUGE_VAL; });
}

TEST_P(BatchNormArguments, RefusesAnUnknownActivationAndASlopeForACurve) {
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
  expect_refused("`activation` is 9", [](call& c) { c.options.activation = bn::activation{9}; });
  expect_refused("must be 1 unless", [](call& c) {
    c.options.activation = bn::activation::silu;
    c.options.negative_slope = 0;
  });
}

TEST_P(BatchNormArguments, RefusesAResidualThatDoesNotFit) {
  expect_refused("`residual` has shape [9, 6]",
                 [](call& c) { c.added.residual = c.d_output.slice(0, 9); });
  expect_refused("`output` overlaps `residual`",
                 [](call& c) { c.added.residual = matrix(c.at(206), rows, channels); });
  expect_refused(
      "`d_residual` is missing", [](call& c) { c.added.residual = c.output; }, &call::backward);
  expect_refused(
      "`residual` is missing", [](call& c) { c.added.d_residual = c.output; }, &call::backward);
  expect_refused(
      "`d_input` overlaps `d_residual`", [](call& c) { c.added = {c.output, c.d_input}; },
      &call::backward);
  expect_refused(
      "does not follow from `output`",
      [](call& c) {
        c.added = {{}, c.d_output, c.output};
        c.options.activation = bn::activation::silu;
      },
      &call::backward);
}

TEST_P(BatchNormArguments, InferTakesConstRunningStatistics) {
  const buffer<float> mean(where(), {1.0F, 2.0F});
  const buffer<float> variance(where(), {4.0F, 16.0F});
  buffer<float> x(where(), {5.0F, 6.0F});
  bn::infer(where(), x.shaped(1, 2), x.shaped(1, 2), {{}, {}, mean, variance});
  EXPECT_NEAR(x.to_vector()[0], 2, 1e-4);
  EXPECT_NEAR(x.to_vector()[1], 1, 1e-4);
}

TEST_P(BatchNormArguments, RefusesNullAndMissingArrays) {
  expect_refused("`input` is a null pointer",
                 [](call& c) { c.input = matrix<float>(nullptr, rows, channels); });
  expect_refused("`output` is missing", [](call& c) { c.output = {}; });
  expect_refused("`running_variance` is missing", [](call& c) { c.layer.running_variance = {}; });
  expect_refused("`running_mean` is missing", [](call& c) { c.layer = {}; }, &call::infer);
  expect_refused("`saved.mean` is missing", [](call& c) { c.saved = {}; }, &call::backward);
  expect_refused("not a multiple of its 4-byte element size", [](call& c) {
    c.output =
        matrix(reinterpret_cast<float*>(reinterpret_cast<char*>(c.at(200)) + 2), rows, channels);
  });
}

TEST_P(BatchNormArguments, RefusesAWorkspaceThatIsTooSmall) {
  expect_refused("`workspace` has 0 bytes", [](call& c) { c.scratch = {}; });
  expect_refused("`workspace` has 64 bytes", [](call& c) { c.scratch = c.scratch.slice(0, 64); });
}

TEST_P(BatchNormArguments, RefusesOverlaps) {
  expect_refused("`output` overlaps `input`",
                 [](call& c) { c.output = matrix(c.at(elements - 1), rows, channels); });
  expect_refused("the same pointer and strides to work in place",
                 [](call& c) { c.output = matrix(c.at(0), rows, channels, 8); });
  expect_refused("`output` overlaps `input`", [](call& c) {
    c.input = matrix(c.at(0), rows, channels, 12);
    c.output = matrix(c.at(7), rows, channels, 12);
  });
  expect_refused("`saved.mean` overlaps `running_mean`",
                 [](call& c) { c.saved.mean = c.layer.running_mean; });
  expect_refused(
      "`d_weight` overlaps `weight`", [](call& c) { c.gradients.d_weight = c.per_channel(0); },
      &call::backward);
}

// Both passes of one layer, in training or in inference, on arrays that each pass names.
struct passes {
  void forward(view<float, 2> input, view<float, 2> output) {
    step.input = input;
    step.output = output;
    trains ? step.train() : step.infer();
  }
  void backward(view<float, 2> input) {
    step.input = input;
    if (trains) return step.backward();
    bn::inference_backward(step.where, input, step.d_output, step.d_input, step.layer, {}, {});
  }

  call step;
  bool trains;
  view<float, 2> one = step.input, other = step.output;
};

TEST_P(BatchNormArguments, RefusesToReadAnInputThatTheForwardPassOverwrote) {
  for (const bool trains : {true, false}) {
    passes layer{call(where()), trains};
    layer.forward(layer.one, layer.one);
    const std::vector<float> before = layer.step.memory.to_vector();
    EXPECT_THROW(layer.backward(layer.one), argument_error);
    EXPECT_TRUE(layer.step.memory.to_vector() == before);
    EXPECT_NO_THROW(layer.backward(layer.other));  // As a copy of the input is.
    layer.forward(layer.one, layer.other);
    EXPECT_NO_THROW(layer.backward(layer.one));
  }
}

// An allocator gives the copy of one step's input the address that an earlier step overwrote.
TEST_P(BatchNormArguments, ReadsACopyWhereAnEarlierForwardPassWorkedInPlace) {
  for (const bool trains : {true, false}) {
    passes layer{call(where()), trains};
    layer.forward(layer.one, layer.one);
    layer.forward(layer.other, layer.other);
    EXPECT_NO_THROW(layer.backward(layer.one));
    EXPECT_THROW(layer.backward(layer.other), argument_error);
    layer.forward(layer.one, layer.step.d_input);
    EXPECT_NO_THROW(layer.backward(layer.other));
  }
}

TEST_P(BatchNormArguments, KnowsAnOverwrittenInputByTheSavedCopyOfTheLayerToo) {
  passes layer{call(where()), false};
  call& step = layer.step;
  step.saved.layer = matrix(step.at(900), 4, channels);
  const bn::parameters<float> original = step.layer;
  const auto row = [&](std::int64_t index) {
    return view<float>(step.at(900 + index * channels), channels);
  };
  step.layer = {row(0), row(1), row(2), row(3)};
  bn::infer(where(), layer.one, layer.one, original, {}, {}, step.saved);
  EXPECT_THROW(layer.backward(layer.one), argument_error);
  bn::infer(where(), layer.one, layer.other, original, {}, {}, step.saved);
  EXPECT_NO_THROW(layer.backward(layer.one));
}

TEST_P(BatchNormArguments, SavesACopyOfTheLayerAsItWas) {
  call step(where());
  step.saved.layer = matrix(step.at(900), 4, channels);
  step.train();
  const std::vector<float> after = step.memory.to_vector(), before = call::content();
  for (std::size_t i = 0; i < 4 * channels; ++i) {
    EXPECT_EQ(after[900 + i], before[800 + i / channels * 8 + i % channels]) << i;
  }
  expect_refused("`saved.layer` has shape [3, 6]",
                 [](call& c) { c.saved.layer = matrix(c.at(900), 3, channels); });
}

TEST_P(BatchNormArguments, TakesTwoBlocksOfColumnsOfOneMatrix) {
  call together(where());
  call apart(where());
  together.input = matrix(together.at(0), rows, channels, 12);
  together.output = matrix(together.at(6), rows, channels, 12);
  apart.input = matrix(apart.at(0), rows, channels, 12);
  together.train();
  apart.train();
  const std::vector<float> actual = together.memory.to_vector();
  const std::vector<float> expected = apart.memory.to_vector();
  for (std::size_t i = 0; i < elements; ++i) {
    ASSERT_EQ(actual[i / 6 * 12 + 6 + i % 6], expected[200 + i]) << i;
  }
}

TEST_P(BatchNormArguments, BackwardWritesOnlyTheGradientsAskedFor) {
  call whole(where());
  call split(where());
  whole.backward();
  const view<float, 2> d_input = std::exchange(split.d_input, {});
  split.backward();
  EXPECT_EQ(split.memory.to_vector()[600], call::content()[600]);
  split.d_input = d_input;
  split.gradients = {};
  split.backward();
  const std::vector<float> actual = split.memory.to_vector();
  const std::vector<float> expected = whole.memory.to_vector();
  for (std::size_t i = 0; i < actual.size(); ++i) {
    ASSERT_NEAR(actual[i], expected[i], 1e-5 * std::abs(expected[i])) << i;
  }
}

TEST(BatchNormMemory, RefusesMemoryInTheWrongSpace) {
  CUPORT_NEEDS_GPU();
  call on_host(cpu);
  call on_device(gpu());
  on_device.output = on_host.output;
  EXPECT_THROW(on_device.train(), memory_space_error);
  on_host.input = on_device.input;
  EXPECT_THROW(on_host.train(), memory_space_error);
  EXPECT_TRUE(on_host.memory.to_vector() == call::content());
  EXPECT_TRUE(on_device.memory.to_vector() == call::content());
}

TEST(BatchNormMemory, AskingForAnAbsentGpuIsAnError) {
  call absent(cpu);
  absent.where = gpu(gpu_count());
  EXPECT_THROW(absent.train(), no_gpu_error);
}

}  // namespace
}  // namespace cuport::test
