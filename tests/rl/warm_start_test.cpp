// What is learned moves between learners, and is kept.
#include "dial.hpp"
#include "pupil.hpp"
#include "rung/envs/benchmarks.hpp"
#include "rung/envs/pendulum.hpp"
#include "rung/rl/best_policy.hpp"
#include "support/state.hpp"

using namespace rung;
using namespace rung::test;

namespace {

using Swinger = Pupil<Pendulum>;

void require_same_behaviour(TestLearner& first, TestLearner& second) {
  for (const float input : {-1.0F, 0.3F}) {
    REQUIRE(likeliest_action<Dial>(first.policy(), {input}) ==
            likeliest_action<Dial>(second.policy(), {input}));
    REQUIRE(first.value_at(input) == second.value_at(input));
  }
}

}  // namespace

TEST_CASE("a policy moves from 16 environments to a chip's learner, and stays as good",
          "[ppo][long]") {
  Problem problem = pendulum_problem();
  problem.shape.environments = 16;
  PpoConfig config;
  config.discount = 0.95F;
  PpoShape chip_shape = problem.shape;
  chip_shape.environments = 1;
  chip_shape.micro_batch = 16;
  chip_shape.interruptible = true;
  float total_change = 0.0F;
  for (int seed = 1; seed <= 10; ++seed) {
    Swinger host(problem.shape, config, seed);
    host.train(40 * 2048);
    Swinger chip(chip_shape, config, seed);
    REQUIRE_OK(chip.warm_start(host.snapshot()));
    Rng rng(seed);
    for (int i = 0; i < 20; ++i) {
      const auto seen = Pendulum().reset(0, rng);
      REQUIRE(gap(likeliest_action<Pendulum>(host.policy(), seen),
                  likeliest_action<Pendulum>(chip.policy(), seen)) <= 1e-6F);
    }
    const float before = host.score({30, false});
    chip.train(5 * 2048);
    REQUIRE(chip.updates == 5);
    CAPTURE(seed, before);
    CHECK(before > -400.0F);  // An untrained policy scores -1,200.
    CHECK(chip.score({30, false}) > before - 25.0F);
    total_change += chip.score({30, false}) - before;
  }
  REQUIRE(total_change / 10.0F > -5.0F);
}

TEST_CASE("a warm start carries the policy, the critic and the normaliser", "[ppo]") {
  PpoShape shape = small_shape();
  shape.shared_critic = GENERATE(false, true);
  shape.lstm_units = GENERATE(0, 3);
  PpoConfig config;
  config.normalise_observations = GENERATE(false, true);
  TestLearner teacher(shape, config);
  teacher.reward_unit = 100.0F;
  teacher.train(3);

  shape.rollout_steps = 24;
  shape.interruptible = GENERATE(false, true);
  config.seed = 5;
  config.normalise_observations = GENERATE(false, true);
  TestLearner pupil(shape, config);
  pupil.play(24);
  REQUIRE_OK(pupil.learn(9));  // An update under way is given up.
  REQUIRE_OK(pupil.set_weights(teacher.weights()));
  REQUIRE(!pupil.update_due());
  require_same_behaviour(teacher, pupil);
  pupil.train(1);
  REQUIRE(pupil.policy().normaliser.mean.size() == teacher.policy().normaliser.mean.size());
}

TEST_CASE("a policy without a critic gets a fresh one", "[ppo]") {
  TestLearner teacher;
  teacher.train(2);
  TestLearner pupil(small_shape(), {5});
  pupil.train(1);
  REQUIRE_OK(pupil.warm_start(teacher.policy()));
  REQUIRE(gap(pupil.policy().weights, teacher.policy().weights) == 0.0F);
  REQUIRE(pupil.value_at(1.0F) == 0.0F);
  pupil.train(1);
  REQUIRE(pupil.value_at(1.0F) < 0.0F);
}

TEST_CASE("weights that would be misread are refused, and nothing changes", "[ppo]") {
  TestLearner learner;
  learner.train(1);
  const Bytes before = saved(learner);
  REQUIRE_SAYS(
      learner.set_weights(learner.weight_list()),
      "the normaliser that these weights were trained with, which warm_start() takes, is missing");
  PpoShape shape = small_shape();
  shape.activation = Activation::relu;
  REQUIRE(learner.set_weights(TestLearner(shape).weights()).subject() ==
          std::string("the policy's activation"));
  WarmStart start = learner.snapshot();
  start.critic = start.critic.first(3);
  REQUIRE(learner.warm_start(start).code() == Code::wrong_size);
  start = learner.snapshot();
  start.value_unit.scale = kNan;
  REQUIRE(learner.warm_start(start).code() == Code::out_of_range);
  start = learner.snapshot();
  start.policy.action_low = Pendulum::kActionLow;
  start.policy.action_high = Pendulum::kActionHigh;
  REQUIRE(learner.warm_start(start).code() == Code::missing);
  REQUIRE(same(saved(learner), before));

  TestLearner plain(small_shape(), frozen_config());
  REQUIRE_OK(plain.set_weights(learner.weight_list()));
  REQUIRE(plain.weight_list() == learner.weight_list());
}

TEST_CASE("the best policy is kept, saved, and gone back to", "[ppo]") {
  PpoConfig config;
  config.normalise_observations = GENERATE(false, true);
  TestLearner learner(small_shape(), config);
  TestLearner then(small_shape(), config);
  const host::HeapMemory memory(BestPolicy::memory_bytes(learner.size()));
  BestPolicy best;
  REQUIRE_OK(best.init(learner.snapshot(), memory));
  REQUIRE(!learner.warm_start(best.get()).ok());
  for (const float score : {-900.0F, -200.0F, -650.0F}) {
    learner.train(1);
    REQUIRE_OK(best.offer(score, learner.snapshot()));
  }
  then.train(2);
  REQUIRE(best.offer(kNan, learner.snapshot()).code() == Code::not_finite);

  const Bytes state = saved(best);
  REQUIRE_OK(best.init(learner.snapshot(), memory));
  REQUIRE_OK(load(read_only_storage(state), best));
  REQUIRE(best.score() == -200.0F);
  REQUIRE(learner.weight_list() != then.weight_list());
  REQUIRE_OK(learner.warm_start(best.get()));
  require_same_behaviour(learner, then);
}

TEST_CASE("action bounds hold in the learner, and travel with its policy", "[ppo]") {
  struct Robot {
    using Observation = Pendulum::Observation;
    using Action = Pendulum::Action;
  };
  PpoConfig config = frozen_config();
  config.head_weight_sd = 50.0F;
  Learner<Pendulum> learner;
  const host::HeapMemory memory(PpoCore::memory_bytes(Learner<Pendulum>::size_of(small_shape())));
  REQUIRE_OK(learner.init(config, small_shape(), memory));
  const Pendulum::Observation seen{1.0F, 0.0F, 5.0F};
  Pendulum::Action action{};
  REQUIRE_OK(learner.act(seen, action));
  REQUIRE(std::abs(action[0]) == 2.0F);
  Policy policy = learner.policy();
  REQUIRE(likeliest_action<Robot>(policy, seen) == action);
  policy.action_low = policy.action_high = {};
  REQUIRE(std::abs(likeliest_action<Robot>(policy, seen)[0]) > 5.0F);
  REQUIRE(likeliest_action<Pendulum>(policy, seen) == action);
}

TEST_CASE("a student plays any policy of its shape, and draws each frame", "[train]") {
  struct Watcher final : Spectator, Canvas {
    Canvas* canvas() override { return this; }
    void view(Point /*low*/, Point /*high*/) override {}
    void line(Point /*from*/, Point to, float /*width*/, Ink /*ink*/) override { tip = to; }
    void circle(Point /*centre*/, float /*radius*/, Ink /*ink*/) override {}
    void rectangle(Point /*low*/, Point /*high*/, Ink /*ink*/) override {}
    Status on_frame(const Frame& frame) override {
      REQUIRE(frame.step == frames++);
      REQUIRE(frame.action.reals.size() == (frame.step == 0 ? 0 : 1));
      REQUIRE(frame.observation.reals[0] == tip.y);
      total += frame.reward;
      return {};
    }
    Point tip;
    int frames = 0;
    float total = 0.0F;
  } watcher;
  Swinger player(small_shape(), {}, 1);
  Swinger trained(small_shape(), {}, 2);
  trained.train(48);
  Rng rng(3);
  Rng same_rng(3);
  Evaluation expected;
  REQUIRE_OK(trained.evaluate(0, {1, false}, same_rng, expected));
  REQUIRE_OK(player.play(trained.policy(), 0, false, rng, watcher));
  REQUIRE(watcher.frames == Pendulum::kTimeLimit + 1);
  REQUIRE(watcher.total == expected.mean_return);
}

TEST_CASE("other buffers, or the small form, keep weights, normaliser and optimiser", "[ppo]") {
  PpoShape shape = small_shape();
  shape.lstm_units = GENERATE(0, 3);
  TestLearner before(shape);
  before.train(3);
  // What the new learner should become: one with the same past, that has only lost its rollout.
  TestLearner expected(shape);
  expected.train(3);

  const auto [changed, reason] = GENERATE(table<int, std::string>({{0, "its stored state"},
                                                                   {1, "rollout_episodes"},
                                                                   {2, "interruptible"},
                                                                   {3, "environments"},
                                                                   {4, "rollout_steps"}}));
  shape.rollout_episodes = changed == 1 ? 10 : 0;
  shape.interruptible = changed == 2;
  shape.environments = changed == 3 ? 2 : 1;
  shape.rollout_steps = changed == 4 ? 32 : 16;
  const Form form = changed == 0 ? Form::small : Form::full;
  Bytes state(checkpoint_bytes(form, before));
  REQUIRE_OK(save(buffer_storage(state), form, before));
  TestLearner after(shape, {7});
  after.play(shape.rollout_steps);
  REQUIRE_OK(after.learn(8));
  LoadReport report;
  REQUIRE_OK(load(read_only_storage(state), report, after));
  REQUIRE(report.count() == 1);
  REQUIRE(report.parts()[0].name == std::string("rollout"));
  REQUIRE(report.parts()[0].reason.subject() == reason);
  REQUIRE((after.updates() == 3 && !after.update_due()));
  require_same_behaviour(before, after);

  after.turn = expected.turn;
  after.train(1);
  expected.train(1);
  // The same update follows only if the optimiser and both random streams came too.
  if (changed != 4 && shape.lstm_units == 0) REQUIRE(after.weight_list() == expected.weight_list());
}

TEST_CASE("other networks are refused, by the learner's name", "[ppo]") {
  TestLearner before;
  PpoShape shape = small_shape();
  shape.activation = Activation::elu;
  TestLearner after(shape);
  LoadReport report;
  REQUIRE(load(read_only_storage(saved(before)), report, after).subject() ==
          std::string("learner"));
  REQUIRE(report.parts()[0].reason.subject() == std::string("activation"));
}

TEST_CASE("loaded weights keep their meaning when the config's normalisers change", "[ppo]") {
  PpoConfig config;
  config.normalise_observations = config.normalise_returns = GENERATE(false, true);
  TestLearner before(small_shape(), config);
  before.train(2);
  config.normalise_observations = config.normalise_returns = !config.normalise_returns;
  TestLearner after(small_shape(), config);
  REQUIRE_OK(load_whole(read_only_storage(saved(before)), after));
  after.play(7);
  require_same_behaviour(before, after);
}

TEST_CASE("a student resumes with other environments, or ones that cannot be saved", "[train]") {
  // Fails if it is stepped without a reset.
  struct Unsaved {
    using Observation = Reals<1>;
    using Action = Choice<2>;
    Observation reset(const Task& /*task*/, Rng& /*rng*/) {
      left = 7;
      return {};
    }
    Step<Observation> step(const Action& /*action*/, Rng& /*rng*/) {
      --left;
      return {{}, left < 0 ? kNan : 1.0F, left == 0};
    }
    int left = 0;
  };
  PpoShape shape = small_shape();
  shape.environments = 2;
  Pupil<Unsaved> before(shape);
  before.train(20);
  shape.environments = GENERATE(2, 3);
  Pupil<Unsaved> after(shape);
  REQUIRE_OK(load(read_only_storage(saved(before.teacher, before)), after.teacher, after));
  REQUIRE(after.steps() == 20);
  REQUIRE(gap(after.policy().weights, before.policy().weights) == 0.0F);
  after.train(42);
  REQUIRE(after.episodes == 6);
}
