#include "rung/teach/learnability.hpp"

namespace rung {

void LearnabilityCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  success_rates_ = buffers.success_rates;
}

void LearnabilityCore::weigh(Span<float> weights) const {
  for (int task = 0; task < weights.size(); ++task) {
    weights[task] = config_.weight(success_rates_[task]);
  }
}

void LearnabilityCore::on_record(const Lesson& lesson, const Episode& episode) {
  float& rate = success_rates_[lesson.task.index];
  rate += config_.rate * ((episode.success ? 1.0F : 0.0F) - rate);
}

}  // namespace rung
