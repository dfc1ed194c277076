#include "rung/meta/meta_trainer.hpp"

#include <algorithm>

namespace rung {
namespace {

constexpr Status kNotInitialised{Code::not_initialised, "the meta-trainer"};

}  // namespace

MetaTrainer::Parts::Parts(Arena& arena, const MetaConfig& config, const SpaceShape& space)
    : low(arena.take<float>(space.dims)), high(arena.take<float>(space.dims)) {
  const auto build = [&](const auto& chosen) {
    using Chosen = typename std::decay_t<decltype(chosen)>::Trainer;
    void* const place = arena.block(sizeof(Chosen)).data;
    if (place == nullptr) return Chosen(arena, chosen, space).model().shape;
    method = new (detail::Place{place}) Chosen(arena, chosen, space);
    return method->model().shape;
  };
  const int floats = detail::visit(build, config.method).size().with_frame();
  learned = arena.take<float>(floats);
  next = arena.take<float>(floats);
}

Status MetaTrainer::measure(const MetaConfig& config, const TaskSpace& space, std::size_t& bytes) {
  RUNG_TRY(config.check(space));
  bytes = bytes_for<Parts>(config.settled(), space);
  return {};
}

Status MetaTrainer::init(const MetaConfig& config, const TaskSpace& space, Memory memory) {
  std::size_t bytes = 0;
  RUNG_TRY(measure(config, space, bytes));
  RUNG_TRY(require(memory.data != nullptr && memory.bytes >= bytes, Code::too_small,
                   "the meta-trainer's memory"));
  config_ = config.settled();
  Arena arena(memory);
  parts_ = Parts(arena, config_, space);
  space_ = space.with_own_bounds(parts_.low, parts_.high);
  rng_ = Rng(config.seed, Stream::meta_training);
  parts_.method->start(space_, rng_);
  progress_ = {0, 0, config.lifetimes, config.use == MetaUse::fit};
  initialised_ = true;
  publish();
  return {};
}

int MetaTrainer::batch_size() const {
  if (!initialised_ || finished() || progress_.from_logs) return 0;
  return std::min(parts_.method->batch_size(progress_), progress_.total - progress_.done);
}

int MetaTrainer::generation_size() const {
  return ask(0).noise.any() ? std::min(batch_size(), 1) : batch_size();
}

Assignment MetaTrainer::ask(int index) const {
  if (!initialised_) return {};
  const bool mirrored = parts_.method->mirrors(progress_, index);
  const auto number = static_cast<std::uint32_t>(progress_.done + index - (mirrored ? 1 : 0));
  Assignment assignment =
      config_.assign(space_, (config_.seed + 1) << 32U | number, learned_, progress_.done > 0);
  assignment.noise.seed = assignment.seed;
  assignment.noise.mirrored = mirrored;
  parts_.method->vary(progress_, assignment);
  return assignment;
}

Model MetaTrainer::model_for(const Assignment& assignment, Span<float> room) const {
  if (room.size() < learned_.weights.size()) return {learned_.shape, {}};  // No teacher takes it.
  const Span<float> weights = room.first(learned_.weights.size());
  weights.copy_from(learned_.weights);
  if (initialised_) parts_.method->perturb(assignment.noise, weights);
  return {learned_.shape, weights};
}

Status MetaTrainer::tell(const LifetimeRecord& record) {
  if (!initialised_) return kNotInitialised;
  RUNG_TRY(record.check(space_));
  const Assignment asked = ask(progress_.told);
  RUNG_TRY(require(!asked.noise.any() || (record.seed == asked.seed && told() < batch_size()),
                   Code::wrong_order, "a lifetime that is not the next one asked for"));
  RUNG_TRY(parts_.method->tell(asked, record));
  ++progress_.told;
  return {};
}

Status MetaTrainer::update() {
  Workers in_turn;
  return update(in_turn);
}

Status MetaTrainer::update(Workers& workers) {
  if (!initialised_) return kNotInitialised;
  if (progress_.from_logs || progress_.ends_run()) RUNG_TRY(parts_.method->check_evidence());
  RUNG_TRY(parts_.method->update(progress_, rng_, workers));
  progress_.done += progress_.told;
  progress_.told = 0;
  publish();
  return {};
}

void MetaTrainer::publish() {
  const Model current = parts_.method->model();
  parts_.learned.copy_from(current.weights);
  learned_ = {current.shape, parts_.learned};
  prepare_next();
}

void MetaTrainer::prepare_next() {
  next_ = model_for(finished() ? Assignment() : ask(0), parts_.next);
}

void MetaTrainer::fields(Archive& archive) {
  archive.guard(initialised_);
  if (!initialised_) return;
  archive.section("meta-trainer", 1, Keep::essential, [&] {
    if (archive.migrating()) {
      fields_of_format_1(archive);
    } else {
      archive.depends_on("the method", config_.method.index());
      archive.depends_on("a low bound of the tasks", space_.low);
      archive.depends_on("a high bound of the tasks", space_.high);
      archive.depends_on("the list of instances", space_.contexts);
      count_fields(archive);
      rng_.fields(archive);
      archive.array(parts_.learned);
      parts_.method->fields(archive);
    }
    if (!archive.loading()) return;
    learned_.shape = parts_.method->model().shape;
    prepare_next();
  });
}

void MetaTrainer::count_fields(Archive& archive) {
  constexpr int kMost = 1 << 29;
  archive.field(progress_.done, 0, kMost);
  archive.field(progress_.told, 0, kMost);
}

void MetaTrainer::fields_of_format_1(Archive& archive) {
  const FlatShape shape = learned_.shape.flat();
  archive.label("meta-trainer");
  archive.shape(static_cast<int>(shape.method));
  archive.shape(static_cast<int>(shape.context));
  MetaMethod::Format1 stored{1, 1, parts_.learned.first(learned_.shape.weight_count())};
  stored.period = archive.field(stored.period, 1, kLongestModelTick);
  stored.published_period = archive.field(stored.published_period, 1, kLongestModelTick);
  count_fields(archive);
  float first_cost_of_pair = 0.0F;
  archive.field(first_cost_of_pair);
  rng_.fields(archive);
  parts_.method->fields_of_format_1(archive, stored);
}

}  // namespace rung
