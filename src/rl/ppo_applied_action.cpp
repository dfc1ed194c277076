// Replaces a decision with the action that was really applied, so that the learner is credited for
// what was done and not for what it asked.
#include <algorithm>
#include <cmath>

#include "rung/rl/distributions.hpp"
#include "rung/rl/ppo_core.hpp"

namespace rung {
namespace {

// Far out in a Gaussian's tail, the smallest change of policy changes a density a great deal, and
// one such step would end every update early. So an applied action counts as no further than this.
constexpr float kMostDeviations = 3.0F;

Status check_choices(const Decisions& decisions, int environment, Span<const int> choices,
                     int kinds) {
  const Span<const std::uint8_t> allowed = decisions.allowed_at(environment);
  for (int i = 0; i < choices.size(); ++i) {
    const int option = choices[i];
    RUNG_TRY(require(
        option >= 0 && option < kinds && (allowed.empty() || allowed[i * kinds + option] != 0),
        Code::out_of_range, "the applied action"));
  }
  return {};
}

// Each of these returns the new log-probability.
float replace_choices(const Decisions& decisions, int environment, Span<const int> applied,
                      Span<float> outputs, int kinds) {
  const Span<const std::uint8_t> allowed = decisions.allowed_at(environment);
  float log_probability = 0.0F;
  for (int i = 0; i < applied.size(); ++i) {
    const Span<float> scores = outputs.row(i, kinds);
    const float score = scores[applied[i]];
    log_probability +=
        score - allowed_softmax(scores, allowed.empty() ? allowed : allowed.row(i, kinds));
  }
  decisions.choices_at(environment).copy_from(applied);
  return log_probability;
}

float replace_reals(Span<float> drawn, Span<const float> applied, Span<const float> means,
                    Span<const float> log_sd, const PpoSize& size) {
  float log_density = 0.0F;
  for (int i = 0; i < drawn.size(); ++i) {
    const float asked = size.action_low != nullptr
                            ? std::clamp(drawn[i], size.action_low[i], size.action_high[i])
                            : drawn[i];
    const float sd = std::exp(log_sd[i]);
    if (applied[i] != asked)
      drawn[i] =
          std::clamp(applied[i], means[i] - kMostDeviations * sd, means[i] + kMostDeviations * sd);
    log_density += gaussian_log_density((drawn[i] - means[i]) / sd, log_sd[i]);
  }
  return log_density;
}

}  // namespace

Status PpoCore::applied(int environment, const void* action) {
  RUNG_TRY(check_environments(environment, 1));
  RUNG_TRY(
      require(parts_.pending[environment] != kIdle, Code::wrong_order, "applied() without act()"));
  const Decisions& decisions = parts_.actor.decisions();
  const Span<const int> choices(static_cast<const int*>(action), decisions.choice_count);
  const Span<const float> reals(static_cast<const float*>(action), decisions.action_size);
  RUNG_TRY(check_choices(decisions, environment, choices, size_.action.kinds));
  RUNG_TRY(require(all_usable(reals), Code::not_finite, "the applied action"));
  if (parts_.pending[environment] != kRecorded || update_due()) return {};

  // The actor keeps no outputs, so the policy runs again, from the memory that it had before.
  const Probe& probe = parts_.observing_probe;
  const PpoLoss& loss = parts_.update.loss();
  probe.state.copy_from(latest_state(environment));
  const Span<float> outputs =
      loss.policy()
          .forward(parts_.weights, {decisions.inputs.at(environment), 1},
                   {probe.state.data(), probe.state.size(), 1}, probe.scratch)
          .flat();
  decisions.log_probabilities[environment] =
      reals.empty() ? replace_choices(decisions, environment, choices, outputs, size_.action.kinds)
                    : replace_reals(decisions.actions.row(environment, reals.size()), reals,
                                    outputs, loss.log_sd().in(parts_.weights).flat(), size_);
  return {};
}

}  // namespace rung
