#include <cstring>

#include "rung/rung.h"
#include "rung/teach/learnability.hpp"
#include "support/state.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

std::string words(rung_status status) {
  return status.code == 0 ? "ok" : std::string(status.subject) + " " + status.problem;
}

// At an odd address.
struct Handle {
  explicit Handle(const rung_teacher_options& options) {
    std::size_t bytes = 0;
    REQUIRE(words(rung_teacher_bytes(&options, &bytes)) == "ok");
    memory.resize(bytes + 1);
    REQUIRE(words(rung_teacher_create(&options, &memory[1], bytes - 1, &teacher)) ==
            "the teacher's memory is too small");
    REQUIRE(words(rung_teacher_create(&options, &memory[1], bytes, &teacher)) == "ok");
  }

  rung_lesson next() const {
    rung_lesson lesson{};
    REQUIRE(words(rung_teacher_next(teacher, &lesson)) == "ok");
    return lesson;
  }

  Bytes memory;
  rung_teacher* teacher = nullptr;
};

rung_teacher_options options_for(const char* name, int tasks = 3) {
  rung_teacher_options options{};
  options.name = name;
  options.space.tasks = tasks;
  return options;
}

rung_storage storage_over(Bytes& bytes) {
  const auto read = [](void* file, std::uint32_t offset, void* data, std::uint32_t size) {
    std::memcpy(data, static_cast<std::uint8_t*>(file) + offset, size);
    return 1;
  };
  const auto write = [](void* file, std::uint32_t offset, const void* data, std::uint32_t size) {
    std::memcpy(static_cast<std::uint8_t*>(file) + offset, data, size);
    return 1;
  };
  return {bytes.data(), read, write, static_cast<std::uint32_t>(bytes.size())};
}

// Solved after ten episodes of task 1.
std::vector<rung_event> run_lifetime(const rung_model& model, const rung_assignment& assignment) {
  const rung_setting noise{"exploration", &assignment.exploration, 1};
  rung_teacher_options options = options_for("mmacl");
  options.seed = assignment.seed;
  options.target = &assignment.target;
  options.model = &model;
  options.settings = &noise;
  options.setting_count = 1;
  const Handle handle(options);
  std::vector<rung_event> events;
  for (int practice = 0; practice < 10;) {
    const rung_lesson lesson = handle.next();
    practice += lesson.task.index == 1 ? 1 : 0;
    const rung_episode episode{0.0F, lesson.task.index == 0 && practice > 5, 1};
    REQUIRE(rung_teacher_record(handle.teacher, &lesson, &episode).code == 0);
    events.push_back(
        {RUNG_EPISODE, episode.success, 1, lesson.probability, 0.0F, 0.0F, {}, lesson.task});
  }
  events.emplace_back().kind = RUNG_SOLVED;
  return events;
}

}  // namespace

TEST_CASE("a C teacher is the C++ one, and they share checkpoints", "[c]") {
  rung_teacher_options options = options_for("learnability");
  options.seed = 5;
  const Handle handle(options);
  Learnability<Discrete<3>> twin;
  LearnabilityConfig config;
  config.seed = 5;
  REQUIRE_OK(twin.init(config));
  for (int turn = 0; turn < 50; ++turn) {
    const rung_lesson lesson = handle.next();
    const rung_episode episode{1.0F, lesson.task.index == 1 ? 7 : 0, 3};
    REQUIRE(words(rung_teacher_record(handle.teacher, &lesson, &episode)) == "ok");
    const Lesson same_lesson = twin.next();
    REQUIRE((lesson.serial == same_lesson.serial && lesson.probability == same_lesson.probability));
    REQUIRE_OK(twin.record(same_lesson, {1.0F, same_lesson.task.index == 1, 3}));
  }
  Bytes bytes(rung_teacher_checkpoint_bytes(handle.teacher));
  const rung_storage storage = storage_over(bytes);
  REQUIRE(words(rung_teacher_save(handle.teacher, &storage)) == "ok");
  REQUIRE(same(bytes, saved(twin)));
  const Handle resumed(options_for("learnability"));
  REQUIRE(words(rung_teacher_load(resumed.teacher, &storage)) == "ok");
  Floats shown(3);
  REQUIRE(words(rung_teacher_probabilities(resumed.teacher, shown.data(), 3)) == "ok");
  REQUIRE(shown == probabilities(twin));
}

TEST_CASE("the C API passes contexts to the critic, and refuses bad input in words", "[c]") {
  const Floats contexts{5.0F, 9.0F, 7.0F};
  rung_teacher_options options = options_for("space-paper");
  options.space.dims = 1;
  options.space.contexts = contexts.data();
  const Handle handle(options);
  REQUIRE(rung_teacher_needs(handle.teacher) == RUNG_NEEDS_CRITIC);
  rung_report report{};
  REQUIRE(words(rung_teacher_update(handle.teacher, &report)) == "report.critic is missing");
  report.start_value = [](void* /*context*/, const rung_task* task) { return task->context[0]; };
  const rung_lesson lesson = handle.next();
  for (const float bad : kUnusable) {
    const rung_episode episode{bad, 0, 1};
    const rung_losses losses{0.0F, 0.0F, bad};
    report.losses = &losses;
    REQUIRE(words(rung_teacher_record(handle.teacher, &lesson, &episode)) ==
            "the episode's return is NaN, infinite or huge");
    REQUIRE(words(rung_teacher_update(handle.teacher, &report)) ==
            "a loss is NaN, infinite or huge");
  }
  report.losses = nullptr;
  REQUIRE(words(rung_teacher_abandon(handle.teacher, &lesson)) == "ok");
  REQUIRE(words(rung_teacher_update(handle.teacher, &report)) == "ok");
  REQUIRE(handle.next().task.context[0] == 9.0F);
  REQUIRE(words(rung_teacher_allow(handle.teacher, 1, 0)) == "ok");
  REQUIRE(handle.next().task.context[0] == 7.0F);

  std::size_t bytes = 0;
  REQUIRE(words(rung_teacher_next(nullptr, nullptr)) == "a pointer argument is missing");
  options.space.contexts = nullptr;
  REQUIRE(words(rung_teacher_bytes(&options, &bytes)) == "the list of contexts is missing");
  options.name = "spice";
  REQUIRE(words(rung_teacher_bytes(&options, &bytes)) == "the teacher's name is unknown");
}

TEST_CASE("ask and tell through the C API make a better model, which survives a file",
          "[c][long]") {
  const Floats values{100.0F, 8.0F, 1.0F, 15.0F};
  const std::array<rung_setting, 4> settings{{{"lifetimes", values.data(), 1},
                                              {"units", &values[1], 1},
                                              {"replay_megabytes", &values[2], 1},
                                              {"imagined_rounds", &values[3], 1}}};
  const rung_task target{};
  const rung_meta_options options{nullptr, options_for("").space, 1, &target, settings.data(), 4,
                                  0};
  std::size_t bytes = 0;
  REQUIRE(words(rung_meta_bytes(&options, &bytes)) == "ok");
  Bytes memory(bytes);
  rung_meta* meta = nullptr;
  REQUIRE(words(rung_meta_create(&options, memory.data(), bytes, &meta)) == "ok");
  rung_model model{};
  while (const int size = rung_meta_generation_size(meta)) {
    REQUIRE(words(rung_meta_model(meta, &model)) == "ok");
    for (int index = 0; index < size; ++index) {
      rung_assignment assignment{};
      REQUIRE(words(rung_meta_ask(meta, index, &assignment)) == "ok");
      const std::vector<rung_event> events = run_lifetime(model, assignment);
      REQUIRE(words(rung_meta_tell(meta, &assignment, events.data(),
                                   static_cast<int>(events.size()))) == "ok");
    }
    REQUIRE(words(rung_meta_update(meta)) == "ok");
  }
  REQUIRE(words(rung_meta_model(meta, &model)) == "ok");
  REQUIRE(words(rung_model_write(&model, nullptr, 0, &bytes)) == "ok");
  Bytes file(bytes);
  REQUIRE(words(rung_model_write(&model, file.data(), bytes, &bytes)) == "ok");
  Floats weights(bytes / 4);
  rung_model read{};
  REQUIRE(words(rung_model_read(file.data(), bytes, weights.data(), 10, &read)) ==
          "the room for the model's weights is too small");
  REQUIRE(words(rung_model_read(file.data(), bytes, weights.data(),
                                static_cast<int>(weights.size()), &read)) == "ok");
  std::size_t episodes = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed)
    episodes += run_lifetime(read, {seed, 1, target, 0.0F, 1, 0, 0, 0}).size() - 1;
  REQUIRE(episodes < 20 * 15);  // Untaught, it takes over 30.
}

TEST_CASE("the C API lists every setting, and takes each at its default", "[c]") {
  rung_teacher_info teacher{};
  teacher.size = sizeof teacher;
  REQUIRE(words(rung_teacher_describe("bandit", &teacher)) == "ok");
  REQUIRE((teacher.spaces == RUNG_DISCRETE + RUNG_INSTANCES && teacher.setting_count == 6));
  std::vector<rung_setting_info> infos(teacher.setting_count);
  std::vector<rung_setting> settings;
  for (rung_setting_info& info : infos) {
    REQUIRE(words(rung_teacher_setting("bandit", static_cast<int>(settings.size()), &info)) ==
            "ok");
    settings.push_back({info.name, info.defaults, info.default_count});
  }
  REQUIRE(std::string(infos[1].choices) == "online|window|sampling");
  REQUIRE((infos[2].kind == RUNG_REAL && infos[2].defaults[0] == 0.1F && infos[2].high == 1.0F));
  rung_teacher_options options = options_for("bandit");
  options.settings = settings.data();
  options.setting_count = teacher.setting_count;
  const Handle handle(options);
  REQUIRE(rung_teacher_setting("bandit", 6, infos.data()).code == RUNG_OUT_OF_RANGE);
  REQUIRE(rung_teacher_describe("bandi", &teacher).code == RUNG_UNKNOWN);
  std::size_t bytes = 0;
  options.size = sizeof options + 8;
  REQUIRE(rung_teacher_bytes(&options, &bytes).code == RUNG_WRONG_VERSION);
}

TEST_CASE("a C batch is taken whole or not at all, with grades and statistics", "[c]") {
  const rung_teacher_options options = options_for("learnability", 1);
  const Handle handle(options);
  std::array<std::int32_t, 2> index{};
  std::array<std::int32_t, 2> origin{};
  std::array<std::uint64_t, 2> serial{};
  std::array<float, 2> probability{};
  rung_lessons lessons{0, 2, index.data(), nullptr, nullptr, probability.data(), origin.data()};
  REQUIRE(words(rung_teacher_next_all(handle.teacher, &lessons)) == "lessons.serial is missing");
  lessons.serial = serial.data();
  REQUIRE(words(rung_teacher_next_all(handle.teacher, &lessons)) == "ok");

  Teacher& teacher = *reinterpret_cast<Teacher*>(handle.teacher);
  const Bytes before = saved(teacher);
  const Floats returns{1.0F, 3.0F};
  Floats grades{0.25F, 1.5F};
  const rung_episodes episodes{0, returns.data(), nullptr, grades.data(), nullptr};
  REQUIRE(rung_teacher_record_all(handle.teacher, &lessons, &episodes).code == RUNG_OUT_OF_RANGE);
  grades[1] = 0.75F;
  serial[1] = 1;
  REQUIRE(rung_teacher_record_all(handle.teacher, &lessons, &episodes).code == RUNG_REPEATED);
  REQUIRE(rung_teacher_abandon_all(handle.teacher, &lessons).code == RUNG_REPEATED);
  REQUIRE(same(saved(teacher), before));
  serial[1] = 2;
  REQUIRE(words(rung_teacher_record_all(handle.teacher, &lessons, &episodes)) == "ok");
  REQUIRE(static_cast<LearnabilityCore&>(teacher).success_rates()[0] == Approx(0.0975));

  std::size_t bytes = 0;
  REQUIRE(words(rung_statistics_bytes(&options.space, 4, &bytes)) == "ok");
  Bytes memory(bytes);
  rung_statistics* statistics = nullptr;
  REQUIRE(words(rung_statistics_create(&options.space, 4, memory.data(), bytes, &statistics)) ==
          "ok");
  REQUIRE(words(rung_statistics_add(statistics, &lessons, &episodes)) == "ok");
  index[1] = 1;
  REQUIRE(words(rung_statistics_add(statistics, &lessons, &episodes)) ==
          "the task is out of range");
  rung_tally tally{};
  REQUIRE(words(rung_statistics_tasks(statistics, &tally, 1)) == "ok");
  REQUIRE((tally.episodes == 2 && tally.success == 0.5F && tally.total_return == 2.0F));
}

TEST_CASE("C teachers without a seed differ, take a region, and report on a load", "[c]") {
  const Handle first(options_for("uniform", 1000000));
  const Handle second(options_for("uniform", 1000000));
  REQUIRE(first.next().task.index != second.next().task.index);

  const rung_task target{};
  rung_teacher_options options = options_for("target", 5);
  options.target = &target;
  const Handle aimed(options);
  const std::array<std::int32_t, 2> listed{1, 3};
  REQUIRE(words(rung_teacher_set_region(aimed.teacher, nullptr, nullptr, listed.data(), 2)) ==
          "ok");
  Floats shown(5);
  REQUIRE(words(rung_teacher_probabilities(aimed.teacher, shown.data(), 5)) == "ok");
  REQUIRE(shown == Floats{0.0F, 0.5F, 0.0F, 0.5F, 0.0F});

  Bytes bytes(rung_teacher_checkpoint_bytes(aimed.teacher));
  const rung_storage storage = rung_buffer_storage(bytes.data(), bytes.size());
  REQUIRE(words(rung_teacher_save(aimed.teacher, &storage)) == "ok");
  const rung_task another{4, {}};
  options.target = &another;
  const Handle updated(options);
  rung_load_report report{};
  REQUIRE(words(rung_teacher_load_reporting(updated.teacher, &storage, &report)) == "ok");
  REQUIRE(report.count == 1);
  REQUIRE(words(report.parts[0].reason) == "the program's target has changed");
  REQUIRE(updated.next().task.index == 4);
}
