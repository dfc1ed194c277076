// Whether a model that was made for one problem teaches it better than the general model does.
#pragma once

#include <string>
#include <vector>

#include "rung/core/archive.hpp"
#include "rung/meta/lifetime_cost.hpp"

namespace rung::host {

struct MetaCheck {
  // What was compared on the held-out lifetimes. Logs allow only the last.
  enum class Basis : std::uint8_t { steps, episodes, early_error };

  Basis basis = Basis::steps;
  int pairs = 0;
  // The geometric mean of the general model's figure over the new one's, and its 95% interval by
  // Student's t. With fewer than two pairs they are all 1.
  double gain = 1.0;
  double low = 1.0;
  double high = 1.0;
  // Otherwise the general model is handed back. The new one must be ahead, and 90% sure to be no
  // more than 10% behind.
  bool kept = false;

  // From the logarithm of each pair's ratio.
  static MetaCheck of(Basis basis, const std::vector<double>& log_gains);
  // What was checked, what was gained, and which model is handed back.
  std::string text() const;
};

// The costs of pairs of lifetimes with one seed: under the general model, and under the new one.
struct HeldOutCosts {
  static constexpr int kMostPairs = 1 << 16;

  std::vector<LifetimeCost> general;
  std::vector<LifetimeCost> own;

  MetaCheck check(CostUnit unit) const;
  // `trained` names the new model by its lifetimes. The costs of another one are not loaded.
  void fields(Archive& archive, int trained);
};

}  // namespace rung::host
