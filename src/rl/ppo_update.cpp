#include "rung/rl/ppo_update.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/eigen.hpp"
#include "rung/rl/distributions.hpp"

namespace rung {
namespace {

struct Spread {
  int count = 0;
  float mean = 0.0F;
  float squares = 0.0F;  // About the mean.
};

// Of the advantages in the given sequences.
Spread spread_of(const Rollout& rollout, Span<const int> sequences, int length) {
  const Span<const float> advantages = rollout.advantages();
  const auto each = [&](auto visit) {
    for (int step : sequences) {
      for (int time = 0; time < length && step != kNoStep; ++time, step = rollout.successor(step)) {
        visit(advantages[step]);
      }
    }
  };
  Spread spread;
  each([&](float advantage) {
    ++spread.count;
    spread.mean += advantage;
  });
  spread.mean /= static_cast<float>(spread.count);
  each([&](float advantage) {
    spread.squares += (advantage - spread.mean) * (advantage - spread.mean);
  });
  return spread;
}

int minibatch_count(const PpoConfig& config, const Rollout& rollout) {
  const int by_steps = (rollout.size() + config.minibatch_steps - 1) / config.minibatch_steps;
  return std::min(by_steps, rollout.sequences().size());
}

}  // namespace

void PpoUpdate::begin() {
  epoch_ = minibatch_ = applied_ = 0;
  total_ = {};
  enter(loss_.shared() ? Stage::advantages : Stage::values);
}

Status PpoUpdate::advance(const PpoConfig& config, Rollout& rollout, Span<float> weights) {
  const Status status = run_slice(config, rollout, weights);
  if (!status.ok()) stop();
  return status;
}

// The whole order of an update is here. The functions below it come in that order.
Status PpoUpdate::run_slice(const PpoConfig& config, Rollout& rollout, Span<float> weights) {
  switch (stage_) {
    case Stage::values:
      RUNG_TRY(evaluate_values(rollout, weights));
      if (cursor_ >= rollout.size()) enter(Stage::advantages);
      break;

    case Stage::advantages:
      find_advantages(config, rollout, weights);
      enter(Stage::shuffle);
      break;

    case Stage::shuffle:
      rng_.shuffle(rollout.sequences());
      minibatch_ = 0;
      enter(Stage::gradient);
      break;

    case Stage::gradient:
      if (cursor_ == 0) open_minibatch(config, rollout);
      RUNG_TRY(add_gradient(config, rollout, weights));
      if (cursor_ >= minibatch(config, rollout).size()) enter(Stage::step);
      break;

    case Stage::step:
      if (cursor_ == 0) {
        minibatch_sums_.steps = static_cast<float>(minibatch_steps_);
        total_.add(minibatch_sums_);
        if (config.kl_limit > 0.0F &&
            minibatch_sums_.kl > config.kl_limit * minibatch_sums_.steps) {
          stop();
          break;
        }
      }
      RUNG_TRY(step(config, weights));
      if (cursor_ < weights.size()) break;
      ++applied_;
      if (++minibatch_ < minibatch_count(config, rollout)) {
        enter(Stage::gradient);
      } else {
        enter(++epoch_ < config.epochs ? Stage::shuffle : Stage::done);
      }
      break;

    case Stage::done:
      break;
  }
  return {};
}

Status PpoUpdate::evaluate_values(const Rollout& rollout, Span<const float> weights) {
  const int count = std::min(micro_sequences_, rollout.size() - cursor_);
  if (count <= 0) return {};
  Span<const float> outputs;
  RUNG_TRY(loss_.evaluate(weights, {rollout.decisions().inputs.at(cursor_), count}, outputs));
  rollout.decisions().values.slice(cursor_, count).copy_from(outputs);
  cursor_ += count;
  return {};
}

void PpoUpdate::find_advantages(const PpoConfig& config, Rollout& rollout, Span<float> weights) {
  // So far the rollout has held the critic's outputs. From here on it holds values.
  const Span<float> values = rollout.decisions().values.first(rollout.size());
  for (float& value : values) value = unit_.to_value(value);
  if (config.normalise_returns) clip_values(config, values);
  rollout.finish(config.discount, config.gae_lambda);

  const auto advantages = as_array(rollout.advantages());
  const auto returns = as_array(values) + advantages;
  const float mean = returns.mean();
  const float variance = (returns - mean).square().mean();
  const float unexplained = (advantages - advantages.mean()).square().mean();
  explained_variance_ =
      variance > 0.0F ? std::max(1.0F - unexplained / variance, -kMaxMagnitude) : 0.0F;
  // Without a reward the returns are only the critic's own guesses, which tell nothing of the unit.
  if (config.normalise_returns && rewards_.take_rewarded()) {
    const ValueUnit next = unit_.after(mean, variance);
    unit_.convert(next, loss_.critic().head, loss_.value_row(), weights);
    unit_ = next;
  }

  scale_ = {0.0F, 1.0F / unit_.divisor()};
  if (config.advantage_scaling == AdvantageScaling::update) {
    const Spread spread = spread_of(rollout, rollout.sequences(), sequence_length_);
    const float sd = std::sqrt(spread.squares / static_cast<float>(spread.count));
    scale_.factor = 1.0F / (sd + 0.01F * unit_.divisor());
  }
}

void PpoUpdate::clip_values(const PpoConfig& config, Span<float> values) {
  if (!rewards_.known()) {
    for (const float value : values) rewards_.admit(value);
    if (unit_.rollouts > 0) {
      for (const float output : {-3.0F, 3.0F}) rewards_.admit(unit_.to_value(output));
    }
  }
  const RewardRange::Bounds possible = rewards_.values(config.discount);
  for (float& value : values) value = possible.clip(value);
}

Span<const int> PpoUpdate::minibatch(const PpoConfig& config, const Rollout& rollout) const {
  const Span<const int> sequences = rollout.sequences();
  const int count = minibatch_count(config, rollout);
  const int index = std::min(minibatch_, count - 1);
  const int size = sequences.size() / count;
  const int longer = sequences.size() % count;  // The first few hold one more.
  return sequences.slice(index * size + std::min(index, longer), size + (index < longer ? 1 : 0));
}

void PpoUpdate::open_minibatch(const PpoConfig& config, const Rollout& rollout) {
  const Spread spread = spread_of(rollout, minibatch(config, rollout), sequence_length_);
  minibatch_steps_ = spread.count;
  minibatch_sums_ = {};
  if (config.advantage_scaling != AdvantageScaling::minibatch) return;
  if (spread.count > 1) {
    const float sd = std::sqrt(spread.squares / static_cast<float>(spread.count - 1));
    scale_ = {spread.mean, 1.0F / (sd + 1e-8F * unit_.divisor())};
  } else {
    // One step has no spread, and subtracting its mean would leave nothing to learn from.
    scale_ = {0.0F, 1.0F / unit_.divisor()};
  }
}

Status PpoUpdate::add_gradient(const PpoConfig& config, const Rollout& rollout,
                               Span<const float> weights) {
  const Span<const int> sequences = minibatch(config, rollout);
  const int count = std::min(micro_sequences_, sequences.size() - cursor_);
  if (count <= 0) return {};
  batch_.gather(rollout, sequences.slice(cursor_, count), scale_, unit_);
  RUNG_TRY(
      loss_.add_gradient(config, {weights, gradients_}, batch_, minibatch_steps_, minibatch_sums_));
  cursor_ += count;
  const Losses& sums = minibatch_sums_.losses;
  return require(is_finite(sums.policy + sums.value + sums.entropy + minibatch_sums_.kl),
                 Code::not_finite, "the loss");
}

// Moving a weight costs about as much as its gradient on four steps. With a smaller micro-batch
// the step is split, so that it is not the longest slice.
Status PpoUpdate::step(const PpoConfig& config, Span<float> weights) {
  constexpr int kCostInSteps = 4;
  if (cursor_ == 0) {
    gradients_.first(padding_).fill(0.0F);
    RUNG_TRY(adam_.begin_step(config.adam, gradients_, gradient_factor_));
  }
  const int quarters = std::min(micro_sequences_ * sequence_length_, kCostInSteps);
  const int count =
      std::min((weights.size() / kCostInSteps + 1) * quarters, weights.size() - cursor_);
  adam_.move(config.adam, gradient_factor_, weights, gradients_, cursor_, count);
  cursor_ += count;
  weights.first(padding_).fill(0.0F);
  for (float& log_sd : loss_.log_sd().in(weights).flat())
    log_sd = std::clamp(log_sd, kMinLogSd, kMaxLogSd);
  return {};
}

void PpoUpdate::enter(Stage stage) {
  stage_ = stage;
  cursor_ = 0;
}

void PpoUpdate::stop() {
  gradients_.fill(0.0F);
  minibatch_sums_ = {};
  scale_ = {};
  enter(Stage::done);
}

void PpoUpdate::restart() {
  stop();
  adam_.reset();
  rewards_ = {};
}

void PpoUpdate::forget_progress() {
  begin();
  stop();
  explained_variance_ = 0.0F;
}

Losses PpoUpdate::losses() const {
  const float steps = std::max(total_.steps, 1.0F);
  // Within what a teacher accepts: the square of a large but usable return is not.
  const auto mean = [&](float total) {
    return std::clamp(total / steps, -kMaxMagnitude, kMaxMagnitude);
  };
  return {mean(total_.losses.policy), mean(total_.losses.value), mean(total_.losses.entropy)};
}

UpdateStatistics PpoUpdate::statistics() const {
  const float steps = std::max(total_.steps, 1.0F);
  return {total_.kl / steps, total_.clipped / steps, explained_variance_};
}

}  // namespace rung
