// Each stateful type lists its fields once. Sizing, saving, verifying and loading are passes over
// that list (see store/checkpoint.hpp). The simplest list loads only into the same shapes:
//
//   void fields(Archive& archive) {
//     const int filled = archive.field(filled_, 0, scores_.size());
//     archive.field(cursor_, 0, filled);
//     archive.array(scores_);
//   }
//
// To outlive a firmware update, a type puts its fields in sections:
//
//   void fields(Archive& archive) {
//     if (archive.migrating()) return fields_of_format_1(archive);  // If its list was another.
//     const bool kept = archive.section("bandit", /*version=*/1, [&] {
//       archive.depends_on("window", config_.window);  // Another window: it starts afresh.
//       archive.table(rates_);                         // More or fewer tasks: the rest is kept.
//       if (archive.version() >= 2) archive.field(added_later_);
//       if (archive.loading()) rebuild();
//     });
//     if (!kept) forget();
//   }
//
// A section is found by its name, and comes back whole or not at all. It starts afresh if it is
// absent, if something that it depends on has changed, if its fields or the sizes of its arrays
// differ, or if a stored value is out of bounds. The load still succeeds, and reports why.
//
// Sections nest. An inner one can start afresh alone, and always does when the outer one does.
// So a section around an essential one must be essential too, or have no fields of its own.
//
// A list runs several times in one pass, sometimes without its inner sections. Outside
// `if (archive.loading())` it must change nothing. Its bounds and branches may depend on shapes,
// settings, and values that field() returned in the same section, but not on loaded members.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "rung/core/load_report.hpp"
#include "rung/core/settings.hpp"
#include "rung/core/span.hpp"
#include "rung/core/status.hpp"
#include "rung/core/storage.hpp"

// Whether format 1, which rung 0.1 wrote, can be read. A microcontroller pays for that only if
// all of its sources are built with -DRUNG_MIGRATIONS=1.
#ifndef RUNG_MIGRATIONS
#if defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
#define RUNG_MIGRATIONS 1
#else
#define RUNG_MIGRATIONS 0
#endif
#endif

namespace rung {

// How much a section matters.
enum class Keep : std::uint8_t {
  if_it_fits,  // Otherwise it starts afresh.
  essential,   // Such as learned weights: if it does not fit, the load is refused by its name.
  in_flight,   // Such as a rollout: as if_it_fits, and the small form leaves it out.
};

class Archive {
 public:
  // Values. Each returns the stored value, even while verifying, so that later bounds can depend
  // on it. A float must be finite, and an integer within its bounds.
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

  // Arrays whose length must stay the same. They are much faster than a loop over field().
  void array(Span<float> values);
  void array(Span<float> values, float low, float high);
  void array(Span<std::uint32_t> values);
  void array(Span<std::uint64_t> values);
  void array(Span<int> values, int low, int high);
  void array(Span<std::uint8_t> values, std::uint8_t high = 255);
  // A large array that changes only when `revision` does, such as a network's weights. A save in
  // slices reads it in place instead of copying it, and fails if `revision` moves meanwhile.
  void steady_array(Span<float> values, const std::uint32_t& revision, float low = -kLargestFloat);

  // An array whose length may differ from the stored one, with the bounds that array() takes.
  // The entries in common are loaded, and their number is returned. Later ones keep their values.
  template <class T, class... Bounds>
  int table(Span<T> values, Bounds... bounds) {
    const auto first_rows = [&](int kept) {
      const std::uint32_t fingerprint = frame_.fingerprint;
      array(values.first(kept), bounds...);
      if (migrating()) return;
      frame_.fingerprint = fingerprint;  // Without the length.
      shape(sizeof(T));
    };
    return stored_rows(values.size(), Call(first_rows));
  }
  // The same for rows of several fields, which `row(index)` lists. A row holds no sections.
  template <class Row>
  int rows(int count, Row row) {
    return each_row(count, Call(row));
  }

  // These store nothing, but must be the same as when the fields around them were saved.
  void label(const char* name);
  void shape(int size);
  // Says whether the stored values agree with each other and with the object's settings.
  void expect(bool consistent) { frame_.consistent = frame_.consistent && consistent; }

  // Lists a section. Returns false only if this load leaves it out: the time to reset its members.
  // A stored version above `version` is refused as a newer release's.
  template <class List>
  bool section(const char* name, int version, Keep keep, List list) {
    const auto call = [&](int /*unused*/) { list(); };
    return (this->*run_section_)(name, version, keep, Call(call));
  }
  template <class List>
  bool section(const char* name, int version, List list) {
    return section(name, version, Keep::if_it_fits, list);
  }
  // The version in which the current section was stored.
  int version() const { return frame_.version; }

  // Stores a value by name and never loads it. If it differs, the section starts afresh because
  // "`name` has changed". A name that the stored section lacks is no difference.
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
  void depends_on(const char* name, T value) {
    if constexpr (std::is_floating_point_v<T>) {
      depends_on_word(name, float_bits(value));
    } else {
      depends_on_word(name, static_cast<std::uint32_t>(value));
    }
  }
  // This stores a checksum. For thousands of values, keep their checksum_of() and pass that.
  void depends_on(const char* name, Span<const float> values);
  // Starts the section afresh because "`what` has changed", unless `same`.
  void keep_if(bool same, const char* what);

  // An essential section that stores and loads every setting of `config` by name, as a model's
  // sizes are. One that the file lacks keeps its value. A name or a choice that this build does
  // not know is refused as a newer release's.
  template <class Config>
  void settings(const char* name, int version, Config& config) {
    section(name, version, Keep::essential, [&] {
      config.settings([&](const Setting& setting, auto& member) {
        auto stored = member;
        expect(
            assign_setting(setting, named_numbers(setting, {setting_value(member)}), stored).ok());
        if (loading()) member = stored;
      });
      refuse_unread_settings();
    });
  }

  // True while reading format 1, and never in a build without RUNG_MIGRATIONS. That format is one
  // flat list, so the calls must be exactly those of rung 0.1, labels and shapes included. For
  // that, section() only runs its list, table() is array(), rows() is a loop, and depends_on()
  // does nothing: a list that is otherwise unchanged needs no migration.
  bool migrating() const { return RUNG_MIGRATIONS != 0 && format_1_; }
  // Passes over what was an array() of `count` values of `bytes` bytes each.
  void skip_array(int count, int bytes);
  // For a size that format 1 did not store and that the object no longer knows: a number below
  // `choices`. Each is tried until the file's fingerprint matches.
  int guess(int choices);

  // Names the flag that says whether the object may be used. It must be set before any pass,
  // and is cleared if a load fails half way.
  void guard(bool& initialised);
  // Fails the whole pass.
  void refuse(Status cause);
  // True in the one run that changes fields: the time to rebuild what is derived from them.
  bool loading() const { return assigning_ && frame_.run == Run::read && status_.ok(); }

 private:
  friend class State;
  friend class FrozenState;

  static constexpr float kLargestFloat = 0x1.FFFFFEp127F;

  // A reference to a function of one int.
  class Call {
   public:
    template <class Function>
    explicit Call(const Function& function)
        : function_(&function), call_([](const void* erased, int number) {
            (*static_cast<const Function*>(erased))(number);
          }) {}
    void operator()(int number = 0) const { call_(function_, number); }

   private:
    const void* function_;
    void (*call_)(const void*, int);
  };

  // A section is stored as a header, its own fields, and then its inner sections. So its list
  // runs once to measure and twice to write; and to read, once on trial and once in earnest.
  enum class Run : std::uint8_t { measure, write_fields, write_sections, trial, read };

  struct Header {
    int version = 0;  // 0 for a named value.
    std::uint32_t fingerprint = 0;
    std::uint32_t field_bytes = 0;
    std::uint32_t section_bytes = 0;
    std::uint32_t start = 0;  // Of its fields in the storage.

    std::uint32_t fields_end() const { return start + field_bytes; }
    std::uint32_t end() const { return fields_end() + section_bytes; }
  };

  // One run of one section's list.
  struct Frame {
    Run run = Run::measure;
    bool consistent = true;
    bool overran = false;  // It asked for more than is stored.
    bool has_sections = false;
    bool resized = false;  // A table's length differs.
    int version = 1;
    const char* changed = nullptr;
    std::uint32_t fingerprint = 0;
    std::uint32_t field_bytes = 0;
    std::uint32_t section_bytes = 0;
    Header stored;
    // Inner sections: how many lie before the next search, in how many bytes, and a bit for each
    // of the first 32 that was found.
    std::uint32_t passed = 0;
    std::uint32_t passed_bytes = 0;
    std::uint32_t found = 0;
    std::uint32_t found_count = 0;
  };

  // A steady array that a save in slices writes later, at `offset` among the copied bytes.
  struct Deferred {
    Span<const float> values;
    const std::uint32_t* revision = nullptr;
    std::uint32_t revision_seen = 0;
    std::uint32_t offset = 0;
  };

  struct Guesses {
    std::array<std::uint8_t, 4> chosen{};
    std::array<std::uint8_t, 4> choices{};
    std::uint32_t asked = 0;
  };

  Archive() = default;

  int stored_rows(int count, Call first_rows);
  int each_row(int count, Call row);
  bool reading() const { return frame_.run == Run::trial || frame_.run == Run::read; }
  bool begin_array(int count, int bytes);
  template <class T, class Each>
  void each_value(Span<T> values, Each each);
  void count_floats(int count);
  void pass_over(std::uint64_t bytes);
  std::uint32_t exchange(std::uint32_t value, int bytes);

  Frame run_list(Run run, const Header& header, Call list);
  bool run_section(const char* name, int version, Keep keep, Call list);
  void measure_section(const char* name, int version, Call list);
  void write_section(const char* name, int version, Call list);
  void write_and_patch(const char* name, int version, Call list);
  bool read_section(const char* name, int version, Keep keep, Call list);
  void write_header(const char* name, const Header& header);
  bool read_header(std::uint32_t offset, const char* name, Header& header);
  bool find(const char* name, Header& header);
  int named_words(const char* name, Span<std::uint32_t> words, int count);
  void depends_on_word(const char* name, std::uint32_t word);
  Numbers named_numbers(const Setting& setting, const Numbers& values);
  void refuse_unread_settings();
  void start_afresh(const FreshPart& part);

  // Of 1 or 4 bytes.
  void put(std::uint32_t value, int bytes);
  std::uint32_t get(std::uint32_t offset, int bytes);
  void put_floats(Span<const float> values);
  void flush();

  // Lists call these through pointers, so that only an image that makes an archive links them.
  decltype(&Archive::run_section) run_section_ = &Archive::run_section;
  decltype(&Archive::named_words) named_words_ = &Archive::named_words;

  Frame frame_;
  Status status_;
  Storage storage_;
  std::uint32_t chunk_offset_ = 0;  // In the storage.
  std::uint32_t chunk_bytes_ = 0;
  std::array<std::uint8_t, 64> chunk_{};
  std::uint32_t digest_ = 0;  // Of all that was read, to notice a storage that changes.
  LoadReport* report_ = nullptr;
  FreshPart first_fresh_;
  bool kept_any_ = false;
  Span<Deferred> deferred_;
  int deferred_count_ = 0;
  Guesses guesses_;
  bool checking_ = false;  // Measuring looks at the values of arrays too.
  bool assigning_ = false;
  bool invalidating_ = false;
  bool small_ = false;
  bool format_1_ = false;
};

// A hash of the values' bits. Checkpoints hold it, so it never changes.
std::uint32_t checksum_of(Span<const float> values);

}  // namespace rung
