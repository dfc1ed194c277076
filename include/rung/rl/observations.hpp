// A table of observations, real or symbolic, for code whose sizes are known only at run time.
#pragma once

#include <cstdint>

#include "rung/core/archive.hpp"
#include "rung/core/arena.hpp"
#include "rung/rl/environment.hpp"

namespace rung {

// Consecutive observations: floats, or bytes if the signal is symbolic.
struct ObservationBatch {
  const void* data = nullptr;
  int count = 0;
};

// Refuses values that are not usable, and symbols past the last kind.
Status check_observations(Signal signal, ObservationBatch batch);

class Observations {
 public:
  constexpr Observations() = default;
  constexpr Observations(Arena& arena, Signal signal, int count)
      : signal_(signal),
        reals_(arena.take<float>(signal.kinds == 0 ? signal.size * count : 0)),
        symbols_(arena.take<std::uint8_t>(signal.kinds == 0 ? 0 : signal.size * count)) {}

  bool symbolic() const { return signal_.kinds > 0; }
  const void* at(int row) const {
    if (symbolic()) return symbols_.row(row, signal_.size).data();
    return reals(row).data();
  }
  Span<float> reals(int row) const { return reals_.row(row, signal_.size); }
  void set(int row, ObservationBatch batch) const;

  // For symbolic observations only.
  bool holds(int row, const void* observation) const;
  // A place among `places` that depends only on the observation.
  int place_of(const void* observation, int places) const;

  void fields(Archive& archive, int rows);

 private:
  Signal signal_;
  Span<float> reals_;
  Span<std::uint8_t> symbols_;
};

}  // namespace rung
