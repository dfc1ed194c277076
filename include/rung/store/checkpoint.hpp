// Saves and loads any objects that have fields(Archive&), streamed through a Storage with no
// second copy in RAM. docs/formats.md gives the bytes.
//
//   status = rung::save(storage, teacher, learner);
//   status = rung::load(storage, teacher, learner);          // Initialise them first.
//   status = rung::load(storage, report, teacher, learner);  // Also says what started afresh.
//
// load() restores what was learned, as far as it still has a meaning under the objects' present
// shapes and settings. It verifies everything before it changes anything. If the storage fails or
// changes after that, the objects refuse every call until they are initialised again.
#pragma once

#include <cstdint>

#include "rung/core/archive.hpp"

namespace rung {

inline constexpr std::uint32_t kFormatVersion = 2;

// The small form leaves out what is in flight, such as the learner's rollout.
enum class Form : std::uint8_t { full, small };

// The 20 bytes before a checkpoint's payload and the 4 after it, which no release changes.
struct Envelope {
  static constexpr std::uint32_t kHeaderBytes = 20;
  static constexpr std::uint32_t kChecksumBytes = 4;

  std::uint32_t version = kFormatVersion;
  std::uint32_t fingerprint = 0;  // Only format 1 has one.
  std::uint32_t payload_bytes = 0;

  std::uint32_t bytes() const { return kHeaderBytes + payload_bytes + kChecksumBytes; }
  std::array<std::uint8_t, kHeaderBytes> header() const;
  // Reads the header, of any version, and checks that the storage is long enough for the rest.
  Status read(const Storage& storage, std::uint32_t offset = 0);
};

// Whether this build can read a checkpoint of this version.
Status check_format(std::uint32_t version);

// Compares a payload with its checksum, at once or a piece at a time.
class PayloadCheck {
 public:
  PayloadCheck() = default;
  // `offset` is where the envelope starts.
  PayloadCheck(const Envelope& envelope, std::uint32_t offset)
      : offset_(offset + Envelope::kHeaderBytes), end_(offset_ + envelope.payload_bytes) {}

  // Reads about `bytes` more. The payload is intact once this has succeeded and done() holds.
  Status advance(const Storage& storage, std::uint32_t bytes);
  bool done() const { return offset_ == end_; }

 private:
  std::uint32_t offset_ = 0;
  std::uint32_t end_ = 0;
  std::uint32_t checksum_ = 0;
};

struct LoadOptions {
  std::uint32_t offset = 0;  // Of the checkpoint in the storage.
  LoadReport* report = nullptr;
  bool whole = false;  // Refuse, rather than let any part start afresh.
};

// A reference to a function that lists fields.
class State {
 public:
  template <class List>
  explicit State(List* list)
      : list_(list),
        call_([](void* erased, Archive& archive) { (*static_cast<List*>(erased))(archive); }) {}

  std::uint32_t bytes(Form form = Form::full) const;
  // Whether it could be saved.
  Status check(Form form = Form::full) const;
  Status save(const Storage& storage, Form form = Form::full) const;
  // What load() would return, without changing anything.
  Status verify(const Storage& storage, const LoadOptions& options = {}) const;
  Status load(const Storage& storage, const LoadOptions& options = {}) const;

 private:
  friend class FlashSlots;
  friend class FrozenState;

  Status run(Archive& archive) const;
  Status write(const Storage& storage, Form form) const;
  Status write_payload(Archive& archive) const;
  Status read(const Storage& storage, const LoadOptions& options, bool assign) const;
  Status read_payload(Archive& archive, const Envelope& envelope, std::uint32_t offset) const;
  Status match_format_1(const Envelope& envelope, Archive::Guesses& guesses) const;

  void* list_;
  void (*call_)(void*, Archive&);
};

// Calls `use` with the state of all the objects, in order.
template <class Use, class... Objects>
auto with_state(Use use, Objects&... objects) {
  auto list = [&](Archive& archive) { (objects.fields(archive), ...); };
  return use(State(&list));
}

template <class... Objects>
std::uint32_t checkpoint_bytes(Form form, Objects&... objects) {
  return with_state([&](const State& state) { return state.bytes(form); }, objects...);
}

template <class... Objects>
std::uint32_t checkpoint_bytes(Objects&... objects) {
  return checkpoint_bytes(Form::full, objects...);
}

template <class... Objects>
Status save(const Storage& storage, Form form, Objects&... objects) {
  return with_state([&](const State& state) { return state.save(storage, form); }, objects...);
}

template <class... Objects>
Status save(const Storage& storage, Objects&... objects) {
  return save(storage, Form::full, objects...);
}

template <class... Objects>
Status load(const Storage& storage, Objects&... objects) {
  return with_state([&](const State& state) { return state.load(storage); }, objects...);
}

template <class... Objects>
Status load(const Storage& storage, LoadReport& report, Objects&... objects) {
  return with_state(
      [&](const State& state) {
        return state.load(storage, {0, &report});
      },
      objects...);
}

// For resuming a run exactly: refuses, by the part's name, if anything would start afresh.
template <class... Objects>
Status load_whole(const Storage& storage, Objects&... objects) {
  return with_state(
      [&](const State& state) {
        return state.load(storage, {0, nullptr, true});
      },
      objects...);
}

}  // namespace rung
