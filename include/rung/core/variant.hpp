#pragma once

#include <cstddef>
#include <type_traits>
#include <variant>

namespace rung::detail {

// As std::visit, which in an unoptimised build links abort(), and with it the heap.
template <std::size_t Index = 0, class Function, class Variant>
constexpr auto visit(Function&& function, Variant& variant) {
  if constexpr (Index + 1 < std::variant_size_v<std::remove_const_t<Variant>>) {
    if (variant.index() != Index) return detail::visit<Index + 1>(function, variant);
  }
  return function(*std::get_if<Index>(&variant));
}

}  // namespace rung::detail
