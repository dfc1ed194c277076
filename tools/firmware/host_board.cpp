// Output and files for an image that is built for the host, as the other end of an exchange.
#include <cstdio>

#include "board.hpp"

namespace board {

void print(const char* text) { std::fputs(text, stdout); }

void report(const char* name, std::uint32_t value) { std::printf("%s %u\n", name, value); }

rung::Storage open_file(const char* name, Access access) {
  constexpr const char* kModes[] = {"rb", "w+b", "r+b"};
  std::FILE* const opened = std::fopen(name, kModes[static_cast<int>(access)]);
  rung::Storage file;
  file.context = opened;
  file.read = [](void* context, std::uint32_t offset, void* data, std::uint32_t size) {
    auto* const from = static_cast<std::FILE*>(context);
    return std::fseek(from, offset, SEEK_SET) == 0 && std::fread(data, 1, size, from) == size;
  };
  file.write = [](void* context, std::uint32_t offset, const void* data, std::uint32_t size) {
    auto* const to = static_cast<std::FILE*>(context);
    return std::fseek(to, offset, SEEK_SET) == 0 && std::fwrite(data, 1, size, to) == size;
  };
  if (opened != nullptr && std::fseek(opened, 0, SEEK_END) == 0) {
    file.size =
        access == Access::create ? UINT32_MAX : static_cast<std::uint32_t>(std::ftell(opened));
  }
  return file;
}

void close_file(const rung::Storage& file) {
  if (file.context != nullptr) std::fclose(static_cast<std::FILE*>(file.context));
}

}  // namespace board

int main() {
  const rung::Status status = run_image();
  std::printf(status.ok() ? "passed\n" : "FAILED: %s %s\n", status.subject(), status.problem());
  return status.ok() ? 0 : 1;
}
