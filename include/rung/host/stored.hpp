// The files that the command writes: a model, or a checkpoint of a run.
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
