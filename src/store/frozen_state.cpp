#include "rung/store/frozen_state.hpp"

#include <algorithm>

#include "rung/core/finite.hpp"

namespace rung {

std::uint32_t FrozenState::room_for(const State& state) {
  const auto discard = [](void*, std::uint32_t, const void*, std::uint32_t) { return true; };
  std::uint32_t bytes = 0;
  // Objects that cannot be saved are refused by take().
  static_cast<void>(FrozenState().copy_to({nullptr, nullptr, discard, UINT32_MAX}, state, bytes));
  return bytes;
}

Status FrozenState::copy_to(const Storage& storage, const State& state, std::uint32_t& bytes) {
  Archive archive;
  archive.small_ = true;
  archive.storage_ = storage;
  archive.deferred_ = steady_;
  const Status status = state.write_payload(archive);
  steady_count_ = archive.deferred_count_;
  bytes = archive.chunk_offset_;
  return status;
}

Status FrozenState::take(const State& state, Span<std::uint8_t> room) {
  std::uint32_t bytes = 0;
  const Status status = copy_to(buffer_storage(room), state, bytes);
  RUNG_TRY(
      require(status.code() != Code::too_small, Code::too_small, "the room of the save in slices"));
  RUNG_TRY(status);
  copy_ = room.first(static_cast<int>(bytes));
  for (const Archive::Deferred& array : Span(steady_.data(), steady_count_))
    bytes += 4 * static_cast<std::uint32_t>(array.values.size());
  envelope_.payload_bytes = bytes;
  rewind();
  return {};
}

Status FrozenState::write(const Storage& storage, std::uint32_t bytes) {
  for (const Archive::Deferred& array : Span(steady_.data(), steady_count_)) {
    RUNG_TRY(require(*array.revision == array.revision_seen, Code::changed,
                     "a network that was being saved"));
  }
  const std::uint32_t start = progress_.written;
  if (start == 0) RUNG_TRY(emit(storage, envelope_.header()));
  const std::uint32_t payload_end = Envelope::kHeaderBytes + envelope_.payload_bytes;
  std::array<std::uint8_t, 128> buffer{};
  do {
    Span<const std::uint8_t> piece;
    RUNG_TRY(next_piece(buffer, piece));
    progress_.checksum = crc32(piece, progress_.checksum);
    RUNG_TRY(emit(storage, piece));
  } while (progress_.written < payload_end && progress_.written - start < bytes);
  if (progress_.written < payload_end) return {};
  put_word(buffer.data(), progress_.checksum);
  return emit(storage, {buffer.data(), Envelope::kChecksumBytes});
}

// Copied bytes up to the next steady array, or else some of that array's values.
Status FrozenState::next_piece(Span<std::uint8_t> buffer, Span<const std::uint8_t>& piece) {
  const bool arrays_left = progress_.array < steady_count_;
  const int stop = arrays_left ? static_cast<int>(steady_[progress_.array].offset) : copy_.size();
  if (progress_.copied < stop || !arrays_left) {
    piece = copy_.slice(progress_.copied, std::min(stop - progress_.copied, buffer.size()));
    progress_.copied += piece.size();
    return {};
  }
  const Span<const float> array = steady_[progress_.array].values;
  const Span<const float> values =
      array.slice(progress_.value, std::min(array.size() - progress_.value, buffer.size() / 4));
  std::uint8_t* place = buffer.data();
  for (const float value : values) {
    RUNG_TRY(require(is_finite(value), Code::corrupt, "a value in the checkpoint"));
    put_word(place, float_bits(value));
    place += 4;
  }
  piece = buffer.first(4 * values.size());
  progress_.value += values.size();
  if (progress_.value == array.size()) {
    progress_.value = 0;
    ++progress_.array;
  }
  return {};
}

Status FrozenState::emit(const Storage& storage, Span<const std::uint8_t> bytes) {
  RUNG_TRY(write_bytes(storage, progress_.written, bytes));
  progress_.written += static_cast<std::uint32_t>(bytes.size());
  return {};
}

}  // namespace rung
