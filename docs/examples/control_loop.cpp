// The shape of a firmware: a control loop that calls the learner, and checkpoints in flash.
// An array stands in for the flash, and dock.hpp for the robot. The power fails half way.
#include <cstring>

#include "check.hpp"
#include "dock.hpp"

namespace {

constexpr std::uint32_t kSectorBytes = 16384;
std::uint8_t chip[10 * kSectorBytes];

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

Dock robot;
rung::Rng noise;

rung::FlashSlots slots() {
  rung::Flash flash;
  flash.read = read_flash;
  flash.program = program_flash;
  flash.erase = erase_sector;
  flash.sector_bytes = kSectorBytes;
  flash.write_unit_bytes = 8;
  flash.slot_sectors = 5;
  return rung::FlashSlots(flash);
}

void power_on() {
  check(teacher.init({}));
  check(learner.init());
  const rung::Status status = slots().load(teacher, learner);
  if (status.code() != rung::Code::missing) check(status);  // The first start finds nothing.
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
    if (learner.update_due()) {
      check(learner.learn(/*slices=*/20));  // As many as fit in the rest of this period.
      if (!learner.update_due()) check(teacher.update(rung::report_of(learner)));
    }
  }
  check(teacher.record(lesson, episode));
}

}  // namespace

int main() {
  for (const std::uint64_t updates : {10U, 20U}) {
    power_on();
    std::printf("Starting after %u updates.\n", static_cast<unsigned>(learner.updates()));
    if (learner.updates() + 10 != updates) return 1;
    while (learner.updates() < updates) run_episode();
    check(slots().save(teacher, learner));
  }
  return 0;
}
