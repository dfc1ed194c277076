// Makes a comparison from logged lifetimes.
#include <algorithm>
#include <cmath>
#include <set>

#include "rung/host/text.hpp"
#include "rung/lab/comparison.hpp"

namespace rung::lab {
namespace {

using host::LoggedLifetime;
using host::Reading;

// In the order of Reading::Kind.
constexpr std::array<const char*, 4> kReadingNames{"score", "KL divergence", "clip fraction",
                                                   "explained variance"};

// Files whose names differ only in their numbers, such as shards and seeds, get the same one.
std::string group_of(std::string path) {
  for (const std::string_view ending : {".csv", "monitor"}) {
    const std::size_t stem = path.size() - std::min(path.size(), ending.size());
    if (stem > 0 && path.substr(stem) == ending) path.resize(stem);
  }
  path.erase(std::remove_if(path.begin(), path.end(), [](char c) { return c >= '0' && c <= '9'; }),
             path.end());
  path.erase(path.find_last_not_of("-_./ ") + 1);
  path.erase(0, path.find_first_not_of("-_./ "));
  return path.empty() ? "logs" : path;
}

LifetimeResult result_of(const LoggedLifetime& lifetime, const std::vector<Event>& events) {
  LifetimeResult result;
  result.seed = lifetime.seed;
  for (const Event& event : events) {
    result.solved = result.solved || event.kind == EventKind::solved;
    if (event.kind != EventKind::episode) continue;
    ++result.episodes;
    result.steps += static_cast<std::uint64_t>(event.steps);
    if (result.solved) continue;
    result.episodes_to_solve = result.episodes;
    result.steps_to_solve = result.steps;
  }
  // The last score, or else the mean of the last tenth of the episodes.
  const std::uint64_t wanted = (result.episodes + 9) / 10;
  std::uint64_t seen = 0;
  for (auto event = events.rbegin(); seen < wanted; ++event) {
    if (event->kind != EventKind::episode) continue;
    const float value = lifetime.has_returns ? event->value : static_cast<float>(event->success);
    result.final_score += (value - result.final_score) / static_cast<float>(++seen);
  }
  for (const Reading& reading : lifetime.readings) {
    if (reading.kind == Reading::Kind::score) result.final_score = reading.value;
  }
  return result;
}

std::optional<Task> shared_target(const host::Logs& logs) {
  const std::optional<Task>& first = logs.lifetimes[0].target;
  for (const LoggedLifetime& lifetime : logs.lifetimes) {
    const std::optional<Task>& own = lifetime.target;
    if (!own || !first || own->index != first->index || own->context != first->context) return {};
  }
  return logs.space.tasks > 0 ? logs.space.view().task(first->index) : *first;
}

// Steps, unless the logs lack them or the lifetimes had a budget of episodes.
Timeline timeline_of(const host::Logs& logs, const std::vector<LifetimeResult>& results) {
  LifetimeResult longest;
  bool all_have_steps = true;
  for (const LifetimeResult& result : results) {
    longest.episodes = std::max(longest.episodes, result.episodes);
    longest.steps = std::max(longest.steps, result.steps);
    all_have_steps = all_have_steps && (result.steps > 0 || result.episodes == 0);
  }
  if (longest.episodes == 0) throw host::Error("there is no episode in the logs");
  const auto reached =
      std::count_if(results.begin(), results.end(),
                    [&](const LifetimeResult& one) { return one.episodes == longest.episodes; });
  const bool by_steps = all_have_steps && reached == 1;
  return {by_steps ? "steps" : "episodes",
          static_cast<double>(by_steps ? longest.steps : longest.episodes),
          task_axes(logs.space.view(), shared_target(logs), logs.dimension_names, logs.task_names)};
}

void trace(const LoggedLifetime& lifetime, const std::vector<Event>& events,
           const Timeline& timeline, TeacherRuns& runs) {
  Tracer tracer(timeline);
  auto reading = lifetime.readings.begin();
  std::size_t episodes = 0;
  double spent = 0.0;
  int point = 0;
  const auto note_readings = [&] {
    for (; reading != lifetime.readings.end() && reading->after_episodes <= episodes; ++reading)
      tracer.note(kReadingNames[static_cast<int>(reading->kind)], reading->value);
  };
  for (const Event& event : events) {
    if (event.kind == EventKind::episode) {
      note_readings();
      ++episodes;
      spent += timeline.unit == "steps" ? event.steps : 1.0;
      point = std::clamp(static_cast<int>(std::ceil(kTimePoints * spent / timeline.length)) - 1, 0,
                         kTimePoints - 1);
      tracer.move_to(point);
    }
    host::check(tracer.add(event));
  }
  note_readings();
  Curves curves = tracer.curves();
  // Scores are rarer than points in time, and each holds until the next.
  if (const auto scores = curves.find("score"); scores != curves.end()) {
    for (int i = 1; i <= point; ++i) {
      if (std::isnan(scores->second[i])) scores->second[i] = scores->second[i - 1];
    }
  }
  // Whether an unfinished lifetime will be solved is not known yet.
  Values& solved = curves["solved"];
  if (!lifetime.whole && solved.back() == 0.0)
    std::fill(solved.begin() + point + 1, solved.end(), NAN);
  runs.add_trace(std::move(curves), tracer.maps());
}

std::string counted(std::size_t count, const std::string& thing) {
  return std::to_string(count) + " " + thing + (count == 1 ? "" : "s");
}

}  // namespace

Comparison compare_logs(const host::Logs& logs, const std::vector<std::string>& files_in_order) {
  const TaskSpace space = logs.space.view();
  std::vector<LifetimeResult> results;
  std::set<std::string> files;
  std::size_t unfinished = 0;
  bool all_scored = true;
  for (const LoggedLifetime& lifetime : logs.lifetimes) {
    results.push_back(result_of(lifetime, lifetime.events(space)));
    files.insert(lifetime.file);
    unfinished += lifetime.whole ? 0 : 1;
    all_scored =
        all_scored && std::any_of(lifetime.readings.begin(), lifetime.readings.end(),
                                  [](const Reading& r) { return r.kind == Reading::Kind::score; });
  }
  Comparison comparison{counted(results.size(), "lifetime") + " from " +
                            (files.size() == 1 ? *files.begin() : counted(files.size(), "log")),
                        timeline_of(logs, results)};

  std::vector<TeacherRuns>& teachers = comparison.teachers;
  const auto runs_of = [&](const LoggedLifetime& lifetime) -> TeacherRuns& {
    const std::string label = lifetime.teacher.empty() ? group_of(lifetime.file) : lifetime.teacher;
    const auto found = std::find_if(teachers.begin(), teachers.end(),
                                    [&](const TeacherRuns& runs) { return runs.label == label; });
    return found != teachers.end() ? *found : teachers.emplace_back(TeacherRuns{label});
  };
  for (const std::string& file : files_in_order) {
    for (const LoggedLifetime& lifetime : logs.lifetimes) {
      if (lifetime.file == file) runs_of(lifetime);
    }
  }
  for (std::size_t index = 0; index < results.size(); ++index) {
    const LoggedLifetime& lifetime = logs.lifetimes[index];
    TeacherRuns& runs = runs_of(lifetime);
    runs.results.push_back(results[index]);
    trace(lifetime, lifetime.events(space), comparison.timeline, runs);
  }

  comparison.note =
      "Means over lifetimes, with 95% intervals. An unsolved one counts as all that it used.\n"
      "Speed-ups are over the first teacher.";
  if (unfinished > 0)
    comparison.note +=
        "\nUnfinished, and counted as far as they go: " + counted(unfinished, "lifetime") + ".";
  if (!all_scored) {
    comparison.note +=
        "\nWhere a log has no scores, the final one is the mean of the last tenth of its episodes.";
  }
  return comparison;
}

}  // namespace rung::lab
