// Meta-training, as ask and tell: the caller runs the lifetimes, on any learner, thread or machine.
//
//   while (!meta.finished()) {
//     for (int i = 0; i < meta.batch_size(); ++i) {   // These may run in parallel.
//       const Assignment assignment = meta.ask(i);
//       const Model model = meta.model_for(assignment, room);
//       status = meta.tell(run_my_lifetime(assignment, model));   // In this order.
//     }
//     status = meta.update();
//   }
//
// A caller that keeps one model at a time takes model() and generation_size() instead, and ends
// with the same weights. To learn from logs alone, set MetaUse::fit, tell every record and update
// a few times. host/meta_training.hpp does all of this in one call.
#pragma once

#include "rung/meta/meta_config.hpp"

namespace rung {

class MetaTrainer {
 public:
  MetaTrainer() = default;
  MetaTrainer(const MetaTrainer&) = delete;
  MetaTrainer& operator=(const MetaTrainer&) = delete;

  // The replay buffer is included.
  static Status measure(const MetaConfig& config, const TaskSpace& space, std::size_t& bytes);
  // The contexts of instances must outlive the trainer.
  Status init(const MetaConfig& config, const TaskSpace& space, Memory memory);

  bool finished() const { return progress_.done >= progress_.total; }
  // The lifetimes that can be asked for before the next update().
  int batch_size() const;
  // The first of those that all run under model(). While real lifetimes tune the weights, each
  // tries weights of its own, so this is 1.
  int generation_size() const;
  Assignment ask(int index) const;
  // The model that an assignment runs under, written to `room`, which is as long as model()'s
  // weights.
  Model model_for(const Assignment& assignment, Span<float> room) const;
  Status tell(const LifetimeRecord& record);
  // Ends the generation, and changes the models. The last one is refused, and the run stays
  // unfinished, if its lifetimes left nothing to learn.
  Status update(Workers& workers);
  Status update();

  // What has been learned so far.
  const Model& learned_model() const { return learned_; }
  // The model of the next generation, and once finished the learned one.
  const Model& model() const { return next_; }
  // Lifetimes in finished generations, in this one so far, and in the method's memory.
  int lifetimes() const { return progress_.done; }
  int told() const { return progress_.told; }
  int remembered() const { return initialised_ ? parts_.method->remembered() : 0; }
  const MetaConfig& config() const { return config_; }

  void fields(Archive& archive);

 private:
  struct Parts {
    MetaMethod* method = nullptr;  // Null in an arena that only counts.
    Span<float> low, high;         // Of the contexts.
    // Copies, since tell() may change the method's weights while other lifetimes still run.
    Span<float> learned, next;

    Parts() = default;
    Parts(Arena& arena, const MetaConfig& config, const SpaceShape& space);
  };

  void fields_of_format_1(Archive& archive);
  void count_fields(Archive& archive);
  void publish();
  void prepare_next();

  MetaConfig config_;
  TaskSpace space_;
  Parts parts_;
  Model learned_;
  Model next_;
  Rng rng_;
  MetaProgress progress_;
  bool initialised_ = false;
};

}  // namespace rung
