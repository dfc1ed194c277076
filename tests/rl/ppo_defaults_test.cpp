// What the default learner must get right, whatever its rewards, inputs and environments are like.
#include <set>

#include "dial.hpp"
#include "rung/envs/cart_pole.hpp"
#include "rung/teach/uniform.hpp"
#include "rung/train/ppo_student.hpp"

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

struct Quiet final : Listener {};

struct PoleStudent final : PpoStudent<Pole> {
  PoleStudent(const PpoShape& shape, int seed) : memory(memory_bytes(shape)) {
    REQUIRE_OK(init({}, shape, poles, seed, memory));
    REQUIRE_OK(teacher.init({}));
  }
  void train(std::uint64_t more_steps) {
    Quiet quiet;
    for (const std::uint64_t end = steps() + more_steps; steps() < end;)
      host::check(step(teacher, quiet));
  }
  float steps_upright() {
    Rng rng(0, Stream::evaluation);
    Evaluation result;
    REQUIRE_OK(evaluate(0, {}, rng, result));
    return result.mean_return;
  }

  std::array<Pole, 2> poles;
  host::HeapMemory memory;
  Uniform<Discrete<1>> teacher;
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
  // A walk away from the start that always meets its time limit, where a ReLU extrapolates.
  PpoShape shape = small_shape(120);
  shape.hidden = {16, 16};
  shape.activation = Activation::relu;
  shape.micro_batch = 64;
  PpoConfig config;
  config.seed = GENERATE(range(0, 8));
  config.adam.learning_rate = 4e-3F;
  config.epochs = 4;
  TestLearner learner(shape, config);
  Rng rng(config.seed);
  learner.take(3.0F, {{3.0F}, 1.0F, true});
  float position = 0.0F;
  float largest = 0.0F;
  for (int step = 1; learner.updates() < 100; ++step) {
    Dial::Action action{};
    host::check(learner.act({position}, action));
    position += 0.1F * (std::clamp(action[0], -1.0F, 1.0F) + rng.normal());
    host::check(learner.observe({{position}, 0.0F, false, step % 20 == 0}));
    if (step % 20 == 0) position = 0.0F;
    host::check(learner.learn());
    if (step % 120 == 0) largest = std::max(largest, std::abs(learner.value_at(0.0F)));
  }
  REQUIRE(largest < 1.5F);
}

TEST_CASE("a shared critic learns CartPole on the default settings", "[ppo][long]") {
  PoleStudent student(pole_shape(true), 1);
  student.train(16000);
  REQUIRE(student.steps_upright() > 170.0F);
}

TEST_CASE("an input that was constant may move without upsetting the policy", "[ppo][long]") {
  PoleStudent student(pole_shape(false), GENERATE(1, 2, 3));
  student.train(20 * 512);
  const float before = student.steps_upright();
  REQUIRE(before > 170.0F);
  for (Pole& pole : student.poles) pole.length = 0.501F;
  REQUIRE(student.steps_upright() == Approx(before).margin(10));
  // Now the normaliser has seen it move, and makes the most of the difference.
  student.train(400);
  REQUIRE(student.policy().normaliser.variance[4] > 0.0F);
  REQUIRE(student.steps_upright() == Approx(before).margin(10));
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
