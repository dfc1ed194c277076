#include "rung/host/stored.hpp"

#include <algorithm>

#include "rung/host/files.hpp"

namespace rung::host {

FileHeading::Name to_name(std::string_view text) {
  FileHeading::Name name{};
  std::copy_n(text.begin(), std::min(text.size(), name.size()), name.begin());
  return name;
}

std::string to_text(const FileHeading::Name& name) {
  return {name.begin(), std::find(name.begin(), name.end(), 0)};
}

void Stored::hold(const Model& model) {
  if (kind == FileKind::training) kind = FileKind::model;
  model_shape = model.shape;
  policy_shape.reset();
  mean.clear();
  variance.clear();
  weights.assign(model.weights.begin(), model.weights.end());
}

void Stored::hold(const Policy& policy) {
  kind = FileKind::training;
  model_shape.reset();
  if (policy.weights.empty()) return;
  policy_shape = policy.shape;
  weights.assign(policy.weights.begin(), policy.weights.end());
  mean.assign(policy.normaliser.mean.begin(), policy.normaliser.mean.end());
  variance.assign(policy.normaliser.variance.begin(), policy.normaliser.variance.end());
}

std::string encode(Stored& stored) {
  FileBody body{stored.weights, stored.mean, stored.variance, stored.state};
  std::string bytes(file_bytes(stored, body), '\0');
  check(write_file(buffer_storage({reinterpret_cast<std::uint8_t*>(bytes.data()),
                                   static_cast<int>(bytes.size())}),
                   stored, body));
  return bytes;
}

Stored decode(const std::string& name, std::string_view bytes) {
  const auto checked = [&](Status status) {
    if (status.code() == Code::wrong_shape)
      throw Error(name + " is a program's own checkpoint, not a model or a run of the command");
    if (!status.ok()) throw Error(name + " " + status.problem());
  };
  const Storage storage = read_only_storage(
      {reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size())});
  Stored stored;
  checked(read_heading(storage, stored));
  stored.weights.resize(stored.weight_count);
  stored.mean.resize(stored.normalised_count);
  stored.variance.resize(stored.normalised_count);
  stored.state.resize(stored.state_bytes);
  FileBody body{stored.weights, stored.mean, stored.variance, stored.state};
  checked(read_body(storage, body));
  if (file_end(storage) != bytes.size()) throw Error(name + " has extra bytes at its end");
  if (stored.model_shape) check(stored.model().check(), name);
  if (stored.policy_shape) check(stored.policy().check(), name);
  return stored;
}

void write_stored(const std::string& path, Stored& stored) { replace_file(path, encode(stored)); }

Stored read_stored(const std::string& path) {
  return decode(path, read_file(path, kMostStoredMegabytes));
}

}  // namespace rung::host
