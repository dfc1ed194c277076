// The small form of a checkpoint as it was at one moment, to be written out a piece at a time.
// Most fields are copied. Steady arrays, which are most of the bytes, are read where they lie.
#pragma once

#include "rung/store/checkpoint.hpp"

namespace rung {

class FrozenState {
 public:
  // The room that take() needs.
  static std::uint32_t room_for(const State& state);

  // `room` and the objects must outlive the writing.
  Status take(const State& state, Span<std::uint8_t> room);
  std::uint32_t checkpoint_bytes() const { return envelope_.bytes(); }

  // Writes about `bytes` more. Fails if a steady array has changed since take().
  Status write(const Storage& storage, std::uint32_t bytes);
  bool written() const { return progress_.written == checkpoint_bytes(); }
  void rewind() { progress_ = {}; }

 private:
  static constexpr int kMostSteadyArrays = 8;  // Any more are copied.

  struct Progress {
    std::uint32_t written = 0;
    std::uint32_t checksum = 0;
    int copied = 0;  // Bytes of copy_.
    int array = 0;
    int value = 0;  // Within that array.
  };

  Status copy_to(const Storage& storage, const State& state, std::uint32_t& bytes);
  Status next_piece(Span<std::uint8_t> buffer, Span<const std::uint8_t>& piece);
  Status emit(const Storage& storage, Span<const std::uint8_t> bytes);

  Envelope envelope_;
  Span<const std::uint8_t> copy_;
  std::array<Archive::Deferred, kMostSteadyArrays> steady_{};
  int steady_count_ = 0;
  Progress progress_;
};

}  // namespace rung
