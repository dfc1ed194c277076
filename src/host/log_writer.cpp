#include <algorithm>

#include "log_columns.hpp"
#include "rung/host/log_file.hpp"
#include "rung/host/text.hpp"

namespace rung::host {
namespace {

constexpr int kEncodingSize = std::tuple_size_v<TrajectoryEncoding>;

}  // namespace

LogWriter::LogWriter(const TaskSpace& space, bool with_trajectories)
    : space_(space),
      context_columns_(std::max(space.dims, with_trajectories ? kEncodingSize : 0)) {}

void LogWriter::add_heading() {
  for (int column = 0; column < kFirstContext + context_columns_; ++column) {
    text_ += (column > 0 ? "," : "") + column_name(column);
  }
  text_ += '\n';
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

void LogWriter::start(std::uint64_t seed, const std::optional<Task>& target) {
  resume(seed);
  add_row("start",
          target ? task_cells(space_.finite() ? space_.task(target->index) : *target) : Cells());
}

Status LogWriter::add(const Event& event) {
  const bool has_task = event.kind == EventKind::episode || event.kind == EventKind::validation;
  Cells cells = has_task ? task_cells(event.task) : Cells(kFirstContext + context_columns_);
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
  } else if (event.kind == EventKind::trajectory) {
    RUNG_TRY(
        require(context_columns_ >= kEncodingSize, Code::unsupported, "a trajectory in this log"));
    for (int i = 0; i < kEncodingSize; ++i)
      cells[kFirstContext + i] = shortest(event.task.context[i]);
  }
  add_row(kEventNames[static_cast<int>(event.kind)], std::move(cells));
  return {};
}

void LogWriter::end() { add_row("end", {}); }

LogWriter::Cells LogWriter::task_cells(const Task& task) const {
  Cells cells(kFirstContext + context_columns_);
  if (space_.finite()) cells[kTask] = std::to_string(task.index);
  for (int dim = 0; dim < space_.dims; ++dim)
    cells[kFirstContext + dim] = shortest(task.context[dim]);
  return cells;
}

void LogWriter::add_row(std::string_view kind, Cells cells) {
  cells.resize(kFirstContext + context_columns_);
  cells[kLifetime] = lifetime_;
  cells[kEvent] = kind;
  text_ += join(cells, ",");
  text_ += '\n';
}

}  // namespace rung::host
