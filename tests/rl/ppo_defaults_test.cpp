// What the default learner must get right, whatever its rewards, inputs and environments are like.
#include <set>

#include "dial.hpp"
#include "pupil.hpp"
#include "rung/envs/cart_pole.hpp"

using namespace rung;
using namespace rung::test;

namespace {

struct Pole {
  using Observation = CartPole::Observation;
  using Action = CartPole::Action;
  Observation reset(const Task& /*task*/, Rng& rng) { return world.reset(Task::at({length}), rng); }
  Step<Observation> step(const Action& action, Rng& rng) { return world.step(action, rng); }

  CartPole world;
  float length = 0.5F;
};

// One episode in 200 pays, by luck. Every other episode meets its time limit
// farther out than the critic has been, where a ReLU extrapolates.
struct Wander {
  using Observation = Reals<8>;
  using Action = Reals<8>;
  Observation reset(const Task& /*task*/, Rng& rng) {
    for (float& value : place) value = rng.uniform();
    steps = 0;
    lucky = episodes++ % 200 == 0;
    return place;
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    for (int i = 0; i < 8; ++i) place[i] += 0.12F * std::clamp(action[i], -1.0F, 1.0F);
    return {place, lucky ? 1.0F : 0.0F, lucky, ++steps == 20};
  }

  Observation place{};
  int steps = 0;
  int episodes = 0;
  bool lucky = false;
};

PpoShape pole_shape(bool shared) {
  PpoShape shape;
  shape.hidden = {32, 32};
  shape.rollout_steps = 512;
  shape.shared_critic = shared;
  return shape;
}

static_assert(!detail::kIsAction<Symbols<1, 3>>, "an action is not written as bytes");

}  // namespace

TEST_CASE("the reward's unit changes nothing that is learned, with any critic", "[ppo]") {
  PpoShape shape = small_shape();
  shape.shared_critic = GENERATE(false, true);
  shape.lstm_units = GENERATE(0, 4);
  PpoConfig config;
  config.advantage_scaling =
      GENERATE(AdvantageScaling::none, AdvantageScaling::minibatch, AdvantageScaling::update);
  // Powers of two round alike, so the runs can be compared exactly.
  const float unit = GENERATE(0x1p-30F, 0x1p20F);
  TestLearner plain(shape, config);
  TestLearner scaled(shape, config);
  scaled.reward_unit = unit;
  for (TestLearner* learner : {&plain, &scaled}) learner->train(3);
  REQUIRE(gap(plain.weights(), TestLearner(shape, config).weights()) > 1e-3F);
  REQUIRE(gap(plain.weights(), scaled.weights()) == 0.0F);
  REQUIRE(scaled.value_at(1.0F) == unit * plain.value_at(1.0F));
  REQUIRE(scaled.scores()[0].mean_absolute_advantage ==
          unit * plain.scores()[0].mean_absolute_advantage);
}

TEST_CASE("a critic keeps its values when its unit changes", "[ppo]") {
  PpoShape shape = small_shape();
  shape.shared_critic = GENERATE(false, true);
  PpoConfig config = frozen_config();
  config.normalise_returns = true;
  TestLearner learner(shape, config);
  learner.train(1);
  const float value = learner.value_at(1.0F);
  const float scale = learner.snapshot().value_unit.scale;
  learner.reward_unit = 50.0F;
  learner.train(1);
  REQUIRE(learner.snapshot().value_unit.scale > 10.0F * scale);
  REQUIRE(learner.value_at(1.0F) == Approx(value).margin(1e-4));
}

TEST_CASE("no unit is assumed before the first reward", "[ppo]") {
  TestLearner learner;
  const Floats before = learner.weight_list();
  learner.reward_unit = 0.0F;
  learner.train(2);
  REQUIRE(learner.value_at(1.0F) == 0.0F);
  const int policy_weights = learner.policy().weights.size();
  REQUIRE(gap(learner.policy().weights, {before.data(), policy_weights}) < 1e-12F);
}

TEST_CASE("a critic does not run away while no reward comes", "[ppo][long]") {
  PpoShape shape = small_shape(512);
  shape.hidden = {16, 16};
  shape.activation = Activation::relu;
  shape.micro_batch = 128;
  PpoConfig config;
  config.adam.learning_rate = 4e-3F;
  config.epochs = 4;
  config.minibatch_steps = 128;
  Pupil<Wander> student(shape, config, GENERATE(1, 2, 3));
  student.train(60 * 512);
  const ValueUnit unit = student.snapshot().value_unit;
  REQUIRE(unit.scale > 0.0F);
  REQUIRE(std::abs(unit.offset) + unit.scale < 1.5F);
}

TEST_CASE("a shared critic learns CartPole on the default settings", "[ppo][long]") {
  Pupil<Pole> student(pole_shape(true));
  student.train(16000);
  REQUIRE(student.score() > 170.0F);
}

TEST_CASE("an input that was constant may move without upsetting the policy", "[ppo][long]") {
  Pupil<Pole> student(pole_shape(false), {}, GENERATE(1, 2, 3));
  student.train(20 * 512);
  const float before = student.score();
  REQUIRE(before > 170.0F);
  for (Pole& pole : student.environments) pole.length = 0.501F;
  REQUIRE(student.score() == Approx(before).margin(10));
  // Now the normaliser has seen it move, and makes the most of the difference.
  student.train(400);
  REQUIRE(student.policy().normaliser.variance[4] > 0.0F);
  REQUIRE(student.score() == Approx(before).margin(10));
}

TEST_CASE("the first observation is normalised too", "[ppo]") {
  PpoShape shape = small_shape();
  shape.activation = Activation::relu;
  TestLearner learner(shape);
  REQUIRE(std::abs(learner.take(1e9F, {})) < 5.0F);
}

TEST_CASE("a rollout that fills during a batch takes the rest of that batch", "[ppo]") {
  constexpr int kCount = 5;
  PpoShape shape = small_shape(GENERATE(3, 7, 11));
  shape.environments = kCount;
  shape.rollout_episodes = GENERATE(0, 2);
  shape.lstm_units = GENERATE(0, 2);
  const bool at_once = GENERATE(false, true);
  const bool backwards = GENERATE(false, true);
  TestLearner learner(shape, frozen_config());
  std::uint64_t serial = 0;
  std::set<std::uint64_t> scored;
  while (learner.updates() < 3) {
    std::array<Dial::Observation, kCount> observations{};
    std::array<Dial::Action, kCount> actions{};
    if (at_once) REQUIRE_OK(learner.act_all(observations, actions));
    for (int turn = 0; turn < kCount; ++turn) {
      const int environment = backwards ? kCount - 1 - turn : turn;
      if (!at_once) REQUIRE_OK(learner.act({}, actions[0], environment));
      REQUIRE_OK(learner.observe({{}, 1.0F, true}, ++serial, environment));
    }
    REQUIRE_OK(learner.learn());
    for (const LessonScore& score : learner.scores()) scored.insert(score.serial);
  }
  REQUIRE(scored.size() == serial);
}

TEST_CASE("an environment that is slow to answer holds up no update, and joins the next", "[ppo]") {
  PpoShape shape = small_shape(4);
  shape.environments = 2;
  TestLearner learner(shape, frozen_config());
  Dial::Action action{};
  REQUIRE_OK(learner.act({}, action, 1));
  learner.play(5);
  REQUIRE(learner.update_due());
  REQUIRE_OK(learner.learn());
  REQUIRE_OK(learner.observe({{}, 1.0F, true}, 77, 1));
  while (!learner.update_due()) learner.play(1);
  REQUIRE_OK(learner.learn());
  REQUIRE(learner.scores()[0].serial == 77);
}

TEST_CASE("an update reports its KL, clip fraction and explained variance", "[ppo]") {
  // One-step episodes, whose returns are their rewards, in one minibatch and two epochs. The second
  // epoch sees the policy that one epoch alone would leave.
  PpoConfig config = frozen_config();
  config.adam.learning_rate = 0.05F;
  config.kl_limit = 0.0F;
  config.epochs = 1;
  TestLearner once(small_shape(), config);
  config.epochs = 2;
  TestLearner twice(small_shape(), config);
  TestLearner untrained(small_shape(), config);
  Floats inputs, actions, rewards, errors;
  for (int step = 0; step < 16; ++step) {
    inputs.push_back(0.1F * static_cast<float>(step));
    rewards.push_back(static_cast<float>(step % 5));
    errors.push_back(rewards[step] - untrained.value_at(inputs[step]));
    actions.push_back(once.take(inputs[step], {{}, rewards[step], true}));
    twice.take(inputs[step], {{}, rewards[step], true});
  }
  REQUIRE_OK(once.learn());
  REQUIRE_OK(twice.learn());

  const auto log_density = [&](const Policy& policy, int step) {
    const float log_sd = policy.weights.end()[-1];
    const float score =
        (actions[step] - likeliest_action<Dial>(policy, {inputs[step]})[0]) / std::exp(log_sd);
    return -0.5F * score * score - log_sd;
  };
  float kl = 0.0F;
  float clipped = 0.0F;
  for (int step = 0; step < 16; ++step) {
    const float log_ratio =
        log_density(once.policy(), step) - log_density(untrained.policy(), step);
    kl += std::exp(log_ratio) - 1.0F - log_ratio;
    clipped += std::abs(std::exp(log_ratio) - 1.0F) > config.clip_range ? 1.0F : 0.0F;
  }
  const auto variance = [](const Floats& values) {
    float sum = 0.0F, squares = 0.0F;
    for (const float value : values) {
      sum += value;
      squares += value * value;
    }
    return squares / 16.0F - sum * sum / 256.0F;
  };
  REQUIRE(clipped > 0.0F);
  REQUIRE(twice.statistics().kl == Approx(kl / 32.0F).epsilon(1e-3));
  REQUIRE(twice.statistics().clip_fraction == clipped / 32.0F);
  REQUIRE(twice.statistics().explained_variance ==
          Approx(1.0F - variance(errors) / variance(rewards)).margin(1e-4));
}
