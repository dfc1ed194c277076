// `target`: no curriculum. Every lesson is the target; while the operator has ruled it out, the
// choice is uniform.
#pragma once

#include "rung/teach/storage.hpp"

namespace rung {

class TargetCore : public Teacher {
 public:
  static constexpr TeacherTraits kTraits{"target", kAnySpace, {/*target=*/true}};

 protected:
  ~TargetCore() = default;
  void weigh(Span<float> weights) const override;
  Lesson draw(Rng& rng) const override;
};

template <class Space>
using TargetOnly = Owning<TargetCore, Space>;

}  // namespace rung
