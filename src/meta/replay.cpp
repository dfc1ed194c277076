#include "rung/meta/replay.hpp"

namespace rung {

const Replay::Entry& Replay::add(Entry lifetime) {
  lifetime.first_row = count_ > 0 ? (entry(0).first_row + rows_) % row_capacity() : 0;
  while (count_ == entries_.size() || rows_ + lifetime.rows > row_capacity()) {
    rows_ -= entry(0).rows;
    oldest_ = (oldest_ + 1) % entries_.size();
    --count_;
  }
  Entry& added = entries_[(oldest_ + count_++) % entries_.size()] = lifetime;
  rows_ += added.rows;
  for (int index = 0; index < added.rows; ++index) row(added, index).fill(0.0F);
  return added;
}

void Replay::fields(Archive& archive, int rules) {
  archive.shape(width_);
  const int oldest = archive.field(oldest_, 0, entries_.size() - 1);
  const int count = archive.field(count_, 0, entries_.size());
  std::int64_t rows = archive.field(rows_, 0, row_capacity());
  for (int place = 0; place < entries_.size(); ++place) {
    Entry& lifetime = entries_[place];
    const bool kept = (place - oldest + entries_.size()) % entries_.size() < count;
    archive.field(lifetime.first_row, 0, row_capacity() - 1);
    const int length = archive.field(lifetime.rows, kept ? 1 : 0, row_capacity());
    rows -= kept ? length : 0;
    archive.field(lifetime.rule, 0, rules - 1);
    archive.field(lifetime.solved);
  }
  archive.expect(rows == 0);
  archive.array(values_);
}

}  // namespace rung
