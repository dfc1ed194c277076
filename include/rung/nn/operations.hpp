// General operations on a tape. Layers add their own in dense.hpp and lstm.hpp.
// Lists of indices are not copied, and must last until backward() has run.
#pragma once

#include "rung/nn/tape.hpp"

namespace rung {

// Element by element, on equal shapes.
Var add(Var a, Var b);
Var subtract(Var a, Var b);
Var multiply(Var a, Var b);
Var minimum(Var a, Var b);

Var scale(Var x, float factor, float shift = 0.0F);  // factor x + shift
Var square(Var x);
Var exp(Var x);
Var log(Var x);
Var tanh(Var x);
Var sigmoid(Var x);
Var relu(Var x);
Var clamp(Var x, float low, float high);

// Over all elements, giving 1 by 1.
Var sum(Var x);
Var mean(Var x);

Var take_rows(Var x, int first, int count);
Var stack_rows(Var top, Var bottom);
// The listed columns, which may repeat.
Var take_columns(Var x, Span<const int> columns);
// A row of the elements (rows[i], columns[i]). Without `rows`, they come from the first row.
Var pick(Var x, Span<const int> rows, Span<const int> columns);

// Down each column.
Var log_softmax(Var x);
// A row of each column's entropy, from its log-probabilities.
Var entropy(Var log_probabilities);

// The sum of (x - target)^2.
Var squared_error(Var x, Span<const float> targets);
// The sum of the cross-entropies between sigmoid(x) and targets in [0, 1]. With `trials`, each
// target counts the successes in that many trials instead.
Var logistic_error(Var x, Span<const float> targets, Span<const float> trials = {});

}  // namespace rung
