// Fits a recurrent model to the replay buffer by truncated backpropagation through time.
//
// Several lanes each walk through one lifetime after another, a window of rows at a time. A
// lane's LSTM state carries over from window to window, so the model sees whole histories, while
// gradients flow back one window.
#pragma once

#include "rung/meta/meta_method.hpp"
#include "rung/meta/replay.hpp"
#include "rung/nn/adam.hpp"
#include "rung/nn/parameters.hpp"
#include "rung/train/record.hpp"
#include "rung/train/workers.hpp"

namespace rung {

// The settings of the methods that fit such a model.
struct FitConfig {
  int generation_lifetimes = kDefaultGeneration;
  int replay_megabytes = 32;
  int units = kDefaultModelUnits;
  float fit_learning_rate = 3e-3F;
  float fit_epochs = 8.0F;

  template <class Visit>
  void settings(Visit&& visit, MetaUse use) {
    if (use == MetaUse::meta_train) visit(kGenerationSetting, generation_lifetimes);
    if (use == MetaUse::collect) return;
    visit(Setting{"replay_megabytes", 1, 4096, "most memory for past lifetimes"}, replay_megabytes);
    visit(kUnitsSetting, units);
    visit(Setting{"fit_learning_rate", 0, 1, "Adam's step size for the model"}, fit_learning_rate);
    visit(Setting{"fit_epochs", 0, 1000, "passes over the replay buffer in each generation"},
          fit_epochs);
  }
};

// The rows that some lanes are on.
class Window {
 public:
  static constexpr int kLanes = 8;

  struct Lane {
    const Replay::Entry* lifetime = nullptr;
    int next_row = 0;
  };

  Window(const Replay& replay, const std::array<Lane, kLanes>& lanes)
      : replay_(replay), lanes_(lanes) {}

  // Empty past the end of the lane's lifetime.
  Span<const float> row(int time, int lane) const {
    return rows_after(time, lane) < 0 ? Span<float>()
                                      : replay_.row(lifetime(lane), lanes_[lane].next_row + time);
  }
  int rows_after(int time, int lane) const {
    return lifetime(lane).rows - 1 - lanes_[lane].next_row - time;
  }
  const Replay::Entry& lifetime(int lane) const { return *lanes_[lane].lifetime; }

 private:
  const Replay& replay_;
  const std::array<Lane, kLanes>& lanes_;
};

// The sizes that an objective needs for one window.
struct FitSize {
  int row_floats = 1;
  int window_rows = 1;
  int weights = 0;  // The learned ones, which come first.
  int state = 0;
  int indices = 0;
  TapeSize tape;
};

// What a kind of model learns from a lifetime.
class Objective {
 public:
  // The sum of the losses in a window. `indices` is scratch that lasts as long as the tape.
  virtual Var loss(Tape& tape, const Parameters& parameters, const Window& window, Matrix state,
                   Span<int> indices) const = 0;

 protected:
  ~Objective() = default;
};

class SequenceFit {
 public:
  constexpr SequenceFit() = default;
  constexpr SequenceFit(Arena& arena, const FitSize& size)
      : window_rows_(size.window_rows),
        adam_(arena, size.weights),
        shards_{Shard(arena, size), Shard(arena, size), Shard(arena, size), Shard(arena, size)} {}

  // The step size falls to zero over the run, so that it ends on settled weights.
  Status run(const Objective& objective, const Replay& replay, Span<float> weights,
             const FitConfig& fit, Rng& rng, Workers& workers);

  void fields(Archive& archive) { adam_.fields(archive); }

 private:
  // One job's part of each gradient.
  struct alignas(kAlignment) Shard {
    Tape tape;
    Span<float> gradients;
    Span<float> state;
    Span<int> indices;
    std::array<Window::Lane, Window::kLanes> lanes{};
    Status status;

    constexpr Shard() = default;
    constexpr Shard(Arena& arena, const FitSize& size)
        : tape(arena, size.tape),
          gradients(arena.take<float>(size.weights)),
          state(arena.take<float>(size.state * Window::kLanes)),
          indices(arena.take<int>(size.indices)) {}
  };

  static void refill_lanes(Shard& shard, const Replay& replay, Rng& rng);

  int window_rows_ = 1;
  Adam adam_;
  std::array<Shard, 4> shards_{};
};

}  // namespace rung
