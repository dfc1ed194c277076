// A view of contiguous values that someone else owns, as std::span is in C++20.
#pragma once

#include <cassert>
#include <iterator>
#include <type_traits>

namespace rung {

template <class T>
class Span {
 public:
  constexpr Span() = default;
  constexpr Span(T* data, int size) : data_(data), size_(size) {}

  // From an array, std::array, std::vector or another Span.
  template <class Range, class Element = decltype(std::data(std::declval<Range&>())),
            class = std::enable_if_t<std::is_convertible_v<Element, T*>>,
            class = std::enable_if_t<!std::is_same_v<std::decay_t<Range>, Span>>>
  constexpr Span(Range&& range)  // NOLINT(bugprone-forwarding-reference-overload)
      : data_(std::data(range)), size_(static_cast<int>(std::size(range))) {}

  constexpr T* data() const { return data_; }
  constexpr int size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr T* begin() const { return data_; }
  constexpr T* end() const { return data_ + size_; }

  constexpr T& operator[](int index) const {
    assert(index >= 0 && index < size_);
    return data_[index];
  }
  constexpr Span slice(int offset, int count) const {
    assert(offset >= 0 && count >= 0 && offset + count <= size_);
    return {data_ + offset, count};
  }
  constexpr Span first(int count) const { return slice(0, count); }
  // Row `index` of a table whose rows hold `width` values each.
  constexpr Span row(int index, int width) const { return slice(index * width, width); }

  void fill(const T& value) const {
    for (T& element : *this) element = value;
  }
  void copy_from(Span<const T> source) const {
    assert(source.size() == size_);
    for (int i = 0; i < size_; ++i) data_[i] = source.data()[i];
  }

 private:
  T* data_ = nullptr;
  int size_ = 0;
};

}  // namespace rung
