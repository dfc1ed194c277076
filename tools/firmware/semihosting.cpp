#include "semihosting.hpp"

#include <array>
#include <charconv>
#include <cstring>

#include "board.hpp"

namespace board {
namespace {

template <class... Words>
std::intptr_t ask_with(Request request, Words... words) {
  const std::array<std::uintptr_t, sizeof...(Words)> block{(std::uintptr_t)words...};
  return ask_host(request, block.data());
}

bool transfer(Request request, void* handle, std::uint32_t offset, const void* data,
              std::uint32_t size) {
  return ask_with(Request::seek, handle, offset) == 0 && ask_with(request, handle, data, size) == 0;
}

}  // namespace

void leave(int code) {
  constexpr std::uintptr_t kApplicationExit = 0x20026;
  while (true) ask_with(Request::exit, kApplicationExit, code);
}

void print(const char* text) { ask_host(Request::write_text, text); }

void report(const char* name, std::uint32_t value) {
  std::array<char, 13> text{' '};
  *std::to_chars(&text[1], &text[11], value).ptr = '\n';
  print(name);
  print(text.data());
}

rung::Storage open_file(const char* name, Access access) {
  constexpr int kModes[] = {1, 7, 3};  // As fopen's "rb", "w+b" and "r+b".
  const std::intptr_t handle =
      ask_with(Request::open, name, kModes[static_cast<int>(access)], std::strlen(name));
  rung::Storage file;
  file.context = reinterpret_cast<void*>(handle);  // NOLINT(performance-no-int-to-ptr)
  file.read = [](void* context, std::uint32_t offset, void* data, std::uint32_t size) {
    return transfer(Request::read, context, offset, data, size);
  };
  file.write = [](void* context, std::uint32_t offset, const void* data, std::uint32_t size) {
    return transfer(Request::write, context, offset, data, size);
  };
  if (handle >= 0)
    file.size = access == Access::create
                    ? UINT32_MAX
                    : static_cast<std::uint32_t>(ask_with(Request::length, handle));
  return file;
}

void close_file(const rung::Storage& file) { ask_with(Request::close, file.context); }

}  // namespace board
