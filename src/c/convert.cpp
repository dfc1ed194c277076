#include "convert.hpp"

namespace rung::c {

Status to_space(const rung_space& from, TaskSpace& to) {
  const SpaceKind kind = from.dims == 0    ? SpaceKind::discrete
                         : from.tasks == 0 ? SpaceKind::box
                                           : SpaceKind::instances;
  TaskSpace space{{kind, from.tasks, from.dims}, {}, {}, {}};
  RUNG_TRY(space.SpaceShape::check());
  if (kind == SpaceKind::box) {
    RUNG_TRY(require(from.low != nullptr && from.high != nullptr, Code::missing, "a box's bound"));
    space = TaskSpace::box({from.low, from.dims}, {from.high, from.dims});
  } else if (kind == SpaceKind::instances) {
    RUNG_TRY(require(from.contexts != nullptr, Code::missing, "the list of contexts"));
    space.contexts = {from.contexts, from.tasks * from.dims};
  }
  to = space;
  return {};
}

Status to_model(const rung_model& from, Model& to) {
  const auto up_to = [](std::int32_t value, auto last) {
    return value >= 0 && value <= static_cast<std::int32_t>(last);
  };
  RUNG_TRY(require(up_to(from.method, Method::general) &&
                       up_to(from.space_kind, SpaceKind::instances) &&
                       up_to(from.context, Context::trajectories) &&
                       up_to(from.rule_inputs, RuleInputs::rates_alone) && from.weights != nullptr,
                   Code::out_of_range, "a field of the model"));
  to = {{static_cast<Method>(from.method),
         {static_cast<SpaceKind>(from.space_kind), from.tasks, from.dims},
         static_cast<Context>(from.context),
         from.units,
         from.period,
         static_cast<RuleInputs>(from.rule_inputs)},
        {from.weights, from.weight_count}};
  return to.check();
}

rung_model from_model(const Model& model) {
  const FlatShape shape = model.shape.flat();
  return {static_cast<std::int32_t>(shape.method),
          static_cast<std::int32_t>(shape.space.kind),
          shape.space.tasks,
          shape.space.dims,
          static_cast<std::int32_t>(shape.context),
          shape.units,
          shape.period,
          static_cast<std::int32_t>(shape.rule_inputs),
          model.weights.size(),
          model.weights.data()};
}

Storage to_storage(const rung_storage& storage) {
  Storage result;
  result.context = const_cast<rung_storage*>(&storage);
  result.size = storage.size;
  if (storage.read != nullptr) {
    result.read = [](void* context, std::uint32_t offset, void* data, std::uint32_t size) {
      const auto* own = static_cast<const rung_storage*>(context);
      return own->read(own->context, offset, data, size) != 0;
    };
  }
  if (storage.write != nullptr) {
    result.write = [](void* context, std::uint32_t offset, const void* data, std::uint32_t size) {
      const auto* own = static_cast<const rung_storage*>(context);
      return own->write(own->context, offset, data, size) != 0;
    };
  }
  return result;
}

}  // namespace rung::c
