#include "rung/lab/meta_training.hpp"

#include "checkpointing.hpp"
#include "rung/host/files.hpp"
#include "rung/host/log_writer.hpp"
#include "rung/host/text.hpp"
#include "rung/host/thread_pool.hpp"
#include "rung/lab/flags.hpp"

namespace rung::lab {
namespace {

Setup only_setup(const Experiment& experiment) {
  if (experiment.environment().draw) {
    throw UsageError(experiment.environment().name +
                     " draws other tasks for each lifetime, so no one model can be made for them");
  }
  return experiment.setup(0);
}

RunIdentity identity_of(const Experiment& experiment, const MetaConfig& config,
                        const Problem& problem) {
  RunIdentity identity(FileKind::meta_training, experiment, config.teacher(), config.seed, problem);
  const Numbers budget{static_cast<float>(problem.budget.episodes),
                       static_cast<float>(problem.budget.steps)};
  const Numbers target_given{config.target ? 1.0F : 0.0F};
  identity.add("--episodes or --steps", budget);
  identity.add("whether --target is given", target_given);
  for (const auto& [setting, value] : Settings::of(config).entries) {
    if (std::string_view(setting.name) != "lifetimes")
      identity.add("the method's " + flag_name(setting.name), value);
  }
  std::vector<NamedValue> settings = host::version_1_settings(config);
  settings.insert(settings.end(), {{"budget", budget}, {"target_given", target_given}});
  identity.format_1_checksums = {format_1_checksum(problem, settings)};
  return identity;
}

struct Collected {
  int lifetimes = 0;
  std::uint64_t bytes = 0;
};

// The whole lifetimes that an earlier run of this same collection left in the log.
Collected collected_before(const CollectOptions& options, const std::string& heading,
                           const std::string& teacher) {
  if (!options.resume || host::start_of_earlier_file(options.log, 1).empty()) return {};
  const std::string text = host::read_file(options.log, host::kMostLogMegabytes);
  const auto expect = [&](bool same) {
    if (!same) throw host::Error(options.log + " is not a log of these seeds, tasks and teacher");
  };
  expect(text.rfind(heading, 0) == 0);
  Collected whole{0, heading.size()};
  for (std::size_t first = heading.size(), end = 0; first < text.size(); first = end + 1) {
    end = text.find('\n', first);
    if (end == std::string::npos) break;
    const std::string_view row = std::string_view(text).substr(first, end - first);
    const std::string label = std::to_string(options.first_seed + whole.lifetimes) + ",";
    expect(row.rfind(label, 0) == 0);
    expect(row.rfind(label + "start", 0) != 0 ||
           row.find('"' + teacher + '"') != std::string::npos);
    if (row.rfind(label + "end", 0) == 0) whole = {whole.lifetimes + 1, end + 1};
  }
  return whole;
}

}  // namespace

MetaConfig meta_config(const Experiment& experiment, const std::string& teacher, MetaUse use) {
  MetaConfig config = host::meta_config(teacher, use);
  config.targets = experiment.environment().meta_targets;
  if (experiment.changes().target) config.target = experiment.setup(0).problem.target;
  return config;
}

host::MetaResult meta_train(const Experiment& experiment, const MetaConfig& config,
                            const MetaTrainOptions& options) {
  const Setup setup = only_setup(experiment);
  Checkpointing checkpointing(options.checkpoint, identity_of(experiment, config, setup.problem));
  host::MetaOptions run;
  run.threads = options.threads;
  run.held_out_lifetimes = options.held_out_lifetimes;
  run.resume = checkpointing.resumed();
  run.save_every_seconds = checkpointing.interval_seconds();
  std::optional<host::Stored> for_stream;
  if (checkpointing.enabled()) {
    run.save = [&](host::Stored& checkpoint) {
      if (!checkpointing.only_at_the_end()) return checkpointing.save(checkpoint);
      for_stream = checkpoint;
    };
  }
  if (options.on_progress) {
    run.on_progress = [&](int done) {
      return options.on_progress(static_cast<double>(done) / config.lifetimes);
    };
  }
  host::MetaResult result = host::meta_train(setup.simulator, setup.problem, config, run);
  if (for_stream) checkpointing.save(*for_stream);
  if (!result.complete) checkpointing.fail_as_interrupted();
  result.stored.environment = host::to_name(experiment.environment().name);
  return result;
}

void collect(const Experiment& experiment, const MetaConfig& config,
             const CollectOptions& options) {
  const Setup setup = only_setup(experiment);
  const Model* model =
      experiment.entrants().empty() ? nullptr : experiment.plan(0, 0).teacher.model;
  const host::Collector collector(setup.simulator, setup.problem, config, model);
  const host::LogWriter blank(setup.problem.space, collector.has_trajectories());
  host::LogWriter heading_writer = blank;
  heading_writer.add_heading();
  const std::string heading = heading_writer.take();

  const Collected before = collected_before(options, heading, config.teacher());
  if (before.lifetimes >= config.lifetimes) return;
  host::GrowingFile log(options.log, before.bytes);
  host::ThreadPool(options.threads)
      .in_order(
          config.lifetimes - before.lifetimes,
          [&](int index) {
            const Assignment assignment =
                collector.assignment(options.first_seed + before.lifetimes + index);
            host::LogWriter writer = blank;
            writer.start(assignment.seed, assignment.target, config.teacher());
            collector.run(assignment, writer);
            writer.end();
            return writer.take();
          },
          [&](int index, const std::string& rows) {
            log.append(log.size() == 0 ? heading + rows : rows);
            const double done = (before.lifetimes + index + 1.0) / config.lifetimes;
            if (options.on_progress && !options.on_progress(done))
              throw Interrupted("interrupted; " + options.log + " holds the lifetimes so far");
          });
}

host::Stored fit(const host::Logs& logs, const MetaConfig& config, int threads,
                 const std::function<void(const std::string&)>& note) {
  const auto tell = [&](const std::string& sentence) {
    if (note) note(sentence);
  };
  const TaskSpace space = logs.space.view();
  std::optional<host::LifetimeFit> model;
  std::map<std::string, int> unfinished;
  for (const host::LoggedLifetime& lifetime : logs.lifetimes) {
    if (!lifetime.whole) {
      ++unfinished[lifetime.file];
      continue;
    }
    if (!model) model.emplace(config, space);
    const std::vector<Event> events = lifetime.events(space);
    try {
      model->add({lifetime.seed, lifetime.target, events});
    } catch (const host::Error& error) {
      throw host::Error(lifetime.file + ", lifetime " + host::quote(lifetime.label) + ": " +
                        error.what());
    }
  }
  for (const auto& [file, count] : unfinished) {
    tell(file + " is cut short: " +
         (count == 1 ? "its unfinished lifetime is"
                     : std::to_string(count) + " unfinished lifetimes are") +
         " left out");
  }
  if (!model) throw host::Error("the logs have no whole lifetime, from a start row to an end row");
  return model->finish(threads, tell);
}

}  // namespace rung::lab
