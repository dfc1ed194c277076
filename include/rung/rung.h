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
 * A call that fails has changed nothing. Start every struct as {0}, which is each field's default.
 *
 * A struct that may grow has a `size`. Set it to the struct's sizeof if your program and the
 * library can be of different releases, as with a binding: one that is larger than the library
 * knows is then refused, not half read. 0 stands for the first release's size.
 *
 * docs/c-api.md is the reference. */
#ifndef RUNG_RUNG_H
#define RUNG_RUNG_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RUNG_MAX_TASK_DIMS 32

/* The values of rung_status.code. Their numbers never change. */
enum {
  RUNG_OK = 0,
  RUNG_NOT_INITIALISED = 1, /* The object was never made, or a load failed half way. */
  RUNG_OUT_OF_RANGE = 2,    /* A setting, task or size is outside its range. */
  RUNG_NOT_FINITE = 3,      /* A number is NaN, infinite or beyond 10^12. */
  RUNG_MISSING = 4,         /* A pointer is null, or something needed was not given. */
  RUNG_UNKNOWN = 5,         /* A name or a lesson is not one of the library's. */
  RUNG_WRONG_SIZE = 6,      /* A list has the wrong length. */
  RUNG_TOO_SMALL = 7,       /* Memory or storage is too small. */
  RUNG_UNSUPPORTED = 8,     /* This teacher or space cannot do that. */
  RUNG_WRONG_ORDER = 9,     /* The call comes at the wrong time. */
  RUNG_STALE = 10,          /* No teacher returns this: a result counts however late it is. */
  RUNG_REPEATED = 11,       /* The lesson already has a result, or was abandoned. */
  RUNG_WRONG_FORMAT = 12,   /* The bytes are not rung's. */
  RUNG_WRONG_VERSION = 13,  /* A newer release wrote the bytes, or defines the struct. */
  RUNG_WRONG_SHAPE = 14,    /* The bytes were made for other types or sizes. */
  RUNG_TRUNCATED = 15,      /* The bytes end too soon. */
  RUNG_CORRUPT = 16,        /* The bytes are damaged. */
  RUNG_IO_FAILED = 17,      /* Your read or write function failed. */
  RUNG_CHANGED = 18,        /* Something that stored state depends on is no longer the same. */
  RUNG_NEEDS_MIGRATION = 19 /* The bytes are of an older format, which this build leaves out. */
};

/* It reads as a sentence: "<subject> <problem>". Neither is ever null. */
typedef struct rung_status {
  int32_t code; /* RUNG_OK, or one of the others above. */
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

/* A discrete task has an index, a task in a box has a context, and an instance has both. */
typedef struct rung_task {
  int32_t index;
  float context[RUNG_MAX_TASK_DIMS];
} rung_task;

/* A name that rung_teacher_setting() lists. A choice is given by its number, from 0. */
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

/* Only `name` and `space` are needed. */
typedef struct rung_teacher_options {
  const char* name;
  rung_space space;
  /* With 0, each teacher of a program gets a stream of its own, the same from run to run. */
  uint64_t seed;
  const rung_task* target; /* Null aims at the whole space. */
  const rung_model* model;
  const rung_setting* settings;
  int32_t setting_count;
  int32_t capacity;     /* Of the teacher's history, buffer or model. */
  int32_t open_lessons; /* A second result is always refused for this many latest lessons. */
  uint32_t size;
} rung_teacher_options;

/* One episode's assignment. Keep it with the episode, and hand it back unchanged. */
typedef struct rung_lesson {
  rung_task task;
  uint64_t serial;   /* Names the lesson. It is never 0. */
  float probability; /* Of the task. In a box it is a density, or 0 if the teacher has none. */
  int32_t origin;    /* Which part of the teacher chose the task. */
} rung_lesson;

/* If `success` is never set, teachers judge by the return. For a graded success, see
 * rung_episodes. */
typedef struct rung_episode {
  float total_return;
  int32_t success;
  int32_t steps;
} rung_episode;

/* Many lessons, as an array of `count` values for each field of rung_lesson. */
typedef struct rung_lessons {
  uint32_t size;
  int32_t count;
  int32_t* index; /* May be null in a box. */
  float* context; /* A row of the space's `dims` values each. May be null in a finite space. */
  uint64_t* serial;
  float* probability;
  int32_t* origin;
} rung_lessons;

/* An episode for each of some rung_lessons. All but `total_return` may be null. */
typedef struct rung_episodes {
  uint32_t size;
  const float* total_return;
  const uint8_t* success;
  const float* grade; /* A partial success from 0 to 1, which teachers read in place of success. */
  const int32_t* steps;
} rung_episodes;

/* Means over one learner update. */
typedef struct rung_losses {
  float policy, value, entropy;
} rung_losses;

/* How much one lesson's episode surprised the critic. */
typedef struct rung_score {
  uint64_t serial;
  float mean_absolute_advantage;
  float mean_positive_advantage;
} rung_score;

/* What a learner can tell after an update. Leave null what the teacher does not need. */
typedef struct rung_report {
  const rung_losses* losses;
  const rung_score* scores; /* Not null if they are needed, even when there are none. */
  int32_t score_count;
  /* The critic's value at the start of a task. It is given `context`. */
  float (*start_value)(void* context, const rung_task* task);
  void* context;
  const float* trajectories; /* 16 values, when rung_teacher_wanted_trajectories() is above 0. */
} rung_report;

/* A critic that is asked for many tasks at once. It must write `count` values. `indices` is null
 * in a box, and when the tasks are a finite space's 0 to count - 1. `contexts` has a row for each
 * task, and is null for discrete ones. To fail the update, write a NaN or nothing. */
typedef void (*rung_start_values)(void* context, int32_t count, const int32_t* indices,
                                  const float* contexts, float* values);

/* Your flash, file or buffer. Both functions return nonzero on success. */
typedef struct rung_storage {
  void* context;
  int32_t (*read)(void* context, uint32_t offset, void* data, uint32_t size);
  int32_t (*write)(void* context, uint32_t offset, const void* data, uint32_t size);
  uint32_t size; /* Bytes that can be read or written. */
} rung_storage;

/* A part of a checkpoint that did not come back, and why. */
typedef struct rung_fresh_part {
  const char* name;
  rung_status reason;
  int32_t partly; /* Nonzero if only a number of tasks changed, and those in common were kept. */
} rung_fresh_part;

#define RUNG_MAX_FRESH_PARTS 8

typedef struct rung_load_report {
  int32_t count; /* 0 if everything came back. It may be more than `parts` holds. */
  rung_fresh_part parts[RUNG_MAX_FRESH_PARTS];
} rung_load_report;

/* Flags for what a teacher cannot do without, and for the spaces that it works in. */
enum { RUNG_NEEDS_TARGET = 1, RUNG_NEEDS_LOSSES = 2, RUNG_NEEDS_SCORES = 4, RUNG_NEEDS_CRITIC = 8 };
enum { RUNG_DISCRETE = 1, RUNG_BOX = 2, RUNG_INSTANCES = 4 };

typedef struct rung_teacher_info {
  uint32_t size;
  const char* summary;
  int32_t spaces; /* A sum of RUNG_DISCRETE, RUNG_BOX and RUNG_INSTANCES. */
  int32_t needs;  /* A sum of RUNG_NEEDS values. */
  int32_t takes_model;
  int32_t default_capacity; /* 0 if the teacher has no capacity. */
  int32_t setting_count;
} rung_teacher_info;

/* What a setting takes: one real number, one whole number, or a list that may be empty. */
enum { RUNG_REAL, RUNG_WHOLE, RUNG_LIST };

typedef struct rung_setting_info {
  uint32_t size;
  const char* name;
  const char* help;
  const char* choices; /* The names of 0, 1 and so on, as "first|second". Otherwise null. */
  int32_t kind;
  float low, high; /* The range of each value. */
  int32_t default_count;
  float defaults[RUNG_MAX_TASK_DIMS];
} rung_setting_info;

typedef struct rung_teacher rung_teacher;

/* The library's release, as "major.minor.patch". */
const char* rung_version(void);
/* The teachers' names, from 0, and then null. */
const char* rung_teacher_name(int32_t index);
/* Describes the teacher of this name. */
rung_status rung_teacher_describe(const char* name, rung_teacher_info* info);
/* Describes one of its settings, from 0 to setting_count - 1. */
rung_status rung_teacher_setting(const char* name, int32_t index, rung_setting_info* info);

/* Gives the memory that a teacher with these options takes. */
rung_status rung_teacher_bytes(const rung_teacher_options* options, size_t* bytes);
/* Makes a teacher inside `memory`. It copies the options, except instances' contexts and a model's
 * weights. After a failure, whatever the memory held before is unusable. */
rung_status rung_teacher_create(const rung_teacher_options* options, void* memory, size_t bytes,
                                rung_teacher** teacher);
/* A sum of RUNG_NEEDS values. */
int32_t rung_teacher_needs(const rung_teacher* teacher);
/* Episodes to run on the target before the next update, for rung_report.trajectories. */
int32_t rung_teacher_wanted_trajectories(const rung_teacher* teacher);

/* Gives the next episode's lesson. Any number may be out at once. */
rung_status rung_teacher_next(rung_teacher* teacher, rung_lesson* lesson);
/* Takes a lesson's result, however late and in any order. */
rung_status rung_teacher_record(rung_teacher* teacher, const rung_lesson* lesson,
                                const rung_episode* episode);
/* Closes a lesson that will have no result, as after an emergency stop. */
rung_status rung_teacher_abandon(rung_teacher* teacher, const rung_lesson* lesson);
/* Tells of a learner update. The teacher reads what rung_teacher_needs() names. */
rung_status rung_teacher_update(rung_teacher* teacher, const rung_report* report);
/* Advances a long job, such as a refit, by at most `slices`. Nonzero while more remains. Calling it
 * is optional: it moves work out of the other calls. */
int32_t rung_teacher_work(rung_teacher* teacher, int32_t slices);

/* Fills the arrays with `lessons->count` new lessons. */
rung_status rung_teacher_next_all(rung_teacher* teacher, const rung_lessons* lessons);
/* Takes a result for each lesson. If one is refused, none is recorded. */
rung_status rung_teacher_record_all(rung_teacher* teacher, const rung_lessons* lessons,
                                    const rung_episodes* episodes);
/* Closes each lesson. If one is refused, none is closed. */
rung_status rung_teacher_abandon_all(rung_teacher* teacher, const rung_lessons* lessons);
/* As rung_teacher_update, with a critic that is called at most once, with `report->context`. */
rung_status rung_teacher_update_all(rung_teacher* teacher, const rung_report* report,
                                    rung_start_values start_values);

/* Gives each task's probability, in a finite space. `count` is its number of tasks. */
rung_status rung_teacher_probabilities(const rung_teacher* teacher, float* probabilities,
                                       int32_t count);
/* A task from the current distribution, the same for the same seed. It changes nothing. */
rung_status rung_teacher_preview(const rung_teacher* teacher, uint64_t seed, rung_task* task);
/* Rules a task of a finite space out, or back in. The last one cannot be ruled out. */
rung_status rung_teacher_allow(rung_teacher* teacher, int32_t task, int32_t allowed);
/* Confines lessons to a part of the box. Each bound has a value for each dimension. */
rung_status rung_teacher_confine(rung_teacher* teacher, const float* low, const float* high);
/* Aims at one task. */
rung_status rung_teacher_set_target(rung_teacher* teacher, const rung_task* target);
/* Aims at the tasks between two bounds, or at a list of a finite space's tasks. Leave the other
 * null. With neither, it aims at the whole space. */
rung_status rung_teacher_set_region(rung_teacher* teacher, const float* low, const float* high,
                                    const int32_t* tasks, int32_t task_count);

/* A storage over a buffer, which must outlive it. */
rung_storage rung_buffer_storage(void* buffer, uint32_t bytes);
/* The size of the teacher's checkpoint, which never changes. */
uint32_t rung_teacher_checkpoint_bytes(rung_teacher* teacher);
/* Writes a checkpoint from offset 0, with the same bytes as C++ writes. */
rung_status rung_teacher_save(rung_teacher* teacher, const rung_storage* storage);
/* Restores what was learned, as far as it has a meaning under this teacher's options. */
rung_status rung_teacher_load(rung_teacher* teacher, const rung_storage* storage);
/* The same, and tells what started afresh. */
rung_status rung_teacher_load_reporting(rung_teacher* teacher, const rung_storage* storage,
                                        rung_load_report* report);

/* Statistics: where a curriculum went, and how the learner did there. */
typedef struct rung_statistics rung_statistics;

/* Means over some episodes. */
typedef struct rung_tally {
  uint64_t episodes;
  float success, total_return, steps;
} rung_tally;

/* Gives the memory for a space whose dimensions are each cut into `bins` equal parts. */
rung_status rung_statistics_bytes(const rung_space* space, int32_t bins, size_t* bytes);
/* Makes empty statistics inside `memory`. Instances' contexts are not copied. */
rung_status rung_statistics_create(const rung_space* space, int32_t bins, void* memory,
                                   size_t bytes, rung_statistics** statistics);
/* Counts episodes. It reads only the lessons' tasks. If one is refused, none is counted. */
rung_status rung_statistics_add(rung_statistics* statistics, const rung_lessons* lessons,
                                const rung_episodes* episodes);
/* Gives a tally for each task of a finite space. `count` is its number of tasks. */
rung_status rung_statistics_tasks(const rung_statistics* statistics, rung_tally* tallies,
                                  int32_t count);
/* Gives a tally for each part of a dimension, from its low bound up. `count` is `bins`. */
rung_status rung_statistics_bins(const rung_statistics* statistics, int32_t dim,
                                 rung_tally* tallies, int32_t count);
/* Forgets every episode. */
rung_status rung_statistics_clear(rung_statistics* statistics);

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
