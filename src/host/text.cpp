#include "rung/host/text.hpp"

#include <algorithm>
#include <array>

namespace rung::host {

std::string shortest(float value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

std::string fixed(double value, int decimals) {
  std::array<char, 400> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed, decimals).ptr};
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t last = std::min(text.find_first_of(separators, first), text.size());
    parts.emplace_back(text.substr(first, last - first));
    first = last + 1;
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string_view trim(std::string_view text) {
  for (bool trimmed = true; trimmed;) {
    trimmed = false;
    // The last two are a no-break space and a byte-order mark, which joined files have inside.
    for (const std::string_view blank : {" ", "\t", "\xC2\xA0", "\xEF\xBB\xBF"}) {
      const bool starts = text.substr(0, blank.size()) == blank;
      if (starts) text.remove_prefix(blank.size());
      const bool ends =
          text.size() >= blank.size() && text.substr(text.size() - blank.size()) == blank;
      if (ends) text.remove_suffix(blank.size());
      trimmed = trimmed || starts || ends;
    }
  }
  return text;
}

std::string canonical(std::string_view name) {
  std::string result(name);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    if (letter == ' ' || letter == '-') letter = '_';
  }
  return result;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown(text.substr(0, kLongest));
  std::replace_if(
      shown.begin(), shown.end(),
      [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
  return "'" + shown + (text.size() > kLongest ? "...'" : "'");
}

}  // namespace rung::host
