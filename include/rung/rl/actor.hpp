// Runs a policy, without a tape: in a learner, in evaluation, or alone on a robot.
//
//   static rung::Actor<Robot, kPolicyShape> actor;
//   status = actor.init(kPolicy);
//   status = actor.act(observation, action);        // The most likely action.
//   status = actor.act(observation, action, &rng);  // Or a sampled one.
#pragma once

#include "rung/rl/choices.hpp"
#include "rung/rl/policy.hpp"

namespace rung {

struct ActorSize {
  PolicyShape policy;
  int environments = 1;
  // Symbolic observations whose outputs are remembered, so that a repeat costs no arithmetic.
  int cached_observations = 0;
  bool restricted = false;  // See choices.hpp.
};

// The likeliest option if `rng` is null.
int pick_option(Span<const float> probabilities, Rng* rng);

// The latest decision for each environment.
struct Decisions {
  int action_size = 0;  // Of a real action.
  int choice_count = 0;
  int option_count = 0;  // Of all the choices together, if they are restricted.
  Observations inputs;   // As the network saw them.
  Span<int> choices;
  Span<std::uint8_t> allowed;
  Span<float> actions;
  Span<float> log_probabilities;
  Span<float> values;  // If the policy has a value.

  constexpr Decisions() = default;
  constexpr Decisions(Arena& arena, const PolicyShape& shape, int count, bool restricted = false)
      : action_size(shape.discrete() ? 0 : shape.action.size),
        choice_count(shape.discrete() ? shape.action.size : 0),
        option_count(restricted ? shape.action_outputs() : 0),
        inputs(arena, shape.observation, count),
        choices(arena.take<int>(choice_count * count)),
        allowed(arena.take<std::uint8_t>(option_count * count)),
        actions(arena.take<float>(action_size * count)),
        log_probabilities(arena.take<float>(count)),
        values(arena.take<float>(count)) {}

  Span<int> choices_at(int row) const { return choices.row(row, choice_count); }
  Span<std::uint8_t> allowed_at(int row) const { return allowed.row(row, option_count); }

  // All but the input.
  void copy(int to, const Decisions& other, int from) const {
    if (action_size > 0) {
      for (int i = 0; i < action_size; ++i)
        actions[to * action_size + i] = other.actions[from * action_size + i];
    } else if (option_count == 0) {
      choices[to] = other.choices[from];
    } else {
      choices_at(to).copy_from(other.choices_at(from));
      allowed_at(to).copy_from(other.allowed_at(from));
    }
    log_probabilities[to] = other.log_probabilities[from];
    values[to] = other.values[from];
  }
  void fields(Archive& archive, Signal action, int rows);
};

class ActorCore {
 public:
  constexpr ActorCore() = default;
  constexpr ActorCore(Arena& arena, const ActorSize& size)
      : network_(size.policy.network()),
        action_(size.policy.action),
        has_value_(size.policy.has_value),
        decisions_(arena, size.policy, size.environments, size.restricted),
        states_(arena.take<float>(network_.memory.state_size() * size.environments)),
        scratch_(arena.take<float>(network_.scratch_floats(size.environments))),
        probabilities_(arena.take<float>(action_.kinds)),
        cached_inputs_(arena, size.policy.observation, cache_places(size)),
        cached_outputs_(arena.take<float>(cache_places(size) * cached_floats())),
        cache_filled_(arena.take<std::uint8_t>(cache_places(size))) {}

  // Decides for environments `first` on. `actions` receives an int for each choice, or floats.
  // The observations have been checked. Without `rng`, it takes the most likely action.
  void decide(Span<const float> weights, const Normaliser& normaliser, int first,
              ObservationBatch observations, Rng* rng, void* actions,
              const Restriction* restriction);
  // Call when the weights have changed.
  void forget() { cache_filled_.fill(0); }

  const Network& network() const { return network_; }
  const Decisions& decisions() const { return decisions_; }
  int environments() const { return decisions_.values.size(); }
  // A recurrent policy's memory, to be zeroed between episodes.
  Span<float> state(int environment) const {
    return states_.row(environment, network_.memory.state_size());
  }

  void fields(Archive& archive);

 private:
  static constexpr int cache_places(const ActorSize& size) {
    const PolicyShape& policy = size.policy;
    const bool repeats =
        policy.observation.kinds > 0 && policy.discrete() && policy.layers.lstm_units == 0;
    return repeats && !size.restricted ? size.cached_observations : 0;
  }
  // The outputs, and each choice's probability.
  constexpr int cached_floats() const { return network_.head.outputs() + action_.kinds; }

  Matrix run(Span<const float> weights, int first, int count);
  void choose_cached(Span<const float> weights, int environment, Rng* rng);
  void choose(int environment, Span<const float> outputs, Span<const float> probabilities,
              Rng* rng);

  Network network_;
  Signal action_;
  bool has_value_ = false;
  Decisions decisions_;
  Span<float> states_;
  Span<float> scratch_;
  Span<float> probabilities_;
  Observations cached_inputs_;
  Span<float> cached_outputs_;
  Span<std::uint8_t> cache_filled_;
};

// An actor over memory that the caller owns.
template <class Env>
class BorrowingActor {
 public:
  using Observation = typename EnvironmentTypes<Env>::Observation;
  using Action = typename EnvironmentTypes<Env>::Action;

  static constexpr std::size_t memory_bytes(const PolicyShape& shape, int cached_observations = 0) {
    return bytes_for<ActorCore>(ActorSize{shape, 1, cached_observations, kIsRestricted<Env>});
  }

  // The policy's weights are not copied. If they change, call init() again.
  Status init(const Policy& policy, Memory memory, int cached_observations = 0) {
    RUNG_TRY(policy.check());
    RUNG_TRY(require(policy.shape.observation == kSeen && policy.shape.action == kSignalOf<Action>,
                     Code::wrong_shape, "the policy"));
    RUNG_TRY(require(memory.bytes >= memory_bytes(policy.shape, cached_observations),
                     Code::too_small, "the actor's memory"));
    Arena arena(memory);
    core_ = ActorCore(arena, {policy.shape, 1, cached_observations, kIsRestricted<Env>});
    weights_ = policy.weights;
    normaliser_ = policy.normaliser;
    action_low_ = policy.action_low;
    action_high_ = policy.action_high;
    return {};
  }

  Status act(const Observation& observation, Action& action, Rng* rng = nullptr) {
    static_assert(!kHasActionMask<Env>, "this environment has an action_mask(): pass it to act()");
    return decide(observation, nullptr, action, rng);
  }
  Status act(const Observation& observation, const Mask<Action>& mask, Action& action,
             Rng* rng = nullptr) {
    static_assert(kHasActionMask<Env>, "to pass a mask, the environment needs an action_mask()");
    return decide(observation, &mask, action, rng);
  }
  // Takes the mask from the environment, if it has one.
  Status act_in([[maybe_unused]] Env& environment, const Observation& observation, Action& action,
                Rng* rng) {
    if constexpr (kHasActionMask<Env>) {
      return act(observation, environment.action_mask(), action, rng);
    } else {
      return act(observation, action, rng);
    }
  }

  // Clears a recurrent policy's memory.
  void start_episode() { core_.state(0).fill(0.0F); }

 private:
  static constexpr int kUnseen = critic_only_inputs<Env>();
  static constexpr Signal kSeen{kSignalOf<Observation>.size - kUnseen,
                                kSignalOf<Observation>.kinds};

  Status decide(const Observation& observation, const void* mask, Action& action, Rng* rng) {
    RUNG_TRY(require(!weights_.empty(), Code::not_initialised, "the actor"));
    const ObservationBatch seen{observation.data() + kUnseen, 1};
    RUNG_TRY(check_observations(kSeen, seen));
    return with_restriction<Env>(mask, 1, [&](const Restriction* restriction) {
      core_.decide(weights_, normaliser_, 0, seen, rng, &action, restriction);
      if constexpr (kSignalOf<Action>.kinds == 0) clip_action(action, action_low_, action_high_);
      clip_action<Env>(action);
      return Status();
    });
  }

  ActorCore core_;
  Span<const float> weights_;
  Normaliser normaliser_;
  Span<const float> action_low_;
  Span<const float> action_high_;
};

// An actor that holds its memory.
template <class Env, const PolicyShape& Shape>
class Actor : public BorrowingActor<Env> {
 public:
  Actor() = default;
  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;

  Status init(const Policy& policy) {
    return BorrowingActor<Env>::init(policy, {memory_, sizeof memory_});
  }

 private:
  std::byte memory_[BorrowingActor<Env>::memory_bytes(Shape)];
};

}  // namespace rung
