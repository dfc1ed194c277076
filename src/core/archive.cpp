// An archive's values, arrays and tables. sections.cpp has its sections and named values.
#include "rung/core/archive.hpp"

#include <algorithm>
#include <cstring>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

// FNV-1a over whole words.
std::uint32_t mix(std::uint32_t hash, std::uint32_t word) { return (hash ^ word) * 16777619U + 1U; }

}  // namespace

// Not the CRC, whose table an image that never saves should not link. The shift carries each word's
// high bits down, so that changes in two of them do not cancel.
std::uint32_t checksum_of(Span<const float> values) {
  std::uint32_t checksum = 0;
  for (const float value : values) {
    checksum = (checksum ^ float_bits(value)) * 0x9E3779B1U + 1U;
    checksum ^= checksum >> 15U;
  }
  return checksum;
}

void Archive::label(const char* name) {
  for (; *name != '\0'; ++name) shape(*name);
}

void Archive::shape(int size) {
  frame_.fingerprint = mix(frame_.fingerprint, static_cast<std::uint32_t>(size));
}

void Archive::guard(bool& initialised) {
  if (invalidating_) initialised = false;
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

// Returns whether this run needs the array's values.
bool Archive::begin_array(int count, int bytes) {
  shape(count);
  if (migrating()) return true;
  if (frame_.run == Run::write_sections) return false;
  if (frame_.run != Run::measure || checking_) return true;
  // As exchange() would leave things, without visiting the values.
  frame_.field_bytes += static_cast<std::uint32_t>(count) * static_cast<std::uint32_t>(bytes);
  return false;
}

// Format 1 put each value's size in the fingerprint. Now an array enters it as a whole.
template <class T, class Each>
void Archive::each_value(Span<T> values, Each each) {
  const bool needed = begin_array(values.size(), sizeof(T));
  const std::uint32_t before = frame_.fingerprint;
  if (needed) {
    for (T& value : values) each(value);
  }
  if (!migrating()) frame_.fingerprint = mix(before, sizeof(T));
}

void Archive::array(Span<float> values) { array(values, -kLargestFloat, kLargestFloat); }

void Archive::array(Span<float> values, float low, float high) {
  if (reading() || migrating())
    return each_value(values, [&](float& value) { expect(is_within(field(value), low, high)); });
  // Most of a checkpoint's bytes are floats, so saving them has loops of its own.
  const bool writing = frame_.run == Run::write_fields;
  if (writing || checking_) {
    for (const float value : values) {
      if (!is_within(value, low, high)) expect(false);
    }
  }
  if (writing) put_floats(values);
  count_floats(values.size());
}

void Archive::count_floats(int count) {
  shape(count);
  shape(sizeof(float));
  frame_.field_bytes += 4 * static_cast<std::uint32_t>(count);
}

void Archive::array(Span<std::uint32_t> values) {
  each_value(values, [&](std::uint32_t& value) { field(value); });
}

void Archive::array(Span<std::uint64_t> values) {
  each_value(values, [&](std::uint64_t& value) { field(value); });
}

void Archive::array(Span<int> values, int low, int high) {
  each_value(values, [&](int& value) { field(value, low, high); });
}

void Archive::array(Span<std::uint8_t> values, std::uint8_t high) {
  each_value(values, [&](std::uint8_t& value) {
    const auto stored = static_cast<std::uint8_t>(exchange(value, 1));
    expect(stored <= high);
    if (loading()) value = stored;
  });
}

void Archive::steady_array(Span<float> values, const std::uint32_t& revision, float low) {
  if (frame_.run == Run::write_fields && deferred_count_ < deferred_.size()) {
    deferred_[deferred_count_++] = {values, &revision, revision, chunk_offset_ + chunk_bytes_};
    count_floats(values.size());
  } else {
    array(values, low, kLargestFloat);
  }
}

void Archive::skip_array(int count, int bytes) {
  shape(count);
  const int word = std::min(bytes, 4);
  for (int i = 0; i < count * (bytes / word); ++i) shape(word);
  pass_over(static_cast<std::uint64_t>(count) * static_cast<std::uint64_t>(bytes));
}

int Archive::guess(int choices) {
  const std::uint32_t place = guesses_.asked++ % guesses_.chosen.size();
  guesses_.choices[place] = static_cast<std::uint8_t>(std::min(choices, 255));
  return std::min<int>(guesses_.chosen[place], choices - 1);
}

// A table is its length and then its rows. Only one row enters the fingerprint.
int Archive::stored_rows(int count, Call first_rows) {
  if (migrating()) {
    first_rows(count);
    return count;
  }
  const std::uint32_t stored = exchange(static_cast<std::uint32_t>(count), 4);
  const std::uint32_t kept = std::min(stored, static_cast<std::uint32_t>(count));
  const std::uint32_t start = frame_.field_bytes;
  first_rows(static_cast<int>(kept));
  frame_.resized = frame_.resized || stored != static_cast<std::uint32_t>(count);
  // With no row to go by, the rest cannot be passed over, and the section will not fit.
  if (kept > 0) pass_over(std::uint64_t{stored - kept} * ((frame_.field_bytes - start) / kept));
  return static_cast<int>(kept);
}

int Archive::each_row(int count, Call row) {
  const auto first_rows = [&](int kept) {
    if (kept == 0 || frame_.run == Run::write_sections) return;
    const std::uint32_t start = frame_.field_bytes;
    row(0);
    if (frame_.run == Run::measure && !checking_ && !migrating()) {
      frame_.field_bytes += (frame_.field_bytes - start) * static_cast<std::uint32_t>(kept - 1);
      return;
    }
    const std::uint32_t fingerprint = frame_.fingerprint;
    for (int index = 1; index < kept; ++index) row(index);
    if (!migrating()) frame_.fingerprint = fingerprint;
  };
  return stored_rows(count, Call(first_rows));
}

void Archive::pass_over(std::uint64_t bytes) {
  if (reading() && bytes > frame_.stored.field_bytes - frame_.field_bytes) {
    frame_.overran = true;
  } else {
    frame_.field_bytes += static_cast<std::uint32_t>(bytes);
  }
}

// Writes `value` or reads its replacement, as the run requires.
std::uint32_t Archive::exchange(std::uint32_t value, int bytes) {
  if (frame_.run == Run::write_fields) put(value, bytes);
  if (frame_.run == Run::write_sections) return value;
  shape(bytes);
  const std::uint32_t offset = frame_.stored.start + frame_.field_bytes;
  pass_over(static_cast<std::uint32_t>(bytes));
  if (!reading() || frame_.overran) return value;
  const std::uint32_t stored = get(offset, bytes);
  return status_.ok() ? stored : value;
}

void Archive::put(std::uint32_t value, int bytes) {
  if (chunk_bytes_ + 4 > chunk_.size()) flush();
  put_word(&chunk_[chunk_bytes_], value);
  chunk_bytes_ += static_cast<std::uint32_t>(bytes);
}

void Archive::put_floats(Span<const float> values) {
  for (const float* next = values.begin(); next != values.end();) {
    if (chunk_bytes_ + 4 > chunk_.size()) flush();
    const auto count =
        std::min<std::size_t>(values.end() - next, (chunk_.size() - chunk_bytes_) / 4);
    std::uint8_t* place = &chunk_[chunk_bytes_];
    for (const float* last = next + count; next != last; place += 4)
      put_word(place, float_bits(*next++));
    chunk_bytes_ += 4 * static_cast<std::uint32_t>(count);
  }
}

void Archive::flush() {
  if (status_.ok())
    status_ = write_bytes(storage_, chunk_offset_, {chunk_.data(), static_cast<int>(chunk_bytes_)});
  chunk_offset_ += chunk_bytes_;
  chunk_bytes_ = 0;
}

// The caller has checked that these bytes lie within the storage.
std::uint32_t Archive::get(std::uint32_t offset, int bytes) {
  if (!status_.ok()) return 0;
  if (offset < chunk_offset_ || offset - chunk_offset_ + bytes > chunk_bytes_) {
    chunk_offset_ = offset;
    chunk_bytes_ = std::min<std::uint32_t>(chunk_.size(), storage_.size - offset);
    status_ = read_bytes(storage_, offset, {chunk_.data(), static_cast<int>(chunk_bytes_)});
  }
  const std::uint8_t* place = &chunk_[offset - chunk_offset_];
  const std::uint32_t value = bytes == 4 ? word_at(place) : *place;
  digest_ = mix(digest_, value);
  return value;
}

}  // namespace rung
