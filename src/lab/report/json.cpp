#include "rung/lab/json.hpp"

#include "rung/host/text.hpp"

namespace rung::lab {
namespace {

// The length of the character at the start of `text`, or 0 if it is not valid.
std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t i) {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
  };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  // The second byte rules out overlong forms, surrogates and values past U+10FFFF.
  const unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  bool valid = byte(1) >= low && byte(1) <= high;
  for (std::size_t i = 2; i < length; ++i) valid = valid && (byte(i) & 0xC0U) == 0x80;
  return valid ? length : 0;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    out += length > 0 ? text.substr(0, length) : "?";
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

std::string json_text(std::string_view text) {
  std::string out = "\"";
  for (const char letter : valid_utf8(text)) {
    if (letter == '"' || letter == '\\') out += '\\';
    if (static_cast<unsigned char>(letter) < ' ') {
      out += std::string("\\u00") + "01"[letter / 16] + "0123456789abcdef"[letter % 16];
    } else {
      out += letter;
    }
  }
  return out + '"';
}

std::string json_object(const JsonMembers& members) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : members) parts.push_back(json_text(name) + ": " + value);
  return "{" + host::join(parts, ", ") + "}";
}

JsonMembers run_members(const LifetimeResult& result) {
  using std::to_string;
  return {{"seed", to_string(result.seed)},
          {"solved", result.solved ? "true" : "false"},
          {"episodes_to_solve", to_string(result.episodes_to_solve)},
          {"steps_to_solve", to_string(result.steps_to_solve)},
          {"final_score", host::shortest(result.final_score)},
          {"episodes", to_string(result.episodes)},
          {"steps", to_string(result.steps)}};
}

}  // namespace rung::lab
