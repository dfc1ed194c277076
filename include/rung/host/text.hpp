// Numbers to and from text, the same in every locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rung::host {

// Empty unless the whole text is such a number.
template <class Number>
std::optional<Number> parse(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

template <>
std::optional<float> parse<float>(std::string_view text);
template <>
std::optional<double> parse<double>(std::string_view text);

// The shortest text that reads back as the same float.
std::string shortest(float value);
std::string fixed(double value, int decimals);

std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trim(std::string_view text);
// Lower case, with underscores for spaces and hyphens: how names are compared.
std::string canonical(std::string_view name);
// In quotes for a message: shortened, and with control characters replaced.
std::string quote(std::string_view text);

}  // namespace rung::host
