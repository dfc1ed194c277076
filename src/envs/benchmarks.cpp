#include "rung/envs/benchmarks.hpp"

#include "rung/envs/cart_pole.hpp"
#include "rung/envs/four_room.hpp"
#include "rung/envs/point_mass.hpp"
#include "rung/envs/recall.hpp"

namespace rung {
namespace {

// The benchmarks' learners are fixed, and learn from rewards as they come.
Problem benchmark() {
  Problem problem;
  problem.learner.normalise_returns = false;
  return problem;
}

}  // namespace

Problem four_room_problem() {
  Problem problem = benchmark();
  problem.space = TaskSpace::discrete(FourRoom::kTasks);
  problem.target = std::optional<Task>(0);
  problem.shape.shared_critic = true;
  problem.shape.rollout_episodes = 4;
  problem.shape.rollout_steps = 4 * FourRoom::kTimeLimit;
  problem.shape.micro_batch = 256;  // A whole minibatch, so that each observation is computed once.
  problem.shape.cached_observations = 1024;
  problem.learner.adam.learning_rate = 1e-3F;
  problem.learner.epochs = 4;
  problem.learner.minibatch_steps = 256;
  problem.learner.entropy_weight = 0.05F;
  problem.learner.kl_limit = 0.0F;
  problem.learner.advantage_scaling = AdvantageScaling::update;
  problem.measure.every_episodes = 16;
  problem.measure.solved_score = 0.6F;  // The float just above 0.6, which must be exceeded.
  problem.budget.episodes = 5000;
  return problem;
}

Problem point_mass_problem() {
  Problem problem = benchmark();
  problem.space = PointMass::kBounds.space();
  problem.target = std::optional<Task>(Task::at(PointMass::kHardTarget));
  problem.learner.adam.learning_rate = 5e-4F;
  problem.learner.discount = 0.95F;
  problem.learner.gae_lambda = 0.99F;
  problem.learner.epochs = 4;
  problem.learner.initial_action_sd = 6.0F;
  problem.learner.adam.max_gradient_norm = 0.0F;
  problem.learner.normalise_observations = false;
  problem.measure.trial.discount = 0.95F;
  problem.measure.trial.sample_actions = false;
  problem.measure.solved_score = 7.0F;
  problem.budget.steps = 307200;
  return problem;
}

Problem cart_pole_problem() {
  Problem problem = point_mass_problem();
  problem.space = CartPole::kBounds.space();
  problem.target = std::optional<Task>(Task::at({0.5F}));
  problem.shape.rollout_steps = 512;
  problem.learner.adam.learning_rate = 1e-3F;
  problem.measure.trial.discount = 1.0F;
  problem.measure.solved_score = 195.0F;
  return problem;
}

Problem speed_workload_problem() {
  Problem problem = benchmark();
  problem.space = TaskSpace::discrete(1);
  problem.target = std::optional<Task>(0);
  problem.shape = kSpeedWorkloadShape;
  problem.learner.adam.learning_rate = 1e-3F;
  problem.learner.adam.max_gradient_norm = 0.0F;
  problem.learner.discount = 0.9F;
  problem.learner.epochs = 2;
  problem.learner.minibatch_steps = 256;
  problem.learner.kl_limit = 0.0F;
  problem.learner.normalise_observations = false;
  problem.learner.initial_action_sd = 2.0F;
  problem.learner.initialisation = Initialisation::uniform;
  problem.measure.every_updates = 75;  // Once, at the end: the workload is the training.
  problem.measure.trial.episodes = 100;
  problem.measure.trial.sample_actions = false;
  problem.measure.solved_score = -200.0F;
  problem.budget.steps = 307200;
  return problem;
}

Problem pendulum_problem() {
  Problem problem = speed_workload_problem();
  problem.shape.hidden = {32, 32};
  problem.shape.rollout_steps = 2048;
  problem.learner.adam.learning_rate = 5e-3F;
  problem.learner.discount = 0.95F;
  problem.learner.entropy_weight = 0.01F;
  problem.learner.epochs = 4;
  problem.learner.minibatch_steps = 128;
  problem.learner.normalise_observations = true;
  problem.measure.every_updates = 2;
  return problem;
}

Problem hypercube_problem() {
  static constexpr Box<2> kSquare{{0.0F, 0.0F}, {1.0F, 1.0F}};
  Problem problem = benchmark();
  problem.space = kSquare.space();
  problem.target = std::optional<Task>(Task::at({1.0F, 1.0F}));
  problem.measure.every_episodes = 100;
  problem.measure.solved_score = 0.9F;
  problem.budget.episodes = 20000;
  return problem;
}

Problem recall_problem() {
  Problem problem = benchmark();
  problem.space = TaskSpace::discrete(Recall::kTasks);
  problem.target = std::optional<Task>(Recall::kTasks - 1);
  problem.shape.hidden = {16};
  problem.shape.lstm_units = 16;
  problem.shape.rollout_steps = 256;
  problem.learner.adam.learning_rate = 3e-3F;
  problem.learner.epochs = 4;
  problem.learner.normalise_observations = false;
  problem.measure.trial.episodes = 100;
  problem.measure.solved_score = 0.95F;
  problem.budget.steps = 51200;
  return problem;
}

}  // namespace rung
