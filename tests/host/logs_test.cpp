#include <algorithm>

#include "rung/host/error.hpp"
#include "rung/host/log_reader.hpp"
#include "rung/host/log_writer.hpp"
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

// The files are named 0.monitor.csv and on if they are monitors, and otherwise a.csv and on.
host::Logs read(const std::vector<std::string>& texts, const host::LogOptions& options = {}) {
  host::LogReader reader(options);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const bool monitor = texts[i].rfind("#{", 0) == 0;
    reader.add(monitor ? std::to_string(i) + ".monitor.csv" : "abc"[i] + std::string(".csv"),
               texts[i]);
  }
  return reader.finish();
}

// The whole lifetimes as they would be written again.
std::string rewritten(const host::Logs& logs) {
  host::LogWriter writer(logs.space.view(), true);
  writer.add_heading();
  for (const host::LoggedLifetime& lifetime : logs.lifetimes) {
    if (!lifetime.whole) continue;
    writer.start(lifetime.seed, lifetime.target);
    for (const Event& event : lifetime.events(logs.space.view())) REQUIRE_OK(writer.add(event));
    writer.end();
  }
  return writer.take();
}
std::string rewritten(const std::string& text) { return rewritten(read({text})); }

// Such as "2:1 0:0 solved": each episode's task and success.
std::string story(const host::Logs& logs, int lifetime = 0) {
  std::string text;
  for (const Event& event : logs.lifetimes.at(lifetime).events(logs.space.view())) {
    text += text.empty() ? "" : " ";
    text += event.kind == EventKind::solved
                ? "solved"
                : std::to_string(event.task.index) + ":" + std::to_string(event.success);
  }
  return text;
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
    REQUIRE(rewritten(both.substr(0, size)) == (size < both.rfind(",end") + 4 ? first : both));
  }
}

TEST_CASE("a log from pandas or a spreadsheet reads like a clean one", "[files]") {
  const std::string text = GENERATE(
      ",lifetime,event,task,success\n0,,tasks,3.0,\n1,1.0,start,0.0,\n2,1.0,episode,2.0,True\n3,1."
      "0,solved,,\n4,1.0,end,,\n",
      "\xEF\xBB\xBFMy "
      "robot\r\nSuccess;Task;Event;Lifetime\r\n;3;Tasks;\r\n;0;Start;1\r\nTRUE;2;Episode;1\r\n;;"
      "Solved;1\r\n;;End;1",
      // R, numpy.savetxt, a comment, and a header in the middle.
      "\"\",\"lifetime\",\"event\",\"task\",\"success\"\n\"1\",NA,\"tasks\",3,NA\n\"2\",1,"
      "\"start\",0,NA\n"
      "\"3\",1,\"episode\",2,TRUE\n\"4\",1,\"solved\",NA,NA\n\"5\",1,\"end\",NA,NA\n",
      "# one event a row\n# "
      "lifetime,event,task,success\n,tasks,3.000\n1,start,0.000\n1,episode,2.000,1.000\n1,"
      "solved\n1,end\n",
      "lifetime,event,task,success\n,tasks,3\n1,start,0\n#note, with a comma\n1,episode,2,1\n"
      "event,lifetime,success,task\nsolved,1\nend,1\n");
  REQUIRE(rewritten(text) == rewritten(kMinimal));
}

TEST_CASE("a bad log is refused with its line and cause", "[files]") {
  const auto with = [](const std::string& from, const std::string& to) {
    return rewritten(std::string(kMinimal).replace(kMinimal.find(from), from.size(), to));
  };
  REQUIRE_THROWS_WITH(with("event,task,success", "a,b,c"),
                      "a.csv has no header with a column named event, return or success");
  REQUIRE_THROWS_WITH(with("episode,2", "episode,3"), "a.csv, line 4: task is 3, above 2");
  REQUIRE_THROWS_WITH(with("2,1\n", "2\n"), "a.csv, line 4: success is missing");
  REQUIRE_THROWS_WITH(with("solved", "solve"), "a.csv, line 5: the event 'solve' is unknown");
  REQUIRE_THROWS_WITH(with("1,episode", "2,episode"),
                      "a.csv, line 4: the row is not between its lifetime's start and end");
  REQUIRE_THROWS_WITH(with("1,solved", "1,start"),
                      "a.csv, line 5: the lifetime '1' starts again before it has ended");
  REQUIRE_THROWS_WITH(with("1,solved", ",tasks,4"),
                      "a.csv, line 5: the tasks are not the same as those described before");
  REQUIRE_THROWS_WITH(read({"task,return\n0,1.5\n0,nan\n"}),
                      "a.csv, line 3: return is missing, although earlier episodes have it");
  std::string wide = "event";
  for (int dim = 1; dim <= 33; ++dim) wide += ",context_" + std::to_string(dim);
  REQUIRE_THROWS_WITH(read({wide + "\n"}),
                      "a.csv, line 1: a task has 33 dimensions, above the limit of 32");
}

TEST_CASE("interleaved lifetimes are told apart, whatever their labels", "[files]") {
  const host::Logs logs =
      read({"lifetime,event,task,success\n,tasks,3\n#1,start,0\n,tasks,3\n#2,start,0\n"
            "#2,episode,1,0\n#1,episode,2,1\n#2,solved,,0\n#1,solved,,1\n#1,end\n"
            "#2,episode,0,0\n#2,end\n"});
  REQUIRE(logs.lifetimes.size() == 2);
  REQUIRE(story(logs, 0) == "2:1 solved");
  REQUIRE(story(logs, 1) == "1:0 0:0");
}

TEST_CASE("neither the order of logs nor a repeat changes the lifetimes", "[files]") {
  const std::string one = write_log(TaskSpace::discrete(3), 1);
  const std::string two = write_log(TaskSpace::discrete(3), 2);
  const std::string expected = rewritten(read({kMinimal, two}));
  REQUIRE(rewritten(read({two, kMinimal, two})) == expected);
  REQUIRE(rewritten(read({one, two, kMinimal})) == expected);
  REQUIRE(rewritten(read({one + two, kMinimal})) == expected);
}

TEST_CASE("a table of episodes needs no event rows", "[files]") {
  const host::Logs numbered = read({"Run,Task,Success,Reward\n7,2,1,0.5\n3,0,0,0\n7,1,no,-1"});
  REQUIRE(numbered.space.tasks == 3);
  REQUIRE(story(numbered, 0) == "0:0");
  REQUIRE(story(numbered, 1) == "2:1 1:0");

  const host::Logs named = read({"task,success\nstairs,1\nflat,0\n"});
  REQUIRE(named.task_names == std::vector<std::string>{"flat", "stairs"});
  REQUIRE(story(named) == "1:1 0:0");

  host::LogOptions options;
  const std::string text = GENERATE("context_0,context_1,return\n0.5,-2,1\n1.5,4,3\n",
                                    "task,return\n[ 0.5 -2. ],1\n\"(1.5, 4)\",3\n",
                                    "slope;length (m);return\n-2;0,5;1\n4;1,5;3\n");
  if (text[0] == 's') options.task_columns = {"length", "slope"};
  const host::Logs box = read({text}, options);
  REQUIRE(box.space.low == Floats{0.5F, -2.0F});
  REQUIRE(box.space.high == Floats{1.5F, 4.0F});
  const Event last = box.lifetimes.at(0).events(box.space.view()).at(1);
  REQUIRE(last.value == 3.0F);
  REQUIRE(last.steps == 0);
}

TEST_CASE("the monitors of one run are merged by time, and those of two are not", "[files]") {
  const auto monitor = [](const char* start, const char* rows) {
    return std::string("#{\"t_start\": ") + start +
           ", \"env_id\": \"None\"}\nr,l,t,task,is_success\r\n" + rows;
  };
  const host::Logs logs =
      read({monitor("1718000000.5", "1.0,9,1.0,0,True\r\n0.0,7,3.0,1,False\r\n"),
            monitor("1718000001.0", "1.0,5,1.0,2,True\r\n"),
            monitor("1718000900.0", "0.0,5,1.0,3,False\r\n0.0,5")});
  REQUIRE(logs.lifetimes.size() == 2);
  const int merged = logs.lifetimes[0].episodes() == 3 ? 0 : 1;
  REQUIRE(story(logs, merged) == "0:1 2:1 1:0");
  REQUIRE(story(logs, 1 - merged) == "3:0");
}

TEST_CASE("solved is derived from the episodes on the target", "[files]") {
  host::Logs logs =
      read({"task,success,return\n0,1,9\n0,1,9\n1,0,1\n1,1,4\n0,0,0\n1,1,6\n1,1,6\n"});
  const auto derived = [&](std::optional<Task> target, const host::SolvedRule& rule) {
    logs.lifetimes[0].target = target;
    host::derive_solved(logs.lifetimes[0], logs.space.view(), rule);
    return story(logs);
  };
  REQUIRE(derived(1, {true, 1.0F, 2}) == "0:1 0:1 1:0 1:1 0:0 1:1 solved 1:1");
  REQUIRE(derived(1, {false, 5.5F, 2}) == "0:1 0:1 1:0 1:1 0:0 1:1 1:1 solved");
  REQUIRE(derived(std::nullopt, {true, 0.75F, 2}) == "0:1 0:1 1:0 1:1 solved 0:0 1:1 1:1");
  REQUIRE(derived(std::nullopt, {true, 0.8F, 2}) == "0:1 0:1 1:0 1:1 0:0 1:1 1:1");
}
