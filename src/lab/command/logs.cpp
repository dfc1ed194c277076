// The flags that say how to read logs, and the report command.
#include <filesystem>

#include "commands.hpp"
#include "outputs.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {
namespace {

std::optional<host::SolvedRule> read_solved_rule(Flags& flags) {
  const auto rate = flags.values(Setting{"solved_success_rate", 0, 1, ""});
  const auto score = flags.values(Setting{"solved_return", -kMaxMagnitude, kMaxMagnitude, ""});
  const auto window = flags.count("solved_window", 1, 1000000);
  if (rate && score) throw UsageError("give --solved-success-rate or --solved-return, not both");
  if (!rate && !score) {
    if (window) throw UsageError("--solved-window needs --solved-success-rate or --solved-return");
    return std::nullopt;
  }
  host::SolvedRule rule{rate.has_value(), (rate ? *rate : *score)[0]};
  rule.window = static_cast<int>(window.value_or(rule.window));
  return rule;
}

}  // namespace

LogFlags::LogFlags(Flags& flags, const Environments& environments)
    : target_(flags.text("target")), solved_(read_solved_rule(flags)) {
  if (flags.text("env") || environments.size() == 1)
    environment_ = &read_environment(flags, environments);
  if (const auto columns = flags.text("task_columns"))
    options_.task_columns = host::split(*columns, ",");
  if (environment_ != nullptr && !environment_->draw) {
    options_.space = host::LoggedSpace::of(environment_->problem.space);
    options_.target = environment_->problem.target;
    options_.dimension_names = environment_->dimension_names;
    options_.task_names = environment_->task_names;
  }
  for (const std::string& argument : flags.files()) {
    std::error_code ignored;
    const std::size_t equals =
        std::filesystem::exists(argument, ignored) ? std::string::npos : argument.rfind('=');
    const std::string& path = paths_.emplace_back(argument.substr(equals + 1));
    if (equals != std::string::npos) teachers_[path] = argument.substr(0, equals);
  }
}

host::Logs LogFlags::read() const {
  host::Logs logs = host::read_logs(paths_, options_);
  for (const std::string& note : logs.notes) remark(note);
  if (logs.lifetimes.empty())
    throw host::Error("there is no lifetime in " + host::join(paths_, ", "));

  std::optional<Task> target;
  if (target_) {
    Environment logged;
    logged.name = "these logs";
    logged.problem.space = logs.space.view();
    logged.dimension_names = logs.dimension_names;
    logged.task_names = logs.task_names;
    if (environment_ != nullptr && logs.space == options_.space)
      logged.targets = environment_->targets;
    target = parse_task(*target_, "--target", logged);
  }
  for (host::LoggedLifetime& lifetime : logs.lifetimes) {
    if (target) lifetime.target = target;
    if (teachers_.count(lifetime.file) > 0) lifetime.teacher = teachers_.at(lifetime.file);
    if (solved_) host::derive_solved(lifetime, logs.space.view(), *solved_);
  }
  return logs;
}

void report_command(Flags& flags, const Environments& environments) {
  const LogFlags logs(flags, environments);
  const auto page = flags.text("out") ? flags.text("out") : flags.text("report");
  const ComparisonFiles files(flags, page.value_or(""));
  flags.finish(1, SIZE_MAX);
  files.check(logs.paths());
  files.write(compare_logs(logs.read(), logs.paths()));
  if (!files.need_traces() && !flags.toggle("json"))
    remark("add --out FILE.html for the page, with its curves and heat maps");
}

}  // namespace rung::lab
