// Reverse-mode differentiation over matrices, in fixed storage.
//
// Each operation computes its value at once and records a node. backward() walks the nodes in
// reverse, and adds d loss / d parameter to the parameters' gradient arrays.
//
//   static rung::FixedTape<16, 1024> tape;
//   tape.reset();
//   const Var w = tape.parameter({weights, 2, 3}, gradients);
//   const Var error = subtract(product(w, tape.constant(inputs)), tape.constant(targets));
//   status = tape.backward(mean(square(error)));
//
// An operation that fails, for lack of room or on mismatched shapes, gives an empty Var, as do
// those that follow. backward() then reports the first failure and changes no gradient.
#pragma once

#include <array>
#include <initializer_list>

#include "rung/core/arena.hpp"
#include "rung/core/matrix.hpp"
#include "rung/core/status.hpp"

namespace rung {

class Tape;

// One recorded operation. A new operation calls Tape::record and fills in the rest.
struct Node {
  using Backward = void (*)(Node& node);

  Matrix value;
  float* gradient_data = nullptr;  // Null if no parameter feeds this node.
  bool gradient_written = false;
  Backward backward = nullptr;
  std::array<Node*, 3> inputs{};
  // Whatever backward needs beside the inputs and the value.
  std::array<const void*, 2> data{};
  float* saved = nullptr;
  float number = 0.0F;
  int count = 0;

  bool needs_gradient() const { return gradient_data != nullptr; }
  Matrix gradient() const { return {gradient_data, value.rows, value.cols}; }
  // The gradient, ready to be added to: zeroed on first use.
  Matrix gradient_sum();
};

// A matrix on a tape, valid until the tape is reset.
struct Var {
  Tape* tape = nullptr;
  Node* node = nullptr;

  explicit operator bool() const { return node != nullptr; }
  ConstMatrix value() const { return node != nullptr ? node->value : Matrix(); }
  int rows() const { return value().rows; }
  int cols() const { return value().cols; }
  float scalar() const { return node != nullptr ? node->value.data[0] : 0.0F; }
};

// Room on a tape. Sizes add up, so a model can work out its own at compile time.
struct TapeSize {
  int nodes = 0;
  int floats = 0;

  static constexpr TapeSize scratch(int count) {
    constexpr int kStep = kAlignment / sizeof(float);
    return {0, (count + kStep - 1) / kStep * kStep};
  }
  static constexpr TapeSize leaves(int count) { return {count, 0}; }
  // One operation's value and gradient.
  static constexpr TapeSize result(int rows, int cols) {
    return leaves(1) + scratch(rows * cols) * 2;
  }

  constexpr TapeSize operator+(const TapeSize& other) const {
    return {nodes + other.nodes, floats + other.floats};
  }
  constexpr TapeSize operator*(int times) const { return {nodes * times, floats * times}; }
};

class Tape {
 public:
  constexpr Tape() = default;
  constexpr Tape(Arena& arena, TapeSize size)
      : nodes_(arena.take<Node>(size.nodes)), floats_(arena.take<float>(size.floats)) {}

  void reset();
  // Neither copies: the values must stay as they are until backward() has run.
  Var constant(ConstMatrix values);
  Var parameter(ConstMatrix values, float* gradients);
  // `loss` is 1 by 1. Once for each recording.
  Status backward(Var loss);

  Status status() const { return status_; }
  TapeSize used() const { return used_; }

  // For writing operations. record() gives an empty Var unless `shapes_fit` and there is room.
  Var record(const char* operation, bool shapes_fit, int rows, int cols,
             std::initializer_list<Var> inputs, Node::Backward rule);
  // Null if there is no room.
  float* scratch(int count);

 private:
  Node* add_node();
  void fail(Status status);

  Span<Node> nodes_;
  Span<float> floats_;
  TapeSize used_;
  Status status_;
};

// A tape that holds its storage.
template <int Nodes, int Floats>
class FixedTape : public Tape {
 public:
  FixedTape() {
    Arena arena({memory_, sizeof memory_});
    Tape::operator=(Tape(arena, {Nodes, Floats}));
  }
  FixedTape(const FixedTape&) = delete;
  FixedTape& operator=(const FixedTape&) = delete;

 private:
  std::byte memory_[bytes_for<Tape>(TapeSize{Nodes, Floats})];
};

}  // namespace rung
