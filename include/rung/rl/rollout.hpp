// The steps of one update, from all environments, in the order that they arrived. Links from each
// step to the next of its trajectory keep the environments apart.
#pragma once

#include "rung/core/signals.hpp"
#include "rung/rl/actor.hpp"
#include "rung/rl/advantages.hpp"
#include "rung/rl/ppo_settings.hpp"

namespace rung {

class Rollout {
 public:
  constexpr Rollout() = default;
  constexpr Rollout(Arena& arena, const PpoSize& size)
      : action_(size.action),
        sequence_length_(size.sequence_length()),
        state_size_(2 * size.lstm_units),
        decisions_(arena, size.policy(), size.step_capacity()),
        advantages_(arena.take<float>(size.step_capacity())),
        successors_(arena.take<int>(size.step_capacity())),
        sequence_starts_(arena.take<int>(size.step_capacity())),
        aliases_(arena.take<int>(alias_count(size))),
        last_seen_(arena.take<int>(size.recurrent() ? 0 : 2 * alias_count(size))),
        states_(arena.take<float>(state_size_ * (size.rollout_steps / sequence_length_ +
                                                 size.environments + 1 + size.overhang()))),
        open_(arena.take<Trajectory>(size.environments)),
        ended_(arena.take<Trajectory>(size.most_episodes() + size.overhang())),
        scores_(arena.take<LessonScore>(size.most_episodes() + size.overhang())) {}

  void clear();
  // `state` is the policy's memory before the step, and `lesson` names the episode.
  void append(int environment, const Decisions& decisions, Span<const float> state, float reward,
              std::uint64_t lesson);
  // Whether the environment's last step still waits for what follows it.
  bool is_open(int environment) const { return open_[environment].last != kNoStep; }
  // Ends an open trajectory. `future` is the discounted value of what was cut off.
  void close(int environment, float future, bool episode_ended);
  // Enough for an update. There may still be room for the rest of a batch of environments.
  bool full() const { return room() < open_.size(); }
  bool has_room() const { return room() > 0; }

  // Turns the rewards into advantages, and scores the episodes that ended. The values are known.
  void finish(float discount, float lambda);

  int size() const { return size_; }
  const Decisions& decisions() const { return decisions_; }
  float advantage(int step) const { return advantages_[step]; }
  Span<const float> advantages() const { return advantages_.first(size_); }
  int successor(int step) const { return successors_[step]; }
  // The first step of each sequence. A learner shuffles them in place.
  Span<int> sequences() const { return sequence_starts_.first(sequence_count_); }
  // With a recurrent policy, its memory at a sequence's first step.
  Span<const float> state_before(int step) const {
    return states_.row(aliases_[step], state_size_);
  }
  // Otherwise, whether repeated observations are noticed, and the first step that had this one's.
  bool has_twins() const { return !last_seen_.empty(); }
  int twin(int step) const { return aliases_[step]; }
  Span<const LessonScore> scores() const { return scores_.first(score_count_); }

  // A rollout that is being filled must have room; one that is being learned from, a step.
  void fields(Archive& archive, bool must_have_room);

 private:
  // An episode's steps in this rollout, and its advantages in earlier ones.
  struct Trajectory {
    std::uint64_t lesson = 0;
    int first = kNoStep;
    int last = kNoStep;
    int sequence_steps = 0;
    float steps = 0.0F;
    float absolute_sum = 0.0F;
    float positive_sum = 0.0F;

    void fields(Archive& archive, int size);
  };

  static constexpr int alias_count(const PpoSize& size) {
    return size.recurrent() || size.observation.kinds > 0 ? size.step_capacity() : 0;
  }

  int room() const;
  void start_sequence(int step, Span<const float> state);
  void find_twin(int step);
  void add_advantages(Trajectory& trajectory) const;

  Signal action_;
  int sequence_length_ = 1;
  int state_size_ = 0;
  Decisions decisions_;
  Span<float> advantages_;  // The rewards, until finish().
  Span<int> successors_;
  Span<int> sequence_starts_;
  Span<int> aliases_;    // Each step's twin, or its row of states_.
  Span<int> last_seen_;  // Steps, placed by their observations.
  Span<float> states_;   // Row 0 stays zero, for sequences that start an episode.
  Span<Trajectory> open_;
  Span<Trajectory> ended_;
  Span<LessonScore> scores_;
  int size_ = 0;
  int sequence_count_ = 0;
  int state_count_ = 0;
  int ended_count_ = 0;
  int score_count_ = 0;
};

}  // namespace rung
