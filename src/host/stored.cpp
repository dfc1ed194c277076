#include "rung/host/stored.hpp"

#include <algorithm>

#include "rung/host/files.hpp"

namespace rung::host {
namespace {

void text_field(Archive& archive, std::string& text) {
  std::array<std::uint8_t, 64> letters{};
  std::copy_n(text.begin(), std::min(text.size(), letters.size() - 1), letters.begin());
  archive.array(letters);
  if (archive.loading()) text.assign(letters.begin(), std::find(letters.begin(), letters.end(), 0));
}

template <class Shape>
void optional_fields(Archive& archive, std::optional<Shape>& shape) {
  bool present = shape.has_value();
  Shape held = shape.value_or(Shape());
  archive.field(present);
  held.fields(archive);
  if (archive.loading()) shape = present ? std::optional(held) : std::nullopt;
}

// The first of a file's two checkpoints. It has one size, and gives the sizes of the second.
struct Heading {
  Stored& stored;
  std::array<std::uint32_t, 3> counts{};  // Of weights, normalised inputs, and bytes of state.

  void fields(Archive& archive) {
    archive.label("rung file");
    archive.field(stored.kind, StoredKind::meta_training);
    text_field(archive, stored.environment);
    text_field(archive, stored.teacher);
    for (std::uint64_t* value :
         {&stored.seed, &stored.lifetimes, &stored.episodes, &stored.steps, &stored.log_bytes}) {
      archive.field(*value);
    }
    archive.field(stored.settings);
    optional_fields(archive, stored.model_shape);
    optional_fields(archive, stored.policy_shape);
    archive.array(counts);
  }
};

struct Body {
  Stored& stored;

  void fields(Archive& archive) {
    archive.array(stored.weights);
    archive.array(stored.mean);
    archive.array(stored.variance);
    archive.array(stored.state);
  }
};

}  // namespace

void Stored::hold(const Model& model) {
  model_shape = model.shape;
  weights.assign(model.weights.begin(), model.weights.end());
}

void Stored::hold(const Policy& policy) {
  if (policy.weights.empty()) return;
  policy_shape = policy.shape;
  weights.assign(policy.weights.begin(), policy.weights.end());
  mean.assign(policy.normaliser.mean.begin(), policy.normaliser.mean.end());
  variance.assign(policy.normaliser.variance.begin(), policy.normaliser.variance.end());
}

std::string encode(Stored& stored) {
  const auto count = [](const auto& values) { return static_cast<std::uint32_t>(values.size()); };
  Heading heading{stored, {count(stored.weights), count(stored.mean), count(stored.state)}};
  Body body{stored};
  const std::uint32_t first = checkpoint_bytes(heading);
  std::string bytes(first + checkpoint_bytes(body), '\0');
  const Span<std::uint8_t> all(reinterpret_cast<std::uint8_t*>(bytes.data()),
                               static_cast<int>(bytes.size()));
  check(save(buffer_storage(all), heading));
  check(
      save(buffer_storage(all.slice(static_cast<int>(first), all.size() - static_cast<int>(first))),
           body));
  return bytes;
}

Stored decode(const std::string& name, std::string_view bytes) {
  const auto checked = [&](Status status) {
    if (status.code() == Code::wrong_shape)
      throw Error(name + " is a program's own checkpoint, not a model or a run of the command");
    if (!status.ok()) throw Error(name + " " + status.problem());
  };
  const Span<const std::uint8_t> all(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                     static_cast<int>(bytes.size()));
  Stored stored;
  Heading heading{stored};
  checked(load(read_only_storage(all), heading));

  const auto first = static_cast<int>(checkpoint_bytes(heading));
  const Span<const std::uint8_t> rest = all.slice(first, all.size() - first);
  const auto [weights, inputs, state] = heading.counts;
  // Before any memory is taken for them.
  checked(require(4ULL * weights + 8ULL * inputs + state <= static_cast<std::uint64_t>(rest.size()),
                  Code::truncated, ""));
  stored.weights.resize(weights);
  stored.mean.resize(inputs);
  stored.variance.resize(inputs);
  stored.state.resize(state);
  Body body{stored};
  checked(load(read_only_storage(rest), body));
  if (checkpoint_bytes(body) != static_cast<std::uint32_t>(rest.size()))
    throw Error(name + " has extra bytes at its end");

  const bool has_model = stored.kind != StoredKind::training;
  checked(
      require(stored.model_shape.has_value() == has_model && !(has_model && stored.policy_shape),
              Code::corrupt, ""));
  if (stored.model_shape) check(stored.model().check(), name);
  if (stored.policy_shape) check(stored.policy().check(), name);
  return stored;
}

void write_stored(const std::string& path, Stored& stored) { replace_file(path, encode(stored)); }

Stored read_stored(const std::string& path) {
  return decode(path, read_file(path, kMostStoredMegabytes));
}

}  // namespace rung::host
