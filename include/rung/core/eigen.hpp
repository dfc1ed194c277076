// The one place that includes Eigen, and the views through which rung's memory reaches it.
#pragma once

// Arduino defines these as macros, and each breaks Eigen.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("abs")
#pragma push_macro("round")
#pragma push_macro("B0")
#pragma push_macro("B1")
#pragma push_macro("F")
#undef min
#undef max
#undef abs
#undef round
#undef B0
#undef B1
#undef F
// GCC 12 takes the deliberately undefined values in its own AVX-512 header for mistakes.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <Eigen/Core>
#pragma GCC diagnostic pop
#pragma pop_macro("F")
#pragma pop_macro("B1")
#pragma pop_macro("B0")
#pragma pop_macro("round")
#pragma pop_macro("abs")
#pragma pop_macro("max")
#pragma pop_macro("min")

#include "rung/core/matrix.hpp"
#include "rung/core/span.hpp"

namespace rung {

inline Eigen::Map<Eigen::ArrayXf> as_array(Span<float> values) {
  return {values.data(), values.size()};
}
inline Eigen::Map<const Eigen::ArrayXf> as_array(Span<const float> values) {
  return {values.data(), values.size()};
}
inline Eigen::Map<Eigen::ArrayXXf> as_table(Matrix matrix) {
  return {matrix.data, matrix.rows, matrix.cols};
}
inline Eigen::Map<const Eigen::ArrayXXf> as_table(ConstMatrix matrix) {
  return {matrix.data, matrix.rows, matrix.cols};
}

}  // namespace rung
