#include "rung/meta/surveyor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

constexpr int kKnots = DifficultyMap::kKnots;
// A line needs this many episodes, and forgets beyond the second number, where floats stop adding.
constexpr float kFewestEpisodes = 12.0F;
constexpr float kMostEpisodes = 1e6F;
// A slope below this share of the usual one is flat.
constexpr float kFlatShare = 0.4F;
// A slice with lower grades lures no teacher, and may just be hard.
constexpr float kLuringGrade = 0.2F;
// What is added to the score of a task that is surely barren.
constexpr float kBarrenBias = -2.0F;
// The mean map follows about this many of the latest lifetimes.
constexpr int kMapLifetimes = 24;
// The map's level is taken after this many ticks, and its curves over the lifetime's first half.
constexpr int kLevelTicks = 5;
constexpr int kEarlyEpisodes = 100;
// An update with more episodes than this slows the learner's clock.
constexpr float kUpdateEpisodes = 96.0F;

constexpr int kDimSlices = 2 * (kKnots - 1);

int slice_of(int dim, float unit) { return dim * kDimSlices + static_cast<int>(unit * kDimSlices); }

bool is_barren(Span<const float> point, Span<const float> slices) {
  for (int dim = 0; dim < point.size(); ++dim) {
    if (slices[slice_of(dim, point[dim])] > 0.5F) return true;
  }
  return false;
}

}  // namespace

void GradeLine::add(float skill, float grade) {
  episodes_ = std::min(episodes_ + 1.0F, kMostEpisodes);
  const float weight = 1.0F / episodes_;
  const float more_skill = skill - mean_skill_;
  const float more_grade = grade - mean_grade_;
  mean_skill_ += weight * more_skill;
  mean_grade_ += weight * more_grade;
  skill_variance_ = (1.0F - weight) * (skill_variance_ + weight * more_skill * more_skill);
  grade_variance_ = (1.0F - weight) * (grade_variance_ + weight * more_grade * more_grade);
  covariance_ = (1.0F - weight) * (covariance_ + weight * more_skill * more_grade);
}

float GradeLine::slope() const { return covariance_ / (skill_variance_ + 1e-4F); }

float GradeLine::flatness(float usual) const {
  if (episodes_ < kFewestEpisodes || usual <= 1e-3F) return 0.0F;
  const float error = std::sqrt((grade_variance_ + 0.01F) / (episodes_ * skill_variance_ + 1e-4F));
  return std::clamp(2.0F - 2.0F * (std::abs(slope()) + error) / (kFlatShare * usual), 0.0F, 1.0F);
}

void GradeLine::fields(Archive& archive) {
  for (float* size : {&episodes_, &skill_variance_, &grade_variance_})
    archive.array({size, 1}, 0.0F, kMaxMagnitude);
  for (float* mean : {&mean_skill_, &mean_grade_, &covariance_})
    archive.array({mean, 1}, -kMaxMagnitude, kMaxMagnitude);
}

// Reads a lifetime's episodes as a general teacher would, with hindsight of the range of returns.
class Surveyor::Reader {
 public:
  explicit Reader(const LifetimeRecord& lifetime)
      : record(lifetime), episodes(count_events(record.until_solved(), EventKind::episode)) {
    Cues cues{};
    cues[Cue::one] = 1.0F;
    scorer_.start(Scorer::general_weights());
    scorer_.tick(cues);
    judge_.start({});
    for (const Event& event : record.until_solved()) {
      if (event.kind == EventKind::episode)
        judge_.judge({event.value, event.success != 0, event.steps}, static_cast<float>(episodes));
    }
    if (const int updates = count_events(record.until_solved(), EventKind::update); updates > 0) {
      clock.pace = std::min(
          kUpdateEpisodes * static_cast<float>(updates) / static_cast<float>(episodes + 1), 1.0F);
    }
  }

  const Controls& controls() const { return scorer_.controls(); }
  int tick_episodes() const { return static_cast<int>(Clock::kTickEpisodes / clock.pace); }
  // Calls visit(number from 0, task, grade) for the first `most` episodes.
  template <class Visit>
  void each(int most, Visit visit) const {
    const Standards standards{scorer_, judge_, clock, 0.0F, 1.0F, controls().failure_credit};
    int number = 0;
    for (const Event& event : record.until_solved()) {
      if (event.kind != EventKind::episode || number >= most) continue;
      visit(number++, event.task, standards.grade(event.success != 0 ? 1.0F : 0.0F, event.value));
    }
  }

  const LifetimeRecord& record;
  int episodes;
  Clock clock;

 private:
  Scorer scorer_;
  SuccessJudge judge_;
};

Surveyor::Surveyor(Arena& arena, const SpaceShape& shape) : space_{shape, {}, {}, {}} {
  const int places = by_task() ? shape.tasks : shape.dims * kSlices;
  lines_ = arena.take<GradeLine>(places);
  barren_ = arena.take<float>(places);
  aimed_ = arena.take<std::uint8_t>(places);
  means_ = arena.take<float>(GeneralMixer::survey_floats(shape));
  latest_ = arena.take<float>(GeneralMixer::survey_floats(shape));
  aim_ = arena.take<Interval>(shape.dims);
  map_ = DifficultyMap(arena, shape.dims);
}

Surveyor::Point Surveyor::point_of(const Task& task) const {
  const Task whole = space_.finite() ? space_.task(task.index) : task;
  Point point{};
  for (int dim = 0; dim < space_.dims; ++dim)
    point[dim] = std::clamp(space_.to_unit(dim, whole.context[dim]), 0.0F, 0x1.FFFFFEp-1F);
  return point;
}

void Surveyor::add(const LifetimeRecord& record) {
  if (by_task()) {
    add_to_tasks(record);
  } else {
    add_to_map(record);
  }
  ++lifetimes_;
  find_barren_places();
}

// Skill is the share of the lifetime that has passed.
void Surveyor::add_to_tasks(const LifetimeRecord& record) {
  const Reader reader(record);
  if (record.target) aimed_[record.target->index] = 1;
  reader.each(reader.episodes, [&](int number, const Task& task, float grade) {
    const float age = static_cast<float>(number) / static_cast<float>(reader.episodes);
    lines_[task.index].add(age, grade);
    const Span<float> early = means_.row(task.index, 2);
    const float weight = std::exp(-12.0F * age);
    early[0] += weight;
    early[1] += weight / early[0] * (grade - early[1]);
  });
}

void Surveyor::start_map(const Reader& reader, Span<const float> survey) {
  const std::optional<Task>& target = reader.record.target;
  const Point goal = target ? point_of(*target) : Point();
  for (int dim = 0; dim < space_.dims; ++dim)
    aim_[dim] = target ? Interval{goal[dim], goal[dim]} : Interval{0.0F, 1.0F};
  map_.reset(aim_, reader.controls(), {survey, {}, {}}, space_);
}

// For a slice, skill is the map's logit with that one dimension left out.
void Surveyor::add_to_map(const LifetimeRecord& record) {
  const Reader reader(record);
  start_map(reader, lifetimes_ > 0 ? means_ : Span<float>());
  for (int dim = 0; dim < space_.dims && record.target; ++dim)
    aimed_[slice_of(dim, aim_[dim][0])] = 1;
  const int tick_episodes = std::min(reader.tick_episodes(), std::max(reader.episodes, 1));
  const int early_ticks = std::max(reader.episodes / tick_episodes / 2, 1);
  latest_.fill(0.0F);
  float level = 0.0F;
  int ticks = 0;
  reader.each(reader.episodes, [&](int number, const Task& task, float grade) {
    Point storage = point_of(task);
    const Span<float> point(storage.data(), space_.dims);
    for (int dim = 0; dim < space_.dims; ++dim) {
      const float own = std::exchange(point[dim], 0.5F);
      lines_[slice_of(dim, own)].add(map_.read(point).logit, grade);
      point[dim] = own;
    }
    if (!is_barren(point, barren_)) map_.learn(point, grade, reader.controls(), reader.clock);
    if ((number + 1) % tick_episodes != 0) return;
    map_.tick(aim_, reader.controls(), reader.clock);
    if (++ticks > early_ticks) return;
    const float before = latest_[0];
    map_.add_to_survey(latest_, 1.0F / static_cast<float>(early_ticks));
    if (ticks <= kLevelTicks) level = (latest_[0] - before) * static_cast<float>(early_ticks);
  });
  latest_[0] = level;
  const float weight = 1.0F / static_cast<float>(std::min(lifetimes_ + 1, kMapLifetimes));
  for (int i = 0; i < means_.size(); ++i) means_[i] += weight * (latest_[i] - means_[i]);
}

// The usual slope is the mean over all episodes of the places that are compared.
void Surveyor::find_barren_places() {
  const int compared = by_task() ? space_.tasks : kSlices;
  for (int first = 0; first < lines_.size(); first += compared) {
    float episodes = 1.0F;
    float usual = 0.0F;
    for (const GradeLine& line : lines_.slice(first, compared)) {
      episodes += line.episodes();
      usual += line.episodes() * std::abs(line.slope());
    }
    for (int place = first; place < first + compared; ++place) {
      const bool spared =
          aimed_[place] != 0 || (!by_task() && lines_[place].mean_grade() < kLuringGrade);
      barren_[place] = spared ? 0.0F : lines_[place].flatness(usual / episodes);
    }
  }
}

void Surveyor::write(Span<float> survey) const {
  if (by_task()) {
    for (int task = 0; task < space_.tasks; ++task) {
      const Span<float> preview = survey.row(task, GeneralMixer::kPreviewFloats);
      preview[GeneralMixer::kFirstGrade] = means_.row(task, 2)[1];
      preview[GeneralMixer::kBias] = kBarrenBias * barren_[task];
    }
    return;
  }
  // A knot's effort is the mean barrenness of the slices on either side.
  static_assert(kSlices == kDimSlices);
  survey.copy_from(means_);
  for (int dim = 0; dim < space_.dims; ++dim) {
    const Span<const float> slices = barren_.row(dim, kSlices);
    for (int knot = 0; knot < kKnots; ++knot) {
      survey[1 + (2 * dim + 1) * kKnots + knot] =
          0.5F * (slices[std::max(2 * knot - 1, 0)] + slices[std::min(2 * knot, kSlices - 1)]);
    }
  }
}

float Surveyor::early_error(const LifetimeRecord& record, Span<const float> survey) {
  const Reader reader(record);
  float squares = 0.0F;
  if (by_task()) {
    // A task's first grade, or else half the mean so far, counts as one more of its episodes.
    latest_.fill(0.0F);
    float mean = 0.0F;
    reader.each(kEarlyEpisodes, [&](int number, const Task& task, float grade) {
      const Span<float> seen = latest_.row(task.index, 2);
      const float first =
          survey.empty()
              ? 0.5F * mean
              : survey.row(task.index, GeneralMixer::kPreviewFloats)[GeneralMixer::kFirstGrade];
      const float error = grade - (first + seen[1]) / (1.0F + seen[0]);
      squares += error * error;
      seen[0] += 1.0F;
      seen[1] += grade;
      mean += (grade - mean) / static_cast<float>(number + 1);
    });
    return squares;
  }
  start_map(reader, survey);
  reader.each(kEarlyEpisodes, [&](int /*number*/, const Task& task, float grade) {
    const Point point = point_of(task);
    const float error =
        grade - map_.learn({point.data(), space_.dims}, grade, reader.controls(), reader.clock);
    // The map leaves barren slices out, so they do not count.
    if (!is_barren({point.data(), space_.dims}, barren_)) squares += error * error;
  });
  return squares;
}

void Surveyor::fields(Archive& archive) {
  archive.field(lifetimes_, 0, 1 << 30);
  for (GradeLine& line : lines_) line.fields(archive);
  archive.array(aimed_, 1);
  archive.array(means_, -kMaxMagnitude, kMaxMagnitude);
  if (archive.loading()) find_barren_places();
}

}  // namespace rung
