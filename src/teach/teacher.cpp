#include "rung/teach/teacher.hpp"

#include <atomic>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

constexpr TeacherTraits kNoTraits{"", {}};
constexpr Status kNotInitialised{Code::not_initialised, "the teacher"};
constexpr int kMaxCapacity = 1 << 20;
constexpr int kMaxOpenLessons = 1 << 24;
// Less weight than this in all counts as none.
constexpr float kLeastTotal = 1e-30F;

// A processor without atomic instructions has one core, and teachers do not start in interrupts.
#if ATOMIC_INT_LOCK_FREE == 2
std::atomic<unsigned> unseeded_teachers{0};
#else
unsigned unseeded_teachers = 0;
#endif

const char* mismatch_subject(SpaceKind kind) {
  if (kind == SpaceKind::discrete) return "this teacher over discrete tasks";
  return kind == SpaceKind::box ? "this teacher over a box" : "this teacher over instances";
}

class SpanBatch final : public ResultBatch {
 public:
  SpanBatch(Span<const Lesson> lessons, Span<const Episode> episodes)
      : lessons_(lessons), episodes_(episodes) {}
  int size() const override { return lessons_.size(); }
  Lesson lesson(int place) const override { return lessons_[place]; }
  Episode episode(int place) const override { return episodes_[place]; }

 private:
  Span<const Lesson> lessons_;
  Span<const Episode> episodes_;
};

}  // namespace

Status TeacherSize::check() const {
  RUNG_TRY(SpaceShape::check());
  RUNG_TRY(require(capacity >= 0 && capacity <= kMaxCapacity, Code::out_of_range, "capacity"));
  return require(open_lessons >= 1 && open_lessons <= kMaxOpenLessons, Code::out_of_range,
                 "open_lessons");
}

Teacher::Teacher() : traits_(&kNoTraits) {}

Status Teacher::check_base(const TeacherTraits& traits, const TeacherConfig& config,
                           const TaskSpace& space, const TeacherSize& size) {
  RUNG_TRY(space.check());
  RUNG_TRY(size.check());
  RUNG_TRY(require(size.kind == space.kind && size.tasks == space.tasks && size.dims == space.dims,
                   Code::wrong_size, "the task space"));
  RUNG_TRY(require(traits.spaces.has(space.kind), Code::unsupported, mismatch_subject(space.kind)));
  RUNG_TRY(check_settings(config.success));
  RUNG_TRY(config.region.check(space));
  if (!config.target)
    return require(!traits.needs.target || !config.region.empty(), Code::missing, "target");
  RUNG_TRY(require(config.region.empty(), Code::unsupported, "a target together with a region"));
  Task found;
  return find_target(space, *config.target, found);
}

void Teacher::start_base(const TeacherTraits& traits, const TeacherConfig& config,
                         const TaskSpace& space, const TeacherSize& size, Arena& arena) {
  traits_ = &traits;
  parts_ = Parts(arena, size, traits.drawing);
  const Span<float> bounds = arena.take<float>(2 * size.dims);
  space_ = space.with_own_bounds(bounds.row(0, size.dims), bounds.row(1, size.dims));
  parts_.limits.start(space_);
  parts_.aim.start(space_);
  Task found;
  if (config.target && find_target(space_, *config.target, found).ok()) parts_.aim.set(found);
  if (!config.region.empty()) parts_.aim.set(config.region);
  judge_.start(config.success);
  rng_ = Rng(seed_for(config), Stream::teacher);
  exploration_ = 0.0F;
  configured_aim_ = aim().fingerprint();
  limits_given_ = booted_ = false;
  initialised_ = true;
}

// The first such teacher has the seed 0. The others' are far from any that a user would choose.
std::uint64_t Teacher::seed_for(const TeacherConfig& config) {
  if (config.seed != kNoSeed) return config.seed;
  if (unseeded_place_ == 0) unseeded_place_ = ++unseeded_teachers;
  return std::uint64_t{unseeded_place_ - 1} << 32U;
}

void Teacher::finish_boot() {
  boot_limits_ = limits().fingerprint();
  booted_ = true;
}

Lesson Teacher::next() {
  if (initialised_ && !booted_) finish_boot();
  const std::uint64_t number = initialised_ ? parts_.ledger.open() : 0;
  Lesson lesson = initialised_ ? issue() : Lesson();
  limits().clip(lesson.task);
  constexpr std::uint64_t kNumberMask = (std::uint64_t{1} << Ledger::kNumberBits) - 1;
  const std::uint64_t mark = lesson.serial & ~kNumberMask;
  lesson.serial = mark == 0 ? number : mark | (number & kNumberMask);
  return lesson;
}

Status Teacher::next_all(Span<Lesson> lessons) {
  if (!initialised_) return kNotInitialised;
  for (Lesson& lesson : lessons) lesson = next();
  return {};
}

Status Teacher::record(const Lesson& lesson, const Episode& episode) {
  std::uint64_t number = 0;
  RUNG_TRY(check_open(lesson, number));
  RUNG_TRY(check_episode(episode));
  accept(lesson, episode, number);
  return {};
}

Status Teacher::record_all(Span<const Lesson> lessons, Span<const Episode> episodes) {
  RUNG_TRY(require(lessons.size() == episodes.size(), Code::wrong_size, "the list of episodes"));
  return record_all(SpanBatch(lessons, episodes));
}

Status Teacher::record_all(const ResultBatch& batch) {
  RUNG_TRY(check_all_open(batch));
  for (int place = 0; place < batch.size(); ++place) {
    const Lesson lesson = batch.lesson(place);
    accept(lesson, batch.episode(place), number_of(lesson.serial));
  }
  return {};
}

Status Teacher::abandon_all(const ResultBatch& batch) {
  RUNG_TRY(check_all_open(batch));
  for (int place = 0; place < batch.size(); ++place) RUNG_TRY(abandon(batch.lesson(place)));
  return {};
}

// The lessons are closed, so that one which is given twice is found, and then opened again.
Status Teacher::check_all_open(const ResultBatch& batch) {
  if (!initialised_) return kNotInitialised;
  Status status;
  int closed = 0;
  for (; closed < batch.size(); ++closed) {
    std::uint64_t number = 0;
    status = check_open(batch.lesson(closed), number);
    if (status.ok()) status = check_episode(batch.episode(closed));
    if (!status.ok()) break;
    parts_.ledger.close(number);
  }
  for (int place = 0; place < closed; ++place)
    parts_.ledger.reopen(number_of(batch.lesson(place).serial));
  return status;
}

Status Teacher::abandon(const Lesson& lesson) {
  std::uint64_t number = 0;
  RUNG_TRY(check_open(lesson, number));
  parts_.ledger.close(number);
  on_abandon(lesson, number);
  return {};
}

Status Teacher::update(const Report& report) {
  if (!initialised_) return kNotInitialised;
  RUNG_TRY(check_report(report, needs()));
  RUNG_TRY(require(report.trajectories || wanted_trajectories() == 0, Code::missing,
                   "report.trajectories"));
  return on_update(report);
}

bool Teacher::work(int slices) { return initialised_ && on_work(slices); }

Status Teacher::probabilities(Span<float> out) const {
  if (!initialised_) return kNotInitialised;
  RUNG_TRY(require(space_.finite(), Code::unsupported, "a list of probabilities over a box"));
  RUNG_TRY(require(out.size() == space_.tasks, Code::wrong_size, "the list of probabilities"));
  weigh(out);
  // Summed in blocks, since one running sum loses the digits of a million small weights.
  constexpr int kBlock = 1024;
  float total = 0.0F;
  for (int first = 0; first < out.size(); first += kBlock) {
    float block = 0.0F;
    for (int task = first; task < std::min(first + kBlock, out.size()); ++task)
      block += out[task] = allowed(task) ? out[task] : 0.0F;
    total += block;
  }
  const bool usable = is_within(total, kLeastTotal, 1e38F);
  const float uniform = 1.0F / static_cast<float>(allowed_count());
  for (int task = 0; task < out.size(); ++task)
    out[task] = usable ? out[task] / total : allowed(task) ? uniform : 0.0F;
  return {};
}

Task Teacher::preview(Rng& rng) const {
  if (!initialised_) return {};
  Task task = draw(rng).task;
  limits().clip(task);
  return task;
}

Status Teacher::allow(int task, bool permitted) {
  if (!initialised_) return kNotInitialised;
  const int before = allowed_count();
  RUNG_TRY(parts_.limits.allow(task, permitted));
  limits_given_ = true;
  if (allowed_count() == before) return {};
  weights().recount(task);
  on_allow(task);
  return {};
}

Status Teacher::confine(Span<const float> low, Span<const float> high) {
  if (!initialised_) return kNotInitialised;
  const std::uint32_t before = limits().fingerprint();
  RUNG_TRY(parts_.limits.confine(low, high));
  limits_given_ = true;
  if (limits().fingerprint() != before) on_confine();
  return {};
}

Status Teacher::set_target(const Task& task) {
  if (!initialised_) return kNotInitialised;
  Task found;
  RUNG_TRY(find_target(space_, task, found));
  RUNG_TRY(check_aim(&found));
  if (parts_.aim.set(found)) on_aim();
  return {};
}

Status Teacher::set_region(const Region& region) {
  if (!initialised_) return kNotInitialised;
  RUNG_TRY(region.check(space_));
  RUNG_TRY(require(!needs().target || !region.empty(), Code::missing, "target"));
  RUNG_TRY(check_aim(nullptr));
  if (parts_.aim.set(region)) on_aim();
  return {};
}

Lesson Teacher::draw(Rng& rng) const {
  return weights().size() > 0 ? lesson_at(rng.uniform(), rng) : draw_uniform(rng);
}

void Teacher::weigh(Span<float> weights) const {
  for (int task = 0; task < weights.size(); ++task) weights[task] = chance_of(task);
}

Lesson Teacher::lesson_at(float point, Rng& rng) const {
  const float uniform_share = weights().total() < kLeastTotal ? 1.0F : exploration_;
  int task = 0;
  if (point >= uniform_share) {
    task = weights().find((point - uniform_share) / (1.0F - uniform_share), rng);
  } else {
    // The point keeps a few tasks evenly spread, but has too few digits to be fair to many.
    constexpr int kFewTasks = 256;
    const int count = allowed_count();
    const auto spread = static_cast<int>(point / uniform_share * static_cast<float>(count));
    task = limits().tasks().at(count <= kFewTasks ? std::min(spread, count - 1) : rng.below(count));
  }
  return lesson_for(task, chance_of(task));
}

float Teacher::chance_of(int task) const {
  const float total = weights().total();
  if (total < kLeastTotal) return 1.0F / static_cast<float>(allowed_count());
  const float by_weight = (1.0F - exploration_) * (weights()[task] / total);
  return exploration_ > 0.0F ? by_weight + exploration_ / static_cast<float>(allowed_count())
                             : by_weight;
}

Lesson Teacher::lesson_for(int task, float probability) const {
  return {space_.task(task), 0, probability};
}

Interval Teacher::aimed_bounds(int dim) const {
  const auto [lowest, highest] = limits().bounds(dim);
  const auto [low, high] = aim().bounds(dim);
  return {std::clamp(low, lowest, highest), std::clamp(high, lowest, highest)};
}

Status Teacher::check_open(const Lesson& lesson, std::uint64_t& number) const {
  if (!initialised_) return kNotInitialised;
  number = number_of(lesson.serial);
  RUNG_TRY(parts_.ledger.check_open(number));
  RUNG_TRY(require(space_.contains(lesson.task), Code::out_of_range, "the lesson's task"));
  return require(is_finite(lesson.probability), Code::not_finite, "the lesson's probability");
}

void Teacher::accept(const Lesson& lesson, const Episode& episode, std::uint64_t number) {
  parts_.ledger.note_lateness(number);
  parts_.ledger.close(number);
  Result result = judge_.judge(episode, concurrency());
  result.number = number;
  on_record(lesson, result);
}

}  // namespace rung
