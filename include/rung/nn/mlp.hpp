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
      : widths_(widths),
        inputs_(inputs),
        offset_(offset),
        kinds_(kinds),
        hidden_(hidden),
        last_(last) {
    assert(widths.count >= 1 && widths.count <= kMaxLayers);
    Dense dense = first_layer();
    for (int i = 1; i < depth(); ++i) dense = next_layer(dense, i);
    end_ = dense.end();
    for (int i = 0; i < depth(); ++i) widest_ = std::max(widest_, widths.of[i]);
  }

  constexpr int depth() const { return widths_.count; }
  // Worked out when asked for, which keeps an Mlp small enough to pass around on a board.
  constexpr Dense layer(int index) const {
    Dense dense = first_layer();
    for (int i = 1; i <= index; ++i) dense = next_layer(dense, i);
    return dense;
  }
  constexpr int outputs() const { return widths_.of[depth() - 1]; }
  constexpr int end() const { return end_; }
  constexpr int scratch_floats(int columns) const {
    return 2 * TapeSize::scratch(widest_ * columns).floats;
  }
  constexpr TapeSize tape_size(int columns) const {
    TapeSize size;
    for (int i = 0; i < depth(); ++i) size = size + layer(i).tape_size(columns);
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

  constexpr Activation activation(int index) const {
    return index + 1 == depth() ? last_ : hidden_;
  }
  constexpr Dense first_layer() const {
    return kinds_ > 0 ? Dense::over_symbols(inputs_, kinds_, widths_.of[0], activation(0), offset_)
                      : Dense(inputs_, widths_.of[0], activation(0), offset_);
  }
  constexpr Dense next_layer(const Dense& previous, int index) const {
    return {previous.outputs(), widths_.of[index], activation(index), previous.end()};
  }

  Widths widths_;
  int inputs_ = 0;
  int offset_ = 0;
  int kinds_ = 0;
  int end_ = 0;
  int widest_ = 0;
  Activation hidden_ = Activation::none;
  Activation last_ = Activation::none;
};

}  // namespace rung
