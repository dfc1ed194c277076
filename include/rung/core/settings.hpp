// Hyperparameters. A config is a plain struct that lists its settings once:
//
//   template <class Visit>
//   void settings(Visit&& visit) {
//     visit(Setting{"rate", 0, 1, "weight of the newest result"}, rate);
//   }
//
// Range checks, the command's flags and help, and the C API's names all come from that list.
// A setting is a float, an int, a bool, an enum, Numbers, or an optional float for one that may be
// left out.
#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <type_traits>

#include "rung/core/finite.hpp"
#include "rung/core/span.hpp"
#include "rung/core/status.hpp"
#include "rung/core/task.hpp"

namespace rung {

// Every whole number up to here is exact in a float.
inline constexpr float kMaxCount = 16777216.0F;

enum class SettingKind : std::uint8_t { real, whole, list };

struct Setting {
  const char* name;
  float low;
  float high;
  const char* help;
  const char* choices = nullptr;         // An enum's names in order, as "first|second".
  SettingKind kind = SettingKind::real;  // SettingList fills this in from the field's type.
};

// A short list of numbers, such as one for each dimension of a box.
class Numbers {
 public:
  constexpr Numbers() = default;
  constexpr Numbers(std::initializer_list<float> values) : Numbers(Span<const float>(values)) {}
  constexpr explicit Numbers(Span<const float> values)
      : values_(Task::at(values).context), size_(values.size()) {}

  constexpr bool fits() const { return size_ <= kMaxTaskDims; }
  constexpr int size() const { return fits() ? size_ : kMaxTaskDims; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr const float* data() const { return values_.data(); }
  constexpr const float* begin() const { return data(); }
  constexpr const float* end() const { return data() + size(); }
  constexpr float operator[](int index) const { return values_[index]; }

 private:
  std::array<float, kMaxTaskDims> values_{};
  int size_ = 0;
};

// A setting given by name at run time.
struct NamedValue {
  const char* name;
  Numbers value;
};

inline Status check_setting(const Setting& setting, float value) {
  return require(is_within(value, setting.low, setting.high), Code::out_of_range, setting.name);
}

inline Status check_setting(const Setting& setting, const Numbers& values) {
  RUNG_TRY(require(values.fits(), Code::wrong_size, setting.name));
  for (const float value : values) RUNG_TRY(check_setting(setting, value));
  return {};
}

// A setting's value as a float, or as a list if it is one or may be left out.
template <class Field>
auto setting_value(const Field& field) {
  if constexpr (std::is_same_v<Field, Numbers>) {
    return field;
  } else if constexpr (std::is_same_v<Field, std::optional<float>>) {
    return field ? Numbers{*field} : Numbers();
  } else {
    return static_cast<float>(field);
  }
}

// Refuses the first setting that is out of its range, by name.
template <class Config>
Status check_settings(const Config& config) {
  Status status;
  // The list is not const because it also serves set_setting; nothing is written here.
  const_cast<Config&>(config).settings([&](const Setting& setting, const auto& field) {
    if (status.ok()) status = check_setting(setting, setting_value(field));
  });
  return status;
}

template <class Field>
Status assign_setting(const Setting& setting, const Numbers& value, Field& field) {
  RUNG_TRY(check_setting(setting, value));
  if constexpr (std::is_same_v<Field, Numbers>) {
    field = value;
  } else if constexpr (std::is_same_v<Field, std::optional<float>>) {
    RUNG_TRY(require(value.size() <= 1, Code::wrong_size, setting.name));
    field = value.empty() ? Field() : Field(value[0]);
  } else {
    RUNG_TRY(require(value.size() == 1, Code::wrong_size, setting.name));
    if constexpr (std::is_same_v<Field, float>) {
      field = value[0];
    } else {
      const int whole = static_cast<int>(value[0]);
      RUNG_TRY(require(static_cast<float>(whole) == value[0], Code::out_of_range, setting.name));
      field = static_cast<Field>(whole);
    }
  }
  return {};
}

template <class Config>
Status set_setting(Config& config, const NamedValue& named) {
  Status status(Code::unknown, named.name);
  config.settings([&](const Setting& setting, auto& field) {
    if (std::string_view(setting.name) == named.name) {
      status = assign_setting(setting, named.value, field);
    }
  });
  return status;
}

// Receives each setting of a config with its value.
class SettingList {
 public:
  virtual void add(const Setting& setting, const Numbers& value) = 0;

  template <class Config>
  void add_all(Config config) {
    config.settings([&](Setting setting, const auto& field) {
      using Field = std::decay_t<decltype(field)>;
      constexpr bool kListed = std::is_same_v<decltype(setting_value(field)), Numbers>;
      if (!std::is_same_v<Field, float>)
        setting.kind = kListed ? SettingKind::list : SettingKind::whole;
      add(setting, {setting_value(field)});
    });
  }

 protected:
  ~SettingList() = default;
};

}  // namespace rung
