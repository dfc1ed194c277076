#include "rung/rl/actor.hpp"

#include <algorithm>
#include <cstring>

#include "rung/math/softmax.hpp"
#include "rung/rl/distributions.hpp"

namespace rung {
namespace {

// Turns the scores into log-probabilities, and gives the probabilities too.
void to_probabilities(Span<float> scores, Span<float> probabilities) {
  probabilities.copy_from(scores);
  const float log_total = softmax(probabilities);
  for (float& score : scores) score -= log_total;
}

}  // namespace

int pick_option(Span<const float> probabilities, Rng* rng) {
  if (rng != nullptr) return rng->categorical(probabilities);
  return static_cast<int>(std::max_element(probabilities.begin(), probabilities.end()) -
                          probabilities.begin());
}

void Decisions::fields(Archive& archive, Signal action, int rows) {
  inputs.fields(archive, rows);
  archive.array(choices.first(rows * choice_count), 0, action.kinds - 1);
  if (option_count > 0) archive.array(allowed.first(rows * option_count), 1);
  archive.array(actions.first(rows * action_size));
  archive.array(log_probabilities.first(rows));
  archive.array(values.first(rows));
}

void ActorCore::decide(Span<const float> weights, const Normaliser& normaliser, int first,
                       ObservationBatch observations, Rng* rng, void* actions,
                       const Restriction* restriction) {
  const int count = observations.count;
  decisions_.inputs.set(first, observations);
  for (int i = 0; i < count && !normaliser.mean.empty(); ++i) {
    normaliser.apply(decisions_.inputs.reals(first + i));
  }

  if (action_.kinds == 0) {
    const Matrix outputs = run(weights, first, count);
    const Span<float> drawn = decisions_.actions.slice(first * action_.size, count * action_.size);
    draw_gaussians(outputs, weights.slice(network_.end(), action_.size), rng,
                   {drawn.data(), action_.size, count},
                   decisions_.log_probabilities.slice(first, count));
    for (int i = 0; i < count && has_value_; ++i)
      decisions_.values[first + i] = outputs(action_.size, i);
    std::memcpy(actions, drawn.data(), sizeof(float) * drawn.size());
    return;
  }

  if (restriction != nullptr) {
    const Matrix outputs = run(weights, first, count);
    const int options = decisions_.option_count;
    for (int i = 0; i < count; ++i) {
      restriction->choose(*restriction, i, decisions_, first + i, outputs.column(i).first(options),
                          rng);
      if (has_value_) decisions_.values[first + i] = outputs(options, i);
    }
  } else if (cache_filled_.empty()) {
    const Matrix outputs = run(weights, first, count);
    for (int i = 0; i < count; ++i) {
      to_probabilities(outputs.column(i).first(action_.kinds), probabilities_);
      choose(first + i, outputs.column(i), probabilities_, rng);
    }
  } else {
    for (int i = 0; i < count; ++i) choose_cached(weights, first + i, rng);
  }
  std::memcpy(actions, decisions_.choices_at(first).data(), sizeof(int) * action_.size * count);
}

Matrix ActorCore::run(Span<const float> weights, int first, int count) {
  return network_.forward(weights, {decisions_.inputs.at(first), count},
                          {state(first).data(), network_.memory.state_size(), count}, scratch_);
}

void ActorCore::choose_cached(Span<const float> weights, int environment, Rng* rng) {
  const void* input = decisions_.inputs.at(environment);
  const int place = cached_inputs_.place_of(input, cache_filled_.size());
  const Span<float> entry = cached_outputs_.row(place, cached_floats());
  const Span<float> outputs = entry.first(network_.head.outputs());
  const Span<float> probabilities = entry.slice(outputs.size(), action_.kinds);
  if (cache_filled_[place] == 0 || !cached_inputs_.holds(place, input)) {
    outputs.copy_from(run(weights, environment, 1).flat());
    to_probabilities(outputs.first(action_.kinds), probabilities);
    cached_inputs_.set(place, {input, 1});
    cache_filled_[place] = 1;
  }
  choose(environment, outputs, probabilities, rng);
}

void ActorCore::choose(int environment, Span<const float> outputs, Span<const float> probabilities,
                       Rng* rng) {
  const int choice = pick_option(probabilities, rng);
  decisions_.choices[environment] = choice;
  decisions_.log_probabilities[environment] = outputs[choice];
  if (has_value_) decisions_.values[environment] = outputs[action_.kinds];
}

void ActorCore::fields(Archive& archive) {
  decisions_.fields(archive, action_, environments());
  archive.array(states_);
  if (archive.loading()) forget();
}

}  // namespace rung
