#include "rung/envs/hypercube.hpp"

#include <algorithm>

namespace rung {
namespace {

constexpr int kFull = 100;
constexpr int kMastery = 75;

int cell_of(float coordinate) {
  return std::clamp(static_cast<int>(coordinate * Hypercube::kSide), 0, Hypercube::kSide - 1);
}

}  // namespace

float Hypercube::visit(const Task& task) {
  const int x = cell_of(task.context[0]);
  const int y = cell_of(task.context[1]);
  const auto prepared = [&](int left, int down) {
    return x >= left && y >= down && counters_[(y - down) * kSide + x - left] >= kMastery;
  };
  std::uint8_t& counter = counters_[y * kSide + x];
  const bool learnable = x + y == 0 || prepared(1, 0) || prepared(0, 1) || prepared(1, 1);
  if (learnable && counter < kFull) ++counter;
  return static_cast<float>(counter) / kFull;
}

float Hypercube::score() const {
  const auto mastered = std::count_if(counters_.begin(), counters_.end(),
                                      [](int counter) { return counter > kMastery; });
  return static_cast<float>(mastered) / (kSide * kSide);
}

Status Hypercube::step(Teacher& teacher, Listener& listener) {
  const Lesson lesson = teacher.next();
  const float value = visit(lesson.task);
  const Episode episode{value, value > static_cast<float>(kMastery) / kFull, 1};
  ++steps_taken;
  RUNG_TRY(teacher.record(lesson, episode));
  RUNG_TRY(listener.on_episode(lesson, episode));
  Report report;
  RUNG_TRY(listener.on_update(report));
  return teacher.update(report);
}

Status Hypercube::evaluate(const Task& /*task*/, const Trial& /*trial*/, Rng& /*rng*/,
                           Evaluation& result) {
  result = {score()};
  return {};
}

Status Hypercube::check(const Needs& needs) const {
  return require(!needs.losses && !needs.scores && !needs.critic, Code::missing,
                 "a learner with losses and a critic, which this teacher needs,");
}

void Hypercube::fields(Archive& archive) {
  archive.label("hypercube");
  archive.field(steps_taken);
  archive.array(counters_, kFull);
}

}  // namespace rung
