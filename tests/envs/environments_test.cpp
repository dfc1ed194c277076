#include "rung/envs/cart_pole.hpp"
#include "rung/envs/hypercube.hpp"
#include "rung/envs/pendulum.hpp"
#include "rung/envs/point_mass.hpp"
#include "support/numbers.hpp"

#include "reference/environments.inc"

using namespace rung;
using namespace rung::test;

namespace {

// Returns the last step, and the number taken.
template <class Env, class Policy>
auto run_episode(Env& environment, const Task& task, Policy policy) {
  Rng rng(1);
  Step<typename Env::Observation> step{environment.reset(task, rng)};
  int steps = 0;
  for (; !step.terminated && !step.truncated; ++steps)
    step = environment.step(policy(step.observation), rng);
  return std::pair(step, steps);
}

}  // namespace

TEST_CASE("Pendulum matches Gymnasium", "[envs]") {
  Pendulum pendulum;
  Rng rng;
  for (int index = 0; index < 40; ++index) {
    const Span<const float> row = Span<const float>(kPendulumSteps).row(index, 7);
    pendulum.reset_at(row[0], row[1]);
    const auto step = pendulum.step({row[2]}, rng);
    REQUIRE(gap(step.observation, row.slice(3, 3)) < 1e-5F);
    REQUIRE(step.reward == Approx(row[6]).margin(1e-5));
  }
  pendulum.reset_at(3.1F, 8.0F);
  pendulum.step({0.0F}, rng);
  REQUIRE(pendulum.step({0.0F}, rng).reward == Approx(-std::pow(3.5 - 2 * M_PI, 2) - 6.4));
  const auto [last, steps] =
      run_episode(pendulum, 0, [](const auto& /*seen*/) { return Reals<1>{}; });
  REQUIRE((steps == 200 && last.truncated && !last.terminated));
}

TEST_CASE("CartPole matches Gymnasium at any length", "[envs]") {
  CartPole cart;
  Rng rng;
  for (int index = 0; index < 40; ++index) {
    const Span<const float> row = Span<const float>(kCartPoleSteps).row(index, 11);
    cart.reset_at(Task::at({row[0]}), {row[1], row[2], row[3], row[4]});
    const auto step = cart.step({static_cast<int>(row[5])}, rng);
    REQUIRE(gap({step.observation.data(), 4}, row.slice(6, 4)) < 1e-5F);
    REQUIRE(step.observation[4] == CartPole::start_observation(Task::at({row[0]}))[4]);
    REQUIRE(step.terminated == (row[10] == 1.0F));
  }
  const auto balance = [](const auto& seen) {
    return Choice<2>{seen[2] + 0.3F * seen[3] > 0.0F ? 1 : 0};
  };
  const auto [last, steps] = run_episode(cart, Task::at({0.5F}), balance);
  REQUIRE((steps == 200 && last.truncated && last.success));
}

TEST_CASE("PointMass crashes beside the gate and reaches the goal through it", "[envs]") {
  PointMass mass;
  const auto seek = [](const auto& seen) {
    return Reals<2>{0.0F, -5.0F * (seen[2] + 3.0F) - 4.0F * seen[3]};
  };
  const auto [through, steps] = run_episode(mass, Task::at({0.0F, 1.0F, 1.0F}), seek);
  REQUIRE((steps == 100 && through.truncated && through.success));
  REQUIRE(through.reward == Approx(1.0).margin(0.01));
  const auto [crash, few] = run_episode(mass, Task::at(PointMass::kHardTarget), seek);
  REQUIRE((few < 20 && crash.terminated && !crash.success));
  REQUIRE(gap(crash.observation, Floats{0.0F, 0.0F, 0.0F, 0.0F, 0.625F, -1.0F, -1.0F}) < 0.02F);
  REQUIRE(crash.reward == Approx(std::exp(-1.8)).margin(1e-3));

  // Ten substeps of 0.01 s at an acceleration of 15, each moving by the velocity before it.
  Rng rng(1);
  mass.reset(Task::at({0.0F, 1.0F, 0.0F}), rng);
  const auto first = mass.step({99.0F, 0.0F}, rng);
  REQUIRE(gap({first.observation.data(), 2}, Floats{0.0675F, 1.5F}) < 0.006F);
}

TEST_CASE("Hypercube rewards only cells next to mastered ones, and takes 7,600 episodes",
          "[envs]") {
  Hypercube student;
  REQUIRE(student.visit(Task::at({0.15F, 0.15F})) == 0.0F);
  for (int cell = 0; cell < 100; ++cell) {
    const int row = cell / 10;
    const Task task = Task::at(
        {0.05F + 0.1F * static_cast<float>(cell % 10), 0.05F + 0.1F * static_cast<float>(row)});
    for (int visit = 0; visit < 75; ++visit) student.visit(task);
    REQUIRE(student.score() == Approx(cell / 100.0));
    REQUIRE(student.visit(task) == Approx(0.76));
  }
  REQUIRE(student.score() == 1.0F);
}
