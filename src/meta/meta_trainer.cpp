#include "rung/meta/meta_trainer.hpp"

#include <algorithm>
#include <cmath>

namespace rung {
namespace {

constexpr Status kNotInitialised{Code::not_initialised, "the meta-trainer"};
constexpr int kMostReplayedLifetimes = 1 << 15;

bool is_paper(const MetaConfig& config) { return config.method == Method::mmacl_paper; }

Status check(const MetaConfig& config, const TaskSpace& space) {
  RUNG_TRY(space.check());
  RUNG_TRY(check_settings(config));
  RUNG_TRY(require(!config.target || space.contains(*config.target), Code::out_of_range, "target"));
  for (const float task : config.targets) {
    RUNG_TRY(require(
        space.finite() && task == std::floor(task) && space.contains(static_cast<int>(task)),
        Code::out_of_range, "targets"));
  }
  RUNG_TRY(require(!config.without_target || !is_paper(config), Code::missing,
                   "a target, which mmacl-paper needs,"));
  return require(is_paper(config) || config.context == Context::losses, Code::unsupported,
                 "another context for mmacl");
}

}  // namespace

Assignment assign(const MetaConfig& config, const TaskSpace& space, std::uint64_t seed,
                  bool mirrored) {
  Assignment assignment;
  assignment.seed = seed;
  Rng rng(seed, Stream::user);
  if (config.target) {
    assignment.target = config.target;
  } else if (!config.targets.empty()) {
    assignment.target = std::optional(
        space.task(static_cast<int>(config.targets[rng.below(config.targets.size())])));
  } else if (!config.without_target) {
    assignment.target = std::optional(space.random_task(rng));
  }
  if (is_paper(config)) {
    assignment.exploration = config.exploration;
    assignment.validation = {config.validation_tasks, config.validation_episodes,
                             config.hold_updates};
  } else {
    assignment.exploration = mirrored ? -config.rule_noise : config.rule_noise;
    assignment.stop_when_solved = true;
  }
  return assignment;
}

void MetaTrainer::Parts::take(Arena& arena, const MetaConfig& config, const SpaceShape& space) {
  const ModelShape shape = config.model_shape(space);
  const FitSize size = is_paper(config) ? ProgressObjective::size(shape, config.validation_tasks)
                                        : OutcomeObjective::size(shape);
  low = arena.take<float>(space.dims);
  high = arena.take<float>(space.dims);
  weights = arena.take<float>(shape.weight_count());
  published = arena.take<float>(shape.weight_count());
  constexpr int kFloatsPerMegabyte = 1 << 18;
  replay = {arena, size.row_floats, config.replay_megabytes * kFloatsPerMegabyte / size.row_floats,
            kMostReplayedLifetimes};
  fit = {arena, size};
  if (is_paper(config)) return;
  imagination = {arena, shape};
  live_gradient = arena.take<float>(OutcomeModel(shape).rules.size());
  live_adam = {arena, OutcomeModel(shape).rules.size()};
}

Status MetaTrainer::measure(const MetaConfig& config, const TaskSpace& space, std::size_t& bytes) {
  RUNG_TRY(check(config, space));
  Arena arena;
  Parts().take(arena, config, space);
  bytes = arena.bytes();
  return {};
}

Status MetaTrainer::init(const MetaConfig& config, const TaskSpace& space, Memory memory) {
  std::size_t bytes = 0;
  RUNG_TRY(measure(config, space, bytes));
  RUNG_TRY(require(memory.data != nullptr && memory.bytes >= bytes, Code::too_small,
                   "the meta-trainer's memory"));
  config_ = config;
  Arena arena(memory);
  parts_ = {};
  parts_.take(arena, config, space);
  space_ = space.with_own_bounds(parts_.low, parts_.high);
  shape_ = config.model_shape(space);
  rng_ = Rng(config.seed, Stream::meta_training);
  if (is_paper(config)) {
    ProgressModel(shape_).initialise(parts_.weights, rng_);
  } else {
    OutcomeModel(shape_).initialise(parts_.weights, rng_);
  }
  parts_.published.copy_from(parts_.weights);
  model_ = {shape_, parts_.published};
  lifetimes_ = told_ = 0;
  twin_cost_ = 0.0F;
  initialised_ = true;
  return {};
}

int MetaTrainer::generation_size() const {
  if (!initialised_) return 0;
  int size = config_.generation_lifetimes;
  // mmacl refits on everything each time, so its generations grow with what it has.
  if (!is_paper(config_))
    size = std::min(std::max(size, lifetimes_ / 2), config_.live_after - lifetimes_);
  if (live()) size = 2 * config_.live_pairs;
  return std::clamp(config_.lifetimes - lifetimes_, 0, size);
}

Assignment MetaTrainer::ask(int index) const {
  if (!initialised_) return {};
  // Only tuning on real lifetimes needs pairs; the model learns more from new worlds.
  const bool mirrored = live() && index % 2 == 1;
  const auto number = static_cast<std::uint32_t>(lifetimes_ + index - (mirrored ? 1 : 0));
  Assignment assignment = assign(config_, space_, (config_.seed + 1) << 32U | number, mirrored);
  if (is_paper(config_) && lifetimes_ == 0) assignment.exploration = 1.0F;
  return assignment;
}

Status MetaTrainer::tell(const LifetimeRecord& record) {
  if (!initialised_) return kNotInitialised;
  RUNG_TRY(record.check(space_));
  if (live()) {
    RUNG_TRY(require(record.seed == ask(told_).seed, Code::wrong_order,
                     "a lifetime that is not the next one asked for"));
    credit_noise(record);
  } else {
    ModelShape shape = shape_;
    if (!is_paper(config_) && parts_.replay.lifetimes() == 0)
      shape.period = OutcomeObjective::period_for(record);
    RUNG_TRY(is_paper(config_) ? ProgressObjective(shape, config_.validation_tasks)
                                     .remember(record, space_, parts_.weights, parts_.replay)
                               : OutcomeObjective(shape).remember(record, space_, parts_.replay));
    shape_ = shape;
  }
  ++told_;
  return {};
}

// Evolution strategies on the logarithm of the time to solve.
void MetaTrainer::credit_noise(const LifetimeRecord& record) {
  const float cost = std::log(static_cast<float>(std::max(episodes_until_solved(record), 1)));
  if (told_ % 2 == 0) {
    twin_cost_ = cost;
    return;
  }
  const int rule = record.groups(space_).rule();
  perturb_rule(parts_.live_gradient.row(rule, OutcomeModel(shape_).rules.rows), twin_cost_ - cost,
               record.seed);
}

Status MetaTrainer::update() {
  Workers in_turn;
  return update(in_turn);
}

Status MetaTrainer::update(Workers& workers) {
  if (!initialised_) return kNotInitialised;
  const auto fit = [&](const Objective& objective) {
    return parts_.fit.run(objective, parts_.replay, parts_.weights, config_.fit_epochs,
                          config_.fit_learning_rate, rng_, workers);
  };
  if (is_paper(config_)) {
    RUNG_TRY(fit(ProgressObjective(shape_, config_.validation_tasks)));
  } else if (live()) {
    AdamConfig step;
    const float remaining = static_cast<float>(std::max(config_.lifetimes - lifetimes_, 0)) /
                            static_cast<float>(std::max(config_.lifetimes - config_.live_after, 1));
    step.learning_rate = config_.live_rate * std::min(1.0F, 2.0F * remaining);
    RUNG_TRY(parts_.live_adam.step(step, OutcomeModel(shape_).rules.in(parts_.weights).flat(),
                                   parts_.live_gradient));
  } else {
    RUNG_TRY(fit(OutcomeObjective(shape_)));
    RUNG_TRY(parts_.imagination.improve(OutcomeModel(shape_), parts_.weights, parts_.replay,
                                        {config_.imagined_rounds, config_.caution}, rng_, workers));
  }
  parts_.published.copy_from(parts_.weights);
  model_.shape = shape_;
  lifetimes_ += told_;
  told_ = 0;
  return {};
}

void MetaTrainer::fields(Archive& archive) {
  archive.guard(initialised_);
  if (!initialised_) return;
  constexpr int kMost = 1 << 30;
  archive.label("meta-trainer");
  archive.shape(static_cast<int>(config_.method));
  archive.shape(static_cast<int>(config_.context));
  const int longest_period = is_paper(config_) ? config_.hold_updates : kLongestModelPeriod;
  archive.field(shape_.period, is_paper(config_) ? longest_period : 1, longest_period);
  archive.field(model_.shape.period, 1, longest_period);
  archive.field(lifetimes_, 0, kMost);
  archive.field(told_, 0, kMost);
  archive.field(twin_cost_);
  rng_.fields(archive);
  archive.array(parts_.weights);
  archive.array(parts_.published);
  parts_.fit.fields(archive);
  archive.array(parts_.live_gradient);
  parts_.live_adam.fields(archive);
  parts_.replay.fields(archive, TaskGroups::rules(space_));
}

}  // namespace rung
