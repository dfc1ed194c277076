// Runs on the host. It lets the exported model teach a real FourRoom learner, and prints that
// history, with the host's task probabilities, as the header that teacher.elf replays.
#include <cstdio>

#include "mmacl_model.hpp"
#include "rung/envs/benchmarks.hpp"
#include "rung/envs/four_room.hpp"
#include "rung/host/simulation.hpp"

int main() try {
  constexpr int kUpdates = 150;
  rung::host::EventList list;
  rung::host::Run run(rung::host::simulator<rung::FourRoom>(), rung::four_room_problem(),
                      {"mmacl", {}, &kMmAclModel}, 1, &list);
  std::puts("constexpr RecordedUpdate kHistory[] = {");
  for (int update = 1; update <= kUpdates; ++update) {
    while (run.lifetime().episodes() < 4U * update) rung::host::check(run.lifetime().step());
    std::printf("    {{");
    for (const rung::Event& event : list.events) {
      if (event.kind == rung::EventKind::episode)
        std::printf("{%d, %s}, ", event.task.index, event.success != 0 ? "true" : "false");
    }
    list.events.clear();
    std::array<float, 4> chances{};
    rung::host::check(run.teacher().probabilities(chances));
    std::printf("}, {%aF, %aF, %aF, %aF}},\n", chances[0], chances[1], chances[2], chances[3]);
  }
  std::puts("};");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
