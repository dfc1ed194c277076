#include "rung/teach/manual.hpp"

#include <cmath>
#include <numeric>

namespace rung {
namespace {

constexpr float kWholeSuccess = 255.0F;
// The return has stopped rising when the window's newer half gains less than this share of the
// range of returns over its older half.
constexpr float kLevelRise = 0.02F;

// An entry that a list lacks reads as 0.
bool has_limit(const Numbers& limits, int stage) { return limits[stage] > 0.0F; }

}  // namespace

Status ManualCore::check(const Config& config, const TaskSpace& space,
                         const TeacherSize& size) const {
  RUNG_TRY(require(!config.stage_tasks.empty(), Code::missing, "stage_tasks"));
  for (const float task : config.stage_tasks) {
    RUNG_TRY(require(task == std::floor(task) && space.contains(static_cast<int>(task)),
                     Code::out_of_range, "stage_tasks"));
  }
  const int stages = config.stage_tasks.size();
  RUNG_TRY(require(config.stage_episodes.size() <= stages, Code::wrong_size, "stage_episodes"));
  RUNG_TRY(require(config.stage_steps.size() <= stages, Code::wrong_size, "stage_steps"));
  RUNG_TRY(require(config.stage_returns.size() <= stages, Code::wrong_size, "stage_returns"));
  RUNG_TRY(require(config.first_stage < stages, Code::out_of_range, "first_stage"));
  const bool promotes = config.promotion_success_rate > 0.0F;
  RUNG_TRY(require(!promotes || config.demotion_success_rate <= config.promotion_success_rate,
                   Code::out_of_range, "demotion_success_rate"));
  for (int stage = 0; stage + 1 < stages; ++stage) {
    RUNG_TRY(require(promotes || has_limit(config.stage_episodes, stage) ||
                         has_limit(config.stage_steps, stage) ||
                         stage < config.stage_returns.size(),
                     Code::missing,
                     "a way to leave a stage (stage_episodes, stage_steps, stage_returns or "
                     "promotion_success_rate)"));
  }
  return require(config.window_episodes <= size.capacity, Code::out_of_range, "window_episodes");
}

void ManualCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  window_.successes = buffers.successes.first(config.window_episodes);
  window_.returns = buffers.returns.first(config.window_episodes);
  enter(config.first_stage);
}

Lesson ManualCore::issue() {
  Lesson lesson = draw(rng());
  lesson.origin = stage_;
  if (is_judged(lesson)) {
    running_successes_.expect(lessons_issued());
    running_returns_.expect(lessons_issued());
  }
  return lesson;
}

// A lesson of an earlier stage's task, or one that stands in for a ruled-out task, spends the
// stage's episodes and steps but is not judged.
void ManualCore::on_record(const Lesson& lesson, const Result& result) {
  if (result.first_reported) {
    window_.successes.fill(0);
    running_successes_.zero_results();
  }
  if (lesson.origin != stage_) return;
  ++episodes_;
  steps_ += static_cast<std::uint64_t>(result.steps);
  if (is_judged(lesson)) {
    add_to_window(running_successes_.add(result.number, result.success),
                  running_returns_.add(result.number, result.total_return));
  }
  const int change = limit_reached() ? 1 : verdict();
  if (change != 0) enter(stage_ + change);
}

void ManualCore::on_abandon(const Lesson& lesson, std::uint64_t number) {
  if (is_judged(lesson))
    add_to_window(running_successes_.abandon(number), running_returns_.abandon(number));
}

void ManualCore::enter(int stage) {
  stage_ = stage;
  episodes_ = steps_ = judged_ = 0;
  running_successes_.restart(lessons_issued());
  running_returns_.restart(lessons_issued());
  weigh_stages();
}

void ManualCore::weigh_stages() {
  for (int stage = 0; stage < config_.stage_tasks.size(); ++stage)
    weights().set(task_of(stage), 0.0F);
  for (int stage = 0; stage <= stage_; ++stage) {
    const float share = stage == stage_ ? 1.0F - config_.earlier_share
                                        : config_.earlier_share / static_cast<float>(stage_);
    weights().set(task_of(stage), weights()[task_of(stage)] + share);
  }
}

void ManualCore::add_to_window(const Cohorts::Mean& successes, const Cohorts::Mean& returns) {
  const int size = config_.window_episodes;
  const float success = std::clamp(successes.value, 0.0F, 1.0F);
  for (int added = 0; added < std::min(successes.count, size); ++added) {
    const auto place = static_cast<int>(judged_++ % size);
    window_.successes[place] =
        static_cast<std::uint8_t>(std::floor(kWholeSuccess * success + 0.5F));
    window_.returns[place] = returns.value;
  }
}

float ManualCore::mean_return(int first, int count) const {
  const auto oldest = static_cast<int>(judged_ % config_.window_episodes);
  Cohorts::Mean mean;
  for (int age = first; age < first + count; ++age)
    mean.add({1, window_.returns[(oldest + age) % config_.window_episodes]});
  return mean.value;
}

bool ManualCore::limit_reached() const {
  const auto reached = [&](const Numbers& limits, std::uint64_t count) {
    return has_limit(limits, stage_) && to_float(count) >= limits[stage_];
  };
  return stage_ + 1 < config_.stage_tasks.size() &&
         (reached(config_.stage_episodes, episodes_) || reached(config_.stage_steps, steps_));
}

int ManualCore::verdict() const {
  const int size = config_.window_episodes;
  if (judged_ < static_cast<std::uint64_t>(size)) return 0;
  const std::uint32_t total =
      std::accumulate(window_.successes.begin(), window_.successes.end(), std::uint32_t{0});
  const float rate = static_cast<float>(total) / (kWholeSuccess * static_cast<float>(size));
  const int back = stage_ > 0 && rate < config_.demotion_success_rate ? -1 : 0;
  if (stage_ + 1 == config_.stage_tasks.size()) return back;
  if (stage_ < config_.stage_returns.size() &&
      mean_return(0, size) >= config_.stage_returns[stage_])
    return 1;
  if (config_.promotion_success_rate == 0.0F || rate < config_.promotion_success_rate) return back;
  if (!judge().from_return()) return 1;
  const RecentRange& range = judge().returns();
  const float rise = mean_return(size - size / 2, size / 2) - mean_return(0, size / 2);
  return rise <= kLevelRise * (range.high() - range.low()) ? 1 : 0;
}

void ManualCore::own_fields(Archive& archive) {
  if (archive.migrating()) return fields_of_format_1(archive);
  // The list may have been edited, so the stage is found again by its task: the nearest that fits.
  int saved_stage = stage_;
  int saved_task = task_of(stage_);
  const int place = archive.field(saved_stage, 0, kMaxTaskDims - 1);
  const int task = archive.field(saved_task, 0, kMaxTasks);
  int found = -1;
  for (int stage = 0; stage < config_.stage_tasks.size(); ++stage) {
    if (task_of(stage) == task && (found < 0 || std::abs(stage - place) < std::abs(found - place)))
      found = stage;
  }
  archive.keep_if(found >= 0, "the present stage's task");
  if (archive.loading()) enter(found);
  archive.field(episodes_);
  archive.field(steps_);
  archive.section("window", 1, [&] {
    archive.depends_on("window_episodes", config_.window_episodes);
    archive.field(judged_);
    archive.array(window_.successes);
    archive.array(window_.returns, -2.0F * kMaxMagnitude, 2.0F * kMaxMagnitude);
    running_successes_.fields(archive);
    running_returns_.fields(archive);
  });
}

void ManualCore::on_load() {
  weights().fill(0.0F);
  weigh_stages();
}

void ManualCore::fields_of_format_1(Archive& archive) {
  archive.field(stage_, 0, kMaxTaskDims - 1);
  archive.field(episodes_);
  archive.array(window_.successes, 1);
  if (!archive.loading()) return;
  stage_ = std::min(stage_, config_.stage_tasks.size() - 1);
  for (std::uint8_t& success : window_.successes) success *= 255;
  // Format 1 kept no returns, so a window that must judge them is filled anew.
  judged_ = config_.stage_returns.empty() ? episodes_ : 0;
}

}  // namespace rung
