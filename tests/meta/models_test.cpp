// What a model's weights mean, and which tasks it may be used for.
#include "rung/host/meta_training.hpp"
#include "rung/teach/mmacl.hpp"
#include "rung/teach/mmacl_paper.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

// A model whose weights follow a fixed pattern. With `made_for` it has a frame.
struct Patterned {
  Floats floats;
  Model model;

  explicit Patterned(const ModelShape& shape, const TaskSpace* made_for = nullptr)
      : floats(made_for != nullptr ? shape.size().with_frame() : shape.weight_count()),
        model{shape, floats} {
    for (int i = 0; i < shape.weight_count(); ++i)
      floats[i] = static_cast<float>(i * 37 % 101 - 50) / 100.0F;
    if (made_for == nullptr) return;
    Floats low(made_for->dims);
    Floats high(made_for->dims);
    write_frame(shape.size(), Span<const float>(Floats{0.1F, 0.03F}).first(shape.size().constants),
                made_for->with_own_bounds(low, high), floats);
  }
};

void drill(Teacher& teacher) {
  for (int i = 0; i < 60; ++i) {
    const Task task = teacher.space().task(i * 7 % teacher.space().tasks);
    const bool success = i % (2 + task.index % 4) == 0;
    give(teacher, task, {success ? 1.0F : 0.0F, success, 10});
    if (i % 4 != 3) continue;
    Report report;
    report.losses = {0.01F * static_cast<float>(i % 5), 1.0F / static_cast<float>(1 + i), 0.5F};
    REQUIRE_OK(teacher.update(report));
  }
}

// Those of four evenly spaced tasks, after the drill.
Floats drilled_probabilities(const Model& model, const TaskSpace& space,
                             const std::optional<Task>& target) {
  const host::HeapTeacher teacher({"mmacl", {}, &model}, space, target, 1);
  drill(*teacher);
  const Floats all = probabilities(*teacher);
  return {all[0], all[all.size() / 4], all[all.size() / 2], all[3 * all.size() / 4]};
}

Floats grid(int count) {
  Floats contexts;
  for (int i = 0; i < count; ++i) {
    const int row = i / 5;
    contexts.insert(contexts.end(), {static_cast<float>(i % 5), static_cast<float>(row)});
  }
  return contexts;
}

}  // namespace

// The expected values were printed by rung 0.1.0. They must never be changed.
TEST_CASE("models of format version 1 teach as they did", "[meta][checkpoint]") {
  const host::Stored stored = host::read_stored("tests/formats/model-1.rung");
  REQUIRE(gap(drilled_probabilities(stored.model(), TaskSpace::discrete(4), 2),
              Floats{0.306785F, 0.300853F, 0.0469399F, 0.345422F}) < 1e-5F);

  const auto taught = [](const TaskSpace& space) {
    return drilled_probabilities(Patterned(OutcomeShape{space, 6, 3}).model, space, 0);
  };
  REQUIRE(gap(taught(TaskSpace::discrete(4)), Floats{0.176215F, 0.559371F, 0.049433F, 0.21498F}) <
          1e-5F);
  REQUIRE(gap(taught(TaskSpace::discrete(40)),
              Floats{0.0667944F, 0.00792197F, 0.0282666F, 0.023687F}) < 1e-5F);
  REQUIRE(gap(taught(TaskSpace::instances(grid(20), 2)),
              Floats{0.0820523F, 0.0481191F, 0.0595555F, 0.0595555F}) < 1e-5F);

  const Patterned paper(ProgressShape{TaskSpace::discrete(4), 6, 3});
  MmAclPaperConfig config;
  config.model = &paper.model;
  config.target = 0;
  MmAclPaper<Discrete<4>> teacher;
  REQUIRE_OK(teacher.init(config));
  // Its history holds the tasks that it chose, which follow from the weights alone.
  drill(teacher);
  const Floats expected{-0.00199399F, -0.00736891F, -0.0187533F, -0.0194529F};
  for (int task = 0; task < 4; ++task)
    REQUIRE(teacher.expected_progress(task) == Approx(expected[task]).margin(1e-6));
}

TEST_CASE("a model teaches by the constants in its frame", "[meta]") {
  const TaskSpace space = TaskSpace::discrete(4);
  Patterned framed(OutcomeShape{space, 6, 3}, &space);
  const Floats usual = drilled_probabilities(framed.model, space, 0);
  REQUIRE(usual == drilled_probabilities(Patterned(framed.model.shape).model, space, 0));
  framed.floats[framed.floats.size() - GENERATE(1, 2)] = 0.5F;
  REQUIRE(gap(usual, drilled_probabilities(framed.model, space, 0)) > 0.01F);
}

TEST_CASE("a model of a few instances is refused for others", "[meta]") {
  const Floats lengths{0.25F, 0.5F, 1.0F};
  const TaskSpace space = TaskSpace::instances(lengths, 1);
  const Patterned made(OutcomeShape{space, 4}, &space);
  const auto use_for = [&](const Floats& others) {
    return Model::check_use<OutcomeShape>(&made.model, TaskSpace::instances(others, 1), 4);
  };
  REQUIRE_OK(use_for({0.25F, 0.5001F, 1.0F}));
  REQUIRE_SAYS(use_for({0.25F, 0.6F, 1.0F}), "a model made for other instances is not supported");
  REQUIRE(!use_for({1.0F, 0.5F, 0.25F}).ok());
  REQUIRE(!use_for({2.0F, 3.0F, 4.0F}).ok());
}

TEST_CASE("a model scales contexts by its own bounds, whatever the teacher's", "[meta]") {
  constexpr Box<1> kMadeFor{{0.0F}, {8.0F}};
  constexpr Box<1> kWider{{-8.0F}, {8.0F}};
  const TaskSpace space = kMadeFor.space();
  const Task target = Task::at({7.0F});

  const Patterned outcomes(OutcomeShape{space, 4}, &space);
  const auto share_between_2_and_3 = [&](const TaskSpace& tasks) {
    return share_of(*host::HeapTeacher({"mmacl", {}, &outcomes.model}, tasks, target, 1),
                    [](const Task& task) { return is_within(task.context[0], 2.0F, 3.0F); });
  };
  REQUIRE(share_between_2_and_3(kWider.space()) == share_between_2_and_3(space));

  const Patterned progress(ProgressShape{space, 4}, &space);
  const auto expected_of = [&](const Box<1>& box) {
    MmAclPaperConfig config;
    config.model = &progress.model;
    config.target = target;
    MmAclPaper<Box<1>> teacher;
    REQUIRE_OK(teacher.init(config, box));
    return teacher.expected_progress(Task::at({2.0F}));
  };
  REQUIRE(expected_of(kWider) == expected_of(kMadeFor));
  constexpr Box<1> kElsewhere{{9.0F}, {12.0F}};
  REQUIRE_SAYS(Model::check_use<ProgressShape>(&progress.model, kElsewhere.space(), 4),
               "a model made for another range of contexts is not supported");
}

TEST_CASE("mmacl never teaches by a rule that was not tuned while another was", "[meta]") {
  const TaskSpace space = TaskSpace::discrete(4);
  Patterned made(OutcomeShape{space, 6, 3}, &space);
  const OutcomeModel layout = OutcomeModel::of(made.model);
  const auto keep_rules = [&](const std::vector<int>& kept) {
    for (int rule = 0; rule < layout.rules.cols; ++rule) {
      if (std::find(kept.begin(), kept.end(), rule) == kept.end())
        layout.rule(rule).in(Span<float>(made.floats)).flat().fill(0.0F);
    }
  };
  const auto taught = [&](const std::optional<Task>& target) {
    return drilled_probabilities(made.model, space, target);
  };
  const Floats for_task_2 = taught(2);
  const Floats for_no_target = taught(std::nullopt);
  SECTION("made for one target") {
    keep_rules({2});
    REQUIRE(taught(std::nullopt) == for_task_2);
    REQUIRE_THROWS_WITH(taught(1), "mmacl: a rule for this target in the model is missing");
    const host::HeapTeacher teacher({"mmacl", {}, &made.model}, space, Task(2), 1);
    REQUIRE(teacher->set_target(1).code() == Code::missing);
    REQUIRE(teacher->target().index == 2);
  }
  SECTION("made for several") {
    keep_rules({1, 2});
    REQUIRE_THROWS_WITH(taught(std::nullopt),
                        "mmacl: a target, which this model was made for, is missing");
  }
  SECTION("made from lifetimes that named none") {
    keep_rules({4});
    REQUIRE(taught(2) == for_no_target);
  }
}

TEST_CASE("mmacl with room for 20 instances takes 16", "[meta]") {
  const Floats contexts = grid(16);
  const TaskSpace space = TaskSpace::instances(contexts, 2);
  const Patterned made(OutcomeShape{space}, &space);
  MmAclConfig config;
  config.model = &made.model;
  const auto teacher = std::make_unique<MmAcl<Instances<20, 2>>>();
  REQUIRE_OK(teacher->init(config, {contexts}));
  REQUIRE(probabilities(*teacher).size() == 16);
}

TEST_CASE("mmacl-paper made by name explores a box by ALP-GMM", "[meta]") {
  constexpr Box<1> kLine{{0.0F}, {1.0F}};
  const Patterned made(ProgressShape{kLine.space(), 4, 1});
  const host::HeapTeacher teacher({"mmacl-paper", {{"exploration", {1}}}, &made.model},
                                  kLine.space(), Task::at({1.0F}), 1);
  // Returns change only in the first tenth of the box.
  Rng rng(1);
  int in_first_tenth = 0;
  for (int i = 0; i < 1500; ++i) {
    const Lesson lesson = teacher->next();
    const bool changing = lesson.task.context[0] < 0.1F;
    in_first_tenth += i >= 1000 && changing ? 1 : 0;
    REQUIRE_OK(teacher->record(lesson, {changing ? rng.uniform() : 0.0F, false, 1}));
    Report report;
    report.losses = Losses{};
    REQUIRE_OK(teacher->update(report));
  }
  REQUIRE(in_first_tenth > 200);  // Of 500. A uniform choice gives 50.
}
