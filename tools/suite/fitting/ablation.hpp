// What the general model gains on the training families, and what each of its inputs is worth.
#pragma once

#include "rung/host/thread_pool.hpp"
#include "rung/lab/table.hpp"
#include "weights_file.hpp"

namespace rung::suite {

struct Sample {
  std::uint64_t first_seed = 0;
  int problems = 0;
};

// Each model's gain over `uniform`, by family and by kind of problem.
lab::Table score_models(const std::vector<std::string>& paths, const Sample& sample,
                        host::ThreadPool& pool);

// The steps without each group of inputs, over the steps with all. A feature's coefficient is set
// to 0, and a cue is held at its mean. The other weights are not fitted again.
lab::Table ablate(const Weights& weights, const Sample& sample, host::ThreadPool& pool);

}  // namespace rung::suite
