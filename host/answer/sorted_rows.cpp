#include "answer/sorted_rows.hpp"

namespace slimelab::host {
namespace {

std::vector<uint64_t> packed(std::span<const Row> rows, RowPacking packing) {
  std::vector<uint64_t> keys(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) keys[i] = packing.pack(rows[i]);
  return keys;
}

std::vector<Row> unpacked(const std::vector<uint64_t>& keys, RowPacking packing) {
  std::vector<Row> rows(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) rows[i] = packing.unpack(keys[i]);
  return rows;
}

}  // namespace

void SortedRows::add(std::span<const Row> rows) {
  packing_ ? keys_.add(packed(rows, *packing_)) : rows_.add(rows);
}

void SortedRows::finish() {
  packing_ ? keys_.finish() : rows_.finish();
}

std::vector<Row> SortedRows::slice(size_t index) const {
  return packing_ ? unpacked(keys_.slice(index), *packing_) : rows_.slice(index);
}

std::vector<Row> SortedRows::repeats_in(size_t index) const {
  return packing_ ? unpacked(keys_.repeats_in(index), *packing_) : rows_.repeats_in(index);
}

}  // namespace slimelab::host
