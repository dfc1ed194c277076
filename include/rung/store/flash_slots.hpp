// Checkpoints in flash that survive a power cut.
//
// The slots are used in turn. A save erases one that does not hold the newest state, writes the
// checkpoint, and only then a commit record with the next sequence number. Wherever the power
// fails, the next load finds the old state or the new one.
//
//   rung::FlashSlots slots(flash);
//   status = slots.load(teacher, learner);   // `missing` on the first start.
//   status = slots.save(teacher, learner);   // Or in slices: see sliced_save.hpp.
#pragma once

#include "rung/store/checkpoint.hpp"
#include "rung/store/flash.hpp"

namespace rung {

class FlashSlots {
 public:
  explicit FlashSlots(const Flash& flash) : flash_(flash) {}

  // Refuses to replace a checkpoint whose format this build cannot read.
  template <class... Objects>
  Status save(Form form, Objects&... objects) const {
    return with_state([&](const State& state) { return save_state(state, form); }, objects...);
  }
  template <class... Objects>
  Status save(Objects&... objects) const {
    return save(Form::full, objects...);
  }

  // Takes the newest slot that is intact, and loads it as rung::load() does.
  template <class... Objects>
  Status load(LoadReport& report, Objects&... objects) const {
    return with_state([&](const State& state) { return load_state(state, &report); }, objects...);
  }
  template <class... Objects>
  Status load(Objects&... objects) const {
    return with_state([&](const State& state) { return load_state(state, nullptr); }, objects...);
  }

  // Forgets everything, as for a factory reset.
  Status erase() const;

  const Flash& flash() const { return flash_; }

 private:
  Status save_state(const State& state, Form form) const;
  Status load_state(const State& state, LoadReport* report) const;

  Flash flash_;
};

}  // namespace rung
