// The steps of one update, from all environments, in the order that they arrived. Links from each
// step to the next of its trajectory keep the environments apart.
#pragma once

#include "rung/rl/actor.hpp"
#include "rung/rl/repeats.hpp"
#include "rung/rl/sequences.hpp"
#include "rung/rl/trajectories.hpp"

namespace rung {

class Rollout {
 public:
  constexpr Rollout() = default;
  constexpr Rollout(Arena& arena, const PpoSize& size)
      : action_(size.action),
        decisions_(arena, size.padded_policy(), size.step_capacity(), size.restricted),
        rewards_(arena.take<float>(size.step_capacity())),
        successors_(arena.take<int>(size.step_capacity())),
        sequences_(arena, size),
        repeats_(arena, size),
        trajectories_(arena, size) {}

  // Makes room for the next rollout. Episodes that are under way go on.
  void clear();
  // Also forgets those episodes, and the last scores.
  void reset();

  // `state` is the policy's memory before the step, and `lesson` names the episode.
  void append(int environment, const Decisions& decisions, Span<const float> state, float reward,
              std::uint64_t lesson);
  // Whether the environment's last step still waits for what follows it.
  bool is_open(int environment) const { return trajectories_.running[environment].last != kNoStep; }
  // Ends an open trajectory. `future` is the discounted value of what was cut off.
  void close(int environment, float future, bool episode_ended);
  // Enough for an update. There may still be room for the rest of a batch of environments.
  bool full() const { return room() < trajectories_.running.size(); }
  bool has_room() const { return room() > 0; }

  // Works out the advantages, and scores the episodes that ended. The values must be known.
  void finish(float discount, float lambda);

  int size() const { return size_; }
  const Decisions& decisions() const { return decisions_; }
  int successor(int step) const { return successors_[step]; }
  // After finish(). They take the rewards' place, which saves a board four bytes a step.
  Span<float> advantages() const { return rewards_.first(size_); }
  // The first step of each sequence. A learner shuffles them in place.
  Span<int> sequences() const { return sequences_.starts.first(sequences_.count); }
  Span<const float> state_before(int step) const { return sequences_.state_before(step); }
  const Repeats& repeats() const { return repeats_; }
  Span<const LessonScore> scores() const {
    return trajectories_.scores.first(trajectories_.score_count);
  }

  // A rollout that is being filled must have room; one that is being learned from, a step.
  void fields(Archive& archive, bool must_have_room);

 private:
  // Steps that are sure to fit, even if each ends an episode and starts a sequence.
  int room() const {
    const int steps = std::min(rewards_.size() - size_, trajectories_.room());
    return sequences_.state_size > 0 ? std::min(steps, sequences_.room_for_states()) : steps;
  }

  Signal action_;
  Decisions decisions_;
  Span<float> rewards_;
  Span<int> successors_;
  Sequences sequences_;
  Repeats repeats_;
  Trajectories trajectories_;
  int size_ = 0;
};

}  // namespace rung
