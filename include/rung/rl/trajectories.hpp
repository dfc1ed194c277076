// Follows each environment's episode through the rollouts, and scores it when it has ended.
#pragma once

#include "rung/core/signals.hpp"
#include "rung/rl/advantages.hpp"
#include "rung/rl/ppo_settings.hpp"

namespace rung {

// An episode's steps in this rollout, and the sums of its advantages in earlier ones.
struct Trajectory {
  std::uint64_t lesson = 0;
  int first = kNoStep;
  int last = kNoStep;      // While it still waits for the step that follows.
  int sequence_steps = 0;  // In its latest sequence.
  float steps = 0.0F;
  float absolute_sum = 0.0F;
  float positive_sum = 0.0F;

  void fields(Archive& archive, int rollout_size);
};

struct Trajectories {
  Span<Trajectory> running;  // One for each environment.
  Span<Trajectory> ended;
  Span<LessonScore> scores;  // Of those that ended in the last rollout that was scored.
  int ended_count = 0;
  int score_count = 0;

  constexpr Trajectories() = default;
  constexpr Trajectories(Arena& arena, const PpoSize& size)
      : running(arena.take<Trajectory>(size.environments)),
        ended(arena.take<Trajectory>(size.most_episodes() + size.overhang())),
        scores(arena.take<LessonScore>(size.most_episodes() + size.overhang())) {}

  int room() const { return ended.size() - ended_count; }
  // Running episodes keep their sums.
  void start_rollout();
  void end_episode(int environment);
  void score(Span<const float> advantages, Span<const int> successors);
};

}  // namespace rung
