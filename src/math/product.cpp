// C is covered with tiles whose sums stay in registers for the whole depth. A tile is a few
// vectors high and a few columns wide; each step loads a column of A and multiplies it by one
// value of B for each column. Rows that do not fill a vector are reached by sliding the last
// vector up, so that it overlaps its neighbour and both compute the same values.
#include "rung/math/product.hpp"

#include <algorithm>
#include <utility>

#include "lanes.hpp"
#include "rung/core/arena.hpp"

// A tile must be unrolled and inlined whatever the optimisation level, or its sums leave the
// registers: at -Os that costs ten times the instructions.
#define RUNG_UNROLL _Pragma("GCC unroll 16")

namespace rung {
namespace {

// Some rows of a product whose A has contiguous columns.
struct Band {
  float* c;
  const float* a;
  const float* b;
  const float* start;  // What the sums start from, or null for zero.
  int rows, cols, depth;
  int c_stride, a_stride, b_depth_stride, b_col_stride, start_stride;
  bool relu;

  // Moves down to the next `row_count` rows. One band is reused, since a board's stack is small.
  void next(int row_count) {
    c += rows;
    a += rows;
    if (start != nullptr) start += rows;
    rows = row_count;
  }
};

template <class Lanes, int Vectors, int Columns, bool Slides>
class Tile {
 public:
  // Covers as many columns from `first` on as fill whole tiles. Returns the next one.
  [[gnu::flatten, gnu::noinline]] static int cover(const Band& band, int first) {
    for (; first + Columns <= band.cols; first += Columns) run(band, first);
    return first;
  }

 private:
  using Value = typename Lanes::Value;
  using Sums = Value[Columns][Vectors];
  // A small tile sums alternate steps apart, so that it does not wait on itself.
  static constexpr int kChains = std::clamp(kTileBudget.chains / (Vectors * Columns), 1, 4);

  static int offset(int vector, int rows) {
    return Slides && vector == Vectors - 1 ? rows - Lanes::kWidth : vector * Lanes::kWidth;
  }

  template <class Visit>
  static void each(Visit visit) {
    RUNG_UNROLL for (int j = 0; j < Columns; ++j) {
      RUNG_UNROLL for (int v = 0; v < Vectors; ++v) visit(j, v);
    }
  }

  // Whichever side is the shorter waits in registers.
  static void step(Sums& sums, const float* a, const float* b, int b_stride, int rows) {
    if constexpr (Columns < Vectors) {
      float held[Columns];
      RUNG_UNROLL for (int j = 0; j < Columns; ++j) held[j] = b[j * b_stride];
      RUNG_UNROLL for (int v = 0; v < Vectors; ++v) {
        const Value column = Lanes::load(a + offset(v, rows));
        RUNG_UNROLL for (int j = 0; j < Columns; ++j) sums[j][v] =
            Lanes::add_product(sums[j][v], column, held[j]);
      }
    } else {
      Value held[Vectors];
      RUNG_UNROLL for (int v = 0; v < Vectors; ++v) held[v] = Lanes::load(a + offset(v, rows));
      RUNG_UNROLL for (int j = 0; j < Columns; ++j) {
        RUNG_UNROLL for (int v = 0; v < Vectors; ++v) sums[j][v] =
            Lanes::add_product(sums[j][v], held[v], b[j * b_stride]);
      }
    }
  }

  static void run(const Band& band, int column) {
    const int rows = band.rows;
    Sums sums[kChains];
    Sums& total = sums[0];
    if (band.start != nullptr) {
      const int stride = band.start_stride;
      const float* start = band.start + column * stride;
      each([&](int j, int v) { total[j][v] = Lanes::load(start + j * stride + offset(v, rows)); });
    } else {
      each([&](int j, int v) { total[j][v] = Lanes::repeat(0.0F); });
    }
    RUNG_UNROLL for (int chain = 1; chain < kChains; ++chain) {
      each([&](int j, int v) { sums[chain][j][v] = Lanes::repeat(0.0F); });
    }

    const int a_step = band.a_stride;
    const int b_step = band.b_depth_stride;
    const int b_stride = band.b_col_stride;
    const float* a = band.a;
    const float* b = band.b + column * b_stride;
    // Tested at the bottom, which -Os would not arrange by itself.
    if (int left = band.depth / kChains; left > 0) {
      do {
        RUNG_UNROLL for (int chain = 0; chain < kChains; ++chain, a += a_step, b += b_step)
            step(sums[chain], a, b, b_stride, rows);
      } while (--left > 0);
    }
    for (int left = band.depth % kChains; left > 0; --left, a += a_step, b += b_step)
      step(total, a, b, b_stride, rows);
    RUNG_UNROLL for (int chain = 1; chain < kChains; ++chain) {
      each([&](int j, int v) { total[j][v] = Lanes::add(total[j][v], sums[chain][j][v]); });
    }

    if (band.relu) each([&](int j, int v) { total[j][v] = Lanes::relu(total[j][v]); });
    const int stride = band.c_stride;
    float* c = band.c + column * stride;
    each([&](int j, int v) { Lanes::store(c + j * stride + offset(v, rows), total[j][v]); });
  }
};

template <class Lanes, int Vectors>
constexpr int most_columns() {
  if (kTileBudget.chains > 1) return std::min(kTileBudget.sums / Vectors, 8);
  // The budget counts the widest vectors, and a Cortex-M's are each several registers.
  return std::min(kTileBudget.sums * WidestLanes::kWidth / (Lanes::kWidth * Vectors), 4);
}

// The widest tiles first, then 4, 2 and 1 columns.
template <class Lanes, int Vectors, bool Slides, int Columns>
void cover_columns(const Band& band, int first = 0) {
  if (band.cols - first >= Columns)
    first = Tile<Lanes, Vectors, Columns, Slides>::cover(band, first);
  if constexpr (Columns > 1) {
    constexpr int kNarrower = Columns > 4 ? 4 : Columns > 2 ? 2 : 1;
    if (first < band.cols) cover_columns<Lanes, Vectors, Slides, kNarrower>(band, first);
  }
}

// How the rows are cut into bands: the vectors down a usual band, and down the last at most.
template <class LanesType, int Usual, int Most = Usual, bool OneColumn = false>
struct Cut {
  using Lanes = LanesType;
  static constexpr int kUsual = Usual;
  static constexpr int kMost = Most;
  static constexpr bool kOneColumn = OneColumn;
};

// A band that is at most `Vectors` vectors high.
template <class Cut, int Vectors = Cut::kMost>
void cover_band(const Band& band) {
  using Lanes = typename Cut::Lanes;
  constexpr int kColumns = Cut::kOneColumn ? 1 : most_columns<Lanes, Vectors>();
  if constexpr (std::is_same_v<Lanes, WidestLanes> && Vectors == Cut::kUsual) {
    if (band.rows == Vectors * Lanes::kWidth)
      return cover_columns<Lanes, Vectors, false, kColumns>(band);
  }
  if constexpr (Vectors > 1) {
    if (band.rows <= (Vectors - 1) * Lanes::kWidth) return cover_band<Cut, Vectors - 1>(band);
  }
  cover_columns<Lanes, Vectors, (Lanes::kWidth > 1 && Vectors > 1), kColumns>(band);
}

// The usual number of the rows that are left, but never so many that less than a vector remains.
int next_rows(int left, int usual, int most, int width) {
  if (left >= usual + width) return usual;
  return left <= most ? left : usual - width;
}

template <class Cut>
void cover_rows(Band& band, int left) {
  constexpr int kWidth = Cut::Lanes::kWidth;
  for (; left > 0; left -= band.rows) {
    band.next(next_rows(left, Cut::kUsual * kWidth, Cut::kMost * kWidth, kWidth));
    cover_band<Cut>(band);
  }
}

// Fewer rows than a vector make two of half the width, or a few single values.
template <class Lanes>
void cover_few_rows(Band& band, int rows) {
  if constexpr (Lanes::kWidth > 1) {
    if (rows < Lanes::kWidth) return cover_few_rows<typename Lanes::Narrower>(band, rows);
  }
  cover_rows<Cut<Lanes, (Lanes::kWidth > 1 || kTileBudget.chains == 1 ? 2 : 3)>>(band, rows);
}

// It uses up the band.
void multiply_direct(Band& band) {
  const int rows = std::exchange(band.rows, 0);
  if (rows < WidestLanes::kWidth) return cover_few_rows<WidestLanes::Narrower>(band, rows);
  // With one column nothing of A is used twice, so only tall tiles save loads.
  constexpr int kTall = kTileBudget.column_vectors;
  if (band.cols == 1) return cover_rows<Cut<WidestLanes, kTall, kTall, true>>(band, rows);
  cover_rows<Cut<WidestLanes, kTileBudget.vectors, kTileBudget.most_vectors>>(band, rows);
}

template <class Lanes>
[[gnu::flatten]] void pack_squares(Matrix to, const Strided& from) {
  constexpr int kWidth = Lanes::kWidth;
  if constexpr (kWidth > 1) {
    if (from.col_stride != 1 || to.rows < kWidth || to.cols < kWidth) {
      return pack_squares<typename Lanes::Narrower>(to, from);
    }
  }
  for (int next_row = 0; next_row < to.rows; next_row += kWidth) {
    const int row = std::min(next_row, to.rows - kWidth);
    for (int next_col = 0; next_col < to.cols; next_col += kWidth) {
      const int col = std::min(next_col, to.cols - kWidth);
      Lanes::transpose(to.data + col * to.rows + row, to.rows,
                       from.data + row * from.row_stride + col * from.col_stride, from.row_stride);
    }
  }
}

// Not inlined, so that only a product that packs pays for the panel's stack.
[[gnu::noinline]] void multiply_packed(Band& rows, int row_stride) {
  constexpr int kRows = kTileBudget.most_vectors * WidestLanes::kWidth;
  alignas(kAlignment) float panel[kRows * kTileBudget.panel_depth];
  const float* a = rows.a;
  for (int left = std::exchange(rows.rows, 0); left > 0; left -= rows.rows) {
    rows.next(next_rows(left, kRows, kRows, WidestLanes::kWidth));
    pack({panel, rows.rows, rows.depth}, {a, rows.rows, rows.depth, row_stride, rows.a_stride});
    Band band = rows;
    band.a = panel;
    band.a_stride = rows.rows;
    multiply_direct(band);
    if (left > rows.rows) a += rows.rows * row_stride;
  }
}

// The depth goes a part at a time where A must be packed, or must stay cached for many tiles.
void multiply_tall(Matrix c, const Strided& a, const Strided& b, const ProductOptions& options) {
  const bool packs = a.row_stride != 1 && a.rows != 1 && a.cols != 0;
  const bool in_parts = packs || (kTileBudget.chains > 1 && c.cols > 1);
  constexpr int kPart = kTileBudget.panel_depth;
  int done = 0;
  do {
    const int left = a.cols - done;
    const int depth = in_parts ? next_rows(left, kPart, kPart, WidestLanes::kWidth) : left;
    const bool adds = options.accumulate || done > 0;
    Band band{c.data,
              a.data + done * a.col_stride,
              b.data + done * b.row_stride,
              adds ? c.data : options.bias,
              c.rows,
              c.cols,
              depth,
              c.rows,
              a.col_stride,
              b.row_stride,
              b.col_stride,
              adds ? c.rows : 0,
              options.relu && depth == left};
    if (packs) {
      multiply_packed(band, a.row_stride);
    } else {
      multiply_direct(band);
    }
    done += depth;
  } while (done < a.cols);
}

}  // namespace

void pack(Matrix to, const Strided& from) {
  assert(to.rows == from.rows && to.cols == from.cols);
  pack_squares<WidestLanes>(to, from);
}

void multiply(Matrix c, const Strided& a, const Strided& b, const ProductOptions& options) {
  assert(c.rows == a.rows && a.cols == b.rows && b.cols == c.cols);
  assert(options.bias == nullptr || !options.accumulate);
  if (kTileBudget.chains == 1 || c.rows != 1 || c.cols < WidestLanes::kWidth) {
    return multiply_tall(c, a, b, options);
  }
  // One row would use one lane. Its transpose is the same memory, and uses them all.
  if (options.bias != nullptr) c.flat().fill(*options.bias);
  multiply_tall({c.data, c.cols, 1}, b.transposed(), a.transposed(),
                {nullptr, options.accumulate || options.bias != nullptr, options.relu});
}

}  // namespace rung
