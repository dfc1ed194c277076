// Every teacher through the C API, on the board. It also holds meta-training, the learner and the
// flash slots, so that the check for a heap and for double precision covers the whole library.
#include "board.hpp"
#include "cart_pole_setup.hpp"
#include "rung/rung.h"
#include "rung/store/flash_slots.hpp"
#include "rung/teach/model.hpp"

namespace {

using rung::Status;

std::byte memory[rung::PpoCore::memory_bytes(rung::Learner<rung::CartPole>::size_of(kShape))];
rung::Learner<rung::CartPole> learner;

Status from_c(rung_status status) { return {static_cast<rung::Code>(status.code), status.subject}; }

// Small models of zeros, since the unoptimised library leaves no flash for real ones.
rung_model blank_model(rung::Method method) {
  static const float kZeros[512] = {};
  constexpr int kUnits = 2;
  const rung::ModelShape shape(method, {rung::SpaceKind::discrete, 4, 0}, rung::Context::losses,
                               kUnits);
  const int count = std::min<int>(shape.weight_count(), std::size(kZeros));
  return {static_cast<int>(method), 0, 4, 0, 1, kUnits, 4, 0, count, kZeros};
}

Status run_teacher(const char* name) {
  static constexpr float kBounds[] = {0.0F, 1.0F};
  const std::string_view which = name;
  const rung_task target{};
  const rung_model model =
      blank_model(which == "mmacl" ? rung::Method::mmacl : rung::Method::mmacl_paper);
  const rung_setting setting{which == "manual" ? "stage_tasks" : "value_threshold", kBounds, 1};
  rung_teacher_options options{
      name,     {4, 0, nullptr, nullptr, nullptr},    1, &target, &model,
      &setting, which == "manual" || which == "spdl", 0, 0,       sizeof options};
  rung_teacher* teacher = nullptr;
  if (rung_teacher_create(&options, memory, sizeof memory, &teacher).code != 0) {
    options.space = {0, 1, kBounds, kBounds + 1, nullptr};
    RUNG_TRY(from_c(rung_teacher_create(&options, memory, sizeof memory, &teacher)));
  }
  for (int turn = 0; turn < 20; ++turn) {
    rung_lesson lesson;
    RUNG_TRY(from_c(rung_teacher_next(teacher, &lesson)));
    const rung_episode episode{1.0F, turn % 2, 1};
    RUNG_TRY(from_c(rung_teacher_record(teacher, &lesson, &episode)));
    const rung_losses losses{};
    const rung_score score{lesson.serial, 1.0F, 1.0F};
    const rung_report report{&losses, &score,
                             1,       [](void*, const rung_task* task) { return task->context[0]; },
                             nullptr, nullptr};
    RUNG_TRY(from_c(rung_teacher_update(teacher, &report)));
  }
  return {};
}

}  // namespace

Status run_image() {
  int count = 0;
  for (; rung_teacher_name(count) != nullptr; ++count)
    RUNG_TRY(run_teacher(rung_teacher_name(count)));
  board::report("teachers", static_cast<std::uint32_t>(count));

  // These have too little to work with here, and must say so.
  const auto refused = [](Status status) {
    return rung::require(!status.ok(), rung::Code::missing, "a refusal");
  };
  RUNG_TRY(refused(from_c(rung_meta_create(nullptr, memory, sizeof memory, nullptr))));
  RUNG_TRY(refused(from_c(rung_meta_tell(nullptr, nullptr, nullptr, 0))));
  RUNG_TRY(refused(from_c(rung_meta_update(nullptr))));
  RUNG_TRY(refused(from_c(rung_model_read(nullptr, 0, nullptr, 0, nullptr))));
  RUNG_TRY(learner.init(learner_config(), kShape, {memory, sizeof memory}));
  RUNG_TRY(refused(rung::FlashSlots({}).save(learner)));
  return learner.learn();
}
