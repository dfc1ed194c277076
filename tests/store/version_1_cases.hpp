// The objects whose states rung 0.1.0 wrote into tests/formats. This file builds against that
// release too, so both ends set them up in the same way.
#pragma once

#include <string>
#include <vector>

#include "rung/envs/cart_pole.hpp"
#include "rung/envs/pendulum.hpp"
#include "rung/envs/recall.hpp"
#include "rung/rung.hpp"

namespace rung::test::version_1 {

inline constexpr float kContexts[] = {0.1F, 0.3F, 0.5F, 0.7F, 0.9F};
inline constexpr Box<2> kPlane{{0.0F, 0.0F}, {1.0F, 2.0F}};
inline constexpr const char* kSpaceNames[] = {"discrete", "box", "instances"};

inline TaskSpace space_of(SpaceKind kind) {
  if (kind == SpaceKind::discrete) return TaskSpace::discrete(4);
  return kind == SpaceKind::box ? kPlane.space() : TaskSpace::instances(kContexts, 1);
}

// Uneven weights that need no file.
inline std::vector<float> model_weights(const ModelShape& shape) {
  std::vector<float> weights(shape.weight_count());
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] = static_cast<float>(static_cast<int>(i * 37 % 17) - 8) / 16.0F;
  return weights;
}

constexpr PpoShape small_shape(int lstm_units, bool interruptible) {
  PpoShape shape;
  shape.hidden = {4};
  shape.lstm_units = lstm_units;
  shape.sequence_steps = 4;
  shape.rollout_steps = 32;
  shape.micro_batch = 8;
  shape.interruptible = interruptible;
  return shape;
}
inline constexpr PpoShape kPlain = small_shape(0, false);
inline constexpr PpoShape kInterruptible = small_shape(0, true);
inline constexpr PpoShape kRecurrent = small_shape(2, false);

// A program's own teacher, learner and trainer.
template <class Env, const PpoShape& Shape>
struct Program {
  Learnability<Discrete<1>> teacher;
  Ppo<Env, Shape> learner;
  Trainer<Env> trainer;

  Status init() {
    RUNG_TRY(teacher.init({}));
    RUNG_TRY(learner.init());
    return trainer.init(learner);
  }
  Status run_until(std::uint64_t updates) {
    while (learner.updates() < updates) RUNG_TRY(trainer.step(teacher));
    return {};
  }
  void fields(Archive& archive) {
    teacher.fields(archive);
    learner.fields(archive);
    trainer.fields(archive);
  }
};
using Swinging = Program<Pendulum, kInterruptible>;
using Remembering = Program<Recall, kRecurrent>;
using Turning = Program<Pendulum, kPlain>;

inline std::uint32_t crc_of(Span<const float> values) {
  return crc32({reinterpret_cast<const std::uint8_t*>(values.data()), 4 * values.size()});
}

// The flash of programs-1/flash.bin, and the CRC of the newest weights in it.
inline constexpr std::uint32_t kWeightsInFlash = 0x8320310B;
inline constexpr std::uint32_t kSectorBytes = 1024;
inline constexpr std::uint32_t kSlotSectors = 6;
inline constexpr std::uint32_t kWriteUnitBytes = 8;

// Results that do not depend on what the teacher draws.
inline Status replay_history(Teacher& teacher, int first, int last) {
  for (int i = first; i < last; ++i) {
    Lesson lesson = teacher.next();
    lesson.task = teacher.space().task(i * 7 % 11 % 4);
    const bool success = i * 5 % 13 < 3 * lesson.task.index + i / 20;
    RUNG_TRY(teacher.record(lesson, {success ? 1.0F : 0.0F, success, 10}));
  }
  return {};
}

}  // namespace rung::test::version_1
