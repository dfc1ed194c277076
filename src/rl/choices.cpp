#include "rung/rl/choices.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rung/math/softmax.hpp"
#include "rung/rl/actor.hpp"

namespace rung {

Status check_masks(const Restriction& restriction, int count) {
  const bool* flags = restriction.masks;
  for (int place = 0; place < count && flags != nullptr; ++place) {
    for (const int options : restriction.options) {
      RUNG_TRY(require(std::find(flags, flags + options, true) != flags + options, Code::missing,
                       "an option that the action's mask allows"));
      flags += options;
    }
  }
  return {};
}

float allowed_softmax(Span<float> scores, Span<const std::uint8_t> allowed) {
  constexpr float kImpossible = -1e30F;
  for (int option = 0; option < allowed.size(); ++option) {
    if (allowed[option] == 0) scores[option] = kImpossible;
  }
  return softmax(scores);
}

void choose_allowed(const Restriction& restriction, int place, const Decisions& decisions,
                    int environment, Span<float> scores, Rng* rng) {
  const Span<const int> options = restriction.options;
  const int kinds = scores.size() / options.size();
  const bool* flags = restriction.masks;
  if (flags != nullptr) flags += place * std::accumulate(options.begin(), options.end(), 0);
  float log_probability = 0.0F;
  for (int choice = 0; choice < options.size(); ++choice) {
    const Span<std::uint8_t> allowed = decisions.allowed_at(environment).row(choice, kinds);
    for (int option = 0; option < kinds; ++option)
      allowed[option] = option < options[choice] && (flags == nullptr || *flags++) ? 1 : 0;
    const Span<float> probabilities = scores.row(choice, kinds);
    allowed_softmax(probabilities, allowed);
    const int option = pick_option(probabilities, rng);
    decisions.choices_at(environment)[choice] = option;
    log_probability += std::log(probabilities[option]);
  }
  decisions.log_probabilities[environment] = log_probability;
}

}  // namespace rung
