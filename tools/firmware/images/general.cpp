// mmacl with its general model, aimed at a target. RUNG_DIMS is the box's number of dimensions, or
// 0 for 4 tasks. It measures each call alone, and the stand-in learner must get to see the target.
#include "board.hpp"
#include "drill.hpp"
#include "rung/teach/mmacl.hpp"

#ifndef RUNG_DIMS
#define RUNG_DIMS 4
#endif

namespace {

#if RUNG_DIMS == 0
constexpr rung::Discrete<4> kSpace;
constexpr rung::Task kTarget = 3;
#else
constexpr rung::Box<RUNG_DIMS> kSpace = [] {
  rung::Box<RUNG_DIMS> box{};
  for (float& high : box.high) high = 1.0F;
  return box;
}();
constexpr rung::Task kTarget = rung::Task::at(kSpace.high);
#endif

constexpr rung::MmAclConfig kConfig{{/*seed=*/1, kTarget}};
rung::MmAcl<std::remove_const_t<decltype(kSpace)>, rung::kDefaultModelUnits, /*OpenLessons=*/32>
    teacher;
rung::Lesson lesson;  // It lasts as long as its episode.

template <class Call>
[[gnu::noinline]] rung::Status measured(std::uint32_t& most, Call call) {
  const board::Stopwatch stopwatch;
  const rung::Status status = call();
  most = std::max(most, stopwatch.instructions());
  return status;
}

}  // namespace

rung::Status run_image() {
  std::uint32_t init = 0;
  std::uint32_t next = 0;
  std::uint32_t record = 0;
  std::uint32_t update = 0;
  RUNG_TRY(measured(init, [] { return teacher.init(kConfig, kSpace); }));
  rung::tools::Drill drill(teacher);
  std::uint32_t near_target = 0;
  for (int episode = 1; episode <= 2000; ++episode) {
    RUNG_TRY(measured(next, [] {
      lesson = teacher.next();
      return rung::Status();
    }));
    near_target +=
        (RUNG_DIMS == 0 ? lesson.task.index == 3 : lesson.task.context[0] > 0.75F) ? 1 : 0;
    const rung::Episode result = drill.attempt(lesson);
    RUNG_TRY(measured(record, [&] { return teacher.record(lesson, result); }));
    if (episode % rung::tools::Drill::kEpisodesPerUpdate == 0)
      RUNG_TRY(measured(update, [&] { return drill.update(); }));
  }
  board::report("init_instructions", init);
  board::report("next_instructions", next);
  board::report("record_instructions", record);
  board::report("update_instructions", update);
  board::report("instructions", std::max({init, next, record, update}));
  board::report("lessons_near_target", near_target);
  return rung::require(near_target > 0, rung::Code::missing, "a lesson near the target");
}
