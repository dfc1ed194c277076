// `mmacl-paper`: Model-Based Meta Automatic Curriculum Learning (Xu et al., 2022), Algorithm 2.
// Each task is held for k updates. The next one is that from which the model expects the most
// progress on the target. The teacher keeps no history, only the LSTM's state, and costs no
// extra episodes. MetaTrainer makes the model.
#pragma once

#include "rung/teach/holding.hpp"
#include "rung/teach/progress_model.hpp"

namespace rung {

struct MmAclPaperConfig : TeacherConfig {
  const Model* model = nullptr;  // Its weights must outlive the teacher.
  float exploration = 0.0F;
  // Makes the exploring choices, and hears of every episode. The paper takes ALP-GMM for tasks
  // with contexts, and a teacher that is made by name gets one. Without one they are uniform.
  Teacher* explorer = nullptr;
  int candidates = 64;
  int trajectory_episodes = 2;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"exploration", 0, 1, "probability of an exploring choice; 0 when deployed"},
          exploration);
    visit(
        Setting{"candidates", 1, 65536, "random points of a box that are scored beside the target"},
        candidates);
    visit(Setting{"trajectory_episodes", 1, 1024,
                  "run for each choice, if the model reads trajectories"},
          trajectory_episodes);
  }
};

struct MmAclPaperBuffers {
  Span<float> state;
  Span<float> scratch;
  Span<float> codes;

  constexpr MmAclPaperBuffers() = default;
  constexpr MmAclPaperBuffers(Arena& arena, const TeacherSize& size)
      : state(arena.take<float>(2 * size.capacity)),
        scratch(arena.take<float>(
            ProgressModel({size, std::min(size.capacity, kMaxModelUnits)}).scratch_floats())),
        codes(arena.take<float>(2 * std::max(size.dims, 1))) {}
};

// Its capacity is the most LSTM units that a model may have.
class MmAclPaperCore : public Rule<MmAclPaperConfig, MmAclPaperBuffers, HoldingTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"mmacl-paper",
                                         kAnySpace,
                                         {/*target=*/true, /*losses=*/true},
                                         kDefaultModelUnits,
                                         Drawing::own};

  // The gain in the target's return that the model expects from a hold of `task`.
  float expected_progress(const Task& task) const;
  int wanted_trajectories() const override;

 protected:
  ~MmAclPaperCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  void weigh(Span<float> weights) const override;
  Lesson choose() override;
  void on_record(const Lesson& lesson, const Result& result) override;
  Status on_update(const Report& report) override;
  void on_allow(int task) override;
  void on_aim() override { choose_again(); }
  void own_fields(Archive& archive) override;

 private:
  Model model() const { return {layout_.shape, weights_}; }
  void encode(const Task& task, int which) const;
  Span<float> code(int which) const { return memory_.codes.row(which, layout_.code_size()); }
  Span<const float> predict(const Task& task) const;
  float merit(const Task& task) const { return predict(task)[ProgressModel::kChange]; }
  void remember(Span<float> signals);
  Task best_point();

  ProgressModel layout_;
  Span<const float> weights_;
  std::uint32_t model_checksum_ = 0;
  Buffers memory_;
  Teacher* explorer_ = nullptr;
  float exploration_ = 0.0F;
  int candidates_ = 0;
  int trajectory_episodes_ = 0;
  int best_task_ = 0;
};

template <class Tasks, int MostUnits = kDefaultModelUnits>
using MmAclPaper = Owning<MmAclPaperCore, Tasks, MostUnits>;

}  // namespace rung
