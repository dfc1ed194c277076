#include "rung/host/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <locale>
#include <sstream>

namespace rung::host {
namespace {

// libc++ and GCC before 11 lack <charconv> for floating point. Streams are slower, but agree.
#ifdef __cpp_lib_to_chars

template <class Real>
std::optional<Real> parse_real(std::string_view text) {
  Real value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

template <class... Format>
std::string written(Format... format) {
  std::array<char, 400> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), format...).ptr};
}

std::string with_decimals(double value, int decimals) {
  return written(value, std::chars_format::fixed, decimals);
}

#else

template <class Real>
std::optional<Real> parse_real(std::string_view text) {
  const std::string word = canonical(text.substr(text.rfind('-', 0) == 0 ? 1 : 0, 9));
  if (word == "nan") return NAN;
  if (word == "inf" || word == "infinity") return text[0] == '-' ? -INFINITY : INFINITY;
  if (text.rfind('+', 0) == 0 ||
      text.find_first_not_of("0123456789+-.eE") != std::string_view::npos)
    return std::nullopt;
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  Real value{};
  // libc++ reads a number below the normal range, and then reports a failure.
  const bool read = stream >> value || std::fpclassify(value) == FP_SUBNORMAL;
  return read && stream.eof() ? std::optional(value) : std::nullopt;
}

std::string streamed(double value, std::ios::fmtflags format, int decimals) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  stream.setf(format, std::ios::floatfield);
  stream.precision(decimals);
  stream << value;
  return stream.str();
}

std::string with_decimals(double value, int decimals) {
  return streamed(value, std::ios::fixed, decimals);
}

std::string written(float value) {
  if (!std::isfinite(value)) return with_decimals(value, 0);
  int decimals = 0;
  while (decimals < 8 &&
         parse_real<float>(streamed(value, std::ios::scientific, decimals)) != value)
    ++decimals;
  const std::string scientific = streamed(value, std::ios::scientific, decimals);
  const int exponent = std::stoi(scientific.substr(scientific.find('e') + 1));
  const std::string plain = with_decimals(value, std::max(decimals - exponent, 0));
  return plain.size() <= scientific.size() ? plain : scientific;
}

#endif

}  // namespace

template <>
std::optional<float> parse<float>(std::string_view text) {
  return parse_real<float>(text);
}

template <>
std::optional<double> parse<double>(std::string_view text) {
  return parse_real<double>(text);
}

std::string shortest(float value) { return written(value); }

std::string fixed(double value, int decimals) { return with_decimals(value, decimals); }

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
