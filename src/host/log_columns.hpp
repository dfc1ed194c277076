// The names in a log, which its writer and its readers share.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace rung::host {

enum LogColumn {
  kLifetime,
  kEvent,
  kTask,
  kProbability,
  kReturn,
  kSuccess,
  kSteps,
  kReturnBefore,
  kPolicyLoss,
  kValueLoss,
  kEntropy,
  // These are written after the contexts. Format 1 lacks them.
  kTeacher,
  kKl,
  kClipFraction,
  kExplainedVariance,
  kTime,  // Only in a Stable-Baselines3 monitor.
  kFirstContext,
};

inline std::string column_name(int column) {
  constexpr std::array<const char*, kFirstContext> kNames{"lifetime",
                                                          "event",
                                                          "task",
                                                          "probability",
                                                          "return",
                                                          "success",
                                                          "steps",
                                                          "return_before",
                                                          "policy_loss",
                                                          "value_loss",
                                                          "entropy",
                                                          "teacher",
                                                          "kl",
                                                          "clip_fraction",
                                                          "explained_variance",
                                                          "t"};
  return column < kFirstContext ? kNames[column]
                                : "context_" + std::to_string(column - kFirstContext + 1);
}

// In the order of EventKind.
inline constexpr std::array<std::string_view, 5> kEventNames{"episode", "update", "validation",
                                                             "trajectory", "solved"};

}  // namespace rung::host
