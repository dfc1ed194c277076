// An archive's sections and named values. docs/formats.md gives their bytes.
#include <cstring>
#include <utility>

#include "rung/core/archive.hpp"

namespace rung {
namespace {

// Beside the name: its length, the version, the fingerprint and two lengths.
constexpr std::uint32_t kHeaderBytes = 14;
constexpr std::uint32_t kRememberedSections = 32;

std::uint32_t length_of(const char* name) { return static_cast<std::uint32_t>(std::strlen(name)); }

// The outermost section has no name.
const char* subject_of(const char* name) { return *name == '\0' ? "the checkpoint" : name; }

}  // namespace

Archive::Frame Archive::run_list(Run run, const Header& header, Call list) {
  static constexpr Frame kBlank;
  const Frame outer = std::exchange(frame_, kBlank);
  frame_.run = run;
  frame_.version = header.version;
  frame_.stored = header;
  list();
  return std::exchange(frame_, outer);
}

bool Archive::run_section(const char* name, int version, Keep keep, Call list) {
  if (migrating()) {
    list();
    return true;
  }
  if (small_ && keep == Keep::in_flight) return true;
  frame_.has_sections = true;
  if (frame_.run == Run::measure) measure_section(name, version, list);
  if (frame_.run == Run::write_sections) write_section(name, version, list);
  return frame_.run != Run::read || read_section(name, version, keep, list) || !loading();
}

void Archive::measure_section(const char* name, int version, Call list) {
  if (length_of(name) > 255 || version < 1 || version > 255)
    refuse({Code::out_of_range, "a section's version (1 to 255) or the length of its name"});
  const Frame inner = run_list(Run::measure, {version}, list);
  expect(inner.consistent);
  frame_.section_bytes += kHeaderBytes + length_of(name) + inner.field_bytes + inner.section_bytes;
}

// A save in slices begins in RAM, where the header can be filled in afterwards. That spares it the
// measuring, which is most of its work.
void Archive::write_and_patch(const char* name, int version, Call list) {
  Header header{version};
  write_header(name, header);
  const std::uint32_t last_three_words = chunk_offset_ + chunk_bytes_ - 12;
  const Frame fields = run_list(Run::write_fields, header, list);
  expect(fields.consistent);
  header.fingerprint = fields.fingerprint;
  header.field_bytes = fields.field_bytes;
  if (fields.has_sections) {
    const Frame sections = run_list(Run::write_sections, header, list);
    expect(sections.consistent);
    header.section_bytes = sections.section_bytes;
  }
  frame_.section_bytes +=
      kHeaderBytes + length_of(name) + header.field_bytes + header.section_bytes;
  flush();
  const std::uint32_t end = std::exchange(chunk_offset_, last_three_words);
  for (const std::uint32_t word : {header.fingerprint, header.field_bytes, header.section_bytes})
    put(word, 4);
  flush();
  chunk_offset_ = end;
}

void Archive::write_section(const char* name, int version, Call list) {
  if (!deferred_.empty()) return write_and_patch(name, version, list);
  const Frame size = run_list(Run::measure, {version}, list);
  const Header header{version, size.fingerprint, size.field_bytes, size.section_bytes};
  write_header(name, header);
  if (size.field_bytes > 0) expect(run_list(Run::write_fields, header, list).consistent);
  if (size.section_bytes > 0) expect(run_list(Run::write_sections, header, list).consistent);
}

bool Archive::read_section(const char* name, int version, Keep keep, Call list) {
  Header header;
  Status misfit(Code::missing, "its stored state");
  if (find(name, header)) {
    if (header.version > version) refuse({Code::wrong_version, subject_of(name)});
    if (!status_.ok()) return false;
    const Frame trial = run_list(Run::trial, header, list);
    const bool same_layout = !trial.overran && trial.field_bytes == header.field_bytes &&
                             trial.fingerprint == header.fingerprint;
    misfit = require(trial.consistent, Code::out_of_range, "a stored value");
    if (!same_layout) misfit = {Code::changed, "its size or layout"};
    if (trial.changed != nullptr) misfit = {Code::changed, trial.changed};
    if (misfit.ok() && trial.resized)
      start_afresh({subject_of(name), {Code::changed, "the length of a table"}, true});
  }
  if (!misfit.ok()) {
    start_afresh({subject_of(name), misfit});
    if (keep == Keep::essential) refuse({Code::wrong_shape, subject_of(name)});
    return false;
  }
  kept_any_ = kept_any_ || header.field_bytes > 0 || (keep == Keep::essential && *name != '\0');
  if (!run_list(Run::read, header, list).consistent) refuse({Code::wrong_shape, subject_of(name)});
  return true;
}

void Archive::start_afresh(const FreshPart& part) {
  if (first_fresh_.reason.ok()) first_fresh_ = part;
  if (report_ != nullptr && status_.ok()) report_->add(part);
}

void Archive::keep_if(bool same, const char* what) {
  if (migrating()) expect(same);
  if (!same && frame_.changed == nullptr) frame_.changed = what;
}

void Archive::write_header(const char* name, const Header& header) {
  const auto* letter = reinterpret_cast<const std::uint8_t*>(name);
  std::uint32_t left = length_of(name);
  put(left, 1);
  for (; left >= 4; left -= 4, letter += 4) put(word_at(letter), 4);
  for (; left > 0; --left) put(*letter++, 1);
  put(static_cast<std::uint32_t>(header.version), 1);
  for (const std::uint32_t word : {header.fingerprint, header.field_bytes, header.section_bytes})
    put(word, 4);
}

// Reads the header of an inner section, and returns whether it has this name.
bool Archive::read_header(std::uint32_t offset, const char* name, Header& header) {
  const std::uint32_t room = frame_.stored.end() - offset;
  const std::uint32_t letters = get(offset++, 1);
  if (kHeaderBytes + letters > room) refuse({Code::corrupt, "the checkpoint"});
  bool same = letters == length_of(name);
  for (std::uint32_t i = 0; same && i < letters; ++i)
    same = get(offset + i, 1) == static_cast<std::uint8_t>(name[i]);
  offset += letters;
  header = {static_cast<int>(get(offset, 1)), get(offset + 1, 4), get(offset + 5, 4),
            get(offset + 9, 4), offset + 13};
  if (std::uint64_t{header.field_bytes} + header.section_bytes + kHeaderBytes + letters > room)
    refuse({Code::corrupt, "the checkpoint"});
  return same && status_.ok();
}

// Looks first after the last one found, so that sections of one name are taken in order.
bool Archive::find(const char* name, Header& header) {
  const std::uint32_t first = frame_.stored.fields_end();
  const auto search = [&](std::uint32_t index, std::uint32_t offset, std::uint32_t most) {
    for (; offset < frame_.stored.end() && index < most && status_.ok(); ++index) {
      const std::uint32_t bit = index < kRememberedSections ? 1U << index : 0;
      const bool match = read_header(offset, name, header) && (frame_.found & bit) == 0;
      offset = header.end();
      if (!match) continue;
      frame_.found |= bit;
      ++frame_.found_count;
      if (index >= frame_.passed) {
        frame_.passed = index + 1;
        frame_.passed_bytes = offset - first;
      }
      return true;
    }
    return false;
  };
  return search(frame_.passed, first + frame_.passed_bytes, 0xFFFFFFFFU) ||
         search(0, first, std::min(frame_.passed, kRememberedSections));
}

// A named value is stored as a section of version 0. This writes the first `count` words, or
// replaces them with the stored ones. It returns their number, which may exceed words.size().
int Archive::named_words(const char* name, Span<std::uint32_t> words, int count) {
  Header header{0, 0, 4 * static_cast<std::uint32_t>(count)};
  frame_.has_sections = true;
  if (migrating() || frame_.run == Run::write_fields) return count;
  frame_.section_bytes += kHeaderBytes + length_of(name) + header.field_bytes;
  if (frame_.run == Run::write_sections) {
    write_header(name, header);
    for (const std::uint32_t word : words.first(count)) put(word, 4);
  }
  if (!reading() || !find(name, header)) return count;
  const auto stored = static_cast<int>(header.field_bytes / 4);
  for (int i = 0; i < std::min(stored, words.size()); ++i) words[i] = get(header.start + 4 * i, 4);
  return stored;
}

void Archive::depends_on_word(const char* name, std::uint32_t word) {
  std::uint32_t stored = word;
  keep_if((this->*named_words_)(name, {&stored, 1}, 1) == 1 && stored == word, name);
}

void Archive::depends_on(const char* name, Span<const float> values) {
  const bool needed = reading() || frame_.run == Run::write_sections;
  depends_on_word(name, needed ? checksum_of(values) : 0);
}

Numbers Archive::named_numbers(const Setting& setting, const Numbers& values) {
  std::array<std::uint32_t, kMaxTaskDims> words{};
  std::memcpy(words.data(), values.data(), sizeof words);
  const int count = (this->*named_words_)(setting.name, words, values.size());
  expect(count <= kMaxTaskDims);
  std::array<float, kMaxTaskDims> stored{};
  std::memcpy(stored.data(), words.data(), sizeof stored);
  if (reading() && setting.choices != nullptr && stored[0] > setting.high)
    refuse({Code::wrong_version, setting.name});
  return Numbers(Span<const float>(stored.data(), std::min(count, kMaxTaskDims)));
}

void Archive::refuse_unread_settings() {
  if (!reading() || migrating()) return;
  std::uint32_t stored = 0;
  Header header;
  for (std::uint32_t offset = frame_.stored.fields_end();
       offset < frame_.stored.end() && status_.ok(); offset = header.end()) {
    read_header(offset, "", header);
    ++stored;
  }
  if (stored != frame_.found_count) refuse({Code::wrong_version, "a setting in the file"});
}

}  // namespace rung
