#include "rung/nn/tape.hpp"

namespace rung {

Matrix Node::gradient_sum() {
  if (!gradient_written) gradient().flat().fill(0.0F);
  gradient_written = true;
  return gradient();
}

void Tape::reset() {
  used_ = {};
  status_ = {};
}

Var Tape::constant(ConstMatrix values) { return parameter(values, nullptr); }

Var Tape::parameter(ConstMatrix values, float* gradients) {
  Node* node = add_node();
  if (node != nullptr) {
    // No operation writes to its inputs' values.
    node->value = {const_cast<float*>(values.data), values.rows, values.cols};
    node->gradient_data = gradients;
    node->gradient_written = true;
  }
  return {this, node};
}

Status Tape::backward(Var loss) {
  RUNG_TRY(status_);
  RUNG_TRY(require(loss.tape == this && loss.value().size() == 1, Code::wrong_size, "the loss"));
  // Backward rules overwrite what they have used.
  fail({Code::wrong_order, "using a tape after backward() without reset()"});
  if (!loss.node->needs_gradient()) return {};
  loss.node->gradient_sum().data[0] += 1.0F;
  for (int i = used_.nodes - 1; i >= 0; --i) {
    Node& node = nodes_[i];
    if (node.gradient_written && node.backward != nullptr) node.backward(node);
  }
  return {};
}

Var Tape::record(const char* operation, bool shapes_fit, int rows, int cols,
                 std::initializer_list<Var> inputs, Node::Backward rule) {
  bool needs_gradient = false;
  for (const Var& input : inputs) {
    if (!input || input.tape != this) fail({Code::missing, operation});
    needs_gradient = needs_gradient || (input && input.node->needs_gradient());
  }
  if (!shapes_fit || rows < 1 || cols < 1) fail({Code::wrong_size, operation});
  float* values = scratch(rows * cols);
  float* gradients = needs_gradient ? scratch(rows * cols) : nullptr;
  Node* node = add_node();
  if (node != nullptr) {
    node->value = {values, rows, cols};
    node->gradient_data = gradients;
    node->backward = rule;
    int place = 0;
    for (const Var& input : inputs) node->inputs[place++] = input.node;
  }
  return {this, node};
}

float* Tape::scratch(int count) {
  const int taken = TapeSize::scratch(count).floats;
  if (taken > floats_.size() - used_.floats) fail({Code::too_small, "the tape's number of floats"});
  if (!status_.ok()) return nullptr;
  used_.floats += taken;
  return floats_.data() + used_.floats - taken;
}

Node* Tape::add_node() {
  if (used_.nodes == nodes_.size()) fail({Code::too_small, "the tape's number of nodes"});
  if (!status_.ok()) return nullptr;
  return &(nodes_[used_.nodes++] = Node());
}

void Tape::fail(Status status) {
  if (status_.ok()) status_ = status;
}

}  // namespace rung
