#include "rung/rl/ppo_settings.hpp"

namespace rung {

Status PpoSize::check() const {
  RUNG_TRY(check_settings<PpoShape>(*this));
  RUNG_TRY(padded_policy().check());
  RUNG_TRY(require(critic_only_inputs == 0 || !policy().has_value, Code::unsupported,
                   "kCriticOnlyInputs with a shared critic or an LSTM"));
  // Every buffer is indexed by an int.
  constexpr int kMostFloats = 1 << 28;
  const int most_steps =
      kMostFloats / (observation.size + action.size + (restricted ? policy().action_outputs() : 0) +
                     2 * lstm_units);
  RUNG_TRY(require(rollout_steps <= most_steps, Code::out_of_range, "rollout_steps"));
  RUNG_TRY(require(environments <= most_steps, Code::out_of_range, "environments"));
  return require(cached_observations <= kMostFloats / (observation.size + 2 * action.kinds + 1),
                 Code::out_of_range, "cached_observations");
}

}  // namespace rung
