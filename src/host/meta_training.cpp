#include "rung/host/meta_training.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "rung/host/thread_pool.hpp"

namespace rung::host {
namespace {

constexpr int kDefaultHeldOutLifetimes = 20;
constexpr int kFewestPairs = 2;
constexpr int kMostDefaultPairs = 50;
constexpr int kLifetimesPerPair = 10;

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

bool is_paper(const MetaConfig& config) {
  return std::holds_alternative<ProgressMethodConfig>(config.method);
}

int predicted_lifetimes(const MetaConfig& config, const MetaOptions& options) {
  if (!is_paper(config)) return 0;
  return options.held_out_lifetimes.value_or(std::min(kDefaultHeldOutLifetimes, config.lifetimes));
}

// The pairs of lifetimes that compare mmacl's new model with the general one.
int checked_pairs(const MetaConfig& config, const MetaOptions& options) {
  if (is_paper(config)) return 0;
  if (!options.held_out_lifetimes) {
    if (config.lifetimes <= 2 * kFewestPairs) return 0;
    return std::clamp(config.lifetimes / kLifetimesPerPair, kFewestPairs, kMostDefaultPairs);
  }
  const int held_out = *options.held_out_lifetimes;
  const int most = std::min(config.lifetimes - 1, 2 * HeldOutCosts::kMostPairs);
  if (held_out != 0 && (held_out < 2 * kFewestPairs || held_out > most))
    throw Error("mmacl holds out 0 lifetimes, or at least 4 and fewer than it is given");
  return held_out / 2;
}

CostUnit cost_unit(const MetaConfig& config) {
  const auto* outcomes = std::get_if<OutcomeMethodConfig>(&config.method);
  return outcomes != nullptr ? outcomes->cost : std::get<SpecialisingConfig>(config.method).cost;
}

class Session {
 public:
  Session(const Simulator& simulator, const Problem& problem, const MetaConfig& config,
          const MetaOptions& options)
      : simulator_(simulator),
        problem_(problem),
        options_(options),
        config_(config),
        held_out_(predicted_lifetimes(config, options)),
        pairs_(checked_pairs(config, options)),
        pool_(options.threads),
        trainer_(config_for_training(), problem.space) {
    if (held_out_ > 0) test_.emplace(config, problem.space);
    if (options.resume != nullptr)
      check(load_whole(read_only_storage(options.resume->state), *this));
  }

  MetaResult run() {
    MetaResult result;
    save_now();
    try {
      while (!trainer_.finished()) run_generation();
      run_pairs();
      result.complete = true;
    } catch (const Stopped&) {
      result.complete = false;
    }
    save_now();
    result.stored = trainer_.stored();
    if (result.complete && !is_paper(config_) && options_.held_out_lifetimes != 0) {
      result.check = costs_.check(cost_unit(config_));
      result.stored.lifetimes += 2 * costs_.own.size();
      if (!result.check->kept) result.stored.hold(general_model());
    }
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
    if (!is_paper(config_) && !archive.migrating()) costs_.fields(archive, config_.lifetimes);
    if (!test_) return;
    archive.section("the model without history", 1, Keep::essential,
                    [&] { test_->without_history.fields(archive); });
  }

 private:
  MetaConfig config_for_training() {
    check(config_.check(problem_.space));
    MetaConfig config = config_.settled(config_.undecided() && should_specialise());
    config.lifetimes -= 2 * pairs_;
    return config;
  }

  // The method of outcomes needs few tasks, and reported success. The first held-out lifetime
  // shows whether there is any.
  bool should_specialise() {
    if (options_.resume != nullptr)
      return options_.resume->model().shape.as<GeneralShape>() != nullptr;
    if (!TaskGroups::one_each(problem_.space)) return true;
    if (pairs_ == 0) return false;
    const std::vector<Event> events = run_held_out(0, general_model());
    const LifetimeRecord record{0, {}, events};
    costs_.general.push_back(LifetimeCost::of(record, cost_unit(config_)));
    return !record.reports_success();
  }

  // Its seed is one that training never has. There are no events if the model refuses its target.
  std::vector<Event> run_held_out(int pair, const Model& model) const {
    const std::uint64_t seed = (config_.seed + 1) << 32U | 1U << 31U | static_cast<unsigned>(pair);
    Assignment assignment = config_.assign(problem_.space, seed, model, true);
    assignment.exploration = 0.0F;
    if (model.shape.as<OutcomeShape>() != nullptr) {
      try {
        const HeapTeacher teacher({config_.teacher(), {}, &model}, problem_.space,
                                  assignment.target, seed);
      } catch (const Error&) {
        return {};
      }
    }
    EventList list;
    run_assignment(simulator_, problem_, model, assignment, list);
    return std::move(list.events);
  }

  void run_pairs() {
    const auto run_under = [&](const Model& model, std::vector<LifetimeCost>& costs) {
      const int first = static_cast<int>(costs.size());
      pool_.in_order(
          std::max(pairs_ - first, 0),
          [&](int index) {
            const std::vector<Event> events = run_held_out(first + index, model);
            return events.empty() ? LifetimeCost{0.0F}
                                  : LifetimeCost::of({0, {}, events}, cost_unit(config_));
          },
          [&](int /*index*/, const LifetimeCost& cost) {
            costs.push_back(cost);
            after_lifetime();
          });
    };
    run_under(general_model(), costs_.general);
    run_under(trainer_.learned_model(), costs_.own);
  }

  void after_lifetime() {
    const int checked = static_cast<int>(costs_.general.size() + costs_.own.size());
    if (options_.on_progress &&
        !options_.on_progress(trainer_.lifetimes() + trainer_.told() + checked))
      throw Stopped();
    save_if_due();
  }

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
      after_lifetime();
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
  MetaConfig config_;
  int held_out_;
  int pairs_;
  HeldOutCosts costs_;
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
  // A run that rung 0.1 began goes on as it was: it drew targets instead of taking the problem's,
  // and mmacl held none out.
  MetaOptions chosen = options;
  Envelope resumed;
  if (options.resume != nullptr && resumed.read(read_only_storage(options.resume->state)).ok() &&
      resumed.version == 1) {
    aimed.target = config.target;
    if (!is_paper(config)) chosen.held_out_lifetimes = 0;
  }
  return std::make_unique<Session>(simulator, problem, aimed, chosen)->run();
}

Collector::Collector(const Simulator& simulator, const Problem& problem, const MetaConfig& config,
                     const Model* model)
    : simulator_(simulator),
      problem_(problem),
      untrained_(aimed_at(problem, config)
                     .settled(model != nullptr ? model->shape.as<GeneralShape>() != nullptr
                                               : !TaskGroups::one_each(problem.space)),
                 problem.space),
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
