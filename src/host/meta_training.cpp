#include "rung/host/meta_training.hpp"

#include <chrono>
#include <cmath>

#include "rung/host/thread_pool.hpp"

namespace rung::host {
namespace {

constexpr int kDefaultHeldOutLifetimes = 20;

struct Stopped {};

// The paper's model is tested on lifetimes that it never saw, beside a model without history that
// was fitted to the same lifetimes.
class PredictionTest {
 public:
  PredictionTest(const MetaConfig& config, const TaskSpace& space)
      : without_history(without_context(config), space), space_(space) {}

  void add(const Model& model, const LifetimeRecord& record) {
    check(add_prediction_error(model, space_, record, with_));
    check(add_prediction_error(without_history.learned_model(), space_, record, without_));
    for (const Event& event : record.events) {
      if (event.kind == EventKind::validation) gains_ += std::pow(event.value - event.before, 2);
    }
  }
  PredictionErrors errors() const {
    const auto root_mean = [&](double squares) { return std::sqrt(squares / with_.count); };
    return {root_mean(with_.squares), root_mean(without_.squares), root_mean(gains_)};
  }

  HeapMetaTrainer without_history;

 private:
  static MetaConfig without_context(MetaConfig config) {
    std::get<ProgressMethodConfig>(config.method).context = Context::none;
    return config;
  }

  TaskSpace space_;
  PredictionError with_;
  PredictionError without_;
  double gains_ = 0.0;
};

int held_out_lifetimes(const MetaConfig& config, const MetaOptions& options) {
  if (std::holds_alternative<ProgressMethodConfig>(config.method))
    return options.held_out_lifetimes.value_or(
        std::min(kDefaultHeldOutLifetimes, config.lifetimes));
  if (options.held_out_lifetimes.value_or(0) != 0)
    throw Error(std::string("held-out lifetimes are not used for ") + config.teacher());
  return 0;
}

class Session {
 public:
  Session(const Simulator& simulator, const Problem& problem, const MetaConfig& config,
          const MetaOptions& options)
      : simulator_(simulator),
        problem_(problem),
        options_(options),
        held_out_(held_out_lifetimes(config, options)),
        pool_(options.threads),
        trainer_(config, problem.space) {
    if (held_out_ > 0) test_.emplace(config, problem.space);
    if (options.resume != nullptr)
      check(load_whole(read_only_storage(options.resume->state), *this));
  }

  MetaResult run() {
    MetaResult result;
    save_now();
    try {
      while (!trainer_.finished()) run_generation();
      result.complete = true;
    } catch (const Stopped&) {
      result.complete = false;
    }
    save_now();
    result.stored = trainer_.stored();
    if (result.complete && test_) {
      // They continue the training lifetimes' numbers, and are never told.
      run_all(0, held_out_,
              [&](const LifetimeRecord& record) { test_->add(trainer_.learned_model(), record); });
      result.errors = test_->errors();
    }
    return result;
  }

  void fields(Archive& archive) {
    trainer_.fields(archive);
    if (!test_) return;
    archive.section("the model without history", 1, Keep::essential,
                    [&] { test_->without_history.fields(archive); });
  }

 private:
  // Runs the lifetimes from `first` up to `end` on all threads, and passes on their records in
  // order.
  template <class Use>
  void run_all(int first, int end, Use use) {
    std::vector<Assignment> assignments;
    for (int index = first; index < end; ++index) assignments.push_back(trainer_.ask(index));
    pool_.in_order(
        static_cast<int>(assignments.size()),
        [&](int index) {
          std::vector<float> room(trainer_.learned_model().weights.size());
          EventList list;
          run_assignment(simulator_, problem_, trainer_.model_for(assignments[index], room),
                         assignments[index], list);
          return std::move(list.events);
        },
        [&](int index, const std::vector<Event>& events) {
          use(LifetimeRecord{assignments[index].seed, assignments[index].target, events});
        });
  }

  void run_generation() {
    run_all(trainer_.told(), trainer_.batch_size(), [&](const LifetimeRecord& record) {
      check(trainer_.tell(record));
      if (test_) check(test_->without_history.tell(record));
      if (options_.on_progress && !options_.on_progress(trainer_.lifetimes() + trainer_.told()))
        throw Stopped();
      save_if_due();
    });
    const Status status = trainer_.update(pool_);
    // The lifetimes are kept, so that the run can be resumed with more of them.
    if (!status.ok()) save_now();
    check(status, "after " + std::to_string(trainer_.lifetimes() + trainer_.told()) + " lifetimes");
    if (test_) check(test_->without_history.update(pool_));
  }

  void save_if_due() {
    const std::chrono::duration<double> unsaved = std::chrono::steady_clock::now() - saved_at_;
    if (unsaved.count() >= options_.save_every_seconds) save_now();
  }

  void save_now() {
    if (!options_.save) return;
    Stored checkpoint = trainer_.stored();
    checkpoint.kind = FileKind::meta_training;
    checkpoint.save_state(*this);
    options_.save(checkpoint);
    saved_at_ = std::chrono::steady_clock::now();
  }

  const Simulator& simulator_;
  const Problem& problem_;
  const MetaOptions& options_;
  int held_out_;
  ThreadPool pool_;
  HeapMetaTrainer trainer_;
  std::optional<PredictionTest> test_;
  std::chrono::steady_clock::time_point saved_at_ = std::chrono::steady_clock::now();
};

}  // namespace

HeapMetaTrainer::HeapMetaTrainer(const MetaConfig& config, const TaskSpace& space) {
  std::size_t bytes = 0;
  check(measure(config, space, bytes));
  memory_ = HeapMemory(bytes);
  check(init(config, space, memory_));
}

Stored HeapMetaTrainer::stored() const {
  Stored result;
  result.teacher = to_name(config().teacher());
  result.seed = config().seed;
  result.lifetimes = static_cast<std::uint64_t>(lifetimes());
  result.hold(learned_model());
  return result;
}

void run_assignment(const Simulator& simulator, Problem problem, const Model& model,
                    const Assignment& assignment, Recorder& recorder) {
  problem.target.reset();
  if (assignment.target) problem.aim_at(*assignment.target);
  problem.budget.stop_when_solved = assignment.stop_when_solved;
  const TeacherChoice choice{
      model.shape.teacher(), {{"exploration", {assignment.exploration}}}, &model};
  Run run(simulator, problem, choice, assignment.seed, &recorder, assignment.validation);
  check(run.lifetime().run());
}

MetaResult meta_train(const Simulator& simulator, const Problem& problem, const MetaConfig& config,
                      const MetaOptions& options) {
  MetaConfig aimed = aimed_at(problem, config);
  aimed.use = MetaUse::meta_train;
  // A run that rung 0.1 began goes on as it was: it drew targets instead of taking the problem's.
  Envelope resumed;
  if (options.resume != nullptr && resumed.read(read_only_storage(options.resume->state)).ok() &&
      resumed.version == 1)
    aimed.target = config.target;
  return std::make_unique<Session>(simulator, problem, aimed, options)->run();
}

Collector::Collector(const Simulator& simulator, const Problem& problem, const MetaConfig& config,
                     const Model* model)
    : simulator_(simulator),
      problem_(problem),
      untrained_(aimed_at(problem, config), problem.space),
      model_(model != nullptr ? *model : untrained_.learned_model()),
      trained_(model != nullptr) {
  if (std::string_view(model_.shape.teacher()) != config.teacher())
    throw Error(std::string("the model was not made for ") + config.teacher());
}

Assignment Collector::assignment(std::uint64_t seed) const {
  return untrained_.config().assign(problem_.space, seed, model_, trained_);
}

void Collector::run(const Assignment& assignment, Recorder& recorder) const {
  run_assignment(simulator_, problem_, model_, assignment, recorder);
}

bool Collector::has_trajectories() const {
  return model_.shape.flat().context == Context::trajectories;
}

}  // namespace rung::host
