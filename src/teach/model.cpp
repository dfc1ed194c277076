#include "rung/teach/model.hpp"

#include <cmath>

#include "rung/core/finite.hpp"
#include "rung/teach/general_mixer.hpp"
#include "rung/teach/outcome_model.hpp"
#include "rung/teach/progress_model.hpp"

namespace rung {
namespace {

bool same_shape(const SpaceShape& first, const SpaceShape& second) {
  return first.kind == second.kind && first.tasks == second.tasks && first.dims == second.dims;
}

// Whether some task of the space lies between `low` and `high` in that dimension.
bool reaches(const TaskSpace& space, int dim, float low, float high) {
  if (!space.finite()) return space.low[dim] <= high && space.high[dim] >= low;
  for (int task = 0; task < space.tasks; ++task) {
    if (is_within(space.contexts.row(task, space.dims)[dim], low, high)) return true;
  }
  return false;
}

void fields_of_format_1(Archive& archive, FlatShape& shape) {
  archive.label("model shape");
  archive.field(shape.method, Method::mmacl_paper);
  archive.field(shape.space.kind, SpaceKind::instances);
  archive.field(shape.space.tasks, 0, kMaxTasks);
  archive.field(shape.space.dims, 0, kMaxTaskDims);
  archive.field(shape.context, Context::trajectories);
  archive.field(shape.units, 2, kMaxModelUnits);
  archive.field(shape.period, 1, kLongestModelTick);
  archive.field(shape.rule_inputs, RuleInputs::rates_alone);
}

}  // namespace

ModelSize OutcomeShape::size() const {
  return {OutcomeModel(*this).end(), OutcomeModel::kConstants, space.dims,
          TaskGroups::one_each(space) ? space.tasks : 0};
}

bool OutcomeShape::fits(const SpaceShape& other) const {
  const bool by_context =
      space.dims > 0 && !TaskGroups::one_each(space) && !TaskGroups::one_each(other);
  return by_context ? space.dims == other.dims : same_shape(space, other);
}

ModelSize ProgressShape::size() const { return {ProgressModel(*this).end(), 0, space.dims, 0}; }

bool ProgressShape::fits(const SpaceShape& other) const {
  return space.dims > 0 ? space.dims == other.dims : same_shape(space, other);
}

ModelSize GeneralShape::size() const {
  if (!surveyed()) return {Scorer::kWeights};
  return {Scorer::kWeights + GeneralMixer::survey_floats(space), 0, space.dims,
          GeneralMixer::scores_each_task(space) ? space.tasks : 0};
}

bool GeneralShape::fits(const SpaceShape& other) const {
  if (!surveyed()) return true;
  const bool by_context =
      !GeneralMixer::scores_each_task(space) && !GeneralMixer::scores_each_task(other);
  return by_context ? space.dims == other.dims : same_shape(space, other);
}

Model general_model() { return {GeneralShape(), Scorer::general_weights()}; }

FlatShape ModelShape::flat() const {
  return detail::visit([](const auto& shape) { return shape.flat(); }, kind_);
}

const char* ModelShape::teacher() const {
  return detail::visit([](const auto& shape) { return shape.kTeacher; }, kind_);
}

ModelSize ModelShape::size() const {
  return detail::visit([](const auto& shape) { return shape.size(); }, kind_);
}

Status ModelShape::check() const {
  RUNG_TRY(space().check());
  const Status status = check_settings(*this);
  return require(status.ok(), status.code(), "the model's shape");
}

void ModelShape::fields(Archive& archive) {
  FlatShape stored = flat();
  if (archive.migrating()) {
    fields_of_format_1(archive, stored);
  } else {
    archive.settings("model shape", 1, stored);
  }
  if (!archive.loading()) return;
  *this = {stored.method, stored.space,  stored.context,
           stored.units,  stored.period, stored.rule_inputs};
}

Model::Frame Model::frame() const {
  const ModelSize size = shape.size();
  if (weights.size() == size.weights) return {};
  const int bounds = size.weights + size.constants;
  return {weights.slice(size.weights, size.constants), weights.slice(bounds, size.dims),
          weights.slice(bounds + size.dims, size.dims),
          weights.slice(bounds + 2 * size.dims, size.instances * size.dims)};
}

TaskSpace Model::scale_of(TaskSpace space) const {
  if (const Frame own = frame(); !own.low.empty()) {
    space.low = own.low;
    space.high = own.high;
  }
  return space;
}

Status Model::check() const {
  RUNG_TRY(shape.check());
  const ModelSize size = shape.size();
  RUNG_TRY(require(weights.size() == size.with_frame() || weights.size() == size.weights,
                   Code::wrong_size, "the model's list of weights"));
  return require(all_usable(weights), Code::not_finite, "a weight of the model");
}

Status Model::check_frame(const TaskSpace& space) const {
  // Contexts that went through a log may have been rounded to a few digits.
  constexpr float kRounding = 1e-3F;
  const Frame own = frame();
  for (int dim = 0; dim < own.low.size(); ++dim) {
    const float width = own.high[dim] - own.low[dim];
    const float slack = kRounding * (width > 0.0F ? width : std::abs(own.low[dim]));
    RUNG_TRY(require(reaches(space, dim, own.low[dim] - slack, own.high[dim] + slack),
                     Code::unsupported, "a model made for another range of contexts"));
    for (int i = dim; i < own.instances.size(); i += space.dims) {
      RUNG_TRY(require(std::abs(own.instances[i] - space.contexts[i]) <= slack, Code::unsupported,
                       "a model made for other instances"));
    }
  }
  return {};
}

void Model::identify(Archive& archive, std::uint32_t own_checksum) const {
  archive.depends_on("the model", own_checksum);
  const FlatShape numbers = shape.flat();
  archive.shape(static_cast<int>(numbers.context));
  archive.shape(numbers.period);
  archive.shape(static_cast<int>(numbers.rule_inputs));
  if (!archive.migrating()) return;
  for (const float weight : weights) archive.shape(static_cast<int>(float_bits(weight)));
}

void write_frame(const ModelSize& size, Span<const float> constants, const TaskSpace& space,
                 Span<float> floats) {
  int next = size.weights;
  for (const Span<const float> part :
       {constants, space.low, space.high, space.contexts.first(size.instances * size.dims)}) {
    floats.slice(next, part.size()).copy_from(part);
    next += part.size();
  }
}

void add_noise(Span<float> weights, float scale, std::uint64_t seed) {
  if (scale == 0.0F) return;
  Rng rng(seed, Stream::meta_training);
  for (float& weight : weights) weight += scale * rng.normal();
}

}  // namespace rung
