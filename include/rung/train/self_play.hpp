// `self-play`: asymmetric self-play (Sukhbaatar et al., 2018). A second learner, Alice, sets the
// tasks of the learner that matters, Bob.
//
// Alice acts until she chooses to stop. Where she stands becomes Bob's task, so it is one that can
// be done. She is paid the time that Bob takes beyond her own, and a failure counts as the longest
// episode. So she looks for the simplest task that he cannot yet do. Some of Bob's episodes are on
// the aim instead. Both learners' steps count.
#pragma once

#include <utility>

#include "rung/rl/ppo_core.hpp"
#include "rung/teach/rule.hpp"
#include "rung/train/problem.hpp"
#include "rung/train/student.hpp"

namespace rung {

struct SelfPlayConfig : TeacherConfig {
  float aim_share = 0.1F;
  int alice_rollout_steps = 256;
  float alice_entropy = 0.05F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"aim_share", 0, 1, "of Bob's episodes that are on the aim"}, aim_share);
    visit(Setting{"alice_rollout_steps", 1, 1 << 20, "steps between two of Alice's updates"},
          alice_rollout_steps);
    visit(Setting{"alice_entropy", 0, 100, "weight of her entropy bonus, which varies her tasks"},
          alice_entropy);
    success.settings(visit);
  }
};

// A PPO like Bob's with one more option, or one more real action, that means "stop". She has a
// seat for each of Bob's environments, where her last decision waits for his result.
class Alice final : public PpoCore {
 public:
  static std::size_t memory_bytes(const SelfPlayConfig& config, const Problem& problem,
                                  const Playground& playground);
  Status init(const SelfPlayConfig& config, const Problem& problem, Playground& playground,
              Memory memory);

  // Plays a turn, and gives the seat that waits for its reward.
  Status propose(const Task& target, Rng& rng, Task& task, int& seat);
  // Does nothing unless that seat is waiting.
  Status reward(int seat, int bob_steps, bool bob_succeeded);
  std::uint64_t steps() const { return steps_; }

  void fields(Archive& archive);

 private:
  static constexpr int kFree = -1;

  struct Buffers {
    Memory learner;
    Span<int> turn_steps;  // For each seat, or kFree.
    Span<float> reals;     // Of her action.
    Span<float> blank;     // An observation, for the end of a turn.

    Buffers() = default;
    Buffers(Arena& arena, const PpoSize& size);
  };

  static PpoSize size_of(const SelfPlayConfig& config, const Problem& problem,
                         const Playground& playground);
  int free_seat();
  Status finish_step(int seat, const Outcome& outcome);

  Playground* playground_ = nullptr;
  Buffers memory_;
  int next_seat_ = 0;
  int longest_episode_ = 1;  // Of Bob's.
  std::uint64_t steps_ = 0;
};

// Bob's teacher, which asks Alice.
class SelfPlayCore : public Rule<SelfPlayConfig> {
 public:
  static constexpr TeacherTraits kTraits{"self-play", kAnySpace, {}, 0, Drawing::own};

  Alice alice;
  // The first failure of Alice's since the last call, which a teacher's hooks cannot return.
  Status take_failure() { return std::exchange(failure_, {}); }

 protected:
  ~SelfPlayCore() = default;
  void start(const Config& config, const Buffers& buffers) override;
  Lesson issue() override;
  void on_record(const Lesson& lesson, const Result& result) override;

 private:
  float aim_share_ = 0.0F;
  Status failure_;
};

// Bob and Alice as one student. It takes no lessons from the teacher that step() is given.
class SelfPlay final : public Student {
 public:
  // Refuses a student that has no playground.
  static Status measure(const SelfPlayConfig& config, const Problem& problem, Student& bob,
                        std::size_t& bytes);
  // The config has the seed and the aim. Bob must outlive it.
  Status init(const SelfPlayConfig& config, const Problem& problem, Student& bob, Memory memory);

  Status step(Teacher& teacher, Listener& listener) override;
  Status evaluate(const Task& task, const Trial& trial, Rng& rng, Evaluation& result) override {
    return bob_->evaluate(task, trial, rng, result);
  }
  Status check(const Needs& needs) const override { return bob_->check(needs); }
  void fields(Archive& archive) override;
  Policy policy() const override { return bob_->policy(); }
  WarmStart snapshot() const override { return bob_->snapshot(); }
  Status warm_start(const WarmStart& start) override { return bob_->warm_start(start); }
  Status play(const Policy& policy, const Task& task, bool sample_actions, Rng& rng,
              Spectator& spectator) override {
    return bob_->play(policy, task, sample_actions, rng, spectator);
  }
  UpdateStatistics statistics() const override { return bob_->statistics(); }

 private:
  Student* bob_ = nullptr;
  Borrowing<SelfPlayCore> teacher_;
};

}  // namespace rung
