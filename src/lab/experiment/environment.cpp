#include "rung/lab/environment.hpp"

#include <algorithm>
#include <cmath>

#include "rung/host/drivers.hpp"

namespace rung::lab {

InstanceSet drawn_set(std::string name, const TaskSpace& box, int count, std::uint64_t seed) {
  InstanceSet set{std::move(name), {}};
  Rng rng(seed);
  for (std::vector<float>* contexts : {&set.train, &set.test}) {
    for (int i = 0; i < count * box.dims; ++i) {
      const float low = box.low[i % box.dims];
      const float high = box.high[i % box.dims];
      // One rounding, so that the set is the same whether or not a compiler fuses operations.
      contexts->push_back(std::min(std::fma(rng.uniform(), high - low, low), high));
    }
  }
  return set;
}

std::string Environment::dimension_name(int dim) const {
  return dim < static_cast<int>(dimension_names.size()) ? dimension_names[dim]
                                                        : "context_" + std::to_string(dim + 1);
}

const TeacherKind* Environment::find_teacher(std::string_view teacher) const {
  const TeacherKind* own = rung::find_teacher(teacher, teachers);
  if (own != nullptr) return own;
  const host::Driver* driver = host::find_driver(teacher);
  return driver != nullptr ? &driver->kind : rung::find_teacher(teacher);
}

std::vector<const TeacherKind*> Environment::all_teachers() const {
  std::vector<const TeacherKind*> all;
  const auto add = [&](const TeacherKind& kind) {
    if (find_teacher(kind.traits->name) == &kind) all.push_back(&kind);
  };
  for (const TeacherKind& kind : teacher_kinds()) add(kind);
  for (const host::Driver& driver : host::drivers()) add(driver.kind);
  for (const TeacherKind& kind : teachers) add(kind);
  return all;
}

Environment environment(std::string name, Setup setup) {
  Environment result;
  static_cast<Setup&>(result) = std::move(setup);
  result.name = std::move(name);
  return result;
}

Environment family(std::string name, std::function<Setup(std::uint64_t seed)> draw) {
  Environment result = environment(std::move(name), draw(0));
  result.draw = std::move(draw);
  return result;
}

}  // namespace rung::lab
