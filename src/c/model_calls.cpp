#include <algorithm>

#include "convert.hpp"
#include "rung/train/file_heading.hpp"

using namespace rung;
using namespace rung::c;

namespace {

int span_size(size_t bytes) { return static_cast<int>(std::min<size_t>(bytes, 0x7FFFFFFF)); }

Status read_model(Span<const std::uint8_t> file, Span<float> room, rung_model& out) {
  const Storage storage = read_only_storage(file);
  FileHeading heading;
  RUNG_TRY(read_heading(storage, heading));
  RUNG_TRY(require(heading.kind == FileKind::model, Code::unsupported,
                   "a checkpoint in place of a model"));
  const auto count = static_cast<int>(heading.weight_count);
  RUNG_TRY(require(count <= room.size(), Code::too_small, "the room for the model's weights"));
  FileBody body{room.first(count)};
  RUNG_TRY(read_body(storage, body));
  const Model model{*heading.model_shape, body.weights};
  RUNG_TRY(model.check());
  out = from_model(model);
  return {};
}

Status write_model(const rung_model& given, Span<std::uint8_t> room, size_t& bytes) {
  Model model;
  RUNG_TRY(to_model(given, model));
  FileBody body{{const_cast<float*>(model.weights.data()), model.weights.size()}};  // Only read.
  FileHeading heading;
  heading.model_shape = std::optional(model.shape);
  const std::string_view name = model.shape.teacher();
  std::copy(name.begin(), name.end(), heading.teacher.begin());
  if (room.data() != nullptr) RUNG_TRY(write_file(buffer_storage(room), heading, body));
  bytes = file_bytes(heading, body);
  return {};
}

}  // namespace

rung_status rung_model_read(const void* file, size_t bytes, float* weights, int32_t most_weights,
                            rung_model* model) {
  const auto read = [&] {
    return read_model({static_cast<const std::uint8_t*>(file), span_size(bytes)},
                      {weights, most_weights}, *model);
  };
  return guarded(read, file, weights, model);
}

rung_status rung_model_write(const rung_model* model, void* file, size_t room, size_t* bytes) {
  return guarded(
      [&] {
        return write_model(*model, {static_cast<std::uint8_t*>(file), span_size(room)}, *bytes);
      },
      model, bytes);
}
