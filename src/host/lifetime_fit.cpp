#include "rung/host/meta_training.hpp"
#include "rung/host/thread_pool.hpp"

namespace rung::host {
namespace {

// As many as meta-training would have made on the way to a few hundred lifetimes.
constexpr int kUpdates = 6;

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

LifetimeFit::LifetimeFit(const MetaConfig& config, const TaskSpace& space)
    : trainer_(for_fitting(config), space) {}

void LifetimeFit::add(const LifetimeRecord& record) {
  check(trainer_.tell(record));
  for (const Event& event : record.events) any_steps_ = any_steps_ || event.steps > 0;
}

Stored LifetimeFit::finish(int threads, const std::function<void(const std::string&)>& note) {
  if (trainer_.told() == 0) throw Error("there is no lifetime to fit a model to");
  if (trainer_.remembered() < trainer_.told()) {
    throw Error("the replay buffer holds " + std::to_string(trainer_.remembered()) + " of the " +
                std::to_string(trainer_.told()) +
                " lifetimes: raise replay_megabytes, or give fewer (the limit is 32,768)");
  }
  ThreadPool pool(threads);
  for (int update = 0; update < kUpdates; ++update) check(trainer_.update(pool));
  if (!any_steps_ && counts_steps(trainer_.config()))
    note("no episode's steps are given, so the model lowers the number of episodes");
  return trainer_.stored();
}

}  // namespace rung::host
