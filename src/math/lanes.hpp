// Vector registers, as the product kernel sees them. They are Eigen's packets, or a plain float
// where there are none. Eigen has no packets for Cortex-M, so those few operations are here.
#pragma once

#include <type_traits>

#include "rung/core/eigen.hpp"
#include "rung/core/finite.hpp"

#if defined(__ARM_FEATURE_MVE) && (__ARM_FEATURE_MVE & 2)
#define RUNG_HELIUM
#include <arm_mve.h>
#elif defined(__ARM_FP) && __ARM_ARCH_PROFILE == 'M'
#define RUNG_CORTEX_M_FPU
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
  // The factor goes in an integer register. Told so, GCC loads it with one instruction, not two.
  static Value add_product(Value sum, Value a, float b) {
    asm("vfma.f32 %q0, %q1, %2" : "+w"(sum) : "w"(a), "r"(float_bits(b)));
    return sum;
  }
  static Value relu(Value value) { return vmaxnmq_f32(value, repeat(0.0F)); }
  static void transpose(float* to, int to_stride, const float* from, int from_stride) {
    const uint32x4_t offsets = vmulq_n_u32(vidupq_n_u32(0, 1), from_stride);
    for (int i = 0; i < kWidth; ++i) {
      store(to + i * to_stride, vldrwq_gather_shifted_offset_f32(from + i, offsets));
    }
  }
};
#elif defined(RUNG_CORTEX_M_FPU)
// This unit has no vectors, but one instruction loads a run of its registers.
struct WidestLanes {
  static constexpr int kWidth = 8;
  struct Value {
    float lane[kWidth];
  };
  using Narrower = OneLane;

  template <class Lane>
  static Value make(Lane lane) {
    return {{lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)}};
  }
  static Value load(const float* from) {
    register float s0 asm("s0"), s1 asm("s1"), s2 asm("s2"), s3 asm("s3");
    register float s4 asm("s4"), s5 asm("s5"), s6 asm("s6"), s7 asm("s7");
    // Volatile keeps two loads, which need the same registers, from being moved together.
    asm volatile("vldmia %m8, {s0-s7}"
                 : "=t"(s0), "=t"(s1), "=t"(s2), "=t"(s3), "=t"(s4), "=t"(s5), "=t"(s6), "=t"(s7)
                 : "Q"(*reinterpret_cast<const float(*)[kWidth]>(from)));
    return {{s0, s1, s2, s3, s4, s5, s6, s7}};
  }
  static void store(float* to, const Value& value) {
    make([&](int i) { return to[i] = value.lane[i]; });
  }
  static Value repeat(float value) {
    return make([&](int /*i*/) { return value; });
  }
  static Value add(const Value& a, const Value& b) {
    return make([&](int i) { return a.lane[i] + b.lane[i]; });
  }
  static Value add_product(const Value& sum, const Value& a, float b) {
    return make([&](int i) { return sum.lane[i] + a.lane[i] * b; });
  }
  static Value relu(const Value& value) {
    return make([&](int i) { return OneLane::relu(value.lane[i]); });
  }
  static void transpose(float* to, int to_stride, const float* from, int from_stride) {
    for (int row = 0; row < kWidth; ++row, from += from_stride) {
      make([&](int i) { return to[i * to_stride + row] = from[i]; });
    }
  }
};
#else
using WidestLanes = EigenLanes<Eigen::internal::packet_traits<float>::type>;
#endif

// How many sums fit the registers, beside the values being multiplied.
struct TileBudget {
  int vectors;         // Down a tile.
  int most_vectors;    // Down the last tile, which may need one more to overlap.
  int sums;            // In a tile.
  int column_vectors;  // Down a tile of one column.
  int chains;          // Independent sums that it takes to hide the latency of one.
  int panel_depth;     // Columns of A taken at once. A transposed one's go on the stack.
};

#if defined(RUNG_HELIUM)
inline constexpr TileBudget kTileBudget{3, 3, 6, 4, 1, 16};
#elif defined(RUNG_CORTEX_M_FPU)
inline constexpr TileBudget kTileBudget{1, 2, 2, 2, 1, 16};
#elif defined(EIGEN_VECTORIZE_AVX512) || defined(__aarch64__)
inline constexpr TileBudget kTileBudget{4, 4, 24, 16, 8, 128};
#elif defined(EIGEN_VECTORIZE)
inline constexpr TileBudget kTileBudget{2, 2, 12, 8, 8, 128};
#elif defined(__ARM_ARCH) && !defined(__ARM_FP)
// Without a floating-point unit a tile saves nothing, so it is kept small.
inline constexpr TileBudget kTileBudget{2, 2, 2, 2, 1, 32};
#else
inline constexpr TileBudget kTileBudget{4, 4, 16, 16, 1, 32};
#endif

}  // namespace rung

#pragma GCC diagnostic pop
