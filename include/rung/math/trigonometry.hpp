#pragma once

namespace rung {

struct SineCosine {
  float sine;
  float cosine;
};

// Both at once, to about 1e-7 for angles of a few turns. The C library's versions link
// double-precision helpers on some Cortex-M cores.
inline SineCosine sine_cosine(float angle) {
  // The comparison also keeps a NaN from the conversion.
  const float quarters = angle * 0.636619772F;
  const int quadrant = quarters > -1e6F && quarters < 1e6F
                           ? static_cast<int>(quarters + (quarters < 0.0F ? -0.5F : 0.5F))
                           : 0;
  // Pi / 2 in two parts, the first short enough to multiply exactly.
  const float x = angle - static_cast<float>(quadrant) * 1.5703125F -
                  static_cast<float>(quadrant) * 4.83826795e-4F;
  const float s = x * x;
  const float sine =
      x + x * s * (-1.0F / 6 + s * (1.0F / 120 + s * (-1.0F / 5040 + s * (1.0F / 362880))));
  const float cosine =
      1.0F + s * (-0.5F + s * (1.0F / 24 + s * (-1.0F / 720 + s * (1.0F / 40320))));
  const bool swapped = (quadrant & 1) != 0;
  const auto sign = [](int quarter) { return static_cast<float>(1 - (quarter & 2)); };
  return {sign(quadrant) * (swapped ? cosine : sine),
          sign(quadrant + 1) * (swapped ? sine : cosine)};
}

}  // namespace rung
