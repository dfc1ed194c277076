#include "rung/envs/quadrotor.hpp"

#include "support/numbers.hpp"
#include "support/state.hpp"

using namespace rung;
using namespace rung::test;

namespace {

// Where each part of the observation starts.
enum { kPosition = 0, kRotation = 3, kVelocity = 12, kRates = 15, kRotors = 18 };

float length_at(const Quadrotor::Observation& seen, int first) {
  return std::hypot(seen[first], seen[first + 1], seen[first + 2]);
}

double thrust(double rotor) { return 0.0035 + 0.0144 * rotor + 0.0922 * rotor * rotor; }

}  // namespace

TEST_CASE("The quadrotor starts as its task says, in any direction", "[envs]") {
  Quadrotor quadrotor;
  Rng rng(3);
  Floats mean_velocity(3);
  for (int episode = 0; episode < 1000; ++episode) {
    const auto seen = quadrotor.reset(Task::at({1.0F, 0.4F, 0.7F, 1.0F}), rng);
    REQUIRE(seen[kRotation + 8] == Approx(std::cos(1.0)).margin(1e-5));
    REQUIRE(length_at(seen, kPosition) == Approx(0.8));
    REQUIRE(length_at(seen, kVelocity) == Approx(0.7));
    REQUIRE(length_at(seen, kRates) == Approx(2.1 / 5));
    for (int axis = 0; axis < 3; ++axis) mean_velocity[axis] += seen[kVelocity + axis] / 1000;
  }
  REQUIRE(gap(mean_velocity, Floats(3)) < 0.05F);
}

TEST_CASE("The quadrotor's first step follows its equations", "[envs]") {
  const bool damaged = GENERATE(false, true);
  Quadrotor quadrotor;
  quadrotor.set_damaged(damaged);
  Rng rng;
  quadrotor.reset(Task::at({0.0F, 0.0F, 0.0F, 1.1F}), rng);
  const auto step = quadrotor.step({5.0F, 0.0F, -0.6F, -5.0F}, rng);
  // The commands are 1, 0.8, 0.5 and 0, and each rotor goes a sixth of the way there.
  const double f0 = thrust(0.8 + 0.2 / 6) * (damaged ? 0.8 : 1.0);
  const double f1 = thrust(0.8);
  const double f2 = thrust(0.75);
  const double f3 = thrust(0.8 - 0.8 / 6);
  const double roll = 0.01 * 0.028 * (-f0 - f1 + f2 + f3) / 9.4e-6;
  const double pitch = 0.01 * 0.028 * (-f0 + f1 + f2 - f3) / 9.6e-6;
  const double yaw = 0.01 * 0.004665 * (-f0 + f1 - f2 + f3) / 1.75e-5;
  const double climb = 0.01 * ((f0 + f1 + f2 + f3) / (0.0306 * 1.1) - 9.81);
  const auto& seen = step.observation;
  REQUIRE(seen[kRates] == Approx(roll / 5).margin(1e-6));
  REQUIRE(seen[kRates + 1] == Approx(pitch / 5).margin(1e-6));
  REQUIRE(seen[kRates + 2] == Approx(yaw / 5).margin(1e-6));
  REQUIRE(seen[kVelocity + 2] == Approx(climb).margin(1e-6));
  REQUIRE(seen[kPosition + 2] == Approx(0.02 * climb).margin(1e-7));
  REQUIRE(seen[kRotation + 7] == Approx(0.01 * roll).margin(2e-5));
  REQUIRE(seen[kRotors + 2] == Approx(-0.2).margin(1e-5));
  REQUIRE(step.reward ==
          Approx(0.1 * std::exp(0.01 * climb) * (1 - std::hypot(roll, pitch, yaw) / 20)));
}

TEST_CASE("The quadrotor succeeds only by hovering to the end", "[envs]") {
  const bool damaged = GENERATE(false, true);
  Quadrotor quadrotor;
  quadrotor.set_damaged(damaged);
  Rng rng;
  const auto hovering_mass = static_cast<float>(4 * thrust(0.8) / (9.81 * 0.0306));
  Step<Quadrotor::Observation> step{quadrotor.reset(Task::at({0, 0, 0, hovering_mass}), rng)};
  int steps = 0;
  for (; !step.terminated && !step.truncated; ++steps) {
    REQUIRE(!step.success);
    step = quadrotor.step({}, rng);
  }
  REQUIRE(step.terminated == damaged);
  REQUIRE(step.success == !damaged);
  REQUIRE((steps == 400) == !damaged);
  REQUIRE(step.reward == Approx(damaged ? 0.0 : 0.1).margin(1e-4));
}

TEST_CASE("A restored quadrotor flies on as it would have", "[envs]") {
  Quadrotor first;
  Quadrotor second;
  Rng rng(5);
  first.set_damaged(true);
  first.reset(Task::at(Quadrotor::kTarget), rng);
  first.step({0.3F, -0.2F, 0.1F, 0.0F}, rng);
  const Bytes bytes = saved(first);
  REQUIRE_OK(load(read_only_storage(bytes), second));
  REQUIRE(first.step({}, rng).observation == second.step({}, rng).observation);
}
