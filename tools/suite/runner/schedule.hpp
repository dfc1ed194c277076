// What someone who knows a family would write by hand: it walks the family's route from its easy
// end, further after each update in which the learner did well. It is told which way is harder
// and which tasks are decoys, so it is no rival. It shows whether there is anything to win.
#pragma once

#include "../disguise.hpp"

namespace rung::suite {

// The disguise must outlive it.
std::shared_ptr<Teacher> make_schedule(const Disguise& disguise, std::uint64_t seed);

}  // namespace rung::suite
