// Trains PPO, on its default hyperparameters, with rewards multiplied by 0.001, 1 and 10,000.
// Prints the steps to the goal as a geometric mean over seeds, and fails if they differ by over
// 20%.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "../../docs/examples/dock.hpp"
#include "rung/envs/cart_pole.hpp"
#include "rung/envs/point_mass.hpp"
#include "rung/host/error.hpp"
#include "rung/teach/uniform.hpp"
#include "rung/train/ppo_student.hpp"

namespace {

using rung::host::check;

constexpr int kFirstSeed = 101;
constexpr int kSeeds = 16;
constexpr std::uint64_t kMostSteps = 100000;
constexpr std::array kUnits{1e-3F, 1.0F, 1e4F};

struct Goal {
  const char* environment;
  rung::Task task;
  float mean_return;  // Of 16 episodes with sampled actions, in the environment's own unit.
};

struct Critic {
  const char* name;
  bool shared;
  int lstm_units;
};
constexpr std::array<Critic, 3> kCritics{
    {{"separate", false, 0}, {"shared", true, 0}, {"LSTM", true, 16}}};

// One task of an environment, with its rewards in another unit.
template <class Env>
struct Rescaled : Env {
  typename Env::Observation reset(const rung::Task& /*lesson*/, rung::Rng& rng) {
    return Env::reset(task, rng);
  }
  rung::Step<typename Env::Observation> step(const typename Env::Action& action, rung::Rng& rng) {
    auto result = Env::step(action, rng);
    result.reward *= unit;
    return result;
  }

  rung::Task task;
  float unit = 1.0F;
};

struct UpdateCounter final : rung::Listener {
  rung::Status on_update(rung::Report& /*report*/) override {
    ++updates;
    return {};
  }
  int updates = 0;
};

template <class Env>
std::uint64_t steps_to_goal(const Goal& goal, const Critic& critic, float unit, int seed) {
  rung::PpoShape shape;
  shape.hidden = {32, 32};
  shape.rollout_steps = 512;
  shape.shared_critic = critic.shared;
  shape.lstm_units = critic.lstm_units;
  // The second environment is the examiner's, and keeps the original unit.
  std::array<Rescaled<Env>, 2> environments{{{{}, goal.task, unit}, {{}, goal.task, 1.0F}}};
  rung::PpoStudent<Rescaled<Env>> student;
  const rung::host::HeapMemory memory(student.memory_bytes(shape));
  check(student.init({}, shape, environments, seed, memory));
  rung::Uniform<rung::Discrete<1>> teacher;
  check(teacher.init({}));

  rung::Rng rng(seed, rung::Stream::evaluation);
  while (student.steps() < kMostSteps) {
    UpdateCounter counter;
    while (counter.updates == 0) check(student.step(teacher, counter));
    rung::Evaluation evaluation;
    check(student.evaluate(goal.task, {}, rng, evaluation));
    if (evaluation.mean_return >= goal.mean_return) break;
  }
  return student.steps();
}

// Prints a row for each kind of critic. True if all are within 20% and nearly all runs got there.
template <class Env>
bool compare_units(const Goal& goal) {
  bool alike = true;
  for (const Critic& critic : kCritics) {
    std::printf("| %s | %s |", goal.environment, critic.name);
    std::array<double, kUnits.size()> means{};
    int reached = 0;
    for (std::size_t i = 0; i < kUnits.size(); ++i) {
      double logs = 0.0;
      for (int seed = kFirstSeed; seed < kFirstSeed + kSeeds; ++seed) {
        const std::uint64_t steps = steps_to_goal<Env>(goal, critic, kUnits[i], seed);
        reached += steps < kMostSteps ? 1 : 0;
        logs += std::log(static_cast<double>(steps));
      }
      means[i] = std::exp(logs / kSeeds);
      std::printf(" %.0f |", means[i]);
    }
    const auto [least, most] = std::minmax_element(means.begin(), means.end());
    const int runs = kSeeds * static_cast<int>(kUnits.size());
    std::printf(" %.0f%% | %d of %d |\n", 100.0 * (*most / *least - 1.0), reached, runs);
    std::fflush(stdout);
    alike = alike && *most <= 1.2 * *least && 10 * reached >= 9 * runs;
  }
  return alike;
}

}  // namespace

int main() try {
  std::puts("| Environment | Critic | x 0.001 | x 1 | x 10,000 | Spread | Reached the goal |");
  std::puts("|---|---|---|---|---|---|---|");
  const bool pole = compare_units<rung::CartPole>({"CartPole", rung::Task::at({0.5F}), 180.0F});
  const bool mass =
      compare_units<rung::PointMass>({"PointMass", rung::Task::at({0.0F, 8.0F, 2.0F}), 30.0F});
  const bool dock = compare_units<Dock>({"Dock", 1, 0.8F});
  return pole && mass && dock ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
