#include "rung/rl/rollout.hpp"

#include <algorithm>
#include <cmath>

namespace rung {

void Rollout::clear() {
  size_ = sequence_count_ = ended_count_ = 0;
  state_count_ = 1;
  last_seen_.fill(kNoStep);
  for (Trajectory& trajectory : open_) trajectory.first = trajectory.last = kNoStep;
}

void Rollout::append(int environment, const Decisions& decisions, Span<const float> state,
                     float reward, std::uint64_t lesson) {
  const int step = size_++;
  decisions_.inputs.set(step, {decisions.inputs.at(environment), 1});
  decisions_.copy(step, decisions, environment);
  advantages_[step] = reward;
  successors_[step] = kNoStep;
  if (has_twins()) find_twin(step);

  Trajectory& trajectory = open_[environment];
  if (trajectory.last == kNoStep) {
    if (trajectory.lesson != lesson) trajectory = {lesson};
    trajectory.first = step;
    trajectory.sequence_steps = 0;
  } else {
    successors_[trajectory.last] = step;
  }
  trajectory.last = step;
  if (trajectory.sequence_steps == 0) start_sequence(step, state);
  if (++trajectory.sequence_steps == sequence_length_) trajectory.sequence_steps = 0;
}

void Rollout::close(int environment, float future, bool episode_ended) {
  Trajectory& trajectory = open_[environment];
  advantages_[trajectory.last] += future;
  trajectory.last = kNoStep;
  if (!episode_ended) return;
  ended_[ended_count_++] = trajectory;
  trajectory = {};
}

// Steps that are sure to fit, even if each ends an episode and starts a sequence.
int Rollout::room() const {
  const int steps = std::min(advantages_.size() - size_, ended_.size() - ended_count_);
  return state_size_ > 0 ? std::min(steps, states_.size() / state_size_ - state_count_) : steps;
}

void Rollout::finish(float discount, float lambda) {
  const Span<float> rewards = advantages_.first(size_);
  estimate_advantages(rewards, decisions_.values, successors_, discount, lambda, rewards);
  for (Trajectory& trajectory : open_) add_advantages(trajectory);
  for (score_count_ = 0; score_count_ < ended_count_; ++score_count_) {
    Trajectory& episode = ended_[score_count_];
    add_advantages(episode);
    scores_[score_count_] = {episode.lesson, episode.absolute_sum / episode.steps,
                             episode.positive_sum / episode.steps};
  }
}

void Rollout::start_sequence(int step, Span<const float> state) {
  sequence_starts_[sequence_count_++] = step;
  if (state.empty()) return;
  const bool fresh =
      std::all_of(state.begin(), state.end(), [](float value) { return value == 0.0F; });
  aliases_[step] = fresh ? 0 : state_count_;
  if (!fresh) states_.row(state_count_++, state_size_).copy_from(state);
}

// Two observations that share a place only lose the saving.
void Rollout::find_twin(int step) {
  const Observations& inputs = decisions_.inputs;
  int& seen = last_seen_[inputs.place_of(inputs.at(step), last_seen_.size())];
  if (seen == kNoStep || !inputs.holds(seen, inputs.at(step))) seen = step;
  aliases_[step] = seen;
}

void Rollout::add_advantages(Trajectory& trajectory) const {
  for (int step = trajectory.first; step != kNoStep; step = successors_[step]) {
    trajectory.steps += 1.0F;
    trajectory.absolute_sum += std::abs(advantages_[step]);
    trajectory.positive_sum += std::max(advantages_[step], 0.0F);
  }
}

void Rollout::Trajectory::fields(Archive& archive, int size) {
  archive.field(lesson);
  archive.field(first, kNoStep, size - 1);
  archive.field(last, kNoStep, size - 1);
  archive.field(sequence_steps, 0, 1 << 30);
  archive.field(steps);
  archive.field(absolute_sum);
  archive.field(positive_sum);
}

void Rollout::fields(Archive& archive, bool must_have_room) {
  const int capacity = advantages_.size();
  const int last = capacity - 1;
  const int spare = must_have_room ? 1 : 0;
  const int state_rows = state_size_ > 0 ? states_.size() / state_size_ : 2;
  const int size = archive.field(size_, 1 - spare, capacity - spare);
  const int sequences = archive.field(sequence_count_, 1 - spare, size);
  archive.field(state_count_, 1, state_rows - spare);
  const int ended = archive.field(ended_count_, 0, ended_.size() - spare);
  archive.field(score_count_, 0, scores_.size());
  decisions_.fields(archive, action_);
  archive.array(advantages_);
  for (int step = 0; step < capacity; ++step) {
    const int next = archive.field(successors_[step], kNoStep, last);
    archive.expect(step >= size || next == kNoStep || (next > step && next < size));
    archive.expect(archive.field(sequence_starts_[step], 0, last) < size || step >= sequences);
  }
  archive.array(aliases_, 0, has_twins() ? last : state_rows - 1);
  archive.array(last_seen_, kNoStep, last);
  archive.array(states_);
  for (Trajectory& trajectory : open_) trajectory.fields(archive, size);
  for (int i = 0; i < ended_.size(); ++i) ended_[i].fields(archive, i < ended ? size : capacity);
  for (LessonScore& score : scores_) {
    archive.field(score.serial);
    archive.field(score.mean_absolute_advantage);
    archive.field(score.mean_positive_advantage);
  }
}

}  // namespace rung
