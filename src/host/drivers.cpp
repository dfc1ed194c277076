#include "rung/host/drivers.hpp"

#include "rung/train/poet.hpp"
#include "rung/train/self_play.hpp"

namespace rung::host {
namespace {

// A teacher with the name and the settings of `Core`, whose lessons nobody takes.
template <class Core>
class StandIn : public Rule<typename Core::Config> {
 public:
  static constexpr TeacherTraits kTraits = Core::kTraits;

 protected:
  ~StandIn() = default;
};

template <class Config>
Config config_for(const Problem& problem, std::uint64_t seed,
                  const std::vector<NamedValue>& settings, const char* name) {
  Config config;
  config.seed = seed;
  config.target = problem.target;
  config.region = problem.region;
  for (const NamedValue& named : settings) check(set_setting(config, named), name);
  return config;
}

Simulator wrap_in_poet(Simulator learners, const std::vector<NamedValue>& settings) {
  struct Held {
    std::vector<std::shared_ptr<Student>> owned;
    std::vector<Student*> learners;
    HeapMemory memory;
    Poet poet;
  };
  return [make = std::move(learners), settings](const Problem& problem, std::uint64_t seed) {
    const char* const name = PoetCore::kTraits.name;
    const auto config = config_for<PoetConfig>(problem, seed, settings, name);
    std::size_t bytes = 0;
    check(Poet::measure(config, problem.space, bytes), name);
    const auto held = std::make_shared<Held>();
    held->memory = HeapMemory(bytes);
    // With one seed, so that all of them live in the same world.
    for (int pair = 0; pair < config.pairs; ++pair)
      held->learners.push_back(held->owned.emplace_back(make(problem, seed)).get());
    check(held->poet.init(config, problem.space, held->learners, held->memory), name);
    return std::shared_ptr<Student>(held, &held->poet);
  };
}

Simulator wrap_in_self_play(Simulator learners, const std::vector<NamedValue>& settings) {
  struct Held {
    std::shared_ptr<Student> bob;
    HeapMemory memory;
    SelfPlay both;
  };
  return [make = std::move(learners), settings](const Problem& problem, std::uint64_t seed) {
    const char* const name = SelfPlayCore::kTraits.name;
    const auto config = config_for<SelfPlayConfig>(problem, seed, settings, name);
    const auto held = std::make_shared<Held>();
    held->bob = make(problem, seed);
    std::size_t bytes = 0;
    check(SelfPlay::measure(config, problem, *held->bob, bytes), name);
    held->memory = HeapMemory(bytes);
    check(held->both.init(config, problem, *held->bob, held->memory), name);
    return std::shared_ptr<Student>(held, &held->both);
  };
}

constexpr Driver kDrivers[] = {
    {teacher_kind<StandIn<PoetCore>>("a population of tasks, each with a learner of its own"),
     wrap_in_poet},
    {teacher_kind<StandIn<SelfPlayCore>>("tasks that a second learner sets by doing them"),
     wrap_in_self_play},
};

}  // namespace

Span<const Driver> drivers() { return kDrivers; }

const Driver* find_driver(std::string_view name) {
  for (const Driver& driver : kDrivers) {
    if (name == driver.kind.traits->name) return &driver;
  }
  return nullptr;
}

}  // namespace rung::host
