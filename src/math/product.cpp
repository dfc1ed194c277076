// C is covered with tiles whose sums stay in registers for the whole depth. A tile is a few
// vectors high and a few columns wide; each step loads a column of A and multiplies it by one
// value of B for each column. Rows that do not fill a vector are reached by sliding the last
// vector up, so that it overlaps its neighbour and both compute the same values.
#include "rung/math/product.hpp"

#include <algorithm>

#include "lanes.hpp"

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

  Band part(int first_row, int row_count) const {
    Band band = *this;
    band.c += first_row;
    band.a += first_row;
    if (start != nullptr) band.start += first_row;
    band.rows = row_count;
    return band;
  }
};

template <class Lanes, int Vectors, int Columns>
class Tile {
 public:
  // Covers as many columns from `first` on as fill whole tiles. Returns the next one.
  [[gnu::flatten, gnu::noinline]] static int cover(const Band& band, int first) {
    for (; first + Columns <= band.cols; first += Columns) Tile(band, first).run();
    return first;
  }

 private:
  using Value = typename Lanes::Value;
  using Sums = Value[Columns][Vectors];
  // A small tile sums alternate steps apart, so that it does not wait on itself.
  static constexpr int kChains = std::clamp(kTileBudget.chains / (Vectors * Columns), 1, 4);

  Tile(const Band& band, int column)
      : band_(band),
        column_(column),
        last_offset_(band.rows - Lanes::kWidth),
        a_(band.a),
        b_(band.b + column * band.b_col_stride) {}

  int offset(int vector) const {
    return Lanes::kWidth > 1 && vector == Vectors - 1 ? last_offset_ : vector * Lanes::kWidth;
  }

  template <class Visit>
  static void each(Visit visit) {
    RUNG_UNROLL for (int j = 0; j < Columns; ++j) {
      RUNG_UNROLL for (int v = 0; v < Vectors; ++v) visit(j, v);
    }
  }

  void step(Sums& sums) {
    Value a[Vectors];
    RUNG_UNROLL for (int v = 0; v < Vectors; ++v) a[v] = Lanes::load(a_ + offset(v));
    each([&](int j, int v) {
      sums[j][v] = Lanes::add_product(sums[j][v], a[v], b_[j * band_.b_col_stride]);
    });
    a_ += band_.a_stride;
    b_ += band_.b_depth_stride;
  }

  void run() {
    Sums sums[kChains];
    RUNG_UNROLL for (int chain = 0; chain < kChains; ++chain) {
      each([&](int j, int v) { sums[chain][j][v] = Lanes::repeat(0.0F); });
    }
    Sums& total = sums[0];
    if (band_.start != nullptr) {
      const float* start = band_.start + column_ * band_.start_stride;
      each([&](int j, int v) {
        total[j][v] = Lanes::load(start + j * band_.start_stride + offset(v));
      });
    }

    for (int left = band_.depth / kChains; left > 0; --left) {
      RUNG_UNROLL for (int chain = 0; chain < kChains; ++chain) step(sums[chain]);
    }
    for (int left = band_.depth % kChains; left > 0; --left) step(total);
    RUNG_UNROLL for (int chain = 1; chain < kChains; ++chain) {
      each([&](int j, int v) { total[j][v] = Lanes::add(total[j][v], sums[chain][j][v]); });
    }

    if (band_.relu) each([&](int j, int v) { total[j][v] = Lanes::relu(total[j][v]); });
    const int stride = band_.c_stride;
    float* c = band_.c + column_ * stride;
    each([&](int j, int v) { Lanes::store(c + j * stride + offset(v), total[j][v]); });
  }

  const Band& band_;
  int column_;
  int last_offset_;
  const float* a_;
  const float* b_;
};

// The widest tiles first, then 4, 2 and 1 columns.
template <class Lanes, int Vectors, int Columns>
void cover_columns(const Band& band, int first) {
  if (band.cols - first >= Columns) first = Tile<Lanes, Vectors, Columns>::cover(band, first);
  if constexpr (Columns > 1) {
    constexpr int kNarrower = Columns > 4 ? 4 : Columns > 2 ? 2 : 1;
    if (first < band.cols) cover_columns<Lanes, Vectors, kNarrower>(band, first);
  }
}

// A band that is at most `Vectors` vectors high.
template <class Lanes, int Vectors>
void cover_band(const Band& band) {
  if constexpr (Vectors > 1) {
    if (band.rows <= (Vectors - 1) * Lanes::kWidth) return cover_band<Lanes, Vectors - 1>(band);
  }
  constexpr int kColumns = std::min(kTileBudget.sums / Vectors, kTileBudget.chains > 1 ? 8 : 4);
  cover_columns<Lanes, Vectors, kColumns>(band, 0);
}

// At most `most` of the rows that are left, and never so many that less than a vector remains.
int next_rows(int left, int most, int width) {
  if (left <= most) return left;
  return left - most < width ? most - width : most;
}

template <class Lanes, int Vectors>
void cover_rows(const Band& band) {
  constexpr int kWidth = Lanes::kWidth;
  if constexpr (kWidth > 1) {
    // Fewer rows than a vector make two of half the width, or three single values.
    using Narrower = typename Lanes::Narrower;
    if (band.rows < kWidth) return cover_rows<Narrower, (Narrower::kWidth > 1 ? 2 : 3)>(band);
  }
  for (int row = 0, rows = 0; row < band.rows; row += rows) {
    rows = next_rows(band.rows - row, Vectors * kWidth, kWidth);
    cover_band<Lanes, Vectors>(band.part(row, rows));
  }
}

void multiply_direct(const Band& band) {
  // With one column nothing of A is used twice, so only tall tiles save loads.
  constexpr int kTall = kTileBudget.column_vectors * WidestLanes::kWidth;
  int row = 0;
  for (; band.cols == 1 && next_rows(band.rows - row, kTall, WidestLanes::kWidth) == kTall;
       row += kTall) {
    Tile<WidestLanes, kTileBudget.column_vectors, 1>::cover(band.part(row, kTall), 0);
  }
  if (row < band.rows)
    cover_rows<WidestLanes, kTileBudget.vectors>(band.part(row, band.rows - row));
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
[[gnu::noinline]] void multiply_packed(const Band& whole, const Strided& a) {
  constexpr int kRows = kTileBudget.vectors * WidestLanes::kWidth;
  alignas(sizeof(WidestLanes::Value)) float panel[kRows * kTileBudget.panel_depth];
  for (int row = 0, rows = 0; row < whole.rows; row += rows) {
    rows = next_rows(whole.rows - row, kRows, WidestLanes::kWidth);
    Band band = whole.part(row, rows);
    band.a = panel;
    band.a_stride = rows;
    for (int done = 0; done < whole.depth; done += band.depth) {
      band.depth = next_rows(whole.depth - done, kTileBudget.panel_depth, WidestLanes::kWidth);
      band.b = whole.b + done * whole.b_depth_stride;
      band.relu = whole.relu && done + band.depth == whole.depth;
      pack({panel, rows, band.depth}, {a.data + row * a.row_stride + done * a.col_stride, rows,
                                       band.depth, a.row_stride, a.col_stride});
      multiply_direct(band);
      band.start = band.c;
      band.start_stride = band.c_stride;
    }
  }
}

void multiply_tall(Matrix c, const Strided& a, const Strided& b, const ProductOptions& options) {
  const Band band{
      c.data,       a.data,       b.data,       options.accumulate ? c.data : options.bias,
      c.rows,       c.cols,       a.cols,       c.rows,
      a.col_stride, b.row_stride, b.col_stride, options.accumulate ? c.rows : 0,
      options.relu};
  if (a.row_stride == 1 || a.rows == 1 || a.cols == 0) {
    multiply_direct(band);
  } else {
    multiply_packed(band, a);
  }
}

}  // namespace

void pack(Matrix to, const Strided& from) {
  assert(to.rows == from.rows && to.cols == from.cols);
  pack_squares<WidestLanes>(to, from);
}

void multiply(Matrix c, const Strided& a, const Strided& b, const ProductOptions& options) {
  assert(c.rows == a.rows && a.cols == b.rows && b.cols == c.cols);
  assert(options.bias == nullptr || !options.accumulate);
  if (WidestLanes::kWidth == 1 || c.rows != 1 || c.cols < WidestLanes::kWidth) {
    return multiply_tall(c, a, b, options);
  }
  // One row would use one lane. Its transpose is the same memory, and uses them all.
  if (options.bias != nullptr) c.flat().fill(*options.bias);
  multiply_tall({c.data, c.cols, 1}, b.transposed(), a.transposed(),
                {nullptr, options.accumulate || options.bias != nullptr, options.relu});
}

}  // namespace rung
