// Keeps a copy of the best policy so far, with its critic, since training can make a policy worse.
//
//   static rung::FixedBestPolicy<Robot, kShape> best;
//   status = best.init(learner.snapshot());
//   status = best.offer(score, learner.snapshot());  // After each measure.
//   if (score < best.score() - margin) status = learner.warm_start(best.get());
#pragma once

#include "rung/rl/ppo.hpp"

namespace rung {

class BestPolicy {
 public:
  // For a learner of this size, or for snapshots like this one.
  static constexpr std::size_t memory_bytes(const PpoSize& size) {
    return bytes_for<Copy>(size.weight_count(),
                           size.observation.kinds == 0 ? size.observation.size : 0);
  }
  static std::size_t memory_bytes(const WarmStart& like);

  // Starts empty. `like` gives the shapes, and the action bounds, which must outlive this object.
  Status init(const WarmStart& like, Memory memory);

  // Copies the snapshot if its score is at least the best so far.
  Status offer(float score, const WarmStart& snapshot);
  // Forgets the best, for when scores have changed their meaning: a new target, or a damaged robot.
  void clear() { empty_ = true; }

  bool empty() const { return empty_; }
  // The lowest score there is, while it is empty.
  float score() const { return empty_ ? -kMaxMagnitude : score_; }
  // A view of the copy. While there is none, it has no weights and is refused wherever it is used.
  WarmStart get() const;

  void fields(Archive& archive);

 private:
  struct Copy {
    Span<float> weights;  // The policy's, then the critic's.
    Span<float> mean;     // Of the policy's inputs, then of those that only the critic sees.
    Span<float> variance;

    constexpr Copy() = default;
    constexpr Copy(Arena& arena, int weight_count, int inputs)
        : weights(arena.take<float>(weight_count)),
          mean(arena.take<float>(inputs)),
          variance(arena.take<float>(inputs)) {}
  };

  Copy copy_;
  WarmStart view_;  // Of copy_.
  float score_ = 0.0F;
  std::uint32_t revision_ = 0;  // Counts changes, for a save in slices.
  bool normalised_ = false;
  bool empty_ = true;
  bool initialised_ = false;
};

// One that holds its memory.
template <class Env, const PpoShape& Shape = kDefaultPpoShape>
class FixedBestPolicy : public BestPolicy {
 public:
  FixedBestPolicy() = default;
  FixedBestPolicy(const FixedBestPolicy&) = delete;
  FixedBestPolicy& operator=(const FixedBestPolicy&) = delete;

  Status init(const WarmStart& like) { return BestPolicy::init(like, {memory_, sizeof memory_}); }

 private:
  std::byte memory_[memory_bytes(Learner<Env>::size_of(Shape))];
};

}  // namespace rung
