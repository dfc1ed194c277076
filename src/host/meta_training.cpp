#include "rung/host/meta_training.hpp"

#include <chrono>
#include <cmath>

#include "rung/host/thread_pool.hpp"

namespace rung::host {
namespace {

struct Stopped {};

class Session {
 public:
  Session(const Simulator& simulator, const Problem& problem, const MetaConfig& config,
          const MetaOptions& options)
      : simulator_(simulator),
        problem_(problem),
        options_(options),
        pool_(options.threads),
        trainer_(config, problem.space) {
    if (config.method == Method::mmacl_paper && options.held_out_lifetimes > 0) {
      MetaConfig blind = config;
      blind.context = Context::none;
      without_history_.emplace(blind, problem.space);
    }
    if (options.resume != nullptr) check(load(read_only_storage(options.resume->state), *this));
  }

  MetaResult run() {
    MetaResult result;
    try {
      while (!trainer_.finished()) run_generation();
      result.complete = true;
    } catch (const Stopped&) {
      result.complete = false;
    }
    save_now();
    result.stored = trainer_.stored();
    if (result.complete && without_history_) test_predictions(result);
    return result;
  }

  void fields(Archive& archive) {
    trainer_.fields(archive);
    if (without_history_) without_history_->fields(archive);
  }

 private:
  // Runs the assignments on all threads, and passes on their records in order.
  template <class Use>
  void run_all(const std::vector<Assignment>& assignments, Use use) {
    pool_.in_order(
        static_cast<int>(assignments.size()),
        [&](int index) {
          EventList list;
          run_assignment(simulator_, problem_, trainer_.model(), assignments[index], list);
          return std::move(list.events);
        },
        [&](int index, const std::vector<Event>& events) {
          use(LifetimeRecord{assignments[index].seed, assignments[index].target, events});
        });
  }

  void run_generation() {
    std::vector<Assignment> assignments;
    for (int index = trainer_.told(); index < trainer_.generation_size(); ++index)
      assignments.push_back(trainer_.ask(index));
    run_all(assignments, [&](const LifetimeRecord& record) {
      check(trainer_.tell(record));
      if (without_history_) check(without_history_->tell(record));
      if (options_.on_progress && !options_.on_progress(trainer_.lifetimes() + trainer_.told()))
        throw Stopped();
    });
    check(trainer_.update(pool_));
    if (without_history_) check(without_history_->update(pool_));
    const std::chrono::duration<double> unsaved = std::chrono::steady_clock::now() - saved_at_;
    if (unsaved.count() >= options_.save_every_seconds && !trainer_.finished()) save_now();
  }

  void save_now() {
    if (!options_.save) return;
    Stored checkpoint = trainer_.stored();
    checkpoint.kind = FileKind::meta_training;
    checkpoint.save_state(*this);
    options_.save(checkpoint);
    saved_at_ = std::chrono::steady_clock::now();
  }

  void test_predictions(MetaResult& result) {
    // They continue the training lifetimes' numbers, and are never told.
    std::vector<Assignment> assignments(options_.held_out_lifetimes);
    for (int index = 0; index < options_.held_out_lifetimes; ++index)
      assignments[index] = trainer_.ask(index);
    PredictionError with;
    PredictionError without;
    double gains = 0.0;
    run_all(assignments, [&](const LifetimeRecord& record) {
      check(add_prediction_error(trainer_.model(), problem_.space, record, with));
      check(add_prediction_error(without_history_->model(), problem_.space, record, without));
      for (const Event& event : record.events) {
        if (event.kind == EventKind::validation) gains += std::pow(event.value - event.before, 2);
      }
    });
    result.error = std::sqrt(static_cast<double>(with.squares) / with.count);
    result.error_without_history = std::sqrt(static_cast<double>(without.squares) / without.count);
    result.error_of_zero = std::sqrt(gains / with.count);
  }

  const Simulator& simulator_;
  const Problem& problem_;
  const MetaOptions& options_;
  ThreadPool pool_;
  HeapMetaTrainer trainer_;
  std::optional<HeapMetaTrainer> without_history_;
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
  result.teacher = to_name(teacher_name(config().method));
  result.seed = config().seed;
  result.lifetimes = static_cast<std::uint64_t>(lifetimes());
  result.hold(model());
  return result;
}

void run_assignment(const Simulator& simulator, Problem problem, const Model& model,
                    const Assignment& assignment, Recorder& recorder) {
  problem.target = assignment.target;
  if (assignment.target) problem.test_contexts = {};
  problem.budget.stop_when_solved = assignment.stop_when_solved;
  std::optional<HeapTeacher> explorer;
  if (model.shape.method == Method::mmacl_paper && problem.space.dims > 0) {
    explorer.emplace(TeacherChoice{"alp-gmm"}, problem.space, std::nullopt, ~assignment.seed);
  }
  const TeacherChoice choice{
      teacher_name(model.shape.method), {{"exploration", {assignment.exploration}}}, &model};
  Run run(simulator, problem, choice, assignment.seed, &recorder, assignment.validation,
          explorer ? &**explorer : nullptr);
  check(run.lifetime().run());
}

MetaResult meta_train(const Simulator& simulator, const Problem& problem, const MetaConfig& config,
                      const MetaOptions& options) {
  return std::make_unique<Session>(simulator, problem, config, options)->run();
}

}  // namespace rung::host
