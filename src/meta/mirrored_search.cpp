#include "rung/meta/mirrored_search.hpp"

#include "rung/teach/model.hpp"

namespace rung {

void WeightNoise::add_to(Span<float> weights) const {
  add_noise(part.in(weights).flat(), mirrored ? -sd : sd, seed);
}

void MirroredSearch::credit(WeightNoise noise, float excess) {
  noise.part.offset -= tuned_.offset;
  noise.sd = excess / (2.0F * noise.sd);
  noise.add_to(gradient_);
}

void MirroredSearch::pull_to_zero(Span<const float> weights, float strength) {
  const Span<const float> values = tuned_.in(weights).flat();
  for (int i = 0; i < values.size(); ++i) gradient_[i] += strength * values[i];
}

Status MirroredSearch::step(Span<float> weights, float rate) {
  AdamConfig config;
  config.learning_rate = rate;
  return adam_.step(config, tuned_.in(weights).flat(), gradient_);
}

void MirroredSearch::fields(Archive& archive) {
  archive.array(gradient_);
  adam_.fields(archive);
}

}  // namespace rung
