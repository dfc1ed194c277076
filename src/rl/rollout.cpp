#include "rung/rl/rollout.hpp"

namespace rung {

void Rollout::clear() {
  size_ = 0;
  sequences_.clear();
  repeats_.clear();
  trajectories_.start_rollout();
}

void Rollout::reset() {
  clear();
  trajectories_.running.fill({});
  trajectories_.score_count = 0;
}

void Rollout::append(int environment, const Decisions& decisions, Span<const float> state,
                     float reward, std::uint64_t lesson) {
  const int step = size_++;
  decisions_.inputs.set(step, {decisions.inputs.at(environment), 1});
  decisions_.copy(step, decisions, environment);
  rewards_[step] = reward;
  successors_[step] = kNoStep;
  if (repeats_.noticed()) repeats_.add(decisions_.inputs, step);

  Trajectory& trajectory = trajectories_.running[environment];
  if (trajectory.last == kNoStep) {
    if (trajectory.lesson != lesson) trajectory = {lesson};
    trajectory.first = step;
    trajectory.sequence_steps = 0;
  } else {
    successors_[trajectory.last] = step;
  }
  trajectory.last = step;
  if (trajectory.sequence_steps == 0) sequences_.start(step, state);
  if (++trajectory.sequence_steps == sequences_.length) trajectory.sequence_steps = 0;
}

void Rollout::close(int environment, float future, bool episode_ended) {
  Trajectory& trajectory = trajectories_.running[environment];
  rewards_[trajectory.last] += future;
  trajectory.last = kNoStep;
  if (episode_ended) trajectories_.end_episode(environment);
}

void Rollout::finish(float discount, float lambda) {
  estimate_advantages(rewards_.first(size_), decisions_.values, successors_, discount, lambda,
                      advantages());
  trajectories_.score(advantages(), successors_);
}

}  // namespace rung
