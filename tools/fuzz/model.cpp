// Model and policy files of both formats: whatever is accepted must export, and must teach within
// its space.
#include "drill.hpp"
#include "mutate.hpp"
#include "rung/host/export.hpp"
#include "rung/host/files.hpp"
#include "rung/host/simulation.hpp"

namespace {

using namespace rung;

void use(std::string_view bytes) try {
  const host::Stored stored = host::decode("a", bytes);
  host::export_header(stored, "kModel");
  if (!stored.model_shape) return;
  const Model model = stored.model();
  const host::HeapTeacher teacher({model.shape.teacher(), {}, &model}, TaskSpace::discrete(3), 0,
                                  1);
  host::check(tools::Drill(*teacher).run(40));
  if (!teacher->space().contains(teacher->next().task)) std::abort();
} catch (const host::Error&) {
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  use({reinterpret_cast<const char*>(data), size});
  if (size == 0) return 0;
  host::Stored stored;
  stored.model_shape = {data[0] % 2 == 0 ? Method::mmacl : Method::mmacl_paper,
                        TaskSpace::discrete(3), Context::losses, 2};
  stored.weights.assign(stored.model_shape->weight_count(), 0.3F);
  static const std::string old_model = host::read_file("tests/formats/model-1.rung", 1);
  static const std::string old_run = host::read_file("tests/formats/run-1.rung", 1);
  if (data[0] / 2 % 4 == 1) stored = host::decode("a", old_run);
  const std::string good = data[0] / 2 % 4 < 2 ? host::encode(stored)
                           : data[0] % 2 == 0  ? old_model
                                               : old_run;
  std::vector<std::uint8_t> bytes(good.begin(), good.end());
  apply_edits(bytes, data + 1, size - 1);
  use({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return 0;
}
