#include "convert.hpp"
#include "rung/meta/meta_trainer.hpp"

using namespace rung;
using namespace rung::c;

namespace {

MetaTrainer& core(rung_meta* meta) { return *reinterpret_cast<MetaTrainer*>(meta); }
const MetaTrainer& core(const rung_meta* meta) {
  return *reinterpret_cast<const MetaTrainer*>(meta);
}

struct Plan {
  MetaConfig config;
  TaskSpace space;
  std::size_t buffer_bytes = 0;

  Status read(const rung_meta_options& options) {
    if (options.teacher != nullptr) RUNG_TRY(config.choose_teacher(options.teacher));
    config.seed = options.seed;
    config.target = to_task(options.target);
    config.without_target = options.without_target != 0;
    RUNG_TRY(each_setting(options.settings, options.setting_count,
                          [&](const NamedValue& named) { return set_setting(config, named); }));
    RUNG_TRY(to_space(options.space, space));
    return MetaTrainer::measure(config, space, buffer_bytes);
  }
  std::size_t bytes() const { return kAlignment + sizeof(MetaTrainer) + buffer_bytes; }
};

Status check_index(const MetaTrainer& trainer, int index) {
  return require(index >= 0 && index < trainer.batch_size(), Code::out_of_range,
                 "the lifetime's index");
}

// The events are read where they lie, since a lifetime's are too many to copy.
Status tell(MetaTrainer& trainer, const rung_assignment& assignment,
            Span<const rung_event> events) {
  static_assert(sizeof(rung_event) == sizeof(Event) &&
                offsetof(rung_event, task) == offsetof(Event, task));
  RUNG_TRY(require(events.size() >= 0, Code::out_of_range, "the number of events"));
  for (const rung_event& event : events) {
    RUNG_TRY(require(event.kind >= RUNG_EPISODE && event.kind <= RUNG_SOLVED, Code::out_of_range,
                     "an event's kind"));
  }
  return trainer.tell({assignment.seed,
                       to_task(assignment.has_target != 0 ? &assignment.target : nullptr),
                       {reinterpret_cast<const Event*>(events.data()), events.size()}});
}

}  // namespace

rung_status rung_meta_bytes(const rung_meta_options* options, size_t* bytes) {
  const auto measure = [&] {
    Plan plan;
    RUNG_TRY(plan.read(*options));
    *bytes = plan.bytes();
    return Status();
  };
  return guarded(measure, options, bytes);
}

rung_status rung_meta_create(const rung_meta_options* options, void* memory, size_t bytes,
                             rung_meta** meta) {
  const auto create = [&] {
    Plan plan;
    RUNG_TRY(plan.read(*options));
    RUNG_TRY(require(bytes >= plan.bytes(), Code::too_small, "the meta-trainer's memory"));
    MetaTrainer& trainer = Arena({memory, bytes}).take<MetaTrainer>(1)[0];
    RUNG_TRY(trainer.init(plan.config, plan.space, {&trainer + 1, plan.buffer_bytes}));
    *meta = reinterpret_cast<rung_meta*>(&trainer);
    return Status();
  };
  return guarded(create, options, memory, meta);
}

int32_t rung_meta_generation_size(const rung_meta* meta) {
  return meta != nullptr ? core(meta).generation_size() : 0;
}

int32_t rung_meta_batch_size(const rung_meta* meta) {
  return meta != nullptr ? core(meta).batch_size() : 0;
}

rung_status rung_meta_model_for(const rung_meta* meta, int32_t index, float* weights,
                                int32_t most_weights, rung_model* model) {
  const auto get = [&] {
    const MetaTrainer& trainer = core(meta);
    RUNG_TRY(check_index(trainer, index));
    RUNG_TRY(require(most_weights >= trainer.model().weights.size(), Code::too_small,
                     "the room for the model's weights"));
    *model = from_model(trainer.model_for(trainer.ask(index), {weights, most_weights}));
    return Status();
  };
  return guarded(get, meta, weights, model);
}

rung_status rung_meta_model(const rung_meta* meta, rung_model* model) {
  const auto get = [&] {
    *model = from_model(core(meta).model());
    return Status();
  };
  return guarded(get, meta, model);
}

rung_status rung_meta_ask(const rung_meta* meta, int32_t index, rung_assignment* assignment) {
  const auto ask = [&] {
    RUNG_TRY(check_index(core(meta), index));
    const Assignment asked = core(meta).ask(index);
    *assignment = {asked.seed,
                   asked.target ? 1 : 0,
                   same_bytes<rung_task>(asked.target.value_or(Task())),
                   asked.exploration,
                   asked.stop_when_solved ? 1 : 0,
                   asked.validation.tasks,
                   asked.validation.episodes,
                   asked.validation.hold_updates};
    return Status();
  };
  return guarded(ask, meta, assignment);
}

rung_status rung_meta_tell(rung_meta* meta, const rung_assignment* assignment,
                           const rung_event* events, int32_t count) {
  return guarded(
      [&] {
        return tell(core(meta), *assignment, {events, count});
      },
      meta, assignment, events);
}

rung_status rung_meta_update(rung_meta* meta) {
  return guarded([&] { return core(meta).update(); }, meta);
}

uint32_t rung_meta_checkpoint_bytes(rung_meta* meta) {
  return meta != nullptr ? checkpoint_bytes(core(meta)) : 0;
}

rung_status rung_meta_save(rung_meta* meta, const rung_storage* storage) {
  return guarded([&] { return save(to_storage(*storage), core(meta)); }, meta, storage);
}

rung_status rung_meta_load(rung_meta* meta, const rung_storage* storage) {
  return guarded([&] { return load(to_storage(*storage), core(meta)); }, meta, storage);
}
