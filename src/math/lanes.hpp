// Vector registers, as the product kernel sees them. They are Eigen's packets, or a plain float
// where there are none. Eigen has no packets for Helium, so those few operations are here.
#pragma once

#include <type_traits>

#include "rung/core/eigen.hpp"

#if defined(__ARM_FEATURE_MVE) && (__ARM_FEATURE_MVE & 2)
#define RUNG_HELIUM
#include <arm_mve.h>
#endif

// Eigen's packet types carry attributes that GCC drops from template arguments, harmlessly.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-attributes"

namespace rung {

template <class Packet>
struct EigenLanes {
  using Value = Packet;
  static constexpr int kWidth = Eigen::internal::unpacket_traits<Packet>::size;
  using Half = typename Eigen::internal::unpacket_traits<Packet>::half;
  using Narrower = EigenLanes<std::conditional_t<std::is_same_v<Half, Packet>, float, Half>>;

  static Value load(const float* from) { return Eigen::internal::ploadu<Packet>(from); }
  static void store(float* to, Value value) { Eigen::internal::pstoreu(to, value); }
  static Value repeat(float value) { return Eigen::internal::pset1<Packet>(value); }
  static Value add(Value a, Value b) { return Eigen::internal::padd(a, b); }
  static Value add_product(Value sum, Value a, float b) {
    return Eigen::internal::pmadd(a, repeat(b), sum);
  }
  static Value relu(Value value) { return Eigen::internal::pmax(value, repeat(0.0F)); }

  // One square of kWidth by kWidth values.
  static void transpose(float* to, int to_stride, const float* from, int from_stride) {
    Eigen::internal::PacketBlock<Packet, kWidth> block;
#pragma GCC unroll 16
    for (int i = 0; i < kWidth; ++i) block.packet[i] = load(from + i * from_stride);
    Eigen::internal::ptranspose(block);
#pragma GCC unroll 16
    for (int i = 0; i < kWidth; ++i) store(to + i * to_stride, block.packet[i]);
  }
};

using OneLane = EigenLanes<float>;

#ifdef RUNG_HELIUM
struct WidestLanes {
  using Value = float32x4_t;
  static constexpr int kWidth = 4;
  using Narrower = OneLane;

  static Value load(const float* from) { return vld1q_f32(from); }
  static void store(float* to, Value value) { vst1q_f32(to, value); }
  static Value repeat(float value) { return vdupq_n_f32(value); }
  static Value add(Value a, Value b) { return vaddq_f32(a, b); }
  static Value add_product(Value sum, Value a, float b) { return vfmaq_n_f32(sum, a, b); }
  static Value relu(Value value) { return vmaxnmq_f32(value, repeat(0.0F)); }
  static void transpose(float* to, int to_stride, const float* from, int from_stride) {
    const uint32x4_t offsets = vmulq_n_u32(vidupq_n_u32(0, 1), from_stride);
    for (int i = 0; i < kWidth; ++i) {
      store(to + i * to_stride, vldrwq_gather_shifted_offset_f32(from + i, offsets));
    }
  }
};
#else
using WidestLanes = EigenLanes<Eigen::internal::packet_traits<float>::type>;
#endif

// How many sums fit the registers, beside the values being multiplied.
struct TileBudget {
  int vectors;         // Down a tile.
  int sums;            // In a tile.
  int column_vectors;  // Down a tile of one column.
  int chains;          // Independent sums that it takes to hide the latency of one.
  int panel_depth;     // Columns of a transposed A that are packed at once, on the stack.
};

#if defined(RUNG_HELIUM)
inline constexpr TileBudget kTileBudget{2, 6, 4, 1, 32};
#elif defined(EIGEN_VECTORIZE_AVX512) || defined(__aarch64__)
inline constexpr TileBudget kTileBudget{4, 24, 8, 8, 128};
#elif defined(EIGEN_VECTORIZE)
inline constexpr TileBudget kTileBudget{2, 12, 8, 8, 128};
#else
inline constexpr TileBudget kTileBudget{4, 16, 16, 1, 32};
#endif

}  // namespace rung

#pragma GCC diagnostic pop
