// `uniform`: a random task for each episode.
#pragma once

#include "rung/teach/rule.hpp"

namespace rung {

class UniformCore : public Rule<> {
 public:
  static constexpr TeacherTraits kTraits{"uniform", kAnySpace, {}, 0, Drawing::own};

 protected:
  ~UniformCore() = default;
};

template <class Tasks>
using Uniform = Owning<UniformCore, Tasks>;

}  // namespace rung
