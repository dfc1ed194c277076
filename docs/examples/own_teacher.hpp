// A teacher of your own: it practises each task in proportion to how often it lately failed.
#pragma once

#include "rung/teach/rule.hpp"

struct StubbornConfig : rung::TeacherConfig {
  float rate = 0.1F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(rung::Setting{"rate", 0, 1, "weight of the newest episode"}, rate);
  }
};

class Stubborn : public rung::Rule<StubbornConfig> {
 public:
  static constexpr rung::TeacherTraits kTraits{"stubborn", rung::kFiniteSpaces};

 protected:
  void start(const Config& config, const Buffers& /*buffers*/) override {
    rate_ = config.rate;
    weights().fill(1.0F);
    set_exploration(0.1F);
  }
  void on_record(const rung::Lesson& lesson, const rung::Result& result) override {
    const float failures = weights()[lesson.task.index];
    weights().set(lesson.task.index, failures + rate_ * (1.0F - result.success - failures));
  }

 private:
  float rate_ = 0.0F;
};
