#include "rung/core/status.hpp"

namespace rung {

const char* Status::problem() const {
  switch (code_) {
    case Code::ok:
      return "succeeded";
    case Code::not_initialised:
      return "is not initialised";
    case Code::out_of_range:
      return "is out of range";
    case Code::not_finite:
      return "is NaN, infinite or huge";
    case Code::missing:
      return "is missing";
    case Code::unknown:
      return "is unknown";
    case Code::wrong_size:
      return "has the wrong size";
    case Code::too_small:
      return "is too small";
    case Code::unsupported:
      return "is not supported";
    case Code::wrong_order:
      return "comes at the wrong time";
    case Code::stale:
      return "is too old to be accepted";
    case Code::repeated:
      return "was already given";
    case Code::wrong_format:
      return "is not in rung's format";
    case Code::wrong_version:
      return "was written by a newer rung";
    case Code::wrong_shape:
      return "was made for other types or sizes";
    case Code::truncated:
      return "is cut short";
    case Code::corrupt:
      return "is corrupt";
    case Code::io_failed:
      return "failed";
    case Code::changed:
      return "has changed";
    case Code::needs_migration:
      return "was written by rung 0.1, and this build lacks RUNG_MIGRATIONS";
  }
  return "failed";
}

}  // namespace rung
