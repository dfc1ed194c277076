// What an environment is: one struct with two types and two functions.
//
//   struct Robot {
//     using Observation = rung::Reals<3>;  // Or Symbols<cells, kinds>.
//     using Action = rung::Choice<2>;      // Or Reals<n>, or Choices<counts...>.
//     Observation reset(const rung::Task& task, rung::Rng& rng);
//     rung::Step<Observation> step(const Action& action, rung::Rng& rng);
//   };
//
// It may add any of these:
//
//   static constexpr Action kActionLow{-2}, kActionHigh{2};  // Real actions are clipped to them.
//   Observation start_observation(const Task&) const;  // For teachers that read the critic.
//   rung::Mask<Action> action_mask() const;            // The options that may be taken now.
//   Action applied_action() const;                     // What a safety layer made of the last one.
//   static constexpr int kCriticOnlyInputs = 2;        // The policy does not see the first two.
//   void fields(Archive&);                             // So that an episode outlasts a checkpoint.
//   void draw(Canvas&) const;                          // For `rung play`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "rung/core/random.hpp"
#include "rung/core/task.hpp"

namespace rung {

template <std::size_t Size>
using Reals = std::array<float, Size>;

// Cells that each hold one of `Kinds` symbols. The learner sees them one-hot.
template <std::size_t Cells, int Kinds>
struct Symbols : std::array<std::uint8_t, Cells> {
  static_assert(Kinds >= 1 && Kinds <= 256, "a cell holds 1 to 256 kinds of symbol");
};

// One of `Count` actions.
template <int Count>
struct Choice {
  int index = 0;
};

// Several choices at once: index[i] is one of the i-th count of options.
template <int... Counts>
struct Choices {
  static_assert(sizeof...(Counts) >= 1 && ((Counts >= 1) && ...), "each choice needs an option");
  std::array<int, sizeof...(Counts)> index{};
};

template <class Observation>
struct Step {
  Observation observation;  // After the step; at the end of an episode, its final one.
  float reward = 0.0F;
  bool terminated = false;  // The task itself ended: nothing more could be earned.
  bool truncated = false;   // A time limit ended the episode.
  bool success = false;     // An episode succeeds if any of its steps does.
  // A partial success from 0 to 1, which teachers read in place of `success`. The last one counts.
  std::optional<float> grade{};
};

// The size of an observation or action type. `kinds` is 0 for real values.
struct Signal {
  int size = 0;
  int kinds = 0;

  constexpr bool operator==(const Signal& other) const {
    return size == other.size && kinds == other.kinds;
  }
};

template <class T>
inline constexpr Signal kSignalOf{};
template <std::size_t Size>
inline constexpr Signal kSignalOf<Reals<Size>>{Size, 0};
template <std::size_t Cells, int Kinds>
inline constexpr Signal kSignalOf<Symbols<Cells, Kinds>>{Cells, Kinds};
template <int Count>
inline constexpr Signal kSignalOf<Choice<Count>>{1, Count};
template <int... Counts>
inline constexpr Signal kSignalOf<Choices<Counts...>>{sizeof...(Counts), std::max({Counts...})};

namespace detail {

template <class Action>
inline constexpr bool kIsChoices = false;
template <int... Counts>
inline constexpr bool kIsChoices<Choices<Counts...>> = true;

template <class Action>
inline constexpr std::array<int, 1> kOptionsOf{kSignalOf<Action>.kinds};
template <int... Counts>
inline constexpr std::array<int, sizeof...(Counts)> kOptionsOf<Choices<Counts...>>{Counts...};

template <class Action>
inline constexpr int kOptionCount = kSignalOf<Action>.kinds;
template <int... Counts>
inline constexpr int kOptionCount<Choices<Counts...>> = (Counts + ...);

}  // namespace detail

// True for each option that may be taken: those of the first choice, then those of the next.
template <class Action>
using Mask = std::array<bool, detail::kOptionCount<Action>>;

namespace detail {

template <template <class> class Member, class Env, class = void>
inline constexpr bool kHas = false;
template <template <class> class Member, class Env>
inline constexpr bool kHas<Member, Env, std::void_t<Member<Env>>> = true;

template <class Env>
using ObservationType = std::enable_if_t<(kSignalOf<typename Env::Observation>.size > 0),
                                         decltype(typename Env::Observation().data())>;
template <class T>
inline constexpr bool kIsAction = kSignalOf<T>.size > 0;
template <std::size_t Cells, int Kinds>
inline constexpr bool kIsAction<Symbols<Cells, Kinds>> = false;
template <class Env>
using ActionType = std::enable_if_t<kIsAction<typename Env::Action>>;
template <class Env>
using ResetCall = std::enable_if_t<
    std::is_same_v<std::decay_t<decltype(std::declval<Env&>().reset(Task(), std::declval<Rng&>()))>,
                   typename Env::Observation>>;
template <class Env>
using StepCall = std::enable_if_t<std::is_same_v<
    std::decay_t<decltype(std::declval<Env&>().step(typename Env::Action(), std::declval<Rng&>()))>,
    Step<typename Env::Observation>>>;
template <class Env>
using ActionLow = decltype(Env::kActionLow);
template <class Env>
using ActionHigh = decltype(Env::kActionHigh);
template <class Env>
using MaskCall = decltype(std::declval<Env&>().action_mask());
template <class Env>
using AppliedCall = decltype(std::declval<Env&>().applied_action());
template <class Env>
using CriticOnlyInputs = decltype(Env::kCriticOnlyInputs);
template <class Env>
using StartCall = decltype(std::declval<const Env&>().start_observation(Task()));

template <class Env>
inline constexpr bool kHasTypes = kHas<ObservationType, Env>&& kHas<ActionType, Env>;

template <class Env, class = void>
inline constexpr bool kIsDiscrete = false;
template <class Env>
inline constexpr bool kIsDiscrete<Env, ActionType<Env>> = kSignalOf<typename Env::Action>.kinds > 0;

// Stands in for a faulty environment, so that its one message is not followed by others.
struct Placeholder {
  using Observation = Reals<1>;
  using Action = Choice<2>;
  Observation reset(const Task& task, Rng& rng);
  Step<Observation> step(const Action& action, Rng& rng);
};

}  // namespace detail

template <class Env>
inline constexpr bool kHasStartObservation = detail::kHas<detail::StartCall, Env>;

template <class Env>
inline constexpr bool kHasActionBounds = detail::kHas<detail::ActionLow, Env>;
template <class Env>
inline constexpr bool kHasActionMask = detail::kHas<detail::MaskCall, Env>;

// How many of the observation's first values only the critic sees.
template <class Env>
constexpr int critic_only_inputs() {
  if constexpr (detail::kHas<detail::CriticOnlyInputs, Env>) {
    constexpr Signal kObservation = kSignalOf<typename Env::Observation>;
    static_assert(
        kObservation.kinds == 0 && Env::kCriticOnlyInputs >= 0 &&
            Env::kCriticOnlyInputs < kObservation.size,
        "kCriticOnlyInputs must leave the policy some of an Observation that is rung::Reals<n>");
    return Env::kCriticOnlyInputs;
  } else {
    return 0;
  }
}

namespace detail {

template <class Env>
constexpr bool has_sound_bounds() {
  if constexpr (kHas<ActionLow, Env> && kHas<ActionHigh, Env>) {
    using Action = const typename Env::Action;
    static_assert(
        kSignalOf<typename Env::Action>.kinds == 0 && std::is_same_v<ActionLow<Env>, Action> &&
            std::is_same_v<ActionHigh<Env>, Action>,
        "kActionLow and kActionHigh must be constants of an Action that is rung::Reals<n>");
    for (std::size_t i = 0; i < Env::kActionLow.size(); ++i) {
      const float low = Env::kActionLow[i];
      const float high = Env::kActionHigh[i];
      if (!(low >= -3e38F && low <= high && high <= 3e38F)) return false;
    }
    return true;
  } else {
    return !kHas<ActionLow, Env> && !kHas<ActionHigh, Env>;
  }
}

}  // namespace detail

// The types of an environment that only a learner sees: a robot has no reset() or step().
template <class Env>
struct EnvironmentTypes {
  static_assert(
      detail::kHas<detail::ObservationType, Env>,
      "the environment needs `using Observation =` rung::Reals<n> or rung::Symbols<cells, kinds>");
  static_assert(detail::kHas<detail::ActionType, Env>,
                "the environment needs `using Action =` rung::Choice<count>, "
                "rung::Choices<counts...> or rung::Reals<n>");
  static_assert(!kHasActionMask<Env> || detail::kIsDiscrete<Env>,
                "only choices can have an action_mask()");
  static_assert(detail::has_sound_bounds<Env>(),
                "the environment needs both kActionLow and kActionHigh, finite and in that order");
  using Checked = std::conditional_t<detail::kHasTypes<Env>, Env, detail::Placeholder>;
  using Observation = typename Checked::Observation;
  using Action = typename Checked::Action;
};

// The same for an environment that rung runs.
template <class Env>
struct RunnableEnvironment : EnvironmentTypes<Env> {
  static_assert(!detail::kHasTypes<Env> || detail::kHas<detail::ResetCall, Env>,
                "the environment needs `Observation reset(const rung::Task&, rung::Rng&)`");
  static_assert(!detail::kHasTypes<Env> || detail::kHas<detail::StepCall, Env>,
                "the environment needs `rung::Step<Observation> step(const Action&, rung::Rng&)`");
};

}  // namespace rung
