// Each stateful type lists its fields once:
//
//   void fields(Archive& archive) {
//     archive.label("bandit");
//     const int filled = archive.field(filled_, 0, scores_.size());
//     archive.field(cursor_, 0, filled);
//     archive.array(scores_);
//   }
//
// Sizing, the shape fingerprint, saving, verifying and loading are passes over that list (see
// checkpoint.hpp). Which fields are listed may depend on shapes, never on their values. Values
// are stored little-endian without padding, so the bytes are the same on every processor.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "rung/core/span.hpp"
#include "rung/core/status.hpp"

namespace rung {

// CRC-32 as in zlib. Pass an earlier result as `crc` to continue it.
std::uint32_t crc32(Span<const std::uint8_t> bytes, std::uint32_t crc = 0);

// The user's flash, file or buffer. Both functions return false on failure. Writes come in order.
struct Storage {
  void* context = nullptr;
  bool (*read)(void* context, std::uint32_t offset, void* data, std::uint32_t size) = nullptr;
  bool (*write)(void* context, std::uint32_t offset, const void* data,
                std::uint32_t size) = nullptr;
  std::uint32_t size = 0;  // Bytes that can be read or written.
};

// A storage over a buffer, which must outlive it.
Storage buffer_storage(Span<std::uint8_t> buffer);
Storage read_only_storage(Span<const std::uint8_t> buffer);

class Archive {
 public:
  enum class Pass : std::uint8_t { measure, save, verify, load, invalidate };

  // Covers the `bytes` bytes of `storage` from `offset` on.
  explicit Archive(Pass pass, const Storage& storage = {}, std::uint32_t offset = 0,
                   std::uint32_t bytes = 0);

  // These store nothing. They enter the fingerprint, as does every field's size.
  void label(const char* name);
  void shape(int size);

  // Names the flag that says whether the object may be used. It must be set before any pass,
  // and is cleared if a load fails half way.
  void guard(bool& initialised);

  // Each returns the stored value, even while verifying, so that later bounds can depend on it.
  // A float that is not finite, or an integer outside its bounds, is refused.
  float field(float& value);
  bool field(bool& value);
  std::uint32_t field(std::uint32_t& value);
  std::uint64_t field(std::uint64_t& value);
  int field(int& value, int low, int high);
  template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
  Enum field(Enum& value, Enum last) {
    int number = static_cast<int>(value);
    const auto stored = static_cast<Enum>(field(number, 0, static_cast<int>(last)));
    if (loading()) value = stored;
    return stored;
  }

  void array(Span<float> values);
  void array(Span<std::uint32_t> values);
  void array(Span<std::uint64_t> values);
  void array(Span<int> values, int low, int high);
  void array(Span<std::uint8_t> values, std::uint8_t high = 255);

  // Refuses stored values that contradict each other.
  void expect(bool consistent);
  // Fails the pass for another reason.
  void refuse(Status cause);

  // True in the one pass that changes fields: the time to rebuild what is derived from them.
  bool loading() const { return pass_ == Pass::load && status_.ok(); }

  // Ends the pass. Returns its first failure.
  Status finish();
  std::uint32_t bytes() const { return bytes_; }
  std::uint32_t fingerprint() const { return fingerprint_; }
  std::uint32_t checksum() const { return checksum_; }

 private:
  std::uint32_t exchange(std::uint32_t value, int size);
  void refill();
  void flush();

  Pass pass_;
  Storage storage_;
  std::uint32_t offset_;
  std::uint32_t end_;
  std::uint32_t bytes_ = 0;
  std::uint32_t fingerprint_ = 0;
  std::uint32_t checksum_ = 0;
  Status status_;
  bool consistent_ = true;
  std::array<std::uint8_t, 64> chunk_{};
  int chunk_used_ = 0;
  int chunk_size_ = 0;
};

}  // namespace rung
