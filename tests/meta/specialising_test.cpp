#include <atomic>

#include "rung/host/meta_training.hpp"
#include "rung/teach/mmacl.hpp"
#include "support/lure.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

constexpr Box<2> kSlope{{0.0F, 10.0F}, {1.0F, 20.0F}};

// Over kSlope, tasks get easier along the first dimension, and the learner improves with time. The
// top quarter of the second dimension is a coin toss. Of 20 discrete tasks, the last 5 are.
std::vector<Event> logged_lifetime(const TaskSpace& space, std::uint64_t seed,
                                   bool reports_success = true) {
  Rng rng(seed);
  std::vector<Event> events(400);
  float skill = 0.0F;
  for (Event& event : events) {
    event.task = space.random_task(rng);
    const auto index = static_cast<float>(event.task.index);
    const float ease = space.finite() ? index / 14.0F : event.task.context[0];
    const bool tossed = space.finite() ? event.task.index >= 15 : event.task.context[1] > 17.5F;
    const bool won = rng.chance(tossed ? 0.5F : logistic(7.0F * ease + skill - 6.0F));
    event.value = won ? 1.0F : 0.0F;
    event.success = won && reports_success ? 1 : 0;
    skill += 0.012F;
  }
  return events;
}

struct Fitted {
  host::Stored stored;
  std::string notes;

  Fitted(const TaskSpace& space, int lifetimes, bool reports_success = true) {
    host::LifetimeFit fit(host::meta_config("mmacl", MetaUse::fit), space);
    for (int seed = 0; seed < lifetimes; ++seed)
      fit.add({0, {}, logged_lifetime(space, seed, reports_success)});
    stored = fit.finish(1, [&](const std::string& note) { notes += note; });
  }
  float survey(int index) const { return stored.weights.at(Scorer::kWeights + index); }
};

bool is_general(const host::Stored& stored) {
  return stored.model().checksum() == general_model().checksum();
}

// It is solved by a number of episodes on the target, which all fail. Other tasks pay by the toss
// of a coin, and teach nothing. It reports no success.
class Plodder final : public Student {
 public:
  Plodder(int needed, std::uint64_t seed) : needed_(needed), rng_(seed) {}

  Status step(Teacher& teacher, Listener& listener) override {
    const Lesson lesson = teacher.next();
    const bool on_target = teacher.aim().contains(lesson.task);
    const Episode episode{!on_target && rng_.chance(0.5F) ? 1.0F : 0.0F, false, 1};
    needed_ -= on_target ? 1 : 0;
    ++steps_taken;
    RUNG_TRY(teacher.record(lesson, episode));
    return listener.on_episode(lesson, episode);
  }
  Status evaluate(const Task& /*task*/, const Trial& /*trial*/, Rng& /*rng*/,
                  Evaluation& result) override {
    const float score = needed_ > 0 ? 0.0F : 1.0F;
    result = {score, score, 1, {}};
    return {};
  }
  Status check(const Needs& /*needs*/) const override { return {}; }
  void fields(Archive& /*archive*/) override {}

 private:
  int needed_;
  Rng rng_;
};

Problem plodders_problem(const TaskSpace& space) {
  Problem problem;
  problem.space = space;
  problem.measure.every_episodes = 4;
  problem.measure.solved_score = 0.5F;
  problem.budget = {/*episodes=*/3000, /*steps=*/0, /*stop_when_solved=*/true};
  Rng rng(1);
  problem.target = space.random_task(rng);
  return problem;
}

std::shared_ptr<Student> slow_plodder(const Problem& /*problem*/, std::uint64_t seed) {
  return std::make_shared<Plodder>(20, seed);
}

}  // namespace

TEST_CASE("a fit over a box finds the easy end and the coin toss", "[meta]") {
  const Fitted fitted(kSlope.space(), 24, GENERATE(true, false));
  REQUIRE(fitted.notes.find("on 6 held-out lifetimes") == 0);
  constexpr int kKnots = DifficultyMap::kKnots;
  const auto curve = [&](int dim, int knot) { return fitted.survey(1 + 2 * dim * kKnots + knot); };
  const auto effort = [&](int dim, int knot) { return curve(dim, kKnots + knot); };
  REQUIRE(curve(0, 4) > curve(0, 0) + 3.0F);
  REQUIRE(effort(1, 4) > 0.8F);
  for (const int knot : {0, 1, 2}) REQUIRE(effort(1, knot) + effort(0, knot + 1) == 0.0F);

  // The teacher reads it from its first lesson.
  const Model model = fitted.stored.model();
  const host::HeapTeacher teacher({"mmacl", {}, &model}, kSlope.space(), {}, 1);
  const Span<const float> easiest = static_cast<MmAclCore&>(*teacher).general()->map()->easiest();
  REQUIRE(easiest[0] > 0.8F);
  REQUIRE(easiest[1] < 0.65F);
}

TEST_CASE("a fit over many tasks finds their first grades, and those that never improve",
          "[meta]") {
  const Fitted fitted(TaskSpace::discrete(20), 60);
  const auto preview = [&](int task, int part) { return fitted.survey(2 * task + part); };
  REQUIRE(preview(0, GeneralMixer::kFirstGrade) < 0.1F);
  REQUIRE(preview(14, GeneralMixer::kFirstGrade) > 0.65F);
  REQUIRE(preview(7, GeneralMixer::kBias) == 0.0F);
  for (int task = 15; task < 20; ++task) REQUIRE(preview(task, GeneralMixer::kBias) < -0.3F);
}

TEST_CASE("a fit gives the general model if held-out lifetimes differ, or are too few", "[meta]") {
  REQUIRE(is_general(Fitted(kSlope.space(), 3).stored));
  host::LifetimeFit fit(MetaConfig(), kSlope.space());
  for (int seed = 0; seed < 24; ++seed) {
    std::vector<Event> events = logged_lifetime(kSlope.space(), seed);
    for (Event& event : events) {
      if (seed % 4 == 1) event.task.context[0] = 1.0F - event.task.context[0];
    }
    fit.add({0, {}, events});
  }
  REQUIRE(is_general(fit.finish(1, nullptr)));
}

TEST_CASE("the dials find the bottom of a noisy bowl", "[meta]") {
  DialSearch search(true);
  Rng rng(1);
  const auto cost = [&](const WeightNoise& noise) {
    const Dials turns = search.trial(noise);
    float sum = 0.1F * rng.normal();
    for (int dial = 0; dial < kDials; ++dial) {
      const float gap = search.best()[dial] + turns[dial] - (dial % 2 == 0 ? 1.0F : -0.5F);
      sum += 0.03F * gap * gap;
    }
    return sum;
  };
  for (std::uint64_t pair = 0; pair < 600; ++pair) {
    const WeightNoise noise{{}, pair, 1.0F};
    search.credit(noise, cost(noise) - cost(noise.mirror()));
    if (pair % 5 == 4) search.settle();
  }
  for (int dial = 0; dial < kDials; ++dial)
    REQUIRE(search.best()[dial] == Approx(dial % 2 == 0 ? 1.0 : -0.5).margin(0.3));
}

TEST_CASE("a new model is kept only on evidence", "[meta]") {
  const auto check = [](const std::vector<double>& log_gains) {
    return host::MetaCheck::of(host::MetaCheck::Basis::steps, log_gains);
  };
  const host::MetaCheck three = check({0.5, 0.7, 0.9});
  REQUIRE(three.kept);
  REQUIRE(std::log(three.gain) == Approx(0.7));
  REQUIRE(std::log(three.low) == Approx(0.7 - 4.303 * 0.2 / std::sqrt(3.0)));
  REQUIRE(!check({5.0}).kept);
  REQUIRE(!check({0.6, 0.6}).kept);
  REQUIRE(check(std::vector<double>(20, 0.1)).kept);
  REQUIRE(!check(std::vector<double>(50, -0.01)).kept);
}

TEST_CASE("specialising beats the general model where only the target teaches", "[meta]") {
  const Problem problem = plodders_problem(GENERATE(kSlope.space(), TaskSpace::discrete(20)));
  const host::MetaResult result = host::meta_train(slow_plodder, problem, MetaConfig());
  REQUIRE(result.check->pairs == 15);
  REQUIRE(result.check->kept);
  const auto episodes = [&](const Model& model) {
    std::uint64_t total = 0;
    for (int seed = 0; seed < 30; ++seed) {
      host::Run run(slow_plodder, problem, {"mmacl", {}, &model}, seed);
      total += run.finish().episodes_to_solve;
    }
    return static_cast<double>(total);
  };
  REQUIRE(1.3 * episodes(result.stored.model()) < episodes(general_model()));
}

TEST_CASE("with nothing to gain, meta-training gives the general model, within its lifetimes",
          "[meta]") {
  const Problem problem = plodders_problem(GENERATE(
      kSlope.space(), TaskSpace::discrete(20), TaskSpace::discrete(3), TaskSpace::discrete(1)));
  std::atomic<int> lifetimes{0};
  const host::Simulator simulator = [&](const Problem& /*problem*/, std::uint64_t seed) {
    ++lifetimes;
    return std::make_shared<Plodder>(0, seed);
  };
  MetaConfig config;
  config.lifetimes = 31;
  host::MetaOptions options;
  Method trained = Method::mmacl;
  options.save = [&](host::Stored& checkpoint) { trained = checkpoint.model_shape->flat().method; };
  const host::MetaResult result = host::meta_train(simulator, problem, config, options);
  REQUIRE(trained == Method::general);
  REQUIRE(lifetimes == 31);
  REQUIRE(result.stored.lifetimes == 31);
  REQUIRE(is_general(result.stored));
  REQUIRE(result.check->gain == 1.0);

  // Collecting and fitting choose alike.
  const Model general = general_model();
  REQUIRE(host::Collector(simulator, problem, config, &general).assignment(1).exploration == 0.0F);
  const host::Collector collector(simulator, problem, config, nullptr);
  REQUIRE((collector.assignment(1).exploration > 0.0F) == TaskGroups::one_each(problem.space));
  REQUIRE(Fitted(problem.space, 2, false).stored.model_shape->flat().method == Method::general);
}

TEST_CASE("a setting chooses the method, and a checkpoint keeps it", "[meta]") {
  MetaConfig config;
  REQUIRE_OK(set_setting(config, {"cost", {1}}));
  REQUIRE(std::get<SpecialisingConfig>(config.settled(true).method).cost == CostUnit::episodes);
  REQUIRE_OK(set_setting(config, {"units", {4}}));
  REQUIRE(std::holds_alternative<OutcomeMethodConfig>(config.settled(true).method));
  config.mmacl_method = MmAclMethod::specialise;
  REQUIRE(config.check(kSlope.space()).code() == Code::unsupported);

  Problem problem = Lure::problem();
  problem.space = TaskSpace::discrete(20);
  config = {};
  config.lifetimes = 2;
  config.mmacl_method = MmAclMethod::outcomes;
  host::Stored checkpoint;
  host::MetaOptions options;
  options.save = [&](host::Stored& stored) { checkpoint = stored; };
  options.on_progress = [](int /*done*/) { return false; };
  host::meta_train(Lure::simulator(), problem, config, options);
  const host::Stored stopped = checkpoint;
  options.resume = &stopped;
  config.mmacl_method = MmAclMethod::automatic;
  const host::MetaResult resumed = host::meta_train(Lure::simulator(), problem, config, options);
  REQUIRE(resumed.stored.model_shape->flat().method == Method::mmacl);
}

TEST_CASE("specialising is the same for any thread count, and after interruptions",
          "[meta][threads]") {
  MetaConfig config;
  config.lifetimes = 40;
  host::Stored checkpoint;
  host::MetaOptions options;
  options.threads = 1;
  options.save = [&](host::Stored& stored) {
    checkpoint = host::decode("it", host::encode(stored));
  };
  const auto train = [&] {
    return host::meta_train(slow_plodder, plodders_problem(kSlope.space()), config, options);
  };
  const double gain = train().check->gain;
  const Floats expected = checkpoint.weights;

  options.threads = 3;
  host::Stored interrupted;
  for (const int stop : {3, 23, 34, 38}) {
    options.on_progress = [&](int done) { return done < stop; };
    REQUIRE(!train().complete);
    interrupted = checkpoint;
    options.resume = &interrupted;
  }
  options.on_progress = nullptr;
  REQUIRE(train().check->gain == gain);
  REQUIRE(checkpoint.weights == expected);
}
