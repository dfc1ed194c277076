// `alp-gmm` (Portelas et al., 2019): draws tasks where the return is changing.
//
// An episode's absolute learning progress, ALP, is how far its return is from that of the nearest
// earlier task. At intervals a Gaussian mixture is fitted to the latest (task, ALP) points. A task
// comes from a component chosen in proportion to its mean ALP, or now and then uniformly.
//
// Unlike the original it keeps a bounded history, scales ALP by the range of returns seen, and
// spreads each refit over the following episodes; work() finishes one sooner. When more lessons
// run at once than a fit takes, it fits a random sample of them, not just the last to end.
#pragma once

#include "rung/math/mixture_search.hpp"
#include "rung/teach/rule.hpp"

namespace rung {

struct AlpGmmConfig : TeacherConfig {
  static constexpr int kLongestWindow = 256;
  static constexpr int kMostComponents = 10;

  int refit_episodes = 250;
  int fewest_components = 2;
  int most_components = kMostComponents;
  float exploration = 0.2F;
  int slices_per_episode = 4;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"refit_episodes", 2, kLongestWindow, "episodes between fits, and in each"},
          refit_episodes);
    visit(Setting{"fewest_components", 1, kMostComponents, "of the mixture"}, fewest_components);
    visit(Setting{"most_components", 1, kMostComponents, "of the mixture"}, most_components);
    visit(Setting{"exploration", 0, 1, "probability of a uniform task"}, exploration);
    visit(Setting{"slices_per_episode", 1, 10000, "steps of a refit that each result pays for"},
          slices_per_episode);
  }
};

struct AlpGmmBuffers {
  Span<float> history;    // A column for each dimension, and one for the return.
  Span<float> window;     // Likewise, with ALP for the return.
  Span<float> densities;  // Scratch, for each instance.
  GaussianMixture mixture;
  MixtureSearch search;

  constexpr AlpGmmBuffers() = default;
  constexpr AlpGmmBuffers(Arena& arena, const TeacherSize& size)
      : history(arena.take<float>(size.capacity * (size.dims + 1))),
        window(arena.take<float>(AlpGmmConfig::kLongestWindow * (size.dims + 1))),
        densities(arena.take<float>(size.tasks)),
        mixture(arena, size.dims + 1, AlpGmmConfig::kMostComponents),
        search(arena, AlpGmmConfig::kLongestWindow, size.dims + 1, AlpGmmConfig::kMostComponents) {}
};

// Its capacity is the number of past episodes among which the nearest is sought.
class AlpGmmCore : public Rule<AlpGmmConfig, AlpGmmBuffers> {
 public:
  static constexpr TeacherTraits kTraits{"alp-gmm", {/*discrete=*/false, true, true}, {}, 1024};

  // Over the context scaled to the unit box, and then ALP. Empty before the first fit.
  const GaussianMixture& mixture() const { return memory_.mixture; }

 protected:
  ~AlpGmmCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  Lesson draw(Rng& rng) const override;
  void on_record(const Lesson& lesson, const Result& result) override;
  bool on_work(int slices) override;
  void own_fields(Archive& archive) override;
  void on_load() override { weigh_instances(); }

 private:
  using Shares = std::array<float, AlpGmmConfig::kMostComponents>;

  Matrix history() const {
    return {memory_.history.data(), memory_.history.size() / (space().dims + 1), space().dims + 1};
  }
  Matrix window() const {
    return {memory_.window.data(), config_.refit_episodes, space().dims + 1};
  }
  Task to_unit(const Task& task) const;
  int nearest_in_history(const Task& unit) const;
  void begin_refit();
  // False if no component shows any progress.
  bool component_shares(Shares& shares) const;
  void weigh_instances();
  bool draw_from_mixture(Rng& rng, Task& task) const;
  void history_fields(Archive& archive);
  void fields_of_format_1(Archive& archive);

  Config config_;
  Buffers memory_;
  int history_size_ = 0;
  int history_next_ = 0;
  int window_size_ = 0;
  float lowest_return_ = 0.0F;
  float highest_return_ = 0.0F;
};

template <class Tasks, int History = AlpGmmCore::kTraits.default_capacity>
using AlpGmm = Owning<AlpGmmCore, Tasks, History>;

}  // namespace rung
