#include "rung/core/archive.hpp"

#include <algorithm>
#include <cstring>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

// Four bits at a time: a 64-byte table, where the usual one takes a kilobyte of flash.
constexpr std::array<std::uint32_t, 16> kCrcTable = [] {
  std::array<std::uint32_t, 16> table{};
  for (std::uint32_t nibble = 0; nibble < 16; ++nibble) {
    std::uint32_t crc = nibble;
    for (int i = 0; i < 4; ++i) crc = (crc >> 1U) ^ ((crc & 1U) * 0xEDB88320U);
    table[nibble] = crc;
  }
  return table;
}();

}  // namespace

std::uint32_t crc32(Span<const std::uint8_t> bytes, std::uint32_t crc) {
  crc = ~crc;
  for (const std::uint8_t byte : bytes) {
    crc ^= byte;
    crc = (crc >> 4U) ^ kCrcTable[crc & 15U];
    crc = (crc >> 4U) ^ kCrcTable[crc & 15U];
  }
  return ~crc;
}

Storage read_only_storage(Span<const std::uint8_t> buffer) {
  Storage storage;
  storage.context = const_cast<std::uint8_t*>(buffer.data());
  storage.read = [](void* context, std::uint32_t offset, void* data, std::uint32_t size) {
    std::memcpy(data, static_cast<const std::uint8_t*>(context) + offset, size);
    return true;
  };
  storage.size = static_cast<std::uint32_t>(buffer.size());
  return storage;
}

Storage buffer_storage(Span<std::uint8_t> buffer) {
  Storage storage = read_only_storage(buffer);
  storage.write = [](void* context, std::uint32_t offset, const void* data, std::uint32_t size) {
    std::memcpy(static_cast<std::uint8_t*>(context) + offset, data, size);
    return true;
  };
  return storage;
}

Archive::Archive(Pass pass, const Storage& storage, std::uint32_t offset, std::uint32_t bytes)
    : pass_(pass), storage_(storage), offset_(offset), end_(offset + bytes) {}

void Archive::label(const char* name) {
  for (; *name != '\0'; ++name) shape(*name);
}

// FNV-1a over whole words.
void Archive::shape(int size) {
  fingerprint_ = (fingerprint_ ^ static_cast<std::uint32_t>(size)) * 16777619U + 1U;
}

void Archive::guard(bool& initialised) {
  if (pass_ == Pass::invalidate) initialised = false;
  if (!initialised) refuse({Code::not_initialised, "an object to save or load"});
}

void Archive::refuse(Status cause) {
  if (status_.ok()) status_ = cause;
}

float Archive::field(float& value) {
  const std::uint32_t bits = exchange(float_bits(value), 4);
  float stored = 0.0F;
  std::memcpy(&stored, &bits, sizeof stored);
  expect(is_finite(stored));
  if (loading()) value = stored;
  return stored;
}

bool Archive::field(bool& value) {
  const std::uint32_t stored = exchange(value ? 1 : 0, 1);
  expect(stored <= 1);
  if (loading()) value = stored != 0;
  return stored != 0;
}

std::uint32_t Archive::field(std::uint32_t& value) {
  const std::uint32_t stored = exchange(value, 4);
  if (loading()) value = stored;
  return stored;
}

std::uint64_t Archive::field(std::uint64_t& value) {
  const std::uint64_t low = exchange(static_cast<std::uint32_t>(value), 4);
  const std::uint64_t high = exchange(static_cast<std::uint32_t>(value >> 32U), 4);
  const std::uint64_t stored = low | high << 32U;
  if (loading()) value = stored;
  return stored;
}

int Archive::field(int& value, int low, int high) {
  const auto stored = static_cast<std::int32_t>(exchange(static_cast<std::uint32_t>(value), 4));
  const bool within = stored >= low && stored <= high;
  expect(within);
  if (!within) return low;
  if (loading()) value = stored;
  return stored;
}

void Archive::array(Span<float> values) {
  shape(values.size());
  for (float& value : values) field(value);
}

void Archive::array(Span<std::uint32_t> values) {
  shape(values.size());
  for (std::uint32_t& value : values) field(value);
}

void Archive::array(Span<std::uint64_t> values) {
  shape(values.size());
  for (std::uint64_t& value : values) field(value);
}

void Archive::array(Span<int> values, int low, int high) {
  shape(values.size());
  for (int& value : values) field(value, low, high);
}

void Archive::array(Span<std::uint8_t> values, std::uint8_t high) {
  shape(values.size());
  for (std::uint8_t& value : values) {
    const auto stored = static_cast<std::uint8_t>(exchange(value, 1));
    expect(stored <= high);
    if (loading()) value = stored;
  }
}

void Archive::expect(bool consistent) { consistent_ = consistent_ && consistent; }

Status Archive::finish() {
  if (pass_ == Pass::save) flush();
  RUNG_TRY(status_);
  return require(consistent_, Code::corrupt, "a value in the checkpoint");
}

// Writes `value` or reads its replacement, as the pass requires.
std::uint32_t Archive::exchange(std::uint32_t value, int size) {
  shape(size);
  bytes_ += static_cast<std::uint32_t>(size);
  if (pass_ == Pass::measure || pass_ == Pass::invalidate) return value;
  std::uint32_t stored = 0;
  for (int shift = 0; shift < 8 * size && status_.ok(); shift += 8) {
    if (pass_ == Pass::save) {
      chunk_[chunk_used_++] = static_cast<std::uint8_t>(value >> shift);
      if (chunk_used_ == static_cast<int>(chunk_.size())) flush();
    } else {
      if (chunk_used_ == chunk_size_) refill();
      stored |= std::uint32_t{chunk_[chunk_used_++]} << shift;
    }
  }
  return pass_ == Pass::save || !status_.ok() ? value : stored;
}

void Archive::refill() {
  const std::uint32_t size = std::min<std::uint32_t>(chunk_.size(), end_ - offset_);
  if (size == 0 || !storage_.read(storage_.context, offset_, chunk_.data(), size)) {
    status_ = {Code::io_failed, "reading the checkpoint"};
  }
  offset_ += size;
  chunk_size_ = static_cast<int>(size);
  chunk_used_ = 0;
  checksum_ = crc32({chunk_.data(), chunk_size_}, checksum_);
}

void Archive::flush() {
  const auto size = static_cast<std::uint32_t>(chunk_used_);
  if (size > 0 && status_.ok() && !storage_.write(storage_.context, offset_, chunk_.data(), size)) {
    status_ = {Code::io_failed, "writing the checkpoint"};
  }
  checksum_ = crc32({chunk_.data(), chunk_used_}, checksum_);
  offset_ += size;
  chunk_used_ = 0;
}

}  // namespace rung
