// Any number of rows in the order of a ranking. Each call is that of Sorter.
#pragma once

#include "answer/row_packing.hpp"
#include "answer/sorter.hpp"

namespace slimelab::host {

class SortedRows {
 public:
  /// With a packing, rows rank by seed, and must be among those that it was made for.
  SortedRows(Facilities facilities, Ranking ranking,
             std::optional<RowPacking> packing = std::nullopt)
      : packing_(packing), keys_(facilities), rows_(facilities, ranking) {}

  void add(std::span<const Row> rows);
  void finish();

  size_t slices() const { return packing_ ? keys_.slices() : rows_.slices(); }
  std::vector<Row> slice(size_t index) const;
  std::vector<Row> repeats_in(size_t index) const;

 private:
  std::optional<RowPacking> packing_;
  Sorter<uint64_t, std::less<>> keys_;  ///< with a packing
  Sorter<Row, Ranking> rows_;           ///< without
};

}  // namespace slimelab::host
