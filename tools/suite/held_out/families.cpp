// The held-out families. No teacher is tuned or chosen on them, and their definitions are fixed.
#include "../disguise.hpp"
#include "crane.hpp"
#include "hopper.hpp"
#include "key_door.hpp"
#include "parking.hpp"
#include "rung/envs/quadrotor.hpp"
#include "swing_up.hpp"

namespace rung::suite {
namespace {

// From half of the value to twice it.
float around(float value, Rng& rng) { return value * std::exp2(rng.uniform(-1.0F, 1.0F)); }

// A small learner for real actions, measured on its likeliest ones.
Problem robot_learner(int environments, int rollout_steps, Rng& rng) {
  Problem problem;
  problem.shape.hidden = {32, 32};
  problem.shape.environments = environments;
  problem.shape.rollout_steps = rollout_steps;
  problem.shape.micro_batch = 128;
  problem.learner.adam.learning_rate = rng.uniform(2e-3F, 4e-3F);
  problem.learner.discount = 0.97F;
  problem.learner.epochs = 3 + rng.below(2);
  problem.learner.minibatch_steps = 256;
  problem.learner.initial_action_sd = rng.uniform(0.45F, 0.7F);
  problem.learner.normalise_observations = false;
  problem.measure.every_updates = 3;
  problem.measure.trial.episodes = 24;
  problem.measure.trial.sample_actions = false;
  return problem;
}

Blueprint draw_parking(Rng& rng) {
  Parking car;
  car.wheelbase = rng.uniform(2.3F, 2.8F);
  car.top_speed = rng.uniform(2.2F, 2.8F);
  car.pay = around(1.0F, rng);
  Blueprint plan = blueprint(car);
  // The car is 1.8 wide, so some car parks have bays that it cannot enter.
  plan.dimensions = {{0.0F, 9.0F, 0.0F, 7.0F},
                     {1.5F, 6.0F, 1.5F, 5.6F},
                     {0.0F, 1.6F, 0.0F, 1.55F},
                     {rng.uniform(1.4F, 2.5F), 4.0F, 3.5F, 2.9F}};
  plan.goal = Goal::region;
  plan.region_depth = 0.2F;
  plan.decoys.won = car.pay;
  plan.problem = robot_learner(64, 2048, rng);
  plan.problem.shape.activation = Activation::relu;
  plan.problem.learner.entropy_weight = 0.02F;
  plan.problem.learner.advantage_scaling = AdvantageScaling::update;
  plan.problem.measure.solved_score = 0.9F * car.pay;
  plan.problem.budget.steps = 600000;
  return plan;
}

Blueprint draw_hopper(Rng& rng) {
  Hopper hopper;
  hopper.gravity = rng.uniform(9.0F, 10.5F);
  hopper.slip = rng.uniform(0.02F, 0.08F);
  hopper.pay = around(0.7F, rng);
  Blueprint plan = blueprint(hopper);
  plan.dimensions = {{0.0F, 1.0F, 0.0F, 1.0F}};
  plan.form = Form::ladder;
  plan.count = 8 + rng.below(120);
  plan.goal = Goal::whole;
  plan.decoys.won = Hopper::kGaps * hopper.pay;
  plan.problem = robot_learner(256, 2048, rng);
  plan.problem.learner.discount = 0.95F;
  plan.problem.measure.trial.episodes = 48;
  plan.problem.measure.solved_score = 0.96F * plan.decoys.won;
  plan.problem.budget.steps = 500000;
  return plan;
}

Blueprint draw_key_door(Rng& rng) {
  KeyDoor rooms;
  rooms.draw_layout(rng);
  Blueprint plan = blueprint(rooms);
  plan.form = Form::jumble;
  plan.count = KeyDoor::kErrands;
  plan.target_index = KeyDoor::errand(0, KeyDoor::kLegs);
  // Backwards from the exit, a leg at a time.
  plan.route = [](float level, Rng& /*rng*/) {
    const int from = std::max(KeyDoor::kLegs - 1 - static_cast<int>(level * KeyDoor::kLegs), 0);
    return Task(KeyDoor::errand(from, KeyDoor::kLegs));
  };
  Problem& problem = plan.problem;
  problem.shape.hidden = {32, 32};
  problem.shape.shared_critic = true;
  problem.shape.rollout_steps = 512;
  problem.shape.micro_batch = 256;
  problem.shape.cached_observations = 512;
  problem.learner.adam.learning_rate = rng.uniform(0.8e-3F, 1.6e-3F);
  problem.learner.discount = 0.97F;
  problem.learner.epochs = 3;
  problem.learner.minibatch_steps = 256;
  problem.learner.entropy_weight = rng.uniform(0.04F, 0.06F);
  problem.learner.advantage_scaling = AdvantageScaling::update;
  problem.measure.every_updates = 4;
  problem.measure.solved_score = 0.9F;
  problem.budget.steps = 300000;
  return plan;
}

Blueprint draw_swing_up(Rng& rng) {
  SwingUp rig;
  rig.gravity = rng.uniform(9.0F, 10.5F);
  rig.pay = around(0.1F, rng);
  Blueprint plan = blueprint(rig);
  const auto tolerance = [&](float low, float high) {
    const float built = rng.uniform(low, high);
    return Dimension{low, high, built, built};
  };
  plan.dimensions = {{0.0F, 3.14F, 0.0F, 3.14F}, {0.0F, 1.0F, 0.0F, 0.0F}, {0.0F, 0.5F, 0.0F, 0.0F},
                     tolerance(0.4F, 0.7F),      tolerance(0.05F, 0.2F),   tolerance(0.8F, 1.2F),
                     tolerance(8.0F, 12.0F),     tolerance(0.0F, 0.3F),    tolerance(1.8F, 3.0F),
                     tolerance(-0.03F, 0.03F)};
  plan.most_idle_dimensions = 5;
  plan.goal = Goal::region;
  plan.region_depth = 0.1F;
  plan.decoys = {0.3F, 120, 0.0F, 80.0F * rig.pay};
  plan.problem = robot_learner(8, 2048, rng);
  plan.problem.measure.solved_score = 65.0F * rig.pay;
  plan.problem.budget.steps = 500000;
  return plan;
}

Blueprint draw_crane(Rng& rng) {
  Crane crane;
  crane.drive = rng.uniform(2.2F, 3.0F);
  crane.drag = rng.uniform(0.1F, 0.4F);
  crane.cost = around(0.1F, rng);
  Blueprint plan = blueprint(crane);
  plan.dimensions = {{0.5F, 5.0F, 0.5F, 5.0F},
                     {1.0F, 4.0F, 1.0F, 4.0F},
                     {0.2F, 1.5F, 0.8F, 1.5F},
                     {-0.4F, 0.4F, 0.0F, 0.4F}};
  plan.form = Form::instances;
  plan.count = 30 + rng.below(171);
  plan.goal = Goal::whole;
  plan.reports_success = false;
  plan.decoys = {0.3F, 80, -70.0F * crane.cost, -20.0F * crane.cost};
  plan.problem = robot_learner(4, 1024, rng);
  plan.problem.learner.discount = 0.95F;
  plan.problem.measure.solved_score = -30.0F * crane.cost;
  plan.problem.budget.steps = 200000;
  return plan;
}

// The benchmark's own physics, learner and measure, behind a disguise.
Blueprint draw_quadrotor(Rng& /*rng*/) {
  Blueprint plan = blueprint(Quadrotor());
  for (std::size_t dim = 0; dim < Quadrotor::kTarget.size(); ++dim) {
    plan.dimensions.push_back({Quadrotor::kBounds.low[dim], Quadrotor::kBounds.high[dim],
                               Quadrotor::kCalmTask[dim], Quadrotor::kTarget[dim]});
  }
  plan.decoys = {0.3F, 100, 0.0F, 30.0F};
  plan.problem = quadrotor_problem();
  plan.problem.target.reset();  // The disguise sets the aim.
  return plan;
}

}  // namespace

const std::vector<Family>& held_out_families() {
  static const std::vector<Family> families{
      {"parking", "a car turns into a bay", draw_parking},
      {"hopper", "a hopper crosses gaps", draw_hopper},
      {"key-door", "two keys and two doors in a grid", draw_key_door},
      {"swing-up", "a cart swings its pole up", draw_swing_up},
      {"crane", "a crane stills its load", draw_crane},
      {"quadrotor", "a quadrotor recovers from a throw", draw_quadrotor}};
  return families;
}

}  // namespace rung::suite
