#include "rung/teach/space.hpp"

#include <cmath>
#include <numeric>

namespace rung {
namespace {

// Stands in for 0 where it would be divided by, or fade into numbers that are slow to compute with.
constexpr float kNothing = 1e-12F;

}  // namespace

void SpaceCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  memory_ = buffers;
  points_ = EvenPoints(rng().bits());
  start_ranking(buffers.ranking);
}

void SpaceCore::on_record(const Lesson& lesson, const Result& result) {
  const float scaled = judge().returns().scale(result.total_return);
  Record& record = memory_.records[lesson.task.index];
  record =
      record + Record{1.0F, scaled, scaled * scaled, static_cast<float>(std::max(result.steps, 1))};
}

Status SpaceCore::on_update(const Report& report) {
  Span<const float> fresh;
  RUNG_TRY(ask(report.critic, fresh));
  ranking().values.copy_from(fresh);
  ranking().keys.copy_from(fresh);
  sort();
  const Span<const int> order = ranking().order.first(allowed_count());
  estimate(order);
  share_out(order);
  for (Record& record : memory_.records)
    record = record.episodes > kNothing ? record * config_.memory : Record();
  return {};
}

// A neighbour counts for less the farther it is in rank. One pass down and one up sum them all.
void SpaceCore::estimate(Span<const int> order) {
  const float reach = config_.neighbourhood * static_cast<float>(order.size());
  const float fade = reach / (1.0F + reach);
  // A trace of all records backs an instance that has nothing near it.
  const Record overall =
      std::accumulate(memory_.records.begin(), memory_.records.end(), Record{1e-6F}) * 1e-6F;
  Record sum;
  for (int rank = 0; rank < order.size(); ++rank)
    memory_.estimates[rank] = sum = sum * fade + memory_.records[order[rank]];
  sum = {};
  for (int rank = order.size() - 1; rank >= 0; --rank) {
    const Record& own = memory_.records[order[rank]];
    const Record nearby = memory_.estimates[rank] + sum + overall;
    const Record backed = own + nearby * (config_.backing_episodes / nearby.episodes);
    memory_.estimates[rank] = backed * (1.0F / backed.episodes);
    sum = (sum + own) * fade;
  }
}

float SpaceCore::worth(const Record& typical) const {
  const float mean = std::max(typical.returns, 0.0F);
  const float variance = std::max(typical.squared_returns - mean * mean, 0.0F);
  const float unmastered = std::exp(config_.focus * std::log(std::max(1.0F - mean, kNothing)));
  return std::sqrt(variance * mean) * unmastered / std::max(typical.steps, 1.0F);
}

void SpaceCore::share_out(Span<const int> order) {
  const Span<float> shares = weights().leaves();
  const float even = 1.0F / static_cast<float>(order.size());
  // A task that the operator allows again has an even share until the next update.
  shares.fill(even);
  float total = 0.0F;
  for (int rank = 0; rank < order.size(); ++rank)
    total += shares[order[rank]] = worth(memory_.estimates[rank]);
  for (const int task : order) {
    const float earned = total > kNothing ? shares[task] / total : even;
    shares[task] = (1.0F - config_.exploration) * earned + config_.exploration * even;
  }
  weights().rebuild();
}

void SpaceCore::own_fields(Archive& archive) {
  RankingTeacher::own_fields(archive);
  points_.fields(archive);
  if (archive.migrating()) return records_of_format_1(archive);
  archive.rows(space().tasks, [&](int task) {
    Record& record = memory_.records[task];
    for (float* sum : {&record.episodes, &record.returns, &record.squared_returns, &record.steps})
      archive.expect(archive.field(*sum) >= 0.0F);
  });
}

// That format counted successes, which stand in for returns of 0 or 1 until they have faded.
void SpaceCore::records_of_format_1(Archive& archive) {
  for (int field = 0; field < 3; ++field) {
    float unused = 0.0F;
    archive.field(unused);
  }
  archive.skip_array(space().tasks, sizeof(float));
  archive.array(weights().leaves());
  for (Record& record : memory_.records) {
    for (float* sum : {&record.episodes, &record.returns, &record.steps})
      archive.expect(archive.field(*sum) >= 0.0F);
    if (archive.loading()) record.squared_returns = record.returns;
  }
}

}  // namespace rung
