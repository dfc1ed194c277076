// The operations that treat each element alike.
#include "elements.hpp"
#include "rung/nn/operations.hpp"

namespace rung {
namespace {

template <class Forward>
Var unary(const char* name, Var x, Forward forward, Node::Backward backward) {
  const Var y = x.tape->record(name, true, x.rows(), x.cols(), {x}, backward);
  if (y) values(y) = forward(values(x));
  return y;
}

template <class Forward>
Var binary(const char* name, Var a, Var b, Forward forward, Node::Backward backward) {
  const bool same_shape = a.rows() == b.rows() && a.cols() == b.cols();
  const Var y = a.tape->record(name, same_shape, a.rows(), a.cols(), {a, b}, backward);
  if (y) values(y) = forward(values(a), values(b));
  return y;
}

}  // namespace

Var add(Var a, Var b) {
  return binary(
      "an input of add", a, b, [](const auto& p, const auto& q) { return p + q; },
      [](Node& y) {
        flow(y.inputs[0], gradients(y));
        flow(y.inputs[1], gradients(y));
      });
}

Var subtract(Var a, Var b) {
  return binary(
      "an input of subtract", a, b, [](const auto& p, const auto& q) { return p - q; },
      [](Node& y) {
        flow(y.inputs[0], gradients(y));
        flow(y.inputs[1], -gradients(y));
      });
}

Var multiply(Var a, Var b) {
  return binary(
      "an input of multiply", a, b, [](const auto& p, const auto& q) { return p * q; },
      [](Node& y) {
        flow(y.inputs[0], gradients(y) * values(y.inputs[1]));
        flow(y.inputs[1], gradients(y) * values(y.inputs[0]));
      });
}

Var minimum(Var a, Var b) {
  return binary(
      "an input of minimum", a, b, [](const auto& p, const auto& q) { return p.min(q); },
      [](Node& y) {
        const auto to_second = where_positive(gradients(y), values(y.inputs[0]) - values(&y));
        flow(y.inputs[0], gradients(y) - to_second);
        flow(y.inputs[1], to_second);
      });
}

Var scale(Var x, float factor, float shift) {
  const Var result = unary(
      "the input of scale", x, [=](const auto& v) { return factor * v + shift; },
      [](Node& y) { flow(y.inputs[0], y.number * gradients(y)); });
  if (result) result.node->number = factor;
  return result;
}

Var square(Var x) { return multiply(x, x); }

Var exp(Var x) {
  return unary(
      "the input of exp", x, [](const auto& v) { return v.exp(); },
      [](Node& y) { flow(y.inputs[0], gradients(y) * values(&y)); });
}

Var log(Var x) {
  return unary(
      "the input of log", x, [](const auto& v) { return v.log(); },
      [](Node& y) { flow(y.inputs[0], gradients(y) / values(y.inputs[0])); });
}

Var tanh(Var x) {
  return unary(
      "the input of tanh", x, [](const auto& v) { return v.tanh(); },
      [](Node& y) { flow(y.inputs[0], gradients(y) * (1.0F - values(&y).square())); });
}

Var sigmoid(Var x) {
  return unary(
      "the input of sigmoid", x, [](const auto& v) { return 0.5F * (0.5F * v).tanh() + 0.5F; },
      [](Node& y) { flow(y.inputs[0], gradients(y) * values(&y) * (1.0F - values(&y))); });
}

Var relu(Var x) {
  return unary(
      "the input of relu", x, [](const auto& v) { return v.max(0.0F); },
      [](Node& y) { flow(y.inputs[0], where_positive(gradients(y), values(&y))); });
}

Var clamp(Var x, float low, float high) {
  return unary(
      "the input of clamp", x, [=](const auto& v) { return v.max(low).min(high); },
      [](Node& y) {
        const auto moved = (values(y.inputs[0]) - values(&y)).abs();
        flow(y.inputs[0], gradients(y) - where_positive(gradients(y), moved));
      });
}

}  // namespace rung
