#include "rung/store/checkpoint.hpp"

#include <array>

namespace rung {
namespace {

constexpr std::uint32_t kMagic = 0x474E5552;  // "RUNG"
constexpr const char* kSubject = "the checkpoint";

// The header's words. The payload follows, then the payload's checksum.
enum HeaderWord { kMagicWord, kVersionWord, kFingerprintWord, kPayloadBytesWord, kHeaderWords };
using Header = std::array<std::uint32_t, kHeaderWords>;
constexpr std::uint32_t kChecksumBytes = 4;
constexpr std::uint32_t kHeaderBytes = 4 * kHeaderWords + kChecksumBytes;

// Writes or reads `words`, and gives their checksum.
Status move_words(Archive::Pass pass, const Storage& storage, std::uint32_t offset,
                  Span<std::uint32_t> words, std::uint32_t* checksum = nullptr) {
  Archive archive(pass, storage, offset, 4 * static_cast<std::uint32_t>(words.size()));
  archive.array(words);
  RUNG_TRY(archive.finish());
  if (checksum != nullptr) *checksum = archive.checksum();
  return {};
}

Status write_checksum(const Storage& storage, std::uint32_t offset, std::uint32_t checksum) {
  return move_words(Archive::Pass::save, storage, offset, {&checksum, 1});
}

Status compare_checksum(const Storage& storage, std::uint32_t offset, std::uint32_t expected) {
  std::uint32_t stored = 0;
  RUNG_TRY(move_words(Archive::Pass::load, storage, offset, {&stored, 1}));
  return require(stored == expected, Code::corrupt, kSubject);
}

bool holds(const Storage& storage, std::uint32_t offset, std::uint64_t bytes) {
  return offset + bytes <= storage.size;
}

Status read_header(const Storage& storage, std::uint32_t offset, Header& header) {
  RUNG_TRY(require(storage.read != nullptr, Code::missing, "the storage's read function"));
  RUNG_TRY(require(holds(storage, offset, 4), Code::truncated, kSubject));
  RUNG_TRY(move_words(Archive::Pass::load, storage, offset, {header.data(), 1}));
  RUNG_TRY(require(header[kMagicWord] == kMagic, Code::wrong_format, kSubject));
  RUNG_TRY(require(holds(storage, offset, kHeaderBytes), Code::truncated, kSubject));
  std::uint32_t checksum = 0;
  RUNG_TRY(move_words(Archive::Pass::load, storage, offset, header, &checksum));
  RUNG_TRY(compare_checksum(storage, offset + 4 * kHeaderWords, checksum));
  return require(header[kVersionWord] == kFormatVersion, Code::wrong_version, kSubject);
}

}  // namespace

Archive State::measure() const {
  Archive archive(Archive::Pass::measure);
  call_(list_, archive);
  return archive;
}

std::uint32_t State::bytes() const { return kHeaderBytes + measure().bytes() + kChecksumBytes; }

Status State::save(const Storage& storage, std::uint32_t offset) const {
  RUNG_TRY(require(storage.write != nullptr, Code::missing, "the storage's write function"));
  Archive archive = measure();
  RUNG_TRY(archive.finish());
  const std::uint32_t payload_bytes = archive.bytes();
  RUNG_TRY(require(holds(storage, offset, kHeaderBytes + payload_bytes + kChecksumBytes),
                   Code::too_small, "the storage"));

  Header header{kMagic, kFormatVersion, archive.fingerprint(), payload_bytes};
  std::uint32_t checksum = 0;
  RUNG_TRY(move_words(Archive::Pass::save, storage, offset, header, &checksum));
  RUNG_TRY(write_checksum(storage, offset + 4 * kHeaderWords, checksum));

  archive = Archive(Archive::Pass::save, storage, offset + kHeaderBytes, payload_bytes);
  call_(list_, archive);
  RUNG_TRY(archive.finish());
  return write_checksum(storage, offset + kHeaderBytes + payload_bytes, archive.checksum());
}

Status State::verify(const Storage& storage, std::uint32_t offset) const {
  return read(Archive::Pass::verify, storage, offset);
}

Status State::load(const Storage& storage, std::uint32_t offset) const {
  RUNG_TRY(verify(storage, offset));
  const Status status = read(Archive::Pass::load, storage, offset);
  if (!status.ok()) {
    Archive archive(Archive::Pass::invalidate);
    call_(list_, archive);
  }
  return status;
}

Status State::read(Archive::Pass pass, const Storage& storage, std::uint32_t offset) const {
  Header header{};
  RUNG_TRY(read_header(storage, offset, header));
  const std::uint32_t payload_bytes = header[kPayloadBytesWord];
  RUNG_TRY(
      require(holds(storage, offset, std::uint64_t{payload_bytes} + kHeaderBytes + kChecksumBytes),
              Code::truncated, kSubject));

  Archive archive = measure();
  // The objects' present values do not matter, only that they have their shapes.
  if (const Status status = archive.finish(); status.code() != Code::corrupt) RUNG_TRY(status);
  RUNG_TRY(
      require(header[kFingerprintWord] == archive.fingerprint() && payload_bytes == archive.bytes(),
              Code::wrong_shape, kSubject));

  archive = Archive(pass, storage, offset + kHeaderBytes, payload_bytes);
  call_(list_, archive);
  RUNG_TRY(archive.finish());
  return compare_checksum(storage, offset + kHeaderBytes + payload_bytes, archive.checksum());
}

}  // namespace rung
