// The rung command: rung::lab::main with the built-in environments.
#include "rung/envs/benchmarks.hpp"
#include "rung/envs/cart_pole.hpp"
#include "rung/envs/four_room.hpp"
#include "rung/envs/hypercube.hpp"
#include "rung/envs/pendulum.hpp"
#include "rung/envs/point_mass.hpp"
#include "rung/envs/quadrotor.hpp"
#include "rung/envs/recall.hpp"
#include "rung/lab/command.hpp"

namespace rung::lab {
namespace {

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

Environment four_room() {
  Environment entry = environment<FourRoom>("fourroom", four_room_problem());
  entry.summary = "the MM-ACL paper's grid world, with four tasks";
  entry.teacher_settings["manual"] = {{"stage_tasks", {3, 1, 0}},
                                      {"stage_steps", {}},
                                      {"stage_returns", {}},
                                      {"promotion_success_rate", {0}},
                                      {"stage_episodes", {500, 800}}};
  entry.models = {{"mmacl", bytes_of(kFourRoomMmAcl)},
                  {"mmacl-paper", bytes_of(kFourRoomMmAclPaper)}};
  entry.meta_targets = {0, 0, 0, 0, 0, 0, 0, 1, 2, 3};
  return entry;
}

Environment cart_pole() {
  Environment entry = environment<CartPole>("cartpole", cart_pole_problem());
  entry.summary = "CartPole with poles of many lengths";
  entry.dimension_names = {"half_length"};
  entry.sets = {{"three", {CartPole::kThreeLengths.begin(), CartPole::kThreeLengths.end()}},
                {"wide", {CartPole::kWideLengths.begin(), CartPole::kWideLengths.end()}}};
  entry.teacher_settings["spdl"] = {{"value_threshold", {15}}};
  entry.teacher_settings["adr"] = {{"start", {1}}};
  return entry;
}

Environment point_mass() {
  Environment entry = environment<PointMass>("pointmass", point_mass_problem());
  entry.summary = "a mass to steer through a gate";
  entry.dimension_names = {"gate_centre", "gate_width", "friction"};
  entry.sets = {drawn_set("uniform", PointMass::kBounds.space(), 100, 1),
                drawn_set("hard", PointMass::kHardBounds.space(), 100, 2)};
  entry.targets["hard"] = Task::at(PointMass::kHardTarget);
  entry.teacher_settings["spdl"] = {{"value_threshold", {3.5F}}};
  entry.teacher_settings["adr"] = {{"start", {0, 8, 2}}};
  return entry;
}

Environment pendulum() {
  Environment entry = environment<Pendulum>("pendulum", pendulum_problem());
  entry.summary = "Pendulum, with one task";
  entry.presets["speed-workload"] = speed_workload_problem();
  entry.default_teacher = "target";
  return entry;
}

Environment quadrotor() {
  Environment entry = environment<Quadrotor>("quadrotor", quadrotor_problem());
  entry.summary = "a quadrotor that must recover from a throw";
  entry.dimension_names = {"tilt", "distance", "speed", "mass"};
  entry.targets["calm"] = Task::at(Quadrotor::kCalmTask);
  return entry;
}

Environment hypercube() {
  const auto student = [](const Problem& /*problem*/, std::uint64_t /*seed*/) {
    return std::make_shared<Hypercube>();
  };
  Environment entry = environment("hypercube", {hypercube_problem(), student});
  entry.summary = "a scripted student over the unit square";
  entry.dimension_names = {"x", "y"};
  entry.teacher_settings["adr"] = {{"start", {0, 0}}};
  return entry;
}

Environment recall() {
  Environment entry = environment<Recall>("recall", recall_problem());
  entry.summary = "a cue to remember, for policies with an LSTM";
  return entry;
}

std::vector<Environment> built_in_environments() {
  return {four_room(), cart_pole(), point_mass(), pendulum(), quadrotor(), hypercube(), recall()};
}

}  // namespace
}  // namespace rung::lab

int main(int argc, char** argv) {
  return rung::lab::main(argc, argv, rung::lab::built_in_environments());
}
