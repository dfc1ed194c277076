// A loss of your own on the tape: a Huber-like loss fits a sine through outliers.
#include <cmath>

#include "check.hpp"
#include "rung/rung.hpp"

constexpr int kPoints = 64;
constexpr rung::Mlp kNet(1, {16, 1}, rung::Activation::tanh);
// The network, and a dozen more results no larger than a row.
constexpr rung::TapeSize kRoom = kNet.tape_size(kPoints) + rung::TapeSize::result(1, kPoints) * 12;

static float weights[kNet.end()];
static float gradients[kNet.end()];
static rung::FixedTape<kRoom.nodes, kRoom.floats> tape;
static rung::FixedAdam<kNet.end()> adam;

int main() {
  rung::Rng rng(1);
  kNet.initialise(weights, rng);
  float inputs[kPoints];
  float targets[kPoints];
  for (int i = 0; i < kPoints; ++i) {
    inputs[i] = rng.uniform(-3.0F, 3.0F);
    targets[i] = i % 10 == 0 ? 20.0F : std::sin(inputs[i]);
  }

  for (int step = 0; step < 3000; ++step) {
    tape.reset();
    const rung::Var x = tape.constant({inputs, 1, kPoints});
    const rung::Var y = kNet.forward({weights, gradients}, x);
    const rung::Var error = subtract(y, tape.constant({targets, 1, kPoints}));
    const rung::Var loss = mean(multiply(error, clamp(error, -0.1F, 0.1F)));
    check(tape.backward(loss));
    check(adam.step({/*learning_rate=*/0.003F}, weights, gradients));
  }

  const float angle = 1.5F;
  float scratch[kNet.scratch_floats(1)];
  const float fitted = kNet.forward(weights, {&angle, 1, 1}, scratch)(0, 0);
  std::printf("sin(1.5) is about %.2f\n", fitted);
  return std::abs(fitted - std::sin(angle)) < 0.1F ? 0 : 1;
}
