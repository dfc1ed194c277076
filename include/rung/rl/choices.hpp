// Several choices at once, and choices that a mask rules out.
//
// The network gives `kinds` scores for each choice, as many as the widest has options. An option
// that is masked, or that a narrower choice does not have, gets no probability. Only a program
// that uses either links this code.
#pragma once

#include "rung/core/status.hpp"
#include "rung/rl/environment.hpp"

namespace rung {

struct Decisions;

// What limits a batch of decisions.
struct Restriction {
  Span<const int> options;      // How many each choice has.
  const bool* masks = nullptr;  // One after another, each with a flag for every option; or null.
  // Decides for one environment, the `place`-th of the batch. It overwrites the scores.
  void (*choose)(const Restriction& restriction, int place, const Decisions& decisions,
                 int environment, Span<float> scores, Rng* rng) = nullptr;
};

void choose_allowed(const Restriction& restriction, int place, const Decisions& decisions,
                    int environment, Span<float> scores, Rng* rng);
// Refuses masks that leave a choice no option.
Status check_masks(const Restriction& restriction, int count);
// Turns one choice's scores into probabilities. Returns the log of the total that they were divided
// by. An empty `allowed` allows all.
float allowed_softmax(Span<float> scores, Span<const std::uint8_t> allowed);

template <class Env>
inline constexpr bool kIsRestricted =
    kHasActionMask<Env> || detail::kIsChoices<typename EnvironmentTypes<Env>::Action>;

// Runs `decide` with the restriction of `count` decisions, or with null if the environment has
// none.
template <class Env, class Decide>
Status with_restriction([[maybe_unused]] const void* masks, [[maybe_unused]] int count,
                        Decide decide) {
  if constexpr (kIsRestricted<Env>) {
    const Restriction restriction{detail::kOptionsOf<typename EnvironmentTypes<Env>::Action>,
                                  static_cast<const bool*>(masks), choose_allowed};
    RUNG_TRY(check_masks(restriction, count));
    return decide(&restriction);
  } else {
    return decide(nullptr);
  }
}

}  // namespace rung
