/* rung's C API: the teachers and their meta-training, with sizes given at run time, over memory
 * that the caller owns. Nothing here allocates, and nothing needs destroying. Memory may have any
 * alignment, and must stay where it is. One object must not be used by two threads at once.
 *
 *   rung_teacher_options options = {0};
 *   options.name = "learnability";
 *   options.space.tasks = 4;
 *   rung_teacher_create(&options, memory, sizeof memory, &teacher);
 *
 *   rung_teacher_next(teacher, &lesson);              // Once per episode.
 *   rung_teacher_record(teacher, &lesson, &episode);
 *   rung_teacher_update(teacher, &report);            // After each learner update.
 *
 * A call that fails has changed nothing. docs/c-api.md has the rest. */
#ifndef RUNG_RUNG_H
#define RUNG_RUNG_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RUNG_MAX_TASK_DIMS 32

/* It reads as a sentence: "<subject> <problem>". */
typedef struct rung_status {
  int32_t code; /* 0 on success, and otherwise a value of rung::Code. */
  const char* subject;
  const char* problem;
} rung_status;

/* Discrete tasks: `tasks`. A box: `dims`, `low` and `high`. Instances: `tasks`, `dims` and
 * `contexts`, a row each, which are not copied. */
typedef struct rung_space {
  int32_t tasks;
  int32_t dims;
  const float* low;
  const float* high;
  const float* contexts;
} rung_space;

typedef struct rung_task {
  int32_t index;
  float context[RUNG_MAX_TASK_DIMS];
} rung_task;

/* A name from `rung help TEACHER`, with underscores. A choice is given by its number, from 0. */
typedef struct rung_setting {
  const char* name;
  const float* values;
  int32_t count;
} rung_setting;

/* A meta-trained model. The fields are those of rung::Model. The weights are not copied. */
typedef struct rung_model {
  int32_t method, space_kind, tasks, dims, context, units, period, rule_inputs;
  int32_t weight_count;
  const float* weights;
} rung_model;

/* Zero is the default of every field but `name` and `space`. */
typedef struct rung_teacher_options {
  const char* name;
  rung_space space;
  uint64_t seed;
  const rung_task* target;
  const rung_model* model;
  const rung_setting* settings;
  int32_t setting_count;
  int32_t capacity;
  int32_t open_lessons;
} rung_teacher_options;

typedef struct rung_lesson {
  rung_task task;
  uint64_t serial;
  float probability;
  int32_t origin;
} rung_lesson;

typedef struct rung_episode {
  float total_return;
  int32_t success;
  int32_t steps;
} rung_episode;

typedef struct rung_losses {
  float policy, value, entropy;
} rung_losses;

typedef struct rung_score {
  uint64_t serial;
  float mean_absolute_advantage;
  float mean_positive_advantage;
} rung_score;

/* Leave null what the teacher does not need. */
typedef struct rung_report {
  const rung_losses* losses;
  const rung_score* scores;
  int32_t score_count;
  float (*start_value)(void* context, const rung_task* task);
  void* context;
  const float* trajectories; /* 16 values. */
} rung_report;

/* Both functions return nonzero on success. `size` is how much can be read or written. */
typedef struct rung_storage {
  void* context;
  int32_t (*read)(void* context, uint32_t offset, void* data, uint32_t size);
  int32_t (*write)(void* context, uint32_t offset, const void* data, uint32_t size);
  uint32_t size;
} rung_storage;

enum { RUNG_NEEDS_TARGET = 1, RUNG_NEEDS_LOSSES = 2, RUNG_NEEDS_SCORES = 4, RUNG_NEEDS_CRITIC = 8 };

typedef struct rung_teacher rung_teacher;

const char* rung_version(void);
/* The teachers' names, from 0, and then null. */
const char* rung_teacher_name(int32_t index);

rung_status rung_teacher_bytes(const rung_teacher_options* options, size_t* bytes);
rung_status rung_teacher_create(const rung_teacher_options* options, void* memory, size_t bytes,
                                rung_teacher** teacher);
/* A sum of RUNG_NEEDS values. */
int32_t rung_teacher_needs(const rung_teacher* teacher);

rung_status rung_teacher_next(rung_teacher* teacher, rung_lesson* lesson);
rung_status rung_teacher_record(rung_teacher* teacher, const rung_lesson* lesson,
                                const rung_episode* episode);
rung_status rung_teacher_abandon(rung_teacher* teacher, const rung_lesson* lesson);
rung_status rung_teacher_update(rung_teacher* teacher, const rung_report* report);
/* Nonzero while more of a long job remains. */
int32_t rung_teacher_work(rung_teacher* teacher, int32_t slices);

rung_status rung_teacher_probabilities(const rung_teacher* teacher, float* probabilities,
                                       int32_t count);
/* A task from the current distribution, the same for the same seed. It changes nothing. */
rung_status rung_teacher_preview(const rung_teacher* teacher, uint64_t seed, rung_task* task);
rung_status rung_teacher_allow(rung_teacher* teacher, int32_t task, int32_t allowed);
rung_status rung_teacher_confine(rung_teacher* teacher, const float* low, const float* high);
rung_status rung_teacher_set_target(rung_teacher* teacher, const rung_task* target);

uint32_t rung_teacher_checkpoint_bytes(rung_teacher* teacher);
rung_status rung_teacher_save(rung_teacher* teacher, const rung_storage* storage);
rung_status rung_teacher_load(rung_teacher* teacher, const rung_storage* storage);

/* Models in the files of `rung meta-train`. Reading needs room for the weights: a quarter of the
 * file's size, in floats, is always enough. Writing with null `file` only gives the size. */
rung_status rung_model_read(const void* file, size_t bytes, float* weights, int32_t most_weights,
                            rung_model* model);
rung_status rung_model_write(const rung_model* model, void* file, size_t room, size_t* bytes);

/* Meta-training, as ask and tell. Until the batch's size is 0: for each index below it, ask, get
 * that lifetime's model, run it, and tell it, in order; then update. The lifetimes of a batch may
 * run in parallel. docs/meta-training.md has the rest. */
typedef struct rung_meta rung_meta;

typedef struct rung_meta_options {
  const char* teacher; /* "mmacl", which null means too, or "mmacl-paper". */
  rung_space space;
  uint64_t seed;
  const rung_task* target;      /* Null draws one for each lifetime. */
  const rung_setting* settings; /* Those of `rung help meta-train`. */
  int32_t setting_count;
  int32_t without_target;
} rung_meta_options;

/* Give the lifetime's teacher this seed, this target, and `exploration` as a setting. */
typedef struct rung_assignment {
  uint64_t seed;
  int32_t has_target;
  rung_task target;
  float exploration;
  int32_t stop_when_solved;
  int32_t validation_tasks, validation_episodes, hold_updates;
} rung_assignment;

enum { RUNG_EPISODE, RUNG_UPDATE, RUNG_VALIDATION, RUNG_TRAJECTORY, RUNG_SOLVED };

/* As rung::Event. mmacl reads each episode's task, success and steps, and where the lifetime was
 * solved. */
typedef struct rung_event {
  int32_t kind;
  int32_t success;
  int32_t steps;
  float probability;
  float value;
  float before;
  rung_losses losses;
  rung_task task;
} rung_event;

/* The memory that a meta-trainer needs, its replay buffer included. A setting that the teacher's
 * method does not read is refused as unknown. */
rung_status rung_meta_bytes(const rung_meta_options* options, size_t* bytes);
/* Builds a meta-trainer inside `memory`. */
rung_status rung_meta_create(const rung_meta_options* options, void* memory, size_t bytes,
                             rung_meta** meta);
/* The lifetimes that can be asked for before the next update. 0 once all have been run. */
int32_t rung_meta_batch_size(const rung_meta* meta);
/* Says what lifetime `index` of the batch is. */
rung_status rung_meta_ask(const rung_meta* meta, int32_t index, rung_assignment* assignment);
/* The model that it runs under, written to `weights`, which needs room for as many floats as
 * rung_meta_model() gives. */
rung_status rung_meta_model_for(const rung_meta* meta, int32_t index, float* weights,
                                int32_t most_weights, rung_model* model);
/* For a caller that keeps one model at a time: how many lifetimes to run under rung_meta_model()
 * before the next update. It is 1 while real lifetimes tune the weights, and 0 at the end. */
int32_t rung_meta_generation_size(const rung_meta* meta);
/* The model of that generation, and at the end the learned one. It is valid until the update. */
rung_status rung_meta_model(const rung_meta* meta, rung_model* model);
/* Takes a lifetime's events, in the order in which they happened. */
rung_status rung_meta_tell(rung_meta* meta, const rung_assignment* assignment,
                           const rung_event* events, int32_t count);
/* Learns from the lifetimes told. The last update is refused if they left nothing to learn. */
rung_status rung_meta_update(rung_meta* meta);

/* Checkpoints, as for a teacher. Load into a meta-trainer that was made with the same options. */
uint32_t rung_meta_checkpoint_bytes(rung_meta* meta);
rung_status rung_meta_save(rung_meta* meta, const rung_storage* storage);
rung_status rung_meta_load(rung_meta* meta, const rung_storage* storage);

#ifdef __cplusplus
}
#endif

#endif
