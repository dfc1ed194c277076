// Saves and loads any objects that have fields(Archive&), streamed through a Storage with no
// second copy in RAM. docs/formats.md gives the bytes.
//
//   status = rung::save(storage, teacher, learner);
//   status = rung::load(storage, teacher, learner);  // Initialised first, with the same shapes.
//
// load() reads twice. The first pass verifies everything and changes nothing. If the storage
// fails or changes during the second, the objects refuse every call until they are initialised
// again.
#pragma once

#include <cstdint>

#include "rung/core/archive.hpp"

namespace rung {

inline constexpr std::uint32_t kFormatVersion = 1;

// A reference to a function that lists fields.
class State {
 public:
  template <class List>
  explicit State(List* list)
      : list_(list),
        call_([](void* erased, Archive& archive) { (*static_cast<List*>(erased))(archive); }) {}

  std::uint32_t bytes() const;
  // Whether it could be saved.
  Status check() const { return measure().finish(); }
  // `offset` lets several checkpoints follow each other in one storage.
  Status save(const Storage& storage, std::uint32_t offset = 0) const;
  Status verify(const Storage& storage, std::uint32_t offset = 0) const;
  Status load(const Storage& storage, std::uint32_t offset = 0) const;

 private:
  Archive measure() const;
  Status read(Archive::Pass pass, const Storage& storage, std::uint32_t offset) const;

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
std::uint32_t checkpoint_bytes(Objects&... objects) {
  return with_state([](const State& state) { return state.bytes(); }, objects...);
}

template <class... Objects>
Status save(const Storage& storage, Objects&... objects) {
  return with_state([&](const State& state) { return state.save(storage); }, objects...);
}

template <class... Objects>
Status load(const Storage& storage, Objects&... objects) {
  return with_state([&](const State& state) { return state.load(storage); }, objects...);
}

}  // namespace rung
