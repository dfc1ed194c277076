#include "rung/host/meta_training.hpp"

#include "rung/teach/mmacl_paper.hpp"
#include "support/ladder.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

MetaConfig small_config(Method method, int lifetimes) {
  MetaConfig config;
  config.method = method;
  config.target = 0;
  config.lifetimes = lifetimes;
  config.generation_lifetimes = 20;
  config.units = 8;
  config.replay_megabytes = 1;
  config.fit_learning_rate = 0.01F;
  config.imagined_rounds = 15;
  return config;
}

host::MetaResult train(const MetaConfig& config, const host::MetaOptions& options = {}) {
  return host::meta_train(Ladder::simulator(), Ladder::problem(), config, options);
}

double mean_episodes(const char* teacher, const host::Stored* stored = nullptr) {
  const Model model = stored != nullptr ? stored->model() : Model();
  double total = 0.0;
  for (int seed = 0; seed < 50; ++seed) {
    host::Run run(Ladder::simulator(), Ladder::problem(),
                  {teacher, {}, stored != nullptr ? &model : nullptr}, seed);
    total += static_cast<double>(run.finish().episodes_to_solve);
  }
  return total / 50;
}

}  // namespace

TEST_CASE("mmacl learns to prefer the task that learnability passes over", "[meta][long]") {
  MetaConfig config = small_config(Method::mmacl, 100);
  SECTION("in imagination") {}
  SECTION("from real lifetimes alone") {
    config.live_after = 0;
    config.lifetimes = 2000;
    config.live_rate = 0.3F;
  }
  const host::Stored stored = train(config).stored;
  REQUIRE(mean_episodes("learnability") > 150.0);
  REQUIRE(mean_episodes("mmacl", &stored) < 70.0);  // 40 is the least possible.
}

TEST_CASE("after a few lifetimes mmacl's rule is provably near learnability", "[meta]") {
  const host::Stored stored = train(small_config(Method::mmacl, 5)).stored;
  const OutcomeModel layout(*stored.model_shape);
  const Span<const float> rule = layout.rules.in(stored.model().weights).column(0);
  for (int group = 0; group < 3; ++group) {
    float reach = 0.0F;
    for (int feature = 0; feature < layout.features(); ++feature)
      reach += std::abs(rule[3 * feature + group]);
    REQUIRE((reach > 0.0F && reach < 0.2001F));
  }
}

TEST_CASE("mmacl-paper picks the task that helps the target, and history sharpens it",
          "[meta][long]") {
  MetaConfig config = small_config(Method::mmacl_paper, 40);
  config.context = GENERATE(Context::losses, Context::trajectories);
  config.target.reset();
  config.fit_epochs = 100.0F;
  host::MetaOptions options;
  options.held_out_lifetimes = 5;
  const host::MetaResult result = train(config, options);
  REQUIRE(result.error < 0.5 * result.error_without_history);
  REQUIRE(mean_episodes("mmacl-paper", &result.stored) ==
          (config.context == Context::losses ? 40.0 : 44.0));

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
  MetaConfig config = small_config(GENERATE(Method::mmacl, Method::mmacl_paper), 30);
  config.live_after = 20;
  config.imagined_rounds = 2;
  host::MetaOptions options;
  options.threads = 1;
  const Floats expected = train(config, options).stored.weights;

  host::Stored checkpoint;
  options.threads = 3;
  options.save = [&](host::Stored& stored) {
    checkpoint = host::decode("it", host::encode(stored));
  };
  options.on_progress = [](int done) { return done < 23; };
  REQUIRE(!train(config, options).complete);
  const host::Stored interrupted = checkpoint;
  options.resume = &interrupted;
  options.on_progress = nullptr;
  REQUIRE(train(config, options).stored.weights == expected);
}

TEST_CASE("a meta-trainer refuses a bad record, and its replay buffer drops the oldest", "[meta]") {
  host::HeapMetaTrainer trainer(small_config(Method::mmacl, 10), TaskSpace::discrete(3));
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
