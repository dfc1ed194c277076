// The CSV reader, as an instance file and as a log. Only a host::Error may come out.
#include "rung/host/error.hpp"
#include "rung/host/instance_file.hpp"
#include "rung/host/log_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rung;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  static constexpr Box<2> kBounds{{-4.0F, 0.0F}, {4.0F, 2000.0F}};
  try {
    const std::vector<float> contexts =
        host::parse_instances("a", text, kBounds.space(), {"x", "y"});
    if (!TaskSpace::instances(contexts, 2).check().ok()) std::abort();
  } catch (const host::Error&) {
  }
  try {
    host::LogReader reader;
    reader.add("a", text);
    const host::Logs logs = reader.finish();
    for (const host::LoggedLifetime& lifetime : logs.lifetimes) {
      const std::vector<Event> events = lifetime.events(logs.space.view());
      if (!LifetimeRecord{0, lifetime.target, events}.check(logs.space.view()).ok()) std::abort();
    }
  } catch (const host::Error&) {
  }
  return 0;
}
