#include "rung/train/file_heading.hpp"

namespace rung {
namespace {

template <class Shape>
void optional_fields(Archive& archive, std::optional<Shape>& shape) {
  bool present = shape.has_value();
  Shape held = shape.value_or(Shape());
  archive.field(present);
  held.fields(archive);
  if (archive.loading()) shape = present ? std::optional(held) : std::nullopt;
}

std::uint32_t heading_bytes() {
  FileHeading any;
  return checkpoint_bytes(any);
}

}  // namespace

void FileHeading::fields(Archive& archive) {
  archive.label("rung file");
  archive.field(kind, FileKind::meta_training);
  archive.array(environment);
  archive.array(teacher);
  for (std::uint64_t* value : {&seed, &lifetimes, &episodes, &steps, &log_bytes})
    archive.field(*value);
  archive.field(settings);
  optional_fields(archive, model_shape);
  optional_fields(archive, policy_shape);
  for (std::uint32_t* count : {&weight_count, &normalised_count, &state_bytes})
    archive.field(*count);
}

void FileBody::fields(Archive& archive) {
  archive.array(weights);
  archive.array(mean);
  archive.array(variance);
  archive.array(state);
}

Status read_heading(const Storage& storage, FileHeading& heading) {
  RUNG_TRY(load(storage, heading));
  const bool has_model = heading.kind != FileKind::training;
  RUNG_TRY(
      require(heading.model_shape.has_value() == has_model && !(has_model && heading.policy_shape),
              Code::corrupt, "the file"));
  const std::uint64_t promised =
      4ULL * heading.weight_count + 8ULL * heading.normalised_count + heading.state_bytes;
  return require(promised <= storage.size, Code::truncated, "the file");
}

Status read_body(const Storage& storage, FileBody& body) {
  const Status status =
      with_state([&](const State& state) { return state.load(storage, heading_bytes()); }, body);
  return status.code() == Code::wrong_shape ? Status(Code::corrupt, "the file") : status;
}

std::uint32_t file_bytes(FileBody& body) { return heading_bytes() + checkpoint_bytes(body); }

Status write_file(const Storage& storage, FileHeading& heading, FileBody& body) {
  RUNG_TRY(require(storage.size >= file_bytes(body), Code::too_small, "the room for the file"));
  heading.weight_count = static_cast<std::uint32_t>(body.weights.size());
  heading.normalised_count = static_cast<std::uint32_t>(body.mean.size());
  heading.state_bytes = static_cast<std::uint32_t>(body.state.size());
  RUNG_TRY(save(storage, heading));
  return with_state([&](const State& state) { return state.save(storage, heading_bytes()); }, body);
}

}  // namespace rung
