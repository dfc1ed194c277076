// The C API's columns of lessons and episodes, read a row at a time.
#pragma once

#include "convert.hpp"

namespace rung::c {

class Columns final : public ResultBatch {
 public:
  // Without `episodes`, every episode is empty. All three must outlive this.
  Columns(const TaskSpace& space, const rung_lessons& lessons, const rung_episodes* episodes)
      : space_(space), lessons_(lessons), episodes_(episodes) {}

  // These refuse a missing column: the first of those that tasks and episodes need.
  Status check_tasks() const {
    RUNG_TRY(check_size(lessons_));
    if (episodes_ != nullptr) RUNG_TRY(check_size(*episodes_));
    RUNG_TRY(require(size() >= 0, Code::out_of_range, "lessons.count"));
    RUNG_TRY(has(lessons_.index != nullptr || !space_.finite(), "lessons.index"));
    RUNG_TRY(has(lessons_.context != nullptr || space_.finite(), "lessons.context"));
    return has(episodes_ == nullptr || episodes_->total_return != nullptr, "episodes.total_return");
  }
  Status check() const {
    RUNG_TRY(check_tasks());
    RUNG_TRY(has(lessons_.serial != nullptr, "lessons.serial"));
    RUNG_TRY(has(lessons_.probability != nullptr, "lessons.probability"));
    return has(lessons_.origin != nullptr, "lessons.origin");
  }

  int size() const override { return lessons_.count; }

  Task task(int place) const {
    if (!space_.finite()) return Task::at({context(place), space_.dims});
    const int index = lessons_.index[place];
    return index >= 0 && index < space_.tasks ? space_.task(index) : Task(index);
  }
  Lesson lesson(int place) const override {
    return {task(place), lessons_.serial[place], lessons_.probability[place],
            lessons_.origin[place]};
  }
  Episode episode(int place) const override {
    if (episodes_ == nullptr) return {};
    const rung_episodes& all = *episodes_;
    return {all.total_return[place], all.success != nullptr && all.success[place] != 0,
            all.steps != nullptr ? all.steps[place] : 0,
            all.grade != nullptr ? std::optional(all.grade[place]) : std::nullopt};
  }

  void put(int place, const Lesson& lesson) const {
    if (lessons_.index != nullptr) lessons_.index[place] = lesson.task.index;
    if (lessons_.context != nullptr)
      std::copy_n(lesson.task.context.begin(), space_.dims, context(place));
    lessons_.serial[place] = lesson.serial;
    lessons_.probability[place] = lesson.probability;
    lessons_.origin[place] = lesson.origin;
  }

 private:
  Status has(bool given, const char* column) const {
    return require(given || size() == 0, Code::missing, column);
  }
  float* context(int place) const {
    return lessons_.context + static_cast<std::ptrdiff_t>(place) * space_.dims;
  }

  const TaskSpace& space_;
  const rung_lessons& lessons_;
  const rung_episodes* episodes_;
};

}  // namespace rung::c
