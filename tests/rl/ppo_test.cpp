#include "rung/rl/ppo.hpp"

#include "dial.hpp"
#include "rung/rl/distributions.hpp"
#include "support/numbers.hpp"
#include "support/settings.hpp"
#include "support/state.hpp"

using namespace rung;
using namespace rung::test;

TEST_CASE("a time limit bootstraps from the final observation, and an ending does not", "[ppo]") {
  PpoShape shape = small_shape(3);
  shape.shared_critic = GENERATE(false, true);
  TestLearner learner(shape, frozen_config());
  learner.take(1.0F, {{2.0F}, 10.0F, false, true}, 1);
  learner.take(1.0F, {{2.0F}, 10.0F, true, false}, 2);
  learner.take(1.0F, {{2.0F}, 10.0F, true, true}, 3);
  REQUIRE_OK(learner.learn());
  const float ended = 10.0F - learner.value_at(1.0F);
  REQUIRE(std::abs(learner.value_at(2.0F) - learner.value_at(1.0F)) > 0.01F);
  REQUIRE(learner.scores()[0].mean_positive_advantage ==
          Approx(ended + 0.5F * learner.value_at(2.0F)));
  REQUIRE(learner.scores()[1].mean_positive_advantage == Approx(ended));
  REQUIRE(learner.scores()[2].mean_positive_advantage == Approx(ended));
}

TEST_CASE("interleaved environments keep their own traces, scored across rollouts", "[ppo]") {
  PpoShape shape = small_shape(4);
  shape.environments = 2;
  TestLearner learner(shape, frozen_config());
  const float value = learner.value_at(1.0F);
  learner.take(1.0F, {{1.0F}, 8.0F}, 7, 0);
  learner.take(1.0F, {{1.0F}, -100.0F}, 9, 1);
  learner.take(1.0F, {{1.0F}, 4.0F, true}, 7, 0);
  learner.take(1.0F, {{1.0F}, -100.0F}, 9, 1);
  REQUIRE_OK(learner.learn());
  REQUIRE(learner.scores().size() == 1);
  REQUIRE(learner.scores()[0].serial == 7);
  REQUIRE(learner.scores()[0].mean_absolute_advantage == Approx((10.0F + 4.0F) / 2.0F - value));

  learner.take(1.0F, {{1.0F}, 50.0F, true}, 9, 1);
  for (int step = 0; step < 3; ++step) learner.take(1.0F, {{1.0F}}, 10, 0);
  REQUIRE_OK(learner.learn());
  const float earlier = (150.0F + 0.75F * value) + (100.0F + 0.5F * value);
  REQUIRE(learner.scores()[0].serial == 9);
  REQUIRE(learner.scores()[0].mean_absolute_advantage == Approx((earlier + 50.0F - value) / 3.0F));
  REQUIRE(learner.scores()[0].mean_positive_advantage == Approx((50.0F - value) / 3.0F));
}

TEST_CASE("minibatches of one, a rollout one past a minibatch, and zero variance all learn",
          "[ppo]") {
  PpoConfig config;
  config.minibatch_steps = GENERATE(1, 8);
  config.kl_limit = 0.0F;
  config.advantage_scaling = GENERATE(AdvantageScaling::minibatch, AdvantageScaling::update);
  TestLearner learner(small_shape(GENERATE(1, 9)), config);
  const float before = learner.value_at(0.0F);
  while (!learner.update_due()) learner.take(0.0F, {{0.0F}, 1.0F, true});
  REQUIRE_OK(learner.learn());
  REQUIRE(all_usable(learner.weights()));
  REQUIRE(learner.value_at(0.0F) > before);
}

TEST_CASE("an update is the same however it is sliced, saved and loaded", "[ppo]") {
  PpoShape shape = small_shape();
  shape.lstm_units = GENERATE(0, 4);
  shape.sequence_steps = 2;
  shape.interruptible = GENERATE(false, true);
  TestLearner whole(shape);
  TestLearner sliced(shape);
  TestLearner spare(shape, {99});
  for (int update = 0; update < 3; ++update) {
    whole.play(16);
    REQUIRE_OK(whole.learn());
    while (sliced.updates() < whole.updates()) {
      if (sliced.update_due()) {
        REQUIRE_OK(sliced.learn(1));
      } else {
        sliced.play(1);
      }
      const Bytes state = saved(sliced);
      REQUIRE_OK(sliced.init({99}, shape, sliced.memory));
      REQUIRE_OK(load(read_only_storage(state), sliced));
    }
  }
  REQUIRE(whole.weight_list() != spare.weight_list());
  REQUIRE(same(saved(whole), saved(sliced)));
}

TEST_CASE("the KL limit ends an update early", "[ppo]") {
  PpoConfig config;
  config.adam.learning_rate = 0.05F;
  config.epochs = 50;
  config.kl_limit = GENERATE(0.0F, 0.001F);
  TestLearner learner(small_shape(), config);
  learner.play(16);
  REQUIRE_OK(learner.learn());
  REQUIRE(learner.minibatches_applied() == (config.kl_limit > 0.0F ? 1 : 50));
}

TEST_CASE("a failed sensor is refused before anything changes, and learning goes on", "[ppo]") {
  TestLearner learner;
  learner.play(3);
  Dial::Action action{};
  REQUIRE_SAYS(learner.observe({}), "observe() without act() comes at the wrong time");
  REQUIRE_OK(learner.act({0.0F}, action));
  const Bytes before = saved(learner);
  for (const float bad : kUnusable) {
    float value = 0.0F;
    REQUIRE_SAYS(learner.act({bad}, action), "an observation is NaN, infinite or huge");
    REQUIRE_SAYS(learner.observe({{bad}}), "an observation is NaN, infinite or huge");
    REQUIRE_SAYS(learner.observe({{0.0F}, bad}), "the reward is NaN, infinite or huge");
    REQUIRE(learner.value({bad}, value).code() == Code::not_finite);
    REQUIRE(learner.set_weights(Floats(learner.weights().size(), bad)).code() == Code::not_finite);
  }
  REQUIRE(learner.act({0.0F}, action, 1).code() == Code::out_of_range);
  REQUIRE(same(saved(learner), before));
  learner.play(13);
  REQUIRE_OK(learner.learn());
  REQUIRE(learner.updates() == 1);
}

TEST_CASE("the largest accepted values never reach the weights as NaN", "[ppo]") {
  PpoShape shape = small_shape();
  shape.activation = Activation::relu;
  PpoConfig config;
  config.normalise_observations = GENERATE(false, true);
  TestLearner learner(shape, config);
  while (!learner.update_due()) learner.take(kMaxMagnitude, {{-kMaxMagnitude}, kMaxMagnitude});
  const Status status = learner.learn();
  REQUIRE((status.ok() || status.code() == Code::not_finite));
  REQUIRE(all_usable(learner.weights()));
  REQUIRE(!saved(learner).empty());
  learner.play(16);
  REQUIRE_OK(learner.learn());
  REQUIRE(learner.minibatches_applied() > 0);
}

TEST_CASE("the log standard deviation is bounded", "[ppo]") {
  PpoConfig config;
  config.adam.learning_rate = 1.0F;
  config.entropy_weight = 100.0F;
  config.epochs = 20;
  config.kl_limit = 0.0F;
  TestLearner learner(small_shape(), config);
  learner.play(16);
  REQUIRE_OK(learner.learn());
  REQUIRE(learner.policy().weights.end()[-1] == kMaxLogSd);
}

TEST_CASE("a policy carries its normaliser, and acting with it leaves that frozen", "[ppo]") {
  PpoConfig config;
  config.adam.learning_rate = 0.01F;
  TestLearner learner(small_shape(64), config);
  Rng rng(1);
  for (int step = 0; step < 64 * 40; ++step) {
    const float sign = rng.chance(0.5F) ? 1.0F : -1.0F;
    Dial::Action action{};
    REQUIRE_OK(learner.act({1000.0F + sign}, action));
    REQUIRE_OK(learner.observe({{1000.0F}, -std::abs(action[0] - sign), true}));
    REQUIRE_OK(learner.learn());
  }
  TestLearner reloaded(small_shape(64), config);
  REQUIRE_OK(load(read_only_storage(saved(learner)), reloaded));
  const host::HeapMemory memory(BorrowingActor<Dial>::memory_bytes(reloaded.policy().shape));
  BorrowingActor<Dial> actor;
  REQUIRE_OK(actor.init(reloaded.policy(), memory));
  for (const float sign : {1.0F, -1.0F}) {
    Dial::Action action{};
    REQUIRE_OK(actor.act({1000.0F + sign}, action));
    REQUIRE(action[0] == Approx(sign).margin(0.2));
  }
  REQUIRE(same(saved(reloaded), saved(learner)));
}

TEST_CASE("every hyperparameter changes the result, and is refused by name out of range", "[ppo]") {
  PpoConfig usual;
  usual.adam = {0.02F, 0.9F, 0.9F, 1e-3F, 0.1F};
  usual.kl_limit = 1.0F;
  usual.minibatch_steps = 8;
  const auto outcome = [](const PpoConfig& config) {
    TestLearner learner(small_shape(), config);
    learner.play(16);
    REQUIRE_OK(learner.learn());
    return learner.weight_list();
  };
  for (const auto& [setting, value] : settings_of(usual)) {
    INFO(setting.name);
    PpoConfig changed = usual;
    REQUIRE_SAYS(set_setting(changed, {setting.name, {setting.low - 1.0F}}),
                 std::string(setting.name) + " is out of range");
    if (std::string(setting.name) == "symbol_weight_sd") continue;  // This observation has none.
    const bool is_limit = std::string(setting.name) == "kl_limit";
    REQUIRE_OK(set_setting(
        changed, {setting.name, is_limit ? Numbers{1e-4F} : another_value(setting, value)}));
    REQUIRE(outcome(changed) != outcome(usual));
  }
  usual.discount = kNan;
  TestLearner learner;
  REQUIRE_SAYS(learner.init(usual, small_shape(), learner.memory), "discount is out of range");
}

TEST_CASE("a symbol past the last kind is refused wherever it lies", "[ppo]") {
  for (const int cells : {1, 7, 8, 9, 49}) {
    for (const int kinds : {1, 7, 128, 129, 255}) {
      for (int cell = 0; cell < cells; ++cell) {
        Bytes symbols(cells, kinds - 1);
        REQUIRE_OK(check_observations({cells, kinds}, {symbols.data(), 1}));
        ++symbols[cell];
        REQUIRE(check_observations({cells, kinds}, {symbols.data(), 1}).code() ==
                Code::out_of_range);
      }
    }
  }
}
