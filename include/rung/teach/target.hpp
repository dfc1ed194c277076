// `target`: no curriculum. Every lesson is the target, or a uniform choice in the region. While the
// operator has ruled all of that out, it is a uniform choice among what is left.
#pragma once

#include "rung/teach/rule.hpp"

namespace rung {

class TargetCore : public Rule<> {
 public:
  static constexpr TeacherTraits kTraits{"target", kAnySpace, kNeedsTarget};

 protected:
  ~TargetCore() = default;
  void on_start() override { on_aim(); }
  Lesson draw(Rng& rng) const override;
  void on_aim() override;
  void on_load() override { on_aim(); }
};

template <class Tasks>
using TargetOnly = Owning<TargetCore, Tasks>;

}  // namespace rung
