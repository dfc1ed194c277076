// `random`: a random task, held for several updates. The MM-ACL paper's baseline.
#pragma once

#include "rung/teach/holding.hpp"

namespace rung {

class RandomCore : public Rule<HoldingConfig, NoBuffers, HoldingTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"random", kAnySpace, {}, 0, Drawing::own};

 protected:
  ~RandomCore() = default;
  void start(const Config& config, const Buffers& /*buffers*/) override {
    start_holding(config.hold_updates);
  }
  Status on_update(const Report& /*report*/) override {
    if (count_update()) choose_again();
    return {};
  }
};

template <class Tasks>
using Random = Owning<RandomCore, Tasks>;

}  // namespace rung
