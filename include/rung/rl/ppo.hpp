// Proximal Policy Optimisation, inside out: the caller owns the loop.
//
//   constexpr rung::PpoShape kShape = [] {
//     rung::PpoShape shape;
//     shape.hidden = {32, 32};
//     return shape;
//   }();
//   static rung::Ppo<Robot, kShape> learner;
//
//   status = learner.init(config);
//   status = learner.act(observation, action);
//   status = learner.observe(step);   // What that action led to.
//   status = learner.learn(slices);   // Does nothing until a rollout is full.
//
// With `interruptible` in the shape, act() and observe() may run in an interrupt, or a task of
// higher priority on the same core, while learn() runs below. They then use the weights from
// before the update until it is complete.
#pragma once

#include "rung/rl/ppo_core.hpp"

namespace rung {

// A learner over memory that the caller owns. Code that works with any shape takes this type.
template <class Env>
class Learner : public PpoCore {
 public:
  using Observation = typename EnvironmentTypes<Env>::Observation;
  using Action = typename EnvironmentTypes<Env>::Action;

  static constexpr PpoSize size_of(const PpoShape& shape) {
    PpoSize size{shape, kSignalOf<Observation>, kSignalOf<Action>};
    if constexpr (kHasActionBounds<Env>) {
      size.action_low = Env::kActionLow.data();
      size.action_high = Env::kActionHigh.data();
    }
    return size;
  }

  Status init(const PpoConfig& config, const PpoShape& shape, Memory memory) {
    return PpoCore::init(config, size_of(shape), memory);
  }

  // Samples an action. If the last one's outcome never came, that step is dropped.
  Status act(const Observation& observation, Action& action, int environment = 0) {
    return act_from(environment, {&observation, 1}, {&action, 1});
  }
  // For environments 0 on, as one batch.
  Status act_all(Span<const Observation> observations, Span<Action> actions) {
    RUNG_TRY(
        require(actions.size() == observations.size(), Code::wrong_size, "the list of actions"));
    return act_from(0, observations, actions);
  }

  // `lesson` is the serial that the episode's score is reported under.
  Status observe(const Step<Observation>& step, std::uint64_t lesson = 0, int environment = 0) {
    return PpoCore::observe(
        environment, {&step.observation, step.reward, step.terminated, step.truncated}, lesson);
  }

  // The critic's value of an episode that starts with `observation`.
  Status value(const Observation& observation, float& result) {
    return PpoCore::value(&observation, result);
  }

 private:
  // The rollout keeps each sample as it was drawn, since that is what its probability belongs to.
  Status act_from(int first, Span<const Observation> observations, Span<Action> actions) {
    RUNG_TRY(PpoCore::act(first, {observations.data(), observations.size()}, actions.data()));
    for (Action& action : actions) clip_action<Env>(action);
    return {};
  }
};

inline constexpr PpoShape kDefaultPpoShape{};

// A learner that holds its memory, so that sizeof tells its RAM.
template <class Env, const PpoShape& Shape = kDefaultPpoShape>
class Ppo final : public Learner<Env> {
 public:
  Status init(const PpoConfig& config = {}) {
    return Learner<Env>::init(config, Shape, {memory_, sizeof memory_});
  }

 private:
  std::byte memory_[PpoCore::memory_bytes(Learner<Env>::size_of(Shape))];
};

}  // namespace rung
