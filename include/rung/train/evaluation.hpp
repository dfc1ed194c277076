// Runs a frozen policy, to see how good it is.
#pragma once

#include "rung/core/finite.hpp"
#include "rung/rl/actor.hpp"
#include "rung/teach/lesson.hpp"

namespace rung {

struct Trial {
  int episodes = 16;
  bool sample_actions = true;  // Otherwise the most likely ones are taken.
  float discount = 1.0F;
  bool encode = false;  // Fill in Evaluation::encoding.
};

struct Evaluation {
  float mean_return = 0.0F;
  float success_rate = 0.0F;  // An episode that has a grade counts by that.
  int steps = 0;
  // The mean, over the steps, of fixed random features of each state and action.
  TrajectoryEncoding encoding{};
};

// Adds the features of one step to `sum`.
void encode_step(Signal observation, const void* observed, Signal action, const void* taken,
                 TrajectoryEncoding& sum);

// Every episode of the environment must end.
template <class Env>
Status evaluate(Env& environment, BorrowingActor<Env>& actor, const Task& task, const Trial& trial,
                Rng& rng, Evaluation& result) {
  using Observation = typename RunnableEnvironment<Env>::Observation;
  using Action = typename RunnableEnvironment<Env>::Action;
  RUNG_TRY(require(trial.episodes >= 1, Code::out_of_range, "the trial's number of episodes"));
  Evaluation sums;
  for (int episode = 0; episode < trial.episodes; ++episode) {
    actor.start_episode();
    Step<Observation> step{environment.reset(task, rng)};
    bool success = false;
    std::optional<float> grade;
    for (float weight = 1.0F; !step.terminated && !step.truncated; weight *= trial.discount) {
      Action action{};
      RUNG_TRY(actor.act_in(environment, step.observation, action,
                            trial.sample_actions ? &rng : nullptr));
      if (trial.encode) {
        encode_step(kSignalOf<Observation>, &step.observation, kSignalOf<Action>, &action,
                    sums.encoding);
      }
      step = environment.step(action, rng);
      sums.mean_return += weight * step.reward;
      success = success || step.success;
      if (step.grade) grade = step.grade;
      ++sums.steps;
    }
    RUNG_TRY(require(is_within(grade.value_or(0.0F), 0.0F, 1.0F), Code::out_of_range,
                     "the episode's grade"));
    sums.success_rate += grade.value_or(success ? 1.0F : 0.0F);
  }
  sums.mean_return /= static_cast<float>(trial.episodes);
  RUNG_TRY(require(is_usable(sums.mean_return), Code::not_finite, "the evaluation's return"));
  sums.success_rate /= static_cast<float>(trial.episodes);
  for (float& feature : sums.encoding) feature /= static_cast<float>(sums.steps);
  result = sums;
  return {};
}

}  // namespace rung
