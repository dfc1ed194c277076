// Reading and writing files so that a failure never damages an earlier one.
//
// Wherever a path is written, a pipe, a device, /dev/stdout or "-" will do as well. Those are only
// ever appended to. A symbolic link is followed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rung::host {

// Refuses a file of more than `most_megabytes` before reading it.
std::string read_file(const std::string& path, int most_megabytes);
// Up to `bytes` from the start of a file that a write would replace. Empty if there is none.
std::string start_of_earlier_file(const std::string& path, std::size_t bytes);

// Whether the path is something other than a file that can be replaced.
bool is_stream(const std::string& path);
bool is_standard_output(const std::string& path);

// Writes a draft, flushes it to the disk, and then renames it.
void replace_file(const std::string& path, std::string_view bytes);

// Fails now if replace_file() could not create the file, or the disk has less room than `bytes`.
void check_writable(const std::string& path, std::uintmax_t bytes = 1);

// An open file. It is closed with this object.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();
  int number() const { return number_; }

 private:
  int number_;
};

// A file that grows by whole pieces, such as a log. No second one can write to it meanwhile.
class GrowingFile {
 public:
  // Refuses a file that is not empty, unless `keep_bytes` says from where to continue it. The
  // first append() then drops whatever follows there.
  explicit GrowingFile(std::string path, std::uint64_t keep_bytes = 0);
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;
  // Removes a file that it created and left empty.
  ~GrowingFile();

  // If this fails, none of the piece stays in a file.
  void append(std::string_view piece);
  std::uint64_t size() const { return size_; }

 private:
  std::string path_;
  bool stream_;
  bool created_;
  Descriptor file_;
  std::uint64_t size_;
};

}  // namespace rung::host
