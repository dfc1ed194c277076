#include "rung/train/self_play.hpp"

#include <algorithm>

namespace rung {
namespace {

// A real "stop" is one above this many initial standard deviations, so her first turns last about
// five steps, as they do among five options.
constexpr float kStopLevel = 0.84F;
constexpr int kMostSteps = 0x7FFFFFFF;

using Relay = Borrowing<SelfPlayCore>;

}  // namespace

Alice::Buffers::Buffers(Arena& arena, const PpoSize& size)
    : learner(arena.block(PpoCore::memory_bytes(size))),
      turn_steps(arena.take<int>(size.environments)),
      reals(arena.take<float>(size.action.size)),
      blank(arena.take<float>(size.observation.size)) {}

PpoSize Alice::size_of(const SelfPlayConfig& config, const Problem& problem,
                       const Playground& playground) {
  PpoShape shape = problem.shape;
  shape.lstm_units = shape.rollout_episodes = shape.cached_observations = 0;
  shape.rollout_steps = config.alice_rollout_steps;
  Signal action = playground.action_signal();
  ++(action.kinds > 0 ? action.kinds : action.size);
  return {shape, playground.observation_signal(), action};
}

std::size_t Alice::memory_bytes(const SelfPlayConfig& config, const Problem& problem,
                                const Playground& playground) {
  return bytes_for<Buffers>(size_of(config, problem, playground));
}

Status Alice::init(const SelfPlayConfig& config, const Problem& problem, Playground& playground,
                   Memory memory) {
  const PpoSize size = size_of(config, problem, playground);
  Arena arena(memory);
  memory_ = Buffers(arena, size);
  memory_.turn_steps.fill(kFree);
  playground_ = &playground;
  next_seat_ = 0;
  longest_episode_ = 1;
  steps_ = 0;
  PpoConfig own = problem.learner;
  own.seed = ~config.seed;
  own.discount = 1.0F;  // Her reward already charges her for time.
  own.entropy_weight = config.alice_entropy;
  own.normalise_returns = true;
  return PpoCore::init(own, size, memory_.learner);
}

// If results were lost and none is free, a waiting decision is dropped.
int Alice::free_seat() {
  const int seats = memory_.turn_steps.size();
  for (int tried = 0; tried < seats && memory_.turn_steps[next_seat_] != kFree; ++tried)
    next_seat_ = (next_seat_ + 1) % seats;
  return next_seat_;
}

Status Alice::propose(const Task& target, Rng& rng, Task& task, int& seat) {
  seat = free_seat();
  playground_->reset(target, rng);
  const Span<float> reals = memory_.reals;
  const int options = size().action.kinds;
  int steps = 0;
  for (;;) {
    int choice = 0;
    void* const action = options > 0 ? static_cast<void*>(&choice) : reals.data();
    RUNG_TRY(act(seat, {playground_->observation(), 1}, action, nullptr));
    const bool stops = options > 0
                           ? choice == options - 1
                           : reals[reals.size() - 1] > kStopLevel * config().initial_action_sd;
    if (stops) break;
    ++steps;
    ++steps_;
    if (!playground_->step(choice, reals, rng)) break;
    RUNG_TRY(finish_step(seat, {playground_->observation(), 0.0F, false, false}));
  }
  memory_.turn_steps[seat] = steps;
  task = playground_->task_here();
  return {};
}

Status Alice::reward(int seat, int bob_steps, bool bob_succeeded) {
  longest_episode_ = std::max(longest_episode_, bob_steps);
  if (seat < 0 || seat >= memory_.turn_steps.size() || memory_.turn_steps[seat] == kFree) return {};
  const int lead = (bob_succeeded ? bob_steps : longest_episode_) - memory_.turn_steps[seat];
  memory_.turn_steps[seat] = kFree;
  return finish_step(seat,
                     {memory_.blank.data(), static_cast<float>(std::max(lead, 0)), true, false});
}

Status Alice::finish_step(int seat, const Outcome& outcome) {
  RUNG_TRY(observe(seat, outcome, 0));
  return learn();
}

void Alice::fields(Archive& archive) {
  archive.field(steps_);
  archive.field(longest_episode_, 1, kMostSteps);
  archive.field(next_seat_, 0, memory_.turn_steps.size() - 1);
  PpoCore::fields(archive);
  const bool kept = archive.section("waiting turns", 1, Keep::in_flight,
                                    [&] { archive.array(memory_.turn_steps, kFree, kMostSteps); });
  if (!kept) memory_.turn_steps.fill(kFree);
}

void SelfPlayCore::start(const Config& config, const Buffers& /*buffers*/) {
  aim_share_ = config.aim_share;
  failure_ = {};
}

Lesson SelfPlayCore::issue() {
  Lesson lesson;
  lesson.task = aim().draw(rng());
  if (rng().chance(aim_share_) || !failure_.ok()) return lesson;
  Task here;
  failure_ = alice.propose(lesson.task, rng(), here, lesson.origin);
  limits().clip(here);
  if (failure_.ok())
    failure_ = require(space().contains(here), Code::out_of_range, "the environment's task_here()");
  if (failure_.ok()) lesson.task = space().finite() ? space().task(here.index) : here;
  return lesson;
}

void SelfPlayCore::on_record(const Lesson& lesson, const Result& result) {
  const Status status = alice.reward(lesson.origin, result.steps, result.success >= 0.5F);
  if (failure_.ok()) failure_ = status;
}

Status SelfPlay::measure(const SelfPlayConfig& config, const Problem& problem, Student& bob,
                         std::size_t& bytes) {
  RUNG_TRY(require(bob.playground() != nullptr, Code::missing,
                   "the environment's task_here(), which self-play needs,"));
  RUNG_TRY(problem.space.check());
  RUNG_TRY(check_settings(config));
  bytes = Relay::memory_bytes(Relay::default_size(problem.space)) +
          Alice::memory_bytes(config, problem, *bob.playground());
  return {};
}

Status SelfPlay::init(const SelfPlayConfig& config, const Problem& problem, Student& bob,
                      Memory memory) {
  std::size_t bytes = 0;
  RUNG_TRY(measure(config, problem, bob, bytes));
  RUNG_TRY(require(memory.data != nullptr && memory.bytes >= bytes, Code::too_small,
                   "self-play's memory"));
  const TeacherSize size = Relay::default_size(problem.space);
  const std::size_t first = Relay::memory_bytes(size);
  RUNG_TRY(teacher_.init(config, problem.space, size, {memory.data, first}));
  bob_ = &bob;
  steps_taken = 0;
  return teacher_.alice.init(config, problem, *bob.playground(),
                             {static_cast<std::byte*>(memory.data) + first, bytes - first});
}

Status SelfPlay::step(Teacher& /*teacher*/, Listener& listener) {
  const Status status = bob_->step(teacher_, listener);
  steps_taken = bob_->steps() + teacher_.alice.steps();
  RUNG_TRY(teacher_.take_failure());
  return status;
}

void SelfPlay::fields(Archive& archive) {
  archive.section("self-play", 1, Keep::essential, [&] {
    teacher_.fields(archive);
    archive.section("Alice", 1, Keep::essential, [&] { teacher_.alice.fields(archive); });
    archive.section("Bob", 1, Keep::essential, [&] { bob_->fields(archive); });
  });
  steps_taken = bob_->steps() + teacher_.alice.steps();
}

}  // namespace rung
