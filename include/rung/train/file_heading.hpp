// The start of a file that describes itself: a model, or a checkpoint of the command.
//
// Such a file is a checkpoint that is loaded twice. The heading comes first, and gives the sizes of
// the body: the weights, the rest of a policy's warm start, and the state of a run.
#pragma once

#include <optional>

#include "rung/rl/warm_start.hpp"
#include "rung/store/checkpoint.hpp"
#include "rung/teach/model.hpp"

namespace rung {

enum class FileKind : std::uint8_t { model, training, meta_training };

struct FileHeading {
  using Name = std::array<std::uint8_t, 64>;  // Padded with zeros.

  FileKind kind = FileKind::model;
  Name environment{};  // Empty if it is the user's own.
  Name teacher{};
  std::uint64_t seed = 0;
  std::uint64_t lifetimes = 0;  // That a model has learned from.
  std::uint64_t episodes = 0;
  std::uint64_t steps = 0;
  std::uint64_t log_bytes = 0;  // Of the run's log, when it was saved.
  std::uint32_t settings = 0;   // A checksum of what a resumed run must share with this one.
  std::optional<ModelShape> model_shape;
  std::optional<PolicyShape> policy_shape;
  ValueUnit value_unit;  // These two are a WarmStart's.
  int observations = WarmStart::kManyObservations;
  std::uint32_t weight_count = 0;
  std::uint32_t normalised_count = 0;
  std::uint32_t state_bytes = 0;
  std::uint32_t critic_count = 0;
  std::uint32_t critic_normalised_count = 0;
  std::uint32_t bound_count = 0;
  std::uint32_t format = kFormatVersion;  // Of the file that this was read from.

  // Whether it has the shape, a model's or at most a policy's, that its kind calls for.
  bool kind_agrees() const {
    return kind == FileKind::training ? !model_shape : model_shape && !policy_shape;
  }
  void fields(Archive& archive);
};

struct FileBody {
  Span<float> weights{};
  Span<float> mean{};
  Span<float> variance{};
  Span<std::uint8_t> state{};
  Span<float> critic{};
  Span<float> critic_mean{};
  Span<float> critic_variance{};
  Span<float> action_low{};
  Span<float> action_high{};

  void fields(Archive& archive);
};

// Refuses a heading that contradicts itself, or promises more than the storage holds.
Status read_heading(const Storage& storage, FileHeading& heading);
// `body` has the sizes that the heading gave.
Status read_body(const Storage& storage, FileBody& body);

// Where the file in `storage` ends, or 0 if none starts there.
std::uint32_t file_end(const Storage& storage);

// Both fill in the heading's sizes from the body.
std::uint32_t file_bytes(FileHeading& heading, FileBody& body);
Status write_file(const Storage& storage, FileHeading& heading, FileBody& body);

}  // namespace rung
