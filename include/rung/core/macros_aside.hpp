// Sets aside the macros of Arduino, Qt and X11 that would break rung's headers, until
// macros_back.hpp. Neither has `#pragma once`, since the pair may be used many times and may nest.
#pragma push_macro("min")
#undef min
#pragma push_macro("max")
#undef max
#pragma push_macro("abs")
#undef abs
#pragma push_macro("round")
#undef round
#pragma push_macro("signals")
#undef signals
#pragma push_macro("slots")
#undef slots
#pragma push_macro("emit")
#undef emit
#pragma push_macro("Status")
#undef Status
#pragma push_macro("Success")
#undef Success
#pragma push_macro("None")
#undef None
