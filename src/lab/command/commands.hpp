// Each command reads its flags, does its work and prints its result, or throws.
#pragma once

#include <string>

#include "rung/lab/flags.hpp"

namespace rung::lab {

void train(Flags& flags);
void compare(Flags& flags);
void meta_train(Flags& flags);
void collect(Flags& flags);
void fit(Flags& flags);
void export_file(Flags& flags);
void inspect(Flags& flags);

// The usage, or the settings of one topic: a teacher's name, "learner" or "meta-train".
std::string help(const std::string& topic);

}  // namespace rung::lab
