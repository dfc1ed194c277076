#include <cmath>

#include "rung/host/meta_training.hpp"
#include "rung/host/thread_pool.hpp"

namespace rung::host {
namespace {

// As many as meta-training would have made on the way to a few hundred lifetimes.
constexpr int kUpdates = 6;
// One lifetime in this many is held out from the survey that is checked, up to a limit.
constexpr int kHeldOutEvery = 4;
constexpr std::size_t kMostHeldOut = 32;

MetaConfig for_fitting(MetaConfig config) {
  config.use = MetaUse::fit;
  return config;
}

bool counts_steps(MetaConfig config) {
  bool steps = false;
  config.settings([&](const Setting& /*setting*/, [[maybe_unused]] const auto& field) {
    if constexpr (std::is_same_v<decltype(field), const CostUnit&>)
      steps = field == CostUnit::steps;
  });
  return steps;
}

}  // namespace

// Makes a survey without some of the lifetimes, and tests it on those.
class LifetimeFit::SurveyCheck {
 public:
  explicit SurveyCheck(const TaskSpace& space)
      : low_(space.dims),
        high_(space.dims),
        survey_(GeneralMixer::survey_floats(space)),
        memory_(bytes_for<Surveyor>(space)),
        arena_(memory_),
        surveyor_(arena_, space) {
    surveyor_.start(space.with_own_bounds(low_, high_));
  }

  void add(const LifetimeRecord& record) {
    if (seen_++ % kHeldOutEvery != 1 || held_out_.size() == kMostHeldOut)
      return surveyor_.add(record);
    const Span<const Event> events = record.until_solved();
    held_out_.emplace_back(record.target, std::vector<Event>(events.begin(), events.end()));
  }

  MetaCheck check() {
    // It keeps the ratio of two tiny errors from counting.
    constexpr double kLeastError = 0.1;
    surveyor_.write(survey_);
    std::vector<double> log_gains;
    for (const auto& [target, events] : held_out_) {
      const LifetimeRecord record{0, target, events};
      const double general = surveyor_.early_error(record, {});
      const double own = surveyor_.early_error(record, survey_);
      log_gains.push_back(std::log((general + kLeastError) / (own + kLeastError)));
    }
    return MetaCheck::of(MetaCheck::Basis::early_error, log_gains);
  }

 private:
  std::vector<float> low_, high_, survey_;
  HeapMemory memory_;
  Arena arena_;
  Surveyor surveyor_;
  std::vector<std::pair<std::optional<Task>, std::vector<Event>>> held_out_;
  int seen_ = 0;
};

LifetimeFit::LifetimeFit(const MetaConfig& config, const TaskSpace& space) {
  // With few tasks, the method is open until the lifetimes show whether success is reported.
  const MetaConfig first = for_fitting(config).settled(!TaskGroups::one_each(space));
  const bool specialises = std::holds_alternative<SpecialisingConfig>(first.method);
  if (!specialises) by_sequences_.emplace(first, space);
  if (!specialises && !config.undecided()) return;
  specialising_.emplace(for_fitting(config).settled(true), space);
  survey_check_ = std::make_shared<SurveyCheck>(space);
}

void LifetimeFit::add(const LifetimeRecord& record) {
  if (by_sequences_) check(by_sequences_->tell(record));
  if (specialising_) {
    check(specialising_->tell(record));
    survey_check_->add(record);
  }
  any_success_ = any_success_ || record.reports_success();
  for (const Event& event : record.events) any_steps_ = any_steps_ || event.steps > 0;
}

Stored LifetimeFit::finish(int threads, const std::function<void(const std::string&)>& note) {
  const auto say = [&](const std::string& sentence) {
    if (note) note(sentence);
  };
  const bool specialises = specialising_ && !(by_sequences_ && any_success_);
  HeapMetaTrainer& trainer = specialises ? *specialising_ : *by_sequences_;
  if (trainer.told() == 0) throw Error("there is no lifetime to fit a model to");
  if (trainer.remembered() < trainer.told()) {
    throw Error("the replay buffer holds " + std::to_string(trainer.remembered()) + " of the " +
                std::to_string(trainer.told()) +
                " lifetimes: raise replay_megabytes, or give fewer (the limit is 32,768)");
  }
  ThreadPool pool(threads);
  for (int update = 0; update < kUpdates; ++update) check(trainer.update(pool));
  Stored stored = trainer.stored();
  if (specialises) {
    const MetaCheck checked = survey_check_->check();
    say(checked.text());
    if (!checked.kept) stored.hold(general_model());
  } else if (stored.model().shape.as<OutcomeShape>() != nullptr) {
    if (!any_steps_ && counts_steps(trainer.config()))
      say("no episode's steps are given, so the model lowers the number of episodes");
    say("logs cannot show whether this model teaches faster than the general one: compare them");
  }
  return stored;
}

}  // namespace rung::host
