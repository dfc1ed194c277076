// Turns an episode into a success from 0 to 1, so that every rule works with any environment.
//
// In order of preference: the user's threshold on the return; the episode's grade; its success
// flag, once any episode has set one; and until then its return, scaled to the range of recent
// returns, which makes the return's unit and offset irrelevant.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/core/settings.hpp"
#include "rung/teach/lesson.hpp"

namespace rung {

enum class SuccessSource : std::uint8_t { automatic, environment, scaled_return };

struct SuccessConfig {
  SuccessSource source = SuccessSource::automatic;
  std::optional<float> threshold{};

  // The config of a teacher that reads success calls this from its settings().
  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"success_from", 0, 2,
                  "what success is; auto scales the return until the environment reports one",
                  "auto|environment|return"},
          source);
    visit(Setting{"success_return", -kMaxMagnitude, kMaxMagnitude,
                  "if given, an episode succeeds when its return reaches this"},
          threshold);
  }
};

// An episode as a rule sees it.
struct Result {
  float total_return = 0.0F;  // As it was given.
  int steps = 0;
  float success = 0.0F;  // From 0 to 1.
  // True if `success` is only the scaled return, since the environment has never reported one.
  bool from_return = false;
  // True for the one result that ends that. All earlier episodes have turned out to be failures.
  bool first_reported = false;
  std::uint64_t number = 0;  // The lesson's place in the order of issue, from 1.
};

// The range of recent values. A value outside it at most doubles it, and it shrinks slowly, so one
// freak value does no lasting harm.
class RecentRange {
 public:
  float low() const { return low_; }
  float high() const { return high_; }
  // From 0 at low() to 1 at high(), and no farther. 0 while the range has no width.
  float scale(float value) const;
  // The range forgets over about `memory` values.
  void add(float value, float memory);
  void fields(Archive& archive);

 private:
  float low_ = 0.0F;
  float high_ = 0.0F;
  bool started_ = false;
};

class SuccessJudge {
 public:
  void start(const SuccessConfig& config);

  Result judge(const Episode& episode, float concurrency);
  // Whether success is, for now, only the scaled return.
  bool from_return() const;
  // It is kept whatever success is, so that any rule can scale a return.
  const RecentRange& returns() const { return returns_; }

  void fields(Archive& archive);
  // For state that was learned from the environment's flag alone, which must go on that way.
  void assume_reported() { reported_ = true; }

 private:
  RecentRange returns_;
  float threshold_ = 0.0F;
  bool has_threshold_ = false;
  SuccessSource source_ = SuccessSource::automatic;
  bool reported_ = false;
};

}  // namespace rung
