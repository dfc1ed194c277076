#include <functional>
#include <memory>
#include <utility>

#include "rung/nn/lstm.hpp"
#include "rung/nn/operations.hpp"
#include "rung/rl/distributions.hpp"
#include "rung/rl/ppo_loss.hpp"
#include "support/numbers.hpp"

using namespace rung;
using namespace rung::test;

namespace {

using Inputs = std::vector<Var>;
using Shapes = std::vector<std::pair<int, int>>;

// The largest gap between the tape's gradient and central differences. Each input feeds the loss
// a second time, so that a rule which overwrites a gradient instead of adding to it shows.
float gradient_error(const Shapes& shapes, const std::function<Var(const Inputs&)>& operation) {
  constexpr float kStep = 0.004F;
  Rng rng(5);
  const auto tape = std::make_unique<FixedTape<64, 16384>>();
  std::vector<Floats> values;
  std::vector<Floats> gradients;
  for (const auto& [rows, cols] : shapes) {
    values.push_back(random_floats(rows * cols, rng));
    gradients.emplace_back(rows * cols);
  }
  const Floats mix = random_floats(512, rng);
  const auto loss = [&] {
    tape->reset();
    Inputs inputs;
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      inputs.push_back(scale(tape->parameter({values[i].data(), shapes[i].first, shapes[i].second},
                                             gradients[i].data()),
                             1.0F));
    }
    const Var result = operation(inputs);
    Var total = sum(multiply(result, tape->constant({mix.data(), result.rows(), result.cols()})));
    for (const Var input : inputs) total = add(total, mean(input));
    return total;
  };
  REQUIRE_OK(tape->backward(loss()));
  float largest = 0.0F;
  for (std::size_t i = 0; i < values.size(); ++i) {
    Floats differences;
    for (float& value : values[i]) {
      const float centre = std::exchange(value, value + kStep);
      const float above = loss().scalar();
      value = centre - kStep;
      differences.push_back((above - loss().scalar()) / (2.0F * kStep));
      value = centre;
    }
    largest = std::max(largest, gap(differences, gradients[i]));
  }
  return largest;
}

}  // namespace

#define CHECK_GRADIENT(shapes, expression) \
  CHECK(gradient_error(shapes, [&](const Inputs& x) { return expression; }) < 2e-3F)

TEST_CASE("element-wise operations match finite differences", "[tape]") {
  const Shapes one{{7, 3}};
  const Shapes two{{7, 3}, {7, 3}};
  CHECK_GRADIENT(two, add(x[0], x[1]));
  CHECK_GRADIENT(two, subtract(x[0], x[1]));
  CHECK_GRADIENT(two, multiply(x[0], x[1]));
  CHECK_GRADIENT(two, minimum(x[0], x[1]));
  CHECK_GRADIENT(one, scale(x[0], -1.5F, 2.0F));
  CHECK_GRADIENT(one, square(x[0]));
  CHECK_GRADIENT(one, exp(x[0]));
  CHECK_GRADIENT(one, log(scale(x[0], 1.0F, 2.0F)));
  CHECK_GRADIENT(one, tanh(x[0]));
  CHECK_GRADIENT(one, sigmoid(x[0]));
  CHECK_GRADIENT(one, relu(x[0]));
  CHECK_GRADIENT(one, clamp(x[0], -0.4F, 0.5F));
}

TEST_CASE("sums, selections and losses match finite differences", "[tape]") {
  const Shapes one{{4, 3}};
  const std::vector<int> rows{3, 0, 3, 1};
  const std::vector<int> columns{2, 0, 2, 2};
  Rng rng(1);
  const Floats targets = random_floats(12, rng, 0.0F, 1.0F);
  const Floats trials = random_floats(12, rng, 1.0F, 2.0F);
  CHECK_GRADIENT(one, sum(x[0]));
  CHECK_GRADIENT(one, mean(x[0]));
  CHECK_GRADIENT(one, take_rows(x[0], 1, 2));
  CHECK_GRADIENT((Shapes{{4, 3}, {2, 3}}), stack_rows(x[0], x[1]));
  CHECK_GRADIENT(one, take_columns(x[0], columns));
  CHECK_GRADIENT(one, pick(x[0], rows, columns));
  CHECK_GRADIENT(one, pick(x[0], {}, columns));
  CHECK_GRADIENT(one, log_softmax(x[0]));
  CHECK_GRADIENT(one, entropy(x[0]));
  CHECK_GRADIENT(one, squared_error(x[0], targets));
  CHECK_GRADIENT(one, logistic_error(x[0], targets));
  CHECK_GRADIENT(one, logistic_error(x[0], targets, trials));
}

TEST_CASE("layers match finite differences", "[tape]") {
  const Activation activation =
      GENERATE(Activation::none, Activation::relu, Activation::tanh, Activation::elu);
  const std::vector<std::uint8_t> symbols{0, 2, 1, 2, 0, 0};
  CHECK_GRADIENT((Shapes{{5, 3}, {3, 2}}), product(x[0], x[1]));
  CHECK_GRADIENT((Shapes{{5, 3}, {3, 2}, {5, 1}}), dense(x[0], x[1], x[2], activation));
  CHECK_GRADIENT((Shapes{{5, 6}}), embed(x[0], {symbols.data(), 2, 3}, activation));
  Floats state;
  CHECK_GRADIENT((Shapes{{12, 8}, {12, 3}}),
                 lstm(x[0], x[1], {(state = Floats(12, 0.3F)).data(), 6, 2}));
}

TEST_CASE("PPO's own operations match finite differences", "[tape]") {
  Rng rng(2);
  const Floats actions = random_floats(6, rng, -0.3F, 0.3F);
  const Floats old = random_floats(20, rng);
  const Floats advantages = random_floats(20, rng);
  const std::vector<int> columns{1, 0, 1};
  LossSums sums;
  CHECK_GRADIENT((Shapes{{3, 2}, {2, 1}}),
                 gaussian_log_density(x[0], x[1], {actions.data(), 2, 3}, columns));
  CHECK_GRADIENT((Shapes{{2, 1}}), gaussian_entropy(x[0]));
  CHECK_GRADIENT((Shapes{{1, 20}}), clipped_surrogate(x[0], old, advantages, 0.5F, sums));
}

TEST_CASE("a tape reports its first failure, and changes no gradient", "[tape]") {
  const Floats values{1.0F, 2.0F, 3.0F};
  Floats gradients(3);
  FixedTape<4, 256> tape;
  const Var x = tape.parameter({values.data(), 3, 1}, gradients.data());
  SECTION("shapes") {
    REQUIRE_SAYS(tape.backward(sum(add(x, tape.constant({values.data(), 1, 3})))),
                 "an input of add has the wrong size");
  }
  SECTION("indices") {
    REQUIRE_SAYS(tape.backward(sum(take_columns(x, std::array{-1}))),
                 "the list of take_columns has the wrong size");
  }
  SECTION("room") {
    REQUIRE_SAYS(tape.backward(sum(exp(exp(exp(x))))), "the tape's number of nodes is too small");
  }
  SECTION("a loss that is not one number") {
    REQUIRE_SAYS(tape.backward(x), "the loss has the wrong size");
  }
  REQUIRE(gradients == Floats(3));
}

TEST_CASE("softmax and the logistic loss survive huge scores", "[tape]") {
  const Floats scores{1000.0F, -1000.0F};
  Floats gradients(2);
  FixedTape<8, 512> tape;
  const Var x = tape.parameter({scores.data(), 2, 1}, gradients.data());
  const Var loss = add(entropy(log_softmax(x)), logistic_error(x, Floats{0.0F, 0.0F}));
  REQUIRE(loss.scalar() == Approx(1000.0));
  REQUIRE_OK(tape.backward(loss));
  REQUIRE(gap(gradients, Floats{1.0F, 0.0F}) < 1e-6F);
  REQUIRE(tape.backward(loss).code() == Code::wrong_order);
}
