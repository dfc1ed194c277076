// A stack of dense layers.
//
//   constexpr rung::Mlp kNet(13, {64, 64, 4}, rung::Activation::relu);
//   float weights[kNet.end()], scratch[kNet.scratch_floats(1)];
//   const rung::ConstMatrix y = kNet.forward(weights, {x, 13, 1}, scratch);
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>

#include "rung/nn/dense.hpp"

namespace rung {

inline constexpr int kMaxLayers = 6;

// The outputs of each layer. A longer list than kMaxLayers keeps its count, and is refused.
struct Widths {
  std::array<int, kMaxLayers> of{};
  int count = 0;

  constexpr Widths() = default;
  constexpr Widths(std::initializer_list<int> widths) {
    for (const int width : widths) push(width);
  }
  constexpr void push(int width) {
    if (count < kMaxLayers) of[count] = width;
    ++count;
  }
};

class Mlp {
 public:
  constexpr Mlp() = default;
  // With `kinds`, the inputs are cells of symbols.
  constexpr Mlp(int inputs, const Widths& widths, Activation hidden,
                Activation last = Activation::none, int offset = 0, int kinds = 0)
      : count_(widths.count) {
    assert(count_ >= 1 && count_ <= kMaxLayers);
    for (int i = 0; i < count_; ++i) {
      const Activation function = i + 1 == count_ ? last : hidden;
      layers_[i] = i == 0 && kinds > 0
                       ? Dense::over_symbols(inputs, kinds, widths.of[i], function, offset)
                       : Dense(inputs, widths.of[i], function, offset);
      inputs = widths.of[i];
      offset = layers_[i].end();
      widest_ = std::max(widest_, inputs);
    }
  }

  constexpr Span<const Dense> layers() const { return {layers_.data(), count_}; }
  constexpr int outputs() const { return layers_[count_ - 1].outputs(); }
  constexpr int end() const { return layers_[count_ - 1].end(); }
  constexpr int scratch_floats(int columns) const {
    return 2 * TapeSize::scratch(widest_ * columns).floats;
  }
  constexpr TapeSize tape_size(int columns) const {
    TapeSize size;
    for (const Dense& layer : layers()) size = size + layer.tape_size(columns);
    return size;
  }

  void initialise(Span<float> weights, Rng& rng) const;

  // Without a tape. The result lies in `scratch`.
  ConstMatrix forward(Span<const float> weights, ConstMatrix x, Span<float> scratch) const;
  ConstMatrix forward_symbols(Span<const float> weights, SymbolMatrix x, Span<float> scratch) const;

  Var forward(const Parameters& parameters, Var x) const;
  Var forward_symbols(const Parameters& parameters, Tape& tape, SymbolMatrix x) const;

 private:
  template <class Input>
  ConstMatrix run(Span<const float> weights, Input x, Span<float> scratch) const;
  Var after_first(const Parameters& parameters, Var x) const;

  std::array<Dense, kMaxLayers> layers_{};
  int count_ = 0;
  int widest_ = 0;
};

}  // namespace rung
