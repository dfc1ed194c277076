#include "rung/rl/network.hpp"

namespace rung {
namespace {

template <class T>
MatrixView<const T> columns_of(Signal signal, ObservationBatch batch) {
  return {static_cast<const T*>(batch.data), signal.size, batch.count};
}

}  // namespace

Matrix Network::forward(Span<const float> weights, ObservationBatch batch, Matrix state,
                        Span<float> scratch) const {
  ConstMatrix features =
      input.kinds > 0
          ? body.forward_symbols(weights, columns_of<std::uint8_t>(input, batch), scratch)
          : body.forward(weights, columns_of<float>(input, batch), scratch);
  const int body_floats = body.scratch_floats(batch.count);
  const int memory_floats = memory.scratch_floats(batch.count);
  if (recurrent()) {
    features = memory.step(weights, features, state, scratch.slice(body_floats, memory_floats));
  }
  const Matrix outputs{&scratch[body_floats + memory_floats], head.outputs(), batch.count};
  head.forward(weights, features, outputs);
  return outputs;
}

Var Network::forward(const Parameters& parameters, Tape& tape, ObservationBatch batch,
                     Matrix state) const {
  Var features =
      input.kinds > 0
          ? body.forward_symbols(parameters, tape, columns_of<std::uint8_t>(input, batch))
          : body.forward(parameters, tape.constant(columns_of<float>(input, batch)));
  if (recurrent()) features = memory.forward(parameters, features, state);
  return head.forward(parameters, features);
}

}  // namespace rung
