// The operations that only move elements.
#include "elements.hpp"
#include "rung/nn/operations.hpp"

namespace rung {
namespace {

bool all_below(Span<const int> indices, int count) {
  unsigned highest = 0;  // A negative index counts as a very high one.
  for (const int index : indices) highest = std::max(highest, static_cast<unsigned>(index));
  return highest < static_cast<unsigned>(count);
}

const int* indices_of(const Node& node, int list) {
  return static_cast<const int*>(node.data[list]);
}

float& picked(Matrix matrix, const Node& node, int index) {
  const int* rows = indices_of(node, 0);
  return matrix(rows != nullptr ? rows[index] : 0, indices_of(node, 1)[index]);
}

}  // namespace

Var take_rows(Var x, int first, int count) {
  const bool within = first >= 0 && count <= x.rows() - first;
  const Var result =
      x.tape->record("the range of take_rows", within, count, x.cols(), {x}, [](Node& y) {
        as_table(y.inputs[0]->gradient_sum()).middleRows(y.count, y.value.rows) +=
            as_table(y.gradient());
      });
  if (!result) return result;
  result.node->count = first;
  as_table(result.node->value) = as_table(x.value()).middleRows(first, count);
  return result;
}

Var stack_rows(Var top, Var bottom) {
  const Var result =
      top.tape->record("an input of stack_rows", top.cols() == bottom.cols(),
                       top.rows() + bottom.rows(), top.cols(), {top, bottom}, [](Node& y) {
                         int first = 0;
                         for (Node* part : {y.inputs[0], y.inputs[1]}) {
                           if (part->needs_gradient()) {
                             as_table(part->gradient_sum()) +=
                                 as_table(y.gradient()).middleRows(first, part->value.rows);
                           }
                           first += part->value.rows;
                         }
                       });
  if (!result) return result;
  as_table(result.node->value).topRows(top.rows()) = as_table(top.value());
  as_table(result.node->value).bottomRows(bottom.rows()) = as_table(bottom.value());
  return result;
}

Var take_columns(Var x, Span<const int> columns) {
  const Var result = x.tape->record("the list of take_columns", all_below(columns, x.cols()),
                                    x.rows(), columns.size(), {x}, [](Node& y) {
                                      const Matrix dx = y.inputs[0]->gradient_sum();
                                      for (int i = 0; i < y.value.cols; ++i) {
                                        as_array(dx.column(indices_of(y, 0)[i])) +=
                                            as_array(y.gradient().column(i));
                                      }
                                    });
  if (!result) return result;
  result.node->data[0] = columns.data();
  for (int i = 0; i < columns.size(); ++i) {
    result.node->value.column(i).copy_from(x.value().column(columns[i]));
  }
  return result;
}

Var pick(Var x, Span<const int> rows, Span<const int> columns) {
  const bool within = (rows.empty() || rows.size() == columns.size()) &&
                      all_below(rows, x.rows()) && all_below(columns, x.cols());
  const Var result = x.tape->record("a list of pick", within, 1, columns.size(), {x}, [](Node& y) {
    const Matrix dx = y.inputs[0]->gradient_sum();
    for (int i = 0; i < y.value.cols; ++i) picked(dx, y, i) += y.gradient_data[i];
  });
  if (!result) return result;
  Node& y = *result.node;
  y.data = {rows.empty() ? nullptr : rows.data(), columns.data()};
  for (int i = 0; i < y.value.cols; ++i) y.value.data[i] = picked(x.node->value, y, i);
  return result;
}

}  // namespace rung
