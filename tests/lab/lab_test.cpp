// Experiments as library calls. tests/cli/run tries the command.
#include <cmath>

#include "rung/lab/comparison.hpp"
#include "rung/lab/play.hpp"
#include "rung/lab/report.hpp"
#include "rung/lab/training.hpp"
#include "support/catch.hpp"

using namespace rung;

namespace {

// It pays its first context value, or its task's number. Like a wrapped physics engine, it can be
// neither copied nor moved.
struct Payer {
  using Observation = Reals<1>;
  using Action = Choice<2>;

  explicit Payer(float extra) : bonus(extra) {}
  Payer(const Payer&) = delete;
  Payer& operator=(const Payer&) = delete;

  Observation reset(const Task& task, Rng& /*rng*/) {
    pay = task.context[0] + static_cast<float>(task.index);
    return {pay};
  }
  Step<Observation> step(const Action& /*action*/, Rng& /*rng*/) {
    return {{pay}, pay + bonus, true, false, pay > 1.5F};
  }
  void draw(Canvas& canvas) const {
    canvas.view({0.0F, 0.0F}, {4.0F, 4.0F});
    canvas.rectangle({0.0F, 0.0F}, {4.0F, 2.0F}, Ink::scenery);
    canvas.circle({pay + 0.5F, 3.0F}, 0.1F, Ink::agent);
  }

  float bonus;
  float pay = 0.0F;
};

Problem small_problem(const TaskSpace& space) {
  Problem problem;
  problem.space = space;
  problem.shape.hidden = {2};
  problem.shape.rollout_steps = 50;
  problem.learner.epochs = 1;
  problem.budget.episodes = 100;
  return problem;
}

lab::Environment payer(const Problem& problem) {
  return lab::environment<Payer>("payer", problem, [] { return Payer(0.0F); });
}

float final_score(const Problem& problem) {
  return lab::Experiment(payer(problem), {{"uniform"}}).plan(0, 1).run().final_score;
}

// Its policy is one number, which is also its score. Each step moves it along a script.
class Scripted final : public Student {
 public:
  explicit Scripted(std::vector<float> script) : script_(std::move(script)) {}

  Status step(Teacher& teacher, Listener& listener) override {
    weights_[0] = script_[steps_taken++];
    return listener.on_episode(teacher.next(), {});
  }
  Status evaluate(const Task& /*task*/, const Trial& /*trial*/, Rng& /*rng*/,
                  Evaluation& result) override {
    result.mean_return = weights_[0];
    return {};
  }
  Status check(const Needs& /*needs*/) const override { return {}; }
  void fields(Archive& /*archive*/) override {}
  Policy policy() const override { return {kShape, weights_, {}}; }
  Status warm_start(const WarmStart& start) override {
    weights_[0] = start.policy.weights[0];
    return {};
  }

 private:
  static constexpr PolicyShape kShape{{1, 0}, {1, 2}, {{1}}};
  std::vector<float> script_;
  std::vector<float> weights_ = std::vector<float>(kShape.weight_count());
};

constexpr Box<2> kBox{{0.0F, 0.0F}, {4.0F, 1.0F}};

}  // namespace

TEST_CASE("bootstrap intervals are as wide as the normal theory's", "[lab]") {
  lab::Values values;
  lab::Values doubled;
  for (int seed = 0; seed < 400; ++seed) {
    values.push_back(seed % 2 == 0 ? 1.0 : 9.0);
    doubled.push_back(2.0 * values.back());
  }
  const lab::Estimate mean = lab::mean_of(values);
  REQUIRE(mean.value == 5.0);
  REQUIRE(std::abs(mean.high - mean.low - 2 * 1.96 * 4.0 / 20.0) < 0.06);
  REQUIRE(std::abs(lab::mean_of(values, lab::Mean::geometric).value - 3.0) < 1e-9);
  // Paired seeds cancel all of the spread.
  REQUIRE(lab::ratio_of_means(doubled, values).text(6) == "2.000000 [2.000000, 2.000000]");
  REQUIRE(lab::geometric_mean_of_ratios({{doubled, values}, {{8.0}, {1.0}}}).text(3) ==
          "4.000 [4.000, 4.000]");
  REQUIRE_THROWS_AS(lab::mean_of({0.0, 1.0}, lab::Mean::geometric), host::Error);
  REQUIRE_THROWS_AS(lab::ratio_of_means(values, {1.0}), host::Error);
}

TEST_CASE("a table's cells stay text in every form", "[lab]") {
  const lab::Table table{{"name", "x"}, {{"=<b>|\n", "-1.5"}}};
  REQUIRE(table.text() == "name    x\n=<b>|   -1.5\n");
  REQUIRE(table.markdown() == "| name | x |\n| --- | --- |\n| =\\<b>\\|  | -1.5 |\n");
  REQUIRE(table.csv() == "name,x\n\"'=<b>|\n\",-1.5\n");
  REQUIRE(table.html().find("<td>=&#60;b&#62;| </td>") != std::string::npos);
}

TEST_CASE("a lifetime is measured on its tests, or else over its aim", "[lab]") {
  Problem finite = small_problem(TaskSpace::discrete(4));
  REQUIRE(final_score(finite) == 1.5F);
  const std::array<int, 2> upper{2, 3};
  finite.region = Region::of(upper);
  REQUIRE(final_score(finite) == 2.5F);
  const std::array<int, 4> tests{0, 1, 1, 3};
  finite.test_tasks = tests;
  REQUIRE(final_score(finite) == 1.25F);
  finite.measure.by_success = true;
  REQUIRE(final_score(finite) == 0.25F);

  Problem box = small_problem(kBox.space());
  REQUIRE(final_score(box) == 2.0F);
  const std::array<float, 2> corner{3.0F, 0.5F};
  box.region = Region::between(corner, kBox.high);
  REQUIRE(final_score(box) == 3.5F);
}

TEST_CASE("a family draws each lifetime's problem from its seed, for all teachers alike", "[lab]") {
  const lab::Environment family = lab::family("payers", [](std::uint64_t seed) {
    Problem problem = small_problem(TaskSpace::discrete(static_cast<int>(seed) + 1));
    problem.target = static_cast<int>(seed);
    return lab::setup<Payer>(
        problem, [](std::uint64_t own) { return Payer(10.0F * static_cast<float>(own)); });
  });
  const lab::Experiment experiment(family, {{"uniform"}, {"target"}, {"spdl"}});
  REQUIRE(experiment.obstacle(2, 1).has_value());
  const lab::Comparison comparison =
      lab::compare({family, {{"uniform"}, {"target"}}}, {/*seeds=*/3, /*first_seed=*/2});
  for (const lab::TeacherRuns& runs : comparison.teachers)
    REQUIRE(runs.values(&LifetimeResult::final_score) == lab::Values{22.0, 33.0, 44.0});
}

TEST_CASE("heat maps show where a teacher went in every dimension", "[lab]") {
  Problem problem = small_problem(kBox.space());
  problem.target = Task::at({3.9F, 0.3F});
  lab::Environment environment = payer(problem);
  environment.dimension_names = {"<pay>"};
  const lab::Comparison comparison =
      lab::compare({environment, {{"target"}}}, {/*seeds=*/2, 1, 1, /*traced=*/true});
  const std::vector<lab::HeatMap>& maps = comparison.teachers[0].maps;
  for (int point = 0; point < lab::kTimePoints; ++point) {
    REQUIRE(maps.at(0)[point][23].episodes == 4.0);
    REQUIRE(maps.at(1)[point][7].successes == 4.0);
  }
  const std::string page = lab::report_page(comparison);
  REQUIRE(page.find("<h3>&#60;pay&#62;</h3>") != std::string::npos);
  REQUIRE(page.find("<h3>context_2</h3>") != std::string::npos);
  // The darkest shade fills band 7 of 24, counted from the bottom, for all of the time.
  REQUIRE(page.find("fill='#161c52' d='M0 16H50v1H0z'") != std::string::npos);
}

TEST_CASE("an even teacher looks even, though bands hold unequal numbers of tasks", "[lab]") {
  const lab::TaskAxis axis = lab::task_axes(TaskSpace::discrete(30)).at(0);
  lab::Values shares(axis.bands);
  for (int task = 0; task < 30; ++task) shares[axis.band_of(task)] += 1.0 / 30.0;
  for (int band = 0; band < axis.bands; ++band)
    REQUIRE(std::abs(shares[band] - axis.even_share(band)) < 1e-12);
}

TEST_CASE("a run that collapses after it is solved hands over its best policy", "[lab]") {
  Problem problem = small_problem(TaskSpace::discrete(1));
  problem.budget.episodes = 5;
  problem.measure.every_episodes = 1;
  problem.measure.solved_score = 4.0F;
  const auto trained = [&](const std::vector<float>& script, bool keep_last) {
    const auto student = [=](const Problem& /*problem*/, std::uint64_t /*seed*/) {
      return std::make_shared<Scripted>(script);
    };
    lab::TrainOptions options;
    options.keep_last = keep_last;
    return lab::train({lab::environment("scripted", {problem, student}), {{"uniform"}}}, options);
  };
  const lab::Trained collapsed = trained({1, 5, 7, 2, 1}, false);
  REQUIRE(collapsed.result.episodes_to_solve == 2);
  REQUIRE(collapsed.result.final_score == 7.0F);
  REQUIRE(collapsed.file.weights[0] == 7.0F);
  REQUIRE(trained({1, 5, 7, 2, 1}, true).file.weights[0] == 1.0F);
  // Otherwise the final score is the last policy's.
  const lab::Trained unsolved = trained({1, 3, 2, 2, 1}, false);
  REQUIRE(unsolved.result.final_score == 1.0F);
  REQUIRE(unsolved.file.weights[0] == 3.0F);
}

TEST_CASE("play shows the environment's drawing", "[lab]") {
  const lab::Environment environment = payer(small_problem(TaskSpace::discrete(4)));
  const host::Stored file = lab::train({environment, {{"uniform"}}}).file;
  const lab::Playback playback = lab::play(environment, file, {Task(2)});
  REQUIRE(playback.episode.total_return == 2.0F);
  REQUIRE(playback.moments.size() == 2);
  REQUIRE(playback.moments[1].drawing.text(4, 2) == "  @\n####\n");
}
