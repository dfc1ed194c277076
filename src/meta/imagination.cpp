#include "rung/meta/imagination.hpp"

#include <algorithm>
#include <cmath>

namespace rung {
namespace {

// More data does not remove the model's bias, and a rule that is given more room exploits it.
constexpr int kMostTrustedLifetimes = 200;
constexpr float kNoise = 0.3F;
constexpr float kRate = 0.08F;
// A lifetime this unlikely to be still unsolved is not imagined further.
constexpr float kNegligible = 0.03F;

// Features lie in [0, 1], so this keeps each group's weight within a factor e^radius of
// learnability's, whatever the model imagines.
void confine(Matrix rule, float radius) {
  for (int group = 0; group < rule.rows; ++group) {
    float reach = 0.0F;
    for (int feature = 0; feature < rule.cols; ++feature) reach += std::abs(rule(group, feature));
    for (int feature = 0; feature < rule.cols && reach > radius; ++feature)
      rule(group, feature) *= radius / reach;
  }
}

}  // namespace

Imagination::Imagination(Arena& arena, const ModelShape& shape) {
  const OutcomeModel layout(shape);
  for (Shard& shard : shards_) {
    shard.rules = arena.take<float>(layout.rules.rows * kLifetimes);
    shard.state = arena.take<float>(layout.memory.state_size() * kLifetimes);
    shard.outcomes = arena.take<float>(2 * layout.groups * kLifetimes);
    shard.rates = arena.take<float>(layout.groups * kLifetimes);
    shard.scratch = arena.take<float>(layout.scratch_floats(kLifetimes));
  }
  gradient_ = arena.take<float>(layout.rules.rows);
  adam_memory_ = arena.block(bytes_for<Adam>(layout.rules.rows));
}

Status Imagination::improve(const OutcomeModel& layout, Span<float> weights, const Replay& replay,
                            const SearchConfig& config, Rng& rng, Workers& workers) {
  for (int rule = 0; rule < layout.rules.cols; ++rule) {
    const Evidence evidence = gather(layout, replay, rule);
    if (evidence.solved > 0) RUNG_TRY(tune(layout, weights, evidence, config, rng, workers));
  }
  return {};
}

Imagination::Evidence Imagination::gather(const OutcomeModel& layout, const Replay& replay,
                                          int rule) {
  Evidence evidence{rule};
  for (int index = 0; index < replay.lifetimes(); ++index) {
    const Replay::Entry& lifetime = replay.entry(index);
    if (lifetime.rule != rule) continue;
    evidence.solved += lifetime.solved ? 1 : 0;
    evidence.longest_ticks = std::max(evidence.longest_ticks, lifetime.rows);
    for (int tick = 0; tick < lifetime.rows; ++tick) {
      const Span<const float> outcomes = replay.row(lifetime, tick);
      for (int i = 0; i < outcomes.size(); ++i)
        evidence.tried[i % layout.groups] |= outcomes[i] > 0.0F;
    }
  }
  return evidence;
}

Status Imagination::tune(const OutcomeModel& layout, Span<float> weights, const Evidence& evidence,
                         const SearchConfig& config, Rng& rng, Workers& workers) {
  const Span<float> rule = layout.rules.in(weights).column(evidence.rule);
  Arena arena(adam_memory_);
  Adam adam(arena, rule.size());
  const auto pairs = static_cast<float>(shards_.size()) * kLifetimes / 2;
  // The fewer lifetimes the model has seen, the less its fancies are worth.
  const auto trust = static_cast<float>(std::min(evidence.solved, kMostTrustedLifetimes));
  const float pull = 1.0F / trust;
  const float radius = trust / config.caution;
  for (int round = 0; round < config.rounds; ++round) {
    for (Shard& shard : shards_) shard.seed = std::uint64_t{rng.bits()} * kLifetimes;
    workers.each(static_cast<int>(shards_.size()),
                 [&](int index) { imagine(layout, weights, evidence, shards_[index]); });

    for (int i = 0; i < rule.size(); ++i) gradient_[i] = pull * rule[i];
    for (const Shard& shard : shards_) {
      for (int first = 0; first < kLifetimes; first += 2) {
        const float difference = std::log(shard.costs[first] / shard.costs[first + 1]);
        const float factor = difference / (2.0F * kNoise * kNoise * pairs);
        const Span<const float> tried = shard.rules.row(first, rule.size());
        for (int i = 0; i < rule.size(); ++i) gradient_[i] += factor * (tried[i] - rule[i]);
      }
    }
    AdamConfig step;
    step.learning_rate =
        kRate * (1.0F - static_cast<float>(round) / static_cast<float>(config.rounds));
    RUNG_TRY(adam.step(step, rule, gradient_));
    confine({rule.data(), layout.groups, layout.features()}, radius);
  }
  return {};
}

// Lifetimes that are over give their columns to the last ones, so that the batch shrinks.
void Imagination::imagine(const OutcomeModel& layout, Span<const float> weights,
                          const Evidence& evidence, Shard& shard) {
  struct Life {
    int index;
    Rng rng;
    EvenPoints points;
    float unsolved;
  };
  const int groups = layout.groups;
  const int rule_size = layout.rules.rows;
  std::array<Life, kLifetimes> lives{};
  for (int i = 0; i < kLifetimes; ++i) {
    // A mirrored pair meets the same luck, so that its difference is the rule's.
    const std::uint64_t seed = shard.seed + static_cast<std::uint64_t>(i / 2);
    lives[i] = {i, Rng(seed), EvenPoints(Rng(seed, Stream::teacher).bits()), 1.0F};
    shard.rules.row(i, rule_size).copy_from(layout.rules.in(weights).column(evidence.rule));
    perturb_rule(shard.rules.row(i, rule_size), i % 2 == 0 ? kNoise : -kNoise, seed);
  }
  for (const Span<float> values : {shard.state, shard.outcomes, shard.rates}) values.fill(0.0F);
  shard.costs.fill(1.0F);
  Matrix state{shard.state.data(), layout.memory.state_size(), kLifetimes};
  Matrix outcomes{shard.outcomes.data(), 2 * groups, kLifetimes};
  const float share = 1.0F / static_cast<float>(layout.shape.period);

  for (int tick = 0; tick < evidence.longest_ticks && state.cols > 0; ++tick) {
    const ConstMatrix predictions = layout.advance(weights, outcomes, state, shard.scratch);
    for (int column = state.cols - 1; column >= 0; --column) {
      Life& life = lives[column];
      life.unsolved *= 1.0F - predictions(groups + evidence.rule, column);
      shard.costs[life.index] += life.unsolved;
      if (life.unsolved < kNegligible) {
        const int last = state.cols - 1;
        life = lives[last];
        state.column(column).copy_from(state.column(last));
        outcomes.column(column).copy_from(outcomes.column(last));
        outcomes.cols = state.cols = last;
        continue;
      }

      const Span<float> rates = shard.rates.row(life.index, groups);
      std::array<float, TaskGroups::kMostGroups> storage{};
      const Span<float> chances(storage.data(), groups);
      layout.weigh(shard.rules.row(life.index, rule_size), rates, predictions.column(column),
                   chances);
      float total = 0.0F;
      for (int group = 0; group < groups; ++group)
        total += chances[group] = evidence.tried[group] ? chances[group] + 1e-20F : 0.0F;
      for (float& chance : chances) chance /= total;
      const Span<float> tick_outcomes = outcomes.column(column);
      tick_outcomes.fill(0.0F);
      for (int episode = 0; episode < layout.shape.period; ++episode) {
        const int group = index_at(chances, life.points.next());
        tick_outcomes[life.rng.chance(predictions(group, column)) ? group : groups + group] +=
            share;
      }
      layout.update_rates(tick_outcomes, rates);
    }
  }
}

}  // namespace rung
