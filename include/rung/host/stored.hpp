// The files that the command writes: a model, a policy, or a checkpoint of a run.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rung/host/error.hpp"
#include "rung/train/file_heading.hpp"

namespace rung::host {

inline constexpr int kMostStoredMegabytes = 2000;

// A name for a heading, and back. Bytes past the 64th are not kept.
FileHeading::Name to_name(std::string_view text);
std::string to_text(const FileHeading::Name& name);

struct Stored : FileHeading {
  std::vector<float> weights;
  std::vector<float> mean, variance;  // A policy's normaliser.
  std::vector<std::uint8_t> state;    // A bare checkpoint of the run.
  std::vector<float> critic, critic_mean, critic_variance, action_low, action_high;

  // Each replaces the model or policy that was held, and sets `kind` to suit.
  void hold(const Model& model);
  void hold(const Policy& policy);
  void hold(const WarmStart& start);

  // Views, valid while this lives. Each throws if the file holds no such thing.
  //
  //   check(learner.warm_start(read_stored("run.rung").warm_start()));
  Model model() const;
  Policy policy() const;
  WarmStart warm_start() const;

  template <class... Objects>
  void save_state(Objects&... objects) {
    state.resize(checkpoint_bytes(objects...));
    check(save(buffer_storage(state), objects...));
  }
};

std::string encode(Stored& stored);
// `name` is for messages.
Stored decode(const std::string& name, std::string_view bytes);

void write_stored(const std::string& path, Stored& stored);
Stored read_stored(const std::string& path);

}  // namespace rung::host
