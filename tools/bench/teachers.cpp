// One episode's lesson and result, and a quarter of an update, with the drill's own few
// nanoseconds.
#include "bench.hpp"
#include "drill.hpp"
#include "rung/host/meta_training.hpp"
#include "rung/rung.h"

namespace rung::bench {
namespace {

void time_teacher(Table& table, const TeacherKind& kind, int size, bool discrete) {
  static constexpr Box<2> kSquare{{0.0F, 0.0F}, {1.0F, 1.0F}};
  const std::string name = kind.traits->name;
  const TaskSpace space = discrete ? TaskSpace::discrete(size) : kSquare.space();
  MetaConfig config = host::meta_config("mmacl-paper");
  host::check(set_setting(config, {"replay_megabytes", {1}}));
  const host::HeapMetaTrainer untrained(config, space);
  const Span<const NamedValue> settings = tools::drill_settings(name);
  const bool scales = !kind.traits->spaces.discrete || name == "plr" || name == "accel";
  const Model* model = name == "mmacl-paper" ? &untrained.model() : nullptr;
  const host::HeapTeacher teacher(
      {name, {settings.begin(), settings.end()}, model, scales ? size : 0}, space, Task(), 1);
  tools::Drill drill(*teacher);
  host::check(drill.run(scales ? 10 * size : 100));
  const int episodes = name == "alp-gmm" ? 250 : 16;  // A whole cycle of its work.
  const double seconds = seconds_each([&] { host::check(drill.run(episodes)); }) / episodes;
  const std::string what = discrete ? std::to_string(size) + " tasks"
                           : scales ? std::to_string(size) + " of history"
                                    : "a box";
  table.push_back({name + ", " + what, 1e9 * seconds, "ns an episode"});
  if (size < 400) return;
  table.push_back({name + ", " + std::to_string(size) + ", memory",
                   static_cast<double>(teacher.bytes()) / 1024.0, "KB"});
}

void time_c_teacher(Table& table, int tasks) {
  rung_teacher_options options{};
  options.name = "learnability";
  options.space.tasks = tasks;
  std::vector<char> memory(1 << 16);
  rung_teacher* teacher = nullptr;
  if (rung_teacher_create(&options, memory.data(), memory.size(), &teacher).code != 0)
    throw host::Error("no C teacher");
  const double seconds = seconds_each([&] {
    rung_lesson lesson;
    rung_teacher_next(teacher, &lesson);
    const rung_episode episode{1.0F, static_cast<int>(lesson.serial % 2), 10};
    rung_teacher_record(teacher, &lesson, &episode);
  });
  table.push_back({"learnability through C, " + std::to_string(tasks) + " tasks", 1e9 * seconds,
                   "ns an episode"});
}

}  // namespace

void time_teachers(Table& table) {
  for (const TeacherKind& kind : teacher_kinds()) {
    for (const int size : {4, 400, 4000}) {
      if (size > 4 || kind.traits->spaces.discrete)
        time_teacher(table, kind, size, kind.traits->spaces.discrete);
    }
  }
  time_teacher(table, *find_teacher("mmacl"), 0, false);
  for (const int tasks : {4, 400, 4000}) time_c_teacher(table, tasks);
}

}  // namespace rung::bench
