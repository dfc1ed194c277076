#include "rung/host/simulation.hpp"

#include "rung/host/text.hpp"

namespace rung::host {
namespace {

std::shared_ptr<Teacher> make_teacher(const TeacherChoice& choice, const Problem& problem,
                                      std::uint64_t seed, Teacher* explorer) {
  const auto held =
      std::make_shared<HeapTeacher>(choice, problem.space, problem.target, seed, explorer);
  return {held, &**held};
}

}  // namespace

HeapTeacher::HeapTeacher(const TeacherChoice& choice, const TaskSpace& space,
                         const std::optional<Task>& target, std::uint64_t seed, Teacher* explorer) {
  const TeacherKind* kind = choice.kind != nullptr ? choice.kind : find_teacher(choice.name);
  if (kind == nullptr) throw Error("there is no teacher named " + quote(choice.name));
  TeacherRequest request;
  request.seed = seed;
  request.target = target;
  request.space = space;
  request.capacity = choice.capacity;
  request.open_lessons = choice.open_lessons;
  request.settings = choice.settings;
  request.model = choice.model;
  request.explorer = explorer;
  std::size_t bytes = 0;
  check(kind->measure(request, bytes), choice.name);
  memory_ = HeapMemory(bytes);
  check(kind->create(request, memory_, teacher_), choice.name);
}

Run::Run(const Simulator& simulator, const Problem& problem, const TeacherChoice& choice,
         std::uint64_t seed, Recorder* recorder, const Validation& validation, Teacher* explorer)
    : Run(simulator, problem, make_teacher(choice, problem, seed, explorer), seed, recorder,
          validation) {}

Run::Run(const Simulator& simulator, const Problem& problem, std::shared_ptr<Teacher> teacher,
         std::uint64_t seed, Recorder* recorder, const Validation& validation)
    : problem_(problem), teacher_(std::move(teacher)), student_(simulator(problem, seed)) {
  check(lifetime_.init(problem_, *student_, *teacher_, seed, recorder, validation),
        teacher_->initialised() ? teacher_->name() : "");
}

LifetimeResult Run::finish() {
  check(lifetime_.run());
  LifetimeResult result;
  check(lifetime_.result(result));
  return result;
}

}  // namespace rung::host
