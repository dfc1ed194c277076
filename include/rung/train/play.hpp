// Runs one episode of a frozen policy, and shows each moment of it to a spectator.
#pragma once

#include "rung/rl/actor.hpp"
#include "rung/rl/canvas.hpp"

namespace rung {

// The values of an observation or an action. One of the three lists is filled.
struct SignalValues {
  Span<const float> reals = {};
  Span<const std::uint8_t> symbols = {};
  Span<const int> choices = {};
};

// Frame 0 is the start, with no action. Each later one has an action and what it led to.
struct Frame {
  int step = 0;
  SignalValues observation;
  SignalValues action;
  float reward = 0.0F;
  bool terminated = false;
  bool truncated = false;
  float success = 0.0F;  // The step's grade, if it has one.
};

class Spectator {
 public:
  // Where to draw the coming frame, or null. It is asked only if the environment has draw().
  virtual Canvas* canvas() { return nullptr; }
  // The frame is valid during the call. A failure ends the episode.
  virtual Status on_frame(const Frame& frame) = 0;

 protected:
  ~Spectator() = default;
};

namespace detail {

template <class Env>
using DrawCall = decltype(std::declval<const Env&>().draw(std::declval<Canvas&>()));

template <std::size_t Size>
SignalValues values_of(const Reals<Size>& reals) {
  return {reals};
}
template <std::size_t Cells, int Kinds>
SignalValues values_of(const Symbols<Cells, Kinds>& symbols) {
  return {{}, symbols};
}
template <int Count>
SignalValues values_of(const Choice<Count>& choice) {
  return {{}, {}, {&choice.index, 1}};
}
template <int... Counts>
SignalValues values_of(const Choices<Counts...>& choices) {
  return {{}, {}, choices.index};
}

}  // namespace detail

// The episode must end.
template <class Env>
Status play(Env& environment, BorrowingActor<Env>& actor, const Task& task, bool sample_actions,
            Rng& rng, Spectator& spectator) {
  using Observation = typename RunnableEnvironment<Env>::Observation;
  actor.start_episode();
  Step<Observation> step{environment.reset(task, rng)};
  typename RunnableEnvironment<Env>::Action action{};
  for (int index = 0;; ++index) {
    if constexpr (detail::kHas<detail::DrawCall, Env>) {
      if (Canvas* canvas = spectator.canvas()) environment.draw(*canvas);
    }
    RUNG_TRY(spectator.on_frame({index, detail::values_of(step.observation),
                                 index > 0 ? detail::values_of(action) : SignalValues(),
                                 step.reward, step.terminated, step.truncated,
                                 step.grade.value_or(step.success ? 1.0F : 0.0F)}));
    if (step.terminated || step.truncated) return {};
    RUNG_TRY(actor.act_in(environment, step.observation, action, sample_actions ? &rng : nullptr));
    step = environment.step(action, rng);
  }
}

}  // namespace rung
