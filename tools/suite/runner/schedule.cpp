#include "schedule.hpp"

#include "rung/teach/rule.hpp"

namespace rung::suite {
namespace {

constexpr int kLeastEpisodes = 8;       // That the level is moved by.
constexpr float kPassMark = 0.2F;       // The level rises above this pass rate, and falls below it.
constexpr float kStride = 0.3F;         // The move, for each unit of the difference.
constexpr float kRevisionShare = 0.4F;  // Of the lessons, at an earlier level.
constexpr float kLatestArrival = 0.5F;  // The share of the budget by which the route is walked.

struct ScheduleConfig : TeacherConfig {
  const Disguise* disguise = nullptr;
};

class Schedule : public Rule<ScheduleConfig> {
 public:
  static constexpr TeacherTraits kTraits{"schedule", kAnySpace};

 protected:
  ~Schedule() = default;

  void start(const Config& config, const Buffers& /*buffers*/) override {
    disguise_ = config.disguise;
    level_ = budget_spent_ = 0.0F;
    episodes_ = passes_ = 0;
  }

  Lesson draw(Rng& rng) const override {
    const float level = std::max(level_, std::min(budget_spent_ / kLatestArrival, 1.0F));
    return {disguise_->on_route(rng.chance(kRevisionShare) ? level * rng.uniform() : level, rng)};
  }

  // An episode passes if it succeeds, or earns the return that would solve the problem.
  void on_record(const Lesson& /*lesson*/, const Result& result) override {
    const Problem& problem = disguise_->problem();
    const bool succeeded = !result.from_return && result.success > 0.0F;
    const bool earned =
        !problem.measure.by_success && result.total_return >= problem.measure.solved_score;
    ++episodes_;
    passes_ += succeeded || earned ? 1 : 0;
    budget_spent_ += static_cast<float>(result.steps) / static_cast<float>(problem.budget.steps);
  }

  Status on_update(const Report& /*report*/) override {
    if (episodes_ < kLeastEpisodes) return {};
    const float rate = static_cast<float>(passes_) / static_cast<float>(episodes_);
    level_ = std::clamp(level_ + kStride * (rate - kPassMark), 0.0F, 1.0F);
    episodes_ = passes_ = 0;
    return {};
  }

 private:
  const Disguise* disguise_ = nullptr;
  float level_ = 0.0F;
  float budget_spent_ = 0.0F;
  int episodes_ = 0;
  int passes_ = 0;
};

}  // namespace

std::shared_ptr<Teacher> make_schedule(const Disguise& disguise, std::uint64_t seed) {
  struct Held {
    Borrowing<Schedule> teacher;
    host::HeapMemory memory;
  };
  const Problem& problem = disguise.problem();
  ScheduleConfig config;
  config.seed = seed;
  config.target = problem.target;
  config.disguise = &disguise;
  const TeacherSize size = Borrowing<Schedule>::default_size(problem.space);
  const auto held = std::make_shared<Held>();
  held->memory = host::HeapMemory(Borrowing<Schedule>::memory_bytes(size));
  host::check(held->teacher.init(config, problem.space, size, held->memory));
  return {held, &held->teacher};
}

}  // namespace rung::suite
