#include "rung/host/stored.hpp"

#include "rung/envs/pendulum.hpp"
#include "rung/host/export.hpp"
#include "rung/host/thread_pool.hpp"
#include "rung/rl/ppo.hpp"
#include "rung/teach/uniform.hpp"
#include "rung/train/trainer.hpp"
#include "support/numbers.hpp"

using namespace rung;
using namespace rung::test;

namespace {

host::Stored small_model() {
  host::Stored stored;
  const ModelShape shape{Method::mmacl, TaskSpace::discrete(2), Context::losses, 2};
  Rng rng(1);
  stored.hold(Model{shape, random_floats(shape.weight_count(), rng)});
  stored.environment = host::to_name("arm */ \\\n#error");
  return stored;
}

constexpr PpoShape shape_with(int rollout_steps) {
  PpoShape shape;
  shape.hidden = {4};
  shape.rollout_steps = rollout_steps;
  return shape;
}
constexpr PpoShape kLongRollout = shape_with(64);
constexpr PpoShape kShortRollout = shape_with(16);

std::string refusal(const std::string& bytes) {
  try {
    host::decode("m", bytes);
  } catch (const host::Error& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("a model file with any bit flipped, or cut anywhere, is refused with its cause",
          "[files]") {
  host::Stored stored = small_model();
  const std::string good = host::encode(stored);
  REQUIRE(host::decode("m", good).weights == stored.weights);
  REQUIRE(refusal(good + "x") == "m has extra bytes at its end");
  for (std::size_t size = 0; size < good.size(); ++size)
    REQUIRE(refusal(good.substr(0, size)) == "m is cut short");
  for (std::size_t place = 0; place < 8 * good.size(); ++place) {
    std::string bad = good;
    bad[place / 8] = static_cast<char>(bad[place / 8] ^ 1 << place % 8);
    const std::string cause = refusal(bad);
    REQUIRE((cause == "m is corrupt" || cause == "m is not in rung's format"));
  }
}

TEST_CASE("a policy's file holds a whole warm start", "[files]") {
  static Uniform<Discrete<1>> teacher;
  static Ppo<Pendulum, kLongRollout> first;
  static Ppo<Pendulum, kShortRollout> second;
  static Trainer<Pendulum> trainer;
  REQUIRE_OK(teacher.init({}));
  REQUIRE_OK(first.init());
  REQUIRE_OK(trainer.init(first));
  while (first.updates() < 3) REQUIRE_OK(trainer.step(teacher));

  host::Stored stored = small_model();
  stored.hold(first.policy());
  REQUIRE(host::decode("p", host::encode(stored)).policy().action_high[0] == 2.0F);
  REQUIRE_THROWS_WITH(stored.model(), "the file holds no model");

  stored.hold(first.snapshot());
  REQUIRE_OK(second.init());
  REQUIRE_OK(second.warm_start(host::decode("p", host::encode(stored)).warm_start()));
  REQUIRE(checksum_of(second.weights()) == checksum_of(first.weights()));
  std::array<float, 2> values{};
  REQUIRE_OK(first.value({0.6F, 0.8F, 3.0F}, values[0]));
  REQUIRE_OK(second.value({0.6F, 0.8F, 3.0F}, values[1]));
  REQUIRE(values[0] < -1.0F);
  REQUIRE(values[1] == values[0]);

  stored.weights.pop_back();
  REQUIRE_THROWS_WITH(host::encode(stored), Catch::Matchers::EndsWith("has the wrong size"));
}

TEST_CASE("an exported header keeps names as harmless text", "[files]") {
  const std::string header = host::export_header(small_model(), "kArm");
  REQUIRE(header.substr(0, header.find('\n')) ==
          "// A model on arm __ ___error, written by rung export.");
  REQUIRE_THROWS_WITH(host::export_header(small_model(), "k; int x"),
                      "the name 'k; int x' is not a C++ identifier");
}

TEST_CASE("a thread pool consumes in order, and passes on the first failure", "[threads]") {
  host::ThreadPool pool(4);
  std::vector<int> consumed;
  const auto square_until_70 = [](int index) {
    if (index >= 70) throw host::Error(std::to_string(index));
    return index * index;
  };
  REQUIRE_THROWS_WITH(pool.in_order(100, square_until_70,
                                    [&](int /*index*/, int value) { consumed.push_back(value); }),
                      "70");
  REQUIRE(consumed.size() == 70);
  REQUIRE(std::is_sorted(consumed.begin(), consumed.end()));
  std::atomic<int> sum{0};
  pool.each(10, [&](int index) { sum += index; });
  REQUIRE(sum == 45);
}
