// rung-suite: runs teachers on the suite, and prints how they stand against `uniform`.
#include <algorithm>
#include <filesystem>

#include "contestant.hpp"
#include "picture.hpp"
#include "rung/host/text.hpp"
#include "rung/host/thread_pool.hpp"
#include "rung/lab/flags.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::suite {
namespace {

constexpr const char* kUsage = R"(Runs teachers on the suite, and compares them with uniform.

  --teachers A,B      as in rung compare, such as space:focus=2 or mmacl:model=FILE, and
                      schedule; by default all
  --families A,B      by default all
  --form instances    offers every family with contexts as instances with a test set
  --baseline TEACHER  uniform
  --held-out-seeds N  32; 0 leaves the held-out families out
  --training-seeds N  16; 0 leaves the training families out
  --first-seed N      500001
  --redo A,B          runs these teachers again, though their results are kept
  --out FOLDER        for runs.csv, suite.md and suite.svg; build/suite
  --threads N         by default one for each core
)";

// The families of one part that were asked for.
struct Group {
  const char* title;
  int seeds;
  std::vector<Subject> subjects{};
};

struct Request {
  std::vector<Group> groups;
  std::vector<Contestant> contestants;
  std::vector<std::string> redo;
  std::uint64_t first_seed = 0;
  std::string folder;
  int threads = 0;
};

bool has(const std::vector<std::string>& list, const std::string& name) {
  return std::count(list.begin(), list.end(), name) > 0;
}

std::vector<std::string> read_list(lab::Flags& flags, const char* name) {
  const auto text = flags.text(name);
  return text ? host::split(*text, ",") : std::vector<std::string>();
}

std::vector<Group> read_groups(lab::Flags& flags) {
  const auto seeds = [&](const char* name, int usual) {
    return static_cast<int>(flags.count(name, 0, 10000).value_or(usual));
  };
  std::vector<Group> groups{{"Held-out families", seeds("held_out_seeds", 32)},
                            {"Training families", seeds("training_seeds", 16)}};
  const std::vector<std::string> wanted = read_list(flags, "families");
  const std::string form = flags.text("form").value_or("own");
  if (form != "own" && form != "instances") throw lab::UsageError("--form is own or instances");
  std::vector<std::string> known;
  for (const Subject& subject : form == "instances" ? instance_subjects() : all_subjects()) {
    known.push_back(subject.name);
    if (wanted.empty() || has(wanted, subject.name))
      groups[subject.held_out ? 0 : 1].subjects.push_back(subject);
  }
  for (const std::string& name : wanted) {
    if (!has(known, name))
      throw lab::UsageError(host::quote(name) + " is not one of " + host::join(known, ", "));
  }
  const auto is_empty = [](const Group& group) {
    return group.seeds == 0 || group.subjects.empty();
  };
  groups.erase(std::remove_if(groups.begin(), groups.end(), is_empty), groups.end());
  if (groups.empty()) throw lab::UsageError("these families and seeds leave nothing to run");
  return groups;
}

Request read_request(lab::Flags& flags) {
  Request request;
  request.groups = read_groups(flags);
  std::vector<std::string> teachers = read_list(flags, "teachers");
  if (teachers.empty()) teachers = all_contestants();
  std::vector<std::string> labels{flags.text("baseline").value_or("uniform")};
  for (const std::string& teacher : teachers) {
    if (!has(labels, teacher)) labels.push_back(teacher);
  }
  for (const std::string& label : labels) request.contestants.emplace_back(label);
  request.redo = read_list(flags, "redo");
  for (const std::string& label : request.redo) {
    if (!has(labels, label))
      throw lab::UsageError("--redo names " + host::quote(label) + ", which is not being run");
  }
  request.first_seed = flags.count("first_seed", 0, 1000000000).value_or(500001);
  request.folder = flags.text("out").value_or("build/suite");
  request.threads = lab::read_threads(flags);
  flags.finish();
  return request;
}

void run_what_is_missing(const Request& request, Results& results) {
  struct Job {
    const Contestant* contestant;
    const Subject* subject;
    std::uint64_t seed;

    RunName name() const { return contestant->run_name(*subject, seed); }
  };
  std::vector<Job> jobs;
  for (const Group& group : request.groups) {
    // Seed by seed, so that a run that is stopped can still be read with fewer seeds.
    for (int seed = 0; seed < group.seeds; ++seed) {
      for (const Subject& subject : group.subjects) {
        for (const Contestant& contestant : request.contestants) {
          const Job job{&contestant, &subject, request.first_seed + seed};
          if (has(request.redo, contestant.label())) results.forget(job.name());
          const Outcome* kept = results.find(job.name());
          // A refusal costs nothing to repeat, and may no longer hold.
          if (kept == nullptr || kept->ending == Ending::unfit) jobs.push_back(job);
        }
      }
    }
  }
  const lab::Progress show = lab::progress_bar("running");
  const auto count = static_cast<int>(jobs.size());
  host::ThreadPool(request.threads)
      .in_order(
          count,
          [&](int job) { return jobs[job].contestant->run(*jobs[job].subject, jobs[job].seed); },
          [&](int job, const Outcome& outcome) {
            results.add(jobs[job].name(), outcome);
            show((job + 1.0) / count);
          });
}

Part standings_of(const Group& group, const Request& request, const Results& results) {
  Part part;
  part.title = group.title;
  part.seeds = group.seeds;
  for (const Subject& subject : group.subjects) part.families.push_back(subject.name);
  for (const Contestant& contestant : request.contestants) {
    std::vector<Outcomes> by_family;
    for (const Subject& subject : group.subjects) {
      Outcomes& outcomes = by_family.emplace_back();
      for (int seed = 0; seed < group.seeds; ++seed)
        outcomes.push_back(*results.find(contestant.run_name(subject, request.first_seed + seed)));
    }
    part.add(contestant.label(), by_family);
  }
  return part;
}

void run(const std::vector<std::string>& arguments) {
  if (has(arguments, "--help")) return lab::print(kUsage);
  lab::Flags flags(arguments);
  const Request request = read_request(flags);
  std::filesystem::create_directories(request.folder);
  Results results(request.folder + "/runs.csv");
  run_what_is_missing(request, results);

  std::vector<Part> parts;
  parts.reserve(request.groups.size());
  for (const Group& group : request.groups) parts.push_back(standings_of(group, request, results));
  const std::string tables = markdown(parts);
  host::replace_file(request.folder + "/suite.md", tables);
  host::replace_file(request.folder + "/suite.svg", picture(parts));
  lab::print(tables);
}

}  // namespace
}  // namespace rung::suite

int main(int argc, char** argv) try {
  rung::lab::start_terminal("rung-suite");
  rung::suite::run({argv + std::min(argc, 1), argv + argc});
  return 0;
} catch (const rung::lab::UsageError& error) {
  rung::lab::remark(error.what());
  return 2;
} catch (const std::exception& error) {
  rung::lab::remark(error.what());
  return 1;
}
