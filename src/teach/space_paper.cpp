#include "rung/teach/space_paper.hpp"

#include <cmath>

namespace rung {
namespace {

constexpr std::uint64_t kReleasedStepsPerInstance = 100;

}  // namespace

void SpacePaperCore::start(const Config& config, const Buffers& buffers) {
  eta_ = config.eta;
  kappa_ = config.kappa;
  set_size_ = 1;
  turn_ = 0;
  steps_ = 0;
  released_ = config.ranking == SpaceRanking::released;
  mean_value_ = 0.0F;
  buffers.keys[rng().below(space().tasks)] = 1.0F;
  start_ranking(buffers);
  sorted_ = true;
}

Span<const int> SpacePaperCore::current_set() const {
  if (!sorted_) sort();
  sorted_ = true;
  return ranking().order.first(std::min(set_size_, allowed_count()));
}

void SpacePaperCore::weigh(Span<float> weights) const {
  weights.fill(0.0F);
  for (const int task : current_set()) weights[task] = 1.0F;
}

Lesson SpacePaperCore::draw(Rng& /*rng*/) const {
  const Span<const int> set = current_set();
  return lesson_for(set[turn_ % set.size()], 1.0F / static_cast<float>(set.size()));
}

Lesson SpacePaperCore::issue() {
  const Lesson lesson = draw(rng());
  turn_ = (turn_ + 1) % current_set().size();
  return lesson;
}

void SpacePaperCore::on_record(const Lesson& /*lesson*/, const Result& result) {
  steps_ += static_cast<std::uint64_t>(std::max(result.steps, 1));
}

Status SpacePaperCore::on_update(const Report& report) {
  if (released_ && steps_ < kReleasedStepsPerInstance * current_set().size()) return {};
  Span<const float> fresh;
  RUNG_TRY(ask(report.critic, fresh));
  steps_ = 0;
  float mean = 0.0F;
  for (const int task : current_set()) mean += std::abs(fresh[task]);
  mean /= static_cast<float>(current_set().size());
  if (mean >= (1.0F - eta_) * mean_value_ && mean <= (1.0F + eta_) * mean_value_) {
    set_size_ = std::min(set_size_ + kappa_, space().tasks);
  }
  mean_value_ = mean;
  for (int task = 0; task < fresh.size(); ++task)
    ranking().keys[task] = released_ ? -fresh[task] : fresh[task] - values()[task];
  ranking().values.copy_from(fresh);
  sort();
  return {};
}

void SpacePaperCore::own_fields(Archive& archive) {
  RankingTeacher::own_fields(archive);
  archive.field(set_size_, 1, kMaxTasks);
  archive.field(turn_, 0, kMaxTasks);
  archive.field(mean_value_);
  if (!archive.migrating()) archive.field(steps_);
}

}  // namespace rung
