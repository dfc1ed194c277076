#include "rung/teach/learnability.hpp"

namespace rung {

void LearnabilityCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  success_rates_ = buffers.success_rates;
  weigh_all();
}

void LearnabilityCore::on_record(const Lesson& lesson, const Result& result) {
  if (result.first_reported) {
    success_rates_.fill(0.0F);
    weigh_all();
  }
  // The average spans at least this many times the lessons of this task that are running.
  constexpr float kRounds = 3.0F;
  const float running = concurrency() * std::clamp(lesson.probability, 0.0F, 1.0F);
  const float step = config_.rate / std::max(1.0F, config_.rate * kRounds * (running - 1.0F));
  float& rate = success_rates_[lesson.task.index];
  rate += step * (result.success - rate);
  weights().set(lesson.task.index, config_.weight(rate));
}

void LearnabilityCore::weigh_all() {
  weights().set_all([&](int task) { return config_.weight(success_rates_[task]); });
}

}  // namespace rung
