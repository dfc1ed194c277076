// A teacher in a training loop that already exists. The learner here is only a stand-in: it can
// do tasks up to its skill, and gains skill from those at the edge.
#include "check.hpp"
#include "rung/rung.hpp"

namespace {

float skill = 0.0F;
rung::Rng luck(1);

rung::Episode run_my_episode(int task) {
  const float chance = std::clamp(0.5F * (skill - static_cast<float>(task)) + 0.3F, 0.0F, 1.0F);
  const bool success = luck.chance(chance);
  if (success) skill += 0.03F * (1.0F - chance);
  return {success ? 1.0F : 0.0F, success, 10};
}

void update_my_learner() {}

}  // namespace

int main() {
  static rung::MmAcl<rung::Discrete<4>> teacher;  // Or Uniform, Learnability, Bandit...
  check(teacher.init({}));
  for (int update = 0; update < 500; ++update) {
    for (int episode = 0; episode < 4; ++episode) {
      const rung::Lesson lesson = teacher.next();
      check(teacher.record(lesson, run_my_episode(lesson.task.index)));
    }
    update_my_learner();
    check(teacher.update({}));
  }
  int solved = 0;
  for (int episode = 0; episode < 100; ++episode) solved += run_my_episode(3).success ? 1 : 0;
  std::printf("The hardest task succeeds %d%% of the time.\n", solved);
  return solved > 80 ? 0 : 1;
}
