#include "convert.hpp"
#include "rung/core/version.hpp"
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
  std::array<NamedValue, 12> settings{};  // More than any teacher has.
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

Status update(Teacher& teacher, const rung_report& given) {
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
  return teacher.update(
      {given.losses != nullptr ? optional(same_bytes<Losses>(*given.losses)) : nullopt,
       given.scores != nullptr ? optional(scores) : nullopt,
       given.start_value != nullptr ? Critic::of(start_value) : Critic(),
       given.trajectories != nullptr ? optional(encoding) : nullopt});
}

}  // namespace

const char* rung_version() { return kVersion; }

const char* rung_teacher_name(int32_t index) {
  return index >= 0 && index < teacher_kinds().size() ? teacher_kinds()[index].traits->name
                                                      : nullptr;
}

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
  const Needs needs = teacher != nullptr ? core(teacher).needs() : Needs();
  return (needs.target ? RUNG_NEEDS_TARGET : 0) | (needs.losses ? RUNG_NEEDS_LOSSES : 0) |
         (needs.scores ? RUNG_NEEDS_SCORES : 0) | (needs.critic ? RUNG_NEEDS_CRITIC : 0);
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
  return guarded([&] { return update(core(teacher), *report); }, teacher, report);
}

int32_t rung_teacher_work(rung_teacher* teacher, int32_t slices) {
  return teacher != nullptr && core(teacher).work(slices) ? 1 : 0;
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

uint32_t rung_teacher_checkpoint_bytes(rung_teacher* teacher) {
  return teacher != nullptr ? checkpoint_bytes(core(teacher)) : 0;
}

rung_status rung_teacher_save(rung_teacher* teacher, const rung_storage* storage) {
  return guarded([&] { return save(to_storage(*storage), core(teacher)); }, teacher, storage);
}

rung_status rung_teacher_load(rung_teacher* teacher, const rung_storage* storage) {
  return guarded([&] { return load(to_storage(*storage), core(teacher)); }, teacher, storage);
}
