#include "rung/teach/space.hpp"

#include <cmath>
#include <numeric>

namespace rung {
namespace {

// The neighbours' record counts as this many of an instance's own episodes.
constexpr float kBackingEpisodes = 2.0F;
constexpr float kValueAveraging = 0.15F;
constexpr float kLeapingRise = 0.2F;
// Of the failures' length, for each unit of relative rise.
constexpr float kFailureAveraging = 0.03F;
// Of the lessons, while the easier half comes first.
constexpr float kUniformShare = 0.15F;
constexpr float kNothing = 1e-12F;

// 0 up to `from`, and 1 from `to` on.
float ramp(float value, float from, float to) {
  return std::clamp((value - from) / (to - from), 0.0F, 1.0F);
}

}  // namespace

void SpaceCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  memory_ = buffers;
  points_ = EvenPoints(rng().bits());
  easy_first_ = failure_length_ = failure_length_weight_ = 0.0F;
  start_ranking(buffers.ranking);
}

void SpaceCore::on_record(const Lesson& lesson, const Result& result) {
  if (result.first_reported) {
    for (Record& record : memory_.records) record.successes = 0.0F;
  }
  Record& record = memory_.records[lesson.task.index];
  record = record + Record{1.0F, result.success, static_cast<float>(std::max(result.steps, 1))};
}

Status SpaceCore::on_update(const Report& report) {
  Span<const float> fresh;
  RUNG_TRY(ask(report.critic, fresh));
  ranking().values.copy_from(fresh);
  ranking().keys.copy_from(fresh);
  for (int task = 0; task < fresh.size(); ++task) {
    memory_.earlier_values[task] += kValueAveraging * (fresh[task] - memory_.earlier_values[task]);
  }
  const Span<const int> order = survey();
  // A ranking of equal values has no easier half.
  easy_first_ = values_tie() ? 0.0F : judge_easy_first(order);
  share_out(order);
  for (Record& record : memory_.records)
    record = record.episodes > kNothing ? record * config_.memory : Record();
  return {};
}

Span<const int> SpaceCore::survey() {
  sort();
  const Span<const int> order = ranking().order.first(allowed_count());
  estimate(order);
  return order;
}

void SpaceCore::share_out(Span<const int> order) {
  const Span<float> shares = weights().leaves();
  // A task that the operator allows again has an even share until the next update.
  shares.fill(1.0F / static_cast<float>(order.size()));
  for (int rank = 0; rank < order.size(); ++rank) {
    const Record& typical = memory_.estimates[rank];
    const float passed_over =
        std::exp(config_.focus * std::log(std::max(kNothing, 1.0F - typical.successes)));
    shares[order[rank]] =
        (typical.successes * passed_over + config_.floor) / (1.0F + typical.steps);
  }
  weights().rebuild();
  const float total = std::max(weights().total(), 1e-30F);

  const int easy = std::min(std::max(order.size() / 2, 3), order.size());
  for (int rank = 0; rank < order.size(); ++rank) {
    const float share = (rank < easy ? (1.0F - kUniformShare) / static_cast<float>(easy) : 0.0F) +
                        kUniformShare / static_cast<float>(order.size());
    float& weight = shares[order[rank]];
    weight /= total;
    weight += easy_first_ * (share - weight);
  }
  weights().rebuild();
}

// A neighbour counts for less the farther it is in rank. One pass down and one up sum them all.
void SpaceCore::estimate(Span<const int> order) {
  const float reach = std::max(config_.neighbourhood * static_cast<float>(order.size()), 0.7F);
  const float fade = std::exp(-1.0F / reach);
  // For an instance with nothing near it.
  const Record overall =
      std::accumulate(memory_.records.begin(), memory_.records.end(), Record{1e-6F, 0.0F, 1e-6F}) *
      1e-6F;
  Record sum;
  for (int rank = 0; rank < order.size(); ++rank)
    memory_.estimates[rank] = sum = sum * fade + memory_.records[order[rank]];
  sum = {};
  for (int rank = order.size() - 1; rank >= 0; --rank) {
    const Record& own = memory_.records[order[rank]];
    const Record nearby = memory_.estimates[rank] + sum + overall;
    const Record backed = own + nearby * (kBackingEpisodes / nearby.episodes);
    memory_.estimates[rank] = backed * (1.0F / backed.episodes);
    sum = (sum + own) * fade;
  }
}

float SpaceCore::judge_easy_first(Span<const int> order) {
  float value = 0.0F;
  float earlier_value = 0.0F;
  Record easiest;
  Record failures;
  for (int rank = 0; rank < order.size(); ++rank) {
    if (2 * rank < order.size()) {
      value += values()[order[rank]];
      earlier_value += memory_.earlier_values[order[rank]];
    }
    if (4 * rank < order.size()) easiest = easiest + memory_.records[order[rank]];
    failures = failures + memory_.estimates[rank] * (1.0F - memory_.estimates[rank].successes);
  }
  if (easiest.episodes < kNothing || failures.episodes < kNothing) return 0.0F;
  const float rise = (value - earlier_value) / (std::abs(value) + kNothing);
  const float length = failures.steps / failures.episodes * easiest.episodes / easiest.steps;
  // Practice at the frontier itself makes failures quick, so the latest length would keep it there.
  // This average moves only as the learner improves.
  const float rate = kFailureAveraging * std::clamp(rise, 1e-6F, 1.0F);
  failure_length_weight_ += rate * (1.0F - failure_length_weight_);
  failure_length_ += rate / failure_length_weight_ * (length - failure_length_);
  // While the values leap, the critic is still finding its scale, and its ranking says little.
  return (1.0F - ramp(rise, kLeapingRise, 1.5F * kLeapingRise)) *
         ramp(rise, 0.0F, config_.rising_value) *
         ramp(failure_length_, config_.long_failure, 1.1F * config_.long_failure);
}

void SpaceCore::own_fields(Archive& archive) {
  RankingTeacher::own_fields(archive);
  points_.fields(archive);
  archive.field(easy_first_);
  archive.field(failure_length_);
  archive.expect(is_within(archive.field(failure_length_weight_), 0.0F, 1.0F));
  archive.table(memory_.earlier_values);
  if (archive.migrating()) archive.array(weights().leaves());
  archive.rows(space().tasks, [&](int task) {
    Record& record = memory_.records[task];
    archive.field(record.episodes);
    archive.field(record.successes);
    archive.field(record.steps);
  });
}

}  // namespace rung
