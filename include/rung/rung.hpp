// All of rung that needs no operating system. It may follow the headers of Arduino, Qt or X11.
#pragma once

// clang-format off
#include "rung/core/macros_aside.hpp"
// clang-format on

#include "rung/core/version.hpp"
#include "rung/math/product.hpp"
#include "rung/meta/meta_trainer.hpp"
#include "rung/nn/operations.hpp"
#include "rung/rl/ppo.hpp"
#include "rung/store/checkpoint.hpp"
#include "rung/store/flash_slots.hpp"
#include "rung/store/sliced_save.hpp"
#include "rung/teach/accel.hpp"
#include "rung/teach/adr.hpp"
#include "rung/teach/alp_gmm.hpp"
#include "rung/teach/bandit.hpp"
#include "rung/teach/currot.hpp"
#include "rung/teach/ladder.hpp"
#include "rung/teach/learnability.hpp"
#include "rung/teach/manual.hpp"
#include "rung/teach/mmacl.hpp"
#include "rung/teach/mmacl_online.hpp"
#include "rung/teach/mmacl_paper.hpp"
#include "rung/teach/plr.hpp"
#include "rung/teach/procurl.hpp"
#include "rung/teach/random.hpp"
#include "rung/teach/round_robin.hpp"
#include "rung/teach/space.hpp"
#include "rung/teach/space_paper.hpp"
#include "rung/teach/spdl.hpp"
#include "rung/teach/statistics.hpp"
#include "rung/teach/target.hpp"
#include "rung/teach/uniform.hpp"
#include "rung/train/evaluation.hpp"
#include "rung/train/trainer.hpp"

// clang-format off
#include "rung/core/macros_back.hpp"
// clang-format on
