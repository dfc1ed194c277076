// The files that the command writes: a model, or a checkpoint of a run. Unlike a bare checkpoint,
// each describes itself, so that it can be inspected and exported. docs/formats.md has the layout.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rung/core/checkpoint.hpp"
#include "rung/host/error.hpp"
#include "rung/rl/policy.hpp"
#include "rung/teach/model.hpp"

namespace rung::host {

inline constexpr int kMostStoredMegabytes = 2000;

enum class StoredKind : std::uint8_t { model, training, meta_training };

struct Stored {
  StoredKind kind = StoredKind::model;
  std::string environment;  // Empty if it is the user's own. At most 63 bytes, as is the next.
  std::string teacher;
  std::uint64_t seed = 0;
  std::uint64_t lifetimes = 0;  // That a model has learned from.
  std::uint64_t episodes = 0;
  std::uint64_t steps = 0;
  std::uint32_t settings = 0;   // A checksum of what a resumed run must share with this one.
  std::uint64_t log_bytes = 0;  // Of the run's log, when it was saved.

  std::optional<ModelShape> model_shape;
  std::optional<PolicyShape> policy_shape;
  std::vector<float> weights;
  std::vector<float> mean, variance;  // A policy's normaliser.
  std::vector<std::uint8_t> state;    // A bare checkpoint of the run.

  void hold(const Model& model);
  void hold(const Policy& policy);
  // Views, valid while this lives.
  Model model() const { return {model_shape.value(), weights}; }
  Policy policy() const { return {policy_shape.value(), weights, {mean, variance}}; }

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
