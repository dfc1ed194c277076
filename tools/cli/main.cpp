#include "rung/lab/environment.hpp"

#include "rung/envs/benchmarks.hpp"
#include "rung/envs/cart_pole.hpp"
#include "rung/envs/four_room.hpp"
#include "rung/envs/hypercube.hpp"
#include "rung/envs/pendulum.hpp"
#include "rung/envs/point_mass.hpp"
#include "rung/envs/recall.hpp"

namespace rung::lab {
namespace {

// Two separate draws of 100, the same in every run.
InstanceSet drawn_set(const std::string& name, const TaskSpace& box, std::uint64_t seed) {
  InstanceSet set{name, {}, {}};
  Rng rng(seed);
  for (std::vector<float>* contexts : {&set.train, &set.test}) {
    for (int i = 0; i < 100; ++i) {
      const Task task = box.random_task(rng);
      contexts->insert(contexts->end(), task.context.begin(), task.context.begin() + box.dims);
    }
  }
  return set;
}

Environment four_room() {
  Environment entry{"fourroom", "the MM-ACL paper's grid world, with four tasks",
                    four_room_problem(), host::simulator<FourRoom>()};
  entry.teacher_settings["manual"] = {{"stage_tasks", {3, 1, 0}}, {"stage_episodes", {500, 800}}};
  entry.meta_targets = {0, 0, 0, 0, 0, 0, 0, 1, 2, 3};
  return entry;
}

Environment cart_pole() {
  Environment entry{"cartpole",
                    "CartPole with poles of many lengths",
                    cart_pole_problem(),
                    host::simulator<CartPole>(),
                    {"half_length"}};
  const std::vector<float> three(CartPole::kThreeLengths.begin(), CartPole::kThreeLengths.end());
  const std::vector<float> wide(CartPole::kWideLengths.begin(), CartPole::kWideLengths.end());
  entry.sets = {{"three", three, three}, {"wide", wide, wide}};
  entry.teacher_settings["spdl"] = {{"value_threshold", {15}}};
  entry.teacher_settings["adr"] = {{"start", {1}}};
  return entry;
}

Environment point_mass() {
  Environment entry{"pointmass",
                    "a mass to steer through a gate",
                    point_mass_problem(),
                    host::simulator<PointMass>(),
                    {"gate_centre", "gate_width", "friction"}};
  entry.sets = {drawn_set("uniform", PointMass::kBounds.space(), 1),
                drawn_set("hard", PointMass::kHardBounds.space(), 2)};
  entry.teacher_settings["spdl"] = {{"value_threshold", {3.5F}}};
  entry.teacher_settings["adr"] = {{"start", {0, 8, 2}}};
  return entry;
}

Environment hypercube() {
  Environment entry{"hypercube",
                    "a scripted student over the unit square",
                    hypercube_problem(),
                    [](const Problem& /*problem*/, std::uint64_t /*seed*/) {
                      return std::make_shared<Hypercube>();
                    },
                    {"x", "y"}};
  entry.teacher_settings["adr"] = {{"start", {0, 0}}};
  return entry;
}

constexpr unsigned char kFourRoomMmAcl[] = {
#include "fourroom-mmacl.inc"
};
constexpr unsigned char kFourRoomMmAclPaper[] = {
#include "fourroom-mmacl-paper.inc"
};

template <std::size_t Size>
std::string_view bytes_of(const unsigned char (&file)[Size]) {
  return {reinterpret_cast<const char*>(file), Size};
}

}  // namespace

const std::vector<Environment>& environments() {
  static const std::vector<Environment> all{
      four_room(),
      cart_pole(),
      point_mass(),
      {"pendulum", "Pendulum, with one task", pendulum_problem(), host::simulator<Pendulum>()},
      hypercube(),
      {"recall", "a cue to remember, for policies with an LSTM", recall_problem(),
       host::simulator<Recall>()},
  };
  return all;
}

std::string_view built_in_model(const std::string& environment, const std::string& teacher) {
  if (environment != "fourroom") return {};
  return teacher == "mmacl" ? bytes_of(kFourRoomMmAcl) : bytes_of(kFourRoomMmAclPaper);
}

}  // namespace rung::lab
