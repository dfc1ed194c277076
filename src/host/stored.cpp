#include "rung/host/stored.hpp"

#include <algorithm>

#include "rung/host/files.hpp"

namespace rung::host {
namespace {

std::vector<float> copy_of(Span<const float> values) { return {values.begin(), values.end()}; }

FileBody body_of(Stored& stored) {
  return {stored.weights,         stored.mean,       stored.variance,
          stored.state,           stored.critic,     stored.critic_mean,
          stored.critic_variance, stored.action_low, stored.action_high};
}

void check_contents(const Stored& stored, const std::string& name) {
  if (stored.model_shape) check(stored.model().check(), name);
  if (stored.policy_shape) check(stored.warm_start().check(), name);
}

}  // namespace

FileHeading::Name to_name(std::string_view text) {
  FileHeading::Name name{};
  std::copy_n(text.begin(), std::min(text.size(), name.size()), name.begin());
  return name;
}

std::string to_text(const FileHeading::Name& name) {
  return {name.begin(), std::find(name.begin(), name.end(), 0)};
}

void Stored::hold(const Model& model) {
  const FileKind kind_before = kind;
  const std::vector<float> copy = copy_of(model.weights);  // They may be this file's own.
  hold(WarmStart());
  kind = kind_before == FileKind::training ? FileKind::model : kind_before;
  model_shape = model.shape;
  weights = copy;
}

void Stored::hold(const Policy& policy) { hold(WarmStart{policy, {}, ValueUnit::unknown()}); }

void Stored::hold(const WarmStart& start) {
  const Policy& policy = start.policy;
  kind = FileKind::training;
  model_shape.reset();
  policy_shape = policy.weights.empty() ? std::nullopt : std::optional(policy.shape);
  weights = copy_of(policy.weights);
  mean = copy_of(policy.normaliser.mean);
  variance = copy_of(policy.normaliser.variance);
  action_low = copy_of(policy.action_low);
  action_high = copy_of(policy.action_high);
  critic = copy_of(start.critic);
  critic_mean = copy_of(start.critic_normaliser.mean);
  critic_variance = copy_of(start.critic_normaliser.variance);
  value_unit = start.value_unit;
  observations = start.observations;
}

Model Stored::model() const {
  if (!model_shape) throw Error("the file holds no model");
  return {*model_shape, weights};
}

Policy Stored::policy() const {
  if (!policy_shape) throw Error("the file holds no policy");
  return {*policy_shape, weights, {mean, variance}, action_low, action_high};
}

WarmStart Stored::warm_start() const {
  return {policy(), critic, value_unit, observations, {critic_mean, critic_variance}};
}

std::string encode(Stored& stored) {
  // What could not be read back is not written.
  if (!stored.kind_agrees()) throw Error("the file's kind disagrees with what it holds");
  check_contents(stored, "the file to write");
  FileBody body = body_of(stored);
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
  stored.critic.resize(stored.critic_count);
  stored.critic_mean.resize(stored.critic_normalised_count);
  stored.critic_variance.resize(stored.critic_normalised_count);
  stored.action_low.resize(stored.bound_count);
  stored.action_high.resize(stored.bound_count);
  FileBody body = body_of(stored);
  checked(read_body(storage, body));
  if (file_end(storage) != bytes.size()) throw Error(name + " has extra bytes at its end");
  check_contents(stored, name);
  return stored;
}

void write_stored(const std::string& path, Stored& stored) { replace_file(path, encode(stored)); }

Stored read_stored(const std::string& path) {
  return decode(path, read_file(path, kMostStoredMegabytes));
}

}  // namespace rung::host
