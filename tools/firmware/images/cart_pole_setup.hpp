// The learner that the images train: PPO with 32-32 networks, on CartPole with five pole lengths.
#pragma once

#include "rung/envs/benchmarks.hpp"
#include "rung/envs/cart_pole.hpp"
#include "rung/train/evaluation.hpp"
#include "rung/train/trainer.hpp"

inline constexpr float kHalfLengths[] = {0.2F, 0.4F, 0.6F, 0.8F, 1.0F};
using Poles = rung::Instances<5, 1>;
inline constexpr Poles kPoles{kHalfLengths};

inline constexpr rung::PpoShape kShape = [] {
  rung::PpoShape shape;
  shape.hidden = {32, 32};
  shape.rollout_steps = 512;
  shape.rollout_episodes = 64;
  shape.micro_batch = 8;
  shape.interruptible = true;
  return shape;
}();
inline constexpr rung::PolicyShape kPolicyShape =
    rung::Learner<rung::CartPole>::size_of(kShape).policy();

[[gnu::noinline]] inline rung::PpoConfig learner_config() {
  return rung::cart_pole_problem().learner;
}

// The mean return over the lengths, with the most likely actions.
[[gnu::noinline]] inline rung::Status examine(const rung::Policy& policy, float& mean_return) {
  static rung::Actor<rung::CartPole, kPolicyShape> actor;
  RUNG_TRY(actor.init(policy));
  rung::CartPole environment;
  rung::Rng rng(0, rung::Stream::evaluation);
  mean_return = 0.0F;
  for (int task = 0; task < Poles::kShape.tasks; ++task) {
    rung::Evaluation result;
    RUNG_TRY(
        rung::evaluate(environment, actor, kPoles.space().task(task), {4, false}, rng, result));
    mean_return += result.mean_return / Poles::kShape.tasks;
  }
  return {};
}

inline constexpr float kSolvedReturn = 195.0F;
