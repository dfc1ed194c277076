#include "contestant.hpp"

#include <algorithm>
#include <numeric>

#include "rung/lab/flags.hpp"
#include "schedule.hpp"

namespace rung::suite {
namespace {

constexpr const char* kSchedule = "schedule";
constexpr int kInstancesInRegion = 4;

// The lists that a changed problem points to.
struct Lists {
  std::shared_ptr<const void> earlier_owner;
  std::vector<float> contexts{};
  std::vector<int> tasks{};
};

// Some instances are drawn from the aim, so that the teacher can practise what is measured.
void draw_instances(Problem& problem, std::vector<float>& contexts, std::uint64_t seed) {
  Rng rng(seed, Stream::validation);
  const TaskSpace box = problem.space;
  const int first_of_aim = rng.below(kDrawnInstances - kInstancesInRegion);
  for (int index = 0; index < kDrawnInstances; ++index) {
    Task task = box.random_task(rng);
    if (problem.target && index == first_of_aim) task = *problem.target;
    if (!problem.region.empty() && index >= first_of_aim &&
        index < first_of_aim + kInstancesInRegion) {
      task = TaskSpace::box(problem.region.low, problem.region.high).random_task(rng);
    }
    contexts.insert(contexts.end(), task.context.begin(), task.context.begin() + box.dims);
  }
  problem.space = TaskSpace::instances(contexts, box.dims);
  if (problem.target) problem.target = problem.space.task(first_of_aim);
}

void aim_at_everything(Problem& problem, std::vector<int>& tasks) {
  tasks.resize(problem.space.tasks);
  std::iota(tasks.begin(), tasks.end(), 0);
  problem.region = problem.space.finite() ? Region::of(tasks)
                                          : Region::between(problem.space.low, problem.space.high);
}

std::uint32_t checksum_of_file(const std::string& path) {
  const std::string bytes = host::read_file(path, host::kMostStoredMegabytes);
  host::decode(path, bytes);
  return static_cast<std::uint32_t>(std::hash<std::string>()(bytes));
}

}  // namespace

std::vector<std::string> all_contestants() {
  std::vector<std::string> names{kSchedule};
  const lab::Environment library;
  for (const TeacherKind* kind : library.all_teachers()) names.emplace_back(kind->traits->name);
  return names;
}

void fit_to_teacher(lab::Setup& setup, const TeacherTraits& traits, std::uint64_t seed) {
  Problem& problem = setup.problem;
  const auto lists = std::make_shared<Lists>(Lists{setup.owner});
  setup.owner = lists;
  if (!problem.space.finite() && !traits.spaces.box && traits.spaces.instances)
    draw_instances(problem, lists->contexts, seed);
  if (traits.needs.target && !problem.target && problem.region.empty())
    aim_at_everything(problem, lists->tasks);
}

Contestant::Contestant(std::string label) : label_(std::move(label)) {
  lab::Flags no_flags({});
  entrant_ = lab::read_entrants(no_flags, {}, {label_ == kSchedule ? "uniform" : label_})[0];
  if (!entrant_.model.empty() && entrant_.model != lab::kGeneralModel)
    model_checksum_ = checksum_of_file(entrant_.model);
}

Outcome Contestant::run(const Subject& subject, std::uint64_t seed) const {
  const DrawnProblem drawn = subject.draw(seed);
  lab::Entrant entrant = entrant_;
  entrant.adjust = [&](lab::Plan& plan) {
    if (label_ != kSchedule) return fit_to_teacher(plan, *plan.teacher.kind->traits, seed);
    if (!drawn.disguise) throw host::Error("it has no schedule");
    plan.made_teacher = make_schedule(*drawn.disguise, seed);
  };
  const lab::Experiment experiment(lab::environment(subject.name, {drawn.problem, drawn.simulator}),
                                   {entrant});
  if (const auto obstacle = experiment.obstacle(0, seed))
    return {Ending::unfit, 0, false, *obstacle};

  const lab::Plan plan = experiment.plan(0, seed);
  const bool as_instances = plan.problem.space.kind != drawn.problem.space.kind;
  try {
    const LifetimeResult result = plan.run();
    if (!result.solved) return {Ending::unsolved, plan.problem.budget.steps, as_instances};
    return {Ending::solved, result.steps_to_solve, as_instances};
  } catch (const host::Error& error) {
    throw host::Error(label_ + " on " + subject.name + ", seed " + std::to_string(seed) + ": " +
                      error.what());
  }
}

}  // namespace rung::suite
