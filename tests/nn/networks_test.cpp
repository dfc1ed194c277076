// The weights here came from PyTorch through docs/examples/python/torch_weights.py.
#include "rung/nn/adam.hpp"
#include "rung/nn/lstm.hpp"
#include "rung/nn/mlp.hpp"
#include "rung/nn/operations.hpp"
#include "support/numbers.hpp"
#include "support/state.hpp"

#include "reference/networks.inc"

using namespace rung;
using namespace rung::test;

namespace {

constexpr Mlp kMlp(5, {19, 7, 3}, Activation::tanh);
constexpr Lstm kLstm(3, 5);

}  // namespace

TEST_CASE("an MLP, its gradient and ten clipped Adam steps match PyTorch", "[nn]") {
  const ConstMatrix inputs{kMlpInputs, 5, 6};
  Floats scratch(kMlp.scratch_floats(6));
  REQUIRE(gap(kMlp.forward(kMlpWeights, inputs, scratch).flat(), kMlpOutputs) < 1e-5F);

  Floats weights(std::begin(kMlpWeights), std::end(kMlpWeights));
  Floats gradients(kMlp.end());
  constexpr TapeSize kRoom = kMlp.tape_size(6) + TapeSize::result(3, 6) * 5;
  FixedTape<kRoom.nodes, kRoom.floats> tape;
  FixedAdam<kMlp.end()> adam;
  AdamConfig config;
  config.learning_rate = 0.01F;
  config.max_gradient_norm = 1.5F;
  for (int step = 0; step < 10; ++step) {
    tape.reset();
    const Var outputs = kMlp.forward({weights, gradients}, tape.constant(inputs));
    REQUIRE_OK(tape.backward(mean(square(scale(outputs, 1.0F, -1.0F)))));
    if (step == 0) REQUIRE(gap(gradients, kMlpGradients) < 1e-5F);
    REQUIRE_OK(adam.step(config, weights, gradients));
  }
  REQUIRE(gap(weights, kMlpWeightsAfterAdam) < 1e-5F);
}

TEST_CASE("an LSTM over 20 steps and its gradient match PyTorch", "[nn]") {
  Floats state(2 * kLstm.state_size());
  Floats scratch(kLstm.scratch_floats(2));
  for (int step = 0; step < 20; ++step) {
    const ConstMatrix hidden =
        kLstm.step(kLstmWeights, {&kLstmInputs[6 * step], 3, 2}, {state.data(), 10, 2}, scratch);
    REQUIRE(gap(hidden.flat(), Span<const float>(kLstmOutputs).row(step, 10)) < 1e-5F);
  }

  Floats taped_state(state.size());
  Floats gradients(kLstm.end());
  constexpr TapeSize kRoom = kLstm.tape_size(20, 2) + TapeSize::result(5, 40) * 4;
  FixedTape<kRoom.nodes, kRoom.floats> tape;
  const Var outputs = kLstm.forward({kLstmWeights, gradients}, tape.constant({kLstmInputs, 3, 40}),
                                    {taped_state.data(), 10, 2});
  REQUIRE(gap(outputs.value().flat(), kLstmOutputs) < 1e-5F);
  REQUIRE(gap(taped_state, state) < 1e-6F);
  REQUIRE_OK(tape.backward(sum(square(scale(outputs, 1.0F, -1.0F)))));
  REQUIRE(gap(gradients, kLstmGradients) < 1e-4F);
}

TEST_CASE("Adam refuses a gradient that is not finite before anything changes", "[nn]") {
  FixedAdam<2> adam;
  const Bytes before = saved(adam);
  Floats weights{1.0F, 2.0F};
  for (const float bad : {kNan, kInfinity, 1e30F}) {
    Floats gradients{1.0F, bad};
    REQUIRE_SAYS(adam.step({}, weights, gradients), "the gradient is NaN, infinite or huge");
  }
  Floats gradients{1.0F, 1.0F};
  REQUIRE_SAYS(adam.step({-1.0F}, weights, gradients), "learning_rate is out of range");
  REQUIRE(weights == Floats{1.0F, 2.0F});
  REQUIRE(same(saved(adam), before));
}
