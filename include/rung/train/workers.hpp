// Runs independent jobs. This one does so in turn; host/thread_pool.hpp spreads them over cores.
// The jobs themselves never depend on which it is, so neither does any result.
#pragma once

namespace rung {

class Workers {
 public:
  using Job = void (*)(void* context, int index);

  // Calls `function` with each of 0 to count - 1, and returns when all are done.
  template <class Function>
  void each(int count, Function function) {
    run(
        count, [](void* erased, int index) { (*static_cast<Function*>(erased))(index); },
        &function);
  }

  virtual void run(int count, Job job, void* context) {
    for (int index = 0; index < count; ++index) job(context, index);
  }
};

}  // namespace rung
