// The shape of a firmware: a control loop that calls the learner, and checkpoints in flash.
// An array stands in for the flash, and dock.hpp for the robot. The power fails half way.
#include <cstring>

#include "boot.hpp"
#include "check.hpp"
#include "dock.hpp"

static std::uint8_t chip[kSlots * kSectorBytes];

bool read_flash(void* /*context*/, std::uint32_t address, void* data, std::uint32_t size) {
  std::memcpy(data, chip + address, size);
  return true;
}
bool program_flash(void* /*context*/, std::uint32_t address, const void* data, std::uint32_t size) {
  std::memcpy(chip + address, data, size);
  return true;
}
bool erase_sector(void* /*context*/, std::uint32_t address) {
  std::memset(chip + address, 0xFF, kSectorBytes);
  return true;
}
void log_afresh(const char* part, const char* subject, const char* problem) {
  std::printf("The %s starts afresh: %s %s.\n", part, subject, problem);
}

namespace {

constexpr rung::PpoShape kShape = [] {
  rung::PpoShape shape;
  shape.hidden = {32, 32};
  shape.rollout_steps = 512;
  shape.rollout_episodes = 64;
  shape.micro_batch = 8;  // A small tape, and short slices.
  return shape;
}();
rung::Learnability<rung::Discrete<Dock::kTasks>> teacher;
rung::Ppo<Dock, kShape> learner;
rung::SlicedSave<2048> saving;

Dock robot;
rung::Rng noise;

void power_on() {
  check(teacher.init({}));
  check(learner.init());
  check(restore(teacher, learner));
}

// What is left of each period goes to saving or to learning.
void use_spare_time() {
  if (saving.under_way()) {
    check(saving.step());
  } else if (learner.update_due()) {
    check(learner.learn(/*slices=*/20));
    if (learner.update_due()) return;
    check(teacher.update(rung::report_of(learner)));
    if (learner.updates() % 10 == 0) check(saving.begin(slots(), teacher, learner));
  }
}

void run_episode() {
  const rung::Lesson lesson = teacher.next();
  rung::Episode episode;
  rung::Step<Dock::Observation> step{robot.reset(lesson.task, noise)};
  while (!step.terminated && !step.truncated) {
    Dock::Action action;
    check(learner.act(step.observation, action));
    step = robot.step(action, noise);
    check(learner.observe(step, lesson.serial));
    episode.add(step.reward, step.success);
    use_spare_time();
  }
  check(teacher.record(lesson, episode));
}

}  // namespace

int main() {
  for (const std::uint64_t updates : {10U, 20U}) {
    power_on();
    std::printf("Starting after %u updates.\n", static_cast<unsigned>(learner.updates()));
    if (learner.updates() + 10 != updates) return 1;
    while (learner.updates() < updates || saving.under_way()) run_episode();
  }
  return 0;
}
