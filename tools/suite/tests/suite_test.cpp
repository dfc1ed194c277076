#include <filesystem>
#include <set>

#include "../disguise.hpp"
#include "../runner/contestant.hpp"
#include "../runner/picture.hpp"
#include "support/catch.hpp"

using namespace rung;
using namespace rung::suite;

namespace {

// The returns of a lifetime's first episodes under `uniform`, and then its score.
std::vector<float> first_returns(DrawnProblem drawn, std::uint64_t seed) {
  drawn.problem.budget = {/*episodes=*/5, /*steps=*/0, false};
  drawn.problem.measure.trial.episodes = 1;
  host::EventList list;
  const LifetimeResult result =
      host::Run(drawn.simulator, drawn.problem, {"uniform"}, seed, &list).finish();
  std::vector<float> returns{result.final_score, static_cast<float>(result.steps)};
  for (const Event& event : list.events) returns.push_back(event.value);
  return returns;
}

Subject subject_named(const std::string& name) {
  const std::vector<Subject> subjects = all_subjects();
  return *std::find_if(subjects.begin(), subjects.end(),
                       [&](const Subject& subject) { return subject.name == name; });
}

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

}  // namespace

TEST_CASE("Every family draws valid, repeatable and varied problems", "[suite]") {
  for (const auto& subjects : {all_subjects(), instance_subjects()}) {
    std::set<std::string> names;
    for (const Subject& subject : subjects) {
      INFO(subject.name);
      REQUIRE(names.insert(subject.name).second);
      std::set<std::vector<float>> looks;
      for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        const DrawnProblem drawn = subject.draw(seed);
        const Problem& problem = drawn.problem;
        REQUIRE_OK(problem.space.check());
        REQUIRE_OK(problem.region.check(problem.space));
        REQUIRE((!problem.target || problem.space.contains(*problem.target)));
        REQUIRE((problem.budget.steps > 0 && problem.budget.stop_when_solved));
        if (!drawn.disguise) continue;
        Rng rng(seed);
        for (const float level : {0.0F, 0.5F, 1.0F}) {
          const Task task = drawn.disguise->on_route(level, rng);
          REQUIRE(problem.space.contains(task));
          REQUIRE(drawn.disguise->reveal(task).decoy == Decoy::none);
        }
        const Task easiest = drawn.disguise->on_route(0.0F, rng);
        looks.insert({static_cast<float>(easiest.index), easiest.context[0]});
      }
      REQUIRE(looks.size() != 1);
      REQUIRE(first_returns(subject.draw(3), 3) == first_returns(subject.draw(3), 3));
    }
  }
}

TEST_CASE("A teacher for finite spaces meets a box as instances that hold its aim", "[suite]") {
  const DrawnProblem drawn = subject_named(GENERATE("quadrotor", "parking")).draw(1);
  lab::Setup setup{drawn.problem, drawn.simulator};
  fit_to_teacher(setup, {"finite", kFiniteSpaces}, 1);
  const Problem& fitted = setup.problem;
  REQUIRE(fitted.space.tasks == 64);
  REQUIRE(fitted.test_contexts.data() == drawn.problem.test_contexts.data());
  REQUIRE_OK(fitted.region.check(fitted.space));
  if (drawn.problem.target)
    REQUIRE(fitted.space.task(fitted.target->index).context == drawn.problem.target->context);
}

TEST_CASE("Teachers and schedules run where they fit, and say why not elsewhere", "[suite]") {
  const Subject hopper = subject_named("hopper");
  Subject brief = hopper;
  brief.draw = [&](std::uint64_t seed) {
    DrawnProblem drawn = hopper.draw(seed);
    drawn.problem.budget.steps = 1000;
    return drawn;
  };
  for (const char* teacher : {"target", "schedule", "space:focus=1", "poet"}) {
    const Outcome outcome = Contestant(teacher).run(brief, 1);
    REQUIRE((outcome.ending == Ending::unsolved && outcome.cost() == 2000));
  }
  const std::vector<std::string> everyone = all_contestants();
  REQUIRE(std::count(everyone.begin(), everyone.end(), "poet") == 1);
  const Outcome refused = Contestant("spdl").run(brief, 1);
  REQUIRE((refused.ending == Ending::unfit && has(refused.obstacle, "spdl")));
  REQUIRE_THROWS(Contestant("space:no_such_setting=1"));
  REQUIRE_THROWS(Contestant("mmacl:model=no-such-file.rung"));
}

TEST_CASE("Results outlast the program, but a row that was cut short does not", "[suite]") {
  const std::string path = "suite-test-runs.csv";
  std::filesystem::remove(path);
  const RunName first{"a:b=1/2", 4000000000U, "maze", 7};
  const RunName second{"a", 0, "maze", 7};
  const RunName third{"a", 0, "maze", 8};
  {
    Results results(path);
    results.add(first, {Ending::unfit, 0, false, "it is \"too, small\""});
    results.add(second, {Ending::unsolved, 300, true});
    results.add(third, {Ending::solved, 12345});
  }
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 6);
  Results results(path);
  REQUIRE(results.find(first)->obstacle == "it is \"too, small\"");
  REQUIRE((results.find(second)->cost() == 600 && results.find(second)->as_instances));
  REQUIRE(results.find(third) == nullptr);
  REQUIRE(results.find({first.teacher, 1, first.family, first.seed}) == nullptr);

  results.forget(second);
  results.add(third, {Ending::solved, 5});
  REQUIRE(Results(path).find(second) == nullptr);
  REQUIRE(Results(path).find(third)->cost() == 5);

  host::replace_file(path, "some,other,file\n");
  REQUIRE_THROWS(Results(path));
  std::filesystem::remove(path);
}

TEST_CASE("Standings are geometric means, with unsolved runs at twice the budget", "[suite]") {
  const auto solved = [](std::uint64_t steps) { return Outcome{Ending::solved, steps}; };
  Part part;
  part.families = {"first", "second"};
  part.add("uniform", {{solved(400), {Ending::unsolved, 1000}}, {solved(100), solved(100)}});
  part.add("<quick>", {{solved(200), solved(250)}, {{}, {}}});
  part.add("never", {{{}, {}}, {{}, {}}});
  REQUIRE(part.ranking().size() == 2);
  const TeacherStandings& best = *part.ranking()[0];
  REQUIRE(best.by_family[0].gain.value == Approx(4));
  REQUIRE(best.by_family[0].gain.low == Approx(2));
  REQUIRE(best.by_family[0].gain.high == Approx(8));
  REQUIRE(best.overall.gain.value == Approx(2));
  REQUIRE(part.teachers[0].overall.unsolved == 1);
  REQUIRE(has(markdown({part}), "4.00 [2.00, 8.00]"));
  REQUIRE((has(picture({part}), "quick") && !has(picture({part}), "<quick>")));
}
