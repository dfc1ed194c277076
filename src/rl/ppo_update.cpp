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
  const auto each = [&](auto visit) {
    for (int step : sequences) {
      for (int time = 0; time < length && step != kNoStep; ++time, step = rollout.successor(step)) {
        visit(rollout.advantage(step));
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

void loss_fields(Archive& archive, Losses& losses) {
  archive.field(losses.policy);
  archive.field(losses.value);
  archive.field(losses.entropy);
}

}  // namespace

void PpoUpdate::begin() {
  stage_ = loss_.shared() ? Stage::advantages : Stage::values;
  epoch_ = minibatch_ = cursor_ = applied_ = 0;
  total_ = {};
}

Status PpoUpdate::advance(const PpoConfig& config, Rollout& rollout, Span<float> weights) {
  Status status;
  switch (stage_) {
    case Stage::values:
      status = evaluate_values(rollout, weights);
      break;
    case Stage::advantages:
      prepare(config, rollout, weights);
      break;
    case Stage::shuffle:
      rng_.shuffle(rollout.sequences());
      open_minibatch(config, rollout);
      break;
    case Stage::gradient:
      status = add_gradient(config, rollout, weights);
      break;
    case Stage::step:
      status = step(config, rollout, weights);
      break;
    case Stage::done:
      break;
  }
  if (!status.ok()) stop();
  return status;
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

Status PpoUpdate::evaluate_values(const Rollout& rollout, Span<const float> weights) {
  const int count = std::min(micro_sequences_, rollout.size() - cursor_);
  if (count > 0) {
    Span<const float> values;
    RUNG_TRY(loss_.evaluate(weights, {rollout.decisions().inputs.at(cursor_), count}, values));
    rollout.decisions().values.slice(cursor_, count).copy_from(values);
    cursor_ += count;
  }
  if (cursor_ >= rollout.size()) stage_ = Stage::advantages;
  return {};
}

void PpoUpdate::prepare(const PpoConfig& config, Rollout& rollout, Span<float> weights) {
  const Span<float> values = rollout.decisions().values.first(rollout.size());
  for (float& value : values) value = unit_.to_value(value);
  rollout.finish(config.discount, config.gae_lambda);

  const auto advantages = as_array(rollout.advantages());
  const auto returns = as_array(values) + advantages;
  const float mean = returns.mean();
  const float variance = (returns - mean).square().mean();
  const float unexplained = (advantages - advantages.mean()).square().mean();
  explained_variance_ =
      variance > 0.0F ? std::max(1.0F - unexplained / variance, -kMaxMagnitude) : 0.0F;
  if (config.normalise_returns) {
    const ValueUnit next = unit_.after(mean, variance);
    unit_.convert(next, loss_.critic().head, loss_.value_row(), weights);
    unit_ = next;
  }

  scale_ = {0.0F, 1.0F / unit_.divisor()};
  if (config.advantage_scaling == AdvantageScaling::update) {
    const Spread spread = spread_of(rollout, rollout.sequences(), sequence_length_);
    scale_.factor = 1.0F / (std::sqrt(spread.squares / static_cast<float>(spread.count)) +
                            0.01F * unit_.divisor());
  }
  stage_ = Stage::shuffle;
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
  if (config.advantage_scaling == AdvantageScaling::minibatch) {
    // One step has no spread, and subtracting its mean would leave nothing to learn from.
    const float variance = spread.squares / static_cast<float>(std::max(spread.count - 1, 1));
    scale_ =
        spread.count > 1
            ? AdvantageScale{spread.mean, 1.0F / (std::sqrt(variance) + 1e-8F * unit_.divisor())}
            : AdvantageScale{0.0F, 1.0F / unit_.divisor()};
  }
  minibatch_sums_ = {};
  cursor_ = 0;
  stage_ = Stage::gradient;
}

Status PpoUpdate::add_gradient(const PpoConfig& config, const Rollout& rollout,
                               Span<const float> weights) {
  const Span<const int> sequences = minibatch(config, rollout);
  const int count = std::min(micro_sequences_, sequences.size() - cursor_);
  if (count > 0) {
    batch_.gather(rollout, sequences.slice(cursor_, count), scale_, unit_);
    RUNG_TRY(loss_.add_gradient(config, {weights, gradients_}, batch_, minibatch_steps_,
                                minibatch_sums_));
    cursor_ += count;
  }
  const Losses& sums = minibatch_sums_.losses;
  RUNG_TRY(require(is_finite(sums.policy + sums.value + sums.entropy + minibatch_sums_.kl),
                   Code::not_finite, "the loss"));
  if (cursor_ >= sequences.size()) stage_ = Stage::step;
  return {};
}

Status PpoUpdate::step(const PpoConfig& config, const Rollout& rollout, Span<float> weights) {
  const float steps = minibatch_sums_.steps = static_cast<float>(minibatch_steps_);
  total_.add(minibatch_sums_);
  if (config.kl_limit > 0.0F && minibatch_sums_.kl > config.kl_limit * steps) {
    stop();
    return {};
  }

  RUNG_TRY(adam_.step(config.adam, weights, gradients_));
  for (float& log_sd : loss_.log_sd().in(weights).flat())
    log_sd = std::clamp(log_sd, kMinLogSd, kMaxLogSd);
  ++applied_;
  if (++minibatch_ < minibatch_count(config, rollout)) {
    open_minibatch(config, rollout);
  } else {
    minibatch_ = 0;
    stage_ = ++epoch_ < config.epochs ? Stage::shuffle : Stage::done;
  }
  return {};
}

void PpoUpdate::restart() {
  stop();
  adam_.reset();
}

void PpoUpdate::stop() {
  gradients_.fill(0.0F);
  minibatch_sums_ = {};
  scale_ = {};
  stage_ = Stage::done;
}

bool PpoUpdate::fields(Archive& archive, int rollout_steps) {
  constexpr int kMost = 1 << 30;
  rng_.fields(archive);
  const Stage stage = archive.field(stage_, Stage::step);
  archive.field(epoch_, 0, kMost);
  archive.field(minibatch_, 0, rollout_steps);
  archive.field(cursor_, 0, rollout_steps);
  archive.field(minibatch_steps_, 0, rollout_steps);
  archive.field(applied_, 0, kMost);
  archive.field(scale_.shift);
  archive.field(scale_.factor);
  loss_fields(archive, minibatch_sums_.losses);
  archive.field(minibatch_sums_.kl);
  loss_fields(archive, total_.losses);
  archive.field(total_.steps);
  archive.array(gradients_);
  adam_.fields(archive);
  return stage != Stage::done;
}

}  // namespace rung
