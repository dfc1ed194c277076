#include "rung/host/log_writer.hpp"

#include <algorithm>
#include <tuple>

#include "log_columns.hpp"
#include "rung/host/csv.hpp"
#include "rung/host/text.hpp"

namespace rung::host {
namespace {

constexpr int kEncodingSize = std::tuple_size_v<TrajectoryEncoding>;

}  // namespace

LogWriter::LogWriter(const TaskSpace& space, bool with_trajectories)
    : space_(space),
      context_columns_(std::max(space.dims, with_trajectories ? kEncodingSize : 0)) {}

void LogWriter::add_heading() {
  Cells names = blank_cells();
  for (std::size_t column = 0; column < names.size(); ++column)
    names[column] = column_name(static_cast<int>(column));
  add_line(names);
  if (space_.kind == SpaceKind::discrete) {
    add_row("tasks", task_cells(space_.tasks));
  } else if (space_.kind == SpaceKind::box) {
    add_row("low", task_cells(Task::at(space_.low)));
    add_row("high", task_cells(Task::at(space_.high)));
  } else {
    for (int index = 0; index < space_.tasks; ++index)
      add_row("instance", task_cells(space_.task(index)));
  }
}

void LogWriter::start(std::uint64_t seed, const std::optional<Task>& target,
                      std::string_view teacher) {
  lifetime_ = std::to_string(seed);
  Cells cells =
      target ? task_cells(space_.finite() ? space_.task(target->index) : *target) : blank_cells();
  if (!teacher.empty()) cells[kTeacher] = csv_text(teacher);
  add_row("start", std::move(cells));
}

void LogWriter::resume(std::uint64_t seed, std::string_view header) {
  lifetime_ = std::to_string(seed);
  format_1_ = !header.empty() && header.find(column_name(kTeacher)) == std::string_view::npos;
}

Status LogWriter::add(const Event& event) {
  const bool has_task = event.kind == EventKind::episode || event.kind == EventKind::validation;
  Cells cells = has_task ? task_cells(event.task) : blank_cells();
  if (has_task) cells[kReturn] = shortest(event.value);
  if (event.kind == EventKind::episode) {
    cells[kProbability] = shortest(event.probability);
    cells[kSuccess] = event.success != 0 ? "1" : "0";
    cells[kSteps] = std::to_string(event.steps);
  } else if (event.kind == EventKind::validation) {
    cells[kReturnBefore] = shortest(event.before);
  } else if (event.kind == EventKind::update) {
    cells[kPolicyLoss] = shortest(event.losses.policy);
    cells[kValueLoss] = shortest(event.losses.value);
    cells[kEntropy] = shortest(event.losses.entropy);
    if (student_ != nullptr) {
      const UpdateStatistics statistics = student_->statistics();
      cells[kKl] = shortest(statistics.kl);
      cells[kClipFraction] = shortest(statistics.clip_fraction);
      cells[kExplainedVariance] = shortest(statistics.explained_variance);
    }
  } else if (event.kind == EventKind::trajectory) {
    RUNG_TRY(
        require(context_columns_ >= kEncodingSize, Code::unsupported, "a trajectory in this log"));
    for (int i = 0; i < kEncodingSize; ++i)
      cells[kFirstContext + i] = shortest(event.task.context[i]);
  }
  add_row(kEventNames[static_cast<int>(event.kind)], std::move(cells));
  return {};
}

void LogWriter::add_score(float score) {
  if (format_1_) return;
  Cells cells = blank_cells();
  cells[kReturn] = shortest(score);
  add_row("score", std::move(cells));
}

void LogWriter::end() { add_row("end", blank_cells()); }

LogWriter::Cells LogWriter::blank_cells() const { return Cells(kFirstContext + context_columns_); }

LogWriter::Cells LogWriter::task_cells(const Task& task) const {
  Cells cells = blank_cells();
  if (space_.finite()) cells[kTask] = std::to_string(task.index);
  for (int dim = 0; dim < space_.dims; ++dim)
    cells[kFirstContext + dim] = shortest(task.context[dim]);
  return cells;
}

void LogWriter::add_row(std::string_view kind, Cells cells) {
  cells[kLifetime] = lifetime_;
  cells[kEvent] = kind;
  add_line(cells);
}

void LogWriter::add_line(const Cells& cells) {
  const auto add = [&](int first, int end) {
    for (int column = first; column < end; ++column) (text_ += cells[column]) += ',';
  };
  add(0, kTeacher);
  add(kFirstContext, kFirstContext + context_columns_);
  if (!format_1_) add(kTeacher, kTime);
  text_.back() = '\n';
}

}  // namespace rung::host
