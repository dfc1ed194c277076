// Reading and writing files so that a failure never damages an earlier one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rung::host {

// Refuses a file of more than `most_megabytes` before reading it.
std::string read_file(const std::string& path, int most_megabytes);

// Writes beside the file, flushes to the disk, and then renames. A device or pipe is written to
// directly, and a symbolic link is followed.
void replace_file(const std::string& path, std::string_view bytes);

// Fails now if replace_file() could not create the file, or the disk has less room than `bytes`.
void check_writable(const std::string& path, std::uintmax_t bytes = 1);

// A file that grows by whole pieces. An earlier file stays until the first piece is safely there.
class GrowingFile {
 public:
  // With `keep_bytes`, it continues an earlier file from that length.
  explicit GrowingFile(std::string path, std::uint64_t keep_bytes = 0);

  void append(std::string_view piece);
  std::uint64_t size() const { return size_; }

 private:
  std::string path_;
  std::uint64_t size_;
};

}  // namespace rung::host
