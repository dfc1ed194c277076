#include "batch.hpp"
#include "rung/teach/registry.hpp"

using namespace rung;
using namespace rung::c;

namespace {

Teacher& core(rung_teacher* teacher) { return *reinterpret_cast<Teacher*>(teacher); }
const Teacher& core(const rung_teacher* teacher) {
  return *reinterpret_cast<const Teacher*>(teacher);
}

// Calls `use` with the teacher's kind and the request that the options make.
template <class Use>
Status with_request(const rung_teacher_options& options, Use use) {
  RUNG_TRY(check_size(options));
  const TeacherKind* kind = options.name != nullptr ? find_teacher(options.name) : nullptr;
  RUNG_TRY(require(kind != nullptr, Code::unknown, "the teacher's name"));
  TeacherRequest request;
  request.seed = options.seed != 0 ? options.seed : kNoSeed;
  request.target = to_task(options.target);
  RUNG_TRY(to_space(options.space, request.space));
  request.capacity = options.capacity;
  if (options.open_lessons != 0) request.open_lessons = options.open_lessons;
  Model model;
  if (options.model != nullptr) {
    RUNG_TRY(to_model(*options.model, model));
    request.model = &model;
  }
  std::array<NamedValue, 16> settings{};  // More than any teacher has.
  int count = 0;
  const auto keep = [&](const NamedValue& named) {
    RUNG_TRY(require(count < static_cast<int>(settings.size()), Code::wrong_size,
                     "the list of settings"));
    settings[count++] = named;
    return Status();
  };
  RUNG_TRY(each_setting(options.settings, options.setting_count, keep));
  request.settings = {settings.data(), count};
  return use(*kind, request);
}

Status update(Teacher& teacher, const rung_report& given, rung_start_values many) {
  static_assert(sizeof(rung_score) == sizeof(LessonScore));
  RUNG_TRY(require(given.score_count >= 0, Code::out_of_range, "report.score_count"));
  using std::nullopt;
  using std::optional;
  const Span<const LessonScore> scores(reinterpret_cast<const LessonScore*>(given.scores),
                                       given.score_count);
  TrajectoryEncoding encoding{};
  if (given.trajectories != nullptr)
    std::copy_n(given.trajectories, encoding.size(), encoding.begin());
  auto start_value = [&](const Task& task) {
    const auto plain = same_bytes<rung_task>(task);
    return given.start_value(given.context, &plain);
  };
  auto start_values = [&](const TaskBatch& tasks, Span<float> values) {
    // int32_t is long on some boards.
    static_assert(sizeof(int) == sizeof(std::int32_t));
    many(given.context, tasks.count,
         tasks.indices.empty() ? nullptr : reinterpret_cast<const int32_t*>(tasks.indices.data()),
         tasks.dims == 0 ? nullptr : tasks.contexts.data(), values.data());
  };
  const Critic single = given.start_value != nullptr ? Critic::of(start_value) : Critic();
  return teacher.update(
      {given.losses != nullptr ? optional(same_bytes<Losses>(*given.losses)) : nullopt,
       given.scores != nullptr ? optional(scores) : nullopt,
       many != nullptr ? Critic::of_batches(start_values) : single,
       given.trajectories != nullptr ? optional(encoding) : nullopt});
}

}  // namespace

rung_status rung_teacher_bytes(const rung_teacher_options* options, size_t* bytes) {
  const auto measure = [&](const TeacherKind& kind, const TeacherRequest& request) {
    return kind.measure(request, *bytes);
  };
  return guarded([&] { return with_request(*options, measure); }, options, bytes);
}

rung_status rung_teacher_create(const rung_teacher_options* options, void* memory, size_t bytes,
                                rung_teacher** teacher) {
  const auto create = [&](const TeacherKind& kind, const TeacherRequest& request) {
    Teacher* made = nullptr;
    RUNG_TRY(kind.create(request, {memory, bytes}, made));
    *teacher = reinterpret_cast<rung_teacher*>(made);
    return Status();
  };
  return guarded([&] { return with_request(*options, create); }, options, teacher);
}

int32_t rung_teacher_needs(const rung_teacher* teacher) {
  return teacher != nullptr ? from_needs(core(teacher).needs()) : 0;
}

int32_t rung_teacher_wanted_trajectories(const rung_teacher* teacher) {
  return teacher != nullptr ? core(teacher).wanted_trajectories() : 0;
}

rung_status rung_teacher_next(rung_teacher* teacher, rung_lesson* lesson) {
  const auto next = [&] {
    RUNG_TRY(require(core(teacher).initialised(), Code::not_initialised, "the teacher"));
    *lesson = same_bytes<rung_lesson>(core(teacher).next());
    return Status();
  };
  return guarded(next, teacher, lesson);
}

rung_status rung_teacher_record(rung_teacher* teacher, const rung_lesson* lesson,
                                const rung_episode* episode) {
  const auto record = [&] {
    return core(teacher).record(same_bytes<Lesson>(*lesson),
                                {episode->total_return, episode->success != 0, episode->steps});
  };
  return guarded(record, teacher, lesson, episode);
}

rung_status rung_teacher_abandon(rung_teacher* teacher, const rung_lesson* lesson) {
  return guarded([&] { return core(teacher).abandon(same_bytes<Lesson>(*lesson)); }, teacher,
                 lesson);
}

rung_status rung_teacher_update(rung_teacher* teacher, const rung_report* report) {
  return guarded([&] { return update(core(teacher), *report, nullptr); }, teacher, report);
}

int32_t rung_teacher_work(rung_teacher* teacher, int32_t slices) {
  return teacher != nullptr && core(teacher).work(slices) ? 1 : 0;
}

rung_status rung_teacher_next_all(rung_teacher* teacher, const rung_lessons* lessons) {
  const auto next = [&] {
    RUNG_TRY(require(core(teacher).initialised(), Code::not_initialised, "the teacher"));
    const Columns columns(core(teacher).space(), *lessons, nullptr);
    RUNG_TRY(columns.check());
    for (int place = 0; place < columns.size(); ++place) columns.put(place, core(teacher).next());
    return Status();
  };
  return guarded(next, teacher, lessons);
}

rung_status rung_teacher_record_all(rung_teacher* teacher, const rung_lessons* lessons,
                                    const rung_episodes* episodes) {
  const auto record = [&] {
    const Columns columns(core(teacher).space(), *lessons, episodes);
    RUNG_TRY(columns.check());
    return core(teacher).record_all(columns);
  };
  return guarded(record, teacher, lessons, episodes);
}

rung_status rung_teacher_abandon_all(rung_teacher* teacher, const rung_lessons* lessons) {
  const auto abandon = [&] {
    const Columns columns(core(teacher).space(), *lessons, nullptr);
    RUNG_TRY(columns.check());
    return core(teacher).abandon_all(columns);
  };
  return guarded(abandon, teacher, lessons);
}

rung_status rung_teacher_update_all(rung_teacher* teacher, const rung_report* report,
                                    rung_start_values start_values) {
  return guarded([&] { return update(core(teacher), *report, start_values); }, teacher, report);
}

rung_status rung_teacher_probabilities(const rung_teacher* teacher, float* probabilities,
                                       int32_t count) {
  return guarded(
      [&] {
        return core(teacher).probabilities({probabilities, count});
      },
      teacher, probabilities);
}

rung_status rung_teacher_preview(const rung_teacher* teacher, uint64_t seed, rung_task* task) {
  const auto preview = [&] {
    RUNG_TRY(require(core(teacher).initialised(), Code::not_initialised, "the teacher"));
    Rng rng(seed);
    *task = same_bytes<rung_task>(core(teacher).preview(rng));
    return Status();
  };
  return guarded(preview, teacher, task);
}

rung_status rung_teacher_allow(rung_teacher* teacher, int32_t task, int32_t allowed) {
  return guarded([&] { return core(teacher).allow(task, allowed != 0); }, teacher);
}

rung_status rung_teacher_confine(rung_teacher* teacher, const float* low, const float* high) {
  const auto confine = [&] {
    const int dims = core(teacher).space().dims;
    return core(teacher).confine({low, dims}, {high, dims});
  };
  return guarded(confine, teacher, low, high);
}

rung_status rung_teacher_set_target(rung_teacher* teacher, const rung_task* target) {
  return guarded([&] { return core(teacher).set_target(same_bytes<Task>(*target)); }, teacher,
                 target);
}

rung_status rung_teacher_set_region(rung_teacher* teacher, const float* low, const float* high,
                                    const int32_t* tasks, int32_t task_count) {
  const auto aim = [&] {
    RUNG_TRY(require(tasks != nullptr ? task_count > 0 : task_count == 0, Code::out_of_range,
                     "a region's number of tasks"));
    // Bounds over discrete tasks are refused before they are read.
    const int dims = std::max(core(teacher).space().dims, 1);
    return core(teacher).set_region({{low, low != nullptr ? dims : 0},
                                     {high, high != nullptr ? dims : 0},
                                     {reinterpret_cast<const int*>(tasks), task_count}});
  };
  return guarded(aim, teacher);
}

rung_storage rung_buffer_storage(void* buffer, uint32_t bytes) {
  const auto read = [](void* context, uint32_t offset, void* data, uint32_t size) -> int32_t {
    std::memcpy(data, static_cast<const std::uint8_t*>(context) + offset, size);
    return 1;
  };
  const auto write = [](void* context, uint32_t offset, const void* data,
                        uint32_t size) -> int32_t {
    std::memcpy(static_cast<std::uint8_t*>(context) + offset, data, size);
    return 1;
  };
  return {buffer, read, write, buffer != nullptr ? bytes : 0};
}

uint32_t rung_teacher_checkpoint_bytes(rung_teacher* teacher) {
  return teacher != nullptr ? checkpoint_bytes(core(teacher)) : 0;
}

rung_status rung_teacher_save(rung_teacher* teacher, const rung_storage* storage) {
  return guarded([&] { return save(to_storage(*storage), core(teacher)); }, teacher, storage);
}

rung_status rung_teacher_load(rung_teacher* teacher, const rung_storage* storage) {
  return guarded([&] { return load(to_storage(*storage), core(teacher)); }, teacher, storage);
}

rung_status rung_teacher_load_reporting(rung_teacher* teacher, const rung_storage* storage,
                                        rung_load_report* report) {
  const auto read = [&] {
    static_assert(RUNG_MAX_FRESH_PARTS == LoadReport::kMostParts);
    LoadReport found;
    RUNG_TRY(load(to_storage(*storage), found, core(teacher)));
    report->count = found.count();
    rung_fresh_part* out = report->parts;
    for (const FreshPart& part : found.parts())
      *out++ = {part.name, from_status(part.reason), part.partly ? 1 : 0};
    return Status();
  };
  return guarded(read, teacher, storage, report);
}
