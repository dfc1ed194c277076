// Meta-trains mmacl on the environment of dock.hpp, and compares it on new lifetimes.
// Usage: meta_train MODEL [LIFETIMES [SEEDS]]. It prints each teacher's episodes to solve as CSV.
#include "dock.hpp"
#include "rung/host/meta_training.hpp"
#include "rung/host/thread_pool.hpp"

namespace {

void compare(const rung::Model& model, int seeds) {
  std::puts("seed,uniform,learnability,mmacl");
  const auto run_all = [&](int index) {
    std::string row = std::to_string(100001 + index);
    for (const char* teacher : {"uniform", "learnability", "mmacl"}) {
      rung::host::Run run(rung::host::simulator<Dock>(), dock_problem(), {teacher, {}, &model},
                          100001 + index);
      row += "," + std::to_string(run.finish().episodes_to_solve);
    }
    return row;
  };
  rung::host::ThreadPool().in_order(
      seeds, run_all, [](int /*index*/, const std::string& row) { std::puts(row.c_str()); });
}

}  // namespace

int main(int argc, char** argv) try {
  const char* path = argc > 1 ? argv[1] : "dock.rung";
  const int lifetimes = argc > 2 ? std::stoi(argv[2]) : 10;

  const rung::Problem problem = dock_problem();
  rung::MetaConfig config;
  config.lifetimes = lifetimes;
  auto result = rung::host::meta_train(rung::host::simulator<Dock>(), problem, config);
  rung::host::write_stored(path, result.stored);

  compare(result.stored.model(), argc > 3 ? std::stoi(argv[3]) : 2);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
