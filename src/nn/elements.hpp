// What the tape's operations share: nodes as Eigen arrays, and element-wise functions.
#pragma once

#include "rung/core/eigen.hpp"
#include "rung/nn/tape.hpp"

namespace rung {

inline auto values(const Node* node) { return as_array(node->value.flat()); }
inline auto values(Var x) { return values(x.node); }
inline auto gradients(const Node& node) { return as_array(node.gradient().flat()); }

// Adds a contribution to an input's gradient, if it has one.
template <class Contribution>
void flow(Node* input, const Contribution& contribution) {
  if (input->needs_gradient()) as_array(input->gradient_sum().flat()) += contribution;
}

// The backward rule of a loss that saved its slope at each element of its input.
inline void scale_saved_slopes(Node& y) {
  flow(y.inputs[0], y.gradient_data[0] * as_array(Span(y.saved, y.inputs[0]->value.size())));
}

void apply_tanh(Span<float> values);

// The first argument where the second is above zero, and zero elsewhere. Eigen 3.4 does not
// vectorise select().
struct WherePositive {
  float operator()(float value, float gate) const { return gate > 0.0F ? value : 0.0F; }
  template <class Packet>
  Packet packetOp(const Packet& value, const Packet& gate) const {
    using namespace Eigen::internal;
    return pand(value, pcmp_lt(pzero(gate), gate));
  }
};

template <class Value, class Gate>
auto where_positive(const Value& value, const Gate& gate) {
  return value.binaryExpr(gate, WherePositive());
}

}  // namespace rung

template <>
struct Eigen::internal::functor_traits<rung::WherePositive> {
  enum { Cost = 2, PacketAccess = packet_traits<float>::Vectorizable };
};
