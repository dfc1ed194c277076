#include "rung/host/meta_training.hpp"

#include "rung/teach/mmacl_paper.hpp"
#include "support/lure.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

MetaConfig small_config(const std::string& teacher, int lifetimes,
                        const std::vector<NamedValue>& settings = {}) {
  MetaConfig config = host::meta_config(teacher);
  config.lifetimes = lifetimes;
  REQUIRE_OK(set_setting(config, {"generation_lifetimes", {20}}));
  REQUIRE_OK(set_setting(config, {"units", {8}}));
  REQUIRE_OK(set_setting(config, {"replay_megabytes", {1}}));
  REQUIRE_OK(set_setting(config, {"fit_learning_rate", {0.01F}}));
  if (auto* own = std::get_if<OutcomeMethodConfig>(&config.method)) own->imagination.rounds = 15;
  for (const NamedValue& named : settings) REQUIRE_OK(set_setting(config, named));
  return config;
}

// These tests are of what the methods learn, so mmacl's result is not checked.
host::MetaResult train(const MetaConfig& config, host::MetaOptions options = {},
                       const Problem& problem = Lure::problem()) {
  if (!options.held_out_lifetimes && config.teacher() == std::string("mmacl"))
    options.held_out_lifetimes = 0;
  return host::meta_train(Lure::simulator(), problem, config, options);
}

double mean_episodes(const char* teacher, const host::Stored* stored = nullptr) {
  const Model model = stored != nullptr ? stored->model() : Model();
  double total = 0.0;
  for (int seed = 0; seed < 50; ++seed) {
    host::Run run(Lure::simulator(), Lure::problem(),
                  {teacher, {}, stored != nullptr ? &model : nullptr}, seed);
    total += static_cast<double>(run.finish().episodes_to_solve);
  }
  return total / 50;
}

// Two tasks that always fail, and a lifetime that is solved by 20 units of practice. An episode of
// task 0 gives `practice[0]` units and takes `steps[0]` steps, and likewise for task 1.
struct Chores {
  std::array<float, 2> practice;
  std::array<int, 2> steps;
  int step_budget = 100000;

  std::vector<Event> live(const Model& model, const Assignment& assignment) const {
    const host::HeapTeacher teacher({"mmacl", {{"exploration", {assignment.exploration}}}, &model},
                                    TaskSpace::discrete(2), assignment.target, assignment.seed);
    std::vector<Event> events;
    float practised = 0.0F;
    for (int spent = 0; spent < step_budget && practised < 20.0F;) {
      const Lesson lesson = teacher->next();
      Event& event = events.emplace_back();
      event.task = lesson.task;
      event.steps = steps[lesson.task.index];
      spent += event.steps;
      practised += practice[lesson.task.index];
      host::check(teacher->record(lesson, {0.0F, false, event.steps}));
    }
    if (practised >= 20.0F) events.push_back({EventKind::solved});
    return events;
  }

  // Ask and tell, a batch or a model at a time.
  Floats meta_train(MetaConfig config, bool in_batches = true) const {
    config.target = 0;
    host::HeapMetaTrainer trainer(config, TaskSpace::discrete(2));
    Floats room(trainer.model().weights.size());
    while (!trainer.finished()) {
      const int count = in_batches ? trainer.batch_size() : trainer.generation_size();
      for (int index = 0; index < count; ++index) {
        const Assignment asked = trainer.ask(index);
        const auto events =
            live(in_batches ? trainer.model_for(asked, room) : trainer.model(), asked);
        host::check(trainer.tell({asked.seed, asked.target, events}));
      }
      host::check(trainer.update());
    }
    shape = trainer.model().shape;
    return {trainer.model().weights.begin(), trainer.model().weights.end()};
  }

  float share_of_task_0(const MetaConfig& config) const {
    const Floats weights = meta_train(config);
    const Model model{shape, weights};
    return probabilities(
        *host::HeapTeacher({"mmacl", {}, &model}, TaskSpace::discrete(2), Task(0), 1))[0];
  }

  mutable ModelShape shape{};
};

const std::vector<NamedValue> kLiveOnly{
    {"live_after", {0}}, {"live_pairs", {16}}, {"live_rate", {0.2F}}};

}  // namespace

TEST_CASE("mmacl learns to prefer the task that learnability passes over", "[meta][long]") {
  MetaConfig config = small_config("mmacl", 100);
  SECTION("in imagination") {}
  SECTION("from real lifetimes alone") {
    config = small_config("mmacl", 2000, {{"live_after", {0}}, {"live_rate", {0.3F}}});
  }
  const host::Stored stored = train(config).stored;
  REQUIRE(mean_episodes("learnability") > 150.0);
  REQUIRE(mean_episodes("mmacl", &stored) < 70.0);  // 40 is the least possible.
}

TEST_CASE("a model of outcomes is checked against the general model", "[meta][long]") {
  const host::MetaResult result =
      host::meta_train(Lure::simulator(), Lure::problem(), small_config("mmacl", 100));
  REQUIRE(result.check->low > 1.0);
  REQUIRE(result.stored.model().shape.as<OutcomeShape>() != nullptr);
}

TEST_CASE("a lifetime costs its steps, or by a setting its episodes", "[meta][long]") {
  // Task 0 takes half the episodes of task 1, and five times the steps.
  const Chores chores{{1.0F, 0.5F}, {10, 1}};
  MetaConfig config = small_config("mmacl", 100, {{"fit_epochs", {400}}, {"rule_noise", {1}}});
  SECTION("in imagination") {}
  SECTION("in live tuning") { config = small_config("mmacl", 400, kLiveOnly); }
  REQUIRE(chores.share_of_task_0(config) < 0.25F);
  REQUIRE_OK(set_setting(config, {"cost", {1}}));
  REQUIRE(chores.share_of_task_0(config) > 0.75F);
}

TEST_CASE("running out of budget is never the cheap way out", "[meta]") {
  // Task 1 teaches nothing, and uses up the budget of steps in a few episodes.
  const Chores chores{{1.0F, 0.0F}, {1, 50}, 1000};
  MetaConfig config = small_config("mmacl", 400, kLiveOnly);
  REQUIRE_OK(set_setting(config, {"cost", {1}}));
  REQUIRE(chores.share_of_task_0(config) > 0.75F);

  REQUIRE(log_cost_ratio({10.0F, false}, {1000.0F, true}) == Approx(std::log(2.0F)));
  REQUIRE(log_cost_ratio({10.0F, false}, {1000.0F, false}) == 0.0F);
  REQUIRE(log_cost_ratio({10.0F, true}, {1000.0F, true}) == Approx(std::log(0.01F)));
}

TEST_CASE("a caller that keeps one model at a time gets the same weights", "[meta]") {
  const Chores chores{{1.0F, 0.5F}, {10, 1}};
  const MetaConfig config = small_config(
      "mmacl", 45, {{"live_after", {4}}, {"live_pairs", {4}}, {"imagined_rounds", {1}}});
  REQUIRE(chores.meta_train(config, false) == chores.meta_train(config, true));
}

TEST_CASE("meta-training aims at the problem's target, and stays near learnability at first",
          "[meta]") {
  const host::Stored stored = train(small_config("mmacl", 5)).stored;
  const OutcomeModel layout = OutcomeModel::of(stored.model());
  const Span<const float> rule = layout.rule(0).in(stored.model().weights).flat();
  for (int group = 0; group < 3; ++group) {
    float reach = 0.0F;
    for (int feature = 0; feature < layout.features(); ++feature)
      reach += std::abs(rule[3 * feature + group]);
    REQUIRE((reach > 0.0F && reach < 0.2001F));
  }
  for (const int other : {1, 2, 3}) REQUIRE(!layout.tuned(stored.weights, other));
}

TEST_CASE("with no solved lifetime there is no model, and the run can go on", "[meta]") {
  Problem hopeless = Lure::problem();
  hopeless.budget.episodes = 8;
  host::Stored checkpoint;
  host::MetaOptions options;
  options.save = [&](host::Stored& stored) { checkpoint = stored; };
  MetaConfig config = small_config("mmacl", 4, {{"live_after", {GENERATE(0.0F, 300.0F)}}});
  REQUIRE_THROWS_WITH(train(config, options, hopeless),
                      "after 4 lifetimes: a solved lifetime, which mmacl learns from, is missing");
  const host::Stored unsolved = checkpoint;
  options.resume = &unsolved;
  config.lifetimes = 8;
  REQUIRE(train(config, options).stored.lifetimes == 8);

  host::LifetimeFit fit(config, TaskSpace::discrete(3));
  fit.add({1, 0, std::vector<Event>(8)});
  REQUIRE_THROWS_WITH(fit.finish(1, nullptr),
                      "a solved lifetime, which mmacl learns from, is missing");
}

TEST_CASE("a setting that the method does not read for that use is refused", "[meta]") {
  const auto takes = [](const char* teacher, MetaUse use, const char* name) {
    MetaConfig config = host::meta_config(teacher, use);
    return set_setting(config, {name, {1}}).code() != Code::unknown;
  };
  for (const char* name : {"cost", "caution", "live_after", "live_pairs", "rule_noise"}) {
    REQUIRE(takes("mmacl", MetaUse::meta_train, name));
    REQUIRE(!takes("mmacl-paper", MetaUse::meta_train, name));
  }
  for (const char* name : {"context", "hold_updates", "validation_tasks", "exploration"}) {
    REQUIRE(!takes("mmacl", MetaUse::meta_train, name));
    REQUIRE(takes("mmacl-paper", MetaUse::meta_train, name));
  }
  for (const char* name : {"lifetimes", "live_after", "rule_noise"})
    REQUIRE(!takes("mmacl", MetaUse::fit, name));
  for (const char* name : {"units", "cost"}) REQUIRE(!takes("mmacl", MetaUse::collect, name));
  host::MetaOptions options;
  options.held_out_lifetimes = 2;
  REQUIRE_THROWS(train(small_config("mmacl", 2), options));
}

TEST_CASE("mmacl-paper picks the task that helps the target, and history sharpens it",
          "[meta][long]") {
  const Context context = GENERATE(Context::losses, Context::trajectories);
  MetaConfig config = small_config("mmacl-paper", 40, {{"fit_epochs", {100}}});
  std::get<ProgressMethodConfig>(config.method).context = context;
  config.any_target = true;
  host::MetaOptions options;
  options.held_out_lifetimes = 5;
  const host::MetaResult result = train(config, options);
  REQUIRE(result.errors->model < 0.5 * result.errors->without_history);
  REQUIRE(mean_episodes("mmacl-paper", &result.stored) ==
          (context == Context::losses ? 40.0 : 44.0));

  const Model model = result.stored.model();
  MmAclPaperConfig deployed;
  deployed.model = &model;
  deployed.target = 0;
  MmAclPaper<Discrete<3>> teacher;
  REQUIRE_OK(teacher.init(deployed));
  REQUIRE(teacher.expected_progress(1) == Approx(1.0 - std::pow(0.96, 16)).margin(0.1));
  REQUIRE(teacher.expected_progress(2) == Approx(0.0).margin(0.1));
}

TEST_CASE("the model is the same for any thread count, and after an interruption",
          "[meta][threads]") {
  const MetaConfig config =
      GENERATE(true, false)
          ? small_config("mmacl", 30, {{"live_after", {20}}, {"imagined_rounds", {2}}})
          : small_config("mmacl-paper", 30);
  host::MetaOptions options;
  options.threads = 1;
  options.held_out_lifetimes = 0;
  const Floats expected = train(config, options).stored.weights;

  host::Stored checkpoint;
  options.threads = 3;
  options.save = [&](host::Stored& stored) {
    checkpoint = host::decode("it", host::encode(stored));
  };
  host::Stored interrupted;
  for (const int stop : {3, 23}) {
    options.on_progress = [&](int done) { return done < stop; };
    REQUIRE(!train(config, options).complete);
    interrupted = checkpoint;
    options.resume = &interrupted;
  }
  options.on_progress = nullptr;
  REQUIRE(train(config, options).stored.weights == expected);
}

TEST_CASE("a meta-trainer refuses a bad record, and its replay buffer drops the oldest", "[meta]") {
  host::HeapMetaTrainer trainer(small_config("mmacl", 10), TaskSpace::discrete(3));
  std::vector<Event> events(4000);
  REQUIRE(trainer.tell({1, 0, {}}).code() == Code::missing);
  REQUIRE_SAYS(trainer.tell({1, 3, events}), "a lifetime's target is out of range");
  events[5].value = kNan;
  REQUIRE(trainer.tell({1, 0, events}).code() == Code::not_finite);
  events[5] = {};
  REQUIRE(trainer.told() == 0);
  for (int lifetime = 0; lifetime < 100; ++lifetime) REQUIRE_OK(trainer.tell({1, 0, events}));
  REQUIRE(trainer.remembered() == (1 << 18) / 6 / 1001);
}
