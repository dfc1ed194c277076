// An environment for a second learner to act in, with its types hidden. Self-play needs one.
//
// A student has a playground if its environment can turn a state into a task:
//
//   // The task whose goal is where the robot now is, or whose start is.
//   rung::Task task_here() const;
//   // Optional: the task that the second learner's episodes are reset to. By default, the target.
//   rung::Task self_play_start() const;
//
// Its actions must be reals or one choice, without a mask.
#pragma once

#include "rung/rl/environment.hpp"

namespace rung {

class Playground {
 public:
  virtual Signal observation_signal() const = 0;
  virtual Signal action_signal() const = 0;
  virtual void reset(const Task& target, Rng& rng) = 0;
  // Takes `choice` or the first of `reals`, whichever the action is. False if the episode ends.
  virtual bool step(int choice, Span<const float> reals, Rng& rng) = 0;
  virtual const void* observation() const = 0;
  virtual Task task_here() const = 0;

 protected:
  ~Playground() = default;
};

namespace detail {

template <class Env>
using TaskHereCall = decltype(Task(std::declval<const Env&>().task_here()));
template <class Env>
using SelfPlayStartCall = decltype(Task(std::declval<const Env&>().self_play_start()));

template <class Env>
inline constexpr bool kHasPlayground =
    kHas<TaskHereCall, Env> && !kHasActionMask<Env> && !kIsChoices<typename Env::Action>;

template <class Env, bool = kHasPlayground<Env>>
struct PlaygroundOf {
  Playground* in(Env* /*environment*/) { return nullptr; }
};

template <class Env>
class PlaygroundOf<Env, true> final : public Playground {
  using Action = typename Env::Action;

 public:
  Playground* in(Env* environment) {
    environment_ = environment;
    return environment != nullptr ? this : nullptr;
  }

  Signal observation_signal() const override { return kSignalOf<typename Env::Observation>; }
  Signal action_signal() const override { return kSignalOf<Action>; }
  void reset([[maybe_unused]] const Task& target, Rng& rng) override {
    if constexpr (kHas<SelfPlayStartCall, Env>) {
      observation_ = environment_->reset(environment_->self_play_start(), rng);
    } else {
      observation_ = environment_->reset(target, rng);
    }
  }
  bool step([[maybe_unused]] int choice, [[maybe_unused]] Span<const float> reals,
            Rng& rng) override {
    Action action{};
    if constexpr (kSignalOf<Action>.kinds > 0) {
      action.index = choice;
    } else {
      std::copy_n(reals.begin(), action.size(), action.begin());
      clip_action<Env>(action);
    }
    const auto outcome = environment_->step(action, rng);
    observation_ = outcome.observation;
    return !outcome.terminated && !outcome.truncated;
  }
  const void* observation() const override { return &observation_; }
  Task task_here() const override { return environment_->task_here(); }

 private:
  Env* environment_ = nullptr;
  typename Env::Observation observation_{};
};

}  // namespace detail
}  // namespace rung
