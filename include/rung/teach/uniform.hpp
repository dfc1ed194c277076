// `uniform`: a random task for each episode.
#pragma once

#include "rung/teach/storage.hpp"

namespace rung {

class UniformCore : public Teacher {
 public:
  static constexpr TeacherTraits kTraits{"uniform", kAnySpace};

 protected:
  ~UniformCore() = default;
  Lesson draw(Rng& rng) const override { return draw_uniform(rng); }
};

template <class Space>
using Uniform = Owning<UniformCore, Space>;

}  // namespace rung
