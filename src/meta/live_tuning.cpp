#include "rung/meta/live_tuning.hpp"

namespace rung {

void LiveTuning::tell(const WeightNoise& noise, const LifetimeRecord& record) {
  const LifetimeCost cost = LifetimeCost::of(record, unit_);
  if (noise.mirrored && pair_open_) search_.credit(noise, log_cost_ratio(cost, first_of_pair_));
  pair_open_ = !noise.mirrored;
  first_of_pair_ = cost;
}

Status LiveTuning::update(const MetaProgress& progress, int first_lifetime, Span<float> weights) {
  const int run = finished_ + progress.told;
  if (run < 2 * config_.pairs && !progress.ends_run()) {
    finished_ = run;
    return {};
  }
  const int left_before_batch = std::max(progress.total - progress.done + finished_, 0);
  const float share_left = static_cast<float>(left_before_batch) /
                           static_cast<float>(std::max(progress.total - first_lifetime, 1));
  RUNG_TRY(search_.step(weights, config_.rate * std::min(1.0F, 2.0F * share_left)));
  finished_ = 0;
  return {};
}

void LiveTuning::fields(Archive& archive) {
  archive.field(finished_, 0, 1 << 16);
  archive.field(pair_open_);
  archive.expect(archive.field(first_of_pair_.spent) >= 1.0F);
  archive.field(first_of_pair_.solved);
  search_.fields(archive);
}

// A pair that was half told gives no credit, since its first cost was counted in another way.
void LiveTuning::fields_of_format_1(Archive& archive) {
  search_.fields(archive);
  if (!archive.loading()) return;
  finished_ = 0;
  pair_open_ = false;
}

}  // namespace rung
