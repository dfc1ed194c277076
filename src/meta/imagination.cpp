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
// Past this many episodes a mean forgets the oldest, since a float could take in no new one.
constexpr float kMostAveragedEpisodes = 1e5F;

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

// One shard's imagined lifetimes, run side by side so that each tick is one matrix product.
class Imagination::Lives {
 public:
  Lives(const OutcomeModel& layout, Span<const float> weights, const Evidence& evidence,
        Shard& shard)
      : layout_(layout),
        weights_(weights),
        evidence_(evidence),
        shard_(shard),
        history_{{shard.outcomes.data(), 2 * layout.groups, kLifetimes},
                 {shard.rates.data(), layout.groups, kLifetimes},
                 {shard.state.data(), layout.memory.state_size(), kLifetimes}} {
    for (const Span<float> values : {shard.state, shard.outcomes, shard.rates}) values.fill(0.0F);
    for (int i = 0; i < kLifetimes; ++i) {
      const WeightNoise noise = shard.noise({0, layout.rules.rows, 1}, i);
      rule(i).copy_from(layout.rule(evidence.rule).in(weights).flat());
      noise.add_to(rule(i));
      // A mirrored pair meets the same luck, so that its difference is the rule's.
      lives_[i] = {i, Rng(noise.seed), EvenPoints(Rng(noise.seed, Stream::teacher).bits())};
    }
    // Each is charged an average tick at the start, so that no cost is zero.
    shard.costs.fill(evidence.most_spent / static_cast<float>(evidence.longest_ticks));
  }

  void run() {
    for (int tick = 0; tick < evidence_.longest_ticks && living() > 0; ++tick) {
      const ConstMatrix predictions = layout_.tick(weights_, history_, shard_.scratch);
      for (int column = living() - 1; column >= 0; --column) {
        Life& life = lives_[column];
        life.unsolved *= 1.0F - predictions(layout_.groups + evidence_.rule, column);
        const float cost = practise(column, predictions.column(column));
        life.spent += cost;
        shard_.costs[life.index] += life.unsolved * cost;
        if (life.unsolved < kNegligible) retire(column);
      }
    }
    for (const Life& life : Span(lives_.data(), living())) {
      const float charge = LifetimeCost{life.spent, false}.charge(evidence_.most_spent);
      shard_.costs[life.index] += life.unsolved * (charge - life.spent);
    }
  }

 private:
  struct Life {
    int index = 0;
    Rng rng;
    EvenPoints points;
    float unsolved = 1.0F;  // The chance that it still is.
    float spent = 0.0F;
  };

  int living() const { return history_.state.cols; }
  Span<float> rule(int index) const { return shard_.rules.row(index, layout_.rules.rows); }

  // Draws one tick's episodes, and gives their cost.
  float practise(int column, Span<const float> predictions) {
    Life& life = lives_[column];
    std::array<float, TaskGroups::kMostGroups> storage{};
    const Span<float> chances(storage.data(), layout_.groups);
    layout_.mix(rule(life.index), history_.rates.column(column), predictions, evidence_.tried,
                chances);
    float cost = 0.0F;
    for (int episode = 0; episode < layout_.shape.tick_episodes; ++episode) {
      const int group = index_at(chances, life.points.next());
      const int outcome = layout_.outcome(group, life.rng.chance(predictions[group]));
      history_.outcomes(outcome, column) += 1.0F;
      cost += evidence_.episode_costs[outcome];
    }
    return cost;
  }

  // The last lifetime takes its column, so that the batch shrinks.
  void retire(int column) {
    const int last = living() - 1;
    lives_[column] = lives_[last];
    for (Matrix* matrix : {&history_.outcomes, &history_.rates, &history_.state}) {
      matrix->column(column).copy_from(matrix->column(last));
      matrix->cols = last;
    }
  }

  const OutcomeModel& layout_;
  Span<const float> weights_;
  const Evidence& evidence_;
  Shard& shard_;
  OutcomeHistory history_;
  std::array<Life, kLifetimes> lives_{};
};

WeightNoise Imagination::Shard::noise(const Block& rule, int lifetime) const {
  return {rule, seed + static_cast<std::uint64_t>(lifetime / 2), kNoise, lifetime % 2 == 1};
}

Imagination::Imagination(Arena& arena, const ImaginationConfig& config, CostUnit unit,
                         const OutcomeModel& layout)
    : config_(config),
      unit_(unit),
      episode_counts_(arena.take<float>(2 * layout.groups * layout.rules.cols)),
      episode_costs_(arena.take<float>(2 * layout.groups * layout.rules.cols)),
      search_memory_(arena.block(bytes_for<MirroredSearch>(layout.rule(0)))) {
  for (Shard& shard : shards_) {
    shard.rules = arena.take<float>(layout.rules.rows * kLifetimes);
    shard.state = arena.take<float>(layout.memory.state_size() * kLifetimes);
    shard.outcomes = arena.take<float>(2 * layout.groups * kLifetimes);
    shard.rates = arena.take<float>(layout.groups * kLifetimes);
    shard.scratch = arena.take<float>(layout.scratch_floats(kLifetimes));
  }
}

void Imagination::observe(const OutcomeModel& layout, const TaskSpace& space,
                          const LifetimeRecord& record) {
  const TaskGroups groups = record.groups(space);
  const Span<float> counts = episode_counts_.row(groups.rule(), 2 * layout.groups);
  const Span<float> costs = episode_costs_.row(groups.rule(), 2 * layout.groups);
  for (const Event& event : record.until_solved()) {
    if (event.kind != EventKind::episode || event.steps == 0) continue;
    const int outcome = layout.outcome(groups.group_of(event.task), event.success != 0);
    counts[outcome] = std::min(counts[outcome] + 1.0F, kMostAveragedEpisodes);
    costs[outcome] += (episode_cost(event, unit_) - costs[outcome]) / counts[outcome];
  }
}

Status Imagination::improve(const OutcomeModel& layout, Span<float> weights, const Replay& replay,
                            Rng& rng, Workers& workers) {
  for (int rule = 0; rule < layout.rules.cols; ++rule) {
    const Evidence evidence = gather(layout, replay, rule);
    if (evidence.solved > 0) RUNG_TRY(tune(layout, weights, evidence, rng, workers));
  }
  return {};
}

Imagination::Evidence Imagination::gather(const OutcomeModel& layout, const Replay& replay,
                                          int rule) const {
  Evidence evidence{rule};
  // An outcome whose length was never seen is taken to be as dear as the dearest.
  const Span<const float> costs = episode_costs_.row(rule, 2 * layout.groups);
  const float dearest = std::max(*std::max_element(costs.begin(), costs.end()), 1.0F);
  for (int i = 0; i < costs.size(); ++i)
    evidence.episode_costs[i] = costs[i] >= 1.0F ? costs[i] : dearest;

  for (int index = 0; index < replay.lifetimes(); ++index) {
    const Replay::Entry& lifetime = replay.entry(index);
    if (lifetime.rule != rule) continue;
    evidence.solved += lifetime.solved ? 1 : 0;
    evidence.longest_ticks = std::max(evidence.longest_ticks, lifetime.rows);
    float spent = 0.0F;
    for (int tick = 0; tick < lifetime.rows; ++tick) {
      const Span<const float> shares = replay.row(lifetime, tick);
      for (int i = 0; i < shares.size(); ++i) {
        evidence.tried[i % layout.groups] += shares[i];
        spent += shares[i] * evidence.episode_costs[i];
      }
    }
    evidence.most_spent =
        std::max(evidence.most_spent, spent * static_cast<float>(layout.shape.tick_episodes));
  }
  return evidence;
}

Status Imagination::tune(const OutcomeModel& layout, Span<float> weights, const Evidence& evidence,
                         Rng& rng, Workers& workers) {
  const Block rule = layout.rule(evidence.rule);
  Arena arena(search_memory_);
  MirroredSearch search(arena, rule);
  const auto pairs = static_cast<float>(shards_.size()) * kLifetimes / 2;
  // Trust imagined lifetimes less while the model has seen few real ones.
  const auto trust = static_cast<float>(std::min(evidence.solved, kMostTrustedLifetimes));
  for (int round = 0; round < config_.rounds; ++round) {
    for (Shard& shard : shards_) shard.seed = std::uint64_t{rng.bits()} * kLifetimes;
    workers.each(static_cast<int>(shards_.size()),
                 [&](int index) { Lives(layout, weights, evidence, shards_[index]).run(); });
    for (const Shard& shard : shards_) {
      for (int i = 0; i < kLifetimes; i += 2)
        search.credit(shard.noise(rule, i), std::log(shard.costs[i] / shard.costs[i + 1]));
    }
    search.pull_to_zero(weights, pairs / trust);
    const float share_done = static_cast<float>(round) / static_cast<float>(config_.rounds);
    RUNG_TRY(search.step(weights, kRate * (1.0F - share_done)));
    confine(Block{rule.offset, layout.groups, layout.features()}.in(weights),
            trust / config_.caution);
  }
  return {};
}

void Imagination::fields(Archive& archive) {
  for (float& count : episode_counts_) archive.expect(archive.field(count) >= 0.0F);
  archive.array(episode_costs_);
}

}  // namespace rung
