#include "rung/store/checkpoint.hpp"

#include <algorithm>
#include <array>

namespace rung {
namespace {

constexpr std::uint32_t kMagic = 0x474E5552;  // "RUNG"
constexpr const char* kSubject = "the checkpoint";

// Passes writes on, and keeps their checksum.
struct Summing {
  const Storage& target;
  std::uint32_t checksum = 0;

  Storage storage() {
    const auto write = [](void* self, std::uint32_t offset, const void* data, std::uint32_t size) {
      Summing& to = *static_cast<Summing*>(self);
      to.checksum =
          crc32({static_cast<const std::uint8_t*>(data), static_cast<int>(size)}, to.checksum);
      return to.target.write(to.target.context, offset, data, size);
    };
    return {this, nullptr, write, target.size};
  }
};

}  // namespace

std::array<std::uint8_t, Envelope::kHeaderBytes> Envelope::header() const {
  std::array<std::uint8_t, kHeaderBytes> bytes{};
  put_word(bytes.data(), kMagic);
  put_word(&bytes[4], version);
  put_word(&bytes[8], fingerprint);
  put_word(&bytes[12], payload_bytes);
  put_word(&bytes[16], crc32({bytes.data(), 16}));
  return bytes;
}

Status Envelope::read(const Storage& storage, std::uint32_t offset) {
  RUNG_TRY(require(storage.read != nullptr, Code::missing, "the storage's read function"));
  alignas(8) std::array<std::uint8_t, kHeaderBytes> bytes{};
  RUNG_TRY(read_bytes(storage, offset, {bytes.data(), 4}));
  RUNG_TRY(require(word_at(bytes.data()) == kMagic, Code::wrong_format, kSubject));
  RUNG_TRY(read_bytes(storage, offset, bytes));
  *this = {word_at(&bytes[4]), word_at(&bytes[8]), word_at(&bytes[12])};
  RUNG_TRY(require(header() == bytes && version > 0, Code::corrupt, kSubject));
  const std::uint64_t all = std::uint64_t{payload_bytes} + kHeaderBytes + kChecksumBytes;
  return require(offset + all <= storage.size, Code::truncated, kSubject);
}

Status check_format(std::uint32_t version) {
  RUNG_TRY(require(version <= kFormatVersion, Code::wrong_version, kSubject));
  return require(version > 1 || RUNG_MIGRATIONS != 0, Code::needs_migration, kSubject);
}

Status PayloadCheck::advance(const Storage& storage, std::uint32_t bytes) {
  alignas(8) std::array<std::uint8_t, 64> chunk{};
  const std::uint32_t start = offset_;
  do {
    const auto size = std::min<std::uint32_t>(chunk.size(), end_ - offset_);
    const Span<std::uint8_t> piece(chunk.data(), static_cast<int>(size));
    if (size > 0) RUNG_TRY(read_bytes(storage, offset_, piece));
    checksum_ = crc32(piece, checksum_);
    offset_ += size;
  } while (!done() && offset_ - start < bytes);
  if (!done()) return {};
  RUNG_TRY(read_bytes(storage, end_, {chunk.data(), Envelope::kChecksumBytes}));
  return require(word_at(chunk.data()) == checksum_, Code::corrupt, kSubject);
}

// The payload is one section without a name, which holds all the objects' fields and sections.
Status State::run(Archive& archive) const {
  archive.section("", 1, Keep::essential, [&] { call_(list_, archive); });
  return archive.status_;
}

std::uint32_t State::bytes(Form form) const {
  Archive archive;
  archive.small_ = form == Form::small;
  static_cast<void>(run(archive));  // An object that is not initialised has no fields.
  return Envelope{kFormatVersion, 0, archive.frame_.section_bytes}.bytes();
}

Status State::check(Form form) const {
  Archive archive;
  archive.small_ = form == Form::small;
  archive.checking_ = true;
  RUNG_TRY(run(archive));
  return require(archive.frame_.consistent, Code::corrupt, "a value in the checkpoint");
}

Status State::write_payload(Archive& archive) const {
  archive.frame_.run = Archive::Run::write_sections;
  RUNG_TRY(run(archive));
  archive.flush();
  RUNG_TRY(archive.status_);
  return require(archive.frame_.consistent, Code::corrupt, "a value in the checkpoint");
}

Status State::save(const Storage& storage, Form form) const {
  RUNG_TRY(require(storage.write != nullptr, Code::missing, "the storage's write function"));
  RUNG_TRY(check(form));
  return write(storage, form);
}

Status State::write(const Storage& storage, Form form) const {
  Envelope envelope;
  envelope.payload_bytes = bytes(form) - envelope.bytes();
  RUNG_TRY(require(envelope.bytes() <= storage.size, Code::too_small, "the storage"));
  RUNG_TRY(write_bytes(storage, 0, envelope.header()));

  Summing summing{storage};
  Archive archive;
  archive.small_ = form == Form::small;
  archive.storage_ = summing.storage();
  archive.chunk_offset_ = Envelope::kHeaderBytes;
  RUNG_TRY(write_payload(archive));
  RUNG_TRY(require(archive.chunk_offset_ == Envelope::kHeaderBytes + envelope.payload_bytes,
                   Code::changed, "a list of fields, while it was saved,"));
  std::array<std::uint8_t, Envelope::kChecksumBytes> checksum{};
  put_word(checksum.data(), summing.checksum);
  return write_bytes(storage, archive.chunk_offset_, checksum);
}

Status State::verify(const Storage& storage, const LoadOptions& options) const {
  return read(storage, options, false);
}

Status State::load(const Storage& storage, const LoadOptions& options) const {
  return read(storage, options, true);
}

Status State::read(const Storage& storage, const LoadOptions& options, bool assign) const {
  if (options.report != nullptr) options.report->clear();
  Envelope envelope;
  RUNG_TRY(envelope.read(storage, options.offset));
  RUNG_TRY(check_format(envelope.version));
  Archive archive;
  RUNG_TRY(run(archive));  // Every object must be initialised.

  Archive::Guesses guesses;
  const bool format_1 = RUNG_MIGRATIONS != 0 && envelope.version == 1;
  Status fit = format_1 ? match_format_1(envelope, guesses) : Status();
  const auto pass = [&](bool assigning, LoadReport* report) {
    archive = Archive();
    archive.storage_ = storage;
    archive.guesses_ = guesses;
    archive.assigning_ = assigning;
    archive.report_ = report;
    return read_payload(archive, envelope, options.offset);
  };
  if (fit.ok()) fit = pass(false, options.report);
  // The checksum comes after the verifying pass, so that it vouches for what that pass read.
  RUNG_TRY(PayloadCheck(envelope, options.offset).advance(storage, UINT32_MAX));
  RUNG_TRY(fit);
  if (!archive.first_fresh_.reason.ok()) {
    RUNG_TRY(
        require(archive.kept_any_ && !options.whole, Code::wrong_shape, archive.first_fresh_.name));
  }
  if (!assign) return {};

  const std::uint32_t digest = archive.digest_;
  Status status = pass(true, nullptr);
  if (status.code() != Code::io_failed && (!status.ok() || archive.digest_ != digest))
    status = {Code::corrupt, kSubject};
  if (!status.ok()) {
    archive = Archive();
    archive.invalidating_ = true;
    static_cast<void>(run(archive));  // Each guard now refuses.
  }
  return status;
}

Status State::read_payload(Archive& archive, const Envelope& envelope, std::uint32_t offset) const {
  Archive::Header& stored = archive.frame_.stored;
  stored.start = offset + Envelope::kHeaderBytes;
  // Flash with error correction cannot always read beyond what was written.
  archive.storage_.size = stored.start + envelope.payload_bytes;
  archive.frame_.run = Archive::Run::read;
  archive.format_1_ = envelope.version == 1;
  (archive.migrating() ? stored.field_bytes : stored.section_bytes) = envelope.payload_bytes;
  RUNG_TRY(run(archive));
  return require(archive.frame_.consistent && !archive.frame_.overran, Code::wrong_shape, kSubject);
}

// Format 1 stored one fingerprint of all labels and sizes, and nothing else about them.
Status State::match_format_1(const Envelope& envelope, Archive::Guesses& guesses) const {
  for (;;) {
    Archive archive;
    archive.format_1_ = true;
    archive.guesses_ = guesses;
    RUNG_TRY(run(archive));
    if (archive.frame_.fingerprint == envelope.fingerprint &&
        archive.frame_.field_bytes == envelope.payload_bytes) {
      return {};
    }
    std::size_t place = 0;
    for (; place < guesses.chosen.size(); ++place) {
      if (++guesses.chosen[place] < archive.guesses_.choices[place]) break;
      guesses.chosen[place] = 0;
    }
    RUNG_TRY(require(place < guesses.chosen.size(), Code::wrong_shape, kSubject));
  }
}

}  // namespace rung
