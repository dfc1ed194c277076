#include "rung/host/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "rung/host/error.hpp"
#include "rung/host/text.hpp"

namespace rung::host {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kAnyone = 0666;  // Less the user's umask.

[[noreturn]] void fail(const std::string& verb, const std::string& path, int number = errno) {
  throw Error("cannot " + verb + " " + path + ": " + std::generic_category().message(number));
}

bool same_file(const std::string& path, int descriptor) {
  struct stat named {};
  struct stat open {};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &open) == 0 &&
         named.st_dev == open.st_dev && named.st_ino == open.st_ino;
}

// The descriptor that the path stands for, or -1. Opening such a path anew would lose the place
// that the shell has reached in the file, and renaming would cut the shell off from it.
int inherited_descriptor(const std::string& path) {
  for (const std::string folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (path.rfind(folder, 0) == 0) return parse<int>(path.substr(folder.size())).value_or(-1);
  }
  if (path == "/dev/stderr") return STDERR_FILENO;
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/null") return -1;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (same_file(path, descriptor)) return descriptor;
  }
  return -1;
}

int open_to_append(const std::string& path) {
  const int inherited = inherited_descriptor(path);
  const int descriptor =
      inherited >= 0 ? fcntl(inherited, F_DUPFD_CLOEXEC, 0)
                     : open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, kAnyone);
  if (descriptor < 0) fail("write", path);
  return descriptor;
}

// False on failure, with errno set.
bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

std::string read_up_to(const std::string& path, std::size_t most, std::size_t expected) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.number() < 0) fail("read", path);
  std::string bytes;
  bytes.reserve(expected);
  std::array<char, 65536> piece{};
  while (bytes.size() < most) {
    const ssize_t count =
        read(file.number(), piece.data(), std::min(piece.size(), most - bytes.size()));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail("read", path);
    if (count > 0) bytes.append(piece.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

fs::path destination(const std::string& path) {
  std::error_code error;
  fs::path file = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) fail("write", path, error.value());
  // A link to a file that is not there yet.
  if (const fs::path target = fs::read_symlink(file, error); !error)
    file = file.parent_path() / target;
  if (fs::is_directory(file, error)) fail("write", path, EISDIR);
  if (fs::exists(file, error) && access(file.c_str(), W_OK) != 0) fail("write", path);
  return file;
}

// A file's next contents. Where the system allows, it has no name until it is complete, so that
// even a killed process leaves nothing behind.
class Draft {
 public:
  Draft(const std::string& path, std::string_view bytes)
      : path_(path),
        file_(destination(path)),
        name_(file_.string() + "." + std::to_string(getpid()) + ".part"),
        draft_(create()) {
    if (write_all(draft_, bytes) && fsync(draft_.number()) == 0) return;
    const int number = errno;
    discard();
    fail("write", path_, number);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { discard(); }

  fs::path folder() const { return file_.parent_path(); }

  void replace() {
    struct stat earlier {};
    if (stat(file_.c_str(), &earlier) == 0) fchmod(draft_.number(), earlier.st_mode);
    const std::string unnamed = "/proc/self/fd/" + std::to_string(draft_.number());
    if (!named_ &&
        linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      fail("write", path_);
    named_ = true;
    if (rename(name_.c_str(), file_.c_str()) != 0) fail("write", path_);
    named_ = false;
  }

 private:
  int create() {
#ifdef O_TMPFILE
    if (access("/proc/self/fd", F_OK) == 0) {
      const int unnamed = open(folder().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kAnyone);
      if (unnamed >= 0) return unnamed;
    }
#endif
    const int descriptor = open(name_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, kAnyone);
    if (descriptor < 0) fail("write", path_);
    named_ = true;
    return descriptor;
  }
  void discard() {
    if (named_) unlink(name_.c_str());
  }

  const std::string& path_;
  fs::path file_;
  std::string name_;
  bool named_ = false;
  Descriptor draft_;
};

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string read_file(const std::string& path, int most_megabytes) {
  const std::size_t most = static_cast<std::size_t>(most_megabytes) << 20U;
  const auto check_size = [&](std::uintmax_t size) {
    if (size <= most) return;
    throw Error(path + " is larger than the limit of " + std::to_string(most_megabytes) + " MB");
  };
  std::error_code no_size;  // As of a pipe.
  const std::uintmax_t size = fs::file_size(path, no_size);
  if (!no_size) check_size(size);
  std::string bytes = read_up_to(path, most + 1, no_size ? 0 : size);
  check_size(bytes.size());
  return bytes;
}

std::string start_of_earlier_file(const std::string& path, std::size_t bytes) {
  std::error_code ignored;
  return !is_stream(path) && fs::is_regular_file(path, ignored) ? read_up_to(path, bytes, 0) : "";
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return inherited_descriptor(path) >= 0 || fs::is_other(fs::status(path, ignored));
}

bool is_standard_output(const std::string& path) {
  const int descriptor = inherited_descriptor(path);
  return descriptor == STDOUT_FILENO ||
         (descriptor > STDERR_FILENO && same_file(path, STDOUT_FILENO));
}

void replace_file(const std::string& path, std::string_view bytes) {
  if (!is_stream(path)) return Draft(path, bytes).replace();
  const Descriptor stream(open_to_append(path));
  if (!write_all(stream, bytes)) fail("write", path);
}

void check_writable(const std::string& path, std::uintmax_t bytes) {
  // Opening a named pipe just to try it would end its reader's input.
  if (is_stream(path)) return;
  const Draft draft(path, "?");
  std::error_code unknown;
  if (fs::space(draft.folder(), unknown).available < bytes) fail("write", path, ENOSPC);
}

GrowingFile::GrowingFile(std::string path, std::uint64_t keep_bytes)
    : path_(std::move(path)),
      stream_(is_stream(path_)),
      created_(!stream_ && !fs::exists(fs::symlink_status(path_))),
      file_(open_to_append(path_)),
      size_(keep_bytes) {
  if (stream_) return;
  // Some cluster file systems have no locks. The size then has to do.
  if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw Error(path_ + " is being written by another run");
  const std::uintmax_t size = fs::file_size(path_);
  if (keep_bytes == 0 && size > 0)
    throw Error(path_ + " already exists, and a log is never replaced: remove it, or name another");
  if (size < keep_bytes) throw Error(path_ + " is too short to be continued");
}

GrowingFile::~GrowingFile() {
  if (created_ && size_ == 0) unlink(path_.c_str());
}

void GrowingFile::append(std::string_view piece) {
  const auto cut_back = [&] { return ftruncate(file_.number(), static_cast<off_t>(size_)) == 0; };
  if (stream_ ? !write_all(file_, piece)
              : !cut_back() || !write_all(file_, piece) || fsync(file_.number()) != 0) {
    const int number = errno;
    if (!stream_) cut_back();
    fail("write", path_, number);
  }
  size_ += piece.size();
}

}  // namespace rung::host
