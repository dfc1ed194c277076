#include "rung/teach/general_mixer.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

constexpr float kRecentEpisodes = 48.0F;
constexpr float kChosenRate = 0.08F;
constexpr float kYouthTicks = 25.0F;
constexpr float kMemoryTicks = 25.0F;
// The clock slows when an update holds more episodes than this, or kRecentEpisodes run at once.
constexpr float kUpdateEpisodes = 96.0F;
constexpr int kMostCounted = 1 << 24;
// Scores are renewed in turn, beside that of the task that was run.
constexpr int kRescoredInTurn = 2;
constexpr float kLeastWeight = 1e-30F;

}  // namespace

void GeneralMixer::start(const Teacher& teacher, const SumTree& weights, const Model& model,
                         const Buffers& buffers) {
  teacher_ = &teacher;
  weights_ = &weights;
  records_ = buffers.records;
  Span<const float> survey =
      model.weights.slice(Scorer::kWeights, model.shape.weight_count() - Scorer::kWeights);
  // Meta-training starts from a blank one.
  if (std::all_of(survey.begin(), survey.end(), [](float number) { return number == 0.0F; }))
    survey = {};
  if (!records_.empty()) previews_ = survey;
  for (Candidates& candidates : buffers.candidates) {
    candidates = buffers.parts_of_candidates;
    candidates.start(teacher, {survey, model.frame().low, model.frame().high});
    candidates_ = &candidates;
  }
  scorer_.start(model.weights);
}

void GeneralMixer::begin(Rng& rng) {
  on_goals();
  scorer_.tick(gather_cues());
  if (candidates_ != nullptr) {
    candidates_->reset_map(scorer_.controls());
    candidates_->tick(standards(), rng);
  } else {
    // Without previews, all tasks are still alike.
    const float first = std::exp(score_of(0));
    weights_->set_all(
        [&](int task) { return previews_.empty() ? first : std::exp(score_of(task)); });
  }
}

Lesson GeneralMixer::draw(float point, Rng& rng) const {
  const Controls& controls = scorer_.controls();
  const TaskSpace& space = teacher_->space();
  const float unscored = controls.aim_share + controls.search_share;
  Lesson lesson;
  lesson.origin = kSearch;
  if (point < controls.aim_share) {
    lesson.task =
        space.finite() ? teacher_->aim().draw(rng) : candidates_->aim_in_box(controls, rng);
    if (!space.finite() || teacher_->allowed(lesson.task.index)) lesson.origin = kAim;
  } else if (point >= unscored && chosen_weight() > kLeastWeight) {
    const float within = std::min((point - unscored) / (1.0F - unscored), 0x1.FFFFFEp-1F);
    lesson.task = candidates_ != nullptr ? candidates_->choose(within, controls, rng)
                                         : space.task(weights_->find(within, rng));
    lesson.origin = kChoice;
  }
  if (lesson.origin == kSearch) {
    lesson.task = space.finite() ? space.task(teacher_->limits().tasks().draw(rng))
                                 : candidates_->search(controls, rng);
  }
  if (space.finite()) lesson.probability = chance_of(lesson.task.index);
  return lesson;
}

void GeneralMixer::weigh(Span<float> weights) const {
  for (int task = 0; task < weights.size(); ++task) weights[task] = chance_of(task);
}

float GeneralMixer::chosen_weight() const {
  return candidates_ != nullptr ? candidates_->total_weight() : weights_->total();
}

// What the aim or the scores cannot give, because it is ruled out, goes to the search.
float GeneralMixer::chance_of(int task) const {
  const Controls& controls = scorer_.controls();
  const TaskSet& aim = teacher_->aim().tasks();
  const float each_aimed = controls.aim_share / static_cast<float>(aim.size());
  const float total = chosen_weight();
  const float chosen =
      total > kLeastWeight ? 1.0F - controls.aim_share - controls.search_share : 0.0F;
  const float searched = 1.0F - chosen - each_aimed * static_cast<float>(allowed_in_aim_);
  const float weight = candidates_ != nullptr ? candidates_->weight_of(task) : (*weights_)[task];
  return (aim.contains(task) ? each_aimed : 0.0F) +
         searched / static_cast<float>(teacher_->limits().tasks().size()) +
         (chosen > 0.0F ? chosen * (weight / total) : 0.0F);
}

void GeneralMixer::on_issue(Rng& rng) {
  if (candidates_ != nullptr) candidates_->top_up(standards(), rng);
}

void GeneralMixer::on_record(const Lesson& lesson, const Result& result, Rng& rng) {
  if (result.first_reported) restart_grades();
  since_update_ = std::min(since_update_ + 1, kMostCounted);
  clock_.pace = std::min(update_pace_, kRecentEpisodes / teacher_->concurrency());
  lately_.episodes = std::min(lately_.episodes + 1.0F, kRecentEpisodes / clock_.pace);
  const float grade = standards().grade(result.success, result.total_return);
  lately_.steps += (static_cast<float>(result.steps) - lately_.steps) / lately_.episodes;
  lately_.grade += (grade - lately_.grade) / lately_.episodes;
  const float chosen_rate = lesson.origin == kChoice ? kChosenRate * clock_.pace : 0.0F;
  lately_.chosen_grade += chosen_rate * (grade - lately_.chosen_grade);

  // Of a region, only its own draws are a fair sample. Any episode on a target tells of it.
  const Aim& aim = teacher_->aim();
  const bool is_target = teacher_->has_target() && teacher_->space().finite();
  if (is_target ? aim.contains(lesson.task) : lesson.origin == kAim) {
    // A return that rises there is progress, even while every episode fails.
    Standards lenient = standards();
    lenient.failure_credit = 1.0F;
    aim_record_.add(result, lenient, kMemoryTicks);
  }
  since_tick_ += clock_.pace;
  if (since_tick_ >= Clock::kTickEpisodes) tick(rng);

  if (candidates_ != nullptr) return candidates_->learn(lesson.task, result, standards(), rng);
  TrackRecord& record = records_[lesson.task.index];
  record.add(result, standards(), memory_ticks());
  lately_.chosen_score += chosen_rate * (rescore(lesson.task.index) - lately_.chosen_score);
  lately_.chosen_progress += chosen_rate * (record.progress() - lately_.chosen_progress);
  for (int turn = 0; turn < kRescoredInTurn; ++turn) {
    if (clock_.pace < 1.0F && !rng.chance(clock_.pace)) continue;
    next_rescored_ = (next_rescored_ + 1) % records_.size();
    rescore(next_rescored_);
  }
}

void GeneralMixer::on_update() {
  if (since_update_ == 0) return;
  const float pace = std::min(kUpdateEpisodes / static_cast<float>(since_update_), 1.0F);
  update_pace_ += 0.5F * (pace - update_pace_);
  since_update_ = 0;
}

void GeneralMixer::on_allow(int task) {
  const bool allowed = teacher_->allowed(task);
  if (teacher_->aim().tasks().contains(task)) allowed_in_aim_ += allowed ? 1 : -1;
  if (candidates_ != nullptr && !allowed) candidates_->rule_out(task);
}

void GeneralMixer::on_goals() {
  allowed_in_aim_ = 0;
  for (int task = 0; task < teacher_->space().tasks; ++task)
    allowed_in_aim_ += teacher_->aim().tasks().contains(task) && teacher_->allowed(task) ? 1 : 0;
  if (candidates_ != nullptr) candidates_->follow_goals();
  if (recorded_aim_ != teacher_->aim().fingerprint()) aim_record_ = {};
  recorded_aim_ = teacher_->aim().fingerprint();
}

// With many tasks, each one comes up seldom, so its record must last longer.
float GeneralMixer::memory_ticks() const {
  return kMemoryTicks + static_cast<float>(records_.size());
}

float GeneralMixer::score_of(int task) const {
  const float unknown = 0.5F * lately_.grade;
  if (previews_.empty()) return records_[task].score(standards(), memory_ticks(), unknown);
  // A task is expected to start as it did in earlier lifetimes. That fades with youth.
  const Span<const float> preview = previews_.row(task, kPreviewFloats);
  const float youth = scorer_.cues()[Cue::youth];
  const float forecast = unknown + youth * (std::clamp(preview[kFirstGrade], 0.0F, 1.0F) - unknown);
  return std::clamp(records_[task].score(standards(), memory_ticks(), forecast) + preview[kBias],
                    -Scorer::kLargestScore, Scorer::kLargestScore);
}

float GeneralMixer::rescore(int task) const {
  const float score = score_of(task);
  weights_->set(task, std::exp(score));
  return score;
}

// Until now the grade was the scaled return. If that never varied, all grades were 0 anyway.
void GeneralMixer::restart_grades() {
  if (lately_.grade == 0.0F) return;
  lately_.grade *= scorer_.controls().failure_credit;
  lately_.chosen_grade *= scorer_.controls().failure_credit;

  for (TrackRecord& record : records_) record.forget_grades();
  if (candidates_ != nullptr) candidates_->reset_map(scorer_.controls());
}

void GeneralMixer::tick(Rng& rng) {
  since_tick_ = 0.0F;
  ++clock_.ticks;
  if (candidates_ != nullptr) candidates_->tick(standards(), rng);
  scorer_.tick(gather_cues());
}

Cues GeneralMixer::gather_cues() const {
  const Standards now = standards();
  const bool return_only = teacher_->judge().from_return();
  const auto flag = [](bool set) { return set ? 1.0F : 0.0F; };
  Cues cues{};
  cues[Cue::one] = 1.0F;
  cues[Cue::return_only] = flag(return_only);
  cues[Cue::unrelated_tasks] = flag(candidates_ == nullptr);
  cues[Cue::whole_space] = flag(teacher_->aim().kind() == AimKind::whole_space);
  // More environments than any in training count as those, so that nothing is extrapolated.
  cues[Cue::environments] = std::min(0.25F * std::log(teacher_->concurrency()), 1.2F);
  cues[Cue::youth] = 1.0F / (1.0F + static_cast<float>(clock_.ticks) / kYouthTicks);
  cues[Cue::grade] = 2.0F * std::sqrt(std::max(lately_.grade, 0.0F)) - 1.0F;
  cues[Cue::chosen_grade] = 2.0F * lately_.chosen_grade - 0.7F;
  cues[Cue::progress] =
      2.0F * (candidates_ != nullptr ? candidates_->aim_progress() : lately_.chosen_progress);
  if (lately_.episodes == 0.0F) return cues;

  const Evidence aim = aim_record_.evidence(now, kMemoryTicks);
  const float trust = aim.episodes / (aim.episodes + 1.0F);
  cues[Cue::aim_success] = std::sqrt(trust * std::max(aim.success, 0.0F));
  // A young lifetime has seen too few returns to know a good one.
  cues[Cue::aim_return] =
      flag(return_only) * trust * now.grade(0.0F, aim.mean_return) * (1.0F - cues[Cue::youth]);
  cues[Cue::aim_spread] = 3.0F * trust * std::min(now.spread(aim), 0.5F);
  cues[Cue::aim_trend] = aim_record_.progress();
  const float forecast =
      candidates_ != nullptr ? candidates_->aim_forecast() : 0.5F * lately_.grade;
  cues[Cue::aim_forecast] = flag(candidates_ != nullptr && !return_only) * std::sqrt(forecast);
  const float usual = candidates_ != nullptr ? candidates_->usual_score() : lately_.chosen_score;
  cues[Cue::aim_score] = squash((aim_record_.score(now, kMemoryTicks, forecast) - usual) / 3.0F);
  return cues;
}

// What was seen of the learner holds under any model of this kind, so nothing depends on the model.
void GeneralMixer::fields(Archive& archive, EvenPoints& points) {
  points.fields(archive);
  scorer_.fields(archive);
  archive.field(recorded_aim_);
  aim_record_.fields(archive);
  const auto within = [&](float& value, float low, float high) {
    archive.array({&value, 1}, low, high);
  };
  within(lately_.episodes, 0.0F, kMaxMagnitude);
  within(lately_.steps, -0.5F, kMaxMagnitude);
  for (float* share : {&lately_.grade, &lately_.chosen_grade}) within(*share, 0.0F, 1.001F);
  within(lately_.chosen_score, -2.0F * Scorer::kLargestScore, 2.0F * Scorer::kLargestScore);
  within(lately_.chosen_progress, -1.0F, 1.0F);
  for (float* pace : {&clock_.pace, &update_pace_}) within(*pace, 1e-20F, 1.0F);
  within(since_tick_, 0.0F, Clock::kTickEpisodes);
  archive.field(clock_.ticks);
  archive.field(since_update_, 0, kMostCounted);
  archive.field(next_rescored_, 0, kMaxTasks);
  archive.rows(records_.size(), [&](int task) { records_[task].fields(archive); });
  if (candidates_ != nullptr) candidates_->fields(archive);
}

}  // namespace rung
