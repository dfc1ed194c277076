#include "rung/host/files.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "rung/host/error.hpp"

namespace rung::host {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

[[noreturn]] void fail(const std::string& verb, const std::string& path, int number = errno) {
  throw Error("cannot " + verb + " " + path + ": " + std::generic_category().message(number));
}

bool is_device(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

// Returns an error number, or 0.
int write_whole(const std::string& path, const char* mode, std::string_view bytes) {
  const File file(std::fopen(path.c_str(), mode));
  if (!file) return errno;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0)
    return errno;
  return is_device(path) || fsync(fileno(file.get())) == 0 ? 0 : errno;
}

// The file that a path stands for, and a name beside it that no other process uses.
struct Destination {
  fs::path file;
  std::string draft;

  explicit Destination(const std::string& path) {
    std::error_code error;
    file = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error) fail("write", path, error.value());
    if (fs::is_directory(file, error)) fail("write", path, EISDIR);
    if (fs::exists(file, error) && access(file.c_str(), W_OK) != 0) fail("write", path);
    draft = file.string() + "." + std::to_string(getpid()) + ".part";
  }
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination() { std::remove(draft.c_str()); }
};

}  // namespace

std::string read_file(const std::string& path, int most_megabytes) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail("read", path);
  const std::size_t most = static_cast<std::size_t>(most_megabytes) << 20U;
  const auto refuse = [&] {
    throw Error(path + " is larger than the limit of " + std::to_string(most_megabytes) + " MB");
  };
  std::string bytes;
  std::error_code no_size;  // As of a pipe.
  if (const auto size = fs::file_size(path, no_size); !no_size) {
    if (size > most) refuse();
    bytes.reserve(size);
  }
  std::array<char, 65536> piece{};
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), file.get())) {
    if (bytes.size() + count > most) refuse();
    bytes.append(piece.data(), count);
  }
  if (std::ferror(file.get()) != 0) fail("read", path);
  return bytes;
}

void replace_file(const std::string& path, std::string_view bytes) {
  if (is_device(path)) {
    if (const int number = write_whole(path, "wb", bytes)) fail("write", path, number);
    return;
  }
  const Destination to(path);
  if (const int number = write_whole(to.draft, "wb", bytes)) fail("write", path, number);
  std::error_code error;
  if (const auto earlier = fs::status(to.file, error); !error)
    fs::permissions(to.draft, earlier.permissions(), error);
  fs::rename(to.draft, to.file, error);
  if (error) fail("write", path, error.value());
}

void check_writable(const std::string& path, std::uintmax_t bytes) {
  if (is_device(path)) return;
  const Destination to(path);
  if (const int number = write_whole(to.draft, "wb", "?")) fail("write", path, number);
  std::error_code unknown;
  if (fs::space(to.draft, unknown).available < bytes) fail("write", path, ENOSPC);
}

GrowingFile::GrowingFile(std::string path, std::uint64_t keep_bytes)
    : path_(std::move(path)), size_(keep_bytes) {
  check_writable(path_);
  if (keep_bytes == 0 || is_device(path_)) return;
  std::error_code error;
  if (fs::file_size(path_, error) < keep_bytes || error) {
    throw Error(path_ +
                " is not the log that the checkpoint was saved with: it is missing or too short");
  }
}

void GrowingFile::append(std::string_view piece) {
  if (size_ == 0) {
    replace_file(path_, piece);
  } else {
    // Drops what an interrupted run wrote after its last checkpoint.
    std::error_code error;
    if (!is_device(path_)) fs::resize_file(path_, size_, error);
    if (const int number = error ? error.value() : write_whole(path_, "ab", piece))
      fail("write", path_, number);
  }
  size_ += piece.size();
}

}  // namespace rung::host
