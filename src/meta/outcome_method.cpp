#include "rung/meta/outcome_method.hpp"

namespace rung {

Status OutcomeMethodConfig::check(int lifetimes) const {
  // The rule would never be tuned.
  return require(imagination.rounds > 0 || live_after < lifetimes, Code::out_of_range,
                 "imagined_rounds, with no live tuning to follow,");
}

void OutcomeMethodConfig::plan(Assignment& assignment, const Model& model, bool /*trained*/) const {
  assignment.exploration = model.shape.as<OutcomeShape>() != nullptr ? rule_noise : 0.0F;
  assignment.stop_when_solved = true;
}

OutcomeMethod::OutcomeMethod(Arena& arena, const OutcomeMethodConfig& config,
                             const SpaceShape& space)
    : config_(config),
      layout_({space, config.units, OutcomeShape().tick_episodes, config.rule_inputs}),
      weights_(arena.take<float>(layout_.shape.size().with_frame())),
      replay_(arena, OutcomeObjective::size(layout_.shape).row_floats, config.replay_megabytes),
      fit_(arena, OutcomeObjective::size(layout_.shape)),
      imagination_(arena, config.imagination, config.cost, layout_),
      live_(arena, config.live, config.cost, layout_.rules),
      tick_episodes_(layout_.shape.tick_episodes) {}

void OutcomeMethod::start(const TaskSpace& space, Rng& rng) {
  space_ = space;
  layout_.initialise(space, weights_, rng);
}

int OutcomeMethod::batch_size(const MetaProgress& progress) const {
  if (is_live(progress)) return live_.batch_size();
  // Each generation refits on everything, so generations grow with what there is.
  return std::min(std::max(config_.generation_lifetimes, progress.done / 2),
                  config_.live_after - progress.done);
}

// Only live tuning needs pairs. The LSTM learns more from lifetimes that are all new.
bool OutcomeMethod::mirrors(const MetaProgress& progress, int index) const {
  return is_live(progress) && live_.mirrors(index);
}

void OutcomeMethod::vary(const MetaProgress& progress, Assignment& assignment) const {
  if (!is_live(progress)) return;
  const TaskGroups groups(space_, assignment.target ? &*assignment.target : nullptr);
  assignment.exploration = 0.0F;
  assignment.noise.part = layout_.rule(groups.rule());
  assignment.noise.sd = config_.rule_noise;
}

Status OutcomeMethod::tell(const Assignment& asked, const LifetimeRecord& record) {
  if (asked.noise.any()) {
    live_.tell(asked.noise, record);
  } else {
    OutcomeShape shape = layout_.shape;
    shape.tick_episodes =
        replay_.lifetimes() == 0 ? OutcomeObjective::tick_episodes_for(record) : tick_episodes_;
    RUNG_TRY(OutcomeObjective(shape).remember(record, space_, replay_));
    tick_episodes_ = shape.tick_episodes;
    imagination_.observe(layout_, space_, record);
  }
  any_solved_ = any_solved_ || record.solved();
  return {};
}

Status OutcomeMethod::update(const MetaProgress& progress, Rng& rng, Workers& workers) {
  if (is_live(progress)) return live_.update(progress, config_.live_after, weights_);
  layout_.shape.tick_episodes = tick_episodes_;
  RUNG_TRY(fit_.run(OutcomeObjective(layout_.shape), replay_, weights_, config_, rng, workers));
  return imagination_.improve(layout_, weights_, replay_, rng, workers);
}

Status OutcomeMethod::check_evidence() const {
  return require(any_solved_, Code::missing, "a solved lifetime, which mmacl learns from,");
}

void OutcomeMethod::fields(Archive& archive) {
  archive.depends_on("cost", config_.cost);
  archive.depends_on("rule_inputs", config_.rule_inputs);
  archive.field(layout_.shape.tick_episodes, 1, kLongestModelTick);
  archive.field(tick_episodes_, 1, kLongestModelTick);
  archive.field(any_solved_);
  archive.array(weights_);
  fit_.fields(archive);
  imagination_.fields(archive);
  live_.fields(archive);
  replay_.fields(archive, layout_.rules.cols);
}

// It kept no episode's length, so those of the lifetimes to come stand for the earlier ones too.
void OutcomeMethod::fields_of_format_1(Archive& archive, const Format1& stored) {
  archive.array(weights_.first(layout_.end()));
  archive.array(stored.published);
  fit_.fields(archive);
  live_.fields_of_format_1(archive);
  replay_.fields(archive, layout_.rules.cols);
  if (!archive.loading()) return;
  tick_episodes_ = stored.period;
  layout_.shape.tick_episodes = stored.published_period;
  any_solved_ = false;
  for (int rule = 0; rule < layout_.rules.cols; ++rule)
    any_solved_ |= layout_.tuned(weights_, rule);
  for (int index = 0; index < replay_.lifetimes(); ++index)
    any_solved_ |= replay_.entry(index).solved;
}

}  // namespace rung
