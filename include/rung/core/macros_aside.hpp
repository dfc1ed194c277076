// Sets aside the macros of Arduino.h that would break rung's headers, until macros_back.hpp.
// Neither has `#pragma once`, since the pair may be used many times and may nest.
#pragma push_macro("min")
#undef min
#pragma push_macro("max")
#undef max
#pragma push_macro("abs")
#undef abs
#pragma push_macro("round")
#undef round
