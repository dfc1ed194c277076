#include "bench.hpp"
#include "rung/envs/benchmarks.hpp"
#include "rung/envs/four_room.hpp"
#include "rung/envs/pendulum.hpp"
#include "rung/host/simulation.hpp"
#include "rung/nn/operations.hpp"

namespace rung::bench {
namespace {

struct Room {
  host::HeapMemory memory{1 << 24};
  Arena arena{memory};
  Rng rng{1};

  Span<float> random(int count) {
    const Span<float> values = arena.take<float>(count);
    for (float& value : values) value = rng.uniform(-0.2F, 0.2F);
    return values;
  }
};

void time_lstm(Table& table, int inputs, int units) {
  Room room;
  const Lstm layer(inputs, units);
  const Parameters parameters{room.random(layer.end()), room.random(layer.end())};
  const Span<float> x = room.random(inputs * 100 * 32);
  const Span<float> state = room.random(layer.state_size() * 32);
  const Span<float> scratch = room.random(layer.scratch_floats(1));
  Tape tape(room.arena, layer.tape_size(100, 32) + TapeSize::result(1, 1) * 2);
  const std::string name = "LSTM " + std::to_string(inputs) + " to " + std::to_string(units);
  const auto step = [&] {
    layer.step(parameters.values, {x.data(), inputs, 1}, {state.data(), 2 * units, 1}, scratch);
  };
  table.push_back({name + ", one step", 1e9 * seconds_each(step), "ns"});
  const auto learn = [&] {
    tape.reset();
    host::check(tape.backward(sum(layer.forward(parameters, tape.constant({x.data(), inputs, 3200}),
                                                {state.data(), 2 * units, 32}))));
  };
  table.push_back({name + ", 100 x 32 forward and backward", 1e3 * seconds_each(learn), "ms"});
}

// The multiply-adds of the networks' layers, without biases and activations, as operations.
double workload_operations() {
  constexpr double kForward = 3 * 64 + 64 * 64 + 64;
  constexpr double kBackward = 2 * kForward - 3 * 64;
  return 2.0 * 307200 * 2 * (kForward + 2 * (kForward + kBackward));
}

}  // namespace

void time_networks(Table& table) {
  for (const int width : {7, 33, 64, 100, 256}) {
    Room room;
    const Mlp net(13, {width, width, 4}, Activation::relu);
    const Span<float> weights = room.random(net.end());
    const Span<float> x = room.random(13);
    const Span<float> scratch = room.random(net.scratch_floats(1));
    const double seconds = seconds_each([&] { net.forward(weights, {x.data(), 13, 1}, scratch); });
    table.push_back({"inference 13-" + std::to_string(width) + "-" + std::to_string(width) + "-4",
                     1e9 * seconds, "ns"});
  }
  time_lstm(table, 32, 64);
  time_lstm(table, 7, 33);
}

void time_learning(Table& table) {
  const host::Simulator pendulum = host::simulator<Pendulum>();
  std::vector<double> seconds;
  std::vector<double> returns;
  std::vector<double> peaks;
  for (int seed = 1; seed <= 10; ++seed) {
    peaks.push_back(measure_peak());
    seconds.push_back(seconds_once([&] {
      returns.push_back(
          host::Run(pendulum, speed_workload_problem(), {"target"}, seed).finish().final_score);
    }));
  }
  table.push_back({"peak of one core", median(peaks) / 1e9, "GFLOP/s"});
  table.push_back({"Pendulum workload, median of 10 seeds", median(seconds), "s"});
  table.push_back({"Pendulum workload, share of the peak",
                   100.0 * workload_operations() / median(seconds) / median(peaks), "%"});
  table.push_back({"Pendulum workload, median return", median(returns), ""});

  Problem problem = pendulum_problem();
  problem.budget.stop_when_solved = true;
  int solved = 0;
  const double total = seconds_once([&] {
    for (int seed = 100001; seed <= 100020; ++seed)
      solved += host::Run(pendulum, problem, {"target"}, seed).finish().solved ? 1 : 0;
  });
  table.push_back({"Pendulum to -200, mean of 20 seeds", total / 20, "s"});
  table.push_back({"Pendulum to -200, seeds solved", static_cast<double>(solved), "of 20"});

  const auto rooms = std::make_unique<FourRoom>();
  Rng rng(1);
  rooms->reset(0, rng);
  const double step = seconds_each([&] {
    const auto outcome = rooms->step({rng.below(4)}, rng);
    if (outcome.terminated || outcome.truncated) rooms->reset(rng.below(4), rng);
  });
  table.push_back({"FourRoom step with observation", 1e9 * step, "ns"});
}

}  // namespace rung::bench
