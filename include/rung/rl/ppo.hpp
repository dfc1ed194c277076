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
    if constexpr (kIsRestricted<Env>) {
      size.restricted = true;
      size.restricted_terms = restricted_choice_terms;
    }
    size.critic_only_inputs = critic_only_inputs<Env>();
    return size;
  }

  Status init(const PpoConfig& config, const PpoShape& shape, Memory memory) {
    return PpoCore::init(config, size_of(shape), memory);
  }

  // Samples an action. If the last one's outcome never came, that step is dropped.
  Status act(const Observation& observation, Action& action, int environment = 0) {
    return act_from<false>(environment, {&observation, 1}, {}, {&action, 1});
  }
  // For environments 0 on, as one batch.
  Status act_all(Span<const Observation> observations, Span<Action> actions) {
    return act_from<false>(0, observations, {}, actions);
  }
  // The same two, for an environment that has an action_mask().
  Status act(const Observation& observation, const Mask<Action>& mask, Action& action,
             int environment = 0) {
    return act_from<true>(environment, {&observation, 1}, {&mask, 1}, {&action, 1});
  }
  Status act_all(Span<const Observation> observations, Span<const Mask<Action>> masks,
                 Span<Action> actions) {
    return act_from<true>(0, observations, masks, actions);
  }

  // Between act() and observe(): says that a safety layer or a person applied this action instead.
  // The learner then learns from it. That costs one more run of the policy.
  Status applied(const Action& action, int environment = 0) {
    return PpoCore::applied(environment, &action);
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
  template <bool Masked>
  Status act_from(int first, Span<const Observation> observations, Span<const Mask<Action>> masks,
                  Span<Action> actions) {
    static_assert(Masked == kHasActionMask<Env>,
                  "act() takes a mask exactly if the environment has an action_mask()");
    const int count = observations.size();
    RUNG_TRY(require(actions.size() == count, Code::wrong_size, "the list of actions"));
    RUNG_TRY(require(!Masked || masks.size() == count, Code::wrong_size, "the list of masks"));
    RUNG_TRY(with_restriction<Env>(masks.data(), count, [&](const Restriction* restriction) {
      return PpoCore::act(first, {observations.data(), count}, actions.data(), restriction);
    }));
    // The rollout keeps each sample as it was drawn, since that is what its probability belongs to.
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
