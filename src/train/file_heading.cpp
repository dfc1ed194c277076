#include "rung/train/file_heading.hpp"

namespace rung {
namespace {

// The shape's own list says which kind of model or policy it is, and how large.
template <class Shape>
void shape_fields(Archive& archive, const char* name, std::optional<Shape>& shape) {
  bool present = shape.has_value();
  Shape held = shape.value_or(Shape());
  if (archive.field(present) || archive.migrating())
    archive.section(name, 1, Keep::essential, [&] { held.fields(archive); });
  if (archive.loading()) shape = present ? std::optional(held) : std::nullopt;
}

// In format 1 the body was a second checkpoint, after the heading's.
std::uint32_t body_offset(const Storage& storage) {
  Envelope first;
  return first.read(storage).ok() && first.version == 1 ? first.bytes() : 0;
}

}  // namespace

void FileHeading::fields(Archive& archive) {
  archive.section("heading", 1, Keep::essential, [&] {
    archive.label("rung file");
    archive.field(kind, FileKind::meta_training);
    archive.array(environment);
    archive.array(teacher);
    for (std::uint64_t* value : {&seed, &lifetimes, &episodes, &steps, &log_bytes})
      archive.field(*value);
    archive.field(settings);
    shape_fields(archive, "model", model_shape);
    shape_fields(archive, "policy", policy_shape);
    for (std::uint32_t* count : {&weight_count, &normalised_count, &state_bytes})
      archive.field(*count);
    if (archive.loading()) format = archive.migrating() ? 1 : kFormatVersion;
    if (archive.migrating()) return;
    for (std::uint32_t* count : {&critic_count, &critic_normalised_count, &bound_count})
      archive.field(*count);
    value_unit.fields(archive);
    archive.field(observations, 0, INT32_MAX);
  });
}

void FileBody::fields(Archive& archive) {
  archive.section("body", 1, Keep::essential, [&] {
    archive.array(weights);
    archive.array(mean);
    archive.array(variance);
    archive.array(state);
    if (archive.migrating()) return;
    for (const Span<float> values : {critic, critic_mean, critic_variance, action_low, action_high})
      archive.array(values);
  });
}

Status read_heading(const Storage& storage, FileHeading& heading) {
  RUNG_TRY(load(storage, heading));
  RUNG_TRY(require(heading.kind_agrees(), Code::corrupt, "the file"));
  const std::uint64_t promised = 4ULL * heading.weight_count + 8ULL * heading.normalised_count +
                                 heading.state_bytes + 4ULL * heading.critic_count +
                                 8ULL * heading.critic_normalised_count +
                                 8ULL * heading.bound_count;
  return require(promised <= storage.size, Code::truncated, "the file");
}

Status read_body(const Storage& storage, FileBody& body) {
  const Status status = with_state(
      [&](const State& state) { return state.load(storage, {body_offset(storage)}); }, body);
  return status.code() == Code::wrong_shape ? Status(Code::corrupt, "the file") : status;
}

std::uint32_t file_end(const Storage& storage) {
  const std::uint32_t offset = body_offset(storage);
  Envelope last;
  return last.read(storage, offset).ok() ? offset + last.bytes() : 0;
}

std::uint32_t file_bytes(FileHeading& heading, FileBody& body) {
  heading.weight_count = static_cast<std::uint32_t>(body.weights.size());
  heading.normalised_count = static_cast<std::uint32_t>(body.mean.size());
  heading.state_bytes = static_cast<std::uint32_t>(body.state.size());
  heading.critic_count = static_cast<std::uint32_t>(body.critic.size());
  heading.critic_normalised_count = static_cast<std::uint32_t>(body.critic_mean.size());
  heading.bound_count = static_cast<std::uint32_t>(body.action_low.size());
  return checkpoint_bytes(heading, body);
}

Status write_file(const Storage& storage, FileHeading& heading, FileBody& body) {
  RUNG_TRY(
      require(storage.size >= file_bytes(heading, body), Code::too_small, "the room for the file"));
  return save(storage, heading, body);
}

}  // namespace rung
