#include "rung/meta/sequence_fit.hpp"

#include <algorithm>

#include "rung/core/eigen.hpp"
#include "rung/nn/operations.hpp"

namespace rung {
namespace {

constexpr float kFewestSteps = 100.0F;
constexpr float kMostSteps = 4000.0F;

}  // namespace

Status SequenceFit::run(const Objective& objective, const Replay& replay, Span<float> weights,
                        const FitConfig& fit, Rng& rng, Workers& workers) {
  if (replay.lifetimes() == 0 || fit.fit_epochs == 0.0F) return {};
  const int shard_count = static_cast<int>(shards_.size());
  const auto step_rows = static_cast<float>(shard_count * Window::kLanes * window_rows_);
  const float steps = std::clamp(fit.fit_epochs * static_cast<float>(replay.rows()) / step_rows,
                                 kFewestSteps, kMostSteps);
  for (Shard& shard : shards_) shard.lanes = {};
  const Span<float> total = shards_[0].gradients;
  const Span<float> learned = weights.first(total.size());

  for (int step = 0; step < static_cast<int>(steps); ++step) {
    for (Shard& shard : shards_) refill_lanes(shard, replay, rng);
    workers.each(shard_count, [&](int index) {
      Shard& shard = shards_[index];
      shard.tape.reset();
      shard.gradients.fill(0.0F);
      const Matrix state{shard.state.data(), shard.state.size() / Window::kLanes, Window::kLanes};
      const Var loss = objective.loss(shard.tape, {weights, shard.gradients}, {replay, shard.lanes},
                                      state, shard.indices);
      shard.status = shard.tape.backward(scale(loss, 1.0F / step_rows));
      for (Window::Lane& lane : shard.lanes) lane.next_row += window_rows_;
    });
    for (int index = 0; index < shard_count; ++index) {
      RUNG_TRY(shards_[index].status);
      if (index > 0) as_array(total) += as_array(shards_[index].gradients);
    }
    AdamConfig config;
    config.learning_rate = fit.fit_learning_rate * (1.0F - static_cast<float>(step) / steps);
    config.max_gradient_norm = 1.0F;
    RUNG_TRY(adam_.step(config, learned, total));
  }
  return {};
}

void SequenceFit::refill_lanes(Shard& shard, const Replay& replay, Rng& rng) {
  for (int index = 0; index < Window::kLanes; ++index) {
    Window::Lane& lane = shard.lanes[index];
    if (lane.lifetime != nullptr && lane.next_row < lane.lifetime->rows) continue;
    lane = {&replay.entry(rng.below(replay.lifetimes())), 0};
    shard.state.row(index, shard.state.size() / Window::kLanes).fill(0.0F);
  }
}

}  // namespace rung
