#include "rung/host/simulation.hpp"

#include "rung/host/text.hpp"

namespace rung::host {
namespace {

std::shared_ptr<Teacher> make_teacher(const TeacherChoice& choice, const Problem& problem,
                                      std::uint64_t seed) {
  const auto held =
      std::make_shared<HeapTeacher>(choice, problem.space, problem.target, seed, problem.region);
  return {held, &**held};
}

}  // namespace

HeapTeacher::HeapTeacher(const TeacherChoice& choice, const TaskSpace& space,
                         const std::optional<Task>& target, std::uint64_t seed,
                         const Region& region) {
  const TeacherKind* kind = choice.kind != nullptr ? choice.kind : find_teacher(choice.name);
  if (kind == nullptr) throw Error("there is no teacher named " + quote(choice.name));
  TeacherRequest request;
  request.seed = seed;
  request.target = target;
  request.region = region;
  request.space = space;
  request.capacity = choice.capacity;
  request.open_lessons = choice.open_lessons;
  request.settings = choice.settings;
  request.model = choice.model;
  std::size_t bytes = 0;
  check(kind->measure(request, bytes), choice.name);
  memory_ = HeapMemory(bytes);
  check(kind->create(request, memory_, teacher_), choice.name);
}

Run::Run(const Simulator& simulator, const Problem& problem, const TeacherChoice& choice,
         std::uint64_t seed, Recorder* recorder, const Validation& validation)
    : Run(simulator, problem, make_teacher(choice, problem, seed), seed, recorder, validation) {}

Run::Run(const Simulator& simulator, const Problem& problem, std::shared_ptr<Teacher> teacher,
         std::uint64_t seed, Recorder* recorder, const Validation& validation)
    : simulator_(simulator),
      problem_(problem),
      seed_(seed),
      teacher_(std::move(teacher)),
      student_(simulator(problem, seed)) {
  check(lifetime_.init(problem_, *student_, *teacher_, seed, recorder, validation),
        teacher_->initialised() ? teacher_->name() : "");
  const WarmStart like = student_->snapshot();
  if (like.policy.weights.empty()) return;
  best_memory_ = HeapMemory(BestPolicy::memory_bytes(like));
  check(best_.emplace().init(like, best_memory_));
}

void Run::step() {
  check(lifetime_.step());
  if (const auto score = lifetime_.new_score(); score && best_)
    check(best_->offer(*score, student_->snapshot()));
}

Run::Scored Run::last() {
  Scored scored{student_->snapshot()};
  check(lifetime_.score(scored.score));
  return scored;
}

Run::Scored Run::best() {
  const Scored latest = last();
  if (!best_ || best_->empty()) return latest;
  // The kept score is the luckiest of many, so a second student measures that policy again.
  Problem alone = problem_;
  alone.shape.environments = 1;
  const std::shared_ptr<Student> other = simulator_(alone, seed_);
  const Status started = other->warm_start(best_->get());
  if (started.code() == Code::unsupported) return latest;
  check(started);
  Scored kept{best_->get()};
  check(lifetime_.score(*other, kept.score));
  return kept.score > latest.score ? kept : latest;
}

void Run::fields(Archive& archive) {
  lifetime_.fields(archive);
  if (best_ && !archive.migrating()) best_->fields(archive);
}

LifetimeResult Run::finish() {
  while (!lifetime_.finished()) step();
  LifetimeResult result;
  check(lifetime_.result(result));
  if (result.solved && result.final_score < problem_.measure.solved_score &&
      !problem_.budget.stop_when_solved) {
    result.final_score = best().score;
  }
  return result;
}

}  // namespace rung::host
