// What a learner on a robot needs: masks, several choices, safety layers and a critic that sees
// more.
#include "dial.hpp"
#include "pupil.hpp"
#include "rung/rl/best_policy.hpp"
#include "support/state.hpp"

using namespace rung;
using namespace rung::test;

namespace {

// Two choices. The first pays its index, but one of its options is masked at random, which the
// policy cannot see. The second pays for repeating the observed symbol.
struct Levers {
  using Observation = Symbols<1, 2>;
  using Action = Choices<4, 2>;

  Observation reset(const Task& /*task*/, Rng& rng) {
    barred = 2 + rng.below(2);
    shown[0] = static_cast<std::uint8_t>(rng.below(2));
    return shown;
  }
  Mask<Action> action_mask() const {
    return {!stuck, !stuck, !stuck && barred != 2, !stuck && barred != 3, true, true};
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    const auto [lever, answer] = action.index;
    const bool legal = lever != barred && answer < 2;
    return {shown, legal ? static_cast<float>(lever + (answer == shown[0] ? 1 : 0)) : kNan, true};
  }
  void fields(Archive& /*archive*/) {}

  Observation shown{};
  int barred = 0;
  bool stuck = false;
};

template <class Chosen>
struct Chooser {
  using Observation = Reals<1>;
  using Action = Chosen;
};

// The reward is a hidden bonus, less the distance of the action from the visible input.
struct Hidden {
  using Observation = Reals<2>;
  using Action = Reals<1>;
  static constexpr int kCriticOnlyInputs = 1;

  Observation reset(const Task& /*task*/, Rng& rng) {
    return seen = {rng.uniform(5.0F, 25.0F), rng.uniform(-1.0F, 1.0F)};
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    return {seen, seen[0] - std::abs(action[0] - seen[1]), true};
  }
  Observation seen{};
};

// A guard pushes left or right at random, whatever was asked. Pushing left is what pays.
template <bool Reports>
struct Guarded {
  using Observation = Reals<1>;
  using Action = Choice<2>;

  Observation reset(const Task& /*task*/, Rng& /*rng*/) { return {}; }
  Step<Observation> step(const Action& action, Rng& rng) {
    asked = action;
    done = {rng.below(2)};
    return {{}, done.index == 0 ? 1.0F : 0.0F, true, false, false, 0.25F};
  }
  Action applied_action() const { return Reports ? done : asked; }

  Action asked, done;
};

PpoConfig quick_config() {
  PpoConfig config;
  config.adam.learning_rate = 0.01F;
  config.epochs = 4;
  return config;
}

template <class Env>
struct Bare : Learner<Env> {
  Bare(const PpoShape& shape, const PpoConfig& config)
      : memory(PpoCore::memory_bytes(this->size_of(shape))) {
    REQUIRE_OK(this->init(config, shape, memory));
  }
  host::HeapMemory memory;
};

}  // namespace

TEST_CASE("several masked choices are learned, and no barred option is ever taken", "[ppo]") {
  PpoShape shape = small_shape(64);
  shape.environments = 2;
  shape.cached_observations = 8;
  shape.shared_critic = GENERATE(false, true);
  shape.lstm_units = GENERATE(0, 4);
  Pupil<Levers> student(shape, quick_config());
  student.train(2000);
  REQUIRE(student.score({200, false}) == Approx(3.5).margin(0.15));

  Pupil<Levers> resumed(shape, quick_config(), 2);
  REQUIRE_OK(
      load_whole(read_only_storage(saved(student.teacher, student)), resumed.teacher, resumed));
  for (Pupil<Levers>* one : {&student, &resumed}) one->train(100);
  REQUIRE(gap(student.policy().weights, resumed.policy().weights) == 0.0F);

  student.environments[1].stuck = true;
  REQUIRE_SAYS(student.step(student.teacher, student),
               "an option that the action's mask allows is missing");
  student.environments[1].stuck = false;
  student.train(100);
}

TEST_CASE("a list of one choice learns just as a plain choice does", "[ppo]") {
  PpoShape shape = small_shape();
  shape.shared_critic = GENERATE(false, true);
  PpoConfig config = quick_config();
  config.entropy_weight = 0.3F;
  config.head_weight_sd = 1.0F;
  config.adam.epsilon = 0.1F;  // So that a step shows the gradient's size, and not only its sign.
  Bare<Chooser<Choice<3>>> plain(shape, config);
  Bare<Chooser<Choices<3>>> listed(shape, config);
  for (int step = 0; step < 16; ++step) {
    const Reals<1> seen{static_cast<float>(step % 4)};
    Choice<3> one;
    Choices<3> list;
    REQUIRE_OK(plain.act(seen, one));
    REQUIRE_OK(listed.act(seen, list));
    REQUIRE(list.index[0] == one.index);
    REQUIRE_OK(plain.observe({seen, static_cast<float>(one.index), true}));
    REQUIRE_OK(listed.observe({seen, static_cast<float>(one.index), true}));
  }
  REQUIRE_OK(plain.learn());
  REQUIRE_OK(listed.learn());
  REQUIRE(gap(plain.weights(), listed.weights()) < 1e-5F);
  REQUIRE(listed.losses().entropy == Approx(plain.losses().entropy));
}

TEST_CASE("a learner that is told the applied action learns from that", "[ppo]") {
  const auto leaning_left = [](const Policy& policy) {
    const Span<const float> biases = policy.weights.slice(policy.weights.size() - 2, 2);
    return biases[0] - biases[1];
  };
  float untold_total = 0.0F;
  for (int seed = 1; seed <= 8; ++seed) {
    Pupil<Guarded<true>> told(small_shape(64), quick_config(), seed);
    Pupil<Guarded<false>> untold(small_shape(64), quick_config(), seed);
    told.train(640);
    untold.train(640);
    REQUIRE(leaning_left(told.policy()) > 0.5F);
    untold_total += leaning_left(untold.policy());
  }
  REQUIRE(untold_total / 8.0F < 0.25F);
}

TEST_CASE("a step's grade reaches the teacher and the evaluation", "[train]") {
  Pupil<Guarded<false>> student(small_shape());
  student.train(1);
  REQUIRE(student.last_episode.grade == 0.25F);
  REQUIRE(student.examine().success_rate == 0.25F);
}

TEST_CASE("an applied real action replaces the sample, with its own probability", "[ppo]") {
  PpoShape shape = small_shape();
  shape.lstm_units = GENERATE(0, 3);
  PpoConfig config = quick_config();
  config.epochs = 1;
  const float applied = GENERATE(-0.7F, 1e6F);
  TestLearner learner(shape, config);
  REQUIRE_SAYS(learner.applied({}), "applied() without act() comes at the wrong time");
  for (int step = 0; step < 16; ++step) {
    Dial::Action action{};
    REQUIRE_OK(learner.act({static_cast<float>(step % 3)}, action));
    REQUIRE(learner.applied({kNan}).code() == Code::not_finite);
    REQUIRE_OK(learner.applied(step % 2 == 0 ? Dial::Action{applied} : action));
    REQUIRE_OK(learner.observe({{}, step % 2 == 0 ? 1.0F : 0.0F, step % 4 == 3}));
  }
  REQUIRE_OK(learner.learn());
  // Before the first step, every ratio is 1 only if the stored probabilities fit the stored
  // actions.
  REQUIRE(learner.statistics().kl < 1e-6F);
  REQUIRE(learner.minibatches_applied() == 1);
  REQUIRE(likeliest_action<Dial>(learner.policy(), {1.0F})[0] * applied > 0.0F);
}

TEST_CASE("a critic sees inputs that the policy never does", "[ppo]") {
  Pupil<Hidden> student(small_shape(128), quick_config());
  student.train(128 * 60);
  REQUIRE(student.statistics().explained_variance > 0.95F);
  const Policy policy = student.policy();
  REQUIRE(policy.shape.observation.size == 1);
  const float action = likeliest_action<Dial>(policy, {0.5F})[0];
  REQUIRE(action == Approx(0.5).margin(0.2));
  REQUIRE(likeliest_action<Hidden>(policy, {kNan, 0.5F})[0] == action);

  // A learner acts alike whatever the hidden input, and can go back to a kept copy.
  Bare<Hidden> first(small_shape(), {});
  Bare<Hidden> second(small_shape(), {});
  const host::HeapMemory memory(BestPolicy::memory_bytes(first.size()));
  BestPolicy best;
  REQUIRE_OK(best.init(student.snapshot(), memory));
  REQUIRE_OK(best.offer(0.0F, student.snapshot()));
  REQUIRE_OK(first.warm_start(student.snapshot()));
  REQUIRE_OK(second.warm_start(best.get()));
  float value = 0.0F;
  REQUIRE_OK(second.value({20.0F, 0.0F}, value));
  REQUIRE(value == Approx(20.0).margin(1.5));
  Hidden::Action one{}, other{};
  REQUIRE_OK(first.act({5.0F, 0.5F}, one));
  REQUIRE_OK(second.act({25.0F, 0.5F}, other));
  REQUIRE(one == other);

  // A robot that lacks the hidden input takes the policy, and a critic of its own.
  TestLearner robot;
  REQUIRE_OK(robot.warm_start(student.snapshot()));
  REQUIRE(likeliest_action<Dial>(robot.policy(), {0.5F})[0] == action);
  REQUIRE(robot.value_at(0.5F) == 0.0F);

  PpoShape shared = small_shape();
  shared.shared_critic = true;
  REQUIRE(first.init({}, shared, first.memory).code() == Code::unsupported);
}

TEST_CASE("an ELU layer gives x above zero, and exp(x) - 1 below", "[nn]") {
  constexpr Dense kLayer(1, 2, Activation::elu);
  const std::array weights{1.0F, -1.0F, 0.0F, 0.0F};
  const float input = 1.5F;
  std::array<float, 2> outputs{};
  kLayer.forward(weights, ConstMatrix{&input, 1, 1}, {outputs.data(), 2, 1});
  REQUIRE(outputs[0] == 1.5F);
  REQUIRE(outputs[1] == Approx(std::expm1(-1.5)));
}

TEST_CASE("a tiny micro-batch splits Adam's step, and the update stays the same", "[ppo]") {
  PpoShape shape = small_shape();
  TestLearner usual(shape);
  shape.micro_batch = 1;
  TestLearner tiny(shape);
  usual.train(1);
  tiny.play(16);
  int most_moved = 0;
  while (tiny.update_due()) {
    const Floats before = tiny.weight_list();
    REQUIRE_OK(tiny.learn(1));
    REQUIRE_OK(load_whole(read_only_storage(saved(tiny)), tiny));
    int moved = 0;
    for (int i = 0; i < tiny.weights().size(); ++i) moved += tiny.weights()[i] != before[i] ? 1 : 0;
    most_moved = std::max(most_moved, moved);
  }
  REQUIRE(most_moved <= tiny.weights().size() / 4 + 1);
  REQUIRE(gap(usual.weights(), tiny.weights()) < 1e-5F);
}
