// The names of the general model's rows and columns, for its file and for the ablation.
#pragma once

#include <string_view>

#include "rung/teach/scorer.hpp"

namespace rung::suite {

inline constexpr std::string_view kOutputNames[] = {"log_chance",
                                                    "log_failure",
                                                    "chance",
                                                    "length",
                                                    "practice",
                                                    "spread",
                                                    "progress",
                                                    "effort",
                                                    "monotony",
                                                    "distance",
                                                    "detour",
                                                    "aim_share",
                                                    "search_share",
                                                    "prior_episodes",
                                                    "failure_credit",
                                                    "step",
                                                    "pull",
                                                    "pull_spread",
                                                    "fresh_share",
                                                    "line_share",
                                                    "line_reach",
                                                    "probe_share",
                                                    "candidate_parents",
                                                    "retreat_share",
                                                    "sharpness",
                                                    "level_drift",
                                                    "shape_drift",
                                                    "slope",
                                                    "decisiveness",
                                                    "effort_aversion",
                                                    "fast_memory",
                                                    "middle_memory",
                                                    "slow_memory"};
static_assert(std::size(kOutputNames) == Output::count);

inline constexpr std::string_view kCueNames[] = {
    "one",       "return_only",  "unrelated_tasks", "whole_space", "environments",  "youth",
    "grade",     "chosen_grade", "progress",        "aim_success", "aim_return",    "aim_spread",
    "aim_trend", "aim_forecast", "aim_score",       "fast_memory", "middle_memory", "slow_memory"};
static_assert(std::size(kCueNames) == Cue::count);

}  // namespace rung::suite
