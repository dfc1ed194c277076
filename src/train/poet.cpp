#include "rung/train/poet.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rung {
namespace {

constexpr int kNeighbours = 5;
constexpr std::array<const char*, PoetConfig::kMostPairs> kPairNames{
    "pair 1", "pair 2", "pair 3", "pair 4", "pair 5", "pair 6", "pair 7", "pair 8"};

TeacherSize size_of(const PoetConfig& config, const TaskSpace& space) {
  return {space, config.pairs};
}

}  // namespace

Status PoetCore::check(const Config& config, const TaskSpace& space,
                       const TeacherSize& /*size*/) const {
  RUNG_TRY(
      require(config.hardest <= config.easiest, Code::out_of_range, "hardest, above easiest,"));
  return check_easy(config.easy, space);
}

void PoetCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  memory_ = buffers;
  turn_ = next_place_ = 0;
  forget_meaning();
  if (give_easy(memory_.easy, config.easy)) admit(task_at(memory_.easy.found.point(0)));
}

Lesson PoetCore::draw(Rng& rng) const {
  if (pairs() == 0) return draw_uniform(rng);
  Lesson lesson;
  lesson.task = task_of(turn_);
  lesson.origin = turn_;
  return lesson;
}

void PoetCore::on_record(const Lesson& lesson, const Result& result) {
  if (!config_.easy.empty()) {
    changes_meaning(result);
  } else if (seek_easy(memory_.easy, lesson, result, lesson.origin == Lesson::kNoOrigin)) {
    admit(task_at(memory_.easy.found.point(0)));
  } else if (!memory_.easy.done()) {
    // The search may have started again, and then so does the population.
    memory_.active.clear();
    memory_.archived.clear();
    turn_ = next_place_ = 0;
  }
}

void PoetCore::give_turn(int pair) { turn_ = pair < pairs() ? pair : 0; }

int PoetCore::pair_nearest(const Task& task) const {
  if (pairs() == 0) return 0;
  const Span<float> squares = memory_.scratch.first(pairs());
  // A test instance is not one of the space's tasks, but has a context like theirs.
  UnitPoint point = space().dims == 0 ? point_of(task) : UnitPoint();
  for (int dim = 0; dim < space().dims; ++dim) point[dim] = space().to_unit(dim, task.context[dim]);
  memory_.active.squared_distances(point, squares);
  return static_cast<int>(std::min_element(squares.begin(), squares.end()) - squares.begin());
}

float PoetCore::success_in(const Evaluation& trial) const {
  if (const auto threshold = config_.success.threshold)
    return trial.mean_return >= *threshold ? 1.0F : 0.0F;
  return judge().from_return() ? success_of(trial.mean_return) : trial.success_rate;
}

// Among a few tasks a small change leads back to the same one, so it grows until it does not.
bool PoetCore::mutate(int parent, Task& child) {
  constexpr int kTries = 8;
  float reach = config_.mutation;
  for (int tried = 0; tried < kTries; ++tried, reach *= 1.5F) {
    UnitPoint point = memory_.active.point(parent);
    for (int dim = 0; dim < width(); ++dim) point[dim] += rng().uniform(-reach, reach);
    clip(point);
    child = task_at(point);
    if (distance(point_of(child), memory_.active.point(pair_nearest(child))) > 1e-6F) return true;
  }
  return false;
}

float PoetCore::novelty(const Task& task) const {
  const Span<float> squares = memory_.scratch.first(memory_.archived.size());
  memory_.archived.squared_distances(point_of(task), squares);
  const int nearest = std::min(kNeighbours, squares.size());
  std::partial_sort(squares.begin(), squares.begin() + nearest, squares.end());
  float mean = 0.0F;
  for (const float square : squares.first(nearest))
    mean += std::sqrt(square) / static_cast<float>(nearest);
  return mean;
}

int PoetCore::admit(const Task& task) {
  memory_.active.push(point_of(task));
  memory_.archived.push(point_of(task));
  return std::exchange(next_place_, (next_place_ + 1) % memory_.active.capacity());
}

void PoetCore::own_fields(Archive& archive) {
  const int pairs = memory_.active.fields(archive);
  archive.field(turn_, 0, std::max(pairs - 1, 0));
  archive.field(next_place_, 0, memory_.active.capacity() - 1);
  memory_.archived.fields(archive);
  memory_.easy.found.fields(archive);
  memory_.easy.trials.fields(archive);
  spatial_fields(archive,
                 {&memory_.active, &memory_.archived, &memory_.easy.found, &memory_.easy.trials});
}

Status Poet::measure(const PoetConfig& config, const TaskSpace& space, std::size_t& bytes) {
  RUNG_TRY(space.check());
  RUNG_TRY(check_settings(config));
  bytes = Borrowing<PoetCore>::memory_bytes(size_of(config, space));
  return {};
}

Status Poet::init(const PoetConfig& config, const TaskSpace& space, Span<Student* const> learners,
                  Memory memory) {
  RUNG_TRY(require(learners.size() == config.pairs && !learners.empty(), Code::wrong_size,
                   "the list of learners"));
  RUNG_TRY(require(learners[0]->warm_start(learners[0]->snapshot()).ok(), Code::unsupported,
                   "a learner that cannot take over another's weights"));
  RUNG_TRY(tasks_.init(config, space, size_of(config, space), memory));
  learners_ = learners;
  turn_episodes_ = 0;
  updated_in_turn_ = false;
  steps_taken = trial_steps_ = 0;
  return {};
}

Status Poet::step(Teacher& /*teacher*/, Listener& listener) {
  listener_ = &listener;
  Status status = learners_[tasks_.turn()]->step(tasks_, *this);
  if (status.ok() && updated_in_turn_ && turn_episodes_ >= tasks_.config().turn_episodes)
    status = end_turn();
  count_steps();
  return status;
}

Status Poet::on_episode(const Lesson& lesson, const Episode& episode) {
  turn_episodes_ = std::min(turn_episodes_ + 1, tasks_.config().turn_episodes);
  return listener_->on_episode(lesson, episode);
}

Status Poet::on_update(Report& report) {
  updated_in_turn_ = true;
  return listener_->on_update(report);
}

Status Poet::end_turn() {
  turn_episodes_ = 0;
  updated_in_turn_ = false;
  tasks_.give_turn(tasks_.turn() + 1);
  if (tasks_.turn() > 0 || tasks_.pairs() == 0) return {};
  Scores scores{};
  RUNG_TRY(transfer(scores));
  return reproduce(scores);
}

// An episode at a time, so that the lifetime counts each.
Status Poet::try_out(int learner, const Task& task, float& success) {
  const int episodes = tasks_.config().trial_episodes;
  Lesson lesson;
  lesson.task = task;
  float total = 0.0F;
  for (int episode = 0; episode < episodes; ++episode) {
    Evaluation result;
    RUNG_TRY(learners_[learner]->evaluate(task, {1}, tasks_.rng(), result));
    trial_steps_ += static_cast<std::uint64_t>(result.steps);
    total += tasks_.success_in(result);
    RUNG_TRY(
        listener_->on_episode(lesson, {result.mean_return, result.success_rate > 0, result.steps}));
  }
  success = total / static_cast<float>(episodes);
  return {};
}

// Learner `first` wins a tie.
Status Poet::best_at(const Task& task, int first, int& best, float& success) {
  success = -1.0F;
  for (int i = 0; i < tasks_.pairs() && success < 1.0F; ++i) {
    const int learner = (first + i) % tasks_.pairs();
    float found = 0.0F;
    RUNG_TRY(try_out(learner, task, found));
    if (found <= success) continue;
    best = learner;
    success = found;
  }
  return {};
}

Status Poet::transfer(Scores& scores) {
  for (int pair = 0; pair < tasks_.pairs(); ++pair) {
    int best = pair;
    RUNG_TRY(best_at(tasks_.task_of(pair), pair, best, scores[pair]));
    if (best != pair) RUNG_TRY(learners_[pair]->warm_start(learners_[best]->snapshot()));
  }
  return {};
}

// Children are tried from the most novel down, so that none is tried after one is admitted.
Status Poet::reproduce(const Scores& scores) {
  struct Child {
    Task task;
    int parent = 0;
    float novelty = -1.0F;  // Negative for none.
  };
  const PoetConfig& config = tasks_.config();
  std::array<int, PoetConfig::kMostPairs> parents{};
  int parent_count = 0;
  for (int pair = 0; pair < tasks_.pairs(); ++pair) {
    if (scores[pair] >= config.reproduce) parents[parent_count++] = pair;
  }
  if (parent_count == 0) return {};

  std::array<Child, PoetConfig::kMostChildren> children{};
  for (Child& child : Span(children.data(), config.children)) {
    child.parent = parents[tasks_.rng().below(parent_count)];
    if (tasks_.mutate(child.parent, child.task)) child.novelty = tasks_.novelty(child.task);
  }
  const auto suits = [&](float success) {
    return is_within(success, config.hardest, config.easiest);
  };
  for (;;) {
    Child& child = *std::max_element(
        children.begin(), children.end(),
        [](const Child& first, const Child& second) { return first.novelty < second.novelty; });
    if (child.novelty < 0.0F) return {};
    child.novelty = -1.0F;
    float success = 0.0F;
    RUNG_TRY(try_out(child.parent, child.task, success));
    if (!suits(success)) continue;
    int best = child.parent;
    RUNG_TRY(best_at(child.task, child.parent, best, success));
    if (!suits(success)) continue;
    const int place = tasks_.admit(child.task);
    return place == best ? Status() : learners_[place]->warm_start(learners_[best]->snapshot());
  }
}

Status Poet::warm_start(const WarmStart& start) {
  for (Student* learner : learners_) RUNG_TRY(learner->warm_start(start));
  return {};
}

void Poet::count_steps() {
  steps_taken = trial_steps_;
  for (const Student* learner : learners_) steps_taken += learner->steps();
}

void Poet::fields(Archive& archive) {
  archive.section("poet", 1, Keep::essential, [&] {
    archive.field(turn_episodes_, 0, static_cast<int>(kMaxCount));
    archive.field(updated_in_turn_);
    archive.field(trial_steps_);
    tasks_.fields(archive);
    for (int pair = 0; pair < learners_.size(); ++pair) {
      archive.section(kPairNames[pair], 1, Keep::essential,
                      [&] { learners_[pair]->fields(archive); });
    }
  });
  count_steps();
}

}  // namespace rung
