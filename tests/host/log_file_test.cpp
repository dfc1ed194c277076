#include "rung/host/log_file.hpp"

#include "rung/host/error.hpp"
#include "support/numbers.hpp"

using namespace rung;
using namespace rung::test;

namespace {

constexpr Box<2> kBox{{-1.0F, 0.0F}, {1.0F, 1e-3F}};
const Floats kContexts{0.1F, 0.2F, 0.3F, 0.4F};

std::string write_log(const TaskSpace& space, int lifetimes) {
  host::LogWriter writer(space, true);
  writer.add_heading();
  Rng rng(1);
  for (int lifetime = 0; lifetime < lifetimes; ++lifetime) {
    writer.start(1ULL << 60U | lifetime,
                 lifetime == 0 ? std::optional(space.random_task(rng)) : std::nullopt);
    for (int kind = 0; kind < 5; ++kind) {
      const Floats values = random_floats(16, rng);
      const Task task = kind == 3 ? Task::at(values) : space.random_task(rng);
      REQUIRE_OK(writer.add({static_cast<EventKind>(kind),
                             1,
                             7,
                             values[0],
                             values[1],
                             values[2],
                             {values[3], 1e-9F, 2.0F},
                             task}));
    }
    writer.end();
  }
  return writer.take();
}

// The log as it would be written again.
std::string rewritten(const std::string& text, host::LogSummary* summary = nullptr) {
  std::string again;
  const host::LogSummary found = host::parse_log(
      "a.csv", text, [&](const host::LoggedSpace& space, const LifetimeRecord& record) {
        host::LogWriter writer(space.view(), true);
        if (again.empty()) writer.add_heading();
        writer.start(record.seed, record.target);
        for (const Event& event : record.events) REQUIRE_OK(writer.add(event));
        writer.end();
        again += writer.take();
      });
  if (summary != nullptr) *summary = found;
  return again;
}

const std::string kMinimal =
    "lifetime,event,task,success\n,tasks,3\n1,start,0\n1,episode,2,1\n1,solved\n1,end\n";

}  // namespace

TEST_CASE("a log reads back exactly, in every kind of space", "[files]") {
  for (const TaskSpace& space :
       {TaskSpace::discrete(4), kBox.space(), TaskSpace::instances(kContexts, 2)}) {
    const std::string text = write_log(space, 3);
    REQUIRE(rewritten(text) == text);
  }
}

TEST_CASE("a log cut at any byte loses only its last lifetime", "[files]") {
  const std::string first = write_log(TaskSpace::discrete(4), 1);
  const std::string both = write_log(TaskSpace::discrete(4), 2);
  for (std::size_t size = first.size() + 1; size < both.size(); ++size) {
    host::LogSummary summary;
    const std::string kept = rewritten(both.substr(0, size), &summary);
    REQUIRE(kept == (summary.cut_short ? first : both));
    REQUIRE((summary.cut_short || size > both.rfind(",end")));
  }
}

TEST_CASE("a log from pandas or a spreadsheet reads like a clean one", "[files]") {
  const std::string text = GENERATE(
      ",lifetime,event,task,success\n0,,tasks,3.0,\n1,1.0,start,0.0,\n2,1.0,episode,2.0,True\n3,1."
      "0,solved,,\n4,1.0,end,,\n",
      "\xEF\xBB\xBFMy "
      "robot\r\nSuccess;Task;Event;Lifetime\r\n;3;Tasks;\r\n;0;Start;1\r\nTRUE;2;Episode;1\r\n;;"
      "Solved;1\r\n;;End;1");
  REQUIRE(rewritten(text) == rewritten(kMinimal));
}

TEST_CASE("a bad log is refused with its line and cause", "[files]") {
  const auto with = [](const std::string& from, const std::string& to) {
    return rewritten(std::string(kMinimal).replace(kMinimal.find(from), from.size(), to));
  };
  REQUIRE_THROWS_WITH(with("event", "kind"), "a.csv has no header with a column named event");
  REQUIRE_THROWS_WITH(with("episode,2", "episode,3"), "a.csv, line 4: task is 3, above 2");
  REQUIRE_THROWS_WITH(with("2,1\n", "2\n"), "a.csv, line 4: success is missing");
  REQUIRE_THROWS_WITH(with("solved", "solve"), "a.csv, line 5: the event 'solve' is unknown");
  REQUIRE_THROWS_WITH(with("1,episode", "2,episode"),
                      "a.csv, line 4: the row is not between its lifetime's start and end");
  REQUIRE_THROWS_WITH(with("1,solved", "2,start"),
                      "a.csv, line 5: a lifetime starts before the last one has ended");
}
